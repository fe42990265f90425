"""What there is to draw of a distribution, a likelihood or a predictive: floats, with no matplotlib."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from exactbeta.errors import TooLarge
from exactbeta.exact import ONE, binary, rough
from exactbeta.floats import Floats
from exactbeta.measure import Likelihood, Measure, Slab
from exactbeta.model import Distribution, Inference, Predictive, beta
from exactbeta.plots.adaptive_grid import areas, around, quantiles, refined

Span = tuple[float, float]

INVISIBLE = 1e-9  # a share of the mass
RESOLUTION = 1e-13  # a peak narrower than this share of its position has too few floats in it, and becomes a stem
UNDERFLOW = -250  # the exponent below which a likelihood is rescaled
EVERY_BAR = 100  # up to this many flips, even the unlikely counts get a bar
MOST_BARS = 300


def hull(*spans: Span) -> Span:
    return min(lo for lo, _ in spans), max(hi for _, hi in spans)


def _none() -> Floats:
    return np.empty(0)


@dataclass(frozen=True)
class Shape:
    """A curve through (x, y), which is unbounded at `poles`, and stems of height `masses` at `points`."""

    x: Floats = field(default_factory=_none)
    y: Floats = field(default_factory=_none)
    points: Floats = field(default_factory=_none)
    masses: Floats = field(default_factory=_none)
    poles: Floats = field(default_factory=_none)

    @property
    def area(self) -> float:
        return float(np.trapezoid(self.y, self.x))

    @property
    def height(self) -> float:
        """That of a likelihood, which is one curve or one stem."""
        return float(self.y.max(initial=self.masses.sum()))

    def scaled(self, factor: float) -> "Shape":
        return replace(self, y=self.y * factor, masses=self.masses * factor)

    def quantiles(self, levels: Floats | list[float]) -> Floats:
        values = np.concatenate([(self.x[:-1] + self.x[1:]) / 2, self.points])
        return quantiles(values, np.concatenate([areas(self.x, self.y), self.masses]), levels)

    def bulk(self) -> Span:
        """Where nearly all of the mass lies, with a margin."""
        lo, hi = self.quantiles([2e-4, 1 - 2e-4])
        return lo - (hi - lo) / 8, hi + (hi - lo) / 8

    def top(self, view: Span) -> float:
        """The greatest height in view that the y axis must reach: any but those on the last climb to a pole."""
        x = np.concatenate([[view[0]], self.x[(view[0] < self.x) & (self.x < view[1])], [view[1]]])
        y = np.interp(x, self.x, self.y, left=0, right=0) if len(self.x) else 0 * x
        climbing, reach = np.zeros(len(x), bool), 0.02 * (view[1] - view[0])
        for pole in self.poles:
            for side in (np.flatnonzero(x >= pole), np.flatnonzero(x <= pole)[::-1]):
                side = side[abs(x[side] - pole) < reach]
                heights = np.where(x[side] == pole, np.inf, y[side])
                climbing[side] |= np.logical_and.accumulate(heights <= np.concatenate([[np.inf], heights[:-1]]))
        edges = np.concatenate([self.poles - reach, self.poles + reach])
        return float(max(y[~climbing].max(initial=0), np.interp(edges, x, y, left=0, right=0).max(initial=0)))


def _peak(slab: Slab) -> tuple[float, float]:
    """Where a slab's mass lies, and about how widely."""
    if slab.factors:
        alone = Measure([(ONE, slab)])
        return rough(alone.mean), math.sqrt(max(rough(alone.var), 0))
    total = slab.a + slab.b
    mean, rest, size, lo, hi = map(rough, (slab.a / total, slab.b / total, total, slab.lo, slab.hi))
    centre = min(max(mean, lo), hi)
    width = min(math.sqrt(mean) * math.sqrt(rest / (size + 1)), (hi - lo) / 4)
    if centre != mean:  # truncated to a tail, which falls exponentially from its end
        width = min(width, centre * (1 - centre) / (size + 1) / abs(mean - centre))
    return centre, width


def _edges(slabs: Iterable[Slab]) -> Floats:
    return np.array([rough(end) for slab in slabs for end in (slab.lo, slab.hi)])


def _steep(slabs: Iterable[Slab], end: int) -> list[tuple[float, float]]:
    """The shape and the width of each slab that has a pole at this end of [0, 1]."""
    sides = ((slab, *((slab.b, slab.hi) if end else (slab.a, slab.lo))) for slab in slabs)
    return [(rough(shape), _peak(slab)[1]) for slab, shape, edge in sides if shape < 1 and edge == end]


def _towards(end: int, steep: list[tuple[float, float]]) -> Floats:
    """Points that close in on a pole, until the mass left, about (distance / width)^shape, is negligible."""
    distance = min(width * 1e-6 ** (1 / max(shape, 1e-3)) for shape, width in steep)
    return abs(end - np.exp2(np.arange(math.log2(max(distance, 2e-16 if end else 1e-100)), 0)))


