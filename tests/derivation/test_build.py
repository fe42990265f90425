"""Derivations reach the engine's answers, are all given or proved, and are refuted when tampered with."""

import copy
import pickle
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

import exactbeta as eb
from exactbeta import Derivation, Exact, theta
from exactbeta.exact.unevaluated.walking import parts, rewritten
from exactbeta.testing import assert_derivation, assert_equal
from tests.priors import PRIORS, nested_priors

a, b = sympy.symbols("a b", positive=True)
z, N = sympy.symbols("z N", integer=True, nonnegative=True)
SLIP = 1 + Rational(1, 10**40)
DATA = {
    "few": {"heads": 2, "tails": 3},
    "forty": {"heads": 10, "tails": 30},
    "none": {"heads": 0, "tails": 0},
    "one": {"heads": 1, "tails": 0},
    "billion": {"heads": 4 * 10**8, "tails": 6 * 10**8},
    "symbols": {"heads": z, "trials": N},
}


def last(derivation, name):
    return next(step.rhs for step in reversed(derivation.steps) if str(step.lhs) == name)


def verdict_with(derivation, i, **changes):
    """The verdict on step i, changed, after the definitions that come before it."""
    definitions = [step for step in derivation.steps[:i] if step.given]
    return Derivation([*definitions, replace(derivation.steps[i], **changes)]).check()[-1]


def assert_slips_are_refuted(derivation):
    for i, step in enumerate(derivation.steps):
        if not step.given and step.rhs != 0:
            assert verdict_with(derivation, i, rhs=step.rhs * SLIP) == "refuted", step


def grid(weight):
    return eb.discrete({Fraction(i, 1000): weight(i) for i in range(1, 1001)})


@pytest.mark.parametrize("data", DATA)
def test_every_step_is_given_or_proved_and_none_repeats(prior, data):
    worked = eb.derive(eb.infer(prior, **DATA[data]))
    assert worked.check() == tuple("given" if step.given else "proved" for step in worked.steps)
    assert all((one.lhs, one.rhs) != (other.lhs, other.rhs) for one, other in pairwise(worked.steps))
    assert all(step.reason and step.part for step in worked.steps)


@pytest.mark.parametrize("data", ["few", "symbols"])
def test_it_reaches_the_evidence_and_ends_on_the_posterior(prior, data):
    result = eb.infer(prior, **DATA[data])
    worked = eb.derive(result)
    assert_equal(last(worked, "P(D)"), result.evidence)
    if result.posterior.density != 0:
        assert_equal(worked.steps[-1].rhs, result.posterior.density)


def test_the_textbook_case_in_plain_sympy():
    result = eb.infer(eb.beta(3, 3), heads=10, tails=30)
    worked = eb.derive(result)
    assert last(worked, "P(D)") == Rational(2, 63272047839)
    assert_equal(worked.steps[-1].rhs, 45 * comb(44, 12) * theta**12 * (1 - theta) ** 32)


def test_the_theorem_in_plain_sympy():
    worked = eb.derive(eb.infer(eb.beta(a, b), heads=z, trials=N))
    posterior = theta ** (a + z - 1) * (1 - theta) ** (b + N - z - 1) / sympy.beta(a + z, b + N - z)
    assert sympy.simplify(worked.steps[-1].rhs - posterior) == 0
    evidence = sympy.beta(a + z, b + N - z) / sympy.beta(a, b)
    assert sympy.simplify(last(worked, "P(D)") - evidence.rewrite(sympy.gamma)) == 0


@pytest.mark.parametrize("name", ["beta", "discrete", "triangle", "polynomial", "truncated", "spike and slab"])
def test_each_form_of_the_evidence_has_its_value_under_sympys_own_numerics(name):
    result = eb.infer(PRIORS[name](), "HTTHT")
    for step in eb.derive(result):
        if str(step.lhs) == "P(D)" and not step.given:
            assert float(step.rhs) == pytest.approx(float(result.evidence), rel=1e-12, abs=0)


def test_the_posterior_of_a_few_points_is_a_table():
    worked = eb.derive(eb.infer(eb.discrete({"1/4": 1, "1/2": 2}), "HT"))
    table, (index,) = worked.steps[-1].rhs, worked.steps[-1].lhs.args
    assert [table.subs(index, i) for i in (1, 2)] == [Rational(3, 11), Rational(8, 11)]


@pytest.mark.parametrize("data", ["few", "symbols"])
def test_a_slip_in_any_proved_step_is_refuted(prior, data):
    assert_slips_are_refuted(eb.derive(eb.infer(prior, **DATA[data])))


@pytest.mark.parametrize("name", ["beta", "jeffreys", "discrete", "mixture", "truncated"])
def test_a_slip_is_refuted_at_a_million_flips(name):
    assert_slips_are_refuted(eb.derive(eb.infer(PRIORS[name](), heads=400_000, tails=600_000)))


