"""The checker, on steps written in plain sympy."""

import math
import pickle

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
from exactbeta.derivation.check.checker import judge
from exactbeta.derivation.check.euler import euler
from exactbeta.derivation.check.scope import Scope
from exactbeta.derivation.check.sums import CLOSED
from exactbeta.exact import algebra, graph
from exactbeta.exact.proof.facts import Facts
from exactbeta.measure import conjugacy
from exactbeta.testing import assert_derivation, assert_equal
from exactbeta.typeset import plain
from tests.statements import survey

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
    closed = CLOSED[kind](body, k, sympy.Integer(first), N, Scope(Facts(), []))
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
        (x**2 + 1) * sympy.log(6 - 3 * x),
        1 / (3 - x),
        sqrt(1 + 2 * x),
    ],
    ids=range(7),
)
def test_elementary_integrals_agree_with_quadrature(integrand):
    closed = CLOSED[Integral](integrand, x, HALF, sympy.Integer(2), Scope(Facts(), []))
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
    monkeypatch.setattr(graph.Node, "depends_on", None)
    monkeypatch.setattr(conjugacy, "update", None)
    assert set(worked.check()) == {"given", "proved"}


def test_a_fault_in_the_engine_proves_nothing(monkeypatch):
    ball, ratio = algebra.Beta.ball, algebra.Beta.ratio
    monkeypatch.setattr(algebra.Beta, "ball", lambda self: 2 * ball(self))
    monkeypatch.setattr(algebra.Beta, "ratio", lambda self: ratio(self).plus(ratio(self)))
    for n in (1000, 30_001):
        function, value = sympy.beta(n, n, evaluate=False), Rational(1, (2 * n - 1) * math.comb(2 * n - 2, n - 1))
        assert eb.Exact(function) == 2 * value
        assert verdict(function, value) == "proved" and verdict(function, 2 * value) != "proved"
        with pytest.raises(AssertionError):
            assert_equal(function, 2 * value)


def test_random_statements_that_are_proved_hold_at_the_edges():
    tally, faults = survey(range(600))
    assert faults == [] and tally["proved"] > 200 and tally["points"] > 4000


A, B = sympy.symbols("A B", positive=True)
n, i, r = (
    sympy.Symbol("n", integer=True, nonnegative=True),
    sympy.Symbol("i", integer=True),
    sympy.Symbol("r", real=True),
)
DENSITY = theta ** (A - 1) * (1 - theta) ** (B - 1) / sympy.beta(A, B)


@pytest.mark.parametrize(
    ("lhs", "rhs", "condition", "words"),
    [
        (area(DENSITY / theta), (A + B - 1) / (A - 1), A > 1, "A > 1"),
        (area(sympy.cos(n * pi * theta)), 0, n > 0, "π n ≠ 0"),
        (binomial(i, i, evaluate=False), 1, i >= 0, "i > -1"),
        (Sum(1, (k, 1, n / 2)), n / 2, sympy.Contains(n / 2, sympy.S.Integers), "1/2 × n whole"),
        (area(theta**r * f(theta)) * Derivative(x, x), area(theta**r * f(theta)), r > -1, "r > -1"),
        (Sum(binomial(i, k) * x**k, (k, 0, i)), (1 + x) ** i, i >= 0, "i ≥ 0"),
    ],
    ids=range(6),
)
def test_a_missing_condition_is_named_and_can_be_stated(lhs, rhs, condition, words):
    with pytest.raises(AssertionError, match=f"needs {words}"):
        assert_derivation(Derivation([Step(lhs, rhs, "Because.")]))
    stated = Derivation([Step(lhs, rhs, "Because.", where=[condition])])
    assert stated.check() == pickle.loads(pickle.dumps(stated)).check() == ("proved",) and plain(condition) in str(
        stated
    )


def test_conditions_carry_forward_from_definitions_only_and_must_leave_some_values():
    claim = Step(Abs(r), r, "")
    assert Derivation([Step(c, 1, "", True, r > 0), claim]).check() == ("given", "proved")
    assert Derivation([Step(Abs(r), r, "", where=r > 0), claim]).check() == ("proved", "refuted")
    assert Derivation([Step(r, 7, "", where=[r > 1, r < 0])]).check() == ("undecided",)


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (area(sympy.exp(theta) / theta) - area(sympy.exp(x) / x, variable=x), 0),
        (area(1 / (theta * (1 - theta))) / area(1 / (x * (1 - x)), variable=x), 1),
        (sympy.Mul(0, area(1 / sympy.sin(theta)), evaluate=False), 0),
        (sympy.Mul(0, sympy.Limit(1 / x, x, 0), evaluate=False), 0),
        (Sum(1 / k, (k, 0, n)) - Sum(1 / x, (x, 0, n)), 0),
        (sympy.rf(1 - 2 * n, n), 4**n * sqrt(pi) / gamma(HALF - n)),
        (Abs(r) * area(theta ** (r - 1) * (1 - theta), HALF), r * area(theta ** (r - 1) * (1 - theta), HALF)),
        (sympy.Symbol("r", positive=True), Abs(r)),
        (area(Abs(theta), -1, 1), 0),
        (Integral(0, t), a),
        (Integral(1, t), t + 5),
        (Derivative(area(c + 1 / theta), c), 1),
        (Derivative(theta**1e-20, theta), 1e-20 / theta),
        (Derivative(x + sympy.oo, x), 1),
        (sympy.Subs(Derivative(sqrt(x**2), x, 2), x, 0), 0),
        (Derivative(theta**z, (theta, n)), 0),
    ],
    ids=range(16),
)
def test_side_conditions_are_never_passed_over(lhs, rhs):
    assert verdict(lhs, rhs) != "proved"


