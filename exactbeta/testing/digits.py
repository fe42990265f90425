"""How many significant digits of a computed value are right."""

import math
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import sympy

from exactbeta.errors import NoClosedForm, Undecided
from exactbeta.exact import Exact, binary, from_decimal, is_infinite, read, read_count, wrap


def digits_fault(actual: Any, exact: Any, digits: Any) -> str | None:
    digits, truth, value = read_count(digits, "digits", least=1), read(exact, "exact"), _as_held(actual)
    if truth.is_symbolic or (value is not None and value.is_symbolic):
        raise NoClosedForm(f"exact={truth} and actual={value} must be numbers; put them in with .subs(...)")
    right, remark = 0, "only the same value has any digits of 0 or of infinity" if value is not None else "it is NaN"
    if value is not None and not (is_infinite(value) or is_infinite(truth) or truth == 0):
        first_unit = Exact(10) ** _exponent(truth)
        half_unit = first_unit * Exact(10) ** (1 - digits) / 2
        # A float may lie a hair beyond the decimal that it was rounded to, which matters at a tie.
        printed = _as_printed(actual, digits)
        if any(-half_unit <= each - truth <= half_unit for each in (value, *printed)):
            return None
        error = abs(value - truth)
        right = max(0, min(digits - 1, math.floor(float((5 * first_unit / error).log()) / math.log(10) + 1e-12)))
        remark = f"the relative error is {error / abs(truth):.1e}"
    elif value is not None and value == truth:
        return None
    shown = actual if isinstance(actual, float | Decimal | str) or value is None else _shown(value, digits)
    return (
        f"{right} {'digit is' if right == 1 else 'digits are'} right, not {digits}\n  actual: {shown}\n"
        f"   exact: {_shown(truth, digits)}\n{remark}"
    )


def _as_printed(actual: Any, digits: int) -> list[Exact]:
    """The decimal that a binary float prints as, where its type holds that many digits for sure."""
    if isinstance(actual, float | np.floating):
        text, sure = str(actual), np.finfo(type(actual)).precision
    elif hasattr(actual, "_mpf_") and actual._mpf_[3] <= 53 and 1e-300 < abs(actual) < 1e300:
        text, sure = repr(float(actual)), 15
    else:
        return []
    return [Exact(Decimal(text))] if digits <= sure else []


def _exponent(number: Exact) -> int:
    """The power of ten of the first digit."""
    rounded = abs(number).digits(20).adjusted()
    with suppress(Undecided):  # it is that power of ten, to every digit that was tried
        return rounded - (abs(number) < Exact(10) ** rounded)
    return rounded


def _as_held(actual: Any) -> Exact | None:
    """The very value that the caller holds, not the short decimal that a float may stand for; None for NaN."""
    if isinstance(actual, np.ndarray) and actual.ndim == 0:
        actual = actual[()]
    if isinstance(actual, Decimal):
        return None if actual.is_nan() else wrap(from_decimal(actual)) if actual.is_finite() else Exact(actual)
    if isinstance(actual, float | np.floating):
        return None if np.isnan(actual) else Exact(actual) if np.isinf(actual) else binary(actual)
    if actual is sympy.nan or (hasattr(actual, "_mpf_") and actual != actual):
        return None
    if hasattr(actual, "_mpf_") and actual._mpf_[1]:
        return binary(actual)
    return read(actual, "actual")


def _shown(value: Exact, digits: int) -> str:
    return f"{value:.{min(digits, 100) + 4}g}"
