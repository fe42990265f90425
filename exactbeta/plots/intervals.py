"""Many inferences in one Axes: an interval and a mean for each row, or for each flip of a run."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from exactbeta.exact import rough
from exactbeta.floats import Floats
from exactbeta.model import Inferences, decimal, progress
from exactbeta.plots import marks, theta
from exactbeta.plots.axes import AMBER, DEEP, LEGEND, SKY, name_rows, number_ticks
from exactbeta.plots.curves import RESOLUTION, Span
from exactbeta.plots.options import Options
from exactbeta.plots.text_layout import PLAIN, size_of

MOST_NAMED = 50  # more rows than this are sorted, and only some are named
BAR = 4  # the width of an interval's bar, in points
ROW = 1.25  # the least height of a named row, in font sizes


def is_run(inferences: Inferences) -> bool:
    return inferences.heading == "flips"


def height(inferences: Inferences) -> float:
    """Of a new figure, in inches."""
    if is_run(inferences):
        return 4
    return 1.5 + 0.24 * len(inferences) if len(inferences) <= MOST_NAMED else 7


def _is_sorted(inferences: Inferences) -> bool:
    """Many rows are noise until they are ranked, unless their order is that of time."""
    is_in_time = is_run(inferences) or all(isinstance(name, datetime.date) for name in inferences)
    return len(inferences) > MOST_NAMED and not is_in_time


def _view(values: Floats, options: Options) -> Span:
    """[0, 1], unless the values fill less than three quarters of it."""
    lo, hi = values.min(), values.max()
    if not RESOLUTION * hi + 1e-200 < hi - lo < 0.75:
        return theta.WHOLE
    return theta.including((lo - (hi - lo) / 12, hi + (hi - lo) / 12), options, theta.WHOLE)


def _draw(ax: Axes, means: Floats, regions: Sequence[marks.Region | None], upright: bool, color: Any) -> Floats:
    """Draw rows 1, 2, 3, ..., and return every value drawn. Bars that are too close to tell apart make a band."""
    runs = [(row, *marks.floats(run[:2])) for row, each in enumerate(regions, 1) if each for run in each.runs]
    rows, lows, highs = np.reshape(runs, (-1, 3)).T
    pitch = size_of(ax)[0 if upright else 1] / len(means)
    is_band = pitch < (4 if upright else 2)
    width = max(1.5 * pitch, 0.5) if is_band else min(0.6 * pitch, BAR)

    def xy(rows: Floats, values: Floats) -> tuple[Floats, Floats]:
        return (rows, values) if upright else (values, rows)

    if runs:
        bars = (ax.vlines if upright else ax.hlines)(rows, lows, highs, color=color or SKY, linewidth=width)
        bars.set(label=marks.common_name(regions), gid="region")
        x, y = xy(rows[lows == highs], lows[lows == highs])  # atoms that stand alone
        ax.scatter(x, y, s=max(width, 2) ** 2, marker="s", color=color or SKY, linewidth=0, clip_on=False)
    (line,) = ax.plot(*xy(np.arange(1.0, len(means) + 1), means), color=rcParams["text.color"] if color else DEEP)
    line.set(label="posterior mean", linestyle="-" if upright else "")
    line.set(marker="" if upright and is_band else "o", markersize=np.clip(0.6 * pitch, 1.5, 5))
    return np.concatenate([means, lows, highs])


def _areas(ax: Axes, posteriors: dict[int, Any], upright: bool, options: Options) -> None:
    """Draw the shade and the ROPE, and write their probabilities opposite the ticks of these rows."""
    events, columns = [], []
    for ends, color, prefix in ((options.shade, DEEP, ""), (options.rope, AMBER, "ROPE: ")):
        if ends:
            event, span = marks.event(options.symbol, ends), np.clip(marks.floats(ends), 0, 1)
            (ax.axhspan if upright else ax.axvspan)(*span, color=color, alpha=0.14, label=prefix + event, zorder=0)
            events.append(f"P({event})")
            columns.append([decimal(posterior.prob(*ends), marks.DIGITS) for posterior in posteriors.values()])
    if events:
        opposite = ax.secondary_xaxis("top").xaxis if upright else ax.secondary_yaxis("right").yaxis
        cells = map(("\n" if upright else ",  ").join, zip(*columns, strict=True))
        opposite.set_ticks(list(posteriors), list(cells), size="small")
        opposite.set_label_text(",  ".join(events))


def _number_flips(ax: Axes, flips: int) -> list[int]:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(0, flips)
    rows = [int(row) for row in ticks if 1 <= row <= flips]
    ax.set_xticks(rows, [f"{row:,}" for row in rows])
    ax.set(xlim=(0.5 - flips / 100, 0.5 + flips * 1.01), xlabel="flips")
    return rows


def _name_rows(ax: Axes, names: Sequence[Any]) -> list[int]:
    """Name every row if there is room, and otherwise rows evenly spaced from the first to the last."""
    count, room = len(names), int(size_of(ax)[1] / (ROW * rcParams["font.size"]))
    rows = np.linspace(1, count, count if count <= room else max(room // 2, 2)).round().astype(int).tolist()
    name_rows(ax, rows, [names[row - 1] for row in rows])
    ax.set_ylim(0.5 + count * 1.01, 0.5 - count / 100)
    return rows


def _legend(ax: Axes) -> None:
    """Under the Axes if the figure will make room for it, and otherwise where it covers least."""
    place: dict[str, Any] = {"loc": "best"}
    if ax.figure.get_constrained_layout():
        below = ax.transAxes + ScaledTranslation(0, -3 * rcParams["font.size"] / 72, ax.figure.dpi_scale_trans)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below, "ncols": 4} | LEGEND
    for key in ax.legend(fontsize="small", **place).get_lines()[:-1]:  # all but that of the mean
        key.set_linewidth(BAR)


def intervals(inferences: Inferences, axes: Sequence[Axes], options: Options) -> None:
    """Rows go down the page. A run goes across it, with θ upright."""
    ax, upright, is_sorted = axes[0], is_run(inferences), _is_sorted(inferences)
    means = {name: rough(inference.posterior.mean()) for name, inference in inferences.items()}
    names = sorted(means, key=lambda name: -means[name]) if is_sorted else list(means)
    posteriors = [inferences[name].posterior for name in names]
    regions = [marks.credible(posterior, options) for posterior in progress(posteriors, "intervals")]
    values = _draw(ax, np.array([means[name] for name in names]), regions, upright, options.color)
    rows = _number_flips(ax, len(names)) if upright else _name_rows(ax, names)
    _areas(ax, {row: posteriors[row - 1] for row in rows}, upright, options)
    view, axis = options.xlim or _view(values, options), ax.yaxis if upright else ax.xaxis
    (ax.set_ylim if upright else ax.set_xlim)(view)
    axis.set_label_text(theta.axis_name(view, options))
    axis.grid(alpha=0.3)
    number_ticks(axis, view, size_of(ax)[0] / rcParams["font.size"])
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    title = "The posterior after each flip" if upright else f"{len(names):,} posteriors{', by mean' * is_sorted}"
    ax.set_title(options.label or title, **PLAIN)
    _legend(ax)