def _visible(measure: Measure) -> dict[Slab, float]:
    """The probability of each slab that has enough to be seen."""
    weights = {slab: rough(weight) for weight, slab in measure.merged.values() if isinstance(slab, Slab)}
    return {slab: weight for slab, weight in weights.items() if weight > INVISIBLE / len(weights)}


def _atoms(measure: Measure) -> list[Span]:
    return [(rough(x), rough(mass / measure.norm)) for x, mass in measure.atoms]


def of_distribution(distribution: Distribution) -> Shape:
    """The density across [0, 1], with upright sides at its jumps, and the atoms."""
    measure, weights = distribution.measure, _visible(distribution.measure)
    peaks = {slab: _peak(slab) for slab in weights}
    slabs = [slab for slab, (centre, width) in peaks.items() if width > max(RESOLUTION * centre, 1e-200)]
    too_narrow = peaks.keys() - set(slabs)
    stems = _atoms(measure) + [(peaks[slab][0], weights[slab]) for slab in peaks if slab in too_narrow]
    points, where = np.unique([x for x, _ in stems], return_inverse=True)
    masses = np.bincount(where, [mass for _, mass in stems]).astype(float)
    if not slabs:
        return Shape(points=points, masses=masses)
    share = 1.0
    if too_narrow:
        rest = Measure(part for part in measure.slabs if part[1] not in too_narrow)
        distribution, share = Distribution(rest), rough(rest.total / measure.total)
    centres, widths = np.array([peaks[slab] for slab in slabs]).T
    edges = _edges(slabs)
    jumps = edges[(edges > 0) & (edges < 1)]
    modes = [rough((s.a - 1) / (s.a + s.b - 2)) for s in slabs[:50] if s.a > 1 and s.b > 1]
    poles = {end: steep for end in (0, 1) if (steep := _steep(slabs, end))}
    # An exact end lies within a float of its rounding, so two floats away is safely on one side.
    sides = [jumps + sign * 64 * np.spacing(jumps) for sign in (-1, 1)]  # nearer, a float is read as the jump
    climbs = [_towards(end, steep) for end, steep in poles.items()]
    seeds = np.concatenate([np.linspace(0, 1, 129), around(centres, widths), modes, *sides, *climbs])
    x, y = refined(distribution.lambdify("pdf"), seeds.clip(0, 1))
    return Shape(x, y * share, points, masses, np.array([*poles], float))


def of_likelihood(data: Likelihood) -> tuple[Shape, int]:
    """P(D|θ) in units of 10^exponent, and that exponent, which is 0 unless floats would underflow."""
    flat = Inference(beta(1, 1), data)
    shape, (m, n) = of_distribution(flat.posterior), data.exponents
    if not data.terms:
        peak = data.at(m / max(m + n, ONE)).digits(15)
    else:
        peak = data.at(binary(float(shape.x[shape.y.argmax()] if len(shape.x) else shape.points[0]))).digits(15)
    exponent = peak.adjusted() if peak.adjusted() < UNDERFLOW else 0
    height = float(f"0.{''.join(map(str, peak.as_tuple().digits))}e{peak.adjusted() - exponent + 1}")
    return shape.scaled(height / shape.height), exponent


def _outline(predictive: Predictive) -> Shape:
    """The probabilities of enough counts to show the shape of them all."""
    n, measure = float(predictive.n), predictive.measure
    slabs = _visible(measure)
    centres, widths = np.array([*map(_peak, slabs), *((x, 0) for x, mass in _atoms(measure) if mass > INVISIBLE)]).T
    widths = np.sqrt((n * widths) ** 2 + n * centres * (1 - centres) + 1)
    ends = np.exp2(np.arange(0, math.log2(n)))
    seeds = np.concatenate([np.linspace(0, n, 33), ends, n - ends, around(n * centres, widths), n * _edges(slabs)])
    x, y = refined(predictive.pmf, seeds.clip(0, n), tolerance=1e-3, whole=True)
    # Where the density of θ has a pole, the first or the last count towers over the rest.
    return Shape(x, y, poles=np.array([n * end for end in (0, 1) if _steep(slabs, end)]))


def of_predictive(predictive: Predictive) -> tuple[Shape, Span]:
    """The probabilities of the likely counts, and the span of those: as stems if they are few, or else as a curve."""
    lo, hi = 0, predictive.n
    if hi > EVERY_BAR:
        outline = _outline(predictive)
        start, stop = outline.bulk()
        lo, hi = max(math.floor(start) - 2, lo), min(math.ceil(stop) + 2, hi)
        if hi - lo < RESOLUTION * hi:
            raise TooLarge(f"the likely counts of {predictive} are too close for floats to tell apart; use a smaller n")
        if hi - lo > MOST_BARS:
            return outline, (float(lo), float(hi))
    counts = np.arange(lo, hi + 1, dtype=float)
    return Shape(points=counts, masses=predictive.pmf(counts)), (lo - 0.7, hi + 0.7)
