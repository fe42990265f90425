"""The value of a sympy expression at a point, by `Fraction` and mpmath alone. It shares nothing with the checker."""

import math
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise

import mpmath
import sympy
from sympy.core.function import AppliedUndef

mp = mpmath.MPContext()
mp.dps = 80
TINY = mp.mpf(10) ** -65
KINKS = [Fraction(n, 6) for n in (-12, -6, -3, 0, 2, 3, 6, 12)]  # where a generated integrand may turn or blow up


class Exempt(Exception):
    """A side divides by zero, or takes B, Γ or log outside its range."""


class Infinite(Exception):
    """A side has no finite value, and nothing excuses that."""


class Unsure(Exception):
    """The numerics here are not good enough to say."""


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def is_whole(x):
    return isinstance(x, Fraction) and x.denominator == 1


def ordered(x):
    if not isinstance(x, Fraction) and (abs(mp.im(x)) > TINY or 0 < abs(x) < TINY):
        raise Unsure
    return x if isinstance(x, Fraction) else mp.re(x)


def combined(operation, args):
    return reduce(operation, args if all(isinstance(x, Fraction) for x in args) else map(real, args))


def power(base, exponent):
    if not isinstance(base, Fraction) and (abs(base) < TINY or 0 < abs(mp.im(base)) < TINY):
        raise Unsure
    if base == 0:
        if ordered(exponent) < 0:
            raise Exempt
        return Fraction(exponent == 0)
    if abs(real(exponent)) > 500:
        raise Unsure
    return base ** int(exponent) if is_whole(exponent) else mp.power(real(base), real(exponent))


def gamma(x):
    if is_whole(x) and x <= 0:
        raise Exempt
    if not isinstance(x, Fraction) and abs(x - mp.nint(mp.re(x))) < TINY:
        raise Unsure
    return Fraction(math.factorial(int(x) - 1)) if is_whole(x) and x < 500 else mp.gamma(real(x))


def positive(*args):
    if any(ordered(x) <= 0 for x in args):
        raise Exempt
    return map(real, args)


def rising(x, n):
    if not is_whole(n):
        return real(gamma(combined(lambda p, q: p + q, [x, n]))) * mp.rgamma(real(x))
    steps = range(int(n)) if n >= 0 else range(int(n), 0)
    return power(
        math.prod((x + k for k in steps), start=Fraction(1) if isinstance(x, Fraction) else 1),
        Fraction(1 if n >= 0 else -1),
    )


def binomial(n, k):
    if is_whole(k):
        return Fraction(0) if k < 0 else rising(n - int(k) + 1, k) / math.factorial(int(k))
    return real(gamma(n + 1)) * mp.rgamma(real(k) + 1) * mp.rgamma(real(combined(lambda p, q: p - q, [n, k]) + 1))


def tail(a, b, lo, hi, regularized=True):
    if not all(0 <= ordered(end) <= 1 for end in (lo, hi)):
        raise Exempt
    return mp.betainc(*positive(a, b), real(lo), real(hi), regularized=regularized)


FUNCTIONS = {
    sympy.Add: lambda *args: combined(lambda x, y: x + y, args),
    sympy.Mul: lambda *args: combined(lambda x, y: x * y, args),
    sympy.Pow: power,
    sympy.exp: lambda x: mp.exp(real(x)),
    sympy.sin: lambda x: mp.sin(real(x)),
    sympy.cos: lambda x: mp.cos(real(x)),
    sympy.log: lambda x: mp.log(real(x)) if x != 0 else next(positive(x)),
    sympy.loggamma: lambda x: mp.loggamma(*positive(x)),
    sympy.Abs: abs,
    sympy.Min: lambda *args: min(args, key=lambda x: real(ordered(x))),
    sympy.Max: lambda *args: max(args, key=lambda x: real(ordered(x))),
    sympy.gamma: gamma,
    sympy.factorial: lambda n: gamma(n + 1),
    sympy.beta: lambda a, b: mp.beta(*positive(a, b)),
    sympy.RisingFactorial: rising,
    sympy.FallingFactorial: lambda x, n: rising(combined(lambda p, q: p - q, [x, n]) + 1, n),
    sympy.binomial: binomial,
    sympy.catalan: lambda n: real(binomial(2 * n, n)) * real(power(n + 1, Fraction(-1))),
    sympy.betainc_regularized: tail,
    sympy.betainc: lambda *args: tail(*args, regularized=False),
}


