"""Modes and highest-density regions. Atoms count as denser than any density."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from exactbeta.errors import InvalidInput, NoClosedForm, Undecided
from exactbeta.exact import Exact
from exactbeta.exact.curves.levels import Cut, Segment
from exactbeta.exact.curves.peak import Peak
from exactbeta.exact.tools import HALF, ONE, ZERO, distinct, is_zero, ordered, same, total
from exactbeta.model.measure import Measure
from exactbeta.model.pieces import Slab
from exactbeta.model.quantiles import quantile

Interval = tuple[Exact, Exact]


def mode(measure: Measure) -> Exact:
    slab = measure.single
    if isinstance(slab, Slab) and slab.is_plain:
        known = [shape for shape in (slab.a, slab.b) if not shape.is_symbolic]
        if all(shape >= 1 if len(known) < 2 else shape > 1 for shape in known):
            return (slab.a - 1) / (slab.a + slab.b - 2)
    _need_numbers(measure, "the mode")
    points, masses = measure.atoms
    if points:
        peaks = list(zip(masses, points, strict=True))
    else:
        ends = ((s, x) for s in measure.segments for x in ([s.peak] if s.direction else [s.lo, s.hi]))
        peaks = list({(s.top._fingerprint, x._fingerprint): (s.top, x) for s, x in ends}.values())
    symmetric = not points and measure.is_symmetric
    if symmetric:  # mirror images are equal, which no number of digits would show
        peaks = [peak for peak in peaks if peak[1] <= HALF]
    height, best = max(peaks, key=lambda peak: peak[0])
    if symmetric and best != HALF:
        peaks.insert(0, (height, 1 - best))
    for other, x in peaks:
        if x is not best and other == height and x != best:
            raise InvalidInput(f"the mode is not unique: {best} and {x} are equally likely; see hdr() or median()")
    return best


def _need_numbers(measure: Measure, what: str) -> None:
    if measure.symbols:
        raise NoClosedForm(
            f"{what} of this distribution has no closed form, so it needs numbers in place of the symbols"
        )


def highest_density(measure: Measure, mass: Exact) -> list[Interval]:
    _need_numbers(measure, "the highest-density region")
    points, masses = measure.atoms
    if mass == ONE:
        return joined([*((x, x) for x in points), *((slab.lo, slab.hi) for _, slab in measure.slabs)])
    if not points:
        return _continuous(measure, mass)
    remaining = mass - total(masses) / measure.norm
    if not measure.slabs or remaining <= 0:
        return [(points[i], points[i]) for i in _heaviest(masses, mass * measure.norm)]
    slabs = Measure(measure.slabs)
    return joined([*((x, x) for x in points), *_continuous(slabs, remaining / (1 - mass + remaining))])


def _heaviest(masses: list[Exact], needed: Exact) -> list[int]:
    """The fewest atoms that hold the mass, in order of position. Among equal atoms, the central ones are taken."""
    falling = ordered(range(len(masses)), masses.__getitem__)[::-1]
    sums = list(accumulate(masses[i] for i in falling))
    count = bisect_left(sums, needed, hi=len(sums) - 1) + 1
    level = masses[falling[count - 1]]
    first = bisect_left(falling, True, hi=count - 1, key=lambda i: masses[i] == level)
    tied = sorted(falling[first : bisect_left(falling, True, lo=count, key=lambda i: masses[i] < level)])
    skipped = (len(tied) - (count - first)) // 2
    return sorted(falling[:first] + tied[skipped : skipped + count - first])


def _continuous(measure: Measure, mass: Exact) -> list[Interval]:
    slab = measure.single
    if isinstance(slab, Slab) and slab.is_plain and slab.a > 1 and slab.b > 1 and not same(slab.a, slab.b):
        ends = Peak(slab.a, slab.b, 1 - mass).ends()
        if ends is not None:
            return [ends]
    segments = measure.segments
    lo, hi = segments[0].lo, segments[-1].hi
    # With one slope, or one symmetric peak, the ends are quantiles, and so are exact where those are.
    if len(segments) == 1 and segments[0].direction:
        return [(quantile(measure, 1 - mass), hi) if segments[0].direction > 0 else (lo, quantile(measure, mass))]
    if [segment.direction for segment in segments] == [1, -1] and measure.is_symmetric:
        start = quantile(measure, (1 - mass) / 2)
        return joined([(start, segments[0].hi), (segments[1].lo, 1 - start)])

    def area(intervals: list[Interval]) -> Exact:
        return total(measure.prob(*interval) for interval in joined(intervals))

    def flats(height: Exact) -> list[Interval]:
        return joined([(s.lo, s.hi) for s in segments if not s.direction and s.top == height])

    def reaches(height: Exact) -> bool:
        return area(_above(segments, height)) + area(flats(height)) >= mass

    # Find the highest of the special heights that holds the mass. The level is either there or a little above.
    special = [*(s.top for s in segments if not s.direction), *(s.floor for s in segments), *_ledges(segments)]
    heights = distinct([ZERO, *special])[::-1]
    base = heights[bisect_left(heights, True, hi=len(heights) - 1, key=reaches)]
    if not is_zero(base):
        higher = joined(_above(segments, base))
        if (missing := mass - area(higher)) >= 0:
            return joined(higher + (_parts_of(flats(base), missing / area(flats(base)), higher) if missing else []))
    return joined(_above(segments, base, (1 - mass, mass)))


def _ledges(segments: list[Segment]) -> Iterator[Exact]:
    """Heights that no segment crosses. The area above one can be the mass exactly, which no search would settle."""
    falling = ordered(segments, lambda segment: segment.top, exactly=False)[::-1]
    bottoms = ordered(segments, lambda segment: segment.bottom, exactly=False)[::-1]
    for higher, lower in zip(bottoms, falling[1:], strict=False):
        with suppress(Undecided):
            if higher.direction and higher.bottom >= lower.top:
                yield higher.bottom


def _above(segments: list[Segment], base: Exact, areas: tuple[Exact, Exact] | None = None) -> list[Interval]:
    cut = Cut(tuple(segments), base, areas)
    height, found = cut.height(), []
    for i, segment in enumerate(segments):
        if segment.top > height:
            if segment.bottom >= height:
                found.append((segment.lo, segment.hi))
            else:
                found.append((cut.crossing(i), segment.hi) if segment.direction > 0 else (segment.lo, cut.crossing(i)))
    return found


def _parts_of(flats: list[Interval], share: Exact, higher: list[Interval]) -> list[Interval]:
    """The same share of each flat part: next to the higher ground that it touches, or else from its middle."""
    starts, stops = ({interval[side]._fingerprint for interval in higher} for side in (0, 1))
    found = []
    for lo, hi in flats:
        left, right, length = lo._fingerprint in stops, hi._fingerprint in starts, (hi - lo) * share
        if left or right:
            length /= left + right
            found += [(lo, lo + length)] * left + [(hi - length, hi)] * right
        else:
            found.append(((lo + hi - length) / 2, (lo + hi + length) / 2))
    return found


def joined(intervals: list[Interval]) -> list[Interval]:
    """The union of closed intervals, in increasing order."""
    union: list[Interval] = []
    for lo, hi in ordered(intervals, lambda interval: interval[0]):
        if union and lo <= union[-1][1]:
            union[-1] = union[-1][0], max(union[-1][1], hi)
        else:
            union.append((lo, hi))
    return union
