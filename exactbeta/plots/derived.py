"""What there is to draw of a contrast or a transform, on a view chosen from draws."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from exactbeta.compare import Contrast
from exactbeta.errors import TooLarge
from exactbeta.exact import Exact, binary, distinct, is_infinite, rough
from exactbeta.floats import FloatContrast, Floats, rescaled
from exactbeta.measure import IDENTITY, Measure, Scale
from exactbeta.model import Distribution, Predictive, Transform
from exactbeta.plots.adaptive_grid import FloatFunction, refined
from exactbeta.plots.curves import Shape, Span, of_predictive

DRAWS = 20_000
MOST_BREAKS = 24  # that get points of their own
LANDMARKS = 12  # the same for each arm of a contrast, whose breaks meet in pairs
LONG_TAIL = 7  # the view stops this many interquartile ranges out


class Effort(NamedTuple):
    """How many points of each kind a curve starts from, and how far it is refined."""

    quantiles: int
    beside_pole: int
    closest: float  # to a pole, as a share of the view
    beyond: int  # the view, on each side
    tolerance: float
    most: int


BY_FLOATS = Effort(quantiles=101, beside_pole=19, closest=1e-7, beyond=60, tolerance=1e-3, most=1500)
BY_FORMULAS = Effort(quantiles=101, beside_pole=5, closest=1e-4, beyond=5, tolerance=5e-4, most=1500)
BY_INTEGRALS = Effort(quantiles=11, beside_pole=5, closest=1e-4, beyond=5, tolerance=4e-3, most=200)


def _draws(subject: Contrast | Transform) -> Floats:
    try:
        draws = subject.rvs(DRAWS, rng=0)
    except TooLarge:
        if isinstance(subject, Transform):
            raise
        return np.geomspace(1e-3, 1e3, DRAWS)  # the quotient spans more than floats do, so show it around 1
    return draws[np.isfinite(draws)]


def _view(subject: Contrast | Transform, draws: Floats) -> Span:
    """It leaves out the far end of a long tail. A transform may have two of those, and a quotient one."""
    lo, low, high, hi = np.quantile(draws, [2e-4, 0.25, 0.75, 1 - 2e-4])
    if reach := LONG_TAIL * (high - low):
        lo = max(lo, low - reach) if isinstance(subject, Transform) else lo
        hi = min(hi, high + reach) if isinstance(subject, Transform) or subject.is_logarithmic else hi
    margin = (hi - lo) / 12 or max(abs(hi), 1) / 2
    return lo - margin, hi + margin


def _contrast_stems(contrast: Contrast) -> tuple[Floats, Floats]:
    """Atom against atom. Values that differ only by the rounding of floats are one atom."""
    (x, x_masses), (y, y_masses) = (_stems(arm, Scale(contrast.link)) for arm in (contrast.x, contrast.y))
    values = contrast._combine_floats(x[:, None], y).ravel()
    masses = np.outer(x_masses, y_masses).ravel()
    if contrast.is_logarithmic and (at_zero := rough(contrast.pmf(0))):  # 0 / Y is 0 for every Y
        values, masses = np.append(0, values[values > 0]), np.append(at_zero, masses[values > 0])
    order = np.argsort(values)
    values = values[order]
    starts = np.diff(values, prepend=-np.inf) > 1e-14 * (values if contrast.is_logarithmic else 1)
    return values[starts], np.bincount(np.cumsum(starts) - 1, masses[order]).astype(float)


def _stems(source: Distribution | Contrast, scale: Scale) -> tuple[Floats, Floats]:
    if isinstance(source, Contrast):
        points, masses = _contrast_stems(source)
    else:
        atoms, norm = source.measure.atoms, source.measure.norm
        points, masses = np.array([*map(rough, atoms.points)]), np.array([rough(mass / norm) for mass in atoms.masses])
    return rescaled(scale, points), masses


def _landmarks(arm: Measure) -> list[Exact]:
    """The breaks; of too many, the two outermost and the heaviest atoms."""
    if len(arm.breaks) <= LANDMARKS:
        return arm.breaks
    heaviest = sorted(arm.atoms, key=lambda atom: -rough(atom[1]))[: LANDMARKS - 2]
    return [arm.breaks[0], arm.breaks[-1], *(x for x, _ in heaviest)]


def _breaks(source: Distribution | Contrast) -> list[Exact]:
    """Where the density may jump or have a pole; of very many such places, a few."""
    if isinstance(source, Contrast):
        xs, ys = map(_landmarks, source.arms)
        return distinct(source._combine(x, y) for x, y in product(xs, ys))
    breaks = source.measure.breaks
    return breaks if len(breaks) <= MOST_BREAKS else [breaks[0], breaks[-1]]


def _density(subject: Contrast | Transform, seeds: Floats) -> tuple[FloatFunction, Effort]:
    """A contrast's is in floats wherever those can be trusted. Any other value is certified, and then rounded."""
    is_integral = isinstance(subject, Contrast) or isinstance(subject.source, Contrast)
    certified = np.vectorize(lambda w: rough(subject.pdf(binary(w)), 24 if is_integral else 84), otypes=[float])
    if not isinstance(subject, Contrast):
        return certified, BY_INTEGRALS if is_integral else BY_FORMULAS
    floats = FloatContrast(*subject.arms, subject.kind, tolerance=1e-6)

    def density(z: Floats) -> Floats:
        heights = floats.pdf(z)
        heights[np.isnan(heights)] = certified(z[np.isnan(heights)])
        return heights

    return density, BY_INTEGRALS if np.isnan(floats.pdf(seeds)).mean() > 0.5 else BY_FLOATS


