"""Sums and products in closed form, for the checker, and the linearity of what has no closed form."""

from functools import cache
from itertools import count as counting
from typing import Any

import sympy

from exactbeta.derivation.check.by_parts import elementary, need_bounded, need_integrable
from exactbeta.derivation.check.dropped_parts import keeping, keeping_fixed
from exactbeta.derivation.check.euler import integrated
from exactbeta.derivation.check.scope import Scope
from exactbeta.errors import Unprovable
from exactbeta.exact.proof import SUMMED_DEGREE, Convergent, degree
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Entry,
    beta_of,
    contains,
    factors_of,
    limited,
    minus,
    negative,
    over,
    parts,
    plus,
    power,
    replaced,
    times,
)

WRITTEN_OUT = 1000  # factors of a product


@cache
def _bound(depth: int) -> Any:
    return sympy.Dummy("bound")


def _split(body: Any, x: Any) -> tuple[list[Any], list[Any]]:
    """The factors that hold x, and those that don't."""
    return sympy.sift(factors_of(body), lambda factor: x in parts(factor), binary=True)


def _line(expr: Any, k: Any) -> tuple[Any, Any]:
    """The value at 0 and the rational slope of what must be linear in k."""
    slope = sympy.diff(expr, k) if degree(expr, k) <= 1 else sympy.nan
    if not slope.is_Rational:
        raise Unprovable
    return replaced(expr, {k: ZERO}), slope


def _linear(kind: Any, body: Any, x: Any, lo: Any, hi: Any, scope: Scope) -> Any:
    """Take out the constants and go term by term."""
    varying, constants = _split(body, x)
    bracket = next((factor for factor in varying if factor.is_Add), None)
    if bracket is not None and sum(factor.is_Add for factor in varying) == 1:
        others = [factor for factor in varying if factor is not bracket]
        return times(*constants, plus(CLOSED[kind](times(term, *others), x, lo, hi, scope) for term in bracket.args))
    if kind is sympy.Integral:
        need_integrable(varying, x, lo, hi, scope)
    return times(*constants, _unevaluated(kind, varying, x, lo, hi))


def _unevaluated(kind: Any, factors: list[Any], x: Any, lo: Any, hi: Any) -> Any:
    """What has no closed form is written one way, whatever its variable is called."""
    taken = set(parts(*factors))
    bound = next(bound for bound in map(_bound, counting()) if bound not in taken)
    renamed = [replaced(factor, {x: bound}) for factor in factors]
    body = sympy.Mul(*renamed)  # which may cancel a divisor
    if kind is sympy.Sum:
        return limited(kind, keeping(body, *renamed), (bound, lo, hi))
    return keeping_fixed(Convergent(limited(kind, body, (bound, lo, hi))), x, *factors)


def _integral(body: Any, x: Any, lo: Any, hi: Any, scope: Scope) -> Any:
    with scope.attempt():
        return integrated(body, x, lo, hi, scope)
    varying, constants = _split(body, x)
    with scope.attempt():
        if contains(times(*varying), sympy.Piecewise):
            raise Unprovable
        return times(*constants, keeping_fixed(elementary(varying, x, lo, hi, scope), x, *varying))
    return _linear(sympy.Integral, body, x, lo, hi, scope)


def _sum(body: Any, k: Any, first: Any, last: Any, scope: Scope) -> Any:
    varying, constants = _split(body, k)
    if first.is_Integer and last.is_Integer:
        sizes = [part.size for part in parts(body) if isinstance(part, Entry)]
        if sizes and 1 <= first <= last <= min(sizes):
            terms = (replaced(times(*varying), {k: sympy.Integer(i)}) for i in range(first, last + 1))
            return times(*constants, plus(terms))
    if first in (0, 1) and not (last.is_Integer and last <= 20):
        with scope.attempt():
            scope.need("nonnegative", last)  # the constants are in range only where there is a term
            if first:
                _need_term_at_zero(varying, k, scope)
            total = _binomial_sum(_with_binomial(varying, k, last), k, last, scope.taking(*constants))
            return plus([times(*constants, total), negative(replaced(body, {k: ZERO})) if first else ZERO])
    if (last - first).is_number or degree(body, k) <= SUMMED_DEGREE:
        return limited(sympy.Sum, body, (k, first, last))
    return _linear(sympy.Sum, body, k, first, last, scope)


def _need_term_at_zero(factors: list[Any], k: Any, scope: Scope) -> None:
    """A sum from 1 is worked as one from 0. Nobody wrote that term, so it must be shown not to divide by zero."""
    for factor in factors:
        if factor.is_Pow and k not in parts(factor.base):
            start, slope = _line(factor.exp, k)
            if slope > 0 and not scope.facts.is_nonnegative(start):
                scope.need("nonzero", factor.base)


