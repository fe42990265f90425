"""Prior, scaled likelihood and posterior in one Axes: for one inference, several together, or small multiples."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from exactbeta.model import LONGEST_LABEL, Inference, Inferences, prior_label
from exactbeta.plots import marks, theta
from exactbeta.plots.axes import CURVE, DEEP, GREY, LEGEND, Panel, fit
from exactbeta.plots.curves import Shape, Span, hull, of_distribution, of_likelihood
from exactbeta.plots.intervals import is_run
from exactbeta.plots.options import Options, one_line
from exactbeta.plots.text_layout import PLAIN, elided, size_of, text_width

LONGEST_IN_MULTIPLE = 40  # characters
TITLE = "Prior, likelihood and posterior"
PRIOR, LIKELIHOOD, POSTERIOR = "prior", "likelihood (scaled)", "posterior"
STYLES: dict[str, dict[str, Any]] = {
    PRIOR: {"color": GREY, "linestyle": "--", "linewidth": 1.6},
    LIKELIHOOD: {"color": DEEP, "linestyle": ":", "linewidth": 1.8, "zorder": 3.5},
    POSTERIOR: {},
}


@dataclass
class Layer:
    """One of an inference's three curves. `source` tells whether two priors, or two likelihoods, are the same."""

    role: str
    source: Any
    shape: Shape
    color: Any = None  # of its inference
    artists: list[Any] = field(default_factory=list)


def _layers(inference: Inference) -> list[Layer]:
    return [
        Layer(PRIOR, inference.prior, of_distribution(inference.prior)),
        Layer(LIKELIHOOD, inference.data, of_likelihood(inference.data)[0]),
        Layer(POSTERIOR, object(), of_distribution(inference.posterior)),
    ]


def _view(layers: Sequence[Layer], options: Options) -> Span:
    prior, likelihood, posterior = layers
    return theta.overlay_view(prior.shape, likelihood.shape, posterior.shape, options)


def _has_density(layers: Sequence[Layer]) -> bool:
    return any(len(layer.shape.x) for layer in layers if layer.role != LIKELIHOOD)


def _draw(panel: Panel, layers: Sequence[Layer]) -> None:
    """Draw those that are not there yet. The likelihood has area 1 or, among atoms alone, the height of the tallest."""
    prior, likelihood, posterior = layers
    panel.has_density |= _has_density(layers)
    tallest = max(prior.shape.masses.max(initial=0), posterior.shape.masses.max(initial=0))
    unit = likelihood.shape.scaled(1 / likelihood.shape.height)
    likelihood.shape = unit.scaled(1 / unit.area if panel.has_density and len(unit.x) else tallest or 1)
    for layer in layers:
        sources = [other.source for other in panel.layers if other.role == layer.role]
        if layer.source not in sources:
            layer.color = panel.color
            layer.artists = panel.show(layer.shape, None if sources else layer.role, **STYLES[layer.role])
            panel.layers.append(layer)


def _tell_apart(layers: Sequence[Layer]) -> None:
    """Give each curve the colour of its inference. One that they all share is grey."""
    for layer in layers:
        is_shared = sum(other.role == layer.role for other in layers) == 1
        for artist in layer.artists:
            artist.set_color(GREY if is_shared else layer.color)


def _keys(layers: Sequence[Layer], color: Any = None) -> list[Line2D]:
    """The legend: a line for each role, a dot where it has atoms, or both."""
    keys = []
    for role, style in STYLES.items():
        own = [layer for layer in layers if layer.role == role]
        key = Line2D([], [], label=role, **CURVE | {"color": own[0].color} | style)
        if any(len(layer.shape.points) for layer in own):
            key.set(marker="o", markerfacecolor="white" if style else None)
        if not any(len(layer.shape.x) for layer in own):
            key.set_linestyle("none")
        key.set_color(color or key.get_color())
        keys.append(key)
    return keys


def _update_notes(inference: Inference) -> list[str]:
    """From the prior to the posterior, in one note where that is short."""
    before, after = prior_label(inference.prior.measure), prior_label(inference.posterior.measure)
    is_short = len(before + after) <= LONGEST_LABEL
    return [f"{before} → {after}"] if is_short else [f"{PRIOR}: {before}", f"{POSTERIOR}: {after}"]


