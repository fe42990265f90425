"""Products of gamma functions at rational arguments, as fractions.

Γ(x + n)/Γ(x) is the product of n terms of an arithmetic progression, so a product of gammas is rational
when its arguments pair off at whole distances.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise as neighbours
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from exactbeta.exact.ratios import Ratio, product, reduced

Integers = NDArray[np.integer]
BetaPower = tuple[fmpq, fmpq, int]


class Pochhammer(NamedTuple):
    """(x (x + 1) ... (x + length - 1)) ** power, where x = start/step."""

    start: int
    step: int
    length: int
    power: int

    def terms(self) -> range:
        return range(self.start, self.start + self.step * self.length, self.step)


def runs_of(betas: Iterable[BetaPower]) -> list[Pochhammer] | None:
    """Telescope a product of B(a, b) ** power into runs, or None where some gamma is left over."""
    classes: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for a, b, power in betas:
        for x, exponent in ((a, power), (b, power), (a + b, -power)):
            p, q = int(x.p), int(x.q)
            classes[p % q, q][p] += exponent
    classes[0, 1][1] -= classes[0, 1].total()  # Γ(1) = 1 pairs with any whole argument
    runs = []
    for (_, step), exponents in classes.items():
        if exponents.total():
            return None
        power = 0
        for start, stop in neighbours(sorted(exponents)):
            power -= exponents[start]
            if power:
                runs.append(Pochhammer(start, step, (stop - start) // step, power))
    return runs


def size_of(runs: Sequence[Pochhammer]) -> float:
    """Estimate the bits in the longer side of the reduced fraction.

    n terms of a progression are nearly divisible by n!, and those factorials cancel between runs. That fails for
    the primes of the step, whose powers are left over unless another run has the same ones.
    """
    sides, factorials, left_over = [0.0, 0.0], 0.0, 0.0
    terms = sum(run.length for run in runs)
    for start, step, length, power in runs:
        if length > 2**200:
            return math.inf
        # log C(m + n, m) is a little under m log(1 + n/m) + n log(1 + m/n).
        few, many = sorted((start // step + 1, length))
        share = max(few / many, 1e-20)
        binomial = few * (math.log(few + many) - math.log(few) + math.log1p(share) / share)
        continues = step > 1 and start // step <= terms  # it carries on from a run with a higher power
        sides[power < 0] += abs(power) * ((0 if continues else binomial) + 0.9 * length * math.log(max(step - 1, 1)))
        factorials += power * (math.lgamma(length + 1) + (binomial if continues else 0))
        left_over += power * length * (math.log(step) + sum(math.log(p) / (p - 1) for p in (2, 3, 5) if not step % p))
    sides[factorials < 0] += abs(factorials)
    return max(*sides, abs(left_over)) / math.log(2)


def beta_product(betas: Sequence[BetaPower], runs: Sequence[Pochhammer]) -> Ratio:
    """The value of a product of beta functions, by the cheapest of three routes."""
    terms = sum(run.length for run in runs)
    if terms > 32 and all(a.q == 1 == b.q for a, b, _ in betas):
        *others, (_, longest) = sorted((min(a.p, b.p), a.p + b.p) for a, b, _ in betas)
        if longest < 2**63 and all(shorter <= terms // 16 and total < 2**63 for shorter, total in others):
            return _by_binomials(betas)
    if terms > 2000 and math.isqrt(max(run.terms()[-1] for run in runs)) < terms:
        return _by_sieve(runs)
    sides = [fmpz(1), fmpz(1)]
    for run in runs:
        sides[run.power < 0] *= product(run.terms()) ** abs(run.power)
        sides[run.power > 0] *= fmpz(run.step) ** (run.length * abs(run.power))
    return reduced(*sides)


def _by_binomials(betas: Sequence[BetaPower]) -> Ratio:
    """1/B(a, b) = a C(a + b - 1, a). All but one of the binomials are small, so the gcds are cheap."""
    result = Ratio(fmpz(1), fmpz(1))
    for a, b, power in betas:
        result = result.times(Ratio(a.p * fmpz.bin_uiui(int(a.p + b.p) - 1, int(a.p)), fmpz(1)).power(-power))
    return result


def _by_sieve(runs: Sequence[Pochhammer]) -> Ratio:
    """Factor every term, cancel the prime exponents and multiply what is left, with no gcd."""
    small = _primes(math.isqrt(max(run.terms()[-1] for run in runs)))
    exponents: Counter[int] = Counter()
    tables = [_sieve(run, small, exponents) for run in runs]
    tables.append((np.array(list(exponents), np.int64), np.array(list(exponents.values()), np.int64)))
    primes, powers = map(np.concatenate, zip(*tables, strict=True))
    del tables
    order = np.argsort(primes, kind="stable")
    primes, powers = primes[order], powers[order]
    firsts = np.flatnonzero(np.diff(primes, prepend=0))
    primes, powers = primes[firsts], np.add.reduceat(powers, firsts)
    above, below = powers > 0, powers < 0
    return Ratio(_expand(primes[above], powers[above]), _expand(primes[below], -powers[below]))


def _primes(top: int) -> list[int]:
    prime = np.ones(top + 1, bool)
    for p in range(2, math.isqrt(top) + 1):
        prime[p * p :: p] = False
    return np.flatnonzero(prime)[2:].tolist()


def _sieve(run: Pochhammer, small: list[int], exponents: Counter[int]) -> tuple[Integers, Integers]:
    """Add the run's small primes to `exponents`; return its large primes with their exponents."""
    start, step, length, power = run
    last = run.terms()[-1]
    terms: Integers = np.arange(start, last + 1, step, dtype=np.uint32 if last + step < 2**32 else np.int64)
    for factor, multiplicity in fmpz(step).factor():
        exponents[int(factor)] -= power * length * multiplicity
    for p in small:
        modulus = p
        while step % p and (first := -start * pow(step, -1, modulus) % modulus) < length:
            multiples = terms[first::modulus]
            multiples //= p
            exponents[p] += power * len(multiples)
            modulus *= p
    primes, counts = np.unique(terms[terms > 1], return_counts=True)
    return primes, counts * power


def _expand(primes: Integers, powers: Integers) -> fmpz:
    """The product of primes ** powers, squaring once for each bit of the powers."""
    result = fmpz(1)
    for bit in reversed(range(int(powers.max(initial=0)).bit_length())):
        chosen = primes[(powers >> bit) & 1 == 1].astype(np.uint64)
        while len(chosen) > 64 and chosen.max() < 2**32:
            chosen = np.multiply.reduceat(chosen, np.arange(0, len(chosen), 2))
        result = result**2 * product(chosen.tolist())
    return result
