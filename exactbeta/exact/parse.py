"""The one reader of numbers. Text is matched against patterns, and never evaluated."""

import math
import numbers
import re
import reprlib
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import algebra, symbolic
from exactbeta.exact.parse_floats import read_binary, read_float
from exactbeta.exact.rounding import from_decimal
from exactbeta.exact.symbolic import Value

_SPELLINGS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{FRACTION SLASH}": "/", "\N{FULLWIDTH PERCENT SIGN}": "%"}
    | {"\N{MULTIPLICATION SIGN}": "x", "\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{BYTE ORDER MARK}": ""}
)
_PLAIN_FRACTION = re.compile(r"([0-9]{1,18})(?:/([1-9][0-9]{0,17}))?")
_DECIMAL = re.compile(
    r"([-+]?) ?([\d.,_' ]*\d[.]?)?(?:e([-+]?\d+)|(?:^|(?<=[-+])| ?[x*] ?)10(?:\^|\*\*)\(?([-+]?\d+)\)?)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*(?:\.\d*)?")
_DIGITS = re.compile(r"\d+(?:_\d+)*\.?|(?:\d+(?:_\d+)*)?\.\d+(?:_\d+)*")


def read_value(number: Any, name: str, whole: bool = False) -> Value:
    """Read anything that stands for a number. `whole` says that it counts something, so "1,000" is a thousand."""
    if whole and isinstance(number, float | np.floating) and number and read_object(2 * number, name) == 2:
        return algebra.ONE  # a count is no probability, so its distance from 1 is only noise
    if type(number) is int or type(number) is Fraction:
        return algebra.rational(fmpq(*number.as_integer_ratio()))
    if type(number) is float and math.isfinite(number):
        return read_float(number)
    if isinstance(number, str):
        return _read_text(number, name, whole)
    if isinstance(number, Decimal) and number.is_finite() and number:
        _check_exponent(number.adjusted(), number, name)
    value = None if isinstance(number, bool | np.bool_) else read_object(number, name)
    if value is None:
        raise InvalidInput(f"{name}={reprlib.repr(number)} is not a number")
    return value


def read_object(number: Any, name: str) -> Value | None:
    """Read a numeric object of any library; None where it is not one."""
    if isinstance(number, int | np.integer):
        return algebra.rational(fmpq(int(number)))
    if isinstance(number, sympy.Basic):
        if not isinstance(number, sympy.Expr) or number.is_Matrix:
            return None
        try:
            return symbolic.evaluate(number)
        except InvalidInput as error:
            raise InvalidInput(f"{name}: {error}") from None
    if isinstance(number, numbers.Rational):
        return algebra.rational(fmpq(int(number.numerator), int(number.denominator)))
    if isinstance(number, np.ndarray) and number.ndim == 0:
        if np.ma.is_masked(number):
            raise InvalidInput(f"{name} is masked, so it is not a number")
        return read_object(number[()], name)
    if isinstance(number, Decimal):
        return from_decimal(number) if number.is_finite() else _special(math.nan if number.is_nan() else number, name)
    if isinstance(number, float | np.floating):
        return read_float(number) if np.isfinite(number) else _special(number, name)
    if hasattr(number, "_mpf_"):
        negative, mantissa, exponent, _ = number._mpf_
        return read_binary(negative, mantissa, exponent) if mantissa or not exponent else _special(number, name)
    return None


def _special(number: Any, name: str) -> Value:
    if math.isnan(number):
        raise InvalidInput(f"{name}=nan is not a number")
    return sympy.oo if number > 0 else -sympy.oo


def _check_exponent(exponent: int | Decimal, typed: object, name: str) -> None:
    if not -limits.TYPED_EXPONENT <= exponent <= limits.TYPED_EXPONENT:
        raise TooLarge(
            f"{name}={reprlib.repr(typed)} has an exponent past the limit of ±{limits.TYPED_EXPONENT:,}; "
            "build such a number as Exact(10) ** n"
        )


def _read_text(typed: str, name: str, whole: bool) -> Value:
    if plain := _PLAIN_FRACTION.fullmatch(typed):
        return fmpq(int(plain[1]), int(plain[2] or 1))
    if len(typed) > 3 * limits.DIGITS:
        raise TooLarge(f"{name} is typed with more than {3 * limits.DIGITS:,} characters; pass a Fraction instead")
    text = " ".join(typed.split())
    if len(text) == 1 and unicodedata.decomposition(text).startswith("<fraction>"):
        text = unicodedata.normalize("NFKC", text)
    text = text.translate(_SPELLINGS).lower()
    if re.fullmatch(r"[-+]?(inf|infinity|oo|∞)", text):
        return -sympy.oo if text[0] == "-" else sympy.oo
    sides = text.removesuffix("%").split("/", 1)
    if len(sides) == 2 and " " in sides[0].strip():
        raise InvalidInput(f"{name}={reprlib.repr(typed)} is ambiguous; write one fraction without spaces, such as 3/2")
    numerator, *denominators = (_read_decimal(side.strip(), typed, name, whole) for side in sides)
    if algebra.ZERO in denominators:
        raise InvalidInput(f"{name}={reprlib.repr(typed)} divides by zero")
    value = symbolic.divide(numerator, denominators[0]) if denominators else numerator
    return symbolic.divide(value, fmpq(100)) if text.endswith("%") else value


def _read_decimal(text: str, typed: str, name: str, whole: bool) -> Value:
    match = _DECIMAL.fullmatch(text)
    digits = (match[2] or ("1" if match[4] else "")) if match else ""
    if not whole and re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise InvalidInput(
            f"{name}={typed!r} is ambiguous, as the comma may mark thousands or decimals; "
            f"write {digits.replace(',', '')} or {digits.replace(',', '.')}"
        )
    if whole and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise InvalidInput(
            f"{name}={typed!r} is ambiguous, as the point may mark thousands; write the count without it"
        )
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    elif re.fullmatch(r"\d+,\d+", digits):
        digits = digits.replace(",", ".")
    if not match or not _DIGITS.fullmatch(digits):
        raise InvalidInput(f"{name}={reprlib.repr(typed)} is not a number; write it like 3, 0.25, 1/3, 1e-6 or 95%")
    exponent = Decimal(match[3] or match[4] or 0)  # int() refuses very long text
    _check_exponent(exponent, typed, name)
    return from_decimal(Decimal(f"{match[1]}{digits}e{int(exponent)}"))
