"""Whether a formula is negative anywhere on [0, 1]."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cmp_to_key
from itertools import pairwise
from typing import Any

import sympy

from exactbeta import limits
from exactbeta.derivation.check.definitions import OUT_OF_REACH
from exactbeta.derivation.check.euler import PowerSum, jumps, terms_of
from exactbeta.derivation.check.scope import Scope, relation
from exactbeta.errors import DivisionByZero
from exactbeta.exact import equality, symbolic, theta
from exactbeta.exact.proof import Claim, Facts, degree, domain, within_ranges
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Power,
    factors_of,
    is_plain,
    minus,
    negative,
    parts,
    plus,
    replaced,
    rewritten,
    times,
)

GRID = 40
HALF = sympy.S.Half
X = sympy.Dummy("x")
_OF_SHAPES = sympy.beta, sympy.gamma, sympy.factorial, sympy.binomial, sympy.exp


def usual_ranges(density: Any, where: Sequence[Any]) -> list[Any]:
    """What a density takes for granted of a shape, a count or a weight of which nothing is said."""
    facts, unsaid = Facts(), density.free_symbols.difference(parts(*where))
    symbols = [part for part in parts(density) if is_plain(part) and part in unsaid]
    powers = [part for part in parts(density) if isinstance(part, sympy.Pow | Power) and theta in parts(part.args[0])]
    functions = [part for part in parts(density) if isinstance(part, _OF_SHAPES)]
    shapes = set(parts(*functions, *(each.args[1] for each in powers)))
    sums = list(_constant_terms(density))
    weights = [w for w in symbols if w not in shapes and any(facts.ratio(each, 1 - w) for each in sums)]
    claims: list[Claim] = [("nonnegative", symbol) for symbol in symbols if symbol in shapes or symbol in weights]
    for exponent in (facts.tidied(each.args[1]) for each in powers):
        constant, rest = exponent.as_coeff_Add()
        if all(term in symbols or -term in symbols for term in sympy.Add.make_args(rest)):
            claim: Claim = "positive" if constant <= -1 else "nonnegative", rest
            leaves_room = facts.given(("positive", formula) for _, formula in [*claims, claim]).is_consistent()
            claims += [claim] * leaves_room
    claims += [("nonnegative", 1 - weight) for weight in weights]
    return [relation(claim, facts) for claim in claims]


def _constant_terms(expr: Any) -> Iterator[Any]:
    """The terms without θ of each sum that is the formula, or a term, a factor or a case of one of those."""
    if expr.is_Add:
        yield plus(term for term in expr.args if theta not in parts(term))
    if expr.is_Add or expr.is_Mul or isinstance(expr, sympy.Piecewise):
        for arg in expr.args:
            yield from _constant_terms(arg.args[0] if isinstance(expr, sympy.Piecewise) else arg)


def doubts(expr: Any, where: Sequence[Any]) -> list[Any]:
    """Points worth trying for a negative value; none where the formula in θ is proved to keep one sign on [0, 1]."""
    with suppress(*OUT_OF_REACH):
        scope = Scope(within_ranges(domain([expr], where), expr), [])
        if scope.facts.is_nonnegative(expr):
            return []
        varying = [f for f in factors_of(expr) if theta in parts(f) and not _keeps_its_sign(f, scope.facts)]
        terms = terms_of(times(*varying), theta, scope)
        if not scope.needs and all(scope.facts.is_real(exponent) for shape in terms for exponent in shape[:2]):
            opposite = {shape: negative(coefficient) for shape, coefficient in terms.items()}
            above, below = (list(_doubts(each, scope.facts)) for each in (terms, opposite))
            at_jumps = [x for x in jumps(expr, theta, scope) if _may_be_negative(expr, x, scope.facts)]
            return at_jumps + (above + below if above and below else [])
    return [HALF]


def negative_at(expr: Any, suspects: list[Any], where: Sequence[Any]) -> equality.Point | None:
    """A point at which the formula is negative, if one is found among the suspects or on a grid."""
    with suppress(*OUT_OF_REACH):
        for sample in equality.samples(expr, 4, domain([expr], where).claims):
            for x in [*suspects, *(sympy.Rational(i, GRID + 1) for i in range(1, GRID + 1))]:
                with suppress(*OUT_OF_REACH):
                    point = {**sample, theta.name: symbolic.evaluate(x)}
                    if symbolic.sign(symbolic.evaluate(expr, point)) < 0:
                        return point
    return None


def _may_be_negative(expr: Any, x: Any, facts: Facts) -> bool:
    if facts.is_below(x, ZERO) or facts.is_below(ONE, x):
        return False
    in_cases = rewritten(
        expr, lambda part: part.rewrite(sympy.Piecewise) if isinstance(part, sympy.Heaviside) else part
    )
    try:
        value = symbolic.evaluate(in_cases, {theta.name: symbolic.evaluate(x)})
    except DivisionByZero:  # a pole
        return False
    if isinstance(value, sympy.Expr):
        return not (value is sympy.oo or within_ranges(facts, value).is_nonnegative(value))
    return symbolic.sign(value) < 0


def _keeps_its_sign(factor: Any, facts: Facts) -> bool:
    if facts.is_nonnegative(factor) or facts.is_nonpositive(factor):
        return True
    if not isinstance(factor, sympy.sin | sympy.cos) or degree(factor.args[0], theta) != 1:
        return False
    lead = sympy.pi / 2 if isinstance(factor, sympy.cos) else ZERO
    angles = [replaced(factor.args[0], {theta: end}) + lead for end in (ZERO, ONE)]
    return all(facts.is_nonnegative(angle) and facts.is_nonnegative(minus(sympy.pi, angle)) for angle in angles)


def _is_nonnegative(terms: PowerSum, facts: Facts) -> bool:
    return all(facts.is_nonnegative(c) or within_ranges(facts, c).is_nonnegative(c) for c in terms.values())


def _doubts(terms: PowerSum, facts: Facts) -> Iterator[Any]:
    """Points in each interval on which the terms are not proved to have a sum of at least 0."""
    if _is_nonnegative(terms, facts):
        return
    ends = sorted({end for shape in terms for end in shape[2:]}, key=cmp_to_key(facts.compare))
    for lo, hi in pairwise(ends):
        families: dict[Any, PowerSum] = {}  # terms whose exponents differ by whole numbers add up to a polynomial
        for shape, coefficient in terms.items():
            if not (facts.is_below(lo, shape.lo) or facts.is_below(shape.hi, hi)):
                key = tuple((rest, number % 1) for number, rest in (x.as_coeff_Add() for x in shape[:2]))
                families.setdefault(key, {})[shape] = coefficient
        for family in families.values():
            if not _is_nonnegative(family, facts):
                yield from _doubts_within(family, lo, hi, facts)


def _doubts_within(family: PowerSum, lo: Any, hi: Any, facts: Facts) -> list[Any]:
    """The family is a positive unit times a polynomial, whose sign is read between its roots."""
    exponents = [(shape.p.as_coeff_Add()[0], shape.q.as_coeff_Add()[0]) for shape in family]
    p, q = map(min, zip(*exponents, strict=True))
    unit = next(iter(family.values()))
    unit = unit if facts.is_nonnegative(unit) else negative(unit)
    multiples = [facts.ratio(coefficient, unit) for coefficient in family.values()]
    is_small = max(i - p + j - q for i, j in exponents) <= limits.DEGREE
    if not (is_small and facts.is_nonnegative(unit) and None not in multiples and lo.is_Rational and hi.is_Rational):
        return [(lo + hi) / 2]
    powers = (sympy.Poly(X, domain="QQ") ** (i - p) * sympy.Poly(1 - X) ** (j - q) for i, j in exponents)
    polynomial = sum((x * sympy.Rational(c) for c, x in zip(multiples, powers, strict=True)), sympy.Poly(0, X))
    if polynomial.is_zero:
        return []
    constant, factors = polynomial.sqf_list()
    crossing = sympy.prod((factor for factor, power in factors if power % 2), start=sympy.Poly(constant, X))
    inner = crossing.count_roots(lo, hi) - sum(crossing.eval(end) == 0 for end in (lo, hi))  # by Sturm's theorem
    if not inner:
        return [] if crossing.eval((lo + hi) / 2) > 0 else [(lo + hi) / 2]
    ends = [lo, *(end for ends, _ in crossing.intervals(inf=lo, sup=hi) for end in ends), hi]
    return [*((x + y) / 2 for x, y in pairwise(ends)), *ends[1:-1]]
