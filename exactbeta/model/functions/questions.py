"""Each question as data: how to answer it exactly, on floats, and over a sweep of its symbols."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from exactbeta.errors import ImpossibleData, InvalidInput
from exactbeta.exact import Exact, read
from exactbeta.exact.curves.kernel import Kernel
from exactbeta.exact.tools import ONE, ZERO, free_symbols, is_zero
from exactbeta.model import arguments
from exactbeta.model.conjugacy import exact_update
from exactbeta.model.functions import sweeps
from exactbeta.model.functions.arrays import in_blocks
from exactbeta.model.functions.counts import FloatCounts
from exactbeta.model.functions.curve import Curve, fits
from exactbeta.model.functions.formulas import log_likelihood
from exactbeta.model.functions.inverse import Quantiles
from exactbeta.model.functions.law import FloatLaw
from exactbeta.model.functions.scalars import Floats, at_binary_values
from exactbeta.model.measure import Measure
from exactbeta.model.pieces import Atom, Piece, Slab

if TYPE_CHECKING:
    from exactbeta.model.distribution import Distribution
    from exactbeta.model.predictive import Predictive

Bindings = Mapping[str, Exact]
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

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        """The answer with arrays in place of the symbols. It is NaN wherever floats are not to be trusted."""


def symbol_names(question: Question) -> list[str]:
    return sorted({symbol.name for symbol in free_symbols(question.numbers())})


def _numbers(measure: Measure) -> list[Exact]:
    fields = ([mass, piece.x] if isinstance(piece, Atom) else [mass, piece.a, piece.b] for mass, piece in measure.seeds)
    return [measure.heads, measure.tails, *(number for field in fields for number in field)]


def _put(number: Exact, values: Bindings, check: Callable[[Any, str], Exact], name: str) -> Exact:
    if not number.is_symbolic:
        return number
    try:
        return check(number.subs(values), name)
    except InvalidInput as error:
        given = ", ".join(f"{symbol}={value}" for symbol, value in values.items())
        raise InvalidInput(f"with {given}: {error}") from None


def _bound_counts(heads: Exact, tails: Exact, values: Bindings) -> tuple[Exact, Exact]:
    return _put(heads, values, arguments.weight, "heads"), _put(tails, values, arguments.weight, "tails")


def _bound_piece(piece: Piece, values: Bindings) -> Piece:
    if isinstance(piece, Atom):
        return Atom(_put(piece.x, values, arguments.probability, "x"))
    a, b = _put(piece.a, values, arguments.positive, "a"), _put(piece.b, values, arguments.positive, "b")
    return Slab(a, b, piece.lo, piece.hi, piece.q)


def _bound_measure(measure: Measure, values: Bindings) -> Measure:
    pieces = [_bound_piece(piece, values) for _, piece in measure.seeds]
    masses = [_put(mass, values, arguments.weight, "weight") for mass, _ in measure.seeds]
    if all(map(is_zero, masses)):
        raise InvalidInput("with these values every weight is zero; at least one must be positive")
    bound = Measure(zip(masses, pieces, strict=True), *_bound_counts(measure.heads, measure.tails, values))
    if not bound.live:
        raise ImpossibleData("with these values the data have probability 0; leave some mass inside (0, 1)")
    return bound


@dataclass(frozen=True)
class AboutTheta:
    name: str
    distribution: "Distribution"

    def numbers(self) -> list[Exact]:
        measure = self.distribution.measure
        numbers = _numbers(measure)
        return numbers if free_symbols(numbers) and measure.symbols else []

    def bound(self, values: Bindings) -> "AboutTheta":
        measure = _bound_measure(self.distribution.measure, values)
        return AboutTheta(self.name, replace(self.distribution, measure=measure))

    def exact(self, *points: Any) -> Exact:
        return getattr(self.distribution, self.name)(*points)

    def on_floats(self) -> OnFloats | None:
        measure = self.distribution.measure
        if self.name != "pmf" and not all(fits(slab) for _, slab in measure.slabs):
            return None if self.name in ("ppf", "isf") else at_binary_values(self.exact, measure.breaks)
        law = FloatLaw(measure)
        function = (
            Quantiles(law, self.name == "isf", self.exact) if self.name in ("ppf", "isf") else getattr(law, self.name)
        )
        if self.name in ("cdf", "sf", "ppf", "isf"):
            return partial(sweeps.quick_start, self.name, measure, function)
        return function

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
        return Evidence(self.name, _bound_measure(self.prior, values), _bound_counts(*self.counts, values))

    def exact(self, *points: Any) -> Exact:
        evidence = self.prior.tilted(*self.counts).total / self.prior.total
        return evidence if self.name == "evidence" else evidence.log()

    def on_floats(self) -> None:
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
        return Likelihood(self.name, _bound_counts(*self.counts, values))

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

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        return sweeps.as_named(self.name, log_likelihood(points[0], *sweeps.counts(self.counts, evaluate)))


@dataclass(frozen=True)
class AboutHeads:
    name: str
    predictive: "Predictive"

    def numbers(self) -> list[Exact]:
        return [*(_numbers(self.predictive.measure) if self.predictive.measure.symbols else []), self.predictive.flips]

    def bound(self, values: Bindings) -> "AboutHeads":
        measure, n = self.predictive.measure, _put(self.predictive.flips, values, arguments.count, "n")
        measure = _bound_measure(measure, values) if measure.symbols else measure
        return AboutHeads(self.name, replace(self.predictive, measure=measure, flips=n))

    def exact(self, *points: Any) -> Exact:
        return getattr(self.predictive, self.name)(*points)

    def on_floats(self) -> OnFloats | None:
        return getattr(FloatCounts(self.predictive), self.name) if self.predictive.flips <= 2**53 else None

    def swept(self, evaluate: sweeps.Evaluate, *points: Floats) -> Floats:
        raise sweeps.NoSweep
