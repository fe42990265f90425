import math
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import exactbeta as eb
from tests import oracle
from tests.oracle import close, mp, number
from tests.priors import PRIORS

UNIFORM, JEFFREYS = eb.beta(1, 1), eb.beta(0.5, 0.5)


def expectation(reference, function, kinks=()):
    """E[function(θ)] by quadrature, split wherever either side is not smooth."""
    points = sorted({*reference.breaks(), *(x for x in kinks if 0 < x < 1)})
    with mp.workdps(25):
        spread = mp.quad(lambda t: reference.pdf(t) * function(t), points, maxdegree=4)
    return spread + sum(mass * function(x) for mass, x in reference.atoms)


PAIRS = [("steps", "polynomial"), ("discrete", "spike and slab"), ("truncated", "decimal"), ("triangle", "point")]


@pytest.mark.parametrize("names", PAIRS + [pair[::-1] for pair in PAIRS[1:]], ids="-".join)
def test_against_quadrature(names):
    (x, y), (first, second) = ([PRIORS[name](module) for name in names] for module in (eb, oracle))
    nudge, shift, scale = mp.mpf("1e-20"), number("0.15"), number("1.25")
    assert close(eb.prob_greater(y, x), expectation(second, lambda t: first.cdf(t - nudge), first.breaks()), 9)
    below = expectation(second, lambda t: first.cdf(t + shift + nudge), [t - shift for t in first.breaks()])
    assert close(eb.difference(x, y).cdf(0.15), below, 9)
    if not second.pmf(0):
        below = expectation(second, lambda t: first.cdf(t * scale + nudge), [t / scale for t in first.breaks()])
        assert close(eb.ratio(x, y).cdf(1.25), below, 9)


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("make", [eb.difference, eb.ratio])
def test_the_density_is_the_slope_of_the_cdf(name, make):
    contrast, z, h = make(PRIORS[name](), PRIORS["nested"]()), Fraction(317, 1000), Fraction(1, 10**7)
    assert float(contrast.pdf(z)) == pytest.approx(
        float((contrast.cdf(z + h) - contrast.cdf(z - h)) / (2 * h)), rel=1e-8
    )


def test_uniform_draws_give_the_mean(prior):
    assert close(eb.prob_greater(prior, UNIFORM), number(prior.mean()))
    assert close(eb.prob_best([prior, UNIFORM, UNIFORM])[0], number(prior.moment(2)))
    assert close(eb.expected_loss([UNIFORM, prior])[0], number(prior.moment(2)) / 2)


def test_the_textbook_sum():
    def beta(p, q):
        return Fraction(math.factorial(p - 1) * math.factorial(q - 1), math.factorial(p + q - 1))

    for a, b, c, d in [(40, 60, 70, 90), (300, 7, 5, 2), (3, 200, 150, 4), (90, 80, 2, 100)]:
        expected = sum(beta(a + i, b + d) / ((d + i) * beta(1 + i, d)) for i in range(c)) / beta(a, b)
        assert eb.prob_greater(eb.beta(c, d), eb.beta(a, b)).fraction() == expected
        assert eb.prob_greater(eb.beta(a, b), eb.beta(c, d)).fraction() == 1 - expected


def test_shapes_below_one():
    assert close(eb.prob_greater(eb.beta(1.5, 0.5), JEFFREYS), 0.5 + 2 / mp.pi**2, 45)
    assert close(eb.prob_greater(eb.beta("1e-20", 1), eb.beta("3e-20", 1)), 0.25)
    assert close(eb.ratio(eb.beta(0.01, 1), eb.beta(0.03, 1)).cdf("1e-50"), 0.75 / mp.sqrt(10))
    assert close(eb.difference(JEFFREYS, JEFFREYS).pdf(0.3), 2 * mp.ellipk(1 - number("0.09")) / mp.pi**2)


