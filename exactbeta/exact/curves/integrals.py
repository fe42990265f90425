"""Rigorous integrals of a density against a product of distribution functions, or against another density.

The interval is mapped to the whole line by u = logit, and split where the bounds are worst. A piece is
settled either by monotone bounds, when it hardly matters, or by a Taylor series with Cauchy's remainder.
"""

import heapq
import math
from collections.abc import Sequence
from functools import reduce
from itertools import count
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, ctx, fmpq, fmpq_poly

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.curves.frames import (
    DOWN,
    UP,
    Frame,
    Frames,
    Tails,
    area_between,
    bounds,
    point_of,
    slack,
    spot,
)
from exactbeta.exact.curves.kernel import Term
from exactbeta.exact.logit import Point, bend, bend_bound, logistic, over_panel, plan, split, take_terms, terms_for
from exactbeta.exact.nodes import Interned, Node, full_ratio, precision, ratio, size
from exactbeta.exact.number import Exact
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.tools import ball, is_short_rational, is_whole, real
from exactbeta.lazy import lazy

STEPS = 20_000
QUICK_FRACTION_BITS = 2**17


class Mark(NamedTuple):
    """What is known of a stretch at one u."""

    tails: Tails
    cumulative: arb


class Stretch(Interned):
    """A sum of terms read from x = start to stop, as u runs over the line; `base` is its integral before the start."""

    def __init__(self, terms: tuple[Term, ...], start: Exact, stop: Exact, base: Exact) -> None:
        self.terms, self.start, self.stop, self.base = terms, start, stop, base
        self.frames, self.bits = Frames(terms), 0

    def prepare(self) -> None:
        """Marks are kept until the precision rises, so integrals that share this stretch share them."""
        if self.bits < ctx.prec:
            self.bits, self.ends, self.width = (
                ctx.prec,
                (point_of(self.start), point_of(self.stop)),
                ball(self.stop - self.start),
            )
            self._marks: dict[object, Mark] = {}

    def point(self, unit: Point) -> Point:
        return Point(*(first * unit.y + last * unit.x for first, last in zip(*self.ends, strict=True)))

    def mark(self, u: arb) -> Mark:
        key = u.man_exp() if u.is_finite() else u > 0
        if key not in self._marks:
            with precision(self.bits):
                tails = self.frames.tails(self.point(logistic(u)))
                gained = arb(0) if key is False else area_between(self.mark(DOWN).tails, tails)
                self._marks[key] = Mark(tails, ball(self.base) + gained)
        return self._marks[key]

    def area(self, low: arb, high: arb) -> arb:
        return area_between(self.mark(low).tails, self.mark(high).tails)

    def heights(self, low: arb, high: arb) -> tuple[arb, arb]:
        return bounds(self.frames(), spot(self.point(logistic(low))), spot(self.point(logistic(high))))

    @lazy
    def degree(self) -> int | None:
        """The degree, where the stretch is a polynomial with rational coefficients."""
        numbers = [self.base, self.start, self.stop, *(scale for scale, _ in self.terms)]
        kernels = [kernel for _, kernel in self.terms]
        if any(size(real(number)) is None for number in numbers) or not (
            is_short_rational(self.start) and is_short_rational(self.stop)
        ):
            return None
        if not all(is_whole(shape) and shape > 0 for kernel in kernels for shape in (kernel.a, kernel.b)):
            return None
        return max((int(kernel.a + kernel.b) + len(kernel.q) for kernel in kernels), default=0)

    def polynomial(self) -> fmpq_poly:
        """The density as a polynomial in the fraction of the way from start to stop."""
        x = fmpq_poly([_fraction(self.start), _fraction(self.stop - self.start)])
        return sum(
            (
                _fraction(scale) * fmpq_poly(list(kernel.q))(x) * x ** int(kernel.a - 1) * (1 - x) ** int(kernel.b - 1)
                for scale, kernel in self.terms
            ),
            fmpq_poly(),
        )


def _fraction(x: Exact) -> fmpq:
    exact = full_ratio(real(x))
    if exact is None:
        raise ArithmeticError
    return fmpq(*exact)


class Panel:
    """The part of u within half_width of a centre, and the disc around it."""

    def __init__(self, low: arb, high: arb) -> None:
        self.half_width, self.unit = (high - low) / 2, logistic((low + high) / 2)

    @lazy
    def bend(self) -> arb_series:
        return bend(self.unit, self.half_width)

    @lazy
    def jacobian(self) -> arb_series:
        """The logarithm of half_width · d logistic / du."""
        x, y = self.unit
        return arb_series([(self.half_width * x * y).log(), (y - x) * self.half_width]) - 2 * self.bend

    def jacobian_bound(self, radius: arb) -> arb:
        x, y = self.unit
        return self.half_width * x * y * (abs(y - x) * radius + 2 * bend_bound(self.unit, radius)).exp()


