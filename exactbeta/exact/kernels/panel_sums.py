"""Tails of a kernel of very high degree, from Taylor series on panels of u = logit x that all its tails share."""

import heapq
from functools import partial
from itertools import count

from flint import arb, arb_poly, arb_series, ctx

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.graph import precision
from exactbeta.exact.kernels import factor_bounds
from exactbeta.exact.kernels.ball_powers import DOWN, UP, BallPower, composed, spread, with_logs
from exactbeta.exact.kernels.powers import Powers
from exactbeta.exact.special import (
    UnitPoint,
    cumulant_bound,
    cumulants,
    first_terms,
    logistic,
    logistic_reach,
    logit,
    plan,
    split,
)
from exactbeta.lazy import lazy

STEPS = 20_000
GUARD = 96  # bits, for what cancels in a series
STEEPEST = 40  # the most that the logarithm may fall on a panel


class PanelSum:
    """In u the integrand is q(x) x^a y^b. Panels are split, largest bound first, until what is left is negligible."""

    CEILING = limits.INTEGRAL_BITS

    def __init__(self, a: arb, b: arb, q: Powers) -> None:
        self.bits = ctx.prec
        if self.bits > self.CEILING + 600:
            raise TooLarge(f"at degree {q.degree:,}, answers are limited to {limits.INTEGRAL_DIGITS} digits")
        self.curve = BallPower(arb(0), a, b, arb_poly(list(q.rest)), q.factors)
        self._root = _Panel(self.curve, DOWN, UP, self.bits)

    @lazy
    def whole(self) -> arb:
        with precision(self.bits):
            return self._area(DOWN, UP)

    def tails(self, point: UnitPoint) -> tuple[arb, arb]:
        u = logit(point)
        sliver = arb(0, (self.curve.value(with_logs(point)) * u.rad()).abs_upper())
        return self._area(DOWN, u.mid()) + sliver, self._area(u.mid(), UP) + sliver

    def _area(self, low: arb, high: arb) -> arb:
        area, tolerance, order, share = arb(0), arb(0), count(1), arb(2) ** -ctx.prec
        pending = [(DOWN, 0, self._root)]
        for _ in range(STEPS):
            if not pending or -pending[0][0] <= tolerance:
                return area + arb(0, sum((panel.most for _, _, panel in pending), arb(0)).abs_upper())
            panel = heapq.heappop(pending)[2]
            if panel.series:
                area += panel.area(low, high)
                tolerance = max(tolerance, (area.abs_upper() * share).mid())
                continue
            for half in panel.halves:
                if half.low < high and low < half.high:
                    heapq.heappush(pending, (-half.most, next(order), half))
        raise TooLarge("this integral takes too many steps: the data are very many and say very little; use fewer")


class _Panel:
    def __init__(self, curve: BallPower, low: arb, high: arb, bits: int) -> None:
        self.curve, self.low, self.high, self.bits = curve, low, high, bits
        self.is_finite = low.is_finite() and high.is_finite()

    @lazy
    def halves(self) -> tuple["_Panel", "_Panel"]:
        with precision(self.bits):
            middle = split(self.low, self.high)
        return _Panel(self.curve, self.low, middle, self.bits), _Panel(self.curve, middle, self.high, self.bits)

    @lazy
    def most(self) -> arb:
        """An exact bound for the integral of the absolute value."""
        curve = self.curve
        with precision(self.bits):
            left, right = with_logs(logistic(self.low)), with_logs(logistic(self.high))
            if self.is_finite:
                extent = self.high - self.low
            elif self.low.is_finite() or self.high.is_finite():
                # Towards 0, du = dx / (x y), and ∫ x^(a-1) dx is the greatest x^a over a. The same goes towards 1.
                extent = 1 / (curve.alpha * right.point.y if self.high.is_finite() else curve.beta * left.point.x)
            else:
                return UP
            least, most = curve.bounds(left, right)
        with precision(30):
            bound = abs(least).max(abs(most)) * extent
            return bound.abs_upper() if bound.is_finite() else UP

    @lazy
    def series(self) -> tuple[arb_poly, arb] | None:
        """The primitive in t, where u = centre + half_width · t, and its error; None where the panel is too wide."""
        if not self.is_finite:
            return None
        curve = self.curve
        with precision(self.bits + GUARD):
            half_width, unit = (self.high - self.low) / 2, logistic((self.low + self.high) / 2)
            level, *ends = (curve.log_factor(with_logs(at)) for at in (unit, logistic(self.low), logistic(self.high)))
            fall = (level - ends[0].min(ends[1])).max(arb(0))
            if not fall < STEEPEST:
                return None
            allowed = (-fall - self.bits * arb(2).log()).mid()
            chosen = plan(lambda rho: self._growth(unit, rho * half_width) - allowed, self.bits // 2 + 40)
            if chosen is None:
                return None
            terms = first_terms(chosen[0], partial(self._expand, unit, half_width))
            return terms.integral() * half_width, 2 * half_width * chosen[1] * (level + allowed).exp()

    def _growth(self, unit: UnitPoint, radius: arb) -> arb:
        curve, bound = self.curve, cumulant_bound(unit, radius)
        if not bound.is_finite():
            return UP
        slope = curve.alpha * unit.y - curve.beta * unit.x
        reach = unit.x * unit.y * logistic_reach(unit, radius)
        in_u = factor_bounds.growth(curve.factors, slope, unit, radius, lambda point: point)
        in_x = factor_bounds.growth_in_x(curve.factors, unit, reach) + abs(slope) * radius
        return in_u.min(in_x) + (curve.alpha + curve.beta) * bound + spread(curve.poly, unit.x, reach).abs_upper().log()

    def _expand(self, unit: UnitPoint, half_width: arb) -> arb_series:
        curve, bend = self.curve, cumulants(unit, half_width)
        log_x = arb_series([unit.x.log(), unit.y * half_width]) - bend
        log_y = arb_series([unit.y.log(), -unit.x * half_width]) - bend
        powers = factor_bounds.exp_times(log_x * curve.alpha + log_y * curve.beta, curve.factors, log_x, log_y)
        return powers * composed(curve.poly, log_x)

    @lazy
    def _whole(self) -> arb:
        return self._between(self.low, self.high)

    def _between(self, low: arb, high: arb) -> arb:
        assert self.series
        primitive, error = self.series
        with precision(self.bits + GUARD):
            start, stop = ((2 * u - self.low - self.high) / (self.high - self.low) for u in (low, high))
            return primitive(stop) - primitive(start) + arb(0, error.abs_upper())

    def area(self, low: arb, high: arb) -> arb:
        if low <= self.low and self.high <= high:
            return self._whole
        return self._between(max(low, self.low), min(high, self.high))
