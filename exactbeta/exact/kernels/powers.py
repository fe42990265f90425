"""A polynomial held as a product of powers, so that its degree can be in the millions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sympy
from flint import arb, arb_poly, ctx, fmpq, fmpz_poly

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.arithmetic import ONE
from exactbeta.exact.graph import Formulas, Interned, Node, Real, ball, full_ratio, precision, size
from exactbeta.exact.inspection import real
from exactbeta.exact.kernels import polynomials
from exactbeta.exact.kernels.polynomials import Polynomial, from_odds, in_odds
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.special import UnitPoint
from exactbeta.lazy import lazy

SHORT_DEGREE = 8  # up to this, a factor's value is worked out at once


class Factor(Interned):
    """Σ c_k x^k (1-x)^(n-k), with whole c_k ≥ 0 of which the first and the last are positive. No value cancels."""

    def __init__(self, coefficients: Polynomial) -> None:
        self.coefficients, self.degree = coefficients, len(coefficients) - 1
        self._balls = 0, arb_poly([])

    @staticmethod
    def key(data: Any) -> Any:
        return data

    @lazy
    def odds(self) -> fmpz_poly:
        """The factor over (1-x)^n, which is a polynomial in the odds."""
        return fmpz_poly(list(self.coefficients))

    @lazy
    def in_x(self) -> fmpz_poly:
        return from_odds(self.odds, self.degree)

    @lazy
    def bits(self) -> int:
        return max(self.coefficients).bit_length()

    @lazy
    def mirrored(self) -> "Factor":
        return Factor(self.coefficients[::-1])

    def balls(self) -> arb_poly:
        if self._balls[0] < ctx.prec:
            self._balls = ctx.prec, arb_poly(self.odds) * 1  # the product rounds long coefficients
        return self._balls[1]

    def value(self, point: UnitPoint) -> arb:
        """It rises with both x and y, which need not add up to 1."""
        if point.y.contains(0):
            return self.mirrored.balls()(point.y / point.x) * point.x**self.degree
        return self.balls()(point.x / point.y) * point.y**self.degree

    def log_shares(self, x: Exact) -> list[tuple[int, float]]:
        """Each k with c_k > 0, and the logarithm of its term's share of the sum at an inner point."""
        with precision(128):
            terms = self.balls()(arb_poly([0, ball(real(x / (1 - x)))])).coeffs()
            whole = sum(terms, arb(0))
            return [(k, float((term / whole).log())) for k, term in enumerate(terms) if term > 0]

    def formula(self, x: Any) -> sympy.Expr:
        return sympy.Add(*(c * x**k * (1 - x) ** (self.degree - k) for k, c in enumerate(self.coefficients)))

    def at(self, x: Exact) -> Exact:
        if x.is_symbolic or self.degree <= SHORT_DEGREE:
            terms = enumerate(self.coefficients)
            return sum((c * x**k * (1 - x) ** (self.degree - k) for k, c in terms), Exact(0))
        return wrap(_Value(self, real(x), real(1 - x)))


class _Value(Node):
    """A factor at a point of [0, 1]."""

    positive = True

    def __init__(self, factor: Factor, x: Real, y: Real) -> None:
        self.factor, self.x, self.y = factor, x, y
        self.depends_on(x, y)

    def ball(self) -> arb:
        return self.factor.value(UnitPoint(ball(self.x), ball(self.y)))

    def size(self) -> float | None:
        bits = size(self.x)
        return None if bits is None else self.factor.bits + self.factor.degree * bits

    def ratio(self) -> Ratio | None:
        if (exact := full_ratio(self.x)) is None:
            return None
        x, factor = fmpq(*exact), self.factor
        value = fmpq(factor.coefficients[-1]) if x == 1 else factor.odds(x / (1 - x)) * (1 - x) ** factor.degree
        return Ratio(value.p, value.q)

    def formula(self, of: Formulas) -> sympy.Expr:
        return self.factor.formula(of(self.x))


Factors = tuple[tuple[Factor, int], ...]
"""Factors with their powers, in an order of their own."""


