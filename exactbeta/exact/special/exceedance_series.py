"""P(X < Y) for betas X and Y, where X is the one ahead, as a series of positive terms.

Adding 1 to the first shape of X = beta(a, b) lowers the chance that it is below Y = beta(c, d) by
t = B(a + c, b + d) / (a B(a, b) B(c, d)) (Cook 2005), and the chance tends to 0. So it is the sum of those steps.
"""

import math

from flint import arb, ctx, fmpq

from exactbeta.exact.graph import precision
from exactbeta.exact.special.balls import guard_bits, log_beta

MOST_TERMS = 20_000  # at the precision of a float; past this, an integral is quicker


Shapes = tuple[fmpq, fmpq, fmpq, fmpq]


def _log_rest(a: float, b: float, c: float, d: float, count: int) -> float:
    """About what is left after so many terms, over the first term."""
    shifts = (a + c, 1), (a + b, 1), (a + b + c + d, -1), (a + 1, -1)
    return sum(sign * (math.lgamma(x + count) - math.lgamma(x)) for x, sign in shifts) + math.log(a + c + count)


def shorter(shapes: Shapes, bits: int) -> Shapes | None:
    """The shapes or those of the mirror image, whichever has the shorter series; None if neither is worth summing."""
    a, b, c, d = sizes = [int(shape.p) / int(shape.q) if shape.height_bits() < 100 else 0 for shape in shapes]
    if not (min(sizes) > 0 and sum(sizes) < 1e11):
        return None
    count, is_mirrored = MOST_TERMS * bits // 84, a * (a + b) * (a + c) > d * (c + d) * (b + d)
    for is_reversed in (is_mirrored, not is_mirrored):
        first, second, third, fourth = sizes[::-1] if is_reversed else sizes
        if fourth > 1 and _log_rest(first, second, third, fourth, count) < -0.7 * bits:
            return (shapes[3], shapes[2], shapes[1], shapes[0]) if is_reversed else shapes
    return None


def exceedance_sum(a: fmpq, b: fmpq, c: fmpq, d: fmpq) -> arb:
    """The ratio of terms is r = u v / (p q), where each of u = a + c, v = a + b, p = a + b + c + d and q = a + 1 rises
    by 1 a term. It is below 1 as a d ≥ b c, so in fixed point each term adds at most 1 to the rounding error.

    The gap (p - 1)(q - 1) - u v rises by d - 1 a term. Where it is positive, t (p - 1)(q - 1) / gap falls by at least
    t from one term to the next, and so bounds the rest of the series.
    """
    unit = math.lcm(*(int(shape.q) for shape in (a, b, c, d)))
    u, v, p, q = (int(x * unit) for x in (a + c, a + b, a + b + c + d, a + 1))
    point, count = ctx.prec + 64, 0
    term, total, negligible = 1 << point, 0, 1 << 58
    while term > negligible:
        for _ in range(16):
            total += term
            term = term * (u * v) // (p * q)
            u, v, p, q = u + unit, v + unit, p + unit, q + unit
        count += 16
    below = (p - unit) * (q - unit)
    if (gap := below - u * v) <= 0:
        return arb.nan()
    error = count * count + (term + count) * below // gap + 1
    with precision(ctx.prec + guard_bits(arb(a + b + c + d))):
        w, x, y, z = map(arb, (a, b, c, d))
        first = (log_beta(w + y, x + z) - log_beta(w, x) - log_beta(y, z)).exp() / w
        return first * arb(total, error) / (1 << point)
