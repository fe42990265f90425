"""Censored counts, pools, imperfect tests, own likelihoods and weights, against mpmath and hand-worked sums."""

import pickle
import random
from fractions import Fraction
from math import comb, factorial

import numpy as np
import pytest
import sympy

import exactbeta as eb
from exactbeta import theta
from exactbeta.cli import main
from exactbeta.exact.kernels import primitives
from exactbeta.testing import assert_derivation
from tests import oracle
from tests.oracle import close, mp, number
from tests.priors import PRIORS

U, JEFFREYS = eb.beta(1, 1), eb.beta("1/2", "1/2")
BRUCELLOSIS = {"heads": 23, "trials": 150, "sensitivity": 0.96, "specificity": 0.89}
SANTA_CLARA = {"heads": 50, "trials": 3330, "sensitivity": eb.beta(104, 20), "specificity": eb.beta(400, 3)}
MILLION = {"heads": 41_000, "trials": 10**6, "sensitivity": 0.85, "specificity": 0.99}
CHANCES = [theta, 1 - (1 - theta) ** 4, theta**2, 4 * theta * (1 - theta), 1 - 3 * theta + 3 * theta**2]


def moment(rate, i, j):
    if isinstance(rate, tuple):
        return mp.beta(number(rate[0]) + i, number(rate[1]) + j) / mp.beta(*map(number, rate))
    return number(rate) ** i * (1 - number(rate)) ** j


def random_data(chance):
    """Arguments for `infer`, and the likelihood as a sum over how many results of each kind are true."""
    n, formula = chance.randint(1, 9), chance.choice(CHANCES)
    z, rates = chance.randint(0, n), []
    for _ in range(2):
        shapes = Fraction(chance.randint(3, 40), 2), chance.randint(1, 4)
        rates.append(chance.choice([1, Fraction(chance.randint(3, 19), 20), shapes]))
    heads = chance.choice([z, range(z, chance.randint(z, n) + 1, chance.randint(1, 2))])
    weights = [mp.zero] * (n + 1)
    for k in heads if isinstance(heads, range) else [heads]:
        for i in range(k + 1):
            for j in range(n - k + 1):
                ways = comb(k, i) * comb(n - k, j) * (comb(n, k) if isinstance(heads, range) else 1)
                weights[i + j] += ways * moment(rates[0], i, j) * moment(rates[1], n - k - j, k - i)
    of = sympy.lambdify(theta, formula)
    s, t = (eb.beta(*rate) if isinstance(rate, tuple) else rate for rate in rates)
    data = {"heads": heads, "trials": n, "chance": formula, "sensitivity": s, "specificity": t}
    return data, lambda x: sum(w * of(x) ** k * (1 - of(x)) ** (n - k) for k, w in enumerate(weights))


def average(reference, function, stop=1):
    """∫ function d(prior) up to `stop`. Substituting x = sin² t tames the poles."""
    found = sum(mass * function(x) for mass, x in reference.atoms if x <= stop)
    for c, a, b, lo, hi in reference.terms:

        def integrand(t, a=a, b=b):
            return 2 * mp.sin(t) ** (2 * a - 1) * abs(mp.cos(t)) ** (2 * b - 1) * function(mp.sin(t) ** 2)

        if lo < stop:
            with mp.workdps(28):
                found += c * mp.quad(integrand, [mp.asin(mp.sqrt(x)) for x in (lo, min(hi, stop))])
    return found