def test_a_definition_has_no_value_outside_its_conditions():
    for name in (f(theta), c):
        assert Derivation([Step(name, 2, "", True, theta < HALF), Step(area(name), 2, "")]).check()[1] == "undecided"
    inverse = Step(f(a), 1 / (a - 1), "", True, a > 1)
    assert Derivation([inverse, Step(f(3), HALF, ""), Step(f(HALF), -2, "")]).check()[1:] == ("proved", "undecided")
    assert verdicts((f(x), 1, True), (f(area(1 / theta)), 1, False))[1] == "undecided"


def test_floats_are_read_first_and_a_rounded_one_decides_nothing():
    assert verdict(Derivative(0.1 * theta**3, theta), 0.3 * theta**2) == "proved"
    with pytest.raises(AssertionError, match=r"(?s)undecided.*0\.196349540849362 is a float that has been rounded"):
        assert_derivation(Derivation([Step(sympy.beta(2.5, 1.5), pi / 16, "Evaluate.")]))


def test_names_that_print_alike_are_one():
    alpha, letter, name = sympy.Symbol("alpha"), sympy.Symbol("α"), sympy.Symbol
    assert verdicts((alpha, 1, True), (letter, 1, False), (letter, 2, True)) == ("given", "proved", "refuted")
    density = sympy.Function("P")(theta), 2 * theta, True
    assert verdicts(density, (name("P(θ)"), 2 * theta, False), (name("P(θ)"), theta, True))[1:] == ("proved", "refuted")
    assert verdicts(density, (name("P(D)"), 1, True), (name("P(1/2)"), 7, True))[1:] == ("given", "undecided")
    assert verdict(sympy.Function("B")(2, 3), Rational(1, 12)) == "proved"
    for lhs in (
        sympy.Function("B")(a, b),
        name("B(2, 3)"),
        name("a + b"),
        name("2"),
        name("θ^2"),
        sympy.Dummy("theta"),
    ):
        assert verdicts((lhs, 7, True)) != ("given",)


def test_sides_are_read_as_numbers_and_never_evaluated():
    assert Step("1/4", 0.25, "Read.") == Step(Rational(1, 4), Rational(1, 4), "Read.")
    with pytest.raises(eb.InvalidInput, match="rhs="):
        Step(x, "x + 1", "Text is not a formula.")
    with pytest.raises(eb.InvalidInput, match="reason="):
        Step(x, x, None)
    with pytest.raises(eb.InvalidInput, match=r"steps\[0\]"):
        Derivation([(x, x, "A tuple.")])


def test_a_bound_variable_is_a_symbol_and_no_name_hides_it():
    entry, y, i, name = sympy.IndexedBase("y")[1], sympy.Symbol("y"), sympy.Symbol("i"), sympy.Symbol
    by_x, by_y = (sympy.Subs(Derivative(x + 2 * y, variable), (x, y), (0, 0)) for variable in (x, y))
    nested = [sympy.Subs(sympy.Subs(Derivative(f(x, y), variable), x, 0), y, 0) for variable in (x, y)]
    for lhs, rhs in [
        (Integral(entry, (entry, 0, 1)), entry),
        (Sum(theta**entry, (entry, 0, 1)), 2 * theta**entry),
        (sympy.Subs(theta**2 * (1 - theta), 1 - theta, y), theta**2 * (1 - theta)),
        (a * by_x + b * by_y, a + b),
        nested,
        (area(theta * name("P(D|θ,N)")), name("P(D|θ,N)") / 2),
        (Derivative(name("L(θ,D)"), theta), 0),
        (Sum(name("y_i"), (i, 1, n)), n * name("y_i")),
        (Integral(name("f(x)"), (x, 0, 1)), name("f(x)")),
        (Derivative(entry, name("y_1")), 0),
    ]:
        assert verdict(lhs, rhs) == "undecided"
        with pytest.raises(AssertionError, match="could not decide"):
            eb.testing.assert_equal(lhs, rhs)


