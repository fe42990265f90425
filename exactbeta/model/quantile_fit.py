"""The beta through two quantiles."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

import mpmath
import numpy as np

from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact import Exact, binary, lower_tail
from exactbeta.floats import to_mpf
from exactbeta.measure import normal_score

DIGITS = 15  # of the shapes of a fitted beta
LEAST_SHAPE, MOST_SHAPE, MOST_SMALLER_SHAPE = 1e-300, 1e300, 1e30
CLOSEST = 30  # the two probabilities, and the two quantiles, must differ within this many digits
STEPS = 30  # of Newton's method
OVERSHOOT = 1e4  # the factor by which a search may pass the limits, on its way to an answer within them
FAR = 1e4  # an error larger than any real one
Point = Any  # two floats, or two numbers of mpmath


class QuantileFit:
    """The search for a beta through two quantiles, among the points that `_shapes` takes.

    A beta that is too wide at both quantiles has both shapes below the answer's, and one that is too narrow has both
    above, so a pair of them that round alike proves the rounding. SciPy finds the answer to the digits of a float,
    and Newton's method goes on from there to such a pair.
    """

    def __init__(self, p: tuple[Exact, Exact], x: tuple[Exact, Exact]) -> None:
        self.p, self.x = p, x
        self.mp: Any = mpmath.mp.clone()  # a context of its own, so that the global precision is left alone
        mp, mp.prec = self.mp, 64
        self.gaps = [mp.log1p(to_mpf((hi - lo) / (lo * (1 - hi)), mp)) for lo, hi in (p, x)]  # between the logits
        if min(self.gaps) < 10.0**-CLOSEST:
            raise TooLarge(f"two values in quantiles agree to more than {CLOSEST} digits; set them further apart")
        mp.prec = 170 - sum(min(0, mp.mag(gap)) for gap in self.gaps)
        self.p_logits, self.x_logits = ([self._logit(value, mp.prec) for value in pair] for pair in (p, x))
        self.central = 0 if sum(self.p_logits) > 0 else 1  # the quantile that is nearer to the median

    def _logit(self, value: Exact, bits: int) -> Any:
        with self.mp.workprec(bits):
            odds = to_mpf(value, self.mp) / to_mpf(1 - value, self.mp)
        return self.mp.log(odds)

    def _beta(self, point: Point) -> list[Exact]:
        return [*map(binary, _shapes(point, self.x_logits[self.central], self.mp))]

    def _errors(self, tails: list[Exact], bits: int) -> Point:
        cancelled = max(0, -self.mp.mag(self.gaps[0]))
        return _misfit([self._logit(tail, bits + cancelled) for tail in tails], self.p_logits, self.mp)

    def _exact_errors(self, point: Point) -> Point:
        shapes = self._beta([*map(self.mp.mpf, point)])
        return np.array(self._errors([lower_tail(*shapes, x) for x in self.x], bits=60), float)

    def _float_errors(self, point: Point) -> Point:
        from scipy.special import betainc, expit

        logits = np.array(self.x_logits, float)
        a, b = _shapes(point, logits[self.central], math)
        odds = betainc(a, b, expit(logits)) / betainc(b, a, expit(-logits))
        return _misfit(np.log(odds), map(float, self.p_logits), math)

    def _starts(self) -> Iterator[Point]:
        """Guesses for a bell and for a trough, with the likelier first; and then a slow and sure one."""
        (p1, p2), (p_gap, x_gap), i, mp = self.p, self.gaps, self.central, self.mp
        # The logit of a beta has a spread of about h^(-1/2) for a large h, and 1/h for a small one.
        root = max(normal_score(p2) - normal_score(p1), min(p_gap, 1) / 40) / x_gap
        h = root * (root + 0.5) / (1 + 0.5 / (1 + root))
        if h > MOST_SMALLER_SHAPE * OVERSHOOT:
            return
        bell = mp.log(h), -normal_score(self.p[i])
        trough = mp.log(to_mpf(p2 - p1, mp) / x_gap), -self.p_logits[i] - self.x_logits[i]
        yield from (bell, trough) if h > 0.1 else (trough, bell)
        with suppress(ValueError):  # no change of sign within the limits
            yield self._bracketed()

    def _bracketed(self) -> Point:
        """For each h, one shift leaves no offset. Both of that beta's shapes rise with h, as does its narrowness."""
        from scipy.optimize import brentq

        def balanced(log_h: float) -> Point:
            reach, logit = math.log(MOST_SHAPE) - log_h, float(self.x_logits[self.central])
            lo, hi = ((t - logit) * math.sqrt(1 + math.exp(log_h)) for t in (-reach, reach))
            return log_h, brentq(lambda shift: self._exact_errors((log_h, shift))[0], lo, hi, xtol=1e-6, disp=False)

        def narrowness(log_h: float) -> float:
            try:
                return self._exact_errors(balanced(log_h))[1]
            except ValueError:  # a shape would be too large
                return FAR

        return balanced(brentq(narrowness, math.log(LEAST_SHAPE), math.log(MOST_SMALLER_SHAPE), xtol=1e-3))

    def _search(self) -> tuple[Point, Any]:
        """The answer in floats, and the inverse of the Jacobian there."""
        from scipy import optimize

        fits_floats = min(self.gaps) > 1e-3 and max(map(abs, self.x_logits + self.p_logits)) < 20
        routes = [self._float_errors, self._exact_errors] if fits_floats else [self._exact_errors]
        steps = {"factor": 1, "diag": (1, 1)}  # short at first, and on one scale for both coordinates
        for start in self._starts():
            for route in routes:
                errors = partial(_bounded, route)
                found = optimize.root(errors, np.array(start, float), tol=1e-12, options=steps)
                if max(abs(found.fun)) < 1e-7:
                    return found.x, np.linalg.inv(optimize.approx_fprime(found.x, errors, 1e-7))
        raise TooLarge(
            f"no beta with these quantiles was found within the limits: shapes from {LEAST_SHAPE} to {MOST_SHAPE}, "
            f"and the smaller one up to {MOST_SMALLER_SHAPE}; choose less extreme quantiles"
        )

    def _witness(self, point: Point, inverse: Any, margin: float) -> tuple[Point, list[Decimal]]:
        """A beta that is proved too narrow by about this margin, or too wide if that is negative, and its rounding."""
        side = 1 if margin > 0 else -1
        for _ in range(STEPS):
            shapes = self._beta(point)
            tails = [lower_tail(*shapes, x) for x in self.x]
            offset, narrowness = self._errors(tails, bits=20 - self.mp.mag(margin))
            excess = narrowness - margin
            if abs(excess) < abs(margin) / 2:
                if side * (tails[0] - self.p[0]) < 0 < side * (tails[1] - self.p[1]):
                    return point, [shape.digits(DIGITS) for shape in shapes]
                excess = 0  # to chase its last digits would disturb the offset, which needs many more
            point = point - inverse @ (offset, excess)
        raise Undecided("the search for these shapes did not settle; choose less extreme quantiles")

    def shapes(self) -> list[Decimal]:
        with np.errstate(all="ignore"):
            found, inverse = self._search()
        point = np.array([*map(self.mp.mpf, found)])
        for margin in (1e-18, 1e-30):
            point, wide = self._witness(point, inverse, -margin)
            point, narrow = self._witness(point + inverse @ (0, 2 * margin), inverse, margin)
            if wide == narrow:
                return wide
        raise Undecided(f"the shapes could not be rounded to {DIGITS} digits with proof; move a quantile slightly")


