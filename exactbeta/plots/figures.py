"""New figures, sized for their pictures. Sizes are in inches at a 10-point font."""

import math
from collections.abc import Callable

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

NewFigure = Callable[..., Figure]


def _sized(figure: NewFigure, width: float, height: float, layout: str = "constrained") -> Figure:
    unit = rcParams["font.size"] / 10
    return figure(figsize=(width * unit, height * unit), layout=layout)


def fitted(figure: NewFigure, width: float, height: float) -> list[Axes]:
    """One Axes, with margins that matplotlib fits to the names around it."""
    return [_sized(figure, width, height).subplots()]


def stacked(figure: NewFigure, panels: int) -> list[Axes]:
    """A column of Axes. Their margins are known, and a layout engine would add 40% to the time of a picture."""
    panel, gap = (1.75 if panels > 1 else 3.0), 0.92
    height = panels * (panel + gap) + 0.05
    margins = {"left": 1 / 7, "right": 1 - 0.85 / 7, "bottom": 0.58 / height, "top": 1 - 0.39 / height}
    canvas = _sized(figure, 7, height, "none")
    axes = list(canvas.subplots(panels, squeeze=False, gridspec_kw=margins | {"hspace": gap / panel}).flat)
    canvas.align_ylabels(axes)
    return axes


def grid(figure: NewFigure, panels: int) -> list[Axes]:
    """Axes that share both scales, up to three abreast."""
    columns = 2 if panels == 4 else min(panels, 3)
    rows = math.ceil(panels / columns)
    canvas = _sized(figure, max(3 * columns + 0.6, 7), 2.4 * rows + 1)
    # Text is fitted before the layout engine runs, so start near where that ends.
    cells = canvas.add_gridspec(rows, columns, left=0.08, right=0.98, top=1 - 0.4 / (2.4 * rows + 1), bottom=0.15)
    first = canvas.add_subplot(cells[0])
    return [first, *(canvas.add_subplot(cells[i], sharex=first, sharey=first) for i in range(1, panels))]
