"""Bounds on a sum of log-concave parts, and on its slope, from their values on a grid.

Across a cell, a concave function lies above the lower of its ends and below the chord of either neighbour, extended.
Its slope lies between those of the two chords.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

from flint import arb

from exactbeta import limits
from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact.inspection import ball, midpoint
from exactbeta.exact.kernels.ball_powers import DOWN, UP
from exactbeta.exact.kernels.curve import Curve, measured
from exactbeta.exact.special import magnitude

Box = tuple[arb, arb]
SCORES = -4, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 4
BITS = 24
UNKNOWN = arb.nan()


def _upper(x: arb) -> arb:
    return x.upper() if x.is_finite() else UP


def _lower(x: arb) -> arb:
    return x.lower() if x.is_finite() else DOWN


class _Sample(NamedTuple):
    """The parts at z, with their logs where z is strictly inside their support. They are concave in t."""

    z: arb
    t: arb
    logs: list[arb]
    height: arb
    bits: int


class _Bounds(NamedTuple):
    least: arb
    most: arb
    direction: int  # 0 where the slope's sign is not proved


class Survey:
    """Cell i lies between samples i - 1 and i. The first and the last cell have no outer end."""

    def __init__(self, curve: Curve) -> None:
        self.curve, self.supports, self.work = curve, curve.part_supports(), 0
        self.spread = arb(min(spread for _, spread in curve.bulks()))
        seeds = set()
        for centre, spread in curve.bulks():
            step = 2.0 ** math.floor(math.log2(spread))  # so that bumps which overlap share their points
            seeds |= {(round((centre + score * spread) / step) + 0.382) * step for score in SCORES}
        self.samples = [self._sample(self._point(arb(t)), BITS) for t in sorted(seeds)]
        self._candidates = range(len(self.samples) + 1)

    def _point(self, t: arb) -> arb:
        return (t.exp() if self.curve.is_logarithmic else t).mid()

    def _sample(self, z: arb, bits: int) -> _Sample:
        self.work += len(self.supports)
        if self.work > limits.SURVEYED_VALUES:
            raise TooLarge("finding every peak of this density takes too many steps")
        point = midpoint(z)
        values = [measured(part, bits) for part in self.curve.parts(point)]
        logs = [x.log() if lo < point < hi else UNKNOWN for x, (lo, hi) in zip(values, self.supports, strict=True)]
        return _Sample(z, z.log() if self.curve.is_logarithmic else z, logs, sum(values, arb(0)), bits)

    def _split(self, cells: Iterable[int], bits: int = BITS) -> None:
        t = [sample.t for sample in self.samples]
        for i in sorted(cells, reverse=True):
            if 0 < i < len(t):
                middle = (t[i - 1] + t[i]) / 2
            else:
                middle = 3 * t[0] - 2 * t[1] if i == 0 else 3 * t[-1] - 2 * t[-2]
            self.samples.insert(i, self._sample(self._point(middle), bits))

    def _part(self, k: int, i: int) -> tuple[arb, arb, arb, arb]:
        """The least and the most that part k can be on cell i, and the same for its slope."""
        near = [self.samples[j] if 0 <= j < len(self.samples) else None for j in range(i - 2, i + 2)]
        (lo, hi), (_, left, right, _) = self.supports[k], near
        if (right and midpoint(right.z) < lo) or (left and hi < midpoint(left.z)):
            return arb(0), arb(0), arb(0), arb(0)
        t, logs = [s.t if s else UNKNOWN for s in near], [s.logs[k] if s else UNKNOWN for s in near]
        before, after = _upper((logs[1] - logs[0]) / (t[1] - t[0])), _lower((logs[3] - logs[2]) / (t[3] - t[2]))
        from_left = logs[1] if before <= 0 else logs[1] + before * (t[2] - t[1])
        from_right = logs[2] if after >= 0 else logs[2] - after * (t[2] - t[1])
        most = _upper(min(_upper(from_left), _upper(from_right)).exp())
        if not (logs[1].is_finite() and logs[2].is_finite()):
            return arb(0), most, DOWN, UP
        least = logs[1].min(logs[2]).exp().lower()
        return least, most, after * (least if after > 0 else most), before * (least if before < 0 else most)

    def _bounds(self, i: int) -> _Bounds:
        parts = [self._part(k, i) for k in range(len(self.supports))]
        least, most, low, high = (sum(column, arb(0)) for column in zip(*parts, strict=True))
        return _Bounds(least, _upper(most), (_lower(low) > 0) - (_upper(high) < 0))

    # Level sets

    def _masses(self) -> list[arb]:
        """A guess at the mass around each sample."""
        z = [sample.z for sample in self.samples]
        widths = [after - before for before, after in zip([z[0], *z], [*z[1:], z[-1]], strict=False)]
        return [
            (s.height / ball(self.curve.weight(midpoint(s.z))) * width / 2).mid() if s.height > 0 else arb(0)
            for s, width in zip(self.samples, widths, strict=True)
        ]

    def refine_bulk(self) -> None:
        masses = [arb(1), *self._masses(), arb(1)]
        self._split(i for i, pair in enumerate(pairwise(masses)) if max(pair) > 1e-3)

    def guess_crossings(self, outside: arb) -> list[arb]:
        heights, masses = [sample.height.mid() for sample in self.samples], self._masses()
        rising = sorted(zip(heights, masses, strict=True))
        sums = list(accumulate(mass for _, mass in rising))
        i = min(max(bisect_left(sums, outside * sums[-1]), 1), len(sums) - 1)
        level = ((rising[i - 1][0] + rising[i][0]) / 2).mid()
        if max(heights[0], heights[-1]) > level:
            level = max(heights[0], heights[-1])
        return [
            left.z + (right.z - left.z) * (level - first) / (second - first)
            for (left, right), (first, second) in zip(pairwise(self.samples), pairwise(heights), strict=True)
            if (first > level) != (second > level)
        ]

    def confirms(self, boxes: list[Box], levels: arb) -> bool:
        """Whether the curve passes these levels once in each box, up and down by turns, and nowhere else."""
        for _ in range(limits.SURVEY_ROUNDS):
            cells = [self._bounds(i) for i in range(len(self.samples) + 1)]
            z = [sample.z for sample in self.samples]
            crossed = [range(bisect_left(z, lo), bisect_right(z, hi) + 1) for lo, hi in boxes]
            unsettled = {i for n, run in enumerate(crossed) for i in run if cells[i].direction != (-1) ** n}
            sloping = {i for n, run in enumerate(crossed) for i in _slope_around(cells, run[0], (-1) ** n)}
            for i in set(range(len(cells))).difference(sloping, *crossed):
                is_inside = sum(run[0] < i for run in crossed) % 2 == 1
                is_over, is_under = cells[i].least > levels, cells[i].most < levels
                if not (is_over or is_under):
                    unsettled.add(i)
                elif is_over != is_inside:
                    return False
            if not unsettled:
                return True
            self._split(self._with_wide_neighbours(unsettled))
        return False

    def _with_wide_neighbours(self, cells: Iterable[int]) -> set[int]:
        """A cell's bounds are only as good as the chords beside it."""
        widths = [UP, *((right.t - left.t).mid() for left, right in pairwise(self.samples)), UP]
        beside = ((i, j) for i in cells for j in (i - 1, i, i + 1) if 0 <= j < len(widths))
        return {j for i, j in beside if j == i or widths[j] > 3 * widths[i]}

    # The highest point

    def summit(self, bits: int) -> arb:
        """A ball that holds every highest point. Cells that are too low, or lead on uphill, are dropped."""
        for _ in range(bits + limits.SURVEY_ROUNDS):
            first, last = self._candidates[0], self._candidates[-1]
            cells = {i: self._bounds(i) for i in range(max(first - 1, 0), min(last + 1, len(self.samples)) + 1)}
            best = max(sample.height.lower() for sample in self.samples)
            kept = [i for i in self._candidates if not (cells[i].most < best or _leads_uphill(cells, i))]
            if kept[0] == 0 or kept[-1] == len(self.samples):
                self._split(self._with_wide_neighbours(kept))
                self._candidates = range(len(self.samples) + 1)
                continue
            start, stop = self.samples[kept[0] - 1], self.samples[kept[-1]]
            if stop.t - start.t < arb(2) ** -bits:
                return start.z.union(stop.z)
            self._narrow(kept, start.z, stop.z)
        raise Undecided("two peaks of the density agree in height to every digit that was tried")

    def _narrow(self, kept: list[int], start: arb, stop: arb) -> None:
        width = min((self.samples[i].t - self.samples[i - 1].t).mid() for i in kept)
        needed = BITS + 2 * max(magnitude(self.spread / width), 0)
        for j in {j for i in kept for j in range(max(i - 2, 0), min(i + 2, len(self.samples)))}:
            if self.samples[j].bits < needed - 12:
                self.samples[j] = self._sample(self.samples[j].z, needed + 8)
        self._split(kept, needed + 8)
        z = [sample.z for sample in self.samples]
        self._candidates = range(bisect_left(z, start) + 1, bisect_left(z, stop) + 1)


def _slope_around(cells: list[_Bounds], i: int, direction: int) -> range:
    """The longest run of cells about this one that all have the direction; the outermost cells never have any."""
    first = last = i
    while cells[i].direction == direction == cells[first - 1].direction:
        first -= 1
    while cells[i].direction == direction == cells[last + 1].direction:
        last += 1
    return range(first, last + 1)


def _leads_uphill(cells: dict[int, _Bounds], i: int) -> bool:
    direction = cells[i].direction
    return direction != 0 and cells[i + direction].direction == direction