@pytest.mark.parametrize("route", ["neighbouring betas", "panels"])
@pytest.mark.parametrize("name", PRIORS)
def test_every_prior_against_quadrature(name, route, monkeypatch):
    monkeypatch.setattr(primitives, "EXPANDED_DEGREE", -100 if route == "panels" else 4000)
    data, likelihood = random_data(random.Random(name + route))
    result, reference = eb.infer(PRIORS[name](), **data), PRIORS[name](oracle)
    posterior, evidence = result.posterior, average(reference, likelihood)
    assert close(result.evidence, evidence, 20)
    assert close(posterior.mean(), average(reference, lambda x: x * likelihood(x)) / evidence, 20)
    below = average(reference, likelihood, number("0.43")) / evidence
    assert close(posterior.cdf("0.43"), below, 20)
    assert posterior.cdf([0.43])[0] == pytest.approx(float(below), rel=1e-11, abs=0)
    assert posterior.pdf([0.43])[0] == pytest.approx(
        float(reference.pdf("0.43") * likelihood(number("0.43")) / evidence)
    )
    assert result.lambdify("likelihood")([0.3])[0] == pytest.approx(float(likelihood(number("0.3"))), rel=1e-11, abs=0)
    assert pickle.loads(pickle.dumps(result)).posterior == posterior
    if not reference.atoms:
        assert close(Fraction(3, 10), average(reference, likelihood, number(posterior.ppf(0.3))) / evidence, 20)
        region = [(number(lo), number(hi)) for lo, hi in posterior.hdr(0.8)]
        mass = sum(average(reference, likelihood, hi) - average(reference, likelihood, lo) for lo, hi in region)
        assert close(Fraction(4, 5), mass / evidence, 12)
        grid = [number(Fraction(k, 101)) for k in range(1, 101)]  # none is a break, where the oracle has no density
        heights = [(any(lo <= x <= hi for lo, hi in region), reference.pdf(x) * likelihood(x)) for x in grid]
        lowest = min((height for is_in, height in heights if is_in), default=mp.inf)
        assert all(height <= lowest * (1 + 1e-12) for is_in, height in heights if not is_in)


def test_a_perfect_test_and_a_range_of_one_count_change_nothing(prior):
    plain = eb.infer(prior, heads=3, trials=10)
    perfect = eb.infer(prior, heads=3, trials=10, sensitivity=1, specificity=eb.point(1), chance=theta, weight=None)
    one = eb.infer(prior, heads=range(3, 4), trials=10)
    own = eb.infer(prior, likelihood=theta**3 * (1 - theta) ** 7)
    assert perfect.posterior == one.posterior == own.posterior == plain.posterior
    assert (perfect.evidence, own.evidence) == (plain.evidence, plain.evidence)
    assert one.evidence.digits(30) == (120 * plain.evidence).digits(30)
    assert eb.infer(prior, heads=range(11), trials=10).posterior == prior
    assert eb.infer(prior, heads=3, trials=10, sensitivity=0.3, specificity=0.7).posterior == prior


def test_updates_commute_and_compose(prior):
    test = {"sensitivity": 0.9, "specificity": 0.8}
    first = eb.infer(eb.infer(prior, "HHT", **test).posterior, heads=range(2), trials=5).posterior
    second = eb.infer(eb.infer(prior, tails=range(4, 6), trials=5).posterior, "HT", **test).posterior
    assert first.mean().digits(30) == eb.infer(second, "H", **test).posterior.mean().digits(30)


def test_fractions():
    def beta_function(p, q):
        return Fraction(factorial(p - 1) * factorial(q - 1), factorial(p + q - 1))

    censored = eb.infer(eb.beta(4, 4), heads=range(3), trials=10)
    assert censored.evidence.fraction() == sum(comb(10, k) * beta_function(4 + k, 14 - k) for k in range(3)) * 140
    line = sympy.Rational(11, 100) + sympy.Rational(85, 100) * theta
    area = (sympy.Poly(line) ** 23 * sympy.Poly(1 - line) ** 127).integrate()
    tested = eb.infer(U, **BRUCELLOSIS)
    assert tested.evidence.expr == area(1)
    assert tested.posterior.cdf("1/10").expr == area(sympy.Rational(1, 10)) / area(1)
    assert tested.posterior.mode().fraction() == (Fraction(23, 150) - Fraction(11, 100)) / Fraction(85, 100)
    assert eb.infer(JEFFREYS, "H", sensitivity=eb.beta(9, 1), specificity=0.8).evidence.fraction() == Fraction(11, 20)


