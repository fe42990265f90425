"""Proofs that a formula is identically zero.

A proof holds wherever the formula is defined. Symbols are real, those of one name are the same variable, theta
lies in [0, 1], and the arguments of B and log Γ are positive. The work is counted and capped, so the answer is quick
and is the same on every machine.
"""

import math
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy

from exactbeta.exact.proofs.forms import FARTHEST, Effort, Exhausted, Exponent, Unprovable
from exactbeta.exact.proofs.reader import Cell, Reader, identity_of, is_theta
from exactbeta.exact.proofs.trees import height, parts

REACHES = 4, 64, FARTHEST  # most proofs need only a short reach, and a long one can bury them in terms
WORK, WORK_A_NODE, BITS_A_WORK = 120_000, 200, 5


def is_zero(expr: sympy.Expr) -> bool:
    """True where the formula is proved to be zero for all values of its symbols; False says nothing.

    >>> a = sympy.Symbol("a")
    >>> is_zero(sympy.beta(a + 1, 10**9) / sympy.beta(a, 10**9) - a / (a + 10**9))
    True
    """
    for reach in REACHES:
        effort = Effort(WORK, reach)
        with suppress(Exhausted, RecursionError):
            effort.work += sum(WORK_A_NODE + height(part) // BITS_A_WORK for part in parts(expr))
            if _proved(expr, effort, {}):
                return True
        if not effort.fell_short:
            break
    return False


def _proved(expr: sympy.Expr, effort: Effort, cells: Mapping[Hashable, Cell]) -> bool:
    """Prove it outright, or else in each case that its conditions set apart."""
    reader = Reader(effort, cells)
    with suppress(Unprovable):
        reader.assume_domain(expr)
        if reader.vanishes(reader.read(expr)):
            return True
    if not reader.cuts:
        return False
    symbol, cuts = next(iter(reader.cuts.items()))
    name = identity_of(symbol)
    return all(
        _proved(expr, effort, {**cells, name: cell})
        or (cell.lo == cell.hi and _proved(expr, effort, {**cells, name: cell._replace(pinned=True)}))
        for cell in _cases(symbol, cuts, cells.get(name))
    )


def _cases(symbol: Any, cuts: set[Exponent], within: Cell | None) -> Iterator[Cell]:
    """The cuts and the intervals between them, as far as the symbol can lie in them."""
    lo: Any = 0 if is_theta(symbol) or symbol.is_nonnegative else -math.inf
    hi: Any = 1 if is_theta(symbol) else math.inf
    ends = [end for end in (lo, hi) if abs(end) < math.inf and (end or not symbol.is_positive)]
    if within:
        lo, hi, ends = within.lo, within.hi, []
    inside = sorted(cut for cut in cuts if lo < cut < hi)
    for start, stop in pairwise([lo, *inside, hi]):
        if not symbol.is_integer or start == -math.inf or math.floor(start) + 1 < stop:
            yield Cell(start, stop)
    yield from (Cell(x, x) for x in [*inside, *ends] if x.denominator == 1 or not symbol.is_integer)
