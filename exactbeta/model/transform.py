"""A quantity on another scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sympy
from numpy.random import Generator

from exactbeta.errors import InvalidInput, NoClosedForm
from exactbeta.exact import ONE, ZERO, Exact, binary, is_infinite
from exactbeta.floats import Floats, each
from exactbeta.lazy import lazy
from exactbeta.measure import Interval, Scale
from exactbeta.model import arguments
from exactbeta.model.parse_scale import read_formula, read_scale
from exactbeta.model.quantity import Quantity

ROUNDING_EFFECT = 2e-10  # the most that an answer may move, relatively, when its point is rounded the other way
OPPOSITES = {"cdf": "sf", "sf": "cdf", "ppf": "isf", "isf": "ppf"}


class Transformable(Quantity):
    def transform(self, expr: Any) -> "Transform":
        """The quantity `expr`, where `theta` stands for this one: (αθ + β)/(γθ + δ), or its logarithm.

        It must have no pole inside the support. The mean, the mode and the HDI are those on the new scale.

        >>> from exactbeta import beta, theta
        >>> odds = beta(4, 6).transform(theta / (1 - theta))
        >>> odds.mean(), odds.mode(), odds.cdf(1)
        (4/5, 3/7, 191/256)
        """
        if self._symbols():
            raise NoClosedForm(f"a transform of {self} needs numbers in place of the symbols")
        formula = read_formula(expr)
        return self._transformed(read_scale(formula, self), formula)

    def _transformed(self, scale: Scale, formula: sympy.Expr) -> "Transform":
        return Transform(self, scale, formula)


@dataclass(frozen=True, repr=False)
class Transform(Transformable):
    """A distribution, a predictive or a contrast on another scale. Their `transform` builds it."""

    source: Quantity
    scale: Scale
    expr: sympy.Expr

    def __repr__(self) -> str:
        return f"{self.source}.transform({self.expr})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Transform, (self.source, self.scale, self.expr)

    def _transformed(self, scale: Scale, formula: sympy.Expr) -> "Transform":
        (stand_in,) = formula.free_symbols
        return Transform(self.source, self.scale.then(scale), formula.xreplace({stand_in: self.expr}))

    @lazy
    def _ends(self) -> Interval:
        return self.scale.image(*self.source.support())

    def _support(self) -> Interval:
        return self._ends

    def _point(self, value: Any, name: str) -> Exact:
        return arguments.numeric(value, name)

    def _is_outside(self, w: Exact) -> bool:
        return is_infinite(w) or not self._ends[0] <= w <= self._ends[1]

    def _preimage(self, w: Exact) -> Exact:
        """Of w, or of the nearer end of the support where w is past it."""
        first, last = self.source.support()[:: 1 if self.scale.rises else -1]
        return first if w <= self._ends[0] else last if w >= self._ends[1] else self.scale.inverse_at(w)

    @property
    def _has_pdf(self) -> bool:
        return self.source._has_pdf

    def _pdf(self, w: Exact) -> Exact:
        if self._is_outside(w):
            return ZERO
        x = self._preimage(w)
        return self.source._height_at_infinity(self.scale) if is_infinite(x) else self.source._height(x, self.scale)

    def _pmf(self, w: Exact) -> Exact:
        return ZERO if self._is_outside(w) else self.source._pmf(self._preimage(w))

    def _cdf(self, w: Exact) -> Exact:
        if w < self._ends[0]:
            return ZERO
        x = self._preimage(w)
        return self.source._cdf(x) if self.scale.rises else self.source._sf(x) + self.source._pmf(x)

    def _sf(self, w: Exact) -> Exact:
        if w < self._ends[0]:
            return ONE
        x = self._preimage(w)
        return self.source._sf(x) if self.scale.rises else self.source._cdf(x) - self.source._pmf(x)

    def _prob(self, lo: Exact, hi: Exact) -> Exact:
        if hi < self._ends[0] or self._ends[1] < lo:
            return ZERO
        ends = self._preimage(lo), self._preimage(hi)
        return self.source._prob(*ends[:: 1 if self.scale.rises else -1])

    def _ppf(self, p: Exact) -> Exact:
        """On a falling scale this is the greatest x with P(X ≥ x) ≥ p, which is the far side of any gap."""
        if self.scale.rises:
            return self.scale.at(self.source._ppf(arguments.numeric(p, "p")))
        x = self.source._ppf(1 - arguments.numeric(p, "p"))
        beyond = self.source._across_gap(x)
        return self.scale.at(beyond if beyond is not None and self.source._sf(x) == p else x)

    def _on_floats(self, name: str) -> Callable[..., Floats] | None:
        """The source's route, between points that are moved exactly and then rounded."""
        quick = self.source._on_floats(name if self.scale.rises else OPPOSITES.get(name, name))
        if quick is None or name in ("ppf", "isf"):
            return quick and partial(self._float_quantiles, quick)

        def answers(*points: Floats) -> Floats:
            places = [each(lambda w: self._preimage(Exact(w)), w) for w in points]
            rising = places[:: 1 if self.scale.rises else -1]
            values, beside = quick(*rising), quick(*map(np.nextafter, rising, (-np.inf, np.inf)))
            values[~(np.abs(beside - values) <= ROUNDING_EFFECT * values)] = np.nan
            for w in points:  # past an end there is no preimage
                values[~((float(self._ends[0]) < w) & (w < float(self._ends[1])))] = np.nan
            if name == "pdf":
                values *= each(lambda x: self.scale.jacobian(binary(x)), np.where(np.isnan(values), np.nan, places[0]))
            return values

        return answers

    def _float_quantiles(self, quick: Callable[..., Floats], p: Floats) -> Floats:
        x = quick(p)
        return each(lambda x: self.scale.at(binary(x)), np.where(np.isfinite(x), x, np.nan))

    def _mean(self, scale: Scale) -> Exact:
        return self.source._mean(self.scale.then(scale))

    def _var(self, scale: Scale) -> Exact:
        return self.source._var(self.scale.then(scale))

    def _mode(self, scale: Scale) -> Exact:
        try:
            return self.scale.at(self.source._mode(self.scale.then(scale)))
        except InvalidInput as error:
            raise InvalidInput(f"with values as they are before the transform, {error}") from None

    def _region(self, mass: Exact, scale: Scale) -> list[Interval]:
        return images(self.scale, self.source._region(mass, self.scale.then(scale)))

    def _runs(self, mass: Exact, scale: Scale) -> list[Interval]:
        return images(self.scale, self.source._runs(mass, self.scale.then(scale)))

    def _draw(self, size: Any, generator: Generator, scale: Scale) -> Any:
        return self.source._draw(size, generator, self.scale.then(scale))


def images(scale: Scale, intervals: Sequence[Interval]) -> list[Interval]:
    """The intervals on the new scale, still in increasing order."""
    return [scale.image(*interval) for interval in intervals[:: 1 if scale.rises else -1]]
