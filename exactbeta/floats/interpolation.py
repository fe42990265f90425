"""A probability that is smooth in a whole number k, at many k, from its value at a few."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from exactbeta.floats.arrays import UNDERFLOW, exp, in_blocks
from exactbeta.floats.conversion import Floats, Indices

DEGREE = 24
_POINTS = (1 - np.cos(np.pi * np.arange(DEGREE + 1) / DEGREE)) / 2


def interpolated(logs: Callable[[Indices], Floats], k: Floats) -> Floats:
    """Fit the logarithm by Chebyshev series, halving each range of k until its last terms are down to rounding."""
    wanted, places = np.unique(k.astype(np.int64), return_inverse=True)
    values, pending = np.empty(len(wanted)), [(0, len(wanted))]
    while pending:
        start, stop = pending.pop()
        run = wanted[start:stop]
        if len(run) <= 2 * DEGREE:
            values[start:stop] = exp(logs(run))
            continue
        first, span = run[0], run[-1] - run[0]
        nodes = first + np.unique(np.rint(span * _POINTS)).astype(np.int64)
        series = _fit(2 * (nodes - first) / span - 1, logs(nodes))
        if series is None:
            middle = start + int(np.searchsorted(run, first + span // 2, "right"))
            pending += [(start, middle), (middle, stop)]
        else:
            values[start:stop] = in_blocks(series, 2 * (run - first) / span - 1)
    return values[places]


def _fit(t: Floats, logs: Floats) -> Callable[[Floats], Floats] | None:
    """The exponential of the series through these points, if it has converged."""
    if not np.isfinite(logs).all():
        return np.zeros_like if (logs == -np.inf).all() else None
    top = logs.max()
    series = np.linalg.solve(chebyshev.chebvander(t, len(t) - 1), logs - top)
    remainder = np.abs(series[-4:]).max()
    if top + 100 * remainder + np.ptp(logs) / 10 < UNDERFLOW:
        return np.zeros_like
    # The rounding of the largest logarithm spreads over the whole range, so they must be of one size.
    if remainder > 4e-16 * (20 - top) or np.ptp(logs) > 100 + abs(top):
        return None
    return lambda t: exp(top + chebyshev.chebval(t, series))