def test_a_million_results_in_the_bulk_and_far_out():
    """Under a flat prior, the chance of a positive is a beta that is cut off where it has no mass."""
    posterior, apparent = eb.infer(U, **MILLION).posterior, eb.beta(41_001, 959_001)
    assert close(posterior.mean(), (mp.mpf(41_001) / 1_000_002 - number("0.01")) / number("0.84"))
    for x in (Fraction(1, 100), Fraction(37, 1000), Fraction(1, 20)):
        seen = Fraction(1, 100) + Fraction(84, 100) * x
        assert close(posterior.cdf(x), number(apparent.cdf(seen)), 20)
        assert close(posterior.sf(x), number(apparent.sf(seen)), 20)
    for ours, theirs in zip(posterior.hdi(), apparent.hdi(), strict=True):
        assert close(ours, (number(theirs) - number("0.01")) / number("0.84"), 20)
    assert posterior.cdf([0.035, 0.037]) == pytest.approx(apparent.cdf([0.0394, 0.04108]), rel=1e-9, abs=0)


@pytest.mark.parametrize("data", [BRUCELLOSIS, SANTA_CLARA, MILLION], ids=["small", "betas", "large"])
def test_a_posterior_is_an_arm_and_draws(data):
    posterior = eb.infer(U, **data).posterior
    # θ is above a uniform draw with probability E[θ], and above the larger of two with probability E[θ²].
    assert eb.prob_greater(posterior, U).digits(15) == posterior.mean().digits(15)
    assert eb.prob_greater(posterior, eb.beta(2, 1)).digits(15) == posterior.moment(2).digits(15)
    assert eb.difference(U, posterior).cdf("1/4").digits(12) == (posterior.mean() + Fraction(1, 4)).digits(12)
    draws = posterior.rvs(20_000, rng=0)
    assert np.mean(draws < float(posterior.ppf(0.3))) == pytest.approx(0.3, abs=0.015)


def test_arrays_next_to_zero_where_the_data_are_all_false_positives():
    """Over so short a distance the density is constant."""
    posterior = eb.infer(U, **MILLION | {"heads": 9000}).posterior
    height = 0.84 * eb.beta(9001, 991_001).pdf("0.01") / eb.beta(9001, 991_001).sf("0.01")
    for x in (1e-110, 1e-30):
        assert posterior.cdf([x])[0] == pytest.approx(float(height) * x, rel=1e-9, abs=0)


def test_a_long_mixture_of_neighbouring_betas_is_one_slab():
    def recipe(m):
        neighbours = [(1 + k * (50 - k), m.beta(k + 1.5, 70 - k)) for k in range(50) if k != 7]
        return m.mixture([*neighbours, (9, m.beta(2, 2))])

    posterior, reference = eb.infer(recipe(eb), "HTT").posterior, recipe(oracle).posterior(1, 2)
    assert len(posterior.measure.slabs) == 2 and len(posterior.components) == 50
    assert close(posterior.cdf(0.3), reference.cdf(0.3)) and close(posterior.pdf(0.3), reference.pdf(0.3))
    lo, hi = posterior.hdi(0.9)
    assert close("0.9", reference.cdf(hi) - reference.cdf(lo)) and close(reference.pdf(lo), reference.pdf(hi))
    assert posterior.cdf([0.3])[0] == pytest.approx(float(reference.cdf(0.3)), rel=1e-11)


def test_symmetric_data_keep_their_symmetry_exactly():
    posterior = eb.infer(JEFFREYS, heads=50, trials=100, sensitivity=0.9, specificity=0.9).posterior
    assert posterior.cdf("1/2").fraction() == posterior.median().fraction() == Fraction(1, 2)
    assert posterior.cdf(0.4) == posterior.sf(0.6)


