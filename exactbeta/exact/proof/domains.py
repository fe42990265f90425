"""Where a statement is claimed: what the way that it is written says about its symbols."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sympy
from sympy.concrete.expr_with_intlimits import ExprWithIntLimits

from exactbeta.errors import Unprovable
from exactbeta.exact.proof.facts import Claim, Facts, claims_of, gamma_arguments
from exactbeta.exact.unevaluated import ONE, Power, binds, bound_variables, identity_of, is_plain, minus, parts, plus

# Off the real line, these have poles or have no value.
_OF_REALS = sympy.atan, sympy.tanh, sympy.Min, sympy.Max, sympy.Heaviside, sympy.floor, sympy.ceiling
_OPERATIONS = sympy.Add, sympy.Mul, sympy.Pow, sympy.Function, sympy.Min, sympy.Max
_INCOMPLETE = sympy.betainc, sympy.betainc_regularized
_OF_SHAPES = sympy.beta, sympy.loggamma, *_INCOMPLETE


def domain(exprs: Iterable[Any], where: Iterable[Any] = (), start: Facts | None = None) -> Facts:
    """The relations `where`, with no division by zero and every B in its range.

    Statements that share a `start` share their work.
    """
    exprs = list(exprs)
    stated = [claim for relation in where for claim in claims_of(relation)]
    facts = (start or Facts()).given([*stated, *_assumed(*exprs)])
    poles = [x for x in _gammas(*exprs) if facts.is_whole(x)]  # Γ of a whole number is positive or at a pole
    facts = facts.given(("positive", x) for x in poles)
    if not facts.is_consistent():
        raise Unprovable
    return facts


def range_of(part: Any) -> list[Claim]:
    """What is enough for a part to have a value, given that its arguments have one."""
    if isinstance(part, sympy.Pow | Power):
        base, exponent = part.args  # assumptions don't count, as they may be a bound variable's
        return [] if not exponent.free_symbols and exponent.is_nonnegative else [("nonzero", base)]
    if isinstance(part, _INCOMPLETE):
        gaps = [gap for end in part.args[2:] for gap in (end, minus(ONE, end))]
        return [*(("positive", shape) for shape in part.args[:2]), *(("nonnegative", gap) for gap in gaps)]
    if isinstance(part, sympy.log | sympy.loggamma):
        return [("positive", x) for x in part.args]
    if isinstance(part, sympy.Piecewise) and part.args[-1].args[1] is not sympy.true:
        return [("nonzero", sympy.Piecewise(*((ONE, pair.args[1]) for pair in part.args), evaluate=False))]
    is_polynomial = isinstance(part, sympy.binomial | sympy.RisingFactorial) and Facts().is_whole(part.args[1])
    return [] if is_polynomial else [("positive", x) for x in gamma_arguments(part)]


def _assumed(*exprs: Any) -> Iterator[Claim]:
    """What a proof may take from the ranges: only what is needed for a value, and not just enough for one."""
    for part in always_taken(*exprs):
        if isinstance(part, _OF_SHAPES):
            yield from (claim for claim in range_of(part) if claim[0] == "positive")
        elif isinstance(part, sympy.Pow | Power) and part.args[1].is_Rational:
            yield from range_of(part)


def in_limits(*exprs: Any) -> list[Any]:
    """The limits of every sum and product."""
    series: list[Any] = [part for part in parts(*exprs) if isinstance(part, ExprWithIntLimits)]
    return [end for each in series for limit in each.args[1:] for end in limit[1:]]


def counts(exprs: Sequence[Any], where: Sequence[Any]) -> list[Any]:
    """Relations for the free symbols with no assumptions that a limit is made of, as in n, 2n or N - z, but not ⌊x⌋.

    Each is whole and, unless `where` has a relation in it alone, not negative.
    """

    def terms(end: Any) -> list[Any]:
        is_multiple = end.is_Mul and len(end.args) == 2 and end.args[0].is_Integer
        return [term for arg in end.args for term in terms(arg)] if end.is_Add or is_multiple else [end]

    symbols = [term for end in in_limits(*exprs, *where) for term in terms(end) if is_plain(term)]
    if not symbols:
        return []
    bound = {identity_of(x) for binder in filter(binds, parts(*exprs, *where)) for x in bound_variables(binder)}
    free = [symbol for symbol in dict.fromkeys(symbols) if identity_of(symbol) not in bound]
    whole = [sympy.Contains(symbol, sympy.S.Integers, evaluate=False) for symbol in free]
    return unless_described([*whole, *(sympy.Ge(symbol, 0, evaluate=False) for symbol in free)], where)


def unless_described(counted: Sequence[Any], where: Sequence[Any]) -> list[Any]:
    """The relations for some counts, without the sign of any that has a relation of its own."""
    described = [set(map(identity_of, relation.free_symbols)) for relation in where] if counted else []
    return [each for each in counted if not (each.is_Relational and {identity_of(each.lhs)} in described)]


def off_poles(part: Any, facts: Facts) -> Iterator[Claim]:
    """What must be shown of a part that has poles where nothing written divides by zero."""
    if isinstance(part, sympy.RisingFactorial | sympy.FallingFactorial):
        start, count = part.args
        if not (facts.is_whole(count) and facts.is_nonnegative(count)):
            yield "positive", plus([start, count if isinstance(part, sympy.RisingFactorial) else ONE])
    elif isinstance(part, sympy.binomial):
        top, bottom = part.args
        if facts.is_whole(top) and not facts.is_whole(bottom):
            yield "nonnegative", top
    elif isinstance(part, sympy.polygamma):
        yield "positive", part.args[1]
    elif isinstance(part, sympy.catalan):
        yield "positive", plus([part.args[0], sympy.S.Half])
    elif isinstance(part, _OF_REALS) and not all(facts.is_real(x) for x in parts(*part.args) if _may_leave_reals(x)):
        yield "positive", sympy.S.Zero  # which can't be shown


def _may_leave_reals(part: Any) -> bool:
    is_root = isinstance(part, sympy.Pow | Power) and not part.args[1].is_Integer
    return is_root or isinstance(part, sympy.log | sympy.asin | sympy.acos | sympy.loggamma)


def within_ranges(facts: Facts, *exprs: Any) -> Facts:
    """The facts, with every Γ at a positive argument, if that can be.

    Γ has values elsewhere too, so this serves only to show that integrals converge, and never in algebra.
    """
    ranged = facts.given([*_assumed(*exprs), *(("positive", x) for x in _gammas(*exprs))])
    return ranged if ranged is facts or ranged.is_consistent() else facts


def _gammas(*exprs: Any) -> Iterator[Any]:
    for part in always_taken(*exprs):
        if isinstance(part, sympy.gamma | sympy.factorial) and not part.args[0].is_Rational:
            yield from gamma_arguments(part)


@sympy.cacheit  # type: ignore[untyped-decorator]
def always_taken(*exprs: Any) -> tuple[Any, ...]:
    """The parts that are worked out at every value: none in a case or a sum, and none that holds a bound variable."""
    found: list[Any] = []
    seen, pending = set(), list(exprs)
    while pending:
        node = pending.pop()
        if not node.args or node in seen:
            continue
        seen.add(node)
        if isinstance(node, sympy.Integral):
            variables = {limit[0] for limit in node.args[1:]}
            found += [part for part in always_taken(node.args[0]) if variables.isdisjoint(parts(part))]
        elif isinstance(node, _OPERATIONS) and not binds(node):
            found.append(node)
            pending += () if isinstance(node, sympy.Piecewise) else node.args
    return tuple(found)
