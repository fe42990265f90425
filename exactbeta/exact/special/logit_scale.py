"""The substitution x = 1/(1 + e^-u), and Taylor series in u with bounds for their remainders.

In u the factors x^a and (1 - x)^b are analytic in a strip, whatever the shapes, so a singularity at 0 or 1
becomes a tail that panels of doubling width cross in a few steps.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, ctx

from exactbeta.errors import Undecided

ATTEMPTS = 200


class UnitPoint(NamedTuple):
    """x and y = 1 - x, each to its own relative accuracy."""

    x: arb
    y: arb

    def mirrored(self) -> "UnitPoint":
        return UnitPoint(self.y, self.x)


def logistic(u: arb) -> UnitPoint:
    if not u.is_finite():
        return UnitPoint(arb(1), arb(0)) if u > 0 else UnitPoint(arb(0), arb(1))
    odds = u.exp()
    y = 1 / (1 + odds)
    return UnitPoint(odds * y, y)


def logit(point: UnitPoint) -> arb:
    if point.x.is_zero() or point.y.is_zero():
        return arb.neg_inf() if point.x.is_zero() else arb.pos_inf()
    return (point.x / point.y).log()


def split(low: arb, high: arb, origin: float = 0.0) -> arb:
    """An exact point inside an interval of u: its middle, or twice as far out where the interval has no end."""
    if low.is_finite() and high.is_finite():
        return ((low + high) / 2).mid()
    if low.is_finite() or high.is_finite():
        end, direction = (low, 1) if low.is_finite() else (high, -1)
        return (end + direction * abs(end).max(arb(1))).mid()
    return arb(origin)


def cumulants(point: UnitPoint, half_width: arb) -> arb_series:
    """log(y + x e^w) - x w at w = half_width · t, as a series in t: K, the cumulants of a centred Bernoulli(x).

    It starts at t², and x and y can swap with w → -w. A step w in u adds y w - K to log x, and -x w - K to log y.
    """
    p, step = (point.y, -half_width) if point.y < point.x else (point.x, half_width)
    line = arb_series([0, step])
    return ((line.exp() - 1) * p + 1).log() - line * p


def cumulant_bound(point: UnitPoint, radius: arb) -> arb:
    """A bound for |K| on the complex disc |w| ≤ radius, or infinity.

    With p = min(x, y), K is log(1 + p (e^w - 1)) - p w, which -log(1 - p (e^w - 1)) - p w majorises.
    """
    p = point.x.min(point.y).abs_upper()
    reach = p * radius.expm1()
    return -(-reach).log1p() - p * radius if reach < 0.9 else arb.pos_inf()


def logistic_reach(point: UnitPoint, radius: arb) -> arb:
    """A bound for how far x moves on that disc, over x y. It is (e^w - 1) / (1 + x (e^w - 1)), and x and y can swap."""
    return radius.expm1() / (1 - point.x.min(point.y) * radius.expm1())


def plan(growth: Callable[[int], arb], most_terms: int) -> tuple[int, arb, int] | None:
    """Choose how many terms to take on a panel, and bound what is left out.

    `growth(ρ)` bounds log |f| on the disc of ρ half-widths, in units of the error that can be allowed. By Cauchy's
    estimate, the terms from n on add at most max |f| ρ^-n / (1 - 1/ρ) on the panel.
    Returns n, that bound and ρ, or None where the panel is too wide.
    """
    best: tuple[int, arb, int] | None = None
    for rho in (2, 4, 12):
        bound = growth(rho)
        if not bound < 10**9:
            break
        terms = math.ceil(max(float(bound), 0) / math.log(rho)) + 2
        if best and terms >= best[0]:
            break
        best = terms, bound, rho
    if best is None or best[0] > most_terms:
        return None
    terms, bound, rho = best
    return terms, 2 * bound.exp() / arb(rho) ** terms, rho


def over_panel(series: arb_poly) -> arb:
    """The integral of a series over -1 ≤ t ≤ 1."""
    primitive = series.integral()
    return primitive(arb(1)) - primitive(arb(-1))


def first_terms(count: int, expand: Callable[[], arb_series]) -> arb_poly:
    """Exactly so many terms of a series.

    FLINT cuts every series at a length that all threads share, so the length that comes out is checked. The
    enclosing `precision` restores the setting.
    """
    for _ in range(ATTEMPTS):
        ctx.cap = count
        if (series := expand()).prec >= count:
            return arb_poly(series.coeffs()[:count])
    raise Undecided("another thread keeps lowering flint.ctx.cap, so no series can be finished; ask when it has done")