def test_an_empty_range_lends_no_facts():
    m, i, y = sympy.symbols("m i y")
    j, inverse = sympy.Symbol("j"), Integral(x ** (m - 1), (x, 0, 1))
    for lhs, rhs in [
        (Sum(inverse, (i, 1, m)), 1),
        (Sum(inverse, (j, 1, 2), (i, 1, m)), 2),
        (Sum(Piecewise((inverse, a > 0), (0, True)), (i, 1, m)), Piecewise((1, a > 0), (0, True))),
    ]:
        assert verdict(lhs, rhs) != "proved"  # at m = 0 the sum is empty
        assert Derivation([Step(lhs, rhs, "", where=[m > 0])]).check() == ("proved",)
    assert verdict(Sum(j, (j, 1, 3), (i, 1, m)), 6 * m) == "proved"
    assert verdict(Integral(x, (x, 0, y), (y, 0, theta)), theta**3 / 6) == "proved"
    assert verdict(Integral(Integral(x ** (theta - 1), (x, 0, 1)), (y, 0, theta)), 1) != "proved"


def test_a_derivative_brings_in_no_division_and_its_work_is_capped():
    p = sympy.Symbol("p", positive=True)
    slope = (p + 2) * theta ** (p + 1)
    assert verdict(Derivative(theta ** (p + 2), theta), slope) == "proved"
    assert verdict(Derivative(theta ** (p + 2), theta), Piecewise((42, sympy.Eq(theta, 0)), (slope, True))) != "proved"
    assert verdict(Derivative(sympy.exp(sympy.sin(x)), (x, 600)), 0) == "undecided"


def test_a_condition_on_a_parameter_does_not_reach_the_result():
    p = sympy.Symbol("p")
    with pytest.raises(AssertionError, match="does not end on the result"):
        assert_derivation(Derivation([Step(f(p), p, "", True, p > 0), Step(p, p, "")]), ends_on=Abs(p))


def test_a_counterexample_meets_every_stated_relation():
    p = sympy.Symbol("p")
    for bound, expected in ((1 / 3, "proved"), (2**-0.5, "undecided")):
        assert Derivation([Step(Max(p, 1), 1, "", where=[p < bound])]).check() == (expected,)
    not_one = sympy.Ne(Integral(p - 1, (x, 0, 1)), 0)
    assert Derivation([Step(Piecewise((0, sympy.Eq(p, 1)), (1, True)), 1, "", where=[not_one])]).check() != ("refuted",)


def test_an_incomplete_beta_function_does_not_confine_its_limit():
    p = sympy.Symbol("p", positive=True)
    share = sympy.betainc_regularized(1, 1, 0, p)
    assert verdict(Integral(sqrt((1 - x) ** 2), (x, 0, p)) + share, 2 * p - p**2 / 2) != "proved"  # 3 and 2 at p = 2
    assert verdict(Integral((2 - x) ** -2, (x, 0, p)) + p, 1 / (2 - p) - HALF + share) != "proved"


def test_a_derivative_keeps_bound_variables_bases_ranges_and_corners():
    r, t, u, y = sympy.symbols("r t u y", real=True)
    half_square = Integral(2 * Integral(t * y, (y, 0, 1)), (t, 0, u + y))
    assert verdict(Derivative(half_square, u), u + y) == "proved"
    assert verdict(Derivative(half_square, u), u + Rational(2, 3)) == "refuted"
    bits = Derivative(sympy.log(u, 2, evaluate=False), u)
    assert (verdict(bits, 1 / (u * sympy.log(2))), verdict(bits, 1 / u)) == ("proved", "refuted")
    assert verdict(Derivative(sympy.log(r), r), 1 / Abs(r)) != "refuted"
    sign = f(u), Derivative(sqrt(u**2), u), True
    assert verdicts(sign, (sympy.Subs(Derivative(f(u), u), u, 0), 0, False))[1] != "proved"
    assert verdict(Integral(Derivative(2 * sign[1], u), (u, -1, 1)), 0) != "proved"
    assert verdicts((f(u), sympy.Symbol("y_u"), True), (f(1), f(2), False))[1] == "undecided"


def test_substitutions_in_turn_are_not_made_at_once():
    u, y = sympy.symbols("u y")
    for lhs, right, wrong in [
        (sympy.Subs(sympy.Subs(u * y, u, y), y, 2), 4, 2 * y),
        (sympy.Subs(sympy.Subs(u, u, 1), u, 2), 1, 2),
    ]:
        assert verdict(lhs, right) != "refuted" and verdict(lhs, wrong) != "proved"
    assert verdict(sympy.Subs(u * y, (u, y), (2, 3)), 6) == "proved"


def test_no_power_or_order_of_a_derivative_leaves_a_point_out():
    p, variance = sympy.Symbol("p", positive=True), (c, theta * (1 - theta), True)
    for lhs, slope in [
        (Derivative(c**2, theta), 2 * theta * (1 - theta) * (1 - 2 * theta)),
        (Derivative(sympy.betainc(p + 3, 1, 0, theta), theta, 2), (p + 2) * theta ** (p + 1)),
    ]:
        assert verdicts(variance, (lhs, slope, False))[1] == "proved"
        assert verdicts(variance, (lhs, Piecewise((slope, theta > 0), (42, True)), False))[1] != "proved"


