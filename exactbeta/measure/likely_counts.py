"""The likeliest counts of heads.

The binomial is strictly totally positive in k and θ, and integrates over θ to the same 1/(n + 1) for every k. So
P(K = k) crosses no level more often than the density of θ does (Karlin's variation diminishing). Where the density has
one peak, the counts therefore rise and fall strictly, but for a tie at the top, and bisection finds their region.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from exactbeta import limits
from exactbeta.errors import NoClosedForm, TooLarge
from exactbeta.exact import Exact, is_zero, rough
from exactbeta.lazy import lazy
from exactbeta.measure import regions
from exactbeta.measure.head_count import HeadCount
from exactbeta.measure.measure import Measure
from exactbeta.measure.pieces import Atom
from exactbeta.measure.profile import Interval, highest
from exactbeta.measure.quantiles import normal_score, rough_std
from exactbeta.measure.symmetry import is_symmetric

NEWTON_STEPS = 12  # after these, bisection


class LikelyCounts:
    def __init__(self, count: HeadCount) -> None:
        if count.flips.is_symbolic or count.measure.symbols:
            raise NoClosedForm("the likeliest counts have no closed form, so they need numbers in place of the symbols")
        self.count, self.measure, self.n = count, count.measure, int(count.flips)

    @lazy
    def possible(self) -> Sequence[int]:
        """Every count is, unless θ is surely 0 or 1."""
        points = self.measure.atoms.points
        if self.measure.slabs or any(0 < x < 1 for x in points):
            return range(self.n + 1)
        return sorted({self.n if x else 0 for x in points})

    def _chance(self, k: int) -> Exact:
        """Mirror images share their form, so that their ties are proved."""
        return self.count.pmf(Exact(min(k, self.n - k) if is_symmetric(self.measure) else k))

    @lazy
    def table(self) -> Measure:
        """Every count as an atom."""
        if len(self.possible) > limits.COUNTED_FLIPS + 1:
            raise TooLarge(
                f"this goes through every count, which is limited to n = {limits.COUNTED_FLIPS:,}; "
                "ask for interval() or median()"
            )
        return Measure((self._chance(k), Atom(Exact(k))) for k in self.possible)

    @lazy
    def _has_one_peak(self) -> bool:
        if len(self.possible) < 3:
            return False
        return isinstance(self.measure.single, Atom) or regions.has_one_peak(self.measure)

    @lazy
    def _is_centred(self) -> bool:
        is_flat = bool(self.measure.slabs) and not any(regions.directions(self.measure))
        is_uniform = is_flat and self.measure.breaks[0] == 0 and self.measure.breaks[-1] == 1
        return is_uniform or is_symmetric(self.measure)

    def _start(self, length: int, lo: int, hi: int) -> int:
        """Where the heaviest run of this length starts, given that it is from lo to hi."""
        if self._is_centred:
            return (self.n + 1 - length) // 2
        lo, hi = max(lo, 0), min(hi, self.n + 1 - length)
        return lo + bisect_left(range(lo, hi), True, key=lambda k: self._chance(k) >= self._chance(k + length))

    def mode(self) -> Exact:
        if not self._has_one_peak:
            return regions.mode(self.table)
        top = self._start(1, 0, self.n)
        return highest([(self._chance(k), Exact(k)) for k in range(top, min(top + 1, self.n) + 1)])

    def region(self, mass: Exact) -> list[Interval]:
        """The fewest counts that hold the mass, as unbroken runs."""
        if is_zero(1 - mass) and len(self.possible) > 2:
            return [self.count.support()]
        if not self._has_one_peak:
            return _unbroken([k for k, _ in regions.highest_density(self.table, mass)])
        run = self._shortest_run(1 - mass)
        return [(Exact(run[0]), Exact(run[-1]))]

    def _shortest_run(self, spare: Exact) -> range:
        """The heaviest runs are nested, so each lies between the longest that fell short and the shortest that held."""
        short, long = range(top := self._start(1, 0, self.n), top), range(self.n + 1)
        guess, steps = -2 * normal_score(spare / 2) * rough_std(self.count.var()), 0
        while len(long) - len(short) > 1:
            length = (len(short) + len(long)) // 2
            if steps < NEWTON_STEPS and len(short) <= guess <= len(long):
                length = min(max(math.ceil(guess), len(short) + 1), len(long) - 1)
            start = self._start(length, max(long.start, short.stop - length), min(short.start, long.stop - length))
            run = range(start, start + length)
            left_out = self.count.tail(Exact(start - 1), upper=False) + self.count.tail(Exact(run[-1]), upper=True)
            short, long = (short, run) if left_out <= spare else (run, long)
            # Newton's step on the logarithm of what is left out. Each further count takes the chance at the edge.
            edge = min(self._chance(run[0]), self._chance(run[-1]), key=rough)
            guess, steps = length + rough(left_out / edge) * (rough(left_out.log()) - rough(spare.log())), steps + 1
        return long


def _unbroken(counts: list[Exact]) -> list[Interval]:
    runs = [list(run) for _, run in groupby(enumerate(counts), lambda place: int(place[1]) - place[0])]
    return [(run[0][1], run[-1][1]) for run in runs]
