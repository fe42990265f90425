"""Finite hypergeometric sums with positive terms."""

import math

import sympy
from flint import arb, ctx, fmpq, fmpz

from exactbeta.exact.graph import Formulas, Interned, Node
from exactbeta.exact.ratios import Ratio, pairwise, reduced

Split = tuple[fmpz, fmpz, fmpz]


class Terms(Interned):
    """t_0 = 1 and t_(k+1) / t_k = x Π(upper + k) / Π(lower + k)."""

    def __init__(self, uppers: tuple[fmpq, ...], lowers: tuple[fmpq, ...], x: fmpq) -> None:
        self.uppers, self.lowers, self.x = uppers, lowers, x
        self._bits, self._sums = 0, [(arb(1), arb(1))]  # each term, with the sum up to it

    def steps(self, start: int, stop: int) -> tuple[list[int], list[int]]:
        """Whole numerators and denominators of the ratios for start ≤ k < stop."""

        def side(factor: fmpz, mine: tuple[fmpq, ...], theirs: tuple[fmpq, ...]) -> list[int]:
            values = [int(factor) * math.prod(int(other.q) for other in theirs)] * (stop - start)
            for p, q in ((int(shift.p), int(shift.q)) for shift in mine):
                values = list(map(int.__mul__, values, range(p + q * start, p + q * stop, q)))
            return values

        return side(self.x.p, self.uppers, self.lowers), side(self.x.q, self.lowers, self.uppers)

    def split(self, count: int) -> Split:
        """Binary splitting: (p, q, s), where t_count = p/q and the terms before it add up to s/q."""
        leaves = []
        for block in range(0, count, 4096):
            steps = list(zip(*self.steps(block, min(block + 4096, count)), strict=True))
            for first in range(0, len(steps), 16):
                p, q, s = 1, 1, 0
                for up, down in steps[first : first + 16]:
                    p, q, s = p * up, q * down, (s + p) * down
                leaves.append((fmpz(p), fmpz(q), fmpz(s)))
        return pairwise(_join, leaves) if leaves else (fmpz(1), fmpz(1), fmpz(0))

    def ball(self, count: int) -> arb:
        """The sum of the first terms. The sums are kept, so a whole table costs one recurrence."""
        if self._bits < ctx.prec or (self._bits > ctx.prec and count > len(self._sums)):
            self._bits, self._sums = ctx.prec, [(arb(1), arb(1))]
        term, total = self._sums[-1]
        for p, q in zip(*self.steps(len(self._sums) - 1, count - 1), strict=True):
            term = term * p / q
            total += term
            self._sums.append((term, total))
        return self._sums[count - 1][1]


class PartialSum(Node):
    """The sum of the first `count` terms, for count ≥ 1."""

    positive = True

    def __init__(self, terms: Terms, count: int) -> None:
        self.terms, self.count = terms, count

    def ball(self) -> arb:
        return self.terms.ball(self.count)

    def size(self) -> float:
        each = self.terms.x.height_bits() + sum((abs(lower) + self.count).height_bits() for lower in self.terms.lowers)
        return float(min(self.count * each, 2**200))

    def ratio(self) -> Ratio:
        last, denominator, before = self.terms.split(self.count - 1)
        return reduced(before + last, denominator)

    def formula(self, of: Formulas) -> sympy.Expr:
        k = sympy.Dummy("k", integer=True, nonnegative=True)
        uppers, lowers = ([sympy.rf(of(shift), k) for shift in side] for side in (self.terms.uppers, self.terms.lowers))
        return sympy.Sum(of(self.terms.x) ** k * sympy.Mul(*uppers) / sympy.Mul(*lowers), (k, 0, self.count - 1))


def _join(left: Split, right: Split) -> Split:
    return left[0] * right[0], left[1] * right[1], left[2] * right[1] + left[0] * right[2]
