"""A distribution as a derivation writes it: a density that is a sum of terms, and a table of atoms."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

import sympy

from exactbeta.derivation.check import tail_between
from exactbeta.errors import ExactBetaError
from exactbeta.exact import Conditions, Exact, closed_form, is_zero, ratio, rational_formula, real, theta
from exactbeta.exact.kernels import Polynomial, to_formula
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Entry,
    beta_of,
    divided,
    kernel,
    limited,
    negative,
    over,
    plus,
    power,
    product,
    replaced,
    times,
)
from exactbeta.measure import Measure, Piece, Slab
from exactbeta.typeset import plain

SHORT_BITS = 180  # a fraction of this size fits on a line
BULKY = 30  # a constant of more characters than this gets a name
FEW = 6  # this many components are written out in full


def short(x: Exact) -> Any:
    """The value as a fraction that fits on a line, or else None."""
    exact = None if x.is_symbolic else ratio(real(x), 2**13)
    return rational_formula(exact) if exact and exact.bits() <= SHORT_BITS else None


def written(x: Exact) -> Any:
    return closed_form(x, SHORT_BITS)


def powers(x: Any, m: Any, n: Any) -> Any:
    """x^m (1 - x)^n, as one power where the two bases are the same, and as a number where one is 0."""
    if x in (ZERO, ONE) and m.is_Integer and n.is_Integer:
        return ONE if (m if x is ZERO else n) is ZERO else ZERO
    return power(x, m + n) if x == sympy.S.Half else kernel(x, m, n)


def in_name(value: Any, spelled: Callable[[Any], str]) -> str:
    """A value as it stands in a name such as P(θ=1/2), which can hold no brackets."""
    text = spelled(value)
    return text if len(text) <= BULKY and not set(text) & set("()[]|·") else "x"


def ranges(conditions: Conditions) -> list[Any]:
    """The signs that symbols need, shortest first. Counts that are whole, and divisors, go without saying."""
    signs = [condition.relation() for condition in conditions if condition.kind in ("positive", "nonnegative")]
    return sorted(
        signs, key=lambda relation: (sympy.count_ops(relation.lhs), isinstance(relation, sympy.Ge), str(relation))
    )


def fresh(names: Iterable[str], taken: Iterable[Any], **assumptions: bool) -> Any:
    """A symbol with the first of the names that the user has not used."""
    used = {symbol.name for symbol in taken}
    spare = "k" + "'" * (max(map(len, used), default=0))
    return sympy.Symbol(next((name for name in names if name not in used), spare), **assumptions)


@dataclass(frozen=True)
class WrittenSlab:
    """weight · q(θ) θ^(a-1) (1-θ)^(b-1) / divisor, where the condition holds."""

    weight: Any
    divisor: Any
    q: Polynomial
    a: Any
    b: Any
    lo: Any
    hi: Any
    condition: Any

    @property
    def is_plain(self) -> bool:
        return self.condition is sympy.true and self.q == (1,)

    def tilted(self, m: Any, n: Any) -> "WrittenSlab":
        return replace(self, a=self.a + m, b=self.b + n)

    def curve(self, p: Any = None, q: Any = None) -> Any:
        """The part that depends on θ, with its exponents written as given."""
        powers = kernel(theta, self.a - 1 if p is None else p, self.b - 1 if q is None else q)
        return product(to_formula(self.q, theta), powers)

    def height(self) -> Any:
        if self.divisor is not ONE:
            return times(self.weight, over(self.curve(), self.divisor))
        if not self.weight.is_Rational:
            return times(self.weight, self.curve())
        tidy = sympy.Mul(self.weight, *sympy.Mul.make_args(self.curve()))  # as `density` has it
        return product(self.weight, self.curve()) if tidy.is_Add else tidy

    def scaled(self, value: Any) -> Any:
        """The term's constant times a value."""
        return times(self.weight, over(value, self.divisor))

    def by_powers(self, area: Callable[["WrittenSlab"], Any]) -> Any:
        """A sum over the powers of θ in q."""
        terms = [(c, area(replace(self, q=(1,), a=self.a + k))) for k, c in enumerate(self.q) if c]
        return plus((negative if c < 0 else times)(times(sympy.Integer(abs(c)), part)) for c, part in terms)

    def area(self) -> Any:
        """The integral of the curve."""
        if self.q != (1,):
            return self.by_powers(WrittenSlab.area)
        if self.b is ONE and self.condition is not sympy.true:
            start = ZERO if self.lo is ZERO else negative(power(self.lo, self.a))
            return over(plus([power(self.hi, self.a), start]), self.a)
        return times(beta_of(self.a, self.b), tail_between(self.a, self.b, self.lo, self.hi))