def test_a_derivation_cannot_narrow_the_result_that_it_must_reach():
    p, q = sympy.symbols("p q", positive=True)
    narrowed = Derivation([Step(Max(p, q), p, "", where=[p > q])])
    with pytest.raises(AssertionError, match="does not end on the result"):
        assert_derivation(narrowed, ends_on=Max(p, q))
    assert_derivation(narrowed, ends_on=Max(p, q), where=[p > q])


def test_a_condition_reaches_a_parameter_through_names():
    u, p = sympy.symbols("u p")
    through = [Step(c, u - 1, "", True), Step(f(u), 1 / u, "", True, c > 0)]
    assert Derivation([*through, Step(f(HALF), 2, ""), Step(f(2), HALF, "")]).check()[2:] == ("undecided", "proved")
    later = [Step(f(u), 1 / u, "", True, u > p), Step(p, 5, "", True)]
    assert Derivation([*later, Step(f(3), 1, "")]).check()[2] != "refuted"


def test_no_case_at_all_proves_nothing():
    with pytest.raises(AssertionError):
        eb.testing.assert_equal(Piecewise((7, theta < HALF), (9, True)), eb.beta(1, 1), where=sympy.Eq(theta, HALF))


def test_no_counterexample_lies_outside_the_range_of_a_part_that_drops_out():
    r, u = sympy.symbols("r u", real=True)
    for lhs, rhs in [
        (Derivative(Abs(r) * u + gamma(r), u), r),
        (Derivative(Abs(r) * u + sympy.beta(r, b), u), r),
        (Derivative(u + 1 / r, u), Piecewise((5, sympy.Eq(r, 0)), (1, True))),
        (sympy.Subs(Abs(r), u, sympy.log(r)), r),
    ]:
        assert verdict(lhs, rhs) != "refuted"
    assert verdicts((f(u), Abs(r), True), (f(sympy.log(r)), r, False))[1] != "refuted"
    with pytest.raises(AssertionError, match="could not decide"):
        eb.testing.assert_equal(gamma(theta - HALF), gamma(theta + HALF) / Abs(theta - HALF), up_to_constant=True)


def test_a_part_with_no_value_is_not_differentiated_or_integrated_away():
    r, t = sympy.symbols("r t", real=True)
    for drop in (lambda part: Derivative(t + part, t) - 1, lambda part: Integral(sympy.sin(t + part), (t, 0, 2 * pi))):
        for part in (sympy.log(r), sympy.loggamma(r), sympy.betainc_regularized(r, 2, 0, HALF)):
            assert verdict(drop(part) + Abs(r), r) != "refuted"
        for part in (f(-1), f(r), Piecewise((1, r > 0))):
            assert Derivation([Step(f(t), t, "", True, t > 0), Step(drop(part), 0, "")]).check()[1] == "undecided"


def test_a_summand_does_not_show_that_its_sum_has_terms():
    m, i = sympy.symbols("m i")
    row = Sum(factorial(m - 1) / (factorial(i) * factorial(m - 1 - i)), (i, 0, m - 1))
    assert verdict(row, 2 ** (m - 1)) != "proved"  # 0 and 1/2 at m = 0
    assert Derivation([Step(row, 2 ** (m - 1), "", where=[m >= 1])]).check() == ("proved",)


def test_substitutions_that_sympy_holds_equal_are_kept_apart():
    u, y, letter = sympy.symbols("u y E")
    at_letter, at_constant = (sympy.Subs(Derivative(f(u), u), u, point) for point in (letter, sympy.E))
    assert verdict(at_letter, at_constant) != "proved"
    both = (sympy.Subs(c * u, u, 2) + 1) * (sympy.Subs(c * y, y, 2) + 2)
    assert verdicts((c, u, True), (both, 30, False), (both, 10 * u + 10, False))[1:] == ("refuted", "proved")


def test_a_variable_bound_in_a_limit_is_not_a_count():
    u, i = sympy.symbols("u i")
    assert verdict(Abs(u) * Sum(i, (i, 1, Integral(1, (u, 0, 2)))), 3 * u) != "proved"


def test_a_logarithm_keeps_its_base_in_an_integral():
    growth = Integral(sympy.exp(theta * sympy.log(8, 2, evaluate=False)), (theta, 0, 1))
    assert verdict(growth, Rational(7, 3)) == "refuted"
    assert verdict(growth, (sympy.exp(3) - 1) / 3) != "refuted"


def test_no_counterexample_is_where_a_term_divides_by_zero():
    u, i = sympy.symbols("u i")
    spike = Piecewise((1, sympy.Eq(u, 0)), (0, True))
    assert verdict(Product(u**i, (i, -2000, 2000)), 1 - spike) != "refuted"
    assert verdict(spike + Sum(i / u, (i, 1, 0)), 0) != "refuted"
    assert verdict(spike + Product(i / u, (i, 1, 0)), 1) != "refuted"


