"""Modes and highest-density regions. An atom counts as denser than any density, unless it is light and alone."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from exactbeta.errors import InvalidInput
from exactbeta.exact import ONE, Exact, ordered, same, total
from exactbeta.measure.atoms import Atoms

Interval = tuple[Exact, Exact]
MODE_MASS = Exact("0.95")  # an atom outside the region of this mass is too light to be the mode


class Run(NamedTuple):
    """A part of a highest-density region: an interval, or so many neighbouring atoms."""

    lo: Exact
    hi: Exact
    atoms: int


class Profile(NamedTuple):
    """Any quantity, as atoms and a density. Of a whole mass of `norm`, the density has `spread`, over the `spans`."""

    atoms: Atoms
    norm: Exact
    spread: Exact
    spans: list[Interval]
    level_set: Callable[[Exact], list[Interval]]  # that holds a share of the density's own mass
    peak: Callable[[], Exact]

    def mode(self) -> Exact:
        atoms = self._prominent_atoms()
        return highest(atoms) if atoms else self.peak()

    def _prominent_atoms(self) -> list[tuple[Exact, Exact]]:
        """The mass and the place of each atom that could be the mode."""
        atoms = [(mass, x) for x, mass in self.atoms]
        if not (atoms and self.spans) or max(self.atoms.masses) > (1 - MODE_MASS) * self.norm:
            return atoms  # the heaviest is never left out
        region = self.region(MODE_MASS)
        alone = [self.atoms.mass_at(lo) for lo, hi in region if same(lo, hi)]
        # Of equal atoms that stand alone, which are left out is a convention, so none of them is ahead.
        return [(mass, x) for mass, x in atoms if _covers(region, x) or (alone and mass == max(alone))]

    def region(self, mass: Exact) -> list[Interval]:
        points = self.atoms.points
        if mass == ONE:
            return joined([*((x, x) for x in points), *self.spans])
        if not points:
            return self.level_set(mass)
        if not self.spans:
            return [(points[i], points[i]) for i in _heaviest(self.atoms.masses, mass * self.norm)]
        return self._with_atoms(mass)

    def _with_atoms(self, mass: Exact) -> list[Interval]:
        """Atoms that would stand alone are left out, lightest first, and the density makes up for them."""
        points, masses, spare = self.atoms.points, self.atoms.masses, (1 - mass) * self.norm

        def density_without(atoms: list[int]) -> list[Interval]:
            outside = (spare - total(masses[i] for i in atoms)) / self.spread
            if outside >= 1:
                return []
            return self.level_set(1 - outside) if outside > 0 else joined(self.spans)

        first = density_without([])
        alone = [i for i, x in enumerate(points) if not _covers(first, x)]
        while True:
            left_out = [alone[i] for i in _lightest([masses[i] for i in alone], spare)]
            intervals = density_without(left_out) if left_out else first
            overrun = [i for i in left_out if _covers(intervals, points[i])]
            if not overrun:
                kept = set(range(len(points))).difference(left_out)
                return joined([*((points[i], points[i]) for i in sorted(kept)), *intervals])
            # An atom can't be left out if the density then spreads over it. The heavier of those stay; we try again.
            average = total(masses[i] for i in overrun) / len(overrun)
            alone = sorted(set(alone).difference(i for i in overrun if masses[i] >= average))

    def runs(self, region: Sequence[Interval]) -> list[Run]:
        """The region with neighbouring atoms taken together, where no mass lies between them."""
        found: list[Run] = []
        points, following = self.atoms.points, 0
        for lo, hi in region:
            if not same(lo, hi):
                found.append(Run(lo, hi, 0))
            elif found and found[-1].atoms and same(points[following], lo) and self._is_gap(found[-1].hi, lo):
                found[-1], following = Run(found[-1].lo, hi, found[-1].atoms + 1), following + 1
            else:
                found.append(Run(lo, hi, 1))
                following = bisect_left(points, lo) + 1
        return found

    def _is_gap(self, lo: Exact, hi: Exact) -> bool:
        return all(stop <= lo or hi <= start for start, stop in self.spans)


def highest(peaks: list[tuple[Exact, Exact]]) -> Exact:
    """The place of the greatest height."""
    height, best = max(peaks, key=lambda peak: peak[0])
    for other, x in peaks:
        if x is not best and other == height and x != best:
            raise InvalidInput(f"the mode is not unique: {best} and {x} are equally likely; see hdr() or median()")
    return best


def _heaviest(masses: list[Exact], needed: Exact) -> list[int]:
    """The fewest atoms that hold the mass, in order of position. Among equal atoms, the central ones are taken."""
    falling = ordered(range(len(masses)), masses.__getitem__)[::-1]
    sums = list(accumulate(masses[i] for i in falling))
    count = bisect_left(sums, needed, hi=len(sums) - 1) + 1
    level = masses[falling[count - 1]]
    first = bisect_left(falling, True, hi=count - 1, key=lambda i: masses[i] == level)
    tied = sorted(falling[first : bisect_left(falling, True, lo=count, key=lambda i: masses[i] < level)])
    skipped = (len(tied) - (count - first)) // 2
    return sorted(falling[:first] + tied[skipped : skipped + count - first])


def _lightest(masses: list[Exact], spare: Exact) -> list[int]:
    """The most atoms that weigh no more than `spare` together."""
    needed = total(masses) - spare
    return sorted(set(range(len(masses))).difference(_heaviest(masses, needed) if needed > 0 else []))


def _covers(intervals: Sequence[Interval], x: Exact) -> bool:
    """Whether x is in one of these intervals, which are apart and in increasing order."""
    i = bisect_left(intervals, x, key=lambda interval: interval[1])
    return i < len(intervals) and intervals[i][0] <= x


def joined(intervals: list[Interval]) -> list[Interval]:
    """The union of closed intervals, in increasing order."""
    union: list[Interval] = []
    for lo, hi in ordered(intervals, lambda interval: interval[0]):
        if union and lo <= union[-1][1]:
            union[-1] = union[-1][0], max(union[-1][1], hi)
        else:
            union.append((lo, hi))
    return union
