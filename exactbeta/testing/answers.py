"""An answer as it is handed in, read as a number, a formula, a distribution or a pair."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import sympy

from exactbeta.derivation.check import name_of, with_fractions
from exactbeta.errors import InvalidInput, NoClosedForm
from exactbeta.exact import Exact, canonical, closed_form, read, theta
from exactbeta.exact.unevaluated import beta_of, is_theta, parts
from exactbeta.model import Distribution, beta
from exactbeta.testing.grammar import Shapes, parse, unreadable
from exactbeta.testing.words import E_OR_TEN


def read_answer(answer: Any, name: str, other: Any = None, where: Sequence[Any] = ()) -> Any:
    """An `Exact`, a sympy expression, a `Distribution` or a tuple. Text takes its symbols from `other` and `where`."""
    if isinstance(answer, str):
        answer = _from_text(answer, name, other, where)
    if isinstance(answer, tuple | list | sympy.Tuple):
        return tuple(answer)
    if isinstance(answer, sympy.Poly):
        answer = answer.as_expr()
    if isinstance(answer, sympy.Expr) and not (answer.is_Number or answer.is_Matrix):
        return with_fractions(answer)
    return answer if isinstance(answer, Distribution) else read(answer, name)


def _from_text(text: str, name: str, other: Any, where: Sequence[Any]) -> Any:
    symbols = {canonical(symbol.name): symbol for symbol in _symbols([*where, other])}
    is_pair = isinstance(other, tuple | list) and text.count(",") == 1
    if is_pair and re.fullmatch(r"\s*\d+,(0\d+|\d{3})\s*", text):
        raise unreadable(text, name, text.index(","), "is this one number or a pair? Put a pair in brackets")
    if (e := re.search(r"(?<=\d)[eE][-+−]\d", text)) and _mentions_e(other):
        raise unreadable(text, name, e.start(), E_OR_TEN)
    try:
        return read("" if is_pair else text, name)
    except InvalidInput:
        if not (is_pair or set(text) - set("0123456789,./ ")) and text.strip():  # it is a number, or nothing
            raise
    answer = parse(text, name, symbols)
    expects_one = other is not None and not isinstance(other, tuple | list | sympy.Tuple | str)
    if type(answer) is tuple and expects_one and (comma := re.search(r"(?<=\d),\d", text)):
        raise unreadable(text, name, comma.start(), "in a formula, write a number with no comma, as in 2772 or 0.5")
    if not isinstance(answer, Shapes):
        return answer
    if answer.is_distribution or other is None or is_in_theta(other):
        return beta(answer.a, answer.b)
    if name == "actual":  # against a number, it is the function
        return beta_of(answer.a, answer.b)
    if isinstance(other, str) and is_in_theta(read_answer(other, "actual", beta(answer.a, answer.b))):
        return beta(answer.a, answer.b)
    raise InvalidInput(
        f"{name}={reprlib.repr(text)} may be the function or the distribution, and the answer has no θ to tell; "
        "write B(a, b), or pass beta(a, b)"
    )


def _symbols(answer: Any) -> Iterator[Any]:
    if isinstance(answer, tuple | list):
        for part in answer:
            yield from _symbols(part)
    elif isinstance(answer, Distribution):
        yield from (theta, *answer.measure.symbols)
    elif isinstance(answer, sympy.Basic) or (isinstance(answer, Exact) and answer.is_symbolic):
        yield from (part for part in parts(formula_of(answer)) if isinstance(part, sympy.Symbol) and not part.is_Dummy)


def is_in_theta(answer: Any) -> bool:
    """Whether it is a distribution, or a formula that could be the density of one."""
    if isinstance(answer, Exact) and answer.is_symbolic:
        answer = answer.expr
    return isinstance(answer, Distribution) or any(map(is_theta, getattr(answer, "free_symbols", ())))


def _mentions_e(answer: Any) -> bool:
    if isinstance(answer, str):
        return bool(re.search(r"(?<![A-Za-z])([eE](?![A-Za-z]|[-+−]?\d)|exp)", answer))
    with suppress(NoClosedForm):
        if isinstance(formula := formula_of(answer), sympy.Basic):
            return any(name_of(part) in ("e", "E") or isinstance(part, sympy.exp) for part in parts(formula))
    return False


def formula_of(answer: Any) -> Any:
    """A number or a formula as a sympy expression; a distribution as its density."""
    if isinstance(answer, Distribution):
        return answer.density
    return closed_form(answer) if isinstance(answer, Exact) else answer


def conditions(*answers: Any) -> list[Any]:
    """Where our own answers hold, as sympy relations."""
    found: list[Any] = []
    for answer in answers:
        if isinstance(answer, Distribution):
            found += sorted((condition.relation() for condition in answer.measure.conditions), key=str)
        elif isinstance(answer, Exact):
            found += answer.conditions
    return found
