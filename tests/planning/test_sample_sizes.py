"""Sample sizes against a scan in SciPy."""

import numpy as np
import pytest
from scipy import integrate, special, stats

import exactbeta as eb
from exactbeta import rules

UNIFORM = eb.beta(1, 1)


def first_and_steady(power, target):
    first = next(n for n in range(1, 10**4) if power(n) >= target)
    return first, next(n for n in range(first, 10**4) if all(power(m) >= target for m in range(n, 2 * n + 1)))


@pytest.mark.parametrize(
    ("truth", "heads"),
    [
        (0.4, lambda n: stats.binom(n, 0.4)),
        (eb.beta(40, 50), lambda n: stats.betabinom(n, 40, 50)),
        (eb.discrete({0.38: 1, 0.380001: 0}), lambda n: stats.binom(n, 0.38)),
    ],
    ids=range(3),
)
@pytest.mark.parametrize(("rule", "x"), [(rules.above, 0.2), (rules.below, 0.6)])
def test_one_arm(truth, heads, rule, x):
    def power(n):
        z = np.arange(n + 1)
        below = special.betainc(z + 0.5, n - z + 0.5, x)
        return heads(n).pmf(z) @ ((below if rule is rules.below else 1 - below) > 0.9)

    found = eb.sample_size(eb.beta(0.5, 0.5), rule(x, 0.9), truth, 0.85)
    assert (found.n, found.steady) == first_and_steady(power, 0.85)
    assert float(found.power) == pytest.approx(power(found.n), rel=1e-12)
    assert list(found.curve().values()) == pytest.approx([power(n) for n in range(1, 2 * found.steady + 1)], abs=1e-9)


def test_two_arms():
    grid = np.linspace(0, 1, 2001)

    def power(n):
        k = np.arange(n + 1)[:, None]
        density, below = stats.beta.pdf(grid, k + 1, n - k + 1), special.betainc(k + 1, n - k + 1, grid)
        wins = integrate.simpson(density[:, None] * below, x=grid) > 0.93
        return stats.binom.pmf(k, n, 0.7).ravel() @ wins @ stats.binom.pmf(k, n, 0.3).ravel()

    found = eb.sample_size((UNIFORM, UNIFORM), rules.above(0, 0.93), (0.7, 0.3))
    assert (found.n, found.steady) == first_and_steady(power, 0.8)
    assert float(found.power) == pytest.approx(power(found.n), rel=1e-12)
    assert eb.sample_size((UNIFORM, UNIFORM), rules.above(0, 0.93), (0.7, 0.3), sizes=[(4, 2), (80, 40)]).n == (80, 40)


def test_a_power_that_equals_the_target_reaches_it():
    assert eb.sample_size(UNIFORM, rules.at_least(1), 0.5, "7/8").n == 3


def test_a_power_that_comes_and_goes_is_found():
    def power(n):
        z = np.arange(n + 1)
        return stats.binom.pmf(z, n, 0.199) @ (special.betaincc(z + 20, n - z + 180, 0.2) > 0.02)

    found = eb.sample_size(eb.beta(20, 180), rules.above(0.2, 0.02), 0.199)
    assert found.n == next(n for n in range(1, 2000) if power(n) >= 0.8)


def test_the_sizes_may_run_out_before_it_is_steady():
    found = eb.sample_size(UNIFORM, rules.at_most(0), 0.15, sizes=range(1, 4))
    assert (found.n, found.steady) == (1, None) and "not steady" in repr(found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((UNIFORM, rules.above(0.5, 0.95), 0.4), "at 100000 it is about 0.000"),
        ((UNIFORM, rules.above(0.5, 0.95), 0.5), "about 0.0[45]"),
        ((UNIFORM, rules.above(0.5, 0.95), UNIFORM), "about 0.49"),
        ((UNIFORM, rules.above(0.5, 0.95), 0.9, 1), "has power=1 "),
        ((UNIFORM.truncate(0, 0.5), rules.above(0.5, 0.95), 0.9), "about 0.000"),
        ((eb.discrete({0.2: 1, 0.4: 1}), rules.above(0.3, 0.95), 0.2), "no size up to 200"),
        (((UNIFORM, UNIFORM), rules.above(0, 0.95), (0.3, 0.3)), "about 0.0[45]"),
        ((UNIFORM, rules.above(0.5, 0.95), [0.6, 0.7]), "one number"),
    ],
    ids=range(8),
)
def test_a_power_out_of_reach_is_refused(arguments, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.sample_size(*arguments)
