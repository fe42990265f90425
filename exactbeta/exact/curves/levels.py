"""Level sets: where a sum of kernels lies above the level that leaves a given area above it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from exactbeta.exact.curves.frames import DOWN, UP, Frames, Tails, area_between, point_of, slack, spot
from exactbeta.exact.curves.kernel import Term, cells
from exactbeta.exact.curves.roots import CEILING, Search, logistic_between, solve
from exactbeta.exact.curves.turning import turns
from exactbeta.exact.decide import FIRST_BITS
from exactbeta.exact.logit import Point, logistic, logit, split
from exactbeta.exact.nodes import Interned, Node, precision
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.tools import HALF, ball, is_infinite, is_zero


class Segment(NamedTuple):
    """An interval on which the curve rises (direction 1), falls (-1) or is flat (0).

    `bottom` and `top` are the heights at its ends, counting only the `relief`: the terms above a floor that is
    common to the whole curve. Beside that floor, the far slopes of a narrow peak could not be told from flat.
    """

    lo: Exact
    hi: Exact
    direction: int
    bottom: Exact
    top: Exact
    terms: tuple[Term, ...]
    relief: tuple[Term, ...]

    @property
    def peak(self) -> Exact:
        return self.hi if self.direction > 0 else self.lo


def segments(terms: Sequence[Term]) -> list[Segment]:
    found, parts = [], cells(terms)
    floor = set.intersection(*({id(term) for term in cell.terms if term[1].is_flat} for cell in parts))
    for cell in parts:
        relief = cell._replace(terms=tuple(term for term in cell.terms if id(term) not in floor))
        direction, inside = turns(relief)
        points = [cell.lo, *inside, cell.hi]
        heights = [relief.at(x if direction else HALF) for x in points]
        for (lo, hi), ends in zip(pairwise(points), pairwise(heights), strict=True):
            bottom, top = ends if direction > 0 else ends[::-1]
            found.append(Segment(lo, hi, direction, bottom, top, cell.terms, relief.terms))
            direction = -direction
    return found


def _log(height: Exact) -> arb:
    return UP if is_infinite(height) else DOWN if is_zero(height) else ball(height).log()


class _Slope:
    """One segment as balls, with its crossings of the levels that have been tried."""

    def __init__(self, segment: Segment, frames: Frames, relief: Frames) -> None:
        self.direction, self.frames, self.relief = segment.direction, frames, relief
        self.points = point_of(segment.lo), point_of(segment.hi)
        self.logits = logit(self.points[0]), logit(self.points[1])
        self.bottom, self.top = _log(segment.bottom), _log(segment.top)
        self.ends = frames.tails(self.points[0]), frames.tails(self.points[1])
        self.area = area_between(*self.ends)
        self.tried: list[tuple[arb, arb]] = []

    def crossing(self, level: arb, bits: int) -> tuple[arb, arb]:
        """Bounds in u for where the log height passes the level, or for the end at which it comes closest."""
        if level > self.top or level < self.bottom:
            end = self.logits[(level > self.top) == (self.direction > 0)]
            return (end.lower(), end.upper()) if end.is_finite() else (end, end)
        inner = self.logits[0].upper(), self.logits[1].lower()

        def rising(u: arb) -> arb:
            return self.direction * (self.relief.value(spot(logistic(u))).log() - level)

        low, high, guess, _ = solve(
            rising, Search(*inner, *self._guess(level, inner)), bits, ctx.prec - bits, hurry=False
        )
        self.tried.append((level, guess))
        return self.logits[0].lower() if low == inner[0] else low, self.logits[1].upper() if high == inner[1] else high

    def _guess(self, level: arb, inner: tuple[arb, arb]) -> tuple[arb, arb]:
        if len(self.tried) > 1:
            (before, u), (latest, v) = self.tried[-2:]
            move = (v - u) * (level - latest) / (latest - before)
            if move.is_finite() and not move.contains(0):
                return (v + move).mid(), abs(move * (v - u)).min(abs(move) / 16).mid()
        peak, drop = self.logits[self.direction > 0], self.top - level
        if peak.is_finite() and drop > 0:
            # Near a peak the log height is a parabola in u, with curvature about (a + b - 2) x y.
            frame, point = self.relief()[0], self.points[self.direction > 0]
            distance = (2 * drop / (abs(frame.alpha + frame.beta) * point.x * point.y + 2**-10)).sqrt()
            return (peak - self.direction * distance).mid(), (distance / 16).mid()
        return self.tried[-1][1] if self.tried else split(*inner), arb(0.25)

    def areas(self, level: arb, crossing: tuple[arb, arb]) -> tuple[arb, arb]:
        """The areas under the parts that are lower and higher than the level."""
        if level > self.top or level < self.bottom:
            return (self.area, arb(0)) if level > self.top else (arb(0), self.area)
        if not self.direction or not (crossing[0].is_finite() and crossing[1].is_finite()):
            unknown = self.area.union(arb(0))
            return unknown, unknown
        # The tails are taken at an exact point, and the sliver up to the other bound is added as a radius.
        here = logistic(crossing[0])
        span = Point(*(logistic_between(*crossing, mirrored) for mirrored in (False, True)))
        height = (
            self.frames.value(spot(here)).abs_upper().max(self.frames.value(spot(logistic(crossing[1]))).abs_upper())
        )
        if crossing[0] < self.logits[0].upper() or crossing[1] > self.logits[1].lower():
            height = self.frames.value(spot(span)).abs_upper()
        sliver = arb(0, (height * span.x * span.y * (crossing[1] - crossing[0])).abs_upper())
        tails: Tails = self.frames.tails(here)
        left, right = area_between(self.ends[0], tails) + sliver, area_between(tails, self.ends[1]) + sliver
        return (left, right) if self.direction > 0 else (right, left)


class Cut(Interned):
    """A horizontal cut through segments: at a given height, or else where it leaves given areas below and above."""

    def __init__(self, parts: tuple[Segment, ...], height: Exact | None, areas: tuple[Exact, Exact] | None) -> None:
        self.segments, self.given, self.areas = parts, height, areas
        self.slack = max(slack(segment.terms) for segment in self.segments)
        self._bits = 0
        self._search: Search | None = None
        self._crossings: list[list[tuple[arb, arb]]] = []
        self._levels = DOWN, UP

    def height(self) -> Exact:
        return wrap(_Height(self)) if self.given is None else self.given

    def crossing(self, index: int) -> Exact:
        """Where a segment passes the level, measured from the nearer of 0 and 1."""
        with precision(FIRST_BITS):
            mirrored = self.bounds(index)[0] > 0
        distance = wrap(_Crossing(self, index, mirrored))
        return 1 - distance if mirrored else distance

    def bounds(self, index: int) -> tuple[arb, arb]:
        self.levels()
        if len(self._crossings) < 2:
            return DOWN, UP
        (low, high), (other_low, other_high) = (found[index] for found in self._crossings)
        return min(low, other_low), max(high, other_high)

    def levels(self) -> tuple[arb, arb]:
        """Bounds for the log level. The crossings at those two bounds enclose the true ones."""
        if self._bits < ctx.prec:
            bits = ctx.prec
            with precision(bits + self.slack + 24):
                self._solve(bits - 10)
            self._bits = bits
        return self._levels

    def _solve(self, bits: int) -> None:
        frames = {id(terms): Frames(terms) for segment in self.segments for terms in (segment.terms, segment.relief)}
        slopes = [_Slope(segment, frames[id(segment.terms)], frames[id(segment.relief)]) for segment in self.segments]
        found: list[tuple[arb, list[tuple[arb, arb]]]] = []

        def cross(level: arb) -> list[tuple[arb, arb]]:
            tight = ctx.prec - self.slack - 8
            found.append(
                (level, [slope.crossing(level, tight) if slope.direction else slope.logits for slope in slopes])
            )
            return found[-1][1]

        def rising(level: arb) -> arb:
            assert self.areas
            parts = [slope.areas(level, crossing) for slope, crossing in zip(slopes, cross(level), strict=True)]
            below, above = (
                sum(side, arb(0)) / ball(area) for side, area in zip(zip(*parts, strict=True), self.areas, strict=True)
            )
            # Each of these is close to linear in the log level, in a tail and near a peak.
            if self.areas[0] < self.areas[1]:
                return below.log() if below > 0 else below - 1
            return 1 - above * above

        if self.given is None:
            self._search = solve(rising, self._search or self._start(slopes), bits, self.slack)
            self._levels = self._search.low, self._search.high
        else:
            level = _log(self.given)
            self._levels = level.lower(), level.upper()
        self._crossings = [
            next((crossings for tried, crossings in reversed(found) if tried is level), []) or cross(level)
            for level in self._levels
            if level.is_finite()
        ]

    def _start(self, slopes: list[_Slope]) -> Search:
        """Guess the level as for a normal curve, from the highest finite peak."""
        assert self.areas
        outside = ball(self.areas[0] / (self.areas[0] + self.areas[1]))
        drop = (outside.erfcinv() ** 2).mid()
        heights = [height.mid() for slope in slopes for height in (slope.top, slope.bottom) if height.is_finite()]
        drop = drop if drop > 0 else arb(1)
        if all(slope.top.is_finite() for slope in slopes):
            return Search(
                DOWN, max(slope.top.upper() for slope in slopes), (max(heights) - drop).mid(), (drop / 64).mid()
            )
        return Search(DOWN, UP, (max(heights, default=arb(0)) + outside).mid(), arb(0.25))


class _Height(Node):
    positive, ceiling = True, CEILING

    def __init__(self, cut: Cut) -> None:
        self.cut = cut

    def ball(self) -> arb:
        low, high = self.cut.levels()
        return low.union(high).exp()


class _Crossing(Node):
    positive, ceiling = True, CEILING

    def __init__(self, cut: Cut, index: int, mirrored: bool) -> None:
        self.cut, self.index, self.mirrored = cut, index, mirrored

    def ball(self) -> arb:
        return logistic_between(*self.cut.bounds(self.index), self.mirrored)