def test_very_short_intervals():
    sliver = eb.beta(2.5, 3).truncate(0.3, "0.30000000000000000001")
    assert close(eb.prob_greater(sliver, eb.beta(2.5, 4)), oracle.beta(2.5, 4).cdf(0.3), 18)
    assert close(eb.difference(sliver, eb.point(0.1)).ppf(0.3), number("0.2"), 18)
    # In the corner of the support, the CDF is that of two flat densities: f(0.2) f(0.6) gap² / 2.
    d, reference = JEFFREYS.truncate(0.2, 0.6), oracle.beta(0.5, 0.5).truncate(0.2, 0.6)
    corner = reference.pdf("0.2000000000001") * reference.pdf("0.5999999999999") * number("1e-24") / 2
    assert close(eb.difference(d, d).cdf("-0.399999999999"), corner, 10)


def test_far_tails():
    low, high = eb.beta(101, 901), eb.beta(501, 501)
    expected = Decimal("1.195106256629641544909198e-90")  # Evan Miller's formula, recomputed to 25 digits
    assert eb.prob_greater(low, high).digits(25) == (1 - eb.prob_greater(high, low)).digits(25) == expected
    assert eb.difference(low, high).sf("1e-40").digits(25) == expected
    assert 0 < eb.expected_loss([low, high])[1] < 1e-90
    assert float(eb.prob_greater(eb.beta(5e8 + 0.5, 5e8), eb.beta(1e8 + 0.5, 9e8))) == 1


def test_the_integral_agrees_with_the_exact_sum_at_a_million_flips():
    chance = eb.prob_greater(eb.beta(30_000, 970_000), eb.beta(30_200, 970_000))
    digits = chance.digits(40)
    p, q = chance.fraction().as_integer_ratio()
    assert close(digits, mp.mpf(p) / q, 39)


def test_ties():
    coin = eb.discrete({0.2: 1, 0.6: 1})
    assert eb.prob_greater(eb.beta(3.5, 7), eb.beta(3.5, 7)).fraction() == Fraction(1, 2)
    assert eb.prob_greater(coin, coin) == 0.25 and eb.prob_greater(eb.point(0.5), eb.point(0.5)) == 0
    assert eb.prob_best([eb.point(0.6), coin, coin]) == (Fraction(7, 12), Fraction(5, 24), Fraction(5, 24))
    assert eb.expected_loss([eb.point(0.6), coin, coin]) == (0, 0.2, 0.2)
    assert eb.expected_loss([coin, coin, coin]) == (0.15, 0.15, 0.15)
    sure = eb.infer(coin, heads=10**9, tails=0).posterior  # all but 3^-n of its mass is at 0.6
    assert close(eb.expected_loss([sure, sure])[0].log(), mp.log(number("0.4")) - 10**9 * mp.log(3))


@pytest.mark.parametrize("unit", [1, Fraction(3, 7)])
def test_twenty_arms(unit):
    """The greatest of beta(a_i, 1) is beta(Σ a_i, 1), and arm i wins with probability a_i / Σ a_i."""
    shapes = [unit * k for k in range(1, 21)]
    arms, whole = {f"arm {shape}": eb.beta(shape, 1) for shape in shapes}, sum(shapes)
    best, loss = eb.prob_best(arms), eb.expected_loss(arms)
    assert [float(best[name]) for name in arms] == [float(Fraction(shape) / whole) for shape in shapes]
    assert float(loss[f"arm {unit}"]) == float(Fraction(whole) / (whole + 1) - Fraction(unit) / (unit + 1))
    assert sum(best.values()) == 1


def test_contrasts_of_uniforms():
    gap, lift = eb.difference(UNIFORM, UNIFORM), eb.ratio(UNIFORM, UNIFORM)
    assert [gap.pdf(0), gap.pdf(-0.25), gap.cdf(-2), gap.sf(0.5), gap.median(), gap.mean()] == [1, 0.75, 0, 0.125, 0, 0]
    assert [lift.pdf(0), lift.pdf(1), lift.pdf(2), lift.cdf(0), lift.cdf(4), lift.ppf(1)] == [
        0.5,
        0.5,
        0.125,
        0,
        0.875,
        math.inf,
    ]
    assert close(gap.interval(0.95)[1], 1 - mp.sqrt(number("0.05"))) and lift.interval(0.9) == (0.1, 10)
    np.testing.assert_array_equal(gap.cdf([[-0.5, np.nan, 3]]), [[0.125, np.nan, 1]])


