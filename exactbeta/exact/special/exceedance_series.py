"""P(X < Y) for betas X and Y, where X is the one ahead, as a series of positive terms.

Let X = beta(a, b), Y = beta(c, d) and h = B(a + c, b + d) / (B(a, b) B(c, d)). Adding 1 to a, b, c or d moves the
chance by -h/a, h/b, h/c or -h/d (Cook 2005), and it tends to 0 as a grows. So it is the sum of the falls on any path.
The quickest path moves a count across the two-by-two table, from b and c to a and d, for as long as that can be done.
Each such fall is a term of Fisher's exact test, h (a + b + c + d - 1) / (a d). After that, a rises alone.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from operator import mul

from flint import arb, ctx, fmpq

from exactbeta.exact.graph import precision
from exactbeta.exact.special.balls import log_beta

MOST_TERMS = 20_000  # at the precision of a float; past this, an integral is quicker
SPARE_BITS = 36  # of fixed point, beyond the working precision
NEGLIGIBLE = 1 << (SPARE_BITS - 4)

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


def _summed(term: int, tops: Iterable[int], bottoms: Iterable[int]) -> tuple[int, int, int]:
    """In fixed point, the sum of terms with these ratios up to a negligible one; that term; and how many were added."""
    total = count = 0
    for top, bottom in zip(tops, bottoms, strict=False):
        if term < NEGLIGIBLE:
            break
        total += term
        term = term * top // bottom
        count += 1
    return total, term, count


def _rising(x: int, y: int, unit: int) -> Iterator[int]:
    return map(mul, itertools.count(x, unit), itertools.count(y, unit))


def exceedance_sum(*shapes: fmpq) -> arb:
    """Every ratio of terms is below 1, as a d ≥ b c, so each term adds at most 1 to the rounding error of the next.

    As a rises alone, the ratio is u v / (p q), where each of u = a + c, v = a + b, p = a + b + c + d and q = a + 1
    rises by 1 a term. The gap (p - 1)(q - 1) - u v rises by d - 1. Where it is positive, t (p - 1)(q - 1) / gap falls
    by at least the term t from one term to the next, and so bounds the rest of the series.
    """
    unit = math.lcm(*(int(shape.q) for shape in shapes))
    a, b, c, d = (int(shape * unit) for shape in shapes)
    point, whole = ctx.prec + SPARE_BITS, a + b + c + d
    across, term, moves = 0, 1 << point, 0
    if min(b, c) > unit:
        falling = map(mul, range(b - unit, 0, -unit), range(c - unit, 0, -unit))
        across, term, moves = _summed(term * (whole - unit) // d, falling, _rising(a + unit, d + unit, unit))
        a, b, c, d = a + moves * unit, b - moves * unit, c - moves * unit, d + moves * unit
        term = term * d // (whole - unit)
    along, term, steps = _summed(term, _rising(a + c, a + b, unit), _rising(whole, a + unit, unit))
    a, count = a + steps * unit, moves + steps + 2
    below = (a + b + c + d - unit) * a
    if (gap := below - (a + c) * (a + b)) <= 0:
        return arb.nan()
    error = count * count + (term + count) * below // gap + 1
    with precision(ctx.prec + (whole // unit).bit_length() + 12):
        w, x, y, z = map(arb, shapes)
        first = (log_beta(w + y, x + z) - log_beta(w, x) - log_beta(y, z)).exp() / w
        return first * arb((across + along, -point), (error, -point))
