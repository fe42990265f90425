"""Whether a formula is negative anywhere on [0, 1]."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy

from exactbeta import limits
from exactbeta.derivation.calculus import Terms, factors_of, terms_of
from exactbeta.derivation.definitions import OUT_OF_REACH
from exactbeta.derivation.expressions import ONE, times
from exactbeta.exact import Exact, equality, theta, values
from exactbeta.exact.curves import polynomials
from exactbeta.exact.held import Power
from exactbeta.exact.number import wrap
from exactbeta.exact.proofs.reader import degree
from exactbeta.exact.proofs.trees import parts
from exactbeta.exact.tools import is_short_rational, real

GRID = 40
_POSITIVE = sympy.beta, sympy.gamma, sympy.factorial, sympy.binomial, sympy.RisingFactorial, sympy.betainc_regularized


def doubts(expr: Any) -> list[Exact]:
    """Points worth trying for a negative value; none where the formula in θ is proved to keep one sign on [0, 1]."""
    with suppress(*OUT_OF_REACH):
        varying = [factor for factor in factors_of(expr) if theta in parts(factor) and not _keeps_its_sign(factor)]
        above, below = (_doubts(terms_of(times(sign, *varying), theta)) for sign in (ONE, -ONE))
        return above + below if above and below else []
    return [Exact(sympy.S.Half)]


def negative_at(expr: Any, suspects: list[Exact]) -> equality.Point | None:
    """A point at which the formula is negative, if one is found among the suspects or on a grid."""
    for sample in equality.samples(expr, most=4):
        for x in [*suspects, *(Exact(sympy.Rational(i, GRID + 1)) for i in range(1, GRID + 1))]:
            point = {**sample, theta.name: real(x)}
            with suppress(*OUT_OF_REACH):
                if wrap(values.evaluate(expr, point)) < 0:
                    return point
    return None


def _keeps_its_sign(factor: Any) -> bool:
    """Whether this is an elementary function of a line in θ that does not cross 0 on [0, 1]."""
    if not isinstance(factor, sympy.exp | sympy.log | sympy.sin | sympy.cos | sympy.Pow) or factor.has(sympy.I):
        return False
    line, *more = factor.args
    if degree(line, theta) != 1 or theta in parts(*more):
        return False
    ends = [line.subs(theta, end) for end in (0, 1)]
    if isinstance(factor, sympy.sin | sympy.cos):
        turns = [end / sympy.pi + (ONE / 2 if isinstance(factor, sympy.cos) else 0) for end in ends]
        return all(turn.is_nonnegative and (1 - turn).is_nonnegative for turn in turns)
    if isinstance(factor, sympy.log):
        return line == theta and not more
    return isinstance(factor, sympy.exp) or all(end.is_positive for end in ends)


def _not_negative(constant: Any) -> bool:
    """Whether the constant is at least 0. A symbol with no assumptions is a shape, a count or a weight."""
    if not constant.free_symbols:
        return Exact(constant) >= 0
    numbers, formulas = sympy.sift(factors_of(constant), lambda factor: not factor.free_symbols, binary=True)
    return _not_negative(times(*numbers)) and all(map(_plainly_positive, formulas))


def _plainly_positive(expr: Any) -> bool:
    if expr.is_Symbol:
        return not expr.is_nonpositive and (expr.is_nonnegative or not expr.is_real or bool(expr.is_integer))
    if isinstance(expr, sympy.Pow | Power):
        return _not_negative(expr.args[0])
    if isinstance(expr, sympy.betainc_regularized):
        return expr.args[2] == 0
    if expr.is_Add:
        return all(_not_negative(term) for term in expr.args) or _is_other_weight(expr) or _is_share(expr)
    return isinstance(expr, _POSITIVE) and not any(arg.is_negative for arg in expr.args)


def _is_other_weight(expr: Any) -> bool:
    """Whether this is c (1 - w) with c > 0, for a symbol w that has no assumptions."""
    c, rest = expr.as_coeff_Add()
    return bool(c.is_positive) and (-rest / c).is_Symbol and (-rest / c).is_real is None


def _is_share(expr: Any) -> bool:
    """Whether this is c (I_hi - I_lo) with c > 0 and hi > lo."""
    (c, upper), (d, lower), *others = sorted((term.as_coeff_Mul() for term in expr.args), key=lambda pair: -pair[0])
    if others or c != -d or not isinstance(lower, sympy.betainc_regularized) or lower.args[2] != 0:
        return False
    same = isinstance(upper, sympy.betainc_regularized) and upper.args[:3] == lower.args[:3]
    return upper == 1 or (same and Exact(upper.args[3]) > Exact(lower.args[3]))


def _doubts(terms: Terms) -> list[Exact]:
    """Points in each interval on which the terms are not proved to have a sum of at least 0."""
    if all(_not_negative(coefficient) for coefficient in terms.values()):
        return []
    found = []
    for lo, hi in pairwise(sorted({Exact(end) for shape in terms for end in shape[2:]})):
        families: dict[Any, Terms] = {}  # terms whose exponents differ by whole numbers add up to a polynomial
        for shape, coefficient in terms.items():
            if Exact(shape.lo) <= lo and hi <= Exact(shape.hi):
                key = tuple((rest, number % 1) for number, rest in (x.as_coeff_Add() for x in shape[:2]))
                families.setdefault(key, {})[shape] = coefficient
        found += [x for family in families.values() for x in _doubts_within(family, lo, hi)]
    return found


def _doubts_within(family: Terms, lo: Exact, hi: Exact) -> list[Exact]:
    if all(_not_negative(coefficient) for coefficient in family.values()):
        return []
    exponents = [(shape.p.as_coeff_Add()[0], shape.q.as_coeff_Add()[0]) for shape in family]
    p, q = map(min, zip(*exponents, strict=True))
    unit = next(iter(family.values()))
    unit = unit if _not_negative(unit) else -unit
    multiples = [coefficient / unit for coefficient in family.values()]
    small = max(i - p + j - q for i, j in exponents) <= limits.DEGREE
    if not (small and _not_negative(unit) and all(multiple.is_Rational for multiple in multiples)):
        return [(lo + hi) / 2]
    powers = (theta ** (i - p) * (1 - theta) ** (j - q) for i, j in exponents)
    polynomial = polynomials.from_formula(sympy.Add(*(c * x for c, x in zip(multiples, powers, strict=True))))
    if not polynomials.is_negative_somewhere(polynomials.factored(polynomial).rest, lo, hi):
        return []
    if not (is_short_rational(lo) and is_short_rational(hi)):
        return [(lo + hi) / 2]
    interval: Any = real(lo), real(hi)
    roots = polynomials.sign_changes(polynomials.sign_changing_part(polynomial), *interval)
    ends = [lo, *(wrap(end) for root in roots for end in root), hi]
    return [*((x + y) / 2 for x, y in pairwise(ends)), *ends[1:-1]]
