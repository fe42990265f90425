"""Transforms of θ, and the likeliest counts of heads, against mpmath and fractions."""

import math
from fractions import Fraction

import pytest
import sympy
from sympy import log

import exactbeta as eb
from exactbeta import beta, theta
from tests import oracle
from tests.oracle import close, mp, number
from tests.priors import PRIORS

ODDS = theta / (1 - theta)
SCALES = [1 / (theta + 2), (theta + 1) / (3 - 2 * theta), log(1 - theta / 2), 1 - 2 * log((theta + 1) / (theta + 3))]


@pytest.mark.parametrize("name", ["decimal", "discrete", "polynomial", "truncated", "nested"])
@pytest.mark.parametrize("expr", [*SCALES, log(1 - theta)], ids=str)
def test_moments_against_quadrature(name, expr):
    q, reference, g = (
        PRIORS[name]().transform(expr),
        PRIORS[name](oracle),
        sympy.lambdify(theta, expr, [{"log": mp.log}]),
    )
    with mp.workdps(30):
        first, second = (
            mp.quad(lambda t, k=k: reference.pdf(t) and reference.pdf(t) * g(t) ** k, reference.breaks())
            + sum(mass * g(x) ** k for mass, x in reference.atoms)
            for k in (1, 2)
        )
    assert close(q.mean().digits(17), first, 15) and close(q.var().digits(17), second - first**2, 14)


@pytest.mark.parametrize(("a", "b"), [(13, 33), ("1e-6", "1/2"), ("1e12", "3.5")])
def test_log_odds_are_polygammas(a, b):
    q, (a, b) = beta(a, b).transform(log(ODDS)), map(number, (a, b))
    assert close(q.mean(), mp.psi(0, a) - mp.psi(0, b), 48) and close(q.var(), mp.psi(1, a) + mp.psi(1, b), 48)
    assert close(q.mode(), mp.log(a / b), 48)


def test_closed_forms():
    odds = beta(4, 6).transform(ODDS)
    assert (odds.var(), odds.pdf(1), odds.support()) == (Fraction(9, 25), Fraction(504, 1024), (0, math.inf))
    assert beta(1, 1).transform(ODDS).hdi(0.95) == (0, 19) and beta(1, 1).transform(1 / theta).hdi(0.5) == (1, 2)
    assert beta(3.5, 3.5).transform(log(ODDS)).mean() == 0 == beta(3.5, 3.5).transform(log(ODDS)).mode()
    assert close(beta(1, 1).transform(log(ODDS)).hdi(0.9)[1], mp.log(19), 45)
    assert close(beta(1, 1).truncate(0.5, 1).transform(log(2 * theta - 1)).var(), 1, 45)
    assert close(beta("1e-3", 1).transform(ODDS).median().log(), -1000 * mp.log(2), 45)
    assert eb.ratio(beta(3, 4), beta(1, 5)).transform(1 / theta).pdf(0) == Fraction(15, 7)


def test_a_falling_scale_takes_the_far_side_of_a_gap():
    q = eb.discrete({0.2: 1, 0.6: 1}).transform(1 - theta)
    assert (q.median(), q.cdf(0.4), q.sf(0.4), q.isf(0.5), q.ppf(0.51)) == (0.4, 0.5, 0.5, 0.4, 0.8)
    assert eb.piecewise({(0, 0.25): 1, (0.75, 1): 1}).transform(-theta).median() == -0.75
    assert beta(1, 1).predictive(3).transform(-theta).median() == -2


@pytest.mark.parametrize(
    ("expr", "words"),
    [
        *((expr, "not a transform") for expr in (theta * (1 - theta), sympy.exp(theta), theta**10**9, 1 / log(theta))),
        *((expr, "not a transform") for expr in (log(theta) + theta, log(log(theta)), sympy.sqrt(theta), abs(theta))),
        *((expr, "not a formula") for expr in ("theta", 2, abs, None)),
        (theta * sympy.Symbol("k"), "only symbol"),
        ((2 * theta + 2) / (theta + 1), "constant"),
        (1 / (theta - 0.5), "undefined at 1/2, inside"),
        (log(theta - 0.5), "undefined at 1/2, inside"),
        (log(theta - 2), "negative"),
    ],
    ids=str,
)
def test_refusals(expr, words):
    with pytest.raises(eb.InvalidInput, match=words):
        beta(2, 3).transform(expr)


