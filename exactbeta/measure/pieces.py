"""The two kinds of piece that every distribution is a mixture of. Each piece has mass 1.

`tilted` multiplies a piece by θ^m (1-θ)^n and `clipped` by the indicator of an interval. Both return
the mass that is left, and the piece made normal again. `multiplied` does the same for a sum of polynomials, and
returns a list of such parts.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import sympy

from exactbeta.exact import ONE, ZERO, Exact, closed_form
from exactbeta.exact.kernels import Kernel, Shape, forms, powers
from exactbeta.measure.conjugacy import exact_update
from exactbeta.measure.likelihood import sum_at


@dataclass(frozen=True, eq=False, slots=True)
class Atom:
    """All of the mass at one point."""

    x: Exact
    is_beta: ClassVar[bool] = False

    @property
    def fingerprint(self) -> Hashable:
        return self.x.fingerprint

    @property
    def parameters(self) -> tuple[Exact, ...]:
        """The numbers that may be formulas."""
        return (self.x,)

    @property
    def support(self) -> tuple[Exact, Exact]:
        return self.x, self.x

    def substituted(self, value: Callable[[Exact, str], Exact]) -> "Atom":
        """The piece with a new value for each parameter, given the old one and its name."""
        return Atom(value(self.x, "x"))

    def tilted(self, m: Exact, n: Exact) -> tuple[Exact, "Atom"]:
        return exact_update().powers(self.x, m, n), self

    def multiplied(self, terms: tuple[Shape, ...]) -> list[tuple[Exact, "Atom"]]:
        return [(sum_at(terms, self.x), self)]

    def surviving(self, m: Exact, n: Exact) -> Exact:
        """A quick stand-in for the mass that `tilted` leaves, which is zero just where that is."""
        return self.tilted(m, n)[0]

    def clipped(self, lo: Exact, hi: Exact) -> tuple[Exact, "Atom"]:
        return ONE if lo <= self.x <= hi else ZERO, self

    def mirrored(self) -> "Atom":
        return Atom(1 - self.x)

    def moment(self, k: Exact) -> Exact:
        return self.x if k is ONE else self.x**k

    def var(self) -> Exact:
        return ZERO

    def cdf_formula(self, x: Exact) -> Exact:
        return _indicator(x.expr >= closed_form(self.x))

    def pmf_formula(self, x: Exact) -> Exact:
        return _indicator(sympy.Eq(closed_form(x), closed_form(self.x)))


class Slab(Kernel):
    """A density proportional to q(θ) θ^(a-1) (1-θ)^(b-1) on [lo, hi]."""

    @property
    def is_beta(self) -> bool:
        return self.is_plain

    @property
    def parameters(self) -> tuple[Exact, ...]:
        return self.a, self.b

    @property
    def support(self) -> tuple[Exact, Exact]:
        return self.lo, self.hi

    def substituted(self, value: Callable[[Exact, str], Exact]) -> "Slab":
        return Slab(value(self.a, "a"), value(self.b, "b"), self.lo, self.hi, self.q)

    def surviving(self, m: Exact, n: Exact) -> Exact:
        return ONE

    def tilted(self, m: Exact, n: Exact) -> tuple[Exact, "Slab"]:
        return self._times(m, n, self.q)

    def multiplied(self, terms: tuple[Shape, ...]) -> list[tuple[Exact, "Slab"]]:
        parts = []
        for scale, m, n, q in terms:
            mass, new = self._times(Exact(m), Exact(n), forms.checked(powers.times(self.q, q)))
            parts.append((scale * mass, new))
        return parts

    def _times(self, m: Exact, n: Exact, q: Sequence[int]) -> tuple[Exact, "Slab"]:
        """Tilted, and with q in place of its polynomial."""
        evidence, a, b = exact_update().tilted(self.a, self.b, m, n)
        new = Slab(a, b, self.lo, self.hi, q)
        return evidence if new.is_plain else evidence * new.whole_share / self.whole_share, new

    def clipped(self, lo: Exact, hi: Exact) -> tuple[Exact, "Slab"]:
        lo, hi = max(lo, self.lo), min(hi, self.hi)
        if lo >= hi:
            return ZERO, self
        new = Slab(self.a, self.b, lo, hi, self.q)
        return ONE if new is self else self.probability(lo, hi), new

    def mirrored(self) -> "Slab":
        return Slab(self.b, self.a, 1 - self.hi, 1 - self.lo, powers.mirrored(self.q))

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

    def cdf_formula(self, x: Exact) -> Exact:
        if not self.is_full:
            x = Exact(sympy.Min(sympy.Max(x.expr, closed_form(self.lo)), closed_form(self.hi)))
        return self.probability(self.lo, x)

    def pmf_formula(self, x: Exact) -> Exact:
        return ZERO


Piece = Atom | Slab
Part = tuple[Exact, Piece]
"""A mass and its piece."""


def atoms_in(parts: Iterable[Part]) -> list[tuple[Exact, Exact]]:
    """The point and the mass of each atom."""
    return [(piece.x, mass) for mass, piece in parts if isinstance(piece, Atom)]


def slabs_in(parts: Iterable[Part]) -> list[tuple[Exact, Slab]]:
    return [(mass, piece) for mass, piece in parts if isinstance(piece, Slab)]


def numbers_in(parts: Iterable[Part]) -> list[Exact]:
    """Every number in the parts that may be a formula."""
    return [number for mass, piece in parts for number in (mass, *piece.parameters)]


def _indicator(condition: Any) -> Exact:
    return Exact(sympy.Piecewise((1, condition), (0, True)))
