"""The short argument, tails, predictions, models and comparisons: checked, and right by another route."""

from fractions import Fraction
from math import comb

import mpmath
import pytest
import sympy

import exactbeta as eb
from exactbeta import Derivation, Exact, Step, theta
from exactbeta.testing import assert_derivation
from tests.derivation.test_build import assert_slips_are_refuted, verdict_with

a, b, x, z, N = sympy.symbols("a b x z N")
prior_of = sympy.Function("p")(theta)


def ending(worked):
    assert_derivation(worked)
    return Exact(worked.steps[-1].rhs)


@pytest.mark.parametrize("data", [{"heads": 2, "tails": 3}, {"heads": 10**9, "tails": 7}, {"heads": z, "trials": N}])
def test_the_short_argument_is_short_and_checked(prior, data):
    result = eb.infer(prior, **data)
    worked = eb.derive(result, brief=True)
    assert 3 <= len(worked) <= 4
    is_of_betas = not prior.measure.atoms and all(slab.q == (1,) for _, slab in prior.measure.slabs)
    assert_derivation(worked, ends_on=result.posterior if is_of_betas else None)
    if worked.steps[-1].proportional:
        last = worked.steps[-1]
        assert verdict_with(worked, len(worked) - 1, rhs=last.rhs * (1 + last.lhs.args[0])) == "refuted"
        assert verdict_with(worked, len(worked) - 1, proportional=False) == "undecided"


def test_a_name_known_up_to_a_constant_is_only_a_factor_in_a_proportion():
    start = Step(prior_of, theta, "", given=True, proportional=True)

    def verdict(lhs, rhs, proportional=True):
        return Derivation([start, Step(lhs, rhs, "", proportional=proportional)]).check()[-1]

    assert [verdict(prior_of, rhs) for rhs in (3 * theta, theta**2, -theta)] == ["proved", "refuted", "undecided"]
    assert verdict(prior_of, theta, False) == verdict(prior_of, 2 * theta, False) == "undecided"
    assert verdict(prior_of + 1, theta + 1) == verdict(theta**prior_of, theta**theta) == "undecided"
    with pytest.raises(AssertionError, match="not a value"):
        assert_derivation(Derivation([Step(2, 1, "", proportional=True)]), ends_on="5/84")


def test_a_proportion_is_judged_in_its_own_variable_or_not_at_all():
    f, named, shifted = sympy.Function("f"), sympy.Symbol("p(x)"), theta - sympy.Rational(3, 4)
    cancelled = sympy.Add(shifted, sympy.log(shifted), -sympy.log(shifted), evaluate=False)

    def proportion(lhs, rhs, *definitions, **options):
        steps = [Step(*pair, "", True) for pair in definitions]
        return Derivation([*steps, Step(lhs, rhs, "", proportional=True, **options)])

    doubtful = [
        proportion(f(x), sympy.exp(5 * x), (f(a), sympy.exp(a)), (x, 2 * a)),
        proportion(theta * sympy.Symbol("L(θ;D)", positive=True), theta),
        proportion(named, sympy.exp(2 * x), (named, sympy.exp(x))),
        proportion(sympy.exp(x), 1),
        proportion(sympy.Symbol("posterior"), theta**2, given=True),
        proportion(cancelled, abs(shifted)),
    ]
    assert {worked.check()[-1] for worked in doubtful} == {"undecided"}
    in_x = proportion(f(x), sympy.exp(theta), (f(x), 2))
    for worked in (in_x, proportion(2 * theta**2, theta**2, where=[theta < 0.5])):
        with pytest.raises(AssertionError, match="ends on a proportion"):
            assert_derivation(worked, ends_on=worked.steps[-1].rhs)


def test_the_mean_is_a_weighted_average():
    worked = eb.derive(eb.infer(eb.beta(3, 3), heads=10, tails=30), "mean")
    assert ending(worked) == Fraction(13, 46) and "6/46 × 3/6 + 40/46 × 10/40" in str(worked)
    assert_slips_are_refuted(worked)
    assert ending(eb.derive(eb.infer(eb.beta(a, b), heads=z, trials=N), "mean")) == (a + z) / (a + b + N)


@pytest.mark.parametrize("at", [0, 0.25, "1/3", 0.8, 1])
def test_the_two_tails_add_up_to_one(prior, at):
    lower, upper = (ending(eb.derive(prior, name, at=at)) for name in ("cdf", "sf"))
    assert float(lower) == pytest.approx(float(prior.cdf(at)), rel=1e-14, abs=0)
    assert float(lower) + float(upper) == pytest.approx(1, rel=1e-14)


def test_a_tail_of_whole_shapes_is_a_binomial_sum():
    worked, p = eb.derive(eb.beta(4, 6), "cdf", at=0.2), Fraction(1, 5)
    assert ending(worked) == sum(comb(9, k) * p**k * (1 - p) ** (9 - k) for k in range(4, 10))
    assert "Σ_(k=4)^9" in str(worked)
    assert_slips_are_refuted(worked)
    assert_derivation(eb.derive(eb.beta(a, b), "sf", at=x))


def test_one_count_of_a_predictive():
    assert ending(eb.derive(eb.beta(1, 1).predictive(9), at=4)) == Fraction(1, 10)
    assert ending(eb.derive(eb.point("1/3").predictive(4), at=1)) == Fraction(32, 81)


