"""Odds ratios, and the modes and regions of contrasts, against mpmath and closed forms."""

import math
from fractions import Fraction

import pytest
from scipy import integrate
from sympy import log

import exactbeta as eb
from exactbeta import beta, difference, odds_ratio, ratio, theta
from tests import oracle
from tests.compare.test_arms import JEFFREYS, PAIRS, UNIFORM, expectation
from tests.oracle import close, mp, number
from tests.priors import PRIORS


def odds_density(a, b, c, d):
    """That of the odds ratio of beta(a, b) and beta(c, d): a hypergeometric function."""
    scale = mp.beta(a + c, b + d) / mp.beta(a, b) / mp.beta(c, d)
    return lambda z: scale * z ** (a - 1) * mp.hyp2f1(a + b, a + c, a + b + c + d, 1 - z)


def ratio_density(a, b, c, d):
    """Pham-Gia's, on each side of 1."""
    scale = 1 / mp.beta(a, b) / mp.beta(c, d)

    def below(z):
        return mp.beta(a + c, d) * z ** (a - 1) * mp.hyp2f1(a + c, 1 - b, a + c + d, z)

    def above(z):
        return mp.beta(a + c, b) * z ** (-c - 1) * mp.hyp2f1(a + c, 1 - d, a + c + b, 1 / z)

    return lambda z: scale * (below(z) if z < 1 else above(z))


@pytest.mark.parametrize("names", [PAIRS[0], PAIRS[2], PAIRS[3], ("discrete", "nested")], ids="-".join)
def test_an_odds_ratio_against_quadrature(names):
    (x, y), (first, second) = ([PRIORS[name](module) for name in names] for module in (eb, oracle))
    z = number("1.3")
    kinks = [t / (t + z * (1 - t)) for t in first.breaks()]
    assert close(odds_ratio(x, y).cdf(1.3), expectation(second, lambda t: first.cdf(z * t / (1 - t + z * t)), kinks), 9)


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize("z", [Fraction(317, 1000), Fraction(1001, 1000)])
def test_the_density_of_an_odds_ratio_is_the_slope_of_its_cdf(name, z):
    q, h = odds_ratio(PRIORS[name](), PRIORS["nested"]()), Fraction(1, 10**8)
    assert float(q.pdf(z)) == pytest.approx(float(q.prob(z - h, z + h) / (2 * h)), rel=1e-8)


def test_closed_forms_of_odds_ratios():
    q = odds_ratio(UNIFORM, UNIFORM)
    assert close(q.cdf(3), 3 * (2 - mp.log(3)) / 4, 45) and q.pdf(1) == Fraction(1, 6) and q.median() == 1
    assert close(odds_ratio(JEFFREYS, beta(2.5, 700)).pdf(90), odds_density(0.5, 0.5, 2.5, 700)(mp.mpf(90)), 40)
    assert close(odds_ratio(beta(2, 3), beta(4, 5)).pdf("1e-30"), odds_density(2, 3, 4, 5)(number("1e-30")), 25)
    assert odds_ratio(beta(1, 3), beta(4, 5)).pdf(0) == 3 and odds_ratio(beta(3, 2), beta(4, 1)).pdf(0) == 4
    assert q.pdf(0) == math.inf and odds_ratio(beta(2, 2), beta(2, 2)).pdf(0) == 0


def test_atoms_at_the_ends():
    x, y = eb.discrete({0: 1, 0.5: 3}), eb.discrete({0.2: 1, 1: 1})
    q = odds_ratio(x, y)
    assert (q.pmf(0), q.pmf(4), q.mean(), q.mode(), q.support()) == (0.625, 0.375, 1.5, 0, (0, 4))
    assert odds_ratio(eb.point(0), UNIFORM).hdi() == (0, 0) == ratio(eb.point(0), UNIFORM).interval()
    for arms in ((y, UNIFORM), (UNIFORM, x)):
        with pytest.raises(eb.InvalidInput, match="undefined"):
            odds_ratio(*arms)


