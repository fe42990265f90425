"""Numbers and counts as short text, for tables, pictures and sentences."""

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactbeta.errors import ExactBetaError, TooLarge, Undecided
from exactbeta.exact import ONE, ZERO, Exact, is_whole, rough, same, short_fraction
from exactbeta.measure import Likelihood


def number_name(x: Exact) -> str:
    """A short fraction or a formula as it is, a terminating decimal as that, and anything else to 6 digits."""
    if x.is_symbolic:
        return str(x)
    fraction = short_fraction(x)
    if fraction is not None and fraction.q > 4 and 10**20 % fraction.q == 0:
        return f"{x:.20f}".rstrip("0")
    if fraction is not None and fraction.q < 10**6:
        return str(fraction)
    try:
        text = f"{x:.6g}"
        return f"{x:#.6g}" if text.isdigit() else text  # so that it is not taken for a whole number
    except ExactBetaError:
        return str(x)


def significant(x: Exact, digits: int = 4) -> str:
    return f"{x:#.{digits}g}".removesuffix(".").replace(".e", "e")


def decimal(x: Exact, digits: int = 4) -> str:
    """`significant` digits, but a number that would round up to 1 is shown as 1 - its distance."""
    if same(x, ZERO) or same(x, ONE):
        return str(x)
    try:
        text = significant(x, digits)
    except TooLarge:  # its exponent is past those of a Decimal
        return f"exp({x.log():#.{digits}g})"
    with suppress(Undecided):  # the distance is lost in cancellation, and the rounding is right all the same
        if Decimal(text) == 1 and x < 1:
            return f"1 - {decimal(1 - x, digits)}"
    return text


def _approximation(x: Exact, fraction: Any, digits: int) -> str:
    """The sign and the decimal that follow an exact form."""
    text = decimal(x, digits)
    if fraction is not None and " " not in text and Fraction(Decimal(text)) == Fraction(fraction.p, fraction.q):
        return f"= {text if 'e' in text else text.rstrip('0')}"
    return f"≈ {text}"


def brief(x: Exact, digits: int = 4) -> str:
    """For a table cell: a whole number, a short fraction with its decimal, or the decimal alone."""
    fraction = short_fraction(x)
    if x.is_symbolic or (fraction is not None and fraction.q == 1 and abs(fraction) < 10**12):
        return str(x)
    try:
        if fraction is not None and fraction.q > 1 and len(str(fraction)) <= 15:
            return f"{fraction} {_approximation(x, fraction, digits)}"
        return decimal(x, digits)
    except ExactBetaError:
        return str(x)


def equation(name: str, x: Exact, digits: int = 4, closed_form: bool = False, longest: int = 100) -> str:
    """The name, a short fraction (or else, if asked, the closed form), and the decimal: P(D) = 5/84 ≈ 0.05952."""
    fraction = short_fraction(x)
    if x.is_symbolic or (fraction is not None and fraction.q == 1):
        return f"{name} = {x}"
    form = str(x).partition("≈")[0].strip() if closed_form or fraction is not None else ""
    form = form if len(form) <= longest else ""
    return f"{name}{form and ' = '}{form} {_approximation(x, fraction, digits)}"


def interval_ends(lo: Exact, hi: Exact, digits: int = 4) -> tuple[str, str]:
    """The ends of an interval as decimals, with more digits where they would otherwise look alike."""
    size, width = max(abs(rough(lo)), abs(rough(hi))), rough(hi - lo)
    if rough(1 - hi) >= 0 and rough(1 - lo) < 0.1**digits / 2:
        size = rough(1 - lo)
    if 0 < 10 * width < size < math.inf:
        digits = max(digits, 2 + min(math.ceil(math.log10(size) - math.log10(width)), 24))
    return decimal(lo, digits), decimal(hi, digits)


def percent(mass: Exact) -> str:
    return f"{100 * mass:.40g}%" if is_whole(mass * 10**40) else f"{100 * mass:.6g}%"


def count_name(count: Exact) -> str:
    return f"{int(count):,}" if is_whole(count) and count < 10**20 else str(count)


def counted(count: Exact, noun: str, formula: Callable[[Exact], str] = str) -> str:
    """1 head, 1,000 heads, (N - z) tails. `formula` prints a count that has symbols."""
    text = formula(count) if count.is_symbolic else count_name(count)
    return f"{f'({text})' if ' ' in text else text} {noun}{'' if same(count, ONE) else 's'}"


def data_name(data: Likelihood, formula: Callable[[Exact], str] = str) -> str:
    return f"{counted(data.heads, 'head', formula)} and {counted(data.tails, 'tail', formula)}"
