"""The difference and the ratio of two independent proportions."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import chain
from typing import Any, ClassVar

from exactbeta import limits
from exactbeta.compare.exceedance import above, need_numbers, tied
from exactbeta.errors import InvalidInput, NoClosedForm, TooLarge
from exactbeta.exact import HALF, INFINITY, ONE, ZERO, Exact, distinct, dot, is_infinite, is_zero, rough, same, total
from exactbeta.exact.kernels import Integral, Inverse, Kernel, Term, powers
from exactbeta.lazy import lazy
from exactbeta.measure import (
    SAME,
    Atom,
    Interval,
    Line,
    Measure,
    Piece,
    against_density,
    area,
    joined,
    oriented,
    quantiles,
)
from exactbeta.model import Answer, Distribution, Quantity, arguments, checked, exactly_on_arrays


@dataclass(frozen=True, repr=False)
class Contrast(Quantity):
    """X - Y or X / Y, for independent X and Y. `difference` and `ratio` build it."""

    x: Distribution
    y: Distribution
    kind: ClassVar[str]
    neutral: ClassVar[Exact]  # the value at which X = Y

    def __repr__(self) -> str:
        return f"{self.kind}({self.x}, {self.y})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.x, self.y)

    @property
    def fingerprint(self) -> Hashable:
        return self.kind, self.x.measure.fingerprint, self.y.measure.fingerprint

    @property
    def _image(self) -> "tuple[Contrast, Exact] | None":
        return None

    def _combine(self, x: Exact, y: Exact) -> Exact:
        raise NotImplementedError

    def _line(self, z: Exact) -> Line:
        """The Y at which the contrast is z, as a function of X."""
        raise NotImplementedError

    def _stretched(self) -> tuple[Exact, Measure]:
        """Y's measure weighed by ∂X/∂z, as a factor and a measure."""
        raise NotImplementedError

    def _guess(self, score: float) -> tuple[float, float]:
        """The value this many standard deviations out, and about how wrong that may be."""
        raise NotImplementedError

    def mean(self) -> Exact:
        """E[X] - E[Y] for a difference; E[X] E[1/Y] for a ratio, which raises where that is infinite."""
        raise NotImplementedError

    def support(self) -> tuple[Exact, Exact]:
        """The lowest and the highest possible value."""
        (x_lo, x_hi), (y_lo, y_hi) = self.x.support(), self.y.support()
        return self._combine(x_lo, y_hi), self._combine(x_hi, y_lo)

    def _function(self, name: str) -> Callable[..., Any]:
        return exactly_on_arrays(getattr(self, name), *(("lo", "hi") if name == "prob" else ("x",)))

    def _outside(self, z: Exact) -> int:
        """-1 below the support, 1 above it, and 0 within."""
        lo, hi = self.support()
        return -1 if arguments.numeric(z, "x") < lo else 1 if z > hi or is_infinite(z) else 0

    def _sf(self, z: Exact) -> Exact:
        if (known := quantiles.known_cdf(self, z)) is not None:
            return 1 - known
        if side := self._outside(z):
            return ONE if side < 0 else ZERO
        return 1 - self.x.pmf(0) if self._at_origin(z) else above(self.x.measure, self.y.measure, self._line(z))

    def _cdf(self, z: Exact) -> Exact:
        return 1 - self._sf(z)

    def _at_origin(self, z: Exact) -> bool:
        return self.kind == "ratio" and z == 0

    def _pmf(self, z: Exact) -> Exact:
        if self._outside(z):
            return ZERO
        return self.x.pmf(0) if self._at_origin(z) else tied(self.x.measure, self.y.measure, self._line(z))

    def pdf(self, x: Any) -> Answer:
        """The density of the continuous part."""
        return self._ask("pdf", x, self._pdf)

    def _pdf(self, z: Exact) -> Exact:
        if self._outside(z):
            return ZERO
        first, (factor, second) = self.x.measure, self._stretched()
        if self._at_origin(z):
            return factor * first.pdf(ZERO)
        line = self._line(z)
        back = line.inverse()
        from_y = dot((mass, first.pdf(back.at(t))) for t, mass in second.atoms) / second.norm
        moving = [(t, mass) for t, mass in first.atoms if not self._at_origin(t)]
        from_x = dot((mass, second.pdf(line.at(t))) for t, mass in moving) / first.norm * line.slope
        if same(line, SAME):
            between = total(
                _product_area(mine, theirs) for mine in first.density.terms for theirs in second.density.terms
            )
        else:
            between = against_density(second.density.terms, first.density.terms, back)
        return factor * (from_y + from_x + between)

    @lazy
    def breaks(self) -> list[Exact]:
        """The atoms, and the ends of the intervals that have mass."""
        first, second = self.x.measure, self.y.measure
        xs, ys = _intervals(first), _intervals(second)
        if len(xs) * len(ys) > limits.BREAK_PAIRS:
            raise TooLarge(
                f"a quantile of more than {limits.BREAK_PAIRS:,} pairs of atoms is past the limit; use cdf()"
            )
        atoms = (self._combine(x, y) for x in first.atoms.points for y in second.atoms.points)
        pairs = ((x, y) for x in xs for y in ys if x[0] is not x[1] or y[0] is not y[1])
        spans = joined([(self._combine(x_lo, y_hi), self._combine(x_hi, y_lo)) for (x_lo, x_hi), (y_lo, y_hi) in pairs])
        return distinct(chain(atoms, *spans, [] if self._outside(self.neutral) else [self.neutral]))

    def _ppf(self, p: Exact) -> Exact:
        if p.is_symbolic:
            raise NoClosedForm("this quantile has no closed form, so it needs a number in place of the symbol")
        lo, hi = quantiles.bracket(self, p)
        if lo is hi:
            return lo
        return self._root(p, lo, hi)

    def _root(self, p: Exact, lo: Exact, hi: Exact) -> Exact:
        """The quantile, which lies strictly between these two neighbouring breaks."""
        equation = Inverse(*quantiles.smaller_tail(self, p), lo, hi).near(*self._guess(quantiles.normal_score(p)))
        if self.x.measure.slabs and self.y.measure.slabs:
            equation.ceiling = Integral.ceiling
        return equation.root()


