"""Array answers about θ, against mpmath, Fractions and the scalar answers."""

import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import exactbeta as eb
from exactbeta import theta
from tests.priors import PRIORS, nested_priors

mp = mpmath.MPContext()
mp.dps = 70
NAMES = ["pdf", "logpdf", "pmf", "cdf", "sf", "ppf", "isf"]
LEVELS = [1e-200, 1e-9, 0.03, 0.41, 0.52, 0.97, 1 - 2**-40]


def many(function, points):
    """The answers at these points as part of a long array, which takes other routes than a short one."""
    return function(np.resize(np.asarray(points, float), 1500))[: len(points)]


def scalars(distribution, name, points):
    breaks = {} if name in ("ppf", "isf") else {float(x): x for x in distribution.measure.breaks}
    return [float(getattr(distribution, name)(breaks.get(x, Fraction(x)))) for x in points]


def assert_agrees(distribution, name, points, rtol=1e-12):
    function, expected = getattr(distribution, name), scalars(distribution, name, points)
    for answers in (function(points), many(function, points)):
        assert_allclose(answers, expected, rtol, atol=1e-13 if name == "logpdf" else 1e-305, err_msg=name)


def true_density(a, b, points):
    a, b = (mp.mpf(Fraction(shape).numerator) / Fraction(shape).denominator for shape in (a, b))
    constant = mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b)
    return np.array([float(mp.exp(constant + (a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x))) for x in points])


@pytest.mark.parametrize("flips", [1, 10, 40, 10**3, 2 * 10**4, 4 * 10**4, 10**6, 10**9, 10**18])
@pytest.mark.parametrize(("start", "share"), [(3, "1/4"), ("1/2", 0), ("7/10", "999/1000")])
def test_density_is_as_accurate_as_promised(flips, start, share):
    heads = int(flips * Fraction(share))
    a, b = Fraction(start) + heads, Fraction(start) + flips - heads
    d = eb.beta(a, b)
    tails = np.concatenate([np.geomspace(1e-280, 0.01, 20), np.linspace(0.02, 0.5, 10)])
    x = np.concatenate([d.ppf(tails), d.isf(tails)])
    x = x[(x > 1e-300) & (x < 1)]
    truth = true_density(a, b, x)
    x, truth = x[truth > 1e-300], truth[truth > 1e-300]
    theirs = np.abs(stats.beta.pdf(x, float(a), float(b)) / truth - 1).max()
    for values in (d.pdf(x), many(d.pdf, x)):
        assert_allclose(values, truth, rtol=min(max(1e-13, 2 * theirs), 1e-12) if flips <= 10**9 else 1e-12)


@pytest.mark.parametrize(
    ("a", "b", "ends"), [(0.5, 0.5, [np.inf, np.inf]), (1, 1, [1, 1]), (5, 1, [0, 5]), (1, 10**18, [1e18, 0])]
)
def test_density_at_the_ends_and_outside(a, b, ends):
    x = [0, 1, -0.0, -1e-300, 1.5, np.inf, -np.inf, np.nan]
    assert_array_equal(eb.beta(a, b).pdf(x), [*ends, ends[0], 0, 0, 0, 0, np.nan])
    assert_array_equal(many(eb.beta(a, b).logpdf, x)[3:], [-np.inf] * 4 + [np.nan])


@pytest.mark.parametrize("counts", [(0, 0), (3, 7), (900, 100), (3 * 10**17, 7 * 10**17)])
def test_arrays_agree_with_scalars(prior, counts):
    d = eb.infer(prior, heads=counts[0], tails=counts[1]).posterior
    x = [-1, 0, 1e-310, 1e-20, 0.1, 0.2, 0.25, 1 / 3, 0.5, 0.6, 0.7, 0.9, 1 - 2**-53, 1, 2, *d.ppf(LEVELS)]
    for name in NAMES[:5]:
        assert_agrees(d, name, x)
    if sum(counts) < 10**6:
        assert_agrees(d, "ppf", [0, *LEVELS, 1])
        assert_agrees(d, "isf", [0, *LEVELS, 1])


@given(nested_priors)
def test_random_priors_agree_with_scalars(d):
    for name in NAMES[:5]:
        assert_agrees(d, name, [0, 0.013, 0.2, 0.35, 0.5, 0.777, 1])
    assert_agrees(d, "ppf", [0.0123, 0.6789])


