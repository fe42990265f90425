"""Level sets: where a sum of kernels lies above the level that leaves a given area above it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx

from exactbeta.exact.algebra import sole_node
from exactbeta.exact.arithmetic import HALF, total
from exactbeta.exact.decide import FIRST_BITS
from exactbeta.exact.graph import Interned, Node, precision
from exactbeta.exact.inspection import ball, is_infinite, is_zero, rough, same
from exactbeta.exact.kernels.ball_powers import DOWN, UP, Tails, area_between, point_of, with_logs
from exactbeta.exact.kernels.enclosures import Frames, slack
from exactbeta.exact.kernels.kernel import Term, cells
from exactbeta.exact.kernels.roots import CEILING, Search, logistic_between, solve
from exactbeta.exact.kernels.turning_points import turns
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.special import UnitPoint, logistic, logit, split


class Segment(NamedTuple):
    """An interval on which the curve rises (direction 1), falls (-1) or is flat (0).

    `bottom` and `top` are the heights at its ends. Each is the flat terms' `floor` plus the `varying` terms.
    Heights are compared with the floor cancelled: beside it, the far slopes of a narrow peak would look flat.
    """

    lo: Exact
    hi: Exact
    direction: int
    bottom: Exact
    top: Exact
    floor: Exact
    terms: tuple[Term, ...]
    varying: tuple[Term, ...]
    is_weighted: bool = False  # the heights are not those of the `terms`, which give only the areas

    @property
    def peak(self) -> Exact:
        return self.hi if self.direction > 0 else self.lo


def segments(terms: Sequence[Term]) -> list[Segment]:
    found = []
    # The terms go in an order of their own, so that equal curves have the same turns and crossings.
    for cell in cells(sorted(terms, key=lambda term: (rough(term[1].a), rough(term[1].b), rough(term[0])))):
        floor = total(scale for scale, kernel in cell.terms if kernel.is_flat)
        varying = cell._replace(terms=tuple(term for term in cell.terms if not term[1].is_flat))
        direction, inside = turns(varying)
        points = [cell.lo, *inside, cell.hi]
        heights = [floor + varying.at(x if direction else HALF) for x in points]
        for (lo, hi), ends in zip(pairwise(points), pairwise(heights), strict=True):
            bottom, top = ends if direction > 0 else ends[::-1]
            found.append(Segment(lo, hi, direction, bottom, top, floor, cell.terms, varying.terms))
            direction = -direction
    return found


def symmetrised(found: list[Segment]) -> list[Segment]:
    """The segments of a curve that is symmetric about 1/2, with the right half written as the image of the left.

    Mirror images are then equal by their form, which no number of digits would show.
    """
    half, is_odd = divmod(len(found), 2)
    left, middle = found[:half], found[half : half + is_odd]
    if left and not middle and same(left[-1].hi, found[half].lo):
        left[-1] = left[-1]._replace(hi=HALF)
    right = [
        own._replace(lo=1 - image.hi, hi=1 - image.lo, bottom=image.bottom, top=image.top, floor=image.floor)
        for image, own in zip(reversed(left), found[half + is_odd :], strict=True)
    ]
    return left + middle + right


def _log(height: Exact) -> arb:
    return UP if is_infinite(height) else DOWN if is_zero(height) else ball(height).log()


class _Slope:
    """One segment as balls, with its crossings of the levels that have been tried."""

    def __init__(self, segment: Segment, base: Exact, frames: Frames, varying: Frames) -> None:
        self.direction, self.frames, self.varying = segment.direction, frames, varying
        self.is_weighted = segment.is_weighted
        self.points = point_of(segment.lo), point_of(segment.hi)
        self.logits = logit(self.points[0]), logit(self.points[1])
        self.bottom, self.top = _log(segment.bottom - segment.floor), _log(segment.top - segment.floor)
        self.offset = ball(base - segment.floor)
        self.ends = frames.tails(self.points[0]), frames.tails(self.points[1])
        self.area = area_between(*self.ends)
        self.tried: list[tuple[arb, arb]] = []

    def level(self, rise: arb) -> arb:
        """The logarithm of the varying terms at a height of e^rise over the base; -∞ where that is under the floor."""
        if self.offset.is_zero():
            return rise
        height = self.offset + rise.exp() if rise.is_finite() else self.offset
        return DOWN if height < 0 else height.log()

    def side(self, level: arb) -> int:
        """1 if the level is over the whole segment, -1 if it is under it, and 0 if it may cross it."""
        return 1 if level > self.top else -1 if level < self.bottom or level == DOWN else 0

    def crossing(self, level: arb, bits: int) -> tuple[arb, arb]:
        """Bounds in u for where the log height passes the level, or for the end at which it comes closest."""
        if side := self.side(level):
            end = self.logits[side == self.direction]
            return (end.lower(), end.upper()) if end.is_finite() else (end, end)
        if not (self.direction and level.is_finite()):
            return DOWN, UP
        inner = self.logits[0].upper(), self.logits[1].lower()

        def rising(u: arb) -> arb:
            return self.direction * (self.varying.value(with_logs(logistic(u))).log() - level)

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
            frame, point = self.varying()[0], self.points[self.direction > 0]
            distance = (2 * drop / (abs(frame.alpha + frame.beta + frame.degree) * point.x * point.y + 2**-10)).sqrt()
            return (peak - self.direction * distance).mid(), (distance / 16).mid()
        return self.tried[-1][1] if self.tried else split(*inner), arb(0.25)

    def areas(self, level: arb, crossing: tuple[arb, arb]) -> tuple[arb, arb]:
        """The areas under the parts that are lower and higher than the level."""
        if side := self.side(level):
            return (self.area, arb(0)) if side > 0 else (arb(0), self.area)
        if not (crossing[0].is_finite() and crossing[1].is_finite()):
            unknown = self.area.union(arb(0))
            return unknown, unknown
        # The tails are taken at an exact point, and the sliver up to the other bound is added as a radius.
        here = logistic(crossing[0])
        span = UnitPoint(*(logistic_between(*crossing, mirrored) for mirrored in (False, True)))
        height = (
            self.frames.value(with_logs(here))
            .abs_upper()
            .max(self.frames.value(with_logs(logistic(crossing[1]))).abs_upper())
        )
        if self.is_weighted or crossing[0] < self.logits[0].upper() or crossing[1] > self.logits[1].lower():
            height = self.frames.value(with_logs(span)).abs_upper()
        sliver = arb(0, (height * span.x * span.y * (crossing[1] - crossing[0])).abs_upper())
        tails: Tails = self.frames.tails(here)
        left, right = area_between(self.ends[0], tails) + sliver, area_between(tails, self.ends[1]) + sliver
        return (left, right) if self.direction > 0 else (right, left)


class Cut(Interned):
    """A horizontal cut through segments: at the base, or as far above it as leaves given areas below and above."""

    def __init__(self, parts: tuple[Segment, ...], base: Exact, areas: tuple[Exact, Exact] | None) -> None:
        self.segments, self.base, self.areas = parts, base, areas
        self.slack = max(slack(segment.terms) for segment in self.segments)
        self._bits = 0
        self._search: Search | None = None
        self._crossings: list[list[tuple[arb, arb]]] = []
        self._levels = DOWN, UP

    def height(self) -> Exact:
        return self.base + wrap(_Rise(self)) if self.areas else self.base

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
        """Bounds for the log of the rise over the base. The crossings at those bounds enclose the true ones."""
        if self._bits < ctx.prec:
            bits = ctx.prec
            with precision(bits + self.slack + 24):
                self._solve(bits - 10)
            self._bits = bits
        return self._levels

    def _solve(self, bits: int) -> None:
        frames = {id(terms): Frames(terms) for segment in self.segments for terms in (segment.terms, segment.varying)}
        slopes = [_Slope(s, self.base, frames[id(s.terms)], frames[id(s.varying)]) for s in self.segments]
        found: list[tuple[arb, list[tuple[arb, arb]]]] = []

        def cross(rise: arb) -> list[tuple[arb, arb]]:
            found.append((rise, [slope.crossing(slope.level(rise), ctx.prec - self.slack - 8) for slope in slopes]))
            return found[-1][1]

        def rising(rise: arb) -> arb:
            assert self.areas
            parts = [slope.areas(slope.level(rise), at) for slope, at in zip(slopes, cross(rise), strict=True)]
            below, above = (sum(part[side] for part in parts) / ball(self.areas[side]) for side in (0, 1))
            # Each of these is close to linear in the logarithm of the rise, in a tail and near a peak.
            if self.areas[0] < self.areas[1]:
                return below.log() if below > 0 else below - 1
            return 1 - above * above

        if not self.areas:
            self._crossings = [cross(DOWN)] * 2
            return
        self._search = solve(rising, self._search or self._start(), bits, self.slack)
        self._levels = self._search.low, self._search.high
        self._crossings = [
            next((crossings for tried, crossings in reversed(found) if tried is rise), []) or cross(rise)
            for rise in self._levels
            if rise.is_finite()
        ]

    def _start(self) -> Search:
        """Guess the level as for a normal curve, from the highest finite peak."""
        assert self.areas
        outside = ball(self.areas[0] / (self.areas[0] + self.areas[1]))
        drop = (outside.erfcinv() ** 2).mid()
        ends = (height for segment in self.segments for height in (segment.top, segment.bottom))
        rises = [_log(height - self.base) for height in ends if height > self.base]
        finite, drop = [rise.upper() for rise in rises if rise.is_finite()], drop if drop > 0 else arb(1)
        if len(finite) == len(rises):
            return Search(DOWN, max(finite), (max(finite) - drop).mid(), (drop / 64).mid())
        return Search(DOWN, UP, (max(finite, default=arb(0)) + outside).mid(), arb(0.25))


def cut_of(x: Exact) -> Cut | None:
    """The cut of which x is built on a crossing, if any."""
    node = sole_node(x._value)
    return node.cut if isinstance(node, _Crossing) else None


class _Rise(Node):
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