class View:
    """A stretch on a panel. With P the share of x that is due to `stop`, log x moves by (P - unit) w + bend(P) - bend(unit)."""

    def __init__(self, stretch: Stretch, panel: Panel) -> None:
        self.stretch, self.panel, unit = stretch, panel, panel.unit
        self.at = spot(stretch.point(unit))
        sides = list(zip(*stretch.ends, self.at.point, strict=True))
        self.shares = [Point(last * unit.x / here, first * unit.y / here) for first, last, here in sides]
        self.rates = [
            sign * stretch.width * unit.x * unit.y / here for sign, here in zip((1, -1), self.at.point, strict=True)
        ]
        self.curved = [not (first.is_zero() or last.is_zero()) for first, last, _ in sides]

    def bound(self, radius: arb) -> arb:
        """A bound for the density on the disc."""
        unit_bend = bend_bound(self.panel.unit, radius)
        if not unit_bend.is_finite():
            return UP
        bends = [
            bend_bound(share, radius) if curved else arb(0)
            for share, curved in zip(self.shares, self.curved, strict=True)
        ]
        # logistic moves by x y (e^w - 1) / (1 + x (e^w - 1)), and x and y can swap.
        reach = radius.expm1() / (1 - self.panel.unit.x.min(self.panel.unit.y) * radius.expm1())
        moves = [abs(rate) * reach for rate in self.rates]
        rests = [-(-move).log1p() - move if move < 0.9 else UP for move in moves]
        shift = (moves[0] * self.at.point.x).abs_upper()
        return sum(
            (self._term_bound(frame, radius, unit_bend, bends, reach, rests, shift) for frame in self.stretch.frames()),
            arb(0),
        )

    def _term_bound(
        self, frame: Frame, radius: arb, unit_bend: arb, bends: list[arb], reach: arb, rests: list[arb], shift: arb
    ) -> arb:
        """Expand the logarithm in u, which suits a singular end, and in x, which suits large shapes; take the better."""
        exponents = frame.alpha, frame.beta
        slope = abs(frame.alpha * self.rates[0] + frame.beta * self.rates[1])
        options = [
            (linear + sum((abs(e) * part for e, part in zip(exponents, parts, strict=True)), arb(0))).upper()
            for linear, parts in (
                (slope * radius + abs(frame.alpha + frame.beta) * unit_bend, bends),
                (slope * reach, rests),
            )
            if all(part.is_finite() for part in parts)
        ]
        if not options:
            return UP
        factor = (frame.log_factor(self.at) + min(options)).upper().exp()
        if frame.poly.degree() < 1:
            return factor * abs(frame.poly[0])
        around = frame.poly(arb_poly([self.at.point.x, 1]))
        return factor * arb_poly([abs(c) for c in around.coeffs()])(shift)

    def series(self, weighted: bool) -> arb_series:
        """The density in t, where u = centre + half_width · t; if weighted, times dx/dt."""
        panel = self.panel
        log_x, log_y = (
            arb_series([log, rate * panel.half_width]) - panel.bend + (bend(share, panel.half_width) if curved else 0)
            for log, rate, share, curved in zip(self.at[1:], self.rates, self.shares, self.curved, strict=True)
        )
        extra = panel.jacobian + self.stretch.width.log() if weighted else 0
        result = arb_series([])
        for frame in self.stretch.frames():
            term = (log_x * frame.alpha + log_y * frame.beta + frame.log_scale + extra).exp()
            if frame.poly.degree() > 0:
                x = log_x.exp()
                term *= reduce(lambda value, c: value * x + c, reversed(frame.poly.coeffs()), arb_series([]))
            elif not frame.poly[0] == 1:
                term *= frame.poly[0]
            result += term
        return result


