"""E[L] and E[L²] from the moment generating function M(s) = E[e^(sL)], by central differences.

With |h| ≤ H, the power series of sinh and cosh give, term by term,
|(M(h) - M(-h))/2h - E[L]| ≤ (h/H)² (M(H) + M(-H))/H, and |(M(h) - 2 + M(-h))/h² - E[L²]| ≤ (h/H)² (M(H) + M(-H))/H².
"""

from collections.abc import Callable

from flint import arb, ctx

from exactbeta.exact.decide import enclose
from exactbeta.exact.graph import Node
from exactbeta.exact.inspection import real
from exactbeta.exact.number import Exact


class LogMoment(Node):
    """The moment of order 1 or 2, where the generating function is finite from -reach to reach."""

    def __init__(self, generating: Callable[[Exact], Exact], order: int, reach: Exact) -> None:
        self.generating, self.order, self.reach = generating, order, reach
        self.positive = order == 2
        self._bound = generating(reach) + generating(-reach)
        self.ceiling = min(getattr(real(self._bound), "ceiling", self.ceiling), 2**13) // 2

    def ball(self) -> arb:
        halvings = ctx.prec // 2 + 8
        step = self.reach / 2**halvings
        ahead, behind = self.generating(step), self.generating(-step)
        estimate = (ahead - behind) / (2 * step) if self.order == 1 else (ahead - 2 + behind) / step**2
        error = enclose(real(self._bound / self.reach**self.order / 4**halvings), 64)
        return enclose(real(estimate), ctx.prec + self.order * halvings + 24) + arb(0, error.abs_upper())
