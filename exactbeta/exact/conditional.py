"""Conditions and cases on an `Exact`, for the layers above."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import sympy

from exactbeta.exact import conditions, equality, symbolic
from exactbeta.exact.cases import Cases
from exactbeta.exact.conditions import NONE, Conditions, Kind
from exactbeta.exact.inspection import closed_form
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.symbols import canonical

Bindings = Mapping[str, Exact]


def conditions_of(*numbers: Exact) -> Conditions:
    return NONE.union(*[number._conditions for number in numbers])


def given(number: Exact, needs: Conditions) -> Exact:
    """The number with just these conditions. Those that it met on the way belong to one route, not to the question."""
    return wrap(number._value, needs) if needs or number._conditions else number


def required(number: Exact, kind: Kind, name: str) -> Conditions:
    """Refuse a number that is not of the kind. For a formula, give the condition that is left to check."""
    return conditions.required(number._value, kind, name)


def requiring(number: Exact, kind: Kind, name: str, of: Exact | None = None) -> Exact:
    """The number, on the further condition that it, or else `of`, is of the kind."""
    return given(number, number._conditions | required(number if of is None else of, kind, name))


def unwrapped(bindings: Bindings) -> symbolic.Environment:
    return {canonical(name): number._value for name, number in bindings.items()}


def put_in(number: Exact, bindings: Bindings) -> Exact:
    """Plain substitution, for a caller that checks the conditions itself."""
    return wrap(symbolic.evaluate(number._value, unwrapped(bindings))) if number.is_symbolic else number


def as_number(number: Exact) -> Exact | None:
    """The number that this is, or that its formula is proved equal to."""
    value = equality.constant(number._value) if number.is_symbolic else number._value
    return None if value is None else wrap(value)


def has_cases(number: Exact) -> bool:
    return isinstance(number._value, sympy.Expr) and number._value.has(Cases)


def with_cases(
    answer: Exact, ordinary: Iterable[Any], symbols: Iterable[Any], ask: Callable[[Bindings], Exact]
) -> Exact:
    """An answer whose formula holds in the ordinary range of its symbols, and that `ask` gives for any values."""
    return wrap(Cases(closed_form(answer), tuple(ordinary), frozenset(symbols), partial(_asked, ask)))


def _asked(ask: Callable[[Bindings], Exact], bindings: symbolic.Environment) -> symbolic.Value:
    return ask({name: wrap(value) for name, value in bindings.items()})._value
