"""Pictures of what is not θ: a count of heads, a contrast or a transform, and the probabilities of models."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from exactbeta.compare import Comparison, Contrast
from exactbeta.exact import rough
from exactbeta.model import (
    Distribution,
    Predictive,
    Quantity,
    Transform,
    data_name,
    decimal,
    is_quick_to_contrast,
    is_quick_to_predict,
    is_quick_to_search,
    prior_label,
)
from exactbeta.plots import marks
from exactbeta.plots.axes import DEEP, SKY, Panel, name_rows
from exactbeta.plots.curves import of_predictive
from exactbeta.plots.derived import of_derived
from exactbeta.plots.options import Options
from exactbeta.plots.text_layout import PLAIN
from exactbeta.plots.theta import including

MOST_MODELS = 20
NAMES = {  # the symbol, the title and the axis of each kind of contrast
    "difference": ("X − Y", "Difference", "X − Y, the first minus the second, in units of {}"),
    "ratio": ("X / Y", "Ratio", "X / Y, the first over the second"),
    "odds_ratio": ("OR", "Odds ratio", "OR, the odds of the first over those of the second"),
}


def predictive(subject: Predictive, axes: Sequence[Axes], options: Options) -> None:
    """Bars; or their outline, where they would be too thin to see."""
    shape, view = of_predictive(subject)
    panel = Panel.begin(axes[0], view, options)
    if len(shape.x):
        panel.curve(shape, panel.color, None)
    else:
        lo, hi = marks.floats(options.shade) if options.shade else (math.inf, math.inf)
        shaded = DEEP if panel.color is SKY else 0.65 * np.array(to_rgb(panel.color))
        panel.bars(shape, [shaded if lo <= k <= hi else panel.color for k in shape.points])
    panel.note(options.label or f"{options.symbol} ~ {prior_label(subject.measure)}")
    quick = is_quick_to_predict(subject.measure, subject.n)
    marks.mark(panel, marks.of_quantity(subject, options, quick), whole=True)
    marks.areas(panel, replace(shape, points=shape.x[:0]), "K", subject.prob, options)
    xlabel = f"K, the number of heads in {subject.n:,} more flip{'s' * (subject.n != 1)}"
    if len(panel.captions) > 1 and axes[0].get_xlabel() != xlabel:
        xlabel = "K, the number of heads"
    panel.finish("Predictive", xlabel, "P(K)", whole=True)


def _arm_notes(subject: Contrast) -> list[str]:
    return [f"{name} ~ {prior_label(arm)}" for name, arm in zip("XY", subject.arms, strict=True)]


def contrast(subject: Contrast, axes: Sequence[Axes], options: Options) -> None:
    symbol, title, xlabel = NAMES[subject.kind]
    shape, view = of_derived(subject)
    bounds = (min(view[0], 0), math.inf) if subject.is_logarithmic else (-1.1, 1.1)
    panel = Panel.begin(axes[0], including(view, options, bounds), options)
    panel.show(shape)
    panel.rules.add(rough(subject.neutral))
    panel.note(*([options.label] if options.label else _arm_notes(subject)))
    marks.mark(panel, marks.of_quantity(subject, options, is_quick_to_contrast(*subject.arms)))
    marks.areas(panel, shape, symbol, subject.prob, options)
    panel.finish(title, xlabel.format(options.symbol), None)


def _described(source: Quantity, options: Options) -> tuple[str, list[str], bool]:
    """The symbol of what was transformed, the notes that say what that is, and whether its quantiles are quick."""
    if isinstance(source, Contrast):
        return NAMES[source.kind][0], _arm_notes(source), is_quick_to_contrast(*source.arms)
    assert isinstance(source, Distribution | Predictive)
    notes = [f"{options.symbol} ~ {prior_label(source.measure)}"]
    if isinstance(source, Predictive):
        return "K", [*notes, f"K heads in {source.n:,} more"], is_quick_to_predict(source.measure, source.n)
    return options.symbol, notes, is_quick_to_search(source.measure)


def _written(subject: Transform, symbol: str) -> str:
    formula = str(subject.expr).replace("*", "·").replace("-", "−")
    if " " in symbol:
        return f"W = {formula.replace('theta', 'Z')}, where Z = {symbol}"
    return f"W = {formula.replace('theta', symbol)}"


def _no_change(subject: Transform) -> set[float]:
    """Where the arms of a contrast are equal, if the transform has such a place."""
    if not isinstance(source := subject.source, Contrast):
        return set()
    lo, hi = source.support()
    return {rough(subject.scale.at(source.neutral))} if lo < source.neutral < hi else set()


def transform(subject: Transform, axes: Sequence[Axes], options: Options) -> None:
    symbol, notes, quick = _described(subject.source, options)
    shape, view = of_derived(subject)
    panel = Panel.begin(axes[0], including(view, options, (-math.inf, math.inf)), options)
    panel.show(shape)
    panel.rules |= _no_change(subject)
    panel.note(*([options.label] if options.label else notes))
    marks.mark(panel, marks.of_quantity(subject, options, quick))
    marks.areas(panel, shape, "W", subject.prob, options)
    panel.finish("Transform", _written(subject, symbol), None)


def comparison(subject: Comparison, axes: Sequence[Axes], options: Options) -> None:
    """Each model's probability before and after the data. Of very many models, the most probable are shown."""
    ax, before, after = axes[0], subject.weights, subject.probabilities
    kept = set(sorted(after, key=lambda name: -rough(after[name]))[:MOST_MODELS])
    names = [name for name in after if name in kept]
    places = np.arange(len(names))
    for values, shift, height, color, label in (
        (after, 0.14, 0.44, options.color or SKY, "posterior, P(model|D)"),
        (before, -0.24, 0.26, "#cfcfcf", "prior, P(model)"),
    ):
        bars = ax.barh(places + shift, [float(values[name]) for name in names], height, color=color, label=label)
        if values is after:
            ax.bar_label(bars, [decimal(values[name], marks.DIGITS) for name in names], padding=4, **PLAIN)
    name_rows(ax, places, names)
    ax.set_xticks(np.linspace(0, 1, 6))
    data = data_name(subject.data)
    title = "Models" if len(names) == len(after) else f"The {len(names)} most probable of {len(after):,} models"
    ax.set(xlim=options.xlim or (0, 1.25), ylim=(len(names) - 0.4, -1.2), xlabel=f"probability, given {data}")
    ax.set_title(options.label or title, **PLAIN)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines["bottom"].set_bounds(0, 1)
    ax.legend(loc="upper center", ncols=2, frameon=False, borderaxespad=0, reverse=True, fontsize="small")
