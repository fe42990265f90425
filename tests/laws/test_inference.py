import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, gamma

import exactbeta as eb
from exactbeta import theta
from exactbeta.measure.conjugacy import euler_shapes
from tests import oracle
from tests.oracle import close, mp
from tests.priors import PRIORS, recipes

a, b = sympy.symbols("a b", positive=True)
z, N = sympy.symbols("z N", integer=True, nonnegative=True)


def rising(x, n):
    return math.prod((x + k for k in range(n)), start=Fraction(1))


@pytest.mark.parametrize(
    ("heads", "tails", "shapes", "evidence"),
    [(1, 0, (4, 3), "1/2"), (1, 3, (4, 6), "5/84"), (10, 30, (13, 33), "2/63272047839")],
)
def test_kruschke_chapter_6(heads, tails, shapes, evidence):
    result = eb.infer(eb.beta(3, 3), heads=heads, tails=tails)
    assert result.posterior == eb.beta(*shapes) != eb.beta(3, 3)
    assert result.evidence.fraction() == Fraction(evidence)
    assert result.likelihood == theta**heads * (1 - theta) ** tails


def test_eulers_integral_follows_from_integration():
    kernel = theta ** (a - 1) * (1 - theta) ** (b - 1)
    area = sympy.gammasimp(sympy.hyperexpand(sympy.integrate(kernel, (theta, 0, 1), meijerg=True)))
    assert sympy.simplify(area / sympy.beta(*euler_shapes(kernel)).rewrite(gamma)) == 1


def test_the_general_theorem():
    result = eb.infer(eb.beta(a, b), heads=z, trials=N)
    p, q, posterior = a + z, b + N - z, result.posterior
    closed_forms = [
        (result.evidence.expr, gamma(p) * gamma(q) * gamma(a + b) / (gamma(a + b + N) * gamma(a) * gamma(b))),
        (posterior.density, gamma(p + q) / (gamma(p) * gamma(q)) * theta ** (p - 1) * (1 - theta) ** (q - 1)),
        (posterior.mean().expr, p / (a + b + N)),
        (posterior.var().expr, p * q / ((p + q) ** 2 * (p + q + 1))),
        (posterior.mode().expr, (p - 1) / (p + q - 2)),
    ]
    for ours, theirs in closed_forms:
        assert sympy.gammasimp(ours.rewrite(gamma) / theirs).cancel() == 1


@pytest.mark.parametrize("name", ["beta", "steps", "triangle", "polynomial", "truncated"])
def test_agreement_with_direct_integration(name):
    result = eb.infer(PRIORS[name](), heads=2, tails=3)
    joint = sympy.piecewise_fold(result.prior.density * theta**2 * (1 - theta) ** 3)
    assert result.evidence.expr == sympy.integrate(joint, (theta, 0, 1))
    point = Rational(2, 5)
    assert result.posterior.density.subs(theta, point) == joint.subs(theta, point) / result.evidence.expr


@pytest.mark.parametrize(
    "shapes", [(3, 3), ("1/2", "1/2"), ("0.7", "1.3"), ("1/3", 5), (10**12, "2.5"), ("1e-20", "1.23456789")]
)
@pytest.mark.parametrize(("heads", "tails"), [(0, 0), (7, 0), (30, 45), (1100, 1300), (2500, 2)])
def test_fractions_by_every_route(shapes, heads, tails):
    p, q = map(Fraction, shapes)
    expected = rising(p, heads) * rising(q, tails) / rising(p + q, heads + tails)
    got = eb.infer(eb.beta(*shapes), heads=heads, tails=tails).evidence.fraction()
    assert (got.numerator, got.denominator) == (expected.numerator, expected.denominator)


@pytest.mark.parametrize("flips", [10**3, 10**9, 10**18])
def test_digits_at_any_size(flips):
    p, q, heads, tails = mp.mpf(7) / 10, mp.mpf(13) / 10, flips // 4, flips - flips // 4
    logs = [mp.loggamma(x) for x in (p + heads, q + tails, p + q, p + q + flips, p, q)]
    assert close(eb.infer(eb.beta(0.7, 1.3), heads=heads, trials=flips).evidence, mp.exp(sum(logs[:3]) - sum(logs[3:])))


