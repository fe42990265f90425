"""Mixtures of betas and atoms with arrays in place of their symbols, in floats throughout.

Every function here gives NaN where a value is out of range or floats are not to be trusted. The caller then
puts those values in exactly, which gives either the answer or the error.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
import sympy

from exactbeta.exact import Exact, has_cases, is_near, wrap
from exactbeta.floats.arrays import UNDERFLOW, exp
from exactbeta.floats.conversion import Floats
from exactbeta.floats.logs import log_binomial_term, log_front, log_powers
from exactbeta.floats.update import float_update
from exactbeta.measure import Atom, Likelihood, Measure

Evaluate = Callable[[Exact], Any]
FLOAT_SHAPES = 1e6  # past this, rounding a shape or its product with θ would cost more than three digits
SCIPY_SHAPES = 1e-3, 1e6  # the range in which the tails of scipy.special are within 1e-10
QUICK_SHAPES = 1e3  # up to this they are within 1e-12
QUICK_POINTS = 1000  # up to this many points SciPy is done before our panels are laid out


class NoSweep(Exception):
    """The question has no route in floats."""


@lru_cache(maxsize=1024)
def _compiled(formula: sympy.Expr) -> tuple[Callable[..., Any], list[str], list[float]]:
    """Arithmetic on symbols as a function. Its symbols and constants are renamed, so no user's text is in its code."""
    heads = sympy.Add, sympy.Mul, sympy.Pow, sympy.Symbol, sympy.Rational, sympy.NumberSymbol, sympy.exp, sympy.log
    if not all(isinstance(part, heads) for part in sympy.preorder_traversal(formula)):
        raise NoSweep
    symbols: list[Any] = list(formula.free_symbols)
    constants = [number for number in formula.atoms(sympy.Rational, sympy.NumberSymbol) if number not in (-1, 2)]
    if not all(1e-100 < abs(number) < 1e100 for number in constants):
        raise NoSweep
    names = {old: sympy.Symbol(f"v{i}") for i, old in enumerate([*symbols, *constants])}
    function = sympy.lambdify(
        [*names.values()], formula.xreplace(names), [{"exp": np.exp, "log": np.log}], docstring_limit=0
    )
    return function, [symbol.name for symbol in symbols], [*map(float, constants)]


def evaluate(values: Mapping[str, Floats], number: Exact) -> Any:
    """A number as a float, or a formula as an array."""
    if not number.is_symbolic:
        nearest = np.float64(float(number))
        return nearest if abs(nearest) > 1e-300 or not number else nearest * np.nan
    if has_cases(number):
        raise NoSweep
    function, names, constants = _compiled(number.expr)
    return function(*(values[name] for name in names), *constants)


def _within(values: Any, least: float, most: float) -> Any:
    return np.where((values >= least) & (values <= most), values, np.nan)


def _nonnegative(pair: Sequence[Exact], evaluate: Evaluate) -> list[Any]:
    return [_within(evaluate(count), 0, 1e100) for count in pair]


def exponents(data: Likelihood, evaluate: Evaluate) -> tuple[Any, Any]:
    return float_update().exponents(*_nonnegative(data.counts, evaluate))


def as_named(name: str, logs: Floats) -> Floats:
    return logs if name.startswith("log") else exp(logs)


class _SweptAtom(NamedTuple):
    x: Any
    y: Any

    def log_evidence(self, m: Any, n: Any, counted: bool = False) -> Any:
        if counted:
            return log_binomial_term(m, n, self.x, self.y, n * self.x - m * self.y)
        return log_powers(self.x, m, n, self.y)

    def tilted(self, m: Any, n: Any) -> "_SweptAtom":
        return self

    def mean(self) -> Any:
        return self.x

    def var(self) -> Any:
        return 0.0

    def logpdf(self, x: Floats) -> Floats:
        return np.where(np.isnan(x), x, -np.inf)

    def tail(self, x: Floats, upper: bool) -> Any:
        is_unsure = np.isnan(x) | (is_near(x, self.x) & (x != self.x))
        return np.where(is_unsure, np.nan, (x < self.x) == upper)


