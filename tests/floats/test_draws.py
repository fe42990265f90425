"""Draws follow the exact CDF. The seeds are fixed, and the bounds hold for all but one seed in 10^9."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from numpy.testing import assert_array_equal

import exactbeta as eb
from exactbeta import theta


def assert_follows(distribution, size=200_000, points=None):
    """By the Dvoretzky-Kiefer-Wolfowitz inequality, with the CDF from the scalar route."""
    draws = distribution.rvs(size, rng=1)
    breaks = {float(x): x for x in distribution.measure.breaks}
    assert min(breaks) <= draws.min() and draws.max() <= max(breaks)
    for x in points or np.quantile(draws, np.linspace(0.02, 0.98, 13), method="lower").tolist():
        truth = float(distribution.cdf(breaks.get(x, Fraction(x))))
        assert abs((draws <= x).mean() - truth) < math.sqrt(math.log(2e9) / (2 * size))
    return draws


@pytest.mark.parametrize("counts", [(0, 0), (900, 100), (10**8, 9 * 10**8)])
def test_every_prior(prior, counts):
    assert_follows(eb.infer(prior, heads=counts[0], tails=counts[1]).posterior)


@pytest.mark.parametrize(
    ("build", "points"),
    [
        (lambda: eb.beta(10**6, 10**6).truncate(0.1, 0.2), None),
        (lambda: eb.beta(3 * 10**17, 7 * 10**17), None),
        (lambda: eb.beta(0.5, 10**18), None),
        (lambda: eb.beta("1e-20", "3e-20"), [1e-300, 0.5]),
        (lambda: eb.beta("1e-150", "3e-150"), [1e-300, 0.5]),
        (lambda: eb.beta(0.003, 2).truncate(0, 0.5), [1e-300, 1e-100, 1e-20, 1e-5]),
        (lambda: eb.beta(0.003, 2).truncate("1e-100", 0.5), None),
        (lambda: eb.beta(2, 0.05).truncate(0.5, 1), [0.9, 1 - 1e-5, 1 - 1e-14]),
        (lambda: eb.piecewise({(0, 1): (3 * theta - 2) ** 6}), None),
    ],
)
def test_extreme_distributions(build, points):
    assert_follows(build(), points=points)


def test_shapes_past_the_range_of_floats():
    assert_follows(eb.beta(1, "1e250"), size=150)


def test_draws_are_in_no_order(prior):
    draws = prior.rvs(40_000, rng=2)
    below = (draws < np.median(draws)).astype(float)
    assert abs(below[:20_000].mean() - below[20_000:].mean()) < 0.03
    assert abs((below[1:] * below[:-1]).mean() - below.mean() ** 2) < 0.02


def test_sizes(prior):
    assert type(prior.rvs(rng=0)) is float
    assert [prior.rvs(size, rng=0).shape for size in (0, 3, np.int64(2), (2, 3), ())] == [(0,), (3,), (2,), (2, 3), ()]


def test_seeds_and_generators(prior):
    state = np.random.get_state()
    generator = np.random.default_rng(5)
    assert_array_equal(prior.rvs(50, rng=generator), prior.rvs(50, rng=5))
    assert (generator.random() != np.random.default_rng(5).random()) == (prior.var() != 0)
    prior.rvs(5)
    assert_array_equal(np.random.get_state()[1], state[1])
    assert np.random.get_state()[2] == state[2]


@pytest.mark.parametrize(
    ("size", "rng", "error", "message"),
    [
        (-1, 0, eb.InvalidInput, "size=-1"),
        ((2, 1.5), 0, eb.InvalidInput, "size=1.5 is not a whole number"),
        (3, "seed", eb.InvalidInput, "rng='seed' is not a seed"),
        (3, -1, eb.InvalidInput, "rng=-1 is not a seed"),
        ((10**10, 10**10), 0, eb.TooLarge, "batches"),
    ],
)
def test_errors(size, rng, error, message):
    with pytest.raises(error, match=message):
        eb.beta(2, 3).rvs(size, rng=rng)


def test_symbols_are_refused():
    with pytest.raises(eb.NoClosedForm, match="formula in a"):
        eb.beta(sympy.Symbol("a"), 1).rvs(3)
