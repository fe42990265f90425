"""Many atoms with short rational points and masses, updated all at once."""

from typing import NamedTuple

from exactbeta.exact import Column, Exact, column, is_whole
from exactbeta.lazy import lazy
from exactbeta.measure.conjugacy import exact_update
from exactbeta.measure.pieces import Part, atoms_in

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


class Seeds(tuple[Part, ...]):
    """The parts that a measure started from. All of its updates share them, and so their grid."""

    @lazy
    def grid(self) -> Grid | None:
        atoms = atoms_in(self)
        if len(atoms) < max(len(self), FEWEST_POINTS):
            return None
        points, masses = column([x for x, _ in atoms]), column([mass for _, mass in atoms])
        return Grid(points, masses) if points and masses else None
