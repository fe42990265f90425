"""The text of a panel. It goes in bands above and below the data, so that it can't meet a curve."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from exactbeta.plots.curves import Span
from exactbeta.plots.text_layout import PLAIN, SMALLEST, Row, size_of, text_width

INSET = 0.035  # of the width
NOTE, LABELLED_BAR, BARE_BAR, POLE = 1.6, 2.0, 0.6, 1.3  # the heights of rows, in font sizes
MOST_LABELLED = 2  # with more subjects than this, the ends of their regions move into their notes
SMALL = 7  # points; text this small takes height from the data before it shrinks further
_FRACTION = re.compile(r"= \d+/\d+ (?=[=≈])")  # one that its decimal follows

Note = tuple[str, Any]  # the text and its colour


@dataclass
class Caption:
    """What is said of one subject: notes, and a region with labels for its ends and, if in one part, a name."""

    ink: Any
    notes: list[str] = field(default_factory=list)
    spans: Sequence[Span] = ()
    labels: Sequence[tuple[float, str]] = ()
    name: str | None = None

    def one_line(self) -> str:
        region = [f"{self.name} [{self.labels[0][1]}, {self.labels[-1][1]}]"] if self.name else []
        return ", ".join([*self.notes[:1], *region, *(_FRACTION.sub("", note) for note in self.notes[1:])])


class Bands:
    """Lays captions out at the largest size that leaves the data their share of the height."""

    def __init__(self, ax: Axes, captions: Sequence[Caption], legend: bool, poles: bool) -> None:
        self.ax, (self.width, height) = ax, size_of(ax)
        self.room, self.crowded = self.width * (1 - 2 * INSET), len(captions) > MOST_LABELLED
        inked = [(caption, caption.ink if len(captions) > 1 else rcParams["text.color"]) for caption in captions]
        self.regions = [(caption, ink) for caption, ink in inked if caption.spans]
        groups = [[(text, ink) for text in ([each.one_line()] if self.crowded else each.notes)] for each, ink in inked]
        if all(len(group) == 1 for group in groups):  # only then may subjects share a row
            groups = [[note for (note,) in groups]]
        self.first_row = int(legend)  # a legend has the top row
        self.pitch = BARE_BAR if self.crowded else LABELLED_BAR
        for self.size in min(0.95 * rcParams["font.size"], height / 12) * 0.95 ** np.arange(40):
            self.rows = [row for notes in groups for row in self._paired(notes)]
            rows = self.first_row + len(self.rows)
            self.above = (NOTE * rows + 0.8 + POLE * poles) * self.size / height
            self.below = (self.pitch * len(self.regions) + 0.2 * bool(self.regions)) * self.size / height
            if self.above + self.below <= (0.4 if self.crowded and self.size > SMALL else 0.6):
                break
        self.above, self.below = min(self.above, 0.6), min(self.below, 0.3)

    def _paired(self, notes: Sequence[Note]) -> list[list[Note]]:
        """Two to a row, where they fit."""
        rows: list[list[Note]] = []
        for note in notes:
            if rows and len(rows[-1]) == 1 and text_width(f"{rows[-1][0][0]}MMM{note[0]}", self.size) < self.room:
                rows[-1].append(note)
            else:
                rows.append([note])
        return rows

    def _down(self, sizes: float) -> ScaledTranslation:
        return ScaledTranslation(0, -sizes * self.size / 72, self.ax.figure.dpi_scale_trans)

    def bars(self, view: Span) -> list[Artist]:
        """Mark each region with a bar under the data. The labels of its ends follow any change of view."""
        artists: list[Artist] = []
        for row, (caption, ink) in enumerate(self.regions):
            drop, (lows, highs) = self.pitch * row + 0.28, np.array(caption.spans).T
            hair = ((view[1] - view[0]) * 3 / self.width - (highs - lows)).clip(0) / 2  # long enough to see
            style = {"color": ink, "linewidth": 0.32 * self.size, "capstyle": "butt", "zorder": 5, "gid": "region"}
            transform = self.ax.transData + self._down(drop)
            artists.append(self.ax.hlines(0 * lows, lows - hair, highs + hair, transform=transform, **style))
            if caption.labels and not self.crowded:
                style = {"ha": "center", "color": ink, "transform": self.ax.transData + self._down(drop + 1.25)} | PLAIN
                texts = [self.ax.text(0, 0, "", **style) for _ in range(len(caption.labels) + bool(caption.name))]
                self.ax.callbacks.connect("xlim_changed", Row(caption.labels, caption.name, texts, self.size))
                artists += texts
        return artists

    def notes(self, lone_at_right: bool) -> list[Artist]:
        """Write the notes from the top, at the left and the right."""
        artists: list[Artist] = []
        sides = [(INSET, "left"), (1 - INSET, "right")]
        if lone_at_right and sum(map(len, self.rows)) == 1:
            sides.reverse()
        for row, notes in enumerate(self.rows, self.first_row):
            for (text, ink), (x, align) in zip(notes, sides, strict=False):
                size = self.size * float(np.clip(self.room / text_width(text, self.size), SMALLEST, 1))
                while text_width(text, size) > self.room * 1.001 and len(text) > 8:
                    text = textwrap.shorten(text, len(text) * 9 // 10, placeholder=" …")
                transform = self.ax.transAxes + self._down(NOTE * row + 1.25)
                artists.append(self.ax.text(x, 1, text, transform=transform, ha=align, size=size, color=ink, **PLAIN))
        return artists

    def infinities(self, poles: Sequence[float], view: Span) -> list[Artist]:
        """Write ∞ over the poles, once for those that are close together."""
        artists: list[Artist] = []
        letter, last = (view[1] - view[0]) * self.size / self.width, -np.inf
        style = {"ha": "center", "size": 1.2 * self.size, "clip_on": True} | PLAIN
        for x in np.sort(poles).clip(view[0] + 0.7 * letter, view[1] - 0.7 * letter):
            if x - last > 1.3 * letter:
                transform, last = self.ax.get_xaxis_transform() + self._down(-0.6), x
                artists.append(self.ax.text(x, 1 - self.above, "∞", transform=transform, **style))
        return artists
