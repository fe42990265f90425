"""`Distribution`, the type of every prior and posterior."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy
from numpy.random import Generator

from exactbeta.errors import InvalidInput
from exactbeta.exact import ONE, Bindings, Conditions, Exact, closed_form, conditions_of, given, theta
from exactbeta.exact.unevaluated import LongRational, built, height
from exactbeta.floats import draw, rescaled
from exactbeta.lazy import lazy
from exactbeta.measure import (
    MIRROR,
    Interval,
    Measure,
    Scale,
    Slab,
    equivalent,
    equivalent_hash,
    leans_high,
    mean_on,
    quantiles,
    regions,
    support_conditions,
    var_on,
    with_mass,
)
from exactbeta.model import arguments
from exactbeta.model.lambdify import distribution_function
from exactbeta.model.predictive import Predictive
from exactbeta.model.prior_names import call_name
from exactbeta.model.quantity import EXTENT, Answer, across_gap
from exactbeta.model.substitution import bound_measure
from exactbeta.model.transform import Transformable

PRINTABLE_BITS = 14_000


@dataclass(frozen=True, eq=False, repr=False)
class Distribution(Transformable):
    """A distribution of θ on [0, 1]. Build one with `beta`, `point`, `discrete`, `piecewise` or `mixture`.

    >>> import exactbeta as eb
    >>> d = eb.beta(4, 6)
    >>> d.density
    504*theta**3*(1 - theta)**5
    >>> d.mean(), d.cdf("1/2"), d.ppf(0.975).digits(12)
    (2/5, 191/256, Decimal('0.700704943791'))
    """

    measure: Measure

    def __repr__(self) -> str:
        return call_name(self.measure)

    def __reduce__(self) -> tuple[Any, ...]:
        return Distribution, (self.measure,)

    def __eq__(self, other: object) -> bool:
        return equivalent(self.measure, other.measure) if isinstance(other, Distribution) else NotImplemented

    def __hash__(self) -> int:
        return equivalent_hash(self.measure)

    @property
    def density(self) -> sympy.Expr:
        """The density of the continuous part, as a sympy expression in `theta`.

        A constant too long for Python to print, past 4,300 digits, is left in terms of B(·,·), or else unevaluated.
        """
        formula = self.measure.density.formula(theta, lambda number: closed_form(number, PRINTABLE_BITS))
        too_long = (number for number in formula.atoms(sympy.Rational) if height(number) > PRINTABLE_BITS)
        return formula.xreplace({number: built(LongRational, [number]) for number in too_long})

    def _beta(self) -> Slab:
        if (slab := self.measure.beta) is None:
            raise NotABeta(f"{self} is not a single beta, so it has no shapes a and b; see its components")
        return slab

    @property
    def a(self) -> Exact:
        """The first shape of a single beta."""
        return given(self._beta().a, self._conditions())

    @property
    def b(self) -> Exact:
        """The second shape of a single beta."""
        return given(self._beta().b, self._conditions())

    @lazy
    def components(self) -> tuple[tuple[Exact, "Distribution"], ...]:
        """Pairs of weight and distribution: flat, in the order given, zero weights included."""
        needs = self._conditions()
        singles = (Distribution(Measure([(ONE, piece)], conditions=needs)) for _, piece in self.measure.parts)
        return tuple(zip((given(weight, needs) for weight in self.measure.weights()), singles, strict=True))

    def truncate(self, lo: Any, hi: Any) -> "Distribution":
        """The distribution given that lo ≤ θ ≤ hi."""
        start, stop = arguments.interval(arguments.probability(lo, "lo"), arguments.probability(hi, "hi"))
        clipped = self.measure.clipped(start, stop)
        if not clipped.live:
            raise InvalidInput(f"{self} has no mass from lo={start} to hi={stop}; choose an interval that has some")
        return Distribution(with_mass(clipped, "positive", "the mass from lo to hi"))

    def lambdify(self, name: str = "pdf", backend: str = "numpy") -> Callable[..., Any]:
        """A question as a function for "numpy" or "mpmath". It takes θ or p first, and free symbols by name."""
        return distribution_function(self, name, backend)

    def _function(self, name: str) -> Callable[..., Any]:
        return self.lambdify(name)

    def logpdf(self, x: Any) -> Answer:
        """The natural logarithm of `pdf`."""
        return self._ask("logpdf", x, lambda x: self.measure.pdf(x).log())

    def _bound(self, values: Bindings) -> "Distribution":
        return Distribution(bound_measure(self.measure, values)) if self.measure.symbols else self

    def _symbols(self) -> set[Any]:
        return self.measure.symbols if self.measure.conditions else set()

    def _conditions(self, name: str = "") -> Conditions:
        return support_conditions(self.measure) if name in EXTENT else self.measure.conditions

    def _ordinary(self, name: str, *points: Exact) -> list[Any]:
        if name == "mode":
            shapes = self.measure.slab.parameters if self.measure.slab else ()
            return [shape.expr > 1 for shape in shapes if shape.is_symbolic]
        if name in ("pmf", "ppf", "isf"):
            return []
        return [relation for x in points if x.is_symbolic for relation in (x.expr >= 0, x.expr <= 1)]

    def _pdf(self, x: Exact) -> Exact:
        return self.measure.pdf(x)

    def _pmf(self, x: Exact) -> Exact:
        return self.measure.pmf(x)

    def _cdf(self, x: Exact) -> Exact:
        known = quantiles.known_cdf(self.measure, x)
        return self.measure.cdf(x) if known is None else known

    def _sf(self, x: Exact) -> Exact:
        known = quantiles.known_cdf(self.measure, x)
        return self.measure.sf(x) if known is None else 1 - known

    def _ppf(self, p: Exact) -> Exact:
        return quantiles.quantile(self.measure, p)

    def _prob(self, lo: Exact, hi: Exact) -> Exact:
        if (known := regions.known_mass(self.measure, lo, hi)) is not None:
            return known
        if any(end.is_symbolic or quantiles.known_cdf(self.measure, end) is not None for end in (lo, hi)):
            return super()._prob(lo, hi)
        return self.measure.prob(lo, hi)

    def _support(self) -> Interval:
        return self.measure.breaks[0], self.measure.breaks[-1]

    def _across_gap(self, x: Exact) -> Exact | None:
        return across_gap(regions.highest_density(self.measure, ONE), x)

    def _mean(self, scale: Scale) -> Exact:
        return mean_on(self.measure, scale)

    def _var(self, scale: Scale) -> Exact:
        return var_on(self.measure, scale)

    def _mode(self, scale: Scale) -> Exact:
        return regions.mode(self.measure, scale)

    def _region(self, mass: Exact, scale: Scale) -> list[Interval]:
        return regions.highest_density(self.measure, mass, scale)

    def _runs(self, mass: Exact, scale: Scale) -> list[Interval]:
        return [(run.lo, run.hi) for run in regions.runs(self.measure, self._region(mass, scale))]

    def _draw(self, size: Any, generator: Generator, scale: Scale) -> Any:
        if not scale.is_affine and leans_high(self.measure):  # floats resolve 1 - θ only if that is what is drawn
            return rescaled(Scale(MIRROR).then(scale), draw(self.measure.mirrored, size, generator))
        return rescaled(scale, draw(self.measure, size, generator))

    def moment(self, k: Any) -> Exact:
        """E[θ^k], for a whole k ≥ 0."""
        order = arguments.count(k, "k")
        moment = self.measure.expect(lambda piece: piece.moment(order))
        return given(moment, self._conditions() | conditions_of(order))

    def predictive(self, n: Any) -> Predictive:
        """The number of heads in n more flips."""
        return Predictive(self.measure, arguments.count(n, "n"))


class NotABeta(InvalidInput, AttributeError):
    """So that `hasattr(distribution, "a")` tells whether it is a single beta."""


def checked(distribution: Any, name: str) -> Distribution:
    if not isinstance(distribution, Distribution):
        hint = "its .posterior" if hasattr(distribution, "posterior") else "one such as beta(1, 1) or point(0.5)"
        shown = type(distribution).__name__ if hasattr(distribution, "posterior") else reprlib.repr(distribution)
        raise InvalidInput(f"{name} is {shown}, not a Distribution; pass {hint}")
    return distribution
