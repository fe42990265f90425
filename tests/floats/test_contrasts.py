"""Contrasts on arrays, against closed forms and the certified route."""

import numpy as np
import pytest

import exactbeta as eb
from exactbeta import beta
from exactbeta.exact import binary
from exactbeta.floats import FloatContrast

BOUND = 1e-9
kinds = pytest.mark.parametrize("kind", [eb.difference, eb.ratio, eb.odds_ratio])


def certified(question, *arrays):
    return [float(question(*map(binary, point)).digits(15)) for point in zip(*arrays, strict=True)]


def on_many(question, *arrays):
    """A few points would be certified, so they are repeated."""
    return question(*(np.tile(array, 4) for array in arrays))[: len(arrays[0])]


def assert_in_floats(contrast, z):
    """The float route itself answers, and the public one gives its answer."""
    floats = FloatContrast(*contrast.arms, contrast.kind)
    for name in ("pdf", "cdf", "sf"):
        with np.errstate(all="ignore"):
            values = getattr(floats, name)(z)
        np.testing.assert_allclose(values, certified(getattr(contrast, name), z), rtol=BOUND)
        np.testing.assert_allclose(on_many(getattr(contrast, name), z), values, rtol=1e-15)


@kinds
def test_any_prior_as_either_arm(kind, prior):
    z = np.array([-0.43, 0.071] if kind is eb.difference else [0.43, 7.1])
    assert_in_floats(kind(prior, beta(0.5, 2.5)), z)
    assert_in_floats(kind(eb.mixture([(1, eb.point(0.3)), (2, beta(2, 0.5))]), prior.truncate(0.01, 1)), z)


@kinds
@pytest.mark.parametrize(
    "shapes",
    [
        (100.5, 900.5, 120.5, 880.5),
        (0.5, 1e6, 3.5, 1e6),
        (1e6, 0.5, 1e6, 2.5),
        (2.5, 3, 1e6, 2e6 + 0.5),
        (3e8 + 0.5, 7e8, 3e8, 7e8 + 0.5),
    ],
)
def test_tails_and_quantiles_at_any_size(kind, shapes):
    contrast, p = kind(beta(*shapes[:2]), beta(*shapes[2:])), np.array([1e-9, 0.3])
    low, high = on_many(contrast.ppf, p), on_many(contrast.isf, p)
    assert_in_floats(contrast, np.array([low[0], high[1]]))
    np.testing.assert_allclose([certified(contrast.cdf, low), certified(contrast.sf, high)], [p, p], rtol=BOUND)


@kinds
def test_the_farthest_tails(kind):
    contrast = kind(beta(1000.5, 3000), beta(2000, 2000.5))
    assert_in_floats(contrast, on_many(contrast.isf, [1e-100, 1e-249]))


@kinds
def test_an_imperfect_test(kind):
    arm = eb.infer(beta(1, 1), heads=50, trials=330, sensitivity=0.8, specificity=0.95).posterior
    contrast = kind(arm, beta(20.5, 80))
    assert_in_floats(contrast, on_many(contrast.ppf, [1e-6, 0.6]))


def test_closed_forms_with_their_corners():
    flat, z = beta(1, 1), np.linspace(-1.25, 1.25, 41)
    np.testing.assert_allclose(eb.difference(flat, flat).pdf(z), np.maximum(1 - abs(z), 0), rtol=1e-13)
    z = np.array([-1, 0, 1e-200, 1e-30, 0.5, 1, 1 + 1e-9, 3, 1e30, np.inf, np.nan])
    expected = np.where(z <= 1, 1 - z.clip(0) / 2, 0.5 / z.clip(1))
    np.testing.assert_allclose(eb.ratio(flat, flat).sf(z), expected, rtol=1e-13)
    z = np.array([[1e-20, 0.5], [3, 1e20]])
    expected = z * (z - 1 - np.log(z)) / (z - 1) ** 2
    np.testing.assert_allclose(eb.odds_ratio(flat, flat).cdf(z), expected, rtol=1e-13)


@kinds
@pytest.mark.parametrize("other", [eb.discrete({0.1: 1, 0.2: 3}), beta(1, 1).truncate(0.1, 0.2)])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_atoms_and_jumps_are_found_as_scalars_find_them(kind, other, dtype):
    contrast = kind(eb.discrete({0: 1, 0.1: 1, 0.3: 2}), other)
    z, p = np.array([-0.1, 0, 0.1, 0.2, 0.5, 1, 1.5, 3], dtype), np.array([0, 0.25, 0.5, 1], dtype)
    for question, points in ((contrast.cdf, z), (contrast.sf, z), (contrast.pdf, z), (contrast.ppf, p)):
        np.testing.assert_allclose(question(points), [float(question(x)) for x in points], rtol=1e-12)


@kinds
def test_prob_keeps_its_digits(kind):
    contrast = kind(beta(30.5, 70), beta(40, 60.5))
    lo = contrast.ppf([1e-20, 0.2, 0.5, 1 - 1e-12])
    hi = lo + np.array([0.01, 0.1, 0.01, 0.05])
    np.testing.assert_allclose(contrast.prob(lo, hi), certified(contrast.prob, lo, hi), rtol=BOUND)
    assert on_many(contrast.prob, [0.125], [0.125000001])[0] == float(contrast.prob(0.125, 0.125000001))
    with pytest.raises(eb.InvalidInput, match="lo="):
        on_many(contrast.prob, [0.9], [0.8])


@pytest.mark.parametrize("shapes", [(0.001, 2, 0.002, 3), (1e14 + 0.5, 1e14, 1e14, 1e14 + 0.5)])
def test_what_floats_cannot_hold_is_certified(shapes):
    contrast = eb.ratio(beta(*shapes[:2]), beta(*shapes[2:]))
    assert on_many(contrast.cdf, [1.0000001])[0] == pytest.approx(float(contrast.cdf(1.0000001)), rel=BOUND)


def test_an_empty_array():
    contrast = eb.difference(beta(2, 3), beta(3, 2))
    assert contrast.sf([]).shape == contrast.ppf([]).shape == contrast.prob([], []).shape == (0,)
