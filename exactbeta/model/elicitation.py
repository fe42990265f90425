"""Beta priors from what someone believes about the mean, the mode or two quantiles."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

import mpmath

from exactbeta.errors import InvalidInput, TooLarge, Undecided
from exactbeta.exact import Exact
from exactbeta.exact.tools import HALF, ONE, ZERO, lower_tail
from exactbeta.model import arguments
from exactbeta.model.distribution import Distribution
from exactbeta.model.functions.scalars import binary, to_mpf
from exactbeta.model.priors import beta
from exactbeta.model.quantiles import normal_score

DIGITS = 15
SHAPE_EXPONENT = 30  # the smaller shape is looked for between 10^-30 and 10^30
CLOSEST = 30  # the two probabilities, and the two quantiles, must differ within this many digits
STEPS = 60  # of one search for a root


def _is_not_positive(value: Exact) -> bool:
    return value.expr.is_positive is False if value.is_symbolic else value <= 0


def _inner(number: Any, name: str) -> Exact:
    value = arguments.probability(number, name)
    if value is ZERO or value is ONE:
        raise InvalidInput(f"{name}={value} is not possible for a beta; it must be strictly between 0 and 1")
    return value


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
        if _is_not_positive(kappa) or _is_not_positive(HALF - sigma):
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
    if _is_not_positive(kappa - 2):
        raise InvalidInput(f"concentration={kappa} gives no single mode; it must be above 2")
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
        self.p, self.x, self.mp = p, x, mpmath.MPContext()
        mp, mp.prec = self.mp, 64
        gaps = [mp.log1p(to_mpf((hi - lo) / (lo * (1 - hi)), mp)) for lo, hi in (p, x)]  # between the logits
        if min(gaps) < 10.0**-CLOSEST:
            raise TooLarge(f"two values in quantiles agree to more than {CLOSEST} digits; set them further apart")
        self.gap = gaps[0]
        mp.prec = 150 + sum(max(0, -mp.mag(gap)) for gap in gaps)
        self.targets, self.logits = ([self._logit(value) for value in pair] for pair in (p, x))
        self.score = normal_score(p[0])
        # The logit of a beta is about normal with variance 1/h for a large h, and has tails like e^(-h|u|) for a small one.
        root = max(normal_score(p[1]) - self.score, min(gaps[0], 1) / 40) / gaps[1]
        self.start = mp.log(root * (root + 0.5) / (1 + 0.5 / (1 + root)))
        self.solved: list[tuple[Any, Any]] = []

    def _logit(self, value: Exact) -> Any:
        return self.mp.log(to_mpf(value, self.mp) / to_mpf(1 - value, self.mp))

    def _beta(self, log_h: Any, shift: Any) -> tuple[Exact, Exact]:
        """`shift` is t less the first quantile's logit, in units that keep it near 1 at any h."""
        mp, h = self.mp, self.mp.exp(log_h)
        t = self.logits[0] * h / (1 + h) + shift / mp.sqrt(1 + h)
        return binary(h * (1 + mp.exp(t))), binary(h * (1 + mp.exp(-t)))

    def _errors(self, log_h: Any, shift: Any) -> list[Any]:
        a, b = self._beta(log_h, shift)
        return [self._logit(lower_tail(a, b, x)) - target for x, target in zip(self.x, self.targets, strict=True)]

    def _balanced(self, log_h: Any) -> tuple[Any, Any]:
        """The shift at which the errors balance, and by how much that beta is too narrow."""
        mp, errors = self.mp, cache(lambda shift: self._errors(log_h, shift))

        def imbalance(shift: Any) -> Any:
            return -sum(map(mp.asinh, errors(shift)))

        def settled(shift: Any) -> bool:
            return abs(imbalance(shift)) < 1e-4 * abs(narrowness(shift)) + mp.ldexp(self.gap, -110)

        def narrowness(shift: Any) -> Any:
            return mp.asinh(errors(shift)[1]) - mp.asinh(errors(shift)[0])

        guess, step = mp.mpf(-self.score), mp.mpf(1)
        if self.solved:
            nearest, guess = min(self.solved, key=lambda found: abs(found[0] - log_h))
            step = min(abs(nearest - log_h), step)
        shift = _root(imbalance, guess, step, settled)
        self.solved.append((log_h, shift))
        return shift, narrowness(shift)

    def _witness(self, log_h: Any, side: int) -> list[Decimal] | None:
        """The rounded shapes of a beta near this h that is proved too narrow (side 1) or too wide (side -1)."""
        shapes = self._beta(log_h, self._balanced(log_h)[0])
        first, second = (side * (lower_tail(*shapes, x) - p) for x, p in zip(self.x, self.p, strict=True))
        return [shape.digits(DIGITS) for shape in shapes] if first < 0 < second else None

    def shapes(self) -> list[Decimal]:
        mp, bound = self.mp, SHAPE_EXPONENT * self.mp.ln10

        @cache
        def excess(log_h: Any) -> Any:
            if abs(log_h) > bound + 8:
                raise TooLarge(
                    f"these quantiles need a shape outside the limits of 10^±{SHAPE_EXPONENT}; choose less extreme ones"
                )
            return mp.asinh(self._balanced(log_h)[1] / min(self.gap, 1))

        log_h = _root(excess, self.start, mp.mpf(0.25), lambda log_h: abs(excess(log_h)) < 1e-28)
        for margin in (1e-21, 1e-25):
            wide, narrow = (self._witness(log_h + side * margin, side) for side in (-1, 1))
            if wide and wide == narrow:
                return wide
        raise Undecided(f"the shapes could not be rounded to {DIGITS} digits with proof; move a quantile slightly")


def _root(rising: Callable[[Any], Any], x: Any, step: Any, settled: Callable[[Any], bool]) -> Any:
    """The secant method, with steps that grow at a bounded rate until the root is bracketed, and then stay inside."""
    lo = hi = before = None
    for _ in range(STEPS):
        value = rising(x)
        if settled(x):
            return x
        lo, hi = (x, hi) if value < 0 else (lo, x)
        slope = (value - before[1]) / (x - before[0]) if before else 0
        move = abs(value / slope) if slope > 0 else 4 * step
        if lo is None or hi is None:
            step = min(move, max(4 * step, 1)) if before else step
        else:
            step = move if move < 0.75 * (hi - lo) and abs(value) < 0.9 * abs(before[1]) else (hi - lo) / 2
        before, x = (x, value), x + (step if value < 0 else -step)
        if x == before[0]:
            break
    raise Undecided("the search for these shapes did not settle; choose less extreme quantiles")
