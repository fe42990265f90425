"""Beta priors from what someone believes about the mean, the mode or two quantiles."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

import mpmath

from exactbeta.errors import InvalidInput, TooLarge, Undecided
from exactbeta.exact import HALF, ONE, ZERO, Exact, binary, lower_tail, requiring
from exactbeta.floats import to_mpf
from exactbeta.measure import normal_score
from exactbeta.model import arguments
from exactbeta.model.distribution import Distribution
from exactbeta.model.priors import beta

DIGITS = 15
LEAST_SHAPE, MOST_SHAPE, MOST_SMALLER_SHAPE = 1e-300, 1e300, 1e30
CLOSEST = 30  # the two probabilities, and the two quantiles, must differ within this many digits
STEPS = 60  # of one search for a root


def _inner(number: Any, name: str) -> Exact:
    value = arguments.probability(number, name)
    if value is ZERO or value is ONE:
        raise InvalidInput(f"{name}={value} is not possible for a beta; it must be strictly between 0 and 1")
    return requiring(requiring(value, "positive", name), "positive", f"1 - {name}", of=1 - value)


def beta_from_mean(mean: Any, *, concentration: Any = None, std: Any = None) -> Distribution:
    """The beta with this mean m, and with either the concentration κ = a + b or the standard deviation σ.

    a = m κ and b = (1 - m) κ, where κ = m (1 - m)/σ² - 1.

    >>> beta_from_mean(0.25, concentration=12), beta_from_mean(0.5, std=0.1)
    (beta(3, 9), beta(12, 12))
    """
    m = _inner(mean, "mean")
    if (concentration is None) == (std is None):
        raise InvalidInput("give exactly one of concentration and std, as in beta_from_mean(0.3, concentration=10)")
    if std is None:
        kappa = arguments.positive(concentration, "concentration")
    else:
        sigma = arguments.positive(std, "std")
        kappa = m * (1 - m) / sigma**2 - 1
        if arguments.is_not_positive(kappa) or arguments.is_not_positive(HALF - sigma):
            widest = "1/2" if m.is_symbolic else f"{(m * (1 - m)) ** HALF:.6g}"
            raise InvalidInput(
                f"std={sigma} is too large for mean={m}; it must be above 0 and below sqrt(mean (1 - mean)), {widest}"
            )
    return beta(m * kappa, (1 - m) * kappa)


def beta_from_mode(mode: Any, *, concentration: Any) -> Distribution:
    """The beta with this mode ω and the concentration κ = a + b: a = ω (κ - 2) + 1 and b = (1 - ω)(κ - 2) + 1.

    >>> beta_from_mode(0.8, concentration=12)
    beta(9, 3)
    """
    omega, kappa = arguments.probability(mode, "mode"), arguments.finite(concentration, "concentration")
    if arguments.is_not_positive(kappa - 2):
        raise InvalidInput(f"concentration={kappa} gives no single mode; it must be above 2")
    kappa = requiring(kappa, "positive", "concentration - 2", of=kappa - 2)
    return beta(omega * (kappa - 2) + 1, (1 - omega) * (kappa - 2) + 1)


def beta_from_quantiles(quantiles: Any) -> Distribution:
    """The one beta with P(θ ≤ x) = p for both pairs of {p: x}. Its shapes are correctly rounded to 15 digits.

    >>> prior = beta_from_quantiles({0.5: 0.2, 0.75: 0.28})
    >>> print(prior.a.digits(15), prior.b.digits(15))
    2.94867853142621 10.8252223033616
    """
    example = "{0.05: 0.2, 0.95: 0.6}"
    table = arguments.pairs(quantiles, "quantiles", example)
    if len(table) != 2:
        raise InvalidInput(f"quantiles has {len(table)} pairs p: x, and a beta is fixed by exactly 2, as in {example}")
    (p1, x1), (p2, x2) = sorted(
        (_inner(arguments.numeric(p, "p"), "p"), _inner(arguments.numeric(x, "x"), "x")) for p, x in table
    )
    if p1 == p2:
        raise InvalidInput(f"p={p1} is given twice; give two different probabilities, as in {example}")
    if x2 <= x1:
        raise InvalidInput(
            f"x={x2} at p={p2} is not possible: it must be between x={x1}, the quantile at p={p1}, and 1"
        )
    return beta(*_Fit((p1, p2), (x1, x2)).shapes())


class _Fit:
    """The search for the shapes a = h (1 + e^t) and b = h (1 + e^-t): t is the logit of the mean, and h = ab/(a + b).

    For each h, one t makes the two errors in the CDF equal and opposite. That beta is then either too wide at both
    quantiles or too narrow at both. A beta that is too wide has both shapes below the answer's, and one that is
    too narrow has both above, so a pair of them that round alike proves the rounding.
    """

    def __init__(self, p: tuple[Exact, Exact], x: tuple[Exact, Exact]) -> None:
        self.p, self.x = p, x
        self.mp: Any = mpmath.mp.clone()  # a context of its own, so that the global precision is left alone
        mp, mp.prec = self.mp, 64
        gaps = [mp.log1p(to_mpf((hi - lo) / (lo * (1 - hi)), mp)) for lo, hi in (p, x)]  # between the logits
        if min(gaps) < 10.0**-CLOSEST:
            raise TooLarge(f"two values in quantiles agree to more than {CLOSEST} digits; set them further apart")
        self.gap = min(gaps[0], 1)
        mp.prec = 170 - sum(min(0, mp.mag(gap)) for gap in gaps)
        self.targets, self.logits = ([self._logit(value) for value in pair] for pair in (p, x))
        self.tolerance = self.gap * 1e-12  # of an error in the logit of the CDF
        self.score = normal_score(p[0])
        # The logit of a beta has a spread of about h^(-1/2) for a large h, and 1/h for a small one.
        root = max(normal_score(p[1]) - self.score, self.gap / 40) / gaps[1]
        self.start = mp.log(root * (root + 0.5) / (1 + 0.5 / (1 + root)))
        self.solved: dict[Any, tuple[Any, Any]] = {}  # for each log h, the shift and the slope against it

    def _logit(self, value: Exact, bits: int | None = None) -> Any:
        with self.mp.workprec(bits or self.mp.prec):
            odds = to_mpf(value, self.mp) / to_mpf(1 - value, self.mp)
        return self.mp.log(odds)

    def _beta(self, log_h: Any, shift: Any) -> tuple[Exact, Exact]:
        """`shift` is t less the first quantile's logit, in units that keep it near 1 at any h."""
        mp, h = self.mp, self.mp.exp(log_h)
        t = self.logits[0] * h / (1 + h) + shift / mp.sqrt(1 + h)
        a, b = h * (1 + mp.exp(t)), h * (1 + mp.exp(-t))
        # The search may overshoot an answer that is within the limits.
        if not (LEAST_SHAPE / 1e4 < h < MOST_SMALLER_SHAPE * 1e4 and max(a, b) / 1e60 < MOST_SHAPE):
            raise TooLarge(
                f"these quantiles need shapes past the limits: from {LEAST_SHAPE} to {MOST_SHAPE}, and the smaller "
                f"one up to {MOST_SMALLER_SHAPE}; choose less extreme ones"
            )
        return binary(a), binary(b)

    def _errors(self, log_h: Any, shift: Any) -> list[Any]:
        """The error in the logit of the CDF at each quantile, through asinh so that a far guess is not too steep."""
        (a, b), bits = self._beta(log_h, shift), 8 - self.mp.mag(self.tolerance)
        logits = (self._logit(lower_tail(a, b, x), bits) for x in self.x)
        return [self.mp.asinh(logit - target) for logit, target in zip(logits, self.targets, strict=True)]

    def _narrowness(self, log_h: Any) -> Any:
        """By how much the balanced beta at this h is too narrow."""
        errors = cache(lambda shift: self._errors(log_h, shift))

        def settled(shift: Any) -> bool:
            first, second = errors(shift)
            return abs(first + second) < 1e-3 * abs(second - first) + self.tolerance

        nearest = sorted(self.solved, key=lambda known: abs(known - log_h))[:2]
        guess, slope = self.solved[nearest[0]] if nearest else (self.mp.mpf(-self.score), 2)
        if len(nearest) == 2 and abs(log_h - nearest[0]) < 1:
            guess += (self.solved[nearest[1]][0] - guess) * (log_h - nearest[0]) / (nearest[1] - nearest[0])
        shift, _ = self.solved[log_h] = _root(lambda shift: -sum(errors(shift)), guess, slope, settled)
        return (errors(shift)[1] - errors(shift)[0]) / self.gap

    def _witness(self, log_h: Any, side: int) -> list[Decimal] | None:
        """The rounded shapes of the balanced beta, if it is proved too narrow (side 1) or too wide (side -1)."""
        self._narrowness(log_h)
        shapes = self._beta(log_h, self.solved[log_h][0])
        first, second = (side * (lower_tail(*shapes, x) - p) for x, p in zip(self.x, self.p, strict=True))
        return [shape.digits(DIGITS) for shape in shapes] if first < 0 < second else None

    def _search(self, log_h: Any, slope: Any, margin: float) -> tuple[Any, Any]:
        self.tolerance, narrowness = self.gap * margin / 1e5, cache(self._narrowness)
        return _root(narrowness, log_h, slope, lambda log_h: abs(narrowness(log_h)) < margin / 1e3)

    def shapes(self) -> list[Decimal]:
        log_h, slope = self._search(self.start, 1, 1e-6)
        for margin in (1e-18, 1e-30):
            log_h, slope = self._search(log_h, slope, margin)
            wide, narrow = (self._witness(log_h + side * margin, side) for side in (-1, 1))
            if wide and wide == narrow:
                return wide
        raise Undecided(f"the shapes could not be rounded to {DIGITS} digits with proof; move a quantile slightly")


def _root(rising: Callable[[Any], Any], x: Any, slope: Any, settled: Callable[[Any], bool]) -> tuple[Any, Any]:
    """A root and the slope there, by the secant method. Steps grow at a bounded rate, and stay inside any bracket."""
    lo = hi = before = None
    step = 0.25
    for _ in range(STEPS):
        value = rising(x)
        rise = (value - before[1]) / (x - before[0]) if before else slope
        if settled(x):
            return x, slope
        lo, hi = (x, hi) if value < 0 else (lo, x)
        slope, move = (rise, abs(value / rise)) if rise > 0 else (slope, 4 * step)
        if before is None or lo is None or hi is None:
            step = min(move, max(4 * step, 1))
        else:
            step = move if move < 0.75 * (hi - lo) and abs(value) < 0.9 * abs(before[1]) else (hi - lo) / 2
        before, x = (x, value), x + (step if value < 0 else -step)
        if x == before[0]:
            break
    raise Undecided("the search for these shapes did not settle; choose less extreme quantiles")
