"""The number of heads in further flips."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from exactbeta.exact import HALF, INFINITY, Bindings, Conditions, Exact, conditions_of, free_symbols, given, read
from exactbeta.lazy import lazy
from exactbeta.measure import HeadCount, Measure, equivalent, equivalent_hash, support_conditions
from exactbeta.model import arguments
from exactbeta.model.lambdify import predictive_function
from exactbeta.model.prior_names import call_name
from exactbeta.model.quantity import EXTENT, Answer, Quantity, exactly_on_arrays
from exactbeta.model.substitution import bound_measure, put


@dataclass(frozen=True, eq=False, repr=False)
class Predictive(Quantity):
    """The number of heads K in n more flips: P(K = k) = C(n, k) E[θ^k (1-θ)^(n-k)].

    >>> import exactbeta as eb
    >>> heads = eb.beta(3, 3).predictive(4)
    >>> heads.pmf(1), heads.cdf(1), heads.mean(), heads.interval(0.5)
    (5/21, 5/14, 2, (1, 3))
    """

    measure: Measure
    flips: Exact

    @property
    def n(self) -> Any:
        """The number of flips: an int, or a sympy expression."""
        return self.flips.expr if self.flips.is_symbolic else int(self.flips)

    def __repr__(self) -> str:
        return f"{call_name(self.measure)}.predictive({self.flips})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Predictive, (self.measure, self.flips)

    def _function(self, name: str) -> Callable[..., Any]:
        return exactly_on_arrays(self.prob, "lo", "hi") if name == "prob" else predictive_function(self, name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Predictive):
            return NotImplemented
        return self.flips == other.flips and equivalent(self.measure, other.measure)

    def __hash__(self) -> int:
        return hash((self.flips, equivalent_hash(self.measure)))

    def _bound(self, values: Bindings) -> "Predictive":
        measure = bound_measure(self.measure, values) if self.measure.symbols else self.measure
        return Predictive(measure, put(self.flips, values, arguments.count, "n"))

    def _point(self, value: Any, name: str) -> Exact:
        return read(value, name, whole=not isinstance(value, str))

    def _symbols(self) -> set[Any]:
        return self.measure.symbols | free_symbols([self.flips]) if self._conditions() else set()

    def _conditions(self, name: str = "") -> Conditions:
        of_theta = support_conditions(self.measure) if name in EXTENT else self.measure.conditions
        return of_theta | conditions_of(self.flips)

    def _ordinary(self, name: str, *points: Exact) -> list[Any]:
        counts = [k.expr for k in points if k.is_symbolic or (self.flips.is_symbolic and 0 < k < INFINITY)]
        whole = [sympy.Contains(k, sympy.S.Integers) for k in counts if k.free_symbols]
        return [*whole, *(k >= 0 for k in counts), *(k <= self.flips.expr for k in counts)]

    def pmf(self, k: Any) -> Answer:
        """The probability of exactly k heads."""
        return super().pmf(k)

    @lazy
    def _head_count(self) -> HeadCount:
        return HeadCount(self.measure, self.flips)

    def _pmf(self, k: Exact) -> Exact:
        return self._head_count.pmf(k)

    def _cdf(self, x: Exact) -> Exact:
        return self._head_count.tail(x, upper=False)

    def _sf(self, x: Exact) -> Exact:
        return self._head_count.tail(x, upper=True)

    def _ppf(self, p: Exact) -> Exact:
        return self._head_count.quantile(p)

    def mean(self) -> Exact:
        """n E[θ]."""
        return given(self._head_count.mean(), self._conditions())

    def var(self) -> Exact:
        """n E[θ(1-θ)] + n² Var θ."""
        return given(self._head_count.var(), self._conditions())

    def std(self) -> Exact:
        """The square root of the variance."""
        return given(self.var() ** HALF, self._conditions())
