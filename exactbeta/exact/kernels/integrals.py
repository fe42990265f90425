"""Rigorous integrals of a density against a product of distribution functions, or against another density.

The line of u is split where the bounds are worst. A panel is settled either by monotone bounds, when it
hardly matters, or by a Taylor series with Cauchy's remainder.
"""

import heapq
import math
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, ctx, fmpq, fmpq_poly

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.arithmetic import ONE
from exactbeta.exact.graph import Node, full_ratio, precision, ratio, size
from exactbeta.exact.inspection import ball, is_short_rational, is_whole, real, same
from exactbeta.exact.kernels.ball_powers import DOWN, UP
from exactbeta.exact.kernels.enclosures import slack
from exactbeta.exact.kernels.logit_series import Restriction, TaylorPanel, View
from exactbeta.exact.number import Exact
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.special import first_terms, over_panel, plan, split

STEPS = 10_000
QUICK_FRACTION_BITS = 2**17


class Integrand(NamedTuple):
    """∫ Π factor d(measure) over one restriction. The factors are all CDFs, or all densities.

    Where the measure is at u, the factors are at u + log(odds).
    """

    measure: Restriction
    factors: tuple[Restriction, ...]
    density: bool
    odds: Exact = ONE

    def _shifted(self, low: arb, high: arb) -> tuple[arb, arb]:
        if same(self.odds, ONE):
            return low, high
        shift = ball(self.odds).log()
        return low + shift if low.is_finite() else low, high + shift if high.is_finite() else high

    def _against_densities(self, low: arb, high: arb) -> tuple[arb, arb, arb]:
        """A mass, and the extremes of what multiplies it. At a pole of a factor, that factor gives the mass."""
        extremes = [factor.heights(*self._shifted(low, high)) for factor in self.factors]
        pole = next((i for i, (_, most) in enumerate(extremes) if not most.is_finite()), None)
        if pole is None or not same(self.odds, ONE):
            mass = self.measure.area(low, high)
        else:
            extremes[pole] = self.measure.heights(low, high)
            mass = self.factors[pole].area(low, high) * self.measure.width / self.factors[pole].width
        if len(extremes) == 1:
            return mass, *extremes[0]
        leasts, mosts = zip(*extremes, strict=True)
        return mass, math.prod((least.max(arb(0)) for least in leasts), start=arb(1)), math.prod(mosts, start=arb(1))

    def crude(self, low: arb, high: arb) -> tuple[arb, arb, arb]:
        """Bounds, from the measure's mass and the extremes of the factors; and how much of their gap is rounding."""
        if self.density:
            mass, least, most = self._against_densities(low, high)
        else:
            mass, ends = self.measure.area(low, high), self._shifted(low, high)
            least, most = (math.prod((f.mark(u).cumulative for f in self.factors), start=arb(1)) for u in ends)
        lower, upper = (least.lower() * mass.lower()).lower(), (most.upper() * mass.abs_upper()).upper()
        if not upper.is_finite():
            return arb(0), UP, arb(0)
        return lower if least > 0 and mass > 0 else arb(0), upper, (most * mass).rad()

    def taylor(self, low: arb, high: arb, tolerance: arb, bits: int) -> arb | None:
        """The integral to about the tolerance, or None where the panel is too wide."""
        panel = TaylorPanel(low, high)
        measure = self.measure.view(panel, weighted=True)
        if not same(self.odds, ONE):
            low, high = self._shifted(low, high)
            panel = TaylorPanel(low, high)
        varying = [(factor, factor.view(panel, weighted=not self.density)) for factor in self.factors if factor.terms]
        constant = math.prod((ball(factor.base) for factor in self.factors if not factor.terms), start=arb(1))

        def growth(rho: int) -> arb:
            bound = 2 * constant * measure.bound(rho) / tolerance
            for factor, view in varying if bound.is_finite() else ():
                bound *= view.bound(rho) if self.density else factor.mark(high).cumulative + rho * view.bound(rho)
            return bound.abs_upper().log() if bound.is_finite() else UP

        chosen = plan(growth, min(2 * bits, bits // 2 + 110))  # longer series lose bits to cancellation
        if chosen is None:
            return None
        terms, remainder, rho = chosen
        product = measure.series(terms) * constant
        # Each arm of many has every other as a factor, so the arms on either side of it make runs that integrals share.
        ordered = sorted(varying, key=lambda pair: pair[0].serial)
        earlier = [pair for pair in ordered if pair[0].serial < self.measure.serial]
        for run in filter(None, (earlier, ordered[len(earlier) :][::-1])):
            product = first_terms(terms, partial(_product, product, self._run_series(run, low, terms, rho)))
        return over_panel(product) + arb(0, (remainder * tolerance).abs_upper())

    def _run_series(self, run: list[tuple[Restriction, View]], low: arb, terms: int, rho: int) -> arb_poly:
        """The first Taylor coefficients of the product of some factors. The last one's view keeps them."""
        (factor, view), others = run[-1], run[:-1]
        key = tuple(other for _, other in others)
        if view.products.get(key, (0,))[0] < terms:
            series = view.series(terms)
            if not self.density:
                # The CDF at the centre comes from the left end, and carries the remainder of the density's series.
                series, missed = series.integral(), 2 * view.bound(rho) / arb(rho) ** terms
                series += factor.mark(low).cumulative - series(arb(-1)) + arb(0, missed.abs_upper())
            if others:
                series = first_terms(terms, partial(_product, self._run_series(others, low, terms, rho), series))
            view.products[key] = terms, series
        return view.products[key][1]

    def size(self) -> float | None:
        """With whole shapes the integrand is a polynomial, and the work goes as the size of its coefficients."""
        restrictions = self.measure, *self.factors
        kernels = [[kernel for _, kernel in restriction.terms] for restriction in restrictions]
        constants = [
            x for restriction in restrictions for x in (restriction.base, *(scale for scale, _ in restriction.terms))
        ]
        if not (
            same(self.odds, ONE)
            and all(is_whole(shape) and shape > 0 for some in kernels for k in some for shape in (k.a, k.b))
            and all(is_short_rational(x) for restriction in restrictions for x in (restriction.start, restriction.stop))
            and all(size(real(x)) is not None for x in constants)
        ):
            return None
        degree = sum(max((int(k.a + k.b) + len(k.q) for k in some), default=0) for some in kernels)
        height = max(c.height_bits() for f in restrictions if f.terms for c in self._argument(f).coeffs())
        return min(degree, 2**100) ** 2 * (height + 1) / 8

    def _argument(self, restriction: Restriction) -> fmpq_poly:
        """A restriction's x as a function of the measure's."""
        slope = _fraction(restriction.stop - restriction.start) / _fraction(self.measure.stop - self.measure.start)
        return fmpq_poly([_fraction(restriction.start) - slope * _fraction(self.measure.start), slope])

    def exactly(self) -> fmpq:
        start, stop = _fraction(self.measure.start), _fraction(self.measure.stop)
        product = _polynomial(self.measure, self._argument(self.measure))
        for factor in self.factors:
            x = self._argument(factor)
            values = _polynomial(factor, x)
            if not self.density:
                values = values.integral() * x[1]
                values += _fraction(factor.base) - values(start)
            product *= values
        primitive = product.integral()
        return primitive(stop) - primitive(start)


def _product(first: arb_poly, second: arb_poly) -> arb_series:
    return arb_series(first) * arb_series(second)


def _polynomial(restriction: Restriction, x: fmpq_poly) -> fmpq_poly:
    result = fmpq_poly()
    for scale, kernel in restriction.terms:
        powers = x ** int(kernel.a - 1) * (1 - x) ** int(kernel.b - 1)
        result += powers * fmpq_poly(list(kernel.q))(x) * _fraction(scale)
    return result


class _Irrational(Exception):
    pass


def _fraction(x: Exact) -> fmpq:
    exact = full_ratio(real(x))
    if exact is None:
        raise _Irrational
    return fmpq(*exact)


class Integral(Node):
    """A sum of pieces, each of them positive."""

    positive = True
    ceiling = limits.INTEGRAL_BITS

    def __init__(self, pieces: tuple[Integrand, ...]) -> None:
        self.pieces, self.was_negligible = pieces, False

    def size(self) -> float | None:
        sizes = [piece.size() for piece in self.pieces]
        return None if None in sizes else sum(filter(None, sizes))

    def ratio(self) -> Ratio | None:
        try:
            value = sum((piece.exactly() for piece in self.pieces), fmpq(0))
        except _Irrational:
            return None
        return Ratio(value.p, value.q)

    def ball(self) -> arb:
        if exact := ratio(self, QUICK_FRACTION_BITS):
            return arb(exact.p) / exact.q
        bits = ctx.prec - 14
        if bits > self.ceiling + 200:
            raise TooLarge(f"integrals are limited to {limits.INTEGRAL_DIGITS} digits; ask for fewer")
        restrictions = {restriction for piece in self.pieces for restriction in (piece.measure, *piece.factors)}
        spare = slack([term for restriction in restrictions for term in restriction.terms])
        # A very far tail is slow, and 1 minus it needs only a bound. So its digits wait for a second request.
        negligible = arb(0) if self.was_negligible else arb(2) ** (-40 * bits)
        with precision(bits + 16 + spare - spare % 8):
            for restriction in restrictions:
                restriction.prepare()
            value = _integrate(self.pieces, bits, negligible)
        self.was_negligible |= not value > negligible * arb(2) ** bits
        return value


class _Interval(NamedTuple):
    priority: arb
    order: int
    piece: Integrand
    low: arb
    high: arb
    least: arb
    most: arb


def _integrate(pieces: Sequence[Integrand], bits: int, negligible: arb) -> arb:
    """`floor` is a lower bound for the whole integral, and sets the error that each panel is allowed."""
    settled, order = arb(0), count()
    pending: list[_Interval] = []

    def put(piece: Integrand, low: arb, high: arb) -> arb:
        least, most, rounding = piece.crude(low, high)
        gain = (most - least - 8 * rounding).upper()  # splitting can't remove rounding; more precision does
        heapq.heappush(pending, _Interval(-gain, next(order), piece, low, high, least, most))
        return least

    floor = sum((put(piece, DOWN, UP) for piece in pieces), arb(0)).lower()
    for _ in range(STEPS + 100 * len(pieces)):
        tolerance = max(floor * arb(2) ** -bits, negligible)
        if not pending or -pending[0].priority <= tolerance:
            return sum((interval.least.union(interval.most) for interval in pending), settled)
        _, _, piece, low, high, least, _ = heapq.heappop(pending)
        finite = low.is_finite() and high.is_finite() and tolerance > 0
        if finite and (value := piece.taylor(low, high, tolerance, bits)) is not None:
            settled += value
            gained = value.lower()
        else:
            middle = split(low, high)
            gained = put(piece, low, middle) + put(piece, middle, high)
        floor = max(floor, (floor - least + gained).lower())
    raise TooLarge("this integral lies too far out in a tail to certify within the limit on its steps")
