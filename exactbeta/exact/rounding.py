"""Correct rounding of a real to decimal digits, to a float and to an integer."""

import decimal
import math
from collections.abc import Callable
from decimal import Decimal
from typing import TypeVar

from flint import arb, fmpq, fmpz

from exactbeta import limits
from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact.algebra import HALF, add, multiply, scaled, subtract
from exactbeta.exact.decide import FIRST_BITS, accurate, enclose, sign
from exactbeta.exact.graph import Node, Real, precision
from exactbeta.exact.special import magnitude

T = TypeVar("T")


def _rounded(
    value: Real, bits: int, ends: Callable[[arb], tuple[T, T]], exact: Callable[[T], Real], even: Callable[[T], bool]
) -> T:
    """Round both ends of a ball. If they stay apart, the value is next to a tie: compare it with that exactly."""
    for extra in (8, 32):
        low, high = ends(accurate(value, bits + extra))
        if low == high:
            return high
    side = sign(subtract(value, multiply(HALF, add(exact(low), exact(high)))))
    return low if side < 0 or (side == 0 and even(low)) else high


def from_decimal(number: Decimal) -> Real:
    negative, digits, exponent = number.as_tuple()
    return scaled(fmpz("-" * negative + "".join(map(str, digits))), 10, int(exponent))


def to_decimal(value: Real, n: int) -> Decimal:
    """n significant digits, ties to even."""
    context = decimal.Context(n, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0, [], [])

    def ends(enclosure: arb) -> tuple[Decimal, Decimal]:
        if enclosure.is_zero():
            return Decimal(0), Decimal(0)
        middle, radius, exponent = enclosure.mid_rad_10exp(n + 12)
        if abs(exponent) > decimal.MAX_EMAX - 2 * n - 40:
            raise TooLarge(f"the value is near 1e{exponent}, past the exponents of a Decimal; ask for its .log()")
        low, high = (context.create_decimal(f"{middle + offset}e{exponent}") for offset in (-radius, radius))
        return low, high

    bits = math.ceil(n * math.log2(10))
    result = _rounded(value, bits, ends, from_decimal, lambda number: number.as_tuple().digits[-1] % 2 == 0)
    return context.quantize(result, Decimal((0, (1,), result.adjusted() - n + 1))) if result else result


def _divide(p: int, q: int) -> float:
    try:
        return p / q
    except OverflowError:
        return math.inf if p > 0 else -math.inf


def _float_ends(enclosure: arb) -> tuple[float, float]:
    def nearest(point: arb) -> float:
        mantissa, exponent = map(int, point.man_exp())
        exponent = min(max(exponent, -2000), 2000)
        return _divide(mantissa << max(exponent, 0), 1 << max(-exponent, 0))

    low, high = _ends(enclosure, 128)
    return nearest(low), nearest(high)


def _ends(enclosure: arb, bits: int) -> tuple[arb, arb]:
    """The ends of a ball, rounded outwards by little. Another thread may lower the precision, so that is checked."""
    while True:
        with precision(bits):
            low, high = enclosure.lower(), enclosure.upper()
            if high - low <= 3 * enclosure.rad() + abs(enclosure.mid()) * arb((1, 8 - bits)):
                return low, high


def _from_float(number: float) -> Real:
    return fmpq(*number.as_integer_ratio()) if math.isfinite(number) else fmpq(2**1024 if number > 0 else -(2**1024))


def to_float(value: Real) -> float:
    """The nearest float, ties to even."""
    if not isinstance(value, Node):
        return _divide(int(value.p), int(value.q))
    try:
        if (first := _settled_float(enclose(value, FIRST_BITS))) is not None:
            return first
        return _rounded(value, 53, _float_ends, _from_float, lambda x: math.isinf(x) or x / math.ulp(x) % 2 == 0)
    except Undecided:
        # A zero that could not be proved still rounds to 0.0 once its ball is narrow enough.
        if (last := _settled_float(value.enclosure)) is None:
            raise
        return last


def _settled_float(enclosure: arb) -> float | None:
    low, high = _float_ends(enclosure) if enclosure.is_finite() else (-1, 1)
    return high if low == high else None


def floor(value: Real) -> int:
    if not isinstance(value, Node):
        return int(value.floor())
    enclosure = enclose(value, FIRST_BITS)
    if not enclosure.rad() < HALF / 2:
        length = magnitude(accurate(value, 8))
        if length > limits.DIGITS * math.log2(10):
            raise TooLarge(f"the whole part has more than {limits.DIGITS:,} digits; ask for .digits(n)")
        enclosure = accurate(value, max(length, 0) + 8)
    low, high = map(_floor_of_point, _ends(enclosure, max(magnitude(enclosure), 0) + FIRST_BITS))
    return high if low == high or sign(subtract(value, fmpq(high))) >= 0 else low


def _floor_of_point(point: arb) -> int:
    mantissa, exponent = map(int, point.man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> min(-exponent, mantissa.bit_length())


def is_integer(value: Real) -> bool:
    return not sign(subtract(value, fmpq(nearest_integer(value))))


def nearest_integer(value: Real) -> int:
    """Ties go to the even integer."""
    shifted = add(value, HALF)
    n = floor(shifted)
    return n - 1 if n % 2 and not sign(subtract(shifted, fmpq(n))) else n
