"""A finite mixture of pieces, and Bayes' rule on it. Arguments here are `Exact` and already checked."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from exactbeta.errors import Undecided
from exactbeta.exact import (
    HALF,
    NONE,
    ONE,
    ZERO,
    Conditions,
    Exact,
    conditions_of,
    distinct,
    dot,
    fingerprint,
    free_symbols,
    is_zero,
    rough,
    same,
    total,
)
from exactbeta.exact.kernels import Segment, edges, segments, symmetrised
from exactbeta.lazy import lazy
from exactbeta.measure import weights
from exactbeta.measure.atoms import Atoms
from exactbeta.measure.density import Density
from exactbeta.measure.grid import Grid, grid_of
from exactbeta.measure.likelihood import Exponents, Likelihood
from exactbeta.measure.pieces import Part, Piece, Slab, numbers_in


class Seeds(tuple[Part, ...]):
    """The parts that a measure started from, which all of its updates share."""

    @lazy
    def grid(self) -> Grid | None:
        return grid_of(self)


class Measure:
    """The seeds, each a mass and a piece, multiplied by θ^m (1-θ)^n. The `tilt` is those two exponents.

    Masses stay unnormalised, and an update only adds to the tilt, so a chain of updates does not grow. The
    conditions are those on every symbol that went into it.
    """

    def __init__(self, seeds: Iterable[Part], tilt: Exponents = (ZERO, ZERO), conditions: Conditions = NONE) -> None:
        self.seeds = seeds if isinstance(seeds, Seeds) else Seeds(seeds)
        self.tilt, self.conditions = tilt, conditions

    def __reduce__(self) -> tuple[Any, ...]:
        return Measure, (tuple(self.seeds), self.tilt, self.conditions)

    # Bayes' rule

    def updated(self, data: Likelihood) -> "Measure":
        """Prior times likelihood. The evidence is its total over the prior's."""
        return self.tilted(*data.exponents)

    def tilted(self, m: Exact, n: Exact) -> "Measure":
        return Measure(self.seeds, (self.tilt[0] + m, self.tilt[1] + n), self.conditions | conditions_of(m, n))

    def clipped(self, lo: Exact, hi: Exact) -> "Measure":
        return Measure(_reweighted(self.parts, lambda piece: piece.clipped(lo, hi)), conditions=self.conditions)

    def allows(self, data: Likelihood) -> bool:
        """Whether the data have any probability."""
        tilt = self.updated(data).tilt
        return any(not (is_zero(mass) or is_zero(piece.surviving(*tilt))) for mass, piece in self.seeds)

    @lazy
    def parts(self) -> Sequence[Part]:
        if all(map(is_zero, self.tilt)):
            return self.seeds
        if self._grid:
            return list(zip(self._grid.masses.items(), (piece for _, piece in self.seeds), strict=True))
        return _reweighted(self.seeds, lambda piece: piece.tilted(*self.tilt))

    @lazy
    def total(self) -> Exact:
        return self._grid.masses.total() if self._grid else total(mass for mass, _ in self.parts)

    @lazy
    def _grid(self) -> Grid | None:
        return self.seeds.grid and self.seeds.grid.tilted(*self.tilt)

    # What it is made of

    @lazy
    def live(self) -> Sequence[Part]:
        """The parts that have mass. A lone part is given mass 1."""
        parts = [part for part in self.parts if not is_zero(part[0])]
        return [(ONE, parts[0][1])] if len(parts) == 1 else parts

    @lazy
    def norm(self) -> Exact:
        """The sum of the live masses."""
        return ONE if len(self.live) == 1 else self.total

    def weights(self) -> list[Exact]:
        """The probability of every part, in order."""
        return weights.normalised([mass for mass, _ in self.parts])

    @lazy
    def merged(self) -> dict[Hashable, Part]:
        """The probability of each different piece."""
        groups: dict[Hashable, list[Part]] = {}
        for part in self.live:
            groups.setdefault(fingerprint(part[1]), []).append(part)
        return {key: (total(mass for mass, _ in group) / self.norm, group[0][1]) for key, group in groups.items()}

    @lazy
    def fingerprint(self) -> Hashable:
        return frozenset((weight.fingerprint, key) for key, (weight, _) in self.merged.items())

    @lazy
    def single(self) -> Piece | None:
        """The piece, where there is only one."""
        first = self.live[0][1]
        return first if all(same(piece, first) for _, piece in self.live[1:]) else None

    @lazy
    def slab(self) -> Slab | None:
        """The piece, where there is only one and it has a density."""
        return self.single if isinstance(self.single, Slab) else None

    @lazy
    def beta(self) -> Slab | None:
        """The piece, where the measure is one beta distribution."""
        return self.slab if self.slab and self.slab.is_plain else None

    @lazy
    def slabs(self) -> list[tuple[Exact, Slab]]:
        return [(mass, piece) for mass, piece in self.live if isinstance(piece, Slab)]

    @lazy
    def atoms(self) -> Atoms:
        return Atoms(self.live)

    @lazy
    def density(self) -> Density:
        return Density(self.slabs, self.norm)

    @lazy
    def breaks(self) -> list[Exact]:
        """Every atom and every end of a slab, in increasing order."""
        return distinct([*self.atoms.points, *edges(self.slabs)]) if self.slabs else self.atoms.points

    @lazy
    def segments(self) -> list[Segment]:
        """The intervals on which the density only rises, only falls or is flat."""
        found = segments(self.density.terms)
        return symmetrised(found) if self.is_symmetric else found

    def numbers(self) -> list[Exact]:
        """Every number that went into it and may be a formula."""
        return [*self.tilt, *numbers_in(self.seeds)]

    @lazy
    def symbols(self) -> set[Any]:
        return free_symbols(numbers_in(self.live))

    # Expectations

    @lazy
    def _dominant(self) -> int | None:
        return weights.dominant([mass for mass, _ in self.live])

    def expect(self, value: Callable[[Any], Exact]) -> Exact:
        """Average a value over the pieces."""
        if len(self.live) == 1:
            return value(self.live[0][1])
        return weights.average([(mass, value(piece)) for mass, piece in self.live], self.norm, self._dominant)

    @lazy
    def mean(self) -> Exact:
        return self._grid.weighted_sum(1) / self.total if self._grid else self.expect(lambda piece: piece.moment(ONE))

    @lazy
    def var(self) -> Exact:
        """By the law of total variance, taken about the mean of a dominant piece."""
        if self._grid:
            return self._grid.weighted_sum(2) / self.total - self.mean**2
        if self.upright is not self:
            return self.upright.var
        if self.single is not None:
            return self.single.var()
        centre = ZERO if self._dominant is None else self.live[self._dominant][1].moment(ONE)

        def square(piece: Piece) -> Exact:
            offset = piece.moment(ONE) if centre is ZERO else piece.moment(ONE) - centre
            return offset * offset + piece.var()

        return self.expect(square) - (self.mean - centre) ** 2

    # Probabilities

    def _below(self, x: Exact, closed: bool = True) -> Exact:
        return self.atoms.mass_below(x, closed) + dot((mass, slab.clipped(ZERO, x)[0]) for mass, slab in self.slabs)

    def _above(self, x: Exact, closed: bool = False) -> Exact:
        return self.atoms.mass_above(x, closed) + dot((mass, slab.clipped(x, ONE)[0]) for mass, slab in self.slabs)

    def _share(self, mass: Exact, rest: Callable[[], Exact]) -> Exact:
        """A beta's own tails keep their distance from 1 already."""
        return mass / self.norm if self.beta else weights.share(mass, self.norm, rest)

    def cdf(self, x: Exact, closed: bool = True) -> Exact:
        """P(θ ≤ x), or P(θ < x) if not closed."""
        if x.is_symbolic:
            return self.expect(lambda piece: piece.cdf_formula(x))
        if x > self.breaks[-1] or (closed and x == self.breaks[-1]):
            return ONE
        return self._share(self._below(x, closed), lambda: self._above(x, not closed))

    def sf(self, x: Exact) -> Exact:
        if x.is_symbolic:
            return 1 - self.cdf(x)
        return ONE if x < self.breaks[0] else self._share(self._above(x), lambda: self._below(x))

    def prob(self, lo: Exact, hi: Exact) -> Exact:
        if lo <= self.breaks[0] and hi >= self.breaks[-1]:
            return ONE
        inside = dot((mass, piece.clipped(lo, hi)[0]) for mass, piece in self.live)
        return self._share(inside, lambda: self._below(lo, closed=False) + self._above(hi))

    def pmf(self, x: Exact) -> Exact:
        if x.is_symbolic or self.symbols:
            return dot((mass, piece.pmf_formula(x)) for mass, piece in self.live) / self.norm
        if is_zero(mass := self.atoms.mass_at(x)):
            return ZERO
        return self._share(mass, lambda: self._below(x, closed=False) + self._above(x))

    def pdf(self, x: Exact) -> Exact:
        return self.density.at(x)

    # Symmetry. Mirror images take their answers from one of the two, so that those are proved equal.

    @lazy
    def mirrored(self) -> "Measure":
        """The distribution of 1 - θ."""
        if self.single is not None:
            return Measure([(ONE, self.single.mirrored())])
        if self.is_symmetric:
            return self
        return Measure(((mass, piece.mirrored()) for mass, piece in self.seeds), (self.tilt[1], self.tilt[0]))

    @property
    def _image(self) -> tuple["Measure", Exact]:
        return self.mirrored, ONE

    @lazy
    def is_symmetric(self) -> bool:
        """Whether the form shows that θ and 1 - θ have the same distribution."""
        if self.single is not None:
            return same(self.single, self.single.mirrored())
        if self._grid and self.mean != HALF:
            return False
        with suppress(Undecided):
            for weight, piece in self.merged.values():
                image = self.merged.get(fingerprint(piece.mirrored()))
                if image is None or not (same(weight, image[0]) or weight == image[0]):
                    return False
            return True
        return False

    @lazy
    def leans_high(self) -> bool:
        """Whether answers are taken from the mirror image."""
        if self.beta:
            return rough(self.beta.a - self.beta.b) > 0
        return not self.is_symmetric and rough(self.mean - HALF) > 0

    @lazy
    def upright(self) -> "Measure":
        """The measure or its mirror image, for answers that are the same for both. Fractions need no such choice."""
        is_rational = not self.slabs or self.beta
        if is_rational or self.symbols or not self.leans_high or self.mirrored.leans_high:
            return self
        return self.mirrored


def _reweighted(parts: Sequence[Part], operation: Callable[[Any], Part]) -> list[Part]:
    """Bayes' rule, before normalising: scale each piece's mass by the factor that the operation leaves."""
    return [(mass * factor, new) for mass, piece in parts for factor, new in [operation(piece)]]
