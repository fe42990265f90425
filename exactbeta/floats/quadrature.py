"""The mass of a slab over any interval, by Gauss-Legendre quadrature of its density.

The slab is cut into panels on each of which ten nodes give full accuracy. Every mass is then a sum of positive
terms, so it keeps its relative accuracy in any tail. An edge is a pair of floats, x + rest, because a density
can change by many orders of magnitude between two neighbouring floats.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from exactbeta.exact import ONE
from exactbeta.floats.arrays import UNDERFLOW, Sums, exp, in_blocks, two_sum
from exactbeta.floats.conversion import Floats, Indices, split
from exactbeta.floats.density import Curve, end_rates
from exactbeta.lazy import lazy
from exactbeta.measure import Slab

NODES, WEIGHTS = np.polynomial.legendre.leggauss(10)
NODES, WEIGHTS = (NODES[:, None] + 1) / 2, WEIGHTS[:, None] / 2
RISE = 5  # the most that the logarithm of the density may change across a panel


def widths(x: Floats, rest: Floats) -> Floats:
    return (x[1:] - x[:-1]) + (rest[1:] - rest[:-1])


def subdivided(x: Floats, rest: Floats, parts: Indices) -> tuple[Floats, Floats]:
    """The edges after cutting each panel into its number of equal parts."""
    parts = np.append(parts, 1)
    steps = np.append(widths(x, rest), 0) / parts
    panel = np.repeat(np.arange(len(x)), parts)
    taken = np.arange(len(panel)) - (np.cumsum(parts) - parts)[panel]
    moved, error = two_sum(x[panel], steps[panel] * taken)
    return two_sum(moved, error + rest[panel])


class Panels(NamedTuple):
    x: Floats
    rest: Floats
    keys: Floats  # the least float at or above each edge
    sums: Sums


class FloatSlab:
    """Any slab in floats. It is cut into panels when a point first falls inside it, and for that it must `fit`."""

    def __init__(self, slab: Slab) -> None:
        self.exact = slab
        self.a, self.b, self.lo, self.hi = map(float, (slab.a, slab.b, slab.lo, slab.hi))

    @lazy
    def curve(self) -> Curve:
        return Curve(ONE / self.exact.area, self.exact)

    @lazy
    def _pure_widths(self) -> list[float]:
        """Nearer than these to 0 and to 1, the density is a pure power to within rounding."""
        rates = [
            1 + abs(exponent) + sum(root.power / root.distance(root.offset(end, 0)) for root in self.curve.roots)
            for exponent, end in ((self.curve.q, np.zeros(())), (self.curve.p, np.ones(())))
        ]
        return [0.5 ** math.ceil(57 + math.log2(sum(both))) for both in zip(rates, end_rates(self.exact), strict=True)]

    @lazy
    def panels(self) -> Panels:
        x, rest = self._first_edges(self.exact)
        while (parts := self._parts(x, rest)).max() > 1:
            x, rest = subdivided(x, rest, parts)
        masses = self.integral(x[:-1], rest[:-1], widths(x, rest))
        return Panels(x, rest, np.where(rest > 0, np.nextafter(x, 2), x), Sums(masses))

    def _first_edges(self, slab: Slab) -> tuple[Floats, Floats]:
        """The ends, the peak of the powers, and points that halve the distance to 0 and to 1."""
        low, high = (0.5 ** np.arange(1, 1 - math.log2(near)) for near in self._pure_widths)
        x, rest = two_sum(1.0, -high)
        points = [complex(*split(slab.lo)), complex(*split(slab.hi))]
        if self.curve.p > 0 and self.curve.q > 0:
            points.append(complex(*split((slab.a - 1) / (slab.a + slab.b - 2))))
        edges = np.unique(np.concatenate([low, x + 1j * rest, points]))  # complex numbers sort as pairs
        first, last = np.searchsorted(edges, points[:2])
        return edges.real[first : last + 1], edges.imag[first : last + 1]

    def pure_powers(self, x: Floats, rest: Any) -> tuple[Any, Any]:
        """Which of the panels that start at these points are next to 0, and which next to 1."""
        near_zero, near_one = self._pure_widths
        return x < near_zero, (1 - x) - rest <= near_one

    def ceilings(self, x: Floats, rest: Floats) -> Floats:
        """A bound on the logarithm of the density on each panel. Each factor is greatest at one of the two edges."""
        levels = self.curve.log_powers(x, rest)
        bounds = np.maximum(levels[:-1], levels[1:])
        if self.curve.degree:
            bounds += self._bends(x, rest)[1] / 8
        for root in self.curve.roots:
            distances = root.distance(root.offset(x, rest))
            bounds += root.power * np.log(np.maximum(distances[:-1], distances[1:]))
        return bounds

    def _bends(self, x: Floats, rest: Floats) -> tuple[Floats, Floats]:
        """Bounds for each panel's width w in logit x, and for w² times the most that the logarithm curves down there.

        Positive factors are y^degree times a function whose logarithm is convex in logit x.
        """
        curve, y, width = self.curve, (1 - x) - rest, widths(x, rest)
        span = np.log1p(width / x[:-1]) + np.log1p(width / y[1:])
        return span, max(curve.p + curve.q + curve.degree, 0) * np.minimum(x[1:] * y[:-1], 0.25) * span**2

    def _parts(self, x: Floats, rest: Floats) -> Indices:
        """How many parts to cut each panel into next, from the slope and the curvature of the logarithm."""
        p, q, y, width = self.curve.p, self.curve.q, (1 - x) - rest, widths(x, rest)
        slopes = np.abs(p / x - q / y)
        need = width * np.maximum(slopes[:-1], slopes[1:]) / RISE
        need += width * (abs(p) ** 0.5 / x[:-1] + abs(q) ** 0.5 / y[1:]) / 2
        if self.curve.degree:
            (span, bend), slopes = self._bends(x, rest), np.abs(self.curve.logit_slopes(x, rest))
            need = span * np.maximum(slopes[:-1], slopes[1:]) / RISE + np.sqrt(bend) + span
        touched = np.zeros(len(width), bool)
        for root in self.curve.roots:
            offsets = root.offset(x, rest)
            gaps = root.distance(np.maximum(np.maximum(offsets[:-1], -offsets[1:]), 0))
            need += root.power * width / np.maximum(gaps, width) / RISE
            touched |= gaps < width
        need[touched & (need > 1)] += 7  # a multiple root looks the same at every scale, so close in on it quickly
        return self.parts(x, rest, need)

    def parts(self, x: Floats, rest: Floats, need: Floats) -> Indices:
        """The parts that each panel needs, but 1 where it is a pure power, has no mass or cannot be cut."""
        width = widths(x, rest)
        settled = np.logical_or(*self.pure_powers(x[:-1], rest[:-1]))
        settled |= width < 1e-24 * np.minimum(x, (1 - x) - rest)[:-1]
        settled |= self.ceilings(x, rest) + np.log(width) < UNDERFLOW
        return np.where(settled, 1, np.clip(np.ceil(need), 1, 64)).astype(np.int64)

    def integral(self, x: Floats, rest: Floats, width: Floats) -> Floats:
        """The mass from x + rest over a width that stays within one panel."""
        masses = in_blocks(self._quadrature, x, rest, width, size=1024)
        low, high = self.pure_powers(x, rest)
        if low.any():
            start, span = x[low], width[low]
            masses[low] = _power_mass(self.curve.log(start + span), start + span, self.a, np.log1p(span / start))
        if high.any():  # no float lies inside the last panel, so it is always taken whole
            y, margin = (1 - x[high]) - rest[high], float(1 - self.exact.hi)
            masses[high] = _power_mass(self.curve.log(x[high], rest[high]), y, self.b, np.log(y / margin))
        return masses

    def _quadrature(self, x: Floats, rest: Floats, width: Floats) -> Floats:
        terms = exp(self.curve.log(x, rest + NODES * width) + np.log(width)) * WEIGHTS
        return sum(terms[1:], terms[0])

    def _panel(self, x: Floats) -> Indices:
        return np.searchsorted(self.panels.keys, x, "right") - 1

    def _head(self, i: Indices, x: Floats) -> Floats:
        start, rest = self.panels.x[i], self.panels.rest[i]
        return self.integral(start, rest, (x - start) - rest)

    def _foot(self, i: Indices, x: Floats) -> Floats:
        return self.integral(x, np.zeros(len(x)), (self.panels.x[i + 1] - x) + self.panels.rest[i + 1])

    def tail(self, x: Floats, upper: bool) -> Floats:
        """The mass above x, or that below it."""
        shares = (x < self.hi if upper else x >= self.hi).astype(np.float64)
        if (inside := np.flatnonzero((x > self.lo) & (x < self.hi))).size:
            shares[inside] = np.minimum(self._inner_tail(x[inside], upper), 1)
        return shares

    def _inner_tail(self, x: Floats, upper: bool) -> Floats:
        i, sums = self._panel(x), self.panels.sums
        if upper:
            return (sums.onward[i + 1] + self._foot(i, x)) / sums.onward[0]
        return (sums.before[i] + self._head(i, x)) / sums.before[-1]

    def between(self, lo: Floats, hi: Floats) -> Floats:
        shares = np.zeros(len(lo))
        from_start, to_end = lo <= self.lo, hi >= self.hi
        shares[from_start] = self.tail(hi[from_start], upper=False)
        shares[to_end & ~from_start] = self.tail(lo[to_end & ~from_start], upper=True)
        if (inside := ~from_start & ~to_end & (lo < hi)).any():
            shares[inside] = self._inner_mass(lo[inside], hi[inside])
        return shares

    def _inner_mass(self, lo: Floats, hi: Floats) -> Floats:
        i, j, sums = self._panel(lo), self._panel(hi), self.panels.sums
        apart = self._foot(i, lo) + sums.between(i + 1, j) + self._head(j, hi)
        together = np.flatnonzero(i == j)
        apart[together] = self.integral(lo[together], np.zeros(len(together)), (hi - lo)[together])
        return apart / sums.before[-1]


def _power_mass(level: Floats, far: Floats, shape: float, log_ratio: Floats) -> Floats:
    """∫ c t^(shape-1) dt from far / e^log_ratio up to far, where the integrand is e^level."""
    return np.exp(level + np.log(far) + np.log(-np.expm1(-shape * log_ratio) / shape))