class _SweptBeta(NamedTuple):
    a: Any
    b: Any

    def log_evidence(self, m: Any, n: Any, counted: bool = False) -> Any:
        """If `counted`, times C(m + n, m): the large terms that all pieces share are then left out."""
        return float_update().log_evidence(self.a, self.b, m, n, self.a * n - self.b * m if counted else None)

    def tilted(self, m: Any, n: Any) -> "_SweptBeta":
        return _SweptBeta(*float_update().shapes(self.a, self.b, m, n))

    def mean(self) -> Any:
        return self.a / (self.a + self.b)

    def var(self) -> Any:
        return self.mean() * (self.b / (self.a + self.b)) / (self.a + self.b + 1)

    def _log_front(self, x: Floats) -> Floats:
        return log_front(self.a, self.b, x, 1 - x, self.b * x - self.a * (1 - x))

    def logpdf(self, x: Floats) -> Floats:
        a, b = self
        logs = np.where((x < 0) | (x > 1), -np.inf, self._log_front(x) - np.log(x) - np.log1p(-x))
        for end, own, other in ((0, a, b), (1, b, a)):
            logs = np.where(x == end, np.where(own == 1, np.log(other), (1 - own) * np.inf), logs)
        return np.where((np.minimum(a, b) <= FLOAT_SHAPES) & ~((x > 0) & (x < 1e-200)), logs, np.nan)

    def tail(self, x: Floats, upper: bool) -> Any:
        from scipy import special

        a, b = (_within(shape, *SCIPY_SHAPES) for shape in self)
        x = np.clip(x, 0, 1)
        values = special.betaincc(a, b, x) if upper else special.betainc(a, b, x)
        # SciPy's powers underflow before its result does.
        if (tiny := values < 1e-200).any():
            values = np.where(tiny & (self._log_front(x) > UNDERFLOW), np.nan, values)
        # It takes Jeffreys' tails as an arcsine, which loses digits near 1.
        rounded = (a == 0.5) & (b == 0.5) & (values > 0.999)
        return np.where((x > 0) & (x < 1) & ((x < 1e-200) | rounded), np.nan, values)

    def quantile(self, p: Floats, upper: bool) -> Floats:
        """SciPy's quantile, where its own tail confirms it."""
        from scipy import special

        a, b = (_within(shape, *SCIPY_SHAPES) for shape in self)
        small, above = np.minimum(p, 1 - p), (p > 0.5) != upper
        x = (special.betainccinv if upper else special.betaincinv)(a, b, np.where(small < 1e-30, np.nan, p))
        tails = special.betainc(np.where(above, b, a), np.where(above, a, b), np.where(above, 1 - x, x))
        # This needs only a few digits.
        level = a * np.log(x) + b * np.log1p(-x) - special.betaln(a, b)
        slope = np.exp(level) / (x * (1 - x))
        # The last term makes up for the rounding of 1 - x in the upper tail.
        shift = (tails - small) / slope + above * ((1 - (1 - x)) - x)
        confirmed = (np.abs(shift) + 1e-15 * small / slope < 1e-12 * x) & (np.abs(tails / small - 1) < 1e-3)
        x = np.where(confirmed & (x > 1e-200), x, np.nan)
        return np.where(small == 0, (p != upper) + 0 * (a + b), x)


def quick_start(name: str, measure: Measure, thorough: Callable[[Floats], Floats], x: Floats) -> Floats:
    """A tail or a quantile at a few points of one moderate beta, from SciPy wherever that can be trusted."""
    slab = measure.beta
    if len(x) > QUICK_POINTS or slab is None:
        return thorough(x)
    beta = _SweptBeta(float(slab.a), float(slab.b))
    if not len(x) or max(beta) > QUICK_SHAPES:
        return thorough(x)
    values = (beta.tail if name in ("cdf", "sf") else beta.quantile)(x, name in ("sf", "isf"))
    if (unsure := np.isnan(values)).any():
        values[unsure] = thorough(x[unsure])
    return values


