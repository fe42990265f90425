import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbeta as eb
from exactbeta import theta
from tests import oracle
from tests.oracle import close, mp, number
from tests.priors import PRIORS, recipes


def assert_highest_density(distribution, reference, mass):
    """The definition: the region holds the mass, and nothing left out is denser than anything in it."""
    region = [(number(lo), number(hi)) for lo, hi in distribution.hdr(mass)]
    nudge = mp.mpf("1e-48")
    held = sum(reference.mass(lo - nudge, hi + nudge) for lo, hi in region)
    if all(lo == hi for lo, hi in region):
        lightest = min(reference.pmf(lo) for lo, _ in region)
        assert held - lightest < number(mass) <= held + nudge
        assert all(
            reference.pmf(x) <= lightest + nudge
            for _, x in reference.atoms
            if all(abs(x - lo) > nudge for lo, _ in region)
        )
        return
    assert close(mass, held, 20)
    beside = [end + side * mp.mpf("1e-25") for span in region for end in span for side in (-1, 1)]
    heights = {True: [], False: []}
    for x in [*beside, *((k + mp.mpf(1) / 3) / 200 for k in range(200))]:
        heights[any(lo <= x <= hi for lo, hi in region)].append(reference.pdf(x))
    assert max(heights[False]) <= min(heights[True]) * (1 + mp.mpf("1e-18"))


@pytest.mark.parametrize("name", PRIORS)
@pytest.mark.parametrize(("heads", "tails", "mass"), [(0, 0, "0.9"), (3, 5, "0.61"), (12, 0, "0.97")])
def test_every_kind_of_prior(name, heads, tails, mass):
    posterior = eb.infer(PRIORS[name](), heads=heads, tails=tails).posterior
    assert_highest_density(posterior, PRIORS[name](oracle).posterior(heads, tails), mass)


@settings(max_examples=40)
@given(recipes, st.sampled_from(["0.031", "0.53", "0.947"]))
def test_random_priors(recipe, mass):
    assert_highest_density(recipe(eb), recipe(oracle), mass)


@pytest.mark.parametrize(
    "shapes", [(13, 33), (5, 99997), (1.001, 3), (11, 1), (0.2, 0.6), (0.5, 7), (40, 40), (1.5, 1.2)]
)
def test_every_shape_of_beta(shapes):
    assert close(
        0.95, sum(mp.betainc(*map(number, (*shapes, *span)), regularized=True) for span in eb.beta(*shapes).hdr())
    )
    if min(shapes) > 1:
        lo, hi = eb.beta(*shapes).hdi()
        assert close(1, oracle.beta(*shapes).pdf(lo) / oracle.beta(*shapes).pdf(hi))


def test_published_values():
    lo, hi = eb.beta(6, 14).hdi(0.95)  # Kruschke's chapter 6, recomputed to 25 digits
    assert (lo.digits(25), hi.digits(25)) == (
        Decimal("0.1142338767992271045598043"),
        Decimal("0.4967143810550467010486647"),
    )
    (zero, left), (right, one) = eb.beta(0.5, 0.5).hdr(0.95)
    assert (zero, one) == (0, 1) and close(left, mp.sin(mp.pi * 95 / 400) ** 2) and close(1 - right, number(left))


def test_an_end_within_1e_90_of_one():
    lo, hi = eb.infer(eb.beta(0.01, 0.01), heads=4, trials=5).posterior.hdi()
    x, gap = number(lo), number(1 - hi)
    assert gap < 1e-90 and close(1, x ** number("3.01") * ((1 - x) / gap) ** number("0.01"))


def test_a_billion_flips():
    """Both routes, the quick one for a plain beta and the general one, give the same digits."""
    plain = eb.beta(3 * 10**8, 7 * 10**8)
    ends = [[end.digits(20) for end in d.hdi()] for d in (plain, plain.truncate(0.1, 0.9))]
    lo, hi = (mp.mpf(str(end)) for end in ends[0])
    assert ends[0] == ends[1] and close(
        1, (hi - lo) / mp.sqrt(mp.mpf("2.1e-10")) / (2 * mp.sqrt(2) * mp.erfinv(0.95)), 7
    )


