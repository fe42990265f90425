"""The peak and the highest-density regions of a measure, on the scale of θ or on another."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise

from exactbeta.errors import NoClosedForm, TooLarge, Undecided
from exactbeta.exact import HALF, ONE, ZERO, Exact, distinct, is_zero, ordered, same, total
from exactbeta.exact.kernels import (
    Cut,
    Kernel,
    Peak,
    Segment,
    Term,
    covering,
    cut_of,
    peak_of,
    powers,
    symmetrised,
)
from exactbeta.exact.kernels import segments as monotone_segments
from exactbeta.measure.measure import Measure
from exactbeta.measure.mixture import once_each
from exactbeta.measure.pieces import Slab
from exactbeta.measure.profile import Interval, Profile, Run, highest, joined
from exactbeta.measure.quantiles import quantile
from exactbeta.measure.scales import IDENTITY, Linear, Scale
from exactbeta.measure.symmetry import is_symmetric, leans_high


def mode(measure: Measure, scale: Scale = IDENTITY) -> Exact:
    if scale.is_affine and (slab := measure.beta):
        known = [shape for shape in (slab.a, slab.b) if not shape.is_symbolic]
        if all(shape >= 1 if len(known) < 2 else shape > 1 for shape in known):
            return (slab.a - 1) / (slab.a + slab.b - 2)
    _need_numbers(measure, "the mode")
    return profile(measure, scale).mode()


def profile(measure: Measure, scale: Scale = IDENTITY) -> Profile:
    """The measure's atoms, and its density as that is on a scale. Places are still values of θ."""
    slabs = Measure(measure.slabs) if measure.atoms else measure
    spans = [slab.support for _, slab in measure.slabs]
    spread = slabs.total if measure.atoms and spans else measure.norm
    if scale.is_affine:
        return Profile(measure.atoms, measure.norm, spread, spans, partial(_continuous, slabs), partial(_peak, slabs))
    segments = cache(partial(_weighted_segments, slabs, scale))

    def level_set(mass: Exact) -> list[Interval]:
        return _cut(slabs, segments(), mass)

    return Profile(measure.atoms, measure.norm, spread, spans, level_set, lambda: highest(_tops(segments())))


def _weighted_segments(measure: Measure, scale: Scale) -> list[Segment]:
    """The density times dθ/dw gives the heights, and the density alone still gives the areas. No part is flat."""
    terms = weighted = measure.density.terms
    for factor in scale.factors:
        weighted = tuple(product for term in weighted for product in _times(term, factor))
    found = monotone_segments(weighted)
    first, second = scale.factors
    if is_symmetric(measure) and first.at(ZERO) * second.at(ZERO) == first.at(ONE) * second.at(ONE):
        found = symmetrised(found)
    return [s._replace(terms=covering(terms, s.lo, s.hi), is_weighted=True) for s in found]


def _times(term: Term, factor: Linear) -> list[Term]:
    """A linear factor is factor(0) (1 - θ) + factor(1) θ. One that changes sign must join the polynomial."""
    (scale, kernel), first, last = term, factor.at(ZERO), factor.at(ONE)
    a, b, lo, hi, q = kernel.a, kernel.b, kernel.lo, kernel.hi, kernel.q
    if not factor.slope:
        return [term]
    if first >= 0 and last >= 0:
        parts = (first, Kernel(a, b + 1, lo, hi, q)), (last, Kernel(a + 1, b, lo, hi, q))
        return [(scale * weight, part) for weight, part in parts if weight]
    root, sign = factor.root.fraction(), 1 if factor.slope > 0 else -1
    whole = -sign * root.numerator, sign * root.denominator
    return [(scale, Kernel(a, b, lo, hi, powers.times(q, whole)))]


def directions(measure: Measure) -> list[int]:
    """How the density goes across its support, jumps and gaps included: 1 is up, -1 is down and 0 is flat."""
    segments = _segments(measure)
    found = [segments[0].direction]
    for before, after in pairwise(segments):
        leaves = before.top if before.direction > 0 else before.bottom
        enters = after.bottom if after.direction > 0 else after.top
        if not same(before.hi, after.lo):
            found += [-1, 1]
        elif not same(leaves, enters) and leaves != enters:
            found.append(1 if enters > leaves else -1)
        found.append(after.direction)
    return found


def has_one_peak(measure: Measure) -> bool:
    """Whether there are no atoms, and the density is proved never to rise after it has fallen."""
    with suppress(Undecided, TooLarge):
        if not measure.atoms:
            slopes = list(filter(None, directions(measure)))
            return slopes == sorted(slopes, reverse=True)
    return False


def _peak(measure: Measure) -> Exact:
    if leans_high(measure):
        return highest([(height, 1 - x) for height, x in _tops(_segments(measure.mirrored))])
    return highest(_tops(_segments(measure)))


@once_each
def _segments(measure: Measure) -> list[Segment]:
    """The intervals on which the density only rises, only falls or is flat."""
    found = monotone_segments(measure.density.terms)
    return symmetrised(found) if is_symmetric(measure) else found


def _tops(segments: list[Segment]) -> list[tuple[Exact, Exact]]:
    ends = ((s, x) for s in segments for x in ([s.peak] if s.direction else [s.lo, s.hi]))
    return list({(s.top.fingerprint, x.fingerprint): (s.top, x) for s, x in ends}.values())


def _need_numbers(measure: Measure, what: str) -> None:
    if measure.symbols:
        raise NoClosedForm(
            f"{what} of this distribution has no closed form, so it needs numbers in place of the symbols"
        )


def highest_density(measure: Measure, mass: Exact, scale: Scale = IDENTITY) -> list[Interval]:
    _need_numbers(measure, "the highest-density region")
    if scale.is_affine and measure.atoms and measure.slabs and leans_high(measure):
        return _reflected(profile(measure.mirrored).region(mass))
    return profile(measure, scale).region(mass)


def runs(measure: Measure, region: Sequence[Interval]) -> list[Run]:
    return profile(measure).runs(region)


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
    # With one symmetric peak, or one slope, the ends are quantiles, and so are exact where those are.
    if [segment.direction for segment in segments] == [1, -1] and is_symmetric(measure):
        start = quantile(measure, (1 - mass) / 2)
        return joined([(start, segments[0].hi), (segments[1].lo, 1 - start)])
    return _cut(measure, segments, mass)


def _cut(measure: Measure, segments: list[Segment], mass: Exact) -> list[Interval]:
    lo, hi = segments[0].lo, segments[-1].hi
    if len(segments) == 1 and segments[0].direction:
        return [(quantile(measure, 1 - mass), hi) if segments[0].direction > 0 else (lo, quantile(measure, mass))]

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
