"""Answers have one form under θ → 1 - θ, so mirror images are proved equal."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

import exactbeta as eb
from tests import oracle
from tests.oracle import close

U, J = eb.beta(1, 1), eb.beta("1/2", "1/2")
SYMMETRIC = {
    "uniform": U,
    "jeffreys": J,
    "truncated": J.truncate(0.1, 0.9),
    "mixture": eb.mixture([(1, J), (1, U)]),
    "truncated mixture": eb.mixture([(1, J), (2, eb.beta(3, 3))]).truncate(0.1, 0.9),
    "trick": eb.mixture([(1, eb.beta(20.5, 2)), (1, eb.beta(2, 20.5))]),
    "triangle": eb.piecewise({(0, 0.5): eb.theta, (0.5, 1): 1 - eb.theta}),
    "spike": eb.mixture([(1, eb.point(0.5)), (1, J)]),
}


def post(prior, heads, trials):
    return eb.infer(prior, heads=heads, trials=trials).posterior


@pytest.mark.parametrize(("heads", "trials"), [(0, 7), (2, 7), (3, 6), (70, 200)])
@pytest.mark.parametrize("name", SYMMETRIC)
def test_mirror_images_have_mirrored_answers(name, heads, trials):
    d, image = (post(SYMMETRIC[name], count, trials) for count in (heads, trials - heads))
    assert d.mean() == 1 - image.mean() and d.std() == image.std() and d.median() == 1 - image.median()
    assert d.cdf(0.3) == image.sf(0.7) and d.pdf(0.3) == image.pdf(0.7)
    assert d.interval() == tuple(1 - end for end in image.interval()[::-1])
    assert d.hdr() == tuple((1 - hi, 1 - lo) for lo, hi in image.hdr()[::-1])
    assert d.predictive(45).cdf(20) == image.predictive(45).sf(24)
    assert all(each.cdf(each.ppf(p)) == p for each in (d, image) for p in (1e-9, 1 - 1e-9))
    if name != "trick":
        assert d.mode() == 1 - image.mode()


def test_comparisons_of_mirror_images_can_be_sorted():
    arms = [post(J, heads, 4) for heads in range(5)]
    chances = {(i, j): eb.prob_greater(arms[i], arms[j]) for i, j in product(range(5), repeat=2)}
    assert all(chance == chances[4 - j, 4 - i] == 1 - chances[j, i] for (i, j), chance in chances.items())
    assert sorted(chances.values())[12] == 0.5
    assert eb.expected_loss(arms[:2]) == eb.expected_loss(arms[3:])


def test_differences_of_mirror_images():
    x, y, x_image, y_image = (post(J, heads, 6) for heads in (1, 2, 5, 4))
    lo, hi = eb.difference(x, y).interval()
    assert (lo, hi) == eb.difference(y_image, x_image).interval()
    assert (-hi, -lo) == eb.difference(y, x).interval() == eb.difference(x_image, y_image).interval()
    assert eb.difference(x, y).cdf(hi) == 0.975 and sum(eb.difference(x, x).interval()) == 0


@pytest.mark.parametrize("shapes", list(combinations_with_replacement(["1/2", 1, "3/2", 4, 0.7], 2)), ids=str)
@pytest.mark.parametrize(("margin", "heads"), [("0.1", 5), ("0.25", 1), ("0.01", 40)])
def test_truncated_mixtures_of_symmetric_betas(shapes, margin, heads):
    def prior(m):
        return m.mixture([(i, m.beta(s, s)) for i, s in enumerate(shapes, 1)]).truncate(margin, 1 - Fraction(margin))

    d = post(prior(eb), heads, 2 * heads)
    lo, hi = d.hdi(0.9)
    assert d.mode() == 0.5 and lo + hi == 1 and close("0.05", prior(oracle).posterior(heads, heads).cdf(lo))


@pytest.mark.parametrize("name", SYMMETRIC)
def test_the_median_of_a_symmetric_predictive(name):
    assert SYMMETRIC[name].predictive(41).median() == 20
