"""The scales that a quantity can be reported on: (αx + β)/(γx + δ), or a multiple of its logarithm plus a constant."""

from typing import NamedTuple

from exactbeta.errors import InvalidInput
from exactbeta.exact import INFINITY, ONE, ZERO, Exact, exp, is_infinite, rough


class Linear(NamedTuple):
    """slope · x + shift."""

    slope: Exact
    shift: Exact

    def at(self, x: Exact) -> Exact:
        if not self.slope:
            return self.shift
        return (x if self.slope > 0 else -x) if is_infinite(x) else self.slope * x + self.shift

    @property
    def root(self) -> Exact:
        return -self.shift / self.slope

    def times(self, factor: Exact) -> "Linear":
        return Linear(factor * self.slope, factor * self.shift)


UNIT, VARIABLE, COMPLEMENT = Linear(ZERO, ONE), Linear(ONE, ZERO), Linear(-ONE, ONE)


class Mobius(NamedTuple):
    """top(x) / bottom(x), where the bottom is positive inside the support."""

    top: Linear
    bottom: Linear

    @property
    def determinant(self) -> Exact:
        return self.top.slope * self.bottom.shift - self.top.shift * self.bottom.slope

    @property
    def asymptote(self) -> Exact:
        return self.top.slope / self.bottom.slope

    @property
    def residue(self) -> Exact:
        """The map is asymptote + residue / bottom(x)."""
        return -self.determinant / self.bottom.slope

    def reciprocal(self) -> "Mobius":
        return Mobius(self.bottom, self.top)

    def at(self, x: Exact) -> Exact:
        """x appears once, so that `inverse_at` gives back the very same x; and where no digits cancel."""
        if not self.bottom.slope:
            return self.top.at(x) / self.bottom.shift
        if is_infinite(x):
            return self.asymptote
        if not (below := self.bottom.at(x)):
            return INFINITY if self.residue > 0 else -INFINITY
        if not (above := self.top.at(x)):
            return ZERO
        if self._is_near_zero(rough(above / below)):
            return 1 / (1 / self.asymptote + self.reciprocal().residue / above)
        return self.asymptote + self.residue / below

    def inverse_at(self, w: Exact) -> Exact:
        """The x that is mapped to a finite w, which is not the asymptote."""
        if not self.bottom.slope:
            return (w * self.bottom.shift - self.top.shift) / self.top.slope
        if not w:
            return self.top.root
        if self._is_near_zero(rough(w)):
            return self.top.root + self.reciprocal().residue / (1 / w - 1 / self.asymptote) / self.top.slope
        return self.bottom.root + self.residue / (w - self.asymptote) / self.bottom.slope

    def _is_near_zero(self, w: float) -> bool:
        return abs(w) < abs(rough(self.asymptote)) / 1000

    def then(self, outer: "Mobius") -> "Mobius":
        def combined(row: Linear) -> Linear:
            return Linear(*(row.slope * p + row.shift * q for p, q in zip(self.top, self.bottom, strict=True)))

        return Mobius(combined(outer.top), combined(outer.bottom))


PLAIN, ODDS, MIRROR = Mobius(VARIABLE, UNIT), Mobius(VARIABLE, COMPLEMENT), Mobius(COMPLEMENT, UNIT)


class Scale(NamedTuple):
    """inner(x); or, with an `outer`, outer(log inner(x))."""

    inner: Mobius
    outer: Linear | None = None

    @property
    def is_affine(self) -> bool:
        return self is IDENTITY or (self.outer is None and not self.inner.bottom.slope)

    @property
    def rises(self) -> bool:
        return (self.inner.determinant > 0) == (self.outer is None or self.outer.slope > 0)

    @property
    def factors(self) -> tuple[Linear, Linear]:
        """Their product is dx/dw, up to a constant."""
        return self.inner.bottom if self.outer is None else self.inner.top, self.inner.bottom

    @property
    def stretch(self) -> Exact:
        """That constant."""
        return 1 / abs(self.inner.determinant * (ONE if self.outer is None else self.outer.slope))

    def jacobian(self, x: Exact) -> Exact:
        """|dx/dw|, which turns a density of x into one of w."""
        first, second = self.factors
        return self.stretch * first.at(x) * second.at(x)

    def at(self, x: Exact) -> Exact:
        w = self.inner.at(x)
        return w if self.outer is None else self.outer.at(w if is_infinite(w) else w.log())

    def inverse_at(self, w: Exact) -> Exact:
        return self.inner.inverse_at(w if self.outer is None else exp((w - self.outer.shift) / self.outer.slope))

    def image(self, lo: Exact, hi: Exact) -> tuple[Exact, Exact]:
        return (self.at(lo), self.at(hi)) if self.rises else (self.at(hi), self.at(lo))

    def then(self, other: "Scale") -> "Scale":
        if other is IDENTITY:
            return self
        if self.outer is None:
            return Scale(self.inner.then(other.inner), other.outer)
        if not other.is_affine:
            raise InvalidInput(
                "a logarithm can only be scaled and shifted, as in 2 * theta + 1; transform what it was taken of"
            )
        return Scale(self.inner, Linear(self.outer.slope * other.slope, other.at(self.outer.shift)))

    @property
    def slope(self) -> Exact:
        """Of an affine scale."""
        return self.inner.top.slope / self.inner.bottom.shift

    def mean(self, mean: Exact) -> Exact:
        """On an affine scale, from that before it."""
        return mean if self is IDENTITY else self.at(mean)

    def var(self, var: Exact) -> Exact:
        return var if self is IDENTITY else self.slope**2 * var


IDENTITY = Scale(PLAIN)