def test_symbols():
    a, b, s, t, w, n = sympy.symbols("a b s t w N")
    one = eb.infer(eb.beta(a, b), "H", sensitivity=s, specificity=t)
    assert one.evidence == (a * s + b * (1 - t)) / (a + b)
    assert one.lambdify("evidence")(a=1, b=3, s=[0.9, 1], t=0.8) == pytest.approx([0.375, 0.4])
    assert one.lambdify("likelihood")(0.5, s=[0.9], t=0.8) == pytest.approx([0.55])
    assert eb.infer(eb.beta(a, b), "H", sensitivity=0.9).evidence == 9 * a / (10 * (a + b))
    assert eb.infer(eb.beta(a, 4), heads=range(3), trials=10).evidence.subs(a=4) == Fraction(32, 221)
    censored = eb.infer(U, heads=range(3), trials=n)
    assert censored.evidence.subs(N=10) == Fraction(3, 11)
    assert eb.infer(U, heads=2, trials=6, weight=w).posterior.mean() == (2 * w + 1) / (6 * w + 2)
    for outside in (lambda: one.evidence.subs(s=2), lambda: censored.evidence.subs(N=1)):
        with pytest.raises(eb.InvalidInput):
            outside()
    with pytest.raises(eb.InvalidInput):
        one.lambdify("evidence")(a=1, b=3, s=[1.1], t=0.8)


def test_the_other_functions_take_the_same_data():
    fewer = {"heads": range(3), "trials": 10}
    assert eb.bayes_factor(U, eb.point(0.5), **fewer) == Fraction(3, 11) / Fraction(56, 1024)
    models = eb.compare_models({"flat": U, "none": eb.point(0)}, "H", sensitivity=0.9, specificity=0.8)
    assert list(models.evidence.values()) == [Fraction(11, 20), Fraction(1, 5)]
    each = eb.infer_each(U, heads=range(3), trials=[10, 20])
    assert [result.evidence for result in each.values()] == [Fraction(3, 11), Fraction(3, 21)]
    tests = eb.infer_each(U, "H", sensitivity={"good": 1, "poor": 0.5})
    assert [result.evidence for result in tests.values()] == [Fraction(1, 2), Fraction(1, 4)]
    assert "sensitivity 1/2" in str(tests) and "0 to 2" in str(each)
    assert eb.infer(U, heads=25, trials=250, weight=0.5).posterior == eb.beta("27/2", "227/2")
    with pytest.raises(TypeError, match="sensitivty"):
        eb.bayes_factor(U, U, "H", sensitivty=0.9)


