"""Boundaries, error rates and sample sizes, beside a SciPy script that walks the same staircase."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

import exactbeta as eb
from exactbeta import rules

JEFFREYS, UNIFORM = eb.beta("1/2", "1/2"), eb.beta(1, 1)


def exceeds_by(a, b, c, d, margin):
    mean, std = a / (a + b), math.sqrt(a * b / (a + b + 1)) / (a + b)
    log_b = special.betaln(a, b)

    def integrand(t):
        return math.exp((a - 1) * math.log(t) + (b - 1) * math.log1p(-t) - log_b) * special.betainc(c, d, t - margin)

    lo, hi = max(mean - 12 * std, margin), min(mean + 12 * std, 1)
    return integrate.quad(integrand, lo, hi, full_output=True)[0] if lo < hi else 0


def scipy_power(n, margin, level):
    edges, x = [], 0
    for y in range(n + 1):
        while x <= n and exceeds_by(x + 0.5, n - x + 0.5, y + 0.5, n - y + 0.5, margin) <= level:
            x += 1
        edges.append(x)
    return stats.binom.pmf(range(n + 1), n, 0.3) @ stats.binom.sf(np.array(edges) - 1, n, 0.36)


def power(n, margin, level):
    return float(eb.design((JEFFREYS, JEFFREYS), [n], success=rules.above(margin, level)).under((0.36, 0.3)).success)


def near(size):
    return lambda chance: (size + chance.randrange(size // 100 + 1),)


@pytest.mark.parametrize(("size", "margin", "goal"), [(1000, 0, "20x"), (200, 0.05, "0.5x")])
def test_two_arms(race, size, margin, goal):
    assert power(size, margin, 0.975) == pytest.approx(scipy_power(size, margin, 0.975), rel=1e-9)
    race(
        f"boundary and power, two arms of {size:,}, margin {margin}", lambda n: power(n, margin, 0.975), near(size),
        peer=lambda n: scipy_power(n, margin, 0.975), peer_name="a staircase of quad", goal=goal,
    )  # fmt: skip


def test_growth(race):
    for size in (10**4, 10**5):
        race(f"the same with no margin, two arms of {size:,}", lambda n: power(n, 0, 0.975), near(size), goal="linear")


def test_several_looks(race):
    def one_arm(n):
        plan = eb.design(UNIFORM, range(1, n + 1), success=rules.above(0.3, 0.99), futility=rules.below(0.3, 0.99))
        return float(plan.under(0.33).success)

    def two_arms(n):
        stopping = {"success": rules.above(0, 0.99), "futility": rules.below(0, 0.9)}
        return float(eb.design((JEFFREYS, JEFFREYS), [50, 100, 150, n], **stopping).under((0.4, 0.3)).success)

    race("one arm, a look after each of 1,000", one_arm, near(1000), goal="under 1 s")
    race("two arms of 200, four looks", two_arms, near(200), goal="under 1 s")


def test_sample_sizes(race):
    def one_arm(shift):
        return float(eb.sample_size(JEFFREYS, rules.above(0.3, 0.975), f"0.323{shift}").power)

    def two_arms(shift):
        return float(eb.sample_size((JEFFREYS, JEFFREYS), rules.above(0, 0.975), (f"0.394{shift}", 0.3)).power)

    race("a one-arm sample size near 3,000", one_arm, lambda chance: (chance.randrange(10),), goal="under 2 s")
    race("a two-arm sample size near 400", two_arms, lambda chance: (chance.randrange(10),), goal="under 3 s")


def test_power_curves(race):
    rule, truths = rules.above(0, 0.975), np.linspace(0.2, 0.6, 200)
    for looks in ([1000], [50, 100, 150, 200]):
        plan = eb.design((JEFFREYS, JEFFREYS), looks, success=rule)
        plan.under((truths, 0.3))
        job = f"a power curve of 200 truths, two arms, looks at {looks}"
        race(job, lambda plan=plan: plan.under((truths, 0.3)), goal="under 20 ms")