@pytest.mark.parametrize(("make", "density"), [(ratio, ratio_density), (odds_ratio, odds_density)])
@pytest.mark.parametrize("shapes", [(4.5, 8, 6, 3.5), (12.5, 0.5, 7, 9), (1.25, 9, 3, 4)], ids=str)
@pytest.mark.parametrize(("expr", "power"), [(theta, 0), (log(theta), 1), (1 / theta, 2)], ids=str)
def test_modes_and_regions_on_each_scale(make, density, shapes, expr, power):
    q, f = make(beta(*shapes[:2]), beta(*shapes[2:])).transform(expr), density(*map(number, shapes))
    back = [lambda w: w, mp.exp, lambda w: 1 / w][power]

    def height(z):
        return f(z) * z**power

    if make is odds_ratio and power == 2 and shapes[1] < 1:
        assert q.mode() == 0 == q.hdi(0.8)[0]
        return
    lo, hi = sorted(back(number(end.digits(17))) for end in q.hdi(0.8))
    mode = back(number(q.mode().digits(15)))
    with mp.workdps(25):
        assert abs(height(lo) / height(hi) - 1) < 1e-13
        assert abs(mp.quad(f, [lo, min(max(lo, 1), hi), hi]) - 0.8) < 1e-13
        assert height(mode) > max(height(mode * (1 + 1e-9)), height(mode * (1 - 1e-9)))


def test_many_digits():
    """The difference of beta(2, 1) and a uniform has density (1 + z)² below 0, and 1 - z² above."""
    q = difference(beta(2, 1), UNIFORM)
    lo = mp.findroot(lambda x: (1 - (1 + x) ** 3) / 3 + (r := mp.sqrt(-x * (2 + x))) - r**3 / 3 - 0.5, -0.1)
    assert close(q.hdi(0.5)[0], lo, 48) and close(q.hdi(0.5)[1], mp.sqrt(-lo * (2 + lo)), 48)
    f = odds_density(4, 8, 5, 6)
    assert close(odds_ratio(beta(4, 8), beta(5, 6)).mode().digits(30), mp.findroot(lambda z: mp.diff(f, z), 0.25), 29)


@pytest.mark.parametrize("mass", ["1e-4", "0.999999999"])
def test_extreme_masses(mass):
    f, (lo, hi) = odds_density(4, 8, 5, 6), (number(x.digits(17)) for x in odds_ratio(beta(4, 8), beta(5, 6)).hdi(mass))
    assert abs(f(lo) / f(hi) - 1) < 1e-14
    with mp.workdps(20):
        assert (
            abs(mp.quad(lambda u: f(mp.exp(u)) * mp.exp(u), mp.linspace(mp.log(lo), mp.log(hi), 4)) - number(mass))
            < 1e-14
        )


def test_a_narrow_bump_far_from_the_bulk_is_found():
    x = eb.mixture([(97, beta(30, 70)), (3, beta(9000, 1000))])
    q = difference(x, beta(5000, 5000))
    assert [(round(float(lo), 1), round(float(hi), 1)) for lo, hi in q.hdr(0.95)] == [(-0.3, -0.1), (0.4, 0.4)]
    with pytest.raises(eb.InvalidInput, match="2 pieces"):
        q.hdi(0.95)
    assert eb.rope_decision(q, 0, 0.3) == "reject"


def test_peaks_at_ends_and_corners():
    assert difference(beta(0.5, 20), beta(1, 30)).mode() == 0 and ratio(beta(9, 0.5), beta(5, 1)).mode() == 1
    assert ratio(UNIFORM, UNIFORM).hdi(0.95) == (0, 10) and ratio(beta(1, 5), beta(3, 3)).mode() == 0
    assert difference(beta(3.5, 9), beta(3.5, 9)).mode() == 0 == difference(beta(2, 2), beta(7, 7)).mode()
    assert close(difference(UNIFORM, UNIFORM).hdi(0.95)[1], 1 - mp.sqrt(number("0.05")))