def term_of(measure: Measure, slab: Slab, mass: Exact, merge: bool = False) -> WrittenSlab:
    """A slab's share of the density. A polynomial, and any slab if `merge`, gets one rational constant if it can."""
    a, b, lo, hi = map(written, (slab.a, slab.b, slab.lo, slab.hi))
    inside = (
        sympy.true
        if slab.is_full
        else (theta >= lo) & (theta <= hi if measure.density.includes_end(slab) else theta < hi)
    )
    term = WrittenSlab(ONE, ONE, tuple(slab.q), a, b, lo, hi, inside)
    if term.is_plain and a is ONE and b is ONE:
        return replace(term, weight=written(mass))
    polynomial = not term.is_plain and (slab.q != (1,) or all(shape in (1, 2) for shape in (a, b)))
    if (merge or polynomial) and (constant := short(mass / slab.area)) is not None:
        return replace(term, weight=constant)
    return replace(term, weight=written(mass), divisor=term.area())


def are_apart(terms: list[WrittenSlab]) -> bool:
    return all(Exact(one.hi) <= other.lo for one, other in pairwise(terms))


def density(terms: list[WrittenSlab]) -> Any:
    """The sum of the terms, as one list of cases where they are few and don't overlap."""
    if 1 < len(terms) <= FEW and are_apart(terms):
        return sympy.Piecewise(*((term.height(), term.condition) for term in terms), (0, True), evaluate=False)
    return plus(
        term.height()
        if term.condition is sympy.true
        else sympy.Piecewise((term.height(), term.condition), (0, True), evaluate=False)
        for term in terms
    )


def _as_fraction(total: Exact) -> Exact | None:
    """The weights of a mixture within a mixture add up to a simple fraction, however long each of them is."""
    with suppress(ExactBetaError):
        guess = Fraction(min(float(total), 1e9)).limit_denominator(1000)
        if guess and total == guess:
            return Exact(guess)
    return None


def _has_short_weights(measure: Measure) -> bool:
    return all(short(mass / measure.norm) is not None for mass, _ in measure.live)


