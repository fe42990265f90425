"""Lambdified functions of free symbols, and the mpmath backend."""

import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from numpy.testing import assert_allclose, assert_array_equal

import exactbeta as eb
from exactbeta import theta

mp = mpmath.MPContext()
mp.dps = 80
a, b, w, x0, z, N = sympy.symbols("a b w x0 z N")
FAMILIES = {
    "beta": lambda a, w: eb.beta(a, 2 * a + w),
    "mixture": lambda a, w: eb.mixture([(w, eb.beta(a, 2)), (1 - w, eb.beta(5, a))]),
    "spike and slab": lambda a, w: eb.mixture([(1, eb.point(w)), (a, eb.beta(1, 1))]),
    "truncated": lambda a, w: eb.beta(a, 1 / w).truncate(0.2, 0.7),
    "piecewise": lambda a, w: eb.piecewise({(0, 0.5): a * (1 + theta), (0.5, 1): w}),
    "mixed posteriors": lambda a, w: eb.mixture([(w, eb.infer(eb.beta(a, 1), "HT").posterior), (1, eb.point(0))]),
}
VALUES = {"a": [0.5, 1, 3, 40], "w": [0.25, 0.5, 0.75, 0.125], "z": [0, 0, 7, 3000], "N": [0, 5, 7, 10000]}


def log_beta(p, q):
    return mp.loggamma(p) + mp.loggamma(q) - mp.loggamma(p + q)


def test_evidence_at_any_size():
    result = eb.infer(eb.beta(a, b), heads=z, trials=N)
    shapes, counts = [1e-20, 0.5, 1, 7.25, 1e4, 1e15], [0, 1, 100, 10**6, 10**15]
    grid = np.array([(p, q, h, h + t) for p in shapes for q in shapes for h in counts for t in counts])
    values = dict(zip("abzN", grid.T, strict=True))
    truth = [log_beta(mp.mpf(p) + h, mp.mpf(q) + (n - h)) - log_beta(mp.mpf(p), mp.mpf(q)) for p, q, h, n in grid]
    assert_allclose(result.lambdify("log_evidence")(**values), [*map(float, truth)], rtol=1e-14, atol=5e-14)
    assert_allclose(result.lambdify()(**values), [float(mp.exp(log)) for log in truth], rtol=1e-12, atol=1e-305)


def test_counts_that_no_float_holds():
    function = eb.infer(eb.beta(1, 1), heads=z, trials=N).lambdify()
    assert_allclose(function(z=[10**18 - 1, 10**18], N=10**18), [1e-36, 1e-18], rtol=1e-15)


@pytest.mark.parametrize("family", FAMILIES)
def test_sweeping_commutes_with_substituting(family):
    swept = eb.infer(FAMILIES[family](a, w), heads=z, trials=N)
    results = [
        eb.infer(FAMILIES[family](eb.Exact(p), eb.Exact(q)), heads=h, trials=n)
        for p, q, h, n in zip(*VALUES.values(), strict=True)
    ]
    assert_allclose(swept.lambdify("log_evidence")(**VALUES), [float(r.evidence.log()) for r in results], 1e-13, 1e-14)
    for name in ("mean", "var", "std"):
        expected = [float(getattr(r.posterior, name)()) for r in results]
        assert_allclose(swept.posterior.lambdify(name)(**VALUES), expected, rtol=1e-12)
    points = [0, 0.125, 0.3125, 0.5, 1]
    for name in ("pdf", "logpdf", "pmf", "cdf", "sf", "ppf", "isf"):
        expected = [[float(getattr(r.posterior, name)(x)) for r in results] for x in points]
        answers = swept.posterior.lambdify(name)(np.array(points)[:, None], **VALUES)
        assert_allclose(answers, expected, rtol=1e-11, atol=1e-13 if name == "logpdf" else 1e-305, err_msg=name)


def test_a_sweep_leaves_scipy_where_it_is_wrong():
    cdf = eb.beta(a, b).lambdify("cdf")
    assert_allclose(
        cdf([1e-159, 0.5], a=[10, 1e9], b=[1e157, 1e9 + 1]), [2.730794283696246e-27, 0.5000089206205796], 1e-13
    )


def test_likelihood_sweep():
    function = eb.infer(eb.beta(a, b), heads=z, trials=N).lambdify("likelihood")
    assert_allclose(
        function([[0], [0.5], [1], [2]], z=[0, 1, 3], N=3), [[1, 0, 0], [0.125] * 3, [0, 0, 1], [0] * 3], 1e-15
    )


