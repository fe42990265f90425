"""Quick questions about the form and the rough size of an `Exact`."""

from collections.abc import Iterable
from typing import Any

import sympy
from flint import arb, fmpq

from exactbeta.exact import decide, formatting, graph, symbolic
from exactbeta.exact.algebra import dyadic
from exactbeta.exact.graph import Real
from exactbeta.exact.number import Exact, wrap

ROUGH_BITS = 26


def real(x: Exact) -> Real:
    return symbolic.to_real(x._value)


def ball(x: Exact) -> arb:
    return graph.ball(real(x))


def midpoint(x: arb) -> Exact:
    return wrap(dyadic(x))


def is_zero(x: Exact) -> bool:
    """Whether x is the plain number 0. This proves nothing about a formula, and costs nothing."""
    return type(x._value) is fmpq and not x._value


def is_plainly_positive(x: Exact, below_one: bool = False) -> bool:
    """A quick yes for the short rationals that most arguments are; no says nothing."""
    value = x._value
    return type(value) is fmpq and value.p > 0 and (not below_one or value.p < value.q)


def is_short_rational(x: Exact) -> bool:
    return type(x._value) is fmpq


def short_rational(x: Exact) -> fmpq:
    """The value of an x that is known to be one."""
    assert type(x._value) is fmpq
    return x._value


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


def simple_form(x: Exact) -> sympy.Expr | None:
    """The closed form of a number, where it can be taken in at a glance."""
    return None if isinstance(x._value, sympy.Expr) else formatting.simple_form(x._value)


def negligible(part: Exact, whole: Exact) -> bool:
    """Whether whole - part would have to be worked to many extra digits to tell it from the whole."""
    if part.is_symbolic or whole.is_symbolic or (is_short_rational(part) and is_short_rational(whole)):
        return False
    with graph.precision(decide.FIRST_BITS):
        return abs(ball(part)) * 2**40 < abs(ball(whole))


def exceeds_level(x: Exact, level: Exact) -> bool:
    """x > level, proved. A few bits settle most such questions, at a fraction of the cost of a float's."""
    gap = decide.enclose(real(x - level), ROUGH_BITS)
    return gap > 0 or (not gap < 0 and x > level)


def rough(x: Exact, bits: int = decide.FIRST_BITS) -> float:
    """A float near x, unproved: for guesses, for pictures, and for choosing between routes that are both right."""
    return float(x) if is_infinite(x) else float(decide.enclose(real(x), bits))
