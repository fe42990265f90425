"""Pictures of what is not θ: a count of heads, a difference or a ratio, and the probabilities of models."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from exactbeta.compare import Comparison, Contrast
from exactbeta.exact import rough
from exactbeta.model import Predictive, data_name, decimal, is_quick_to_contrast, is_quick_to_predict, prior_label
from exactbeta.plots import marks
from exactbeta.plots.axes import DEEP, SKY, Panel, name_rows
from exactbeta.plots.convolution import of_contrast
from exactbeta.plots.curves import of_predictive
from exactbeta.plots.options import Options
from exactbeta.plots.text_layout import PLAIN
from exactbeta.plots.theta import including

MOST_MODELS = 20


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
    marks.mark(panel, marks.equal_tailed(subject, options, quick), whole=True)
    marks.areas(panel, replace(shape, points=shape.x[:0]), "K", subject.prob, options)
    xlabel = f"K, the number of heads in {subject.n:,} more flip{'s' * (subject.n != 1)}"
    if len(panel.captions) > 1 and axes[0].get_xlabel() != xlabel:
        xlabel = "K, the number of heads"
    panel.finish("Predictive", xlabel, "P(K)", whole=True)


def contrast(subject: Contrast, axes: Sequence[Axes], options: Options) -> None:
    symbol, title, xlabel = {
        "difference": ("X − Y", "Difference", f"X − Y, the first minus the second, in units of {options.symbol}"),
        "ratio": ("X / Y", "Ratio", "X / Y, the first over the second"),
    }[subject.kind]
    shape, view = of_contrast(subject)
    bounds = (-1.1, 1.1) if subject.kind == "difference" else (min(view[0], 0), math.inf)
    panel = Panel.begin(axes[0], including(view, options, bounds), options)
    panel.show(shape)
    panel.rules.add(rough(subject.neutral))
    panel.note(
        *(
            [options.label]
            if options.label
            else [f"X ~ {prior_label(subject.x.measure)}", f"Y ~ {prior_label(subject.y.measure)}"]
        )
    )
    quick = is_quick_to_contrast(subject.x.measure, subject.y.measure)
    marks.mark(panel, marks.equal_tailed(subject, options, quick))
    marks.areas(panel, shape, symbol, subject.prob, options)
    panel.finish(title, xlabel, None)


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