def test_a_narrow_peak_that_a_grid_would_miss():
    d = eb.mixture([(1000, eb.beta(2, 2)), (1, eb.beta(1234567 * 10**3, 8765433 * 10**3))])
    narrow, _ = d.hdr(0.5)
    assert narrow[0] < d.mode() < narrow[1] < narrow[0] + 1e-4 and abs(d.mode() - 0.1234567) < 1e-8


def test_a_narrow_peak_on_a_flat_floor():
    lo, hi = eb.mixture([(1, eb.beta(1, 1)), (4, eb.beta(3000, 7000))]).hdi(0.95)
    x, y = number(lo), number(hi)
    assert close(0.75, y - x) and close(1, (x / y) ** 2999 * ((1 - x) / (1 - y)) ** 6999)


def test_a_narrow_peak_on_steps():
    """The far slopes of the peak, 1e-1000 high, decide which part of the step is densest."""
    steps = eb.piecewise({(0, 0.5): 2, (0.5, 1): 1})
    lo, hi = eb.mixture([(1, eb.beta(3000, 7000)), (1, steps)]).hdi(0.8)
    x, y = number(lo), number(hi)
    assert hi == 0.5 and close(0.45, y - x) and x**2999 * (1 - x) ** 6999 < y**2999 * (1 - y) ** 6999
    assert close(eb.mixture([(1, eb.beta(3, 10**6)), (1, eb.beta(1, 1).truncate(0, 0.25))]).hdi()[1], number("0.225"))


def test_flat_parts():
    assert eb.beta(1, 1).hdi(0.9) == eb.mixture([(1, eb.beta(1, 2)), (1, eb.beta(2, 1))]).hdi(0.9) == (0.05, 0.95)
    assert eb.piecewise({(0, 0.5): 3, (0.5, 1): 1}).hdi(0.9) == (0, 0.8)
    assert eb.piecewise({(0, 0.5): 3, (0.5, 1): 1}).hdi(0.75) == (0, 0.5)
    assert eb.piecewise({(0, 0.25): 4 * theta, (0.25, 0.75): 1, (0.75, 1): 4 - 4 * theta}).hdi(0.5) == (0.3125, 0.6875)


def test_a_mass_that_ends_exactly_at_a_jump_or_a_corner():
    sloped = eb.mixture([(95, eb.beta(2, 3).truncate(0.2, 0.5)), (5, eb.beta(2, 3).truncate(0.6, 1))])
    assert sloped.hdi() == (0.2, 0.5)
    assert eb.piecewise({(0, 0.5): theta / 2, (0.5, 1): theta}).hdi("6/7") == (0.5, 1)
    assert eb.piecewise({(0, 0.5): theta, (0.5, 1): 3 * theta - 1}).hdi("5/6") == (0.5, 1)


def test_atoms():
    assert eb.discrete({Fraction(k, 10): 1 for k in range(11)}).hdr(0.25) == ((0.4, 0.4), (0.5, 0.5), (0.6, 0.6))
    assert eb.mixture([(1, eb.point(0.1)), (1, eb.beta(2, 1))]).hdr(0.875) == ((0.1, 0.1), (0.5, 1))
    assert eb.point(0.3).hdi() == (0.3, 0.3)


def test_the_probability_of_the_hdi_is_exactly_its_mass():
    d = eb.beta(2, 3)
    assert pytest.approx(0.95) == d.prob(*d.hdi(0.95)) == Fraction(19, 20)


def test_hdi_points_to_hdr():
    with pytest.raises(eb.InvalidInput, match="hdr"):
        eb.beta(0.5, 0.5).hdi()