def _with_binomial(factors: list[Any], k: Any, n: Any) -> list[Any]:
    """The factors, with C(n, k)/n! in place of 1/(k! (n - k)!)."""
    split = [
        sympy.Pow(part, -1, evaluate=False) if is_inverse else part
        for factor in factors
        for is_inverse in [factor.is_Pow and factor.exp == -1]
        for part in (factors_of(factor.base) if is_inverse else [factor])
    ]
    for factorial in (sympy.factorial, lambda m: sympy.gamma(m + 1)):
        below = [1 / factorial(m) for m in (k, n - k)]
        if all(split.count(factor) == 1 for factor in below):
            ways = sympy.binomial(n, k, evaluate=False), over(ONE, sympy.factorial(n, evaluate=False))
            return [*(factor for factor in split if factor not in below), *ways]
    return factors


def _binomial_sum(factors: list[Any], k: Any, n: Any, scope: Scope) -> Any:
    """The sum from 0 to n of C(n, k) and a polynomial, times x^k y^(n-k) or B(a + k, b + n - k).

    The binomial theorem gives Σ C(n, k) C(k, j) x^k y^(n-k) = C(n, j) x^j (x + y)^(n-j), and Euler's integral of
    that gives Σ C(n, k) C(k, j) B(a + k, b + n - k) = C(n, j) B(a + j, b).
    """
    factors, front = _split(times(*factors), k)
    ways = [f for f in factors if isinstance(f, sympy.binomial) and f.args in ((n, k), (n, n - k))]
    betas = [f for f in factors if isinstance(f, sympy.beta) and len(f.args) == 2]
    powers = [f for f in factors if f.is_Pow and k not in parts(f.base)]
    polynomial = times(*(f for f in factors if f not in [*ways, *betas, *powers]))
    order = degree(polynomial, k)
    if len(ways) != 1 or len(betas) + bool(powers) > 1 or order > 8:
        raise Unprovable
    x, y = ONE, ONE
    for factor in powers:
        slope = _line(factor.exp, k)[1]
        front.append(power(factor.base, factor.exp.subs(k, 0 if slope > 0 else n)))
        x, y = (x * factor.base**slope, y) if slope > 0 else (x, y * factor.base**-slope)
    if betas:
        (a, up), (b, down) = sorted((_line(shape, k) for shape in betas[0].args), key=lambda line: -line[1])
        if (up, down) != (1, -1):
            raise Unprovable
        scope.need("positive", a, minus(b, n))
    if not (betas or scope.facts.is_nonnegative(n - order)) and _moves_with(x + y, n, scope):
        scope.need("nonzero", x + y)
    terms, values = [], [replaced(polynomial, {k: sympy.Integer(i)}) for i in range(int(order) + 1)]
    for j in range(int(order) + 1):  # Newton's series of the polynomial, in C(k, j)
        difference = plus(times((-1) ** (j - i) * sympy.binomial(j, i), values[i]) for i in range(j + 1))
        total = beta_of(*map(scope.facts.tidied, (a + j, minus(b, n)))) if betas else times(x**j, power(x + y, n - j))
        terms.append(times(difference, sympy.ff(n, j) / sympy.factorial(j), total))
    return times(*front, plus(terms))


def _moves_with(base: Any, n: Any, scope: Scope) -> bool:
    """For n < j, C(n, j) base^(n-j) is 0 at a base of 0 only as a limit, so the base must move on its own."""
    symbols = base.free_symbols
    return bool(symbols & n.free_symbols or (symbols and scope.bound & (symbols | n.free_symbols)))


def _product(body: Any, k: Any, first: Any, last: Any, scope: Scope) -> Any:
    count = last - first + 1
    if count == 0:
        return keeping_fixed(ONE, k, body)
    if count.is_Integer and 0 < count <= WRITTEN_OUT:
        return times(*(replaced(body, {k: first + i}) for i in range(count)))
    if count.is_number and not (count.is_Integer and count > 0):
        raise Unprovable
    if k not in parts(body):
        return power(body, count)
    scope.need("nonnegative", count)  # with fewer than no factors, sympy divides by some that nobody wrote
    if body.is_Mul:
        return times(*(_product(factor, k, first, last, scope) for factor in body.args))
    if body.is_Pow and (body.base is ONE or body.exp is ZERO):
        raise Unprovable  # the other part would be dropped, and may have no value
    if body.is_Pow and k not in parts(body.base):
        return power(body.base, _sum(body.exp, k, first, last, scope))
    if body.is_Pow and body.exp.is_Integer:
        return power(_product(body.base, k, first, last, scope), body.exp)
    with scope.attempt():
        start, slope = _line(body, k)
        if slope:
            run = sympy.RisingFactorial if slope > 0 else sympy.FallingFactorial
            return times(power(abs(slope), count), run((start + slope * first) / abs(slope), count, evaluate=False))
    need_bounded(body, k, scope.between(k, first, last, closed=True))
    return _unevaluated(sympy.Product, [body], k, first, last)


CLOSED: dict[Any, Any] = {sympy.Integral: _integral, sympy.Sum: _sum, sympy.Product: _product}
