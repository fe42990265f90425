"""A normal form for formulas: sums of rational multiples of products of powers.

A base is a symbol, a function that nothing is known about, or a *held* form: a prime, or a sum that is a factor.
Exponents are rationals of any size, times a product of symbols, so (1 - θ)^(a + 10^9) is one short term. A held
base is multiplied out only at the end, and only across the gaps between its exponents.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpq, fmpz

from exactbeta.errors import Unprovable

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = frozenset[tuple[tuple[int, Any], Exponent]]  # ((base, monomial in the exponent), its multiple)
Form: TypeAlias = dict[Monomial, fmpq]

UNIT: Monomial = frozenset()
EAGER_BITS = 600  # a power of a rational that is longer than this is held as powers of primes
BITS_A_STEP = 200
FARTHEST = 2000


class Exhausted(Exception):
    """The allowance of work is spent."""


@dataclass
class Effort:
    """How much work is left, in terms handled, and how many steps of a recurrence may be taken at once."""

    work: int
    reach: int
    fell_short: bool = False

    def spend(self, amount: int) -> None:
        self.work -= amount
        if self.work < 0:
            raise Exhausted

    def reaches(self, steps: Exponent) -> bool:
        self.fell_short |= self.reach < steps <= FARTHEST
        return steps <= self.reach


@dataclass
class Base:
    value: Form | None = None
    positive: bool = False  # or zero
    real: bool = False
    whole: bool = False
    simple: bool = True  # not a held sum of anything but plain symbols


def constant(number: Any) -> Form:
    return {UNIT: fmpq(number.numerator, number.denominator)} if number else {}


def number_of(form: Form) -> Exponent | None:
    """The form as a rational, where it is one."""
    return None if len(form) > (UNIT in form) else as_exponent(form.get(UNIT, fmpq(0)))


def as_exponent(number: fmpq) -> Exponent:
    return int(number.p) if number.q == 1 else Fraction(int(number.p), int(number.q))


def frozen(form: Form) -> Hashable:
    return frozenset((monomial, number.p, number.q) for monomial, number in form.items())


def single(base: int, exponent: Exponent = 1) -> Form:
    return {frozenset([((base, UNIT), exponent)]): fmpq(1)}


def merged(first: Monomial, second: Iterable[tuple[tuple[int, Any], Exponent]]) -> Monomial:
    powers = dict(first)
    for key, exponent in second:
        if total := powers.pop(key, 0) + exponent:
            powers[key] = total
    return frozenset(powers.items())


def _gather(form: Form, monomial: Monomial, number: fmpq) -> None:
    if total := (form.pop(monomial) + number if monomial in form else number):
        form[monomial] = total


class Ring:
    """Arithmetic on forms over one table of bases."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.bases: list[Base] = []
        self.index: dict[Hashable, int] = {}
        self._zeros: dict[int, bool] = {}

    def base(self, key: Hashable, make: Callable[[], Base] = Base) -> int:
        if key not in self.index:
            self.bases.append(make())
            self.index[key] = len(self.bases) - 1
        return self.index[key]

    def is_real(self, monomial: Monomial) -> bool:
        return all(
            self._is_positive(key) or (self.bases[key[0]].real and not key[1] and n.denominator == 1)
            for key, n in monomial
        )

    def _is_positive(self, key: tuple[int, Monomial]) -> bool:
        return self.bases[key[0]].positive and self.is_real(key[1])

    def is_positive(self, form: Form) -> bool:
        """Whether the way it is written shows that the form is not negative."""
        return all(number > 0 and all(self._is_positive(key) for key, _ in term) for term, number in form.items())

    def known_sign(self, form: Form) -> int:
        """1 or -1 where something other than its writing shows that the form has that sign or is zero; else 0."""
        return 0

    def is_whole(self, form: Form) -> bool:
        return all(
            number.q == 1 and all(self.bases[b].whole and not m and n > 0 and n.denominator == 1 for (b, m), n in term)
            for term, number in form.items()
        )

    def add(self, *forms: Form) -> Form:
        result: Form = {}
        for form in forms:
            self._charge(form, 1)
            for monomial, number in form.items():
                _gather(result, monomial, number)
        return result

    def scale(self, form: Form, factor: Any) -> Form:
        return self.times(form, constant(factor))

    def subtract(self, first: Form, second: Form) -> Form:
        return self.add(first, self.scale(second, -1))

    def _charge(self, form: Form, times: int) -> None:
        self.effort.spend(times * sum(1 + len(term) // 8 + n.height_bits() // 500 for term, n in form.items()))

    def times(self, first: Form, second: Form) -> Form:
        """The product, multiplied out."""
        self._charge(first, len(second))
        self._charge(second, len(first))
        result: Form = {}
        for left, m in first.items():
            for right, n in second.items():
                _gather(result, merged(left, right) if left and right else left or right, m * n)
        return result

    def product(self, *forms: Form) -> Form:
        """The product, with sums held as factors so that they can cancel whole."""
        if sum(len(form) != 1 or UNIT not in form for form in forms) > 1:
            forms = tuple(map(self.hold, forms))
        return reduce(self.times, forms) if forms else constant(1)

    def divide(self, first: Form, second: Form) -> Form:
        return self.product(first, self.power(second, constant(-1)))

    def hold(self, form: Form) -> Form:
        """The same value as at most one term."""
        if len(form) < 2:
            return form
        common, rest = self._content(form)
        pivot = rest[min(rest, key=lambda term: (len(term), hash(term)))]
        if self.known_sign(self.times(rest, {UNIT: 1 / pivot})) < 0:
            pivot = -pivot
        base = self.held(self.times(rest, {UNIT: 1 / pivot}))
        return {} if self._is_zero(base) else self.times({common: pivot}, single(base))

    def _content(self, form: Form) -> tuple[Monomial, Form]:
        """The powers that all terms share, and what is left of the form."""
        first, *others = map(dict, form)
        for powers in others:
            first = {key: min(n, powers[key]) for key, n in first.items() if key in powers}
        inverse = frozenset((key, -n) for key, n in first.items())
        return frozenset(first.items()), self.times(form, {inverse: fmpq(1)}) if first else form

    def held(self, value: Form) -> int:
        def make() -> Base:
            plain = all(len(t) < 2 and all(self.bases[b].value is None and n == 1 for (b, _), n in t) for t in value)
            simple = plain and len(value) <= 6
            positive = self.is_positive(value) or self.known_sign(value) > 0
            return Base(value, positive, all(map(self.is_real, value)), simple=simple)

        return self.base(frozen(value), make)

    def _is_zero(self, base: int) -> bool:
        """Catch a sum that is zero in disguise before it is cancelled or divided by."""
        held = self.bases[base]
        if held.positive or held.simple or held.value is None:
            return False
        if base not in self._zeros:
            allowance = min(self.effort.work, 3000 + 20 * len(held.value))
            kept, self.effort.work = self.effort.work - allowance, allowance
            try:
                self._zeros[base] = self.vanishes(held.value)
            except Exhausted:
                self._zeros[base] = False
            self.effort.work += kept
        return self._zeros[base]

    def primes(self, number: fmpq) -> Monomial:
        """A positive rational as powers of primes. A factor too long to split is a base of its own."""
        powers = []
        for whole, side in ((number.p, 1), (number.q, -1)):
            bits = whole.bit_length()
            self.effort.spend(bits // 4)
            for factor, n in whole.factor() if bits <= 80 else whole.factor_smooth(12) if bits < 2000 else [(whole, 1)]:
                powers.append(((self.held({UNIT: fmpq(factor)}), UNIT), side * int(n)))
        return merged(UNIT, powers)

    def split(self, form: Form) -> tuple[Monomial, Form]:
        """A form that is not zero, as a product of powers of positive bases and a rest of unknown sign."""
        ((term, number),) = form.items()
        known = frozenset(item for item in term if self._is_positive(item[0]))
        return merged(known, self.primes(abs(number))), {term - known: fmpq(1 if number > 0 else -1)}

    def power(self, form: Form, exponent: Form) -> Form:
        """The principal value. (xy)^e is x^e y^e only where x is positive or e is whole."""
        exponent = self.expanded(exponent)
        n = number_of(exponent)
        if n in (0, 1):
            return form if n else constant(1)
        form = self.hold(form if isinstance(n, int) or len(form) < 2 else self.together(form))
        if not form:
            return self._power_of_zero(exponent)
        ((term, number),) = form.items()
        if isinstance(n, int) and (abs(n) * number.height_bits() <= EAGER_BITS or abs(n) == 1 or abs(number) == 1):
            return {self._raised(term, exponent): number ** (n % 2 if abs(number) == 1 else n)}
        known, rest = self.split(form)
        ((term, sign),) = rest.items()
        if isinstance(n, int):
            return {self._raised(merged(known, term), exponent): sign ** (n % 2)}
        if self.is_whole(exponent):
            known, rest = merged(known, term), {UNIT: sign}
        if rest != constant(1):
            known = merged(known, [((self.as_base(rest), UNIT), 1)])
        return {self._raised(known, exponent): fmpq(1)}

    def as_base(self, form: Form) -> int:
        """The base that a one-term form is, or else one that holds it."""
        plain = [b for term in form for (b, _), _ in term if form == single(b)]
        return plain[0] if plain else self.held(form)

    def _power_of_zero(self, exponent: Form) -> Form:
        if UNIT in exponent and self.is_positive(exponent):
            return {}
        if number_of(exponent) is not None:
            raise Unprovable
        return single(self.base(("0^", frozen(exponent))))

    def _raised(self, term: Monomial, exponent: Form) -> Monomial:
        self._charge(exponent, len(term))
        parts = [(monomial, as_exponent(number)) for monomial, number in exponent.items()]
        return merged(UNIT, (((b, merged(m, more)), n * times) for (b, m), n in term for more, times in parts))

    def _multiplied_out(self, value: Form, n: int) -> Form:
        if len(value) == 2 and n > 2:  # the binomial theorem
            self.effort.spend(n * (1 + n * max(number.height_bits() for number in value.values()) // 500))
            (s, x), (t, y) = value.items()
            return {
                merged(self._raised(s, constant(k)), self._raised(t, constant(n - k))): (
                    fmpz.bin_uiui(n, k) * x**k * y ** (n - k)
                )
                for k in range(n + 1)
            }
        if len(value) == 1:
            ((term, number),) = value.items()
            self.effort.spend(n * number.height_bits() // 500)
            return {self._raised(term, constant(n)): number**n}
        return reduce(self.times, [value] * n, constant(1))

    def expanded(self, form: Form, opens: Callable[[Base, int], bool] = lambda _, n: n <= 8) -> Form:
        """Multiply out the held sums that have small whole exponents."""
        parts = []
        for term, number in form.items():
            found = [
                (item, value)
                for item in term
                if len(value := self.bases[item[0][0]].value or {}) > 1
                and not item[0][1]
                and item[1] > 0
                and item[1].denominator == 1
                and opens(self.bases[item[0][0]], int(item[1]))
            ]
            part = {term.difference(item for item, _ in found): number} if found else {term: number}
            for (_, n), value in found:
                part = self.times(part, self._multiplied_out(value, int(n)))
            parts.append(self.expanded(part, opens) if found else part)
        return parts[0] if len(parts) == 1 else self.add(*parts)

    def together(self, form: Form) -> Form:
        """The form multiplied out, over a common denominator."""
        form = self.expanded(form)
        denominator: dict[tuple[int, Any], Exponent] = {}
        for key, n in (item for term in form for item in term):
            if n < 0 and n.denominator == 1 and not key[1]:
                denominator[key] = max(denominator.get(key, 0), -n)
        if not denominator or len(form) < 2:
            return form
        above = self.expanded(self.times(form, {frozenset(denominator.items()): fmpq(1)}))
        return self.times(self.hold(above), {frozenset((key, -n) for key, n in denominator.items()): fmpq(1)})

    def vanishes(self, form: Form) -> bool:
        """Whether the form is zero once its held bases are put in, the outermost first."""
        pending = [form]
        while pending:
            form = pending.pop()
            if len(form) > 1:
                form = self.expanded(self._content(form)[1], lambda base, n: n == 1 and not base.simple)
            if form:
                held = [b for term in form for (b, m), _ in term if not m and self.bases[b].value is not None]
                if len(form) == 1 or not held:
                    return False
                pending += self._put_in(form, max(held))
        return True

    def _put_in(self, form: Form, base: int) -> list[Form]:
        """Forms without the base that, if all are zero, show this one to be: one for each run of near exponents."""
        value = self.bases[base].value or {}
        cost = Fraction(value[UNIT].height_bits(), BITS_A_STEP) if number_of(value) is not None else 1
        groups: dict[Exponent, Form] = {}
        for term, number in form.items():
            n = dict(term).get((base, UNIT), 0)
            groups.setdefault(n, {})[term - {((base, UNIT), n)}] = number
        runs: list[Form] = []
        above = None
        for n in sorted(groups, key=lambda n: (n % 1, -n)):  # Horner's rule
            if above is not None and (above - n) % 1 == 0 and self.effort.reaches((above - n) * cost):
                runs[-1] = self.add(self.times(runs[-1], self._multiplied_out(value, int(above - n))), groups[n])
            else:
                runs.append(groups[n])
            above = n
        return runs
