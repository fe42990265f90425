"""The headline jobs, each beside the way that people do it without exactbeta."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import fmpq, fmpz
from scipy import integrate, optimize, special

import exactbeta as eb


def data(flips, rate=0.3):
    """Draw heads and tails for about this many flips."""

    def draw(chance):
        heads = round(flips * rate * chance.uniform(0.9, 1.1))
        return heads, flips - heads + chance.randrange(1 + flips // 20)

    return draw


def two_arms(flips, rate=0.1):
    def draw(chance):
        first = round(flips * rate * chance.uniform(0.9, 1.1))
        second = first + round(chance.uniform(0.5, 2.5) * math.sqrt(first))
        return first, flips - first, second, flips - second

    return draw


def evidence(a, b):
    return lambda z, f: eb.infer(eb.beta(a, b), heads=z, tails=f).evidence


def test_whole_fraction(race):
    def peer(z, f):
        return Fraction(30, (z + f + 5) * math.comb(z + f + 4, z + 2))

    job = "fraction P(D), beta(3, 3), 10^6 flips"
    ours = evidence(3, 3)
    race(job, lambda *d: ours(*d).fraction(), data(10**6), peer=peer, peer_name="`math.comb`, `Fraction`", goal="100x")


def test_decimal_fraction(race):
    def tree(start, stop):
        if stop - start <= 160:
            return fmpz(math.prod(range(start, stop, 10)))
        middle = start + (stop - start) // 20 * 10
        return tree(start, middle) * tree(middle, stop)

    def peer(z, f):
        return fmpq(tree(7, 7 + 10 * z) * tree(13, 13 + 10 * f), tree(20, 20 + 10 * (z + f)))

    job = "fraction P(D), beta(0.7, 1.3), 10^6 flips"
    ours = evidence(0.7, 1.3)
    race(job, lambda *d: ours(*d).fraction(), data(10**6), peer=peer, peer_name="FLINT product tree, gcd", goal="8x")


def test_small_fraction(race):
    def peer(z, f):
        sympy.core.cache.clear_cache()
        x = sympy.Symbol("x")
        return sympy.integrate(30 * x ** (z + 2) * (1 - x) ** (f + 2), (x, 0, 1))

    job = "fraction P(D), beta(3, 3), 40 flips"
    ours = evidence(3, 3)
    race(job, lambda *d: ours(*d).fraction(), data(40), peer=peer, peer_name="`sympy.integrate`", goal="100x")


def test_floats(race):
    def ours(z, f):
        result = eb.infer(eb.beta(3, 3), heads=z, tails=f)
        return float(result.evidence), float(result.posterior.mean())

    def peer(z, f):
        return special.beta(3 + z, 3 + f) / special.beta(3, 3), (3 + z) / (6 + z + f)

    for flips in (40, 1000):
        job = f"infer, float evidence and mean, {flips:,} flips"
        race(job, ours, data(flips), peer=peer, peer_name="`scipy.special.beta`", goal="2x")


def test_digits_of_evidence(race):
    ours = evidence(3, 3)
    race("30 digits of P(D), 10^9 flips", lambda *d: ours(*d).digits(30), data(10**9), goal="10 ms")


def near_the_mean(chance):
    z, f = data(10**4, 0.2)(chance)  # mpmath fails to converge from about 3,000 heads
    return z + 1, f + 1, f"{z / (z + f) + chance.uniform(-0.008, 0.008):.4f}"


def test_cdf(race):
    def peer(a, b, x):
        with mpmath.workdps(50):
            return mpmath.betainc(a, b, 0, mpmath.mpf(x), regularized=True)

    def ours(a, b, x):
        return eb.beta(a, b).cdf(x).digits(50)

    race("50-digit CDF, 10^4 flips", ours, near_the_mean, peer=peer, peer_name="`mpmath.betainc`", goal="100x")


def test_quantile(race):
    def peer(a, b):
        with mpmath.workdps(30):
            p, guess = mpmath.mpf("0.025"), special.betaincinv(a, b, 0.025)
            return mpmath.findroot(
                lambda x: mpmath.betainc(a, b, 0, x, regularized=True) - p,
                (guess, guess * (1 + 1e-12)),
            )

    def ours(a, b):
        return eb.beta(a, b).ppf(0.025).digits(30)

    race("30-digit quantile, 10^4 flips", ours, data(10**4, 0.2), peer=peer, peer_name="`mpmath.findroot`", goal="200x")


def test_hdi(race):
    def peer(a, b):
        def width(p):
            return special.betaincinv(a, b, 0.95 + p) - special.betaincinv(a, b, p)

        tail = optimize.minimize_scalar(width, bounds=(0, 0.05), method="bounded", options={"xatol": 1e-10}).x
        return special.betaincinv(a, b, [tail, 0.95 + tail])

    def ours(a, b):
        return [float(end) for end in eb.beta(a, b).hdi(0.95)]

    job = "certified float HDI near beta(13, 33)"
    race(job, ours, data(46, 0.28), peer=peer, peer_name="`minimize_scalar` over `betaincinv`", goal="2x")
    race("20-digit HDI, 10^9 flips", lambda *d: [x.digits(20) for x in eb.beta(*d).hdi()], data(10**9), goal="2 s")


def test_grid(race):
    def draw(chance):
        return {Fraction(k, 999): chance.randint(1, 100) for k in range(1000)}, *data(40)(chance)

    def ours(grid, z, f):
        result = eb.infer(eb.discrete(grid), heads=z, tails=f)
        d = result.posterior
        return [x.fraction() for x in (result.evidence, d.mean(), d.var())]

    def peer(grid, z, f):
        whole = sum(grid.values())
        joint = {x: Fraction(w, whole) * x**z * (1 - x) ** f for x, w in grid.items()}
        marginal = sum(joint.values())
        posterior = {x: p / marginal for x, p in joint.items()}
        mean = sum(x * p for x, p in posterior.items())
        return marginal, mean, sum(x * x * p for x, p in posterior.items()) - mean**2

    race("update and summarise a 1,000-point grid", ours, draw, peer=peer, peer_name="`Fraction`", goal="2x")


def jeffreys(*counts):
    return [eb.beta(z + 0.5, f + 0.5) for z, f in zip(counts[::2], counts[1::2], strict=True)]


def test_prob_greater(race):
    def ours(*counts):
        first, second = jeffreys(*counts)
        return float(eb.prob_greater(second, first))

    def peer(za, fa, zb, fb):
        a, b, c, d = zb + 0.5, fb + 0.5, za + 0.5, fa + 0.5
        mean, std, log_b = a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b), special.betaln(a, b)

        def integrand(x):
            return math.exp((a - 1) * math.log(x) + (b - 1) * math.log1p(-x) - log_b) * special.betainc(c, d, x)

        return integrate.quad(integrand, max(mean - 12 * std, 0), min(mean + 12 * std, 1))

    for flips, label, goal in ((1000, "1,000", "2x"), (10**6, "10^6", "")):
        job = f"certified float P(B > A), Jeffreys, {label} an arm"
        race(job, ours, two_arms(flips), peer=peer, peer_name="`quad` over `scipy.special`", goal=goal)


def test_prob_greater_fraction(race):
    def ours(a, b, c, d):
        return eb.prob_greater(eb.beta(c, d), eb.beta(a, b)).fraction()

    def beta(p, q):
        return Fraction(math.factorial(p - 1) * math.factorial(q - 1), math.factorial(p + q - 1))

    def peer(a, b, c, d):
        term, total = beta(a, b + d) / beta(a, b), 0
        for i in range(c):
            total += term
            term *= Fraction((a + i) * (d + i), (a + b + d + i) * (i + 1))
        return total

    job = "fraction P(B > A), whole shapes, 10^4 an arm"
    race(job, ours, two_arms(10**4), peer=peer, peer_name="a recurrence in `Fraction`s", goal="1,000x")


def simulated(*counts):
    generator = np.random.default_rng(0)
    return [generator.beta(z + 0.5, f + 0.5, 10**6) for z, f in zip(counts[::2], counts[1::2], strict=True)]


CONTRASTS = {
    eb.difference: lambda x, y: x - y,
    eb.ratio: lambda x, y: x / y,
    eb.odds_ratio: lambda x, y: x * (1 - y) / (y * (1 - x)),
}


@pytest.mark.parametrize("kind", CONTRASTS)
@pytest.mark.parametrize(
    ("flips", "rate"), [(1000, 0.004), (1000, 0.01), (1000, 0.03), (1000, 0.1), (200_000, 0.03), (200_000, 0.5)]
)
def test_interval_of_a_contrast(race, kind, flips, rate):
    def ours(*counts):
        return [float(end) for end in kind(*jeffreys(*counts)).interval(0.95)]

    def peer(*counts):
        return np.quantile(CONTRASTS[kind](*simulated(*counts)), [0.025, 0.975])

    job = f"certified 95% interval of `{kind.__name__}`, {flips:,} an arm, rate {rate}"
    race(job, ours, two_arms(flips, rate), peer=peer, peer_name="10^6 draws an arm, `np.quantile`", goal="2x")


def test_array_of_a_difference(race):
    points = np.linspace(-0.06, 0.04, 200)

    def ours(*counts):
        return eb.difference(*jeffreys(*counts)).sf(points)

    def peer(*counts):
        a, b, c, d = (count + 0.5 for count in counts)
        mean, level = c / (c + d), special.betaln(c, d)
        reach = 12 * math.sqrt(mean * (1 - mean) / (c + d + 1))

        def integrand(y, z):
            density = math.exp((c - 1) * math.log(y) + (d - 1) * math.log1p(-y) - level)
            return density * special.betainc(b, a, min(1 - y - z, 1))

        return [integrate.quad(integrand, max(mean - reach, 0), mean + reach, (z,))[0] for z in points]

    job = "`sf` of a difference at 200 points, 1,000 an arm"
    race(job, ours, two_arms(1000), peer=peer, peer_name="`quad` over `scipy.special` at each", goal="5x")


def test_a_mixture_of_a_thousand_betas(race):
    def draw(chance):
        shapes = [(chance.randint(1, 500) / 10, chance.randint(1, 500) / 10) for _ in range(1000)]
        return [[(chance.randint(1, 100), eb.beta(*pair)) for pair in shapes]]

    def posterior(components):
        return eb.infer(eb.mixture(components), heads=300, tails=500).posterior

    def region(components):
        return [float(end) for interval in posterior(components).hdr() for end in interval]

    race("median of a mixture of 1,000 betas", lambda parts: float(posterior(parts).median()), draw, goal="0.5 s")
    race("region of a mixture of 1,000 betas", region, draw, goal="0.5 s")


def test_interval_of_a_beta(race):
    def ours(z, f):
        return [float(end) for end in eb.beta(z + 3, f + 3).interval(0.95)]

    for flips, label in ((10**6, "10^6"), (10**9, "10^9")):
        race(f"equal-tailed interval of a beta, {label} flips", ours, data(flips), goal="4 ms")


def test_prob_best(race):
    def ours(*counts):
        return [float(chance) for chance in eb.prob_best(jeffreys(*counts))]

    def peer(*counts):
        return np.bincount(np.argmax(simulated(*counts), axis=0)) / 10**6

    for flips in (1000, 10**5):

        def draw(chance, flips=flips):
            heads = [round(chance.gauss(flips / 10, 0.3 * math.sqrt(flips))) for _ in range(20)]
            return [count for z in heads for count in (z, flips - z)]

        job = f"certified `prob_best` of 20 arms, {flips:,} each"
        race(job, ours, draw, peer=peer, peer_name="10^6 draws an arm, `np.argmax`", goal="2x")
