"""Terms as balls at one precision, for the loops that evaluate them many times."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from exactbeta.exact.graph import precision
from exactbeta.exact.inspection import ball
from exactbeta.exact.kernels.kernel import Term
from exactbeta.exact.number import Exact
from exactbeta.exact.special import UnitPoint, check_shapes, guard_bits, log_beta, magnitude, tails
from exactbeta.lazy import lazy

Tails = list[tuple[arb, arb]]
UP, DOWN = arb.pos_inf(), arb.neg_inf()


class LoggedPoint(NamedTuple):
    """A point with its logarithms."""

    point: UnitPoint
    log_x: arb
    log_y: arb


def with_logs(point: UnitPoint) -> LoggedPoint:
    return LoggedPoint(point, *(DOWN if side.is_zero() else side.log() for side in point))


def point_of(x: Exact) -> UnitPoint:
    return UnitPoint(ball(x), ball(1 - x))


def slack(terms: Sequence[Term]) -> int:
    """The bits that evaluating these terms is expected to lose."""
    with precision(64):
        shapes = [(ball(kernel.a), ball(kernel.b)) for _, kernel in terms]
        for pair in shapes:
            check_shapes(*pair)
        large = max(guard_bits(a + b) for a, b in shapes)
        small = max((magnitude(1 / shape) for pair in shapes for shape in pair if shape > 0), default=0)
    return large + max(small, 0) + max(2 * sum(map(abs, kernel.q)).bit_length() for _, kernel in terms)


class BallPower:
    """scale · p(x) x^alpha y^beta, where the scale is positive."""

    def __init__(self, log_scale: arb, alpha: arb, beta: arb, poly: arb_poly) -> None:
        self.log_scale, self.alpha, self.beta, self.poly = log_scale, alpha, beta, poly

    def log_factor(self, at: LoggedPoint) -> arb:
        return self.log_scale + self.alpha * at.log_x + self.beta * at.log_y

    def value(self, at: LoggedPoint) -> arb:
        return self.log_factor(at).exp() * self.poly(at.point.x)

    def bounds(self, left: LoggedPoint, right: LoggedPoint) -> tuple[arb, arb]:
        """Exact lower and upper bounds between two points, which may be 0 or 1."""
        if left.log_x.is_finite() and right.log_y.is_finite():
            # In u = logit x the logarithm has second derivative -(alpha + beta) x y, so it stays near its chord.
            width = right.log_x - right.log_y - left.log_x + left.log_y
            bulge = (self.alpha + self.beta) * right.point.x.min(left.point.y).min(arb(0.25)) * width * width / 8
            first, last = self.log_factor(left), self.log_factor(right)
            low = (first.lower().min(last.lower()) + bulge.lower().min(arb(0))).lower().exp().lower()
            high = (first.upper().max(last.upper()) + bulge.upper().max(arb(0))).upper().exp().upper()
        else:
            x_low, x_high = _power_bounds(left.point.x, right.point.x, self.alpha)
            y_low, y_high = _power_bounds(right.point.y, left.point.y, self.beta)
            scale = self.log_scale.exp()
            low = (scale * x_low * y_low).lower()
            high = (scale * x_high * y_high).upper() if x_high.is_finite() and y_high.is_finite() else UP
        span = left.point.x.union(right.point.x)
        # Expanded about the midpoint, so that large coefficients cancel first.
        factor = self.poly(arb_poly([span.mid(), 1]))(arb(0, span.rad()))
        least, most = factor.lower(), factor.upper()
        if not high.is_finite():
            return (least * low).lower() if least > 0 else DOWN, UP
        return (least * (low if least > 0 else high)).lower(), (most * (high if most > 0 else low)).upper()


def _power_bounds(small: arb, large: arb, exponent: arb) -> tuple[arb, arb]:
    if exponent.is_zero():
        return arb(1), arb(1)
    far = large**exponent
    if small.is_zero():
        return (arb(0), far.upper()) if exponent > 0 else (far.lower() if exponent < 0 else arb(0), UP)
    near = small**exponent
    return near.lower().min(far.lower()), near.upper().max(far.upper())


def bounds(powers: Sequence[BallPower], left: LoggedPoint, right: LoggedPoint) -> tuple[arb, arb]:
    lows, highs = zip(*(power.bounds(left, right) for power in powers), strict=True)
    return sum(lows, arb(0)).lower(), sum(highs, arb(0)).upper()


class Frame(BallPower):
    """One term, good up to the precision at which it was built."""

    def __init__(self, term: Term) -> None:
        scale, self.kernel = term
        self.a, self.b, self.bits = ball(self.kernel.a), ball(self.kernel.b), ctx.prec
        super().__init__(ball(scale).log(), self.a - 1, self.b - 1, arb_poly(list(self.kernel.q)))

    @lazy
    def _primitive(self) -> tuple[arb, arb, arb_poly]:
        with precision(self.bits):
            log_b, (factor, rest) = log_beta(self.a, self.b), self.kernel.reduction
            return log_b, (self.log_scale + log_b).exp() * ball(factor), arb_poly([ball(r) for r in rest])

    def tails(self, point: UnitPoint) -> tuple[arb, arb]:
        """The integrals from 0 to the point and from there to 1, as if the kernel were not cut off."""
        log_b, factor, rest = self._primitive
        below, above = tails(self.a, self.b, point, log_b)
        if rest.degree() < 0 or point.x.is_zero() or point.y.is_zero():
            return factor * below, factor * above
        edge = self.log_factor(with_logs(point)).exp() * point.x * point.y * rest(point.x)
        return factor * below - edge, factor * above + edge


class Frames:
    """The frames of some terms, rebuilt when the precision rises."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        self._bits = 0
        self._frames: list[Frame] = []

    def __call__(self) -> list[Frame]:
        if self._bits < ctx.prec:
            self._frames, self._bits = [Frame(term) for term in self.terms], ctx.prec
        return self._frames

    def value(self, at: LoggedPoint) -> arb:
        return sum((frame.value(at) for frame in self()), arb(0))

    def tails(self, point: UnitPoint) -> Tails:
        return [frame.tails(point) for frame in self()]


def area_between(left: Tails, right: Tails) -> arb:
    """Subtract on whichever side the tails are small."""
    area = arb(0)
    for (below, above), (further, beyond) in zip(left, right, strict=True):
        one, other = further - below, above - beyond
        area += one if one.rad() <= other.rad() else other
    return area
