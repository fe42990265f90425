"""Formulas without symbols as balls and as fractions, straight from FLINT and by none of the engine's routes."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from flint import arb, fmpq, fmpz

from exactbeta.errors import Unprovable
from exactbeta.exact.graph import precision
from exactbeta.exact.unevaluated import Power, head_in

BITS = 320
LONGEST_BITS = 2 * 10**8
LARGEST_TAIL = 10**5  # the sum of the shapes of an incomplete beta function


def _beta_ball(a: arb, b: arb) -> arb:
    return (a.lgamma() + b.lgamma() - (a + b).lgamma()).exp()


def _tail_ball(a: arb, b: arb, lo: arb, hi: arb) -> arb:
    if not (a > 0 and b > 0 and all(0 <= end <= 1 for end in (lo, hi))):
        return arb.nan()
    if not a + b < LARGEST_TAIL:
        return arb(0, 1)
    (first, below), (last, further) = (_tail_parts(a, b, x) for x in (lo, hi))
    return (last - first) + (further - below)


def _tail_parts(a: arb, b: arb, x: arb) -> tuple[int, arb]:
    """I_x(a, b) as 0 or 1 plus a rest. Arb takes seconds over a lower tail that is far above the mean."""
    if x * (a + b) > a:
        return 1, -(1 - x).beta_lower(b, a, regularized=True)
    return 0, x.beta_lower(a, b, regularized=True)


_BALLS: dict[Any, Callable[..., arb]] = {
    sympy.Add: lambda *terms: sum(terms, arb(0)),
    sympy.Mul: lambda *factors: reduce(arb.__mul__, factors),
    sympy.Pow: arb.__pow__,
    Power: arb.__pow__,
    type(sympy.pi): arb.pi,
    type(sympy.E): arb.const_e,
    sympy.exp: arb.exp,
    sympy.log: lambda x, base=None: x.log() if base is None else x.log() / base.log(),
    sympy.sin: arb.sin,
    sympy.cos: arb.cos,
    sympy.Abs: arb.__abs__,
    sympy.gamma: arb.gamma,
    sympy.factorial: lambda n: (n + 1).gamma(),
    sympy.binomial: lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    sympy.RisingFactorial: arb.rising,
    sympy.beta: lambda a, b=None: _beta_ball(a, a if b is None else b),
    sympy.betainc_regularized: _tail_ball,
}


def _ball(expr: Any) -> arb:
    if expr.is_Rational:
        return arb(fmpq(expr.p, expr.q))
    function = head_in(_BALLS, expr)
    return arb.nan() if function is None else function(*map(_ball, expr.args))


def bounds(expr: Any) -> tuple[Fraction, Fraction] | None:
    """Fractions on either side of a real constant, unless those would be very long."""

    def fraction(point: arb) -> Fraction:
        mantissa, exponent = map(int, point.man_exp())
        return mantissa * Fraction(2) ** exponent

    with precision(BITS):
        ball = _ball(expr)
        if not ball.is_finite() or not arb(2) ** (-8 * BITS) < ball.abs_upper() < arb(2) ** (8 * BITS):
            return None
        return fraction(ball.lower()), fraction(ball.upper())


def sign(expr: Any) -> int:
    """The sign of a constant where a ball shows it, and otherwise 0."""
    with precision(BITS):
        ball = _ball(expr)
    return (ball > 0) - (ball < 0)


def log_size(expr: Any) -> float:
    """About log2 of a constant's size, or 0 where that can't be told."""
    with precision(BITS):
        size = abs(_ball(expr)).log_base(2)
        return float(size) if size.is_finite() else 0.0


def _whole(x: fmpq, most: int) -> int:
    if x.q != 1 or not 0 <= x <= most:
        raise Unprovable
    return int(x.p)


def _factorial(n: fmpq) -> fmpq:
    return fmpq(fmpz(1).rising(_whole(n, 10**6)))


def _choose(n: fmpq, k: fmpq) -> fmpq:
    return fmpq(fmpz.bin_uiui(_whole(n, LONGEST_BITS), _whole(k, LONGEST_BITS)))


def _beta(a: fmpq, b: fmpq) -> fmpq:
    """1/B(a, b) = (a + b - 1) C(a + b - 2, a - 1)"""
    _whole(b - 1, LONGEST_BITS)
    return 1 / ((a + b - 1) * _choose(a + b - 2, a - 1))


def _tail(a: fmpq, b: fmpq, x: fmpq) -> fmpq:
    """The chance of at least a heads in a + b - 1 flips."""
    least, n = _whole(a - 1, LARGEST_TAIL) + 1, _whole(a + b - 1, LARGEST_TAIL)
    if not (0 <= x <= 1 and least <= n) or n * x.height_bits() > 10 * LARGEST_TAIL:
        raise Unprovable
    if x == 0:
        return x
    term = total = x.p**n
    for k in range(n, least, -1):
        term = term * (k * (x.q - x.p)) // ((n - k + 1) * x.p)
        total += term
    return fmpq(total, x.q**n)


def _power(base: fmpq, exponent: fmpq) -> fmpq:
    n = _whole(abs(exponent), LONGEST_BITS // base.height_bits())
    if not base and exponent < 0:
        raise Unprovable
    return base ** (n if exponent > 0 else -n)


_FRACTIONS: dict[Any, Any] = {
    sympy.Add: lambda *terms: sum(terms, fmpq(0)),
    sympy.Mul: lambda *factors: reduce(fmpq.__mul__, factors),
    sympy.Pow: _power,
    Power: _power,
    sympy.gamma: lambda x: _factorial(x - 1),
    sympy.factorial: _factorial,
    sympy.binomial: _choose,
    sympy.beta: lambda a, b=None: _beta(a, a if b is None else b),
    sympy.betainc_regularized: lambda a, b, lo, hi: _tail(a, b, hi) - _tail(a, b, lo),
}


def worked_out(node: Any) -> Any:
    """A node whose arguments are rationals as a rational, where they are whole enough; any other as it is."""
    function = head_in(_FRACTIONS, node)
    if function is None or not all(arg.is_Rational for arg in node.args):
        return node
    try:
        value = function(*(fmpq(arg.p, arg.q) for arg in node.args))
    except Unprovable:
        return node
    p, q = int(value.p), int(value.q)
    return sympy.Integer(p) if q == 1 else sympy.Rational.from_coprime_ints(p, q)