@pytest.mark.parametrize("shapes", [(3, 3), ("1/2", "1/2"), (5 * 10**17, 5 * 10**17 + 1)])
def test_the_largest_counts(shapes):
    worked = eb.derive(eb.infer(eb.beta(*shapes), heads=4 * 10**17, tails=4 * 10**17 + 1))
    assert_derivation(worked)
    assert_slips_are_refuted(worked)
    assert len(worked.latex()) < 5000


@pytest.mark.parametrize("prior", [eb.beta(2, 5), eb.beta(a, b), eb.beta(2, 5).truncate(0.2, 0.7)], ids=str)
def test_wrong_exponents_and_swapped_shapes_are_refuted(prior):
    def raised(part):
        return sympy.Pow(theta, part.exp + 1, evaluate=False) if part.is_Pow and part.base == theta else part

    def swapped(part):
        if isinstance(part, sympy.betainc_regularized):
            return part.func(part.args[1], part.args[0], *part.args[2:])
        if part.is_Pow and part.base in (theta, 1 - theta):
            return sympy.Pow(1 - part.base, part.exp, evaluate=False)
        return part

    worked, tried = eb.derive(eb.infer(prior, heads=3, tails=8)), 0
    for i, step in enumerate(worked.steps):
        for rule in (raised, swapped):
            wrong = rewritten(step.rhs, rule)
            # Over all of [0, 1] the mirror image has the same integral.
            mirror = rule is swapped and any(isinstance(part, sympy.Integral) for part in parts(wrong))
            if not step.given and wrong != step.rhs and not mirror:
                assert verdict_with(worked, i, rhs=wrong) == "refuted", step
                tried += 1
    assert tried >= 4


def test_a_wrong_step_cannot_pass_as_given():
    worked = eb.derive(eb.infer(eb.beta(3, 3), "HTTT"))
    for i, step in enumerate(worked.steps):
        if not step.given:
            assert verdict_with(worked, i, rhs=2 * step.rhs, given=True) == "refuted"
            assert verdict_with(worked, i, given=True) == "proved"


@pytest.mark.parametrize("quantity", ["mean", "var"])
def test_moments(prior, quantity):
    worked = eb.derive(prior, quantity)
    assert_derivation(worked)
    assert Exact(worked.steps[-1].rhs) == getattr(prior, quantity)()


@pytest.mark.parametrize("name", ["mixture", "discrete", "triangle", "spike and slab"])
def test_the_mean_of_a_posterior_with_long_weights(name):
    result = eb.infer(PRIORS[name](), heads=4000, tails=6000)
    worked = eb.derive(result, "mean")
    assert_derivation(worked)
    assert Exact(worked.steps[-1].rhs).digits(30) == result.posterior.mean().digits(30)


@pytest.mark.parametrize(
    ("quantity", "expected"),
    [("mean", a / (a + b)), ("var", a * b / ((a + b) ** 2 * (a + b + 1))), ("mode", (a - 1) / (a + b - 2))],
)
def test_symbolic_summaries(quantity, expected):
    worked = eb.derive(eb.beta(a, b), quantity)
    assert_derivation(worked)
    assert_slips_are_refuted(worked)
    assert sympy.cancel(worked.steps[-1].rhs - expected) == 0


@pytest.mark.parametrize(
    ("distribution", "mode"),
    [
        (eb.beta(13, 33), "3/11"),
        (eb.beta(10**9 + 1, 3 * 10**9 + 1), "1/4"),
        (eb.beta(1, 4), 0),
        (eb.beta(3, "1/2"), 1),
        (eb.beta(2, 5).truncate(0.3, 0.7), 0.3),
        (eb.beta(2, 5).truncate(0.1, 0.7), 0.2),
        (eb.piecewise({(0, 1): 2 - (2 * theta - 1) ** 2}), "1/2"),
        (PRIORS["triangle"](), "1/2"),
        (PRIORS["discrete"](), "1/2"),
        (PRIORS["point"](), "1/3"),
        (PRIORS["nested"](), "1/2"),
        (eb.mixture([(1, eb.point(0.1)), (99, eb.beta(91, 11))]), 0.9),
    ],
    ids=range(12),
)
def test_modes(distribution, mode):
    worked = eb.derive(distribution, "mode")
    assert_derivation(worked)
    assert Exact(worked.steps[-1].rhs) == Exact(mode)


def test_a_mode_with_no_closed_form_is_given_in_digits():
    worked = eb.derive(PRIORS["polynomial"](), "mode")
    assert_derivation(worked)
    assert f"{3**-0.5:.10g}" in worked.steps[-1].reason


def test_the_predictive(prior):
    worked = eb.derive(prior.predictive(5))
    assert_derivation(worked)
    for k in (0, 2, 5):
        assert Exact(worked.steps[-1].rhs).subs(k=k) == prior.predictive(5).pmf(k)