class Piece(NamedTuple):
    """∫ Π factor d(measure) over one stretch. Factors are cumulative, unless `density` says that the one factor is not."""

    measure: Stretch
    factors: tuple[Stretch, ...]
    density: bool

    def crude(self, low: arb, high: arb) -> tuple[arb, arb]:
        mass = self.measure.area(low, high)
        if self.density:
            (other,) = self.factors
            least, most = other.heights(low, high)
            if not most.is_finite():  # at a pole of the factor, bound the measure's density instead
                most, mass, least = (
                    self.measure.heights(low, high)[1],
                    other.area(low, high) * self.measure.width / other.width,
                    arb(0),
                )
        else:
            least, most = (math.prod((f.mark(u).cumulative for f in self.factors), start=arb(1)) for u in (low, high))
        lower, upper = (least.lower() * mass.lower()).lower(), (most.upper() * mass.abs_upper()).upper()
        return lower if least > 0 and mass > 0 else arb(0), upper if upper.is_finite() else UP

    def taylor(self, low: arb, high: arb, tolerance: arb, bits: int) -> arb | None:
        panel = Panel(low, high)
        measure = View(self.measure, panel)
        views = [View(factor, panel) for factor in self.factors if factor.terms]
        constant = math.prod((ball(factor.base) for factor in self.factors if not factor.terms), start=arb(1))

        def growth(radius: arb) -> arb:
            jacobian = panel.jacobian_bound(radius)
            bound = 2 * constant * measure.bound(radius) * jacobian * self.measure.width / tolerance
            for view in views:
                if not bound.is_finite():
                    break
                if self.density:
                    bound *= view.bound(radius)
                else:
                    slope = view.bound(radius) * jacobian * view.stretch.width
                    bound *= view.stretch.mark(high).cumulative.abs_upper() + slope * radius / panel.half_width
            return bound.abs_upper().log() if bound.is_finite() else UP

        chosen = plan(growth, panel.half_width, terms_for(bits))
        if chosen is None:
            return None
        terms, remainder, rho = chosen
        take_terms(terms)
        product = measure.series(weighted=True) * constant
        for view in views:
            if self.density:
                product *= view.series(weighted=False)
                continue
            # The value at the centre comes from the left end, and carries the remainder of the density's own series.
            radius = rho * panel.half_width
            missed = view.bound(radius) * panel.jacobian_bound(radius) * view.stretch.width * 2 / arb(rho) ** terms
            primitive = arb_poly(view.series(weighted=True).coeffs()).integral()
            centre = view.stretch.mark(low).cumulative - primitive(arb(-1)) + arb(0, missed.abs_upper())
            product *= arb_series((primitive + centre).coeffs())
        return over_panel(product) + arb(0, (remainder * tolerance).abs_upper())

    def polynomial_integral(self) -> fmpq:
        product = self.measure.polynomial() * _fraction(self.measure.stop - self.measure.start)
        for factor in self.factors:
            density = factor.polynomial()
            product *= (
                density
                if self.density
                else density.integral() * _fraction(factor.stop - factor.start) + _fraction(factor.base)
            )
        return product.integral()(1)


class Integral(Node):
    """A sum of pieces, each of them positive."""

    positive = True
    ceiling = math.ceil(limits.INTEGRAL_DIGITS * math.log2(10)) + 200

    def __init__(self, pieces: tuple[tuple[Stretch, tuple[Stretch, ...], bool], ...]) -> None:
        self.pieces = [Piece(*piece) for piece in pieces]
        self.stretches = {stretch for piece in self.pieces for stretch in (piece.measure, *piece.factors)}

    def size(self) -> float | None:
        """With whole shapes the integrand is a polynomial, and the work is the size of its coefficients."""
        if any(stretch.degree is None for stretch in self.stretches):
            return None
        bits = 0.0
        for piece in self.pieces:
            stretches = piece.measure, *piece.factors
            degree = min(sum(stretch.degree or 0 for stretch in stretches), 2**100)
            height = max(real(x).height_bits() for stretch in stretches for x in (stretch.start, stretch.stop))  # type: ignore[union-attr]
            bits += degree * degree * (height + 1) / 8
        return bits

    def ratio(self) -> Ratio | None:
        try:
            value = sum((piece.polynomial_integral() for piece in self.pieces), fmpq(0))
        except ArithmeticError:
            return None
        return Ratio(value.p, value.q)

    def ball(self) -> arb:
        if exact := ratio(self, QUICK_FRACTION_BITS):
            return arb(exact.p) / exact.q
        bits = ctx.prec - 6
        if bits > self.ceiling + 200:
            raise TooLarge(f"integrals are limited to {limits.INTEGRAL_DIGITS} digits; ask for fewer")
        with precision(bits + 10 + slack([term for stretch in self.stretches for term in stretch.terms])):
            for stretch in self.stretches:
                stretch.prepare()
            return _integrate(self.pieces, bits)


def _integrate(pieces: Sequence[Piece], bits: int) -> arb:
    settled, floor, order = arb(0), arb(0), count()
    pending: list[tuple[arb, int, Piece, arb, arb, arb, arb]] = []

    def put(piece: Piece, low: arb, high: arb) -> arb:
        least, most = piece.crude(low, high)
        heapq.heappush(pending, (-(most - least).upper(), next(order), piece, low, high, least, most))
        return least

    floor = sum((put(piece, DOWN, UP) for piece in pieces), arb(0)).lower()
    for _ in range(STEPS + 100 * len(pieces)):
        tolerance = floor * arb(2) ** -bits
        if not pending or -pending[0][0] <= tolerance:
            return sum((least.union(most) for *_, least, most in pending), settled)
        _, _, piece, low, high, least, most = heapq.heappop(pending)
        finite = low.is_finite() and high.is_finite() and tolerance > 0
        if finite and (value := piece.taylor(low, high, tolerance, bits)) is not None:
            settled += value
            floor = floor.max((floor - least + value.lower()).lower())
        else:
            middle = split(low, high)
            floor = floor.max((floor - least + put(piece, low, middle) + put(piece, middle, high)).lower())
    raise TooLarge("this integral could not be certified within the limit on its steps")
