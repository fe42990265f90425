"""scale · q(x) x^(a-1) (1-x)^(b-1) on an interval, in floats, with its constants from `Exact`."""

import cmath
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from exactbeta.exact import ONE, Exact, binary, is_zero, rough, total
from exactbeta.exact.kernels import Kernel, Polynomial, complex_roots, powers, value_of
from exactbeta.floats.arrays import UNDERFLOW, exp
from exactbeta.floats.conversion import Floats, Remembered, split
from exactbeta.floats.factors import FloatFactor, log_change
from exactbeta.floats.logs import log1pmx, log_ratio
from exactbeta.lazy import lazy

PLAIN_LOG_UP_TO = 40  # an exponent that multiplies the rounding of a logarithm by too little to matter
POWERS_UP_TO = 1e11  # past this sum of exponents, the rounding of 1 - x is not a small correction


class PolynomialRoot(NamedTuple):
    """A real root of q, or a conjugate pair. Its real part is x + rest."""

    x: float
    rest: float
    imag: float
    power: int

    def offset(self, x: Floats, rest: Any) -> Floats:
        return (x - self.x) + (rest - self.rest)

    def distance(self, offset: Floats) -> Floats:
        return np.sqrt(offset * offset + self.imag**2) if self.imag else np.abs(offset)


@lru_cache(maxsize=64)
def roots_of(q: Polynomial) -> tuple[PolynomialRoot, ...] | None:
    """The roots, or None where one is out of the range of floats. A product over them never cancels."""
    found = complex_roots(q) if len(q) > 1 else []
    for root, rest, _ in found:
        sizes = abs(root), abs(1 - root - rest), abs(root.imag) or 1
        if not (cmath.isfinite(root) and all(1e-140 < size < 1e140 for size in sizes)):
            return None
    return tuple(
        PolynomialRoot(root.real, rest.real, root.imag, 2 * count if root.imag else count)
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
        and (roots_of(kernel.rest) is not None)
        and max(end_rates(kernel)) < 1e100
    )


def end_rates(kernel: Kernel) -> list[float]:
    """At 0 and at 1, an r such that the logarithm of the factors moves by under r t over a short distance t."""
    rates = [0.0, 0.0]
    for factor, power in kernel.factors:
        for end, coefficients in enumerate((factor.coefficients, factor.coefficients[::-1])):
            first, *others = (c.bit_length() for c in coefficients)
            steepest = max((bits - first + 1) / k for k, bits in enumerate(others, 1))  # c_k / c_0 < 2^(k steepest)
            rates[end] += power * (factor.degree + 4 * 2.0 ** min(steepest, 400))
    return rates


def _mean_of(kernel: Kernel) -> Exact:
    """A short number near it, and as near to 0 or 1 as it is."""
    a, b, *others = kernel.data
    if (mean := rough(Kernel(a + 1, b, *others).area / kernel.area)) < 0.999:
        return binary(max(mean, 1e-200))
    return 1 - binary(max(rough(Kernel(a, b + 1, *others).area / kernel.area), 1e-200))


class _Centre(NamedTuple):
    """A point x + rest in the bulk, with y = 1 - x, and the value and slope of `log_powers` there."""

    x: float
    rest: float
    y: float
    level: float
    slope: float


def _log_side(exponent: float, step: Floats, part: Floats, whole: float, sign: int = 1) -> Any:
    """log(part / whole), where part = whole + sign · step; for a large exponent, without its term of first order."""
    if exponent > PLAIN_LOG_UP_TO:
        return log1pmx(step / (sign * whole), part, whole)
    return log_ratio(part, whole) if exponent else 0


