"""Where a counterexample may lie, and when one that is found can be trusted."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import sympy

from exactbeta import limits
from exactbeta.exact.proof import Claim, Facts, always_taken, gamma_arguments, in_limits, range_of
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Entry,
    Power,
    contains,
    identity_of,
    is_plain,
    is_theta,
    limited,
    minus,
    over,
    parts,
    plus,
    replaced,
    rewritten,
    times,
)


def may_refute(lhs: Any, rhs: Any, facts: Facts, almost: bool) -> bool:
    """Whether sides that differ at some point are sure to differ at one that counts."""
    is_single_point = almost and _has_hidden_cut(facts, lhs, rhs)
    return not (is_single_point or _has_hidden_gamma(lhs, rhs, facts) or _has_hidden_term(lhs, rhs, facts))


def _has_hidden_term(lhs: Any, rhs: Any, facts: Facts) -> bool:
    """Whether a sum or product that may be empty has a term whose range depends on a variable of an outer one."""
    free = sympy.Tuple(lhs, rhs).free_symbols
    for series in (part for part in parts(lhs, rhs) if isinstance(part, sympy.Sum | sympy.Product)):
        term, *ranges = cast(Any, series.args)
        for depth, (_, first, last) in enumerate(ranges, 1):
            outer = limited(series.func, term, *ranges[:depth]).free_symbols - free
            operands = (operand for part in parts(term) for _, operand in range_of(part))
            if outer and not facts.is_nonnegative(minus(last, first)) and any(outer & x.free_symbols for x in operands):
                return True
    return False


def _has_hidden_gamma(lhs: Any, rhs: Any, facts: Facts) -> bool:
    """Whether a Γ in a sum or a case may have a negative argument, at which it has a value and is out of range."""
    series: list[Any] = [part for part in parts(lhs, rhs) if isinstance(part, sympy.Sum | sympy.Product)]
    facts = facts.given(("whole", limit[0]) for each in series for limit in each.args[1:])
    for part in set(parts(lhs, rhs)).difference(always_taken(lhs, rhs)):
        is_polynomial = isinstance(part, sympy.binomial | sympy.RisingFactorial) and facts.is_whole(part.args[1])
        arguments = () if is_polynomial or isinstance(part, sympy.beta) else gamma_arguments(part)
        if not all(facts.is_whole(x) or facts.is_positive(x) for x in arguments):
            return True
    return False


def ranges_inside(*sides: Any) -> Iterator[Claim]:
    """Where the constants and limits of a sum, product or integral have a value, which its closed form may hide."""
    free = sympy.Tuple(*sides).free_symbols
    binders = (part for part in parts(*sides) if isinstance(part, sympy.Sum | sympy.Product | sympy.Integral))
    for part in parts(*binders):
        for kind, operand in range_of(part):
            if operand.free_symbols <= free and not contains(operand, Entry):
                yield kind, operand


def ranges_in_cases(*sides: Any, at: dict[Any, Any]) -> Iterator[Claim]:
    """What must be so for the cases that may be taken at this point to have a value."""
    for cases in (part for part in parts(*sides) if isinstance(part, sympy.Piecewise)):
        for part in parts(replaced(cases, at)):
            yield from range_of(part)
            yield from (("positive", x) for x in gamma_arguments(part))


def ranges_gained(sides: Sequence[Any], values: Sequence[Any]) -> set[Claim]:
    """What is enough for the sides' values at a point to exist, apart from the parts that they share with the sides."""
    return {claim for part in set(parts(*values)).difference(parts(*sides)) for claim in range_of(part)}


def usual_counts(formulas: Sequence[Any], definitions: Sequence[Any]) -> Iterator[Claim]:
    """A symbol with no assumptions anywhere in a limit may have been meant as a count, even where no proof says so."""
    names = set(map(identity_of, filter(is_plain, parts(*in_limits(*formulas, *definitions)))))
    for symbol in sympy.Tuple(*formulas).free_symbols:
        if identity_of(symbol) in names and is_plain(symbol):
            yield from (("whole", symbol), ("nonnegative", symbol))


def _has_hidden_cut(facts: Facts, *sides: Any) -> bool:
    """Whether a side may jump at a θ that is not written out, so that a counterexample may be just that point."""

    def is_hidden(part: Any) -> bool:
        if part.is_Relational:
            is_written_out = any(x.is_Symbol and not y.free_symbols for x, y in (part.args, part.args[::-1]))
            return _has_theta(part) and not is_written_out
        if isinstance(part, sympy.Pow | Power):  # 0^x jumps at 0
            return _has_theta(part.args[1]) and not facts.is_positive(part.args[0])
        is_count = isinstance(part, sympy.binomial | sympy.RisingFactorial | sympy.FallingFactorial)
        return is_count and _has_theta(part.args[1])

    return any(map(is_hidden, parts(*sides)))


def _has_theta(expr: Any) -> bool:
    return any(map(is_theta, expr.free_symbols))


def is_evaluable(claim: Claim) -> bool:
    """A divisor that holds an integral is checked in its closed form, as the sides are evaluated."""
    return claim[0] != "nonzero" or not contains(claim[1], sympy.Integral, sympy.Product, sympy.Sum)


def evaluable(part: Any) -> Any:
    """A sum in blocks that are short enough to evaluate, with binomial coefficients that hold for any top.

    A logarithm is left with no value at 0, where the engine's is -∞.
    """
    if isinstance(part, sympy.log):
        return plus([part, times(ZERO, over(ONE, part.args[0]))])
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
