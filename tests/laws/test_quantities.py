"""One suite of laws, over every kind of quantity."""

import math
import pickle
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from sympy import log

import exactbeta as eb
from exactbeta import beta, difference, odds_ratio, ratio, theta
from tests.priors import PRIORS

ODDS = theta / (1 - theta)
X, Y = beta(7.5, 12), beta(9, 6.5)
COINS = eb.discrete({0.2: 1, 0.5: 4, 0.9: 2}), eb.discrete({0.25: 4, 0.6: 1})
HUMPS = eb.mixture([(3, beta(20, 60)), (2, beta(60, 20))])
SPIKED = eb.mixture([(1, eb.point(0.5)), (3, beta(8, 9))])

QUANTITIES = {
    "beta": lambda: X,
    "nested": PRIORS["nested"],
    "discrete": lambda: COINS[0],
    "predictive": lambda: X.predictive(30),
    "predictive, two humps": lambda: HUMPS.predictive(40),
    "predictive, large": lambda: beta(7, 12).predictive(10**5),
    "difference": lambda: difference(X, Y),
    "difference, no events": lambda: difference(beta(0.5, 20), beta(0.5, 30)),
    "difference, two humps": lambda: difference(HUMPS, beta(30, 40)),
    "difference, atoms": lambda: difference(*COINS),
    "difference, spikes": lambda: difference(SPIKED, SPIKED.truncate(0, 1)),
    "difference, a point": lambda: difference(eb.point(0.3), HUMPS),
    "ratio": lambda: ratio(X, Y),
    "ratio, no events": lambda: ratio(beta(1, 20), Y),
    "ratio, an atom at 0": lambda: ratio(eb.mixture([(1, eb.point(0)), (4, X)]), Y),
    "odds ratio": lambda: odds_ratio(X, Y),
    "odds ratio, truncated": lambda: odds_ratio(X.truncate(0.1, 0.8), Y.truncate(0.3, 1)),
    "odds ratio, atoms": lambda: odds_ratio(COINS[1], beta(40, 30)),
    "odds": lambda: X.transform(ODDS),
    "efficacy": lambda: X.transform(1 - ODDS),
    "log odds, two humps": lambda: HUMPS.transform(log(ODDS)),
    "log, nested": lambda: PRIORS["nested"]().transform(-2 * log(theta) + 1),
    "reciprocal, gaps": lambda: PRIORS["steps"]().transform(1 / (theta + 0.5)),
    "pole beside the support": lambda: X.truncate(0.3, 0.9).transform(1 / (theta - 0.2)),
    "log odds, atoms": lambda: COINS[0].transform(-log(ODDS)),
    "share of heads": lambda: X.predictive(30).transform(1 - theta / 30),
    "lift": lambda: ratio(X, Y).transform(theta - 1),
    "attributable fraction": lambda: ratio(X, Y).transform(1 - 1 / theta),
    "log odds ratio": lambda: odds_ratio(X, Y).transform(log(theta)),
    "number needed to treat": lambda: difference(Y.truncate(0.6, 1), X.truncate(0, 0.45)).transform(1 / theta),
    "twice": lambda: X.transform(ODDS).transform(log(theta)).transform(-theta),
}
TINY = Fraction(1, 10**9)


@cache
def built(name):
    return QUANTITIES[name]()


@pytest.fixture(params=QUANTITIES)
def q(request):
    return built(request.param)


def near(x):
    """A short number that is close to x, unless x is a fraction already."""
    try:
        return eb.Exact(x.fraction())
    except eb.NoClosedForm:
        return eb.Exact(x.digits(15))


def is_count(q):
    return isinstance(getattr(q, "source", q), eb.Predictive)


def height(q, x):
    return float(q.pmf(x) if is_count(q) else q.pdf(near(x)))


def test_the_mass_is_one_and_lies_in_the_support(q):
    lo, hi = q.support()
    assert q.prob(lo, hi) == 1 == q.cdf(hi) and q.sf(hi) == 0 and q.cdf(lo) == q.pmf(lo)
    assert q.cdf(-math.inf) == 0 == q.sf(math.inf) and q.prob(-math.inf, math.inf) == 1
    assert (q.ppf(0), q.ppf(1)) == (lo, hi) == (q.hdr(1)[0][0], q.hdr(1)[-1][1])


@pytest.mark.parametrize("p", [Fraction(1, 10), Fraction(5, 7)])
def test_a_quantile_is_the_least_value_that_reaches_its_level(q, p):
    x = q.ppf(p)
    assert q.cdf(near(x) - TINY) < p <= q.cdf(near(x) + TINY)
    assert q.cdf(x) >= p and q.isf(1 - p) == x