@pytest.mark.parametrize("name", ["beta", "lambda", "x", "self", "log", "v0", "α", "print('hello')", "a b"])
def test_any_name_is_a_keyword(name, capsys):
    function = pickle.loads(pickle.dumps(eb.beta(sympy.Symbol(name) + 1, 1).lambdify("cdf")))
    assert_allclose(function(0.5, **{name: [1, 2]}), [0.25, 0.125], rtol=1e-15)
    assert function(0.5, **{name: 1}) == 0.25
    assert capsys.readouterr().out == ""


def test_nan_and_empty_values():
    function = eb.beta(a, 1).lambdify("mean")
    assert_array_equal(function(a=[1, np.nan]), [0.5, np.nan])
    assert function(a=np.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"a": 1, "z": 1}, "no value for N"),
        ({"a": 1, "z": 1, "N": 2, "c": 3}, r"c is not a free symbol here; the call is evidence\(N=..., a=..., z=...\)"),
        ({"a": [1, -2], "z": 1, "N": 2}, "a=-2 is not positive"),
        ({"a": 1, "z": [1, 3], "N": 2}, "z=3: tails=-1 is negative"),
        ({"a": [1, 2], "z": [1, 2, 3], "N": 9}, r"a has shape \(2,\), z has shape \(3,\)"),
    ],
)
def test_errors(backend, values, message):
    with pytest.raises(eb.InvalidInput, match=message):
        eb.infer(eb.beta(a, 1), heads=z, trials=N).lambdify("evidence", backend)(**values)


def test_values_that_make_the_data_impossible():
    result = eb.infer(eb.discrete({x0: 1, 0: 1}), "H")
    assert_allclose(result.lambdify()(x0=[0, 0.5]), [0, 0.25], rtol=1e-15)
    with pytest.raises(eb.ImpossibleData):
        result.posterior.lambdify("mean")(x0=[0, 0.5])


def test_an_array_question_with_symbols_points_to_lambdify():
    with pytest.raises(eb.InvalidInput, match=r"no value for a.*lambdified"):
        eb.beta(a, 1).pdf([0.5])


@pytest.mark.parametrize("digits", [15, 60])
def test_mpmath_works_at_the_callers_precision(digits):
    result = eb.infer(eb.beta(a, "1/2"), heads=10**9, tails=10**9)
    evidence, cdf = result.lambdify("evidence", "mpmath"), eb.beta(0.5, 0.5).lambdify("cdf", "mpmath")
    with mpmath.workdps(digits):
        x = 1 / mpmath.pi
        answers = evidence(a="1/4"), cdf(x), eb.beta(0.5, 0.5).lambdify("ppf", "mpmath")(x)
        assert mpmath.mp.dps == digits
    truths = (
        mp.exp(log_beta(mp.mpf(0.25) + 10**9, mp.mpf(0.5) + 10**9) - log_beta(mp.mpf(0.25), 0.5)),
        2 / mp.pi * mp.asin(mp.sqrt(mp.mpf(x))),
        mp.sin(mp.pi / 2 * mp.mpf(x)) ** 2,
    )
    for answer, truth in zip(answers, truths, strict=True):
        assert isinstance(answer, mpmath.mpf) and abs(mp.mpf(answer) / truth - 1) < mp.mpf(10) ** -digits


def test_mpmath_tail_where_its_own_betainc_fails():
    with mpmath.workdps(40):
        tail = eb.beta(2000, 2000).lambdify("sf", "mpmath")(mpmath.mpf(3) / 4)
    truth = mp.fsum(mp.binomial(3999, k) * mp.mpf(3) ** k for k in range(2000)) / mp.mpf(4) ** 3999
    assert abs(mp.mpf(tail) / truth - 1) < 1e-40


def test_mpmath_conventions():
    pmf, pdf = eb.point("1/3").lambdify("pmf", "mpmath"), eb.beta(0.5, 1).lambdify("density", "mpmath")
    with mpmath.workdps(40):
        assert pmf(mpmath.mpf(1) / 3) == 1 == pmf(Fraction(1, 3))
        assert pmf(mpmath.mpf(1 / 3)) == 0
    assert pdf([[0, 0.25, 2]]).tolist() == [[mpmath.inf, 1, 0]]
    assert mpmath.isnan(pdf(mpmath.nan))


def test_mpmath_can_integrate_the_density(prior):
    d = eb.infer(prior, "HTT").posterior
    atoms = sum(float(d.pmf(x)) for x in d.measure.breaks)
    area = mpmath.quad(d.lambdify("pdf", "mpmath"), sorted({0, 1, *map(float, d.measure.breaks)}), maxdegree=3)
    assert abs(area + atoms - 1) < 1e-12
