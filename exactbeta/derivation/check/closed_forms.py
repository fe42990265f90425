"""A side of a step with its integrals, sums and products put in closed form, and every side condition noted."""

from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits

from exactbeta.derivation.check.dropped_parts import keeping
from exactbeta.derivation.check.scope import Scope
from exactbeta.derivation.check.sums import CLOSED
from exactbeta.errors import Unprovable
from exactbeta.exact.proof import always_taken, claims_of, is_readable, off_poles
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Entry,
    bound_variables,
    contains,
    factors_of,
    limited,
    minus,
    parts,
    plus,
    rebuilt,
    replaced,
    times,
)


class Closer:
    """It remembers what it has worked out, since one definition is put into many steps."""

    def __init__(self) -> None:
        self._done: dict[Any, tuple[Any, list[Any]]] = {}

    def closed(self, expr: Any, scope: Scope) -> Any:
        if not is_readable(expr) and type(expr) not in CLOSED:
            raise Unprovable  # it may be infinite, and a rule could drop it unseen
        if isinstance(expr, ExprWithLimits):
            return self._remembered(expr, scope)
        if isinstance(expr, sympy.Piecewise) and contains(expr, ExprWithLimits):
            return rebuilt(expr, [self._case(pair, scope) for pair in expr.args])
        if not expr.args or (isinstance(expr, Entry) and not contains(expr, ExprWithLimits)):
            return expr
        closed = rebuilt(expr, [self.closed(arg, scope) for arg in expr.args])
        for kind, formula in off_poles(closed, scope.facts):
            scope.need(kind, formula)
        return closed

    def _case(self, pair: Any, scope: Scope) -> Any:
        branch, condition = pair.args
        inside = scope.given(claims_of(condition)).taking(branch)
        return rebuilt(pair, [self.closed(branch, inside), self.closed(condition, scope)])

    def _remembered(self, expr: Any, scope: Scope) -> Any:
        key = expr, frozenset(scope.facts.claims)
        if key not in self._done:
            own = Scope(scope.facts, [], scope.bound)
            # A rule may drop a part that varies with an outer variable, and nothing else would see its range.
            outer = [part for part in always_taken(expr.args[0]) if _is_outer(part, expr, scope)]
            self._done[key] = keeping(self._worked_out(expr, own), *outer), own.needs
        closed, needs = self._done[key]
        scope.needs += needs
        return closed

    def _worked_out(self, expr: Any, scope: Scope) -> Any:
        body, *inner, limit = expr.args
        if len(limit) != 3:
            raise Unprovable
        lo, hi = (self.closed(end, scope) for end in limit[1:])
        is_integral = isinstance(expr, sympy.Integral)
        if not is_integral:
            scope.need("whole", lo, hi)
        elif not (scope.facts.is_real(lo) and scope.facts.is_real(hi)):
            raise Unprovable
        # The variable gets a new name, so that nothing known about the old one is taken to hold between the limits.
        x = sympy.Dummy(limit[0].name, integer=None if is_integral else True)
        body = replaced(limited(expr.func, body, *inner) if inner else body, {limit[0]: x})
        if not contains(body, ExprWithLimits):
            return CLOSED[type(expr)](self.closed(body, scope), x, lo, hi, scope)
        inside = scope.between(x, lo, hi, closed=False) if is_integral else _over_terms(x, lo, hi, scope)
        body = self.closed(body, inside)
        swapped = _term_by_term(body, (x, lo, hi)) if is_integral else None
        closed = CLOSED[type(expr)](body, x, lo, hi, scope) if swapped is None else self.closed(swapped, scope)
        # 1 ≤ k ≤ n may have shown that n is positive. What follows from that says nothing of an empty range.
        start = lo if is_integral else lo - 1
        is_ordered = inside.facts.claims != scope.facts.claims
        if not is_ordered or scope.facts.shows("nonzero", minus(hi, start)):
            return closed
        empty = ONE if isinstance(expr, sympy.Product) else ZERO
        return sympy.Piecewise((empty, sympy.Eq(hi, start, evaluate=False)), (closed, True), evaluate=False)


def _is_outer(part: Any, binder: Any, scope: Scope) -> bool:
    symbols = part.free_symbols if scope.bound else set()
    return (
        bool(symbols & scope.bound)
        and symbols.isdisjoint(bound_variables(binder))
        and not contains(part, ExprWithLimits)
    )


def _term_by_term(body: Any, limit: tuple[Any, Any, Any]) -> Any:
    """∫ c Σ f as Σ ∫ c f, for a sum between two whole numbers. Each new integral has its own side conditions."""
    factors = factors_of(body)
    sums: list[Any] = [factor for factor in factors if isinstance(factor, sympy.Sum) and limit[0] in parts(factor)]
    if len(sums) != 1 or contains(sums[0], Entry):
        return None
    term, *inner, (index, first, last) = sums[0].args
    if not (first.is_Integer and last.is_Integer and first <= last):
        return None
    k = sympy.Dummy(index.name, integer=True)
    term = replaced(limited(sympy.Sum, term, *inner) if inner else term, {index: k})
    others = [factor for factor in factors if factor is not sums[0]]
    if len(others) != len(factors) - 1:
        return None
    return limited(sympy.Sum, limited(sympy.Integral, times(term, *others), limit), (k, first, last))


def _over_terms(k: Any, first: Any, last: Any, scope: Scope) -> Scope:
    """The scope of an index. With reversed limits it runs outside them."""
    is_forward = scope.facts.is_nonnegative(plus([minus(last, first), ONE]))
    claims: list[Any] = [("nonnegative", minus(k, first)), ("nonnegative", minus(last, k))] if is_forward else []
    return Scope(scope.facts.given(claims), scope.needs, scope.bound | {k})
