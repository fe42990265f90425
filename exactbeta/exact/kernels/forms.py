"""Sums Σ c_k x^k (1-x)^(n-k) with rational c_k: building them, and splitting them into the parts of a kernel."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_poly, fmpz_poly

from exactbeta import limits
from exactbeta.errors import TooLarge
from exactbeta.exact.arithmetic import ONE, ZERO
from exactbeta.exact.graph import ratio
from exactbeta.exact.inspection import is_short_rational, real, short_rational
from exactbeta.exact.kernels import polynomials, powers
from exactbeta.exact.kernels.polynomials import Polynomial, from_odds, in_odds
from exactbeta.exact.kernels.powers import Factor, Factors, Powers
from exactbeta.exact.number import Exact, wrap

WHOLE = fmpz_poly([1, 1])  # x + (1 - x)
SHORT_BITS = 2**14
RAISED_DEGREE = 128  # the most that a degree is raised by, in search of positive coefficients


class Shape(NamedTuple):
    """scale · x^at_zero (1-x)^at_one · q(x), with q as a kernel has it."""

    scale: Exact = ONE
    at_zero: int = 0
    at_one: int = 0
    q: Sequence[int] = (1,)

    def times(self, other: "Shape") -> "Shape":
        q = checked(powers.times(self.q, other.q))
        return Shape(self.scale * other.scale, self.at_zero + other.at_zero, self.at_one + other.at_one, q)

    def raised(self, power: int) -> "Shape":
        rest, factors = powers.split_up(self.q)
        _check_degrees((len(rest) - 1) * power, powers.degree_of(factors) * power)
        rest = rest if rest == (1,) else tuple(map(int, (fmpz_poly(list(rest)) ** power).coeffs()))
        q = powers.joined_up(rest, ((factor, own * power) for factor, own in factors))
        return Shape(self.scale**power, self.at_zero * power, self.at_one * power, q)


def checked(q: Sequence[int]) -> Sequence[int]:
    rest, factors = powers.split_up(q)
    _check_degrees(len(rest) - 1, powers.degree_of(factors))
    return q


def _check_degrees(of_rest: int, of_factors: int) -> None:
    if of_rest > limits.DEGREE:
        raise TooLarge(
            f"the factors that are 0, or nearly 0, inside (0, 1) have degree {of_rest:,}, past the limit of "
            f"{limits.DEGREE:,}; use fewer trials"
        )
    if of_factors > limits.FACTORED_DEGREE:
        raise TooLarge(
            f"the likelihood has degree {of_factors:,}, past the limit of {limits.FACTORED_DEGREE:,}; use fewer "
            "trials, or infer the chance of a recorded head from the plain counts"
        )


class Form(NamedTuple):
    """Σ c_k x^k (1-x)^(degree-k), where c_k are the coefficients of `odds`."""

    odds: fmpq_poly
    degree: int

    def shape(self, reduce_degree: bool = True) -> Shape:
        """Its q is one positive factor if it can be."""
        if self.odds.is_zero():
            return Shape(ZERO)
        whole = self.odds.numer()
        at_zero, at_one = next(k for k in range(len(whole)) if whole[k]), self.degree - whole.degree()
        content = whole.content() * (1 if whole[at_zero] > 0 else -1)
        whole = whole.right_shift(at_zero) // content
        scale = wrap(fmpq(content, self.odds.denom()))
        return Shape(scale, at_zero, at_one, _held(_lowest(whole) if reduce_degree else whole))


def _lowest(odds: fmpz_poly) -> fmpz_poly:
    """The same function at a lower degree, while no coefficient turns negative."""
    while not odds(-1) and min((lower := odds // WHOLE).coeffs()) >= 0:
        odds = lower
    return odds


def _held(odds: fmpz_poly) -> Sequence[int]:
    """With no root in [0, 1], raising the degree makes every coefficient positive in the end (Pólya)."""
    if odds.degree() == 0:
        return (1,)
    for rise in (0, 1, 2, 4, 16, RAISED_DEGREE):
        if min(coefficients := (odds * WHOLE**rise).coeffs()) >= 0:
            return Powers((1,), ((Factor(tuple(map(int, coefficients))), 1),))
    return tuple(map(int, from_odds(odds, odds.degree()).coeffs()))


def form_of(poly: fmpq_poly, degree: int | None = None) -> Form:
    degree = max(poly.degree(), 0) if degree is None else degree
    return Form(fmpq_poly(in_odds(poly.numer(), degree), poly.denom()), degree)


def shape_of(expr: Any, name: str) -> Shape:
    """A polynomial in θ, whose products and powers are not multiplied out."""
    if expr.is_Mul:
        return reduce(Shape.times, (shape_of(factor, name) for factor in expr.args))
    if isinstance(expr, sympy.Pow) and expr.exp.is_Integer and expr.exp > 0:
        return shape_of(expr.base, name).raised(int(expr.exp))
    return form_of(polynomials.from_formula(expr, name)).shape()


def slope_parts(alpha: Exact, beta: Exact, rest: Polynomial, factors: Factors) -> list[Shape]:
    """Shapes that add up to x (1-x) S Π factor, where S is the slope of x^alpha (1-x)^beta rest Π factor^power over
    all of that but `rest`. Each has coefficients of one sign, so its q is a positive factor.
    """
    whole = in_odds(fmpz_poly(list(rest)), len(rest) - 1)
    slope, degree = whole.derivative(), len(rest) - 1
    for factor, power in factors:
        slope = slope * factor.odds + whole * factor.odds.derivative() * power
        whole, degree = whole * factor.odds, degree + factor.degree
    # In u = logit x, log x has slope y and log y has slope -x, and a factor of degree n is y^n R(odds).
    by_x, by_y = fmpq_poly(whole), fmpq_poly(-whole.left_shift(1))
    rest_of_it = fmpq_poly((slope * WHOLE).left_shift(1)) + by_y * (len(rest) - 1 + powers.degree_of(factors))
    sums = [(ONE, rest_of_it), (alpha, by_x), (beta, by_y)]
    if is_short_rational(alpha) and is_short_rational(beta):
        sums = [(ONE, rest_of_it + by_x * short_rational(alpha) + by_y * short_rational(beta))]
    shapes = []
    for weight, odds in sums:
        coefficients: list[Any] = odds.numer().coeffs()
        for side in (max, min):
            part = fmpq_poly(fmpz_poly([side(c, 0) for c in coefficients]), odds.denom())
            if weight and part:
                shapes.append(Form(part, degree + 1).shape(reduce_degree=False).times(Shape(weight)))
    return shapes


def blends(chance: Any, first: Exact, second: Exact) -> tuple[Form, Form]:
    """p = first · chance + (1 - second)(1 - chance), and 1 - p, at one degree."""
    poly = polynomials.from_formula(chance)
    blend, degree = poly * short_rational(first) + (1 - poly) * short_rational(1 - second), max(poly.degree(), 0)
    return form_of(blend, degree), form_of(1 - blend, degree)


def height(*forms: Form) -> int:
    """About the length of their coefficients, for each degree."""
    return max(max(f.odds.numer().height_bits(), f.odds.denom().bit_length()) // max(f.degree, 1) + 1 for f in forms)


def signed(q: Polynomial, sign: Exact) -> fmpq_poly:
    """x (1 - x) q, with the sign given: it has that of a shape between 0 and 1."""
    return fmpq_poly(list(q)) * polynomials.X * polynomials.Y * (1 if sign > 0 else -1)


def composed(form: Form, x: Form, y: Form) -> Form:
    """Σ c_k x^k y^(n-k), for two forms of one degree."""
    if x.degree == 1 and x.odds == polynomials.X and y.odds.is_one():
        return form

    def part(start: int, stop: int) -> fmpq_poly:
        if stop - start == 1:
            return fmpq_poly([form.odds[start]])
        middle = (start + stop) // 2
        return part(start, middle) * y.odds ** (stop - middle) + part(middle, stop) * x.odds ** (middle - start)

    return Form(part(0, form.degree + 1), form.degree * x.degree)


def binomials(n: int, counts: range) -> Form:
    """Σ C(n, k) x^k (1-x)^(n-k) over rising counts, divided by the first C(n, k) and by the powers that all share."""
    first, last = counts[0], counts[-1]
    ratios = accumulate((fmpq(n - k, k + 1) for k in range(first, last)), mul, initial=fmpq(1))
    return Form(_polynomial([c * int(k in counts) for k, c in enumerate(ratios, first)]), last - first)


def beta_sum(a: Exact, b: Exact, masses: dict[int, Exact]) -> Sequence[int] | None:
    """q, such that Σ mass_k beta(a + k, b + n - k) is in proportion to q(x) x^(a-1) (1-x)^(b-1).

    The k run from 0 to n, with gaps if need be. None where the masses are not in short rational proportions.
    """
    n, first, second = max(masses), short_rational(a), short_rational(b)
    ratios = {k: ratio(real(mass / masses[0]), SHORT_BITS) for k, mass in masses.items()}
    shares = {k: fmpq(*exact) for k, exact in ratios.items() if exact}
    longest = max(share.height_bits() for share in shares.values()) + n * (first.q * second.q).bit_length()
    if len(shares) < len(masses) or n * longest > limits.SUMMED_BITS:
        return None
    heights = accumulate(((second + n - k - 1) / (first + k) for k in range(n)), mul, initial=fmpq(1))
    return Form(_polynomial([height * shares.get(k, 0) for k, height in enumerate(heights)]), n).shape().q


def _series(start: Any, step: int, n: int) -> list[fmpq]:
    """start (start + step) ... over k!, with k factors, for k up to n."""
    return list(accumulate(((start + step * k) / (k + 1) for k in range(n)), mul, initial=fmpq(1)))


def _moments(rate: tuple[Exact, ...], n: int) -> list[list[fmpq]]:
    """U, V and W with E[s^i (1-s)^j] = U_i V_j / (W_(i+j) C(i + j, i)), for a number (s,) or a beta's shapes (a, b)."""
    starts = rate if len(rate) == 2 else (rate[0], 1 - rate[0])
    return [_series(short_rational(start), len(rate) - 1, n) for start in (*starts, starts[0] + starts[1])]


