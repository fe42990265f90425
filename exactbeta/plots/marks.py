"""What is marked on a curve: a highest-density region, a shaded probability, and a ROPE."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact import Exact
from exactbeta.exact.tools import is_infinite, rough, same
from exactbeta.model.distribution import Distribution
from exactbeta.model.names import equation, interval_ends, number_name, percent
from exactbeta.model.questions import Quantity
from exactbeta.model.regions import Interval
from exactbeta.model.summary import Run, densest_runs, is_quick_to_search, region_name
from exactbeta.plots.options import Options
from exactbeta.plots.panel import AMBER, DEEP, Panel
from exactbeta.plots.shapes import Shape

DIGITS = 3
LABELLED_RUNS = 3


def floats(ends: Interval) -> tuple[float, float]:
    return rough(ends[0]), rough(ends[1])


def _region(panel: Panel, name: str, runs: list[Run], color: Any, whole: bool = False) -> list[str]:
    """Draw a region and label its ends. The name of one in several parts is returned as a note."""
    labels = []
    for lo, hi, _ in runs if len(runs) <= LABELLED_RUNS else []:
        texts = (f"{int(lo):,}", f"{int(hi):,}") if whole else interval_ends(lo, hi, DIGITS)
        labels += list(zip(floats((lo, hi)), texts, strict=True))[same(lo, hi) :]
    panel.region([floats(run[:2]) for run in runs], labels, name if len(runs) == 1 else None, color)
    return [] if len(runs) == 1 else [f"━ {name}, in {len(runs):,} parts"]


def _attempt(options: Options, quick: bool, draw: Callable[[Exact], list[str]]) -> list[str]:
    """Draw the region. One that was not asked for is left out if it is slow to find or can't be proved."""
    if options.mass is not None and (quick or options.insist):
        with suppress(*(() if options.insist else (TooLarge, Undecided))):
            return draw(options.mass)
    return []


def densest(panel: Panel, distribution: Distribution, options: Options, color: Any = None) -> list[str]:
    """Draw the highest-density region, and return any note on it."""

    def draw(mass: Exact) -> list[str]:
        runs = densest_runs(distribution, mass)
        return _region(panel, region_name(mass, runs), runs, color)

    return _attempt(options, is_quick_to_search(distribution), draw)


def central(panel: Panel, subject: Quantity, options: Options, quick: bool, whole: bool = False) -> None:
    """Draw the equal-tailed interval."""

    def draw(mass: Exact) -> list[str]:
        return _region(panel, f"{percent(mass)} central interval", [Run(*subject.interval(mass), 0)], None, whole)

    _attempt(options, quick, draw)


def chance(symbol: str, ends: Interval, prob: Callable[[Exact, Exact], Exact]) -> str:
    """Such as P(θ ≥ 1/2) ≈ 0.00123."""
    lo, hi = map(number_name, ends)
    event = f"{symbol} ≥ {lo}" if is_infinite(ends[1]) else f"{lo} ≤ " * (not is_infinite(ends[0])) + f"{symbol} ≤ {hi}"
    return equation(f"P({event})", prob(*ends), DIGITS, longest=9)


def areas(
    panel: Panel, shape: Shape, symbol: str, prob: Callable[[Exact, Exact], Exact], options: Options
) -> list[str]:
    """Draw the shaded area and the ROPE, and return the notes that give their probabilities."""
    notes = []
    if options.shade:
        panel.fill(shape, floats(options.shade), DEEP, 0.65)
        if len(shape.points):
            panel.band(floats(options.shade), DEEP, 0.07)
        notes.append(chance(symbol, options.shade, prob))
    if options.rope:
        panel.band(floats(options.rope), AMBER, 0.16)
        notes.append(f"ROPE: {chance(symbol, options.rope, prob)}")
    return notes
