"""Balls for the regularised incomplete beta function, at any size of shapes.

Arb's own `beta_lower` is slow for whole shapes in the thousands and fails for very large ones, so the smaller
tail is summed as a positive series where that is short, and integrated on panels where it is not.
"""

import math

from flint import acb, arb, arb_series, ctx

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.algebra import log_beta, magnitude
from exactbeta.exact.logit import Point, bend, bend_bound, logistic, logit, over_panel, plan, take_terms, terms_for
from exactbeta.exact.nodes import precision

SERIES_WORK = 2e11  # terms times bits


def is_upper(a: arb, b: arb, point: Point) -> bool:
    """Whether the tail above the point is the one to compute (DLMF 8.17.22 converges fastest on that side)."""
    return (point.x * (b + 1)).mid() > (point.y * (a + 1)).mid()


def tails(a: arb, b: arb, point: Point, log_b: arb | None = None) -> tuple[arb, arb]:
    """I_x(a, b) and 1 - I_x(a, b). `log_b` is log B(a, b), for a caller that has it."""
    if point.x.is_zero() or point.y.is_zero():
        return point.x, point.y
    if not (point.x > 0 and point.y > 0 and a > 0 and b > 0):
        return arb(0.5, 0.5), arb(0.5, 0.5)
    front = (a * point.x.log() + b * point.y.log() - (log_beta(a, b) if log_b is None else log_b)).exp()
    if is_upper(a, b, point):
        above = _lower(b, a, point.mirrored(), front)
        return 1 - above, above
    below = _lower(a, b, point, front)
    return below, 1 - below


def _lower(a: arb, b: arb, point: Point, front: arb) -> arb:
    """The lower tail, given front = x^a y^b / B(a, b)."""
    bits = ctx.prec
    budget = min(24 * bits + bits**2 / 30, SERIES_WORK / bits)
    if terms := _terms(a, b, point.x, budget):
        return front * _series(a, b, point.x, terms)
    # Near x = 1 the other tail has the short series, and subtracting it is fine unless this one is tiny.
    if front / a > arb(2) ** -(bits // 8 + 8) and (terms := _terms(b, a, point.y, budget)):
        return 1 - front * _series(b, a, point.y, terms)
    if bits > limits.LARGE_SHAPE_DIGITS * math.log2(10) + 700:
        raise TooLarge(f"tails of shapes this large are limited to {limits.LARGE_SHAPE_DIGITS:,} digits; ask for fewer")
    return front * _marched(a, b, point)


def _series(a: arb, b: arb, x: arb, terms: int) -> arb:
    """DLMF 8.17.8. Arb bounds the terms that are left out."""
    return acb(x).hypgeom([a + b, 1], [a + 1], n=terms).real / a  # type: ignore[list-item]


def _terms(a: arb, b: arb, x: arb, budget: float) -> int | None:
    """Estimate the terms that the series needs. The k-th ratio of terms is (a + b + k) x / (a + 1 + k)."""
    # Arb bounds the rest as if b - 1 were positive, so the estimate does too.
    start, rise, slope, floor = float(a + 1), float(abs(b - 1) * x), float(x), ctx.prec * math.log(2) + 4

    def enough(n: float) -> bool:
        ratios = (slope + rise / (start + 0.15 * n)) * (slope + rise / (start + 0.75 * n))
        return ratios == 0 or n * math.log(ratios) < -2 * floor

    low, high = 0.0, 8.0
    while not enough(high):
        if high > budget:
            return None
        low, high = high, 2 * high
    for _ in range(3):
        middle = (low + high) / 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return int(high) + 2


def _marched(a: arb, b: arb, start: Point) -> arb:
    """Integrate x^a y^b over u = logit x, leftwards from the start, in units of its value there."""
    bits = max(ctx.prec - magnitude(a + b), 40)  # the rest is lost in the logarithms anyway
    origin, height = logit(start), a * start.x.log() + b * start.y.log()

    def relative(point: Point) -> tuple[arb, arb]:
        return a * point.x.log() + b * point.y.log() - height, a * point.y - b * point.x

    scale = (1 / (abs(relative(start)[1]) + ((a + b) * start.x * start.y).sqrt() + 1)).mid()
    log_tolerance = scale.log() - bits * arb(2).log()
    area, travelled, half_width = arb(0), arb(0), 2 * scale
    with precision(ctx.prec):
        for _ in range(400 + 4 * bits):
            centre = logistic(origin - travelled - half_width)
            level, slope = relative(centre)
            fixed = level + (2 * half_width).log() - log_tolerance

            def growth(radius: arb, centre: Point = centre, slope: arb = slope, fixed: arb = fixed) -> arb:
                return fixed + abs(slope) * radius + (a + b) * bend_bound(centre, radius)

            chosen = plan(growth, half_width, terms_for(bits))
            if chosen is None:
                half_width = (half_width / 2).mid()
                continue
            take_terms(chosen[0])
            series = (arb_series([level, slope * half_width]) - bend(centre, half_width) * (a + b)).exp()
            area += over_panel(series) * half_width + arb(0, (chosen[1] * log_tolerance.exp()).abs_upper())
            travelled += 2 * half_width
            half_width = (half_width * 1.5).mid()
            # The logarithm is concave, so the tail lies under its tangent.
            level, slope = relative(logistic(origin - travelled))
            if slope > 0 and level - slope.log() < log_tolerance:
                return area + arb(0, (level.exp() / slope).abs_upper())
    return arb.nan()
