"""Pictures, judged by their line data and their text."""

import io
import math
import pickle
from fractions import Fraction
from itertools import combinations

import matplotlib
import mpmath
import numpy as np
import pytest
import sympy
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.path import Path
from scipy import integrate, stats

import exactbeta as eb
from tests.priors import PRIORS

JEFFREYS = eb.beta(0.5, 0.5)
MAIN = eb.infer(eb.beta(3, 3), heads=10, tails=30)


@pytest.fixture(autouse=True)
def _closed_figures():
    yield
    pyplot.close("all")


def words(ax):
    return [text.get_text() for text in ax.texts]


def curve(ax, index=0):
    return [line for line in ax.lines if line.get_linestyle() != "None"][index].get_data()


def stems(ax):
    return {x: y for line in ax.lines if line.get_linestyle() == "None" for x, y in line.get_xydata()}


def area(ax, index=0):
    x, y = curve(ax, index)
    return np.trapezoid(y, x)


def assert_legible(axes):
    """All data are finite, and all text is inside the figure, off the curves and off other text."""
    axes = np.atleast_1d(axes)
    figure = axes[0].figure
    figure.draw_without_rendering()
    for ax in axes:
        legend = ax.get_legend().get_texts() if ax.get_legend() else []
        boxes = {text: text.get_window_extent() for text in [*ax.texts, *legend]}
        whole = ax.get_tightbbox()
        assert figure.bbox.contains(*whole.min) and figure.bbox.contains(*whole.max)
        for (one, first), (other, second) in combinations(boxes.items(), 2):
            assert not first.overlaps(second), (one, other)
        for line in ax.lines:
            assert np.isfinite(line.get_xydata()).all()
            path = line.get_transform().transform_path(line.get_path())
            if line.get_clip_on():  # what is above the clip box is not drawn
                path = Path(np.minimum(path.vertices, [np.inf, line.get_clip_box().y1]))
            for text, box in boxes.items():
                if line.get_linestyle() == "None":
                    assert not box.padded(3).count_contains(path.vertices), text
                else:
                    assert not path.intersects_bbox(box, filled=False), text
        for bar in ax.patches:
            assert not any(box.overlaps(bar.get_window_extent()) for box in boxes.values())


def test_the_three_panels_of_the_textbook():
    settings = dict(matplotlib.rcParams)
    axes = eb.plot(MAIN)
    assert [ax.get_title() for ax in axes] == ["Prior", "Likelihood", "Posterior"]
    assert [ax.get_ylabel() for ax in axes] == ["P(θ)", "P(D|θ)", "P(θ|D)"]
    assert [words(ax) for ax in axes[:2]] == [["beta(3,3)"], ["D = 10H,30T"]]
    assert {"beta(13,33)", "P(D) = 2/63272047839 ≈ 3.161e-11", "95% HDI", "0.158", "0.413"} == set(words(axes[2]))
    for ax, expected in zip(
        axes, [stats.beta(3, 3).pdf, lambda x: x**10 * (1 - x) ** 30, stats.beta(13, 33).pdf], strict=True
    ):
        x, y = curve(ax)
        np.testing.assert_allclose(y, expected(x), rtol=1e-11, atol=1e-200)
        assert ax.get_xlim() == (0, 1)
        assert to_hex(ax.lines[0].get_color()) == "#87ceeb"
    assert_legible(axes)
    assert axes[1].yaxis.get_offset_text().get_text() == "×10⁻¹⁰"
    assert dict(matplotlib.rcParams) == settings


@pytest.mark.parametrize(("heads", "tails"), [(4, 0), (3 * 10**8, 7 * 10**8)])
def test_every_prior_is_drawn_with_all_of_its_mass(prior, heads, tails):
    axes = eb.plot(eb.infer(prior, heads=heads, tails=tails))
    for ax in axes[::2]:
        continuous = area(ax) if ax.lines[0].get_linestyle() != "None" else 0
        assert continuous + sum(stems(ax).values()) == pytest.approx(1, abs=1e-3)
    assert_legible(axes)


def test_every_prior_can_be_overlaid(prior):
    ax = eb.plot(eb.infer(prior, "HTTTHH"), overlay=True, rope=(0.45, 0.55))
    assert len(ax.get_legend().get_texts()) == 3
    assert_legible(ax)


def test_the_overlaid_likelihood_has_area_one():
    ax = pyplot.subplots()[1]
    assert eb.plot(MAIN, ax=ax) is ax
    for index, law in enumerate([stats.beta(3, 3), stats.beta(11, 31), stats.beta(13, 33)]):
        x, y = curve(ax, index)
        np.testing.assert_allclose(y, law.pdf(x), rtol=1e-3, atol=1e-200)


