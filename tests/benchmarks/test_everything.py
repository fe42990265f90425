"""Every scalar question, for every kind of prior, from 10 to 10^9 flips; and the jobs that are large in other ways."""

import contextlib
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, ctx
from scipy import special, stats

import exactbeta as eb

OTHER = eb.beta(30.5, 60.5)
x, z, n = sympy.symbols("x z n")


def posterior(question):
    """Update, ask, and convert every answer to a float."""

    def job(prior, heads, tails):
        answer = question(eb.infer(prior, heads=heads, tails=tails).posterior)
        return [float(leaf) for leaf in np.ravel(np.array(answer, dtype=object))]

    return job


def near(d):
    return Fraction(float(d.mean())).limit_denominator(10**7)


def mode(d):
    with contextlib.suppress(eb.InvalidInput):
        return d.mode()
    return ()


def rival(prior, heads, tails):
    return [eb.infer(prior, heads=heads + extra, tails=tails).posterior for extra in (0, 1 + math.isqrt(heads))]


SWEEPS = {
    "evidence": (lambda p, h, t: float(eb.infer(p, heads=h, tails=t).evidence.log()), special.betaln),
    "evidence, 1,000 digits": (lambda p, h, t: eb.infer(p, heads=h, tails=t).evidence.digits(1000), None),
    "evidence as text": (lambda p, h, t: str(eb.infer(p, heads=h, tails=t).evidence), None),
    "symbolic evidence, then `subs`": (
        lambda p, h, t: float(eb.infer(p, heads=z, tails=n).evidence.subs(z=h, n=t)),
        None,
    ),
    "`mean`, `std`": (posterior(lambda d: (d.mean(), d.std())), lambda a, b: stats.beta(a, b).stats()),
    "`moment(3)`": (posterior(lambda d: d.moment(3)), lambda a, b: stats.beta(float(a), float(b)).moment(3)),
    "`components`": (posterior(lambda d: [weight for weight, _ in d.components]), None),
    "`density`": (lambda p, h, t: eb.infer(p, heads=h, tails=t).posterior.density, None),
    "`pdf`": (posterior(lambda d: d.pdf(near(d))), lambda a, b: stats.beta(a, b).pdf(a / (a + b))),
    "`cdf`": (posterior(lambda d: d.cdf(near(d))), lambda a, b: stats.beta(a, b).cdf(a / (a + b))),
    "`cdf` of a symbol": (lambda p, h, t: eb.infer(p, heads=h, tails=t).posterior.cdf(x), None),
    "`prob`": (posterior(lambda d: d.prob(0.3, 0.4)), lambda a, b: np.diff(stats.beta(a, b).cdf([0.3, 0.4]))),
    "`truncate`, `mean`": (posterior(lambda d: d.truncate(0.3, 0.6).mean()), None),
    "`interval`": (posterior(lambda d: d.interval(0.95)), lambda a, b: stats.beta(a, b).interval(0.95)),
    "`mode`": (posterior(mode), None),
    "`hdr`": (posterior(lambda d: d.hdr(0.95)), None),
    "predictive `pmf`": (
        posterior(lambda d: d.predictive(100).pmf(35)),
        lambda a, b: stats.betabinom(100, a, b).pmf(35),
    ),
    "predictive `cdf`": (
        posterior(lambda d: d.predictive(100).cdf(35)),
        lambda a, b: stats.betabinom(100, a, b).cdf(35),
    ),
    "predictive `ppf`": (
        posterior(lambda d: d.predictive(100).ppf(0.1)),
        lambda a, b: stats.betabinom(100, a, b).ppf(0.1),
    ),
    "`bayes_factor`": (lambda p, h, t: float(eb.bayes_factor(p, eb.point(0.35), heads=h, tails=t).log()), None),
    "`compare_models` as text": (lambda p, h, t: str(eb.compare_models({1: p, 0: OTHER}, heads=h, tails=t)), None),
    "`rope_decision`": (lambda p, h, t: eb.rope_decision(eb.infer(p, heads=h, tails=t).posterior, 0.3, 0.4), None),
    "`prob_greater`": (lambda *d: float(eb.prob_greater(*rival(*d))), None),
    "`prob_best` of 3": (lambda *d: list(map(float, eb.prob_best([*rival(*d), OTHER]))), None),
    "`expected_loss` of 2": (lambda *d: list(map(float, eb.expected_loss(rival(*d)))), None),
    "`difference` `pdf`": (lambda *d: float(eb.difference(*rival(*d)).pdf("1e-5")), None),
    "`difference` `ppf`": (lambda *d: float(eb.difference(*rival(*d)).ppf(0.05)), None),
    "`ratio` `sf`": (lambda *d: float(eb.ratio(*rival(*d)).sf("0.9999")), None),
}


