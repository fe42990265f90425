"""The assertions pass what is right, and fail what is wrong or undecided with a message that helps."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from sympy import Piecewise, Rational, binomial, factorial, gamma

import exactbeta as eb
from exactbeta import Derivation, Exact, Step, theta
from exactbeta.testing import assert_density, assert_derivation, assert_digits, assert_equal
from tests.priors import PRIORS

a, b, z, N, x = sympy.symbols("a b z N x")
HALF = Rational(1, 2)
uniform = eb.infer(eb.beta(1, 1), heads=z, trials=N)
huge = eb.infer(eb.beta(1, 1), heads=10**9, tails=10**9).evidence

EQUAL = [
    (eb.infer(eb.beta(3, 3), "HTTT").evidence, Fraction(5, 84)),
    ("25%", 0.25),
    (uniform.evidence, 1 / ((N + 1) * binomial(N, z))),
    (factorial(z) * factorial(N - z) / factorial(N + 1), uniform.evidence),
    (eb.beta(a, b).density, theta ** (a - 1) * (1 - theta) ** (b - 1) * gamma(a + b) / (gamma(a) * gamma(b))),
    (eb.beta(13, 33).density, sympy.expand(eb.beta(13, 33).density)),
    (eb.beta(2, 1).density, 2.0 * sympy.Symbol("theta")),
    (sympy.Integral(theta * eb.beta(a, b).density, (theta, 0, 1)), a / (a + b)),
    (sympy.Integral(theta**2, (theta, 0, 1)), "1/3"),
    (huge, sympy.beta(10**9 + 1, 10**9 + 1, evaluate=False)),
    (eb.beta(0.5, 0.5).pdf(0), math.inf),
    (eb.mixture([(1, eb.beta(2, 1)), (1, eb.beta(1, 2))]), eb.beta(1, 1)),
    (uniform.posterior, eb.beta(z + 1, N - z + 1)),
]


@pytest.mark.parametrize(("actual", "expected"), EQUAL, ids=range(len(EQUAL)))
def test_equal_however_written(actual, expected):
    assert assert_equal(actual, expected) is None


UNEQUAL = [
    (Exact("5/84") + Exact(10) ** -60, "5/84", "differ by"),
    (huge, 0, "differ by"),
    (math.inf, 1, "not equal"),
    (uniform.evidence, 1 / binomial(N, z), r"at N = \d+, z = \d+, actual is"),
    (theta, theta * (1 + Rational(1, 10**40)), r"at theta = .*differ by"),
    (eb.beta(2, 3), eb.beta(3, 2), r"at theta = .*pdf"),
    (eb.beta(a, b), eb.beta(b, a), r"at a = .*pdf"),
    (eb.discrete({0.2: 1, 0.4: 1}), eb.discrete({0.2: 1, 0.4: 2}), r"at theta = 1/5.*pmf is 1/2.* is 1/3"),
    (eb.mixture([(1, eb.point(0.5)), (1, eb.beta(1, 1))]), HALF, "has atoms"),
    (sympy.sin(x) ** 2 + sympy.cos(x) ** 2, 1, "could not decide"),
]


@pytest.mark.parametrize(("actual", "expected", "message"), UNEQUAL, ids=range(len(UNEQUAL)))
def test_unequal_shows_both_and_why(actual, expected, message):
    with pytest.raises(AssertionError, match=message) as caught:
        assert_equal(actual, expected)
    assert "actual:" in str(caught.value) and "expected:" in str(caught.value)


def test_digits_of_each_type():
    with mpmath.workdps(60):
        third = mpmath.mpf(1) / 3
    for value, right in [(1 / 3, 16), (np.float32(1 / 3), 7), (Decimal("0.33333"), 5), (third, 61), (0.0, 0)]:
        if right:
            assert_digits(value, "1/3", right)
        with pytest.raises(AssertionError, match=f"^{right} digits are right"):
            assert_digits(value, "1/3", right + 2)


def test_digits_are_relative_and_of_the_float_itself():
    assert_digits(huge.digits(30), huge, 30)
    assert_digits(0.0, 0, 15)
    assert_digits(math.inf, math.inf, 15)
    for value, exact, digits in [(0.0, huge, 1), (1e-300, 0, 1), (math.nan, 1, 1), (math.inf, 1, 1), (0.1, "1/10", 20)]:
        with pytest.raises(AssertionError, match="right, not"):
            assert_digits(value, exact, digits)
    with pytest.raises(eb.InvalidInput, match="digits=0"):
        assert_digits(1.0, 1, 0)
    with pytest.raises(eb.NoClosedForm):
        assert_digits(1.0, a, 3)


def test_digits_mean_half_a_unit_of_the_last_one():
    for value, exact in [(0.82, "9/11"), (0.12, "1/8"), (0.13, "1/8"), (1.0, "0.996"), (-10.5, -10), (0.1049, "1/10")]:
        assert_digits(value, exact, 2)
    for value, exact in [(0.85, "9/11"), (0.81, "9/11"), (1.0, "0.994"), (0.1051, "1/10")]:
        with pytest.raises(AssertionError, match="1 digit is right"):
            assert_digits(value, exact, 2)


def test_the_density_of_every_continuous_prior(prior):
    posterior = eb.infer(prior, "HTT").posterior
    if any(posterior.pmf(at) > 0 for at in ("1/3", "1/2")):
        with pytest.raises(AssertionError, match="integral"):
            assert_density(posterior.density)
    else:
        assert_density(posterior.density)


@pytest.mark.parametrize(
    "density",
    [
        1,
        2 * x,
        3 * (2 * theta - 1) ** 2,
        sympy.expand(eb.beta(13, 33).density),
        2 - 4 * sympy.Abs(theta - HALF),
        1 / (sympy.pi * sympy.sqrt(theta * (1 - theta))),
        Piecewise((2, theta < HALF), (0, True)),
        eb.infer(eb.beta(a, b), heads=z, trials=N).posterior.density,
        eb.beta(a, b).truncate(0.2, 0.7).density,
        eb.beta(10**9, 10**9 + 3).density,
        (N - z + 1) * (1 - theta) ** (N - z),
        x ** (a - 1) * (1 - x) ** (b - 1) / sympy.beta(a, b),
        eb.mixture([(z, eb.beta(2, 5)), (1 - z, eb.beta(a, b))]).density,
        sympy.exp(theta) / (sympy.E - 1),
        sympy.pi / 2 * sympy.sin(sympy.pi * theta),
        -sympy.log(theta),
    ],
    ids=range(16),
)
def test_densities(density):
    assert assert_density(density) is None


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (4 * theta - 1, "negative"),
        (-2 * theta, "negative"),
        (((theta - HALF) ** 2 - Rational(1, 10**30)) / (Rational(1, 12) - Rational(1, 10**30)), "negative"),
        (Piecewise((3, theta < HALF), (-1, True)), "negative"),
        (2 * theta * (1 + Rational(1, 10**40)), "integral"),
        (theta ** (a - 1) * (1 - theta) ** (b - 1), "integral"),
        (1 / theta, "could not decide"),
        (1 + a * (theta - HALF), "negative|could not decide"),
        (3 * sympy.pi / 2 * sympy.sin(3 * sympy.pi * theta), "negative"),
        (-2 * sympy.log(theta) * (4 * theta - HALF), "negative"),
        (-a * theta ** (-a - 1), "negative"),
        ((a - 1) * theta ** (a - 2), "negative|needs a > 1"),
        ((1 + 2 * sympy.Symbol("i", integer=True) * theta) / (1 + sympy.Symbol("i", integer=True)), "negative|decide"),
        (a * a * theta ** (a - 1) + 1 - a, "negative"),
        (theta**1.5 * (1 - theta) ** 0.5 / sympy.beta(2.5, 1.5), "could not decide.*rounded"),
    ],
    ids=range(15),
)
def test_not_densities(formula, message):
    with pytest.raises(AssertionError, match=message):
        assert_density(formula)


def test_a_density_assumes_nothing_of_a_symbol_that_where_speaks_of():
    assert_density("(1-a) θ^(-a)", where=[a < 1])
    assert_density("2/(1+θ)^2")
    for text, where in [("1+a(2θ-1)", [a > -5, a < 1]), ("(a+1)θ^a", [a > -3]), ("(1-a)θ^(-a) + 99a(2θ-1)", [])]:
        with pytest.raises(AssertionError):
            assert_density(text, where=where)
    with pytest.raises(eb.InvalidInput, match="where has"):
        assert_density(1, where=sympy.Contains(a, sympy.Interval(0, 1)))


def test_the_symbols_of_an_answer_are_in_their_range():
    assert_equal(eb.beta(a, b).std(), sympy.sqrt(a * b / (a + b + 1)) / (a + b))
    with pytest.raises(AssertionError):
        assert_equal(sympy.sqrt(x**2), x)


@pytest.mark.parametrize(("name", "flips"), [("beta", 10**6), ("triangle", 10**4), ("nested", 500)])
def test_a_long_fraction_meets_its_closed_form(name, flips):
    result = eb.infer(PRIORS[name](), heads=3 * flips // 10, trials=flips)
    closed = eb.derive(result).steps[-1].rhs
    assert_equal(closed, result.posterior.density)
    with pytest.raises(AssertionError, match="not equal"):
        assert_equal(closed * (1 + Rational(1, 10**40)), result.posterior.density)


def test_the_first_failing_step_is_named():
    steps = [Step(a + a, 2 * a, "Right."), Step(a * a, 2 * a, "Wrong.", given=True), Step(a, b, "Also wrong.")]
    with pytest.raises(AssertionError, match=r"(?s)step 2 of 3 is refuted: Wrong\..*does not define a new name"):
        assert_derivation(Derivation(steps))
    with pytest.raises(AssertionError, match="step 1 of 1 is undecided"):
        assert_derivation(Derivation([Step(sympy.Function("f")(a), 1, "Unknown.")]))
    with pytest.raises(eb.InvalidInput, match="not a Derivation"):
        assert_derivation(steps)


def test_a_derivation_must_prove_something_and_reach_the_result():
    given, worked = Step(x, sympy.Integral(theta, (theta, 0, 1)), "", True), Step(x, HALF, "")
    assert_derivation(Derivation([given, worked]), ends_on="1/2")
    for steps, result, message in [
        ([], None, "proves nothing"),
        ([given], None, "proves nothing"),
        ([given, worked], "1/3", "does not end on the result"),
        ([given, worked, Step(a, "1/3", "", True)], "1/3", "ends on a definition"),
        ([given, Step(x, x, "")], "1/2", "ends on a definition"),
        ([Step(a, b, "", True), given, Step(x, a / (a + b), "")], eb.beta(a, b).mean(), "does not end on the result"),
    ]:
        with pytest.raises(AssertionError, match=message):
            assert_derivation(Derivation(steps), ends_on=result)


@pytest.mark.parametrize(
    "call",
    [
        lambda: assert_equal(1, 2),
        lambda: assert_digits(1.0, 2, 3),
        lambda: assert_density(theta),
        lambda: assert_derivation(Derivation([Step(1, 2, "No.")])),
    ],
)
def test_a_failure_points_at_the_caller(call):
    with pytest.raises(AssertionError) as caught:
        call()
    assert str(caught.traceback.filter(caught)[-1].path) == __file__


@pytest.mark.parametrize("facts", [{}, {"positive": True}])
def test_the_greek_letter_is_theta(facts):
    letter, x = sympy.Symbol("θ", **facts), sympy.Symbol("x", positive=True)
    assert_equal(6 * letter * (1 - letter), eb.beta(2, 2).density)
    assert_equal(sympy.Abs(1 - letter), 1 - letter)  # it lies in [0, 1]
    assert_density(x * letter ** (x - 1))
    with pytest.raises(AssertionError, match="not equal"):
        assert_equal(6 * letter * (1 + letter), eb.beta(2, 2).density)
    steps = [
        eb.Step(letter * (1 - eb.theta), eb.theta - letter**2, "Expand."),
        eb.Step(sympy.Integral(eb.theta, (letter, 0, 1)), "1/2", "Integrate."),
    ]
    assert_derivation(eb.Derivation(steps))
    with pytest.raises(AssertionError, match="refuted"):
        assert_derivation(eb.Derivation([eb.Step(letter, "1/2", "θ is not a new name.", given=True)]))
