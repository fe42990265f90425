"""A sum of terms read along an interval that is mapped to the whole line by u = logit, and its Taylor series there."""

from itertools import count
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, ctx

from exactbeta.exact.graph import Interned, precision
from exactbeta.exact.inspection import ball
from exactbeta.exact.kernels import factor_bounds
from exactbeta.exact.kernels.ball_powers import (
    DOWN,
    UP,
    Tails,
    area_between,
    bounds,
    composed,
    point_of,
    spread,
    with_logs,
)
from exactbeta.exact.kernels.enclosures import Frames
from exactbeta.exact.kernels.kernel import Term
from exactbeta.exact.number import Exact
from exactbeta.exact.special import UnitPoint, cumulant_bound, cumulants, first_terms, logistic, logistic_reach

_serials = count()


class Mark(NamedTuple):
    """The integrals up to one u."""

    tails: Tails
    cumulative: arb


def _key(u: arb) -> object:
    return (u.mid().man_exp(), u.rad().man_exp()) if u.is_finite() else u > 0


class Restriction(Interned):
    """A sum of terms from x = start to stop, as u runs over the line; `base` is its integral before the start."""

    def __init__(self, terms: tuple[Term, ...], start: Exact, stop: Exact, base: Exact) -> None:
        self.terms, self.start, self.stop, self.base = terms, start, stop, base
        self.frames, self.bits = Frames(terms), 0
        self.serial = next(_serials)

    def prepare(self) -> None:
        """What has been worked out is kept until the precision rises, so that integrals can share it."""
        if self.bits < (bits := ctx.prec):
            self.width = ball(self.stop - self.start)
            self.ends = point_of(self.start), point_of(self.stop)
            self._marks: dict[object, Mark] = {}
            self._views: dict[object, View] = {}
            self.bits = bits  # last, so that an interruption leaves the work to be done again

    def point(self, unit: UnitPoint) -> UnitPoint:
        first, last = self.ends
        return UnitPoint(first.x * unit.y + last.x * unit.x, first.y * unit.y + last.y * unit.x)

    def mark(self, u: arb) -> Mark:
        key = _key(u)
        if key not in self._marks:
            with precision(self.bits):
                tails = self.frames.tails(self.point(logistic(u)))
                gained = arb(0) if key is False else area_between(self.mark(DOWN).tails, tails)
                self._marks[key] = Mark(tails, ball(self.base) + gained)
        return self._marks[key]

    def area(self, low: arb, high: arb) -> arb:
        return area_between(self.mark(low).tails, self.mark(high).tails)

    def slope(self, u: arb) -> arb:
        """Of the area, in u."""
        unit = logistic(u)
        return self.frames.value(with_logs(self.point(unit))) * self.width * unit.x * unit.y

    def heights(self, low: arb, high: arb) -> tuple[arb, arb]:
        return bounds(self.frames(), with_logs(self.point(logistic(low))), with_logs(self.point(logistic(high))))

    def view(self, panel: "TaylorPanel", weighted: bool) -> "View":
        key = panel.key, weighted, ctx.prec
        if key not in self._views:
            self._views[key] = View(self, panel, weighted)
        return self._views[key]


class TaylorPanel:
    """u = centre + half_width · t, for -1 ≤ t ≤ 1."""

    def __init__(self, low: arb, high: arb) -> None:
        self.key = _key(low), _key(high)
        self.half_width, self.unit = (high - low) / 2, logistic((low + high) / 2)
        self._cumulants = arb_series([], prec=0)

    def cumulants(self) -> arb_series:
        if self._cumulants.prec < ctx.cap:
            self._cumulants = cumulants(self.unit, self.half_width)
        return self._cumulants