@pytest.mark.parametrize(("heads", "tails"), [(3, 10**5), (10**9, 2), (10**10, 10**10), (3 * 10**17, 7 * 10**17)])
def test_a_narrow_posterior_is_zoomed_in_on_and_has_its_true_peak(heads, tails):
    axes = eb.plot(eb.infer(eb.beta(1, 1), heads=heads, tails=tails))
    with mpmath.workdps(50):
        mode = mpmath.mpf(heads) / (heads + tails)
        likelihood = mode**heads * (1 - mode) ** tails
        peak, exponent = (
            float(likelihood / mpmath.beta(heads + 1, tails + 1)),
            int(mpmath.floor(mpmath.log10(likelihood))),
        )
        unit = exponent if exponent < -250 else 0
        height = float(likelihood / mpmath.mpf(10) ** unit)
    lo, hi = axes[2].get_xlim()
    assert lo < mode < hi
    assert hi - lo < 5 / peak
    assert curve(axes[2])[1].max() == pytest.approx(peak, rel=1e-6)
    assert area(axes[2]) == pytest.approx(1, abs=1e-3)
    assert curve(axes[1])[1].max() / height == pytest.approx(1, rel=1e-9)
    raised = str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    assert axes[1].get_ylabel().endswith(f" 10{raised}") == bool(unit)
    assert axes[0].get_xlim() == (0, 1)
    assert_legible(axes)


def test_an_evidence_far_below_floats_is_written():
    axes = eb.plot(eb.infer(eb.point(0.5), heads=5 * 10**8, tails=5 * 10**8))
    assert f"P(D) ≈ {mpmath.nstr(mpmath.mpf(2) ** -(10**9), 4)}" in words(axes[2])


@pytest.mark.parametrize("shapes", [(0.5, 0.5), (0.01, 0.01), (1e-20, 1e-20), (0.5, 10**9), (3, 0.2), (1e300, 1e300)])
@pytest.mark.parametrize("flips", ["", "HHHHH"])
def test_extreme_betas_are_legible(shapes, flips):
    assert_legible(eb.plot(eb.infer(eb.beta(*shapes), flips)))


def test_a_pole_does_not_flatten_the_rest():
    ax = eb.plot(JEFFREYS)
    x, y = curve(ax)
    np.testing.assert_allclose(y, 1 / (math.pi * np.sqrt(x * (1 - x))), rtol=1e-12)
    assert 2 < ax.get_ylim()[1] < 4
    assert {"0", "0.461", "0.539", "1", "━ 95% HDR, in 2 parts"} < set(words(ax))


def test_a_narrow_peak_beside_a_pole_is_in_view():
    ax = eb.plot(eb.mixture([(1, JEFFREYS), (1, eb.beta(10**4, 99 * 10**4))]))
    assert ax.get_ylim()[1] > stats.beta(10**4, 99 * 10**4).pdf(0.01) / 2


def test_every_narrow_peak_is_found():
    shapes = [(1e9, 9e9), (5e9, 5e9), (8e7, 2e7)]
    x, y = curve(eb.plot(eb.mixture([(1, eb.beta(a, b)) for a, b in shapes])))
    for a, b in shapes:
        centre = a / (a + b)
        assert y[abs(x - centre) < 0.01].max() == pytest.approx(stats.beta(a, b).pdf(centre) / 3, rel=1e-3)


def test_jumps_are_upright_and_gaps_are_empty():
    x, y = curve(eb.plot(eb.piecewise({(0, "1/3"): 1, ("2/3", 1): 2})))
    near = [1 / 3 - 1e-12, 1 / 3 + 1e-12, 0.5, 2 / 3 - 1e-12, 2 / 3 + 1e-12]
    np.testing.assert_allclose(np.interp(near, x, y), [1, 0, 0, 0, 2], atol=1e-12)


def test_a_thousand_atoms():
    axes = eb.plot(eb.infer(eb.discrete({Fraction(i, 999): 1 for i in range(1000)}), heads=10, tails=30))
    grid = np.arange(1, 999) / 999  # the data rule out 0 and 1
    weights = grid**10 * (1 - grid) ** 30
    np.testing.assert_allclose(list(stems(axes[2]).values()), weights / weights.sum(), rtol=1e-10)
    assert_legible(axes)


def test_a_thousand_components():
    ax = eb.plot(eb.mixture([(1, eb.beta(1 + i, 1000 - i)) for i in range(1000)]))
    np.testing.assert_allclose(curve(ax)[1], 1, rtol=1e-9)  # Bernstein's polynomials add up to 1