def test_a_pole_that_no_division_shows_is_not_passed_over():
    whole = sympy.Symbol("n", integer=True)
    falling_short = sympy.rf(x, -1, evaluate=False) * (x - 1)
    no_value = [sympy.tan(pi / 2, evaluate=False), binomial(-1, HALF, evaluate=False), binomial(whole, x)]
    assert verdict(falling_short, 1) == "undecided"
    assert Derivation([Step(falling_short, 1, "", where=[x > 1])]).check() == ("proved",)
    assert {verdict(side, side) for side in [*no_value, sympy.polygamma(0, x), sympy.ff(x, whole)]} == {"undecided"}


def test_a_name_that_may_mean_two_things_decides_nothing():
    assert verdict(sympy.Symbol("pi"), pi) == verdict(sympy.Symbol("e") ** x, sympy.exp(x)) == "undecided"
    assert verdicts((x, 2, True), (sympy.Dummy("x"), 2, False)) == ("given", "undecided")
    with pytest.raises(eb.InvalidInput, match="power of ten"):
        assert_equal("2e-1", 2 * sympy.E - 1)
    assert_equal("2*e - 1", 2 * sympy.E - 1)


def test_a_product_needs_a_count_and_a_dropped_part_keeps_its_poles():
    whole = sympy.Symbol("M", integer=True, nonnegative=True)
    at_pole, in_cases = sympy.catalan(-whole - HALF, evaluate=False), Piecewise((1 / a, b > 0), (2 / a, True))
    doubtful = [
        (a * Product(a + k, (k, 1, N - 1)), sympy.rf(a, N)),
        (Sum(Abs(gamma(k - x)), (k, 1, 2)), Sum(gamma(k - x), (k, 1, 2))),
        (Derivative(x + sympy.polygamma(0, -whole), x), 1),
        (Derivative(x + sympy.rf(a, -b), x), 1),
        (Derivative(x + in_cases, x), Piecewise((0, sympy.Eq(a, 0)), (1, True))),
        (at_pole, at_pole),
    ]
    assert {verdict(*sides) for sides in doubtful} == {"undecided"}


def test_no_verdict_rests_on_the_logarithm_of_zero_or_an_argument_off_the_real_line():
    guarded, angle = Piecewise((sympy.log(theta), theta > 0), (0, True)), sympy.atan(sqrt(theta - 1))
    limit = sympy.floor(sqrt(sympy.Symbol("m", integer=True)))
    assert verdict(sympy.log(theta), guarded) != "refuted" == verdict(sympy.log(theta), 2 * guarded)
    assert verdict((1 + x) * angle, angle + x * angle) == verdict(Sum(1, (k, 1, limit)), limit) == "undecided"


def test_towers_of_powers_do_not_cancel_in_the_chain_rule():
    difference = f(x + (a**b) ** c) - f(x + a ** (b**c))
    assert verdict(Derivative(difference, x), 0) == verdict(Integral(1, x), x + difference) == "undecided"


def test_a_constant_of_integration_does_not_vary():
    assert verdict(Integral(x, x), x**2 / 2 + c) == "proved"
    assert verdict(Integral(x, x), x**2 / 2 + sympy.Symbol("g(x)")) == "undecided"
    assert Derivation([Step(Integral(x, x), x**2 / 2 + c, "", where=[sympy.Eq(c, x)])]).check()[-1] == "undecided"


@pytest.mark.parametrize(("name", "value"), [("f(x)", x**2), ("f(2)", 4), ("B(a, b)", sympy.beta(a, b)), ("2a", 2 * a)])
def test_a_symbol_that_prints_as_a_formula_refutes_nothing(name, value):
    steps = [Step(f(x), x**2, "", given=True), Step(sympy.Symbol(name), value, ""), Step(sympy.Symbol("P(D)"), 2, "")]
    assert list(Derivation(steps).check()) == ["given", "undecided", "refuted"]


@pytest.mark.parametrize(("argument", "expected"), [(1, "proved"), (-1, "undecided")])
def test_an_integral_or_an_empty_product_has_a_value_only_where_its_constants_do(argument, expected):
    first, second = (area(sympy.exp(u**2 + f(argument)), variable=u) for u in (x, t))
    for sides in ((first, second), (Product(f(argument), (k, 1, 0)), 1)):
        assert Derivation([Step(f(x), x, "", given=True, where=[x > 0]), Step(*sides, "")]).check()[-1] == expected


def test_a_sum_from_one_assumes_nothing_of_a_term_at_zero():
    n, m, rate = *sympy.symbols("n m"), sympy.Symbol("c", nonnegative=True)
    shifted = Sum(binomial(n, k) * theta ** (k - m) * (1 - theta) ** (n - k), (k, 1, n))
    assert verdict(shifted, Piecewise(((1 - (1 - theta) ** n) / theta**m, theta > 0), (0, True))) != "proved"
    diverging = area(Sum(binomial(n, k) * rate ** (k - 1) * theta ** (rate - 1), (k, 1, n)))
    assert verdict(rate**2 * diverging, (1 + rate) ** n - 1) == "undecided"


