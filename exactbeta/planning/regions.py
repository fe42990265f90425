"""Sets of outcomes at one look. An outcome is a pair of counts of heads; with one arm, the second is always 0."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

Pair = tuple[int, int]
Cuts = tuple[int, ...]
"""The first arm's counts from each cut of even index up to, but not including, the next cut."""


def less(first: Pair, second: Pair) -> Pair:
    return first[0] - second[0], first[1] - second[1]


def is_within(first: Pair, second: Pair) -> bool:
    return first[0] <= second[0] and first[1] <= second[1]


class Region(NamedTuple):
    """The cuts for each of the second arm's counts in `rows`."""

    rows: range
    cuts: tuple[Cuts, ...]

    def holds(self, heads: Pair) -> bool:
        return _is_inside(self.cuts[self.rows.index(heads[1])], heads[0])

    def spans(self) -> Iterator[tuple[int, int, int]]:
        """The row, the start and the stop of each run of outcomes."""
        for row, cuts in zip(self.rows, self.cuts, strict=True):
            yield from ((row, start, stop) for start, stop in zip(cuts[::2], cuts[1::2], strict=True))

    def combined(self, other: "Region", joint: Callable[[bool, bool], bool]) -> "Region":
        """By a connective that is false where both are."""

        def merged(mine: Cuts, theirs: Cuts) -> Cuts:
            cuts: list[int] = []
            for x in sorted({*mine, *theirs}):
                if joint(_is_inside(mine, x), _is_inside(theirs, x)) != len(cuts) % 2:
                    cuts.append(x)
            return tuple(cuts)

        return Region(self.rows, tuple(map(merged, self.cuts, other.cuts)))

    def complement(self, size: int) -> "Region":
        return Region(self.rows, tuple(tuple(sorted({0, size + 1}.symmetric_difference(x))) for x in self.cuts))

    def within(self, columns: range) -> "Region":
        def clipped(cuts: Cuts) -> Cuts:
            first, last = bisect_right(cuts, columns.start), bisect_right(cuts, columns.stop - 1)
            return (columns.start,) * (first % 2) + cuts[first:last] + (columns.stop,) * (last % 2)

        return Region(self.rows, tuple(map(clipped, self.cuts)))

    def ahead(self, heads: Pair, flips: Pair) -> "Region":
        """In the heads still to come, in so many more flips."""
        if heads == (0, 0) and flips[1] + 1 == len(self.rows):
            return self.within(range(flips[0] + 1))
        rows = Region(range(flips[1] + 1), self.cuts[heads[1] : heads[1] + flips[1] + 1])
        reached = rows.within(range(heads[0], heads[0] + flips[0] + 1))
        return Region(rows.rows, tuple(tuple(x - heads[0] for x in cuts) for cuts in reached.cuts))


def _is_inside(cuts: Cuts, x: int) -> bool:
    return bool(bisect_right(cuts, x) % 2)


def beyond(rows: range, edges: list[int], size: int, is_upper: bool) -> Region:
    """In each row, the counts from its edge upwards, or those below its edge."""
    spans = ((edge, size + 1) if is_upper else (0, edge) for edge in edges)
    return Region(rows, tuple(span if span[0] < span[1] else () for span in spans))


def by_trial(holds: Callable[[int, int], bool], size: int, rows: range) -> Region:
    """Every outcome is tried."""

    def cuts(row: int) -> Cuts:
        runs = (list(run) for is_inside, run in groupby(range(size + 1), lambda x: holds(x, row)) if is_inside)
        return tuple(cut for run in runs for cut in (run[0], run[-1] + 1))

    return Region(rows, tuple(map(cuts, rows)))


def staircase(is_high: Callable[[int, int], bool], size: int, rows: range, guess: int) -> list[int]:
    """For each row the least count that is high, or size + 1. It never falls from one row to the next."""
    edges, least = [], 0
    for row in rows:
        least = guess = _least(is_high, row, least, size + 1, guess)
        edges.append(least)
    return edges


def _least(is_high: Callable[[int, int], bool], row: int, low: int, high: int, guess: int) -> int:
    """It lies from low to high. Strides from the guess double after the first few, until they pass it."""
    tries, x = 0, guess
    while low < high:
        x = x if low <= x < high else (low + high) // 2 if tries else min(max(x, low), high - 1)
        stride, tries = 1 << max(tries - 2, 0), tries + 1
        low, high, x = (low, x, x - stride) if is_high(x, row) else (x + 1, high, x + stride)
    return low