def test_plain_symbols_get_their_ranges_stated(prior):
    a, b, z, n, w = sympy.symbols("a b z N w")
    for each in (prior, eb.mixture([(w, prior), (1 - w, eb.beta(a, b))]), eb.beta(a, b).truncate(0, 0.5)):
        result = eb.infer(each, heads=z, trials=n)
        for worked in (eb.derive(result), eb.derive(result, "mean"), eb.derive(each.predictive(n))):
            assert_derivation(Derivation(worked.steps))
    assert "a > 0, b > 0" in str(eb.derive(eb.beta(a, b), "mean"))


def test_users_symbols_are_not_taken_for_ours():
    i, k = sympy.symbols("i k", positive=True)
    prior = eb.mixture([(i, eb.point("1/4")), (1, eb.point("1/2")), (1, eb.beta(k, 1))])
    worked = eb.derive(prior.predictive(1))
    assert_derivation(worked)
    assert Exact(worked.steps[-1].rhs).subs(x=1) == prior.mean()


def test_the_bayes_factor(prior):
    worked = eb.derive(
        eb.compare_models({"mine": prior, "pair": eb.discrete({0.3: 1, 0.5: 1})}, "HHTHH"), "bayes_factor"
    )
    assert_derivation(worked)
    null = (Fraction(3, 10) ** 4 * Fraction(7, 10) + Fraction(1, 32)) / 2
    assert Exact(worked.steps[-1].rhs) == eb.infer(prior, "HHTHH").evidence / null


@pytest.mark.parametrize("data", ["billion", "symbols"])
def test_a_bayes_factor_in_closed_form(data):
    models = {"any": eb.beta(1, 1), "fair": eb.point("1/2")}
    worked = eb.derive(eb.compare_models(models, **DATA[data]), "bayes_factor")
    assert_derivation(worked)
    assert_slips_are_refuted(worked)
    assert_equal(worked.steps[-1].rhs, eb.bayes_factor(*models.values(), **DATA[data]))


@pytest.mark.parametrize("weight", [lambda i: 1, lambda i: 1 + i * i % 7], ids=["even", "uneven"])
def test_a_grid_of_a_thousand_points_is_short(weight):
    worked = eb.derive(eb.infer(grid(weight), heads=10, tails=30))
    assert_derivation(worked)
    masses = [weight(i) * Fraction(i, 1000) ** 10 * Fraction(1000 - i, 1000) ** 30 for i in range(1, 1001)]
    assert Exact(last(worked, "P(D)")) == sum(masses) / sum(map(weight, range(1, 1001)))
    assert r"\sum" in worked.latex()
    assert len(worked.latex()) < 3000


def test_a_sum_past_ten_thousand_terms_is_proved_and_refuted():
    i = sympy.Symbol("i", integer=True)
    total, value = sympy.Sum(i, (i, 1, 10_100)), sympy.Integer(sum(range(10_101)))
    steps = [eb.Step(total, value, "Right."), eb.Step(total, value * SLIP, "Wrong.")]
    assert Derivation(steps).check() == ("proved", "refuted")


@settings(max_examples=10)
@given(nested_priors, st.integers(0, 12), st.integers(0, 12))
def test_random_priors(prior, heads, tails):
    assert_derivation(eb.derive(eb.infer(prior, heads=heads, tails=tails)))


def test_a_derivation_survives_pickling():
    worked = eb.derive(eb.infer(PRIORS["discrete"](), heads=10**9, tails=10**9))
    assert pickle.loads(pickle.dumps(worked)) == copy.deepcopy(worked) == worked
    assert [copy.copy(step) for step in worked] == list(worked.steps)


@pytest.mark.parametrize(
    ("subject", "quantity", "message"),
    [
        (3, None, "subject=3"),
        (eb.beta(2, 2), None, "'mean', 'var', 'mode'"),
        (eb.beta(2, 2), ["mean"], "quantity="),
        (eb.beta(1, 1), "mode", "not unique"),
        (eb.infer(eb.beta(2, 2), "H"), "median", "quantity='median'"),
        (eb.compare_models({"only": eb.beta(1, 1)}, "H"), "bayes_factor", "has 1"),
        (eb.compare_models({"any": eb.beta(1, 1), "never": eb.point(0)}, "H"), "bayes_factor", "'never' rules out"),
    ],
    ids=range(7),
)
def test_errors(subject, quantity, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.derive(subject, quantity)


def test_weights_that_are_exact_are_not_called_approximate():
    worked = eb.derive(eb.infer(eb.discrete({"1/4": 1, "3/4": 1}), "H"))
    assert "a weight of 0.25 on θ = 1/4 and 0.75 on θ = 3/4" in worked.conclusion
