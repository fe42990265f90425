"""Polynomials with rational coefficients, lowest degree first."""

from collections.abc import Sequence
from functools import reduce
from itertools import count, pairwise
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_poly, fmpz_poly

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact.arithmetic import ZERO
from exactbeta.exact.graph import precision
from exactbeta.exact.inspection import real
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.symbols import theta

Polynomial = tuple[int, ...]
ISOLATION_WORK = 3 * 10**8  # bits of coefficients, over all the steps of a search for roots
HEIGHT = "a height"
X, Y = fmpq_poly([0, 1]), fmpq_poly([1, -1])


class Factored(NamedTuple):
    """scale · x^at_zero (1 - x)^at_one · rest, where rest has coprime whole coefficients and no root at 0 or 1."""

    scale: Exact
    at_zero: int
    at_one: int
    rest: Polynomial


def factored(poly: fmpq_poly) -> Factored:
    if poly.is_zero():
        return Factored(ZERO, 0, 0, (1,))
    at_zero, at_one = next(k for k, coefficient in enumerate(poly.coeffs()) if coefficient), 0
    poly = poly.right_shift(at_zero)
    while not poly(1):
        poly, at_one = poly // Y, at_one + 1
    content = poly.numer().content()
    rest = tuple(int(coefficient // content) for coefficient in poly.numer().coeffs())
    return Factored(wrap(fmpq(content, poly.denom())), at_zero, at_one, rest)


def from_formula(expr: Any, name: str = HEIGHT) -> fmpq_poly:
    """Read a polynomial in θ with rational coefficients. Its degree is checked before it is multiplied out."""
    if expr.is_Rational:
        return fmpq_poly([fmpq(expr.p, expr.q)])
    if expr == theta:
        return X
    if expr.is_Add:
        return sum((from_formula(term, name) for term in expr.args), fmpq_poly())
    if expr.is_Mul:
        factors = [from_formula(factor, name) for factor in expr.args]
        _check_degree(sum(factor.degree() for factor in factors), name)
        return reduce(fmpq_poly.__mul__, factors)
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        base = from_formula(expr.base, name)
        _check_degree(max(base.degree(), 1) * int(expr.exp), name)
        return base ** int(expr.exp)
    raise InvalidInput(f"{name} must be a polynomial in theta with rational coefficients, and this has {expr}")


def _check_degree(degree: int, name: str) -> None:
    if degree > limits.DEGREE:
        advice = "use beta(a, b).truncate(lo, hi) for high powers" if name == HEIGHT else f"give {name} a lower one"
        raise TooLarge(f"degree {degree:,} is past the limit of {limits.DEGREE:,}; {advice}")


def to_formula(q: Sequence[int], x: Any) -> sympy.Expr:
    return sympy.Add(*(coefficient * x**k for k, coefficient in enumerate(q)))


def value_at(coefficients: Sequence[Exact | int], x: Exact) -> Exact:
    if x.is_symbolic:
        return sum((coefficient * x**k for k, coefficient in enumerate(coefficients)), ZERO)
    return reduce(lambda value, coefficient: value * x + coefficient, reversed(coefficients), ZERO)


def times(p: Sequence[int], q: Sequence[int]) -> Polynomial:
    return tuple(map(int, (fmpz_poly(list(p)) * fmpz_poly(list(q))).coeffs()))


def _reversed(poly: fmpz_poly, degree: int) -> fmpz_poly:
    return fmpz_poly(poly.coeffs()[::-1]).left_shift(degree - poly.degree())


def in_odds(poly: fmpz_poly, degree: int) -> fmpz_poly:
    """p(x) / (1-x)^degree, as a polynomial in the odds x/(1 - x)."""
    return _reversed(_reversed(poly, degree)(fmpz_poly([1, 1])), degree)


def from_odds(odds: fmpz_poly, degree: int) -> fmpz_poly:
    return _reversed(_reversed(odds, degree)(fmpz_poly([-1, 1])), degree)


def mirrored(q: Sequence[int]) -> Polynomial:
    """q(1 - x)"""
    return tuple(q) if len(q) == 1 else tuple(map(int, fmpz_poly(list(q))(Y.numer()).coeffs()))


def sign_changing_part(poly: fmpq_poly) -> fmpq_poly:
    """A polynomial with simple roots only, and the same sign wherever the given one is not zero."""
    constant, factors = poly.factor_squarefree()
    return reduce(fmpq_poly.__mul__, (factor for factor, power in factors if power % 2), fmpq_poly([constant]))


def sign_changes(poly: fmpq_poly, start: fmpq, stop: fmpq) -> list[tuple[fmpq, fmpq]]:
    """Around each root strictly between the ends, an open interval that holds no other, or the root itself twice.

    Bisect until Descartes' rule of signs counts at most one root. That ends, because the roots are simple.
    """
    found, pending, work = [], [(start, stop)], 0
    while pending:
        start, stop = pending.pop()
        if (work := work + poly.degree() ** 2 * (stop - start).height_bits()) > ISOLATION_WORK:
            raise TooLarge(f"the roots of this polynomial of degree {poly.degree()} are too close to tell apart")
        unit = poly(fmpq_poly([start, stop - start])).numer().coeffs()
        signs = [c > 0 for c in fmpz_poly(unit[::-1])(fmpz_poly([1, 1])).coeffs() if c]
        changes, middle = sum(map(bool.__ne__, signs, signs[1:])), (start + stop) / 2
        if changes == 1:
            found.append((start, stop))
        elif changes:
            found += [] if poly(middle) else [(middle, middle)]
            pending += [(start, middle), (middle, stop)]
    return sorted(found)


def is_negative_somewhere(q: Polynomial, lo: Exact, hi: Exact) -> bool:
    odd, start, stop = sign_changing_part(fmpq_poly(list(q))), real(lo), real(hi)
    if odd.degree() == 0:
        return odd[0] < 0
    if not (isinstance(start, fmpq) and isinstance(stop, fmpq)):
        raise InvalidInput("this height needs an interval with rational ends")
    return bool(sign_changes(odd, start, stop)) or odd((start + stop) / 2) < 0


def negative_place(poly: fmpq_poly) -> Exact | None:
    """A simple point of [0, 1] at which the polynomial is negative, if there is one."""
    if poly.is_zero() or min(in_odds(poly.numer(), poly.degree()).coeffs()) >= 0:
        return None
    odd = sign_changing_part(poly)
    roots = sign_changes(odd, fmpq(0), fmpq(1))
    if not roots and odd(fmpq(1, 2)) > 0:
        return None
    ends = sorted({fmpq(0), fmpq(1), *(end for interval in roots for end in interval)})
    # Between two ends there is at most one change of sign, so a negative part reaches one of them.
    steps = (fmpq(1, 2**k) for k in count(1))
    near = (x for s in steps for lo, hi in pairwise(ends) for x in (lo, hi, lo + (hi - lo) * s, hi - (hi - lo) * s))
    return wrap(next(x for x in near if poly(x) < 0))


def complex_roots(q: Polynomial) -> list[tuple[complex, complex, int]]:
    """Each root as a float and the float that corrects it, with its multiplicity."""
    with precision(128):
        found: list[Any] = fmpz_poly(list(q)).complex_roots()
        return [(complex(root), complex(root - complex(root)), int(multiplicity)) for root, multiplicity in found]
