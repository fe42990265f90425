"""One term as balls: its values, and its bounds between two points."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, arb_poly, arb_series

from exactbeta.exact.inspection import ball
from exactbeta.exact.kernels import factor_bounds
from exactbeta.exact.kernels.powers import Factors, degree_of
from exactbeta.exact.number import Exact
from exactbeta.exact.special import UnitPoint

Tails = list[tuple[arb, arb]]
UP, DOWN = arb.pos_inf(), arb.neg_inf()


class LoggedPoint(NamedTuple):
    """A point with its logarithms."""

    point: UnitPoint
    log_x: arb
    log_y: arb


def with_logs(point: UnitPoint) -> LoggedPoint:
    return LoggedPoint(point, *(DOWN if side.is_zero() else side.log() for side in point))


def point_of(x: Exact) -> UnitPoint:
    return UnitPoint(ball(x), ball(1 - x))


class BallPower:
    """scale · p(x) x^alpha y^beta Π factor^power, where the scale is positive."""

    def __init__(self, log_scale: arb, alpha: arb, beta: arb, poly: arb_poly, factors: Factors = ()) -> None:
        self.log_scale, self.alpha, self.beta, self.poly = log_scale, alpha, beta, poly
        self.factors, self.degree = factors, degree_of(factors)

    def log_factor(self, at: LoggedPoint) -> arb:
        """The logarithm of all but p."""
        level = self.log_scale + self.alpha * at.log_x + self.beta * at.log_y
        return level + factor_bounds.log_value(self.factors, at.point) if self.factors else level

    def value(self, at: LoggedPoint) -> arb:
        return self.log_factor(at).exp() * self.poly(at.point.x)

    def bounds(self, left: LoggedPoint, right: LoggedPoint) -> tuple[arb, arb]:
        """Exact lower and upper bounds between two points, which may be 0 or 1."""
        if left.log_x.is_finite() and right.log_y.is_finite():
            # In u = logit x the logarithm has second derivative -(alpha + beta) x y, so it stays near its chord.
            width = right.log_x - right.log_y - left.log_x + left.log_y
            weight = self.alpha + self.beta + self.degree
            bulge = weight * right.point.x.min(left.point.y).min(arb(0.25)) * width * width / 8
            # The factors add y^degree, and a convex part, which lies between its chord and its tangents.
            sag = factor_bounds.steepening(self.factors, left.point, right.point) * width / 4
            first, last = self.log_factor(left), self.log_factor(right)
            low = (first.lower().min(last.lower()) + bulge.lower().min(arb(0)) - sag).lower().exp().lower()
            high = (first.upper().max(last.upper()) + bulge.upper().max(arb(0))).upper().exp().upper()
        else:
            x_low, x_high = _power_bounds(left.point.x, right.point.x, self.alpha)
            y_low, y_high = _power_bounds(right.point.y, left.point.y, self.beta)
            scale = self.log_scale.exp()
            smallest, largest = factor_bounds.extremes(self.factors, left.point, right.point)
            low = (scale * smallest * x_low * y_low).lower()
            high = (scale * largest * x_high * y_high).upper() if x_high.is_finite() and y_high.is_finite() else UP
        span = left.point.x.union(right.point.x)
        # Expanded about the midpoint, so that large coefficients cancel first.
        factor = self.poly(arb_poly([span.mid(), 1]))(arb(0, span.rad()))
        least, most = factor.lower(), factor.upper()
        if not high.is_finite():
            return (least * low).lower() if least > 0 else DOWN, UP
        return (least * (low if least > 0 else high)).lower(), (most * (high if most > 0 else low)).upper()


def _power_bounds(small: arb, large: arb, exponent: arb) -> tuple[arb, arb]:
    if exponent.is_zero():
        return arb(1), arb(1)
    far = large**exponent
    if small.is_zero():
        return (arb(0), far.upper()) if exponent > 0 else (far.lower() if exponent < 0 else arb(0), UP)
    near = small**exponent
    return near.lower().min(far.lower()), near.upper().max(far.upper())


def bounds(powers: Sequence[BallPower], left: LoggedPoint, right: LoggedPoint) -> tuple[arb, arb]:
    lows, highs = zip(*(power.bounds(left, right) for power in powers), strict=True)
    return sum(lows, arb(0)).lower(), sum(highs, arb(0)).upper()


def spread(poly: arb_poly, x: arb, distance: arb) -> arb:
    """A bound for a polynomial on a complex disc about x."""
    if poly.degree() < 1:
        return abs(poly[0])
    return arb_poly([abs(coefficient) for coefficient in poly(arb_poly([x, 1])).coeffs()])(distance)


def composed(poly: arb_poly, log_x: arb_series) -> arb_series | arb:
    if poly.degree() < 1:
        return poly[0]
    x = log_x.exp()
    return reduce(lambda value, coefficient: value * x + coefficient, reversed(poly.coeffs()), arb_series([]))


def area_between(left: Tails, right: Tails) -> arb:
    """Subtract on whichever side the tails are small."""
    area = arb(0)
    for (below, above), (further, beyond) in zip(left, right, strict=True):
        one, other = further - below, above - beyond
        area += one if one.rad() <= other.rad() else other
    return area