class View:
    """A restriction's density on a panel; if weighted, times dx/dt.

    With P the share of x that is due to `stop`, a step w in u moves log x by (P - unit) w + K(P) - K(unit),
    where K is `cumulants`.
    """

    def __init__(self, restriction: Restriction, panel: TaylorPanel, weighted: bool) -> None:
        self.frames, self.panel, unit = restriction.frames(), panel, panel.unit
        self.place = restriction.point
        self.at, self.speed = with_logs(restriction.point(unit)), restriction.width * unit.x * unit.y  # dx/du
        self.rates = self.speed / self.at.point.x, -self.speed / self.at.point.y
        self.shares = [
            None if first.is_zero() or last.is_zero() else UnitPoint(last * unit.x / here, first * unit.y / here)
            for first, last, here in zip(*restriction.ends, self.at.point, strict=True)
        ]
        # The logarithm of the weight is level + drift · w - pull · cumulants(unit).
        self.level = (self.speed * panel.half_width).log() if weighted else arb(0)
        self.drift, self.pull = (unit.y - unit.x, 2) if weighted else (arb(0), 0)
        self._bounds: dict[int, arb] = {}
        self._series = 0, arb_poly([])
        self.products: dict[tuple[View, ...], tuple[int, arb_poly]] = {}  # with other views, to so many terms

    def bound(self, rho: int) -> arb:
        """A bound on the complex disc |t| ≤ rho."""
        if rho not in self._bounds:
            self._bounds[rho] = self._bound(rho * self.panel.half_width)
        return self._bounds[rho]

    def _bound(self, radius: arb) -> arb:
        """Expand the logarithm in u, which suits a singular end, and in x, which suits a short restriction."""
        unit = self.panel.unit
        unit_cumulants = cumulant_bound(unit, radius)
        if not unit_cumulants.is_finite():
            return UP
        cumulant_bounds = [cumulant_bound(share, radius) if share else arb(0) for share in self.shares]
        reach = logistic_reach(unit, radius)
        moves = [abs(rate) * reach for rate in self.rates]
        rests = [-(-move).log1p() - move for move in moves] if any(self.shares) else [UP, UP]
        total = arb(0)
        for frame in self.frames:
            slope = frame.alpha * self.rates[0] + frame.beta * self.rates[1]
            in_u = abs(slope + self.drift) * radius
            in_x = abs(slope) * reach + abs(self.drift) * radius + self.pull * unit_cumulants
            if frame.factors:
                in_u = factor_bounds.growth(frame.factors, slope + self.drift, unit, radius, self.place)
                in_x += factor_bounds.growth_in_x(frame.factors, self.at.point, self.speed * reach)
            in_u += abs(frame.alpha + frame.beta + self.pull) * unit_cumulants
            growths = [
                (linear + abs(frame.alpha) * parts[0] + abs(frame.beta) * parts[1]).upper()
                for linear, parts in ((in_u, cumulant_bounds), (in_x, rests))
                if parts[0].is_finite() and parts[1].is_finite()
            ]
            if not growths:
                return UP
            factor = (frame.log_factor(self.at) + self.level + min(growths)).upper().exp()
            total += factor * spread(frame.poly, self.at.point.x, self.speed * reach)
        return total

    def series(self, terms: int) -> arb_poly:
        """The first Taylor coefficients in t."""
        if self._series[0] < terms:
            self._series = terms, first_terms(terms, self._expand)
        return self._series[1].truncate(terms)

    def _expand(self) -> arb_series:
        step, unit_cumulants = self.panel.half_width, self.panel.cumulants()
        log_x, log_y = (
            arb_series([log, rate * step]) - unit_cumulants + (cumulants(share, step) if share else 0)
            for log, rate, share in zip(self.at[1:], self.rates, self.shares, strict=True)
        )
        weight = arb_series([self.level, self.drift * step]) - self.pull * unit_cumulants
        result = arb_series([])
        for frame in self.frames:
            exponent = log_x * frame.alpha + log_y * frame.beta + frame.log_scale + weight
            result += factor_bounds.exp_times(exponent, frame.factors, log_x, log_y) * composed(frame.poly, log_x)
        return result
