"""What number a binary float stands for."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from flint import fmpq

from exactbeta.exact.algebra import scaled
from exactbeta.exact.nodes import Real
from exactbeta.exact.rounding import from_decimal, to_decimal

TYPED_DIGITS = 12
DENOMINATOR = 10_000


def read_float(number: Any) -> Real:
    """Read a finite Python or NumPy float: as a short decimal, else a simple fraction, else as it prints."""
    printed = Decimal(repr(float(number)) if isinstance(number, float) else str(number))
    if len("".join(map(str, printed.as_tuple().digits)).strip("0")) > TYPED_DIGITS:
        kind = float if isinstance(number, float) else type(number)
        simple = _simple(Fraction(*number.as_integer_ratio()), lambda p, q: kind(p) / q == number)
        if simple is not None:
            return simple
    return from_decimal(printed)


def _simple(value: Fraction, is_nearest: Callable[[int, int], bool]) -> fmpq | None:
    # Past 10^11 every float is near such a fraction, so finding one would mean nothing.
    if abs(value) > 10**11:
        return None
    p, q = value.limit_denominator(DENOMINATOR).as_integer_ratio()
    return fmpq(p, q) if is_nearest(p, q) else None


def read_binary(negative: int, mantissa: int, exponent: int) -> Real:
    """Read an mpmath or sympy float: as a float if it is one, else by the same rules at its own length."""
    mantissa, exponent = -int(mantissa) if negative else int(mantissa), int(exponent)
    length = mantissa.bit_length()
    if abs(exponent + length) < 1000:
        value = mantissa * Fraction(2) ** exponent
        if length <= 53:
            return read_float(float(value))

        def is_nearest(p: int, q: int) -> bool:
            return abs(Fraction(p, q) - value) <= Fraction(2) ** (exponent - 1)

        short = to_decimal(scaled(mantissa, 2, exponent), TYPED_DIGITS)
        if is_nearest(*short.as_integer_ratio()):
            return from_decimal(short)
        if (simple := _simple(value, is_nearest)) is not None:
            return simple
    return scaled(mantissa, 2, exponent)
