"""Plans against a walk over every sequence of flips, in fractions."""

import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod

import numpy as np
import pytest
import sympy
from scipy import stats

import exactbeta as eb
from exactbeta import rules, theta
from exactbeta.planning.arms import Arms
from exactbeta.planning.boundaries import Study

UNIFORM, JEFFREYS = eb.beta(1, 1), eb.beta("1/2", "1/2")
TENTHS = [Fraction(k, 10) for k in range(1, 10)]


def rising(x, n):
    return prod((x + i for i in range(n)), start=Fraction(1))


def sequence_chance(truth, z, f):
    """The truth is a number, or the shapes of a beta."""
    if isinstance(truth, tuple):
        return rising(truth[0], z) * rising(truth[1], f) / rising(sum(truth), z + f)
    return truth**z * (1 - truth) ** f


def tail_above(a, b, x):
    return sum(comb(a + b - 1, k) * x**k * (1 - x) ** (a + b - 1 - k) for k in range(a))


def greater(a, b, c, d):
    return sum(comb(a + b - 1, k) * sequence_chance((c, d), k, a + b - 1 - k) for k in range(a))


def random_rule(chance, a, b, last, depth=0):
    """A rule, and the same as a test of (heads, trials)."""
    x, p, k = chance.choice(TENTHS), chance.choice([*TENTHS, Fraction(3, 4)]), chance.randrange(last + 1)
    kind = chance.randrange(5 if depth else 8)
    if kind < 5:
        return [
            (rules.above(x, p), lambda z, n: tail_above(a + z, b + n - z, x) > p),
            (rules.below(x, p), lambda z, n: 1 - tail_above(a + z, b + n - z, x) > p),
            (rules.at_least(k), lambda z, n: z >= k),
            (rules.at_most(k), lambda z, n: z <= k),
            (lambda d: int(d.a) % 3 == 0, lambda z, n: (a + z) % 3 == 0),
        ][kind]
    (first, one), (second, other) = (random_rule(chance, a, b, last, 1) for _ in range(2))
    if kind == 5:
        side = chance.choice(["above", "below"])

        def predicted(z, n):
            future = range(last - n + 1)
            total = sum(
                comb(last - n, j) * sequence_chance((a + z, b + n - z), j, last - n - j) * one(z + j, last)
                for j in future
            )
            return total > p if side == "above" else total < p

        return rules.predicted(first, **{side: p}), predicted
    first = first & rules.at_least(0)
    return (
        (first & second, lambda *d: one(*d) and other(*d))
        if kind == 6
        else (second | first, lambda *d: one(*d) or other(*d))
    )


def walked(looks, decide, chance_of, start=()):
    """The chance of each (look, decision), over every sequence."""
    ends = Counter()
    for rest in product((0, 1), repeat=looks[-1] - len(start)):
        flips = (*start, *rest)
        decisions = ((n, decide(sum(flips[:n]), n)) for n in looks if n > len(start))
        ends[next((end for end in decisions if end[1]), (looks[-1], "undecided"))] += chance_of(
            sum(rest), rest.count(0)
        )
    return ends


def assert_matches(outcome, ends, sizes=lambda look: look):
    totals = [sum(x for (_, end), x in ends.items() if end == name) for name in ("success", "futility", "undecided")]
    found = [outcome.success, outcome.futility, outcome.undecided]
    assert [x.fraction() for x in found] == totals and sum(found) == 1
    assert [float(x) for x in found] == [float(x) for x in totals]
    assert outcome.expected_trials == sum(sizes(look) * x for (look, _), x in ends.items())
    assert all(pair == (ends[look, "success"], ends[look, "futility"]) for look, pair in outcome.by_look.items())


