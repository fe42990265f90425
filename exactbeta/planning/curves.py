"""The chance of stopping, in floats, for many truths at once."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from exactbeta.floats import Floats, log_choices, log_powers
from exactbeta.lazy import lazy
from exactbeta.model import Distribution, beta
from exactbeta.planning.chances import Stop

CELLS = 2 * 10**6  # of one table of probabilities; more truths are taken in turns


def _between(start: int, stop: int, flips: int, truths: Floats) -> Floats:
    """The chance of a run of counts, at any number of flips. At least k heads is θ above beta(k, n - k + 1)."""

    def tails(k: int) -> tuple[Any, Any]:
        if not 0 < k <= flips:
            return float(k > flips), float(k <= 0)
        return beta(k, flips - k + 1).sf(truths), beta(k, flips - k + 1).cdf(truths)

    (before, from_start), (through, beyond) = tails(start), tails(stop)
    return np.where(through < from_start, through - before, from_start - beyond) + 0 * truths


class FloatStop:
    def __init__(self, stop: Stop) -> None:
        self.stop, self.box = stop, stop.box()

    @lazy
    def _ways(self) -> list[Floats]:
        """log C(n, k), for each arm."""
        counts = [np.arange(heads.start, heads.stop, dtype=float) for heads in self.box or ()]
        return [log_choices(k, n - k) for k, n in zip(counts, self.stop.flips, strict=True)]

    @lazy
    def _shares(self) -> Floats:
        """Of all the paths to each outcome, the share that stop there."""
        assert self.box and self.stop.paths
        columns, rows = self.box
        logs = np.full((len(rows), len(columns)), -np.inf)
        for row, start, counts in self.stop.paths:
            first = start - columns.start
            logs[row - rows.start, first : first + len(counts)] = [math.log(int(c)) if c else -np.inf for c in counts]
        return np.exp(logs - self._ways[0] - self._ways[1][:, None])

    @lazy
    def _spans(self) -> Any:
        assert self.box
        return (np.array(self.stop.spans()) - (self.box[1].start, self.box[0].start, self.box[0].start)).T

    def _pmf(self, arm: int, truth: Floats | Distribution) -> Floats:
        """A row for each truth, and a column for each count of heads."""
        assert self.box
        flips, heads = self.stop.flips[arm], np.arange(self.box[arm].start, self.box[arm].stop, dtype=float)
        if isinstance(truth, Distribution):
            return truth.predictive(flips).pmf(heads)[None] if flips else np.ones((1, 1))
        return np.exp(self._ways[arm] + log_powers(truth[:, None], heads, flips - heads))

    def _chances(self, truth: Sequence[Floats | Distribution]) -> Floats:
        along, down = self._pmf(0, truth[0]), self._pmf(1, truth[1])
        if self.stop.paths is not None:
            return ((down @ self._shares) * along).sum(axis=1)
        rows, starts, stops = self._spans
        below = np.pad(along.cumsum(1), ((0, 0), (1, 0)))
        above = np.pad(along[:, ::-1].cumsum(1)[:, ::-1], ((0, 0), (0, 1)))
        is_low = below[:, stops] < above[:, starts]  # subtract on the side where the sums are small
        runs = np.where(is_low, below[:, stops] - below[:, starts], above[:, starts] - above[:, stops])
        return (down[:, rows] * runs).sum(axis=1)

    def chances(self, truth: Sequence[Floats | Distribution], count: int) -> Floats:
        """The arrays in the truth are flat, and have `count` elements."""
        if self.stop.paths is None and not self.stop.flips[1] and not isinstance(truth[0], Distribution):
            runs = (_between(start, stop, self.stop.flips[0], truth[0]) for _, start, stop in self.stop.spans())
            return sum(runs, np.zeros(count))
        chances = np.zeros(count)
        step = max(CELLS // max(map(len, self.box or [range(1)])), 1)
        with np.errstate(all="ignore"):
            for first in range(0, count if self.box else 0, step):
                part = slice(first, first + step)
                chances[part] = self._chances([x if isinstance(x, Distribution) else x[part] for x in truth])
        return chances.clip(max=1)
