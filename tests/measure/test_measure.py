import math
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactbeta as eb
from exactbeta import Exact
from tests import oracle
from tests.oracle import close, mp, number
from tests.priors import PRIORS, inner_points, intervals, recipes

levels = st.sampled_from(["1e-12", "0.013", "0.317", "0.61", "0.977", "0.999999999"])


def test_fractions():
    assert eb.beta(4, 6).cdf("1/2").fraction() == Fraction(191, 256)
    assert eb.beta(1e8 + 0.5, 1e8 + 0.5).cdf(0.5).fraction() == Fraction(1, 2)
    x, n = Fraction(3, 10), 499
    assert eb.beta(140, 360).cdf(x).fraction() == sum(
        math.comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(140, 500)
    )


@pytest.mark.parametrize(
    ("shapes", "question", "x", "expected"),
    [
        ((251528, 241946), "cdf", "1/2", "1.146058490155338094475528e-42"),  # Laplace's births in Paris
        (("0.1", 4000), "sf", "0.2", "5.867204381061372820921356e-392"),  # SpecialFunctions.jl's tracker, 334
        ((10**9, 10**9 + 1), "cdf", "1/2", "0.5000089206205796487780002"),  # SciPy's tracker, 13079
        ((10, "1e157"), "cdf", "1e-159", "2.730794283696245947924000e-27"),  # SciPy's tracker, 24074
        ((7, "5.5"), "ppf", "1e-186", "1.098306022943824748982690e-27"),  # Boost.Math's tracker, 204
        (("0.005", "0.5"), "ppf", "0.84012", "2.929400158107952248342697e-15"),  # math-functions' tracker, 44
    ],
)
def test_cases_that_broke_other_tools(shapes, question, x, expected):
    assert getattr(eb.beta(*shapes), question)(x).digits(25) == Decimal(expected)


@pytest.mark.parametrize("n", [10**4, 10**8, 10**12, 10**16])
def test_large_shapes_by_a_closed_form(n):
    """I_{1/2}(n, n + 1) - 1/2 = C(2n, n) / 2^(2n + 1), from DLMF 8.17.21."""
    excess = mp.exp(mp.loggamma(2 * n + 1) - 2 * mp.loggamma(n + 1) - (2 * n + 1) * mp.log(2))
    assert close(eb.beta(n, n + 1).cdf(0.5) - 0.5, excess)


@pytest.mark.parametrize("digits", [1000, 2000])
def test_many_digits(digits):
    with mp.workdps(digits + 20):
        expected = 2 / mp.pi * mp.asin(mp.sqrt(mp.mpf(3) / 10))
        assert eb.beta(0.5, 0.5).cdf(0.3).digits(digits) == Decimal(mp.nstr(expected, digits))
        assert eb.beta(0.5, 0.5).ppf(0.3).digits(digits) == Decimal(mp.nstr(mp.sin(mp.pi * 3 / 20) ** 2, digits))


@given(recipes, inner_points, intervals)
def test_probabilities_against_mpmath(recipe, x, ends):
    d, reference = recipe(eb), recipe(oracle)
    assert close(d.cdf(x), reference.cdf(x)) and close(d.sf(x), 1 - reference.cdf(x), 25)
    assert close(d.pmf(x), reference.pmf(x))
    assert close(d.prob(*ends), reference.mass(*map(number, ends)))


@given(recipes, levels)
def test_quantiles_against_mpmath(recipe, p):
    d, reference = recipe(eb), recipe(oracle)
    x = d.ppf(p)
    if jump := reference.pmf(x):
        below = reference.cdf(number(x) - mp.mpf("1e-48"))
        assert below < number(p) <= below + jump
    else:
        assert close(p, reference.cdf(x), 25)
    assert d.isf(1 - Exact(p)) == x


def test_cdf_undoes_ppf(prior):
    x = prior.ppf(0.123)
    assert prior.cdf(x) - prior.pmf(x) <= 0.123 <= prior.cdf(x)
    assert prior.cdf(0.4) + prior.sf(0.4) == 1
    assert prior.interval(1) == prior.support() == (prior.ppf(0), prior.ppf(1))


def test_outside_the_support(prior):
    assert [prior.cdf(-1), prior.cdf(2), prior.sf(-math.inf), prior.sf(math.inf)] == [0, 1, 1, 0]
    assert [prior.pdf(-1), prior.pdf(2), prior.pmf(2), prior.logpdf(2), prior.prob(-1, 2)] == [0, 0, 0, -math.inf, 1]


def test_density_at_ends_and_joins():
    assert [eb.beta(5, 1).pdf(1), eb.beta(5, 1).pdf(0), eb.beta(1, 0.5).pdf(1)] == [5, 0, math.inf]
    assert [PRIORS["triangle"]().pdf(0.5), PRIORS["steps"]().pdf(0.25), PRIORS["steps"]().pdf(0.5)] == [2, 2, 2]


def test_quantiles_on_jumps_and_gaps():
    coin = eb.discrete({0.2: 1, 0.4: 1, 0.9: 2})
    assert [coin.ppf(p) for p in (0.25, 0.26, 0.5, 0.51)] == [0.2, 0.4, 0.4, 0.9]
    assert PRIORS["steps"]().ppf("2/3") == 0.5