def _curve(subject: Contrast | Transform, breaks: list[Exact], draws: Floats, view: Span) -> Shape:
    """The line goes on beyond the view, which a ROPE, xlim or another subject may widen."""
    width, corners = view[1] - view[0], np.array([*map(rough, breaks)])
    density, effort = _density(subject, np.linspace(*view, 9)[1:-1])
    poles = corners[[is_infinite(subject.pdf(w)) for w in breaks]]
    gaps = width * np.geomspace(effort.closest, 0.03, effort.beside_pole)
    beside = [np.add.outer(poles, sign * gaps).ravel() for sign in (-1, 1)]
    jumps = [corners + sign * 1e-6 * width for sign in (-1, 1)]
    steps = np.geomspace(width / 20, _reach(subject, view), effort.beyond)
    inner = np.quantile(draws, np.linspace(0, 1, effort.quantiles)[1:-1])
    grid = np.concatenate([np.linspace(*view, 33), inner, view[0] - steps, view[1] + steps, *beside, *jumps])
    if isinstance(subject, Contrast):
        grid = grid.clip(*((0, np.inf) if subject.is_logarithmic else (-1.1, 1.1)))
    grid = grid[(abs(np.subtract.outer(grid, poles)) > gaps[0] / 2).all(axis=1)]
    return Shape(*refined(density, grid, effort.tolerance, effort.most), poles=poles)


def _reach(subject: Contrast | Transform, view: Span) -> float:
    if isinstance(subject, Transform):
        return 4 * (view[1] - view[0])
    return 1e3 * max(view[1], 1) if subject.is_logarithmic else 2.2


@np.errstate(all="ignore")
def of_derived(subject: Contrast | Transform) -> tuple[Shape, Span]:
    """The density and the atoms, and the span worth showing."""
    source, scale = (subject.source, subject.scale) if isinstance(subject, Transform) else (subject, IDENTITY)
    draws = _draws(subject)
    view = _view(subject, draws)
    if isinstance(source, Predictive):
        counts, _ = of_predictive(source)
        points, masses = (counts.x, counts.y) if len(counts.x) else (counts.points, counts.masses)
        return Shape(points=rescaled(scale, points[masses > 0]), masses=masses[masses > 0]), view
    assert isinstance(source, Distribution | Contrast)
    points, masses = _stems(source, scale)
    if masses.sum() > 1 - 1e-12:
        return Shape(points=points, masses=masses), view
    lo, hi = map(rough, subject.support())
    view = max(view[0], lo), min(view[1], hi)
    breaks = [w for w in map(scale.at, _breaks(source)) if not is_infinite(w)]
    return replace(_curve(subject, breaks, draws, view), points=points, masses=masses), view
