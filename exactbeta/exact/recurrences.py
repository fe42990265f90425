"""Numbers that are best worked out from others: a step of a recurrence, a series, or one value by two routes."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, cast

import sympy
from flint import arb, ctx, fmpq

from exactbeta import limits
from exactbeta.exact import algebra, graph
from exactbeta.exact.decide import FIRST_BITS
from exactbeta.exact.graph import Formulas, Node, Real
from exactbeta.exact.inspection import real, short_rational
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.special import PartialSum, Terms, exceedance_sum, shorter
from exactbeta.lazy import lazy


def hypergeometric_sum(uppers: Sequence[Exact], lowers: Sequence[Exact], count: int) -> Exact:
    """Σ_{k < count} Π(upper)_k / Π(lower)_k, for short rational parameters that make every term positive."""
    above, below = (tuple(map(short_rational, side)) for side in (uppers, lowers))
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


class _Exceedance(_TwoRoutes):
    ceiling = limits.INTEGRAL_BITS

    def __init__(self, build: Callable[..., Exact], *shapes: Any) -> None:
        self.build, self.args, self.shapes, self.positive = build, tuple(map(wrap, shapes)), cast(Any, shapes), True

    def ball(self) -> arb:
        shapes = shorter(self.shapes, ctx.prec)
        return exceedance_sum(*shapes) if shapes else graph.ball(self.other)


def beta_exceedance(shapes: Sequence[Exact], build: Callable[..., Exact]) -> Exact | None:
    """P(X > Y) for betas with these four shapes, where its series is short. `build` gives P(X < Y) another way.

    The unlikelier order is the one that is summed. X > Y and 1 - Y > 1 - X share their number.
    """
    a, b, c, d = values = cast(Any, tuple(shape._value for shape in shapes))
    if any(type(value) is not fmpq for value in values) or (lead := a * d - b * c) == 0:
        return None
    ordered: Any = (a, b, c, d) if lead > 0 else (c, d, a, b)
    if shorter(ordered, FIRST_BITS) is None:
        return None
    behind_wins = wrap(_Exceedance(build, *min(ordered, ordered[::-1])))
    return 1 - behind_wins if lead > 0 else behind_wins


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


class Arithmetic(Protocol):
    """A long calculation with + - × and /, which is written once for balls and fractions."""

    @property
    def inputs(self) -> Sequence[Exact]: ...

    def bits(self) -> float:
        """About the size of its fraction, or more where there are many terms of that size."""

    def __call__(self, number: Callable[[Exact], Any]) -> Any:
        """The result, from the inputs in the type that `number` gives."""


class _Worked(Node):
    def __init__(self, arithmetic: Arithmetic) -> None:
        self.arithmetic = arithmetic
        self.depends_on(*map(real, arithmetic.inputs))

    def ball(self) -> arb:
        with graph.precision(ctx.prec + 20):  # a million roundings lose no more
            return self.arithmetic(lambda x: value.enclosure if isinstance(value := real(x), Node) else arb(value))

    def size(self) -> float | None:
        return None if any(child.bits is None for child in self.children) else self.arithmetic.bits()

    def ratio(self) -> Ratio:
        value = self.arithmetic(lambda x: fmpq(*cast(Ratio, graph.ratio(real(x)))))
        return Ratio(value.p, value.q)


def worked_out(arithmetic: Arithmetic) -> Exact:
    """Its result as one number, which costs far less than a number for each operation."""
    return wrap(_Worked(arithmetic))
