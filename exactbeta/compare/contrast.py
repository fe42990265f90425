"""What the difference, the ratio and the odds ratio of two independent proportions share."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from exactbeta import limits
from exactbeta.compare.convolution import Convolution
from exactbeta.compare.exceedance import above, tied
from exactbeta.errors import NoClosedForm, TooLarge
from exactbeta.exact import ONE, ZERO, Exact, binary, distinct, dot, is_infinite, is_zero, rough, same, total
from exactbeta.exact.kernels import (
    FOURIER_SHAPES,
    ContrastSeries,
    Guide,
    GuidedInverse,
    Integral,
    Inverse,
    Kernel,
    Term,
    powers,
)
from exactbeta.floats import FloatContrast, Floats, contrast_quantiles, rescaled
from exactbeta.lazy import lazy
from exactbeta.measure import (
    IDENTITY,
    PLAIN,
    SAME,
    Atom,
    Atoms,
    Interval,
    Map,
    Measure,
    Mobius,
    Piece,
    Profile,
    Scale,
    Slab,
    against_density,
    area,
    joined,
    mean_on,
    quantiles,
    var_on,
)
from exactbeta.model import Distribution, Transformable, across_gap, arguments, images


@dataclass(frozen=True, repr=False)
class Contrast(Transformable):
    """X - Y, X / Y or the odds ratio, for independent X and Y. `difference`, `ratio` and `odds_ratio` build it."""

    x: Distribution
    y: Distribution
    kind: ClassVar[str]
    neutral: ClassVar[Exact]  # the value at which X = Y
    is_logarithmic: ClassVar[bool]  # it is link(X) / link(Y), and else X - Y
    link: ClassVar[Mobius] = PLAIN

    def __repr__(self) -> str:
        return f"{self.kind}({self.x}, {self.y})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.x, self.y)

    @property
    def arms(self) -> tuple[Measure, Measure]:
        return self.x.measure, self.y.measure

    @property
    def fingerprint(self) -> Hashable:
        return self.kind, self.x.measure.fingerprint, self.y.measure.fingerprint

    @property
    def _image(self) -> "tuple[Contrast, Exact] | None":
        return None

    # What each kind gives

    def _combine(self, x: Exact, y: Exact) -> Exact:
        raise NotImplementedError

    def _combine_floats(self, first: Any, second: Any) -> Any:
        """From the links of the arms."""
        raise NotImplementedError

    def _line(self, z: Exact) -> Map:
        """The Y at which the contrast is z, as a function of X."""
        raise NotImplementedError

    def _weighed(self, z: Exact) -> tuple[Exact, Measure, Measure]:
        """The arms weighed by ∂X/∂z, as a factor and two measures."""
        raise NotImplementedError

    def _fixing(self, arm: int, value: Exact) -> Mobius:
        """The contrast as a function of one arm's link, where the link of this arm has a fixed value."""
        raise NotImplementedError

    def _absorbs(self, piece: Piece, arm: int) -> bool:
        """Whether this piece of an arm makes the contrast 0, whatever the other arm is."""
        return False

    def _bulk(self) -> tuple[float, float]:
        """Guesses at the centre and the spread, of the logarithm if the contrast is logarithmic."""
        raise NotImplementedError

    def _guess(self, score: float) -> tuple[float, float]:
        """The value this many standard deviations out, and about how wrong that may be."""
        raise NotImplementedError

    def _tangent(self, z: Exact) -> Guide | None:
        """The CDF near z, where its curvature has a known bound."""
        return None

    def _is_log_concave(self, slab: Slab) -> bool:
        """Whether the slab is known to be, on the scale on which the contrast is a difference."""
        raise NotImplementedError

    def _tilt(self, k: int) -> tuple[Exact, Exact]:
        """The powers of θ and 1 - θ that give an arm's density in the logarithm t of its link, times e^(kt)."""
        raise NotImplementedError

    def _from_arms(self, scale: Scale, order: int) -> Exact | None:
        """The mean (order 1) or the variance (2) on a scale, where it follows from those of the arms."""
        raise NotImplementedError

    # Probabilities

    def _support(self) -> Interval:
        (x_lo, x_hi), (y_lo, y_hi) = self.x.support(), self.y.support()
        return self._combine(x_lo, y_hi), self._combine(x_hi, y_lo)

    def _outside(self, z: Exact) -> int:
        """-1 below the support, 1 above it, and 0 within."""
        lo, hi = self._ends
        return -1 if arguments.numeric(z, "x") < lo else 1 if z > hi or is_infinite(z) else 0

    @lazy
    def _ends(self) -> Interval:
        return self._support()

    def _sf(self, z: Exact) -> Exact:
        if (known := quantiles.known_cdf(self, z)) is not None:
            return 1 - known
        if side := self._outside(z):
            return ONE if side < 0 else ZERO
        return self._unabsorbed if self._at_origin(z) else above(*self.arms, self._line(z))

    def _cdf(self, z: Exact) -> Exact:
        return 1 - self._sf(z)

    def _at_origin(self, z: Exact) -> bool:
        return self.is_logarithmic and z == 0

    def _moving(self, arm: int) -> list[tuple[Exact, Piece]]:
        """The pieces of an arm that don't absorb, with their probabilities."""
        return [part for part in self.arms[arm].merged.values() if not self._absorbs(part[1], arm)]

    @lazy
    def _unabsorbed(self) -> Exact:
        first, second = (
            1 - total(mass for mass, piece in measure.merged.values() if self._absorbs(piece, arm))
            for arm, measure in enumerate(self.arms)
        )
        return first * second

    def _pmf(self, z: Exact) -> Exact:
        if self._outside(z):
            return ZERO
        return 1 - self._unabsorbed if self._at_origin(z) else tied(*self.arms, self._line(z))

    def _pdf(self, z: Exact) -> Exact:
        if self._outside(z) or same(*self._ends):
            return ZERO
        (factor, first, second), line = self._weighed(z), self._line(z)
        back = line.inverse()
        from_y = dot((mass, first.pdf(back.at(t))) for t, mass in second.atoms) / second.norm
        moving = [(t, mass) for t, mass in first.atoms if not self._at_origin(t)]
        from_x = dot((mass * line.slope_at(t), second.pdf(line.at(t))) for t, mass in moving) / first.norm
        if same(line, SAME):
            between = total(
                _product_area(mine, theirs) for mine in first.density.terms for theirs in second.density.terms
            )
        else:
            between = against_density(second.density.terms, first.density.terms, back)
        return factor * (from_y + from_x + between)

    # Quantiles

    @lazy
    def _spans(self) -> list[Interval]:
        """The intervals that have a density."""
        xs, ys = (_intervals(arm) for arm in self.arms)
        if len(xs) * len(ys) > limits.BREAK_PAIRS:
            raise TooLarge(
                f"a quantile or region of more than {limits.BREAK_PAIRS:,} pairs of atoms is past the limit; use cdf()"
            )
        pairs = ((x, y) for x in xs for y in ys if x[0] is not x[1] or y[0] is not y[1])
        spans = ((self._combine(x_lo, y_hi), self._combine(x_hi, y_lo)) for (x_lo, x_hi), (y_lo, y_hi) in pairs)
        return joined([(lo, hi) for lo, hi in spans if not same(lo, hi)])

    @lazy
    def breaks(self) -> list[Exact]:
        """The atoms, and the ends of the intervals that have mass."""
        atoms = (self._combine(x, y) for x, y in product(*(arm.atoms.points for arm in self.arms)))
        return distinct(chain(*self._spans, atoms, self._ends, [] if self._outside(self.neutral) else [self.neutral]))

    def _across_gap(self, x: Exact) -> Exact | None:
        return across_gap(self._profile(IDENTITY).region(ONE), x)

    def _ppf(self, p: Exact) -> Exact:
        if p.is_symbolic:
            raise NoClosedForm("this quantile has no closed form, so it needs a number in place of the symbol")
        lo, hi = quantiles.bracket(self, p)
        if lo is hi:
            return lo
        return self._root(p, lo, hi)

    def _root(self, p: Exact, lo: Exact, hi: Exact) -> Exact:
        """The quantile, which lies strictly between these two neighbouring breaks."""
        tail, (guess, spread, guide) = quantiles.smaller_tail(self, p), self._start(p)
        equation = GuidedInverse(*tail, lo, hi, guide) if guide else Inverse(*tail, lo, hi)
        equation.near(guess, spread)
        if self.x.measure.slabs and self.y.measure.slabs:
            equation.ceiling = Integral.ceiling
        return equation.root()

    @lazy
    def _series(self) -> ContrastSeries | None:
        """The CDF as a series, where both arms are betas that are peaked enough."""
        shapes = [shape for arm in self.arms if arm.beta for shape in (arm.beta.a, arm.beta.b)]
        if len(shapes) < 4 or not all(FOURIER_SHAPES[0] <= shape <= FOURIER_SHAPES[1] for shape in shapes):
            return None
        return ContrastSeries(self.kind, *shapes)

    def _start(self, p: Exact) -> tuple[float, float, Guide | None]:
        """A guess at the quantile, about how wrong it may be, and what saves integrals from there on."""
        guess, spread = self._guess(quantiles.normal_score(p))
        tail = min(rough(p), rough(1 - p))
        if tail > 1e-6 and self._series and self._series.is_sharp:
            return guess, spread, self._series
        with np.errstate(all="ignore"):
            (close,) = self._float_quantiles(p > 0.5, np.array([tail]))
        if np.isnan(close):
            return guess, spread, None
        return close, 1e-10 * min(spread, abs(close)) + 1e-15 * abs(close), self._tangent(binary(close))

    # Arrays

    @lazy
    def _floats(self) -> FloatContrast:
        return FloatContrast(*self.arms, self.kind)

    def _float_quantiles(self, upper: bool, p: Floats) -> Floats:
        if not any(arm.slabs for arm in self.arms):
            return np.full(len(p), np.nan)
        return contrast_quantiles(self._floats, self._bulk(), upper, p)

    def _on_floats(self, name: str) -> Callable[..., Floats] | None:
        if name in ("ppf", "isf"):
            return partial(self._float_quantiles, name == "isf")
        return None if name == "pmf" else getattr(self._floats, name)

    # Moments

    def _mean(self, scale: Scale) -> Exact:
        return self._cumulant(scale, 1)

    def _var(self, scale: Scale) -> Exact:
        return self._cumulant(scale, 2)

    def _cumulant(self, scale: Scale, order: int) -> Exact:
        on_scale = mean_on if order == 1 else var_on
        if (known := self._from_arms(scale, order)) is not None:
            return known
        if self._lone_arm:
            arm, to_contrast = self._lone_arm
            return on_scale(arm.measure, to_contrast.then(scale))
        if not self._spans:
            return on_scale(self._discrete_part, scale)
        raise TooLarge(
            f"a mean or a variance of {self} on this scale is a double integral, which is past the limit; "
            "ask for median() or interval(), or average the draws from rvs()"
        )

    # Regions

    @lazy
    def _lone_arm(self) -> tuple[Distribution, Scale] | None:
        """Against one point, the contrast is the other arm on another scale."""
        for i, (measure, other) in enumerate(zip(self.arms, (self.y, self.x), strict=True)):
            if isinstance(point := measure.single, Atom) and not self._absorbs(point, i):
                return other, Scale(self.link.then(self._fixing(i, self.link.at(point.x))))
        return None

    def _of(self, first: Piece, second: Piece) -> Self:
        return type(self)(*(Distribution(Measure([(ONE, piece)])) for piece in (first, second)))

    def _spread_pairs(self) -> Iterator[tuple[Exact, Piece, Piece]]:
        """The pairs of pieces that give a density, with their probabilities."""
        for (m, first), (n, second) in product(self._moving(0), self._moving(1)):
            if isinstance(first, Slab) or isinstance(second, Slab):
                yield m * n, first, second

    @lazy
    def _discrete_part(self) -> Measure:
        """The contrast's atoms, with their probabilities as masses."""
        xs, ys = ([(m, piece.x) for m, piece in self._moving(arm) if isinstance(piece, Atom)] for arm in (0, 1))
        pairs = ((m * n, Atom(self._combine(x, y))) for (m, x), (n, y) in product(xs, ys))
        return Measure([(1 - self._unabsorbed, Atom(ZERO)), *pairs])

    @lazy
    def atoms(self) -> Atoms:
        return Atoms(part for part in self._discrete_part.parts if not is_zero(part[0]))

    def _profile(self, scale: Scale) -> Profile:
        spans, curve = self._spans, Convolution(self, IDENTITY if scale.is_affine else scale)
        return Profile(self.atoms, ONE, 1 - total(self.atoms.masses), spans, curve.level_set, curve.peak)

    def _mode(self, scale: Scale) -> Exact:
        if self._lone_arm:
            arm, to_contrast = self._lone_arm
            return to_contrast.at(arm._mode(to_contrast.then(scale)))
        return self._profile(scale).mode()

    def _region(self, mass: Exact, scale: Scale) -> list[Interval]:
        if self._lone_arm:
            arm, to_contrast = self._lone_arm
            return images(to_contrast, arm._region(mass, to_contrast.then(scale)))
        return self._profile(scale).region(mass)

    def _runs(self, mass: Exact, scale: Scale) -> list[Interval]:
        return [(run.lo, run.hi) for run in self._profile(scale).runs(self._region(mass, scale))]

    def _draw(self, size: Any, generator: Generator, scale: Scale) -> Any:
        first, second = (arm._draw(size, generator, Scale(self.link)) for arm in (self.x, self.y))
        with np.errstate(all="ignore"):
            draws = self._combine_floats(first, second)
        if np.isnan(draws).any():
            raise TooLarge(f"the arms of {self} come too close to 0 or 1 for floats; draw by ppf() of uniform numbers")
        return rescaled(scale, draws)


def _intervals(measure: Measure) -> list[Interval]:
    return [(t, t) for t in measure.atoms.points] + joined([(slab.lo, slab.hi) for _, slab in measure.slabs])


def _product_area(first: Term, second: Term) -> Exact:
    """Where the densities line up they share their poles, and their product is one kernel."""
    (m, f), (n, g) = first, second
    lo, hi = max(f.lo, g.lo), min(f.hi, g.hi)
    return m * n * area(Kernel(f.a + g.a - 1, f.b + g.b - 1, lo, hi, powers.times(f.q, g.q))) if lo < hi else ZERO
