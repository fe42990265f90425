"""The peak and the level sets of a contrast's density, on any scale.

In θ, log θ or logit θ a contrast is a difference, so its density is a convolution. A change of scale multiplies that by
a Jacobian. The product has one peak by any of these theorems, and is otherwise searched:

- a convolution of log-concave functions is log-concave (Prékopa), and stays so under a log-concave Jacobian;
- one of a log-concave and a unimodal function is unimodal (Ibragimov); an exponential Jacobian only tilts the two;
- where both arms fall from an end, or both rise to one, it falls both ways from the value at which those ends meet.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any, Protocol, Self

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge, Undecided
from exactbeta.exact import INFINITY, ONE, ZERO, Exact, dot, fingerprint, is_infinite, rough, same, total, wrap
from exactbeta.exact.kernels import LevelSet, Summit
from exactbeta.lazy import lazy
from exactbeta.measure import UNIT, Interval, Linear, Measure, Mobius, Piece, Scale, Slab, is_symmetric, regions


class Convolved(Protocol):
    """A contrast. If it is logarithmic it is link(X) / link(Y), and else X - Y."""

    @property
    def is_logarithmic(self) -> bool: ...
    @property
    def link(self) -> Mobius: ...
    @property
    def neutral(self) -> Exact: ...
    @property
    def fingerprint(self) -> Hashable: ...
    @property
    def arms(self) -> tuple[Measure, Measure]: ...

    def _of(self, first: Piece, second: Piece) -> Self: ...
    def _spread_pairs(self) -> Iterator[tuple[Exact, Piece, Piece]]: ...
    def _is_log_concave(self, slab: Slab) -> bool: ...
    def _tilt(self, k: int) -> tuple[Exact, Exact]: ...
    def _combine(self, x: Exact, y: Exact) -> Exact: ...
    def _bulk(self) -> tuple[float, float]: ...
    def _support(self) -> Interval: ...
    def _pdf(self, z: Exact) -> Exact: ...
    def _cdf(self, z: Exact) -> Exact: ...
    def _sf(self, z: Exact) -> Exact: ...
    def _ppf(self, p: Exact) -> Exact: ...
    def _height(self, x: Exact, scale: Scale) -> Exact: ...
    def _height_at_infinity(self, scale: Scale) -> Exact: ...


@dataclass(frozen=True, eq=False)
class Convolution:
    """The continuous part of a contrast, with the heights that it has on a scale. Places are the contrast's own."""

    contrast: Convolved
    scale: Scale

    def __reduce__(self) -> tuple[Any, ...]:
        return Convolution, (self.contrast, self.scale)

    @property
    def fingerprint(self) -> Hashable:
        return self.contrast.fingerprint, fingerprint(self.scale.factors)

    # The theorems

    def _is_log_concave(self, arm: Measure) -> bool:
        return arm.slab is not None and self.contrast._is_log_concave(arm.slab)

    def _concave_terms(self, factor: Linear) -> list[Linear]:
        """In log z, a sum of two positive terms is not log-concave, though each is."""
        if self.is_logarithmic and factor.slope * factor.shift > 0:
            return [factor._replace(slope=ZERO), factor._replace(shift=ZERO)]
        return [factor]

    @lazy
    def _jacobians(self) -> list[tuple[Linear, ...]]:
        """Log-concave products that add up to the weight."""
        return list(product(*map(self._concave_terms, self.scale.factors)))

    @lazy
    def _all_log_concave(self) -> bool:
        return len(self._jacobians) == 1 and all(map(self._is_log_concave, self.contrast.arms))

    @lazy
    def _tilted_arms(self) -> list[Measure]:
        """Two measures whose densities convolve to the height itself, where the Jacobian is exponential."""
        varying = [factor for factor in self.scale.factors if factor.slope]
        if any(factor.shift or not self.is_logarithmic for factor in varying):
            return []
        rate = len(varying) - 1
        return [arm.tilted(*self.contrast._tilt(k)) for arm, k in zip(self.contrast.arms, (rate, -rate), strict=True)]

    @lazy
    def _corner(self) -> Exact | None:
        """The peak, where the arms slope the same way. A flat stretch keeps it strict only between equal widths."""
        if not self._tilted_arms or not all(map(regions.has_one_peak, self._tilted_arms)):
            return None
        slopes = {slope for arm in self._tilted_arms for slope in regions.directions(arm)}
        first, second = (arm.breaks[-1] - arm.breaks[0] for arm in self.contrast.arms)
        if same(first, second) and not self.is_logarithmic:
            slopes = slopes - {0} or {1}
        if slopes not in ({1}, {-1}):
            return None
        ends = [arm.breaks[-1 if slopes == {1} else 0] for arm in self.contrast.arms]
        if self.is_logarithmic and not all(0 < self.contrast.link.at(end) < INFINITY for end in ends):
            return None
        return self.contrast._combine(*ends)

    @lazy
    def _has_one_peak(self) -> bool:
        if any(arm.atoms for arm in self.contrast.arms):
            return False
        pairs = zip(self.contrast.arms, reversed(self._tilted_arms), strict=False)
        return (
            self._all_log_concave
            or any(self._is_log_concave(arm) and regions.has_one_peak(other) for arm, other in pairs)
            or self._corner is not None
        )

    @lazy
    def _is_centred(self) -> bool:
        """Whether the height is even about the neutral value, and highest only there.

        For equal arms that is Cauchy-Schwarz. Symmetric betas that are log-concave are strictly so, or uniform.
        """
        rate_is_zero = sum(bool(factor.slope) for factor in self.scale.factors) == self.is_logarithmic
        if not (self._has_one_peak and self._tilted_arms and rate_is_zero):
            return False
        is_reflected = self.contrast.link.bottom != UNIT or not self.is_logarithmic
        are_even = all(arm.beta and is_symmetric(arm) for arm in self.contrast.arms)
        return same(*self.contrast.arms) or (is_reflected and are_even and self._all_log_concave)

    # The curve

    @lazy
    def _components(self) -> list[tuple[Exact, Convolved]]:
        """Weights that add up to 1, with contrasts that are log-concave unless there is known to be one peak."""
        if self._has_one_peak:
            return [(ONE, self.contrast)]
        first, second = self.contrast.arms
        if len(first.live) * len(second.live) > limits.SURVEYED_PAIRS:
            raise TooLarge(f"a search for its peaks is limited to {limits.SURVEYED_PAIRS} pairs of components")
        if not all(self.contrast._is_log_concave(slab) for arm in (first, second) for _, slab in arm.slabs):
            raise Undecided("it may have several peaks, and a search for them needs every component log-concave")
        pairs = list(self.contrast._spread_pairs())
        whole = total(mass for mass, _, _ in pairs)
        return [(mass / whole, self.contrast._of(x, y)) for mass, x, y in pairs]

    @property
    def is_logarithmic(self) -> bool:
        return self.contrast.is_logarithmic

    @lazy
    def support(self) -> Interval:
        los, his = zip(*self.part_supports(), strict=True)
        return min(los), max(his)

    def part_supports(self) -> list[Interval]:
        return [component._support() for _, component in self._components for _ in self._jacobians]

    def bulks(self) -> list[tuple[float, float]]:
        return [component._bulk() for _, component in self._components]

    def density(self, z: Exact) -> Exact:
        return dot((share, component._pdf(z)) for share, component in self._components)

    def weight(self, z: Exact) -> Exact:
        first, second = self.scale.factors
        return first.at(z) * second.at(z)

    def tail(self, z: Exact, upper: bool) -> Exact:
        return dot((share, each._sf(z) if upper else each._cdf(z)) for share, each in self._components)

    def parts(self, z: Exact) -> list[Exact]:
        densities = [share * component._pdf(z) for share, component in self._components]
        return [density * first.at(z) * second.at(z) for density in densities for first, second in self._jacobians]

    # The answers

    @lazy
    def _end_heights(self) -> tuple[Exact, Exact]:
        """The limits at the ends of the support. With one peak, only those at 0 and ∞ can be positive."""
        lo, hi = self.support
        first = self.contrast._height(lo, self.scale) if self.is_logarithmic and not lo else ZERO
        last = self.contrast._height_at_infinity(self.scale) if is_infinite(hi) else ZERO
        if (first or last) and not self._has_one_peak:
            raise Undecided("it may have several peaks, and a search for them needs a density that vanishes at 0 and ∞")
        return first, last

    @contextmanager
    def _explained(self, what: str, instead: str) -> Iterator[None]:
        try:
            yield
        except (Undecided, TooLarge) as error:
            raise type(error)(f"the {what} of {self.contrast} can't be proved: {error}; ask for {instead}") from None

    def level_set(self, mass: Exact) -> list[Interval]:
        with self._explained("highest-density region", "interval()"):
            if self._is_centred:
                return [(self.contrast._ppf((1 - mass) / 2), self.contrast._ppf((1 + mass) / 2))]
            (lo, hi), (first, last) = self.support, self._end_heights
            if first and self._is_lower(stop := self.contrast._ppf(mass), first):
                return [(lo, stop)]
            if last and self._is_lower(start := self.contrast._ppf(1 - mass), last):
                return [(start, hi)]
            ends = LevelSet(self, 1 - mass, self._has_one_peak).ends()
            return list(zip(ends[::2], ends[1::2], strict=True))

    def _is_lower(self, z: Exact, height: Exact) -> bool:
        return is_infinite(height) or self.contrast._height(z, self.scale) < height

    def peak(self) -> Exact:
        with self._explained("mode", "median()"):
            if self._is_centred:
                return self.contrast.neutral
            if self._has_one_peak and self._corner is not None:
                return self._corner
            for end, height, arm in zip(self.support, self._end_heights, self.contrast.arms, strict=True):
                if is_infinite(height):
                    return end
                if height and self._all_log_concave:
                    self._check_not_level(arm)
                    return end
            summit = wrap(Summit(self, self._has_one_peak))
            rough(summit)  # so that a refusal comes with the question
            return summit

    def _check_not_level(self, arm: Measure) -> None:
        """A log-concave height with a positive limit never rises from it. It stays level for a uniform arm's ratio."""
        is_ratio = self.contrast.link.bottom == UNIT
        if is_ratio and self._tilted_arms and arm.slab is not None and arm.slab.is_flat:
            raise InvalidInput("the mode is not unique: the density is flat at its top; see hdr() or median()")
