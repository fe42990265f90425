import math
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

import exactbeta as eb

UNIFORM, FAIR = eb.beta(1, 1), eb.point(0.5)


def test_published_bayes_factors():
    assert eb.bayes_factor(FAIR, eb.beta(0.01, 0.01), heads=1, trials=2).fraction() == 51  # Kruschke's chapter 12
    sides = UNIFORM.truncate(0, 0.75), UNIFORM.truncate(0.75, 1)  # Mendel's peas, as in the R package bfpwr
    assert eb.bayes_factor(*sides, heads=682, trials=925).digits(25) == Decimal("1.508944049445760045072442")


def test_savage_dickey(prior):
    """The factor for a part of the prior, over the whole, is that part's posterior mass over its prior mass."""
    posterior = eb.infer(prior, "HHTH").posterior
    assert eb.bayes_factor(prior.truncate(0.3, 0.6), prior, "HHTH") == posterior.prob(0.3, 0.6) / prior.prob(0.3, 0.6)


def test_symbolic_bayes_factor():
    z, n = sympy.symbols("z n", integer=True, nonnegative=True)
    assert eb.bayes_factor(UNIFORM, FAIR, heads=z, trials=n) == 2**n / ((n + 1) * sympy.binomial(n, z))


def test_hypotheses_that_the_data_rule_out():
    assert eb.bayes_factor(eb.point(0), FAIR, "H") == 0 and eb.bayes_factor(FAIR, eb.point(0), "H") == math.inf
    assert eb.compare_models({"never": eb.point(0), "fair": FAIR}, "H").probabilities == {"never": 0, "fair": 1}
    with pytest.raises(eb.ImpossibleData):
        eb.bayes_factor(eb.point(0), eb.point(1), "HT")
    with pytest.raises(eb.ImpossibleData):
        eb.compare_models({"never": eb.point(0), "fair": FAIR}, "H", weights=[1, 0])


@pytest.mark.parametrize("weights", [[3, 1], ("75%", "25%"), {"unknown": 0.1, "fair": 0.3}])
def test_compare_models(weights):
    comparison = eb.compare_models({"fair": FAIR, "unknown": UNIFORM}, heads=3, tails=0, weights=weights)
    assert comparison.evidence == {"fair": Fraction(1, 8), "unknown": Fraction(1, 4)}
    assert comparison.probabilities == {"fair": Fraction(3, 5), "unknown": Fraction(2, 5)}
    assert comparison.posterior == eb.mixture([(3, FAIR), (2, eb.beta(4, 1))])


@pytest.mark.parametrize("weights", [[1], {"fair": 1}, {"fair": 1, "other": 1}, [0, 0], [1, -1], "11", 2])
def test_bad_weights(weights):
    with pytest.raises(eb.InvalidInput, match="weight"):
        eb.compare_models({"fair": FAIR, "unknown": UNIFORM}, "H", weights=weights)


def test_the_table_states_its_direction_and_keeps_names_as_text():
    comparison = eb.compare_models({"<b>$x$": FAIR, "unknown": UNIFORM}, heads=9, tails=1)
    assert "55/512" in str(comparison) and "55/512" in str(eb.derive(comparison, "bayes_factor"))
    verdict = "the data favour “unknown” over “<b>$x$”, by a factor of 9.309"
    assert verdict in str(comparison) and verdict in str(eb.derive(comparison, "bayes_factor"))
    assert "&lt;b&gt;" in comparison._repr_html_() and "$x$" not in comparison._repr_html_()


def test_rope():
    posteriors = [eb.beta(326, 176), eb.beta(491, 511), eb.beta(8, 18)]
    assert [eb.rope_decision(d, 0.45, 0.55) for d in posteriors] == ["reject", "accept", "undecided"]
    assert eb.rope_decision(eb.beta(0.5, 0.5), 0.47, 0.53) == "reject"  # the region is in two pieces, on either side
    assert eb.rope_decision(UNIFORM, 0.25, 0.75, mass=0.5) == "accept"
    assert eb.rope_decision(UNIFORM, 0.75, 1, mass=0.5) == "undecided"
    with pytest.raises(eb.InvalidInput, match='"45%"'):
        eb.rope_decision(UNIFORM, 45, 55)
