"""Numbers and counts as short text, for tables, pictures and sentences."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactbeta.errors import ExactBetaError, TooLarge, Undecided
from exactbeta.exact import ONE, ZERO, Exact, is_whole, rough, same, short_fraction, simple_form
from exactbeta.measure import Measure
from exactbeta.typeset import Cell, Notation, cell, is_decimal, maths, phrase, plain

LONGEST_FORMULA, LONGEST_NUMBER = 160, 20  # characters
SPELLED_PARTS = 100  # the first parts of a distribution settle how its numbers are spelled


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


def spelled(x: Exact, notation: Notation) -> str:
    """A number in a name, as the rest of its document spells it."""
    form = x.expr if x.is_symbolic else short_fraction(x)
    text = "" if form is None else notation.maths(form)
    return text if x.is_symbolic or 0 < len(text) <= LONGEST_NUMBER else maths(number_name(x))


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


def formula_cell(x: Exact) -> Cell:
    return cell(maths(str(x), Notation().inline_tex(x.expr) if x.is_symbolic else None), x)


def decimal_cell(x: Exact, digits: int) -> Cell:
    return formula_cell(x) if x.is_symbolic else cell(maths(decimal(x, digits)), x)


def brief(x: Exact, digits: int = 4) -> Cell:
    """For a table cell: a whole number, a short fraction with its decimal, or the decimal alone."""
    fraction = short_fraction(x)
    if x.is_symbolic or (fraction is not None and fraction.q == 1 and abs(fraction) < 10**12):
        return formula_cell(x)
    try:
        is_short = fraction is not None and fraction.q > 1 and len(str(fraction)) <= 15
        return cell(maths(f"{fraction} {_approximation(x, fraction, digits)}" if is_short else decimal(x, digits)), x)
    except ExactBetaError:
        return formula_cell(x)


def equation(name: str, x: Exact, digits: int = 4, closed_form: bool = False, longest: int = 40) -> str:
    """The name, a short fraction (or else, if asked, the closed form), and the decimal: P(D) = 5/84 ≈ 0.05952."""
    fraction = short_fraction(x)
    if x.is_symbolic or (fraction is not None and fraction.q == 1):
        return phrase(maths(f"{name} = "), formula_cell(x))
    form = simple_form(x) if fraction is None and closed_form else fraction
    text = "" if form is None else f" = {plain(form)}"
    text = text if len(text) <= longest + 3 else ""
    return maths(f"{name}{text} {_approximation(x, fraction, digits)}")


def evidence_note(words: str, evidence: Callable[[], Exact], digits: int, closed_form: bool = False) -> str:
    """The words and P(D), or a pointer where that has no answer or is a formula too long to read."""
    with suppress(ExactBetaError):
        if is_readable(text := equation("P(D)", evidence(), digits, closed_form), digits):
            return phrase(words, text)
    return f"{words}see .evidence"


def is_readable(text: str, digits: int) -> bool:
    return len(text) <= LONGEST_FORMULA + 8 * (digits - 1)


def notation_for(*measures: Measure, others: Sequence[Exact] = (), symbol: str = "θ") -> Notation:
    """Decimals, if every shape and point has one, and some of those or a weight is no simple fraction such as 3/4."""
    seeds = [seed for measure in measures for seed in measure.seeds[:SPELLED_PARTS]]
    numbers = [*others, *(x for _, piece in seeds for x in (*piece.parameters, *piece.support))]
    fractions, weights = (
        [x for x in map(short_fraction, xs) if x and x.q > 1] for xs in (numbers, [m for m, _ in seeds])
    )
    is_called_for = any(x.q > 4 or x.p > x.q for x in fractions) or any(x.q % 5 == 0 and is_decimal(x) for x in weights)
    return Notation(symbol, is_called_for and all(map(is_decimal, fractions)))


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


def counted(count: Exact, noun: str, formula: Callable[[Exact], str] = formula_cell) -> str:
    """1 head, 1,000 heads, (N - z) tails. `formula` prints a count that has symbols."""
    text = formula(count) if count.is_symbolic else count_name(count)
    return phrase(phrase("(", text, ")") if " " in text else text, f" {noun}{'' if same(count, ONE) else 's'}")