class Curve:
    """A kernel that `fits`, times a scale. `closed` says whether the upper end belongs to it."""

    def __init__(self, scale: Exact, kernel: Kernel, closed: bool = True) -> None:
        self.scale, self.kernel, self.closed = scale, kernel, closed
        self.lo, self.hi = float(kernel.lo), float(kernel.hi)
        (self.p, self._p_rest), (self.q, self._q_rest) = split(kernel.a - 1), split(kernel.b - 1)
        self.roots = roots_of(kernel.rest) or ()
        self.degree = powers.degree_of(kernel.factors)  # of the positive factors, which need no roots
        self._at_ends = Remembered(lambda i: scale * kernel.at((kernel.lo, kernel.hi)[i]))
        self._log_at_ends = Remembered(lambda i: (scale * kernel.at((kernel.lo, kernel.hi)[i])).log())

    def pdf(self, x: Floats) -> Floats:
        inner = self._by_powers if self._halvings else self._by_logs
        return self._everywhere(x, self._window if len(x) > 1000 else (self.lo, self.hi), inner, 0, self._at_ends)

    def logpdf(self, x: Floats) -> Floats:
        return self._everywhere(x, (self.lo, self.hi), self.log, -np.inf, self._log_at_ends)

    def _everywhere(
        self, x: Floats, window: tuple[float, float], inner: Callable[[Floats], Floats], outer: float, ends: Remembered
    ) -> Floats:
        outside = (x <= window[0]) | (x >= window[1])  # NaN is let in, and comes out as NaN
        if not outside.any():
            return inner(x) if len(x) else np.empty(0)
        values = np.full(len(x), float(outer))
        if (places := np.flatnonzero(~outside)).size:
            values[places] = inner(x[places])
        for i, end in enumerate((self.lo, self.hi) if self.closed else (self.lo,)):
            if (hit := x == end).any():
                values[hit] = ends(np.array([i]))
        return values

    @lazy
    def _window(self) -> tuple[float, float]:
        """An interval outside which the curve underflows. The powers only fall, from a few deviations out."""
        if self.p + self.q < 1000 or self.degree:
            return self.lo, self.hi
        centre = self._centre
        deviation = max((centre.x * centre.y) ** 0.5 / (self.p + self.q) ** 0.5, 2 * math.ulp(centre.x))
        steps = deviation * 4 * 1.2 ** np.arange(30)
        x = centre.x + np.concatenate([-steps, steps])
        x = x[(x > self.lo) & (x < self.hi)]
        roots = sum(root.power * math.log(1 + math.hypot(root.x, root.imag)) for root in self.roots)
        gone = x[self.log_powers(x) + roots < UNDERFLOW] if len(x) else x
        return gone[gone < centre.x].max(initial=self.lo), gone[gone > centre.x].min(initial=self.hi)

    @lazy
    def _middle(self) -> Exact:
        kernel = self.kernel
        if self.degree:
            return _mean_of(kernel)
        a, b = (shape if exponent > 0 else ONE for shape, exponent in ((kernel.a, self.p), (kernel.b, self.q)))
        return a / (a + b) if kernel.is_full else min(max(a / (a + b), kernel.lo), kernel.hi)

    @lazy
    def _factors(self) -> list[FloatFactor]:
        return [FloatFactor(factor, power, self._middle) for factor, power in self.kernel.factors]

    def _log_changes(self, x: Floats, rest: Any) -> tuple[Floats, Floats]:
        """The logarithms of x + rest and of its distance from 1, each over that at the centre."""
        centre = self._centre
        step = (x - centre.x) + (rest - centre.rest)
        return log_change(step, x + rest, centre.x), log_change(-step, (1 - x) - rest, centre.y)

    def logit_slopes(self, x: Floats, rest: Any) -> Floats:
        """Those of `log_powers`, against logit x."""
        changes = self._log_changes(x, rest)
        orders = sum(factor.mean_order(*changes) for factor in self._factors)
        return self.p * ((1 - x) - rest) - (self.q + self.degree) * x + orders

    @lazy
    def _centre(self) -> _Centre:
        kernel, x = self.kernel, self._middle
        level = self.scale * abs(kernel.rest[-1]) * x ** (kernel.a - 1) * (1 - x) ** (kernel.b - 1)
        level *= value_of(powers.joined_up((1,), kernel.factors), x)
        sides = ((kernel.a - 1) / x, self.p), ((1 - kernel.b) / (1 - x), self.q)
        slope = total(side for side, exponent in sides if exponent > PLAIN_LOG_UP_TO)
        return _Centre(*split(x), float(1 - x), float(level.log()), rough(slope, 200))

    def log_powers(self, x: Floats, rest: Any = 0.0) -> Floats:
        """The logarithm at x + rest, leaving out the roots. Terms of first order would cancel: see `slope`."""
        centre = self._centre
        step = (x - centre.x) + (rest - centre.rest)
        log_x = _log_side(self.p, step, x + rest, centre.x)
        log_y = _log_side(self.q, step, (1 - x) - rest, centre.y, -1)
        logs = self.p * log_x + self.q * log_y
        step *= centre.slope
        step += centre.level
        step += logs
        if self.degree:
            changes = self._log_changes(x, rest)
            step += sum(factor.log(*changes) for factor in self._factors)
        return step

    def log(self, x: Floats, rest: Any = 0.0) -> Floats:
        """The logarithm at x + rest, strictly between 0 and 1."""
        logs = self.log_powers(x, rest)
        for root in self.roots:
            logs += root.power * np.log(root.distance(root.offset(x, rest)))
        return logs

    def _by_logs(self, x: Floats) -> Floats:
        return exp(self.log(x))

    @lazy
    def _halvings(self) -> int:
        """How many square roots bring the scale, and so each power, well within the range of floats; 0 if too many."""
        if self.roots or self.degree or self.p + self.q > POWERS_UP_TO:
            return 0
        size = 300.0 if 1e-250 < rough(self.scale) < 1e250 else abs(float(self.scale.log()))
        return max(1, math.ceil(math.log2(size / 300))) if size < 300 * 2**7 else 0

    @lazy
    def _scale_root(self) -> float:
        return float(self.scale ** (ONE / 2**self._halvings))

    def _by_powers(self, x: Floats) -> Floats:
        """A power keeps its digits far into a tail, where an exponential loses as many as its argument has."""
        part = 0.5**self._halvings
        values = x ** (self.p * part) * (1 - x) ** (self.q * part)
        values *= self._scale_root
        for _ in range(self._halvings):
            values *= values
        y = 1 - x
        lost = ((1 - y) - x) / y * self.q  # the logarithm of what rounding 1 - x and the exponents has left out
        if self._p_rest or self._q_rest:
            lost += self._p_rest * np.log(x) + self._q_rest * np.log(y)
        values *= np.exp(lost, out=lost)
        return values
