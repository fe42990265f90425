"""Building expressions that stay as they are written, and that sympy can handle at any size."""

from collections.abc import Mapping
from typing import Any

import sympy

from exactbeta.exact.symbols import theta
from exactbeta.exact.unevaluated.held_functions import Power, beta, gamma
from exactbeta.exact.unevaluated.walking import limited, negative, plus, replaced

ONE, ZERO = sympy.S.One, sympy.S.Zero
LARGE = 2000  # past this, sympy must not be left to work out a factorial or a power


class Entry(sympy.Expr):
    """Entry(i, values) is the i-th of the values, counting from 1."""

    is_commutative = True

    def __new__(cls, index: Any, values: Any) -> Any:
        if index.is_Integer and 1 <= index <= len(values):
            return values[int(index) - 1]
        return super().__new__(cls, index, values if isinstance(values, sympy.Tuple) else sympy.Tuple(*values))

    @property
    def size(self) -> int:
        return len(self.args[1].args)

    def with_values(self, values: Mapping[Any, Any]) -> Any:
        """Put in values, picking the entry first so that the others cost nothing."""
        index = replaced(self.args[0], values)
        if index.is_Integer and 1 <= index <= self.size:
            return replaced(Entry(index, self.args[1]), values)
        return Entry(index, replaced(self.args[1], values))


def is_large(*numbers: Any) -> bool:
    return any(number.is_Rational and abs(number) > LARGE for number in numbers)


def times(*factors: Any) -> Any:
    """A product in which each factor stays apart."""
    return sympy.Mul._from_args([factor for factor in factors if factor is not ONE], True)


def product(*factors: Any) -> Any:
    """A product in which the factors' own factors run together."""
    return times(*(part for factor in factors for part in sympy.Mul.make_args(factor)))


def over(numerator: Any, denominator: Any) -> Any:
    if denominator is ONE:
        return numerator
    return sympy.Mul._from_args([numerator, sympy.Pow(denominator, -1, evaluate=False)], True)


def divided(divisor: Any, *factors: Any) -> Any:
    """The factors times the divisor turned upside down, which keeps fractions from piling up."""
    if divisor.is_Rational:
        return times(1 / divisor, *factors)
    if divisor.is_Mul and len(divisor.args) == 2 and divisor.args[1].is_Pow and divisor.args[1].exp == -1:
        return times(over(divisor.args[1].base, divisor.args[0]), *factors)
    if divisor.is_Mul and len(divisor.args) == 2 and divisor.args[0].is_Mul and divisor.args[0].args[0] is ONE:
        return times(over(divisor.args[0].args[1].base, divisor.args[1]), *factors)
    return times(over(ONE, divisor), *factors)


def power(base: Any, exponent: Any) -> Any:
    if exponent is ZERO or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    if is_large(exponent) and base is not ZERO and not (base.is_Symbol or base == 1 - theta):
        return Power(base, exponent)
    return sympy.Pow(base, exponent, evaluate=False)


def kernel(x: Any, p: Any, q: Any) -> Any:
    """x^p (1 - x)^q"""
    return times(power(x, p), power(1 - x if x.is_Atom else plus([ONE, negative(x)]), q))


def gamma_of(x: Any) -> Any:
    return gamma(x) if is_large(x) else sympy.gamma(x, evaluate=False)


def beta_of(a: Any, b: Any) -> Any:
    # sympy turns B(x, x + 1) into a Catalan number whenever it rebuilds it.
    return beta(a, b) if is_large(a) and b == a + 1 else sympy.beta(a, b, evaluate=False)


def integral(integrand: Any, lo: Any = ZERO, hi: Any = ONE) -> Any:
    return limited(sympy.Integral, integrand, (theta, lo, hi))
