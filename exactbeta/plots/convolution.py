"""The density of a difference or a ratio, worked out in floats from the shapes of its two arms."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from exactbeta.compare import Contrast
from exactbeta.exact import rough
from exactbeta.floats import Floats
from exactbeta.plots.adaptive_grid import quantiles, refined
from exactbeta.plots.curves import Shape, Span, of_distribution

_SCORES = np.linspace(-4.5, 4.5, 73)
_LEVELS = np.array([math.erfc(-score / math.sqrt(2)) / 2 for score in _SCORES])
_GAUSS = 0.5 + np.array([[-0.5], [0.5]]) / math.sqrt(3)  # two nodes, exact for the cubics that arise


def _height(shape: Shape, at: Floats) -> Floats:
    return np.interp(at, shape.x, shape.y, left=0, right=0)


def _combined(is_ratio: bool, x: Floats, y: Floats) -> Floats:
    """The contrast of every x with every y."""
    return (np.divide.outer(x, y.clip(1e-200)) if is_ratio else np.subtract.outer(x, y)).ravel()


def _density(is_ratio: bool, first: Shape, second: Shape, z: float) -> float:
    """∫ f(z + y) g(y) dy, or ∫ y f(z y) g(y) dy, where f and g are the arms' curves; and the atoms' share."""
    slope, offset = (max(z, 1e-100), 0) if is_ratio else (1, z)

    def against_first(y: Floats) -> Floats:
        return _height(first, slope * y + offset) * (y if is_ratio else 1)

    total: Any = 0.0
    if len(first.x):
        total += against_first(second.points) @ second.masses
    if len(second.x):
        y = (first.points - offset) / slope
        total += (_height(second, y) * (y if is_ratio else 1)) @ first.masses / slope
    if len(first.x) and len(second.x):
        knots = np.sort(np.concatenate([second.x, (first.x - offset) / slope]).clip(0, 1))
        nodes = knots[:-1] + np.diff(knots) * _GAUSS
        total += (against_first(nodes) * _height(second, nodes) * np.diff(knots)).sum() / 2
    return total


def _stems(is_ratio: bool, first: Shape, second: Shape) -> tuple[Floats, Floats]:
    """Atom against atom. Values that differ only by the rounding of floats are one atom."""
    values, masses = _combined(is_ratio, first.points, second.points), np.outer(first.masses, second.masses).ravel()
    order = np.argsort(values)
    values = values[order]
    starts = np.diff(values, prepend=-np.inf) > 1e-14 * (values if is_ratio else 1)
    return values[starts], np.bincount(np.cumsum(starts) - 1, masses[order]).astype(float)


def _landmarks(shape: Shape) -> Floats:
    """The heaviest atoms, and the ends and the highest jumps of the curve."""
    rises = abs(np.diff(shape.y)) * (np.diff(shape.x) < 1e-15) * (shape.x[1:] > 1e-9) * (shape.x[1:] < 1 - 1e-9)
    jumps = np.argsort(-rises)[: min(np.count_nonzero(rises), 8)]
    return np.concatenate([shape.points[np.argsort(-shape.masses)[:8]], shape.x[jumps], [0, 1] if len(shape.x) else []])


class Effort(NamedTuple):
    """How many points of each kind a curve starts from, and how far it is refined."""

    even: int
    quantiles: int
    beside_cusp: int
    closest: float  # to a cusp, as a share of the view
    beyond: int  # the view, on each side
    tolerance: float
    most: int


BY_CHORDS = Effort(even=65, quantiles=99, beside_cusp=19, closest=1e-7, beyond=60, tolerance=1e-3, most=1500)
BY_INTEGRALS = Effort(even=33, quantiles=9, beside_cusp=5, closest=1e-3, beyond=6, tolerance=1e-2, most=120)


def of_contrast(contrast: Contrast) -> tuple[Shape, Span]:
    """The density and the atoms, and the span worth showing, which leaves out the far end of a ratio's long tail."""
    is_ratio = contrast.kind == "ratio"
    first, second = of_distribution(contrast.x), of_distribution(contrast.y)
    values = _combined(is_ratio, first.quantiles(_LEVELS), second.quantiles(_LEVELS))
    weights = np.outer(*[np.exp(-(_SCORES**2) / 2)] * 2).ravel()
    lo, low, high, hi = quantiles(values, weights, [2e-4, 0.25, 0.75, 1 - 2e-4])
    hi = min(hi, high + 7 * (high - low)) if is_ratio and high > low else hi
    margin = (hi - lo) / 12 or max(abs(hi), 1) / 2
    start, stop = map(rough, contrast.support())
    points, masses = _stems(is_ratio, first, second)
    if is_ratio and len(second.x) and first.points[:1].tolist() == [0]:  # 0 / Y is 0 for every Y
        points, masses = np.append(0, points[points > 0]), np.append(first.masses[0], masses[points > 0])
    if not (len(first.x) or len(second.x)):
        return Shape(points=points, masses=masses), (lo - margin, hi + margin)

    view = max(lo - margin, start), min(hi + margin, stop)
    # Chords can't follow a pole so steep that it keeps mass out of the reach of floats; certified integrals can.
    faithful = all(abs(arm.area + arm.masses.sum() - 1) < 2e-3 and _depth(arm) < 2e-3 for arm in (first, second))
    effort = BY_CHORDS if faithful else BY_INTEGRALS
    cusps, poles = _singularities(is_ratio, first, second)
    inner = quantiles(values, weights, np.linspace(0, 1, effort.quantiles)[1:-1])
    seeds = [np.linspace(*view, effort.even), inner]
    gaps = (view[1] - view[0]) * np.geomspace(effort.closest, 0.03, effort.beside_cusp)
    seeds += [np.add.outer(cusps, sign * gaps).ravel() for sign in (-1, 1)]
    if faithful:
        corners = _combined(is_ratio, _landmarks(first), _landmarks(second))
        seeds += [corners - gaps[0], corners + gaps[0]]
    # The line goes on beyond this view, which a ROPE, xlim or another subject may widen.
    domain = (0, 1e3 * max(view[1], 1)) if is_ratio else (-1.1, 1.1)
    steps = np.geomspace((view[1] - view[0]) / 20, domain[1] - domain[0], effort.beyond)
    z = np.concatenate([*seeds, view[0] - steps, view[1] + steps]).clip(*domain)
    if faithful:
        density = np.vectorize(partial(_density, is_ratio, first, second), otypes=[float])
    else:
        density = np.vectorize(lambda z: rough(contrast.pdf(z), 24), otypes=[float])
    x, y = refined(
        lambda z: np.where(_near(z, cusps, gaps[0] / 2), np.inf, density(z)), z, effort.tolerance, effort.most
    )
    return Shape(x, y, points, masses, poles), view


