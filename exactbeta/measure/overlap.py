"""Integrals of one measure's density against the CDFs or the density of others."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from exactbeta.exact import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Exact,
    distinct,
    hypergeometric_sum,
    is_short_rational,
    is_whole,
    is_zero,
    rough,
    same,
    two_routes,
    wrap,
)
from exactbeta.exact.kernels import Integral, Integrand, Kernel, Restriction, Term, covering, edges
from exactbeta.measure.measure import Measure
from exactbeta.measure.pieces import Slab

TABLE_TERMS = 20_000  # past this an integral is quicker than a sum


class Line(NamedTuple):
    """x = slope · t + shift, with a positive slope."""

    slope: Exact = ONE
    shift: Exact = ZERO

    def at(self, t: Exact) -> Exact:
        return self.slope * t + self.shift

    def inverse(self) -> "Line":
        return Line(1 / self.slope, -self.shift / self.slope)

    def slope_at(self, t: Exact) -> Exact:
        return self.slope

    def odds(self, lo: Exact, hi: Exact) -> Exact:
        """What multiplies the odds of the way across from lo to hi, to give those of the way across its image."""
        return ONE

    @property
    def is_shift(self) -> bool:
        """Whether it is a shift on a scale that θ → 1 - θ only reflects."""
        return same(self.slope, ONE)


class LogitShift(NamedTuple):
    """The x whose odds are `factor` times those of t."""

    factor: Exact

    def _spread(self, t: Exact) -> Exact:
        return 1 - t + self.factor * t

    def at(self, t: Exact) -> Exact:
        return t if is_zero(t) or is_zero(1 - t) else 1 / (1 + (1 / t - 1) / self.factor)

    def inverse(self) -> "LogitShift":
        return LogitShift(1 / self.factor)

    def slope_at(self, t: Exact) -> Exact:
        return self.factor / self._spread(t) ** 2

    def odds(self, lo: Exact, hi: Exact) -> Exact:
        return self._spread(hi) / self._spread(lo)

    @property
    def is_shift(self) -> bool:
        return True


Map = Line | LogitShift

SAME = Line()


def is_ahead(x: Measure, y: Measure, line: Map = SAME) -> bool:
    """Whether line(X) has the greater mean or, where the means are level, X has the greater variance."""
    return (rough(line.at(x.mean) - y.mean) or rough(x.var - y.var)) > 0


def oriented(x: Measure, y: Measure) -> tuple[Measure, Measure]:
    """X and Y, or 1 - Y and 1 - X, which have the same difference. Both pairs give the same choice."""
    is_high = (rough(x.mean + y.mean - 1) or rough(x.var - y.var)) > 0
    return (y.mirrored, x.mirrored) if is_high else (x, y)


def _cuts(terms: Sequence[Term], breaks: Sequence[Exact], line: Map) -> list[tuple[Exact, Exact]]:
    back = line.inverse()
    return list(pairwise(distinct([*edges(terms), *(t for t in map(back.at, breaks) if 0 < t < 1)])))


def _restriction(measure: Measure, lo: Exact, hi: Exact) -> Restriction:
    terms = covering(measure.density.terms, lo, hi)
    return Restriction(terms, lo, hi, measure.cdf(lo)) if terms else Restriction((), ZERO, ONE, measure.cdf(lo))


def against_cdfs(measure: Measure, others: Sequence[Measure], line: Map = SAME) -> Exact:
    """∫ Π P(other ≤ line(t)) f(t) dt, where f is the density of the measure's slabs."""
    pieces = []
    for lo, hi in _cuts(measure.density.terms, [x for other in others for x in other.breaks], line):
        own = _restriction(measure, lo, hi)
        factors = tuple(_restriction(other, line.at(lo), line.at(hi)) for other in others) if own.terms else ()
        if own.terms and all(factor.terms or not is_zero(factor.base) for factor in factors):
            pieces.append(Integrand(own, factors, density=False, odds=line.odds(lo, hi)))
    return wrap(Integral(tuple(pieces))) if pieces else ZERO


def against_density(terms: Sequence[Term], other: Sequence[Term], line: Map = SAME) -> Exact:
    """∫ g(line(t)) f(t) dt, for sums of terms f and g that have no pole in common."""
    pieces = []
    for lo, hi in _cuts(terms, edges(other), line):
        start, stop = line.at(lo), line.at(hi)
        own, theirs = covering(terms, lo, hi), covering(other, start, stop)
        if own and theirs:
            factor = Restriction(theirs, start, stop, ZERO)
            pieces.append(Integrand(Restriction(own, lo, hi, ZERO), (factor,), density=True, odds=line.odds(lo, hi)))
    return wrap(Integral(tuple(pieces))) if pieces else ZERO


def area(kernel: Kernel) -> Exact:
    """The integral of a kernel whose shapes need not be positive; infinite if the interval reaches such a pole."""
    a, b = (shape if shape > 0 else ONE for shape in (kernel.a, kernel.b))
    if a is kernel.a and b is kernel.b:
        return kernel.area
    if (kernel.a <= 0 and kernel.lo == 0) or (kernel.b <= 0 and kernel.hi == 1):
        return INFINITY
    pole = Kernel(kernel.a - a + 1, kernel.b - b + 1, kernel.lo, kernel.hi, (1,))
    return against_density([(ONE, Kernel(a, b, kernel.lo, kernel.hi, kernel.q))], [(ONE, pole)])


class Count(NamedTuple):
    """The event that n flips of a beta(a, b) coin give fewer than `below` heads."""

    below: int
    a: Exact
    b: Exact
    n: Exact

    def chance(self) -> Exact:
        first = Slab(self.a, self.b, ZERO, ONE, (1,)).tilted(ZERO, self.n)[0]
        return first * hypergeometric_sum((self.a, -self.n), (ONE, 1 - self.b - self.n), self.below)

    def against(self) -> Exact:
        return 1 - self.chance()


def _as_count(x: Slab, y: Slab) -> Count | None:
    """X > Y as a count with the fewest terms, where one is a beta with whole shapes and the other has rational ones.

    beta(k + 1, n - k) is the (k + 1)-th smallest of n uniform draws. It is above θ when at most k of n flips are heads.
    """
    counts = []
    if x.is_plain and y.is_plain and all(map(is_short_rational, (x.a, x.b, y.a, y.b))):
        if is_whole(x.a) and is_whole(x.b):
            counts.append(Count(int(x.a), y.a, y.b, x.a + x.b - 1))
        if is_whole(y.a) and is_whole(y.b):
            counts.append(Count(int(y.b), x.b, x.a, y.a + y.b - 1))
    return min(counts, key=lambda count: count.below, default=None)


def exceeds(x: Slab, y: Slab) -> Exact:
    """P(X > Y), which is a finite sum, and so rational, where either is a beta with whole shapes."""
    if x.is_plain and y.is_plain and same((x.a, y.a), (x.b, y.b)):
        return HALF
    count, opposite = _as_count(x, y), _as_count(y, x)
    if count and count.below <= TABLE_TERMS:
        numeric = count.chance()
    else:
        first, second = oriented(Measure([(ONE, x)]), Measure([(ONE, y)]))
        numeric = against_cdfs(first, [second])
    if not (count and opposite):
        return numeric
    if count.below <= opposite.below:
        return two_routes(numeric, Count.chance, count)
    return two_routes(numeric, Count.against, opposite)