def test_no_counterexample_lies_where_a_part_that_an_integral_drops_has_no_value():
    nowhere = Piecewise((1 / a, theta < HALF), (0, True)) * sympy.Heaviside(theta - HALF)
    assert verdict(area(nowhere), Piecewise((1, sympy.Eq(a, 0)), (0, True))) != "refuted"
    one = area(sympy.Pow(theta + sympy.log(a), 0, evaluate=False))
    assert verdict(one, Piecewise((1, a > 0), (2, True))) != "refuted" == verdict(one, 2)


@pytest.mark.parametrize("ranged", [sympy.log, gamma])
def test_a_dropped_maximum_keeps_the_range_of_its_arguments(ranged):
    assert verdict(Abs(a) * Derivative(x + Max(ranged(a), 1), x), a) != "refuted"


@pytest.mark.parametrize(("name", "value"), [("pi", pi), ("e", sympy.E), ("B(a,b)", sympy.beta(a, b))])
def test_a_look_alike_name_in_a_relation_refutes_nothing(name, value):
    step = Step(Abs(x - value), x - value, "", where=[x > sympy.Symbol(name)])
    assert Derivation([step]).check() == ("undecided",)


def test_no_counterexample_lies_where_a_limit_has_no_value():
    growth, empty = Integral(sympy.exp(t), (t, 0, sympy.log(theta))), Integral(sympy.exp(t), (t, 1 / a, 1 / a))
    assert verdict(growth, Piecewise((theta - 1, theta > 0), (0, True))) != "refuted" == verdict(growth, theta)
    assert verdict(empty, Piecewise((1, sympy.Eq(a, 0)), (0, True))) != "refuted"


def test_a_proportion_is_anchored_only_in_a_case_that_has_a_value():
    def proportion(lhs, rhs):
        return Derivation([Step(lhs, rhs, "", proportional=True)]).check()[0]

    def cases(value, condition, otherwise=theta):
        return Piecewise((value, condition), (otherwise, True))

    upper, nowhere = theta > HALF / 2, Abs(sympy.log(theta - 2), evaluate=False)
    assert proportion(cases(theta / a**4, upper), cases(theta / a**2, upper, theta * a**2)) != "proved"
    assert proportion(cases(-1 - Abs(sympy.beta(theta - HALF, 1)), theta <= HALF), theta) != "refuted"
    assert proportion(cases(-1 - nowhere, theta < 2), theta) != "refuted"
    assert proportion(cases(2 / theta, upper, 2), cases(1 / theta, upper, 1)) == "proved"


def test_only_a_symbol_that_is_written_as_a_limit_is_a_count():
    n, terms = sympy.Symbol("n"), lambda last: Sum(1, (k, 1, last))
    through_a_name = verdicts((g(n), terms(n), True), (g(x), Abs(x), False), (g(n), Abs(n), False))
    assert through_a_name[1:] == ("undecided", "proved")  # g(-1) is -1
    assert verdicts((c, terms(n), True), (sympy.floor(n) - sympy.ceiling(n) + Abs(n), n, False))[1] != "refuted"
    assert verdicts((c, terms(n), True), (sympy.cos(2 * pi * n), 1, False))[1] != "refuted"
    row = Sum(binomial(n, k), (k, 0, n))
    for bound, expected in ((-1, "undecided"), (0, "proved")):  # the row is empty at n = -1
        assert Derivation(
            [Step(g(n), row, "", True, [n >= bound]), Step(g(n), 2**n, "", where=[n >= bound])]
        ).check() == (
            "given",
            expected,
        )
    assert Derivation([Step(g(n), row, "", True, [n >= -1]), Step(g(n), 2**n, "")]).check()[1] == "undecided"
    assert verdicts((c, x, True), (terms(c), Abs(x), False))[1] == "undecided"
    assert verdicts((c, terms(x), True), (Integral(c, x), x**2 / 2, False))[1] == "undecided"
    assert verdict(terms(sympy.floor(x)) * Abs(x), sympy.floor(x) * x) == "undecided"
    assert verdict(sympy.Subs(terms(n), n, x), Abs(x)) == "undecided"
    assert verdict(terms(sympy.floor(n / 2)), sympy.floor(n / 2)) == verdict(terms(2 * n), 2 * Abs(n)) == "proved"
    for bound, expected in ((-5, "undecided"), (0, "proved")):
        assert Derivation([Step(terms(n), Abs(n), "", where=[n > bound])]).check() == (expected,)


def test_relations_joined_by_and_are_read_one_by_one():
    assert Derivation([Step(f(t), t**a, "", True, [(a > 1) & (t > 0)]), Step(Max(a, 1), a, "")]).check()[1] == "proved"
    with pytest.raises(AssertionError, match="negative"):
        eb.testing.assert_density(2 * c * theta + 2 * (1 - c) * (1 - theta), where=[(theta > 0) & (c > 2)])
    with pytest.raises(eb.InvalidInput, match="ties θ to another symbol"):
        eb.testing.assert_density(a * theta ** (a - 1), where=[a < theta - 2])


