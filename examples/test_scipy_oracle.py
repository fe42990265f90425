"""Hold floating-point code to proved digits: `pytest test_scipy_oracle.py`.

The code under test here is SciPy's, and a one-line evidence of the kind that underflows.
"""

import pytest
from scipy import special, stats

import exactbeta as eb
from exactbeta.testing import assert_digits

SHAPES = [(4, 6), (13, 33), (0.5, 0.5), (250.5, 750.5)]


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_density_and_tails(a, b):
    exact, theirs = eb.beta(a, b), stats.beta(a, b)
    for x in (0.125, 0.25, 0.5):  # a float holds these exactly, so both sides get the same argument
        assert_digits(theirs.pdf(x), exact.pdf(x), 11)
        assert_digits(theirs.cdf(x), exact.cdf(x), 11)
        assert_digits(theirs.sf(x), exact.sf(x), 11)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_quantiles(a, b):
    for p in (0.025, 0.975):
        assert_digits(stats.beta.ppf(p, a, b), eb.beta(a, b).ppf(p), 11)


def test_the_predictive():
    assert_digits(stats.betabinom.pmf(7, 20, 13, 33), eb.beta(13, 33).predictive(20).pmf(7), 11)


def test_the_plain_evidence_underflows_and_its_logarithm_does_not():
    evidence = eb.infer(eb.beta(3, 3), heads=600, tails=600).evidence
    with pytest.raises(AssertionError, match="0 digits are right"):
        assert_digits(special.beta(603, 603) / special.beta(3, 3), evidence, 1)
    assert_digits(special.betaln(603, 603) - special.betaln(3, 3), evidence.log(), 12)
