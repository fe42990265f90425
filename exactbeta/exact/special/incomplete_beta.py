"""Balls for the regularised incomplete beta function, at any size of shapes.

Arb's own `beta_lower` is slow for whole shapes in the thousands and fails for very large ones, so the smaller
tail is summed as a positive series where that is short, and integrated on panels where it is not.
"""

import math
from functools import partial

from flint import acb, arb, arb_series, ctx, fmpq

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.graph import precision
from exactbeta.exact.special.balls import log_beta, magnitude
from exactbeta.exact.special.logit_scale import (
    UnitPoint,
    cumulant_bound,
    cumulants,
    first_terms,
    logistic,
    logit,
    over_panel,
    plan,
)
from exactbeta.exact.special.series import Terms

SERIES_WORK = 2e12  # terms times bits to the power 1.5: a few seconds
_LONGER, _SHORTER = 10.0**limits.SHAPE_EXPONENT, 10.0**limits.SMALLER_SHAPE_EXPONENT
PANEL_BITS = limits.INTEGRAL_DIGITS * math.log2(10) + 700


def is_upper(a: arb, b: arb, point: UnitPoint) -> bool:
    """Whether the tail above the point is the one to compute (DLMF 8.17.22 converges fastest on that side)."""
    return (point.x * (b + 1)).mid() > (point.y * (a + 1)).mid()


def check_shapes(a: arb, b: arb) -> None:
    """Extreme shapes cost as many bits as their exponents have, at every step of a search."""
    if a + b > 3 * _LONGER or a.min(b) > 1.5 * _SHORTER or 0 < a < 0.5 / _LONGER or 0 < b < 0.5 / _LONGER:
        raise TooLarge(
            f"tails, quantiles and regions need shapes within 1e±{limits.SHAPE_EXPONENT}, and one of them "
            f"at most 1e{limits.SMALLER_SHAPE_EXPONENT}; ask for the mean and std instead"
        )


def tails(a: arb, b: arb, point: UnitPoint, log_b: arb | None = None) -> tuple[arb, arb]:
    """I_x(a, b) and 1 - I_x(a, b). `log_b` is log B(a, b), for a caller that has it."""
    if point.x.is_zero() or point.y.is_zero():
        return point.x, point.y
    if not (point.x > 0 and point.y > 0 and a > 0 and b > 0):
        return arb(0.5, 0.5), arb(0.5, 0.5)
    if ctx.prec > 2 * PANEL_BITS:  # the gamma functions in the front would take seconds, so refuse before those
        budget = SERIES_WORK / ctx.prec**1.5
        if not (series_terms(a, b, point.x, ctx.prec, budget) or series_terms(b, a, point.y, ctx.prec, budget)):
            raise _too_many_digits()
    front = (a * point.x.log() + b * point.y.log() - (log_beta(a, b) if log_b is None else log_b)).exp()
    if is_upper(a, b, point):
        above = _lower(b, a, point.mirrored(), front)
        return 1 - above, above
    below = _lower(a, b, point, front)
    return below, 1 - below


