"""`plot`: choose the picture for a subject, and the Axes to draw it in."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from exactbeta.compare import Comparison, Contrast
from exactbeta.errors import InvalidInput, NoClosedForm
from exactbeta.exact import free_symbols
from exactbeta.model import Distribution, Inference, Inferences, Predictive, Transform
from exactbeta.planning import Outcome, Plan, SampleSize
from exactbeta.plots import figures, intervals, overlays, plans, quantities, theta
from exactbeta.plots.axes import COLORS
from exactbeta.plots.options import Options, read_options

MOST_MULTIPLES = 12


def _symbols(subject: Any) -> set[Any]:
    """The free symbols that would stop a picture."""
    match subject:
        case Inferences():
            return set().union(*map(_symbols, subject.values()))
        case Inference():
            return subject.prior.measure.symbols | free_symbols(subject.data.numbers())
        case Distribution():
            return subject.measure.symbols
        case Predictive():
            return subject.measure.symbols | free_symbols([subject.flips])
        case Contrast() | Transform() | Plan() | Outcome() | SampleSize():
            return set()
        case Comparison():
            return free_symbols([*subject.weights.values(), *subject.probabilities.values()])
    raise InvalidInput(
        f"subject={reprlib.repr(subject)} has no picture; "
        "give an Inference or Inferences, a Distribution, a Predictive, a Comparison, a contrast, a Transform or a Plan"
    )


def _check(subject: Any, options: Options, overlay: bool) -> None:
    if overlay and not isinstance(subject, Inference | Inferences):
        raise InvalidInput("overlay=True is for an Inference; to overlay distributions, plot each with the same ax")
    if overlay and isinstance(subject, Inferences):
        if len(subject) > len(COLORS):
            raise InvalidInput(f"overlay=True has {len(COLORS)} colours for {len(subject):,} inferences; leave it out")
        if options.color:
            raise InvalidInput("color would make overlaid inferences look alike; leave out color or overlay")
    if isinstance(subject, Comparison) and (options.shade or options.rope):
        raise InvalidInput("shade and rope mark values of θ, which a Comparison does not show; plot its .posterior")
    if isinstance(subject, Plan | Outcome | SampleSize) and (options.shade or options.rope):
        raise InvalidInput("shade and rope mark a distribution, which a plan does not show; leave them out")
    if isinstance(subject, Distribution | Inference | Inferences):
        options.check_on_theta()


def _given_axes(ax: Any, subject: Any, overlay: bool) -> list[Axes]:
    axes = list(ax.flat) if isinstance(ax, np.ndarray) else list(ax) if isinstance(ax, list | tuple) else [ax]
    panels = 3 if isinstance(subject, Inference) and not overlay else 1
    if isinstance(subject, Inferences) and not overlay:
        panels = len(subject)
        axes = axes[:panels]  # a grid may have cells to spare
    if len(axes) not in (1, panels) or not all(isinstance(each, Axes) for each in axes):
        raise InvalidInput(f"ax={reprlib.repr(ax)} is not one matplotlib Axes{f' or {panels:,}' * (panels > 1)}")
    return axes


def _new_axes(subject: Any, overlay: bool) -> list[Axes]:
    from matplotlib.pyplot import figure

    match subject:
        case Comparison():
            return figures.fitted(figure, 7, 1.6 + 0.5 * min(len(subject.entries), quantities.MOST_MODELS))
        case Plan() | Outcome() | SampleSize():
            return figures.fitted(figure, 7, 4.5)
        case Inferences() if overlay:
            return figures.fitted(figure, 8, 4 + 0.3 * len(subject))
        case Inferences() if len(subject) <= MOST_MULTIPLES:
            return figures.grid(figure, len(subject))
        case Inferences():
            return figures.fitted(figure, 7, intervals.height(subject))
    return figures.stacked(figure, 3 if isinstance(subject, Inference) and not overlay else 1)


def _picture(subject: Any, panels: int, overlay: bool) -> Callable[..., None]:
    match subject:
        case Inferences() if overlay:
            return overlays.together
        case Inferences():
            return overlays.multiples if panels == len(subject) else intervals.intervals
        case Inference():
            return overlays.overlaid if panels == 1 else theta.three_panels
        case Distribution():
            return theta.distribution
        case Predictive():
            return quantities.predictive
        case Contrast():
            return quantities.contrast
        case Transform():
            return quantities.transform
        case Plan():
            return plans.boundaries
        case Outcome():
            return plans.power_curve
        case SampleSize():
            return plans.saw_tooth
    return quantities.comparison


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
    symbol: Any = "θ",
    interval: Any = "auto",
) -> Any:
    """Draw an `Inference`, `Inferences`, `Distribution`, `Predictive`, `Comparison`, `Contrast` or `Transform`.

    An inference gives an array of three Axes, or one Axes if `overlay` is set or `ax` is one. Up to 12 inferences give
    an array with an Axes each; more, or one `ax`, give one Axes of intervals. All else gives one. Nothing is shown.

    - `mass` is that of the marked region. None marks nothing, and "auto" marks 95% where that is quick.
    - `interval` is "hdi" or "equal" (equal-tailed). "auto" is the HDI for θ, and otherwise equal-tailed.
    - `symbol` is written in place of θ.
    - `shade` and `rope` are (lo, hi), with None for an open end. Each is drawn and its probability is written.
    - `xlim` replaces the view, which zooms in on a narrow peak. `label` replaces the name, and `color` the sky blue.

    >>> import exactbeta as eb
    >>> axes = plot(eb.infer(eb.beta(3, 3), heads=10, tails=30), shade=("1/2", None))
    >>> [ax.get_title() for ax in axes]
    ['Prior', 'Likelihood', 'Posterior']
    >>> [text.get_text() for text in axes[2].texts]
    ['0.158', '95% HDI', '0.413', 'beta(13,33)', 'P(D) = 2/63272047839 ≈ 3.161e-11', 'P(θ ≥ 1/2) ≈ 0.00123']
    """
    if symbols := _symbols(subject):
        names = ", ".join(sorted(map(str, symbols)))
        raise NoClosedForm(f"subject is symbolic in {names}, and a picture needs numbers; build it with numbers")
    options = read_options(mass, symbol, interval, shade, rope, xlim, color, label)
    _check(subject, options, overlay)
    axes = _new_axes(subject, overlay) if ax is None else _given_axes(ax, subject, overlay)
    draw = _picture(subject, len(axes), overlay)
    draw(subject, axes, options)
    return np.array(axes) if draw in (theta.three_panels, overlays.multiples) else axes[0]