def _intervals(measure: Measure) -> list[Interval]:
    return [(t, t) for t in measure.atoms.points] + joined([(slab.lo, slab.hi) for _, slab in measure.slabs])


def _product_area(first: Term, second: Term) -> Exact:
    """Where the densities line up they share their poles, and their product is one kernel."""
    (m, f), (n, g) = first, second
    lo, hi = max(f.lo, g.lo), min(f.hi, g.hi)
    return m * n * area(Kernel(f.a + g.a - 1, f.b + g.b - 1, lo, hi, powers.times(f.q, g.q))) if lo < hi else ZERO


@dataclass(frozen=True, repr=False)
class DifferenceContrast(Contrast):
    kind, neutral = "difference", ZERO

    @lazy
    def fingerprint(self) -> Hashable:
        return self.kind, *(measure.fingerprint for measure in oriented(self.x.measure, self.y.measure))

    @property
    def _image(self) -> tuple[Contrast, Exact]:
        return DifferenceContrast(self.y, self.x), ZERO

    def _root(self, p: Exact, lo: Exact, hi: Exact) -> Exact:
        """X - Y and Y - X share their quantiles, so that mirror images are proved equal."""
        if p > HALF or (p == HALF and self.mean() > 0):
            return -Contrast._root(self._image[0], 1 - p, -hi, -lo)
        return Contrast._root(self, p, lo, hi)

    def _combine(self, x: Exact, y: Exact) -> Exact:
        return x - y

    def _line(self, z: Exact) -> Line:
        return Line(ONE, -z)

    def _stretched(self) -> tuple[Exact, Measure]:
        return ONE, self.y.measure

    def _guess(self, score: float) -> tuple[float, float]:
        std = quantiles.rough_std(self.x.var() + self.y.var())
        return rough(self.mean()) + score * std, std / 64

    def mean(self) -> Exact:
        return self.x.mean() - self.y.mean()


@dataclass(frozen=True, repr=False)
class RatioContrast(Contrast):
    kind, neutral = "ratio", ONE

    def _combine(self, x: Exact, y: Exact) -> Exact:
        return x if is_zero(x) else INFINITY if is_zero(y) else x / y

    def _line(self, z: Exact) -> Line:
        return Line(1 / z, ZERO)

    def _stretched(self) -> tuple[Exact, Measure]:
        return self.y.mean(), self.y.measure.tilted(ONE, ZERO)

    def _guess(self, score: float) -> tuple[float, float]:
        std = quantiles.rough_std(total((1 + d.var() / d.mean() ** 2).log() for d in (self.x, self.y)))
        guess = rough(self.x.mean() / self.y.mean()) * math.exp(max(min(score * std, 50), -50))
        return guess, guess * std / 64

    def mean(self) -> Exact:
        if is_zero(self.x.mean()):
            return ZERO
        return self.x.mean() * self.y.measure.expect(self._reciprocal)

    def _reciprocal(self, piece: Piece) -> Exact:
        if isinstance(piece, Atom):
            return 1 / piece.x
        if piece.a > 1:
            return piece.tilted(-ONE, ZERO)[0]
        if is_zero(piece.lo):
            raise InvalidInput(
                f"the mean of {self} does not exist: E[1/Y] is infinite, because Y has shape a = {piece.a}, which is "
                "not above 1; ask for median() or interval() instead"
            )
        return area(Kernel(piece.a - 1, *piece.data[1:])) / piece.area


def _pair(x: Any, y: Any) -> tuple[Distribution, Distribution]:
    need_numbers(checked(x, "x").measure, checked(y, "y").measure)
    return x, y


def difference(x: Distribution, y: Distribution) -> Contrast:
    """X - Y: the first minus the second, in units of θ, so 0.02 is two percentage points.

    >>> from exactbeta import beta
    >>> difference(beta(2, 1), beta(1, 1)).sf("1/2")
    5/24
    """
    return DifferenceContrast(*_pair(x, y))


def ratio(x: Distribution, y: Distribution) -> Contrast:
    """X / Y: the first over the second, so 1 is no change and 1.05 is a lift of 5%.

    >>> from exactbeta import beta
    >>> ratio(beta(70, 90), beta(40, 60)).mean() - 1
    23/208
    """
    contrast = RatioContrast(*_pair(x, y))
    if not is_zero(y.pmf(0)):
        raise InvalidInput(f"y={y} can be exactly 0, so x / y is undefined; truncate y away from 0")
    return contrast