def test_a_proportion_is_not_anchored_where_a_symbolic_power_divides_by_zero():
    w, p = sympy.Symbol("w", integer=True, nonnegative=True), sympy.Symbol("p", positive=True)
    steps = [
        Step(f(w), (2 * w - 3) / (w - 1) ** p, "", given=True),
        Step(f(w), Abs(2 * w - 3) / (w - 1) ** p, "", where=[w >= 1], proportional=True),
    ]
    assert Derivation(steps).check()[1] != "refuted"  # the sides are the same from w = 2 on


def test_a_jump_at_one_point_does_not_refute_a_density():
    for point in range(1, 23):
        with pytest.raises(AssertionError, match="could not decide"):
            assert_equal(2 * theta + 0 ** Abs(theta - Rational(point, 23)), eb.beta(2, 1))


def test_a_binomial_sum_whose_base_moves_with_its_count_may_have_too_few_terms():
    n, m = sympy.symbols("n m")
    second_moment = Sum(binomial(n, k) * k**2 * (-m) ** (n - k), (k, 0, n))
    for one_at_one in (second_moment.subs(m, n), Sum(second_moment, (m, n, n))):
        assert verdict(one_at_one, 0) != "proved"
    assert Derivation([Step(second_moment.subs(m, n), 0, "", where=[n >= 2])]).check() == ("proved",)
    assert verdict(Sum(binomial(n, k) * k * x**k, (k, 0, n)), n * x * (1 + x) ** (n - 1)) == "proved"


def test_a_count_is_not_mistaken_beside_a_bound_variable_or_a_relation():
    n, terms = sympy.Symbol("n"), Sum(1, (k, 1, sympy.Symbol("n")))
    assert verdicts((c, terms + Sum(n, (n, 1, 3)), True), (sympy.Min(n, n**2), n, False))[1] != "refuted"
    assert Derivation([Step(terms, Abs(n), "", where=[n > -Sum(k, (k, 1, 2))])]).check() == ("undecided",)
    assert Derivation([Step(c, terms, "", True), Step(c, Abs(n), "", where=[n > -5])]).check()[1] == "undecided"


@pytest.mark.parametrize("name", ["y[k]", "yₖ", "y^k"])
def test_a_name_that_shows_the_index_is_not_a_constant(name):
    assert verdict(Sum(sympy.Symbol(name), (k, 1, 3)), 3 * sympy.Symbol(name)) == "undecided"


def test_a_counterexample_is_where_a_function_of_whole_numbers_has_a_value():
    n, on_integers = sympy.Symbol("n"), [sympy.Contains(k, sympy.S.Integers, evaluate=False)]
    double = Step(f(k), 2 * k, "", True, on_integers)
    assert Derivation([double, Step(n, 3, "", where=[sympy.Eq(f(n), 6)])]).check()[1] != "refuted"
    assert Derivation([double, Step(f(n), 3 * n, "")]).check()[1] == "refuted"
    wave = Step(f(k), sympy.sin(pi * k) ** 2, "", True, on_integers)
    assert Derivation([wave, Step(f(a / 2), 0, "")]).check()[1] != "refuted"


@pytest.mark.parametrize("exponent", [a**2 - 3 * a, (a - 3) / b, sympy.log(a)])
def test_a_density_takes_no_sign_of_an_exponent_for_granted(exponent):
    with pytest.raises(AssertionError):
        eb.testing.assert_density((exponent + 1) * theta**exponent)


def test_an_incomplete_beta_function_past_one_has_no_bound():
    huge = sympy.betainc_regularized(10**5, 1, 0, sqrt(2))
    assert verdict(Integral(x ** (1 - huge), (x, 0, 1)), 1 / (2 - huge)) == "undecided"


def test_a_name_that_sympy_gives_to_a_variable_keeps_two_derivatives_apart():
    alike = sympy.Symbol("_a")
    assert verdict(*(sympy.Subs(Derivative(f(*args), x), x, a) for args in ((x, alike), (alike, x)))) == "undecided"


def test_nothing_is_decided_after_a_definition_that_cannot_be_read():
    unreadable = c, sympy.Subs(Derivative(x * t**2, t), (x, t), (1, 1)), True
    assert verdicts(unreadable, (c, 2, False), (c, 5, True), (c, 5, False)) == ("undecided",) * 4


def test_a_cut_in_disguise_is_still_a_single_point():
    for point in range(1, 23):
        cut = sympy.UnevaluatedExpr(Rational(point, 23))
        assert judge(Piecewise((5, sympy.Eq(theta, cut)), (1, True)), sympy.S.One, almost=True).verdict != "refuted"


def test_no_counterexample_takes_gamma_out_of_range_in_a_relation():
    assert Derivation([Step(x - 3, Abs(x - 3), "", where=[gamma(x - 3) > -100])]).check() != ("refuted",)


