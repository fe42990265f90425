"""Gamma, beta and incomplete beta functions and logarithms, as forms.

Each value is reached by a recurrence from the nearest one that is known. Where none is near it is a new base.
"""

from bisect import bisect_left, insort
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from exactbeta.errors import Unprovable
from exactbeta.exact.proof.normal_form import (
    UNIT,
    Base,
    Effort,
    Exponent,
    Form,
    Ring,
    as_exponent,
    constant,
    frozen,
    number_of,
    single,
)
from exactbeta.exact.ratios import product

ONE, HALF = constant(1), constant(Fraction(1, 2))
NUMBERS_A_STEP = 50  # multiplying numbers is this much cheaper than multiplying formulas
SINES = {3: (3, 2), 4: (2, 2), 6: (1, 2)}  # sin(π/n) = √p/q


def _family(x: Form) -> tuple[Hashable, Exponent]:
    """A key that forms share when they differ by a whole number, and the form's constant term."""
    offset = as_exponent(x.get(UNIT, fmpq(0)))
    return (frozen({term: number for term, number in x.items() if term}), offset % 1), offset


class Special(Ring):
    def __init__(self, effort: Effort) -> None:
        super().__init__(effort)
        self._gammas: dict[Hashable, tuple[list[Exponent], dict[Exponent, Form]]] = {}
        self._tails: dict[Hashable, dict[tuple[Exponent, Exponent], Form]] = {}
        self._logs: dict[int, int] = {}
        self._positive: set[Hashable] = set()

    def assume_positive(self, x: Form) -> None:
        x = self.expanded(x)
        self._positive.add(frozen(x))
        if len(x) == 1 and (base := self.bases[self.as_base(x)]).value is None:
            base.positive = True

    def is_known_positive(self, x: Form) -> bool:
        return self.is_positive(x) or frozen(x := self.expanded(x)) in self._positive or self.known_sign(x) > 0

    def pi(self, exponent: Exponent = 1) -> Form:
        return single(self.base("pi", lambda: Base(positive=True)), exponent)

    def shifted(self, x: Form, by: Exponent) -> Form:
        return self.add(x, constant(by))

    def opaque(self, head: Hashable, *args: Form, positive: bool = False) -> Form:
        key = head, *(frozen(self.expanded(arg)) for arg in args)
        return single(self.base(key, lambda: Base(positive=positive)))

    def rising(self, x: Form, n: int) -> Form:
        """Γ(x + n) / Γ(x)"""
        if n < 0:
            return self.divide(ONE, self.rising(self.shifted(x, n), -n))
        start = number_of(x)
        if start is None:
            return self.product(*(self.hold(self.shifted(x, k)) for k in range(n)))
        p, q = start.numerator, start.denominator
        self.effort.spend(n * (abs(p) + n * q).bit_length() // 200)
        return constant(fmpq(product(range(p, p + n * q, q)), product([q] * n if q > 1 else [])))

    def gamma(self, x: Form) -> Form:
        x = self.expanded(x)
        family, offset = _family(x)
        numeric = number_of(x) is not None
        if self.is_whole(x) and self.is_positive(self.scale(x, -1)):
            raise Unprovable  # a pole
        if not numeric and all(number in (2, 4, 6, 8, -2, -4, -6, -8) for term, number in x.items() if term):
            return self._doubled(self.scale(x, Fraction(1, 2)))
        if family not in self._gammas:
            seeds = {offset % 1 or 1: self._gamma_of_fraction(offset % 1)} if numeric else {}
            self._gammas[family] = list(seeds), seeds
        offsets, values = self._gammas[family]
        if offset not in values:
            at = bisect_left(offsets, offset)
            near: Any = min(
                offsets[max(at - 1, 0) : at + 1], key=lambda known: abs(Fraction(known - offset)), default=None
            )
            if near is not None and self.effort.reaches(Fraction(abs(offset - near), NUMBERS_A_STEP if numeric else 1)):
                value = self.product(values[near], self.rising(self.shifted(x, near - offset), int(offset - near)))
            elif numeric and offset.denominator == 2 and offset > 1:
                whole = constant(offset - Fraction(1, 2))
                value = self.divide(
                    self.gamma(self.scale(whole, 2)), self.product(self._doubling(whole), self.gamma(whole))
                )
            else:
                value = self.opaque("gamma", x, positive=self.is_known_positive(x))
            values[offset] = value
            insort(offsets, offset)
        return values[offset]

    def _gamma_of_fraction(self, x: Exponent) -> Form:
        if x.denominator <= 2:
            return self.pi(x) if x else ONE
        if x.denominator in SINES and 2 * x > 1:  # reflection, DLMF 5.5.3
            p, q = SINES[x.denominator]
            sine = self.scale(self.power(constant(p), HALF), Fraction(1, q))
            return self.divide(self.pi(), self.product(sine, self.gamma(constant(1 - x))))
        return self.opaque("gamma", constant(x), positive=True)

    def _doubling(self, x: Form) -> Form:
        """Γ(2x) / (Γ(x) Γ(x + 1/2)), DLMF 5.5.5"""
        return self.product(self.power(constant(2), self.shifted(self.scale(x, 2), -1)), self.pi(Fraction(-1, 2)))

    def _doubled(self, x: Form) -> Form:
        return self.product(self._doubling(x), self.gamma(x), self.gamma(self.add(x, HALF)))

    def beta(self, a: Form, b: Form) -> Form:
        return self.divide(self.product(self.gamma(a), self.gamma(b)), self.gamma(self.add(a, b)))

    def gamma_ratio(self, x: Form, n: Form) -> Form:
        """x (x + 1) ... (x + n - 1), which for a whole n has a value at the poles of Γ too."""
        count = number_of(self.expanded(n))
        if isinstance(count, int) and abs(count) <= 64:
            return self.rising(x, count)
        if not self.avoids_poles(self.add(x, n), x):
            return self.opaque("rising", x, n)
        return self.divide(self.gamma(self.add(x, n)), self.gamma(x))

    def avoids_poles(self, top: Form, start: Form) -> bool:
        """Whether Γ(top)/Γ(start) has a limit wherever poles meet, which is then the value of the rising factorial."""
        raise NotImplementedError

    def binomial(self, n: Form, k: Form) -> Form:
        top, bottom = number_of(self.expanded(n)), number_of(self.expanded(k))
        if isinstance(bottom, int) and (bottom < 0 or (isinstance(top, int) and 0 <= top < bottom)):
            return {}
        start = self.shifted(self.subtract(n, k), 1)
        if not (isinstance(bottom, int) and bottom <= 64) and not self.avoids_poles(self.shifted(n, 1), start):
            return self.opaque("binomial", n, k)
        return self.divide(self.gamma_ratio(start, k), self.gamma(self.shifted(k, 1)))

    def lower_tail(self, a: Form, b: Form, x: Form) -> Form:
        """I_x(a, b), the share of Euler's integral that lies below x."""
        a, b, x = map(self.expanded, (a, b, x))
        point = number_of(x)
        if any(self.is_positive(self.scale(shape, -1)) for shape in (a, b)) or not 0 <= (point or 0) <= 1:
            raise Unprovable
        if point in (0, 1):
            return x
        y = self.subtract(ONE, x)
        routes = [(*route, False) for route in self._routes(a, b, x)] + [(*r, True) for r in self._routes(b, a, y)]
        nearest = min(routes, key=lambda route: abs(route[0]) + abs(route[1]), default=None)
        if nearest is None or not self.effort.reaches(abs(nearest[0]) + abs(nearest[1])):
            value = self.opaque("I", a, b, x)
        elif nearest[3]:  # I_x(a, b) = 1 - I_(1-x)(b, a)
            value = self.subtract(ONE, self._stepped(b, a, y, *nearest[:3]))
        else:
            value = self._stepped(a, b, x, *nearest[:3])
        (first, i), (second, j) = _family(a), _family(b)
        self._tails.setdefault((first, second, frozen(x)), {})[i, j] = value
        return value

    def _routes(self, a: Form, b: Form, x: Form) -> Iterator[tuple[int, int, Form]]:
        """Whole i and j for which I_x(a - i, b - j) is known, with that value."""
        (first, i), (second, j) = _family(a), _family(b)
        known = self._tails.get((first, second, frozen(x)), {})
        self.effort.spend(len(known) // 8)
        for (m, n), value in known.items():
            yield int(i - m), int(j - n), value
        if isinstance(whole := number_of(b), int):
            yield 0, whole - 1, self.power(x, a)
        if first == second and x == HALF:
            yield 0, int(j - i), HALF

    def _stepped(self, a: Form, b: Form, x: Form, i: int, j: int, start: Form) -> Form:
        """I_x(a, b) from I_x(a - i, b - j), by DLMF 8.17.20 and 8.17.21."""
        y, terms = self.subtract(ONE, x), [start]

        def edge(p: Form, q: Form, divisor: Form, sign: int) -> Form:
            above = self.product(constant(sign), self.power(x, p), self.power(y, q))
            return self.divide(above, self.product(divisor, self.beta(p, q)))

        for k in range(min(-i, 0), max(-i, 0)):
            p = self.shifted(a, k)
            terms.append(edge(p, self.shifted(b, -j), p, -1 if i > 0 else 1))
        for k in range(min(-j, 0), max(-j, 0)):
            q = self.shifted(b, k)
            terms.append(edge(a, q, q, 1 if j > 0 else -1))
        return self.add(*terms)

    def _e(self) -> int:
        return self.base("e", lambda: Base(positive=True))

    def log(self, x: Form) -> Form:
        x = self.hold(x if len(x) < 2 else self.together(x))
        if not x:
            raise Unprovable
        known, rest = self.split(x)
        terms = [self.times(self.scale({m: fmpq(1)}, n), self._log_of(base)) for (base, m), n in known]
        return self.add(*terms, {} if rest == ONE else self._log_of(self.as_base(rest)))

    def _log_of(self, base: int) -> Form:
        if base == self._e():
            return ONE
        logarithm = self.base(("log", base), lambda: Base(real=self.bases[base].positive))
        self._logs[logarithm] = base
        return single(logarithm)

    def exp(self, x: Form) -> Form:
        factors = []
        for term, number in self.expanded(x).items():
            item = next((item for item in term if item[0][0] in self._logs and item == ((item[0][0], UNIT), 1)), None)
            base = self._e() if item is None else self._logs[item[0][0]]
            factors.append(self.power(single(base), {term - {item}: number}))
        return self.product(*factors)
