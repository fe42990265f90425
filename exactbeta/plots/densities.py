"""Pictures over θ: one distribution, an inference in three panels, and an inference overlaid in one."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from exactbeta.model.distribution import Distribution
from exactbeta.model.inference import Inference
from exactbeta.model.names import equation
from exactbeta.plots import marks
from exactbeta.plots.options import Options
from exactbeta.plots.panel import AMBER, DEEP, GREY, SKY, Panel
from exactbeta.plots.shapes import RESOLUTION, Shape, Span, of_distribution, of_likelihood

WHOLE = (0.0, 1.0)
SPIKE = 0.1  # a curve that fills less of [0, 1] than this is zoomed in on
LONGEST_NAME = 60
_LATER_COLORS = (AMBER, "#3f9b5c", "#8a62b3", "#c44e52")


def name_of(distribution: Distribution) -> str:
    """beta(3,3), as the textbook writes it."""
    name, count = str(distribution), len(distribution.measure.parts)
    if len(name) > LONGEST_NAME and count > 1:
        return f"mixture({count} components)" if distribution.measure.slabs else f"discrete({count} points)"
    return name.replace(", ", ",") if count == 1 else name


def including(view: Span, options: Options, bounds: Span) -> Span:
    """The view that was asked for, or else this one, widened to take in a ROPE or a shaded area's edge if near."""
    width = view[1] - view[0]
    edges = [x for ends in (options.rope, options.shade) if ends for x in marks.floats(ends)]
    near = [x + side * width / 12 for x in edges if view[0] - 3 * width < x < view[1] + 3 * width for side in (-1, 1)]
    return options.xlim or (max(min([view[0], *near]), bounds[0]), min(max([view[1], *near]), bounds[1]))


def _view(shape: Shape, spike: float = SPIKE) -> Span:
    lo, hi = shape.bulk()
    if not len(shape.x) and len(shape.points) > 1 and lo == hi:  # one atom has all the mass, so show its neighbours
        gap = np.sort(abs(shape.points - lo))[1]
        lo, hi = lo - 10 * gap, hi + 10 * gap
    return (max(lo, 0), min(hi, 1)) if RESOLUTION * hi + 1e-200 < hi - lo < spike else WHOLE


def _shared(first: Span, second: Span) -> Span | None:
    """One view for two curves, unless that would shrink either to a spike."""
    lo, hi = min(first[0], second[0]), max(first[1], second[1])
    return (lo, hi) if hi - lo < 4 * min(first[1] - first[0], second[1] - second[0]) else None


def _xlabel(panel: Panel, options: Options) -> str:
    return "θ" if panel.view == WHOLE or options.xlim else "θ (zoomed in)"


def _data(inference: Inference) -> str:
    return f"D = {inference.heads}H,{inference.tails}T"


def _evidence(inference: Inference) -> str:
    return equation("P(D)", inference.evidence, longest=24)


def _marked(panel: Panel, distribution: Distribution, shape: Shape, options: Options, ink: object = None) -> list[str]:
    return marks.densest(panel, distribution, options, ink) + marks.areas(panel, shape, "θ", distribution.prob, options)


def distribution(subject: Distribution, axes: Sequence[Axes], options: Options) -> None:
    """One distribution. Another drawn in the same Axes gets the next colour, for its text too."""
    shape, earlier = of_distribution(subject), len(axes[0].lines)
    color = options.color or (_LATER_COLORS[(earlier - 1) % len(_LATER_COLORS)] if earlier else SKY)
    ink = color if earlier else None
    if earlier == 1:  # now that there are two, the first one's marks need its colour too
        first = axes[0].lines[0].get_color()
        for mark in (*axes[0].texts, *axes[0].collections):
            if str(mark.get_gid()).startswith(("above", "below", "region")):
                mark.set(color=DEEP if first == SKY else first)
    panel = Panel(axes[0], including(_view(shape, 1 if earlier else SPIKE), options, WHOLE), fixed=bool(options.xlim))
    panel.draw(shape, color, options.label or name_of(subject))
    panel.notes([options.label or name_of(subject), *_marked(panel, subject, shape, options, ink)], ink)
    panel.finish(axes[0].get_title(), _xlabel(panel, options), "P(θ)")


def three_panels(inference: Inference, axes: Sequence[Axes], options: Options) -> None:
    prior, posterior = of_distribution(inference.prior), of_distribution(inference.posterior)
    likelihood, exponent = of_likelihood(*inference.counts)
    views = [_view(prior), _view(likelihood), including(_view(posterior), options, WHOLE)]
    if both := _shared(views[1], views[2]):
        views[1:] = both, both
        if everything := _shared(views[0], both):
            views = [everything] * 3
    top, middle, bottom = panels = [
        Panel(ax, options.xlim or view, fixed=bool(options.xlim)) for ax, view in zip(axes, views, strict=True)
    ]
    for panel, shape in zip(panels, (prior, likelihood, posterior), strict=True):
        panel.draw(shape, options.color or SKY)
    top.notes([name_of(inference.prior)])
    middle.notes([_data(inference)])
    extras = _marked(bottom, inference.posterior, posterior, options)
    bottom.notes([options.label or name_of(inference.posterior), _evidence(inference), *extras])
    units = f"\n{'in units of' if exponent > -(10**10) else '÷'} $10^{{{exponent}}}$" if exponent else ""
    top.finish("Prior", _xlabel(top, options), "P(θ)")
    middle.finish("Likelihood", _xlabel(middle, options), f"P(D|θ){units}")
    bottom.finish("Posterior", _xlabel(bottom, options), "P(θ|D)")


def overlaid(inference: Inference, axes: Sequence[Axes], options: Options) -> None:
    """The likelihood is scaled to area 1. Where there are only atoms, it is scaled to be as tall as they are."""
    prior, posterior = of_distribution(inference.prior), of_distribution(inference.posterior)
    likelihood, _ = of_likelihood(*inference.counts)
    view = including(_view(posterior), options, WHOLE)
    view = options.xlim or (view if view == WHOLE else _shared(view, _view(likelihood)) or view)
    panel = Panel(axes[0], view, fixed=bool(options.xlim))
    has_curves = bool(len(prior.x) or len(posterior.x))
    tallest = max(prior.masses.max(initial=0), posterior.masses.max(initial=0))
    height = likelihood.y.max(initial=likelihood.masses.sum())
    likelihood = likelihood.scaled(1 / height)
    likelihood = likelihood.scaled(1 / likelihood.area if has_curves and len(likelihood.x) else tallest or 1)
    before, after = name_of(inference.prior), options.label or name_of(inference.posterior)
    short = options.label or len(before + after) <= LONGEST_NAME
    names = (f"prior: {before}", f"posterior: {after}") if short else ("prior", "posterior")
    scaled = "likelihood (scaled)"
    panel.curve(prior, GREY, names[0], fill=0, linestyle="--", linewidth=1.6)
    panel.curve(likelihood, DEEP, scaled, fill=0, linestyle=":", linewidth=1.8, zorder=3.5)
    panel.curve(posterior, options.color or SKY, names[1])
    panel.stems(
        [(prior, GREY, names[0]), (likelihood, DEEP, scaled), (posterior, options.color or SKY, names[1])], has_curves
    )
    extras = _marked(panel, inference.posterior, posterior, options)
    panel.notes([_data(inference), _evidence(inference), *extras])
    panel.legend()
    panel.finish("Prior, likelihood and posterior", _xlabel(panel, options), "density" if has_curves else "probability")