def test_rational_quantiles_are_exact():
    assert eb.beta(4, 6).ppf("191/256").fraction() == eb.beta(5, 5).median().fraction() == Fraction(1, 2)
    assert eb.beta(2, 2).ppf(Fraction(11, 256)).digits(2) == Decimal("0.12")
    assert eb.beta(1, 1).ppf("0.123456789012345").fraction() == Fraction("0.123456789012345")


def test_a_quantile_keeps_its_distance_from_one():
    assert close(1 - eb.beta(2, "1e-5").ppf(0.5), number(eb.beta("1e-5", 2).ppf(0.5)))
    # x^a (a + 1 - a x) = 1/2, and x is negligible beside 1.
    assert close(eb.beta("1e-5", 2).median().log(), -mp.log(2 + mp.mpf("2e-5")) * 10**5)


def test_a_truncated_tail_keeps_its_distance_from_one():
    n = 10**9  # the CDF of beta(n, 1) is x^n
    assert close((1 - eb.beta(n, 1).truncate(0.25, 0.75).sf(0.5)).log(), n * mp.log(mp.mpf(2) / 3))


def test_a_median_in_the_valley_between_two_narrow_peaks():
    median = eb.mixture([(1, eb.beta(2, 5000)), (1, eb.beta(4000, 2))]).median()
    x = number(median)
    assert close((1 - x) ** 5000 * (1 + 5000 * x) / (x**4000 * (1 + 4000 * (1 - x))), 1)


def test_a_symbolic_argument_gives_a_formula(prior):
    x = sympy.Symbol("x")
    for question in (prior.cdf, prior.sf, prior.pdf, prior.pmf):
        assert all(Exact(question(x).expr).subs(x, at) == question(at) for at in (0.05, 0.25, 0.5, 0.95))


def test_subs_is_right_outside_the_range_of_the_formula():
    x, a, b = sympy.symbols("x a b")
    d, jeffreys = eb.beta(4, 6), eb.beta(0.5, 0.5)
    assert [d.cdf(x).subs(x=2), d.pdf(x).subs(x=2), jeffreys.pdf(x).subs(x=0)] == [1, 0, math.inf]
    assert eb.beta(a, b).mode().subs(b=4).subs(a=0.5) == 0 and d.predictive(5).cdf(x).subs(x=9) == 1
    assert pickle.loads(pickle.dumps(d.sf(x))).subs(x=-1) == 1


def test_formulas_work_in_sympys_own_hands():
    x, half = sympy.Symbol("x"), sympy.Rational(1, 2)
    formula = eb.beta(0.5, 0.5).cdf(x).expr
    assert formula == sympy.betainc_regularized(half, half, 0, x) == formula
    assert float(sympy.lambdify(x, formula, "mpmath")(0.25)) == pytest.approx(1 / 3, rel=1e-14)
    assert float(formula.subs(x, 0.25)) == pytest.approx(1 / 3, rel=1e-14)
    assert "beta(10001, 10001)" in str(eb.beta(10_001, 10_001).density)


def test_formulas_for_quantiles():
    p, a = sympy.symbols("p a", positive=True)
    assert eb.beta(a, 1).ppf(p) == p ** (1 / a) and eb.beta(a, a).median() == 0.5
    for call in (lambda: eb.beta(2, 3).ppf(p), eb.beta(a, 3).median, eb.beta(a, 3).hdi):
        with pytest.raises(eb.NoClosedForm):
            call()


@pytest.mark.parametrize(
    "call", [lambda d: d.ppf(1.5), lambda d: d.interval(95), lambda d: d.hdi(0), lambda d: d.prob(1, 0)]
)
def test_bad_arguments(call):
    with pytest.raises(eb.InvalidInput):
        call(eb.beta(2, 3))


@pytest.mark.parametrize("p", ["1e-40", "1e-9", "0.01", "0.49", "0.999999"])
@pytest.mark.parametrize("digits", [15, 25, 60])
def test_a_quantile_is_bracketed_by_the_exact_cdf(p, digits):
    cases = [
        (eb.piecewise({(0, 1): 1 + eb.theta}), lambda x: (2 * x + x * x) / 3),
        (eb.difference(eb.beta(1, 1), eb.point(0.48)), lambda x: x + Fraction(12, 25)),
        (eb.ratio(eb.beta(2, 1), eb.point(0.75)), lambda x: (x * Fraction(3, 4)) ** 2),
    ]
    for quantity, cdf in cases:
        x = quantity.ppf(p).digits(digits)
        half_unit = Fraction(10) ** (x.adjusted() - digits + 1) / 2
        assert cdf(Fraction(x) - half_unit) <= Fraction(p) <= cdf(Fraction(x) + half_unit)


def test_enormous_shapes_have_a_density_and_an_evidence():
    assert close(eb.beta("1e306", "1e306").pdf(0.5), 2 * mp.sqrt(number("1e306") / mp.pi))
    assert f"{2.0**-130:.9e}" in str(eb.infer(eb.beta("1e400", "1e400"), heads=100, tails=30).evidence)