def test_atoms_beside_a_density_get_their_own_axis():
    ax = eb.plot(eb.mixture([(1, eb.point(0.5)), (3, eb.beta(20, 20))]))
    assert_legible(ax)
    (right,) = ax.child_axes
    assert stems(ax) == {0.5: 0.25}
    assert ax.lines[1].get_transform().transform((0.5, 0.25))[1] == pytest.approx(
        right.transData.transform((0, 0.25))[1]
    )
    assert stems(pickle.loads(pickle.dumps(ax))) == {0.5: 0.25}


def test_a_peak_narrower_than_floats_is_a_stem():
    axes = eb.plot(eb.infer(eb.beta(3, 3), heads=10**18, tails=0))
    assert stems(axes[2]) == stems(axes[1]) == {1: 1}
    assert_legible(axes)


def test_the_hdi_bar_holds_its_mass_between_equal_heights():
    ax, law = eb.plot(eb.beta(13, 33), mass="80%"), stats.beta(13, 33)
    (bar,) = (artist for artist in ax.collections if artist.get_gid() == "region")
    lo, hi = bar.get_segments()[0][:, 0]
    assert (law.cdf(hi) - law.cdf(lo), law.pdf(lo)) == pytest.approx((0.8, law.pdf(hi)))
    assert set(words(ax)) == {f"{lo:.3f}", f"{hi:.3f}", "80% HDI", "beta(13,33)"}
    assert words(eb.plot(eb.beta(13, 33), mass=None)) == ["beta(13,33)"]


@pytest.mark.parametrize(
    ("ends", "event", "lo", "hi"),
    [((0.35, None), "θ ≥ 0.35", 0.35, 1), ((None, "1/4"), "θ ≤ 1/4", 0, 0.25), ((0.2, 0.3), "0.2 ≤ θ ≤ 0.3", 0.2, 0.3)],
)
def test_the_shaded_area_is_the_probability_written(ends, event, lo, hi):
    ax, expected = eb.plot(eb.beta(13, 33), shade=ends), np.diff(stats.beta(13, 33).cdf([lo, hi]))[0]
    x, y = ax.collections[1].get_paths()[0].vertices.T
    assert abs(np.trapezoid(y, x)) == pytest.approx(expected, rel=1e-3)
    assert f"P({event}) ≈ {expected:#.3g}" in words(ax)


def test_a_rope_near_a_zoomed_posterior_is_in_view():
    ax = eb.plot(eb.beta(51_500, 48_500), rope=(0.49, 0.51))
    (strip,) = ax.patches
    assert (strip.get_x(), strip.get_width()) == pytest.approx((0.49, 0.02))
    assert 0.45 < ax.get_xlim()[0] < 0.49
    assert_legible(ax)


@pytest.mark.parametrize("n", [0, 1, 20, 250])
def test_the_predictive_is_bars(n):
    ax, law = eb.plot(eb.beta(13, 33).predictive(n)), stats.betabinom(n, 13, 33)
    counts = np.round([bar.get_center()[0] for bar in ax.patches])
    np.testing.assert_allclose([bar.get_height() for bar in ax.patches], law.pmf(counts), rtol=1e-10)
    assert law.pmf(counts).sum() > 0.999
    assert {f"{end:.0f}" for end in law.interval(0.95)} < set(words(ax))
    assert_legible(ax)


def test_a_tail_of_the_predictive_is_shaded():
    ax = eb.plot(eb.beta(1, 1).predictive(4), shade=(3, None))
    assert [to_hex(bar.get_facecolor()) == "#87ceeb" for bar in ax.patches] == [True] * 3 + [False] * 2
    assert "P(K ≥ 3) = 2/5 = 0.4" in words(ax)


@pytest.mark.parametrize("kind", ["beta", "jeffreys", "discrete", "truncated", "spike and slab"])
def test_a_billion_more_flips(kind):
    ax = eb.plot(PRIORS[kind]().predictive(10**9), mass=None)
    x, y = curve(ax)
    assert np.trapezoid(y, x) + (y[0] + y[-1]) / 2 == pytest.approx(1, abs=3e-3)
    assert_legible(ax)


@pytest.mark.parametrize("kind", [eb.difference, eb.ratio])
@pytest.mark.parametrize(("first", "second"), [((150, 850), (120, 880)), ((20_500, 180_000), (20, 180))])
def test_a_contrast_agrees_with_quadrature(kind, first, second):
    ax = eb.plot(kind(eb.beta(*first), eb.beta(*second)))
    f, g, (x, y) = stats.beta(*first), stats.beta(*second), curve(ax)
    x, y = x[x != 0], y[x != 0]
    t = np.linspace(*f.interval(1 - 1e-12), 2001)[:, None]
    expected = integrate.simpson(
        f.pdf(t) * (g.pdf(t - x) if kind is eb.difference else g.pdf(t / x) * t / x**2), x=t[:, 0], axis=0
    )
    np.testing.assert_allclose(y, expected, atol=1e-3 * expected.max())
    assert area(ax) == pytest.approx(1, abs=3e-3)
    assert "the first" in ax.get_xlabel()
    assert_legible(ax)


