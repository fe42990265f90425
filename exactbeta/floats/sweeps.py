"""Mixtures of betas and atoms with arrays in place of their symbols, in floats throughout.

Every function here gives NaN where a value is out of range or floats are not to be trusted. The caller then
puts those values in exactly, which gives either the answer or the error.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy

from exactbeta.exact import Exact, has_cases, wrap
from exactbeta.floats.arrays import exp
from exactbeta.floats.conversion import Floats
from exactbeta.floats.pieces import FLOAT_SHAPES, Evaluate, FloatPiece, in_floats, with_shapes, within
from exactbeta.floats.update import float_update
from exactbeta.measure import Likelihood, Measure

QUICK_SHAPES = 1e3  # up to this the tails of scipy.special are within 1e-12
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


def _nonnegative(pair: Sequence[Exact], evaluate: Evaluate) -> list[Any]:
    return [within(evaluate(count), 0, 1e100) for count in pair]


def exponents(data: Likelihood, evaluate: Evaluate) -> tuple[Any, Any]:
    if data.record:
        raise NoSweep
    return float_update().exponents(*_nonnegative(data.counts, evaluate))


def as_named(name: str, logs: Floats) -> Floats:
    return logs if name.startswith("log") else exp(logs)


def quick_start(name: str, measure: Measure, thorough: Callable[[Floats], Floats], x: Floats) -> Floats:
    """A tail or a quantile at a few points of one moderate beta, from SciPy wherever that can be trusted."""
    if not (0 < len(x) <= QUICK_POINTS and measure.beta):
        return thorough(x)
    if (beta := with_shapes(measure.beta, 0, QUICK_SHAPES)) is None:
        return thorough(x)
    values = (beta.tail if name in ("cdf", "sf") else beta.quantile)(x, name in ("sf", "isf"))
    if (unsure := np.isnan(values)).any():
        values[unsure] = thorough(x[unsure])
    return values


def _seeds(measure: Measure, evaluate: Evaluate) -> list[tuple[Any, FloatPiece]]:
    """The logarithm of each seed's mass, with the seed."""
    seeds: list[tuple[Any, FloatPiece]] = []
    for mass, piece in measure.seeds:
        if (converted := in_floats(piece, evaluate)) is None:
            raise NoSweep
        seed = converted.checked()
        seeds.append((np.log(within(evaluate(mass), 0, 1e300)) + 0 * (seed[0] + seed[1]), seed))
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


def _parts(measure: Measure, evaluate: Evaluate) -> list[tuple[Any, FloatPiece]]:
    """Bayes' rule: the logarithm of each piece's probability after the measure's tilt, with the tilted piece."""
    seeds, (m, n) = _seeds(measure, evaluate), _nonnegative(measure.tilt, evaluate)
    logs, trusted = [mass + 0 * (m + n) for mass, _ in seeds], True
    is_one_beta = len(seeds) == 1 and seeds[0][1].shapes  # which keeps all of the probability, whatever the data
    if not is_one_beta and np.any(m + n):
        logs = [mass + seed.log_evidence(m, n, counted=True) for mass, seed in seeds]
        sharpest = reduce(np.maximum, [reduce(np.minimum, seed.shapes, np.inf) for _, seed in seeds])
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
    if name in ("ppf", "isf") and len(parts) == 1:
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
