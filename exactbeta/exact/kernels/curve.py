"""A density that is known only by its values, as a convolution is."""

from typing import Protocol

from flint import arb

from exactbeta.exact.decide import accurate, enclose
from exactbeta.exact.inspection import ball, is_infinite, midpoint, real
from exactbeta.exact.number import Exact
from exactbeta.exact.special import logistic

INTEGRAL_LOSS = 16  # the bits by which an integral falls short of the working precision


class Curve(Protocol):
    """The height is the density times the weight. Regions are level sets of the height, and hold the density's mass."""

    @property
    def support(self) -> tuple[Exact, Exact]: ...
    @property
    def is_logarithmic(self) -> bool:
        """Whether the parts are log-concave in log z, and not in z."""

    def density(self, z: Exact) -> Exact: ...
    def weight(self, z: Exact) -> Exact: ...
    def tail(self, z: Exact, upper: bool) -> Exact: ...

    def parts(self, z: Exact) -> list[Exact]:
        """Terms that add up to the height."""

    def part_supports(self) -> list[tuple[Exact, Exact]]: ...

    def bulks(self) -> list[tuple[float, float]]:
        """Guesses at the centre and the spread of each bump, in z or in log z."""


def measured(x: Exact, bits: int) -> arb:
    """A ball with about so many bits of relative accuracy."""
    first = enclose(real(x), bits + INTEGRAL_LOSS)
    return first if first.is_finite() and first.rel_accuracy_bits() >= bits - 4 else accurate(real(x), bits)


def height(curve: Curve, z: arb, bits: int) -> arb:
    point = midpoint(z)
    return measured(curve.density(point) * curve.weight(point), bits)


class Axis:
    """The support as a whole line: u is the logit of the way across, or the log of the distance where it has no end."""

    def __init__(self, curve: Curve) -> None:
        self.curve, (self.lo, self.hi) = curve, curve.support

    def point(self, u: arb) -> arb:
        """An exact z close to u."""
        if is_infinite(self.hi):
            return (ball(self.lo) + u.exp()).mid()
        x, y = logistic(u)
        return (ball(self.lo) * y + ball(self.hi) * x).mid()

    def _room(self, z: arb) -> tuple[arb, arb]:
        return z - ball(self.lo), arb(1) if is_infinite(self.hi) else ball(self.hi) - z

    def coordinate(self, z: arb) -> arb:
        before, after = self._room(z)
        return (before / after).log().mid()

    def speed(self, z: arb) -> arb:
        """dz/du."""
        before, after = self._room(z)
        return before if is_infinite(self.hi) else before * after / (before + after)

    def bulk(self) -> tuple[arb, arb]:
        """The centre and the spread of the first bump, in u."""
        centre, spread = map(arb, self.curve.bulks()[0])
        z = centre.exp() if self.curve.is_logarithmic else centre
        spread *= (z if self.curve.is_logarithmic else 1) / self.speed(z)
        u = self.coordinate(z)
        return (u, spread.mid()) if u.is_finite() and spread > 0 else (arb(0), arb(1))
