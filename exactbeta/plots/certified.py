"""What there is to draw of an odds ratio or a transform: certified densities, rounded, on a view chosen from draws."""

import numpy as np

from exactbeta.compare import Contrast
from exactbeta.exact import Exact, binary, is_infinite, rough
from exactbeta.floats import Floats, rescaled
from exactbeta.measure import IDENTITY, Scale
from exactbeta.model import Distribution, Predictive, Transform
from exactbeta.plots.adaptive_grid import refined
from exactbeta.plots.curves import Shape, Span, of_predictive

DRAWS = 20_000
MOST_BREAKS = 24  # that get points of their own
LONG_TAIL = 7  # the view stops this many interquartile ranges out


def _draws(subject: Contrast | Transform) -> Floats:
    draws = subject.rvs(DRAWS, rng=0)
    return draws[np.isfinite(draws)]


def _view(draws: Floats) -> Span:
    lo, low, high, hi = np.quantile(draws, [2e-4, 0.25, 0.75, 1 - 2e-4])
    if reach := LONG_TAIL * (high - low):
        lo, hi = max(lo, low - reach), min(hi, high + reach)
    margin = (hi - lo) / 12 or max(abs(hi), 1) / 2
    return lo - margin, hi + margin


def _stems(source: Distribution | Contrast, scale: Scale) -> tuple[Floats, Floats]:
    atoms, norm = (source.atoms, 1) if isinstance(source, Contrast) else (source.measure.atoms, source.measure.norm)
    points = np.array([rough(x) for x in atoms.points])
    return rescaled(scale, points), np.array([rough(mass / norm) for mass in atoms.masses])


def _curve(subject: Contrast | Transform, breaks: list[Exact], seeds: Floats, view: Span, is_slow: bool) -> Shape:
    """The line goes on beyond the view, which a ROPE, xlim or another subject may widen."""
    width = view[1] - view[0]
    poles = np.array([rough(w) for w in breaks if is_infinite(subject.pdf(w))])
    gaps = width * np.geomspace(1e-4, 0.03, 5)
    beside = [np.add.outer(poles, sign * gaps).ravel() for sign in (-1, 1)]
    jumps = [np.array([rough(w) for w in breaks]) + sign * 1e-6 * width for sign in (-1, 1)]
    steps = width * np.geomspace(0.05, 4, 5)
    grid = np.concatenate([np.linspace(*view, 33), seeds, view[0] - steps, view[1] + steps, *beside, *jumps])
    grid = grid[(abs(np.subtract.outer(grid, poles)) > gaps[0] / 2).all(axis=1)]
    density = np.vectorize(lambda w: rough(subject.pdf(binary(w)), 24 if is_slow else 84), otypes=[float])
    x, y = refined(density, grid, *((4e-3, 200) if is_slow else (5e-4, 1500)))
    return Shape(x, y, poles=poles)


def of_certified(subject: Contrast | Transform) -> tuple[Shape, Span]:
    source, scale = (subject.source, subject.scale) if isinstance(subject, Transform) else (subject, IDENTITY)
    draws = _draws(subject)
    view = _view(draws)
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
    own = source.breaks if isinstance(source, Contrast) else source.measure.breaks
    breaks = [w for w in map(scale.at, own if len(own) <= MOST_BREAKS else (own[0], own[-1])) if not is_infinite(w)]
    is_slow = isinstance(source, Contrast)
    seeds = np.quantile(draws, np.linspace(0, 1, 11 if is_slow else 101)[1:-1])
    curve = _curve(subject, breaks, seeds, view, is_slow)
    return Shape(curve.x, curve.y, points, masses, curve.poles), view
