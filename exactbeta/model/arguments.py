"""Reading and checking arguments. A formula comes back with its valid range as conditions."""

import re
import reprlib
from collections.abc import Sized
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np
import sympy

from exactbeta import limits
from exactbeta.errors import InvalidInput, NoClosedForm, TooLarge
from exactbeta.exact import (
    ONE,
    ZERO,
    Exact,
    canonical,
    conditions_of,
    given,
    is_infinite,
    is_plainly_positive,
    read,
    read_count,
    requiring,
    theta,
)
from exactbeta.typeset import GREEK

_SYMBOL = re.compile(r"[A-Za-zΑ-ω](_[A-Za-z0-9]{1,8})?")


def is_array(value: Any) -> bool:
    """Whether a question is asked of many values, and so answered in floats: anything that NumPy takes as an array."""
    if isinstance(value, int | str | Number | sympy.Symbol):
        return False
    return isinstance(value, list | tuple | range) or np.ndim(value) > 0


def finite(number: Any, name: str) -> Exact:
    value = read(number, name)
    if is_infinite(value):
        raise InvalidInput(f"{name}={value} is not finite")
    if value.is_symbolic and value.expr.has(theta):
        raise InvalidInput(f"{name}={value} depends on theta, the unknown itself; use another symbol")
    return value


def numeric(number: Any, name: str) -> Exact:
    value = read(number, name)
    if value.is_symbolic:
        raise NoClosedForm(f"{name}={value} must be a number here, not a formula")
    return value


def is_not_positive(value: Exact) -> bool:
    return value.expr.is_positive is False if value.is_symbolic else value <= 0


def positive(number: Any, name: str) -> Exact:
    if is_plainly_positive(value := read(number, name)):
        return value
    return requiring(finite(value, name), "positive", name)


def weight(number: Any, name: str) -> Exact:
    if is_plainly_positive(value := read(number, name)):
        return value
    value = requiring(finite(value, name), "nonnegative", name)
    return value if value.is_symbolic or value else given(ZERO, conditions_of(value))


def probability(number: Any, name: str) -> Exact:
    if is_plainly_positive(value := read(number, name), below_one=True):
        return value
    finite(value, name)
    if value.is_symbolic:
        if not (value.expr.is_negative or (value.expr - 1).is_positive):
            return requiring(requiring(value, "nonnegative", name), "nonnegative", f"1 - {name}", of=1 - value)
    elif ZERO < value < ONE:
        return value
    elif value in (ZERO, ONE):
        return ONE if value else ZERO
    hint = f'; for a percentage write "{value:g}%"' if not value.is_symbolic and 1.001 < value <= 100 else ""
    raise InvalidInput(f"{name}={value} is not between 0 and 1{hint}")


def mass(number: Any) -> Exact:
    value = probability(numeric(number, "mass"), "mass")
    if value is ZERO:
        raise InvalidInput("mass=0 holds nothing; give a mass above 0 and up to 1, such as 0.95")
    return value


def interval(lo: Any, hi: Any) -> tuple[Exact, Exact]:
    start, stop = numeric(lo, "lo"), numeric(hi, "hi")
    if start > stop:
        raise InvalidInput(f"lo={start} is above hi={stop}")
    return start, stop


def overlapping(lo: Any, hi: Any) -> tuple[Exact, Exact]:
    """An interval that may stick out of [0, 1], but not lie wholly outside it, as one typed in percent does."""
    start, stop = interval(lo, hi)
    probability(max(start, ZERO), "lo")
    probability(min(stop, ONE), "hi")
    return start, stop


def count(number: Any, name: str) -> Exact:
    if isinstance(number, sympy.Expr | Exact) and read(number, name).is_symbolic:
        return requiring(weight(number, name), "whole", name)
    return Exact(read_count(number, name))


def formula(value: Any, name: str) -> Exact:
    """A number, or a sympy expression or polynomial that may be in θ."""
    is_text = isinstance(value, str) and any(letter in value for letter in ("theta", "θ"))
    if is_text or (callable(value) and not isinstance(value, sympy.Basic)):
        raise InvalidInput(f"{name}={reprlib.repr(value)} is never evaluated; build a polynomial from eb.theta")
    return read(value.as_expr() if isinstance(value, sympy.Poly) else value, name)


def pairs(table: Any, name: str, example: str) -> list[tuple[Any, Any]]:
    """Read a mapping, or an iterable of pairs, of up to the limit on components."""
    items = table.items() if hasattr(table, "items") else table
    try:
        check_components(len(table) if isinstance(table, Sized) else 0)
        found = [(first, second) for first, second in islice(items, limits.COMPONENTS + 1)]
    except (TypeError, ValueError):
        raise InvalidInput(f"{name} must be like {example}, not {reprlib.repr(table)}") from None
    check_components(len(found))
    if not found:
        raise InvalidInput(f"{name} is empty; it must be like {example}")
    return found


def symbol_name(symbol: Any) -> str:
    """What is printed in place of θ: one Latin or Greek letter, with or without a short subscript."""
    name = canonical(symbol.name if isinstance(symbol, sympy.Symbol) else str(symbol)).strip("$")
    letter, mark, subscript = name.partition("_")
    letter = GREEK.get(letter, letter)
    if not isinstance(symbol, str | sympy.Symbol) or not _SYMBOL.fullmatch(letter + mark + subscript):
        raise InvalidInput(f'symbol={reprlib.repr(symbol)} is not a letter; give one such as "p", "pi" or "p_1"')
    return letter + mark + subscript


def is_equal_tailed(interval: Any) -> bool:
    """Read the choice between the highest-density interval and the equal-tailed one."""
    kind = re.sub(r"[\s_-]", "", interval).casefold() if isinstance(interval, str) else None
    if kind not in ("hdi", "equal", "equaltailed"):
        raise InvalidInput(f'interval={reprlib.repr(interval)} is not a kind of interval; give "hdi" or "equal"')
    return kind != "hdi"


def check_components(number: int) -> None:
    if number > limits.COMPONENTS:
        raise TooLarge(
            f"more than {limits.COMPONENTS:,} components is past the limit; use a coarser grid or a piecewise prior"
        )
