"""Every point at which a sum of kernels turns, with proof that there are no others."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, pairwise
from operator import and_
from typing import NamedTuple

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact.arithmetic import INFINITY, ONE, ZERO, total
from exactbeta.exact.graph import precision, ratio
from exactbeta.exact.inspection import ball, is_infinite, is_whole, midpoint, real
from exactbeta.exact.kernels import forms, polynomials
from exactbeta.exact.kernels.ball_powers import DOWN, UP, BallPower, LoggedPoint, bounds, point_of, with_logs
from exactbeta.exact.kernels.enclosures import slack
from exactbeta.exact.kernels.kernel import Cell, Term
from exactbeta.exact.kernels.polynomials import Polynomial
from exactbeta.exact.kernels.powers import Factors, degree_of, gathered, joined_up, split_up, value_of
from exactbeta.exact.kernels.roots import Equation, Search, start_at
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.special import logistic, logit, magnitude, split

MERGED_DEGREE = 200
OFF_CENTRE = 0.0123  # symmetric curves turn at u = 0, so don't split there
WORK = 10**6  # bounds of one term on one interval
TERMS_A_BOUND = 16  # of a factor, which take as long as one of those


class ExactPower(NamedTuple):
    """scale · p(x) x^alpha (1-x)^beta Π factor^power, with a positive scale and with p not zero at 0 or 1."""

    scale: Exact
    alpha: Exact
    beta: Exact
    p: tuple[Exact, ...]
    factors: Factors = ()

    def derivative(self) -> "list[ExactPower]":
        if self.factors:
            return self._by_signs()
        scale, alpha, beta, p, _ = self
        p = tuple((alpha + k) * c - (alpha + beta + k - 1) * d for k, (d, c) in enumerate(pairwise((ZERO, *p, ZERO))))
        alpha, beta = alpha - 1, beta - 1
        while p and p[-1] == 0:
            p = p[:-1]
        while p and p[0] == 0:
            alpha, p = alpha + 1, p[1:]
        while p and total(p) == 0:
            beta, p = beta + 1, tuple(accumulate(p[:-1]))
        return [ExactPower(scale, alpha, beta, p)] if p else []

    def _by_signs(self) -> "list[ExactPower]":
        """The derivative as a difference of products of positive factors. Such a p is whole, or a constant."""
        constant, rest = (self.p[0], (1,)) if len(self.p) == 1 else (ONE, tuple(map(int, self.p)))
        lowered = [(factor, power - 1) for factor, power in self.factors]
        return [
            ExactPower(
                self.scale,
                self.alpha + (shape.at_zero - 1),
                self.beta + (shape.at_one - 1),
                (constant * shape.scale,),
                gathered([*lowered, *split_up(shape.q)[1]]),
            )
            for shape in forms.slope_parts(self.alpha, self.beta, rest, self.factors)
        ]

    def at(self, x: Exact) -> Exact:
        value = polynomials.value_at(self.p, x) * value_of(joined_up((1,), self.factors), x)
        return self.scale * value * x**self.alpha * (1 - x) ** self.beta

    def power(self, alpha: Exact = ZERO, beta: Exact = ZERO) -> BallPower:
        """As balls, divided by x^alpha (1-x)^beta."""
        poly = arb_poly([ball(c) for c in self.p])
        return BallPower(ball(self.scale).log(), ball(self.alpha - alpha), ball(self.beta - beta), poly, self.factors)


def _derivatives(monomials: Sequence[ExactPower]) -> list[ExactPower]:
    return [found for monomial in monomials for found in monomial.derivative()]


def _without_shared_factors(monomials: list[ExactPower]) -> list[ExactPower]:
    """Their sum keeps its sign."""
    shared = reduce(and_, (Counter(dict(m.factors)) for m in monomials))
    if not shared:
        return monomials
    return [m._replace(factors=gathered((Counter(dict(m.factors)) - shared).items())) for m in monomials]


def _sole_turn(slopes: list[ExactPower]) -> int:
    """The first sign of a slope whose coefficients in the odds change sign just once (Descartes); otherwise 0."""
    if len(slopes) != 2 or any(len(m.p) > 1 for m in slopes):
        return 0
    low, high = sorted(slopes, key=lambda m: m.alpha)
    gap = high.alpha - low.alpha - degree_of(low.factors), low.beta - high.beta - degree_of(high.factors)
    if low.p[0] * high.p[0] < 0 and all(side > 0 for side in gap):
        return 1 if low.p[0] > 0 else -1
    return 0


def _merged(monomials: list[ExactPower]) -> fmpq_poly | None:
    """A polynomial with the sign of the sum, where the terms add up to one times a power of x and of 1 - x.

    That settles what no ball can: terms that cancel, and a slope that touches zero without crossing it.
    """
    alpha, beta = min(m.alpha for m in monomials), min(m.beta for m in monomials)
    shifts = [(m.alpha - alpha, m.beta - beta) for m in monomials]
    if not all(is_whole(i) and is_whole(j) and i + j <= MERGED_DEGREE for i, j in shifts):
        return None
    if any(degree_of(m.factors) > MERGED_DEGREE for m in monomials):
        return None
    whole = fmpq_poly()
    for monomial, (i, j) in zip(monomials, shifts, strict=True):
        ratios = [ratio(real(x), 2**16) for x in (monomial.scale / monomials[0].scale, *monomial.p)]
        if None in ratios:
            return None
        weight, *coefficients = (fmpq(*exact) for exact in ratios if exact)
        poly = fmpq_poly(coefficients) * fmpq_poly(list(joined_up((1,), monomial.factors)))
        whole += weight * poly * polynomials.X ** int(i) * polynomials.Y ** int(j)
    return whole


class PolynomialRoot(Equation):
    """q(x) = 0, where q crosses zero once between lo and hi, upwards if `direction` is 1."""

    def __init__(self, q: Polynomial, direction: int, lo: Exact, hi: Exact) -> None:
        self.q, self.direction, self.lo, self.hi = q, direction, lo, hi
        self.slack, self.search = 2 * max(map(abs, q)).bit_length(), start_at(OFF_CENTRE, 1.0)

    def rising(self, u: arb) -> arb:
        x, y = logistic(u)
        return self.direction * arb_poly(list(self.q))(ball(self.lo) * y + ball(self.hi) * x)

    def holds(self, x: Exact) -> bool:
        return polynomials.value_at(self.q, x) == 0


def _polynomial_turns(poly: fmpq_poly) -> tuple[int, list[Exact]]:
    if poly.is_zero():
        return 0, []
    q = polynomials.factored(polynomials.sign_changing_part(poly)).rest
    direction = 1 if q[0] > 0 else -1
    if len(q) == 2:
        return direction, [wrap(root) for root in [fmpq(-q[0], q[1])] if 0 < root < 1]
    return direction, [
        wrap(lo) if lo == hi else PolynomialRoot(q, -direction * (-1) ** i, wrap(lo), wrap(hi)).root()
        for i, (lo, hi) in enumerate(polynomials.sign_changes(fmpq_poly(list(q)), fmpq(0), fmpq(1)))
    ]


class Turn(Equation):
    """Σ monomials = 0, where the sum crosses zero once between two logits, upwards if `direction` is 1."""

    lo, hi = ZERO, ONE

    def __init__(self, monomials: tuple[ExactPower, ...], direction: int, low: Exact, high: Exact, slack: int) -> None:
        self.monomials, self.direction, self.slack = monomials, direction, slack
        with precision(4096):
            if is_infinite(low):
                self.search = start_at(OFF_CENTRE, 1.0)
            else:
                ends = ball(low), ball(high)
                self.search = Search(*ends, ((ends[0] + ends[1]) / 2).mid(), ((ends[1] - ends[0]) / 8).mid())
        self._powers: tuple[int, list[BallPower]] = 0, []

    def rising(self, u: arb) -> arb:
        if self._powers[0] < ctx.prec:
            self._powers = ctx.prec, [monomial.power() for monomial in self.monomials]
        at = with_logs(logistic(u))
        # Dividing by the factors' sum keeps the values in a deep valley fit for secants.
        factors = [power.log_factor(at).exp() for power in self._powers[1]]
        values = (factor * power.poly(at.point.x) for factor, power in zip(factors, self._powers[1], strict=True))
        return self.direction * sum(values, arb(0)) / sum(factors, arb(0))

    def holds(self, x: Exact) -> bool:
        return total(monomial.at(x) for monomial in self.monomials) == 0


def _sign(low: arb, high: arb) -> int:
    return (low > 0) - (high < 0)


class _Scan:
    """Bisect in u = logit x until, on each interval, the slope keeps its sign or is monotone."""

    def __init__(self, slopes: list[ExactPower]) -> None:
        alpha, beta = min(m.alpha for m in slopes), min(m.beta for m in slopes)
        self.slopes = [m.power() for m in slopes]
        self.leading = [m.power(alpha, beta) for m in slopes]  # the slope's sign, and finite at 0 and 1
        self.curvatures = [m.power() for m in _derivatives(slopes)]

    def slope(self, at: LoggedPoint) -> arb:
        return sum((power.value(at) for power in self.slopes), arb(0))

    def signs(self, left: LoggedPoint, right: LoggedPoint) -> tuple[int, int] | None:
        """The slope's signs at both ends, where it changes sign at most once between them."""
        if not (left.log_x.is_finite() and right.log_y.is_finite()):
            found = _sign(*bounds(self.leading, left, right))
            return (found, found) if found else None
        first, last = self.slope(left), self.slope(right)
        ends = _sign(first, first), _sign(last, last)
        if 0 in ends:
            return None
        low, high = bounds(self.curvatures, left, right) if self.curvatures else (arb(1), arb(1))
        if _sign(low, high):
            return ends
        width = (right.point.x - left.point.x).abs_upper().min((left.point.y - right.point.y).abs_upper())
        if ends[0] == ends[1] and (
            abs(first + last) > abs(low).max(abs(high)) * width or _sign(*bounds(self.slopes, left, right))
        ):
            return ends
        return None

    def run(self, start: arb, stop: arb) -> tuple[int, list[tuple[arb, arb]]]:
        """The slope's first sign, and an interval around each change of sign."""
        pending, first, changes = [(start, stop)], 0, []
        cost = sum(1 + factor.degree // TERMS_A_BOUND for power in self.slopes for factor, _ in power.factors)
        for _ in range(max(WORK // (len(self.slopes) + cost), 500)):
            low, high = pending.pop()
            if ends := self.signs(with_logs(logistic(low)), with_logs(logistic(high))):
                first = first or ends[0]
                changes += [(low, high)] if ends[0] != ends[1] else []
            elif high - low < arb(2) ** -80 or low > 2**200 or high < -(2**200):
                raise Undecided("could not prove where the density turns: its slope is too close to zero somewhere")
            else:
                middle = split(low, high, OFF_CENTRE)
                if (high - low).is_finite() and abs(middle) < (offset := (high - low) * OFF_CENTRE):
                    middle = (2 * offset).mid()
                pending += [(middle, high), (low, middle)]
            if not pending:
                return first, changes
        raise TooLarge("finding every peak of this mixture takes too many steps; use interval(), or fewer components")


def turns(cell: Cell) -> tuple[int, list[Exact]]:
    """Whether the cell's sum first rises (1), falls (-1) or is flat (0), and the points inside at which that flips."""
    slopes = _derivatives([_monomial(term) for term in cell.terms])
    if not slopes:
        return 0, []
    slopes = _without_shared_factors(slopes)
    if len(slopes) == 1 and len(slopes[0].p) <= 2:
        constant, *linear = slopes[0].p
        direction = 1 if constant > 0 else -1
        points = [x for x in (-constant / c for c in linear) if x > 0]
    elif (merged := _merged(slopes)) is not None:
        direction, points = _polynomial_turns(merged)
    elif direction := _sole_turn(slopes):
        points = [Turn(tuple(slopes), -direction, -INFINITY, INFINITY, slack(cell.terms)).root()]
    else:
        direction, points = _scanned(slopes, cell)
    passed = sum(x <= cell.lo for x in points)
    return direction * (-1) ** passed, [x for x in points[passed:] if x < cell.hi]


def _monomial(term: Term) -> ExactPower:
    scale, kernel = term
    return ExactPower(scale, kernel.a - 1, kernel.b - 1, tuple(map(Exact, kernel.rest)), kernel.factors)


def _scanned(slopes: list[ExactPower], cell: Cell) -> tuple[int, list[Exact]]:
    with precision(64):
        spare = slack(cell.terms) + max(max(magnitude(ball(c)) for c in m.p) * (not m.factors) for m in slopes)
    with precision(128 + max(spare, 0)):
        # A turn may lie exactly on an end of the cell, so scan a little further.
        start, stop = (logit(point_of(x)) for x in (cell.lo, cell.hi))
        start = (start - 1e-9).lower() if start.is_finite() else DOWN
        stop = (stop + 1e-9).upper() if stop.is_finite() else UP
        direction, changes = _Scan(slopes).run(start, stop)
    return direction, [
        Turn(tuple(slopes), -direction * (-1) ** i, midpoint(low), midpoint(high), max(spare, 0)).root()
        for i, (low, high) in enumerate(changes)
    ]
