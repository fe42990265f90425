"""The chance of k heads in n flips under a truncated or polynomial slab: binomials, mixed over quadrature nodes."""

import numpy as np

from exactbeta.floats.arrays import UNDERFLOW, in_blocks
from exactbeta.floats.conversion import Floats, Indices
from exactbeta.floats.logs import reach
from exactbeta.floats.quadrature import NODES, WEIGHTS, FloatSlab, subdivided, widths
from exactbeta.floats.update import float_update

MARGIN = 1e-9


def _power_mean(near: Floats, far: Floats, shape: float) -> Floats:
    """The mean of a density proportional to t^(shape-1) from near to far."""
    log_ratio = np.log(near / far)
    return far * shape / (shape + 1) * np.expm1((shape + 1) * log_ratio) / np.expm1(shape * log_ratio)


class Mixing:
    """For n up to 2^26, and a slab that does not lie within `MARGIN` of 0 or of 1."""

    def __init__(self, slab: FloatSlab, n: int) -> None:
        self.slab, self.n = slab, n
        x, rest = slab.panels.x, slab.panels.rest
        while (parts := self._parts(x, rest)).max() > 1:
            x, rest = subdivided(x, rest, parts)
        x, rest, width = x[:-1], rest[:-1], widths(x, rest)
        offsets = rest + NODES * width
        logs = slab.curve.log(x, offsets) + np.log(WEIGHTS * width)
        low, high = slab.pure_powers(x, rest)
        logs[:, low | high] = np.log(WEIGHTS * slab.integral(*(array[low | high] for array in (x, rest, width))))
        # No binomial bends on a pure power's panel, so all of its mass can sit at its mean.
        offsets[:, low] = _power_mean(x[low], x[low] + width[low], slab.a) - x[low]
        offsets[:, high] = -_power_mean(-rest[high] - width[high], -rest[high], slab.b)
        kept = np.nonzero(logs > UNDERFLOW)
        x, offsets, self.log_weights = x[kept[1]], offsets[kept], logs[kept]
        self.x, self.y = x + offsets, (1 - x) - offsets
        coarse = np.rint(x * 2**26) / 2**26
        self.mean, self.mean_rest = n * coarse, n * ((x - coarse) + offsets)  # the first product is exact
        spread = reach(n, self.x, self.y, self.log_weights - UNDERFLOW)
        self.least, self.most = (n * self.x - spread).min(), (n * self.x + spread).max()

    def _parts(self, x: Floats, rest: Floats) -> Indices:
        """A panel must also resolve every binomial, and the steep tail of one whose peak is cut off by an end."""
        y, width = (1 - x) - rest, widths(x, rest)
        deviation = np.sqrt(x * y / self.n)
        need = width / np.minimum(deviation[:-1], deviation[1:]) / 1.5
        for end in (0, -1):
            if deviation[end]:
                away = np.abs((x - x[end]) + (rest - rest[end])) + min(deviation[end], x[end] / 20, y[end] / 20) / 16
                need = np.maximum(need, np.minimum(2 * width / np.minimum(away[:-1], away[1:]), 3))
        return self.slab.parts(x, rest, need)

    def log_pmf(self, k: Indices) -> Floats:
        return in_blocks(self._log_pmf, k.astype(np.float64), size=2**17 // len(self.x) + 1)

    def _log_pmf(self, k: Floats) -> Floats:
        rough = float_update().log_likelihood(np.log(self.x), np.log(self.y), k[:, None], self.n - k[:, None])
        rough += self.log_weights
        row, node = np.nonzero(rough > rough.max(axis=1, keepdims=True) - 42)
        heads, starts = k[row], np.searchsorted(row, np.arange(len(k)))
        excess = (self.mean[node] - heads) + self.mean_rest[node]
        logs = float_update().log_count_at_point(heads, self.n - heads, self.x[node], self.y[node], excess)
        logs += self.log_weights[node]
        top = np.maximum.reduceat(logs, starts)
        return top + np.log(np.add.reduceat(np.exp(logs - top[row]), starts))
