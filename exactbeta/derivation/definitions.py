"""Which steps define a name, and what the names stand for."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.expressions import Entry
from exactbeta.errors import ExactBetaError
from exactbeta.exact import theta
from exactbeta.exact.proofs.forms import Unprovable
from exactbeta.exact.proofs.reader import identity_of
from exactbeta.exact.proofs.trees import binds, contains, parts, replaced, rewritten

# sympy raises ValueError on printing a very long integer, even into the message of another error.
OUT_OF_REACH = Unprovable, ExactBetaError, RecursionError, ValueError


def _name(part: Any) -> Hashable | None:
    return identity_of(part) if part.is_Symbol else part.name if isinstance(part, AppliedUndef) else None


def _names(*exprs: Any) -> set[Hashable]:
    return {name for part in parts(*exprs) if (name := _name(part)) is not None}


def _operands(expr: Any) -> Iterator[Any]:
    """The parts of a product, quotient or integral, other than the names that are its factors."""
    if expr.is_Mul or isinstance(expr, sympy.Integral) or (expr.is_Pow and expr.exp == -1):
        for arg in expr.args:
            yield from _operands(arg)
    else:
        yield from expr.args if _name(expr) is not None else [expr]


def unified(*exprs: Any) -> tuple[Any, ...]:
    """Symbols of one name are printed alike, so they are made one symbol. θ is spelled theta."""
    symbols = [part for part in parts(*exprs) if part.is_Symbol]
    chosen = {_name(symbol): symbol for symbol in sorted(symbols, key=lambda symbol: len(symbol.assumptions0))}
    if theta.name in chosen:
        chosen[theta.name] = sympy.Symbol(theta.name, **chosen[theta.name].assumptions0)
    if set(chosen.values()) == set(symbols):
        return exprs
    return tuple(rewritten(expr, lambda part: chosen[_name(part)] if part.is_Symbol else part) for expr in exprs)


def derivative(expr: Any, *variables: Any) -> Any:
    if contains(expr, sympy.Piecewise, Entry, sympy.floor, sympy.ceiling):
        raise Unprovable  # sympy would pass over the jumps
    return sympy.diff(expr, *variables)


class Definitions:
    """The steps so far. A name that has only been a factor in definitions, as in Bayes' rule, is still new."""

    def __init__(self) -> None:
        self.used: set[Hashable] = {theta.name}
        self.written: dict[Hashable, tuple[Any, ...]] = {}  # a body, then its parameters
        self.needs: dict[Hashable, set[Hashable]] = {}  # the names in each body
        self.meanings: dict[Hashable, tuple[Any, ...]] = {}  # as written, with the definitions put in

    def note(self, lhs: Any, rhs: Any, given: bool) -> bool:
        """Take note of a step's names, and say whether it defines a new one."""
        name, parameters, needs = _name(lhs), lhs.args, _names(rhs, *lhs.args)
        free = {_name(x) for x in parameters if x.is_Symbol} - self.written.keys()
        reached = self._reached(needs)
        if not given or name is None or name in self.used | reached or len(free) != len(parameters):
            self.used |= reached | self._reached(_names(lhs))
            return False
        if any(name in others for others in self.needs.values()):
            self.meanings.clear()
        self.used |= {name} | _names(*_operands(rhs), *parameters)
        self.written[name], self.needs[name] = (rhs, *parameters), needs
        with suppress(*OUT_OF_REACH):
            self._meaning(name)  # now, so that a long chain of definitions needs no deep recursion
        return True

    def _reached(self, names: set[Hashable]) -> set[Hashable]:
        """The names, and all that their definitions rest on."""
        found: set[Hashable] = set()
        while names:
            found |= names
            names = {other for name in names for other in self.needs.get(name, ())} - found
        return found

    def _meaning(self, name: Hashable) -> tuple[Any, ...]:
        if name not in self.meanings:
            body, *parameters = self.written[name]
            self.meanings[name] = unified(self.put_in(body), *parameters)
        return self.meanings[name]

    def put_in(self, expr: Any) -> Any:
        for binder in filter(binds, parts(expr)):
            if any(_name(x) in self.written for x in getattr(binder, "variables", binder.args[1:2])):
                raise Unprovable
        return rewritten(expr, self._put_in_one)

    def _put_in_one(self, part: Any) -> Any:
        if isinstance(part, sympy.Derivative):
            return derivative(*unified(*part.args))
        if isinstance(part, sympy.Subs) and not contains(part.args[0], sympy.Derivative):
            body, old, new = unified(*part.args)
            return replaced(body, dict(zip(old, new, strict=True)))
        if (name := _name(part)) not in self.written:
            return part
        body, *parameters = self._meaning(name)
        if len(parameters) != len(part.args):
            raise Unprovable
        values = {old: new for old, new in zip(parameters, part.args, strict=True) if old != new}
        return replaced(body, values) if values else body