@given(recipes, st.integers(0, 25), st.integers(0, 25))
def test_random_priors_against_mpmath(recipe, heads, tails):
    result, reference = eb.infer(recipe(eb), heads=heads, tails=tails), recipe(oracle)
    assert close(result.evidence, reference.evidence(heads, tails), 25)
    posterior, reference = result.posterior, reference.posterior(heads, tails)
    mean = reference.evidence(1, 0)
    assert close(posterior.mean(), mean, 25) and close(posterior.var(), reference.evidence(2, 0) - mean**2, 20)
    assert close(posterior.moment(3), reference.evidence(3, 0), 25)
    assert close(posterior.pdf(0.37), reference.pdf(0.37), 25)


@pytest.mark.parametrize("name", [name for name in PRIORS if name not in ("truncated jeffreys", "nested")])
def test_evidence_moments_and_predictives_are_rational(name):
    result, reference = eb.infer(PRIORS[name](), heads=60, tails=70), PRIORS[name](oracle)
    posterior = reference.posterior(60, 70)
    assert close(result.evidence.fraction(), reference.evidence(60, 70), 20)
    assert close(result.posterior.moment(2).fraction(), posterior.evidence(2, 0), 20)
    assert close(result.posterior.predictive(3).pmf(1).fraction(), 3 * posterior.evidence(1, 2), 20)


def test_mass_is_one(prior):
    assert sum(weight for weight, _ in prior.components) == prior.cdf(1) == prior.moment(0) == 1


def test_updates_commute_and_compose(prior):
    first, second, both = eb.infer(prior, "HHT"), eb.infer(prior, "TTTH"), eb.infer(prior, "HHTTTTH")
    # Building it again as a mixture keeps the second update from being merged with the first.
    afresh = eb.mixture(first.posterior.components)
    assert eb.infer(afresh, "TTTH").posterior == eb.infer(second.posterior, "HHT").posterior == both.posterior
    assert first.evidence * eb.infer(afresh, "TTTH").evidence == both.evidence


def test_truncating_commutes_with_updating(prior):
    before = eb.infer(prior.truncate(0.3, 0.55), heads=4, tails=2).posterior
    assert before == eb.infer(prior, heads=4, tails=2).posterior.truncate(0.3, 0.55)


def test_substituting_commutes_with_updating(prior):
    general, particular = eb.infer(prior, heads=z, trials=N), eb.infer(prior, heads=3, trials=8)
    assert general.evidence.subs({z: 3, N: 8}) == particular.evidence
    assert general.posterior.mean().subs(z=3, N=8) == particular.posterior.mean()


@pytest.mark.parametrize(("heads", "tails"), [(0, 0), (5, 0), (14, 13), (900, 700)])
def test_a_grid_against_plain_fractions(heads, tails):
    grid = {Fraction(k, 30): Fraction(1 + k % 7, 1 + k % 3) for k in range(31)}
    joint = {x: weight * x**heads * (1 - x) ** tails / sum(grid.values()) for x, weight in grid.items()}
    evidence = sum(joint.values())
    mean, square = (sum(x**k * mass for x, mass in joint.items()) / evidence for k in (1, 2))
    result = eb.infer(eb.discrete(grid), heads=heads, tails=tails)
    d = result.posterior
    assert [x.fraction() for x in (result.evidence, d.mean(), d.var())] == [evidence, mean, square - mean**2]
    assert [weight.fraction() for weight, _ in d.components] == [mass / evidence for mass in joint.values()]


def test_symbolic_weights_and_points():
    w, p = sympy.symbols("w p")
    result = eb.infer(eb.mixture([(w, eb.point(p)), (1 - w, eb.beta(1, 1))]), heads=2, tails=1)
    assert result.evidence == w * p**2 * (1 - p) + (1 - w) / 12
    assert eb.piecewise({(0, 0.5): w * theta, (0.5, 1): 1}).cdf(0.5) == w / (w + 4)