@pytest.mark.parametrize("seed", range(60))
def test_one_arm_against_every_sequence(seed):
    chance = random.Random(seed)
    a, b, looks = chance.randint(1, 3), chance.randint(1, 3), sorted(chance.sample(range(2, 9), chance.randint(1, 3)))
    (success, wins), (futility, loses) = (random_rule(chance, a, b, looks[-1]) for _ in range(2))
    futile_at = [n for n in looks if not any(wins(z, n) and loses(z, n) for z in range(n + 1))]
    if futile_at != looks:
        with pytest.raises(eb.InvalidInput, match="meets both"):
            eb.design(eb.beta(a, b), looks, success=success, futility=futility)
    plan = eb.design(eb.beta(a, b), looks, success=success, futility=dict.fromkeys(futile_at, futility))

    def decide(z, n):
        return "success" if wins(z, n) else "futility" if n in futile_at and loses(z, n) else None

    x = chance.choice([0, 1, *TENTHS])
    for truth, shapes in ((x, Fraction(x)), (JEFFREYS, (Fraction(1, 2),) * 2), (None, (a, b))):
        assert_matches(plan.under(truth), walked(looks, decide, lambda z, f, s=shapes: sequence_chance(s, z, f)))
    later = walked(looks, decide, lambda z, f: sequence_chance((a + 1, b), z, f), start=(1,))
    assert_matches(plan.given(1, 1).under(), later)
    assert plan.under(theta).success.subs(theta=x) == plan.under(x).success
    assert plan.under([float(x)]).futility[0] == pytest.approx(float(plan.under(x).futility), rel=1e-13, abs=0)
    assert all(plan.decision(z, looks[-1]) == (decide(z, looks[-1]) or "undecided") for z in range(looks[-1] + 1))


@pytest.mark.parametrize("seed", range(12))
def test_two_arms_against_every_sequence(seed):
    chance = random.Random(seed)
    looks = [(chance.randint(1, 2), chance.randint(0, 2)), (3, 3), (chance.randint(4, 5), chance.randint(3, 4))][
        seed % 3 :
    ]
    (a, b, c, d), p = (chance.randint(1, 3) for _ in range(4)), chance.choice([Fraction(1, 2), Fraction(3, 4)])
    of = chance.choice([None, eb.ratio])
    stopping = {"success": rules.above(int(bool(of)), p, of), "futility": lambda x, y: eb.prob_greater(y, x) > 0.8}
    plan = eb.design((eb.beta(a, b), eb.beta(c, d)), looks, **stopping)
    ends, truth = Counter(), (Fraction(2, 3), (2, 3))
    for first, second in product(*(product((0, 1), repeat=size) for size in looks[-1])):
        for n, m in looks:
            x, y = sum(first[:n]), sum(second[:m])
            g = greater(a + x, b + n - x, c + y, d + m - y)
            if end := "success" if g > p else "futility" if 1 - g > Fraction(4, 5) else None:
                break
        chances = (
            sequence_chance(each, sum(arm), arm.count(0)) for each, arm in zip(truth, (first, second), strict=True)
        )
        ends[(n, m), end or "undecided"] += prod(chances)
    outcome = plan.under(("2/3", eb.beta(2, 3)))
    assert_matches(outcome, ends, sum)
    assert plan.under(([2 / 3], eb.beta(2, 3))).success[0] == pytest.approx(float(outcome.success), rel=1e-12, abs=0)
    assert pickle.loads(pickle.dumps(outcome)).success == outcome.success


def test_any_prior_and_any_truth(prior):
    rule = rules.above(0.3, 0.7)
    plan = eb.design(prior, [3, 7], success=rule, futility={3: rules.predicted(rule, below=0.1)})
    holds = [eb.infer(prior, heads=z, trials=7).posterior.sf(0.3) > 0.7 for z in range(8)]
    assert [plan.decision(z, 7) == "success" for z in range(8)] == holds
    outcome = plan.under(prior)
    assert float(outcome.success + outcome.futility + outcome.undecided) == 1
    curve = plan.under(np.linspace(0, 1, 5))
    np.testing.assert_allclose(curve.success + curve.futility + curve.undecided, 1, rtol=1e-13)


