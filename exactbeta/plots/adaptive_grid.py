"""Choosing the points at which a curve is drawn. A fixed grid would miss a narrow peak."""

from collections.abc import Callable

import numpy as np

from exactbeta.floats import Floats

FloatFunction = Callable[[Floats], Floats]

_SPREADS = np.array([-40, -24, -16, -12, -9, *np.arange(-7, 7.1, 0.5), 9, 12, 16, 24, 40])


def around(centres: Floats, widths: Floats) -> Floats:
    """Points across each peak. They are put on binary grids, so that peaks which overlap share theirs."""
    steps = np.exp2(np.floor(np.log2(widths / 2)))[:, None]
    return np.unique(np.round((centres[:, None] + widths[:, None] * _SPREADS) / steps) * steps)


def refined(
    function: FloatFunction, seeds: Floats, tolerance: float = 2e-4, most: int = 20_000, whole: bool = False
) -> tuple[Floats, Floats]:
    """Points on a graph, with each step halved until its chord follows the curve. Poles are left out.

    `tolerance` is relative to the curve's typical height, `most` caps the points, and `whole` keeps them to integers.
    """
    x = np.unique(np.round(seeds) if whole else seeds)
    y = function(x)
    x, y = x[np.isfinite(y)], y[np.isfinite(y)]
    unsettled = np.ones(max(len(x) - 1, 0), bool)
    for _ in range(12):
        middles = np.round((x[:-1] + x[1:]) / 2) if whole else (x[:-1] + x[1:]) / 2
        steps = np.flatnonzero(unsettled & (x[:-1] < middles) & (middles < x[1:]))
        if not 0 < len(steps) <= most - len(x):
            break
        heights = function(middles[steps])
        steps, heights = steps[np.isfinite(heights)], heights[np.isfinite(heights)]
        errors = abs(heights - np.interp(middles[steps], x, y))
        # A tail matters by its area, however low it is beside the highest peak.
        floor = np.minimum(_typical(x, y), 0.25 * np.trapezoid(y, x) / np.diff(x)[steps].clip(1e-200))
        unsettled[:] = False
        unsettled[steps] = errors > tolerance * np.maximum(heights, floor)
        unsettled = np.insert(unsettled, steps, unsettled[steps])
        x, y = np.insert(x, steps + 1, middles[steps]), np.insert(y, steps + 1, heights)
    return x, y


def areas(x: Floats, y: Floats) -> Floats:
    """The area under each chord."""
    return np.diff(x) * (y[:-1] + y[1:]) / 2


def quantiles(values: Floats, weights: Floats, levels: Floats | list[float]) -> Floats:
    """The least values at which the weights, added in order of value, reach these shares of their sum."""
    order = np.argsort(values, kind="stable")
    sums = np.cumsum(weights[order])
    return values[order][np.searchsorted(sums, np.multiply(levels, sums[-1])).clip(max=len(sums) - 1)]


def _typical(x: Floats, y: Floats) -> float:
    """The height that half of the area lies under. Unlike the greatest height, it takes no notice of a pole."""
    return float(quantiles((y[:-1] + y[1:]) / 2, areas(x, y), [0.5])[0])
