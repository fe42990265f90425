"""Which steps define a name, and what the names stand for."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.check.as_printed import can_be_defined, hides, name_of
from exactbeta.derivation.check.derivatives import derivative
from exactbeta.derivation.check.dropped_parts import keeping
from exactbeta.errors import ExactBetaError, Unprovable
from exactbeta.exact import theta
from exactbeta.exact.proof import counts
from exactbeta.exact.unevaluated import (
    binds,
    bound_variables,
    check_binders,
    contains,
    factors_of,
    parts,
    replaced,
    rewritten,
    unified,
)

# sympy raises ValueError on printing a very long integer, even into the message of another error.
OUT_OF_REACH = Unprovable, ExactBetaError, RecursionError, ValueError


def _names(*exprs: Any) -> set[Hashable]:
    return {name for part in parts(*exprs) if (name := name_of(part)) is not None}


def _operands(expr: Any) -> Iterator[Any]:
    """The parts of a product, quotient or integral, other than the names that are its factors."""
    if expr.is_Mul or isinstance(expr, sympy.Integral) or (expr.is_Pow and expr.exp == -1):
        for arg in expr.args:
            yield from _operands(arg)
    else:
        yield from expr.args if isinstance(expr, sympy.Symbol | AppliedUndef) else [expr]


def parameter_of(name: Any) -> Any:
    """The x of a name such as f(x), or None."""
    return name.args[0] if isinstance(name, AppliedUndef) and len(name.args) == 1 and name.args[0].is_Symbol else None


class Definitions:
    """The steps so far. A name that has only been a factor in definitions, as in Bayes' rule, is still new."""

    def __init__(self) -> None:
        self.used: set[Hashable] = {theta.name}
        self.mentioned: set[Hashable] = {theta.name}  # those that are only factors too
        self.written: dict[Hashable, tuple[Any, ...]] = {}  # a body, then its parameters
        self.where: list[Any] = []  # the relations that the definitions have assumed
        self.needs: dict[Hashable, set[Hashable]] = {}  # the names in each body
        self.meanings: dict[Hashable, tuple[Any, ...]] = {}  # as written, with the definitions put in
        self.unscaled: set[Hashable] = set()  # those that are defined only up to a constant
        self.counts: list[Any] = []  # the relations for the counts that they have written

    def note(self, lhs: Any, rhs: Any, given: bool, where: Sequence[Any], proportional: bool = False) -> bool:
        """Take note of a step's names, and say whether it defines a new one."""
        name, parameters, needs = name_of(lhs), lhs.args, _names(rhs, *lhs.args)
        free = {name_of(x) for x in parameters if x.is_Symbol} - self.written.keys()
        reached = self._reached(needs)
        self.mentioned |= needs | (set() if given else _names(lhs))
        is_new = name not in self.used | reached and len(free) == len(parameters)
        is_name = can_be_defined(lhs, self.mentioned) and not (proportional and parameter_of(lhs) is None)
        if not (given and is_new and is_name):
            self.used |= reached | self._reached(_names(lhs))
            return False
        if any(name in others for others in self.needs.values()):
            self.meanings.clear()
        self.mentioned.add(name)
        self.counts += self.counts_in([rhs], where)
        self.unscaled |= {name} if proportional else set()
        self.used |= {name} | _names(*_operands(rhs), *parameters)
        self.where += [relation for relation in where if not self._is_about(relation, free)]
        if limits := [relation for relation in (*self.where, *where) if self._is_about(relation, free)]:
            needs |= _names(*limits)
            rhs = sympy.Piecewise((rhs, sympy.And(*limits)), evaluate=False)  # it has no value at other arguments
        self.written[name], self.needs[name] = (rhs, *parameters), needs
        with suppress(*OUT_OF_REACH):
            self._meaning(name)  # now, so that a long chain of definitions needs no deep recursion
        return True

    def counts_in(self, sides: Sequence[Any], where: Sequence[Any]) -> list[Any]:
        """Relations for the counts that a step writes. A symbol that is only put into a limit, as by g(x), is none."""
        found = counts(sides, [*self.where, *where])
        return [relation for relation in found if name_of(relation.args[0]) not in self.written]

    def check_constants(self, sides: Sequence[Any], where: Sequence[Any], variable: Any) -> None:
        """A name that is known up to a constant can only be a factor in a proportion, in that name's own variable."""
        if not self.unscaled:
            return
        if self._is_about(sympy.Tuple(*where), self.unscaled):
            raise Unprovable
        for factor in (factor for side in sides for factor in factors_of(side)):
            body, *parameters = self.written.get(name_of(factor), (None,))
            is_function = len(parameters) == 1 and parameter_of(factor) is not None
            if (
                is_function
                and variable is not None
                and len({*map(name_of, (variable, *parameters, *factor.args))}) == 1
            ):
                self.check_constants([body], (), variable)
            elif self._is_about(factor, self.unscaled):
                raise Unprovable

    def _is_about(self, relation: Any, names: set[Hashable]) -> bool:
        return not names.isdisjoint(self._reached(_names(relation)))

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
            body = self.put_in(body)
            if parameters and any(hides(part, parameter) for part in parts(body) for parameter in parameters):
                raise Unprovable
            self.meanings[name] = unified(body, *parameters)
        return self.meanings[name]

    def put_in(self, expr: Any) -> Any:
        for binder in filter(binds, parts(expr)):
            is_slope = isinstance(binder, sympy.Derivative)
            fixed = self.written.keys() | (set() if is_slope else self._reached(_names(*self.where)))
            if not fixed.isdisjoint(map(name_of, bound_variables(binder))):
                raise Unprovable
        return rewritten(expr, self._put_in_one)

    def _put_in_one(self, part: Any) -> Any:
        if binds(part):
            check_binders(part)
            if any(hides(inner, variable) for variable in bound_variables(part) for inner in parts(part.args[0])):
                raise Unprovable
        if isinstance(part, sympy.Derivative):
            return derivative(*part.args)
        if isinstance(part, sympy.Subs) and not contains(part.args[0], sympy.Derivative):
            body, old, new = unified(*part.args)
            return keeping(replaced(body, dict(zip(old, new, strict=True))), *new)
        if (name := name_of(part)) not in self.written:
            return part
        body, *parameters = self._meaning(name)
        if len(parameters) != len(part.args) or part.is_Dummy:
            raise Unprovable
        values = {old: new for old, new in zip(parameters, part.args, strict=True) if old != new}
        return keeping(replaced(body, values), *values.values()) if values else body