@pytest.mark.parametrize(
    ("data", "words", "label"),
    [
        ({"heads": range(3), "trials": 10}, "0 to 2 heads in 10 flips", "D = 0 to 2 H of 10"),
        (BRUCELLOSIS, "23 heads and 127 tails (sensitivity 0.96, specificity 0.89)", "D = 23H,127T"),
        ({"heads": 2, "tails": 6, "weight": 0.5}, "2 heads and 6 tails (weight 1/2)", "D = 2H,6T"),
        ({"heads": 2, "tails": 6, "chance": theta**2}, "2 heads and 6 tails (chance θ^2)", "D = 2H,6T"),
        ({"likelihood": (2 * theta - 1) ** 2}, "the likelihood (2", "the likelihood"),
    ],
)
def test_data_are_described_and_drawn_as_they_were_given(data, words, label):
    result = eb.infer(eb.beta(2, 3), **data)
    assert words in str(result) and words in str(result.table())
    assert eval(repr(result), vars(eb)).posterior == result.posterior
    middle = eb.plot(result)[1]
    assert any(text.get_text().startswith(label) for text in middle.texts)
    x, y = max(middle.lines, key=lambda line: len(line.get_xdata())).get_data()
    assert y == pytest.approx(sympy.lambdify(theta, result.likelihood)(x), rel=1e-9, abs=1e-40)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        ({"heads": 1, "trials": 2, "chance": 2 * theta}, eb.InvalidInput, "chance is 2 at theta=1"),
        ({"heads": 1, "trials": 2, "chance": 5 * theta * (1 - theta)}, eb.InvalidInput, "5/4 at theta=1/2"),
        ({"heads": 1, "trials": 2, "chance": sympy.sqrt(theta)}, eb.InvalidInput, "chance must be a polynomial"),
        ({"likelihood": theta * (3 * theta - 1)}, eb.InvalidInput, "negative at theta=1/4"),
        ({"likelihood": -theta}, eb.InvalidInput, "negative at theta=1/2"),
        ({"likelihood": theta, "heads": 1}, eb.InvalidInput, "heads is given too"),
        ({"heads": range(12), "trials": 10}, eb.InvalidInput, "more than trials"),
        ({"heads": range(3), "tails": 10}, eb.InvalidInput, "with trials"),
        ({"heads": range(3), "trials": 9, "weight": 0.5}, eb.InvalidInput, "plain counts"),
        ({"heads": 1, "trials": 2, "sensitivity": 96}, eb.InvalidInput, "96%"),
        ({"heads": 1, "trials": 2, "sensitivity": U.truncate(0.5, 1)}, eb.InvalidInput, "one beta"),
        ({"heads": 1, "trials": 2, "sensitivity": 0}, eb.ImpossibleData, "sensitivity=0"),
        (MILLION | {"trials": 10**9}, eb.TooLarge, "10,000,000"),
        (SANTA_CLARA | {"trials": 10**6}, eb.TooLarge, "as numbers"),
        ({"heads": range(10**17), "trials": 10**18}, eb.TooLarge, "narrower"),
    ],
)
def test_refusals(data, error, words):
    with pytest.raises(error, match=words):
        eb.infer(U, **data)


@pytest.mark.parametrize("prior", [U, JEFFREYS, eb.beta(*sympy.symbols("a b"))], ids=str)
@pytest.mark.parametrize(
    "data",
    [
        {"heads": range(3), "trials": 10},
        *(BRUCELLOSIS | {"heads": z, "trials": 7, "specificity": t} for z, t in ((0, 0.8), (3, 0.8), (3, 1))),
    ],
)
def test_derivations_are_proved(prior, data):
    result = eb.infer(prior, **data)
    assert_derivation(eb.derive(result), ends_on=result.posterior)
    assert_derivation(eb.derive(result, brief=True))


def test_a_wrong_sum_is_not_proved():
    steps = list(eb.derive(eb.infer(eb.beta(4, 4), heads=range(3), trials=10)))
    wrong = eb.Step(steps[3].lhs, steps[3].rhs * sympy.Rational(1001, 1000), "")
    assert eb.Derivation([*steps[:3], wrong]).check()[-1] == "refuted"


def test_what_has_no_derivation_is_refused():
    tested = eb.infer(U, **BRUCELLOSIS)
    weighted, compared = eb.infer(U, "HT", weight=2), eb.compare_models({"a": U, "b": JEFFREYS}, **BRUCELLOSIS)
    subjects = [(tested, "mean"), (tested.posterior, "mean"), (weighted,), (compared,), (eb.infer(U, **SANTA_CLARA),)]
    for subject in [*subjects, (eb.infer(tested.posterior, "H"),), (eb.infer(eb.point(0.1), **BRUCELLOSIS),)]:
        with pytest.raises(eb.NoClosedForm, match="derive writes"):
            eb.derive(*subject)


def test_the_command_line(capsys):
    counts = ["--prior", "1", "1", "--heads", "1", "--trials", "1"]
    assert main([*counts, "--sensitivity", "9", "1", "--specificity", "80%"]) == 0
    assert "P(D) = 11/20" in capsys.readouterr().out
    assert main([*counts, "--sensitivity", "1", "2", "3"]) == 2
