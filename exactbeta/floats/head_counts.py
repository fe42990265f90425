"""The questions about the number of heads in n more flips, on flat arrays of floats."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from exactbeta.exact import ONE, Exact
from exactbeta.floats.arrays import Sums, first_reaching
from exactbeta.floats.conversion import Floats, Indices, Remembered, each, nearest, split
from exactbeta.floats.density import fits
from exactbeta.floats.interpolation import interpolated
from exactbeta.floats.mixing import MARGIN, Mixing
from exactbeta.floats.pieces import HELD_SHAPES, with_shapes
from exactbeta.floats.quadrature import FloatSlab
from exactbeta.floats.quantiles import NEAR
from exactbeta.lazy import lazy
from exactbeta.measure import HeadCount, Measure, Piece, Slab

TABLE_FLIPS = 2**22  # up to this n the tails are sums over the whole table
FEW = 48  # points, below which interpolation saves nothing
ROUNDED_TERMS = 128  # a table of up to this many terms, over all pieces, has correctly rounded tails


def _from_exact(probability: Callable[[int], Exact], k: Floats) -> Floats:
    if len(k) <= FEW:
        return Remembered(probability)(k.astype(np.int64))
    return interpolated(Remembered(lambda i: probability(i).log()), k)


def _exact_tail(count: HeadCount, upper: bool, k: int) -> Exact:
    return count.tail(Exact(k), upper)


class FloatCounts:
    """A predictive without symbols, for an n up to which floats hold every whole number."""

    def __init__(self, count: HeadCount) -> None:
        self.count, self.n = count, int(count.flips)
        self._exact = {upper: Remembered(partial(_exact_tail, count, upper)) for upper in (False, True)}

    def pmf(self, k: Floats) -> Floats:
        values = np.where(np.isnan(k), k, 0)
        possible = (k >= 0) & (k <= self.n) & (k == np.floor(k))
        measure, heads = self.count.measure, k[possible]
        total = np.zeros(len(heads))
        for mass, piece in measure.live:
            if weight := float(mass / measure.norm):
                total += weight * self._terms(piece, heads)
        values[possible] = np.minimum(total, 1) if self.n else 1
        return values

    def _terms(self, piece: Piece, k: Floats) -> Floats:
        if closed := with_shapes(piece, *HELD_SHAPES):
            return closed.count_pmf(k, self.n, *split(self.n * piece.moment(ONE)))
        return self._mixed(cast(Slab, piece), k)

    def _mixed(self, slab: Slab, k: Floats) -> Floats:
        if not (len(k) > 4 and 0 < self.n <= TABLE_FLIPS and fits(slab) and min(slab.hi, 1 - slab.lo) > MARGIN):
            alone = HeadCount(Measure([(ONE, slab)]), self.count.flips)
            return _from_exact(lambda heads: alone.pmf(Exact(heads)), k)
        mixing, values = Mixing(FloatSlab(slab), self.n), np.zeros(len(k))
        near = (k >= mixing.least) & (k <= mixing.most)
        values[near] = interpolated(mixing.log_pmf, k[near])
        return values

    @lazy
    def _tables(self) -> dict[bool, Floats]:
        """sf and cdf at 0, ..., n. Each is a sum where it is small, and one minus the other elsewhere."""
        sums = Sums(self.pmf(np.arange(self.n + 1.0)))
        below, above = sums.before[1:], sums.onward[1:]
        return {False: np.where(below < above, below, 1 - above), True: np.where(below < above, 1 - below, above)}

    @lazy
    def _is_short(self) -> bool:
        return self.n * len(self.count.measure.live) <= ROUNDED_TERMS

    def _tail(self, upper: bool, x: Floats) -> Floats:
        values = np.where(np.isnan(x), x, (x < 0) == upper)
        inside = (x >= 0) & (x < self.n)
        k = np.floor(x[inside])
        if self._is_short:
            values[inside] = self._exact[upper](k.astype(np.int64))
        elif self.n <= TABLE_FLIPS:
            values[inside] = self._tables[upper][k.astype(np.int64)]
        else:
            values[inside] = np.minimum(_from_exact(self._exact[upper].function, k), 1)
        return values

    def cdf(self, x: Floats) -> Floats:
        return self._tail(False, x)

    def sf(self, x: Floats) -> Floats:
        return self._tail(True, x)

    def levels_near(self, p: Floats, upper: bool) -> Floats | None:
        """For each p, the nearest value that the tail takes. Without a table of those, any p may be one."""
        if self.n > TABLE_FLIPS:
            return p
        table = self._tables[upper]
        return nearest(np.maximum.accumulate(table[::-1] if upper else table), p, exact=False)

    def _quantile(self, upper: bool, p: Floats) -> Floats:
        """The least k whose tail has reached p, either as `_tail` gives it or correctly rounded."""
        sign, inner = -1 if upper else 1, (p > 0) & (p < 1)
        values, targets = np.empty(len(p)), sign * p[inner]
        values[~inner] = each(lambda end: self.count.quantile(Exact(end)), 1 - p[~inner] if upper else p[~inner])
        lo, hi = np.zeros(len(targets), np.int64), np.full(len(targets), self.n)
        if self.n <= TABLE_FLIPS and not self._is_short:
            rising = np.maximum.accumulate(sign * self._tables[upper])
            slack = NEAR * np.minimum(p, 1 - p)[inner] + np.spacing(p[inner])
            lo, hi = np.searchsorted(rising, targets - slack), np.searchsorted(rising, targets)

        def level(k: Indices) -> Floats:
            return sign * self._exact[upper](k)

        values[inner] = first_reaching(level, targets, lo, hi)
        return values

    def ppf(self, p: Floats) -> Floats:
        return self._quantile(False, p)

    def isf(self, p: Floats) -> Floats:
        return self._quantile(True, p)
