"""The number of heads in further flips."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy
from numpy.random import Generator

from exactbeta.exact import INFINITY, Bindings, Conditions, Exact, conditions_of, free_symbols, read
from exactbeta.floats import draw, rescaled
from exactbeta.lazy import lazy
from exactbeta.measure import (
    HeadCount,
    Interval,
    LikelyCounts,
    Measure,
    Scale,
    equivalent,
    equivalent_hash,
    mean_on,
    support_conditions,
    var_on,
)
from exactbeta.model import arguments
from exactbeta.model.lambdify import predictive_function
from exactbeta.model.prior_names import call_name
from exactbeta.model.quantity import EXTENT, Answer
from exactbeta.model.substitution import bound_measure, put
from exactbeta.model.transform import Transformable


@dataclass(frozen=True, eq=False, repr=False)
class Predictive(Transformable):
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
        return super()._function(name) if name == "prob" else predictive_function(self, name)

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

    @property
    def _has_pdf(self) -> bool:
        return False

    @lazy
    def _likely(self) -> LikelyCounts:
        return LikelyCounts(self._head_count)

    def _support(self) -> Interval:
        return self._head_count.support()

    def _across_gap(self, k: Exact) -> Exact | None:
        possible = self._likely.possible
        following = bisect_right(possible, int(k))
        return Exact(possible[following]) if following < len(possible) else None

    def _mean(self, scale: Scale) -> Exact:
        return scale.mean(self._head_count.mean()) if scale.is_affine else mean_on(self._likely.table, scale)

    def _var(self, scale: Scale) -> Exact:
        return scale.var(self._head_count.var()) if scale.is_affine else var_on(self._likely.table, scale)

    def _mode(self, scale: Scale) -> Exact:
        return self._likely.mode()

    def _region(self, mass: Exact, scale: Scale) -> list[Interval]:
        return self._likely.region(mass)

    def _runs(self, mass: Exact, scale: Scale) -> list[Interval]:
        runs = self._region(mass, scale)
        return [(runs[0][0], runs[-1][1])] if len(self._likely.possible) == 2 else runs  # no mass lies between those

    def _draw(self, size: Any, generator: Generator, scale: Scale) -> Any:
        flips = int(arguments.numeric(self.flips, "n"))
        return rescaled(scale, np.asarray(generator.binomial(flips, draw(self.measure, size, generator))))
