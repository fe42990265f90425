"""The discrete part of a measure."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from exactbeta.exact import ZERO, Exact, ordered
from exactbeta.lazy import lazy
from exactbeta.measure.pieces import Part, atoms_in


class Atoms:
    """The different `points` that have mass, in increasing order, and their `masses`. It iterates over the pairs."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.points: list[Exact] = []
        self.masses: list[Exact] = []
        for x, mass in ordered(atoms_in(parts), lambda atom: atom[0]):
            if self.points and x == self.points[-1]:
                self.masses[-1] += mass
            else:
                self.points.append(x)
                self.masses.append(mass)

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[tuple[Exact, Exact]]:
        return zip(self.points, self.masses, strict=True)

    @lazy
    def _before(self) -> list[Exact]:
        return list(accumulate(self.masses, initial=ZERO))

    @lazy
    def _onward(self) -> list[Exact]:
        return list(accumulate(reversed(self.masses), initial=ZERO))[::-1]

    def mass_below(self, x: Exact, closed: bool) -> Exact:
        return self._before[(bisect_right if closed else bisect_left)(self.points, x)]

    def mass_above(self, x: Exact, closed: bool) -> Exact:
        return self._onward[(bisect_left if closed else bisect_right)(self.points, x)]

    def mass_at(self, x: Exact) -> Exact:
        i = bisect_left(self.points, x)
        return self.masses[i] if i < len(self.points) and self.points[i] == x else ZERO
