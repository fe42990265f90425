"""Bounds and Taylor series for a product of positive factors.

In u = logit x a factor of degree n is y^n R(e^u), where R has no negative coefficient. So log R(e^u) is convex, and
|R(e^(u+w))| ≤ R(e^(u + Re w)). Every bound here follows from those two facts.
"""

from collections.abc import Callable
from operator import mul

from flint import arb, arb_poly, arb_series, ctx

from exactbeta.exact.kernels.powers import Factor, Factors, degree_of
from exactbeta.exact.special import UnitPoint, cumulant_bound

SHIFTED_DEGREE = 16  # a longer factor is not expanded about a point
MULTIPLIED = 8  # a higher power of a series goes through its logarithm


def log_value(factors: Factors, point: UnitPoint) -> arb:
    return sum((factor.value(point).log() * power for factor, power in factors), arb(0))


def steepening(factors: Factors, left: UnitPoint, right: UnitPoint) -> arb:
    """How much the slope in u of Σ power · log R rises from one inner point to another."""
    rise = arb(0)
    for factor, power in factors:
        poly = factor.balls()
        slope = poly.derivative()
        first, last = (odds * slope(odds) / poly(odds) for odds in (left.x / left.y, right.x / right.y))
        rise += (last - first) * power
    return rise


def extremes(factors: Factors, left: UnitPoint, right: UnitPoint) -> tuple[arb, arb]:
    """Bounds between any two points, which are close only where the points are."""
    low, high = UnitPoint(left.x, right.y), UnitPoint(right.x, left.y)
    is_everywhere = bool(factors) and low.x.is_zero() and low.y.is_zero()
    return arb(0) if is_everywhere else log_value(factors, low).exp(), log_value(factors, high).exp()


def growth(factors: Factors, slope: arb, unit: UnitPoint, radius: arb, place: Callable[[UnitPoint], UnitPoint]) -> arb:
    """A bound for how much log |e^(slope · w) Π factor^power| exceeds its value at w = 0, on the disc |w| ≤ radius.

    `place` maps logistic(u + w) linearly into [0, 1], which keeps a factor's coefficients positive. The part in
    log R is convex in Re w, and so greatest at one end; the part in y^n is linear, but for its cumulants.
    """
    degree, ends = degree_of(factors), []
    for w in (-radius, radius):
        moved = unit.x * w.exp()
        whole = unit.y + moved
        level = log_value(factors, place(UnitPoint(moved / whole, unit.y / whole)))
        ends.append(level + slope * w + degree * (whole.log() - unit.x * w))
    return ends[0].max(ends[1]) + degree * cumulant_bound(unit, radius) - log_value(factors, place(unit))


def growth_in_x(factors: Factors, point: UnitPoint, distance: arb) -> arb:
    """The same for the factors alone, on a disc about x. It suits a short interval, or factors that are nearly flat.

    A factor over its value at x is 1 + z, and log |1 + z| ≤ Re z + |z|²/2. The linear parts of the z are added first.
    """
    slope, growth = arb(0), arb(0)
    for factor, power in factors:
        if factor.degree > SHIFTED_DEGREE:
            wider = UnitPoint(point.x + distance, point.y + distance)
            growth += (factor.value(wider) / factor.value(point)).log() * power
            continue
        around = arb_poly(factor.in_x)(arb_poly([point.x, 1]))
        value, linear = factor.value(point), around[1]
        higher = arb_poly([0, 0, *map(abs, around.coeffs()[2:])])(distance) / value
        reach = abs(linear) * distance / value + higher
        slope, growth = slope + linear / value * power, growth + (higher + reach * reach / 2) * power
    return abs(slope) * distance + growth


def exp_times(exponent: arb_series, factors: Factors, log_x: arb_series, log_y: arb_series) -> arb_series:
    """The series of e^exponent Π factor^power. The large terms of first order cancel in the exponent."""
    if not factors:
        return exponent.exp()
    product, logit = arb_series([1]), log_x - log_y
    for factor, power in factors:
        middle, level, series = _centred(factor, logit)
        exponent += (log_x * middle + log_y * (factor.degree - middle) + level) * power
        if power > MULTIPLIED:
            exponent += series.log() * power
        else:
            product *= series**power
    return exponent.exp() * product


def _centred(factor: Factor, logit: arb_series) -> tuple[int, arb, arb_series]:
    """m, a level and a series S, with R(e^logit) = e^(m · logit + level) S, where the m-th term of R is the largest."""
    start, *rest = logit.coeffs() or [arb(0)]
    weights = factor.balls()(arb_poly([0, start.exp()])).coeffs()
    middle = max(range(len(weights)), key=lambda k: weights[k].mid())
    # No coefficient of e^(d · step) is above e^(|d| reach), so a term that is small even then becomes a radius.
    step, reach = arb_series([0, *rest], prec=logit.prec), sum(map(abs, rest), arb(0))
    small, dropped, kept, distances = arb(2) ** -ctx.prec, arb(0), [], []
    for distance, weight in enumerate(weights, -middle):
        share = weight / weights[middle]
        if (most := share * (abs(distance) * reach).exp()) < small:
            dropped += most
        else:
            kept.append(share)
            distances.append(distance)
    moments, factorial = [], arb(1)
    for order in range(1, logit.prec + 1):
        moments.append(sum(kept, arb(0)) / factorial)
        kept, factorial = list(map(mul, kept, distances)), factorial * order
    error = arb_series([arb(0, dropped.abs_upper())] * logit.prec)
    return middle, factor.balls()[middle].log(), arb_series(moments)(step) + error
