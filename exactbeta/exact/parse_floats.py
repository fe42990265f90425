"""What number a binary float stands for.

A float that agrees with a short decimal or a simple fraction, to the digits that its type holds for sure, means the
simplest such number. For a float64 those are the 15 digits that a spreadsheet shows, and short means 12. What is left
of a subtraction from 1 has lost some of those digits, so it is held to 15 places, and to a denominator of five digits.
"""

import math
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from exactbeta.exact.algebra import scaled
from exactbeta.exact.graph import Real
from exactbeta.exact.rounding import from_decimal

TYPED_DIGITS = 12
SPARE_DIGITS = 3  # that must agree beyond those of a short number, so that few floats agree with one by chance


def _sure_digits(kind: Any) -> int:
    return min(math.floor((np.finfo(kind).nmant + 1) * math.log10(2)), 15)


def _largest_denominator(digits: int) -> int:
    """For what is left of 1: the fractions are so far apart that a float seldom agrees with one by chance."""
    return 10 ** (digits // 3)


def is_near(array: Any, targets: Any, slack: float = 0.0) -> Any:
    """Which elements may be read as their target; a quick no for most. `slack` is the targets' own relative error."""
    digits = _sure_digits(array.dtype if array.dtype.kind == "f" else float)
    with np.errstate(all="ignore"):
        targets = np.asarray(targets, np.float64)
        sizes = np.abs(targets)
        cancelled = np.where(2 * sizes * _largest_denominator(digits) > 1, 10.0**-digits, 0.0)
        return np.abs(array - targets) <= (10.0 ** (1 - digits) + slack) * sizes + cancelled


def read_float(number: Any) -> Real:
    """Read a finite Python or NumPy float: as the simplest number that it agrees with, or else as it prints."""
    is_double = isinstance(number, float)
    if is_double and abs(number) < 1e10 and (4 * number).is_integer():  # halves and quarters have at most 12 digits
        return fmpq(*number.as_integer_ratio())
    printed = Decimal(repr(float(number)) if is_double else str(number))
    digits = 15 if is_double else _sure_digits(type(number))
    short = digits - SPARE_DIGITS
    if len("".join(map(str, printed.as_tuple().digits)).strip("0")) <= short:
        return from_decimal(printed)
    value = Fraction(*number.as_integer_ratio())
    significand_range = 2 ** (np.finfo(type(number)).nmant + 1)
    if value.denominator == 1 and abs(value) <= significand_range:  # a count is not noise, however long
        return fmpq(value.numerator)
    may_be_left_of_one = abs(value) < 0.5 and value.denominator <= significand_range  # its last bits are then zeros
    simple = value.limit_denominator(_largest_denominator(digits)) if may_be_left_of_one else None
    if simple and abs(simple - value) * 10**digits <= 1:
        return fmpq(*simple.as_integer_ratio())
    # Half a unit in the last sure digit, and never less than the few roundings of a short calculation.
    noise = max(Fraction(10) ** (printed.adjusted() + 1 - digits) / 2, abs(value) / 10**digits)
    simplest = _simplest(value, noise, short) if short > 0 else None
    return from_decimal(printed) if simplest is None else simplest


def _simplest(value: Fraction, noise: Fraction, digits: int) -> fmpq | None:
    """A decimal of so many digits, or a fraction whose two terms have as many between them, within the noise."""
    candidates = [Fraction(Context(digits, traps=[]).divide(*value.as_integer_ratio()))]
    if 1 <= (denominator := math.isqrt(int(10**digits / abs(value)))) <= 10**digits:
        candidates.append(value.limit_denominator(denominator))
    # The distance from 1 is a probability in its own right, so nothing is moved onto 1.
    agreeing = [x for x in candidates if abs(x - value) <= noise and x != 1]
    return fmpq(*min(agreeing, key=lambda x: x.denominator).as_integer_ratio()) if agreeing else None


def read_sympy_float(number: Any) -> Real:
    """One with fewer digits than a float, as `round` and `evalf` give, means what it prints."""
    if number._prec < 53:
        return from_decimal(Decimal(str(number)))
    return read_binary(*number._mpf_[:3])


def read_binary(negative: int, mantissa: int, exponent: int) -> Real:
    """Read an mpmath or sympy float: as a float if it is one, else as a simple number that rounds to it."""
    mantissa, exponent = -int(mantissa) if negative else int(mantissa), int(exponent)
    length = mantissa.bit_length()
    if abs(exponent + length) < 1000:
        value = mantissa * Fraction(2) ** exponent
        if length <= 53:
            return read_float(float(value))
        if (simplest := _simplest(value, Fraction(2) ** (exponent - 1), TYPED_DIGITS)) is not None:
            return simplest
    return scaled(mantissa, 2, exponent)
