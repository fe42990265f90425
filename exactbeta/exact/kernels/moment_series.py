"""E[S] and E[S²] for a power series S in a difference, from the moments of its two independent sides.

W = (X - Y - centre)/radius lies within [-1, 1]. Where the coefficients of S are at most 2ρ^n in size, those of S and S²
are at most 4nρ^n, so the terms from N on add at most 4Nρ^N/(1 - ρ)².
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.graph import Node, precision
from exactbeta.exact.inspection import ball, rough
from exactbeta.exact.number import Exact


class ScaledDifference(NamedTuple):
    """W. The sides give E[X^n] and E[Y^n], for X and Y within [0, 1]."""

    first: Callable[[Exact], Exact]
    second: Callable[[Exact], Exact]
    centre: Exact
    radius: Exact

    def moments(self, count: int) -> list[arb]:
        """Generating functions multiply."""
        factorials, unit = [arb.fac_ui(n) for n in range(count)], 1 / ball(self.radius)
        product = arb_poly([(-ball(self.centre) * unit) ** n / factorial for n, factorial in enumerate(factorials)])
        for side, scale in ((self.first, unit), (self.second, -unit)):
            terms = [ball(side(Exact(n))) * scale**n / factorial for n, factorial in enumerate(factorials)]
            product = (product * arb_poly(terms)).truncate(count)
        return [product[n] * factorial for n, factorial in enumerate(factorials)]


class SeriesMoment(Node):
    """Of order 1 or 2. S is 1/(1 + rW) - 1 for one rate r, or log((1 + rW)/(1 + sW)) for two; ρ is the largest."""

    def __init__(self, w: ScaledDifference, rates: tuple[Exact, ...], order: int) -> None:
        self.w, self.rates, self.order, self.positive = w, rates, order, order == 2
        self.rho = max(map(abs, rates))
        self._terms(100)

    def _terms(self, bits: int) -> int:
        gain = -math.log2(max(rough(self.rho), 2.0**-100))
        if bits + 32 > gain * limits.SERIES_TERMS:
            raise TooLarge("the pole is too close to the support for so many digits of a moment; ask for median()")
        return math.ceil((bits + 32) / gain) + 2

    def _series(self, count: int) -> arb_poly:
        first, *others = (-ball(rate) for rate in self.rates)
        if not others:
            return arb_poly([0, *(first**n for n in range(1, count))])
        return arb_poly([0, *((others[0] ** n - first**n) / n for n in range(1, count))])

    def ball(self) -> arb:
        count = self._terms(ctx.prec)
        lost = math.ceil(count * math.log2(3 / rough(self.w.radius)))  # to cancellation among the moments
        with precision(ctx.prec + lost + 32):
            series, rho = self._series(count) ** self.order, ball(self.rho)
            rest = 4 * count * rho**count / (1 - rho) ** 2
            return sum((series[n] * moment for n, moment in enumerate(self.w.moments(count))), arb(0, rest.abs_upper()))