@pytest.mark.parametrize("job", SWEEPS)
def test_sweep(sweep, job):
    sweep(job, *SWEEPS[job])


def test_counting(race):
    def draw(chance):
        return (np.random.default_rng(chance.randrange(99)).integers(0, 2, 10**7),)

    def raw(flips):
        return np.count_nonzero(flips == 1), np.count_nonzero(flips == 0)

    job = "count and check 10^7 flips in an array"
    race(job, lambda flips: eb.infer(OTHER, flips), draw, peer=raw, peer_name="raw NumPy")


def test_chain(race):
    def ours(flips):
        d = eb.mixture([(1, eb.point(0.5)), (1, eb.beta(0.5, 0.5))])
        for flip in flips:
            d = eb.infer(d, flip).posterior
        return float(d.mean())

    race("10,000 chained single-flip updates of a mixture", ours, lambda chance: (chance.choices("HT", k=10**4),))


def test_long_sum(race):
    def draw(chance):
        return ([chance.randrange(2, 10**9) for _ in range(10**4)],)

    def peer(values):
        return sympy.Add(*map(sympy.log, values)).evalf(30)

    job = "30 digits of a sum of 10,000 logarithms"
    race(job, lambda values: sum(eb.Exact(k).log() for k in values).digits(30), draw, peer=peer, peer_name="sympy")


def test_large_mixture(race):
    def draw(chance):
        return ([(chance.randint(1, 9), *(round(chance.uniform(1, 60), 2) for _ in "ab")) for _ in range(1000)],)

    def updated(rows):
        return eb.infer(eb.mixture([(w, eb.beta(a, b)) for w, a, b in rows]), heads=300, tails=500)

    def peer(rows):
        with mpmath.workdps(30):
            return mpmath.fsum(w * mpmath.beta(a + 300, b + 500) / mpmath.beta(a, b) for w, a, b in rows)

    job = "mixture of 1,000 betas: "
    race(job + "30 digits of P(D)", lambda rows: updated(rows).evidence.digits(30), draw, peer=peer, peer_name="mpmath")
    race(job + "median", lambda rows: float(updated(rows).posterior.median()), draw)
    race(job + "`hdr`", lambda rows: float(updated(rows).posterior.hdr()[0][0]), draw)


def test_thousand_digits(race):
    def draw(chance):
        return chance.randint(200, 400) + 0.5, chance.randint(600, 800) + 0.5

    def raw(a, b):
        with ctx.workprec(3400):
            return (arb(3) / 10).beta_lower(a, b, regularized=True).str(1000)

    race("1,000-digit CDF", lambda *d: eb.beta(*d).cdf(0.3).digits(1000), draw, peer=raw, peer_name="raw Arb")
    race("1,000-digit quantile", lambda *d: eb.beta(*d).ppf(0.3).digits(1000), draw)
    race("1,000-digit HDI", lambda *d: [end.digits(1000) for end in eb.beta(*d).hdi()], draw)


def test_table_of_fractions(race):
    def draw(chance):
        return Fraction(chance.randrange(1, 99, 2), 10), Fraction(chance.randrange(1, 99, 2), 10)

    def ours(a, b):
        heads = eb.beta(a, b).predictive(10**4)
        return [heads.pmf(k).fraction() for k in range(10**4 + 1)]

    def peer(a, b, n=10**4):
        table = [math.prod((b + k) / (a + b + k) for k in range(n))]
        for k in range(n):
            table.append(table[-1] * ((n - k) * (a + k) / ((k + 1) * (b + n - k - 1))))
        return table

    race("predictive table of fractions, n = 10^4", ours, draw, peer=peer, peer_name="`Fraction` recurrence")


def test_elicitation(race):
    def draw(chance):
        return ({0.1: round(chance.uniform(0.1, 0.3), 3), 0.9: round(chance.uniform(0.4, 0.8), 3)},)

    race("`beta_from_quantiles`", eb.beta_from_quantiles, draw)
