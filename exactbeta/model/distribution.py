"""`Distribution`, the type of every prior and posterior."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from exactbeta.errors import InvalidInput
from exactbeta.exact import HALF, ONE, Bindings, Conditions, Exact, closed_form, conditions_of, given, theta
from exactbeta.floats import draw
from exactbeta.lazy import lazy
from exactbeta.measure import (
    Measure,
    Slab,
    equivalent,
    equivalent_hash,
    quantiles,
    regions,
    support_conditions,
    with_mass,
)
from exactbeta.model import arguments
from exactbeta.model.lambdify import distribution_function
from exactbeta.model.predictive import Predictive
from exactbeta.model.prior_names import call_name
from exactbeta.model.quantity import EXTENT, Answer, Quantity
from exactbeta.model.substitution import bound_measure

PRINTABLE_BITS = 14_000


@dataclass(frozen=True, eq=False, repr=False)
class Distribution(Quantity):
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

        A constant too long for Python to print, past 4,300 digits, is left in terms of B(·,·).
        """
        return self.measure.density.formula(theta, lambda number: closed_form(number, PRINTABLE_BITS))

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

    def support(self) -> tuple[Exact, Exact]:
        """The lowest and the highest possible value."""
        needs = self._conditions("support")
        return given(self.measure.breaks[0], needs), given(self.measure.breaks[-1], needs)

    def lambdify(self, name: str = "pdf", backend: str = "numpy") -> Callable[..., Any]:
        """A question as a function for "numpy" or "mpmath". It takes θ or p first, and free symbols by name."""
        return distribution_function(self, name, backend)

    def _function(self, name: str) -> Callable[..., Any]:
        return self.lambdify(name)

    def pdf(self, x: Any) -> Answer:
        """The density of the continuous part at x."""
        return self._ask("pdf", x, self.measure.pdf)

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

    def mean(self) -> Exact:
        """E[θ], which is also the chance that the next flip is heads."""
        return given(self.measure.mean, self._conditions())

    def var(self) -> Exact:
        """E[θ²] - E[θ]²."""
        return given(self.measure.var, self._conditions())

    def std(self) -> Exact:
        """The square root of the variance."""
        return given(self.measure.var**HALF, self._conditions())

    def moment(self, k: Any) -> Exact:
        """E[θ^k], for a whole k ≥ 0."""
        order = arguments.count(k, "k")
        moment = self.measure.expect(lambda piece: piece.moment(order))
        return given(moment, self._conditions() | conditions_of(order))

    def mode(self) -> Exact:
        """The most likely value: the heaviest atom in the 95% region, or else the highest peak. Raises if not unique.

        For symbolic shapes this is (a - 1)/(a + b - 2), the peak for shapes above 1; its `subs` is right for any.
        """
        return self._answer("mode", regions.mode(self.measure))

    def hdr(self, mass: Any = 0.95) -> tuple[tuple[Exact, Exact], ...]:
        """The highest-density region, as (lo, hi) pairs. An atom that stands alone appears as (x, x).

        >>> import exactbeta as eb
        >>> [(f"{lo:.3f}", f"{hi:.3f}") for lo, hi in eb.beta("1/2", "1/2").hdr(0.95)]
        [('0.000', '0.461'), ('0.539', '1.000')]
        """
        share = arguments.mass(arguments.numeric(mass, "mass"))
        return tuple(regions.highest_density(self.measure, share))

    def hdi(self, mass: Any = 0.95) -> tuple[Exact, Exact]:
        """The highest-density interval; a run of neighbouring atoms is one. Raises where there are several."""
        runs = regions.runs(self.measure, self.hdr(mass))
        if len(runs) > 1:
            raise InvalidInput(f"the highest-density region of {self} is in {len(runs):,} pieces; ask for hdr({mass})")
        return runs[0].lo, runs[0].hi

    def rvs(self, size: Any = None, *, rng: Any = None) -> Any:
        """Random draws as floats. `rng` is a seed or a NumPy `Generator`."""
        return draw(self.measure, size, rng)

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