class Prior:
    """The terms and atoms of a distribution, over a common `norm`, and the names that its steps use."""

    def __init__(self, measure: Measure, symbols: set[Any], naming: str = "P({})", prime: str = "") -> None:
        """`naming` makes a probability's name from its event, and `prime` sets apart a second distribution's names."""
        self.measure, self.named, self.prime = measure, naming.format, prime
        self.ranges = ranges(measure.conditions)
        self.norm: Any = ONE
        self.terms: list[WrittenSlab] = []
        self.tilt: tuple[Any, Any] = ZERO, ZERO
        updated = not all(map(is_zero, measure.tilt))
        if updated and ((measure.symbols and len(measure.seeds) > 1) or not _has_short_weights(measure)):
            # Long posterior weights read best as the first prior times the likelihood, over the evidence.
            self._read(Measure(measure.seeds), symbols)
            self._update(*map(written, measure.tilt))
        else:
            self._read(measure, symbols)
        self.pdf = sympy.Function(self.named("·"))(theta)
        self.constants: dict[Any, Any] = {}  # the formula that each name stands for
        if len(self.terms) <= 2 * FEW:
            self.terms = [
                replace(term, weight=self._abbreviated(term.weight, f"w{prime}_{j}", symbols))
                for j, term in enumerate(self.terms, 1)
            ]
        self.norm = self._abbreviated(self.norm, f"Z{prime}", symbols)

    def _abbreviated(self, constant: Any, name: str, symbols: set[Any]) -> Any:
        if len(plain(constant)) <= BULKY:
            return constant
        symbol = fresh([name, name.swapcase(), name + "_" + "0" * max(map(len, map(str, symbols)), default=1)], symbols)
        self.constants[symbol] = constant
        return symbol

    def spelled(self, expr: Any) -> Any:
        """The expression with the named constants written out."""
        return replaced(expr, self.constants) if self.constants else expr

    def _read(self, measure: Measure, symbols: set[Any]) -> None:
        parts = measure.live
        total = measure.norm if _has_short_weights(measure) else _as_fraction(measure.norm)
        if total is None:
            self.norm = written(measure.norm)
        else:
            parts = [(mass / total, piece) for mass, piece in parts]
        self.components: list[tuple[Exact, Piece]] = list(parts)
        groups: dict[Any, Exact] = {}
        for mass, piece in parts:
            if isinstance(piece, Slab):
                self.terms.append(term_of(measure, piece, mass))
            else:
                x = written(piece.x)
                groups[x] = groups[x] + mass if x in groups else mass
        self.atoms = [(x, written(mass)) for x, mass in groups.items()]
        self.index = fresh("ijlmr", symbols, integer=True, positive=True)
        self.points, self.masses = (self._column([atom[side] for atom in self.atoms]) for side in (0, 1))

    def _update(self, m: Any, n: Any) -> None:
        terms = [term.tilted(m, n) for term in self.terms]
        self.norm = plus([*self.over_atoms(m, n), *(term.scaled(term.area()) for term in terms)])
        self.terms = [replace(t, weight=t.scaled(t.area()), divisor=t.area()) if t.is_plain else t for t in terms]
        self.tilt = m, n

    def probability(self, mass: Any, x: Any) -> Any:
        """That of the atom at x, from its entry in the table."""
        if self.tilt == (ZERO, ZERO):
            return over(mass, self.norm)
        return divided(self.norm, mass, kernel(x, *self.tilt))

    @property
    def is_plainly_weighted(self) -> bool:
        """Whether its weights can be read off as they are written."""
        return self.norm is ONE and not self.constants and self.tilt == (ZERO, ZERO)

    @property
    def is_beta(self) -> bool:
        return not self.atoms and len(self.terms) == 1 and self.terms[0].is_plain

    @property
    def letter(self) -> str:
        """The name of a point in the table."""
        return f"θ{self.prime}_·"

    @property
    def point(self) -> Any:
        """θ_i, or the only atom."""
        return sympy.Function(self.letter)(self.index) if len(self.atoms) > 1 else self.atoms[0][0]

    def _column(self, values: list[Any]) -> Any:
        """The values as a function of the index: a formula if they are many and evenly spaced, and else a table."""
        if len(set(values)) == 1:
            return values[0]
        if len(values) > FEW and all(value.is_Rational for value in values):
            gap = values[1] - values[0]
            if all(after - before == gap for before, after in pairwise(values)):
                unit = sympy.Integer(sympy.ilcm(gap.q, values[0].q))
                return over(gap * unit * self.index + (values[0] - gap) * unit, unit)
        return Entry(self.index, values)

    def summed(self, term: Any) -> Any:
        return limited(sympy.Sum, term, (self.index, 1, len(self.atoms))) if len(self.atoms) > 1 else term

    def over_atoms(self, m: Any, n: Any) -> list[Any]:
        """Σ mass · x^m (1-x)^n, with the numbers put in."""
        m, n = m + self.tilt[0], n + self.tilt[1]
        if len(self.atoms) > FEW and not any(isinstance(column, Entry) for column in (self.points, self.masses)):
            return [self.summed(times(self.masses, kernel(self.points, m, n)))]
        return [times(mass, powers(x, m, n)) for x, mass in self.atoms]