def test_quantiles_of_contrasts_with_atoms():
    gap = eb.difference(eb.discrete({0.1: 1, 0.5: 1}), eb.discrete({0.2: 3, 0.3: 1}))
    assert [gap.ppf(p) for p in (0.1, 0.125, 0.5, 0.6, 0.9)] == [-0.2, -0.2, -0.1, 0.2, 0.3]


def test_the_mean_of_a_ratio():
    assert eb.ratio(eb.beta(40, 60), eb.beta(70, 90)).mean().fraction() == Fraction(106, 115)
    assert close(eb.ratio(UNIFORM, UNIFORM.truncate(0.5, 1)).mean(), mp.log(2))
    with pytest.raises(eb.InvalidInput, match="does not exist"):
        eb.ratio(UNIFORM, UNIFORM).mean()
    with pytest.raises(eb.InvalidInput, match="undefined"):
        eb.ratio(UNIFORM, PRIORS["discrete"]())


@pytest.mark.parametrize("arms", [[], [UNIFORM], UNIFORM, [UNIFORM, 0.5], "AB"], ids=repr)
def test_bad_arms(arms):
    with pytest.raises(eb.InvalidInput, match="arms"):
        eb.prob_best(arms)


@pytest.mark.parametrize("seed", range(12))
def test_the_series_for_two_betas_against_quadrature(seed):
    chance = random.Random(seed)
    a, b, c, d = (Fraction(chance.randint(15, 900), chance.choice([2, 7, 10])) for _ in range(4))
    with mpmath.workdps(40):
        p, q, r, s = (mpmath.mpf(x.numerator) / x.denominator for x in (a, b, c, d))

        def integrand(t):
            return t ** (p - 1) * (1 - t) ** (q - 1) / mpmath.beta(p, q) * mpmath.betainc(r, s, 0, t, regularized=True)

        rough = mpmath.quad(integrand, mpmath.linspace(0, 1, 9))
        expected = rough * mpmath.quad(lambda t: integrand(t) / rough, mpmath.linspace(0, 1, 17))
        found = mpmath.mpf(str(eb.prob_greater(eb.beta(a, b), eb.beta(c, d)).digits(25)))
        assert abs(found / expected - 1) < 1e-23


@pytest.mark.parametrize("seed", range(40))
def test_the_series_for_two_betas_holds_the_finite_sum(seed):
    """With a whole c, P(X < Y) is the sum over i < c of B(a + i, b + d) / ((d + i) B(1 + i, d) B(a, b))."""
    chance = random.Random(seed)
    a, b, d = (Fraction(chance.randint(1, 10 ** chance.randint(1, 4)), chance.choice([1, 2, 7])) for _ in range(3))
    c = chance.randint(1, 10 ** chance.randint(0, 2))
    with mpmath.workdps(80):
        p, q, s = (mpmath.mpf(x.numerator) / x.denominator for x in (a, b, d))
        expected = sum(mpmath.beta(p + i, q + s) / ((s + i) * mpmath.beta(1 + i, s)) for i in range(c))
        found = mpmath.mpf(str(eb.prob_greater(eb.beta(c, d), eb.beta(a, b)).digits(50)))
        assert abs(found * mpmath.beta(p, q) / expected - 1) < 1e-49


def test_a_comparison_far_out_in_a_tail_prints():
    losses = eb.expected_loss([eb.beta(10**7, 10**7), eb.beta(10**6, 10**7)])
    assert "e-" in str(losses[0]) and float(losses[1]) == 9 / 22
