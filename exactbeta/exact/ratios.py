"""Big fractions in lowest terms.

FLINT's own rational type runs a gcd whenever one is built from two integers, which is most of the cost
of a million-digit answer. A `Ratio` is trusted to be coprime already.
"""

import math
import numbers
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from flint import fmpz

from exactbeta import limits
from exactbeta.errors import TooLarge

T = TypeVar("T")
MAX_BITS = limits.FRACTION_DIGITS * math.log2(10)


class Ratio(NamedTuple):
    """p/q with q > 0 and no common factor."""

    p: fmpz
    q: fmpz

    def bits(self) -> int:
        return max(self.p.bit_length(), self.q.bit_length())

    def times(self, other: "Ratio") -> "Ratio":
        g, h = self.p.gcd(other.q), other.p.gcd(self.q)
        return Ratio((self.p // g) * (other.p // h), (self.q // h) * (other.q // g))

    def plus(self, other: "Ratio") -> "Ratio":
        # Only a factor shared by the denominators can cancel (Knuth, TAOCP 4.5.1).
        g = self.q.gcd(other.q)
        mine, theirs = self.q // g, other.q // g
        p = self.p * theirs + other.p * mine
        h = p.gcd(g)
        return Ratio(p // h, mine * (other.q // h))

    def power(self, n: int) -> "Ratio":
        if n >= 0:
            return self if n == 1 else Ratio(self.p**n, self.q**n)
        return (Ratio(self.q, self.p) if self.p > 0 else Ratio(-self.q, -self.p)).power(-n)

    def root(self, n: int) -> "Ratio | None":
        """The n-th root of a ratio that is not negative, where it is rational."""
        if n > self.bits():
            return self if self.bits() == 1 else None
        candidate = Ratio(self.p.root(n), self.q.root(n))
        return candidate if candidate.power(n) == self else None

    def fraction(self) -> Fraction:
        return Fraction(_Coprime(int(self.p), int(self.q)))  # type: ignore[call-overload]


class _Coprime(NamedTuple):
    """`Fraction` copies any `numbers.Rational` without its quadratic gcd."""

    numerator: int
    denominator: int


numbers.Rational.register(_Coprime)


def reduced(p: fmpz, q: fmpz) -> Ratio:
    g = p.gcd(q) if q > 0 else -p.gcd(q)
    return Ratio(p // g, q // g)


def pairwise(combine: Callable[[T, T], T], items: Sequence[T]) -> T:
    """Combine neighbours in a balanced tree, so that big operands meet only near its root."""
    while len(items) > 1:
        paired = list(map(combine, items[::2], items[1::2]))
        items = [*paired, items[-1]] if len(items) % 2 else paired
    return items[0]


def ratio_sum(terms: Sequence[Ratio]) -> Ratio:
    """Terms over one denominator, as on a grid, are added first and reduced once."""
    groups: dict[fmpz, list[fmpz]] = {}
    for p, q in terms:
        groups.setdefault(q, []).append(p)
    sums = [reduced(sum(ps, fmpz(0)), q) if len(ps) > 1 else Ratio(ps[0], q) for q, ps in groups.items()]
    return pairwise(Ratio.plus, sums)


def ratio_product(powers: Sequence[tuple[Ratio, int]]) -> Ratio:
    """Π base ** exponent. Where the bases share no factor across the line, neither do their powers."""
    raised = [base.power(n) for base, n in powers]
    bases = [base.power(1 if n > 0 else -1) for base, n in powers]
    if all(base.bits() < 1000 for base in bases) and all(x.p.gcd(y.q) == 1 for x in bases for y in bases):
        return Ratio(math.prod((x.p for x in raised), start=fmpz(1)), math.prod((x.q for x in raised), start=fmpz(1)))
    return pairwise(Ratio.times, raised)


def product(factors: Sequence[int]) -> fmpz:
    leaves = [fmpz(math.prod(factors[i : i + 16])) for i in range(0, len(factors), 16)]
    return pairwise(fmpz.__mul__, leaves) if leaves else fmpz(1)


def check_size(bits: float) -> None:
    if bits > MAX_BITS:
        raise TooLarge(
            f"the fraction takes about {min(bits * math.log10(2), 1e300):.2g} digits to work out, past the limit of "
            f"{limits.FRACTION_DIGITS:,}; ask for .digits(n) or .log() instead"
        )
