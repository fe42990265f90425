"""Priors from a mean, a mode or two quantiles."""

from decimal import Context, Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import exactbeta as eb
from exactbeta.model.quantile_fit import QuantileFit
from tests.priors import inner_points, shapes

mp = mpmath.MPContext()
mp.dps = 60


def rounded(number):
    return Context(15).create_decimal(mp.nstr(number, 50))


def shapes_of(distribution):
    return distribution.a.fraction(), distribution.b.fraction()


@given(inner_points, shapes)
def test_mean_and_mode_come_back(centre, kappa):
    d = eb.beta_from_mean(centre, concentration=kappa)
    assert (d.mean(), d.a + d.b) == (centre, kappa)
    assert eb.beta_from_mean(centre, std=d.std()) == d
    d = eb.beta_from_mode(centre, concentration=kappa + 2)
    assert (d.mode(), d.a + d.b) == (centre, kappa + 2)


def test_mode_at_an_end():
    assert eb.beta_from_mode(0, concentration=5) == eb.beta(1, 4)


def test_symbols():
    m, k, s = sympy.symbols("m k s")
    assert eb.beta_from_mean(m, concentration=k).b == k - m * k
    assert eb.beta_from_mean(m, std=s).var() == s**2
    assert eb.beta_from_mode(m, concentration=k).mode() == m


@pytest.mark.parametrize(
    "quantiles",
    [
        {"0.5": "0.2", "0.75": "0.28"},
        {"0.95": "0.7", "0.05": "0.1"},
        {"1e-300": "0.1", "1e-200": "0.2"},
        {"0.1": "1e-1000", "0.2": "0.5"},
        {"0.3": "0.4", "0.3000000001": "0.4000000001"},
        {"0.5": "0.1", "0.500000000001": "0.9"},
    ],
)
def test_shapes_are_correctly_rounded(quantiles):
    d = eb.beta_from_quantiles(quantiles)
    a, b = (mp.mpf(str(shape.digits(15))) for shape in (d.a, d.b))

    def errors(s, t):
        return [
            mp.log(mp.betainc(a * s, b * t, 0, mp.mpf(x), regularized=True) / mp.mpf(p)) for p, x in quantiles.items()
        ]

    s, t = mp.findroot(errors, (1, 1), tol=1e-90)
    assert shapes_of(d) == (Fraction(rounded(a * s)), Fraction(rounded(b * t)))


@given(shapes, shapes, st.lists(inner_points, min_size=2, max_size=2, unique=True))
def test_a_beta_is_recovered_from_its_own_quantiles(a, b, points):
    d = eb.beta(a, b)
    found = eb.beta_from_quantiles([(d.cdf(x), x) for x in points])
    assert shapes_of(found) == tuple(Fraction(Context(15).divide(s.numerator, s.denominator)) for s in (a, b))


@pytest.mark.parametrize(("nudge", "last"), [(-1, "2.00000000000000"), (1, "2.00000000000001")])
def test_rounding_next_to_a_tie(nudge, last):
    d = eb.beta(Fraction("2.000000000000005") + Fraction(nudge, 10**26), 3)
    assert eb.beta_from_quantiles([(d.cdf(x), x) for x in (0.2, 0.6)]).a == Decimal(last)


@pytest.mark.parametrize(
    ("a", "b", "points"),
    [
        ("3", "2e298", ("1e-298", "5e-298")),
        ("4e-299", "0.3", ("0.1", "0.6")),
        ("0.02", "7e152", ("1e-200", "1e-153")),
        ("1.2e-199", "1.4e-15", ("1e-30", "0.5")),
        ("0.8", "200000", ("1e-240", "0.006")),
    ],
)
@pytest.mark.parametrize("by_bracketing", [False, True])
def test_extreme_shapes_are_recovered(a, b, points, by_bracketing, monkeypatch):
    if by_bracketing:
        monkeypatch.setattr(QuantileFit, "_starts", lambda fit: [fit._bracketed()])
    d = eb.beta(a, b)
    assert eb.beta_from_quantiles([(d.cdf(x), x) for x in points]) == d


def test_very_close_quantiles():
    """A symmetric beta this narrow is normal to 20 digits, with variance 1/(8a + 4)."""
    d = eb.beta_from_quantiles({0.025: "0.49999999999", 0.975: "0.50000000001"})
    deviation = mp.mpf("1e-11") / (mp.sqrt(2) * mp.erfinv(mp.mpf("0.95")))
    assert d.a == d.b == rounded((deviation**-2 - 4) / 8)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eb.beta_from_mean(0.2, std=0.4), r"std=2/5 is too large for mean=1/5.*below.*0\.4"),
        (lambda: eb.beta_from_mean(sympy.Symbol("m"), std=0.5), "below.*1/2"),
        (lambda: eb.beta_from_mean(0, concentration=3), "mean=0.*strictly between 0 and 1"),
        (lambda: eb.beta_from_mean(0.5), "exactly one of"),
        (lambda: eb.beta_from_mean(0.5, concentration=3, std=0.1), "exactly one of"),
        (lambda: eb.beta_from_mean(0.5, concentration=0), "concentration=0 is not positive"),
        (lambda: eb.beta_from_mode(0.5, concentration=2), "concentration=2.*above 2"),
        (lambda: eb.beta_from_mode(1.5, concentration=3), "mode=3/2 is not between 0 and 1"),
        (lambda: eb.beta_from_quantiles({0.5: 0.2}), "exactly 2"),
        (lambda: eb.beta_from_quantiles({0.1: 0.6, 0.9: 0.2}), "between x=3/5.* and 1"),
        (lambda: eb.beta_from_quantiles({0.5: 0.2, "1/2": 0.3}), "p=1/2 is given twice"),
        (lambda: eb.beta_from_quantiles({0.5: 0.2, 1: 0.3}), "p=1.*strictly between"),
        (lambda: eb.beta_from_quantiles(0.5), "must be like"),
    ],
)
def test_impossible_requests_say_what_is_possible(call, message):
    with pytest.raises(eb.InvalidInput, match=message):
        call()


@pytest.mark.parametrize("x", [Fraction(3, 10) + Fraction(1, 10**25), Fraction(3, 10) + Fraction(1, 10**50)])
def test_quantiles_past_the_limits_are_refused(x):
    with pytest.raises(eb.TooLarge):
        eb.beta_from_quantiles({0.1: 0.3, 0.9: x})


def test_thirty_rounds_of_refitting_a_beta_add_up_the_counts():
    belief = eb.beta(2, 3)
    for _ in range(30):
        updated = eb.infer(belief, heads=3, tails=4).posterior
        belief = eb.beta_from_mean(updated.mean(), std=updated.std())
    assert belief == eb.beta(2 + 90, 3 + 120)