def test_each_models_probability():
    models = {"fair": eb.point("1/2"), "any": eb.beta(1, 1), "low": eb.piecewise({(0, 0.5): 1}), "never": eb.point(0)}
    worked = eb.derive(eb.compare_models(models, "HH", weights=[2, 1, 1, 1]), "probabilities")
    assert_derivation(worked)
    assert_slips_are_refuted(worked)
    products = [Fraction(2, 4), Fraction(1, 3), Fraction(1, 12), 0]
    assert list(worked.steps[-1].rhs.args[1]) == [share / sum(products) for share in products]


def test_the_bayes_factor_derives_its_formula_once():
    models = {"tails": eb.beta(3.5, 8.5), "heads": eb.beta(8.5, 3.5)}
    worked = eb.derive(eb.compare_models(models, heads=6, trials=9), "bayes_factor")
    assert float(ending(worked)) == pytest.approx(float(mpmath.beta(9.5, 11.5) / mpmath.beta(14.5, 6.5)), rel=1e-14)
    assert str(worked).count("∫") == 1 and "favour “heads” over “tails”" in worked.conclusion


def test_a_mixture_shows_its_new_weights():
    worked = eb.derive(eb.infer(eb.mixture([(1, eb.point("1/2")), (1, eb.beta(1, 1))]), heads=9, tails=1))
    columns = {step.reason: list(step.rhs.args[1]) for step in worked if step.labels}
    assert columns["likelihood"] == [Fraction(1, 1024), Fraction(1, 110)]
    assert columns["posterior"] == [Fraction(110, 1134), Fraction(1024, 1134)]
    i = next(i for i, step in enumerate(worked) if step.reason == "likelihood")
    assert verdict_with(worked, i, rhs=worked.steps[i + 1].rhs) == "refuted"


@pytest.mark.parametrize("shapes", [(3, 7.5, 2.5, 4.5), (7.5, 3, 2.5, 4.5), (2.5, 4.5, 3, 7.5), (2.5, 4.5, 7.5, 3)])
def test_one_whole_shape_makes_a_finite_sum(shapes):
    p, q, r, s = shapes
    worked = eb.derive((eb.beta(p, q), eb.beta(r, s)), "prob_greater")
    area = mpmath.quad(lambda t: t ** (r - 1) * (1 - t) ** (s - 1) * mpmath.betainc(p, q, t, 1, True), [0, 1])
    assert float(ending(worked)) == pytest.approx(float(area / mpmath.beta(r, s)), rel=1e-10)
    assert_slips_are_refuted(worked)


def test_any_prior_against_a_beta(prior):
    other = eb.beta(4, 6.5)
    above, below = (float(ending(eb.derive(pair))) for pair in ((prior, other), (other, prior)))
    assert above + below == pytest.approx(1, rel=1e-14)
    assert above == pytest.approx(float(eb.prob_greater(prior, other)), rel=1e-14)


def test_an_a_b_test_and_two_grids():
    pair = eb.beta(146, 856), eb.beta(121, 881)
    assert float(ending(eb.derive(pair))) == float(eb.prob_greater(*pair))
    thirds = eb.discrete({0: 1, 0.5: 1, 1: 1})
    assert ending(eb.derive((thirds, thirds))) == Fraction(1, 3)


RESULT = eb.infer(eb.beta(a, 2), "H")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: eb.derive(RESULT, "cdf"), eb.InvalidInput, "at=0.5"),
        (lambda: eb.derive(RESULT, "cdf", at=2), eb.InvalidInput, "at=2 is not between"),
        (lambda: eb.derive(RESULT, at=0.5), eb.InvalidInput, "leave it out"),
        (lambda: eb.derive(RESULT, "mean", brief=True), eb.InvalidInput, "brief=True"),
        (lambda: eb.derive(RESULT, symbol="a"), eb.InvalidInput, "already stands"),
        (lambda: eb.derive(RESULT, symbol=r"\input{x}"), eb.InvalidInput, "not a letter"),
        (lambda: eb.derive(eb.beta(1, 1).predictive(2), at=3), eb.InvalidInput, "more heads"),
        (lambda: eb.derive((eb.beta(0.5, 0.5), eb.beta(1.5, 2.5))), eb.NoClosedForm, "whole shape"),
        (lambda: eb.derive((eb.beta(10**4, 10**4),) * 2), eb.TooLarge, "10,000 terms"),
        (lambda: eb.latex_document("text"), eb.InvalidInput, "pass a list"),
    ],
    ids=range(10),
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_slope_of_a_spike_and_slab_keeps_its_constant():
    prior = eb.mixture([(1, eb.point(0.3)), (1, eb.beta(2, 3))])
    assert ending(eb.derive(eb.infer(prior, heads=5, trials=100), "mode")) == Fraction(6, 103)


def test_a_first_shape_of_one_has_a_tail_of_one_term():
    """P(X > Y) is E[(1 - Y)^(7/2)] for X ~ beta(1, 7/2)."""
    assert ending(eb.derive((eb.beta(1, 3.5), eb.beta(3, 6)))) == Fraction(6 * 7 * 8 * 8, 19 * 21 * 23)


def test_a_tail_far_above_the_mean_is_checked():
    result = eb.infer(eb.piecewise({(0.5, 0.7): 2 - theta}), heads=0, trials=5000)
    assert ending(eb.derive(result, "mode")) == Fraction(1, 2)
