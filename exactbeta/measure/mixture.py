"""What a measure is made of: its parts, sorted by kind."""

from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from typing import Any, TypeVar

from exactbeta.exact import ONE, Exact, distinct, fingerprint, free_symbols, is_zero, same, total
from exactbeta.exact.kernels import edges
from exactbeta.lazy import lazy
from exactbeta.measure.atoms import Atoms
from exactbeta.measure.density import Density
from exactbeta.measure.grid import Grid
from exactbeta.measure.neighbours import with_neighbours_joined
from exactbeta.measure.pieces import Part, Piece, Slab, numbers_in, slabs_in


class Mixture:
    """The base of `Measure`, which works out these five by Bayes' rule."""

    parts: lazy[Sequence[Part]]
    total: lazy[Exact]
    grid: lazy[Grid | None]
    mean: lazy[Exact]
    mirrored: lazy[Any]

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
        return self.slabs[0][1] if self.single and self.slabs else None

    @lazy
    def beta(self) -> Slab | None:
        """The piece, where the measure is one beta distribution."""
        return self.slab if self.slab and self.slab.is_plain else None

    @lazy
    def slabs(self) -> list[tuple[Exact, Slab]]:
        """Many neighbouring betas are one slab here, with their whole mass."""
        return with_neighbours_joined(slabs_in(self.live))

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
    def symbols(self) -> set[Any]:
        return free_symbols(numbers_in(self.live))


M = TypeVar("M", bound=Mixture)
T = TypeVar("T")


def once_each(compute: Callable[[M], T]) -> Callable[[M], T]:
    """`lazy`, for a function outside the class: each mixture keeps its own answer."""

    @wraps(compute)
    def kept(mixture: M) -> T:
        known, name = vars(mixture), compute.__name__
        return known[name] if name in known else known.setdefault(name, compute(mixture))

    return kept
