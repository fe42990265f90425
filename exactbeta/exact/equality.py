"""Equality of values: a proof, a counterexample, or `Undecided`."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import sympy
from flint import fmpq

from exactbeta.errors import ExactBetaError, Undecided
from exactbeta.exact import conditions, decide, formatting, symbolic
from exactbeta.exact.proof import Claim, claims_of, identity, range_of
from exactbeta.exact.symbolic import Value
from exactbeta.exact.symbols import canonical, theta
from exactbeta.exact.unevaluated import parts

Point = dict[str, Value]
TRIALS = 24
DRAWS = 600
TELLING_BITS = 320  # most differences show at this precision, which costs less than a fraction or a failed proof


class _Domain:
    """What the way that formulas are written says about their symbols."""

    def __init__(self, formulas: list[Any], claims: Sequence[Claim] = ()) -> None:
        self.claims = claims
        everything = [*formulas, *(formula for _, formula in claims)]
        self.symbols = sorted({symbol for formula in everything for symbol in formula.free_symbols}, key=str)
        self.whole = {canonical(formula.name) for kind, formula in claims if kind == "whole" and formula.is_Symbol}
        self.required: list[Any] = []  # not negative wherever the formulas are defined
        self.preferred: list[Any] = []  # exponents such as N - z, which a reader expects not to be negative
        self.cuts: dict[str, set[Any]] = {}
        for part in parts(*everything):
            self._learn(part)
        names = {canonical(symbol.name) for symbol in self.symbols}
        self.required, self.preferred = (
            [
                x
                for x in dict.fromkeys(found)
                if x.free_symbols and {canonical(s.name) for s in x.free_symbols} <= names
            ][:40]
            for found in (self.required, self.preferred)
        )

    def _learn(self, part: Any) -> None:
        if not isinstance(part, sympy.log):  # the engine refuses one out of range, and a case may guard it
            self.required += [formula for kind, formula in range_of(part) if kind != "nonzero"]
        if isinstance(part, sympy.binomial):
            self.required += [part.args[1], part.args[0] - part.args[1]]
        elif isinstance(part, sympy.Sum):
            for _, lo, hi in part.limits:
                self.whole |= {canonical(symbol.name) for symbol in parts(lo, hi) if symbol.is_Symbol}
                self.required.append(hi - lo + 1)
        elif part.is_Pow and part.exp.is_Add:
            self.preferred.append(part.exp)
        elif part.is_Relational or isinstance(part, sympy.Min | sympy.Max):
            for symbol in (arg for arg in part.args if isinstance(arg, sympy.Symbol)):
                self.cuts.setdefault(canonical(symbol.name), set()).update(filter(None, map(_nearby, part.args)))

    def ends(self, name: str) -> list[Value]:
        """The values of a symbol at which a case may end."""
        return [fmpq(cut.p, cut.q) for cut in self.cuts.get(name, set()) | {sympy.S.Zero, sympy.S.One}]

    def landmarks(self, name: str) -> list[Any]:
        """A value in each case that conditions on the symbol set apart."""
        if name not in self.cuts:
            return []
        cuts = sorted(self.cuts[name] | {sympy.S.Zero, sympy.S.One})
        beyond = [] if name == theta.name else [cuts[-1] + 1]
        found = [*((lo + hi) / 2 for lo, hi in pairwise(cuts)), *beyond, *cuts]
        return [x for x in found if 0 <= x <= 1 or name != theta.name]

    def draws(self) -> Iterator[Point]:
        """Whole values come first, as they are valid for shapes and counts alike."""
        chance = random.Random(0)
        landmarks = {canonical(symbol.name): self.landmarks(canonical(symbol.name)) for symbol in self.symbols}
        limiting = [*self.required, *(formula for kind, formula in self.claims if kind != "nonzero")]
        reach = max((abs(n) for x in limiting for n in x.atoms(sympy.Integer) if n < 0), default=0)
        for trial in range(DRAWS):
            point, kind = {}, trial % 3 * (trial >= TRIALS // 2)  # whole numbers, thirds, or mostly below 1
            for symbol in self.symbols:
                whole = symbol.is_integer or canonical(symbol.name) in self.whole
                marks = landmarks[canonical(symbol.name)]
                if marks and trial % (len(marks) + 2) < len(marks):
                    value = marks[trial % (len(marks) + 2)]
                elif canonical(symbol.name) == theta.name or (kind == 2 and not whole and chance.random() < 0.7):
                    value = sympy.Rational(chance.randint(1, 22), 23)
                else:
                    value = sympy.Rational(chance.randint(1, 5 + min(trial, 30)), 1 if whole or kind == 0 else 3)
                    value += reach * chance.randint(0, 2) * (trial >= TRIALS)
                    is_late = trial >= TRIALS - 6
                    if is_late and symbol.is_integer and chance.random() < 0.3:
                        value *= 0
                    may_be_negative = symbol.is_real and not symbol.is_nonnegative
                    if symbol.is_nonpositive or (is_late and may_be_negative and chance.random() < 0.5):
                        value *= -1
                point[canonical(symbol.name)] = value
            if all(point[name].is_Integer for name in self.whole & point.keys()) and all(
                getattr(point[canonical(symbol.name)], f"is_{fact}") == holds
                for symbol in self.symbols
                for fact, holds in symbol.assumptions0.items()
            ):
                yield {name: fmpq(value.p, value.q) for name, value in point.items()}

    def samples(self) -> Iterator[Point]:
        """The same few points on every run, each within the symbols' assumptions and the functions' domains."""
        spare = []
        for point in self.draws() if self.symbols else [{}]:
            if _none_negative(self.required, point) and _meets(self.claims, point):
                if _none_negative(self.preferred, point):
                    yield point
                else:
                    spare.append(point)
        yield from spare


def _nearby(number: Any) -> Any:
    """A number as a rational, roughly if need be; None for a formula."""
    with suppress(ExactBetaError):
        if not number.is_Rational:
            rough = float(decide.enclose(symbolic.to_real(symbolic.evaluate(number)), 64))
            return sympy.Rational(rough).limit_denominator(10**12)  # a simple fraction in disguise comes out exactly
        return number
    return None


def _none_negative(formulas: list[Any], point: Point) -> bool:
    with suppress(ExactBetaError):
        return all(symbolic.sign(symbolic.evaluate(formula, point)) >= 0 for formula in formulas)
    return False


def _meets(claims: Sequence[Claim], point: Point) -> bool:
    with suppress(ExactBetaError):
        left_open = (conditions.required(symbolic.evaluate(x, point), kind, "a condition") for kind, x in claims)
        return not any(left_open)
    return False


def _differ(x: Value, y: Value) -> bool:
    if not (isinstance(x, sympy.Expr) or isinstance(y, sympy.Expr)):
        for bits in (decide.FIRST_BITS, TELLING_BITS):
            left, right = decide.enclose(x, bits), decide.enclose(y, bits)
            if left < right or left > right:
                return True
    may_have_no_value = any(isinstance(side, sympy.Expr) and side.has(sympy.Piecewise) for side in (x, y))
    return not may_have_no_value and symbolic.compare(x, y) != 0


def samples(formula: sympy.Expr, most: int, claims: Sequence[Claim] = ()) -> Iterator[Point]:
    """A few values for the formula's symbols, within its domain."""
    return islice(_Domain([formula], claims).samples(), most)


