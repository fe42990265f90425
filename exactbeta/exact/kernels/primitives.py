"""The integrals of q(x) x^(a-1) (1-x)^(b-1) below and above a point, where q is a product of powers."""

from itertools import accumulate

import sympy
from flint import arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly

from exactbeta import limits
from exactbeta.errors import NoClosedForm
from exactbeta.exact.graph import Formulas, Interned, Node, precision, ratio, rational_formula
from exactbeta.exact.inspection import ball, is_short_rational, is_whole, is_zero, real, short_rational
from exactbeta.exact.kernels.ball_powers import area_between, point_of
from exactbeta.exact.kernels.panel_sums import PanelSum
from exactbeta.exact.kernels.polynomials import X, Y, in_odds
from exactbeta.exact.kernels.powers import Powers
from exactbeta.exact.number import Exact
from exactbeta.exact.ratios import Ratio, pairwise, reduced
from exactbeta.exact.special import UnitPoint, check_shapes, guard_bits, log_beta, tails
from exactbeta.lazy import lazy

EXPANDED_DEGREE = 4000  # up to this much more than the degree of the factors themselves, multiplying out is quicker
WRITTEN_BITS = 2**24  # the most work for a fraction that goes into a formula
BITS_STEP = 128  # precision rises in steps, so that a search seldom starts its sums again


class BetaSum:
    """Multiplied out, the kernel is Σ c_k x^(a+k-1) y^(b+n-k-1): neighbouring betas, whose tails differ by one term.

    So each tail is that of one beta plus a polynomial in the odds, with no subtraction (DLMF 8.17.18).
    """

    def __init__(self, a: arb, b: arb, q: Powers) -> None:
        self.a, self.b, self.n, self.bits = a, b, q.degree, ctx.prec
        poly = arb_poly(in_odds(fmpz_poly(list(q.rest)), len(q.rest) - 1))
        for factor, power in q.factors:
            poly *= factor.balls() ** power
        self.log_betas = log_beta(a, b + self.n), log_beta(a + self.n, b)
        self.betas = [self.log_betas[0].exp()]
        for k in range(self.n):
            self.betas.append(self.betas[-1] * (a + k) / (b + (self.n - k - 1)))
        self.weights = [c * beta for c, beta in zip(poly.coeffs(), self.betas, strict=True)]
        self.whole = sum(self.weights, arb(0))

    @lazy
    def _polynomials(self) -> list[arb_poly]:
        with precision(self.bits):
            steps = [(self.a + k) * beta for k, beta in enumerate(self.betas[:-1])]
            sides = accumulate(self.weights[:-1]), list(accumulate(self.weights[:0:-1]))[::-1]
            return [arb_poly([mass / step for mass, step in zip(side, steps, strict=True)]) for side in sides]

    def tails(self, point: UnitPoint) -> tuple[arb, arb]:
        a, b, n = self.a, self.b, self.n
        front, odds = (a * point.x.log() + (b + (n - 1)) * point.y.log()).exp(), point.x / point.y
        below, above = (front * poly(odds) for poly in self._polynomials)
        below += self.whole * tails(a + n, b, point, self.log_betas[1])[0]
        return below, above + self.whole * tails(a, b + n, point, self.log_betas[0])[1]


class Primitive(Interned):
    """It keeps its sums until the precision rises."""

    def __init__(self, a: Exact, b: Exact, q: Powers) -> None:
        self.a, self.b, self.q = a, b, q
        self.is_expanded = q.degree <= EXPANDED_DEGREE + sum(factor.degree for factor, _ in q.factors)
        self._sums: BetaSum | PanelSum | None = None

    def _prepared(self) -> BetaSum | PanelSum:
        if self._sums is None or self._sums.bits < ctx.prec:
            with precision(ctx.prec + 3 * BITS_STEP // 2 - ctx.prec % BITS_STEP):
                a, b = ball(self.a), ball(self.b)
                check_shapes(a, b)
                self._sums = (BetaSum if self.is_expanded else PanelSum)(a, b, self.q)
        return self._sums

    def tails(self, point: UnitPoint) -> tuple[arb, arb]:
        sums = self._prepared()
        if point.x.is_zero() or point.y.is_zero():
            return sums.whole * point.x, sums.whole * point.y
        return sums.tails(point) if point.x > 0 and point.y > 0 else (arb.nan(), arb.nan())


class Share(Node):
    """The integral from lo to hi over B(a, b), for lo < hi with q not negative between them."""

    positive = True

    def __init__(self, primitive: Primitive, lo: Exact, hi: Exact) -> None:
        self.primitive, self.lo, self.hi = primitive, lo, hi
        self.is_full = is_zero(lo) and is_zero(1 - hi)
        if not primitive.is_expanded:
            self.ceiling = PanelSum.CEILING
        self.depends_on(*map(real, (primitive.a, primitive.b, lo, hi)))

    def ball(self) -> arb:
        primitive = self.primitive
        with precision(ctx.prec + guard_bits(ball(primitive.a + primitive.b) + primitive.q.degree)):
            area = area_between(*([primitive.tails(point_of(end))] for end in (self.lo, self.hi)))
            return area / log_beta(ball(primitive.a), ball(primitive.b)).exp()

    def size(self) -> float | None:
        """The work of multiplying out counts too, so that no quick question starts on it."""
        a, b, q = self.primitive.data
        if not all(map(is_short_rational, (a, b, self.lo, self.hi))):
            return None
        if self.is_full:
            degree, bits = (
                q.degree,
                q.bits + q.degree * (short_rational(a).height_bits() + short_rational(b).height_bits()) // 8,
            )
        elif is_whole(a) and is_whole(b):
            degree = min(q.degree + int(a + b), 2**100)
            bits = q.bits + degree * (1 + max(short_rational(end).height_bits() for end in (self.lo, self.hi)))
        else:
            return None
        return bits * max(1, degree * limits.FRACTION_DIGITS * 3.3 / limits.EXPANDED_BITS)

    def ratio(self) -> Ratio | None:
        a, b, q = short_rational(self.primitive.a), short_rational(self.primitive.b), self.primitive.q
        if self.is_full:
            return _beta_average(q.odds(), q.degree, a, b)
        powers = X ** int(a - 1) * Y ** int(b - 1)
        area = (powers * fmpq_poly(list(q))).integral()
        value = (area(short_rational(self.hi)) - area(short_rational(self.lo))) / powers.integral()(1)
        return Ratio(value.p, value.q)

    def formula(self, of: Formulas) -> sympy.Expr:
        if (exact := ratio(self, WRITTEN_BITS)) is None:
            raise NoClosedForm(
                "this has an integral of a polynomial likelihood in it, with no closed form that is short enough to "
                "write; ask for .digits(n), or for pdf(x) in place of the density"
            )
        return rational_formula(exact)


def _beta_average(odds: fmpz_poly, n: int, a: fmpq, b: fmpq) -> Ratio:
    """Σ c_k (a)_k (b)_(n-k) / (a + b)_n, by binary splitting."""
    unit = a.q * b.q
    up, down = (a * unit).p, (b * unit).p
    # A run of terms holds its product of rising steps, that of falling steps, and its sum.
    runs = [(up + k * unit, down + (n - k) * unit, odds[k]) for k in range(n + 1)]
    total = pairwise(lambda s, t: (s[0] * t[0], s[1] * t[1], s[2] * t[1] + s[0] * t[2]), runs)[2]
    return reduced(total, pairwise(lambda s, t: s * t, [up + down + k * unit for k in range(n)]))
