"""Integrals of a polynomial times one elementary function of a line, by parts; and which integrals are finite."""

from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.check.scope import Scope
from exactbeta.errors import Unprovable
from exactbeta.exact.proof import SUMMED_DEGREE, Convergent, degree
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Power,
    contains,
    is_large,
    minus,
    over,
    parts,
    plus,
    power,
    replaced,
    times,
)

_KEEP_BOUNDS = (
    *(sympy.Add, sympy.Mul, sympy.exp, sympy.sin, sympy.cos, sympy.erf, sympy.Abs, sympy.Min, sympy.Max),
    *(sympy.Heaviside, AppliedUndef, sympy.Indexed, sympy.IndexedBase),
)


def elementary(factors: list[Any], x: Any, lo: Any, hi: Any, scope: Scope) -> Any:
    """The integral of a polynomial times exp, sin, cos or log of a line, or of a power of a positive line."""
    polynomial, others = sympy.sift(
        list(map(_as_one_power, factors)), lambda factor: degree(factor, x) <= SUMMED_DEGREE, binary=True
    )
    order = degree(times(*polynomial), x)
    if len(others) != 1 or not others[0].args or degree(others[0].args[0], x) != 1 or order > SUMMED_DEGREE:
        raise Unprovable
    (function,), rest = others, sympy.Mul(*polynomial)
    line, *more = function.args
    slope = sympy.diff(line, x)
    if x in parts(*more):
        raise Unprovable
    scope.need("nonzero", slope)
    if isinstance(function, sympy.exp | sympy.sin | sympy.cos):
        primitive = _by_parts(rest, int(order), function, slope, x)
        return primitive.subs(x, hi) - primitive.subs(x, lo)
    if isinstance(function, sympy.log) and not more:
        return _with_logarithm(rest, int(order), line, slope, (x, lo, hi), scope)
    if not function.is_Pow or is_large(*more) or rest != 1:
        raise Unprovable
    first, last = (replaced(line, {x: end}) for end in (lo, hi))
    scope.need("positive", first, last)
    if scope.facts.is_zero(raised := plus([function.exp, ONE])):
        return over(minus(*(sympy.log(end, evaluate=False) for end in (last, first))), slope)
    scope.need("nonzero", raised)
    return over(minus(power(last, raised), power(first, raised)), times(raised, slope))


def _as_one_power(factor: Any) -> Any:
    """1/u^n as u^-n."""
    is_inverse = factor.is_Pow and factor.exp == -1 and factor.base.is_Pow
    return power(factor.base.base, -factor.base.exp) if is_inverse else factor


def _by_parts(polynomial: Any, order: int, function: Any, slope: Any, x: Any) -> Any:
    """Integrate the function and differentiate the polynomial, until that is used up."""
    turn = ZERO if isinstance(function, sympy.exp) else sympy.pi / 2
    return plus(
        (-1) ** j * sympy.diff(polynomial, x, j) * function.func(function.args[0] - (j + 1) * turn) / slope ** (j + 1)
        for j in range(order + 1)
    )


def _with_logarithm(polynomial: Any, order: int, line: Any, slope: Any, limits: tuple[Any, ...], scope: Scope) -> Any:
    """Write the polynomial in powers of the line u. ∫ u^(j-1) log u du is u^j (log u - 1/j)/j, and 0 at u = 0."""
    x, *ends = limits
    root = -line.subs(x, 0) / slope
    taylor = [sympy.diff(polynomial, x, j).subs(x, root) / (sympy.factorial(j) * slope**j) for j in range(order + 1)]

    def primitive(u: Any) -> Any:
        if scope.facts.is_zero(u):
            return ZERO
        scope.need("positive", u)
        logarithm = sympy.log(u, evaluate=False)
        return plus(times(c / j, power(u, sympy.S(j)), minus(logarithm, ONE / j)) for j, c in enumerate(taylor, 1))

    first, last = (primitive(replaced(line, {x: end})) for end in ends)
    return over(minus(last, first), slope)


def need_integrable(factors: list[Any], x: Any, lo: Any, hi: Any, scope: Scope) -> None:
    """The product must be bounded, apart from powers above -1 of the distance to an end and logarithms of that."""
    distances = minus(x, lo), minus(hi, x)
    exponents: tuple[list[Any], list[Any]] = [], []
    inside = scope.between(x, lo, hi, closed=True)
    for factor in factors:
        is_power = isinstance(factor, sympy.Pow | Power) and x not in parts(factor.args[1])
        base = factor.args[0] if is_power or isinstance(factor, sympy.log) else factor
        end = next((i for i, distance in enumerate(distances) if scope.facts.is_zero(minus(base, distance))), None)
        if end is None or (isinstance(factor, sympy.log) and len(factor.args) > 1):
            need_bounded(factor, x, inside)
        elif not isinstance(factor, sympy.log):
            exponents[end].append(factor.args[1] if is_power else ONE)
    for found in exponents:
        scope.need("positive", plus([*found, ONE]))


def need_bounded(expr: Any, x: Any, scope: Scope) -> None:
    """On a closed interval. An unknown function is taken to be continuous."""
    if x not in parts(expr) or expr == x:
        return
    args = expr.args
    if isinstance(expr, sympy.Pow | Power):
        base, exponent = args
        if not _stays_off_zero(base, x, scope):
            if x in parts(exponent):
                raise Unprovable
            scope.need("nonnegative", exponent)
    elif isinstance(expr, sympy.log):
        if len(args) > 1 or not _stays_off_zero(args[0], x, scope):
            raise Unprovable
    elif isinstance(expr, sympy.Piecewise) and args[-1].cond is sympy.true:
        args = [pair.expr for pair in args]
    elif isinstance(expr, sympy.Derivative) and isinstance(expr.expr, AppliedUndef):
        args = expr.expr.args
    elif isinstance(expr, Convergent) and isinstance(inner := args[0], sympy.Integral):
        (variable, lo, hi), args = inner.limits[0], inner.limits[0][1:]
        everywhere = scope.between(variable, lo, hi, closed=True)
        for each in (x, variable):
            need_bounded(inner.function, each, everywhere)
    elif not isinstance(expr, _KEEP_BOUNDS):
        raise Unprovable
    for arg in args:
        need_bounded(arg, x, scope)


def _stays_off_zero(expr: Any, x: Any, scope: Scope) -> bool:
    """A sign is shown only where a formula has a value, so its parts must be bounded too, as the caller checks."""
    is_continuous = x not in parts(expr) or not contains(expr, sympy.Piecewise, sympy.Heaviside)
    return is_continuous and (scope.facts.is_positive(expr) or scope.facts.is_negative(expr))
