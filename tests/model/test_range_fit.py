"""Priors from a mean or a mode, and the mass in a range."""

import random
from decimal import Context, Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from scipy.special import betainc

import exactbeta as eb

mp = mpmath.MPContext()
mp.dps = 80
FIT = {"mean": eb.beta_from_mean, "mode": eb.beta_from_mode}
STRENGTHS = np.geomspace(1e-7, 1e9, 20_000)


def shapes_at(kind, centre, strength):
    least = int(kind == "mode")
    return least + centre * strength, least + (1 - centre) * strength


def float_masses(kind, centre, lo, hi):
    a, b = shapes_at(kind, float(centre), STRENGTHS)
    return betainc(a, b, float(hi)) - betainc(a, b, float(lo))


def crossings(kind, centre, lo, hi, mass):
    """Brackets of every strength that fits, from a fine grid."""
    above = float_masses(kind, centre, lo, hi) > float(mass)
    return [STRENGTHS[i : i + 2] for i in np.flatnonzero(above[1:] != above[:-1])]


def check(kind, centre, lo, hi, mass, bracket):
    d = FIT[kind](centre, between=(lo, hi), mass=mass)
    centre, lo, hi, mass = map(mp.mpf, (centre, lo, hi, mass))

    def excess(u):
        inside = mp.betainc(*shapes_at(kind, centre, mp.exp(u)), lo, hi, regularized=True)
        return mp.log(inside / (1 - inside)) - mp.log(mass / (1 - mass))

    root = mp.exp(mp.findroot(excess, [mp.log(end) for end in bracket], solver="anderson", tol=1e-70))
    assert [d.a, d.b] == [Context(15).create_decimal(mp.nstr(x, 50)) for x in shapes_at(kind, centre, root)]


@pytest.mark.parametrize("seed", range(60))
def test_random_beliefs(seed):
    rng = random.Random(seed)
    kind = rng.choice(list(FIT))
    lo, hi = sorted(rng.sample(range(11), 2))
    centre = rng.randint(1, 9) if seed % 2 else rng.randint(4 * lo + 1, 4 * hi - 1) / 4
    belief = kind, str(centre / 10), str(lo / 10), str(hi / 10)
    masses = float_masses(*belief)
    mass = f"{rng.uniform(0.001, min(1.1 * masses.max(), 0.999)):.6f}"
    if brackets := crossings(*belief, mass):
        check(*belief, mass, brackets[-1])
    else:
        with pytest.raises(eb.InvalidInput, match=r"give a mass above|every beta"):
            FIT[kind](belief[1], between=belief[2:], mass=mass)


@pytest.mark.parametrize(
    ("belief", "fits"),
    [
        (("mode", "0.9", "0.75", "1", "0.8"), 1),
        (("mode", "0", "0", "0.05", "0.95"), 1),
        (("mode", "1", "0.9", "1", "0.95"), 1),
        (("mode", "0", "0.1", "0.19", "0.2499999"), 2),
        (("mode", "0.2", "0.3", "0.5", "0.22"), 2),
        (("mode", "0.2", "0.3", "0.5", "0.2"), 1),  # the uniform has this mass, but no mode
        (("mode", "0.1", "0.1", "1", "0.6"), 1),
        (("mode", "0.1", "0.1", "0.5", "0.55"), 2),
        (("mode", "0.1", "0.1", "0.5", "0.5"), 1),  # the limit for large shapes
        (("mode", "0.5", "0.5", "0.7", "0.499"), 1),
        (("mode", "0.1", "0.08", "0.8", "0.78"), 3),
        (("mean", "0.1", "0", "0.15", "0.85"), 2),
        (("mean", "0.1", "0", "0.1", "0.6"), 1),
        (("mean", "0.3", "0.5", "0.8", "0.1"), 2),
    ],
)
def test_the_most_concentrated_beta_is_chosen(belief, fits):
    brackets = crossings(*belief)
    assert len(brackets) == fits
    check(*belief, brackets[-1])


@pytest.mark.parametrize(
    ("belief", "bracket"),
    [
        (("mode", "0.5", "0.1", "0.9", "0." + "9" * 30), (100, 200)),
        (("mode", "0.9", "0", "0.1", "1e-200"), (200, 300)),
        (("mean", "0.3", "0.2", "0.4", "1e-20"), (1e-20, 1e-18)),
        (("mode", "0.9", "0.75", "1", "0.2500000001"), (1e-10, 1e-8)),
        (("mode", "0.3", "0.6", "0.600000000001", "1e-13"), (10, 40)),
        (("mean", "1e-12", "0", "5e-12", "0.99"), (5e11, 2e12)),
    ],
)
def test_extreme_beliefs(belief, bracket):
    check(*belief, bracket)


