"""The level set of one plain kernel with one peak, by interval Newton steps.

This is the commonest region by far. `levels` finds the same two points, by a slower search that can't fail.
"""

from flint import arb, ctx

from exactbeta.exact.algebra import sole_node
from exactbeta.exact.decide import FIRST_BITS
from exactbeta.exact.graph import Interned, Node, precision
from exactbeta.exact.inspection import ball
from exactbeta.exact.kernels.roots import CEILING
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.special import check_shapes, guard_bits, log_beta, logistic, magnitude, tails

Pair = tuple[arb, arb]


class Peak(Interned):
    """Points l < r of equal height under x^(a-1) (1-x)^(b-1), with a share `outside` of the area beyond them."""

    def __init__(self, a: Exact, b: Exact, outside: Exact) -> None:
        self.a, self.b, self.outside = a, b, outside
        self._bits = 0
        self._logits: Pair | None = None

    def ends(self) -> tuple[Exact, Exact] | None:
        """l and r, or None where the steps don't converge from their first guess."""
        with precision(FIRST_BITS):
            check_shapes(ball(self.a), ball(self.b))
            logits = self.logits()
        if logits is None:
            return None
        left, right = (wrap(_End(self, side, u > 0)) for side, u in enumerate(logits))
        return 1 - left if logits[0] > 0 else left, 1 - right if logits[1] > 0 else right

    def logits(self) -> Pair | None:
        if self._bits < ctx.prec:
            bits = ctx.prec
            with precision(bits + guard_bits(ball(self.a) + ball(self.b))):
                self._logits = _Newton(ball(self.a), ball(self.b), ball(self.outside)).run(self._logits, bits - 16)
            self._bits = bits
        return self._logits


def peak_of(x: Exact) -> Peak | None:
    """The level set of which x is built on an end, if any."""
    node = sole_node(x._value)
    return node.peak if isinstance(node, _End) else None


class _Newton:
    """In u = logit x, solve log f(l) - log f(r) = 0 and log(area beyond l and r) = log outside."""

    def __init__(self, a: arb, b: arb, outside: arb) -> None:
        self.a, self.b, self.outside, self.log_b = a, b, outside, log_beta(a, b)

    def guess(self) -> Pair:
        """The normal approximation in u, with the first terms for skew and width."""
        a, b = self.a - 1, self.b - 1
        spread, score = (1 / a + 1 / b).sqrt(), arb(2).sqrt() * self.outside.erfcinv()
        skew = (b - a) / (a + b)
        centre = (a / b).log() - skew * (score * spread) ** 2 / 6
        half = score * (1 / (a + 0.5) + 1 / (b + 0.5)).sqrt()
        return (centre - half).mid(), (centre + half).mid()

    def local(self, u: arb) -> tuple[arb, arb, arb]:
        """log f, its slope, and the slope of the area."""
        x, y = logistic(u)
        level = (self.a - 1) * x.log() + (self.b - 1) * y.log()
        return level, (self.a - 1) * y - (self.b - 1) * x, (level - self.log_b).exp() * x * y

    def step(self, box: Pair, mismatch: arb, excess: arb) -> Pair:
        """J⁻¹ F, with the Jacobian taken over the box."""
        (_, s, f), (_, t, g) = map(self.local, box)
        determinant = t * f - s * g
        return (t * excess - g * mismatch) / determinant, (s * excess - f * mismatch) / determinant

    def run(self, start: Pair | None, bits: int) -> Pair | None:
        left, right = (u.mid() for u in start or self.guess())
        wanted = ctx.prec if start else ctx.prec - bits
        for _ in range(30):
            with precision(min(wanted, ctx.prec)):
                below = tails(self.a, self.b, logistic(left), self.log_b)[0]
                beyond = below + tails(self.a, self.b, logistic(right), self.log_b)[1]
            mismatch = self.local(left)[0] - self.local(right)[0]
            moves = self.step((left, right), mismatch, beyond * (beyond / self.outside).log())
            size = (abs(moves[0]) + abs(moves[1])).abs_upper()
            if not size < 64:
                return None
            closeness = -magnitude(size / (right - left))
            if 2 * closeness > bits:
                # A Newton step that maps a box into itself encloses its one solution (Moore, Interval Analysis).
                box = arb(left, 2 * size), arb(right, 2 * size)
                moves = self.step(box, mismatch, beyond - self.outside)
                found = left - moves[0], right - moves[1]
                if all(map(arb.contains_interior, box, found)) and found[0] < found[1]:
                    return found
            wanted = ctx.prec - bits + 4 * max(closeness, 0) + 8
            left, right = (left - moves[0]).mid(), (right - moves[1]).mid()
        return None


class _End(Node):
    positive, ceiling = True, CEILING

    def __init__(self, peak: Peak, side: int, mirrored: bool) -> None:
        self.peak, self.side, self.mirrored = peak, side, mirrored

    def ball(self) -> arb:
        logits = self.peak.logits()
        return arb.nan() if logits is None else logistic(logits[self.side])[self.mirrored]
