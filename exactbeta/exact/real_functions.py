"""Functions of reals, with their domains checked."""

import math
from collections.abc import Callable
from typing import Any

import sympy
from flint import arb, ctx, fmpq

from exactbeta import limits
from exactbeta.errors import DivisionByZero, InvalidInput, TooLarge
from exactbeta.exact import algebra
from exactbeta.exact.algebra import HALF, MANY_BITS, ONE, ZERO, Beta, Product, Sum, add, multiply, subtract
from exactbeta.exact.decide import FIRST_BITS, accurate, enclose, sign
from exactbeta.exact.graph import Formulas, Node, Real, ball, precision, ratio
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.special import (
    PartialSum,
    Terms,
    UnitPoint,
    check_shapes,
    exact_series,
    guard_bits,
    is_upper,
    tails,
)

ELEMENTARY: dict[Any, Callable[..., arb]] = {
    sympy.pi: arb.pi,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.gamma: arb.gamma,
    sympy.loggamma: arb.lgamma,
    sympy.erf: arb.erf,
    sympy.erfc: arb.erfc,
    sympy.sin: arb.sin,
    sympy.cos: arb.cos,
    sympy.tan: arb.tan,
    sympy.asin: arb.asin,
    sympy.acos: arb.acos,
    sympy.atan: arb.atan,
}
SHORT_SHIFT = 48


class Call(Node):
    """An elementary function of reals."""

    def __init__(self, function: Any, *args: Real) -> None:
        self.function, self.args = function, args
        self.depends_on(*args)
        self.positive = function in (sympy.pi, sympy.exp)

    def ball(self) -> arb:
        return ELEMENTARY[self.function](*map(ball, self.args))

    def formula(self, of: Formulas) -> sympy.Expr:
        if not self.args:
            return self.function
        return self.function(*map(of, self.args), evaluate=self.function is not sympy.gamma)


class LogOfOnePlus(Node):
    """log(1 + x), which keeps its accuracy for a probability that is nearly 1."""

    def __init__(self, x: Real) -> None:
        self.x = x
        self.depends_on(x)

    def ball(self) -> arb:
        return ball(self.x).log1p()

    def formula(self, of: Formulas) -> sympy.Expr:
        return sympy.log(1 + of(self.x))


class LowerTail(Node):
    """I_x(a, b), for 0 < x < 1 and y = 1 - x."""

    positive = True

    def __init__(self, a: Real, b: Real, x: Real, y: Real) -> None:
        self.a, self.b, self.x, self.y = a, b, x, y
        self.depends_on(a, b, x, y)

    def ball(self) -> arb:
        a, b, x = self.a, self.b, self.x
        check_shapes(ball(a), ball(b))
        with precision(ctx.prec + (0 if self.children else guard_bits(ball(a) + ball(b)))):
            if ctx.prec > MANY_BITS and isinstance(a, fmpq) and isinstance(b, fmpq) and isinstance(x, fmpq):
                series = exact_series(a, b, x)
                if series is not None:
                    return series * arb(x) ** a * arb(1 - x) ** b / ball(Beta(a, b))
            return tails(ball(a), ball(b), UnitPoint(ball(x), ball(self.y)))[0]

    def _whole(self) -> tuple[int, int, fmpq] | None:
        a, b, x = self.a, self.b, self.x
        if isinstance(a, fmpq) and isinstance(b, fmpq) and isinstance(x, fmpq) and a.q == 1 == b.q:
            return int(a.p), int(b.p), x
        return None

    def size(self) -> float | None:
        whole = self._whole()
        return whole and min(whole[0] + whole[1], 2**200) * math.log2(int(whole[2].q))

    def ratio(self) -> Ratio | None:
        """With whole shapes both tails are finite sums (DLMF 8.17.5): take the shorter one."""
        whole = self._whole()
        assert whole
        a, b, x = whole
        return ratio(subtract(ONE, _finite_tail(b, a, 1 - x)) if a < b else _finite_tail(a, b, x), math.inf)

    def formula(self, of: Formulas) -> sympy.Expr:
        return tail_formula(of(self.a), of(self.b), of(self.x))


def tail_formula(a: sympy.Expr, b: sympy.Expr, x: sympy.Expr) -> sympy.Expr:
    head: Any = betainc_regularized
    return head(a, b, 0, x)


