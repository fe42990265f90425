"""Each question as data: how to answer it exactly, on floats, and over a sweep of its symbols."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from exactbeta.exact import Exact, read
from exactbeta.exact.conditional import Bindings
from exactbeta.exact.inspection import ONE, ZERO, free_symbols
from exactbeta.exact.kernels.kernel import Kernel
from exactbeta.floats import sweeps
from exactbeta.floats.arrays import in_blocks
from exactbeta.floats.cdf import FloatLaw
from exactbeta.floats.density import Curve, fits
from exactbeta.floats.head_counts import FloatCounts
from exactbeta.floats.quantiles import Quantiles
from exactbeta.floats.scalars import Floats, at_binary_values, nearest
from exactbeta.floats.update import log_likelihood
from exactbeta.lazy import lazy
from exactbeta.measure.conjugacy import exact_update
from exactbeta.measure.measure import Measure, numbers_in
from exactbeta.model.binding import bound_counts, bound_measure

if TYPE_CHECKING:
    from exactbeta.model.distribution import Distribution
    from exactbeta.model.predictive import Predictive

OnFloats = Callable[..., Floats]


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

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        """The answer with arrays in place of the symbols. It is NaN wherever floats are not to be trusted."""


def symbol_names(question: Question) -> list[str]:
    return sorted({symbol.name for symbol in free_symbols(question.numbers())})


def _numbers(measure: Measure) -> list[Exact]:
    return [measure.heads, measure.tails, *numbers_in(measure.seeds)]


@dataclass(frozen=True)
class AboutTheta:
    name: str
    distribution: "Distribution"

    def numbers(self) -> list[Exact]:
        measure = self.distribution.measure
        numbers = _numbers(measure)
        return numbers if free_symbols(numbers) and measure.symbols else []

    def bound(self, values: Bindings) -> "AboutTheta":
        return AboutTheta(self.name, self.distribution._bound(values))

    def exact(self, *points: Any) -> Exact:
        return getattr(self.distribution, self.name)(*points)

    def on_floats(self) -> OnFloats | None:
        measure = self.distribution.measure
        if self.name != "pmf" and not all(fits(slab) for _, slab in measure.slabs):
            return None if self.name in ("ppf", "isf") else at_binary_values(self.exact, measure.breaks)
        function = self._quantiles if self.name in ("ppf", "isf") else getattr(self._law, self.name)
        if self.name in ("cdf", "sf", "ppf", "isf"):
            return partial(sweeps.quick_start, self.name, measure, function)
        return function

    @lazy
    def _law(self) -> FloatLaw:
        return FloatLaw(self.distribution.measure)

    @lazy
    def _quantiles(self) -> Quantiles:
        return Quantiles(self._law, self.name == "isf", self.exact)

    def __reduce__(self) -> tuple[Any, ...]:
        return AboutTheta, (self.name, self.distribution)

    def jumps(self, x: Floats) -> Floats | None:
        measure = self.distribution.measure
        if self.name in ("ppf", "isf"):
            return nearest(self._quantiles.jumps, x, exact=False) if len(measure.live) > 1 else None
        if self.name in ("pdf", "logpdf"):
            return nearest(self._law.steps, x)
        return nearest(self._law.atoms[0], x) if measure.atoms[0] else None

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        return sweeps.about_theta(self.name, self.distribution.measure, evaluate, *points)


@dataclass(frozen=True)
class Evidence:
    name: str
    prior: Measure
    counts: tuple[Exact, Exact]

    def numbers(self) -> list[Exact]:
        return [*_numbers(self.prior), *self.counts]

    def bound(self, values: Bindings) -> "Evidence":
        return Evidence(self.name, bound_measure(self.prior, values), bound_counts(*self.counts, values))

    def exact(self, *points: Any) -> Exact:
        evidence = self.prior.tilted(*self.counts).total / self.prior.total
        return evidence if self.name == "evidence" else evidence.log()

    def on_floats(self) -> None:
        return None

    def jumps(self, x: Floats) -> None:
        return None

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        return sweeps.as_named(self.name, sweeps.log_evidence(self.prior, self.counts, evaluate))


@dataclass(frozen=True)
class Likelihood:
    name: str
    counts: tuple[Exact, Exact]

    def numbers(self) -> list[Exact]:
        return list(self.counts)

    def bound(self, values: Bindings) -> "Likelihood":
        return Likelihood(self.name, bound_counts(*self.counts, values))

    def exact(self, *points: Any) -> Exact:
        x = read(points[0], "theta")
        value = exact_update().likelihood(x, *self.counts) if ZERO <= x <= ONE else ZERO
        return value if self.name == "likelihood" else value.log()

    def on_floats(self) -> OnFloats | None:
        heads, tails = self.counts
        kernel = Kernel(heads + 1, tails + 1, ZERO, ONE, (1,))
        if not fits(kernel):
            return at_binary_values(self.exact, ())
        if self.name == "likelihood":
            return partial(in_blocks, Curve(ONE, kernel).pdf)
        return partial(in_blocks, partial(log_likelihood, heads=float(heads), tails=float(tails)))

    def jumps(self, x: Floats) -> None:
        return None

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        return sweeps.as_named(self.name, log_likelihood(points[0], *sweeps.counts(self.counts, evaluate)))


@dataclass(frozen=True)
class AboutHeads:
    name: str
    predictive: "Predictive"

    def numbers(self) -> list[Exact]:
        return [*(_numbers(self.predictive.measure) if self.predictive.measure.symbols else []), self.predictive.flips]

    def bound(self, values: Bindings) -> "AboutHeads":
        return AboutHeads(self.name, self.predictive._bound(values))

    def exact(self, *points: Any) -> Exact:
        return getattr(self.predictive, self.name)(*points)

    def on_floats(self) -> OnFloats | None:
        return getattr(self._counts, self.name) if self.predictive.flips <= 2**53 else None

    @lazy
    def _counts(self) -> FloatCounts:
        return FloatCounts(self.predictive)

    def __reduce__(self) -> tuple[Any, ...]:
        return AboutHeads, (self.name, self.predictive)

    def jumps(self, x: Floats) -> Floats | None:
        if self.name in ("ppf", "isf"):
            return self._counts.levels_near(x, upper=self.name == "isf")
        whole = np.rint(x)
        return None if (is_whole := whole == x).all() else np.where(is_whole, np.nan, whole)

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        raise sweeps.NoSweep