def _lower(a: arb, b: arb, point: UnitPoint, front: arb) -> arb:
    """The lower tail, given front = x^a y^b / B(a, b)."""
    bits = max(ctx.prec - magnitude(a + b) - 4, 16)  # the rest was lost in the logarithms of the front
    # The series is used for as many terms as take the time of the panels.
    budget = bits**1.9 / 1.5 + 20 * bits if bits <= PANEL_BITS else SERIES_WORK / bits**1.5
    terms = series_terms(a, b, point.x, bits, budget)
    # Near x = 1 the other tail has the shorter series, and subtracting it is fine unless this one is tiny.
    if (not terms or terms > 2 * bits) and a > b and front / a > arb(2) ** -(16 if terms else bits // 16 + 16):
        others = series_terms(b, a, point.y, bits + 12, terms or budget)
        if others and others < (terms or math.inf):
            return 1 - front * _series(b, a, point.y, others)
    if terms:
        return front * _series(a, b, point.x, terms)
    if bits > PANEL_BITS:
        raise _too_many_digits()
    return front * _marched(a, b, point, bits)


def _too_many_digits() -> TooLarge:
    return TooLarge(f"this tail's series is too long for so many digits; ask for fewer, or {limits.INTEGRAL_DIGITS}")


def _series(a: arb, b: arb, x: arb, terms: int) -> arb:
    """DLMF 8.17.8. Arb bounds the terms that are left out."""
    return acb(x).hypgeom([a + b, 1], [a + 1], n=terms).real / a


def exact_series(a: fmpq, b: fmpq, x: fmpq) -> arb | None:
    """The same series by binary splitting, which is far quicker to many digits; None where it would be too long."""
    each = (a + b).height_bits() + a.height_bits() + x.height_bits() + 40
    terms = series_terms(arb(a), arb(b), arb(x), ctx.prec, 10**8 / each) if each < 400 else None
    if terms is None:
        return None
    last, denominator, before = Terms((a + b,), (a + 1,), x).split(terms)
    # The ratios move monotonically towards x, so the rest is under a geometric series.
    rest = arb(last) / (1 - max(x, x * (a + b + terms) / (a + 1 + terms)))
    return (before + arb(0, rest.abs_upper())) / denominator / a


def series_terms(a: arb, b: arb, x: arb, bits: int, budget: float) -> int | None:
    """Estimate the terms that the series needs. The k-th ratio of terms is (a + b + k) x / (a + 1 + k)."""
    # Arb bounds the rest as if b - 1 were positive, so the estimate does too.
    start, rise = (min(float(size), 1e300) for size in (a + 0.5, abs(b - 1)))
    log_x, floor = max(float(x.log()), -1e9), bits * math.log(2) + 4

    def enough(n: float) -> bool:
        """The sum of the logarithms of the first n ratios is close to this integral of them."""
        log_ratio = log_x + math.log1p(rise / (start + n))
        bulge = (start + rise) * math.log1p(n / (start + rise)) - start * math.log1p(n / start)
        return log_ratio < 0 and n * log_ratio + bulge < -floor

    low, high = 0.0, 8.0
    while not enough(high):
        if high > budget:
            return None
        low, high = high, 2 * high
    for _ in range(3):
        middle = (low + high) / 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return int(high) + 2


def _marched(a: arb, b: arb, start: UnitPoint, bits: int) -> arb:
    """Integrate x^a y^b over u = logit x, leftwards from the start, in units of its value there."""
    origin, height = logit(start), a * start.x.log() + b * start.y.log()

    def relative(point: UnitPoint) -> tuple[arb, arb]:
        return a * point.x.log() + b * point.y.log() - height, a * point.y - b * point.x

    scale = (1 / (abs(relative(start)[1]) + ((a + b) * start.x * start.y).sqrt() + 1)).mid()
    log_tolerance = scale.log() - bits * arb(2).log()
    area, travelled, half_width = arb(0), arb(0), 2 * scale
    with precision(ctx.prec):
        for _ in range(400 + 4 * bits):
            centre = logistic(origin - travelled - half_width)
            level, slope = relative(centre)
            fixed = level + (2 * half_width).log() - log_tolerance
            growth = partial(_growth, fixed, abs(slope), a + b, centre, half_width)
            chosen = plan(growth, bits // 2 + 16)  # longer series lose bits to cancellation
            if chosen is None:
                half_width = (half_width / 2).mid()
                continue
            series = first_terms(chosen[0], partial(_integrand, level, slope, a + b, centre, half_width))
            area += over_panel(series) * half_width + arb(0, (chosen[1] * log_tolerance.exp()).abs_upper())
            travelled += 2 * half_width
            half_width = (half_width * 1.5).mid()
            # The logarithm is concave, so the tail lies under its tangent.
            level, slope = relative(logistic(origin - travelled))
            if slope > 0 and level - slope.log() < log_tolerance:
                return area + arb(0, (level.exp() / slope).abs_upper())
    return arb.nan()


def _integrand(level: arb, slope: arb, weight: arb, centre: UnitPoint, half_width: arb) -> arb_series:
    return (arb_series([level, slope * half_width]) - cumulants(centre, half_width) * weight).exp()


def _growth(level: arb, slope: arb, weight: arb, centre: UnitPoint, half_width: arb, rho: int) -> arb:
    return level + slope * rho * half_width + weight * cumulant_bound(centre, rho * half_width)
