"""Drawing in one Axes, which may hold several subjects."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from exactbeta.plots.captions import MOST_LABELLED, Bands, Caption
from exactbeta.plots.curves import Shape, Span, hull
from exactbeta.plots.options import Options, one_line
from exactbeta.plots.text_layout import PLAIN, elided
from exactbeta.typeset import power_of_ten

SKY, DEEP, GREY, AMBER = "#87ceeb", "#2b7bb0", "#8c8c8c", "#d9822b"
COLORS = (SKY, AMBER, "#3f9b5c", "#8a62b3", "#c44e52", "#8c564b", "#d667b5", "#8f9420", "#1a9e9e", "#34495e")
FEW_BARS = 80
CURVE: dict[str, Any] = {"linewidth": 2.2, "zorder": 3}
LEGEND: dict[str, Any] = {"frameon": False, "columnspacing": 1.2, "handletextpad": 0.5}
LEGEND_WIDTH = 29  # of the three keys of an overlay, in font sizes


class _Heights(MaxNLocator):
    """Ticks for a y axis whose lower end is room for labels, and not negative values."""

    def __init__(self, most: float = np.inf) -> None:
        super().__init__(nbins=5, steps=[1, 2, 5, 10])
        self.most = most

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return [tick for tick in super().tick_values(max(vmin, 0), vmax) if 0 <= tick <= min(vmax, self.most)]


class _Numbers(ScalarFormatter):
    """Tick labels in full, but for a shared power of ten."""

    def __init__(self, least: int, most: int) -> None:
        super().__init__(useOffset=False, useMathText=False)
        self.set_powerlimits((least, most))

    def get_offset(self) -> str:
        exponent = super().get_offset().removeprefix("1e")
        return exponent and f"×{power_of_ten(exponent)}"


def number_ticks(axis: Axis, view: Span, room: float, whole: bool = False) -> None:
    """Ticks for an axis that is `room` font sizes long. A narrow view needs long labels, and so has room for few."""
    letters = 5 + max(np.log10(max(map(abs, view)) / (view[1] - view[0])), 0) + 2 * whole
    bins = int(np.clip(room / (letters * 0.9), 2, 7))
    axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))
    axis.set_major_formatter(_Numbers(-4, 7))


def name_rows(ax: Axes, places: Any, names: Iterable[object]) -> None:
    """Write users' names down the y axis, in at most about a third of the figure's width."""
    room, size = 0.38 * ax.figure.bbox.width * 72 / ax.figure.dpi, rcParams["font.size"]
    ax.set_yticks(places, [elided(one_line(name), room, size) for name in names], **PLAIN)
    ax.tick_params(axis="y", length=0)


class Panel(Artist):
    """Collects the subjects of an Axes; `finish` sets the scales and writes the text for them all, afresh.

    It is an invisible artist, so that it stays with its Axes until that is cleared.
    """

    view: Span
    color: Any  # of the latest subject
    top: float  # of the data
    bands: Bands

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.set(visible=False, in_layout=False)
        self.ax, self.floor = ax, ax.get_ylim()[1] if ax.has_data() else 0.0  # the height of bars and other data
        self.captions: list[Caption] = []
        self.curves: list[tuple[Shape, list[Any]]] = []  # each with its line, and then its fills
        self.washes: list[Artist] = []
        self.layers: list[Any] = []  # those of overlaid inferences
        self.keys: list[Line2D] = []  # of the legend
        self.histograms: list[BarContainer] = []
        self.strips: list[tuple[Span, Any, float]] = []
        self.rules: set[float] = set()
        self.has_density, self.tallest_stem, self.stem_mass, self.stem_scale = False, 0.0, 0.0, Affine2D()
        self.redrawn: list[Artist] = []
        ax.add_artist(self)

    @classmethod
    def begin(cls, ax: Axes, view: Span, options: Options) -> "Panel":
        """The panel of an Axes, ready for one more subject, which gets the next colour."""
        panel = next((artist for artist in ax.artists if isinstance(artist, cls)), None) or cls(ax)
        panel.view = options.xlim or (hull(view, ax.get_xlim()) if ax.has_data() else view)
        panel.color = options.color or COLORS[len(panel.captions) % len(COLORS)]
        panel.captions.append(Caption(DEEP if panel.color is SKY else panel.color))
        return panel

    @property
    def caption(self) -> Caption:
        return self.captions[-1]

    def note(self, *texts: str) -> None:
        self.caption.notes += texts

    def show(self, shape: Shape, label: str | None = None, **style: Any) -> list[Any]:
        """Draw a density and its atoms: filled in the subject's colour or, given a style, in outline."""
        self.has_density |= len(shape.x) > 0 and not style
        color = style.pop("color", self.color)
        return self.curve(shape, color, label, **style) + self._stems(shape, color, label, hollow=bool(style))

    def curve(self, shape: Shape, color: Any, label: str | None, **style: Any) -> list[Any]:
        if not len(shape.x):
            return []
        lines = self.ax.plot(shape.x, shape.y, color=color, label=label, **CURVE | style)
        self.curves.append((shape, [*lines]))
        if not style:
            self.washes.append(self.fill((-np.inf, np.inf), color, 0.25))
        return lines

    def fill(self, span: Span, color: Any, alpha: float) -> Artist:
        """Colour the area under the latest curve between two values."""
        shape, artists = self.curves[-1]
        lo, hi = np.clip(span, shape.x[0], shape.x[-1])
        x = np.concatenate([[lo], shape.x[(lo < shape.x) & (shape.x < hi)], [hi]])
        # Heights far off the page would overflow the renderer's coordinates.
        y = np.interp(x, shape.x, shape.y).clip(max=1e3 * shape.top(self.view))
        artists.append(self.ax.fill_between(x, y, color=color, alpha=alpha, linewidth=0, zorder=2))
        return artists[-1]

    def _stems(self, shape: Shape, color: Any, label: str | None, hollow: bool) -> list[Any]:
        kept = (self.view[0] <= shape.points) & (shape.points <= self.view[1])
        x, y, few = shape.points[kept], shape.masses[kept], kept.sum() <= 60
        if y.max(initial=0) <= 1e-6 * self.has_density:
            return []
        self.tallest_stem, self.stem_mass = max(self.tallest_stem, y.max()), max(self.stem_mass, shape.masses.sum())
        style = {"color": color, "transform": self.stem_scale + self.ax.transData, "zorder": 4, "clip_on": False}
        stalks = self.ax.vlines(x, 0, y, linewidth=2.2 if few and not hollow else 0.8, alpha=1 if few else 0.5, **style)
        style |= {"markersize": 6 if few else 1.5, "markerfacecolor": "white" if hollow else None}
        return [stalks, *self.ax.plot(x, y, "o", label=None if len(shape.x) else label, **style)]

    def bars(self, shape: Shape, colors: Any) -> None:
        """Draw a bar for each count. Those of several subjects stand side by side or, if thin, show through."""
        self.histograms.append(self.ax.bar(shape.points, shape.masses, color=colors, linewidth=0))
        self.floor, count = max(self.floor, shape.masses.max()), len(self.histograms)
        few = (self.view[1] - self.view[0]) * count < FEW_BARS
        for place, bars in enumerate(self.histograms):
            left, width = (0.8 * place / count - 0.4, 0.8 / count) if few else (-0.5, 1)
            for bar in bars:
                bar.set(x=round(bar.get_center()[0]) + left, width=width, alpha=None if few or count == 1 else 0.55)

    def strip(self, span: Span, color: Any, alpha: float) -> None:
        """Colour a strip of the x axis, behind the data."""
        if (span, color, alpha) not in self.strips:
            self.strips.append((span, color, alpha))

    def _scale_stems(self, top: float, labelled: bool) -> float:
        """The height of the tallest stem. A density has other units, so beside one the stems get their own axis."""
        if not (self.has_density and self.tallest_stem):
            return self.tallest_stem
        # The tallest stem stands above the curves once the atoms hold about half of the mass.
        height = (top or 1) * min(1.25, 2.5 * self.stem_mass)
        scale = height / self.tallest_stem
        self.stem_scale.clear().scale(1, scale)
        functions = partial(np.multiply, 1 / scale), partial(np.multiply, scale)
        right = self.ax.secondary_yaxis("right", functions=functions)
        right.set_ylabel("probability of a point" * labelled)
        right.tick_params(labelright=labelled)
        right.yaxis.set(major_locator=_Heights(most=1), major_formatter=_Numbers(-3, 5))
        self.redrawn.append(right)
        return height

    @property
    def poles(self) -> list[float]:
        return [x for shape, _ in self.curves for x in self._poles(shape) if self.has_density]

    def _poles(self, shape: Shape) -> list[float]:
        return [x for x in shape.poles if self.view[0] <= x <= self.view[1]]

    def _cut_poles(self, top: float, share: float) -> None:
        """End each pole in an arrowhead at the top of the data, which is at this share of the Axes' height."""
        for shape, artists in self.curves:
            # A predictive has no true poles, only end counts that may tower over the rest.
            if poles := [x for x in self._poles(shape) if self.has_density or np.interp(x, shape.x, shape.y) > top]:
                for artist in artists:
                    artist.set_clip_box(TransformedBbox(Bbox.from_extents(0, 0, 1, share), self.ax.transAxes))
                # A weak pole is still low at the nearest point that floats can reach.
                reached = np.interp(poles, shape.x, shape.y).clip(max=top)
                style: dict[str, Any] = {"color": artists[0].get_color(), "zorder": 3, "gid": "pole"}
                self.redrawn.append(self.ax.vlines(poles, reached, top, linewidth=2.2, **style))
                self.redrawn.append(self.ax.scatter(poles, [top] * len(poles), marker="^", clip_on=False, **style))

    def _backdrop(self, top: float) -> None:
        for span, color, alpha in self.strips:
            lo, hi = np.clip(span, *self.view)
            if lo < hi or self.view[0] < lo < self.view[1]:
                strip = Rectangle((lo, 0), hi - lo, top, facecolor=(color, alpha), edgecolor=(color, 3 * alpha))
                self.redrawn.append(self.ax.add_patch(strip))
        for x in self.rules:
            self.redrawn.append(self.ax.vlines(x, 0, top, color=GREY, linestyle="--", linewidth=1, zorder=2.5))

    def finish(self, title: str, xlabel: str, ylabel: str | None, whole: bool = False) -> None:
        fit([self])
        self.write(title, xlabel, ylabel, whole)

    def write(self, title: str, xlabel: str, ylabel: str | None, whole: bool = False) -> None:
        """To follow `fit`. With no `ylabel`, the axis is named for its units. `whole` keeps x ticks to integers."""
        ax, (start, stop), bands = self.ax, self.view, self.bands
        for wash in self.washes:  # many fills would turn to mud
            wash.set_visible(len(self.captions) <= MOST_LABELLED)
        self._backdrop(self.top)
        self._cut_poles(self.top, 1 - bands.above)
        peak = self.curves[-1][0].quantiles([0.5])[0] if self.curves else stop
        self.redrawn += bands.bars(self.view) + bands.notes(lone_at_right=peak < 0.6 * start + 0.4 * stop)
        self.redrawn += bands.infinities(self.poles, self.view)
        if self.keys:
            size = min(bands.size, bands.width / LEGEND_WIDTH)
            ax.legend(handles=self.keys, loc="upper center", ncols=3, fontsize=size, borderaxespad=0, **LEGEND)
        full = self.top / (1 - bands.above - bands.below)
        ax.set(xlim=self.view, ylim=(-bands.below * full, (1 - bands.below) * full), title=title, xlabel=xlabel)
        ax.set_ylabel(ylabel or ("density" if self.has_density else "probability"))
        ax.spines[["top", "right"]].set_visible(False)
        ax.yaxis.set(major_locator=_Heights(), major_formatter=_Numbers(-3, 5))
        number_ticks(ax.xaxis, self.view, bands.width / bands.size, whole)


def fit(panels: Sequence[Panel]) -> None:
    """Give panels one vertical scale, with room for the data and the text of each."""
    curves = [shape.top(panel.view) for panel in panels for shape, _ in panel.curves]
    top = max(curves + [panel.floor for panel in panels])
    stems = max(panel.tallest_stem for panel in panels), max(panel.stem_mass for panel in panels)
    headroom = 1.2 if any(panel.poles for panel in panels) else 1
    for panel in panels:
        while panel.redrawn:
            if (artist := panel.redrawn.pop()) in panel.ax.get_children():
                artist.remove()
        panel.tallest_stem, panel.stem_mass = stems
        cell = panel.ax.get_subplotspec()
        is_at_right = panel is panels[-1] or cell is None or cell.is_last_col()
        panel.top = max(top, panel._scale_stems(top, is_at_right)) * headroom or 1
        panel.bands = Bands(panel.ax, panel.captions, bool(panel.keys), bool(panel.poles))
    margins = max(panel.bands.above for panel in panels), max(panel.bands.below for panel in panels)
    for panel in panels:
        panel.bands.above, panel.bands.below = margins
