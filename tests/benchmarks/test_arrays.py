"""Arrays, sweeps and draws. Each round builds its distribution afresh, so the set-up is part of the time."""

import numpy as np
import pytest
import sympy
from scipy import special, stats

import exactbeta as eb
from tests.priors import PRIORS

UNIFORM = np.random.default_rng(0).random(10**6)
SIZES = {"10": 10, "10^3": 10**3, "10^6": 10**6, "10^9": 10**9}
POINTS = {"100": 100, "10^4": 10**4, "10^5": 10**5, "10^6": 10**6}


def data(flips, points, where="bulk"):
    """Fresh counts, and points that are probabilities, spread over [0, 1], or within 5 deviations of the peak."""

    def draw(chance):
        n = SIZES[flips]
        heads, x = chance.randint(n * 3 // 10, n * 4 // 10), UNIFORM[: POINTS[points]]
        if where == "bulk":
            x = np.clip(heads / n + (x - 0.5) * min(5 / n**0.5, 0.6), 0, 1)
        return heads, n - heads, x

    return draw


def posterior(kind, heads, tails):
    return eb.infer(PRIORS[kind](), heads=heads, tails=tails).posterior


def asked(kind, name):
    return lambda heads, tails, x: getattr(posterior(kind, heads, tails), name)(x)


def of_beta(function):
    """A SciPy function of (a, b, x), on the plain beta posterior that is nearest to ours."""
    return lambda heads, tails, x: function(heads + 0.7, tails + 1.3, x)


@pytest.mark.parametrize(
    ("kind", "flips", "points", "where"),
    [
        ("decimal", "10", "10^6", "all"),
        ("decimal", "10^3", "10^6", "all"),
        ("decimal", "10^6", "10^6", "all"),
        ("decimal", "10^9", "10^6", "bulk"),
        ("decimal", "10^3", "100", "bulk"),
        ("polynomial", "10^3", "10^6", "bulk"),
        ("nested", "10^6", "10^6", "bulk"),
    ],
)
def test_pdf(race, kind, flips, points, where):
    race(
        f"pdf, {kind}, {flips} flips, {points} points {'in the bulk' if where == 'bulk' else 'over [0, 1]'}",
        asked(kind, "pdf"),
        data(flips, points, where),
        peer=of_beta(lambda a, b, x: np.exp((a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - special.betaln(a, b))),
        peer_name="exp of logarithms in NumPy",
        goal="5x" if (kind, points) == ("decimal", "10^6") else "",
    )


@pytest.mark.parametrize(
    ("name", "peer", "kind", "flips", "points"),
    [
        ("cdf", "betainc", "decimal", "10", "10^5"),
        ("cdf", "betainc", "decimal", "10^9", "10^5"),
        ("cdf", "betainc", "decimal", "10^3", "100"),
        ("sf", "betaincc", "decimal", "10^3", "10^4"),
        ("cdf", "betainc", "truncated", "10^6", "10^5"),
        ("cdf", "betainc", "discrete", "10^3", "10^5"),
        ("ppf", "betaincinv", "decimal", "10", "10^5"),
        ("ppf", "betaincinv", "decimal", "10^3", "100"),
        ("isf", "betainccinv", "decimal", "10^9", "10^4"),
        ("ppf", "betaincinv", "mixture", "10^6", "10^4"),
        ("ppf", "betaincinv", "steps", "10^3", "10^5"),
    ],
)
def test_tails_and_quantiles(race, name, peer, kind, flips, points):
    race(
        f"{name}, {kind}, {flips} flips, {points} points",
        asked(kind, name),
        data(flips, points, "bulk" if name in ("cdf", "sf") else "all"),
        peer=of_beta(getattr(special, peer)),
        peer_name=f"scipy.special.{peer}",
        goal="1x" if kind == "decimal" else "",
    )


@pytest.mark.parametrize(("kind", "flips"), [("decimal", "10^3"), ("truncated", "10^9"), ("nested", "10")])
def test_rvs(race, kind, flips):
    race(
        f"10^6 draws, {kind}, {flips} flips",
        lambda heads, tails, x: posterior(kind, heads, tails).rvs(len(x), rng=1),
        data(flips, "10^6", "all"),
        peer=of_beta(lambda a, b, x: np.random.default_rng(1).beta(a, b, len(x))),
        peer_name="Generator.beta",
    )


@pytest.mark.parametrize(
    ("kind", "points"), [("decimal", "10^4"), ("decimal", "10^6"), ("truncated", "10^4"), ("triangle", "10^6")]
)
def test_predictive(race, kind, points):
    race(
        f"predictive table, {kind}, n = {points}",
        lambda heads, tails, x: posterior(kind, heads, tails).predictive(len(x)).pmf(np.arange(len(x) + 1)),
        data("10", points),
        peer=of_beta(lambda a, b, x: stats.betabinom.pmf(np.arange(len(x) + 1), len(x), a, b)),
        peer_name="scipy.stats.betabinom",
    )


def test_sweep(race):
    a, b = sympy.symbols("a b")
    race(
        "log evidence over 10^5 priors, 10^6 flips",
        lambda z, f, x: eb.infer(eb.beta(a, b), heads=z, tails=f).lambdify("log_evidence")(a=50 * x, b=2),
        data("10^6", "10^5", "all"),
        peer=lambda z, f, x: special.betaln(50 * x + z, 2 + f) - special.betaln(50 * x, 2),
        peer_name="scipy.special.betaln",
    )
