"""Constants and functions over `Exact`."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy

from exactbeta.exact import algebra, real_functions, symbolic
from exactbeta.exact.number import Exact, wrap

ZERO, ONE, HALF, INFINITY = wrap(algebra.ZERO), wrap(algebra.ONE), wrap(algebra.HALF), wrap(sympy.oo)


def _lifted(function: Callable[..., symbolic.Value]) -> Callable[..., Exact]:
    return lambda *args: wrap(function(*[arg._value for arg in args]))


beta_function = _lifted(symbolic.beta)

beta_ratio = _lifted(symbolic.beta_ratio)

binomial = _lifted(symbolic.binomial)

lower_tail = _lifted(symbolic.lower_tail)


def exp(x: Exact) -> Exact:
    """e^x, for a finite number. It undoes `log` by its form."""
    return wrap(real_functions.exp(symbolic.to_real(x._value)))


def total(numbers: Iterable[Exact]) -> Exact:
    return wrap(symbolic.total([number._value for number in numbers]))


def dot(pairs: Iterable[tuple[Exact, Exact]]) -> Exact:
    return total(x * y for x, y in pairs)


def binary(number: Any) -> Exact:
    """The very value that a finite float or mpf holds, where the reader would see a decimal."""
    if not hasattr(number, "_mpf_"):
        numerator, denominator = number.as_integer_ratio()
        return Exact(numerator) / denominator
    negative, mantissa, exponent, _ = number._mpf_
    return wrap(algebra.scaled(-int(mantissa) if negative else int(mantissa), 2, int(exponent)))
