"""Whether one formula is a positive constant times another."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy

from exactbeta.derivation.check.as_printed import as_meant, rounded_float
from exactbeta.derivation.check.checker import Finding, judge
from exactbeta.derivation.check.definitions import OUT_OF_REACH
from exactbeta.exact import equality
from exactbeta.exact.proof import claims_of, domain, within_ranges
from exactbeta.exact.unevaluated import is_theta, replaced, times, unified


def judge_proportional(lhs: Any, rhs: Any, where: Sequence[Any] = (), almost: bool = True) -> Finding:
    """f ∝ g, as functions of θ or else of their only symbol: f(θ) g(t) = f(t) g(θ) at a t where both are positive."""
    with suppress(*OUT_OF_REACH):
        lhs, rhs, *where = unified(*map(as_meant, (lhs, rhs, *where)))
        if (rounded := rounded_float(lhs, rhs, *where)) is not None:
            return Finding("undecided", rounded=rounded)
        symbols = lhs.free_symbols | rhs.free_symbols
        variables = list(filter(is_theta, symbols)) or list(symbols)
        if len(variables) > 1 or not all(is_theta(x) or x in rhs.free_symbols for x in variables):
            return Finding("undecided")
        x = variables[0] if variables else sympy.Dummy()
        facts = within_ranges(domain([lhs, rhs], where), lhs, rhs)
        stated = [claim for relation in where for claim in claims_of(relation)]
        for t in equality.inner_points(lhs, rhs, x, stated):
            f, g = (replaced(side, {x: t}) for side in (lhs, rhs))
            # A point that is in range only for some values of the other symbols would leave the rest unclaimed.
            is_in_range = all(facts.shows(kind, replaced(formula, {x: t})) for kind, formula in facts.claims)
            if is_in_range and sympy.check_assumptions(t, x) and facts.is_positive(g):
                if facts.is_nonpositive(f):
                    return Finding("refuted", (f, g), {})
                finding = judge(times(lhs, g), times(f, rhs), where, almost)
                if finding.verdict != "proved" or facts.is_positive(f):
                    return finding
                return Finding("undecided", needs=(sympy.Gt(f, 0, evaluate=False),))
    return Finding("undecided")
