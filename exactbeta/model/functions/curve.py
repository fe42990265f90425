"""scale · q(x) x^(a-1) (1-x)^(b-1) on an interval, in floats, with its constants from `Exact`."""

import cmath
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from exactbeta.exact import Exact
from exactbeta.exact.curves.kernel import Kernel
from exactbeta.exact.curves.polynomials import Polynomial, complex_roots
from exactbeta.exact.tools import ONE, is_zero, rough
from exactbeta.lazy import lazy
from exactbeta.model.functions.arrays import exp
from exactbeta.model.functions.formulas import float_update
from exactbeta.model.functions.logs import bend
from exactbeta.model.functions.scalars import Floats, Remembered, split

POWERS_UP_TO = 30_000  # past this sum of exponents the logarithms are the more accurate


class Root(NamedTuple):
    """A real root of q, or a conjugate pair. Its real part is x + rest."""

    x: float
    rest: float
    imag: float
    count: int  # type: ignore[assignment]

    def offset(self, x: Floats, rest: Any) -> Floats:
        return (x - self.x) + (rest - self.rest)

    def distance(self, offset: Floats) -> Floats:
        return np.sqrt(offset * offset + self.imag**2) if self.imag else np.abs(offset)


@lru_cache(maxsize=64)
def roots_of(q: Polynomial) -> tuple[Root, ...] | None:
    """The roots, or None where one is out of the range of floats. A product over them never cancels."""
    found = complex_roots(q) if len(q) > 1 else []
    for root, rest, _ in found:
        sizes = abs(root), abs(1 - root - rest), abs(root.imag) or 1
        if not (cmath.isfinite(root) and all(1e-140 < size < 1e140 for size in sizes)):
            return None
    return tuple(
        Root(root.real, rest.real, root.imag, 2 * count if root.imag else count)
        for root, rest, count in found
        if root.imag >= 0
    )


def fits(kernel: Kernel) -> bool:
    """Whether floats can hold the kernel's constants, and a pair of floats can resolve its peak."""
    least, most = sorted((rough(kernel.a), rough(kernel.b)))
    if kernel.is_plain:
        return 1e-200 <= least <= 1e30 and most <= 1e200
    margins = (rough(margin) for margin in (kernel.lo, 1 - kernel.hi) if not is_zero(margin))
    return (
        least >= 1e-200
        and most <= 1e20
        and min([*margins, rough(kernel.hi), rough(1 - kernel.lo)]) > 1e-200
        and (roots_of(kernel.q) is not None)
    )


class _Centre(NamedTuple):
    """A point x + rest in the bulk, with y = 1 - x, and the logarithm's value and slope there, leaving out the roots."""

    x: float
    rest: float
    y: float
    level: float
    slope: float


class Curve:
    """A kernel that `fits`, times a scale. `closed` says whether the upper end belongs to it."""

    def __init__(self, scale: Exact, kernel: Kernel, closed: bool = True) -> None:
        self.scale, self.kernel, self.closed = scale, kernel, closed
        self.lo, self.hi = float(kernel.lo), float(kernel.hi)
        (self.p, self._p_rest), (self.q, self._q_rest) = split(kernel.a - 1), split(kernel.b - 1)
        self.roots = roots_of(kernel.q) or ()
        self._at_ends = Remembered(lambda i: scale * kernel.at((kernel.lo, kernel.hi)[i]))
        self._log_at_ends = Remembered(lambda i: (scale * kernel.at((kernel.lo, kernel.hi)[i])).log())

    def pdf(self, x: Floats) -> Floats:
        return self._everywhere(x, self._by_powers if self._halvings else self._by_logs, 0, self._at_ends)

    def logpdf(self, x: Floats) -> Floats:
        return self._everywhere(x, self.log, -np.inf, self._log_at_ends)

    def _everywhere(self, x: Floats, inner: Callable[[Floats], Floats], outer: float, ends: Remembered) -> Floats:
        inside = ~((x <= self.lo) | (x >= self.hi))  # NaN is let in, and comes out as NaN
        if inside.all():
            return inner(x)
        values = np.full(len(x), float(outer))
        if (places := np.flatnonzero(inside)).size:
            values[places] = inner(x[places])
        for i, end in enumerate((self.lo, self.hi) if self.closed else (self.lo,)):
            if (hit := x == end).any():
                values[hit] = ends(np.array([i]))
        return values

    @lazy
    def _centre(self) -> _Centre:
        kernel = self.kernel
        a, b = (shape if exponent > 0 else ONE for shape, exponent in ((kernel.a, self.p), (kernel.b, self.q)))
        x = a / (a + b)
        if not kernel.is_full:
            x = min(max(x, kernel.lo), kernel.hi)
        level = self.scale * abs(kernel.q[-1]) * x ** (kernel.a - 1) * (1 - x) ** (kernel.b - 1)
        slope = (kernel.a - 1) / x - (kernel.b - 1) / (1 - x)
        return _Centre(*split(x), float(1 - x), float(level.log()), rough(slope, 200))

    def log_powers(self, x: Floats, rest: Any = 0.0) -> Floats:
        """The logarithm at x + rest, leaving out the roots. The terms of first order, which cancel, are in the slope."""
        centre = self._centre
        step = (x - centre.x) + (rest - centre.rest)
        log_x = bend(step / centre.x, x + rest, centre.x) if self.p else 0
        log_y = bend(step / -centre.y, (1 - x) - rest, centre.y) if self.q else 0
        return float_update().log_likelihood(log_x, log_y, self.p, self.q) + (centre.level + centre.slope * step)

    def log(self, x: Floats, rest: Any = 0.0) -> Floats:
        """The logarithm at x + rest, strictly between 0 and 1."""
        logs = self.log_powers(x, rest)
        for root in self.roots:
            logs += root.count * np.log(root.distance(root.offset(x, rest)))
        return logs

    def _by_logs(self, x: Floats) -> Floats:
        return exp(self.log(x))

    @lazy
    def _halvings(self) -> int:
        """How many square roots bring the scale, and so each power, well within the range of floats; 0 if too many."""
        if self.roots or self.p + self.q > POWERS_UP_TO:
            return 0
        size = 300.0 if 1e-250 < rough(self.scale) < 1e250 else abs(float(self.scale.log()))
        return max(1, math.ceil(math.log2(size / 300))) if size < 300 * 2**7 else 0

    @lazy
    def _scale_root(self) -> float:
        return float(self.scale ** (ONE / 2**self._halvings))

    def _by_powers(self, x: Floats) -> Floats:
        """A power keeps its digits far into a tail, where an exponential loses as many as its argument has."""
        part = 0.5**self._halvings
        values = float_update().likelihood(x, self.p * part, self.q * part)
        values *= self._scale_root
        for _ in range(self._halvings):
            values *= values
        y = 1 - x
        lost = ((1 - y) - x) / y * self.q  # to first order, what rounding 1 - x and the exponents has left out
        if self._p_rest or self._q_rest:
            lost += float_update().log_likelihood(np.log(x), np.log(y), self._p_rest, self._q_rest)
        lost += 1
        return np.multiply(values, lost, out=values)
