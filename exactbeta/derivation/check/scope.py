"""The facts at one place in a statement, and the side conditions that rules have needed there."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import sympy

from exactbeta.errors import Unprovable
from exactbeta.exact.proof import Claim, ClaimKind, Facts, within_ranges
from exactbeta.exact.unevaluated import minus, parts


class Scope:
    """A rule states each side condition with `need`. One that is not shown is kept, and the step is not proved."""

    def __init__(self, facts: Facts, needs: list[Claim], bound: frozenset[Any] = frozenset()) -> None:
        self.facts, self.needs, self.bound = facts, needs, bound

    def need(self, kind: ClaimKind, *formulas: Any) -> None:
        for formula in formulas:
            if not self.facts.shows(kind, formula):
                if not self.bound.isdisjoint(parts(formula)) or self.facts.number(formula) is not None:
                    raise Unprovable
                self.needs.append((kind, formula))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Try a rule. One that does not apply leaves no need behind."""
        before = len(self.needs)
        try:
            yield
        except Unprovable:
            del self.needs[before:]

    def given(self, claims: Iterable[Claim]) -> "Scope":
        return Scope(self.facts.given(claims), self.needs, self.bound)

    def taking(self, *formulas: Any) -> "Scope":
        """The scope in which these formulas are worked out, so are in their range."""
        return Scope(within_ranges(self.facts, *formulas), self.needs, self.bound)

    def between(self, variable: Any, lo: Any, hi: Any, closed: bool) -> "Scope":
        """The scope of a variable that runs from lo to hi, or from hi to lo."""
        if not self.facts.is_nonnegative(minus(hi, lo)):
            lo, hi = hi, lo
        kind: ClaimKind = "nonnegative" if closed else "positive"
        is_ordered = self.facts.is_nonnegative(minus(hi, lo))
        claims = [(kind, minus(variable, lo)), (kind, minus(hi, variable))] if is_ordered else []
        return Scope(self.facts.given(claims), self.needs, self.bound | {variable})


def relation(claim: Claim, facts: Facts) -> Any:
    """A claim as people write it, with the constant on the right: A > 1."""
    kind, formula = claim
    if kind == "whole":
        return sympy.Contains(formula, sympy.S.Integers, evaluate=False)
    constant, rest = facts.tidied(formula).as_coeff_Add()
    rises, falls = {"positive": (sympy.Gt, sympy.Lt), "nonnegative": (sympy.Ge, sympy.Le)}.get(kind, (sympy.Ne,) * 2)
    if all(term.could_extract_minus_sign() for term in sympy.Add.make_args(rest)):
        return falls(-rest, constant, evaluate=False)
    return rises(rest, -constant, evaluate=False)
