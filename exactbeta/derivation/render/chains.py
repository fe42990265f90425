"""Steps as a textbook groups them: titled parts, each a chain of equalities or a table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple, Protocol

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.check import OUT_OF_REACH, Statement
from exactbeta.exact import Exact, theta
from exactbeta.exact.unevaluated import Entry, contains
from exactbeta.model import decimal, table_rows
from exactbeta.typeset import Notation, Table, is_decimal, scientific


class Explained(Statement, Protocol):
    """What a page reads of a step."""

    @property
    def reason(self) -> str: ...
    @property
    def part(self) -> str: ...
    @property
    def labels(self) -> Sequence[str]: ...


class Solution(Protocol):
    """What a page reads of a derivation."""

    @property
    def steps(self) -> Sequence[Explained]: ...
    @property
    def title(self) -> str: ...
    @property
    def conclusion(self) -> str: ...
    @property
    def notation(self) -> Notation: ...


class Line(NamedTuple):
    """A step, with no left side where it carries on from the line before."""

    lhs: Any
    sign: str
    rhs: Any
    decimal: str | None
    where: Sequence[Any]
    reason: str


Chain = list[Line]


def sign_of(step: Statement) -> str:
    return "∝" if step.proportional else "="


def decimal_of(value: Any, notation: Notation) -> str | None:
    """A number to four digits, unless it reads as easily as that already."""
    is_short = value.is_Rational and 10**4 % value.q == 0 and abs(value) < 10**9
    if is_short or (value.is_Rational and notation.decimals and is_decimal(value)):
        return None
    with suppress(*OUT_OF_REACH):
        if not (contains(value, AppliedUndef, sympy.Integral, sympy.Float, Entry) or value.free_symbols):
            return scientific(decimal(Exact(value)))
    return None


def _carries_on(before: Explained, step: Explained) -> bool:
    """After ∝, a bare = would equate the two right sides."""
    return before.lhs == step.lhs and (step.proportional or not before.proportional)


def _chain(steps: Sequence[Explained], notation: Notation) -> Chain:
    lines = []
    for i, step in enumerate(steps):
        is_last = i == len(steps) - 1 or steps[i + 1].lhs != step.lhs
        is_value = is_last and not (step.given or step.proportional or theta in step.lhs.args)
        lhs = None if i and _carries_on(steps[i - 1], step) else step.lhs
        value = decimal_of(step.rhs, notation) if is_value else None
        lines.append(Line(lhs, sign_of(step), step.rhs, value, step.where, step.reason))
    return lines


def _table(columns: Sequence[Explained], notation: Notation) -> Table:
    """Each step is a column: its reason is the heading, and its right side holds the entries."""
    heading, *labels = columns[0].labels
    values = {step.reason: [Exact(entry) for entry in step.rhs.args[1]] for step in columns}
    return Table("", (heading, *values), table_rows(labels, values, notation))


def blocks(solution: Solution) -> Iterator[tuple[str, Chain | Table]]:
    """Each chain or table, with the heading of the part that it begins, if any."""
    for heading, part in groupby(solution.steps, lambda step: step.part):
        for is_table, steps in groupby(part, lambda step: bool(step.labels) and isinstance(step.rhs, Entry)):
            yield heading, (_table if is_table else _chain)(list(steps), solution.notation)
            heading = ""