def test_a_tie_is_not_above():
    one = eb.design(JEFFREYS, [1000], success=rules.above(0.5, 0.5), futility=rules.below(0.5, 0.5))
    assert [one.decision(z, 1000) for z in (499, 500, 501)] == ["futility", "undecided", "success"]
    two = eb.design((JEFFREYS, JEFFREYS), [60], success=rules.above(0, 0.5), futility=rules.below(0, 0.5))
    assert {two.decision((z, z), 60) for z in range(61)} == {"undecided"}
    level = Fraction(7, 8)
    assert eb.design(UNIFORM, [2], success=rules.above(0.5, level)).decision(2, 2) == "undecided"
    assert eb.design(UNIFORM, [2], success=rules.above(0.5, level - Fraction(1, 10**60))).decision(2, 2) == "success"


def test_a_long_walk_keeps_to_the_boundary():
    plan = eb.design((JEFFREYS, eb.beta(0.7, 1.3)), [(700, 400)], success=rules.above(0, 0.975))
    for y in (0, 131, 390):
        x = next(x for x in range(701) if plan.decision((x, y), (700, 400)) == "success")
        other = stats.beta(y + 0.7, 401.3 - y)
        before, at = (stats.beta(k + 0.5, 700.5 - k).expect(other.cdf, points=[k / 700]) for k in (x - 1, x))
        assert before < 0.975 < at


@pytest.mark.parametrize(
    ("x", "of"),
    [(0.05, None), (-0.1, None), (0.9, None), (1.2, eb.ratio), (0.5, eb.ratio), (3, eb.odds_ratio)],
    ids=range(6),
)
@pytest.mark.parametrize("priors", [(JEFFREYS, JEFFREYS), (eb.beta(0.06, 2), eb.beta(7, 0.3))], ids=range(2))
def test_a_margin_is_followed_within_its_proved_error(x, of, priors):
    rule, size = rules.above(x, 0.9, of), (23, 31)
    study = Study(Arms(priors), size, size)
    walk, chance = rule._walk(study), random.Random(0)
    for _ in range(12):
        z, other = chance.choice([0, 23, chance.randrange(24)]), chance.choice([0, 31, chance.randrange(32)])
        counts = z, 23 - z, other, 31 - other
        value, tail = walk._at(counts), (of or eb.difference)(*study.arms.posteriors((z, other), size)).sf(x)
        assert abs(float(value) - float(tail)) <= float(value.rad()) + 1e-16
        assert float(value.rad()) < 1e-6 or priors[0] is not JEFFREYS


def test_a_tiny_error_rate_keeps_its_digits():
    plan = eb.design(UNIFORM, [400, 800], success={800: rules.at_least(790)}, futility={400: rules.at_most(5)})
    expected = sum(Fraction(comb(800, k) * 9 ** (800 - k), 10**800) for k in range(790, 801))
    assert plan.under(0.1).success.digits(20) == eb.Exact(expected).digits(20)


def test_a_curve_at_a_billion_flips():
    curve = eb.design(UNIFORM, 10**9, success=rules.at_least(2 * 10**8)).under([0.19999, 0.2]).success
    assert curve == pytest.approx(stats.binom.sf(2 * 10**8 - 1, 10**9, [0.19999, 0.2]), rel=1e-7)


def test_the_stopping_table_and_the_outcome_as_tables():
    plan = eb.design(UNIFORM, [17, 37], success={37: rules.at_least(11)}, futility={17: rules.at_most(3)})
    assert "3 or fewer of 17" in str(plan) and "11 or more of 37" in plan.latex() and "| 17 |" in plan.markdown()
    assert plan.under(0.2).to_pandas()["futility"][17] == pytest.approx(stats.binom.cdf(3, 17, 0.2), rel=1e-14)
    assert list(plan.under([0.2, 0.4]).to_pandas().index) == [0.2, 0.4]
    assert "any of 2" in str(eb.design((UNIFORM, UNIFORM), [2], success=rules.above(-1, 0.5)))


