"""The number of heads K in n more flips: P(K = k) is C(n, k) times the evidence of k heads and n - k tails."""

import math

import sympy

from exactbeta.errors import NoClosedForm
from exactbeta.exact import (
    HALF,
    ONE,
    ZERO,
    Exact,
    binomial,
    is_infinite,
    is_zero,
    lower_tail,
    rough,
    same,
    step,
    total,
    two_routes,
)
from exactbeta.measure.conjugacy import evidence_step
from exactbeta.measure.likelihood import Likelihood
from exactbeta.measure.measure import Measure
from exactbeta.measure.overlap import exceeds
from exactbeta.measure.pieces import Atom, Piece, Slab
from exactbeta.measure.quantiles import normal_score, rough_std
from exactbeta.measure.symmetry import is_symmetric, upright

CHAIN = 256  # a run of the recurrence starts afresh this often, so that no answer holds on to a long one
SUMMED_FLIPS = 40  # up to this many flips a tail is the sum of its terms


class HeadCount:
    """It holds on to its last answers. In a loop over k, each is a step of a recurrence away from the one before."""

    def __init__(self, measure: Measure, flips: Exact) -> None:
        self.measure, self.flips = measure, flips
        self._last_terms: tuple[Exact | None, dict[Piece, Exact]] = None, {}
        self._last_tail: dict[bool, Exact] = {}

    def mean(self) -> Exact:
        return self.flips * self.measure.mean

    def var(self) -> Exact:
        within = self.flips * upright(self.measure).expect(lambda piece: piece.tilted(ONE, ONE)[0])
        return within + self.flips**2 * self.measure.var

    def _is_impossible(self, k: Exact) -> bool:
        if k.is_symbolic:
            return False
        return is_infinite(k) or k < 0 or k != math.floor(k) or (not self.flips.is_symbolic and k > self.flips)

    def pmf(self, k: Exact) -> Exact:
        if self._is_impossible(k):
            return ZERO
        n, (last, before) = self.flips, self._last_terms
        is_numeric = not (k.is_symbolic or n.is_symbolic or self.measure.symbols)
        is_next = is_numeric and same(last, k - 1)
        continues_run = is_next and int(k) % CHAIN != 0
        terms: dict[Piece, Exact] = {}

        def term(piece: Piece) -> Exact:
            if continues_run and piece.is_beta:
                (a, b), tails = piece.parameters, n - k
                terms[piece] = step(before[piece], (tails + 1) / k * evidence_step()(a, b, k - 1, tails))
            else:
                terms[piece] = _term(piece, n, k)
            return terms[piece]

        chance = self.measure.expect(term)
        self._last_terms = k, terms
        return chance

    def tail(self, x: Exact, upper: bool) -> Exact:
        n = self.flips
        if not x.is_symbolic:
            if x < 0 or is_infinite(x) or (not n.is_symbolic and x >= n):
                return ONE if (x < 0) == upper else ZERO
            x = Exact(math.floor(x))
        if x.is_symbolic and upper:
            return 1 - self.tail(x, upper=False)
        if x.is_symbolic or n.is_symbolic or (self.measure.symbols and n > SUMMED_FLIPS):
            k = sympy.Dummy("k", integer=True, nonnegative=True)
            limits = (k, x.expr + 1, n.expr) if upper else (k, 0, x.expr)
            return Exact(sympy.Sum(self.pmf(Exact(k)).expr, limits))
        if n > SUMMED_FLIPS and 2 * x + 1 == n and is_symmetric(self.measure):
            return HALF
        self._last_tail[upper] = tail = self.measure.expect(lambda piece: _piece_tail(piece, n, x, upper))
        return tail

    def support(self) -> tuple[Exact, Exact]:
        """Every count is possible, unless θ is surely 0 or surely 1."""
        if not self.measure.slabs and self.measure.symbols:
            raise NoClosedForm("the possible counts depend on the symbols, so they need numbers in their place")
        lowest, highest = (ZERO, ONE) if self.measure.slabs else (self.measure.breaks[0], self.measure.breaks[-1])
        return self.flips if lowest == 1 else ZERO, self.flips if highest > 0 else ZERO

    def quantile(self, p: Exact) -> Exact:
        if p.is_symbolic or self.flips.is_symbolic or self.measure.symbols:
            raise NoClosedForm("this quantile has no closed form, so it needs numbers in place of the symbols")

        if is_zero(p) or is_zero(1 - p):
            return self.support()[0 if is_zero(p) else 1]
        upper, goal = p > HALF, normal_score(p)
        low, high = -1, int(self.flips)  # the tail reaches p at high, and not at low
        std = rough_std(self.var())
        guess, last, widths = rough(self.mean()) + goal * std, None, [math.inf] * 6
        while high - low > 1:
            # Secants on the scale of normal scores, and bisection when they stop gaining.
            k = min(max(int(guess), low + 1), high - 1) if high - low <= widths[-6] / 2 else (low + high) // 2
            widths.append(high - low)
            below = 1 - self.tail(Exact(k), upper=True) if upper else self.tail(Exact(k), upper=False)
            reached = below >= p
            low, high = (low, k) if reached else (k, high)
            score = normal_score(below)
            slope = (k - last[0]) / (score - last[1]) if last and score != last[1] else std
            guess, last = k + (goal - score) * slope + (not reached), (k, score)
        return Exact(high)


def _term(piece: Piece, n: Exact, k: Exact) -> Exact:
    return binomial(n, k) * piece.tilted(*Likelihood(k, n - k).exponents)[0]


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
    return total(_term(slab, n, heads) for heads in counts)
