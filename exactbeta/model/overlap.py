"""Integrals of one measure's density against the CDFs or the density of others."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from exactbeta.exact import Exact
from exactbeta.exact.curves.integrals import Integral, Stretch
from exactbeta.exact.curves.kernel import Kernel, Term, edges
from exactbeta.exact.number import wrap
from exactbeta.exact.tools import (
    INFINITY,
    ONE,
    ZERO,
    distinct,
    hypergeometric_sum,
    is_short_rational,
    is_whole,
    is_zero,
    two_routes,
)
from exactbeta.model.measure import Measure
from exactbeta.model.pieces import Slab

TABLE_TERMS = 20_000  # past this an integral is quicker than a sum


class Line(NamedTuple):
    """x = slope · t + shift, with a positive slope."""

    slope: Exact = ONE
    shift: Exact = ZERO

    def at(self, t: Exact) -> Exact:
        return self.slope * t + self.shift

    def inverse(self) -> "Line":
        return Line(1 / self.slope, -self.shift / self.slope)


SAME = Line()


def _covering(terms: Sequence[Term], lo: Exact, hi: Exact) -> tuple[Term, ...]:
    return tuple(term for term in terms if term[1].lo <= lo and hi <= term[1].hi)


def _cuts(terms: Sequence[Term], breaks: Sequence[Exact], line: Line) -> list[tuple[Exact, Exact]]:
    back = line.inverse()
    return list(pairwise(distinct([*edges(terms), *(t for t in map(back.at, breaks) if 0 < t < 1)])))


def _stretch(measure: Measure, lo: Exact, hi: Exact) -> Stretch:
    terms = _covering(measure.terms, lo, hi)
    return Stretch(terms, lo, hi, measure.cdf(lo)) if terms else Stretch((), ZERO, ONE, measure.cdf(lo))


def against_cdfs(measure: Measure, others: Sequence[Measure], line: Line = SAME) -> Exact:
    """∫ Π P(other ≤ line(t)) f(t) dt, where f is the density of the measure's slabs."""
    pieces = []
    for lo, hi in _cuts(measure.terms, [x for other in others for x in other.breaks], line):
        own = _stretch(measure, lo, hi)
        factors = tuple(_stretch(other, line.at(lo), line.at(hi)) for other in others) if own.terms else ()
        if own.terms and all(factor.terms or not is_zero(factor.base) for factor in factors):
            pieces.append((own, factors, False))
    return wrap(Integral(tuple(pieces))) if pieces else ZERO


def against_density(terms: Sequence[Term], other: Sequence[Term], line: Line = SAME) -> Exact:
    """∫ g(line(t)) f(t) dt, for sums of terms f and g that have no pole in common."""
    pieces = []
    for lo, hi in _cuts(terms, edges(other), line):
        start, stop = line.at(lo), line.at(hi)
        own, theirs = _covering(terms, lo, hi), _covering(other, start, stop)
        if own and theirs:
            pieces.append((Stretch(own, lo, hi, ZERO), (Stretch(theirs, start, stop, ZERO),), True))
    return wrap(Integral(tuple(pieces))) if pieces else ZERO


def area(kernel: Kernel) -> Exact:
    """The integral of a kernel whose shapes need not be positive. It is infinite if the interval reaches such a pole."""
    a, b = (shape if shape > 0 else ONE for shape in (kernel.a, kernel.b))
    if a is kernel.a and b is kernel.b:
        return kernel.area
    if (kernel.a <= 0 and kernel.lo == 0) or (kernel.b <= 0 and kernel.hi == 1):
        return INFINITY
    pole = Kernel(kernel.a - a + 1, kernel.b - b + 1, kernel.lo, kernel.hi, (1,))
    return against_density([(ONE, Kernel(a, b, kernel.lo, kernel.hi, kernel.q))], [(ONE, pole)])


def exceeds(x: Slab, y: Slab) -> Exact:
    """P(X > Y). Where either is a beta with whole shapes, this is a finite sum, and so rational.

    beta(k + 1, n - k) is the (k + 1)-th smallest of n uniform draws. It exceeds θ when at most k of n flips are heads.
    """
    sums = []
    if x.is_plain and y.is_plain and all(map(is_short_rational, (x.a, x.b, y.a, y.b))):
        if is_whole(x.a) and is_whole(x.b):
            sums += [(int(x.a), False, y.a, y.b, x.a + x.b - 1), (int(x.b), True, y.b, y.a, x.a + x.b - 1)]
        if is_whole(y.a) and is_whole(y.b):
            sums += [(int(y.b), False, x.b, x.a, y.a + y.b - 1), (int(y.a), True, x.a, x.b, y.a + y.b - 1)]

    def summed(count: int, complement: bool, a: Exact, b: Exact, n: Exact) -> Exact:
        value = fewer_heads(Slab(a, b, ZERO, ONE, (1,)), n, count)
        return 1 - value if complement else value

    direct = min((found for found in sums if not found[1]), key=lambda found: found[0], default=None)
    numeric = (
        summed(*direct)
        if direct and direct[0] <= TABLE_TERMS
        else against_cdfs(Measure([(ONE, x)]), [Measure([(ONE, y)])])
    )
    return two_routes(numeric, summed(*min(sums, key=lambda found: found[0]))) if sums else numeric


def fewer_heads(slab: Slab, n: Exact, count: int) -> Exact:
    """The chance of fewer than `count` heads in n flips, for a plain beta with rational shapes."""
    return slab.tilted(ZERO, n)[0] * hypergeometric_sum((slab.a, -n), (ONE, 1 - slab.b - n), count)
