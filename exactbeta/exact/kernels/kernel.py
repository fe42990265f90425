"""The function q(x) x^(a-1) (1-x)^(b-1) on an interval, and weighted sums of such functions."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.arithmetic import HALF, INFINITY, ONE, ZERO, beta_function, dot, lower_tail, total
from exactbeta.exact.graph import Interned
from exactbeta.exact.inspection import is_zero, rough, same
from exactbeta.exact.kernels.polynomials import value_at
from exactbeta.exact.kernels.powers import Powers, mirrored, split_up, value_of
from exactbeta.exact.kernels.primitives import Primitive, Share
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.ordering import distinct
from exactbeta.lazy import lazy


class Kernel(Interned):
    """q(x) x^(a-1) (1-x)^(b-1) on [lo, hi], where q is not negative there and has no root at 0 or 1.

    q is a tuple of coefficients, or `Powers`, which is a `rest` of that kind times powers of positive `factors`.
    """

    def __init__(self, a: Exact, b: Exact, lo: Exact, hi: Exact, q: Sequence[int]) -> None:
        self.a, self.b, self.lo, self.hi, self.q = a, b, lo, hi, q
        self.rest, self.factors = split_up(q)

    @lazy
    def is_full(self) -> bool:
        """Whether the interval is all of [0, 1]."""
        return is_zero(self.lo) and (self.hi is ONE or is_zero(1 - self.hi))

    @lazy
    def is_plain(self) -> bool:
        return self.is_full and self.q == (1,)

    @lazy
    def is_flat(self) -> bool:
        return is_zero(self.a - 1) and is_zero(self.b - 1) and self.q == (1,)

    @lazy
    def primitive(self) -> Primitive:
        return Primitive(self.a, self.b, Powers(self.rest, self.factors))

    @lazy
    def reduction(self) -> tuple[Exact, list[Exact]]:
        """A and R with ∫_0^x kernel = A B(a, b) I_x(a, b) - R(x) x^a (1-x)^b, by parts from the top degree down."""
        carried, rest = Exact(self.q[-1]), []
        for k in reversed(range(len(self.q) - 1)):
            rest.append(carried / (self.a + self.b + k))
            carried = rest[-1] * (self.a + k) + self.q[k]
        return carried, rest[::-1]

    def share(self, lo: Exact, hi: Exact) -> Exact:
        """The integral from lo to hi, over B(a, b)."""
        a, b = self.a, self.b
        if self.factors and not any(x.is_symbolic for x in (a, b, lo, hi)):
            return self._factored_share(lo, hi) if lo < hi else ZERO
        if self.factors and len(self.q) - 1 > limits.FORMULA_DEGREE:
            raise TooLarge(
                f"a formula for a polynomial of degree {len(self.q) - 1:,} is past the limit of "
                f"{limits.FORMULA_DEGREE}; put numbers in place of the symbols"
            )
        tail = lower_tail(a, b, hi) - lower_tail(a, b, lo)
        if self.q == (1,):
            return tail
        factor, rest = self.reduction
        ends = [value_at(rest, x) * x**a * (1 - x) ** b for x in (lo, hi) if not (is_zero(x) or is_zero(1 - x))]
        signs = [sign for sign, x in ((ONE, lo), (-ONE, hi)) if not (is_zero(x) or is_zero(1 - x))]
        return factor * tail + dot(zip(signs, ends, strict=True)) / beta_function(a, b)

    def _factored_share(self, lo: Exact, hi: Exact) -> Exact:
        """Mirror images under a symmetric curve are written alike, since no digits would show them equal."""
        if same(self.a, self.b) and mirrored(self.q) == self.q:
            if same(hi, HALF) or same(lo, HALF):
                end = lo if same(hi, HALF) else 1 - hi
                return self._factored_share(end, 1 - end) / 2
            if rough(lo + hi) > 1:
                lo, hi = 1 - hi, 1 - lo
        return wrap(Share(self.primitive, lo, hi))

    @lazy
    def whole_share(self) -> Exact:
        return ONE if self.is_plain else self.share(self.lo, self.hi)

    @lazy
    def area(self) -> Exact:
        return beta_function(self.a, self.b) * self.whole_share

    def at(self, x: Exact) -> Exact:
        """The value at x, taken to be in the interval."""
        value = value_of(self.q, x)
        for base, exponent in ((x, self.a - 1), (1 - x, self.b - 1)):
            if not base.is_symbolic and not exponent.is_symbolic and exponent < 0 and base == 0:
                return INFINITY
            value *= base**exponent
        return value


Term = tuple[Exact, Kernel]
"""A positive scale and its kernel."""


class Cell(NamedTuple):
    """An interval on which a sum of terms is analytic, with the terms that cover it."""

    lo: Exact
    hi: Exact
    terms: tuple[Term, ...]

    def at(self, x: Exact) -> Exact:
        return total(scale * kernel.at(x) for scale, kernel in self.terms)


def edges(terms: Iterable[Term]) -> list[Exact]:
    return [end for _, kernel in terms for end in (kernel.lo, kernel.hi)]


def covering(terms: Iterable[Term], lo: Exact, hi: Exact) -> tuple[Term, ...]:
    return tuple(term for term in terms if term[1].lo <= lo and hi <= term[1].hi)


def cells(terms: Sequence[Term]) -> list[Cell]:
    """Cut a sum of terms at every end of an interval. Gaps are left out."""
    points = distinct(edges(terms))
    covering: list[list[Term]] = [[] for _ in points]
    for term in terms:
        for i in range(bisect_left(points, term[1].lo), bisect_left(points, term[1].hi)):
            covering[i].append(term)
    return [Cell(lo, hi, tuple(found)) for (lo, hi), found in zip(pairwise(points), covering, strict=False) if found]
