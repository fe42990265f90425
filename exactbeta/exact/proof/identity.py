"""Proofs that a formula is identically zero.

The algebra treats Γ as a meromorphic function, so it shows that two sides agree away from the poles. That carries
over to a pole by continuity, so a rising factorial or a binomial coefficient is opened only where it is continuous.
The work is counted and capped, so the answer is quick and is the same on every machine.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy

from exactbeta.errors import Unprovable
from exactbeta.exact.proof import constants
from exactbeta.exact.proof.domains import counts, domain
from exactbeta.exact.proof.facts import Claim, Facts
from exactbeta.exact.proof.normal_form import FARTHEST, Effort, Exhausted, Exponent
from exactbeta.exact.proof.reader import Reader, SymbolRange
from exactbeta.exact.unevaluated import check_binders, height, minus, parts, rewritten, unified

REACHES = 4, 64, FARTHEST  # most proofs need only a short reach, and a long one can bury them in terms
WORK, WORK_A_NODE, BITS_A_WORK = 120_000, 200, 5
LONG_BITS = 1000


def is_zero(expr: sympy.Expr, where: Iterable[Any] = ()) -> bool:
    """True where the formula is proved to be zero throughout its `domain`; False says nothing.

    >>> a = sympy.Symbol("a")
    >>> is_zero(sympy.beta(a + 1, 10**9) / sympy.beta(a, 10**9) - a / (a + 10**9))
    True
    """
    with suppress(Unprovable, RecursionError):
        check_binders(expr)
        expr, *where = unified(expr, *where)
        return Proof(domain([expr], [*where, *counts([expr], where)])).shows_zero(expr)
    return False


class Proof:
    """Attempts under some facts. A single value of a symbol in `almost` is passed over, as it is for a density."""

    def __init__(self, facts: Facts, almost: Iterable[Any] = ()) -> None:
        self.facts, self.almost = facts, set(almost)
        self.needs: list[Claim] = []  # what might have let a failed attempt go further

    def shows_zero(self, expr: Any) -> bool:
        if self._within_reach(expr):
            return True
        # A fraction may be too long to be reached by recurrences, so work out the constants that stand against it.
        is_long = any(height(part) > LONG_BITS for part in parts(expr))
        return is_long and self._within_reach(rewritten(expr, constants.worked_out))

    def _within_reach(self, expr: Any) -> bool:
        for reach in REACHES:
            effort = Effort(WORK, reach)
            with suppress(Exhausted, RecursionError):
                effort.work += sum(WORK_A_NODE + height(part) // BITS_A_WORK for part in parts(expr))
                if self._proved(expr, effort, {}):
                    return True
            if not effort.fell_short:
                break
        return False

    def _proved(self, expr: Any, effort: Effort, cells: Mapping[Hashable, SymbolRange]) -> bool:
        """Prove it outright, or else in each case that its conditions set apart."""
        reader = Reader(effort, cells, self.facts)
        with suppress(Unprovable):
            if reader.vanishes(reader.start(expr)):
                return True
        self.needs += reader.needs
        if not reader.cuts:
            return False
        symbol, cuts = next(iter(reader.cuts.items()))
        within = cells.get(symbol, SymbolRange(-math.inf, math.inf))
        cases = [cell for cell in _cells(cuts, within) if self._may_lie_in(symbol, cell)]
        return bool(cases) and all(
            self._proved(expr, effort, {**cells, symbol: cell})
            or (cell.lo == cell.hi and self._proved(expr, effort, {**cells, symbol: cell._replace(pinned=True)}))
            for cell in cases
        )

    def _may_lie_in(self, symbol: Any, cell: SymbolRange) -> bool:
        is_point = cell.lo == cell.hi
        if is_point and symbol in self.almost:
            return False
        gaps = [minus(symbol, sympy.Rational(cell.lo))] if cell.lo > -math.inf else []
        gaps += [minus(sympy.Rational(cell.hi), symbol)] if cell.hi < math.inf else []
        return self.facts.given(("nonnegative" if is_point else "positive", gap) for gap in gaps).is_consistent()


def _cells(cuts: set[Exponent], within: SymbolRange) -> Iterator[SymbolRange]:
    """The intervals between the cuts, and then the cuts themselves."""
    inside = sorted(cut for cut in cuts if within.lo < cut < within.hi)
    yield from (SymbolRange(*ends) for ends in pairwise([within.lo, *inside, within.hi]))
    yield from (SymbolRange(x, x) for x in inside)
