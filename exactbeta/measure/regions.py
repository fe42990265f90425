"""Modes and highest-density regions. An atom counts as denser than any density, unless it is light and alone."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from exactbeta.errors import InvalidInput, NoClosedForm, Undecided
from exactbeta.exact import HALF, ONE, ZERO, Exact, distinct, is_zero, ordered, same, total
from exactbeta.exact.kernels import Cut, Kernel, Peak, Segment, cut_of, peak_of, symmetrised
from exactbeta.exact.kernels import segments as monotone_segments
from exactbeta.measure.measure import Measure
from exactbeta.measure.mixture import once_each
from exactbeta.measure.pieces import Slab
from exactbeta.measure.quantiles import quantile
from exactbeta.measure.symmetry import is_symmetric, leans_high

Interval = tuple[Exact, Exact]
MODE_MASS = Exact("0.95")  # an atom outside the region of this mass is too light to be the mode


class Run(NamedTuple):
    """A part of a highest-density region: an interval, or so many neighbouring atoms."""

    lo: Exact
    hi: Exact
    atoms: int


def mode(measure: Measure) -> Exact:
    if slab := measure.beta:
        known = [shape for shape in (slab.a, slab.b) if not shape.is_symbolic]
        if all(shape >= 1 if len(known) < 2 else shape > 1 for shape in known):
            return (slab.a - 1) / (slab.a + slab.b - 2)
    _need_numbers(measure, "the mode")
    if atoms := _prominent_atoms(measure):
        return _highest(atoms)
    return _peak(Measure(measure.slabs) if measure.atoms else measure)


def _prominent_atoms(measure: Measure) -> list[tuple[Exact, Exact]]:
    """The mass and the place of each atom that could be the mode."""
    points, masses = measure.atoms.points, measure.atoms.masses
    atoms = list(zip(masses, points, strict=True))
    if not (atoms and measure.slabs) or max(masses) > (1 - MODE_MASS) * measure.norm:
        return atoms  # the heaviest is never left out
    region = highest_density(measure, MODE_MASS)
    alone = [measure.pmf(lo) for lo, hi in region if same(lo, hi)]
    # Of equal atoms that stand alone, which are left out is a convention, so none of them is ahead.
    return [(mass, x) for mass, x in atoms if _covers(region, x) or (alone and mass / measure.norm == max(alone))]


def _peak(measure: Measure) -> Exact:
    if leans_high(measure):
        return _highest([(height, 1 - x) for height, x in _tops(measure.mirrored)])
    return _highest(_tops(measure))


@once_each
def _segments(measure: Measure) -> list[Segment]:
    """The intervals on which the density only rises, only falls or is flat."""
    found = monotone_segments(measure.density.terms)
    return symmetrised(found) if is_symmetric(measure) else found


def _tops(measure: Measure) -> list[tuple[Exact, Exact]]:
    ends = ((s, x) for s in _segments(measure) for x in ([s.peak] if s.direction else [s.lo, s.hi]))
    return list({(s.top.fingerprint, x.fingerprint): (s.top, x) for s, x in ends}.values())


def _highest(peaks: list[tuple[Exact, Exact]]) -> Exact:
    """The place of the greatest height."""
    height, best = max(peaks, key=lambda peak: peak[0])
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
    points, masses = measure.atoms.points, measure.atoms.masses
    if mass == ONE:
        return joined([*((x, x) for x in points), *((slab.lo, slab.hi) for _, slab in measure.slabs)])
    if not points:
        return _continuous(measure, mass)
    if not measure.slabs:
        return [(points[i], points[i]) for i in _heaviest(masses, mass * measure.norm)]
    return _reflected(_with_atoms(measure.mirrored, mass)) if leans_high(measure) else _with_atoms(measure, mass)


def _with_atoms(measure: Measure, mass: Exact) -> list[Interval]:
    """Atoms that would stand alone are left out, lightest first, and the density makes up for them."""
    points, masses, slabs = measure.atoms.points, measure.atoms.masses, Measure(measure.slabs)
    spare = (1 - mass) * measure.norm

    def density_without(atoms: list[int]) -> list[Interval]:
        outside = (spare - total(masses[i] for i in atoms)) / slabs.total
        if outside >= 1:
            return []
        return _continuous(slabs, 1 - outside) if outside > 0 else highest_density(slabs, ONE)

    first = density_without([])
    alone = [i for i, x in enumerate(points) if not _covers(first, x)]
    while True:
        left_out = [alone[i] for i in _lightest([masses[i] for i in alone], spare)]
        intervals = density_without(left_out) if left_out else first
        overrun = [i for i in left_out if _covers(intervals, points[i])]
        if not overrun:
            kept = set(range(len(points))).difference(left_out)
            return joined([*((points[i], points[i]) for i in sorted(kept)), *intervals])
        # An atom can't be left out if the density then spreads over it. The heavier of those stay, and we try again.
        average = total(masses[i] for i in overrun) / len(overrun)
        alone = sorted(set(alone).difference(i for i in overrun if masses[i] >= average))


def _lightest(masses: list[Exact], spare: Exact) -> list[int]:
    """The most atoms that weigh no more than `spare` together."""
    needed = total(masses) - spare
    return sorted(set(range(len(masses))).difference(_heaviest(masses, needed) if needed > 0 else []))


def _covers(intervals: Sequence[Interval], x: Exact) -> bool:
    """Whether x is in one of these intervals, which are apart and in increasing order."""
    i = bisect_left(intervals, x, key=lambda interval: interval[1])
    return i < len(intervals) and intervals[i][0] <= x


def runs(measure: Measure, region: Sequence[Interval]) -> list[Run]:
    """The region with neighbouring atoms taken together, where no mass lies between them."""
    found: list[Run] = []
    points, following = measure.atoms.points, 0
    for lo, hi in region:
        if not same(lo, hi):
            found.append(Run(lo, hi, 0))
        elif found and found[-1].atoms and same(points[following], lo) and _is_gap(measure, found[-1].hi, lo):
            found[-1], following = Run(found[-1].lo, hi, found[-1].atoms + 1), following + 1
        else:
            found.append(Run(lo, hi, 1))
            following = bisect_left(points, lo) + 1
    return found


def _is_gap(measure: Measure, lo: Exact, hi: Exact) -> bool:
    return all(slab.hi <= lo or hi <= slab.lo for _, slab in measure.slabs)


def known_mass(measure: Measure, lo: Exact, hi: Exact) -> Exact | None:
    """The mass, where lo and hi were made as the ends of this measure's HDI. Digits alone could never prove it."""
    level = _made_for(lo) or _made_for(hi)
    if level is None or measure.symbols or not measure.slabs:
        return None
    kernels, share = level
    if leans_high(measure):
        measure, lo, hi = measure.mirrored, 1 - hi, 1 - lo
    density = Measure(measure.slabs) if measure.atoms else measure
    ours = {slab for _, slab in (density.mirrored if leans_high(density) else density).slabs}
    if ours != kernels or not same(tuple(_continuous(density, share)), ((lo, hi),)):
        return None
    if density is measure:
        return share
    inside = total(mass for x, mass in measure.atoms if lo <= x <= hi)
    return (share * density.total + inside) / measure.norm