PLAN = eb.design(UNIFORM, [10, 20], success=rules.at_least(9))
ANY = {"success": rules.above(0, 0.9)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.design(UNIFORM, [10, 10], **ANY), "must rise"),
        (lambda: eb.design(UNIFORM, [], **ANY), "looks is empty"),
        (lambda: eb.design(UNIFORM, [10]), "needs a rule"),
        (lambda: eb.design(UNIFORM, [10], success={15: rules.at_least(1)}), "a rule at 15"),
        (lambda: eb.design(UNIFORM, [10], success=0.95), "not a rule"),
        (lambda: eb.design(UNIFORM, [10], success=lambda d: d.sf(0.5)), "True or False"),
        (lambda: eb.design(UNIFORM, [10], success=rules.above(20, 0.9)), "20%"),
        (lambda: eb.design(UNIFORM, [10], success=rules.above(1, 0.9, eb.ratio)), "one prior"),
        (lambda: eb.design((UNIFORM, UNIFORM), [10], success=rules.at_least(1)), "there are two"),
        (lambda: eb.design((UNIFORM, UNIFORM), [10, 10**4], **ANY), "past the limit of 1,000"),
        (lambda: eb.design(UNIFORM, [10**7], success=lambda d: True), "past the limit"),
        (lambda: eb.design(eb.discrete({0: 1, 1: 1}), [10], **ANY), "rules out some outcomes"),
        (lambda: eb.design(eb.beta(sympy.Symbol("a"), 1), [10], **ANY), "needs numbers"),
        (lambda: eb.design((UNIFORM, UNIFORM), [10], **ANY).under(0.3), "not a pair"),
        (lambda: rules.at_least(1) and rules.at_most(2), "with & and |"),
        (lambda: rules.predicted(rules.at_least(1)), "exactly one"),
        (lambda: PLAN.decision(3, 21), "past the last look"),
        (lambda: PLAN.given(3, 20), "nothing is left"),
        (lambda: PLAN.given(3, 5).given(2, 8), "can't follow 3 of 5"),
        (lambda: PLAN.under(20), "20%"),
        (lambda: eb.design((UNIFORM, UNIFORM), (5, 10), **ANY), "one size or two"),
        (lambda: eb.design(UNIFORM, [5], success=lambda z, n: z > 3), "must take the posterior"),
        (lambda: eb.design(UNIFORM, [10**9], success=rules.at_most(3)).under(theta), "pass an array"),
    ],
    ids=range(23),
)
def test_errors(call, message):
    with pytest.raises(eb.ExactBetaError, match=message):
        call()


@pytest.mark.parametrize("is_pair", [False, True])
def test_the_boundary_under_mixtures_of_betas(is_pair):
    mixtures, n, level = [[(4, 6, 14), (1, 1, 1)], [(1, 2, 9), (2, 7, 3), (3, 1, 1)]], 14, Fraction(7, 10)
    priors = tuple(eb.mixture([(w, eb.beta(a, b)) for w, a, b in each]) for each in mixtures)

    def posterior(mixture, z):
        parts = [(w * sequence_chance((a, b), z, n - z), a + z, b + n - z) for w, a, b in mixture]
        return [(w / sum(w for w, _, _ in parts), a, b) for w, a, b in parts]

    def chance(x, y):
        if not is_pair:
            return sum(w * tail_above(a, b, TENTHS[3]) for w, a, b in posterior(mixtures[0], x))
        pairs = product(posterior(mixtures[0], x), posterior(mixtures[1], y))
        return sum(v * w * greater(a, b, c, d) for (v, a, b), (w, c, d) in pairs)

    plan = eb.design(priors if is_pair else priors[0], [n], success=rules.above(0 if is_pair else TENTHS[3], level))
    for x, y in product(range(n + 1), range(n + 1) if is_pair else [0]):
        assert (plan.decision((x, y) if is_pair else x, n) == "success") == (chance(x, y) > level)