def test_modes():
    assert [eb.beta(*shapes).mode() for shapes in [(60, 44), (1, 3), (2, 1), (0.5, 2)]] == [Fraction(59, 102), 0, 1, 0]
    assert [PRIORS[name]().mode() for name in ("discrete", "triangle", "truncated", "nested")] == [0.5, 0.5, 0.2, 0.5]
    assert close(PRIORS["polynomial"]().mode(), 1 / mp.sqrt(3))
    assert eb.piecewise({(0, 1): 1 - (2 * theta - 1) ** 4}).mode() == 0.5
    reference = PRIORS["mixture"](oracle)
    assert close(PRIORS["mixture"]().mode(), mp.findroot(lambda x: mp.diff(reference.pdf, x), (0.08, 0.081)), 20)


@pytest.mark.parametrize(
    "d",
    [
        eb.beta(1, 1),
        eb.beta(0.5, 0.5),
        eb.discrete({0: 1, 1: 1}),
        eb.mixture([(1, eb.beta(2.5, 30)), (1, eb.beta(30, 2.5))]),
    ],
    ids=repr,
)
def test_a_mode_that_is_not_unique(d):
    with pytest.raises(eb.InvalidInput, match="not unique"):
        d.mode()


def spiked(*atoms, slab=(90, 10)):
    rest = 1 - sum(Fraction(mass) for _, mass in atoms)
    return eb.mixture([*((mass, eb.point(x)) for x, mass in atoms), (rest, eb.beta(*slab))])


def test_a_negligible_spike_is_left_out():
    d = eb.infer(eb.mixture([(1, eb.point(0.5)), (1, eb.beta(1, 1))]), heads=900, tails=100).posterior
    assert d.mode() == Fraction(9, 10) and eb.rope_decision(d, 0.45, 0.55) == "reject"
    assert [end.digits(20) for end in d.hdi()] == [end.digits(20) for end in eb.beta(901, 101).hdi()]


def test_atoms_that_stand_alone_are_left_out_lightest_first():
    d = spiked((0.1, "0.01"), (0.2, "0.045"), (0.3, "0.02"), (0.9, "0.001"))
    atom, (lo, hi) = d.hdr()
    assert atom == (0.2, 0.2) and d.mode() == 0.2 and d.prob(lo, hi) == Fraction("0.905")
    assert close(Fraction(904, 924), mp.betainc(90, 10, number(lo), number(hi), regularized=True))
    assert spiked((0.2, "0.04"), (0.9, "0.001")).mode() == 0.9


def test_an_atom_stays_where_the_density_would_spread_over_it():
    d = spiked((0.83, "0.04"))
    atom, interval = d.hdr()
    assert atom == (0.83, 0.83) and d.prob(*interval) == 0.91


def test_a_run_of_atoms_is_one_interval():
    grid = eb.discrete({Fraction(k, 999): 1 for k in range(1000)})
    assert eb.infer(grid, "HHH").posterior.hdi() == (Fraction(473, 999), 1)
    for apart in (eb.discrete({0.1: 49, 0.5: 2, 0.9: 49}), spiked((0.1, "0.48"), (0.2, "0.48"))):
        with pytest.raises(eb.InvalidInput, match="2 pieces"):
            apart.hdi()


@pytest.mark.parametrize(("heads", "tails"), [(0, 0), (3, 9), (9, 3), (6, 6), (0, 4), (4, 0)])
def test_the_ends_of_an_hdi_know_their_mass(prior, heads, tails):
    d, again = (eb.infer(prior, heads=heads, tails=tails).posterior for _ in range(2))
    regions = {mass: d.hdr(mass) for mass in (0.5, 0.9)}
    for mass, region in regions.items():
        held = [again.prob(*interval) for interval in pickle.loads(pickle.dumps(region))]
        assert float(sum(held)) >= mass
        if len(held) == 1 and not d.measure.atoms:
            assert held[0] == mass
