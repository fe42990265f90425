"""Quantiles of a contrast, with a guide: a quick enclosure of the CDF that settles most signs without an integral."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, Protocol

from flint import arb

from exactbeta.exact.decide import enclose
from exactbeta.exact.graph import fingerprint, precision
from exactbeta.exact.inspection import ball, is_infinite, real
from exactbeta.exact.kernels.roots import Inverse
from exactbeta.exact.number import Exact
from exactbeta.exact.special import logistic

GUIDE_BITS = 320
VALUE_BITS, SLOPE_BITS = 98, 54  # enough for a float, from a point that is right to about 13 digits


class Guide(Protocol):
    def cdf(self, z: arb) -> arb: ...


class Tangent(NamedTuple):
    """The CDF near one point, by Taylor's theorem. `curvature` bounds the slope of the density everywhere."""

    point: Exact
    value: Exact
    slope: Exact
    curvature: Exact

    def cdf(self, z: arb) -> arb:
        step = z - ball(self.point)
        value, slope, curvature = map(enclose, map(real, self[1:]), (VALUE_BITS, SLOPE_BITS, SLOPE_BITS))
        return value + slope * step + arb(0, (curvature * step * step / 2).abs_upper())


class GuidedInverse(Inverse):
    def __init__(
        self, f: Callable[[Exact], Exact], direction: int, target: Exact, lo: Exact, hi: Exact, guide: Guide
    ) -> None:
        super().__init__(f, direction, target, lo, hi)
        self.guide = guide

    @staticmethod
    def key(data: Any) -> Hashable:
        return fingerprint(data[:5])  # the guide follows from these

    def rising(self, u: arb) -> arb:
        with precision(GUIDE_BITS):
            way = logistic(u).x
            z = ball(self.lo) + (u.exp() if is_infinite(self.hi) else ball(self.hi - self.lo) * way)
            below = self.guide.cdf(z)
            tail = below if self.direction > 0 else 1 - below
            value = self.direction * (tail / ball(self.target)).log()
        return value if value > 0 or value < 0 else super().rising(u)
