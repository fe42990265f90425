"""The number of heads in further flips."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from exactbeta.errors import NoClosedForm
from exactbeta.exact import Exact
from exactbeta.exact.tools import HALF, ONE, ZERO, binomial, is_infinite, is_zero, lower_tail, total
from exactbeta.lazy import lazy
from exactbeta.model.measure import Measure
from exactbeta.model.names import describe
from exactbeta.model.overlap import exceeds
from exactbeta.model.pieces import Atom, Piece, Slab
from exactbeta.model.questions import Answer, Quantity

SUMMED_FLIPS = 40  # up to this many flips a tail is the sum of its terms


@dataclass(frozen=True, eq=False, repr=False)
class Predictive(Quantity):
    """The number of heads K in n more flips: P(K = k) = C(n, k) E[θ^k (1-θ)^(n-k)].

    >>> import exactbeta as eb
    >>> heads = eb.beta(3, 3).predictive(4)
    >>> heads.pmf(1), heads.cdf(1), heads.mean(), heads.interval(0.5)
    (5/21, 5/14, 2, (1, 3))
    """

    measure: Measure
    flips: Exact

    @property
    def n(self) -> Any:
        """The number of flips: an int, or a sympy expression."""
        return self.flips.expr if self.flips.is_symbolic else int(self.flips)

    def __repr__(self) -> str:
        return f"{describe(self.measure)}.predictive({self.flips})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Predictive, (self.measure, self.flips)

    def _on_arrays(self, name: str) -> Callable[..., Any]:
        from exactbeta.model.functions import predictive_function

        return predictive_function(self, name)

    def pmf(self, k: Any) -> Answer:
        """The probability of exactly k heads."""
        return self._ask("pmf", k, self._pmf)

    def _pmf(self, k: Exact) -> Exact:
        if not k.is_symbolic and (
            is_infinite(k) or k < 0 or k != math.floor(k) or (not self.flips.is_symbolic and k > self.flips)
        ):
            return ZERO
        return binomial(self.flips, k) * self.measure.expect(lambda piece: piece.tilted(k, self.flips - k)[0])

    def _cdf(self, x: Exact) -> Exact:
        return self._tail(x, upper=False)

    def _sf(self, x: Exact) -> Exact:
        return self._tail(x, upper=True)

    @lazy
    def _held(self) -> dict[bool, Exact]:
        """The last tail on each side. Holding it keeps its table of partial sums alive for the next one."""
        return {}

    def _tail(self, x: Exact, upper: bool) -> Exact:
        n = self.flips
        if not x.is_symbolic:
            if x < 0 or is_infinite(x) or (not n.is_symbolic and x >= n):
                return ONE if (x < 0) == upper else ZERO
            x = Exact(math.floor(x))
        if x.is_symbolic or n.is_symbolic or (self.measure.symbols and n > SUMMED_FLIPS):
            k = sympy.Dummy("k", integer=True, nonnegative=True)
            limits = (k, x.expr + 1, n.expr) if upper else (k, 0, x.expr)
            return Exact(sympy.Sum(self._pmf(Exact(k)).expr, limits))
        self._held[upper] = tail = self.measure.expect(lambda piece: _piece_tail(piece, n, x, upper))
        return tail

    def _ppf(self, p: Exact) -> Exact:
        if p.is_symbolic or self.flips.is_symbolic or self.measure.symbols:
            raise NoClosedForm("this quantile has no closed form, so it needs numbers in place of the symbols")

        def reached(k: int) -> bool:
            if is_zero(p):
                return self._cdf(Exact(k)) > 0
            return self._sf(Exact(k)) <= 1 - p if p > HALF else self._cdf(Exact(k)) >= p

        return Exact(bisect_left(range(int(self.flips)), True, key=reached))

    def mean(self) -> Exact:
        """n E[θ]."""
        return self.flips * self.measure.mean

    def var(self) -> Exact:
        """n E[θ(1-θ)] + n² Var θ."""
        return (
            self.flips * self.measure.expect(lambda piece: piece.tilted(ONE, ONE)[0]) + self.flips**2 * self.measure.var
        )

    def std(self) -> Exact:
        """The square root of the variance."""
        return self.var() ** HALF


def _piece_tail(piece: Piece, n: Exact, k: Exact, upper: bool) -> Exact:
    """P(K > k) or P(K ≤ k), each without subtracting: K > k when θ exceeds the (k + 1)-th smallest of n uniform draws."""
    if isinstance(piece, Atom):
        return lower_tail(k + 1, n - k, piece.x) if upper else lower_tail(n - k, k + 1, 1 - piece.x)
    if n <= SUMMED_FLIPS:
        counts = map(Exact, range(int(k) + 1, int(n) + 1) if upper else range(int(k) + 1))
        return total(binomial(n, heads) * piece.tilted(heads, n - heads)[0] for heads in counts)
    draw = Slab(k + 1, n - k, ZERO, ONE, (1,))
    return exceeds(piece, draw) if upper else exceeds(draw, piece)
