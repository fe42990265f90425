"""Quantiles of anything that has an exact CDF."""

import math
from bisect import bisect_left
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist
from typing import Protocol

import numpy as np

from exactbeta.errors import NoClosedForm
from exactbeta.exact import HALF, Exact, is_zero, rough, same
from exactbeta.exact.kernels import AreaInverse, Inverse, covering, is_root, solved_by
from exactbeta.measure.measure import Measure
from exactbeta.measure.symmetry import is_symmetric, leans_high

GUESSED_SHAPES = 10**12  # past this, SciPy's tails are no guide


class Invertible(Protocol):
    """A distribution whose CDF is continuous and strictly rising, or else constant, between its breaks."""

    @property
    def breaks(self) -> list[Exact]: ...
    @property
    def fingerprint(self) -> Hashable: ...
    @property
    def _image(self) -> "tuple[Invertible, Exact] | None":
        """The distribution of c - X, with that c, where quantiles may have been taken from it."""

    def cdf(self, x: Exact) -> Exact: ...
    def sf(self, x: Exact) -> Exact: ...
    def pmf(self, x: Exact) -> Exact: ...


@dataclass(frozen=True)
class Tail:
    """One tail of a distribution, as a function that can be pickled and recognised."""

    distribution: Invertible
    upper: bool

    def __call__(self, x: Exact) -> Exact:
        return self.distribution.sf(x) if self.upper else self.distribution.cdf(x)

    @property
    def fingerprint(self) -> Hashable:
        return self.distribution.fingerprint, self.upper


def bracket(distribution: Invertible, p: Exact) -> tuple[Exact, Exact]:
    """Neighbouring breaks with the quantile strictly between them, or the quantile twice where it is a break."""
    breaks = distribution.breaks
    if is_zero(p) or is_zero(1 - p):
        return (breaks[0], breaks[0]) if is_zero(p) else (breaks[-1], breaks[-1])
    upper = p > HALF
    i = bisect_left(
        breaks,
        True,
        hi=len(breaks) - 1,
        key=lambda x: distribution.sf(x) <= 1 - p if upper else distribution.cdf(x) >= p,
    )
    x = breaks[i]
    if i == 0 or (
        distribution.sf(x) + distribution.pmf(x) >= 1 - p if upper else distribution.cdf(x) - distribution.pmf(x) <= p
    ):
        return x, x
    return breaks[i - 1], x


def smaller_tail(distribution: Invertible, p: Exact) -> tuple[Tail, int, Exact]:
    """The function, direction and target of the equation for a quantile."""
    return (Tail(distribution, True), -1, 1 - p) if p > HALF else (Tail(distribution, False), 1, p)


def known_cdf(distribution: Invertible, x: Exact) -> Exact | None:
    """p, where x was made as this distribution's quantile at p."""
    if not is_root(x):
        return None
    if (level := _level_of(distribution, x)) is not None or (image := distribution._image) is None:
        return level
    level = _level_of(image[0], image[1] - x)
    return None if level is None else 1 - level


def _level_of(distribution: Invertible, x: Exact) -> Exact | None:
    equation = solved_by(x)
    if isinstance(equation, Inverse) and isinstance(equation.f, Tail) and same(equation.f.distribution, distribution):
        return 1 - equation.target if equation.f.upper else equation.target
    return None


def normal_score(p: Exact) -> float:
    tail = max(min(rough(p), rough(1 - p)), 1e-300)
    return math.copysign(NormalDist().inv_cdf(tail), rough(p) - 0.5)


def rough_std(var: Exact) -> float:
    """For guesses. A variance that has cancelled to nothing gives 0."""
    return math.sqrt(max(rough(var), 0))


def quantile(measure: Measure, p: Exact) -> Exact:
    """The least x with P(θ ≤ x) ≥ p."""
    slab = measure.slab
    if slab and slab.q == (1,) and not (is_zero(p) or is_zero(1 - p)):
        if is_zero(slab.b - 1):
            return ((1 - p) * _power(slab.lo, slab.a) + p * slab.hi**slab.a) ** (1 / slab.a)
        if is_zero(slab.a - 1):
            return 1 - ((1 - p) * (1 - slab.lo) ** slab.b + p * _power(1 - slab.hi, slab.b)) ** (1 / slab.b)
    if same(p, HALF) and slab and is_symmetric(measure):
        return HALF
    if p.is_symbolic or (measure.symbols and not (is_zero(p) or is_zero(1 - p))):
        raise NoClosedForm("this quantile has no closed form, so it needs numbers in place of the symbols")
    lo, hi = bracket(measure, p)
    if lo is hi:
        return lo
    if all(kernel.is_flat for _, kernel in covering(measure.density.terms, lo, hi)):
        return lo + (p - measure.cdf(lo)) / measure.pdf((lo + hi) / 2)
    if same(p, HALF) and is_symmetric(measure):
        return HALF
    if leans_high(measure):
        return 1 - _root(measure.mirrored, 1 - p, 1 - hi, 1 - lo)
    if p > HALF and is_symmetric(measure):
        return 1 - _root(measure, 1 - p, 1 - hi, 1 - lo)
    return _root(measure, p, lo, hi)


def _root(measure: Measure, p: Exact, lo: Exact, hi: Exact) -> Exact:
    """The quantile, which lies strictly between these two neighbouring breaks."""
    tail, direction, target = smaller_tail(measure, p)
    area = target - (tail(lo) if direction > 0 else tail(hi) + measure.pmf(hi))
    return (
        AreaInverse(tail, direction, target, lo, hi, covering(measure.density.terms, lo, hi), area)
        .near(*_guess(measure, p))
        .root()
    )


def _power(base: Exact, exponent: Exact) -> Exact:
    return base if is_zero(base) else base**exponent


def _guess(measure: Measure, p: Exact) -> tuple[float, float]:
    """The quantile in floats, and about how wrong it may be."""
    slab = measure.beta
    # A symmetric prior is left out so that the command line's summary of one need not wait for SciPy to load.
    if slab and slab.a + slab.b < GUESSED_SHAPES and not same(slab.a, slab.b):
        from scipy import special

        a, b = rough(slab.a), rough(slab.b)
        x = float(special.betainccinv(a, b, rough(1 - p)) if p > HALF else special.betaincinv(a, b, rough(p)))
        return min(max(x, 1e-300), 1 - 1e-16), max(1e-14 * x, 1e-300)
    is_of_betas = len(measure.slabs) > 1 and not measure.atoms and all(slab.is_plain for _, slab in measure.slabs)
    if is_of_betas and (x := _among_betas(measure, p)):
        return x, 1e-14 * x
    mean, std = rough(measure.mean), rough_std(measure.var)
    x = mean + normal_score(p) * std
    return x if 0 < x < 1 else mean, std / 8


def _among_betas(measure: Measure, p: Exact) -> float:
    """The quantile of a mixture of betas in floats; 0 where they do not hold it."""
    from scipy import optimize, special

    weights, a, b = np.array([[rough(x) for x in (m / measure.norm, s.a, s.b)] for m, s in measure.slabs]).T
    tail, target = (special.betaincc, rough(1 - p)) if p > HALF else (special.betainc, rough(p))
    if not (np.all(a + b < GUESSED_SHAPES) and target > 1e-200):
        return 0.0
    with suppress(ValueError, RuntimeError):  # the ends have one sign, or the search is too long
        return optimize.brentq(lambda x: weights @ tail(a, b, x) - target, 0, 1, xtol=1e-300)
    return 0.0
