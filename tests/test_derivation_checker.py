"""The checker, on steps written in plain sympy."""

import pytest
import sympy
from sympy import (
    Abs,
    Derivative,
    Integral,
    Max,
    Piecewise,
    Product,
    Rational,
    Sum,
    binomial,
    factorial,
    gamma,
    pi,
    sqrt,
)

import exactbeta as eb
from exactbeta import Derivation, Step, theta
from exactbeta.derivation.calculus import euler
from exactbeta.derivation.sums import CLOSED
from exactbeta.exact import nodes
from exactbeta.model import conjugacy

a, b, z, N, k, x, t, c = sympy.symbols("a b z N k x t c")
f, g = sympy.symbols("f g", cls=sympy.Function)
HALF = Rational(1, 2)
own_theta = sympy.Symbol("theta")


def area(integrand, lo=0, hi=1, variable=theta):
    return Integral(integrand, (variable, lo, hi))


def verdict(lhs, rhs):
    return Derivation([Step(lhs, rhs, "Because.")]).check()[0]


def verdicts(*steps):
    return Derivation(Step(lhs, rhs, "Because.", given) for lhs, rhs, given in steps).check()


TRUE = [
    (area(theta ** (a - 1) * (1 - theta) ** (b - 1)), sympy.beta(a, b)),
    (area(t**z * (1 - t) ** (N - z), variable=t), factorial(z) * factorial(N - z) / factorial(N + 1)),
    (area(own_theta**2 * theta, variable=own_theta), Rational(1, 4)),
    (area(1 / sqrt(theta * (1 - theta))), pi),
    (area(1 / sqrt(theta - theta**2)), pi),
    (area(sympy.expand(theta**3 * (1 - theta) ** 5)), Rational(1, 504)),
    (area((theta - 1) ** 3), Rational(-1, 4)),
    (area((1 + theta + theta**2) ** 3, -1, 2), sympy.integrate((1 + x + x**2) ** 3, (x, -1, 2))),
    (area(504 * theta**3 * (1 - theta) ** 5, 0, HALF), Rational(191, 256)),
    (area(6 * t * (1 - t), 0, x, t), 3 * x**2 - 2 * x**3),
    (area(theta, 1, 0), -HALF),
    (area(1 / theta, HALF, 1), sympy.log(2)),
    (area(Piecewise((4 * theta, theta < HALF), (4 - 4 * theta, True)) * theta), HALF),
    (area(Abs(2 * theta - 1)), HALF),
    (area(Max(theta, 1 - theta)), Rational(3, 4)),
    (Integral(x * t**2, (x, 0, t), (t, 0, 1)), Rational(1, 10)),
    (Integral(sympy.cos(x) * x, x), sympy.cos(x) + x * sympy.sin(x)),
    (Derivative(x**z * (1 - x) ** (N - z), x), x ** (z - 1) * (1 - x) ** (N - z - 1) * (z - N * x)),
    (Sum(binomial(7, k) * theta**k * (1 - theta) ** (7 - k) * k, (k, 0, 7)), 7 * theta),
    (sympy.beta(a + z, b + N - z), gamma(a + z) * gamma(b + N - z) / gamma(a + b + N)),
    (area(theta**0.5), Rational(2, 3)),
    (area(theta ** (10**9) * (1 - theta) ** 2), Rational(2, (10**9 + 1) * (10**9 + 2) * (10**9 + 3))),
    (area(1 / (1 - theta), 0, HALF), sympy.log(2)),
    (area(2 * sympy.Heaviside(theta - HALF)), 1),
    (area(-sympy.log(theta)), 1),
    (Integral(6 * x * (1 - x) * 2 * t, (x, 0, t), (t, 0, 1)), Rational(7, 10)),
    (Sum(k, (k, 1, N)), N * (N + 1) / 2),
    (Sum(binomial(N, k) * theta**k * (1 - theta) ** (N - k), (k, 0, N)), 1),
    (Sum(k * binomial(N, k) * sympy.beta(a + k, b + N - k) / sympy.beta(a, b), (k, 1, N)), N * a / (a + b)),
    (Product(theta, (k, 1, z)) * Product(1 - theta, (k, z + 1, N)), theta**z * (1 - theta) ** (N - z)),
    (Product(a + k, (k, 0, z - 1)), gamma(a + z) / gamma(a)),
    (sympy.Subs(theta**3 / 3, theta, HALF), Rational(1, 24)),
    (sympy.log(sympy.beta(a, N - z)), sympy.loggamma(a) + sympy.loggamma(N - z) - sympy.loggamma(a + N - z)),
]  # fmt: skip