def _short_note(inference: Inference) -> str:
    """The same for a small Axes, or else the posterior alone."""
    note = _update_notes(inference)[-1]
    return note if len(note) <= LONGEST_IN_MULTIPLE else prior_label(inference.posterior.measure)


def overlaid(inference: Inference, axes: Sequence[Axes], options: Options, title: str = TITLE) -> None:
    """One inference, in an Axes that may hold others."""
    layers = _layers(inference)
    panel = Panel.begin(axes[0], _view(layers, options), options)
    is_alone = not panel.layers
    _draw(panel, layers)
    if not is_alone:
        _tell_apart(panel.layers)
    panel.keys = _keys(panel.layers, None if is_alone else GREY)
    panel.note(*([options.label] if options.label else _update_notes(inference)))
    panel.note(theta.data_note(inference, options), theta.evidence_note(inference))
    theta.mark(panel, inference.posterior, layers[-1].shape, options)
    panel.finish("", theta.axis_name(panel.view, options), None)
    axes[0].set_title(title, **PLAIN)


def _names(inferences: Inferences) -> list[str]:
    return [f"after {name} flip{'s' * (name != 1)}" if is_run(inferences) else one_line(name) for name in inferences]


def together(inferences: Inferences, axes: Sequence[Axes], options: Options) -> None:
    for name, inference in zip(_names(inferences), inferences.values(), strict=True):
        overlaid(inference, axes, replace(options, label=name), options.label or TITLE)


def _set_title(ax: Axes, name: str) -> None:
    """In one line, or else in two."""
    room, size = size_of(ax)[0], rcParams["font.size"]
    title = elided(name, 1.6 * room, size)
    if text_width(title, size) > room:
        title = textwrap.fill(title, int(len(title) * room / text_width(title, size)))
    ax.set_title(title, size=size, **PLAIN)


def _hide_inner_labels(axes: Sequence[Axes]) -> None:
    """Keep the x labels of the lowest Axes in each column, and the y labels of the first in each row."""
    corners = [np.round(ax.get_position().min, 3) for ax in axes]
    for ax, (left, bottom) in zip(axes, corners, strict=True):
        is_lowest = not any(x == left and y < bottom for x, y in corners)
        is_first = not any(y == bottom and x < left for x, y in corners)
        ax.tick_params(labelbottom=is_lowest, labelleft=is_first)
        for axis, is_outer in ((ax.xaxis, is_lowest), (ax.yaxis, is_first)):
            axis.label.set_visible(is_outer)
            axis.offsetText.set_visible(is_outer)


def multiples(inferences: Inferences, axes: Sequence[Axes], options: Options) -> None:
    """An Axes for each inference, all on the same scales, under one legend."""
    stacks = [_layers(inference) for inference in inferences.values()]
    regions = [marks.credible(inference.posterior, options) for inference in inferences.values()]
    view = hull(*(_view(layers, options) for layers in stacks))
    panels = [Panel.begin(ax, view, options) for ax in axes]
    for panel, inference, layers, region in zip(panels, inferences.values(), stacks, regions, strict=True):
        panel.has_density |= any(map(_has_density, stacks))
        _draw(panel, layers)
        panel.note(_short_note(inference), theta.data_note(inference, options))
        marks.mark(panel, region, named=False)
        marks.areas(panel, layers[-1].shape, options.symbol, inference.posterior.prob, options)
    fit(panels)
    for panel, name in zip(panels, _names(inferences), strict=True):
        panel.write("", theta.axis_name(panel.view, options), None)
        _set_title(panel.ax, name)
    _hide_inner_labels(axes)
    keys = _keys([layer for panel in panels for layer in panel.layers])
    if region_name := marks.common_name(regions):
        keys.append(Line2D([], [], color=rcParams["text.color"], linewidth=3, label=region_name))
    style = {"ncols": 4, "title": options.label, "borderpad": 0, "borderaxespad": 0.3} | LEGEND
    legend = axes[0].figure.legend(handles=keys, loc="outside upper center", **style)
    legend.get_title().set(size="large", **PLAIN)
