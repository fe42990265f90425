"""`plot`: choose the picture for a subject, and the Axes to draw it in."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactbeta.compare import Comparison, Contrast
from exactbeta.errors import InvalidInput, NoClosedForm
from exactbeta.exact import free_symbols
from exactbeta.model import Distribution, Inference, Predictive
from exactbeta.plots import quantities, theta
from exactbeta.plots.options import read_options


def _picture(subject: Any) -> tuple[Callable[..., None], set[Any]]:
    """The function that draws the subject, and the free symbols that would stop it."""
    match subject:
        case Inference():
            return theta.three_panels, subject.prior.measure.symbols | free_symbols(subject.data.counts)
        case Distribution():
            return theta.distribution, subject.measure.symbols
        case Predictive():
            return quantities.predictive, subject.measure.symbols | free_symbols([subject.flips])
        case Contrast():
            return quantities.contrast, set()
        case Comparison():
            return quantities.comparison, free_symbols([*subject.weights.values(), *subject.probabilities.values()])
    raise InvalidInput(
        f"subject={reprlib.repr(subject)} has no picture; "
        "give an Inference, a Distribution, a Predictive, a Comparison, a difference or a ratio"
    )


def new_axes(figure: Callable[..., Figure], subject: Any, panels: int) -> list[Axes]:
    """Axes in a figure of the right size. Fixed margins let text be placed before drawing, and draw twice as fast."""
    unit = rcParams["font.size"] / 10
    if isinstance(subject, Comparison):
        height = 1.6 + 0.5 * min(len(subject.entries), quantities.MOST_MODELS)
        return [figure(figsize=(7 * unit, height * unit), layout="constrained").subplots()]
    panel, gap = (1.75 if panels > 1 else 3.0), 0.92
    height = panels * (panel + gap) + 0.05
    margins = {"left": 1 / 7, "right": 1 - 0.85 / 7, "bottom": 0.58 / height, "top": 1 - 0.39 / height}
    canvas = figure(figsize=(7 * unit, height * unit), layout="none")
    axes = list(canvas.subplots(panels, squeeze=False, gridspec_kw=margins | {"hspace": gap / panel}).flat)
    canvas.align_ylabels(axes)
    return axes


def _given_axes(ax: Any, counts: tuple[int, ...]) -> list[Axes]:
    axes = list(ax.flat) if isinstance(ax, np.ndarray) else list(ax) if isinstance(ax, list | tuple) else [ax]
    if len(axes) not in counts or not all(isinstance(each, Axes) for each in axes):
        raise InvalidInput(f"ax={reprlib.repr(ax)} is not one matplotlib Axes{' or three' * (3 in counts)}")
    return axes


def plot(
    subject: Any,
    *,
    ax: Any = None,
    mass: Any = "auto",
    shade: Any = None,
    rope: Any = None,
    overlay: bool = False,
    xlim: Any = None,
    color: Any = None,
    label: Any = None,
) -> Any:
    """Draw an `Inference`, `Distribution`, `Predictive`, `Comparison`, difference or ratio. Nothing is shown.

    An inference gives an array of three Axes, or one Axes if `overlay` is set or `ax` is one. All else gives one Axes.

    - `mass` is that of the marked region: the HDI of a distribution or posterior, and otherwise the central interval.
      None marks nothing, and "auto" marks 95% where that is quick.
    - `shade` and `rope` are (lo, hi), with None for an open end. Each is drawn and its probability is written.
    - `xlim` replaces the view, which zooms in on a narrow peak. `label` replaces the name, and `color` the sky blue.

    >>> import exactbeta as eb
    >>> axes = plot(eb.infer(eb.beta(3, 3), heads=10, tails=30), shade=("1/2", None))
    >>> [ax.get_title() for ax in axes]
    ['Prior', 'Likelihood', 'Posterior']
    >>> [text.get_text() for text in axes[2].texts]
    ['0.158', '95% HDI', '0.413', 'beta(13,33)', 'P(D) = 2/63272047839 ≈ 3.161e-11', 'P(θ ≥ 1/2) ≈ 0.00123']
    """
    draw, symbols = _picture(subject)
    if symbols:
        names = ", ".join(sorted(map(str, symbols)))
        raise NoClosedForm(f"subject is symbolic in {names}, and a picture needs numbers; build it with numbers")
    options = read_options(mass, shade, rope, xlim, color, label)
    if overlay and not isinstance(subject, Inference):
        raise InvalidInput("overlay=True is for an Inference; to overlay distributions, plot each with the same ax")
    if isinstance(subject, Comparison) and (options.shade or options.rope):
        raise InvalidInput("shade and rope mark values of θ, which a Comparison does not show; plot its .posterior")
    if isinstance(subject, Distribution | Inference):
        options.check_on_theta()
    panels = 3 if isinstance(subject, Inference) and not overlay else 1
    if ax is None:
        from matplotlib import pyplot

        axes = new_axes(pyplot.figure, subject, panels)
    else:
        axes = _given_axes(ax, (1, panels))
    (theta.overlaid if isinstance(subject, Inference) and len(axes) == 1 else draw)(subject, axes, options)
    return np.array(axes) if len(axes) > 1 else axes[0]
