"""A contrast in floats, as the difference of its arms' links. An answer is NaN where floats are not to be trusted.

With the narrower piece of a pair as Y, P(link X - link Y ≤ t) is the mean over Y of X's CDF at the point t further on.
Every term is positive, so either tail keeps its relative accuracy.
"""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from exactbeta.floats.arrays import Sums, in_blocks
from exactbeta.floats.bands import Band, FloatArm, float_arm, width
from exactbeta.floats.conversion import Floats, Indices
from exactbeta.floats.density import fits
from exactbeta.floats.links import LINKS, logistic
from exactbeta.floats.tanh_sinh import integrals
from exactbeta.lazy import lazy
from exactbeta.measure import Measure

Side = bool | None  # the upper tail, the lower tail, or the density
LONGEST_SHIFT = 100  # past this a moved point could underflow
CANCELLATION = 64  # a difference of tails may be this many times smaller than they are


def _opposite(side: Side) -> Side:
    return None if side is None else not side


class FloatContrast:
    """`tolerance` is the relative error that each of rounding and quadrature may add."""

    def __init__(self, x: Measure, y: Measure, kind: str, tolerance: float = 1e-10) -> None:
        self.measures, self.link, self.tolerance = (x, y), LINKS[kind], tolerance
        self.margin = 1e-15 / tolerance  # a distance this short, relatively, has too few digits

    @lazy
    def arms(self) -> tuple[FloatArm, FloatArm] | None:
        """None where floats cannot hold a slab, or resolve it."""
        if not all(fits(slab) for measure in self.measures for _, slab in measure.slabs):
            return None
        x, y = map(float_arm, self.measures)
        is_resolved = all(band.hi - band.lo > 200 * self.margin for band in x.bands + y.bands)
        return (x, y) if is_resolved else None

    def pdf(self, z: Floats) -> Floats:
        return self.at_shifts(None, self._shift(z)) / (z if self.link.is_logarithmic else 1)

    def cdf(self, z: Floats) -> Floats:
        return self.at_shifts(False, self._shift(z))

    def sf(self, z: Floats) -> Floats:
        return self.at_shifts(True, self._shift(z))

    def prob(self, lo: Floats, hi: Floats) -> Floats:
        whole, less = self.cdf(hi), self.cdf(lo)
        high = less > 0.5
        whole[high], less[high] = self.sf(lo[high]), self.sf(hi[high])
        return np.where((lo < hi) & (CANCELLATION * (whole - less) >= whole), whole - less, np.nan)

    def _shift(self, z: Floats) -> Floats:
        return np.log(z) if self.link.is_logarithmic else z

    def at_shifts(self, side: Side, t: Floats) -> Floats:
        """A tail or the density of link X - link Y."""
        values = np.full(len(t), np.nan)
        if self.arms:
            trusted = np.flatnonzero(np.abs(t) < LONGEST_SHIFT)
            values[trusted] = in_blocks(partial(self._total, *self.arms, side), t[trusted], size=256)
        return values

    def _total(self, x: FloatArm, y: FloatArm, side: Side, t: Floats) -> Floats:
        values = self._between_atoms(x, y, side, t)
        for first, second in product(x.bands, y.bands):
            if self._length(first) < self._length(second):
                values += self._between_bands(second, first, _opposite(side), -t)
            else:
                values += self._between_bands(first, second, side, t)
        values += sum(self._against_atoms(band, y, side, t) for band in x.bands)
        values += sum(self._against_atoms(band, x, _opposite(side), -t) for band in y.bands)
        values[self._is_near(x.corners, np.append(y.corners, y.points), t)] = np.nan
        values[self._is_near(x.points, y.corners, t)] = np.nan
        # The weights add up to 1 only to within rounding.
        return values if side is None else np.where(values > 1 - 1e-15, 1, values)

    def _length(self, band: Band) -> float:
        """On the link's scale. One without end is measured at its middle."""
        (x_lo, y_lo), (x_hi, y_hi) = logistic(band.lo), logistic(band.hi)
        return float(width(band.lo, band.hi) / self.link.speed((x_lo + x_hi) / 2, (y_lo + y_hi) / 2))

    def _is_near(self, first: Floats, second: Floats, t: Floats) -> Any:
        """Whether the shift takes any point of the second, to within a margin in its logit, to one of the first."""
        at, margin = self.link.at, self.margin
        noise, near = 1e-13 * np.abs(t), np.zeros(len(t), bool)
        for u in second if len(first) else ():
            lowest, highest = at(first - margin) - at(u + margin), at(first + margin) - at(u - margin)
            near |= ((lowest <= (t + noise)[:, None]) & ((t - noise)[:, None] <= highest)).any(axis=1)
        return near

    def _between_atoms(self, x: FloatArm, y: FloatArm, side: Side, t: Floats) -> Floats:
        if side is None or not (len(x.points) and len(y.points)):
            return np.zeros(len(t))
        links, targets = self.link.at(x.points), np.add.outer(t, self.link.at(y.points))
        noise = 1e-9 * (1 if self.link.is_logarithmic else np.abs(targets) + np.abs(t)[:, None])
        below, not_above = np.searchsorted(links, targets - noise), np.searchsorted(links, targets + noise, "right")
        sums = Sums(x.masses)
        return np.where(below == not_above, (sums.onward if side else sums.before)[below], np.nan) @ y.masses

    def _read(self, band: Band, side: Side, x: Floats, y: Floats) -> Any:
        return band.pdf(x, y) * self.link.speed(x, y) if side is None else band.tail(x, y, side)

    def _against_atoms(self, band: Band, arm: FloatArm, side: Side, t: Floats) -> Floats:
        moved = self.link.moved(arm.points, t[:, None])
        values = np.zeros(moved.shape) if side is None else band.mass * ((moved <= band.lo) == side)
        if (inside := (band.lo < moved) & (moved < band.hi)).any():
            values[inside] = self._read(band, side, *logistic(moved[inside]))
        return values @ arm.masses

    def _between_bands(self, first: Band, second: Band, side: Side, t: Floats) -> Floats:
        """The integral where the windows overlap. To one side of that, the first's tail is all of its mass."""
        start, stop = (self.link.moved(end, -t) for end in (first.lo, first.hi))
        values = np.zeros(len(t))
        if side is not None:
            values += first.mass * second.tail(*logistic(start if side else stop), not side)
        own = np.maximum(start, second.lo), np.minimum(stop, second.hi)
        if (overlap := own[0] < own[1]).any():
            theirs = [self.link.moved(end, t[overlap]).clip(first.lo, first.hi) for end in (second.lo, second.hi)]
            values[overlap] += self._overlap(first, second, side, theirs, [end[overlap] for end in own], t[overlap])
        return values

    def _overlap(self, first: Band, second: Band, side: Side, theirs: Any, own: Any, t: Floats) -> Floats:
        """The variable is the logit of the way across, on which a pole at an end is a decaying tail."""
        (x_start, x_rest, x_width), (y_start, y_rest, y_width) = _span(*theirs), _span(*own)
        lead = self.link.lead(own[0], own[1], t)

        def integrand(i: Indices, u: Floats) -> Floats:
            before, after = (y_width[i] * share for share in logistic(u))
            weights = second.pdf(y_start[i] + before, y_rest[i] + after) * before * (after / y_width[i])
            before, after = (x_width[i] * share for share in logistic(u + lead[i]))
            return weights * self._read(first, side, x_start[i] + before, x_rest[i] + after)

        order = min(first.least_shape, second.least_shape, 1)
        return integrals(integrand, len(t), min(60 / order, 500), self.tolerance)


def _span(lo: Floats, hi: Floats) -> tuple[Floats, Floats, Floats]:
    """The distances from 0 to lo, from hi to 1, and between them."""
    return logistic(lo)[0], logistic(hi)[1], width(lo, hi)
