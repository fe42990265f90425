"""The number of heads in further flips."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from exactbeta.errors import NoClosedForm
from exactbeta.exact import Exact, read
from exactbeta.exact.conditional import Bindings, conditions_of, given
from exactbeta.exact.conditions import Conditions
from exactbeta.exact.inspection import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    binomial,
    free_symbols,
    is_infinite,
    is_zero,
    lower_tail,
    rough,
    same,
    step,
    total,
    two_routes,
)
from exactbeta.lazy import lazy
from exactbeta.measure.equivalence import equivalent, equivalent_hash
from exactbeta.measure.measure import Measure
from exactbeta.measure.overlap import exceeds
from exactbeta.measure.pieces import Atom, Piece, Slab
from exactbeta.measure.quantiles import normal_score, rough_std
from exactbeta.model import arguments
from exactbeta.model.binding import bound_measure, put
from exactbeta.model.names import describe
from exactbeta.model.quantity import EXTENT, Answer, Quantity, exactly_on_arrays

CHAIN = 256  # a run of the recurrence starts afresh this often, so that no answer holds on to a long one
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

    def _function(self, name: str) -> Callable[..., Any]:
        from exactbeta.model.functions import predictive_function

        return exactly_on_arrays(self.prob, "lo", "hi") if name == "prob" else predictive_function(self, name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predictive):
            return NotImplemented
        return self.flips == other.flips and equivalent(self.measure, other.measure)

    def __hash__(self) -> int:
        return hash((self.flips, equivalent_hash(self.measure)))

    def _bound(self, values: Bindings) -> "Predictive":
        measure = bound_measure(self.measure, values) if self.measure.symbols else self.measure
        return Predictive(measure, put(self.flips, values, arguments.count, "n"))

    def _point(self, value: Any, name: str) -> Exact:
        return read(value, name, whole=not isinstance(value, str))

    def _symbols(self) -> set[Any]:
        return self.measure.symbols | free_symbols([self.flips]) if self._conditions() else set()

    def _conditions(self, name: str = "") -> Conditions:
        of_theta = self.measure.support_conditions if name in EXTENT else self.measure.conditions
        return of_theta | conditions_of(self.flips)

    def _ordinary(self, name: str, *points: Exact) -> list[Any]:
        counts = [k.expr for k in points if k.is_symbolic or (self.flips.is_symbolic and 0 < k < INFINITY)]
        whole = [sympy.Contains(k, sympy.S.Integers) for k in counts if k.free_symbols]
        return [*whole, *(k >= 0 for k in counts), *(k <= self.flips.expr for k in counts)]

    def pmf(self, k: Any) -> Answer:
        """The probability of exactly k heads."""
        return super().pmf(k)

    def _pmf(self, k: Exact) -> Exact:
        if not k.is_symbolic and (
            is_infinite(k) or k < 0 or k != math.floor(k) or (not self.flips.is_symbolic and k > self.flips)
        ):
            return ZERO
        n = self.flips
        terms: dict[Piece, Exact] = {}
        last, before = self._held.get("pmf", (None, {}))
        follows = not (k.is_symbolic or n.is_symbolic or self.measure.symbols) and same(last, k - 1) and int(k) % CHAIN

        def term(piece: Piece) -> Exact:
            if follows and isinstance(piece, Slab) and piece.is_plain:
                terms[piece] = step(before[piece], (n - k + 1) * (piece.a + k - 1) / (k * (piece.b + n - k)))
            else:
                terms[piece] = binomial(n, k) * piece.tilted(k, n - k)[0]
            return terms[piece]

        chance = self.measure.expect(term)
        self._held["pmf"] = k, terms
        return chance

    def _cdf(self, x: Exact) -> Exact:
        return self._tail(x, upper=False)

    def _sf(self, x: Exact) -> Exact:
        return self._tail(x, upper=True)

    @lazy
    def _held(self) -> dict[str | bool, Any]:
        """The last answers. In a loop over k, each is a step of a recurrence away from the one before."""
        return {}

    def _tail(self, x: Exact, upper: bool) -> Exact:
        n = self.flips
        if not x.is_symbolic:
            if x < 0 or is_infinite(x) or (not n.is_symbolic and x >= n):
                return ONE if (x < 0) == upper else ZERO
            x = Exact(math.floor(x))
        if x.is_symbolic and upper:
            return 1 - self._tail(x, upper=False)
        if x.is_symbolic or n.is_symbolic or (self.measure.symbols and n > SUMMED_FLIPS):
            k = sympy.Dummy("k", integer=True, nonnegative=True)
            limits = (k, x.expr + 1, n.expr) if upper else (k, 0, x.expr)
            return Exact(sympy.Sum(self._pmf(Exact(k)).expr, limits))
        if n > SUMMED_FLIPS and 2 * x + 1 == n and self.measure.is_symmetric:
            return HALF
        self._held[upper] = tail = self.measure.expect(lambda piece: _piece_tail(piece, n, x, upper))
        return tail

    def _ppf(self, p: Exact) -> Exact:
        if p.is_symbolic or self.flips.is_symbolic or self.measure.symbols:
            raise NoClosedForm("this quantile has no closed form, so it needs numbers in place of the symbols")

        if is_zero(p) or is_zero(1 - p):  # every count is possible, unless θ is surely 0 or surely 1
            return self.flips if (self.measure.breaks[0] == 1 if is_zero(p) else self.measure.breaks[-1] > 0) else ZERO
        upper, goal = p > HALF, normal_score(p)
        low, high = -1, int(self.flips)  # the tail reaches p at high, and not at low
        std = rough_std(self.var())
        guess, last, widths = rough(self.mean()) + goal * std, None, [math.inf] * 6
        while high - low > 1:
            # Secants on the scale of normal scores, and bisection when they stop gaining.
            k = min(max(int(guess), low + 1), high - 1) if high - low <= widths[-6] / 2 else (low + high) // 2
            widths.append(high - low)
            below = 1 - self._sf(Exact(k)) if upper else self._cdf(Exact(k))
            reached = below >= p
            low, high = (low, k) if reached else (k, high)
            score = normal_score(below)
            slope = (k - last[0]) / (score - last[1]) if last and score != last[1] else std
            guess, last = k + (goal - score) * slope + (not reached), (k, score)
        return Exact(high)

    def mean(self) -> Exact:
        """n E[θ]."""
        return given(self.flips * self.measure.mean, self._conditions())

    def var(self) -> Exact:
        """n E[θ(1-θ)] + n² Var θ."""
        within = self.flips * self.measure.upright.expect(lambda piece: piece.tilted(ONE, ONE)[0])
        return given(within + self.flips**2 * self.measure.var, self._conditions())

    def std(self) -> Exact:
        """The square root of the variance."""
        return given(self.var() ** HALF, self._conditions())


def _piece_tail(piece: Piece, n: Exact, k: Exact, upper: bool) -> Exact:
    """P(K > k) or P(K ≤ k), with no subtraction: K > k when θ exceeds the (k + 1)-th smallest of n uniform draws."""
    if isinstance(piece, Atom):
        return lower_tail(k + 1, n - k, piece.x) if upper else lower_tail(n - k, k + 1, 1 - piece.x)
    if n <= SUMMED_FLIPS:
        return _summed(piece, n, k, upper)
    draw = Slab(k + 1, n - k, ZERO, ONE, (1,))
    chance = exceeds(piece, draw) if upper else exceeds(draw, piece)
    # The fraction of an integral grows with the square of the shapes, and that of a sum only in proportion.
    return (
        two_routes(chance, _summed, piece, n, k, upper)
        if not piece.is_plain and n <= 1000 and 20 * n < piece.a + piece.b
        else chance
    )


def _summed(slab: Slab, n: Exact, k: Exact, upper: bool) -> Exact:
    counts = map(Exact, range(int(k) + 1, int(n) + 1) if upper else range(int(k) + 1))
    return total(binomial(n, heads) * slab.tilted(heads, n - heads)[0] for heads in counts)
