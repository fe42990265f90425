"""Where a statement is claimed: what the way that it is written says about its symbols."""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy
from sympy.concrete.expr_with_intlimits import ExprWithIntLimits

from exactbeta.errors import Unprovable
from exactbeta.exact.proof.facts import Claim, Facts, claims_of, gamma_arguments
from exactbeta.exact.unevaluated import ONE, Power, binds, bound_variables, is_plain, parts, plus

# Off the real line, these have poles or have no value.
_OF_REALS = sympy.atan, sympy.tanh, sympy.Min, sympy.Max, sympy.Heaviside, sympy.floor, sympy.ceiling
_OPERATIONS = sympy.Add, sympy.Mul, sympy.Pow, sympy.Function, sympy.Min, sympy.Max


def domain(exprs: Iterable[Any], where: Iterable[Any] = (), start: Facts | None = None) -> Facts:
    """The relations `where`, with no division by zero and every B in its range.

    A symbol with no assumptions in the limits of a sum or product is a count. Statements that share a `start`
    share their work.
    """
    exprs = list(exprs)
    sums: list[Any] = [part for part in parts(*exprs) if isinstance(part, ExprWithIntLimits)]
    binders = filter(binds, parts(*exprs)) if sums else ()
    bound = {variable for binder in binders for variable in bound_variables(binder)}
    ends = parts(*(end for each in sums for limit in each.args[1:] for end in limit[1:]))
    counts = [end for end in ends if is_plain(end) and end not in bound]
    claims: list[Claim] = [(kind, count) for count in counts for kind in ("whole", "nonnegative")]
    stated = [claim for relation in where for claim in claims_of(relation)]
    facts = (start or Facts()).given([*stated, *claims, *written(*exprs)])
    poles = [x for x in _gammas(*exprs) if facts.is_whole(x)]  # Γ of a whole number is positive or at a pole
    facts = facts.given(("positive", x) for x in poles)
    if not facts.is_consistent():
        raise Unprovable
    return facts


def written(*exprs: Any) -> Iterator[Claim]:
    """What must be so for the formulas to have a value."""
    for part in always_taken(*exprs):
        if isinstance(part, sympy.beta | sympy.loggamma | sympy.betainc | sympy.betainc_regularized):
            yield from (("positive", shape) for shape in part.args[:2])
        elif isinstance(part, sympy.Pow | Power) and part.args[1].is_Rational and part.args[1].p < 0:
            yield "nonzero", part.args[0]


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
    ranged = facts.given([*written(*exprs), *(("positive", x) for x in _gammas(*exprs))])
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