def averaged(n: int, counts: range, first: tuple[Exact, ...], second: tuple[Exact, ...]) -> Form:
    """Σ C(n, z) E[(s x + (1-t) y)^z ((1-s) x + t y)^(n-z)] over the counts z, for independent s and t, and y = 1 - x.

    Multiplied out, the sum over i + j = k that goes with x^k is a product of two polynomials.
    """
    (s_up, s_down, s_whole), (t_up, t_down, t_whole) = _moments(first, n), _moments(second, n)
    sums = fmpq_poly()
    for z in counts:
        hits = _polynomial([s_up[i] * t_down[z - i] for i in range(z + 1)])
        sums += hits * _polynomial([s_down[j] * t_up[n - z - j] for j in range(n - z + 1)])
    ways, whole = _series(fmpq(n), -1, n), sums.numer()
    terms = [ways[k] * whole[k] / (s_whole[k] * t_whole[n - k]) for k in range(n + 1)]
    return Form(_polynomial(terms) / sums.denom(), n)


def _polynomial(coefficients: list[fmpq]) -> fmpq_poly:
    """FLINT's own constructor would rescale every coefficient at each new denominator."""
    common = reduce(lambda lcm, c: lcm if not lcm % c.q else lcm.lcm(c.q), coefficients, fmpq(1).q)
    return fmpq_poly(fmpz_poly([c.p * (common // c.q) for c in coefficients]), common)
