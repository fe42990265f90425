"""Small tools on flat arrays."""

from collections.abc import Callable

import numpy as np

from exactbeta.floats.conversion import Floats, Indices

BLOCK = 2**14  # points worked on together, so that the temporaries stay in the cache
UNDERFLOW = -760.0  # the exponential of this, even times some thousands, rounds to 0


def in_blocks(function: Callable[..., Floats], *arrays: Floats, size: int = BLOCK) -> Floats:
    if len(arrays[0]) <= size:
        return function(*arrays)
    result = np.empty(len(arrays[0]))
    for start in range(0, len(result), size):
        result[start : start + size] = function(*(array[start : start + size] for array in arrays))
    return result


def exp(logs: Floats) -> Floats:
    """np.exp, without its slow path for results that underflow."""
    if logs.size < 256 or logs.min() > UNDERFLOW:
        return np.exp(logs)
    gone = logs <= UNDERFLOW
    return np.exp(np.maximum(logs, UNDERFLOW) * ~gone) * ~gone


def two_sum(x: Floats | float, y: Floats) -> tuple[Floats, Floats]:
    """x + y as the nearest float and the exact remainder (Knuth)."""
    nearest = x + y
    part = nearest - x
    return nearest, (x - (nearest - part)) + (y - part)


def _running(values: Floats) -> Floats:
    """0 and the partial sums, with the rounding error of each step added back."""
    sums = np.concatenate([[0.0], np.cumsum(values)])
    sums[1:] += np.cumsum(two_sum(sums[:-1], values)[1])
    return sums


class Sums:
    """Sums of runs of values that are not negative, each with relative accuracy."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.before, self.onward = _running(values), _running(values[::-1])[::-1]

    def between(self, start: Indices, stop: Indices) -> Floats:
        """The sum of values[start:stop], for each start and stop."""
        upward = self.before[stop] < self.onward[start]
        whole = np.where(upward, self.before[stop], self.onward[start])
        sums = whole - np.where(upward, self.before[start], self.onward[stop])
        cancelled = np.flatnonzero((sums < whole / 64) & (start < stop))
        cancelled = cancelled[np.argsort(start[cancelled])]  # reduceat also adds up what lies between the runs
        runs = np.column_stack([start[cancelled], stop[cancelled]]).ravel()
        sums[cancelled] = np.add.reduceat(np.append(self.values, 0), runs)[::2]
        return np.where(start < stop, sums, 0)


def first_reaching(level: Callable[[Indices], Floats], targets: Floats, lo: Indices, hi: Indices) -> Indices:
    """For each target, the least i from lo up to hi at which a rising level(i) reaches it; hi if none before does."""
    lo, hi = lo.copy(), hi.copy()
    while (open_ := np.flatnonzero(lo < hi)).size:
        middle = (lo[open_] + hi[open_]) // 2
        reached = level(middle) >= targets[open_]
        hi[open_[reached]], lo[open_[~reached]] = middle[reached], middle[~reached] + 1
    return hi