@pytest.mark.parametrize(("lhs", "rhs"), TRUE, ids=range(len(TRUE)))
def test_a_true_step_is_proved_and_a_slip_in_it_is_refuted(lhs, rhs):
    assert verdict(lhs, rhs) == verdict(rhs, lhs) == "proved"
    assert verdict(lhs, rhs * (1 + Rational(1, 10**40))) == "refuted"


NEVER_PROVED = [
    (area(theta**-2), -1),
    (area(1 / theta), 0),
    (area(x**-2, -1, 1, x), -2),
    (area(theta ** Rational(-3, 2) * (1 - theta)), -4),
    (area(sqrt(x**2), -1, 1, x), 0),
    (area(x, 0, sympy.oo, x), 1),
    (area(sympy.exp(theta**2)), Rational(146265174590718160880404858685698815512087, 10**41)),
    (pi, Rational(str(pi.evalf(3000)))),
    (Rational(1, 3), sympy.Float(1 / 3)),
    (Derivative(Piecewise((0, x < 1), (1, True)), x), 0),
    (f(x), g(x)),
    (sympy.nan, sympy.nan),
    (sympy.zoo, 1),
    (Sum(k, (k, 1, sympy.oo)), Rational(-1, 12)),
    (Product(2, (k, 1, sympy.oo)), 1),
    (area((1 + x) ** -2, -2, 0, x), -2),
    (area(f(theta) * g(theta)), area(f(theta)) * area(g(theta))),
    (area(f(theta) * area(f(x) * theta, variable=x)), area(f(theta)) ** 2),
    (Piecewise((x * sympy.beta(x, 1) * x, x > 0), (Abs(x), True)), x),
]


@pytest.mark.parametrize(("lhs", "rhs"), NEVER_PROVED, ids=range(len(NEVER_PROVED)))
def test_divergence_and_approximation_prove_nothing(lhs, rhs):
    assert verdict(lhs, rhs) in ("refuted", "undecided")


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (sympy.sin(x) ** 2 + sympy.cos(x) ** 2, 1),
        (Sum(binomial(a + k - 1, k), (k, 0, N)), binomial(a + N, N)),
        (
            area(x**3 * (1 - x) ** 200, 0, t, x) * (sympy.sin(t) ** 2 + sympy.cos(t) ** 2),
            area(x**3 * (1 - x) ** 200, 0, t, x),
        ),
    ],
    ids=range(3),
)
def test_a_true_step_is_never_refuted(lhs, rhs):
    assert verdict(lhs, rhs) in ("proved", "undecided")


