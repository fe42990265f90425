"""Pictures of several inferences, and the options for other books' notation."""

import datetime
import io
import pickle

import numpy as np
import pytest
import sympy
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.text import Text
from scipy import stats

import exactbeta as eb
from exactbeta.plots import render
from tests.plots.test_subjects import MAIN, assert_legible, curve, words
from tests.priors import PRIORS

SHAPES = {"flat": (1, 1), "sceptic": (30, 30), "keen": (8, 2)}
THREE = eb.infer_each({name: eb.beta(*shapes) for name, shapes in SHAPES.items()}, heads=10, tails=30)
NAMES = ["costs $5 or $6", r"_\frac{$ $", "long " * 200 + "A", "long " * 200 + "B", "W" * 80]


@pytest.fixture(autouse=True)
def _closed_figures():
    yield
    pyplot.close("all")


def texts(artists):
    return [artist.get_text() for artist in artists]


def bars(ax):
    (region,) = (each for each in ax.collections if each.get_gid() == "region")
    return np.array(region.get_segments())


def rows(count):
    return eb.infer_each(eb.beta(1, 1), heads=[7 * i % 40 + 1 for i in range(count)], trials=100)


def test_small_multiples_share_their_scales_and_one_legend():
    axes = eb.plot(THREE)
    assert [ax.get_title() for ax in axes] == list(SHAPES)
    for ax, (a, b) in zip(axes, SHAPES.values(), strict=True):
        for index, shapes in enumerate([(a, b), (11, 31), (a + 10, b + 30)]):
            x, y = curve(ax, index)
            np.testing.assert_allclose(y, stats.beta(*shapes).pdf(x), rtol=1e-3, atol=1e-200)
            assert y.max() < ax.get_ylim()[1]
        assert axes[0].get_shared_y_axes().joined(axes[0], ax) and ax.get_legend() is None
    (legend,) = axes[0].figure.legends
    assert texts(legend.get_texts()) == ["prior", "likelihood (scaled)", "posterior", "95% HDI"]
    assert_legible(axes)


def test_the_users_grid_gets_one_scale_and_the_options():
    grid = pyplot.subplots(2, 2, figsize=(9, 7), layout="constrained")[1]
    axes = eb.plot(THREE, ax=grid, xlim=(0.1, 0.9), color="red", label="$a", shade=(0.4, None), mass=None)
    assert list(axes) == list(grid.flat[:3])
    assert {(ax.get_xlim(), ax.get_ylim()) for ax in axes} == {((0.1, 0.9), axes[0].get_ylim())}
    assert f"P(θ ≥ 0.4) ≈ {stats.beta(40, 60).sf(0.4):.3f}" in words(axes[1])
    assert to_hex(axes[0].lines[2].get_color()) == "#ff0000"
    assert axes[0].figure.legends[0].get_title().get_text() == "$a"
    assert_legible(axes)


@pytest.mark.parametrize("flips", ["H", "HTTH", "HTT" * 5])
def test_a_run_of_every_prior(prior, flips):
    assert_legible(eb.plot(eb.infer_running(prior, flips), rope=(0.45, 0.55)))


@pytest.mark.parametrize("count", [12, 13])
def test_every_kind_of_prior_side_by_side(count):
    priors = {name: build() for name, build in list(PRIORS.items())[-count:]}
    axes = eb.plot(eb.infer_each(priors, "HTTTHH"))
    assert np.size(axes) == (12 if count == 12 else 1)
    assert_legible(axes)


@pytest.mark.parametrize("more", [0, 10])
def test_names_stay_text_and_long_ones_stay_distinct(more):
    axes = np.ravel(eb.plot(eb.infer_each(eb.beta(1, 1), heads=dict.fromkeys([*NAMES, *range(more)], 3), trials=9)))
    axes[0].figure.savefig(io.BytesIO())
    shown = texts(axes[0].get_yticklabels()) if more else [ax.get_title() for ax in axes]
    assert shown[:2] == NAMES[:2] and shown[2].endswith("A") and shown[3].endswith("B")
    assert axes[0].get_position().width > (0.5 if more else 0.25)
    assert_legible(axes)


def test_each_row_has_its_hdi_its_mean_and_its_probability():
    inferences = rows(20)
    ax = eb.plot(inferences, mass=0.8, shade=(0.2, None))
    law = stats.beta(*np.array([(each.heads + 1, each.tails + 1) for each in inferences.values()]).T)
    lo, hi = bars(ax)[:, :, 0].T
    np.testing.assert_allclose(law.cdf(hi) - law.cdf(lo), 0.8)
    np.testing.assert_allclose(law.pdf(lo), law.pdf(hi))
    np.testing.assert_allclose(ax.lines[0].get_xdata(), law.mean())
    assert texts(ax.get_yticklabels()) == list(map(str, range(20)))
    assert texts(ax.child_axes[0].get_yticklabels())[3] == f"{law.sf(0.2)[3]:#.3g}"
    assert texts(ax.get_legend().get_texts()) == ["80% HDI", "posterior mean", "θ ≥ 0.2"]
    assert_legible(ax)


