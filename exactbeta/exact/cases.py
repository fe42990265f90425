"""A formula with other cases, such as a density outside [0, 1] or the mode of a beta with a shape below 1."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import sympy

_serials = count()


class Cases(sympy.AtomicExpr):
    """An answer that is `formula` wherever the `ordinary` relations hold, and that `ask` works out for any values.

    It is one opaque term, so it passes through arithmetic whole, and no case can be simplified away.
    """

    is_commutative = True
    is_number = False
    formula: sympy.Expr
    ordinary: tuple[Any, ...]
    symbols: frozenset[Any]
    ask: Callable[[Mapping[Any, Any]], Any]
    serial: int

    def __new__(cls, *fields: Any) -> "Cases":
        node = super().__new__(cls)
        node.formula, node.ordinary, node.symbols, node.ask = fields
        node.serial = next(_serials)
        return node

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Cases, (self.formula, self.ordinary, self.symbols, self.ask)

    def _hashable_content(self) -> tuple[Any, ...]:
        return (self.serial,)

    @property
    def free_symbols(self) -> set[Any]:
        return set(self.symbols)

    def _sympystr(self, printer: Any) -> str:
        return f"({printer._print(self.formula)})"


def ordinary_case(expr: sympy.Expr) -> sympy.Expr:
    """The plain formula, which holds where `ordinary_range` does."""
    return expr.xreplace({node: node.formula for node in expr.atoms(Cases)})


def ordinary_range(expr: sympy.Expr) -> set[Any]:
    return {relation for node in expr.atoms(Cases) for relation in node.ordinary}
