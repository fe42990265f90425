"""The difference, the ratio and the odds ratio of two independent proportions."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from exactbeta.compare.contrast import Contrast
from exactbeta.compare.exceedance import need_numbers
from exactbeta.errors import InvalidInput
from exactbeta.exact import HALF, INFINITY, ONE, ZERO, Exact, is_infinite, is_zero, rough, same, total
from exactbeta.exact.kernels import Kernel, Tangent, value_of
from exactbeta.lazy import lazy
from exactbeta.measure import (
    IDENTITY,
    ODDS,
    SAME,
    UNIT,
    VARIABLE,
    Atom,
    Diverges,
    Line,
    Linear,
    LogitShift,
    Map,
    Measure,
    Mobius,
    Piece,
    Scale,
    Slab,
    area,
    difference_moment,
    mean_on,
    oriented,
    quantiles,
    regions,
    var_on,
)
from exactbeta.model import Distribution, checked


def _facing_poles(low: Measure, high: Measure) -> Exact:
    """The limit of a difference's density at -1. Shapes a at 0 and b at 1 give B(a, b) distance^(a + b - 1)."""
    heights = []
    for (m, f), (n, g) in product(low.density.terms, high.density.terms):
        if f.lo == 0 and g.hi == 1 and f.a + g.b <= 1:
            limit = area(Kernel(f.a, g.b, ZERO, ONE, (1,))) if f.a + g.b == 1 else INFINITY
            heights.append(m * value_of(f.q, ZERO) * n * value_of(g.q, ONE) * limit)
    return total(heights)


@dataclass(frozen=True, repr=False)
class DifferenceContrast(Contrast):
    kind, neutral, is_logarithmic = "difference", ZERO, False

    @lazy
    def fingerprint(self) -> Hashable:
        return self.kind, *(measure.fingerprint for measure in oriented(self.x.measure, self.y.measure))

    @property
    def _image(self) -> tuple[Contrast, Exact]:
        return DifferenceContrast(self.y, self.x), ZERO

    def _root(self, p: Exact, lo: Exact, hi: Exact) -> Exact:
        """X - Y and Y - X share their quantiles, so that mirror images are proved equal."""
        if p > HALF or (p == HALF and self.mean() > 0):
            return -Contrast._root(self._image[0], 1 - p, -hi, -lo)
        return Contrast._root(self, p, lo, hi)

    def _combine(self, x: Exact, y: Exact) -> Exact:
        return x - y

    def _line(self, z: Exact) -> Line:
        return Line(ONE, -z)

    def _combine_floats(self, first: Any, second: Any) -> Any:
        return first - second

    def _weighed(self, z: Exact) -> tuple[Exact, Measure, Measure]:
        return ONE, *self.arms

    def _pdf(self, z: Exact) -> Exact:
        inside = super()._pdf(z)
        if same(z, -ONE):
            return inside + _facing_poles(*self.arms)
        return inside + _facing_poles(*self.arms[::-1]) if same(z, ONE) else inside

    def _fixing(self, arm: int, value: Exact) -> Mobius:
        return Mobius(Linear(ONE, -value) if arm else Linear(-ONE, value), UNIT)

    def _bulk(self) -> tuple[float, float]:
        return rough(self.mean()), quantiles.rough_std(self.var())

    def _guess(self, score: float) -> tuple[float, float]:
        mean, std = self._bulk()
        return mean + score * std, std / 64

    def _tangent(self, z: Exact) -> Tangent | None:
        """The density's slope is at most one arm's peak times the other's rise and fall, which is twice its peak."""
        if not all(arm.beta and self._is_log_concave(arm.beta) for arm in self.arms):
            return None
        first, second = (ONE if arm.beta.is_flat else arm.pdf(regions.mode(arm)) for arm in self.arms if arm.beta)
        return Tangent(z, self._cdf(z), self._pdf(z), 2 * first * second)

    def _is_log_concave(self, slab: Slab) -> bool:
        has_only_lines = len(slab.rest) <= 2 and all(factor.degree == 1 for factor, _ in slab.factors)
        return has_only_lines and slab.a >= 1 and slab.b >= 1

    def _tilt(self, k: int) -> tuple[Exact, Exact]:
        return ZERO, ZERO

    def _from_arms(self, scale: Scale, order: int) -> Exact | None:
        if not scale.is_affine:
            return difference_moment(*self.arms, scale, order) if self._spans and not self._lone_arm else None
        return scale.mean(self.x.mean() - self.y.mean()) if order == 1 else scale.var(self.x.var() + self.y.var())


