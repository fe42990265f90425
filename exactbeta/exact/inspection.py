"""Functions and constants over `Exact`, for the layers above."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

import sympy
from flint import arb, fmpq

from exactbeta.exact import algebra, decide, formatting, graph, symbolic
from exactbeta.exact.graph import Formulas, Node, Real
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.special.series import PartialSum, Terms
from exactbeta.lazy import lazy

T = TypeVar("T")
ZERO, ONE, HALF, INFINITY = wrap(algebra.ZERO), wrap(algebra.ONE), wrap(algebra.HALF), wrap(sympy.oo)


def _lifted(function: Callable[..., symbolic.Value]) -> Callable[..., Exact]:
    return lambda *args: wrap(function(*[arg._value for arg in args]))


beta_function = _lifted(symbolic.beta)
beta_ratio = _lifted(symbolic.beta_ratio)
binomial = _lifted(symbolic.binomial)
lower_tail = _lifted(symbolic.lower_tail)


def total(numbers: Iterable[Exact]) -> Exact:
    return wrap(symbolic.total([number._value for number in numbers]))


def dot(pairs: Iterable[tuple[Exact, Exact]]) -> Exact:
    return total(x * y for x, y in pairs)


def binary(number: Any) -> Exact:
    """The very value that a finite float or mpf holds, where the reader would see a decimal."""
    if not hasattr(number, "_mpf_"):
        numerator, denominator = number.as_integer_ratio()
        return Exact(numerator) / denominator
    negative, mantissa, exponent, _ = number._mpf_
    return wrap(algebra.scaled(-int(mantissa) if negative else int(mantissa), 2, int(exponent)))


def real(x: Exact) -> Real:
    return symbolic.to_real(x._value)


def ball(x: Exact) -> arb:
    return graph.ball(real(x))


def is_zero(x: Exact) -> bool:
    """Whether x is the plain number 0. This proves nothing about a formula, and costs nothing."""
    return type(x._value) is fmpq and not x._value


def is_plainly_positive(x: Exact, below_one: bool = False) -> bool:
    """A quick yes for the short rationals that most arguments are; no says nothing."""
    value = x._value
    return type(value) is fmpq and value.p > 0 and (not below_one or value.p < value.q)


def is_short_rational(x: Exact) -> bool:
    return type(x._value) is fmpq


def is_whole(x: Exact) -> bool:
    return type(x._value) is fmpq and x._value.q == 1


def is_infinite(x: Exact) -> bool:
    return symbolic.is_infinite(x._value)


def same(x: object, y: object) -> bool:
    """Whether two values, or tuples of them, are written alike."""
    return graph.fingerprint(x) == graph.fingerprint(y)


def free_symbols(numbers: Iterable[Exact]) -> set[Any]:
    return {
        symbol for number in numbers if number.is_symbolic for symbol in symbolic.to_formula(number._value).free_symbols
    }


def closed_form(x: Exact, most_bits: int = 4096) -> sympy.Expr:
    """Like `x.expr`, but only parts of up to `most_bits` are worked out as fractions."""
    return x.expr if isinstance(x._value, sympy.Expr) else graph.formula(x._value, most_bits)


def short_fraction(x: Exact) -> sympy.Rational | None:
    """x as a fraction, where it is one that is short enough to read."""
    return formatting.short_fraction(x._value)


def negligible(part: Exact, whole: Exact) -> bool:
    """Whether whole - part would have to be worked to many extra digits to tell it from the whole."""
    if part.is_symbolic or whole.is_symbolic or (is_short_rational(part) and is_short_rational(whole)):
        return False
    with graph.precision(decide.FIRST_BITS):
        return abs(ball(part)) * 2**40 < abs(ball(whole))


def rough(x: Exact, bits: int = decide.FIRST_BITS) -> float:
    """A float near x, unproved: for guesses, for pictures, and for choosing between routes that are both right."""
    return float(x) if is_infinite(x) else float(decide.enclose(real(x), bits))


def ordered(items: Iterable[T], key: Callable[[T], Exact], exactly: bool = True) -> list[T]:
    """Sort by midpoints, and then exactly, which takes about one exact comparison for each item."""
    keyed: list[tuple[Any, T]] = [(key(item)._value, item) for item in items]
    if not any(symbolic.is_symbolic(value) for value, _ in keyed):
        with graph.precision(decide.FIRST_BITS):
            keyed.sort(key=lambda pair: float(pair[0]) if symbolic.is_infinite(pair[0]) else graph.ball(pair[0]).mid())
    if exactly:
        keyed.sort(key=lambda pair: wrap(pair[0]))
    return [item for _, item in keyed]


def distinct(numbers: Iterable[Exact]) -> list[Exact]:
    """The numbers in increasing order, each once."""
    rising = ordered({number.fingerprint: number for number in numbers}.values(), lambda number: number)
    return [number for i, number in enumerate(rising) if not i or number != rising[i - 1]]


def hypergeometric_sum(uppers: Sequence[Exact], lowers: Sequence[Exact], count: int) -> Exact:
    """Σ_{k < count} Π(upper)_k / Π(lower)_k, for short rational parameters that make every term positive."""
    above, below = (tuple(cast(fmpq, number._value) for number in side) for side in (uppers, lowers))
    return wrap(PartialSum(Terms(above, below, algebra.ONE), count))


class _TwoRoutes(Node):
    def __init__(self, numeric: Real, build: Callable[..., Exact], args: tuple[Any, ...]) -> None:
        self.numeric, self.build, self.args = numeric, build, args
        self.depends_on(numeric)
        self.positive = isinstance(numeric, Node) and numeric.positive

    @lazy
    def other(self) -> Real:
        return real(self.build(*self.args))

    def ball(self) -> arb:
        return graph.ball(self.numeric)

    def operands(self) -> Sequence[Node]:
        return ()

    def size(self) -> float | None:
        return graph.size(self.other)

    def ratio(self) -> Ratio | None:
        return graph.full_ratio(self.other)

    def formula(self, of: Formulas) -> sympy.Expr:
        return graph.formula(self.other)


def two_routes(numeric: Exact, build: Callable[..., Exact], *args: Any) -> Exact:
    """One number in the form that is best for digits, and `build(*args)` in the one that is best for a fraction."""
    return wrap(_TwoRoutes(real(numeric), build, args))


class _Step(Node):
    def __init__(self, previous: Node, factor: fmpq) -> None:
        self.previous, self.factor, self.positive = previous, factor, previous.positive and factor > 0
        self.depends_on(previous)

    def ball(self) -> arb:
        return self.previous.enclosure * self.factor

    def size(self) -> float | None:
        return self.previous.bits

    def ratio(self) -> Ratio | None:
        return self.previous.exact and self.previous.exact.times(Ratio(self.factor.p, self.factor.q))

    def formula(self, of: Formulas) -> sympy.Expr:
        return of(self.factor) * of(self.previous)


def step(previous: Exact, factor: Exact) -> Exact:
    """previous · factor as one step of a recurrence: its fraction and its ball come from those of `previous`."""
    if isinstance(previous._value, Node) and type(factor._value) is fmpq:
        return wrap(_Step(previous._value, factor._value))
    return previous * factor