def test_a_binomial_of_a_fraction_keeps_the_range_of_its_factorials():
    for ways in (binomial(1, 5 * theta), binomial(Rational(-3, 4), theta)):
        assert Derivation([Step(ways, Abs(ways), "", proportional=True)]).check() != ("refuted",)
    assert verdict(Derivative(x + ways, x) - 1, Abs(4 * theta - 1) + 4 * theta - 1) != "refuted"


def test_an_empty_sum_keeps_every_range_of_its_term():
    below_half = Abs(2 * theta - 1) - (2 * theta - 1)
    for inner in (Integral(theta - t, (t, 0, 1)), Sum(theta - t, (t, 0, 1))):
        assert verdict(Sum(sympy.log(inner), (k, 1, 0)), below_half) != "refuted"
    steps = [Step(f(x), x, "", True, [x > HALF]), Step(Sum(f(theta), (k, 1, 0)), below_half, "")]
    assert Derivation(steps).check()[1] != "refuted"


def test_a_weight_is_one_that_weighs_a_part_of_the_density():
    eb.testing.assert_density(2 * theta * c + 1 - c)
    for density in (2 * theta * c + Abs(1 - c), 2 * theta * c + Max(1 - c, 0)):  # the area is at least 2 at c = 2
        with pytest.raises(AssertionError):
            eb.testing.assert_density(density)


def test_a_proportion_is_not_anchored_where_a_base_of_zero_has_a_negative_exponent():
    w, base = sympy.Symbol("w", integer=True, nonnegative=True), sympy.Symbol("c", nonnegative=True)
    steps = [Step(f(w), theta ** (w - 2), "", given=True), Step(f(w), theta ** (w - 3), "", proportional=True)]
    assert Derivation(steps).check()[1] != "proved"  # 0 and 1 at θ = 0 and w = 3
    with pytest.raises(AssertionError):
        assert_equal(base ** (theta - 1), base ** (theta - HALF), up_to_constant=True)


@pytest.mark.parametrize("divisor", [2 - k, sympy.log(3 - k), factorial(1 - k)])
def test_a_sum_keeps_a_divisor_that_cancels(divisor):
    total = Sum(2**k * divisor / g(k), (k, 0, N))  # it has a value only up to N = 1
    assert verdicts((g(k), divisor, True), (total, 2 * N + 1, False))[1] != "refuted"


def test_no_counterexample_lies_where_an_inner_term_has_no_value():
    j = sympy.Symbol("j")
    assert verdict(Sum(1 / (N - k), (j, 1, N - k), (k, 1, N)), N) != "refuted"
    assert verdict(Product(Sum(1 / k, (j, 1, k)), (k, 0, N)), 1) != "refuted"
    for factor in (sympy.Pow(1 / (k - 2), 0, evaluate=False), sympy.Pow(1, 1 / (k - 2), evaluate=False)):
        assert verdict(Product(factor, (k, 1, N)) + N, 1 + N**2) != "refuted"


def test_a_first_power_before_a_slash_may_be_a_root():
    with pytest.raises(eb.InvalidInput, match="part of the exponent"):
        assert_equal("θ^1/2", theta / 2)
    assert_equal("θ^3 (1-θ)^1/B(4,2)", eb.beta(4, 2))


def test_a_range_does_not_rest_on_the_assumptions_of_a_parameter_or_an_index():
    p, r = sympy.Symbol("p", positive=True), sympy.Symbol("r", real=True)
    count, whole = sympy.Symbol("m", integer=True, positive=True), sympy.Symbol("i", integer=True)
    for parameter, argument in ((p, p), (theta, theta + 1)):
        slope = f(parameter), Derivative(sympy.log(argument), parameter), True
        assert verdicts(slope, (f(r), 1 / Abs(argument.subs(parameter, r)), False))[1] != "refuted"
    with_a_pole = g(count, t), Derivative(x + sympy.rf(t, count), x), True
    assert verdicts(with_a_pole, (g(-1, 1), 1, False))[1] == "undecided"
    off_zero = Piecewise((7, sympy.Eq(whole, 0)), (whole ** (N * (N + 1) / 2 - 1), True))
    assert verdict(Product(whole**count, (count, -1, N)), off_zero) != "refuted"


def test_an_inner_rule_keeps_a_range_that_varies_with_the_outer_variable():
    j, level = sympy.Symbol("j"), sympy.log(x - k)
    row = Sum(binomial(N, j) * level**j * (1 - level) ** (N - j), (j, 0, N))
    for one in (row, Integral(sympy.Pow(t + level, 0, evaluate=False), (t, 0, 1))):
        assert verdict(Abs(x - 3) + Sum(one, (k, 1, 3)), x) != "refuted"


def test_a_short_float_means_what_it_prints():
    for short in (sympy.Float("0.7", 3), Rational(7, 10).round(1)):
        assert [verdict(short, other) for other in (Rational(7, 10), Rational(short))] == ["proved", "refuted"]


def test_an_irrational_point_is_shown_as_a_number():
    with pytest.raises(AssertionError, match=r"at theta = .*0\.70710678"):
        eb.testing.assert_density(Piecewise((-1, sympy.Eq(theta, sqrt(2) / 2)), (1, True)))
