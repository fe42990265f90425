"""The beta with a given mean or mode, and a given mass in a range.

The betas with centre c have densities proportional to exp(-s D), where D is the Kullback-Leibler divergence of θ from
c. For a mean, that is the density of logit θ and the strength s is a + b. For a mode, it is that of θ and s is
a + b - 2. The mass in a range need not be monotone in s: it can rise and fall if c is outside the range, and turn twice
if c is near an end.
"""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Literal, NamedTuple

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge, Undecided
from exactbeta.exact import HALF, INFINITY, ONE, ZERO, Exact, binary, is_infinite, lower_tail, total
from exactbeta.exact.kernels import Inverse
from exactbeta.model.quantile_fit import DIGITS

Centre = Literal["mean", "mode"]
STEP = 0.25  # of the scan, in log s
WEAKEST = 1e-5  # below this s D, the mass is close to linear in s
STRONGEST = 128  # above this s D, a tail is too small to turn the mass
TANGENT = 1e-12  # a turning point's mass is found to within this fraction of its change over a step
ROOT_BITS = 2048  # enough for the most extreme shapes; a tie in the rounding is given up here


class Sample(NamedTuple):
    strength: Exact
    mass: Exact


def _rounded(shape: Exact) -> Decimal:
    try:
        return shape.digits(DIGITS)
    except Undecided:
        raise Undecided(f"the shapes could not be rounded to {DIGITS} digits with proof; move mass slightly") from None


class RangeFit:
    """A scan from strong betas to weak ones, for the first that has the mass.

    The root, and so its rounding, is proved by a change of sign. That no stronger beta fits is proved where the
    root is above `_scan`'s first strength and the centre is not an end of the range. Otherwise it rests on the scan.
    """

    def __init__(self, kind: Centre, centre: Exact, lo: Exact, hi: Exact) -> None:
        self.kind, self.centre, self.lo, self.hi = kind, centre, lo, hi
        self.cuts = [end for end in (lo, hi) if ZERO < end < ONE]

    def shapes(self, mass: Exact) -> list[Decimal]:
        try:
            return [*map(_rounded, self._beta(self._strength(mass)))]
        except TooLarge:
            raise TooLarge(
                f"this fit passes the limits: shapes within 1e±{limits.SHAPE_EXPONENT}, and the smaller one up to "
                f"1e{limits.SMALLER_SHAPE_EXPONENT}; choose a less extreme range or mass"
            ) from None

    def _beta(self, strength: Exact) -> tuple[Exact, Exact]:
        least = ONE if self.kind == "mode" else ZERO
        return least + self.centre * strength, least + (1 - self.centre) * strength

    def _mass(self, strength: Exact) -> Exact:
        a, b = self._beta(strength)
        return lower_tail(a, b, self.hi) - lower_tail(a, b, self.lo)

    def _sample(self, log_strength: float) -> Sample:
        strength = binary(math.exp(log_strength))
        return Sample(strength, self._mass(strength))

    def _weak_limit(self) -> Sample:
        """The beta tends to the uniform for a mode, and to atoms at 0 and 1 for a mean."""
        if self.kind == "mode":
            return Sample(ZERO, self.hi - self.lo)
        atoms = (ZERO, 1 - self.centre), (ONE, self.centre)
        return Sample(ZERO, total([weight for place, weight in atoms if self.lo <= place <= self.hi]))

    def _strong_limit(self) -> Sample:
        """The beta closes in on its centre, evenly from both sides."""
        if self.centre in self.cuts:
            return Sample(INFINITY, HALF)
        return Sample(INFINITY, ONE if self.lo <= self.centre <= self.hi else ZERO)

    def _divergence(self, x: Exact) -> Exact:
        pairs = (self.centre, x), (1 - self.centre, 1 - x)
        return total([p * (p / q).log() for p, q in pairs if p])

    def _scan(self) -> Iterator[Sample]:
        """Samples at falling strengths.

        A log-concave density has s E[D] ≤ 1, and the slope of the mass in s is -Cov(θ in range, D). So the mass is
        monotone once s D > 1 at both cuts. No such s exists if the centre is a cut.
        """
        scales = [self._divergence(cut) for cut in self.cuts if cut != self.centre]
        if self.centre in self.cuts:
            strongest = STRONGEST / min([*scales, self.centre * (1 - self.centre)])
        else:
            strongest = 1 / min(scales)
        if strongest > 10**limits.SHAPE_EXPONENT:
            raise TooLarge
        weakest = WEAKEST / max([*scales, ONE])
        first, last = (math.ceil(float(strength.log()) / STEP) for strength in (strongest, weakest))
        return (self._sample(STEP * i) for i in range(first + 1, last - 1, -1))

    def _turning_point(self, near: Sample, neighbour: Sample, mass: Exact) -> Sample:
        """The peak or trough within a step of `near`."""
        from scipy.optimize import minimize_scalar

        start, change = float(near.strength.log()), neighbour.mass - near.mass

        def height(shift: float) -> float:
            return float((self._sample(start + shift).mass - neighbour.mass) / change)

        found = minimize_scalar(height, bounds=(-STEP, STEP), method="bounded", options={"xatol": 1e-8})
        turn = self._sample(start + found.x)
        if 0 < (turn.mass - mass) / change < TANGENT:
            raise Undecided(f"mass={mass} is too near a peak or trough of the mass in this range; move it slightly")
        return turn

    def _samples(self, mass: Exact) -> Iterator[Sample]:
        """The scan, with each peak and trough in place of the sample that is nearest to it."""
        scan = self._scan()
        previous, current = next(scan), next(scan)
        yield previous
        for following in scan:
            turns = (previous.mass < current.mass) != (current.mass < following.mass)
            yield self._turning_point(current, previous, mass) if turns else current
            previous, current = current, following
        yield current

    def _root(self, weak: Sample, strong: Sample, mass: Exact) -> Exact:
        direction = 1 if strong.mass > mass else -1
        if mass > HALF:  # the mass outside is the one with a logarithm close to linear
            equation = Inverse(lambda s: 1 - self._mass(s), -direction, 1 - mass, weak.strength, strong.strength)
        else:
            equation = Inverse(self._mass, direction, mass, weak.strength, strong.strength)
        if is_infinite(strong.strength):
            equation.near(2 * float(weak.strength), float(weak.strength))
        equation.ceiling = ROOT_BITS
        return equation.root()

    def _strength(self, mass: Exact) -> Exact:
        subject = f"beta with {self.kind}={self.centre}"
        where = f"between {self.lo} and {self.hi}"
        strong = self._strong_limit()
        halved = self.centre == HALF and self.cuts == [HALF]
        if halved or not self.cuts:
            raise InvalidInput(f"every {subject} has mass {strong.mass} {where}; give another range")
        reached = [strong.mass]
        for weak in chain(self._samples(mass), [self._weak_limit()]):
            if weak.strength and weak.mass == mass:
                return weak.strength
            if weak.mass < mass < strong.mass or strong.mass < mass < weak.mass:
                return self._root(weak, strong, mass)
            reached.append(weak.mass)
            strong = weak
        raise InvalidInput(
            f"no {subject} has mass={mass} {where}; "
            f"give a mass above {min(reached):.10g} and below {max(reached):.10g}, or another range"
        )
