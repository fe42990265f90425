"""Array answers about the number of heads."""

import math
import pickle
from fractions import Fraction
from itertools import accumulate

import mpmath
import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

import exactbeta as eb
from exactbeta import theta
from exactbeta.model.lambdify import predictive_function

mp = mpmath.MPContext()
mp.dps = 70


def beta_binomial(a, b, n, k):
    a, b, log = mp.mpf(a), mp.mpf(b), mp.loggamma
    ways = log(n + 1) - log(k + 1) - log(n - k + 1)
    return float(mp.exp(ways + log(a + k) + log(b + n - k) - log(a + b + n) - log(a) - log(b) + log(a + b)))


@pytest.mark.parametrize("n", [0, 1, 7, 200])
def test_agrees_with_scalars(prior, n):
    heads = eb.infer(prior, "HTT").posterior.predictive(n)
    k = [-np.inf, -1, 0, 0.5, 1, 2, n // 2, n - 1, n, n + 1, np.inf]
    for name in ("pmf", "cdf", "sf"):
        question = getattr(heads, name)
        assert_allclose(question([*k, np.nan]), [*(float(question(v)) for v in k), np.nan], rtol=1e-12, err_msg=name)
    for question in (heads.ppf, heads.isf):
        assert_array_equal(question([0, 0.31, 1, np.nan]), [*(float(question(p)) for p in (0, 0.31, 1)), np.nan])


@pytest.mark.parametrize("n", [10**4, 10**9, 10**15, 10**18])
@pytest.mark.parametrize(("a", "b"), [("0.5", "0.5"), ("1e-20", "3"), ("300000000.7", "700000000.3"), ("3e17", "7e17")])
def test_beta_binomial_at_any_size(a, b, n):
    k = [0, 1, 3 * n // 10, 3 * n // 10 + 5 * math.isqrt(n) + 1, n - 1, n]
    assert_allclose(eb.beta(a, b).predictive(n).pmf(k), [beta_binomial(a, b, n, v) for v in k], rtol=1e-12, atol=1e-305)


def test_long_table_of_every_prior(prior):
    n, heads = 10**4, prior.predictive(10**4)
    table = heads.pmf(np.arange(n + 1))
    assert_allclose([table.sum(), table @ np.arange(n + 1)], [1, n * float(prior.mean())], rtol=1e-13)
    k = range(0, n + 1, 769)
    assert_allclose(table[k], [float(heads.pmf(v)) for v in k], rtol=1e-12, atol=1e-305)


@pytest.mark.parametrize(
    "build",
    [
        lambda: eb.beta(10**9, 10**9).truncate(0.1, 0.2),
        lambda: eb.beta("1e-20", 10**7).truncate(0, 0.5),
        lambda: eb.beta(2, 3).truncate("1e-9", "1e-8"),
        lambda: eb.beta(2, 3).truncate(0, "1e-30"),
        lambda: eb.beta(3, 0.01).truncate(0.999, 1),
        lambda: eb.piecewise({(0, 1): (2 * theta - 1) ** 20}),
    ],
)
def test_table_of_an_extreme_slab(build):
    heads = build().predictive(500)
    k = [0, 1, 2, 5, 20, 50, 100, 250, 400, 490, 499, 500]
    assert_allclose(heads.pmf(range(501))[k], [float(heads.pmf(v)) for v in k], rtol=1e-12, atol=1e-305)


def test_tails_do_not_cancel():
    n = 1000
    terms = [Fraction(math.comb(n, k) * 2 ** (n - k), 3**n) for k in range(n + 1)]
    heads, below = eb.point("1/3").predictive(n), list(accumulate(terms))
    assert_allclose(heads.cdf(range(n + 1)), [*map(float, below)], rtol=1e-12)
    assert_allclose(heads.sf(range(n + 1)), [float(1 - value) for value in below], rtol=1e-12, atol=1e-305)


@pytest.mark.parametrize("n", [10**6 - 1, 10**9 - 1])
def test_uniform_prior_makes_every_count_equally_likely(n):
    heads, k = eb.beta(1, 1).predictive(n), np.array([0, n // 4, n - 1])
    assert_allclose(heads.cdf(k), (k + 1) / (n + 1), rtol=1e-13)
    assert_allclose(heads.sf(k), (n - k) / (n + 1), rtol=1e-13)


def test_many_tails_of_a_huge_n():
    n = 10**9
    heads, k = eb.point(0.3).predictive(n), np.arange(3 * 10**8 - 10**5, 3 * 10**8, 50)
    assert_allclose(heads.cdf(k)[::333], [float(heads.cdf(v)) for v in k[::333]], rtol=1e-12)
    assert_array_equal(heads.ppf([0.5]), [3 * 10**8])


@pytest.mark.parametrize("n", [9, 999])
def test_quantiles_at_exact_jumps(n):
    heads, k = eb.beta(1, 1).predictive(n), np.arange(n + 1)
    assert_array_equal(heads.ppf((k + 1) / (n + 1)), k)
    assert_array_equal(heads.isf((n - k) / (n + 1)), k)
    assert_array_equal(heads.ppf(heads.cdf(k)), k)


@pytest.mark.parametrize(("x", "count"), [(0, 0), (1, 300)])
def test_certainty(x, count):
    heads = eb.point(x).predictive(300)
    assert_array_equal(heads.pmf(range(301)), np.arange(301) == count)
    assert_array_equal(heads.ppf([0, 0.5, 1]), count)


def test_symbols_and_pickling():
    a, n = sympy.symbols("a n")
    function = pickle.loads(pickle.dumps(predictive_function(eb.beta(a, 1).predictive(n), "pmf")))
    assert_allclose(function(0, a=1, n=[1, 3]), [0.5, 0.25], rtol=1e-14)
