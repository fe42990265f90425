"""Bayes' rule on a finite mixture of pieces, and what follows from it. Arguments are `Exact` and already checked."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from exactbeta.exact import NONE, ONE, ZERO, Conditions, Exact, conditions_of, dot, is_zero, total
from exactbeta.lazy import lazy
from exactbeta.measure import dominant
from exactbeta.measure.dominant import share
from exactbeta.measure.grid import Grid, Seeds
from exactbeta.measure.likelihood import Exponents, Likelihood
from exactbeta.measure.mixture import Mixture
from exactbeta.measure.pieces import Part, Piece, numbers_in
from exactbeta.measure.symmetry import is_symmetric, upright


class Measure(Mixture):
    """The seeds, each a mass and a piece, multiplied by θ^m (1-θ)^n. The `tilt` is those two exponents.

    Masses stay unnormalised, and an update only adds to the tilt, so a chain of updates does not grow. The
    conditions are those on every symbol that went into it.
    """

    def __init__(self, seeds: Iterable[Part], tilt: Exponents = (ZERO, ZERO), conditions: Conditions = NONE) -> None:
        self.seeds = seeds if isinstance(seeds, Seeds) else Seeds(seeds)
        self.tilt, self.conditions = tilt, conditions

    def __reduce__(self) -> tuple[Any, ...]:
        return Measure, (tuple(self.seeds), self.tilt, self.conditions)

    def numbers(self) -> list[Exact]:
        """Every number that went into it and may be a formula."""
        return [*self.tilt, *numbers_in(self.seeds)]

    # Bayes' rule

    def updated(self, data: Likelihood) -> "Measure":
        """Prior times likelihood, not normalised."""
        tilted = self.tilted(*data.exponents)
        if data.record is None:
            return tilted
        needs = tilted.conditions | conditions_of(*data.numbers())
        if not data.terms:
            return Measure(tilted.seeds, tilted.tilt, needs)
        parts = [(mass * factor, new) for mass, piece in tilted.parts for factor, new in piece.multiplied(data.terms)]
        return Measure(parts, conditions=needs)

    def evidence(self, data: Likelihood) -> Exact:
        return self.updated(data).total / self.total

    def tilted(self, m: Exact, n: Exact) -> "Measure":
        return Measure(self.seeds, (self.tilt[0] + m, self.tilt[1] + n), self.conditions | conditions_of(m, n))

    def clipped(self, lo: Exact, hi: Exact) -> "Measure":
        return Measure(_reweighted(self.parts, lambda piece: piece.clipped(lo, hi)), conditions=self.conditions)

    def allows(self, data: Likelihood) -> bool:
        """Whether the data have any probability."""
        updated = self.updated(data)
        return any(not (is_zero(mass) or is_zero(piece.surviving(*updated.tilt))) for mass, piece in updated.seeds)

    @lazy
    def parts(self) -> Sequence[Part]:
        if all(map(is_zero, self.tilt)):
            return self.seeds
        if self.grid:
            return list(zip(self.grid.masses.items(), (piece for _, piece in self.seeds), strict=True))
        return _reweighted(self.seeds, lambda piece: piece.tilted(*self.tilt))

    @lazy
    def total(self) -> Exact:
        return self.grid.masses.total() if self.grid else total(mass for mass, _ in self.parts)

    @lazy
    def grid(self) -> Grid | None:
        """The same parts as two columns of integers, where they are many atoms."""
        return self.seeds.grid and self.seeds.grid.tilted(*self.tilt)

    def weights(self) -> list[Exact]:
        """The probability of every part, in order."""
        return dominant.normalised([mass for mass, _ in self.parts])

    # Expectations

    def expect(self, value: Callable[[Any], Exact]) -> Exact:
        """Σ P(piece) value(piece): the law of total expectation."""
        return dominant.average(self, [value(piece) for _, piece in self.live])

    @lazy
    def mean(self) -> Exact:
        return self.grid.weighted_sum(1) / self.total if self.grid else self.expect(lambda piece: piece.moment(ONE))

    @lazy
    def var(self) -> Exact:
        """The law of total variance: E[(mean of piece - c)² + variance of piece] - (mean - c)², for any centre c."""
        if self.grid:
            return self.grid.weighted_sum(2) / self.total - self.mean**2
        if upright(self) is not self:
            return self.mirrored.var
        if self.single is not None:
            return self.single.var()
        centre = dominant.centre(self)

        def square(piece: Piece) -> Exact:
            offset = piece.moment(ONE) if centre is ZERO else piece.moment(ONE) - centre
            return offset * offset + piece.var()

        return self.expect(square) - (self.mean - centre) ** 2

    # Probabilities

    def _below(self, x: Exact, closed: bool = True) -> Exact:
        return self.atoms.mass_below(x, closed) + dot((mass, slab.clipped(ZERO, x)[0]) for mass, slab in self.slabs)

    def _above(self, x: Exact, closed: bool = False) -> Exact:
        return self.atoms.mass_above(x, closed) + dot((mass, slab.clipped(x, ONE)[0]) for mass, slab in self.slabs)

    def cdf(self, x: Exact, closed: bool = True) -> Exact:
        """P(θ ≤ x), or P(θ < x) if not closed."""
        if x.is_symbolic:
            return self.expect(lambda piece: piece.cdf_formula(x))
        if x > self.breaks[-1] or (closed and x == self.breaks[-1]):
            return ONE
        return share(self, self._below(x, closed), lambda: self._above(x, not closed))

    def sf(self, x: Exact) -> Exact:
        if x.is_symbolic:
            return 1 - self.cdf(x)
        return ONE if x < self.breaks[0] else share(self, self._above(x), lambda: self._below(x))

    def prob(self, lo: Exact, hi: Exact) -> Exact:
        if lo <= self.breaks[0] and hi >= self.breaks[-1]:
            return ONE
        inside = dot((mass, piece.clipped(lo, hi)[0]) for mass, piece in self.live)
        return share(self, inside, lambda: self._below(lo, closed=False) + self._above(hi))

    def pmf(self, x: Exact) -> Exact:
        if x.is_symbolic or self.symbols:
            return dot((mass, piece.pmf_formula(x)) for mass, piece in self.live) / self.norm
        if is_zero(mass := self.atoms.mass_at(x)):
            return ZERO
        return share(self, mass, lambda: self._below(x, closed=False) + self._above(x))

    def pdf(self, x: Exact) -> Exact:
        return self.density.at(x)

    # Reflection

    @lazy
    def mirrored(self) -> "Measure":
        """The distribution of 1 - θ."""
        if self.single is not None:
            return Measure([(ONE, self.single.mirrored())])
        if is_symmetric(self):
            return self
        return Measure(((mass, piece.mirrored()) for mass, piece in self.seeds), (self.tilt[1], self.tilt[0]))

    @property
    def _image(self) -> tuple["Measure", Exact]:
        return self.mirrored, ONE


def _reweighted(parts: Sequence[Part], operation: Callable[[Any], Part]) -> list[Part]:
    """Bayes' rule, before normalising: scale each piece's mass by the factor that the operation leaves."""
    return [(mass * factor, new) for mass, piece in parts for factor, new in [operation(piece)]]
