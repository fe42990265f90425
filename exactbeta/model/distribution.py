"""`Distribution`, the type of every prior and posterior."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, theta
from exactbeta.exact.tools import HALF, ONE, closed_form, same
from exactbeta.lazy import lazy
from exactbeta.model import arguments, quantiles, regions
from exactbeta.model.binding import Bindings, bound_measure
from exactbeta.model.equivalence import equivalent, equivalent_hash
from exactbeta.model.measure import Measure
from exactbeta.model.names import describe
from exactbeta.model.pieces import Slab
from exactbeta.model.predictive import Predictive
from exactbeta.model.questions import Answer, Quantity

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
        return describe(self.measure)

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
        return self.measure.density(theta, lambda number: closed_form(number, PRINTABLE_BITS))

    def _beta(self) -> Slab:
        slab = self.measure.single
        if not (isinstance(slab, Slab) and slab.is_plain):
            raise NotABeta(f"{self} is not a single beta, so it has no shapes a and b; see its components")
        return slab

    @property
    def a(self) -> Exact:
        """The first shape of a single beta."""
        return self._beta().a

    @property
    def b(self) -> Exact:
        """The second shape of a single beta."""
        return self._beta().b

    @lazy
    def components(self) -> tuple[tuple[Exact, "Distribution"], ...]:
        """Pairs of weight and distribution: flat, in the order given, zero weights included."""
        singles = (Distribution(Measure([(ONE, piece)])) for _, piece in self.measure.parts)
        return tuple(zip(self.measure.weights(), singles, strict=True))

    def truncate(self, lo: Any, hi: Any) -> "Distribution":
        """The distribution given that lo ≤ θ ≤ hi."""
        start, stop = arguments.interval(arguments.probability(lo, "lo"), arguments.probability(hi, "hi"))
        clipped = self.measure.clipped(start, stop)
        if not clipped.live:
            raise InvalidInput(f"{self} has no mass from lo={start} to hi={stop}; choose an interval that has some")
        return Distribution(clipped)

    def support(self) -> tuple[Exact, Exact]:
        """The lowest and the highest possible value."""
        return self.measure.breaks[0], self.measure.breaks[-1]

    def lambdify(self, name: str = "pdf", backend: str = "numpy") -> Callable[..., Any]:
        """A question as a function for "numpy" or "mpmath". It takes θ or p first, and free symbols by name."""
        from exactbeta.model.functions import distribution_function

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
        for ends, share in self._last_hdi[:]:
            if same(ends, (lo, hi)):
                return share
        if any(end.is_symbolic or quantiles.known_cdf(self.measure, end) is not None for end in (lo, hi)):
            return super()._prob(lo, hi)
        return self.measure.prob(lo, hi)

    def mean(self) -> Exact:
        """E[θ], which is also the chance that the next flip is heads."""
        return self.measure.mean

    def var(self) -> Exact:
        """E[θ²] - E[θ]²."""
        return self.measure.var

    def std(self) -> Exact:
        """The square root of the variance."""
        return self.measure.var**HALF

    def moment(self, k: Any) -> Exact:
        """E[θ^k], for a whole k ≥ 0."""
        order = arguments.count(k, "k")
        return self.measure.expect(lambda piece: piece.moment(order))

    def mode(self) -> Exact:
        """The most likely value: the heaviest atom, or else the highest peak. Raises where it is not unique.

        For symbolic shapes this is (a - 1)/(a + b - 2), the peak for shapes above 1; its `subs` is right for any.
        """
        return self._formula(regions.mode(self.measure), "mode")

    def hdr(self, mass: Any = 0.95) -> tuple[tuple[Exact, Exact], ...]:
        """The highest-density region, as (lo, hi) pairs. An atom counts as densest and appears as (x, x).

        >>> import exactbeta as eb
        >>> [(f"{lo:.3f}", f"{hi:.3f}") for lo, hi in eb.beta("1/2", "1/2").hdr(0.95)]
        [('0.000', '0.461'), ('0.539', '1.000')]
        """
        share = arguments.mass(arguments.numeric(mass, "mass"))
        region = tuple(regions.highest_density(self.measure, share))
        if len(region) == 1 and not self.measure.atoms[0]:
            self._last_hdi[:] = [(region[0], share)]
        return region

    @lazy
    def _last_hdi(self) -> list[tuple[regions.Interval, Exact]]:
        """Kept so that `prob` gives back its mass exactly, which digits alone could never prove."""
        return []

    def hdi(self, mass: Any = 0.95) -> tuple[Exact, Exact]:
        """The highest-density interval. Raises where the region is in several pieces; `hdr` gives those."""
        region = self.hdr(mass)
        if len(region) > 1:
            raise InvalidInput(
                f"the highest-density region of {self} is in {len(region):,} pieces; ask for hdr({mass})"
            )
        return region[0]

    def rvs(self, size: Any = None, *, rng: Any = None) -> Any:
        """Random draws as floats. `rng` is a seed or a NumPy `Generator`."""
        from exactbeta.model.sampling import draw

        return draw(self, size, rng)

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