@pytest.mark.parametrize(
    "body",
    [
        binomial(N, k) * (k**3 - k + a) * x ** (2 * k + 1) * 3 ** (N - k),
        binomial(N, N - k) * k**2 * sympy.beta(b + N - k, a + k),
        binomial(N, k) * x**-k * a**k,
        a + k,
        (a - 2 * k) ** 2 * x**k / (3 * k + 1),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("first", [0, 1])
def test_closed_sums_and_products_agree_with_their_terms(body, first):
    kind, whole = (Sum, sympy.Add) if body.has(binomial) else (Product, sympy.Mul)
    closed = CLOSED[kind](body, k, sympy.Integer(first), N)
    for n in (1, 2, 6):
        point = {N: n, a: Rational(7, 3), b: Rational(3, 2), x: Rational(2, 5)}
        expected = whole(*(body.subs({**point, k: i}) for i in range(first, n + 1)))
        assert abs(closed.subs(point).doit().evalf(30) / expected.evalf(30) - 1) < 1e-25


@pytest.mark.parametrize(
    "integrand",
    [
        x**2 * sympy.exp(1 - 3 * x),
        (1 + x) * sympy.sin(pi * x),
        x**3 * sympy.cos(2 * x),
        x * sympy.log(x),
        1 / (3 - x),
        sqrt(1 + 2 * x),
    ],
    ids=range(6),
)
def test_elementary_integrals_agree_with_quadrature(integrand):
    closed = CLOSED[Integral](integrand, x, HALF, sympy.Integer(2))
    assert not closed.has(Integral)
    assert abs(closed.evalf(30) - area(integrand, HALF, 2, x).evalf(30)) < 1e-25


def test_bayes_rule_may_come_before_its_parts():
    prior, likelihood, posterior, evidence = f(theta), *sympy.symbols("L q E")
    rule = (posterior, likelihood * prior / evidence, True), (evidence, area(likelihood * prior), True)
    assert verdicts(*rule, (area(posterior), 1, False)) == ("given", "given", "proved")
    named = (prior, 2 * theta, True), (likelihood, 1 - theta, True)
    claims = (posterior, 6 * theta * (1 - theta), False), (posterior, 2 * theta, False)
    assert verdicts(*rule, *named, *claims) == ("given",) * 4 + ("proved", "refuted")


def test_no_definition_rests_on_itself_or_changes_an_earlier_claim():
    assert verdicts((x, 2 * t, True), (t, 3 * c, True), (c, x, True)) == ("given", "given", "refuted")
    steps = (f(x), c * x, True), (Derivative(f(x), x), c, False), (c, x, True)
    assert verdicts(*steps) == ("given", "proved", "refuted")


def test_the_likelihood_as_a_product_over_flips():
    y = sympy.IndexedBase("y")
    flips = Product(theta ** y[k] * (1 - theta) ** (1 - y[k]), (k, 1, N))
    kernel = theta**z * (1 - theta) ** (N - z)
    steps = (z, Sum(y[k], (k, 1, N)), True), (flips, kernel, False), (flips, kernel * theta, False)
    assert verdicts(*steps) == ("given", "proved", "undecided")
    assert "θ^(y_k)" in str(Derivation([Step(flips, kernel, "Collect.")]))


def test_a_derivative_at_a_point():
    slope = f(theta).diff(theta)
    steps = (slope.subs(theta, z / N), 0, False), (slope.subs(theta, HALF), 0, False)
    assert verdicts((f(theta), theta**z * (1 - theta) ** (N - z), True), *steps) == ("given", "proved", "refuted")


def test_eulers_integral_by_sympy():
    p, q = sympy.symbols("p q", positive=True)
    derived = sympy.integrate(t ** (p - 1) * (1 - t) ** (q - 1), (t, 0, 1), meijerg=True)
    assert sympy.gammasimp(sympy.hyperexpand(derived) / euler(p - 1, q - 1).rewrite(gamma)) == 1


def test_definitions_are_put_in():
    steps = (f(x), x**2, True), (c, 3 * theta**2, True), (area(c), 1, False), (f(f(t)), t**4, False), (f(2), 5, False)
    assert verdicts(*steps) == ("given", "given", "proved", "proved", "refuted")


def test_only_a_new_name_is_given():
    assert verdicts((c, 1, True), (c, 2, True), (c, 1, True)) == ("given", "refuted", "proved")
    assert verdicts((c, a + b, True), (a, b, True)) == ("given", "refuted")
    assert verdicts((c, 1, True), (sympy.Symbol("c", positive=True), 2, True)) == ("given", "refuted")
    for lhs, rhs in [(c, c + 1), (theta, HALF), (a + b, 1), (sympy.beta(a, b), 1), (2, 3)]:
        assert verdicts((lhs, rhs, True)) == ("refuted",)
    for lhs in (f(1), f(x, x), f(x + 1)):
        assert verdicts((lhs, 1, True)) == ("undecided",)


def test_a_name_that_is_not_marked_as_given_defines_nothing():
    assert verdicts((c, 1, False), (c, 1, False)) == ("refuted", "refuted")


def test_a_bound_variable_captures_nothing():
    definition = f(x), area(x * t, variable=t), True
    assert verdicts(definition, (f(t), t / 2, False), (f(t), Rational(1, 3), False)) == ("given", "proved", "refuted")
    assert verdicts((t, 3, True), (area(t, variable=t), 3, False))[1] != "proved"


def test_dividing_by_a_defined_zero_proves_nothing():
    quotient = sympy.Mul(a - b, 1 / (a - b), evaluate=False)
    assert verdicts((b, a, True), (quotient, 1, False))[1] == "undecided"


def test_a_proof_uses_none_of_the_engine(monkeypatch):
    worked = eb.derive(eb.infer(eb.beta(2, 5).truncate(0.2, 0.7), heads=3, tails=4))
    monkeypatch.setattr(nodes.Node, "depends_on", None)
    monkeypatch.setattr(conjugacy, "update", None)
    assert set(worked.check()) == {"given", "proved"}


def test_sides_are_read_as_numbers_and_never_evaluated():
    assert Step("1/4", 0.25, "Read.") == Step(Rational(1, 4), Rational(1, 4), "Read.")
    with pytest.raises(eb.InvalidInput, match="rhs="):
        Step(x, "x + 1", "Text is not a formula.")
    with pytest.raises(eb.InvalidInput, match="reason="):
        Step(x, x, None)
    with pytest.raises(eb.InvalidInput, match=r"steps\[0\]"):
        Derivation([(x, x, "A tuple.")])