def _made_for(end: Exact) -> tuple[set[Kernel], Exact] | None:
    """The kernels and the share of their area, where this was made as an end of their highest-density region."""
    if (peak := peak_of(end)) is not None:
        return {Slab(peak.a, peak.b, ZERO, ONE, (1,))}, 1 - peak.outside
    if (cut := cut_of(end)) is not None and cut.areas:
        return {kernel for segment in cut.segments for _, kernel in segment.terms}, cut.areas[1]
    return None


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
    if leans_high(measure):
        return _reflected(_level_set(measure.mirrored, mass))
    region = _level_set(measure, mass)
    if not is_symmetric(measure):
        return region
    left = [(lo, min(hi, HALF)) for lo, hi in region if lo < HALF]
    return joined(left + _reflected(left))


def _reflected(region: list[Interval]) -> list[Interval]:
    return [(1 - hi, 1 - lo) for lo, hi in reversed(region)]


def _level_set(measure: Measure, mass: Exact) -> list[Interval]:
    slab = measure.beta
    if slab and slab.a > 1 and slab.b > 1 and not same(slab.a, slab.b):
        ends = Peak(slab.a, slab.b, 1 - mass).ends()
        if ends is not None:
            return [ends]
    segments = _segments(measure)
    lo, hi = segments[0].lo, segments[-1].hi
    # With one slope, or one symmetric peak, the ends are quantiles, and so are exact where those are.
    if len(segments) == 1 and segments[0].direction:
        return [(quantile(measure, 1 - mass), hi) if segments[0].direction > 0 else (lo, quantile(measure, mass))]
    if [segment.direction for segment in segments] == [1, -1] and is_symmetric(measure):
        start = quantile(measure, (1 - mass) / 2)
        return joined([(start, segments[0].hi), (segments[1].lo, 1 - start)])

    def area(intervals: list[Interval]) -> Exact:
        return total(measure.prob(*interval) for interval in joined(intervals))

    def flats(height: Exact) -> list[Interval]:
        return joined([(s.lo, s.hi) for s in segments if not s.direction and s.top == height])

    def reaches(height: Exact) -> bool:
        return area(_above(segments, height)) + area(flats(height)) >= mass

    # Find the highest of the special heights that holds the mass. The level is either there or a little above.
    special = [
        *(s.top for s in segments if not s.direction),
        *(s.floor for s in segments),
        *_uncrossed_heights(segments),
    ]
    heights = distinct([ZERO, *special])[::-1]
    base = heights[bisect_left(heights, True, hi=len(heights) - 1, key=reaches)]
    if not is_zero(base):
        higher = joined(_above(segments, base))
        if (missing := mass - area(higher)) >= 0:
            return joined(higher + (_parts_of(flats(base), missing / area(flats(base)), higher) if missing else []))
    return joined(_above(segments, base, (1 - mass, mass)))


def _uncrossed_heights(segments: list[Segment]) -> Iterator[Exact]:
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
    starts, stops = ({interval[side].fingerprint for interval in higher} for side in (0, 1))
    found = []
    for lo, hi in flats:
        left, right, length = lo.fingerprint in stops, hi.fingerprint in starts, (hi - lo) * share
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