class betainc_regularized(sympy.betainc_regularized):
    """sympy's function, and equal to it, with two faults mended.

    sympy takes a number's sign from mpmath whenever it builds on it, and mpmath fails for large shapes. Its
    `lambdify` for mpmath drops the regularisation.
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.betainc_regularized) and self.args == other.args

    __hash__ = sympy.betainc_regularized.__hash__

    def _mpmathcode(self, printer: Any) -> str:
        return (
            f"{printer._module_format('mpmath.betainc')}({', '.join(map(printer._print, self.args))}, regularized=True)"
        )

    def _eval_evalf(self, prec: int) -> Any:
        args: Any = self.args
        if not all(arg.is_number and arg.is_real for arg in args):
            return None
        points = (sympy.Rational(arg if arg.is_Rational else arg.evalf(prec + 40)) for arg in args)
        a, b, lo, hi = (fmpq(point.p, point.q) for point in points)
        mantissa, exponent = accurate(subtract(lower_tail(a, b, hi), lower_tail(a, b, lo)), prec + 4).mid().man_exp()
        return sympy.Float(int(mantissa), precision=prec) * sympy.Float(2, precision=prec) ** int(exponent)


def _finite_tail(a: int, b: int, x: fmpq) -> Real:
    """x^a Σ_{k < b} (a)_k (1 - x)^k / k!"""
    return multiply(algebra.power(x, fmpq(a)), PartialSum(Terms((fmpq(a),), (ONE,), 1 - x), b))


def divide(x: Real, y: Real) -> Real:
    if not sign(y):
        raise DivisionByZero("division by zero")
    return multiply(x, algebra.power(y, -ONE) if isinstance(y, Node) else 1 / y)


def power(base: Real, exponent: Real) -> Real:
    if isinstance(exponent, fmpq) and exponent.q == 1 and exponent >= 0:
        return algebra.power(base, exponent)
    side = sign(base)
    if side == 0:
        return divide(ONE, ZERO) if sign(exponent) < 0 else fmpq(1 - sign(exponent))
    if isinstance(exponent, Node) and (exact := ratio(exponent, 4096)):
        exponent = fmpq(*exact)
    if side < 0 and not (isinstance(exponent, fmpq) and exponent.q == 1):
        raise InvalidInput("a negative number to a fractional power is not a real number")
    if isinstance(exponent, Node):
        return call(sympy.exp, multiply(exponent, log(base)))
    return algebra.power(base, exponent)


def absolute(x: Real) -> Real:
    return multiply(fmpq(sign(x)), x)


def log(x: Real) -> Real:
    if sign(x) <= 0:
        raise InvalidInput("the logarithm of a negative number is not a real number")
    if isinstance(x, Call) and x.function is sympy.exp:
        return x.args[0]
    if isinstance(x, Sum) and x.constant == 1:
        return LogOfOnePlus(subtract(x, ONE))
    return ZERO if x == ONE else Call(sympy.log, x)


def exp(x: Real) -> Real:
    if isinstance(x, Call) and x.function is sympy.log:
        return x.args[0]
    return add(ONE, x.x) if isinstance(x, LogOfOnePlus) else call(sympy.exp, x)


def call(function: Any, *args: Real) -> Real:
    if function is sympy.exp and args == (ZERO,):
        return ONE
    node = Call(function, *args)
    if not any(enclose(node, bits).is_finite() for bits in (FIRST_BITS, 1200)):
        error = TooLarge if function is sympy.exp else InvalidInput
        raise error(f"{function} has no finite real value that can be computed at this argument")
    return node


def _check_shapes(*shapes: Real) -> None:
    if any(sign(shape) <= 0 for shape in shapes):
        raise InvalidInput("the arguments of a beta function must be positive")


def beta(a: Real, b: Real) -> Real:
    _check_shapes(a, b)
    return divide(ONE, multiply(a, b)) if ONE in (a, b) else Beta(a, b)


def beta_ratio(p: Real, q: Real, a: Real, b: Real) -> Real:
    """B(p, q) / B(a, b), as rising factorials where the arguments are a few whole steps apart."""
    i, j = subtract(p, a), subtract(q, b)
    if isinstance(i, fmpq) and isinstance(j, fmpq) and i.q == 1 == j.q and abs(i) + abs(j) <= SHORT_SHIFT:
        return divide(multiply(rising_factorial(a, i), rising_factorial(b, j)), rising_factorial(add(a, b), i + j))
    _check_shapes(p, q, a, b)
    if ONE in (p, q, a, b) or (p, q) == (a, b):
        return multiply(beta(p, q), algebra.power(beta(a, b), -ONE))
    return Product({Beta(p, q): ONE, Beta(a, b): -ONE})


def rising_factorial(x: Real, n: fmpq) -> Real:
    """Γ(x + n) / Γ(x) for whole n."""
    if n < 0:
        return divide(ONE, rising_factorial(add(x, n), -n))
    if isinstance(x, fmpq) and x.height_bits() < 256:
        p, q, count = int(x.p), int(x.q), int(n.p)
        return fmpq(math.prod(range(p, p + q * count, q)), q**count)
    result: Real = ONE
    for k in range(int(n.p)):
        result = multiply(result, add(x, fmpq(k)))
    return result


def binomial(n: Real, k: Real) -> Real:
    """C(n, k) = 1 / ((n + 1) B(k + 1, n - k + 1)), continued to any n for a whole k."""
    if k == ZERO:
        return ONE
    if sign(k) >= 0 and sign(subtract(n, k)) >= 0:
        return divide(beta_ratio(ONE, ONE, add(k, ONE), add(subtract(n, k), ONE)), add(n, ONE))
    if not (isinstance(k, fmpq) and k.q == 1):
        raise InvalidInput("a binomial coefficient C(n, k) needs a whole k, or k between 0 and n")
    if k < 0 or (isinstance(n, fmpq) and n.q == 1 and n >= 0):
        return ZERO
    if sign(n) < 0:
        return multiply(algebra.power(-ONE, k), binomial(subtract(k - 1, n), k))
    if k > limits.SUMMED_TERMS:
        raise TooLarge(f"C(n, k) with k above a fractional n is limited to k = {limits.SUMMED_TERMS:,}")
    return divide(rising_factorial(subtract(n, k - 1), k), rising_factorial(ONE, k))


def lower_tail(a: Real, b: Real, x: Real) -> Real:
    """I_x(a, b), held as one minus the other tail where that is the small one."""
    _check_shapes(a, b)
    y = subtract(ONE, x)
    if sign(x) <= 0 or sign(y) <= 0:
        return ZERO if sign(x) <= 0 else ONE
    if ONE in (a, b):
        return power(x, a) if b == ONE else subtract(ONE, power(y, b))
    if a == b and x == HALF:
        return HALF
    if isinstance(a, fmpq) and isinstance(b, fmpq) and isinstance(x, fmpq) and isinstance(y, fmpq):
        upper = (x * (b + 1), a) > (y * (a + 1), b)
    else:
        with precision(FIRST_BITS):
            upper = is_upper(ball(a), ball(b), UnitPoint(ball(x), ball(y)))
    return subtract(ONE, LowerTail(b, a, y, x)) if upper else LowerTail(a, b, x, y)