def test_a_very_narrow_range():
    """A symmetric beta this narrow is normal to 20 digits, with variance 1/(8a + 4)."""
    d = eb.beta_from_mean(0.5, between=("0.49999999999", "0.50000000001"), mass=0.95)
    deviation = mp.mpf("1e-11") / (mp.sqrt(2) * mp.erfinv(mp.mpf("0.95")))
    assert d.a == d.b == Context(15).create_decimal(mp.nstr((deviation**-2 - 4) / 8, 50))


def test_a_range_very_near_a_mode_of_zero():
    """P(θ ≤ x) = 1 - (1 - x)^b."""
    b = mp.log(mp.mpf("0.1")) / mp.log1p(-mp.mpf("1e-290"))
    d = eb.beta_from_mode(0, between=(0, "1e-290"), mass=0.9)
    assert (d.a, d.b) == (1, Context(15).create_decimal(mp.nstr(b, 50)))


def test_whole_shapes_come_back():
    assert eb.beta_from_mode(1, between=(0.5, 1), mass=0.75) == eb.beta(2, 1)
    assert eb.beta_from_mean(0.5, between=(0.2, 0.7), mass=0.5) == eb.beta(1, 1)


@pytest.mark.parametrize(("nudge", "last"), [(-1, "2.00000000000000"), (1, "2.00000000000001")])
def test_rounding_next_to_a_tie(nudge, last):
    a = mp.mpf("2.000000000000005") + nudge * mp.mpf("1e-40")
    assert eb.beta_from_mode(1, between=(0.5, 1), mass=mp.nstr(1 - 2**-a, 70)).a == Decimal(last)


def test_a_tie_is_undecided():
    a = Fraction("2.000000000000005")
    with pytest.raises(eb.Undecided, match="could not be rounded"):
        eb.beta_from_mean(0.5, between=(0, 0.2), mass=eb.beta(a, a).cdf(0.2))


def test_a_mass_at_the_peak_is_not_called_impossible():
    """The mass is q - q² for q = 0.9^b, and so peaks at 1/4."""
    with pytest.raises(eb.Undecided, match="too near a peak"):
        eb.beta_from_mode(0, between=(0.1, 0.19), mass=0.25)


@pytest.mark.parametrize(
    ("kind", "centre", "options", "message"),
    [
        ("mode", 0.9, {"between": (0.75, 1), "mass": 0.2}, "above 0.25 and below 1,"),
        ("mode", 0.9, {"between": (0.75, 1), "mass": 0.25}, "above 0.25 and below 1,"),
        ("mode", 0, {"between": (0.1, 0.19), "mass": 0.3}, "above 0 and below 0.25,"),
        ("mean", 0.1, {"between": (0, 0.1), "mass": 0.5}, "above 0.5 and below 0.9,"),
        ("mean", 0.5, {"between": (0.5, 1), "mass": 0.5}, "every beta with mean=1/2 has mass 1/2"),
        ("mode", 0.3, {"between": (0, 1), "mass": 0.5}, "every beta with mode=3/10 has mass 1 "),
        ("mode", 0.3, {"between": (0.1, 0.5), "mass": 1}, "mass=1.*strictly between"),
        ("mode", 0.3, {"between": (0.1, 0.5), "mass": 80}, "mass=80.*80%"),
        ("mode", 0.3, {"between": (10, 50), "mass": 0.8}, "lo=10.*10%"),
        ("mode", 0.3, {"between": (0.5, 0.5), "mass": 0.8}, "lo must be below hi"),
        ("mode", 0.3, {"between": 0.5, "mass": 0.8}, "must be a pair"),
        ("mode", 0.3, {"between": "01", "mass": 0.8}, "must be a pair"),
        ("mode", 0.3, {"between": (0.1, 0.5)}, "go together"),
        ("mean", 0.3, {"std": 0.1, "mass": 0.8}, "go together"),
        ("mean", 0.3, {"std": 0.1, "between": (0.1, 0.5), "mass": 0.8}, "exactly one of.*got std and between"),
        ("mode", 0.3, {}, "exactly one of concentration, between"),
    ],
)
def test_impossible_requests_say_what_is_possible(kind, centre, options, message):
    with pytest.raises(eb.InvalidInput, match=message):
        FIT[kind](centre, **options)


def test_symbols_are_refused():
    with pytest.raises(eb.NoClosedForm, match="mode=w must be a number"):
        eb.beta_from_mode(sympy.Symbol("w"), between=(0.1, 0.5), mass=0.8)


@pytest.mark.parametrize("digits", [25, 200])
def test_ranges_past_the_limits_are_refused(digits):
    with pytest.raises(eb.TooLarge, match="less extreme range"):
        eb.beta_from_mean(0.5, between=(0.4, Fraction(1, 2) + Fraction(1, 10**digits)), mass=0.9)


def test_none_is_an_open_end():
    assert eb.beta_from_mean("2/3", between=(0.5, None), mass=0.75) == eb.beta(2, 1)
    assert eb.beta_from_mean("1/3", between=(None, 0.5), mass=0.75) == eb.beta(1, 2)