def test_a_thousand_rows_are_ranked_and_named_rightly():
    inferences = rows(1000)
    ax = eb.plot(inferences)
    means = ax.lines[0].get_xdata()
    assert len(bars(ax)) == 1000 and (np.diff(means) <= 0).all()
    assert 10 < len(ax.get_yticks()) < 40
    for row, name in zip(ax.get_yticks(), texts(ax.get_yticklabels()), strict=True):
        assert means[row - 1] == pytest.approx((inferences[int(name)].heads + 1) / 102)
    assert_legible(ax)


def test_dates_keep_their_order():
    heads = {datetime.date(2020, 1, 1) + datetime.timedelta(i): i % 7 for i in range(60)}
    ax = eb.plot(eb.infer_each(eb.beta(1, 1), heads=heads, trials=8), mass=None)
    np.testing.assert_allclose(ax.lines[0].get_xdata(), (np.arange(60) % 7 + 1) / 10)


def test_a_run_goes_across_the_page_in_order():
    flips = np.arange(80) % 3 == 0
    ax = eb.plot(eb.infer_running(eb.beta(2, 2), flips), interval="equal")
    law = stats.beta(2 + flips.cumsum(), 2 + (~flips).cumsum())
    np.testing.assert_allclose(ax.lines[0].get_xydata().T, [np.arange(1, 81), law.mean()])
    np.testing.assert_allclose(bars(ax)[:, :, 1].T, law.interval(0.95))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("flips", "θ")


def test_one_axes_gets_intervals():
    ax = pyplot.subplots()[1]
    assert eb.plot(THREE, ax=ax) is ax and len(bars(ax)) == 3
    assert_legible(ax)


def colors(ax, linestyle):
    return [to_hex(line.get_color()) for line in ax.lines if line.get_linestyle() == linestyle]


def test_overlaid_priors_take_their_posteriors_colours_and_share_a_likelihood():
    ax = eb.plot(THREE, overlay=True)
    assert colors(ax, "--") == colors(ax, "-") and len(set(colors(ax, "-"))) == 3
    assert len(colors(ax, ":")) == 1
    assert texts(ax.get_legend().get_texts()) == ["prior", "likelihood (scaled)", "posterior"]
    assert_legible(ax)


def test_overlaid_likelihoods_take_their_posteriors_colours_and_share_a_prior():
    ax = pickle.loads(pickle.dumps(eb.plot(MAIN, overlay=True)))
    eb.plot(eb.infer(eb.beta(3, 3), "HHT"), ax=ax)
    assert colors(ax, ":") == colors(ax, "-") and len(colors(ax, "--")) == 1
    assert_legible(ax)


@pytest.mark.parametrize(
    "subject",
    [
        MAIN,
        THREE,
        rows(13),
        eb.infer(eb.beta(1, 1), heads=51_500, tails=48_500),
        PRIORS["polynomial"](),
        MAIN.posterior.predictive(5),
        eb.difference(eb.beta(2, 3), eb.beta(3, 2)),
    ],
    ids=lambda subject: type(subject).__name__,
)
def test_another_symbol_leaves_no_theta(subject):
    figure = np.ravel(eb.plot(subject, symbol="pi", shade=(0.5, None), rope=(0.4, 0.6)))[0].figure
    written = " ".join(texts(figure.findobj(Text)))
    assert "π" in written and "θ" not in written and "theta" not in written


def test_the_equal_tailed_interval():
    ax = eb.plot(MAIN, interval="equal", mass=0.9)[2]
    np.testing.assert_allclose(bars(ax)[0, :, 0], stats.beta(13, 33).interval(0.9))
    assert "90% equal-tailed" in words(ax)


def test_a_file_takes_the_symbol_and_the_interval():
    drawing = render(MAIN, "coin.svg", 0.95, symbol="p_1", interval="equal").decode()
    assert "P(p₁|D)" in drawing and "95% equal-tailed" in drawing and "θ" not in drawing


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        (THREE, {"ax": [1, 2]}, "one matplotlib Axes or 3"),
        (THREE, {"overlay": True, "color": "red"}, "color"),
        (rows(11), {"overlay": True}, "10 colours for 11"),
        (THREE, {"rope": (45, 55)}, "in rope"),
        (eb.infer_each(eb.beta(sympy.Symbol("a"), 1), heads=[1, 2], tails=1), {}, "symbolic in a"),
        (MAIN, {"symbol": "rate"}, "symbol='rate'"),
        (MAIN, {"interval": "wide"}, "interval='wide'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_opens_no_figure(subject, options, message):
    with pytest.raises(eb.ExactBetaError, match=message):
        eb.plot(subject, **options)
    assert not pyplot.get_fignums()
