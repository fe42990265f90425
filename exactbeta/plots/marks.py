"""What is marked on a curve: a region that holds most of its mass, a shaded probability, and a ROPE."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact import Exact, is_infinite, rough, same
from exactbeta.measure import IDENTITY, Interval, Run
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


class Region(NamedTuple):
    name: str
    runs: list[Run]


def _attempt(options: Options, quick: bool, find: Callable[[Exact], Region]) -> Region | None:
    """A region that was not asked for is left out if it is slow to find or can't be proved."""
    if options.mass is not None and (quick or options.insist):
        with suppress(*(() if options.insist else (TooLarge, Undecided))):
            return find(options.mass)
    return None


def equal_tailed(subject: Quantity, options: Options, quick: bool) -> Region | None:
    def find(mass: Exact) -> Region:
        return Region(f"{percent(mass)} equal-tailed", [Run(*subject.interval(mass), 0)])

    return _attempt(options, quick, find)


def of_quantity(subject: Quantity, options: Options, quick: bool) -> Region | None:
    """For what is not θ: the equal-tailed interval or, if that was asked for, the highest-density region."""

    def find(mass: Exact) -> Region:
        runs = [Run(lo, hi, 0) for lo, hi in subject._runs(mass, IDENTITY)]
        return Region(region_name(mass, runs), runs)

    return _attempt(options, quick, find) if options.wants_hdi else equal_tailed(subject, options, quick)


def credible(distribution: Distribution, options: Options) -> Region | None:
    """The highest-density region or, if that was asked for, the equal-tailed interval."""

    def find(mass: Exact) -> Region:
        runs = densest_runs(distribution, mass)
        return Region(region_name(mass, runs), runs)

    quick = is_quick_to_search(distribution.measure)
    return equal_tailed(distribution, options, quick) if options.is_equal_tailed else _attempt(options, quick, find)


def common_name(regions: Iterable[Region | None]) -> str | None:
    """One name for them all, which is HDR if any is in parts."""
    return max((region.name for region in regions if region), default=None)


def mark(panel: Panel, region: Region | None, whole: bool = False, named: bool = True) -> None:
    """Mark a region and label its ends. The name of one in several parts becomes a note."""
    if region is None:
        return
    labels, (name, runs) = [], region
    for lo, hi, _ in runs if len(runs) <= LABELLED_RUNS else []:
        texts = (count_name(lo), count_name(hi)) if whole else interval_ends(lo, hi, DIGITS)
        labels += list(zip(floats((lo, hi)), texts, strict=True))[same(lo, hi) :]
    panel.caption.spans, panel.caption.labels = [floats(run[:2]) for run in runs], labels
    if named and len(runs) == 1:
        panel.caption.name = name
    elif named:
        panel.note(f"━ {name}, in {len(runs):,} parts")


def event(symbol: str, ends: Interval) -> str:
    """Such as θ ≥ 1/2."""
    lo, hi = map(number_name, ends)
    if is_infinite(ends[1]):
        return f"{symbol} ≥ {lo}"
    return f"{symbol} ≤ {hi}" if is_infinite(ends[0]) else f"{lo} ≤ {symbol} ≤ {hi}"


def _chance(symbol: str, ends: Interval, prob: Callable[[Exact, Exact], Exact]) -> str:
    return equation(f"P({event(symbol, ends)})", prob(*ends), DIGITS, longest=9)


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