def test_ten_thousand_single_flips():
    distribution = eb.mixture([(1, eb.point(0.5)), (1, eb.beta(1, 1))])
    for flip in "HT" * 5000:
        distribution = eb.infer(distribution, flip).posterior
    odds = Fraction(10_001 * math.comb(10_000, 5000), 2**10_000)
    assert distribution.pmf(0.5).fraction() == odds / (1 + odds)


def test_components_are_flat_ordered_and_keep_zero_weights():
    inner = eb.mixture([(1, eb.point(0)), (3, eb.beta(2, 1))])
    prior = eb.mixture([(0, eb.beta(5, 5)), (2, inner)])
    assert prior.components == ((0, eb.beta(5, 5)), (0.25, eb.point(0)), (0.75, eb.beta(2, 1)))
    posterior = eb.infer(prior, "H").posterior
    assert posterior.components == ((0, eb.beta(6, 5)), (0, eb.point(0)), (1, eb.beta(3, 1)))
    assert (posterior.a, posterior.b) == (3, 1) and not hasattr(prior, "a")


def test_distributions_are_equal_however_they_are_built():
    uniform = eb.beta(1, 1)
    halves = eb.mixture([(1, uniform.truncate(0, 0.5)), (1, uniform.truncate(0.5, 1))])
    assert uniform == halves == eb.mixture([(1, eb.beta(1, 2)), (1, eb.beta(2, 1))]) == eb.piecewise({(0, 1): 7})
    assert len({uniform, halves, eb.piecewise({(0, 1): theta**2}), eb.beta(3, 1)}) == 2
    assert uniform != eb.beta(2, 2) and halves != eb.point(0.5) and halves != PRIORS["triangle"]()


def test_a_weight_next_to_one_keeps_its_distance():
    posterior = eb.infer(eb.discrete({0.25: 1, 0.5: 1}), heads=10**9, tails=10**9).posterior
    odds = (mp.mpf(3) / 4) ** 10**9
    for value, expected in [
        (1 - posterior.pmf(0.5), odds),
        (0.5 - posterior.mean(), odds / 4),
        (posterior.var(), odds / 16),
    ]:
        assert close(value.log(), mp.log(expected))


def test_impossible_data():
    with pytest.raises(eb.ImpossibleData):
        eb.infer(eb.discrete({0: 1, 1: 1}), "HT")
    assert eb.infer(eb.point(1), "HHH").evidence == eb.infer(eb.point(0), "").evidence == 1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: eb.beta(0, 1), "a=0 is not positive"),
        (lambda: eb.beta(1, math.inf), "b=oo"),
        (lambda: eb.beta(-a, 1), "not positive"),
        (lambda: eb.beta(theta, 1), "theta"),
        (lambda: eb.point(50), '"50%"'),
        (lambda: eb.discrete({}), "empty"),
        (lambda: eb.discrete([0.1, 0.2]), "must be like"),
        (lambda: eb.discrete({0.5: -1}), "negative"),
        (lambda: eb.discrete({0.5: 0}), "zero"),
        (lambda: eb.mixture([(eb.beta(1, 1), 1)]), "weight, distribution"),
        (lambda: eb.piecewise({(0, 1): theta - Rational(1, 2)}), "negative"),
        (lambda: eb.piecewise({(0, 1): (2 * theta - 1) ** 2 - Rational(1, 10**30)}), "negative"),
        (lambda: eb.piecewise({(0, 1): sympy.sqrt(theta)}), "polynomial"),
        (lambda: eb.piecewise({(0, 1): a * (1 - a)}), "eb.theta"),
        (lambda: eb.piecewise({(0, 1): "theta**2"}), "eb.theta"),
        (lambda: eb.piecewise({(0, 0.6): 1, (0.5, 1): 1}), "overlap"),
        (lambda: eb.piecewise({(0.5, 0.5): 1}), "no width"),
        (lambda: eb.piecewise({0.5: 1}), "interval"),
        (lambda: eb.beta(1, 1).truncate(0.6, 0.4), "above"),
        (lambda: eb.beta(1, 1).truncate(0.5, 0.5), "no mass"),
        (lambda: eb.infer(eb.infer(eb.beta(1, 1), "H"), "H"), "posterior"),
    ],
)
def test_bad_priors(build, message):
    with pytest.raises(eb.InvalidInput, match=message):
        build()
