"""Drawing in one Axes. Text goes in bands above and below the data, so that it can't meet a curve."""

import textwrap
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import Affine2D, ScaledTranslation

from exactbeta.plots.labels import PLAIN, Row, size_of, text_width
from exactbeta.plots.shapes import Shape, Span

SKY, DEEP, GREY, AMBER = "#87ceeb", "#2b7bb0", "#8c8c8c", "#d9822b"
INSET = 0.035  # of the width: the notes start beyond the climb to a pole
ROW = {"above": 1.6, "below": 2.0}  # in font sizes
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


class _Heights(MaxNLocator):
    """Ticks for a y axis whose lower end is room for labels, and not negative values."""

    def __init__(self) -> None:
        super().__init__(nbins=5, steps=[1, 2, 5, 10])

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return [tick for tick in super().tick_values(max(vmin, 0), vmax) if 0 <= tick <= vmax]


class _Numbers(ScalarFormatter):
    """Tick labels in full, but for a shared power of ten. That is set in plain text, as mathtext is slow."""

    def __init__(self, least: int, most: int) -> None:
        super().__init__(useOffset=False, useMathText=False)
        self.set_powerlimits((least, most))

    def get_offset(self) -> str:
        return super().get_offset().replace("1e", "×ten").translate(_RAISED).replace("ten", "10")


