"""What a formula needs of its symbols. Values that break a condition are refused, as they would be as arguments."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import sympy

from exactbeta.errors import DivisionByZero, ImpossibleData, InvalidInput
from exactbeta.exact import decide, formatting, rounding, symbolic
from exactbeta.exact.algebra import HALF, ONE, ZERO
from exactbeta.exact.cases import ordinary_case
from exactbeta.exact.symbolic import Environment, Value
from exactbeta.exact.symbols import canonical

Kind = Literal["positive", "nonnegative", "whole", "nonzero", "possible", "defined"]
_REFUSALS: dict[Kind, tuple[type[Exception], str]] = {
    "positive": (InvalidInput, "is not positive"),
    "nonnegative": (InvalidInput, "is negative"),
    "whole": (InvalidInput, "is not a whole number"),
    "nonzero": (DivisionByZero, "gives a division by zero"),
    "possible": (ImpossibleData, "leaves no posterior; use a prior with mass inside (0, 1)"),
}


class Condition(NamedTuple):
    """The formula called `name` must be of this kind. Any value is "defined", if it can be worked out at all."""

    name: str
    formula: sympy.Expr
    kind: Kind

    def relation(self) -> Any:
        """The condition in sympy's terms."""
        formula = ordinary_case(self.formula)
        match self.kind:
            case "positive" | "possible":
                return sympy.Gt(formula, 0, evaluate=False)
            case "nonnegative":
                return sympy.Ge(formula, 0, evaluate=False)
            case "whole":
                return sympy.Contains(formula, sympy.S.Integers, evaluate=False)
            case "nonzero":
                return sympy.Ne(formula, 0, evaluate=False)
        return sympy.true


Conditions = frozenset[Condition]
NONE: Conditions = frozenset()


def _can_be(value: Value, kind: Kind) -> bool:
    """Whether a number is of the kind, or a formula's assumptions leave room for that."""
    if kind == "defined":
        return True
    if isinstance(value, sympy.Expr):
        if symbolic.is_infinite(value):
            return kind == "nonzero"
        fact = {"whole": "integer", "possible": "positive"}.get(kind, kind)
        return getattr(value, f"is_{fact}") is not False
    if kind == "whole":
        return rounding.is_integer(value)
    sign = decide.sign(value)
    return sign >= 0 if kind == "nonnegative" else sign != 0 if kind == "nonzero" else sign > 0


def required(value: Value, kind: Kind, name: str) -> Conditions:
    """Refuse a value that is not of the kind. For a formula, give the condition that is left to check."""
    if not _can_be(value, kind):
        error, complaint = _REFUSALS[kind]
        raise error(f"{name}={formatting.shown(value)} {'is not finite' if symbolic.is_infinite(value) else complaint}")
    return frozenset([Condition(name, symbolic.to_formula(value), kind)]) if symbolic.is_symbolic(value) else NONE


def remaining(conditions: Iterable[Condition], bindings: Environment) -> Conditions:
    """Check the conditions with these values put in, and give those that still have symbols."""
    # Arguments come before what was worked out from them, and the order is fixed so that the message is.
    order = list(_REFUSALS)
    ranked = sorted(conditions, key=lambda c: (order.index(c.kind) if c.kind in order else len(order), c.name))
    return NONE.union(*(required(symbolic.evaluate(c.formula, bindings), c.kind, c.name) for c in ranked))


def substituted(value: Value, conditions: Conditions, bindings: Environment) -> tuple[Value, Conditions]:
    """The value with the bindings put in, and the conditions on the symbols that are left."""
    formulas = [condition.formula for condition in conditions] + ([value] if isinstance(value, sympy.Expr) else [])
    with naming(bindings):
        left = remaining(conditions, bindings) | _assumed({s for x in formulas for s in x.free_symbols}, bindings)
        return symbolic.evaluate(value, bindings) if isinstance(value, sympy.Expr) else value, left


@contextmanager
def naming(bindings: Environment) -> Iterator[None]:
    """Begin a refusal with the values that led to it."""
    try:
        yield
    except (InvalidInput, ImpossibleData) as error:
        given = ", ".join(f"{name}={formatting.shown(value)}" for name, value in bindings.items())
        raise type(error)(f"with {given}: {error}") from None


def _assumed(symbols: Iterable[Any], bindings: Environment) -> Conditions:
    """Check values against their symbols' assumptions, which sympy may have used to simplify a formula."""
    found = NONE
    for symbol in sorted(symbols, key=str):
        if (value := bindings.get(canonical(symbol.name))) is None:
            continue
        opposite = symbolic.subtract(ZERO, value)
        needs: list[tuple[bool | None, Value, Kind, str]] = [
            (symbol.is_integer, value, "whole", ""),
            (symbol.is_positive, value, "positive", ""),
            (symbol.is_nonnegative, value, "nonnegative", ""),
            (symbol.is_negative, opposite, "positive", "-"),
            (symbol.is_nonpositive, opposite, "nonnegative", "-"),
            (symbol.is_nonzero, value, "nonzero", ""),
            (symbol.is_even, symbolic.multiply(value, HALF), "whole", "half of "),
            (symbol.is_odd, symbolic.multiply(symbolic.add(value, ONE), HALF), "whole", "half of 1 + "),
        ]
        for declared, number, kind, prefix in needs:
            if declared:
                found |= required(number, kind, f"against its assumptions, {prefix}{symbol}")
    return found
