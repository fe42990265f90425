"""A measure as atoms and bands: groups of slabs that one quadrature rule resolves."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from exactbeta.exact import ONE, Exact
from exactbeta.floats.conversion import Floats
from exactbeta.floats.links import logistic, logit, logit_of
from exactbeta.floats.quadrature import FloatSlab
from exactbeta.lazy import lazy
from exactbeta.measure import Measure, Slab, once_each

Window = tuple[float, float]


class TwoSided:
    """A slab that is read from its mirror image near 1, where x has lost the digits of 1 - x."""

    def __init__(self, weight: Exact, slab: Slab) -> None:
        self.weight, self.slab = float(weight), FloatSlab(slab)

    @lazy
    def _mirror(self) -> FloatSlab:
        return FloatSlab(Measure([(ONE, self.slab.exact)]).mirrored.slabs[0][1])

    def tail(self, x: Floats, y: Floats, upper: bool) -> Floats:
        shares, high = self.slab.tail(x, upper), y < 1 / 16
        if high.any() and self._bulk[1] > 15 / 16:
            shares[high] = self._mirror.tail(y[high], not upper)
        return self.weight * shares

    def pdf(self, x: Floats, y: Floats) -> Floats:
        high = y < 0.5
        return self.weight * np.exp(self.slab.curve.log(np.where(high, 1 - y, x), high * ((1 - (1 - y)) - y)))

    @lazy
    def _bulk(self) -> Window:
        """Outside this the mass underflows."""
        panels = self.slab.panels
        first, last = np.flatnonzero(panels.sums.values)[[0, -1]]
        lo = panels.x[first] if first else self.slab.lo
        return lo, panels.keys[last + 1] if last + 2 < len(panels.x) else self.slab.hi

    @lazy
    def window(self) -> Window:
        """The logits of the bulk's ends, moved out to a binary grid so that slabs which are alike share them."""
        lo, hi = self._bulk
        step = 2.0 ** (math.frexp(hi - lo or math.ulp(hi))[1] - 3)
        ends = np.array([math.floor(lo / step), math.ceil(hi / step)]) * step
        low, high = logit(ends, 1 - ends)
        return max(low, logit_of(self.slab.exact.lo)), min(high, logit_of(self.slab.exact.hi))

    def corners(self) -> list[float]:
        """The logits of the ends and the roots within the bulk. Beside those the density magnifies any rounding."""
        (lo, hi), exact = self._bulk, self.slab.exact
        ends = [logit_of(end) for end in (exact.lo, exact.hi) if lo <= float(end) <= hi]
        roots = [root.x for root in self.slab.curve.roots if lo <= root.x <= hi and abs(root.imag) < 1e-5]
        return [*ends, *(logit(x, 1 - x) for x in roots)]


class Band:
    """Slabs that share a window, which is a pair of logits."""

    def __init__(self, window: Window, slabs: list[TwoSided]) -> None:
        (self.lo, self.hi), self.slabs = window, slabs
        self.mass = sum(slab.weight for slab in slabs)
        self.least_shape = min(min(each.slab.a, each.slab.b) for each in slabs)

    def tail(self, x: Floats, y: Floats, upper: bool) -> Any:
        return sum(slab.tail(x, y, upper) for slab in self.slabs)

    def pdf(self, x: Floats, y: Floats) -> Any:
        return sum(slab.pdf(x, y) for slab in self.slabs)


def width(lo: Any, hi: Any) -> Any:
    """The distance between the points that have these logits."""
    return logistic(hi)[0] * logistic(lo)[1] * -np.expm1(lo - hi)


class FloatArm:
    """A measure all of whose slabs `fit`."""

    def __init__(self, measure: Measure) -> None:
        self.points = np.array([logit_of(x) for x in measure.atoms.points])
        self.masses = np.array([float(mass / measure.norm) for mass in measure.atoms.masses])
        groups = defaultdict(list)
        for mass, piece in measure.slabs:
            if (slab := TwoSided(mass / measure.norm, piece)).weight:
                groups[slab.window].append(slab)
        self.bands = [Band(*group) for group in groups.items()]
        self.corners = np.unique([u for slabs in groups.values() for slab in slabs for u in slab.corners()])


@once_each
def float_arm(measure: Measure) -> FloatArm:
    """Every contrast that has this arm shares its panels."""
    return FloatArm(measure)