class Panel:
    """Collects shapes and text for an Axes; `finish` sets the limits that make room for them all.

    An Axes that was drawn in before keeps what it has: new text takes the next free rows.
    """

    def __init__(self, ax: Axes, view: Span, fixed: bool = False) -> None:
        self.width, self.height = size_of(ax)
        self.ax, self.top, self.size = ax, 0.0, min(0.95 * rcParams["font.size"], self.height / 12)
        self.rows = {band: len({t.get_gid() for t in ax.texts if band in str(t.get_gid())}) for band in ROW}
        if ax.has_data():
            self.top = ax.get_ylim()[1] * (1 - self._share("above"))
            view = view if fixed else (min(view[0], ax.get_xlim()[0]), max(view[1], ax.get_xlim()[1]))
        self.view, self.peak = view, view[1]
        self.bands: list[Rectangle] = []

    def _share(self, band: str) -> float:
        return min(
            (ROW[band] * self.rows[band] + (0.8 if band == "above" else 0.2)) * self.size / self.height,
            0.62 if band == "above" else 0.33,
        )

    def _next_row(self, band: str) -> tuple[int, str]:
        self.rows[band] += 1
        return self.rows[band] - 1, f"{band}-{self.rows[band]}"

    def draw(self, shape: Shape, color: Any, label: str | None = None) -> None:
        self.curve(shape, color, label)
        self.stems([(shape, color, label)], len(shape.x) > 0)

    def curve(self, shape: Shape, color: Any, label: str | None, fill: float = 0.25, **style: Any) -> None:
        if len(shape.x):
            style = {"linewidth": 2.2, "zorder": 3} | style
            self.ax.plot(shape.x, shape.y, color=color, label=label, **style)
            self.fill(shape, (-np.inf, np.inf), color, fill)
            self.top, self.peak = max(self.top, shape.top(self.view)), shape.quantiles([0.5])[0]

    def stems(self, layers: Sequence[tuple[Shape, Any, str | None]], beside_density: bool) -> None:
        """Draw each shape's atoms in its colour. A density has other units, so beside one they get their own axis."""
        shown = [(self.view[0] <= shape.points) & (shape.points <= self.view[1]) for shape, _, _ in layers]
        tallest = max(shape.masses[kept].max(initial=0) for (shape, _, _), kept in zip(layers, shown, strict=True))
        if tallest <= 1e-6 * beside_density:
            return
        # The tallest stem stands above the curve once the atoms hold about half of the mass.
        weight = min(1.25, 2.5 * max(shape.masses.sum() for shape, _, _ in layers))
        scale = (self.top or 1) * weight / tallest if beside_density else 1
        transform = Affine2D().scale(1, scale) + self.ax.transData
        for (shape, color, label), kept in zip(layers, shown, strict=True):
            x, y, few = shape.points[kept], shape.masses[kept], kept.sum() <= 60
            if not len(x):
                continue
            style = {"color": color, "transform": transform, "zorder": 4, "clip_on": False}
            self.ax.vlines(x, 0, y, linewidth=2.2 if few else 0.8, alpha=1 if few else 0.5, **style)
            self.ax.plot(x, y, "o", markersize=6 if few else 1.5, label=None if len(shape.x) else label, **style)
        self.top = max(self.top, scale * tallest)
        if beside_density:
            right = self.ax.secondary_yaxis(
                "right", functions=(partial(np.multiply, 1 / scale), partial(np.multiply, scale))
            )
            right.set_ylabel("probability of a point")
            right.yaxis.set(major_locator=_Heights(), major_formatter=_Numbers(-3, 5))

    def bars(self, shape: Shape, colors: Any) -> None:
        self.ax.bar(shape.points, shape.masses, width=0.8 if len(shape.points) < 80 else 1, color=colors, linewidth=0)
        self.top = max(self.top, shape.masses.max())

    def fill(self, shape: Shape, span: Span, color: Any, alpha: float) -> None:
        """Colour the area under the curve between two values."""
        if len(shape.x) and alpha:
            lo, hi = np.clip(span, shape.x[0], shape.x[-1])
            x = np.concatenate([[lo], shape.x[(lo < shape.x) & (shape.x < hi)], [hi]])
            # Heights far off the page would overflow the renderer's coordinates.
            y = np.interp(x, shape.x, shape.y).clip(max=1e3 * shape.top(self.view))
            self.ax.fill_between(x, y, color=color, alpha=alpha, linewidth=0, zorder=2)

    def band(self, span: Span, color: Any, alpha: float) -> None:
        """Colour a strip of the x axis, behind the data."""
        lo, hi = np.clip(span, *self.view)
        if lo < hi or self.view[0] < lo < self.view[1]:
            strip = Rectangle((lo, 0), hi - lo, 0, facecolor=(color, alpha), edgecolor=(color, 3 * alpha), zorder=1)
            self.ax.add_patch(strip)
            self.bands.append(strip)

    def cut_off(self, top: float) -> None:
        """Hide the curves above a height, which becomes that of the data."""
        self.top = top
        box = Rectangle((self.view[0], -top), self.view[1] - self.view[0], 2 * top, transform=self.ax.transData)
        for artist in (self.ax.lines[-1], self.ax.collections[-1]):
            artist.set_clip_path(box)

    def notes(self, texts: Sequence[str], color: Any = None) -> None:
        """Write above the data, two to a row where they fit: one at the left and one at the right.

        A lone note goes on the side away from the peak.
        """
        room, waiting = self.width * (1 - 2 * INSET), list(texts)
        while waiting:
            pair = len(waiting) > 1 and text_width("MMM".join(waiting[:2]), self.size) < room
            row, gid = self._next_row("above")
            sides = [(INSET, "left"), (1 - INSET, "right")]
            leftish = len(texts) == 1 and not row and self.peak < 0.6 * self.view[0] + 0.4 * self.view[1]
            for x, align in sides if pair else [sides[1 if leftish else 0]]:
                text = waiting.pop(0)
                size = self.size * float(np.clip(room / text_width(text, self.size), 0.7, 1))
                while text_width(text, size) > room * 1.001 and len(text) > 8:
                    text = textwrap.shorten(text, len(text) * 9 // 10, placeholder=" …")
                shift = self._shift(-(ROW["above"] * row + 1.25) * self.size)
                style = {"ha": align, "size": size, "gid": gid, "color": color} | PLAIN
                self.ax.text(x, 1, text, transform=self.ax.transAxes + shift, **style)

    def legend(self) -> None:
        """Name the lines, under the notes: in one row if they fit, and otherwise in a column."""
        lines, names = self.ax.get_legend_handles_labels()
        needed = [text_width(name, self.size) + 2.8 * self.size for name in names]
        room = self.width * (1 - 2 * INSET)
        columns = max(len(names), 1) if 0.8 * sum(needed) < room else 1
        size = self.size * min(1, room / (sum(needed) if columns > 1 else max(needed, default=1)))
        anchor = self.ax.transAxes + self._shift(-(ROW["above"] * self.rows["above"] + 0.4) * self.size)
        legend = self.ax.legend(
            lines, names, loc="upper left", ncols=columns, frameon=False, fontsize=size, bbox_to_anchor=(INSET, 1),
            bbox_transform=anchor, borderpad=0, borderaxespad=0, columnspacing=1, handlelength=1.6, handletextpad=0.5,
        )  # fmt: skip
        for text in legend.get_texts():
            text.set(**PLAIN)
        self.rows["above"] += len(names) // columns

    def _shift(self, points: float) -> ScaledTranslation:
        return ScaledTranslation(0, points / 72, self.ax.figure.dpi_scale_trans)

    def region(self, spans: Sequence[Span], labels: Sequence[tuple[float, str]], name: str | None, color: Any) -> None:
        """Mark intervals with a bar under the data, and label values of x. The labels follow any change of view."""
        (start, stop), (row, gid) = self.view, self._next_row("below")
        color, drop = color or rcParams["text.color"], -(ROW["below"] * row + 0.28) * self.size
        transform = self.ax.transData + self._shift(drop)
        lows, highs = np.array(spans).T
        style = {"color": color, "linewidth": 3, "capstyle": "butt", "transform": transform, "zorder": 5}
        hair = ((stop - start) * 3 / self.width - (highs - lows)).clip(0) / 2  # every bar is long enough to see
        self.ax.hlines(np.zeros(len(spans)), lows - hair, highs + hair, gid="region", **style)
        if labels:
            transform = self.ax.transData + self._shift(drop - 1.25 * self.size)
            style = {"ha": "center", "gid": gid, "color": color, "transform": transform} | PLAIN
            texts = [self.ax.text(0, 0, "", **style) for _ in range(len(labels) + bool(name))]
            self.ax.callbacks.connect("xlim_changed", Row(labels, name, texts, self.size))

    def finish(self, title: str, xlabel: str, ylabel: str, whole: bool = False) -> Axes:
        ax, (start, stop) = self.ax, self.view
        above, below = self._share("above"), self._share("below") if self.rows["below"] else 0
        full = (self.top or 1) / (1 - above - below)
        ax.set(xlim=self.view, ylim=(-below * full, (1 - below) * full), title=title, xlabel=xlabel, ylabel=ylabel)
        for strip in self.bands:
            strip.set_height(self.top)
        ax.spines[["top", "right"]].set_visible(False)
        ax.yaxis.set(major_locator=_Heights(), major_formatter=_Numbers(-3, 5))
        # A narrow view needs long tick labels, and so has room for few.
        letters = 5 + max(np.log10(max(abs(start), abs(stop)) / (stop - start)), 0) + 2 * whole
        bins = int(np.clip(self.width / (letters * 0.9 * self.size), 2, 7))
        locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
        ax.xaxis.set(major_locator=locator, major_formatter=_Numbers(-4, 7))
        return ax