@pytest.mark.parametrize("kind", [eb.difference, eb.ratio])
def test_a_contrast_of_any_prior_agrees_with_its_certified_density(kind, prior):
    contrast = kind(prior, eb.beta(0.5, 2.5))
    ax = eb.plot(contrast, mass=None)
    x, y = curve(ax)
    for i in np.searchsorted(x, np.interp([0.13, 0.47, 0.81], [0, 1], ax.get_xlim())):
        assert y[i] == pytest.approx(float(contrast.pdf(x[i])), rel=5e-3, abs=1e-3)


def test_a_contrast_of_poles_too_steep_for_floats():
    contrast = eb.difference(eb.beta(1, 1), eb.beta(1, 0.05))
    x, y = curve(eb.plot(contrast, mass=None))
    np.testing.assert_allclose(y, stats.beta(1, 0.05).cdf(1 - x) - stats.beta(1, 0.05).cdf(-x), atol=1e-5)


def test_a_contrast_of_atoms_is_stems():
    arm = eb.discrete({0.1: 1, 0.2: 1, 0.3: 1})
    drawn = stems(eb.plot(eb.difference(arm, arm)))
    assert list(drawn) == pytest.approx([-0.2, -0.1, 0, 0.1, 0.2])
    assert list(drawn.values()) == pytest.approx(np.array([1, 2, 3, 2, 1]) / 9)
    assert stems(eb.plot(eb.ratio(eb.discrete({0: 1, 0.5: 3}), eb.beta(2, 2)))) == {0: 0.25}


def test_model_names_stay_text():
    names = ["costs $5 or $6", r"_\frac{$ $", ("a", 1)]
    models = dict(zip(names, [eb.point(0.5), eb.beta(1, 1), eb.point(0)], strict=True))
    ax = eb.plot(eb.compare_models(models, heads=9, tails=1))
    ax.figure.savefig(io.BytesIO())
    evidence = np.array([2**-10, 1 / 110, 0])
    assert [label.get_text() for label in ax.get_yticklabels()] == list(map(str, names))
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([*evidence / evidence.sum(), *[1 / 3] * 3])
    assert_legible(ax)


def test_the_most_probable_of_many_models_are_shown():
    ax = eb.plot(eb.compare_models({i: eb.point(Fraction(i, 100)) for i in range(101)}, heads=10**6, tails=10**6))
    assert "20 most probable of 101" in ax.get_title()
    assert {"49", "50", "51"} < {label.get_text() for label in ax.get_yticklabels()}
    assert_legible(ax)


a = sympy.Symbol("a")


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        (eb.beta(a, 1), {}, "symbolic in a"),
        (eb.infer(JEFFREYS, heads=a, tails=1), {}, "symbolic in a"),
        (JEFFREYS.predictive(a), {}, "symbolic in a"),
        (eb.compare_models({1: eb.beta(a, 1), 2: JEFFREYS}, "H"), {}, "symbolic in a"),
        (eb.compare_models({1: JEFFREYS}, "H"), {"rope": (0, 1)}, "posterior"),
        ("coin", {}, "subject='coin'"),
        (MAIN, {"ax": [1, 2, 3]}, "ax="),
        (MAIN, {"mass": 95}, "mass=95"),
        (MAIN, {"shade": 0.5}, "shade=0.5"),
        (MAIN, {"rope": (0.6, 0.4)}, "backwards"),
        (JEFFREYS, {"rope": (45, 55)}, 'in rope, lo=45 .*"45%"'),
        (MAIN, {"shade": (50, None)}, 'in shade, lo=50 .*"50%"'),
        (MAIN, {"shade": (-2, -1), "overlay": True}, "in shade, hi=-1 is not between 0 and 1"),
        (MAIN, {"xlim": (0.5, 0.5)}, "xlim="),
        (MAIN, {"color": "skye"}, "color='skye'"),
        (JEFFREYS, {"overlay": True}, "overlay"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_argument_and_opens_no_figure(subject, options, message):
    with pytest.raises(eb.ExactBetaError, match=message):
        eb.plot(subject, **options)
    assert not pyplot.get_fignums()


def test_a_ratio_that_spans_more_than_floats_is_drawn_around_one():
    lo, hi = eb.plot(eb.ratio(eb.beta(0.005, 2), eb.beta(0.005, 3))).get_xlim()
    assert lo <= 0 and 1 < hi < 1e4
