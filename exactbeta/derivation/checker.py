"""Judging steps on their two sides.

Nothing here comes from the model. A proof is exact algebra (`identity`) on integrals that `calculus` has put in closed
form. Certified numerics are used only to find a point at which the sides differ.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from exactbeta import limits
from exactbeta.derivation.calculus import factors_of, integrated
from exactbeta.derivation.expressions import Entry, negative, plus, times
from exactbeta.errors import ExactBetaError
from exactbeta.exact import Exact, equality, identity, theta
from exactbeta.exact.floats import TYPED_DIGITS
from exactbeta.exact.proofs.forms import Unprovable
from exactbeta.exact.proofs.reader import identity_of
from exactbeta.exact.proofs.trees import binds, contains, limited, parts, replaced, rewritten
from exactbeta.exact.values import SUMMED_TERMS

if TYPE_CHECKING:
    from exactbeta.derivation.steps import Step

Verdict = Literal["given", "proved", "refuted", "undecided"]
LISTED = 24  # the most entries of a table that are judged one by one
# sympy raises ValueError on printing a very long integer, even into the message of another error.
OUT_OF_REACH = Unprovable, ExactBetaError, RecursionError, ValueError


class Finding(NamedTuple):
    """A verdict. A refuted claim comes with its sides in closed form, and a point at which they differ."""

    verdict: Verdict
    sides: tuple[Any, ...] = ()
    point: equality.Point | None = None


def findings(steps: Iterable["Step"]) -> Iterator[Finding]:
    definitions = _Definitions()
    for step in steps:
        if definitions.note(step):
            yield Finding("given")
        else:
            yield judge(step.lhs, step.rhs, definitions)


def judge(lhs: Any, rhs: Any, definitions: "_Definitions | None" = None) -> Finding:
    """Prove or refute lhs = rhs."""
    definitions = definitions or _Definitions()
    with suppress(*OUT_OF_REACH):
        sides = _differentiated_if_indefinite(*_unified(definitions.put_in(lhs), definitions.put_in(rhs)))
        finding = _judge_closed(*(rewritten(side, definitions.closed) for side in sides))
        if finding.verdict != "proved" or not any(map(_is_rounded, parts(*sides))):
            return finding
    return Finding("undecided")


def _judge_closed(lhs: Any, rhs: Any) -> Finding:
    if identity.is_zero(plus([lhs, negative(rhs)])):
        return Finding("proved")
    entries = [part for part in parts(lhs, rhs) if isinstance(part, Entry)]
    if not entries:
        sides = rewritten(lhs, _in_blocks), rewritten(rhs, _in_blocks)
        point = equality.counterexample(*sides)
        return Finding("undecided") if point is None else Finding("refuted", sides, point)
    index, count = entries[0].args[0], entries[0].size
    if not index.is_Symbol:
        raise Unprovable
    proved = count <= LISTED
    for i in range(1, min(count, LISTED) + 1):
        finding = _judge_closed(*(replaced(side, {index: sympy.Integer(i)}) for side in (lhs, rhs)))
        if finding.verdict == "refuted":
            return finding
        proved &= finding.verdict == "proved"
    return Finding("proved" if proved else "undecided")


def _in_blocks(part: Any) -> Any:
    """A sum over a large grid, as sums that are each short enough to be evaluated."""
    if isinstance(part, sympy.Sum) and len(part.args) == 2 and not part.free_symbols:
        index, first, last = part.limits[0]
        if first.is_Integer and last.is_Integer and SUMMED_TERMS < last - first < limits.COMPONENTS:
            starts = range(int(first), int(last) + 1, SUMMED_TERMS)
            return plus(limited(sympy.Sum, part.args[0], (index, i, min(i + SUMMED_TERMS - 1, last))) for i in starts)
    return part


def _is_rounded(part: Any) -> bool:
    """Whether this is a float with more digits than anyone types, which is an approximation and so proves nothing."""
    return part.is_Float and Exact(part) != Exact(part).digits(TYPED_DIGITS)


def _name(part: Any) -> Hashable | None:
    return identity_of(part) if part.is_Symbol else part.name if isinstance(part, AppliedUndef) else None


def _unified(*exprs: Any) -> tuple[Any, ...]:
    """Symbols of one name are printed alike, so they are made one symbol."""
    symbols = [part for part in parts(*exprs) if part.is_Symbol]
    chosen = {_name(symbol): symbol for symbol in sorted(symbols, key=lambda symbol: len(symbol.assumptions0))}
    if len(chosen) == len(symbols):
        return exprs
    return tuple(rewritten(expr, lambda part: chosen[_name(part)] if part.is_Symbol else part) for expr in exprs)


def _differentiated_if_indefinite(*sides: Any) -> tuple[Any, ...]:
    """∫ f dx = F says that f is the derivative of F."""
    for one, other in (sides, sides[::-1]):
        indefinite = isinstance(one, sympy.Integral) and len(one.args) == 2 and len(one.args[1]) == 1
        if indefinite and not contains(other, sympy.Integral):
            return one.args[0], _derivative(other, one.args[1][0])
    return sides


def _derivative(expr: Any, *variables: Any) -> Any:
    if contains(expr, sympy.Piecewise, Entry, sympy.floor, sympy.ceiling):
        raise Unprovable  # sympy would pass over the jumps
    return sympy.diff(expr, *variables)


class _Definitions:
    """The names that the steps so far have used, and what the defined ones stand for."""

    def __init__(self) -> None:
        self.used: set[Hashable] = {theta.name}
        self.meanings: dict[Hashable, tuple[Any, ...] | None] = {}  # a body, then its parameters
        self.integrals: dict[Any, Any] = {}

    def note(self, step: "Step") -> bool:
        """Take note of the step's names, and say whether it defines a new one."""
        self.used.update(map(_name, parts(step.rhs, *step.lhs.args)))
        name, parameters = _name(step.lhs), step.lhs.args
        free = {_name(x) for x in parameters if x.is_Symbol} - self.meanings.keys()
        defines = bool(step.given) and name is not None and name not in self.used and len(free) == len(parameters)
        self.used.add(name)
        if defines:
            meaning = None
            with suppress(*OUT_OF_REACH):
                meaning = _unified(self.put_in(step.rhs), *parameters)
            self.meanings[name] = meaning
        return defines

    def put_in(self, expr: Any) -> Any:
        for binder in filter(binds, parts(expr)):
            if any(_name(x) in self.meanings for x in getattr(binder, "variables", binder.args[1:2])):
                raise Unprovable
        return rewritten(expr, self._meaning)

    def _meaning(self, part: Any) -> Any:
        if isinstance(part, sympy.Derivative):
            body, *variables = _unified(*part.args)
            return _derivative(body, *variables)
        if (name := _name(part)) not in self.meanings:
            return part
        meaning = self.meanings[name]
        if meaning is None or len(meaning) != 1 + len(part.args):
            raise Unprovable
        body, *parameters = meaning
        values = {old: new for old, new in zip(parameters, part.args, strict=True) if old != new}
        return replaced(body, values) if values else body

    def closed(self, part: Any) -> Any:
        """The node as the prover reads it: decimals as fractions, and integrals and sums over tables worked out."""
        if part.is_Float:
            return Exact(part).expr
        if not isinstance(part, sympy.Integral | sympy.Sum) or any(len(limit) != 3 for limit in part.limits):
            return part
        if part not in self.integrals:
            body = part.args[0]
            for limit in part.args[1:]:
                body = _integral(body, limit) if isinstance(part, sympy.Integral) else _sum(body, limit)
            self.integrals[part] = body
        return self.integrals[part]


def _integral(body: Any, limit: Any) -> Any:
    with suppress(Unprovable):
        return integrated(body, *limit)
    return limited(sympy.Integral, body, limit)


def _sum(body: Any, limit: Any) -> Any:
    index, first, last = limit
    sizes = [part.size for part in parts(body) if isinstance(part, Entry)]
    if sizes and first.is_Integer and last.is_Integer and 1 <= first <= last <= min(sizes):
        constants = [factor for factor in factors_of(body) if index not in parts(factor)]
        term = times(*(factor for factor in factors_of(body) if factor not in constants))
        return times(*constants, plus(replaced(term, {index: sympy.Integer(i)}) for i in range(first, last + 1)))
    return limited(sympy.Sum, body, limit)
