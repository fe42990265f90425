"""Pictures of a study's plan: its boundaries, its power curve, and the saw-tooth of a sample size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from exactbeta.errors import InvalidInput
from exactbeta.model import decimal
from exactbeta.planning import Outcome, Plan, SampleSize
from exactbeta.plots.axes import AMBER, DEEP, GREY
from exactbeta.plots.options import Options
from exactbeta.plots.text_layout import PLAIN, size_of

DECISIONS = {"success": DEEP, "futility": AMBER}
MOST_NAMED_LOOKS = 12


def _finish(ax: Axes, title: str, x_name: str, y_name: str, options: Options) -> None:
    ax.set(xlabel=x_name, ylabel=y_name)
    ax.set_title(options.label or title, **PLAIN)
    ax.spines[["top", "right"]].set_visible(False)
    if options.xlim:
        ax.set_xlim(options.xlim)
    handles, names = ax.get_legend_handles_labels()
    keys = dict(zip(names, handles, strict=True))
    ax.legend(keys.values(), keys, framealpha=0.9)


def _one_arm(plan: Plan, ax: Axes) -> None:
    """A bar at each look, over the counts that stop the study."""
    sizes = [look.size[0] for look in plan.looks]
    gap = np.diff([0, *sizes]).min() / sizes[-1] * size_of(ax)[0]
    for name, color in DECISIONS.items():
        spans = [(look.size[0], start, stop) for look in plan.looks for _, start, stop in getattr(look, name).spans()]
        if spans:
            n, starts, stops = np.array(spans, float).T
            ax.vlines(
                n, starts - 0.5, stops - 0.5, color, linewidth=np.clip(1.5 * gap, 1.2, 9), label=f"stop for {name}"
            )
    ax.plot([0, sizes[-1]], [0, sizes[-1]], color=GREY, linewidth=0.8, linestyle=":")
    if len(sizes) <= MOST_NAMED_LOOKS:
        ax.set_xticks(sizes)


def _two_arms(plan: Plan, ax: Axes) -> None:
    """Each look's outcomes fill a box from the origin. The last has its regions shaded, and the others are outlined."""
    for look in plan.looks:
        for name, color in DECISIONS.items():
            if not (spans := list(getattr(look, name).spans())):
                continue
            rows, starts, stops = np.array(spans, float).T
            if look is plan.looks[-1]:
                for slot in range(max(map(len, getattr(look, name).cuts)) // 2):
                    runs = [cuts[2 * slot : 2 * slot + 2] or (np.nan, np.nan) for cuts in getattr(look, name).cuts]
                    edges, (lows, highs) = np.arange(len(runs) + 1) - 0.5, np.array(runs, float).T - 0.5
                    ax.stairs(highs, edges, baseline=lows, fill=True, color=color, alpha=0.3, label=f"stop for {name}")
                continue
            ends, across = np.concatenate([starts, stops]), np.tile(rows, 2)
            is_inner = (ends > 0) & (ends <= look.size[0])
            ax.hlines(
                ends[is_inner] - 0.5, across[is_inner] - 0.5, across[is_inner] + 0.5, color, label=f"{name}, earlier"
            )
        if look is not plan.looks[-1] and len(plan.looks) <= MOST_NAMED_LOOKS:
            n, m = look.size
            ax.plot([-0.5, m + 0.5, m + 0.5], [n + 0.5, n + 0.5, -0.5], color=GREY, linewidth=0.8, linestyle=":")


def boundaries(plan: Plan, axes: Sequence[Axes], options: Options) -> None:
    (ax,), is_pair = axes, any(look.size[1] for look in plan.looks)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    (_two_arms if is_pair else _one_arm)(plan, ax)
    names = ("heads in the second arm", "heads in the first arm") if is_pair else ("trials", "heads")
    _finish(ax, "Stopping boundaries", *names, options)


def power_curve(outcome: Outcome, axes: Sequence[Axes], options: Options) -> None:
    (ax,) = axes
    varying = [i for i, truth in enumerate(outcome.truth) if isinstance(truth, np.ndarray) and np.ptp(truth)]
    if not varying or np.ndim(outcome.success) != 1:
        raise InvalidInput("a power curve needs a row of truths; pass one such as np.linspace(0, 1, 101) to under()")
    truths: Any = outcome.truth[varying[0]]
    order = np.argsort(truths)
    for name, color in {**DECISIONS, "undecided": GREY}.items():
        if (chances := getattr(outcome, name)[order]).any() or name == "success":
            ax.plot(
                truths[order],
                chances,
                color=options.color if options.color and name == "success" else color,
                linewidth=2,
                label=name,
            )
    arm = "" if len(outcome.truth) == 1 else f" in the {('first', 'second')[varying[0]]} arm"
    ax.set_ylim(-0.02, 1.02)
    _finish(ax, "Power curve", f"true {options.symbol}{arm}", "probability", options)


def saw_tooth(found: SampleSize, axes: Sequence[Axes], options: Options) -> None:
    (ax,), curve = axes, found.curve()
    is_uneven = any(isinstance(size, tuple) for size in curve)

    def place(size: Any) -> int:
        return int(np.sum(size)) * (2 if is_uneven and not isinstance(size, tuple) else 1)

    marker = "o" if len(curve) <= 80 else ""
    ax.plot(
        [*map(place, curve)], [*curve.values()], color=options.color or DEEP, marker=marker, markersize=3, linewidth=1
    )
    ax.axhline(float(found.target), color=GREY, linestyle="--", label=f"target, {decimal(found.target, 3)}")
    ax.plot(place(found.n), float(found.power), "o", color=AMBER, label=f"first reached at {found.n}")
    if found.steady is not None:
        ax.axvline(place(found.steady), color=AMBER, linestyle=":", label=f"steady from {found.steady}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    _finish(ax, "Power by sample size", "size of both arms" if is_uneven else "sample size", "power", options)
