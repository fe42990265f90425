"""The Fourier series of a contrast, against its integrals, with which it shares no method."""

import pickle

import mpmath
import pytest
from flint import arb

import exactbeta as eb
from exactbeta.exact import accurate, binary, real
from exactbeta.exact.graph import precision
from exactbeta.exact.kernels import fourier, guided

kinds = pytest.mark.parametrize("kind", [eb.difference, eb.ratio, eb.odds_ratio])
PEAKED = [
    (20.5, 980.5, 970.3, 30),
    (100.5, 900.5, 120.5, 880.5),
    (9000.3, 700, 400, 300.5),
    (1e9 + 0.5, 1e9, 1e9, 1e9 + 0.5),
]


def series_of(kind, shapes):
    contrast = kind(eb.beta(*shapes[:2]), eb.beta(*shapes[2:]))
    return contrast, fourier.ContrastSeries(contrast.kind, *map(eb.Exact, shapes))


def assert_encloses(contrast, series):
    for z in contrast.ppf([1e-5, 0.025, 0.4, 0.975]):
        truth = accurate(real(contrast.cdf(binary(z))), 120)
        with precision(guided.GUIDE_BITS):
            assert series.cdf(arb(z)).contains(truth)


@kinds
@pytest.mark.parametrize("shapes", PEAKED)
def test_the_series_is_sharp_and_holds_the_integral(kind, shapes):
    contrast, series = series_of(kind, shapes)
    assert series.is_sharp
    assert_encloses(contrast, series)


@kinds
@pytest.mark.parametrize("shapes", [(2, 2.5, 3.5, 2), (5.5, 995.5, 9.5, 991.5), (40.5, 60, 50, 50.5)])
@pytest.mark.parametrize("error", [2.0**-92, 1e-4])
def test_the_bounds_hold_for_broad_arms_and_short_series(kind, shapes, error, monkeypatch):
    monkeypatch.setattr(fourier, "ERROR", arb(error))
    assert_encloses(*series_of(kind, (*shapes[:3], shapes[3] + error)))


@pytest.mark.parametrize("spectrum", fourier.SPECTRA.values())
@pytest.mark.parametrize(("a", "b"), [(2, 2), (3.5, 40), (60, 25)])
def test_an_envelope_bounds_every_higher_frequency(spectrum, a, b):
    with precision(guided.GUIDE_BITS):
        arm, frequencies = spectrum(arb(a), arb(b)), [arb(2) ** k for k in range(-2, 8)]
        values = arm.values(frequencies)
        for i, s in enumerate(frequencies):
            assert all(
                abs(value) < arm.envelope(s) * s / r for r, value in zip(frequencies[i:], values[i:], strict=True)
            )


@kinds
@pytest.mark.parametrize("p", ["0.025", "0.975", "1e-40"])
def test_a_quantile_goes_past_the_digits_of_the_series(kind, p):
    contrast, _ = series_of(kind, PEAKED[1])
    z = pickle.loads(pickle.dumps(contrast.ppf(p))).digits(40)
    assert abs(contrast.cdf(z) / eb.Exact(p) - 1) < eb.Exact("1e-36")


@pytest.mark.parametrize(("a", "b"), [(14.5, 986.5), (986.5, 14.5), (60, 940), (3, 5000)])
@pytest.mark.parametrize("error", [2.0**-92, 1e-3])
def test_a_skewed_beta_has_kummers_function_as_its_spectrum(a, b, error, monkeypatch):
    monkeypatch.setattr(fourier, "ERROR", arb(error))
    frequencies = [1, 50, 900, 4000]
    with precision(guided.GUIDE_BITS), mpmath.workdps(70):
        values = fourier.PlainSpectrum(arb(a), arb(b)).values([arb(s) for s in frequencies])
        for s, value in zip(frequencies, values, strict=True):
            truth = mpmath.hyp1f1(a, a + b, 1j * s, maxterms=10**5)
            assert value.real.contains(arb(str(truth.real))) and value.imag.contains(arb(str(truth.imag)))
            assert value.rad() < 4 * error


@pytest.mark.parametrize("shapes", [(1, 1, 1, 1), (1, 40, 3, 1), (3.5, 997.5, 5.5, 995.5)])
def test_a_tangent_holds_the_integral(shapes):
    contrast = eb.difference(eb.beta(*shapes[:2]), eb.beta(*shapes[2:]))
    point, spread = binary(contrast.ppf([0.4])[0]), float(contrast.std())
    for step in (-1, -1e-4, 1e-13, 1e-2, 1):
        z = float(point) + step * spread
        truth = accurate(real(contrast.cdf(binary(z))), 120)
        with precision(guided.GUIDE_BITS):
            assert contrast._tangent(point).cdf(arb(z)).contains(truth)
