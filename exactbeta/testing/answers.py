"""An answer as it is handed in, read as a number, a formula, a distribution or a pair."""

import re
import reprlib
from collections.abc import Iterator
from typing import Any

import sympy

from exactbeta.derivation.check import with_fractions
from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, canonical, closed_form, read, theta
from exactbeta.exact.unevaluated import beta_of, contains, parts
from exactbeta.model import Distribution, beta
from exactbeta.testing.grammar import Shapes, parse


def read_answer(answer: Any, name: str, other: Any = None) -> Any:
    """An `Exact`, a sympy expression, a `Distribution` or a tuple. Text takes its symbols from `other`."""
    if isinstance(answer, str):
        answer = _from_text(answer, name, other)
    if isinstance(answer, tuple | list | sympy.Tuple):
        return tuple(answer)
    if isinstance(answer, sympy.Poly):
        answer = answer.as_expr()
    if isinstance(answer, sympy.Expr) and not (answer.is_Number or answer.is_Matrix):
        return with_fractions(answer)
    return answer if isinstance(answer, Distribution) else read(answer, name)


def _from_text(text: str, name: str, other: Any) -> Any:
    symbols = {canonical(symbol.name): symbol for symbol in _symbols(other)}
    is_pair = isinstance(other, tuple | list) and text.count(",") == 1
    if isinstance(other, sympy.Expr) and contains(other, sympy.exp, type(sympy.E)):
        symbols.setdefault("e", sympy.E)
    may_hold_e = "e" in symbols and "e" in text  # as 2e-1 may
    try:
        return read("" if is_pair or may_hold_e else text, name)
    except InvalidInput:
        if not (is_pair or set(text) - set("0123456789,./ ")) and text.strip():  # it is a number, or nothing
            raise
    answer = parse(text, name, symbols)
    expects_one = other is not None and not isinstance(other, tuple | list | sympy.Tuple | str)
    if type(answer) is tuple and expects_one and (comma := re.search(r"(?<=\d),\d", text)):
        raise InvalidInput(
            f"{name}={reprlib.repr(text)} can't be read at position {comma.start()} (counting from 0): "
            "in a formula, write a number with no comma, as in 2772 or 0.5"
        )
    if not isinstance(answer, Shapes):
        return answer
    is_distribution = name != "actual" or theta.name in symbols  # against a number, it is the function
    return beta(*answer) if is_distribution else beta_of(*answer)


def _symbols(answer: Any) -> Iterator[Any]:
    if isinstance(answer, tuple | list):
        for part in answer:
            yield from _symbols(part)
    elif isinstance(answer, Distribution):
        yield from (theta, *answer.measure.symbols)
    elif isinstance(answer, sympy.Basic) or (isinstance(answer, Exact) and answer.is_symbolic):
        yield from (part for part in parts(formula_of(answer)) if isinstance(part, sympy.Symbol) and not part.is_Dummy)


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