@dataclass(frozen=True, repr=False)
class Quotient(Contrast):
    """link(X) / link(Y)."""

    neutral, is_logarithmic = ONE, True

    def _combine(self, x: Exact, y: Exact) -> Exact:
        top, bottom = self.link.at(x), self.link.at(y)
        if is_zero(top) or is_infinite(bottom):
            return ZERO
        return INFINITY if is_zero(bottom) or is_infinite(top) else top / bottom

    def _combine_floats(self, first: Any, second: Any) -> Any:
        return np.divide(first, second)

    def _fixing(self, arm: int, value: Exact) -> Mobius:
        return Mobius(VARIABLE, UNIT.times(value)) if arm else Mobius(UNIT.times(value), VARIABLE)

    def _absorbs(self, piece: Piece, arm: int) -> bool:
        return isinstance(piece, Atom) and not (self.link.bottom if arm else self.link.top).at(piece.x)

    def _bulk(self) -> tuple[float, float]:
        means = [arm.mean for arm in self.arms]
        speeds = (self.link.top.at(mean) * self.link.bottom.at(mean) for mean in means)  # dθ / d log link
        var = total((1 + arm.var / speed**2).log() for arm, speed in zip(self.arms, speeds, strict=True))
        return rough(self._combine(*means).log()), quantiles.rough_std(var)

    def _guess(self, score: float) -> tuple[float, float]:
        centre, std = self._bulk()
        guess = math.exp(min(centre + max(min(score * std, 50), -50), 700))
        return guess, guess * std / 64

    def _edge(self, top: Measure, bottom: Measure) -> Exact:
        """The density of link(top) / link(bottom) just above 0, as far as that is due to a small top."""
        height = top.pdf(ZERO)
        finite = [part for part in bottom.live if not self._absorbs(part[1], 1)]
        if not (height and finite):
            return ZERO
        rest = Measure(finite)
        try:
            mean = mean_on(rest, Scale(self.link)) * rest.total / bottom.norm
        except Diverges:
            return INFINITY
        return height * mean if mean else ZERO

    def _pdf(self, z: Exact) -> Exact:
        return self._edge(*self.arms) if not self._outside(z) and z == 0 else super()._pdf(z)

    def _height_at_infinity(self, scale: Scale) -> Exact:
        """z² times the density tends to the density of the reciprocal at 0."""
        first, second = scale.factors
        leading = scale.stretch * first.slope * second.slope
        return self._edge(*self.arms[::-1]) * leading if leading else ZERO

    def _arm_moment(self, arm: int, scale: Scale, order: int) -> Exact:
        try:
            return (mean_on if order == 1 else var_on)(self.arms[arm], scale)
        except Diverges as reason:
            raise Diverges(f"in {'XY'[arm]} {reason}") from None

    def _product_moment(self, first: Mobius, second: Mobius, order: int) -> Exact:
        """The mean or the variance of first(X) second(Y)."""
        if any(arm.single and self._absorbs(arm.single, i) for i, arm in enumerate(self.arms)):
            return ZERO
        scales = list(enumerate(map(Scale, (first, second))))
        x_mean, y_mean = (self._arm_moment(arm, scale, 1) for arm, scale in scales)
        if order == 1:
            return x_mean * y_mean
        x_var, y_var = (self._arm_moment(arm, scale, 2) for arm, scale in scales)
        return x_var * y_var + x_var * y_mean**2 + y_var * x_mean**2

    def _from_arms(self, scale: Scale, order: int) -> Exact | None:
        """They do for a line in Z, in 1/Z or in log Z."""
        (top, bottom), link = scale.inner, self.link
        if scale is IDENTITY:
            return self._product_moment(link, link.reciprocal(), order)
        if scale.is_affine:
            line, moment = top.times(1 / bottom.shift), self._product_moment(link, link.reciprocal(), order)
        elif scale.outer is None and not bottom.shift:
            line = Linear(top.shift, top.slope).times(1 / bottom.slope)
            moment = self._product_moment(link.reciprocal(), link, order)
        elif scale.outer is not None and not (top.slope * top.shift or bottom.slope * bottom.shift):
            line = Linear(scale.outer.slope if top.slope else -scale.outer.slope, scale.at(ONE))
            first, second = (self._arm_moment(arm, Scale(link, VARIABLE), order) for arm in (0, 1))
            moment = first - second if order == 1 else first + second
        else:
            return None
        return line.at(moment) if order == 1 else line.slope**2 * moment


