"""Judging steps on their two sides.

Nothing here comes from the model. A proof is exact algebra (`identity`) on integrals and sums that have been put in
closed form. Certified numerics are used only to find a point at which the sides differ.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import sympy

from exactbeta import limits
from exactbeta.derivation.calculus import factors_of
from exactbeta.derivation.definitions import OUT_OF_REACH, Definitions, derivative, unified
from exactbeta.derivation.expressions import Entry, negative, over, plus, times
from exactbeta.derivation.sums import CLOSED
from exactbeta.exact import Exact, equality, identity
from exactbeta.exact.floats import TYPED_DIGITS
from exactbeta.exact.proofs.forms import Unprovable
from exactbeta.exact.proofs.trees import contains, height, limited, parts, rebuilt, replaced, rewritten

if TYPE_CHECKING:
    from exactbeta.derivation.steps import Step

Verdict = Literal["given", "proved", "refuted", "undecided"]
LISTED = 24  # the most entries of a table that are judged one by one
LONG_BITS = 1000


class Finding(NamedTuple):
    """A verdict. A refuted claim comes with its sides in closed form, and a point at which they differ."""

    verdict: Verdict
    sides: tuple[Any, ...] = ()
    point: equality.Point | None = None


def findings(steps: Iterable["Step"]) -> Iterator[Finding]:
    judge = _Judge()
    for step in steps:
        defines = judge.definitions.note(step.lhs, step.rhs, step.given)
        yield Finding("given") if defines else judge(step.lhs, step.rhs)


def judge(lhs: Any, rhs: Any) -> Finding:
    """Prove or refute lhs = rhs."""
    return _Judge()(lhs, rhs)


class _Judge:
    def __init__(self) -> None:
        self.definitions = Definitions()
        self.worked_out: dict[Any, Any] = {}

    def __call__(self, lhs: Any, rhs: Any) -> Finding:
        with suppress(*OUT_OF_REACH):
            sides = _differentiated_if_indefinite(*unified(*map(self.definitions.put_in, (lhs, rhs))))
            finding = _judge_closed(*(rewritten(side, self._closed) for side in sides))
            if finding.verdict != "proved" or not any(map(_is_rounded, parts(*sides))):
                return finding
        return Finding("undecided")

    def _closed(self, part: Any) -> Any:
        """The node as the prover reads it: decimals as fractions, and integrals, sums and products worked out."""
        if part.is_Float:
            return Exact(part).expr
        if type(part) not in CLOSED or any(len(limit) != 3 for limit in part.limits):
            return part
        if part not in self.worked_out:
            body = part.args[0]
            for limit in part.args[1:]:
                body = CLOSED[type(part)](body, *limit)
            self.worked_out[part] = body
        return self.worked_out[part]


def _judge_closed(lhs: Any, rhs: Any) -> Finding:
    difference = plus([lhs, negative(rhs)])
    long = any(height(part) > LONG_BITS for part in parts(difference))
    if identity.is_zero(difference) or (long and identity.is_zero(_with_fractions(difference))):
        return Finding("proved")
    entries = [part for part in parts(lhs, rhs) if isinstance(part, Entry)]
    if not entries:
        sides = rewritten(lhs, _evaluable), rewritten(rhs, _evaluable)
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


def _with_fractions(expr: Any) -> Any:
    """Constants as fractions where they are rational, to meet a fraction that is too long to reach by recurrences."""
    if not expr.free_symbols and isinstance(expr, sympy.Expr):
        with suppress(*OUT_OF_REACH):
            if (fraction := Exact(expr).expr).is_Rational:
                return fraction
    if expr.is_Mul:
        formulas, numbers = sympy.sift(factors_of(expr), lambda factor: bool(factor.free_symbols), binary=True)
        if formulas:
            return times(_with_fractions(times(*numbers)), *map(_with_fractions, formulas))
    return rebuilt(expr, [_with_fractions(arg) if arg.args else arg for arg in expr.args])


def _evaluable(part: Any) -> Any:
    """A sum in blocks that are short enough to evaluate, with binomial coefficients that hold for any top."""
    if not isinstance(part, sympy.Sum) or len(part.args) > 2:
        return part
    (index, first, last), size = part.limits[0], limits.SUMMED_TERMS

    def falling(node: Any) -> Any:
        if not isinstance(node, sympy.binomial) or node.args[0] == last or index not in parts(node):
            return node
        return over(sympy.ff(*node.args, evaluate=False), sympy.factorial(node.args[1], evaluate=False))

    body = rewritten(part.args[0], falling)
    ends: list[Any] = [(first, last)]
    if first.is_Integer and last.is_Integer and size <= last - first < limits.COMPONENTS and not part.free_symbols:
        ends = [(i, min(i + size - 1, last)) for i in range(int(first), int(last) + 1, size)]
    return plus(limited(sympy.Sum, body, (index, *pair)) for pair in ends)


def _is_rounded(part: Any) -> bool:
    """Whether this is a float with more digits than anyone types, which is an approximation and so proves nothing."""
    return part.is_Float and Exact(part) != Exact(part).digits(TYPED_DIGITS)


def _differentiated_if_indefinite(*sides: Any) -> tuple[Any, ...]:
    """∫ f dx = F says that f is the derivative of F."""
    for one, other in (sides, sides[::-1]):
        indefinite = isinstance(one, sympy.Integral) and len(one.args) == 2 and len(one.args[1]) == 1
        if indefinite and not contains(other, sympy.Integral):
            return one.args[0], derivative(other, one.args[1][0])
    return sides
