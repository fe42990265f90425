"""Terms as balls at one precision, for the loops that evaluate them many times."""

from collections.abc import Sequence

from flint import arb, arb_poly, ctx

from exactbeta.exact.graph import precision
from exactbeta.exact.inspection import ball
from exactbeta.exact.kernels.ball_powers import BallPower, LoggedPoint, Tails, with_logs
from exactbeta.exact.kernels.kernel import Kernel, Term
from exactbeta.exact.kernels.powers import degree_of
from exactbeta.exact.special import UnitPoint, check_shapes, guard_bits, log_beta, magnitude, tails
from exactbeta.lazy import lazy


def slack(terms: Sequence[Term]) -> int:
    """The bits that evaluating these terms is expected to lose."""
    with precision(64):
        shapes = [(ball(kernel.a), ball(kernel.b)) for _, kernel in terms]
        for pair in shapes:
            check_shapes(*pair)
        large = max(guard_bits(a + b) for a, b in shapes)
        small = max((magnitude(1 / shape) for pair in shapes for shape in pair if shape > 0), default=0)
    return large + max(small, 0) + max(_polynomial_slack(kernel) for _, kernel in terms)


def _polynomial_slack(kernel: Kernel) -> int:
    return 2 * sum(map(abs, kernel.rest)).bit_length() + degree_of(kernel.factors).bit_length()


class Frame(BallPower):
    """One term, good up to the precision at which it was built."""

    def __init__(self, term: Term) -> None:
        scale, self.kernel = term
        self.a, self.b, self.bits = ball(self.kernel.a), ball(self.kernel.b), ctx.prec
        poly = arb_poly(list(self.kernel.rest))
        super().__init__(ball(scale).log(), self.a - 1, self.b - 1, poly, self.kernel.factors)

    @lazy
    def _primitive(self) -> tuple[arb, arb, arb_poly]:
        with precision(self.bits):
            log_b, (factor, rest) = log_beta(self.a, self.b), self.kernel.reduction
            return log_b, (self.log_scale + log_b).exp() * ball(factor), arb_poly([ball(r) for r in rest])

    def tails(self, point: UnitPoint) -> tuple[arb, arb]:
        """The integrals from 0 to the point and from there to 1, as if the kernel were not cut off."""
        if self.factors:
            scale, (below, above) = self.log_scale.exp(), self.kernel.primitive.tails(point)
            return scale * below, scale * above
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