@dataclass(frozen=True, repr=False)
class RatioContrast(Quotient):
    kind = "ratio"

    def _line(self, z: Exact) -> Line:
        return Line(1 / z, ZERO)

    def _weighed(self, z: Exact) -> tuple[Exact, Measure, Measure]:
        return self.y.mean(), self.x.measure, self._weighed_arm

    @lazy
    def _weighed_arm(self) -> Measure:
        return self.y.measure.tilted(ONE, ZERO)

    def _is_log_concave(self, slab: Slab) -> bool:
        return slab.q == (1,) and slab.b >= 1

    def _tilt(self, k: int) -> tuple[Exact, Exact]:
        return Exact(1 + k), ZERO


@dataclass(frozen=True, repr=False)
class OddsRatioContrast(Quotient):
    kind, link = "odds_ratio", ODDS

    def _line(self, z: Exact) -> Map:
        return SAME if is_zero(z - 1) else LogitShift(1 / z)

    def _weighed(self, z: Exact) -> tuple[Exact, Measure, Measure]:
        return self._weighed_arm.total / self.x.measure.total / z, self._weighed_arm, self.y.measure

    @lazy
    def _weighed_arm(self) -> Measure:
        return self.x.measure.tilted(ONE, ONE)

    def _edge(self, top: Measure, bottom: Measure) -> Exact:
        """A bottom near 1 gives a small odds ratio too."""
        return super()._edge(top, bottom) + super()._edge(bottom.mirrored, top.mirrored)

    def _is_log_concave(self, slab: Slab) -> bool:
        return slab.q == (1,)

    def _tilt(self, k: int) -> tuple[Exact, Exact]:
        return Exact(1 + k), Exact(1 - k)


def _pair(x: Any, y: Any) -> tuple[Distribution, Distribution]:
    need_numbers(checked(x, "x").measure, checked(y, "y").measure)
    return x, y


def difference(x: Distribution, y: Distribution) -> Contrast:
    """X - Y: the first minus the second, in units of θ, so 0.02 is two percentage points.

    >>> from exactbeta import beta
    >>> difference(beta(2, 1), beta(1, 1)).sf("1/2")
    5/24
    """
    return DifferenceContrast(*_pair(x, y))


def ratio(x: Distribution, y: Distribution) -> Contrast:
    """X / Y: the first over the second, so 1 is no change and 1.05 is a lift of 5%.

    >>> from exactbeta import beta
    >>> ratio(beta(70, 90), beta(40, 60)).mean() - 1
    23/208
    """
    contrast = RatioContrast(*_pair(x, y))
    if not is_zero(y.pmf(0)):
        raise InvalidInput(f"y={y} can be exactly 0, so x / y is undefined; truncate y away from 0")
    return contrast


def odds_ratio(x: Distribution, y: Distribution) -> Contrast:
    """(X / (1 - X)) / (Y / (1 - Y)): the odds of the first over those of the second, so 1 is no change.

    >>> from exactbeta import beta
    >>> odds_ratio(beta(45, 81), beta(58, 69)).mean()
    207/304
    """
    contrast = OddsRatioContrast(*_pair(x, y))
    for name, arm, end in (("x", x, 1), ("y", y, 0)):
        if not is_zero(arm.pmf(end)):
            raise InvalidInput(
                f"{name}={arm} can be exactly {end}, so the odds ratio is undefined; truncate {name} away from {end}"
            )
    return contrast