def test_what_cannot_be_proved_is_refused():
    with pytest.raises(eb.InvalidInput, match="not unique"):
        ratio(UNIFORM, UNIFORM).mode()
    trapezium = difference(UNIFORM, UNIFORM.truncate(0.2, 0.4))
    for question in (difference(JEFFREYS, JEFFREYS).hdi, trapezium.mode, lambda: trapezium.hdi(0.3)):
        with pytest.raises(eb.Undecided, match="ask for"):
            question()
    with pytest.raises(eb.TooLarge, match="pairs of components"):
        difference(eb.discrete({Fraction(k, 20): 1 for k in range(20)}), beta(90, 90)).hdi()


def test_moments():
    x, y = beta(4, 8), beta(5, 6)
    assert ratio(x, y).var() == Fraction(20, 156) * Fraction(90, 12) - Fraction(10, 12) ** 2
    assert odds_ratio(x, y).var() == Fraction(20, 42) * Fraction(42, 12) - Fraction(6, 7) ** 2
    logarithm = odds_ratio(x, y).transform(log(theta))
    assert close(logarithm.mean(), mp.psi(0, 4) - mp.psi(0, 8) - mp.psi(0, 5) + mp.psi(0, 6), 48)
    assert close(logarithm.var(), sum(mp.psi(1, shape) for shape in (4, 8, 5, 6)), 48)
    assert odds_ratio(x, x).transform(log(theta)).mean() == 0
    with pytest.raises(eb.InvalidInput, match=r"infinite, because in X .* b = 2 is not above 2"):
        odds_ratio(beta(3, 2), y).std()
    with pytest.raises(eb.TooLarge, match="double integral"):
        ratio(x, y).transform(theta / (1 + theta)).mean()


@pytest.mark.parametrize(
    ("expr", "g"), [(1 / theta, lambda z: 1 / z), (3 * log(theta / (2 - theta)), lambda z: 3 * mp.log(z / (2 - z)))]
)
def test_moments_of_a_difference_on_another_scale(expr, g):
    """Uniforms on [0.6, 1] and [0, 0.4] differ by a triangle."""
    q, points = difference(UNIFORM.truncate(0.6, 1), UNIFORM.truncate(0, 0.4)), [number(x) for x in (0.2, 0.6, 1)]
    first, second = (mp.quad(lambda z, k=k: g(z) ** k * (2.5 - abs(z - points[1]) * 6.25), points) for k in (1, 2))
    assert close(q.transform(expr).mean(), first, 45) and close(q.transform(expr).var(), second - first**2, 45)


def test_the_region_of_a_difference_between_two_imperfect_tests():
    counts = [(40, 160), (18, 132)]
    x, y = (eb.infer(UNIFORM, heads=z, tails=f, sensitivity=0.9, specificity=0.95).posterior for z, f in counts)
    lo, hi = map(float, difference(x, y).hdi(0.95))

    def kernel(t, z, f):
        return (0.05 + 0.85 * t) ** z * (0.95 - 0.85 * t) ** f

    def height(shift):
        ends = max(0, -shift), min(1, 1 - shift)
        return integrate.quad(lambda t: kernel(t + shift, *counts[0]) * kernel(t, *counts[1]), *ends, epsabs=0)[0]

    whole = math.prod(integrate.quad(kernel, 0, 1, args=pair, epsabs=0)[0] for pair in counts)
    assert height(lo) == pytest.approx(height(hi), rel=1e-8, abs=0)
    assert integrate.quad(height, lo, hi, epsabs=0)[0] / whole == pytest.approx(0.95, rel=1e-8)


def test_the_density_at_the_end_of_a_difference_is_its_limit():
    x, facing = beta(0.4, 1), [beta(1, b) for b in (0.5, 0.6, 0.7)]
    for heights in ([difference(x, y).pdf(-1) for y in facing], [difference(y, x).pdf(1) for y in facing]):
        assert float(heights[0]) == math.inf and heights[2] == 0
        assert close(heights[1], number("0.24") * mp.pi / mp.sin(number("0.4") * mp.pi))
    assert difference(x, facing[0]).pdf([-1, 1, -1, 1]).tolist() == [math.inf, 0, math.inf, 0]