def value(expr, point):
    """Symbols are looked up by name. An unknown function stands for one particular smooth function."""
    if expr.is_Rational:
        return Fraction(expr.p, expr.q)
    if expr.is_Symbol:
        return point[expr.name]
    if expr is sympy.pi or expr is sympy.E:
        return +mp.pi if expr is sympy.pi else +mp.e
    if isinstance(expr, sympy.Piecewise):
        branch = next((branch for branch, condition in expr.args if holds(condition, point)), None)
        if branch is None:
            raise Infinite
        return value(branch, point)
    if isinstance(expr, sympy.Integral | sympy.Sum | sympy.Product):
        body, (x, lo, hi) = expr.args
        if lo.is_infinite or hi.is_infinite:
            raise Unsure
        over = integral if isinstance(expr, sympy.Integral) else series
        return over(lambda at: value(body, {**point, x.name: at}), value(lo, point), value(hi, point), expr)
    if isinstance(expr, sympy.Derivative):
        return slope(lambda at: value(expr.expr, {**point, expr.variables[0].name: at}), point[expr.variables[0].name])
    args = values(expr.args, point)
    if isinstance(expr, AppliedUndef):
        return args[0] ** 3 - 2 * args[0] + len(expr.name)
    return FUNCTIONS[type(expr)](*args)


def values(exprs, point):
    """One that is exempt excuses another that is infinite, in whichever order they come."""
    found = []
    for expr in exprs:
        with suppress(Infinite):
            found.append(value(expr, point))
    if len(found) < len(exprs):
        raise Infinite
    return found


def holds(condition, point):
    if not condition.is_Relational:
        return all(holds(part, point) for part in condition.args) if condition.args else bool(condition)
    gap = ordered(combined(lambda x, y: x - y, [value(side, point) for side in condition.args]))
    return bool(condition.func(int(gap > 0) - int(gap < 0), 0))


def series(term, first, last, expr):
    """With reversed limits, sympy's convention takes away the terms that lie between them."""
    if not (is_whole(first) and is_whole(last)):
        raise Infinite
    is_forward = first <= last + 1
    terms = [
        term(Fraction(k))
        for k in (range(int(first), int(last) + 1) if is_forward else range(int(last) + 1, int(first)))
    ]
    if isinstance(expr, sympy.Sum):
        return combined(lambda x, y: x + y, [Fraction(0), *terms]) * (1 if is_forward else -1)
    return power(combined(lambda x, y: x * y, [Fraction(1), *terms]), Fraction(1 if is_forward else -1))


def slope(function, x):
    """From both sides, which must agree."""
    here, step = real(function(x)), Fraction(1, 10**30)
    left, right = ((real(function(x + h)) - here) / real(h) for h in (-step, step))
    if abs(left - right) > 1e-12 * (1 + abs(left)) or abs(left) > 1e12:
        raise Unsure
    if 1e-25 < abs(right) < 1e-12:  # perhaps 0, approached slowly
        raise Unsure
    return right


@cache
def nodes(per_unit):
    """The tanh-sinh rule, as distances from an end with weights. Being fractions, they never round onto the end."""
    return [
        (
            Fraction(1 / (1 + math.exp(math.pi * math.sinh(t)))),
            math.pi * math.cosh(t) / (2 + 2 * math.cosh(math.pi * math.sinh(t))) / (per_unit if t else 2 * per_unit),
        )
        for t in (k / per_unit for k in range(4 * per_unit + 1))
    ]


def integral(function, lo, hi, expr):
    if not (isinstance(lo, Fraction) and isinstance(hi, Fraction)):
        raise Unsure
    if lo >= hi:
        return Fraction(0) if lo == hi else -integral(function, hi, lo, expr)
    halves = [
        (end, other - end)
        for ends in pairwise([lo, *(x for x in KINKS if lo < x < hi), hi])
        for end, other in (ends, ends[::-1])
    ]
    # Towards an end, distance times height must fall away, or else the integral diverges.
    is_slow = False
    for end, width in halves:
        far, near = (abs(real(function(end + width / 10**n))) / 10**n for n in (20, 40))
        if near > 1e-15 and near >= 0.999 * far:
            raise Infinite
        is_slow |= near > 1e-10
    if is_slow:
        raise Unsure
    may_be_steep = any(0 < abs(end - kink) < 0.01 for end in (lo, hi) for kink in KINKS)
    rule = nodes(32 if expr.has(sympy.sin, sympy.cos) else 8 if may_be_steep else 4)
    return sum(
        real(function(end + width * x)) * weight * abs(real(width)) for end, width in halves for x, weight in rule
    )
