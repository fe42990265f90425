"""The mass of a slab over any interval, by Gauss-Legendre quadrature of its density.

The slab is cut into panels on each of which ten nodes give full accuracy. Every mass is then a sum of positive
terms, so it keeps its relative accuracy in any tail. An edge is a pair of floats, x + rest, because a density
can change by many orders of magnitude between two neighbouring floats.
"""

import math
from typing import Any

import numpy as np

from exactbeta.exact import ONE
from exactbeta.floats.arrays import UNDERFLOW, Sums, exp, in_blocks, two_sum
from exactbeta.floats.conversion import Floats, Indices, split
from exactbeta.floats.density import Curve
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


class Panels:
    """The panels of a slab that `fits`. Points that are asked about lie strictly inside it."""

    def __init__(self, slab: Slab) -> None:
        self.curve = curve = Curve(ONE / slab.area, slab)
        self.a, self.b = float(slab.a), float(slab.b)
        # Nearer than these to 0 and to 1, the density is a pure power to within rounding.
        rates = [
            1 + abs(exponent) + sum(root.power / root.distance(root.offset(end, 0)) for root in curve.roots)
            for exponent, end in ((curve.q, np.zeros(())), (curve.p, np.ones(())))
        ]
        self.near_zero, self.near_one = (0.5 ** math.ceil(57 + math.log2(rate)) for rate in rates)
        self.margin = float(1 - slab.hi)
        x, rest = self._first_edges(slab)
        while (parts := self._parts(x, rest)).max() > 1:
            x, rest = subdivided(x, rest, parts)
        self.x, self.rest = x, rest
        self.keys = np.where(rest > 0, np.nextafter(x, 2), x)  # the least float at or above each edge
        self.sums = Sums(self.integral(x[:-1], rest[:-1], widths(x, rest)))

    def _first_edges(self, slab: Slab) -> tuple[Floats, Floats]:
        """The ends, the peak of the powers, and points that halve the distance to 0 and to 1."""
        low, high = (0.5 ** np.arange(1, 1 - math.log2(near)) for near in (self.near_zero, self.near_one))
        x, rest = two_sum(1.0, -high)
        points = [complex(*split(slab.lo)), complex(*split(slab.hi))]
        if self.curve.p > 0 and self.curve.q > 0:
            points.append(complex(*split((slab.a - 1) / (slab.a + slab.b - 2))))
        edges = np.unique(np.concatenate([low, x + 1j * rest, points]))  # complex numbers sort as pairs
        first, last = np.searchsorted(edges, points[:2])
        return edges.real[first : last + 1], edges.imag[first : last + 1]

    def pure_powers(self, x: Floats, rest: Any) -> tuple[Any, Any]:
        """Which of the panels that start at these points are next to 0, and which next to 1."""
        return x < self.near_zero, (1 - x) - rest <= self.near_one

    def ceilings(self, x: Floats, rest: Floats) -> Floats:
        """A bound on the logarithm of the density on each panel. Each factor is greatest at one of the two edges."""
        levels = self.curve.log_powers(x, rest)
        bounds = np.maximum(levels[:-1], levels[1:])
        for root in self.curve.roots:
            distances = root.distance(root.offset(x, rest))
            bounds += root.power * np.log(np.maximum(distances[:-1], distances[1:]))
        return bounds

    def _parts(self, x: Floats, rest: Floats) -> Indices:
        """How many parts to cut each panel into next, from the slope and the curvature of the logarithm."""
        p, q, y, width = self.curve.p, self.curve.q, (1 - x) - rest, widths(x, rest)
        slopes = np.abs(p / x - q / y)
        need = width * np.maximum(slopes[:-1], slopes[1:]) / RISE
        need += width * (abs(p) ** 0.5 / x[:-1] + abs(q) ** 0.5 / y[1:]) / 2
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
            y = (1 - x[high]) - rest[high]
            masses[high] = _power_mass(self.curve.log(x[high], rest[high]), y, self.b, np.log(y / self.margin))
        return masses

    def _quadrature(self, x: Floats, rest: Floats, width: Floats) -> Floats:
        terms = exp(self.curve.log(x, rest + NODES * width) + np.log(width)) * WEIGHTS
        return sum(terms[1:], terms[0])

    def _panel(self, x: Floats) -> Indices:
        return np.searchsorted(self.keys, x, "right") - 1

    def _head(self, i: Indices, x: Floats) -> Floats:
        return self.integral(self.x[i], self.rest[i], (x - self.x[i]) - self.rest[i])

    def _foot(self, i: Indices, x: Floats) -> Floats:
        return self.integral(x, np.zeros(len(x)), (self.x[i + 1] - x) + self.rest[i + 1])

    def tail(self, x: Floats, upper: bool) -> Floats:
        """The mass above x, or that below it."""
        i = self._panel(x)
        if upper:
            return (self.sums.onward[i + 1] + self._foot(i, x)) / self.sums.onward[0]
        return (self.sums.before[i] + self._head(i, x)) / self.sums.before[-1]

    def between(self, lo: Floats, hi: Floats) -> Floats:
        i, j = self._panel(lo), self._panel(hi)
        apart = self._foot(i, lo) + self.sums.between(i + 1, j) + self._head(j, hi)
        together = np.flatnonzero(i == j)
        apart[together] = self.integral(lo[together], np.zeros(len(together)), (hi - lo)[together])
        return apart / self.sums.before[-1]


def _power_mass(level: Floats, far: Floats, shape: float, log_ratio: Floats) -> Floats:
    """∫ c t^(shape-1) dt from far / e^log_ratio up to far, where the integrand is e^level."""
    return np.exp(level + np.log(far) + np.log(-np.expm1(-shape * log_ratio) / shape))