def _shapes(point: Point, logit: Any, library: Any) -> tuple[Any, Any]:
    """a = h (1 + e^t) and b = h (1 + e^-t), so that t is the logit of the mean and h = ab/(a + b).

    The point is log h and a shift: t less the central quantile's logit, in units that shrink with the beta's width.
    `library` is math, or a context of mpmath.
    """
    log_h, shift = point
    h = library.exp(log_h)
    t = logit + shift / library.sqrt(1 + h)
    a, b = h * (1 + library.exp(t)), h * (1 + library.exp(-t))
    if not (LEAST_SHAPE / OVERSHOOT < h < MOST_SMALLER_SHAPE * OVERSHOOT and max(a, b) < MOST_SHAPE * OVERSHOOT):
        raise OverflowError
    return a, b


def _misfit(logits: Iterable[Any], targets: Iterable[Any], library: Any) -> Point:
    """The offset of the CDF from its two targets, and its narrowness: the logarithm of its rise over theirs.

    Both are on the scale of asinh logit p, where a far guess is not too steep. Close targets leave them independent.
    """
    (first, second), (low, high) = map(library.asinh, logits), map(library.asinh, targets)
    offset = (first - low) + (second - high)
    return offset, library.log((second - first) / (high - low)) if second > first else -FAR


def _bounded(errors: Callable[[Point], Point], point: Point) -> Point:
    """The errors, with `FAR` to turn the search back from where they can't be worked out."""
    try:
        values = errors(point)
    except (OverflowError, TooLarge):
        return FAR, FAR
    return values if np.isfinite(values).all() else (FAR, FAR)
