"""What is marked on a curve: a highest-density region, a shaded probability, and a ROPE."""

from collections.abc import Callable
from contextlib import suppress

from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact import Exact, is_infinite, rough, same
from exactbeta.measure import Interval, Run
from exactbeta.model import (
    Distribution,
    Quantity,
    count_name,
    densest_runs,
    equation,
    interval_ends,
    is_quick_to_search,
    number_name,
    percent,
    region_name,
)
from exactbeta.plots.axes import AMBER, DEEP, Panel
from exactbeta.plots.curves import Shape
from exactbeta.plots.options import Options

DIGITS = 3
LABELLED_RUNS = 3


def floats(ends: Interval) -> tuple[float, float]:
    return rough(ends[0]), rough(ends[1])


def _region(panel: Panel, name: str, runs: list[Run], whole: bool = False) -> None:
    """Mark a region and label its ends. The name of one in several parts becomes a note."""
    labels = []
    for lo, hi, _ in runs if len(runs) <= LABELLED_RUNS else []:
        texts = (count_name(lo), count_name(hi)) if whole else interval_ends(lo, hi, DIGITS)
        labels += list(zip(floats((lo, hi)), texts, strict=True))[same(lo, hi) :]
    panel.caption.spans, panel.caption.labels = [floats(run[:2]) for run in runs], labels
    if len(runs) == 1:
        panel.caption.name = name
    else:
        panel.note(f"━ {name}, in {len(runs):,} parts")


def _attempt(options: Options, quick: bool, mark: Callable[[Exact], None]) -> None:
    """Mark the region. One that was not asked for is left out if it is slow to find or can't be proved."""
    if options.mass is not None and (quick or options.insist):
        with suppress(*(() if options.insist else (TooLarge, Undecided))):
            mark(options.mass)


def densest(panel: Panel, distribution: Distribution, options: Options) -> None:
    """Mark the highest-density region."""

    def mark(mass: Exact) -> None:
        runs = densest_runs(distribution, mass)
        _region(panel, region_name(mass, runs), runs)

    _attempt(options, is_quick_to_search(distribution.measure), mark)


def central(panel: Panel, subject: Quantity, options: Options, quick: bool, whole: bool = False) -> None:
    """Mark the equal-tailed interval."""

    def mark(mass: Exact) -> None:
        _region(panel, f"{percent(mass)} central interval", [Run(*subject.interval(mass), 0)], whole)

    _attempt(options, quick, mark)


def _chance(symbol: str, ends: Interval, prob: Callable[[Exact, Exact], Exact]) -> str:
    """Such as P(θ ≥ 1/2) ≈ 0.00123."""
    lo, hi = map(number_name, ends)
    event = f"{symbol} ≥ {lo}" if is_infinite(ends[1]) else f"{lo} ≤ " * (not is_infinite(ends[0])) + f"{symbol} ≤ {hi}"
    return equation(f"P({event})", prob(*ends), DIGITS, longest=9)


def areas(panel: Panel, shape: Shape, symbol: str, prob: Callable[[Exact, Exact], Exact], options: Options) -> None:
    """Draw the shaded area and the ROPE of the shape that was drawn last, and note their probabilities."""
    if options.shade:
        if len(shape.x):
            panel.fill(floats(options.shade), panel.caption.ink, 0.65)
        if len(shape.points):
            panel.strip(floats(options.shade), DEEP, 0.07)
        panel.note(_chance(symbol, options.shade, prob))
    if options.rope:
        panel.strip(floats(options.rope), AMBER, 0.16)
        panel.note(f"ROPE: {_chance(symbol, options.rope, prob)}")
