"""Deriving, checking and rendering, all three together."""

from fractions import Fraction

import sympy
from sympy.core.cache import clear_cache

import exactbeta as eb


def worked(prior, heads, tails):
    clear_cache()
    derivation = eb.derive(eb.infer(prior, heads=heads, tails=tails))
    assert set(derivation.check()) == {"given", "proved"}
    return derivation.latex()


def integrated(prior, heads, tails):
    clear_cache()
    return sympy.integrate(eb.theta**heads * (1 - eb.theta) ** tails * prior.density, (eb.theta, 0, 1))


def flips(prior, total):
    def draw(chance):
        heads = chance.randint(total // 4, total // 2)
        return prior, heads, total - heads

    return draw


def test_a_numeric_beta(race):
    job = "derive, check and render beta(3, 3), 400 flips"
    race(job, worked, flips(eb.beta(3, 3), 400), peer=integrated, peer_name="sympy.integrate", goal="2x")
    race("the same at 10^6 flips", worked, flips(eb.beta(3, 3), 10**6), goal="under 1 s")
    race("the same at 10^18 flips", worked, flips(eb.beta(3, 3), 10**18))


def test_the_theorem(race):
    a, b = sympy.symbols("a b", positive=True)
    z, n = sympy.symbols("z N", integer=True, nonnegative=True)
    race("the same with symbols", worked, lambda _: (eb.beta(a, b), z, n - z), goal="under 2 s")


def test_other_priors(race):
    even = eb.discrete({Fraction(i, 1000): 1 for i in range(1000)})
    uneven = eb.discrete({Fraction(i, 1000): 1 + i * i % 7 for i in range(1000)})
    race("the same for a truncated beta, 40 flips", worked, flips(eb.beta(2, 5).truncate(0.2, 0.7), 40))
    race("the same for a grid of 1,000 equal weights, 10^6 flips", worked, flips(even, 10**6))
    race("the same for a grid of 1,000 unequal weights, 10^6 flips", worked, flips(uneven, 10**6))
