"""The questions about a numeric distribution, on flat arrays of floats.

A float stands for its binary value, except that the float nearest to a break stands for that break. The caller
has moved onto it any float that a scalar question would read as a jump.
"""

from collections.abc import Callable
from functools import partial, reduce
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, is_zero
from exactbeta.exact.kernels import value_of
from exactbeta.floats.arrays import Sums, in_blocks
from exactbeta.floats.conversion import Floats, Remembered
from exactbeta.floats.density import Curve
from exactbeta.floats.quadrature import FloatSlab
from exactbeta.lazy import lazy
from exactbeta.measure import Measure


class FloatMeasure:
    """A measure without symbols, all of whose slabs `fit`."""

    def __init__(self, measure: Measure) -> None:
        self.measure = measure
        self.levels = {upper: Remembered(partial(self._level, upper)) for upper in (False, True)}
        self._heights = Remembered(lambda i: measure.pdf(measure.breaks[i]))
        self._log_heights = Remembered(lambda i: measure.pdf(measure.breaks[i]).log())

    @lazy
    def _curves(self) -> list[Curve]:
        return [
            Curve(scale, slab, self.measure.density.includes_end(slab)) for scale, slab in self.measure.density.terms
        ]

    def _combined(self, x: Floats, term: Callable[[Curve, Floats], Floats], add: np.ufunc, nothing: float) -> Floats:
        if not self._curves:
            return np.where(np.isnan(x), x, nothing)
        return in_blocks(lambda block: reduce(add, (term(curve, block) for curve in self._curves)), x)

    def pdf(self, x: Floats) -> Floats:
        return self._exact_at_breaks(x, self._combined(x, Curve.pdf, np.add, 0.0), self._heights)

    def logpdf(self, x: Floats) -> Floats:
        return self._exact_at_breaks(x, self._combined(x, Curve.logpdf, np.logaddexp, -np.inf), self._log_heights)

    def _exact_at_breaks(self, x: Floats, values: Floats, heights: Remembered) -> Floats:
        if len(self.measure.live) > 1 and (hit := np.isin(x, self._foreign_breaks)).any():
            values[hit] = heights(np.searchsorted(self.breaks, x[hit], "right") - 1)
        return values

    @lazy
    def _foreign_breaks(self) -> Floats:
        """A curve knows only its own ends. These breaks lie inside some slab, or share their float with the next."""
        starts, ends = self._slab_ends
        inside = np.searchsorted(starts, self.breaks, "left") > np.searchsorted(ends, self.breaks, "right")
        return self.breaks[inside | (np.diff(self.breaks, append=2) == 0)]

    @lazy
    def _slab_ends(self) -> Floats:
        return np.sort([[float(end(slab)) for _, slab in self.measure.slabs] for end in map(attrgetter, ("lo", "hi"))])

    @lazy
    def slabs(self) -> list[tuple[float, FloatSlab]]:
        """Each slab with its probability, where that does not underflow."""
        weights = ((float(mass / self.measure.norm), slab) for mass, slab in self.measure.slabs)
        return [(weight, FloatSlab(slab)) for weight, slab in weights if weight]

    @lazy
    def atoms(self) -> tuple[Floats, Sums]:
        points, masses = self.measure.atoms.points, self.measure.atoms.masses
        return np.array([*map(float, points)]), Sums(np.array([float(mass / self.measure.norm) for mass in masses]))

    @lazy
    def breaks(self) -> Floats:
        return np.array([*map(float, self.measure.breaks)])

    @lazy
    def steps(self) -> Floats:
        """The points between 0 and 1 at which the density may jump, in increasing order."""
        ends = [(slab, end) for _, slab in self.measure.slabs if not slab.is_full for end in (slab.lo, slab.hi)]
        found = np.unique([float(end) for slab, end in ends if not is_zero(value_of(slab.q, end))])
        return found[(found > 0) & (found < 1)]

    def _level(self, upper: bool, i: int) -> Exact:
        """A tail just before break number i // 2 for an even i, and at that break for an odd i."""
        x = self.measure.breaks[i // 2]
        if i % 2:
            return self.measure.sf(x) if upper else self.measure.cdf(x)
        return self.measure.sf(x) + self.measure.pmf(x) if upper else self.measure.cdf(x, closed=False)

    def _share(self, atoms: Floats, total: float, of_slab: Callable[[FloatSlab], Floats]) -> Floats:
        """Add the slabs to the atoms. The total is rounded in the same way, so that all of the mass is exactly 1."""
        for weight, slab in self.slabs:
            atoms, total = atoms + weight * of_slab(slab), total + weight
        return np.minimum(atoms / total, 1)

    def tail(self, x: Floats, upper: bool) -> Floats:
        """sf or cdf, in floats throughout."""
        points, sums = self.atoms
        atoms = (sums.onward if upper else sums.before)[np.searchsorted(points, x, "right")]
        return self._share(atoms, sums.onward[0] if upper else sums.before[-1], lambda slab: slab.tail(x, upper))

    @lazy
    def _is_gap(self) -> NDArray[np.bool_]:
        """Whether no slab covers the interval after each break."""
        starts, ends = self._slab_ends
        return np.searchsorted(starts, self.breaks, "right") == np.searchsorted(ends, self.breaks, "right")

    def _rounded_tail(self, upper: bool, x: Floats) -> Floats:
        """The tail, correctly rounded at a break and along a flat interval, so that a quantile leads back there."""
        values = self.tail(x, upper)
        i = np.searchsorted(self.breaks, x, "right") - 1
        flat = (i >= 0) & (i < len(self.breaks) - 1) & (self._is_gap[i] | (x == self.breaks[i]))
        if flat.any():
            values[flat] = self.levels[upper](2 * i[flat] + 1)
        values[np.isnan(x)] = np.nan
        return values

    def cdf(self, x: Floats) -> Floats:
        return in_blocks(partial(self._rounded_tail, False), x, size=2**16)

    def sf(self, x: Floats) -> Floats:
        return in_blocks(partial(self._rounded_tail, True), x, size=2**16)

    def _atoms_between(self, lo: Floats, hi: Floats) -> Floats:
        points, sums = self.atoms
        return sums.between(np.searchsorted(points, lo, "left"), np.searchsorted(points, hi, "right"))

    def pmf(self, x: Floats) -> Floats:
        points, sums = self.atoms
        different, starts = np.unique(points, return_index=True)
        masses = np.append(np.add.reduceat(sums.values, starts), 0)
        i = np.searchsorted(different, x)
        return np.where(np.isnan(x), x, masses[i] * (np.append(different, 0)[i] == x))

    def prob(self, lo: Floats, hi: Floats) -> Floats:
        if (wrong := lo > hi).any():
            raise InvalidInput(f"lo={lo[wrong][0]} is above hi={hi[wrong][0]}")
        total = self.atoms[1].before[-1]
        shares = self._share(self._atoms_between(lo, hi), total, lambda slab: slab.between(lo, hi))
        shares[(lo <= self.breaks[0]) & (hi >= self.breaks[-1])] = 1
        return np.where(np.isnan(lo) | np.isnan(hi), np.nan, shares)
