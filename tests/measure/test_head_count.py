import math
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

import pytest
import sympy

import exactbeta as eb
from tests import oracle
from tests.oracle import close, mp
from tests.priors import PRIORS


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("n", [0, 6, 45])
def test_against_mpmath(name, n):
    heads, reference = PRIORS[name]().predictive(n), PRIORS[name](oracle)
    table = [math.comb(n, k) * reference.evidence(k, n - k) for k in range(n + 1)]
    below = list(accumulate(table))
    for k in {0, n // 3, max(n - 1, 0)}:
        assert close(heads.pmf(k), table[k], 20)
        assert close(heads.cdf(k + 0.5), below[k], 20) and close(heads.sf(k), sum(table[k + 1 :]), 20)
    mean = sum(k * chance for k, chance in enumerate(table))
    assert close(heads.mean(), mean, 20) and close(
        heads.std() ** 2, sum((k - mean) ** 2 * p for k, p in enumerate(table)), 20
    )
    assert heads.interval(0.79) == tuple(next(k for k in range(n + 1) if below[k] >= p) for p in (0.105, 0.895))


def test_the_table_sums_to_one(prior):
    heads = prior.predictive(5)
    assert sum(heads.pmf(k) for k in range(6)) == heads.cdf(5) == heads.sf(-1) == 1
    assert heads.pmf(-1) == heads.pmf(2.5) == heads.pmf(6) == heads.cdf(-math.inf) == 0


def test_a_table_of_fractions():
    a, b, n = Fraction(7, 10), Fraction(13, 10), 300
    expected = [math.prod((b + k) / (a + b + k) for k in range(n))]
    for k in range(n):
        expected.append(expected[-1] * (n - k) * (a + k) / ((k + 1) * (b + n - k - 1)))
    heads = eb.beta(a, b).predictive(n)
    assert [heads.pmf(k).fraction() for k in range(n + 1)] == expected
    assert [heads.cdf(k).fraction() for k in (5, 290)] == [sum(expected[:6]), sum(expected[:291])]


def test_far_tails_and_large_sizes():
    assert eb.beta(0.1, 20).predictive(1000).sf(999).digits(25) == Decimal("1.422420964106625196438643e-44")
    n = 10**9  # under beta(2, 1), P(K ≤ k) = (k + 1)(k + 2) / ((n + 1)(n + 2))
    heads = eb.beta(2, 1).predictive(n)
    assert heads.cdf(n // 4).fraction() == Fraction((n // 4 + 1) * (n // 4 + 2), (n + 1) * (n + 2))
    assert heads.ppf(0.3) == mp.ceil((mp.sqrt(1 + mp.mpf(12) / 10 * (n + 1) * (n + 2)) - 3) / 2)
    assert eb.beta(0.5, 0.5).predictive(n + 1).median() == n // 2


def test_the_ends_of_the_support():
    assert eb.point(1).predictive(9).interval(1) == (9, 9)
    assert eb.point(0).predictive(9).interval(1) == (0, 0)
    assert eb.beta(2, 10**9).predictive(10**6).interval(1) == (0, 10**6)


def test_formulas():
    a, b, n, k = sympy.symbols("a b n k")
    heads = eb.beta(a, b).predictive(n)
    assert heads.pmf(k) == sympy.binomial(n, k) * sympy.beta(a + k, b + n - k) / sympy.beta(a, b)
    assert heads.var() == n * a * b * (a + b + n) / ((a + b) ** 2 * (a + b + 1))
    for formula, at, expected in [(heads.cdf(k), 3, 0.4), (heads.sf(5), 0, 0.4), (heads.sf(k), 1.5, 0.8)]:
        assert formula.subs(a=1, b=1, n=9, k=at) == eb.Exact(formula.expr).subs(a=1, b=1, n=9, k=int(at)) == expected


def test_intervals_and_equality():
    heads = eb.beta(1, 1).predictive(9)
    assert heads.prob(2, 4) == 0.3 and list(heads.prob([2, 2.5], 4)) == [0.3, 0.2]
    assert heads == eb.piecewise({(0, 1): 1}).predictive(9) != eb.beta(1, 1).predictive(8)
