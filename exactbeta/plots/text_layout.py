"""Measuring text, and keeping a row of labels apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from exactbeta.floats import Floats

PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # users' text stays text
SMALLEST = 0.7  # the share of its size to which text may shrink before it is cut


def text_width(text: str, size: float) -> float:
    """In points, with room for the hinting of small sizes."""
    return 1.06 * text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]


def elided(text: str, room: float, size: float) -> str:
    """Cut to a width in points. The middle goes, as long names often differ only at their ends."""
    short, kept = text, min(len(text) // 2, int(room))
    while kept > 1 and (len(short) > room or text_width(short, size) > room):
        kept = kept * 9 // 10
        short = f"{text[:kept]}…{text[-kept:]}"
    return short


def size_of(ax: Axes) -> tuple[float, float]:
    """The width and the height, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def _spread(wanted: Floats, widths: Floats) -> Floats:
    """Centres in [0, 1] for boxes of these widths: in order, apart, and near to where they are wanted."""
    packed = np.cumsum(widths) - widths / 2
    slack = wanted - packed
    # Boxes are apart where the slack never falls, so average the two such sequences that most closely bound it.
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return packed + rising.clip(0, max(1 - widths.sum(), 0))


@dataclass(eq=False)  # matplotlib hashes its callbacks
class Row:
    """Labels for values of x, and perhaps a name for them all. Calling it lays them out for the present view."""

    labels: Sequence[tuple[float, str]]
    name: str | None
    texts: Sequence[Text]
    size: float

    def __call__(self, ax: Axes) -> None:
        start, stop = ax.get_xlim()
        entries = sorted(((x - start) / (stop - start), i, text) for i, (x, text) in enumerate(self.labels))
        places = np.array([place for place, _, _ in entries]).clip(0, 1)
        words = [f"← {text}" if place < 0 else f"{text} →" if place > 1 else text for place, _, text in entries]
        widths = np.array([self._width(ax, word) for word in words])
        shrink = min(1, 0.99 / widths.sum())
        centres, widths = _spread(places, widths * shrink), widths * shrink
        layout = [(word, centre, shrink) for word, centre in zip(words, centres, strict=True)]
        if self.name:
            layout.insert(1, self._name(ax, self.name, centres - widths / 2, centres + widths / 2))
        for text, (word, place, scale) in zip(self.texts, layout, strict=True):
            text.set(text=word, x=start + place * (stop - start), fontsize=self.size * scale)

    def _name(self, ax: Axes, name: str, lefts: Floats, rights: Floats) -> tuple[str, float, float]:
        """The name, its place and its scale. It takes the room that the labels leave, and never moves them."""
        between, before, after = lefts[-1] - rights[0], lefts[0], 1 - rights[-1]
        room = max(between, before, after)
        if room < SMALLEST * self._width(ax, name):
            name = name.split()[0]  # the mass alone
        scale = min(1, room / self._width(ax, name))
        width = min(room, self._width(ax, name))
        if between >= width:
            return name, (rights[0] + lefts[-1]) / 2, scale
        return name, rights[-1] + width / 2 if after >= before else lefts[0] - width / 2, scale

    def _width(self, ax: Axes, word: str) -> float:
        return (text_width(word, self.size) + 0.7 * self.size) / size_of(ax)[0]