def _near(z: Floats, places: Floats, distance: float) -> Any:
    return (abs(np.subtract.outer(z, places)) < distance).any(axis=1)


def _singularities(is_ratio: bool, first: Shape, second: Shape) -> tuple[Floats, Floats]:
    """Where a pole of one arm meets a pole or an atom of the other; and where, of those, the density is unbounded."""
    points = first.points[first.points > 0] if is_ratio else first.points  # 0 / Y is an atom
    certain = [
        first.poles[first.poles == 0] if is_ratio else np.empty(0),
        _combined(is_ratio, first.poles, second.points[:8]),
        _combined(is_ratio, points[:8], second.poles),
    ]
    # Poles of orders a and b give distance^(a + b - 1), or at a + b = 1 a logarithm if they face the same way.
    meetings = _combined(is_ratio, first.poles, second.poles)
    orders, aligned = np.add.outer(first.orders, second.orders).round(12), np.equal.outer(first.poles, second.poles)
    unbounded = ((orders < 1) | ((orders == 1) & aligned)).ravel()
    return np.unique(np.concatenate([*certain, meetings])), np.unique(np.concatenate([*certain, meetings[unbounded]]))


def _depth(arm: Shape) -> float:
    """The mass so near a pole at 0 that it would be lost in rounding when a shift is added."""
    near = arm.x <= 1e-14 * arm.quantiles([0.99])[0]
    return float(np.trapezoid(arm.y[near], arm.x[near]))