@pytest.mark.parametrize(
    "build",
    [
        lambda: eb.beta("1e-20", "1e-20"),
        lambda: eb.beta("1e-20", 3),
        lambda: eb.beta("1e25", 1),
        lambda: eb.beta(2, "1e250"),
        lambda: eb.beta(10**6, 10**6).truncate(0.1, 0.2),
        lambda: eb.beta(2, 3).truncate(0.3, "0.300000000001"),
        lambda: eb.beta(2, 3).truncate(0, "1e-30"),
        lambda: eb.beta(0.5, "1e-18").truncate(0.1, 1 - Fraction(1, 10**29)),
        lambda: eb.mixture([("1e-400", eb.beta("1e-3", 1)), (1, eb.beta(500, 500))]),
        lambda: eb.piecewise({(0, 1): (3 * theta - 1) ** 20 * (1 + theta) ** 40}),
        lambda: eb.piecewise({(0.2, 0.7): (5 * theta - 1) * (7 - 10 * theta) ** 3}),
    ],
)
def test_extreme_distributions(build):
    d = build()
    for name in NAMES[:5]:
        assert_agrees(d, name, [0, 5e-324, 1e-40, 0.1, 0.2, 0.3 + 5e-13, 0.33, 0.7, 1, *d.ppf([1e-30, 0.3, 0.8])])
    assert_agrees(d, "ppf", [1e-30, 0.3, 0.8])


def test_polynomial_of_the_highest_degree():
    d = eb.piecewise({(0, 1): (2 * theta - 1) ** 1000})
    x = np.array([0.01, 0.2, 0.35, 0.75, 0.999])
    assert_allclose(d.pdf(x), [float(1001 * (2 * Fraction(v) - 1) ** 1000) for v in x], rtol=1e-12, atol=1e-305)
    assert_allclose(d.sf(x), [float((1 - (2 * Fraction(v) - 1) ** 1001) / 2) for v in x], rtol=1e-12)


@pytest.mark.parametrize(
    ("a", "b", "name", "point", "expected"),
    [  # from SciPy's bug reports 12635, 21303, 4244, 24566, 24074 and 13079
        (75, 66334470, "ppf", 4503599627369311 / 2**52, 2.343620802982392527884985e-6),
        (5, 5, "ppf", 0.5, 0.5),
        ("9424171/34359738368", "289206.03125", "ppf", 4063739 / 2**22, 1.639984034231756044229209e-56),
        (31622776601699636, 3130654883566682112, "cdf", 2882303761518559 / 2**58, 0.4999999947523403610051304),
        (10, "1e157", "cdf", 1e-159, 2.730794283696245947924e-27),
        (10**9, 10**9 + 1, "cdf", 0.5, 0.500008920620579648778),
    ],
)
def test_where_scipy_has_been_wrong(a, b, name, point, expected):
    # A quantile magnifies the rounding of its tail by 1/a.
    rtol = 1e-14 * max(1, float(1 / eb.Exact(a)))
    assert_allclose(getattr(eb.beta(a, b), name)([point]), expected, rtol=rtol)


def test_jeffreys_tails_near_the_ends():
    d, y = eb.beta(0.5, 0.5), np.array([2.0**-53, 2.0**-40])
    assert_allclose(d.cdf(1 - y), 1 - 2 / np.pi * np.arcsin(y**0.5), rtol=1e-14)
    assert_allclose(d.sf(y), 1 - 2 / np.pi * np.arcsin(y**0.5), rtol=1e-14)


def test_the_nearest_float_hits_an_atom_or_a_jump():
    d = eb.discrete({0.1: 1, "1/3": 2, 0.7: 7})
    x, levels = np.array([0.1, 1 / 3, 0.7]), np.array([0.1, 0.3, 1])
    assert_array_equal(d.pmf(x), [0.1, 0.2, 0.7])
    assert_array_equal(d.pmf(x - 1e-14), 0)
    assert_array_equal(d.cdf(x), levels)
    assert_array_equal(d.cdf(x - 1e-14), [0, 0.1, 0.3])
    assert_array_equal(d.ppf(levels), x)
    assert_array_equal(d.ppf(levels[:2] + 1e-14), x[1:])
    assert_array_equal(d.isf([0.9, 0.7, 0, 1]), [*x, 0.1])
    assert_allclose(d.prob(x[:2], x[1:]), [0.3, 0.9], rtol=1e-15)


def test_quantile_at_the_level_of_a_gap_is_its_start():
    d = eb.piecewise({(0, 0.25): 3, (0.75, 1): 7})
    assert_array_equal(d.ppf([0.3]), [0.25])
    assert_array_equal(d.isf([0.7]), [0.25])
    assert_allclose(d.ppf([0.3 + 1e-15]), [0.75], rtol=1e-14)


def test_quantile_on_a_plateau_that_floats_cannot_see():
    d = eb.mixture([(1, eb.beta(100, 900)), (1, eb.beta(900, 100))])
    assert_array_equal(d.ppf([0.5]), [0.5])
    assert_array_equal(eb.beta("1e-20", "1e-20").ppf([0.4, 0.5, 0.6]), [0, 0.5, 1])


