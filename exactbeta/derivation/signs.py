"""Whether a formula is negative anywhere on [0, 1]."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy

from exactbeta import limits
from exactbeta.derivation.calculus import Terms, factors_of, terms_of
from exactbeta.derivation.checker import OUT_OF_REACH
from exactbeta.derivation.expressions import ONE, times
from exactbeta.exact import Exact, equality, theta, values
from exactbeta.exact.algebra import Power
from exactbeta.exact.curves import polynomials
from exactbeta.exact.number import wrap
from exactbeta.exact.proofs.trees import parts
from exactbeta.exact.tools import is_short_rational, real

GRID = 40
_POSITIVE = sympy.beta, sympy.gamma, sympy.factorial, sympy.binomial, sympy.RisingFactorial, sympy.betainc_regularized


def negative_at(expr: Any) -> tuple[bool, equality.Point | None]:
    """Whether the formula in θ is proved not to be negative; and if it isn't, a point where it is, if one is found."""
    suspects = [Exact(sympy.Rational(i, GRID + 1)) for i in range(1, GRID + 1)]
    with suppress(*OUT_OF_REACH):
        factors = factors_of(expr)
        constant = times(*(factor for factor in factors if theta not in parts(factor)))
        varying = times(*(factor for factor in factors if theta in parts(factor)))
        sign = next((sign for sign in (ONE, -ONE) if _not_negative(sign, constant)), None)
        doubts = _doubts(terms_of(times(sign, varying), theta) if sign else terms_of(expr, theta))
        if not doubts:
            return True, None
        suspects = doubts + suspects
    for sample in equality.samples(expr, most=4):
        for x in suspects:
            point = {**sample, theta.name: real(x)}
            with suppress(*OUT_OF_REACH):
                if wrap(values.evaluate(expr, point)) < 0:
                    return False, point
    return False, None


def _not_negative(sign: Any, constant: Any) -> bool:
    """Whether sign · constant ≥ 0. A symbol with no assumptions is a shape, a count or a weight."""
    if not constant.free_symbols:
        return Exact(constant) * sign >= 0
    numbers, formulas = sympy.sift(factors_of(constant), lambda factor: not factor.free_symbols, binary=True)
    return _not_negative(sign, times(*numbers)) and all(map(_plainly_positive, formulas))


def _plainly_positive(expr: Any) -> bool:
    if expr.is_Symbol:
        return not expr.is_nonpositive and (expr.is_nonnegative or not expr.is_real or bool(expr.is_integer))
    if isinstance(expr, sympy.Pow | Power):
        return _not_negative(ONE, expr.args[0])
    if isinstance(expr, sympy.betainc_regularized):
        return expr.args[2] == 0
    if expr.is_Add:
        return all(_not_negative(ONE, term) for term in expr.args) or _is_share(expr)
    return isinstance(expr, _POSITIVE) and not any(arg.is_negative for arg in expr.args)


def _is_share(expr: Any) -> bool:
    """Whether this is c (I_hi - I_lo) with c > 0 and hi > lo."""
    (c, upper), (d, lower), *others = sorted((term.as_coeff_Mul() for term in expr.args), key=lambda pair: -pair[0])
    if others or c != -d or not isinstance(lower, sympy.betainc_regularized) or lower.args[2] != 0:
        return False
    same = isinstance(upper, sympy.betainc_regularized) and upper.args[:3] == lower.args[:3]
    return upper == 1 or (same and Exact(upper.args[3]) > Exact(lower.args[3]))


def _doubts(terms: Terms) -> list[Exact]:
    """Points in each interval on which the terms are not proved to have a sum of at least 0."""
    if all(_not_negative(ONE, coefficient) for coefficient in terms.values()):
        return []
    doubts = []
    for lo, hi in pairwise(sorted({Exact(end) for shape in terms for end in shape[2:]})):
        families: dict[Any, Terms] = {}  # terms whose exponents differ by whole numbers add up to a polynomial
        for shape, coefficient in terms.items():
            if Exact(shape.lo) <= lo and hi <= Exact(shape.hi):
                key = tuple((rest, number % 1) for number, rest in (x.as_coeff_Add() for x in shape[:2]))
                families.setdefault(key, {})[shape] = coefficient
        doubts += [x for family in families.values() for x in _doubts_within(family, lo, hi)]
    return doubts


def _doubts_within(family: Terms, lo: Exact, hi: Exact) -> list[Exact]:
    if all(_not_negative(ONE, coefficient) for coefficient in family.values()):
        return []
    exponents = [(shape.p.as_coeff_Add()[0], shape.q.as_coeff_Add()[0]) for shape in family]
    p, q = map(min, zip(*exponents, strict=True))
    unit = next(iter(family.values()))
    unit = unit if _not_negative(ONE, unit) else -unit
    multiples = [coefficient / unit for coefficient in family.values()]
    small = max(i - p + j - q for i, j in exponents) <= limits.DEGREE
    if not (small and _not_negative(ONE, unit) and all(multiple.is_Rational for multiple in multiples)):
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
