"""Pictures over θ: the choice of view, one distribution, and an inference in three panels."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from exactbeta.model import Distribution, Inference, collection_name, data_label, equation, prior_label
from exactbeta.plots import marks
from exactbeta.plots.axes import GREY, Panel
from exactbeta.plots.curves import RESOLUTION, Shape, Span, hull, of_distribution, of_likelihood
from exactbeta.plots.options import Options
from exactbeta.typeset import Notation, power_of_ten

WHOLE = (0.0, 1.0)
SPIKE = 0.04  # a curve that fills less of [0, 1] than this is only a spike there
WORTHWHILE = 4  # a closer view must magnify by this much


def _width(span: Span) -> float:
    return span[1] - span[0]


def including(view: Span, options: Options, bounds: Span) -> Span:
    """A view, widened to take in a ROPE or a shaded area's edge if near."""
    width = _width(view)
    edges = [x for ends in (options.rope, options.shade) if ends for x in marks.floats(ends)]
    near = [(x - width / 12, x + width / 12) for x in edges if view[0] - 3 * width < x < view[1] + 3 * width]
    lo, hi = hull(view, *near)
    return max(lo, bounds[0]), min(hi, bounds[1])


def _extent(shape: Shape) -> Span:
    lo, hi = shape.bulk()
    if not len(shape.x) and len(shape.points) > 1 and lo == hi:  # one atom has all the mass, so show its neighbours
        gap = np.sort(abs(shape.points - lo))[1]
        lo, hi = lo - 10 * gap, hi + 10 * gap
    return max(lo, 0), min(hi, 1)


def _view(*shapes: Shape) -> Span:
    """[0, 1], unless one of the shapes is only a spike there and a much closer view holds them all."""
    extents = [_extent(shape) for shape in shapes]
    lo, hi = hull(*extents)
    spikes = [extent for extent in extents if RESOLUTION * extent[1] + 1e-200 < _width(extent) < SPIKE]
    if not spikes or WORTHWHILE * (hi - lo) > 1:
        return WHOLE
    margin = (hi - lo - max(map(_width, extents))) / 12  # a narrow shape's own margin is too small to see
    return max(lo - margin, 0), min(hi + margin, 1)


def _views(prior: Shape, likelihood: Shape, posterior: Shape, options: Options) -> tuple[Span, Span]:
    """The prior's view, and that of the likelihood and the posterior, which is the same unless it is much closer."""
    close = including(_view(likelihood, posterior), options, WHOLE)
    wide = hull(_view(prior, likelihood, posterior), close)
    return wide, close if WORTHWHILE * _width(close) < _width(wide) and not options.xlim else wide


def overlay_view(prior: Shape, likelihood: Shape, posterior: Shape, options: Options) -> Span:
    """That of the likelihood and the posterior, unless a spike there would flatten the curves that share its y axis."""
    _, view = _views(prior, likelihood, posterior, options)
    own = including(_view(posterior), options, WHOLE)
    return own if WORTHWHILE * _width(own) < _width(view) else view


def axis_name(view: Span, options: Options) -> str:
    return options.symbol if view == WHOLE or options.xlim else f"{options.symbol} (zoomed in)"


def data_note(inference: Inference, options: Options) -> str:
    counts, how = data_label(inference.data), collection_name(inference.data, Notation(options.symbol))
    return ", ".join(filter(None, (counts and f"D = {counts}", how)))


def evidence_note(inference: Inference) -> str:
    return equation("P(D)", inference.evidence, longest=24)


def mark(panel: Panel, distribution: Distribution, shape: Shape, options: Options) -> None:
    marks.mark(panel, marks.credible(distribution, options))
    marks.areas(panel, shape, options.symbol, distribution.prob, options)


def distribution(subject: Distribution, axes: Sequence[Axes], options: Options) -> None:
    """One distribution. In an Axes that is in use, the view grows only as much as it must."""
    shape, name = of_distribution(subject), options.label or prior_label(subject.measure)
    extent = _extent(shape)
    view = extent if axes[0].has_data() and _width(extent) else _view(shape)
    panel = Panel.begin(axes[0], including(view, options, WHOLE), options)
    panel.show(shape, name)
    panel.note(name)
    mark(panel, subject, shape, options)
    panel.finish(axes[0].get_title(), axis_name(panel.view, options), f"P({options.symbol})")


def three_panels(inference: Inference, axes: Sequence[Axes], options: Options) -> None:
    prior, posterior = of_distribution(inference.prior), of_distribution(inference.posterior)
    likelihood, exponent = of_likelihood(inference.data)
    wide, close = _views(prior, likelihood, posterior, options)
    top, middle, bottom = (Panel.begin(ax, view, options) for ax, view in zip(axes, (wide, close, close), strict=True))
    top.show(prior)
    top.note(prior_label(inference.prior.measure))
    middle.show(likelihood)
    middle.note(data_note(inference, options))
    bottom.show(posterior)
    bottom.note(options.label or prior_label(inference.posterior.measure), evidence_note(inference))
    mark(bottom, inference.posterior, posterior, options)
    xlabel = axis_name(bottom.view, options)
    if close != wide:
        least = _width(wide) / 80  # wide enough to see, even at an edge
        centre = np.clip(sum(close) / 2, wide[0] + least / 2, wide[1] - least / 2)
        top.strip(hull(close, (centre - least / 2, centre + least / 2)), GREY, 0.3)
        top.note("grey strip: the zoomed range")
        xlabel = f"{options.symbol} (zoomed in on the grey strip)"
    units = f"\n{'in units of' if exponent > -(10**10) else '÷'} {power_of_ten(exponent)}" if exponent else ""
    top.finish("Prior", axis_name(top.view, options), f"P({options.symbol})")
    middle.finish("Likelihood", xlabel, f"P(D|{options.symbol}){units}")
    bottom.finish("Posterior", xlabel, f"P({options.symbol}|D)")