def test_more_refusals():
    with pytest.raises(eb.InvalidInput, match="has an atom"):
        beta(2, 3).predictive(5).transform(log(theta))
    with pytest.raises(eb.InvalidInput, match="scaled and shifted"):
        beta(2, 3).transform(log(theta)).transform(1 / (theta - 1))
    with pytest.raises(eb.InvalidInput, match=r"infinite.*b = 1 is not above 1"):
        beta(2, 1).transform(ODDS).mean()
    with pytest.raises(eb.InvalidInput, match=r"infinite.*density is positive"):
        beta(2, 3).truncate(0.5, 1).transform(1 / (theta - 0.5)).mean()
    with pytest.raises(eb.NoClosedForm):
        beta(sympy.Symbol("a"), 1).transform(ODDS)
    with pytest.raises(eb.InvalidInput, match="pmf"):
        beta(2, 3).predictive(5).transform(theta / 5).pdf(7)


def beta_binomial(n, a, b):
    def rising(x, k):
        return math.prod(x + i for i in range(k))

    return [math.comb(n, k) * Fraction(rising(a, k) * rising(b, n - k)) / rising(a + b, n) for k in range(n + 1)]


@pytest.mark.parametrize("n", [0, 1, 2, 7, 60])
@pytest.mark.parametrize(
    "shapes", [(3, 5), (1, 4), (9, Fraction(1, 2)), (4, 4), (1, 1), (Fraction(1, 2), Fraction(1, 3))]
)
def test_the_likeliest_counts(n, shapes):
    q, chances = beta(*shapes).predictive(n), beta_binomial(n, *shapes)
    for mass in (Fraction(1, 100), Fraction(1, 2), Fraction(19, 20), 1):
        kept = [chances[k] for lo, hi in q.hdr(mass) for k in range(int(lo), int(hi) + 1)]
        assert sum(kept) >= mass > sum(kept) - min(kept) and sorted(kept) == sorted(chances)[-len(kept) :]
    if chances.count(max(chances)) == 1:
        assert q.mode() == chances.index(max(chances))
    else:
        with pytest.raises(eb.InvalidInput, match="not unique"):
            q.mode()


def test_many_flips():
    assert eb.point("1/3").predictive(10**9).mode() == (10**9 + 1) // 3
    assert beta(1, 1).predictive(10**9 - 1).hdi(0.5) == (25 * 10**7, 75 * 10**7 - 1)
    with pytest.raises(eb.TooLarge, match="every count"):
        beta(0.5, 0.5).predictive(10**6).hdr()


@pytest.mark.parametrize("expr", [theta - 1, 1 - theta, log(theta), 1 / theta])
def test_a_transformed_contrast_answers_arrays_as_it_does_scalars(expr):
    spiked = eb.mixture([(1, eb.point(0.4)), (3, beta(40, 70))])
    lift = eb.ratio(spiked, eb.mixture([(1, eb.point(0.5)), (3, beta(35, 60))])).transform(expr)
    points, levels = [-3, -1, -0.2, 0, 0.2, 0.7, 1, 1.25, 4, math.inf], [0.01, 0.3, 0.6, 0.9]
    for name, values in (("pdf", points), ("cdf", points), ("sf", points), ("ppf", levels), ("isf", levels)):
        question = getattr(lift, name)
        assert list(question(values)) == pytest.approx([float(question(x)) for x in values], rel=1e-9, abs=0)
    assert list(lift.prob(points, math.inf)) == pytest.approx([float(lift.prob(x, math.inf)) for x in points], rel=1e-9)
    assert list(lift.prob(-0.2, points[2:])) == pytest.approx([float(lift.prob(-0.2, x)) for x in points[2:]], rel=1e-9)


def test_an_array_keeps_its_digits_where_the_source_is_close_to_an_end():
    """P(1 - (X - Y) ≤ w) is w²/2 for two uniforms."""
    closeness, logs = eb.difference(beta(1, 1), beta(1, 1)).transform(log(1 - theta)), [-1, -10, -17, -20, -25, -29.5]
    assert list(closeness.cdf(logs)) == pytest.approx([math.exp(2 * w) / 2 for w in logs], rel=1e-9, abs=0)
