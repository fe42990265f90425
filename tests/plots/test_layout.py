"""Pictures: their views, their poles, and several subjects in one Axes."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from scipy import stats

import exactbeta as eb
from tests.plots.test_subjects import JEFFREYS, MAIN, assert_legible, curve, stems, words
from tests.priors import PRIORS


@pytest.fixture(autouse=True)
def _closed_figures():
    yield
    pyplot.close("all")


def together(*subjects, **options):
    ax = pyplot.subplots(figsize=(7, 4))[1]
    for subject in subjects:
        eb.plot(subject, ax=ax, **options)
    assert_legible(ax)
    return ax


def share_of_height(ax, y):
    return y / np.diff(ax.get_ylim())[0]


def arrowheads(ax):
    return [x for each in ax.collections if each.get_gid() == "pole" for x, y in each.get_offsets() if y]


@pytest.mark.parametrize(
    ("prior", "heads", "tails"),
    [(eb.beta(100, 100), 900, 100), (eb.beta(10**5, 10**5), 9 * 10**4, 10**4), (eb.beta(10**6, 10**6), 7, 3)],
)
def test_a_compromise_is_seen_on_the_whole_range(prior, heads, tails):
    axes = eb.plot(eb.infer(prior, heads=heads, tails=tails))
    assert {(ax.get_xlim(), ax.get_xlabel()) for ax in axes} == {((0, 1), "θ")}


def test_three_spikes_that_are_close_share_a_zoom():
    axes = eb.plot(eb.infer(eb.beta(20_000, 20_000), heads=11_000, tails=9000))
    ((lo, hi),) = {ax.get_xlim() for ax in axes}
    assert 0.47 < lo < 0.49 and 0.56 < hi < 0.58
    assert {ax.get_xlabel() for ax in axes} == {"θ (zoomed in)"}


@pytest.mark.parametrize("rope", [None, (0.49, 0.51), (0.47, 0.48)])
def test_a_zoom_is_shared_and_is_marked_on_the_prior(rope):
    top, middle, bottom = axes = eb.plot(eb.infer(eb.beta(1, 1), heads=51_500, tails=48_500), rope=rope)
    (strip,) = top.patches
    assert top.get_xlim() == (0, 1)
    assert middle.get_xlim() == bottom.get_xlim() == pytest.approx(tuple(strip.get_bbox().intervalx))
    assert middle.get_xlabel() == bottom.get_xlabel() == "θ (zoomed in on the grey strip)"
    assert_legible(axes)


def test_distributions_share_an_axes_and_labels_follow_the_view():
    ax = eb.plot(eb.beta(1200, 8800), label=r"$\old{")
    eb.plot(eb.beta(1500, 8500), ax=ax, label="_new")
    assert ax.get_xlim()[0] < 0.11 < 0.16 < ax.get_xlim()[1] < 0.2
    assert ax.lines[0].get_color() != ax.lines[1].get_color()
    assert {r"$\old{", "_new"} < set(words(ax))
    assert_legible(ax)
    ax.set_xlim(0, 1)
    assert_legible(ax)


@pytest.mark.parametrize("layout", [{"nrows": 3, "figsize": (6, 8)}, {"ncols": 3, "figsize": (10, 3)}])
def test_the_users_own_axes(layout):
    axes = pyplot.subplots(**layout, layout="constrained")[1]
    assert list(eb.plot(MAIN, ax=axes)) == list(axes)
    assert len(pyplot.get_fignums()) == 1
    assert_legible(axes)


def test_small_axes_get_smaller_text():
    axes = pyplot.subplots(3)[1]
    assert_legible(eb.plot(eb.infer(JEFFREYS, heads=3, tails=10**5), ax=axes, shade=(3e-5, None)))


def test_the_bars_of_predictives_stand_side_by_side():
    shapes = (3, 7), (7, 3), (5, 5)
    ax = together(*(eb.beta(*each).predictive(20) for each in shapes))
    assert len({to_hex(bars[0].get_facecolor()) for bars in ax.containers}) == 3
    for bars, each in zip(ax.containers, shapes, strict=True):
        counts = np.round([bar.get_center()[0] for bar in bars])
        np.testing.assert_allclose([bar.get_height() for bar in bars], stats.betabinom(20, *each).pmf(counts))
    edges = np.array(sorted(tuple(bar.get_bbox().intervalx) for bar in ax.patches))
    assert (edges[1:, 0] - edges[:-1, 1]).min() > -1e-12


def test_thin_bars_show_through_each_other():
    ax = together(eb.beta(30, 70).predictive(200), eb.beta(40, 60).predictive(150))
    assert len({bar.get_facecolor() for bar in ax.patches}) == 2
    assert all(bar.get_alpha() < 1 for bar in ax.patches)
    assert ax.get_xlabel() == "K, the number of heads"


@pytest.mark.parametrize("build", [lambda d: d.predictive(10**4), lambda d: eb.difference(d, eb.beta(10, 90))])
def test_other_curves_get_their_own_colours_too(build):
    ax = together(build(eb.beta(20, 80)), build(eb.beta(60, 40)))
    assert ax.lines[0].get_color() != ax.lines[1].get_color()


@pytest.mark.parametrize(("count", "share"), [(3, 0.6), (5, 0.6), (10, 0.4)])
def test_many_distributions_leave_room_for_their_curves(count, share):
    subjects = [eb.beta(10 + 8 * i, 100 - 8 * i) for i in range(count)]
    ax = together(*subjects)
    assert len({line.get_color() for line in ax.lines}) == count
    assert share_of_height(ax, max(line.get_ydata().max() for line in ax.lines)) >= share
    bars = [each for each in ax.collections if each.get_gid() == "region"]
    levels = [bar.get_transform().transform(bar.get_segments()[0])[0, 1] for bar in bars]
    assert len(levels) == count and min(levels) > ax.bbox.y0
    assert all(abs(one - other) > 3 for one, other in combinations(levels, 2))
    assert words(ax) == ["beta({},{}), 95% HDI [{:#.3g}, {:#.3g}]".format(d.a, d.b, *d.hdi(0.95)) for d in subjects]


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 2, 1)])
def test_atoms_and_densities_have_two_axes_in_any_order(order):
    subjects = eb.discrete({0.25: 1, 0.5: 2, 0.75: 1}), eb.beta(130, 330), PRIORS["spike and slab"]()
    ax = together(*(subjects[i] for i in order))
    (right,) = ax.child_axes
    for line in (line for line in ax.lines if line.get_linestyle() == "None"):
        drawn = line.get_transform().transform(line.get_xydata())[:, 1]
        np.testing.assert_allclose(drawn, right.transData.transform(line.get_xydata())[:, 1])
        assert drawn.max() - ax.transData.transform((0, 0))[1] > 0.4 * ax.bbox.height


def test_a_cleared_axes_starts_afresh_and_a_pickled_one_goes_on():
    ax = together(eb.point(0.25))
    copy = eb.plot(eb.beta(2, 2), ax=pickle.loads(pickle.dumps(ax)), mass=None)
    assert {"point mass at 1/4", "beta(2,2)"} < set(words(copy)) and stems(copy) == {0.25: 1}
    ax.clear()
    assert words(eb.plot(eb.beta(2, 2), ax=ax, mass=None)) == ["beta(2,2)"]
    assert to_hex(ax.lines[0].get_color()) == "#87ceeb"


@pytest.mark.parametrize(
    ("subject", "poles"),
    [
        (JEFFREYS, [0, 1]),
        (eb.beta(0.99, 2), [0]),
        (eb.difference(JEFFREYS, JEFFREYS), [0]),
        (eb.difference(eb.beta(0.7, 0.7), eb.beta(0.7, 0.7)), []),
        (eb.difference(eb.beta(0.4, 2), eb.beta(2, 0.4)), [-1]),
        (eb.difference(JEFFREYS, eb.point(0.25)), [-0.25, 0.75]),
        (eb.ratio(eb.beta(0.5, 10.5), eb.beta(0.5, 10.5)), [0]),
        (eb.ratio(JEFFREYS, JEFFREYS), [0, 1]),
        (eb.ratio(eb.discrete({0: 1, 0.5: 1}), eb.beta(2, 0.5)), [0.5]),
    ],
    ids=str,
)
def test_every_pole_and_nothing_else_is_marked_as_infinite(subject, poles):
    ax = together(subject, mass=None)
    assert arrowheads(ax) == poles
    assert ("∞" in words(ax)) == bool(poles)


def test_the_towering_ends_of_a_predictive_are_cut_off_but_not_called_infinite():
    ax = together(JEFFREYS.predictive(10**4), mass=None)
    assert arrowheads(ax) == [0, 10**4]
    assert words(ax) == ["θ ~ beta(1/2,1/2)"]


def test_a_pole_stops_below_the_legend():
    ax = eb.plot(eb.infer(JEFFREYS, heads=0, tails=10), overlay=True)
    assert_legible(ax)
    prior, _, posterior = ax.lines
    assert max(prior.get_clip_box().y1, posterior.get_clip_box().y1) < ax.get_legend().get_window_extent().y0


@pytest.mark.parametrize("kind", [eb.difference, eb.ratio])
@pytest.mark.parametrize("options", [{"rope": (0.95, 1.05)}, {"rope": (-0.01, 0.01)}, {"xlim": (0, 1)}])
def test_the_curve_of_a_contrast_spans_the_view(kind, options):
    ax = eb.plot(kind(eb.beta(2000, 8000), eb.beta(1000, 9000)), mass=None, **options)
    x, _ = curve(ax)
    assert x[0] <= ax.get_xlim()[0] and ax.get_xlim()[1] <= x[-1]


def test_a_long_tail_is_true_in_a_wider_view():
    x, y = curve(eb.plot(eb.ratio(eb.beta(1, 1), eb.beta(1, 1)), xlim=(0, 100)))
    np.testing.assert_allclose(np.interp([20, 50, 99], x, y), 0.5 / np.square([20, 50, 99]), rtol=5e-3)


@pytest.mark.parametrize(
    ("distribution", "name"),
    [
        (PRIORS["triangle"](), "piecewise, in 2 pieces"),
        (PRIORS["nested"](), "mixture of 6 components"),
        (PRIORS["polynomial"](), "polynomial on [0.1, 0.9]"),
        (PRIORS["spike and slab"](), "0.5 δ(0.5) + 0.5 beta(1,1)"),
        (eb.infer(PRIORS["spike and slab"](), heads=200, tails=50).posterior, "nearly beta(201,51)"),
        (eb.mixture([(3, eb.beta(2, 8)), (7, eb.beta(8, 2))]), "0.3 beta(2,8) + 0.7 beta(8,2)"),
        (eb.mixture([(1, eb.beta("1/3", 1)), (2, eb.point("1/4"))]), "0.333 beta(1/3,1) + 0.667 δ(0.25)"),
        (eb.beta(2, 3).truncate(0.1, 0.9), "beta(2,3) on [0.1, 0.9]"),
        (eb.beta(3.5, 8.2), "beta(3.5,8.2)"),
        (eb.beta("1/3", 0.7), "beta(1/3,7/10)"),
        (eb.beta(10**6 + 0.5, 10**16), "beta(1000000.5,10000000000000000)"),
        (eb.discrete({0.2: 0.1, 0.5: 0.25, 0.8: 0.65}), "3 points"),
        (eb.point("1/3"), "point mass at 1/3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_distribution_is_named_as_in_a_book(distribution, name):
    assert words(eb.plot(distribution, mass=None))[0] == name


@pytest.mark.parametrize("width", np.arange(3, 7.1, 0.5))
@pytest.mark.parametrize("xlim", [(-0.03, 0.09), (-0.06, 0.12)])
def test_a_regions_name_never_moves_the_labels_of_its_ends(width, xlim):
    contrast = eb.difference(eb.beta(130, 870), eb.beta(100, 900))
    ax = eb.plot(contrast, ax=pyplot.subplots(figsize=(width, 3))[1], xlim=xlim)
    lo, name, hi = ax.texts[:3]
    for end in (lo, hi):
        assert end.get_position()[0] == pytest.approx(float(end.get_text()), abs=1e-4)
        assert not name.get_window_extent().overlaps(end.get_window_extent())
    assert name.get_text() in ("95%", "95% equal-tailed")


def test_a_rope_may_stick_out_of_the_range():
    assert "ROPE: P(-0.1 ≤ θ ≤ 0.1) = 1/10 = 0.1" in words(eb.plot(eb.beta(1, 1), rope=(-0.1, 0.1)))
