"""Roots, enclosed between two points at which the function's sign is proved."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from exactbeta import limits
from exactbeta.errors import ExactBetaError
from exactbeta.exact.algebra import sole_node
from exactbeta.exact.arithmetic import ZERO
from exactbeta.exact.decide import FIRST_BITS, enclose
from exactbeta.exact.graph import Interned, Node, fingerprint, precision
from exactbeta.exact.inspection import ball, is_infinite, midpoint, rough
from exactbeta.exact.kernels.ball_powers import DOWN, UP
from exactbeta.exact.kernels.enclosures import slack
from exactbeta.exact.kernels.kernel import Term
from exactbeta.exact.kernels.logit_series import Restriction
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.ratios import Ratio
from exactbeta.exact.special import logistic, magnitude

CEILING = math.ceil(limits.QUANTILE_DIGITS * math.log2(10)) + 2000
SIMPLE_DENOMINATOR = 10**7
CLOSE, NEWTON_BITS = 2.0**-20, 200  # a guess this close is taken to so many bits by Newton's steps


class Search(NamedTuple):
    """Where to look for a root: between two exact or infinite points, and first within `spread` of a guess."""

    low: arb
    high: arb
    guess: arb
    spread: arb


def solve(rising: Callable[[arb], arb], search: Search, bits: int, spare: int = 0, hurry: bool = True) -> Search:
    """Narrow the search to a width near 2^-bits, by secants with bisection as the safeguard.

    Every end that changes is a point where the sign of `rising` was proved. In a hurry, early steps run at a low
    precision.
    """
    low, high, u, step = search
    tolerance, earlier_step = arb(2) ** -bits, UP
    last: tuple[arb, arb] | None = None
    for _ in range(200 + 3 * bits):
        size = max(magnitude(u), 0)
        with precision(bits + size + 16):
            if not low < u < high:
                u = _inside(low, high, step)
            wanted = min(bits, 24 - 4 * min(magnitude(step), 0)) if hurry else bits
            value = _evaluate(rising, u, (wanted, bits, bits + 64), size + spare + 16 + bits // 50)
            if not (value > 0 or value < 0):
                return _around(rising, Search(low, high, u, step), bits, size + spare + 80)
            direction = 1 if value < 0 else -1
            low, high = (u, high) if direction > 0 else (low, u)
            if high - low < 4 * tolerance:
                break
            secant = value.mid() * (u - last[0]) / (last[1] - value.mid()) if last else direction * step
            room = high - low
            if not room.is_finite():
                move = min(abs(secant), 64 * step) if direction * secant >= 0 else 4 * step
                move = max(move, 2 * step) if last and move > step / 2 else move  # secants creep along an exponential
            elif 0 <= direction * secant < room and abs(secant) < earlier_step / 2:
                move = abs(secant)
            else:
                move = room / 2
            # Overshooting by the tolerance puts the last two points on either side of the root.
            last, earlier_step, step = (u, value.mid()), step if last else UP, (move + tolerance).mid()
            u = (u + direction * step).mid()
    return Search(low, high, u, min(step, 4 * tolerance))


def newton(rising: Callable[[arb], arb], slope: Callable[[arb], arb], u: arb, bits: int) -> Search | None:
    """From a close guess, one value of the function and its slope over a box enclose the root (Moore)."""
    tolerance = arb(2) ** -bits
    for _ in range(3):
        value = rising(u)
        box = arb(u, (2 * abs(value / slope(u)) + tolerance).abs_upper())
        found = u - value / slope(box)
        if not (found.is_finite() and box.contains_interior(found)):
            break
        if found.rad() < tolerance:
            return Search(found.lower(), found.upper(), found.mid(), tolerance)
        u = found.mid()
    return None


def _inside(low: arb, high: arb, step: arb) -> arb:
    if low.is_finite() and high.is_finite():
        return ((low + high) / 2).mid()
    return (low + step).mid() if low.is_finite() else (high - step).mid()


def _evaluate(rising: Callable[[arb], arb], u: arb, ladder: tuple[int, ...], guard: int) -> arb:
    for bits in sorted(set(ladder)):
        with precision(bits + guard):
            value = rising(u)
        if value > 0 or value < 0:
            break
    return value


def _around(rising: Callable[[arb], arb], search: Search, bits: int, guard: int) -> Search:
    """The sign at the guess can't be told: find the nearest points on both sides at which it can."""
    ends = [search.low, search.high]
    for side, direction in enumerate((-1, 1)):
        for exponent in (bits, 3 * bits // 4, bits // 2, bits // 4, 0):
            u = (search.guess + direction * arb(2) ** -exponent).mid()
            if not search.low < u < search.high:
                break
            if direction * _evaluate(rising, u, (bits,), guard) > 0:
                ends[side] = u
                break
    return Search(ends[0], ends[1], search.guess, arb(2) ** -(bits // 2))


def start_at(guess: float, spread: float) -> Search:
    return Search(DOWN, UP, arb(guess), arb(spread))


def logistic_between(low: arb, high: arb, mirrored: bool) -> arb:
    return logistic(low)[mirrored].union(logistic(high)[mirrored])


class Equation(Interned):
    """An equation with one root x = lo + (hi - lo)/(1 + e^-u), or x = lo + e^u where hi is infinite."""

    lo: Exact
    hi: Exact
    search: Search
    slack = 0
    ceiling = CEILING

    def rising(self, u: arb) -> arb:
        """A function of u that is negative below the root and positive above it."""
        raise NotImplementedError

    def holds(self, x: Exact) -> bool:
        raise NotImplementedError

    def narrowed(self, search: Search, bits: int) -> Search:
        return solve(self.rising, search, bits, self.slack)

    def place(self, distance: Exact, mirrored: bool) -> Exact:
        """x, from the fraction of the way that it lies from lo, or from hi if mirrored."""
        if is_infinite(self.hi):
            return self.lo + ((1 - distance) / distance if mirrored else distance / (1 - distance))
        return self.hi - (self.hi - self.lo) * distance if mirrored else self.lo + (self.hi - self.lo) * distance

    def root(self) -> Exact:
        """The root, measured from the nearer end so that 1 - x keeps its digits too."""
        mirrored = self.search.guess > 0
        return self.place(wrap(Root(self, mirrored)), mirrored)


class Root(Node):
    positive = True

    def __init__(self, equation: Equation, mirrored: bool) -> None:
        self.equation, self.mirrored, self.ceiling = equation, mirrored, equation.ceiling
        self.search, self.simple = equation.search, fmpq(0)

    def ball(self) -> arb:
        self.search = self.equation.narrowed(self.search, ctx.prec - 10)
        return logistic_between(self.search.low, self.search.high, self.mirrored)

    def size(self) -> float | None:
        """The root is known to be rational if a simple fraction inside its ball solves the equation exactly."""
        with suppress(ExactBetaError):
            enclosure = enclose(self, FIRST_BITS)
            simple = Fraction(float(enclosure)).limit_denominator(SIMPLE_DENOMINATOR)
            self.simple = fmpq(*simple.as_integer_ratio())
            with precision(2 * FIRST_BITS):
                inside = 0 < self.simple < 1 and enclosure.overlaps(arb(self.simple))
            if inside and self.equation.holds(self.equation.place(wrap(self.simple), self.mirrored)):
                return self.simple.height_bits()
        return None

    def ratio(self) -> Ratio:
        return Ratio(self.simple.p, self.simple.q)


class Inverse(Equation):
    """f(x) = target > 0, for a positive f that rises (direction 1) or falls (-1) on the interval."""

    def __init__(self, f: Callable[[Exact], Exact], direction: int, target: Exact, lo: Exact, hi: Exact) -> None:
        self.f, self.direction, self.target, self.lo, self.hi = f, direction, target, lo, hi
        self.search = start_at(0.0, 1.0)

    def near(self, guess: float, spread: float) -> "Inverse":
        """Start within about `spread` of x = guess. A poor guess costs only time."""
        before, after = guess - rough(self.lo), 1.0 if is_infinite(self.hi) else rough(self.hi) - guess
        if before > 0 and after > 0:
            self.search = start_at(math.log(before) - math.log(after), min(spread / min(before, after), 1.0) or 0.25)
        return self

    def narrowed(self, search: Search, bits: int) -> Search:
        """f is read at a binary fraction within 2^-(bits + 16) of u, not at u itself, so the ends move out by more."""
        self._grain = bits + 24
        low, high, guess, spread = super().narrowed(search, bits)
        margin = arb(2) ** -(bits + 8)
        with precision(2 * bits + max(magnitude(guess), 0)):
            return Search((low - margin).lower(), (high + margin).upper(), guess, spread)

    def rising(self, u: arb) -> arb:
        mirrored = u > 0
        with precision(self._grain + max(magnitude(u), 0)):
            distance = logistic(u)[mirrored]
        if distance.rel_accuracy_bits() < self._grain - 8:  # another thread has lowered the precision
            return arb.nan()
        value = self.f(self.place(midpoint(distance), mirrored))
        # The logarithm is close to linear in a tail; the exact difference keeps its sign on a plateau.
        excess = ball(value - self.target) / ball(self.target)
        if excess > -0.5:
            return self.direction * excess.log1p()
        logarithm = (ball(value) / ball(self.target)).log()
        return self.direction * (logarithm if logarithm < 0 else excess)

    def holds(self, x: Exact) -> bool:
        return self.f(x) == self.target


class AreaInverse(Inverse):
    """An inverse in which f moves by the area under some terms. That is quicker to read as balls."""

    def __init__(
        self,
        f: Callable[[Exact], Exact],
        direction: int,
        target: Exact,
        lo: Exact,
        hi: Exact,
        terms: tuple[Term, ...],
        area: Exact,
    ) -> None:
        super().__init__(f, direction, target, lo, hi)
        self.restriction, self.area, self.slack = Restriction(terms, lo, hi, ZERO), area, slack(terms)

    @staticmethod
    def key(data: Any) -> Hashable:
        return fingerprint(data[:5])  # the terms, in whatever order, and the area follow from these

    def _gained(self, u: arb) -> arb:
        self.restriction.prepare()
        return self.restriction.area(DOWN, u) if self.direction > 0 else self.restriction.area(u, UP)

    def rising(self, u: arb) -> arb:
        value = self.direction * (self._gained(u) / ball(self.area)).log()
        return value if value > 0 or value < 0 else super().rising(u)

    def narrowed(self, search: Search, bits: int) -> Search:
        if search.spread < CLOSE and bits <= NEWTON_BITS:
            with precision(bits + max(magnitude(search.guess), 0) + self.slack + 8):
                if (found := newton(self._excess, self.restriction.slope, search.guess, bits)) is not None:
                    return found
        return super().narrowed(search, bits)

    def _excess(self, u: arb) -> arb:
        return self.direction * (self._gained(u) - ball(self.area))


def is_root(x: Exact) -> bool:
    return isinstance(sole_node(x._value), Root)


def solved_by(x: Exact) -> Equation | None:
    """The equation of which x was made as the root, if any."""
    node = sole_node(x._value)
    if isinstance(node, Root) and node.equation.place(wrap(node), node.mirrored)._value is x._value:
        return node.equation
    return None
