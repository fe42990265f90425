"""A kernel's positive factors in floats, each relative to its value at a point in the bulk."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from exactbeta.exact import Exact
from exactbeta.exact.kernels import Factor
from exactbeta.floats.conversion import Floats

TERMS_AT_ONCE = 2**18
NEGLIGIBLE = 45  # a term whose logarithm is this far under the largest is lost in rounding


class FloatFactor:
    """Σ w_k (x/x0)^k (y/y0)^(n-k), where the w_k are the shares of a factor's terms at the point x0, y0 = 1 - x0."""

    def __init__(self, factor: Factor, power: int, centre: Exact) -> None:
        self.power, self.degree = power, factor.degree
        orders, logs = zip(*factor.log_shares(centre), strict=True)
        self.log_shares = np.array(logs)
        self.middle = orders[self.log_shares.argmax()]
        self.distances = np.array(orders, np.float64) - self.middle

    def _windows(self, shift: Floats) -> Iterator[tuple[Any, Any]]:
        """Runs of neighbouring shifts in logit, each with the terms that matter to it."""
        order, size = np.argsort(shift), max(TERMS_AT_ONCE // len(self.distances), 16)
        for start in range(0, len(order), size):
            places = order[start : start + size]
            first, last = (self.log_shares + self.distances * shift[end] for end in places[[0, -1]])
            # Each term is linear in the shift, so one that is far under another at both ends is so between them.
            under = [
                (first < first[k] - NEGLIGIBLE) & (last < last[k] - NEGLIGIBLE) for k in map(np.argmax, (first, last))
            ]
            yield places, ~(under[0] | under[1])

    def _each(self, function: Any, shift: Floats) -> Floats:
        flat = shift.ravel()
        values = np.empty(len(flat))
        for places, kept in self._windows(flat):
            values[places] = function(self.log_shares[kept], self.distances[kept], flat[places, None])
        return values.reshape(shift.shape)

    def log(self, log_x: Floats, log_y: Floats) -> Floats:
        """The logarithm of its power, from those of x/x0 and y/y0."""
        sums = self._each(partial(_log_sum, reach=4 / self.degree if self.power > 1 else 0), log_x - log_y)
        return self.power * (self.middle * log_x + (self.degree - self.middle) * log_y + sums)

    def mean_order(self, log_x: Floats, log_y: Floats) -> Floats:
        """The power times the mean of k: the slope of the logarithm in logit x, apart from that of y^n."""
        return self.power * (self.middle + self._each(_mean_distance, log_x - log_y))


def _scaled(logs: Floats) -> tuple[Floats, Floats]:
    top = logs.max(axis=1, keepdims=True)
    return top[:, 0], np.exp(logs - top)


def _log_sum(log_shares: Floats, distances: Floats, shift: Floats, reach: float) -> Floats:
    steps = distances * shift
    top, terms = _scaled(log_shares + steps)
    logs = top + np.log(terms.sum(axis=1))
    # A power magnifies the rounding of a sum near 1, so take its distance from 1. Within reach, no term has faded out.
    near = np.flatnonzero((np.abs(shift[:, 0]) < reach) & (np.abs(logs) < 0.5))
    logs[near] = np.log1p(np.expm1(steps[near]) @ np.exp(log_shares))
    return logs


def _mean_distance(log_shares: Floats, distances: Floats, shift: Floats) -> Floats:
    _, terms = _scaled(log_shares + distances * shift)
    return terms @ distances / terms.sum(axis=1)


def log_change(step: Floats, part: Floats, whole: float) -> Floats:
    """log(part / whole), where part = whole + step."""
    return np.where(np.abs(step) < whole / 2, np.log1p(step / whole), np.log(part) - np.log(whole))