def test_tails_and_density_agree(q):
    x, step = near(q.ppf(0.3)) + Fraction(1, 10**5), Fraction(1, 10**7)
    assert float(q.cdf(x)) + float(q.sf(x)) == pytest.approx(1, abs=1e-15)
    np.testing.assert_allclose(q.cdf([float(x)]), [float(q.cdf(x))], rtol=1e-9)
    if not is_count(q):
        assert float(q.pdf(x)) == pytest.approx(float(q.prob(x - step, x + step) / (2 * step)), rel=1e-7)


def test_draws_have_the_moments_and_the_tails(q):
    draws, size = q.rvs(40_000, rng=1), 40_000
    assert abs(draws.mean() - float(q.mean())) < 5 * float(q.std()) / size**0.5
    assert draws.std() == pytest.approx(float(q.std()), rel=0.05) and float(q.std() ** 2) == float(q.var())
    x = near(q.median()) + TINY
    assert abs((draws <= float(x)).mean() - float(q.cdf(x))) < 0.0125
    assert q.rvs((2, 3), rng=2).shape == (2, 3) and type(q.rvs(rng=3)) in (int, float)
    assert q.rvs(rng=3) == q.rvs(rng=3)


@pytest.mark.parametrize("mass", [0.6, 0.95])
def test_the_region_holds_the_mass_and_nothing_outside_is_denser(q, mass):
    region = q.hdr(mass)
    held = sum(float(q.prob(near(lo) - TINY, near(hi) + TINY)) for lo, hi in region)
    draws = np.unique(q.rvs(12, rng=4))
    assert held > mass - 1e-12
    if is_count(q):
        draws = [q.ppf(p) for p in np.linspace(0.002, 0.998, 21)]
        assert held - min(height(q, end) for ends in region for end in ends) < mass
    else:
        draws = [x for x in map(eb.Exact, [*draws, *map(near, q.interval(0.97))]) if q.pdf(x)]
        assert held == pytest.approx(mass, abs=1e-6) or all(lo == hi for lo, hi in region)
    inside = [height(q, x) for x in draws if any(lo <= x <= hi for lo, hi in region)]
    outside = [height(q, x) for x in draws if not any(lo <= x <= hi for lo, hi in region)]
    assert max(outside, default=0) <= min(inside, default=math.inf)


def test_the_ends_of_a_region_are_level(q):
    ends = [end for lo, hi in q.hdr(0.9) for end in (lo, hi) if lo < hi and not is_count(q)]
    smooth = [x for x in ends if height(q, x - TINY) == pytest.approx(height(q, x + TINY), rel=1e-5)]
    assert [height(q, x) for x in smooth] == pytest.approx([height(q, smooth[0]) for _ in smooth], rel=1e-11)


def test_nothing_is_likelier_than_the_mode(q):
    mode = q.mode()
    others = [q.ppf(p) for p in (0.2, 0.5, 0.8)]
    if is_count(q) or q.pmf(mode if len(str(mode)) < 40 else near(mode)):
        assert all(q.pmf(near(x) if not is_count(q) else x) <= q.pmf(mode) for x in others)
    else:
        top = max(height(q, mode + shift) for shift in (0, -TINY, TINY))
        assert all(height(q, x) <= top * (1 + 1e-12) for x in [*others, mode - 1e-5, mode + 1e-5])


def test_the_rope_rule_follows_the_region(q):
    region = q.hdr()
    lo, hi = near(region[0][0]) - TINY, near(region[-1][1]) + TINY
    assert eb.rope_decision(q, lo, hi) == "accept"
    assert eb.rope_decision(q, lo, (lo + hi) / 2) == "undecided"
    assert (hi > 1 and isinstance(q, eb.Distribution)) or eb.rope_decision(q, hi, hi + TINY) == "reject"


def test_it_is_a_value(q):
    end = q.hdr(0.9)[0][0]
    copy, copied_end = pickle.loads(pickle.dumps((q, end)))
    assert copy == q and hash(copy) == hash(q) and repr(copy) == repr(q) and float(copied_end) == float(end)


def test_it_can_be_drawn(q):
    from matplotlib.figure import Figure

    ax = eb.plot(q, ax=Figure().subplots(), mass=None)
    assert ax.get_xlim()[0] <= float(q.median()) <= ax.get_xlim()[1]
    for line in [line for line in ax.lines if line.get_linestyle() == "-" and not is_count(q)]:
        x, y = line.get_data()
        middle = len(x) // 2
        assert y[middle] == pytest.approx(float(q.pdf(x[middle])), rel=0.02, abs=1e-3)