def inner_points(first: Any, second: Any, symbol: Any, claims: Sequence[Claim]) -> list[Any]:
    """A value between 0 and 1 in each case that two formulas set apart, a few others, and some that meet the claims."""
    name = canonical(symbol.name)
    domain = _Domain([first, second])
    inner = [x for x in domain.landmarks(name) if 0 < x < 1 and x not in domain.cuts[name]]
    inner += [sympy.Rational(n, 23) for n in (11, 7, 19)]
    if any(symbol in parts(formula) for _, formula in claims) or not sympy.check_assumptions(inner[-1], symbol):
        inner += [sympy.Rational(str(point[name])) for point in samples(symbol, 3, claims)]
    return [x for x in inner if x not in domain.cuts.get(name, ())]


def counterexample(x: Value, y: Value, claims: Sequence[Claim] = (), at_cuts: bool = True) -> Point | None:
    """Values for the symbols that meet the claims, and at which x and y are proved to differ, where some are found."""
    domain = _Domain([side for side in (x, y) if isinstance(side, sympy.Expr)], claims)
    for point in islice(domain.samples(), TRIALS + min(2 * sum(map(len, domain.cuts.values())), 4 * TRIALS)):
        if not at_cuts and theta.name in point and point[theta.name] in domain.ends(theta.name):
            continue
        with suppress(ExactBetaError):  # the point is outside the domain, or is itself a tie
            if _differ(*(symbolic.evaluate(side, point) if isinstance(side, sympy.Expr) else side for side in (x, y))):
                return point
    return None


def constant(formula: Value) -> Value | None:
    """The number that a formula is proved equal to, if any."""
    formula = symbolic.ordinary(formula)
    if not isinstance(formula, sympy.Expr):
        return formula
    for point in samples(formula, most=TRIALS):
        with suppress(ExactBetaError):
            value = symbolic.evaluate(formula, point)
            return value if identity.is_zero(symbolic.to_formula(symbolic.subtract(formula, value))) else None
    return None


def equal(x: Value, y: Value, where: Sequence[Any] = ()) -> bool:
    """Whether x = y at all values that meet the relations."""
    x, y = symbolic.ordinary(x), symbolic.ordinary(y)
    if not (symbolic.is_symbolic(x) or symbolic.is_symbolic(y)):
        return symbolic.compare(x, y) == 0
    if symbolic.is_infinite(x) or symbolic.is_infinite(y):
        return False
    difference = symbolic.subtract(x, y)
    if not symbolic.is_symbolic(difference):
        return symbolic.sign(difference) == 0
    if identity.is_zero(symbolic.to_formula(difference), where):
        return True
    if counterexample(x, y, [claim for relation in where for claim in claims_of(relation)]) is not None:
        return False
    raise Undecided(f"found neither a proof nor a counterexample that {formatting.shown(x)} = {formatting.shown(y)}")