def test_prob_is_closed_and_does_not_cancel(prior):
    ends = [-1, 0, 0.25, 0.3, 0.3 + 2**-40, 1 / 3, 0.5, 0.9, 1]
    lo, hi = np.array([(lo, hi) for lo in ends for hi in ends if lo <= hi]).T
    exact = {x: Fraction(x) if 0.3 <= x < 0.31 else x for x in ends}
    assert_allclose(
        prior.prob(lo, hi), [float(prior.prob(exact[s], exact[t])) for s, t in zip(lo, hi, strict=True)], 1e-13
    )


def test_prob_in_a_valley():
    assert_allclose(eb.beta("1e-20", "1e-20").prob([0.2], 0.8), 1e-20 * math.log(4), rtol=1e-13)
    assert_allclose(eb.discrete({0: 1, 0.5: "2e-30", 1: 1}).prob(0.2, [0.8]), 1e-30, rtol=1e-15)


@pytest.mark.parametrize("name", NAMES)
def test_shapes_and_nan_are_kept(prior, name):
    function, x = prior.lambdify(name), np.linspace(0, 1, 12).reshape(3, 4).T
    before = x.copy()
    assert function(x).shape == (4, 3) and function(x).dtype == np.float64
    assert function(np.empty((0, 2))).shape == (0, 2)
    assert isinstance(function(0.5), float) and function("1/2") == function(0.5)
    assert_array_equal(np.isnan(function([0.4, np.nan])), [False, True])
    assert_array_equal(x, before)


def test_the_callers_error_state_does_not_matter(prior):
    with np.errstate(all="raise"):
        for name in NAMES:
            assert not np.isnan(many(prior.lambdify(name), [0, 1e-320, 0.5, 1])).any()
        assert set(np.geterr().values()) == {"raise"}


@pytest.mark.parametrize("name", NAMES)
def test_pickling_and_threads(name):
    x = np.linspace(0, 1, 1200)
    expected, function = PRIORS["nested"]().lambdify(name)(x), PRIORS["nested"]().lambdify(name)
    with ThreadPoolExecutor(4) as pool:
        for answers in pool.map(function, [x] * 4):
            assert_array_equal(answers, expected)
    assert_array_equal(pickle.loads(pickle.dumps(function))(x), expected)


@pytest.mark.parametrize(("heads", "tails"), [(0, 0), (0, 5), (10, 30), (400, 600), (10**9, 1)])
def test_likelihood(heads, tails):
    result = eb.infer(eb.beta(1, 1), heads=heads, tails=tails)
    x = [0, 1e-20, 0.25, 0.4, 1 - 1e-9, 1]
    truth = [mp.mpf(v) ** heads * (1 - mp.mpf(v)) ** tails for v in x]
    assert_allclose(result.lambdify("likelihood")([*x, -1, 2]), [*map(float, truth), 0, 0], rtol=1e-13)
    logs = [float(mp.log(value)) for value in truth]
    assert_allclose(result.lambdify("log_likelihood")([*x, np.inf]), [*logs, -np.inf], rtol=1e-14)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.lambdify("cfd"), "name='cfd' is not known; choose from 'pdf'"),
        (lambda d: d.lambdify("pdf", "jax"), "backend='jax' is not known"),
        (lambda d: d.lambdify("pdf")(), r"the call is pdf\(x\)"),
        (lambda d: d.ppf([0.5, 1.5]), "p=1.5 is not between 0 and 1"),
        (lambda d: d.prob([0.6], [0.5]), "lo=0.6 is above hi=0.5"),
        (lambda d: d.prob([0, 0], [1, 1, 1]), "do not broadcast"),
        (lambda d: d.cdf(["heads"]), "x='heads' is not a number"),
    ],
)
def test_errors(call, message):
    with pytest.raises(eb.InvalidInput, match=message):
        call(eb.beta(2, 3))


def test_arrays_load_neither_scipy_stats_nor_matplotlib():
    code = (
        "import exactbeta, sys; exactbeta.beta(2, 3).cdf([0.5]); print({'scipy.stats', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_break_of_one_piece_is_that_point_for_all_of_them():
    d = eb.mixture([(1, eb.point("0.9999999999999")), (1, eb.beta(1, 3))])
    assert_allclose(d.pdf([0.9999999999999]), 1.5e-26, rtol=1e-15)
    d = eb.mixture([(1, eb.beta(1, 1).truncate(0.5, 1 - Fraction(1, 10**30))), (1, eb.beta(2, 1))])
    assert_array_equal(d.pdf([1]), [1])
