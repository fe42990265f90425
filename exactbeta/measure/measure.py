"""A finite mixture of pieces, and Bayes' rule on it. Arguments here are `Exact` and already checked."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

import sympy

from exactbeta.errors import Undecided
from exactbeta.exact import Exact
from exactbeta.exact.columns import Column, column
from exactbeta.exact.conditional import conditions_of, required
from exactbeta.exact.conditions import NONE, Conditions, Kind
from exactbeta.exact.graph import fingerprint
from exactbeta.exact.inspection import (
    HALF,
    ONE,
    ZERO,
    closed_form,
    distinct,
    dot,
    free_symbols,
    is_short_rational,
    is_whole,
    is_zero,
    negligible,
    ordered,
    rough,
    same,
    total,
)
from exactbeta.exact.kernels.kernel import Term, edges
from exactbeta.exact.kernels.level_sets import Segment, segments, symmetrised
from exactbeta.exact.kernels.polynomials import to_formula
from exactbeta.lazy import lazy
from exactbeta.measure.conjugacy import exact_update
from exactbeta.measure.pieces import Atom, Piece, Slab

Part = tuple[Exact, Piece]
GRID_POINTS, GRID_BITS = 12, 4096


class Seeds(tuple[Part, ...]):
    """The parts that a measure started from, which all of its updates share."""

    @lazy
    def grid(self) -> tuple[Column, Column] | None:
        """The points and their masses, where the parts are many atoms with short rational ones."""
        points = [piece.x for _, piece in self if isinstance(piece, Atom)]
        if len(points) < max(len(self), GRID_POINTS):
            return None
        xs, masses = column(points), column([mass for mass, _ in self])
        return (xs, masses) if xs and masses else None


class Measure:
    """The seeds, each a mass and a piece, multiplied by θ^heads (1-θ)^tails.

    Masses stay unnormalised, and an update only adds to the counts, so a chain of updates does not grow. The
    conditions are those on every symbol that went into it.
    """

    def __init__(
        self, seeds: Iterable[Part], heads: Exact = ZERO, tails: Exact = ZERO, conditions: Conditions = NONE
    ) -> None:
        self.seeds = seeds if isinstance(seeds, Seeds) else Seeds(seeds)
        self.heads, self.tails, self.conditions = heads, tails, conditions

    def __reduce__(self) -> tuple[Any, ...]:
        return Measure, (tuple(self.seeds), self.heads, self.tails, self.conditions)

    def tilted(self, heads: Exact, tails: Exact) -> "Measure":
        needs = self.conditions | conditions_of(heads, tails)
        return Measure(self.seeds, self.heads + heads, self.tails + tails, needs)

    def clipped(self, lo: Exact, hi: Exact) -> "Measure":
        return Measure(_reweighted(self.parts, lambda piece: piece.clipped(lo, hi)), conditions=self.conditions)

    def with_mass(self, kind: Kind, name: str) -> "Measure":
        """The measure, on the condition that some of its mass is left. A slab keeps some under any data."""
        if not (self.conditions and free_symbols([self.heads, self.tails, *numbers_in(self.seeds)])):
            return self
        masses = [
            mass * piece.tilted(self.heads, self.tails)[0] if isinstance(piece, Atom) else mass
            for mass, piece in self.seeds
        ]
        if any(not (mass.is_symbolic or is_zero(mass)) for mass in masses):
            return self
        return Measure(self.seeds, self.heads, self.tails, self.conditions | required(total(masses), kind, name))

    @lazy
    def support_conditions(self) -> Conditions:
        """The conditions, and those under which the support is that of all the live parts."""
        if not self.conditions or self.single is not None:
            return self.conditions
        return self.conditions.union(*(required(mass, "positive", "a weight") for mass, _ in self.live))

    @lazy
    def mirrored(self) -> "Measure":
        """The distribution of 1 - θ."""
        if self.single is not None:
            return Measure([(ONE, self.single.mirrored())])
        if self.is_symmetric:
            return self
        return Measure(((mass, piece.mirrored()) for mass, piece in self.seeds), self.tails, self.heads)

    @lazy
    def _grid(self) -> tuple[Column, Column] | None:
        """The same update on all the atoms of a grid at once, while the masses stay short."""
        flips = self.heads + self.tails
        if not (self.seeds.grid and is_whole(self.heads) and is_whole(self.tails)):
            return None
        points, masses = self.seeds.grid
        if flips * points.denominator.bit_length() > GRID_BITS:
            return None
        return points, masses * exact_update().likelihood(points, self.heads, self.tails)

    @lazy
    def parts(self) -> Sequence[Part]:
        if is_zero(self.heads) and is_zero(self.tails):
            return self.seeds
        if self._grid:
            return list(zip(self._grid[1].items(), (piece for _, piece in self.seeds), strict=True))
        return _reweighted(self.seeds, lambda piece: piece.tilted(self.heads, self.tails))

    @lazy
    def total(self) -> Exact:
        return self._grid[1].total() if self._grid else total(mass for mass, _ in self.parts)

    @lazy
    def live(self) -> Sequence[Part]:
        """The parts that have mass. A lone part is given mass 1."""
        parts = [part for part in self.parts if not is_zero(part[0])]
        return [(ONE, parts[0][1])] if len(parts) == 1 else parts

    @lazy
    def norm(self) -> Exact:
        """The sum of the live masses."""
        return ONE if len(self.live) == 1 else self.total

    @lazy
    def _fingerprint(self) -> Hashable:
        return frozenset((weight._fingerprint, key) for key, (weight, _) in self.merged.items())

    @lazy
    def merged(self) -> dict[Hashable, Part]:
        """The probability of each different piece."""
        groups: dict[Hashable, list[Part]] = {}
        for part in self.live:
            groups.setdefault(fingerprint(part[1]), []).append(part)
        return {key: (total(mass for mass, _ in group) / self.norm, group[0][1]) for key, group in groups.items()}

    @lazy
    def single(self) -> Piece | None:
        """The piece, where there is only one."""
        first = self.live[0][1]
        return first if all(same(piece, first) for _, piece in self.live[1:]) else None

    @lazy
    def symbols(self) -> set[Any]:
        return free_symbols(numbers_in(self.live))

    @lazy
    def dominant(self) -> int | None:
        """The index of a live part that holds all but a negligible share of the mass."""
        return _dominant([mass for mass, _ in self.live])

    def portion(self, mass: Exact, rest: Callable[[], Exact]) -> Exact:
        """A mass as a probability. One that is nearly 1 is held as 1 - rest, so that its distance from 1 is kept."""
        plain = isinstance(self.single, Slab) and self.single.is_plain  # its tails are held that way already
        if not plain and negligible(self.norm - mass, self.norm):
            return 1 - rest() / self.norm
        return mass / self.norm

    def weights(self) -> list[Exact]:
        """The probability of every part, in order."""
        return normalised([mass for mass, _ in self.parts])

    def expect(self, value: Callable[[Any], Exact]) -> Exact:
        """Average a value over the pieces. It is measured from that of a dominant piece, so that no digits cancel."""
        if len(self.live) == 1:
            return value(self.live[0][1])
        if self.dominant is None:
            return dot((mass, value(piece)) for mass, piece in self.live) / self.norm
        anchor = value(self.live[self.dominant][1])
        return anchor + dot((mass, value(piece) - anchor) for mass, piece in self.live) / self.norm

    @lazy
    def mean(self) -> Exact:
        if self._grid:
            points, masses = self._grid
            return (masses * points).total() / self.total
        return self.expect(lambda piece: piece.moment(ONE))

    @lazy
    def var(self) -> Exact:
        if self._grid:
            points, masses = self._grid
            return (masses * points * points).total() / self.total - self.mean**2
        if self.upright is not self:
            return self.upright.var
        if self.single is not None:
            return self.single.var()
        centre = ZERO if self.dominant is None else self.live[self.dominant][1].moment(ONE)

        def square(piece: Piece) -> Exact:
            offset = piece.moment(ONE) if centre is ZERO else piece.moment(ONE) - centre
            return offset * offset if isinstance(piece, Atom) else offset * offset + piece.var()

        return self.expect(square) - (self.mean - centre) ** 2

    @lazy
    def slabs(self) -> list[tuple[Exact, Slab]]:
        return [(mass, piece) for mass, piece in self.live if isinstance(piece, Slab)]

    @lazy
    def atoms(self) -> tuple[list[Exact], list[Exact]]:
        """The different points that have mass, in increasing order, and their masses."""
        points: list[Exact] = []
        masses: list[Exact] = []
        found = [(piece.x, mass) for mass, piece in self.live if isinstance(piece, Atom)]
        for x, mass in ordered(found, lambda atom: atom[0]):
            if points and x == points[-1]:
                masses[-1] += mass
            else:
                points.append(x)
                masses.append(mass)
        return points, masses

    @lazy
    def _atoms_below(self) -> list[Exact]:
        return list(accumulate(self.atoms[1], initial=ZERO))

    @lazy
    def _atoms_above(self) -> list[Exact]:
        return list(accumulate(reversed(self.atoms[1]), initial=ZERO))[::-1]

    def mass_below(self, x: Exact, closed: bool = True) -> Exact:
        atoms = self._atoms_below[(bisect_right if closed else bisect_left)(self.atoms[0], x)]
        return atoms + dot((mass, slab.clipped(ZERO, x)[0]) for mass, slab in self.slabs)

    def mass_above(self, x: Exact, closed: bool = False) -> Exact:
        atoms = self._atoms_above[(bisect_left if closed else bisect_right)(self.atoms[0], x)]
        return atoms + dot((mass, slab.clipped(x, ONE)[0]) for mass, slab in self.slabs)

    def cdf(self, x: Exact, closed: bool = True) -> Exact:
        """P(θ ≤ x), or P(θ < x) if not closed."""
        if x.is_symbolic:
            return self.expect(lambda piece: _cdf_formula(piece, x))
        if x > self.breaks[-1] or (closed and x == self.breaks[-1]):
            return ONE
        return self.portion(self.mass_below(x, closed), lambda: self.mass_above(x, not closed))

    def sf(self, x: Exact) -> Exact:
        if x.is_symbolic:
            return 1 - self.cdf(x)
        return ONE if x < self.breaks[0] else self.portion(self.mass_above(x), lambda: self.mass_below(x))

    def prob(self, lo: Exact, hi: Exact) -> Exact:
        if lo <= self.breaks[0] and hi >= self.breaks[-1]:
            return ONE
        inside = dot((mass, piece.clipped(lo, hi)[0]) for mass, piece in self.live)
        return self.portion(inside, lambda: self.mass_below(lo, closed=False) + self.mass_above(hi))

    def pmf(self, x: Exact) -> Exact:
        atoms = (
            [(mass, piece.x) for mass, piece in self.live if isinstance(piece, Atom)]
            if x.is_symbolic or self.symbols
            else None
        )
        if atoms is not None:
            return dot((mass, _indicator(sympy.Eq(closed_form(x), closed_form(at)))) for mass, at in atoms) / self.norm
        points, masses = self.atoms
        i = bisect_left(points, x)
        if i == len(points) or points[i] != x:
            return ZERO
        return self.portion(masses[i], lambda: self.mass_below(x, closed=False) + self.mass_above(x))

    @lazy
    def terms(self) -> tuple[Term, ...]:
        """The density, as a scale for each slab."""
        return tuple((mass / self.norm / slab.area, slab) for mass, slab in self.slabs)

    @lazy
    def _starts(self) -> set[Hashable]:
        return {slab.lo._fingerprint for _, slab in self.slabs}

    def includes_end(self, slab: Any) -> bool:
        """Where one slab ends and another starts, the density is that of the second."""
        return slab.hi._fingerprint not in self._starts

    def pdf(self, x: Exact) -> Exact:
        if x.is_symbolic:
            return Exact(self.density(x.expr, closed_form))
        covering = (
            (scale, slab)
            for scale, slab in self.terms
            if slab.lo <= x and (x < slab.hi or (x == slab.hi and self.includes_end(slab)))
        )
        return dot((scale, slab.at(x)) for scale, slab in covering)

    def density(self, x: Any, written: Callable[[Exact], Any]) -> sympy.Expr:
        """The density as a formula in x, with each constant as `written` gives it."""
        formulas = []
        for scale, slab in self.terms:
            height = sympy.Mul(
                written(scale), to_formula(slab.q, x), x ** written(slab.a - 1), (1 - x) ** written(slab.b - 1)
            )
            if not slab.is_full:
                below = x <= written(slab.hi) if self.includes_end(slab) else x < written(slab.hi)
                height = sympy.Piecewise((height, (x >= written(slab.lo)) & below), (0, True))
            formulas.append(height)
        return sympy.Add(*formulas)

    @lazy
    def breaks(self) -> list[Exact]:
        """Every atom and every end of a slab, in increasing order."""
        if not self.slabs:
            return self.atoms[0]
        return distinct([*self.atoms[0], *edges(self.slabs)])

    @lazy
    def segments(self) -> list[Segment]:
        found = segments(self.terms)
        return symmetrised(found) if self.is_symmetric else found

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
        """Whether answers are taken from the mirror image. Mirror images then share them, so are proved equal."""
        slab = self.single
        if isinstance(slab, Slab) and slab.is_plain:
            return rough(slab.a - slab.b) > 0
        return not self.is_symmetric and rough(self.mean - HALF) > 0

    @lazy
    def upright(self) -> "Measure":
        """The measure or its mirror image, for answers that are the same for both. Fractions need no such choice."""
        is_rational = not self.slabs or (isinstance(self.single, Slab) and self.single.is_plain)
        if is_rational or self.symbols or not self.leans_high or self.mirrored.leans_high:
            return self
        return self.mirrored

    @property
    def _image(self) -> tuple["Measure", Exact]:
        return self.mirrored, ONE


def numbers_in(parts: Iterable[Part]) -> list[Exact]:
    """Every number in the parts that may be a formula."""
    fields = ([mass, piece.x] if isinstance(piece, Atom) else [mass, piece.a, piece.b] for mass, piece in parts)
    return [number for field in fields for number in field]


def _reweighted(parts: Sequence[Part], operation: Callable[[Any], Part]) -> list[Part]:
    """Bayes' rule, before normalising: scale each piece's mass by the factor that the operation leaves."""
    return [(mass * factor, new) for mass, piece in parts for factor, new in [operation(piece)]]


def _dominant(masses: list[Exact]) -> int | None:
    if len(masses) == 1 or all(map(is_short_rational, masses)) or any(mass.is_symbolic for mass in masses):
        return None
    top = ordered(range(len(masses)), masses.__getitem__, exactly=False)[-1]
    return top if negligible(total(masses[:top] + masses[top + 1 :]), masses[top]) else None


def normalised(masses: list[Exact]) -> list[Exact]:
    """Masses as probabilities. A dominant one is held as 1 minus the rest."""
    whole = total(masses)
    weights = [mass / whole for mass in masses]
    if (top := _dominant(masses)) is not None:
        weights[top] = 1 - total(masses[:top] + masses[top + 1 :]) / whole
    return weights


def _indicator(condition: Any) -> Exact:
    return Exact(sympy.Piecewise((1, condition), (0, True)))


def _cdf_formula(piece: Piece, x: Exact) -> Exact:
    if isinstance(piece, Atom):
        return _indicator(x.expr >= closed_form(piece.x))
    inside = x if piece.is_full else Exact(sympy.Min(sympy.Max(x.expr, closed_form(piece.lo)), closed_form(piece.hi)))
    return piece.probability(piece.lo, inside)