def gathered(factors: Iterable[tuple[Factor, int]]) -> Factors:
    powers: Counter[Factor] = Counter()
    for factor, power in factors:
        powers[factor] += power
    return tuple(sorted((+powers).items(), key=lambda item: item[0].coefficients))


def degree_of(factors: Factors) -> int:
    return sum(factor.degree * power for factor, power in factors)


@dataclass(frozen=True)
class Powers(Sequence[int]):
    """rest(x) Π factor^power. Read as a sequence it is multiplied out, so no reader can miss a factor."""

    rest: Polynomial
    factors: Factors

    def __reduce__(self) -> tuple[Any, ...]:
        return Powers, (self.rest, self.factors)

    @lazy
    def degree(self) -> int:
        return len(self.rest) - 1 + degree_of(self.factors)

    @lazy
    def bits(self) -> int:
        """About the length of a coefficient."""
        of_rest = max(map(abs, self.rest)).bit_length()
        return self.degree + of_rest + sum(factor.bits * power for factor, power in self.factors)

    def odds(self) -> fmpz_poly:
        """The product over (1-x)^degree, multiplied out as a polynomial in the odds."""
        if self.degree * self.bits > limits.EXPANDED_BITS:
            raise TooLarge(f"a polynomial of degree {self.degree:,} is too long to multiply out; ask for .digits(n)")
        whole = in_odds(fmpz_poly(list(self.rest)), len(self.rest) - 1)
        for factor, power in self.factors:
            whole *= factor.odds**power
        return whole

    @lazy
    def _expanded(self) -> Polynomial:
        found = tuple(map(int, from_odds(self.odds(), self.degree).coeffs()))
        return found + (0,) * (len(self) - len(found))

    def __len__(self) -> int:
        return self.degree + 1

    def __iter__(self) -> Iterator[int]:
        return iter(self._expanded)

    def __getitem__(self, index: Any) -> Any:
        return self._expanded[index]


def split_up(q: Sequence[int]) -> tuple[Polynomial, Factors]:
    """The part of a polynomial that is multiplied out, and the factors that are not."""
    if isinstance(q, tuple):  # by far the commonest, and the quickest to tell
        return q, ()
    return (q.rest, q.factors) if isinstance(q, Powers) else (tuple(q), ())


def joined_up(rest: Polynomial, factors: Iterable[tuple[Factor, int]]) -> Sequence[int]:
    return Powers(rest, found) if (found := gathered(factors)) else rest


def times(p: Sequence[int], q: Sequence[int]) -> Sequence[int]:
    (first, mine), (second, theirs) = split_up(p), split_up(q)
    rest = second if first == (1,) else polynomials.times(first, second)
    return joined_up(rest, mine + theirs)


def mirrored(q: Sequence[int]) -> Sequence[int]:
    """q(1 - x)"""
    if not isinstance(q, Powers):
        return polynomials.mirrored(q)
    return joined_up(polynomials.mirrored(q.rest), ((factor.mirrored, power) for factor, power in q.factors))


def are_equal(p: Sequence[int], q: Sequence[int]) -> bool:
    """Whether they are one polynomial, however each is held."""
    if not (isinstance(p, Powers) or isinstance(q, Powers)):
        return p == q
    (first, mine), (second, theirs) = ((rest, Counter(dict(factors))) for rest, factors in map(split_up, (p, q)))
    p, q = joined_up(first, (mine - theirs).items()), joined_up(second, (theirs - mine).items())
    return value_of(p, ONE / 3) == value_of(q, ONE / 3) and fmpz_poly(list(p)) == fmpz_poly(list(q))


def value_of(q: Sequence[int], x: Exact) -> Exact:
    """q(x), for x in [0, 1]."""
    rest, factors = split_up(q)
    value = ONE if rest == (1,) else polynomials.value_at(rest, x)
    for factor, power in factors:
        value *= factor.at(x) ** power
    return value


def to_formula(q: Sequence[int], x: Any) -> sympy.Expr:
    rest, factors = split_up(q)
    return sympy.Mul(polynomials.to_formula(rest, x), *(factor.formula(x) ** power for factor, power in factors))
