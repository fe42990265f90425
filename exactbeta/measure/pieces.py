"""The two kinds of piece that every distribution is a mixture of. Each piece has mass 1.

`tilted` multiplies a piece by θ^heads (1-θ)^tails and `clipped` by the indicator of an interval. Both return
the mass that is left, and the piece made normal again.
"""

from collections.abc import Hashable
from dataclasses import dataclass

from exactbeta.exact import Exact
from exactbeta.exact.inspection import ONE, ZERO, is_zero
from exactbeta.exact.kernels import polynomials
from exactbeta.exact.kernels.kernel import Kernel
from exactbeta.measure.conjugacy import exact_update


@dataclass(frozen=True, eq=False, slots=True)
class Atom:
    """All of the mass at one point."""

    x: Exact

    @property
    def _fingerprint(self) -> Hashable:
        return self.x._fingerprint

    def tilted(self, heads: Exact, tails: Exact) -> tuple[Exact, "Atom"]:
        return exact_update().likelihood(self.x, heads, tails), self

    def clipped(self, lo: Exact, hi: Exact) -> tuple[Exact, "Atom"]:
        return ONE if lo <= self.x <= hi else ZERO, self

    def mirrored(self) -> "Atom":
        return Atom(1 - self.x)

    def moment(self, k: Exact) -> Exact:
        return self.x if k is ONE else self.x**k

    def var(self) -> Exact:
        return ZERO


class Slab(Kernel):
    """A density proportional to q(θ) θ^(a-1) (1-θ)^(b-1) on [lo, hi]."""

    def tilted(self, heads: Exact, tails: Exact) -> tuple[Exact, "Slab"]:
        evidence, a, b = exact_update().posterior(self.a, self.b, heads, tails)
        new = Slab(a, b, self.lo, self.hi, self.q)
        return evidence if self.is_plain else evidence * new.whole_share / self.whole_share, new

    def clipped(self, lo: Exact, hi: Exact) -> tuple[Exact, "Slab"]:
        lo, hi = max(lo, self.lo), min(hi, self.hi)
        if lo >= hi:
            return ZERO, self
        new = Slab(self.a, self.b, lo, hi, self.q)
        return ONE if new is self else self.probability(lo, hi), new

    def mirrored(self) -> "Slab":
        return Slab(self.b, self.a, 1 - self.hi, 1 - self.lo, polynomials.mirrored(self.q))

    def probability(self, lo: Exact, hi: Exact) -> Exact:
        """The mass between two points of the slab's own interval."""
        return self.share(lo, hi) if self.is_plain else self.share(lo, hi) / self.whole_share

    def moment(self, k: Exact) -> Exact:
        return self.tilted(k, ZERO)[0]

    def var(self) -> Exact:
        mean = self.moment(ONE)
        if self.is_plain:
            # E[θ(1-θ)] = (a + b) Var θ. Unlike E[θ²] - E[θ]², this stays a short product for symbolic shapes.
            return self.tilted(ONE, ONE)[0] / (self.a + self.b)
        return self.moment(ONE + ONE) - mean * mean


Piece = Atom | Slab


def rules_out(piece: Piece, heads: Exact, tails: Exact) -> bool:
    """Whether the piece gives the data probability zero."""
    return isinstance(piece, Atom) and is_zero(piece.tilted(heads, tails)[0])
