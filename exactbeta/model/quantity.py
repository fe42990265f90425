"""What every kind of random quantity shares: scalars get exact answers, and arrays get floats."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import sympy
from numpy.random import Generator

from exactbeta.errors import InvalidInput
from exactbeta.exact import (
    HALF,
    NONE,
    ONE,
    ZERO,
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
from exactbeta.floats import Floats, each, parse_arrays, read_generator, read_narrow
from exactbeta.lazy import lazy
from exactbeta.measure import IDENTITY, Diverges, Interval, Scale
from exactbeta.model import arguments

Answer = Any
"""An `Exact` for a scalar or a symbol; a float64 array for an array or a list."""
FEW_POINTS = 3  # an array this short is certified in any case, and so correctly rounded
EXTENT = "support", "ppf", "isf"  # these depend on which pieces have any mass at all


class Quantity:
    """A random quantity. Each question is written here once, on the exact answers that a subclass gives.

    An answer that takes a `scale` is that for the quantity on that scale. Places in it are the quantity's own values.
    """

    def _pdf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _cdf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _sf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _pmf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _ppf(self, p: Exact) -> Exact:
        raise NotImplementedError

    def _support(self) -> Interval:
        raise NotImplementedError

    def _across_gap(self, x: Exact) -> Exact | None:
        """The next possible value, where a gap follows the possible value x."""
        raise NotImplementedError

    def _mean(self, scale: Scale) -> Exact:
        raise NotImplementedError

    def _var(self, scale: Scale) -> Exact:
        raise NotImplementedError

    def _mode(self, scale: Scale) -> Exact:
        raise NotImplementedError

    def _region(self, mass: Exact, scale: Scale) -> list[Interval]:
        raise NotImplementedError

    def _runs(self, mass: Exact, scale: Scale) -> list[Interval]:
        """The region, with neighbouring atoms taken together."""
        raise NotImplementedError

    def _draw(self, size: Any, generator: Generator, scale: Scale) -> Any:
        raise NotImplementedError

    @property
    def _has_pdf(self) -> bool:
        return True

    def _height(self, x: Exact, scale: Scale) -> Exact:
        """The density on a scale, at the image of a finite x."""
        jacobian = scale.jacobian(x)
        return self._pdf(x) * jacobian if jacobian else ZERO

    def _height_at_infinity(self, scale: Scale) -> Exact:
        return ZERO

    def _function(self, name: str) -> Callable[..., Any]:
        """A question on arrays."""
        arrays = {"prob": ("lo", "hi"), "ppf": ("p",), "isf": ("p",)}.get(name, ("x",))
        return exactly_on_arrays(getattr(self, name), *arrays, quick=self._on_floats(name))

    def _on_floats(self, name: str) -> Callable[..., Floats] | None:
        """The same on flat arrays of floats, with NaN where those are not to be trusted."""
        return None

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

    def pdf(self, x: Any) -> Answer:
        """The density of the continuous part at x. A count of heads has none, and raises."""
        if not self._has_pdf:
            raise InvalidInput(f"{self} takes separate values, so it has no density; ask for pmf()")
        return self._ask("pdf", x, self._pdf)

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

    def support(self) -> tuple[Exact, Exact]:
        """The lowest and the highest possible value."""
        (lo, hi), needs = self._support(), self._conditions("support")
        return given(lo, needs), given(hi, needs)

    def _moment(self, name: str, exact: Callable[[Scale], Exact]) -> Exact:
        try:
            return given(exact(IDENTITY), self._conditions())
        except Diverges as reason:
            raise InvalidInput(
                f"the {name} of {self} does not exist: it is infinite, because {reason}; "
                "ask for median() or interval() instead"
            ) from None

    def mean(self) -> Exact:
        """The expected value; for θ, also the chance that the next flip is heads. Raises where it is infinite."""
        return self._moment("mean", self._mean)

    def var(self) -> Exact:
        """The variance, E[X²] - E[X]². Raises where it is infinite."""
        return self._moment("variance", self._var)

    def std(self) -> Exact:
        """The square root of the variance."""
        return self._moment("standard deviation", lambda scale: self._var(scale) ** HALF)

    def mode(self) -> Exact:
        """The most likely value: the heaviest atom in the 95% region, or else the highest peak. Raises if not unique.

        For symbolic shapes this is (a - 1)/(a + b - 2), the peak for shapes above 1; its `subs` is right for any.
        """
        return self._answer("mode", self._mode(IDENTITY))

    def hdr(self, mass: Any = 0.95) -> tuple[tuple[Exact, Exact], ...]:
        """The highest-density region, as (lo, hi) pairs. An atom that stands alone is (x, x); counts come in runs.

        >>> import exactbeta as eb
        >>> [(f"{lo:.3f}", f"{hi:.3f}") for lo, hi in eb.beta("1/2", "1/2").hdr(0.95)]
        [('0.000', '0.461'), ('0.539', '1.000')]
        """
        return tuple(self._region(arguments.mass(mass), IDENTITY))

    def hdi(self, mass: Any = 0.95) -> tuple[Exact, Exact]:
        """The highest-density interval; a run of neighbouring atoms is one. Raises where there are several."""
        runs = self._runs(arguments.mass(mass), IDENTITY)
        if len(runs) > 1:
            raise InvalidInput(f"the highest-density region of {self} is in {len(runs):,} pieces; ask for hdr({mass})")
        return runs[0]

    def rvs(self, size: Any = None, *, rng: Any = None) -> Any:
        """Random draws: floats, or ints for a count of heads. `rng` is a seed or a NumPy `Generator`."""
        draws = self._draw(size, read_generator(rng), IDENTITY)
        return np.asarray(draws).item() if size is None else draws


def across_gap(spans: Sequence[Interval], x: Exact) -> Exact | None:
    """The start of the next of these separate spans, where x is the end of one."""
    i = bisect_left(spans, x, key=lambda span: span[1])
    return spans[i + 1][0] if i + 1 < len(spans) and spans[i][1] == x else None


def _outside(mass: Any) -> Exact:
    return (1 - arguments.probability(mass, "mass")) / 2


def _width(lo: Exact, hi: Exact) -> Exact:
    return ONE if is_infinite(lo) or is_infinite(hi) else hi - lo


def _again(quantity: Quantity, name: str, points: tuple[Exact, ...], values: Bindings) -> Exact:
    return getattr(quantity._bound(values), name)(*(put_in(point, values) for point in points))


def exactly_on_arrays(
    question: Callable[..., Exact], *names: str, quick: Callable[..., Floats] | None = None
) -> Callable[..., Any]:
    """A question on arrays. Each answer that the `quick` route does not give is certified, and then rounded."""

    def function(*arrays: Any) -> Any:
        points = [parse_arrays.floats(array, name) for array, name in zip(arrays, names, strict=True)]
        shape = parse_arrays.common_shape(points, names)
        flat = [np.broadcast_to(array, shape).ravel() for array in points]
        answers = np.full(len(flat[0]), np.nan)
        if quick and len(answers) > FEW_POINTS:
            with np.errstate(all="ignore"):
                answers = quick(*map(read_narrow, flat))
        unsure = np.isnan(answers)
        answers[unsure] = each(question, *(array[unsure] for array in flat))
        return answers.reshape(shape)

    return function