def _seeds(measure: Measure, evaluate: Evaluate) -> list[tuple[Any, _SweptAtom | _SweptBeta]]:
    """The logarithm of each seed's mass, with the seed."""
    seeds: list[tuple[Any, _SweptAtom | _SweptBeta]] = []
    for mass, piece in measure.seeds:
        seed: _SweptAtom | _SweptBeta
        if isinstance(piece, Atom):
            seed = _SweptAtom(_within(evaluate(piece.x), 0, 1), _within(evaluate(1 - piece.x), 0, 1))
        elif piece.is_plain:
            seed = _SweptBeta(*(_within(evaluate(shape), 1e-100, 1e100) for shape in (piece.a, piece.b)))
        else:
            raise NoSweep
        seeds.append((np.log(_within(evaluate(mass), 0, 1e300)) + 0 * (seed[0] + seed[1]), seed))
    return seeds


def _log_sum(logs: list[Any]) -> Any:
    return reduce(np.logaddexp, logs)


def _in_range(measure: Measure, evaluate: Evaluate) -> Any:
    """Where the conditions on signs hold. A chain of updates adds up its counts, and would hide one out of range."""
    holds = True
    for condition in measure.conditions:
        if condition.kind in ("positive", "nonnegative"):
            with suppress(KeyError):  # its symbol has cancelled, and is given no value
                values = evaluate(wrap(condition.formula))
                holds = holds & (values > 0 if condition.kind == "positive" else values >= 0)
    return holds


def _parts(measure: Measure, evaluate: Evaluate) -> list[tuple[Any, _SweptAtom | _SweptBeta]]:
    """Bayes' rule: the logarithm of each piece's probability after the measure's tilt, with the tilted piece."""
    seeds, (m, n) = _seeds(measure, evaluate), _nonnegative(measure.tilt, evaluate)
    logs, trusted = [mass + 0 * (m + n) for mass, _ in seeds], True
    if (len(seeds) > 1 or isinstance(seeds[0][1], _SweptAtom)) and np.any(m + n):
        logs = [mass + seed.log_evidence(m, n, counted=True) for mass, seed in seeds]
        sharpest = reduce(
            np.maximum, [np.inf if isinstance(seed, _SweptAtom) else np.minimum(*seed) for _, seed in seeds]
        )
        trusted = (_log_sum(logs) > -2000) & (np.minimum(sharpest, np.minimum(m, n)) <= FLOAT_SHAPES)
    whole = np.where(trusted & _in_range(measure, evaluate), _log_sum(logs), np.nan)
    return [(log - whole, seed.tilted(m, n)) for log, (_, seed) in zip(logs, seeds, strict=True)]


def log_evidence(prior: Measure, data: Likelihood, evaluate: Evaluate) -> Floats:
    m, n = exponents(data, evaluate)
    logs = _log_sum([weight + piece.log_evidence(m, n) for weight, piece in _parts(prior, evaluate)])
    return np.minimum(logs, 0) * (m + n != 0) + 0.0


def about_theta(name: str, measure: Measure, evaluate: Evaluate, *points: Floats) -> Floats:
    parts = _parts(measure, evaluate)

    def average(value: Callable[[Any], Any]) -> Any:
        return sum(np.exp(weight) * value(piece) for weight, piece in parts)

    if name in ("pdf", "logpdf"):
        return as_named(name, _log_sum([weight + piece.logpdf(points[0]) for weight, piece in parts]))
    if name in ("cdf", "sf"):
        whole = average(lambda piece: 1)
        return average(lambda piece: piece.tail(points[0], name == "sf")) / whole
    if name in ("ppf", "isf") and len(parts) == 1 and isinstance(parts[0][1], _SweptBeta):
        return parts[0][1].quantile(points[0], name == "isf") + parts[0][0]
    if name not in ("mean", "var", "std"):
        raise NoSweep
    mean = average(lambda piece: piece.mean())
    if name == "mean":
        return mean
    var = average(lambda piece: piece.var() + (piece.mean() - mean) ** 2)
    if len(parts) > 1:
        var = np.where(var > 1e-8 * mean**2, var, np.nan)  # else the differences of the means have cancelled
    return var if name == "var" else np.sqrt(var)
