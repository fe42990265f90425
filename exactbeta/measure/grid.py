"""Many atoms with short rational points and masses, updated all at once."""

from collections.abc import Sequence
from typing import NamedTuple

from exactbeta.exact import Column, Exact, column, is_whole
from exactbeta.measure.conjugacy import exact_update
from exactbeta.measure.pieces import Atom, Part

FEWEST_POINTS, MOST_BITS = 12, 4096


class Grid(NamedTuple):
    points: Column
    masses: Column

    def tilted(self, m: Exact, n: Exact) -> "Grid | None":
        """None where the masses would not stay short."""
        if not (is_whole(m) and is_whole(n)) or (m + n) * self.points.denominator.bit_length() > MOST_BITS:
            return None
        return Grid(self.points, self.masses * exact_update().powers(self.points, m, n))

    def weighted_sum(self, order: int) -> Exact:
        """Σ mass · point^order."""
        terms = self.masses
        for _ in range(order):
            terms *= self.points
        return terms.total()


def grid_of(parts: Sequence[Part]) -> Grid | None:
    atoms = [piece.x for _, piece in parts if isinstance(piece, Atom)]
    if len(atoms) < max(len(parts), FEWEST_POINTS):
        return None
    points, masses = column(atoms), column([mass for mass, _ in parts])
    return Grid(points, masses) if points and masses else None
