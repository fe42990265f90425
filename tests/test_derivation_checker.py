"""The checker, on steps written in plain sympy."""

import pytest
import sympy
from sympy import Abs, Derivative, Integral, Max, Piecewise, Rational, Sum, binomial, factorial, gamma, pi, sqrt

import exactbeta as eb
from exactbeta import Derivation, Step, theta
from exactbeta.derivation.calculus import euler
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
]


@pytest.mark.parametrize(("lhs", "rhs"), NEVER_PROVED, ids=range(len(NEVER_PROVED)))
def test_divergence_and_approximation_prove_nothing(lhs, rhs):
    assert verdict(lhs, rhs) in ("refuted", "undecided")


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (sympy.sin(x) ** 2 + sympy.cos(x) ** 2, 1),
        (Sum(binomial(N, k) * theta**k * (1 - theta) ** (N - k), (k, 0, N)), 1),
        (area(sympy.exp(theta)), sympy.E - 1),
    ],
    ids=range(3),
)
def test_a_true_step_is_never_refuted(lhs, rhs):
    assert verdict(lhs, rhs) in ("proved", "undecided")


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
