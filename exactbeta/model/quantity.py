"""What every kind of random quantity shares: scalars get exact answers, and arrays get floats."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
import sympy

from exactbeta.exact import (
    NONE,
    ONE,
    Bindings,
    Conditions,
    Exact,
    conditions_of,
    free_symbols,
    given,
    is_infinite,
    put_in,
    read,
    required,
    requiring,
    with_cases,
)
from exactbeta.floats import each, parse_arrays
from exactbeta.lazy import lazy
from exactbeta.model import arguments

Answer = Any
"""An `Exact` for a scalar or a symbol; a float64 array for an array or a list."""
EXTENT = "support", "ppf", "isf"  # these depend on which pieces have any mass at all


class Quantity:
    """A random quantity with a CDF. A subclass gives the exact questions and a float `_function`."""

    def _cdf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _sf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _pmf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _ppf(self, p: Exact) -> Exact:
        raise NotImplementedError

    def _function(self, name: str) -> Callable[..., Any]:
        raise NotImplementedError

    @lazy
    def _functions(self) -> dict[str, Callable[..., Any]]:
        return {}

    def _on_arrays(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            self._functions[name] = self._function(name)
        return self._functions[name]

    def _ask(self, name: str, value: Any, exact: Callable[[Exact], Exact]) -> Answer:
        if arguments.is_array(value):
            return self._on_arrays(name)(value)
        point = arguments.probability(value, "p") if name in ("ppf", "isf") else self._point(value, "x")
        return self._answer(name, exact(point), point)

    def _point(self, value: Any, name: str) -> Exact:
        """Read a value that the quantity might take."""
        return read(value, name)

    def _bound(self, values: Bindings) -> Self:
        """The same quantity with these values in place of its symbols."""
        return self

    def _symbols(self) -> set[Any]:
        return set()

    def _conditions(self, name: str = "") -> Conditions:
        """What every answer needs of the quantity's symbols, or what that to one question does."""
        return NONE

    def _ordinary(self, name: str, *points: Exact) -> list[Any]:
        """The relations under which the formula for an answer holds. Elsewhere the question has other cases."""
        return []

    def _answer(self, name: str, answer: Exact, *points: Exact) -> Exact:
        """The answer to a question at some points, made to know where it holds."""
        needs = self._conditions(name) | conditions_of(*points)
        if symbols := self._symbols() | free_symbols(points):
            needs = needs.union(*(required(point, "defined", "x") for point in points))
            ordinary = [relation for relation in self._ordinary(name, *points) if relation is not sympy.true]
            if (answer.is_symbolic or ordinary) and not is_infinite(answer):
                answer = with_cases(answer, ordinary, symbols, partial(_again, self, name, points))
        return given(answer, needs)

    def cdf(self, x: Any) -> Answer:
        """The probability of a value at or below x."""
        return self._ask("cdf", x, self._cdf)

    def sf(self, x: Any) -> Answer:
        """The probability of a value above x. It keeps its digits where 1 - cdf(x) is tiny."""
        return self._ask("sf", x, self._sf)

    def pmf(self, x: Any) -> Answer:
        """The probability of exactly x."""
        return self._ask("pmf", x, self._pmf)

    def prob(self, lo: Any, hi: Any) -> Answer:
        """The probability of a value from lo to hi, both included."""
        if arguments.is_array(lo) or arguments.is_array(hi):
            return self._on_arrays("prob")(lo, hi)
        ends = self._point(lo, "lo"), self._point(hi, "hi")
        if not any(end.is_symbolic for end in ends):
            arguments.interval(*ends)
        else:
            ends = ends[0], requiring(ends[1], "nonnegative", "hi - lo", of=_width(*ends))
        return self._answer("prob", self._prob(*ends), *ends)

    def _prob(self, lo: Exact, hi: Exact) -> Exact:
        return self._cdf(hi) - self._cdf(lo) + self._pmf(lo)

    def ppf(self, p: Any) -> Answer:
        """The least x with cdf(x) ≥ p; for p = 0, the lowest possible value."""
        return self._ask("ppf", p, self._ppf)

    def isf(self, p: Any) -> Answer:
        """The least x with sf(x) ≤ p."""
        return self._ask("isf", p, lambda p: self._ppf(1 - p))

    def median(self) -> Exact:
        """ppf(1/2)."""
        return self.ppf("1/2")

    def interval(self, mass: Any = 0.95) -> tuple[Answer, Answer]:
        """The equal-tailed interval: from ppf((1 - mass)/2) to isf((1 - mass)/2)."""
        if arguments.is_array(mass):  # 1 - mass magnifies a float's noise, so each mass is read first
            tail: Any = exactly_on_arrays(_outside, "mass")(mass)
        else:
            tail = _outside(mass)
        return self.ppf(tail), self.isf(tail)


def _outside(mass: Any) -> Exact:
    return (1 - arguments.probability(mass, "mass")) / 2


def _width(lo: Exact, hi: Exact) -> Exact:
    return ONE if is_infinite(lo) or is_infinite(hi) else hi - lo


def _again(quantity: Quantity, name: str, points: tuple[Exact, ...], values: Bindings) -> Exact:
    return getattr(quantity._bound(values), name)(*(put_in(point, values) for point in points))


def exactly_on_arrays(question: Callable[..., Exact], *names: str) -> Callable[..., Any]:
    """A question on arrays that has no float route: each answer is certified, and then rounded."""

    def function(*arrays: Any) -> Any:
        points = [parse_arrays.floats(array, name) for array, name in zip(arrays, names, strict=True)]
        shape = parse_arrays.common_shape(points, names)
        return each(question, *(np.broadcast_to(array, shape).ravel() for array in points)).reshape(shape)

    return function
