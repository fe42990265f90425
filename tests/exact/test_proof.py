"""The prover proves true identities, and never a false one."""

import time

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Abs, Eq, Max, Min, Piecewise, Rational, Sum, binomial, exp, factorial, gamma, log, pi, rf, sqrt

from exactbeta import Exact, theta
from exactbeta.exact import equality
from exactbeta.exact.proof.identity import is_zero
from exactbeta.exact.unevaluated.held_functions import Power

a, b = sympy.symbols("a b", positive=True)
z, N, k = sympy.symbols("z N k", integer=True, nonnegative=True)
x, y = sympy.symbols("x y")
HALF, THIRD, BILLION = Rational(1, 2), Rational(1, 3), 10**9


def B(p, q):
    return sympy.beta(p, q, evaluate=False)


def G(p):
    return gamma(p, evaluate=False)


def tail(p, q, at):
    return sympy.betainc_regularized(p, q, 0, at)


def difference(left, right):
    return sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)


TRUE = {
    "beta as gammas": (B(a + z, b + N - z), gamma(a + z) * gamma(b + N - z) / gamma(a + b + N)),
    "factorials": (B(z + 1, N - z + 1), factorial(z) * factorial(N - z) / factorial(N + 1)),
    "binomial": (B(z + 1, N - z + 1), 1 / ((N + 1) * binomial(N, z))),
    "rising": (B(a + z, b + k) / B(a, b), rf(a, z) * rf(b, k) / rf(a + b, z + k)),
    "forty flips": (B(a + 10, b + 30) / B(a, b), rf(a, 10) * rf(b, 30) / rf(a + b, 40)),
    "pascal": (binomial(N + 1, k + 1), binomial(N, k) + binomial(N, k + 1)),
    "variance": (B(a + 2, b) / B(a, b) - (B(a + 1, b) / B(a, b)) ** 2, a * b / ((a + b) ** 2 * (a + b + 1))),
    "duplication": (B(z + HALF, z + HALF) / pi, binomial(2 * z, z) / 16**z),
    "reflection": (B(THIRD, 2 * THIRD), 2 * pi / sqrt(3)),
    "a billion": (B(BILLION + 3, BILLION + 5), B(BILLION + 4, BILLION + 5) + B(BILLION + 3, BILLION + 6)),
    "half a billion": (G(BILLION + HALF) * G(BILLION) * Power(2, 2 * BILLION - 1), G(2 * BILLION) * sqrt(pi)),
    "held powers": (Power(HALF, BILLION) * Power(THIRD, BILLION + 1) * 18, Power(Rational(1, 6), BILLION - 1)),
    "high powers": (theta**BILLION * (1 - theta) ** BILLION, (theta - theta**2) ** BILLION),
    "expanded": ((1 - theta) ** 300, sympy.expand((1 - theta) ** 300)),
    "collected": (theta**z * theta ** (a - 1) * (1 - theta) ** (x + 1), theta ** (z + a - 1) * (1 - theta) ** x
                  * (1 - theta)),
    "roots": (1 / (1 + sqrt(2)) + sqrt(6) / sqrt(3), 2 * sqrt(2) - 1),
    "root of a product": (sqrt(theta * (1 - theta)), sqrt(theta) * sqrt(1 - theta)),
    "logs": (log(12 * a**2 * theta**z), 2 * log(2) + log(3) + 2 * log(a) + z * log(theta)),
    "exp": (exp(z * log(theta) + x * log(1 - theta)), theta**z * (1 - theta) ** x),
    "mirror": (tail(a, b, x) + tail(b, a, 1 - x), 1),
    "huge mirror": (tail(BILLION, 3 * BILLION, THIRD) + tail(3 * BILLION, BILLION, 2 * THIRD), 1),
    "tail recurrence": (tail(a, b, x), tail(a + 1, b, x) + x**a * (1 - x) ** b / (a * B(a, b))),
    "mixed tails": ((a + b) * tail(a, b, x), a * tail(a + 1, b, x) + b * tail(a, b + 1, x)),
    "whole tail": (tail(4, 6, HALF), Rational(191, 256)),
    "central tail": (tail(BILLION + HALF, BILLION + HALF, HALF), HALF),
    "finite sum": (Sum(binomial(9, k) * theta**k * (1 - theta) ** (9 - k), (k, 4, 9)), tail(4, 6, theta)),
    "renamed index": (Sum(2 * theta**k, (k, 0, N)), 2 * Sum(theta**z, (z, 0, N))),
    "sum of powers": (Sum(a * (k + 1) * (N - k), (k, 0, N)), a * N * (N + 1) * (N + 2) / 6),
    "long sum": (Sum(k**3, (k, 1, BILLION)), sympy.S(BILLION * (BILLION + 1) // 2) ** 2),
    "cases": (Piecewise((theta, theta < HALF), (1 - theta, True)), HALF - Abs(theta - HALF)),
    "extremes": (Min(theta, THIRD) + Max(theta, THIRD), theta + THIRD),
    "one name": (sympy.Symbol("a") ** 2, a**2),
}  # fmt: skip

guarded = Piecewise((1, x > 0), (0, True))
disguised_zero = (x + 1) ** 2 - x**2 - 2 * x - 1
FALSE = {
    "root of a square": (sqrt(x**2), x),
    "root of a product": (sqrt(x * y), sqrt(x) * sqrt(y)),
    "root of a negative": (sqrt((theta - 1) ** 2), theta - 1),
    "root of an inverse": (sqrt(1 / x), 1 / sqrt(x)),
    "power of a power": ((x**y) ** a, x ** (y * a)),
    "sign": ((-1) ** z, 1),
    "log of a product": (log(x * y), log(x) + log(y)),
    "log of a square": (log(x**2), 2 * log(x)),
    "swapped shapes": (tail(a, b, x), tail(b, a, x)),
    "one point": (Piecewise((1, Eq(theta, HALF)), (0, True)), 0),
    "an end": (Piecewise((1, theta <= HALF), (0, True)), Piecewise((1, theta < HALF), (0, True))),
    "guarded division": (Piecewise((1 / guarded, x > 0), (0, True), evaluate=False), 1),
    "zero over zero": (sympy.Mul(disguised_zero, 1 / disguised_zero, evaluate=False), 1),
    "zero to a power": (0**z, 0),
    "poles": (G(0), G(0)),
    "infinities": (sympy.oo, sympy.oo),
    "floats": (sympy.Float(1 / 3), THIRD),
    "dummies": (sympy.Dummy("x"), sympy.Dummy("x")),
    "bound and free": (Sum(k * z, (k, 0, N)), Sum(z * z, (z, 0, N))),
    "cases of an index": (Sum(Piecewise((1, k < 3), (0, True)), (k, 0, N)) * Sum(Max(k, 3) - 3, (k, 0, N)), 0),
    "far gammas": (G(BILLION), G(2 * BILLION)),
    "far powers": (Power(2, BILLION), Power(2, 2 * BILLION)),
}


@pytest.mark.parametrize("name", TRUE)
def test_an_identity_is_proved_and_a_slip_in_it_is_not(name):
    left, right = TRUE[name]
    assert is_zero(difference(left, right))
    assert not is_zero(difference(left, right * (1 + Rational(1, 10**40))))


@pytest.mark.parametrize("name", FALSE)
def test_a_false_identity_is_not_proved(name):
    assert not is_zero(difference(*FALSE[name]))


def test_the_recurrences_of_the_tail_follow_by_differentiating():
    def slope(p, q):
        return x ** (p - 1) * (1 - x) ** (q - 1) * gamma(p + q) / (gamma(p) * gamma(q))

    edge = sympy.diff(slope(a, b) * x * (1 - x), x)
    for change in (slope(a + 1, b) - slope(a, b) + edge / a, slope(a, b + 1) - slope(a, b) - edge / b):
        assert sympy.simplify(sympy.expand_func(change) / slope(a, b)) == 0


@pytest.mark.parametrize(
    "expr",
    [
        (a + b + x + y + 1) ** 1500 - (a + b + x + y) ** 1500,
        gamma(a + 1900) * gamma(b + 1900) - gamma(a + b + 1900) * gamma(a) * gamma(b) + gamma(a + b),
        G(90_000) - G(180_000) + G(270_000 + THIRD),
        tail(1900, 1901, THIRD) - tail(a, 1900, x),
        Sum(1 / (a + k), (k, 0, 30_000)) - Sum(Sum(x**k / (z + 1), (k, 0, 1000)), (z, 0, 1000)),
        Power(x, Power(10, 10**18)) - Power(3, 10**18),
    ],
    ids=range(6),
)
def test_a_hard_question_is_given_up_soon(expr):
    start = time.process_time()
    assert not is_zero(expr)
    assert time.process_time() - start < 10


leaves = st.sampled_from([x, y, a, theta, 1 - theta, x - 1, sympy.S(2), -THIRD, sympy.S(6)])
exponents = st.sampled_from([2, -1, 3, HALF, -THIRD, a, z, z + HALF])
formulas = st.recursive(
    leaves,
    lambda inner: (
        st.builds(lambda p, q: sympy.Add(p, q, evaluate=False), inner, inner)
        | st.builds(lambda p, q: sympy.Mul(p, q, evaluate=False), inner, inner)
        | st.builds(lambda p, n: sympy.Pow(p, n, evaluate=False), inner, exponents)
    ),
    max_leaves=4,
)


@settings(max_examples=150)
@given(formulas, formulas, exponents, exponents)
def test_a_law_of_powers_is_proved_only_where_it_holds_for_negative_numbers(p, q, m, n):
    def power(base, exponent):
        return sympy.Pow(base, exponent, evaluate=False)

    both = sympy.Mul(p, q, evaluate=False)
    for left, right in [
        (power(both, m), sympy.Mul(power(p, m), power(q, m), evaluate=False)),
        (power(power(p, m), n), power(p, m * n)),
        (log(both, evaluate=False), log(p, evaluate=False) + log(q, evaluate=False)),
    ]:
        if is_zero(difference(left, right)):
            point = {x: Rational(-7, 5), y: Rational(-3, 11), a: Rational(5, 7), theta: Rational(2, 13), z: 3}
            first, second = (complex(side.subs(point).doit()) for side in (left, right))
            assert mpmath.almosteq(first, second, 1e-9, 1e-12)


def test_a_counterexample_respects_the_counts():
    n, heads, more = sympy.symbols("N z m")
    formula = binomial(n, heads) * factorial(n - heads - more - 100)
    point = equality.counterexample(formula, 2 * formula)
    assert point["N"] - point["z"] - point["m"] >= 100


def test_a_counterexample_is_found_in_a_narrow_case_and_at_a_point():
    narrow = Piecewise((theta, (theta > Rational(500, 1001)) & (theta < Rational(501, 1001))), (0, True))
    assert Exact(narrow) != 2 * narrow
    assert Exact(Piecewise((1, Eq(theta, Rational(1, 7))), (0, True))) != 0


def test_no_counterexample_is_made_of_a_fractional_count():
    assert equality.counterexample(Sum(k, (k, 0, x)), x * (x + 1) / 2) is None
    assert equality.counterexample(binomial(x, 2), x * (x - 1) / 2) is None
