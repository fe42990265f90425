"""What every kind of random quantity shares: scalars get exact answers, and arrays get floats."""

from collections.abc import Callable
from typing import Any

from exactbeta.exact import Exact, read
from exactbeta.lazy import lazy
from exactbeta.model import arguments

Answer = Any
"""An `Exact` for a scalar or a symbol; a float64 array for an array or a list."""


class Quantity:
    """A random quantity with a CDF. A subclass gives the exact `_cdf`, `_sf` and `_ppf`, and a float `_function`."""

    def _cdf(self, x: Exact) -> Exact:
        raise NotImplementedError

    def _sf(self, x: Exact) -> Exact:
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
        return exact(arguments.probability(value, "p") if name in ("ppf", "isf") else read(value, "x"))

    def cdf(self, x: Any) -> Answer:
        """The probability of a value at or below x."""
        return self._ask("cdf", x, self._cdf)

    def sf(self, x: Any) -> Answer:
        """The probability of a value above x. It keeps its digits where 1 - cdf(x) is tiny."""
        return self._ask("sf", x, self._sf)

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
        tail = (
            (1 - arguments.probabilities(mass, "mass")) / 2
            if arguments.is_array(mass)
            else (1 - arguments.probability(mass, "mass")) / 2
        )
        return self.ppf(tail), self.isf(tail)
