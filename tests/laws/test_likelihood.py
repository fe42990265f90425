"""With θ^(2z) (1-θ)^f in place of the likelihood, every path follows, and what is not about data stays as it is."""

from fractions import Fraction
from math import comb, factorial

import numpy as np
import pytest
import sympy

import exactbeta as eb
from exactbeta import theta
from exactbeta.floats.update import float_update
from exactbeta.measure import conjugacy
from exactbeta.testing import assert_derivation

a, w, z = sympy.symbols("a w z")


@pytest.fixture(autouse=True)
def each_head_counts_twice(monkeypatch):
    caches = conjugacy.update, conjugacy.exact_update, conjugacy.evidence_step, float_update
    monkeypatch.setattr(conjugacy, "likelihood", lambda: theta ** (2 * conjugacy.z) * (1 - theta) ** conjugacy.f)
    for cached in caches:
        cached.cache_clear()
    yield
    for cached in caches:
        cached.cache_clear()


def beta_function(p, q):
    return Fraction(factorial(p - 1) * factorial(q - 1), factorial(p + q - 1))


def evidence(p, q, heads, tails):
    return beta_function(p + 2 * heads, q + tails) / beta_function(p, q)


def close(expected):
    return pytest.approx([float(x) for x in expected], rel=1e-11, abs=0)


def test_scalars_and_grids():
    result = eb.infer(eb.beta(2, 3), heads=4, tails=5)
    assert (result.posterior, result.evidence) == (eb.beta(10, 8), evidence(2, 3, 4, 5))
    assert result.likelihood == theta**8 * (1 - theta) ** 5
    points = [Fraction(i, 20) for i in range(21)]
    grid = eb.infer(eb.discrete(dict.fromkeys(points, 1)), heads=4, tails=5)
    assert grid.evidence == sum(x**8 * (1 - x) ** 5 for x in points) / 21


def test_sweeps():
    result = eb.infer(eb.mixture([(w, eb.beta(a, 3)), (1 - w, eb.point("1/3"))]), heads=z, tails=2)
    slab = [evidence(2, 3, heads, 2) / 4 for heads in range(4)]
    spike = [Fraction(3, 4) * Fraction(1, 3) ** (2 * heads) * Fraction(2, 3) ** 2 for heads in range(4)]
    means = [(slab[i] * Fraction(2 + 2 * i, 7 + 2 * i) + spike[i] / 3) / (slab[i] + spike[i]) for i in range(4)]
    values = {"a": 2, "w": 0.25, "z": np.arange(4)}
    assert result.lambdify("evidence")(**values) == close(map(sum, zip(slab, spike, strict=True)))
    assert result.posterior.lambdify("mean")(**values) == close(means)
    assert result.lambdify("likelihood")(0.5, z=[1, 2]) == close([2**-4, 2**-6])


def test_the_likelihood_on_arrays_and_in_a_picture():
    result = eb.infer(eb.beta(2, 3), heads=1, tails=2)
    assert result.lambdify("likelihood")([0.25, 0.5]) == close([Fraction(9, 256), Fraction(1, 16)])
    assert result.lambdify("log_likelihood")([0.5]) == close([np.log(1 / 16)])
    x, y = max(eb.plot(result)[1].lines, key=lambda line: len(line.get_xdata())).get_data()
    assert y == pytest.approx(x**2 * (1 - x) ** 2, rel=1e-9)


def test_the_chance_of_each_count():
    flips = 60
    counts = range(flips + 1)
    under_beta = [comb(flips, k) * evidence(2, 3, k, flips - k) for k in counts]
    at_point = [comb(flips, k) * Fraction(1, 3) ** (2 * k) * Fraction(2, 3) ** (flips - k) for k in counts]
    for prior, expected in ((eb.beta(2, 3), under_beta), (eb.point("1/3"), at_point)):
        predictive = prior.predictive(flips)
        assert [predictive.pmf(k) for k in counts] == expected
        assert predictive.pmf(counts) == close(expected)


def test_derivations():
    worked = eb.derive(eb.infer(eb.beta(2, 3), heads=4, tails=5))
    assert_derivation(worked, ends_on=theta**9 * (1 - theta) ** 7 / sympy.beta(10, 8))
    last = eb.derive(eb.beta(2, 3).predictive(4)).steps[-1].rhs
    (k,) = last.free_symbols
    assert last.subs(k, 3).doit() == 4 * evidence(2, 3, 3, 1)


def test_densities_and_moments_do_not_borrow_it():
    prior = eb.beta(2, 3)
    assert (prior.mean(), prior.var(), prior.moment(3)) == (Fraction(2, 5), Fraction(1, 25), Fraction(4, 35))
    assert prior.pdf([0.25, 0.5]) == close([Fraction(27, 16), Fraction(3, 2)])
    assert prior.logpdf([0.5]) == close([np.log(1.5)])
    assert eb.expected_loss([eb.beta(1, 1), eb.beta(1, 1)])[0] == Fraction(1, 6)
