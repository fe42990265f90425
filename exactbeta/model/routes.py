"""Each question as data: how to answer it exactly, on floats, and over a sweep of its symbols."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self

import numpy as np

from exactbeta.exact import ONE, ZERO, Bindings, Exact, free_symbols, is_zero, read
from exactbeta.exact.kernels import Kernel, Shape
from exactbeta.floats import (
    Curve,
    Evaluate,
    FloatCounts,
    FloatMeasure,
    Floats,
    Quantiles,
    at_binary_values,
    fits,
    in_blocks,
    log_powers,
    nearest,
    sweeps,
)
from exactbeta.lazy import lazy
from exactbeta.measure import HeadCount, Likelihood, Measure
from exactbeta.model.substitution import bound_data, bound_measure

OnFloats = Callable[..., Floats]


class Subject(Protocol):
    """A distribution of θ. It has a public method for each question, by that question's name."""

    @property
    def measure(self) -> Measure: ...

    def _bound(self, values: Bindings) -> Self: ...


class CountSubject(Subject, Protocol):
    @property
    def _head_count(self) -> HeadCount: ...


class Question(Protocol):
    @property
    def name(self) -> str: ...

    def numbers(self) -> list[Exact]:
        """Every number that the answer depends on."""

    def bound(self, values: Bindings) -> "Question":
        """The same question with numbers in place of its symbols."""

    def exact(self, *points: Any) -> Exact: ...

    def on_floats(self) -> OnFloats | None:
        """The answer on flat arrays, for a question without symbols; None where only `exact` will do."""

    def jumps(self, x: Floats) -> Floats | None:
        """For each argument of `on_floats`, the nearest one at which the answer jumps; None where it never does."""

    def swept(self, evaluate: Evaluate, *points: Floats) -> Floats:
        """The answer with arrays in place of the symbols. It is NaN wherever floats are not to be trusted."""


def symbol_names(question: Question) -> list[str]:
    return sorted({symbol.name for symbol in free_symbols(question.numbers())})


@dataclass(frozen=True)
class AboutTheta:
    name: str
    distribution: Subject

    def numbers(self) -> list[Exact]:
        measure = self.distribution.measure
        numbers = measure.numbers()
        return numbers if free_symbols(numbers) and measure.symbols else []

    def bound(self, values: Bindings) -> "AboutTheta":
        return AboutTheta(self.name, self.distribution._bound(values))

    def exact(self, *points: Any) -> Exact:
        return getattr(self.distribution, self.name)(*points)

    def on_floats(self) -> OnFloats | None:
        measure = self.distribution.measure
        if self.name != "pmf" and not all(fits(slab) for _, slab in measure.slabs):
            return None if self.name in ("ppf", "isf") else at_binary_values(self.exact, measure.breaks)
        function = self._quantiles if self.name in ("ppf", "isf") else getattr(self._floats, self.name)
        if self.name in ("cdf", "sf", "ppf", "isf"):
            return partial(sweeps.quick_start, self.name, measure, function)
        return function

    @lazy
    def _floats(self) -> FloatMeasure:
        return FloatMeasure(self.distribution.measure)

    @lazy
    def _quantiles(self) -> Quantiles:
        return Quantiles(self._floats, self.name == "isf", self.exact)

    def __reduce__(self) -> tuple[Any, ...]:
        return AboutTheta, (self.name, self.distribution)

    def jumps(self, x: Floats) -> Floats | None:
        measure = self.distribution.measure
        if self.name in ("ppf", "isf"):
            return nearest(self._quantiles.jumps, x, exact=False) if len(measure.live) > 1 else None
        if self.name in ("pdf", "logpdf"):
            return nearest(self._floats.steps, x)
        return nearest(self._floats.atoms[0], x) if measure.atoms else None

    def swept(self, evaluate: Evaluate, *points: Floats) -> Floats:
        return sweeps.about_theta(self.name, self.distribution.measure, evaluate, *points)


@dataclass(frozen=True)
class AboutEvidence:
    name: str
    prior: Measure
    data: Likelihood

    def numbers(self) -> list[Exact]:
        return [*self.prior.numbers(), *self.data.numbers()]

    def bound(self, values: Bindings) -> "AboutEvidence":
        return AboutEvidence(self.name, bound_measure(self.prior, values), bound_data(self.data, values))

    def exact(self, *points: Any) -> Exact:
        evidence = self.prior.evidence(self.data)
        return evidence if self.name == "evidence" else evidence.log()

    def on_floats(self) -> None:
        return None

    def jumps(self, x: Floats) -> None:
        return None

    def swept(self, evaluate: Evaluate, *points: Floats) -> Floats:
        return sweeps.as_named(self.name, sweeps.log_evidence(self.prior, self.data, evaluate))


@dataclass(frozen=True)
class AboutLikelihood:
    name: str
    data: Likelihood

    def numbers(self) -> list[Exact]:
        return self.data.numbers()

    def bound(self, values: Bindings) -> "AboutLikelihood":
        return AboutLikelihood(self.name, bound_data(self.data, values))

    def exact(self, *points: Any) -> Exact:
        x = read(points[0], "theta")
        value = self.data.at(x) if ZERO <= x <= ONE else ZERO
        return value if self.name == "likelihood" else value.log()

    def on_floats(self) -> OnFloats | None:
        m, n = self.data.exponents
        (scale, at_zero, at_one, q), *others = self.data.terms or [Shape()]
        kernel = Kernel(m + (at_zero + 1), n + (at_one + 1), ZERO, ONE, q)
        if others or is_zero(scale) or not fits(kernel):
            return at_binary_values(self.exact, ())
        if self.name == "likelihood":
            return partial(in_blocks, Curve(scale, kernel).pdf)
        if self.data.terms:
            return partial(in_blocks, Curve(scale, kernel).logpdf)
        return partial(in_blocks, partial(log_powers, m=float(m), n=float(n)))

    def jumps(self, x: Floats) -> None:
        return None

    def swept(self, evaluate: Evaluate, *points: Floats) -> Floats:
        return sweeps.as_named(self.name, log_powers(points[0], *sweeps.exponents(self.data, evaluate)))


@dataclass(frozen=True)
class AboutHeads:
    name: str
    predictive: CountSubject

    def numbers(self) -> list[Exact]:
        count = self.predictive._head_count
        return [*(count.measure.numbers() if count.measure.symbols else []), count.flips]

    def bound(self, values: Bindings) -> "AboutHeads":
        return AboutHeads(self.name, self.predictive._bound(values))

    def exact(self, *points: Any) -> Exact:
        return getattr(self.predictive, self.name)(*points)

    def on_floats(self) -> OnFloats | None:
        return getattr(self._counts, self.name) if self.predictive._head_count.flips <= 2**53 else None

    @lazy
    def _counts(self) -> FloatCounts:
        return FloatCounts(self.predictive._head_count)

    def __reduce__(self) -> tuple[Any, ...]:
        return AboutHeads, (self.name, self.predictive)

    def jumps(self, x: Floats) -> Floats | None:
        if self.name in ("ppf", "isf"):
            return self._counts.levels_near(x, upper=self.name == "isf")
        whole = np.rint(x)
        return None if (is_whole := whole == x).all() else np.where(is_whole, np.nan, whole)

    def swept(self, evaluate: Evaluate, *points: Floats) -> Floats:
        raise sweeps.NoSweep
