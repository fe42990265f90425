"""Whole numbers of paths to each point of a lattice, on which a step goes along a row, down a column, or nowhere."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from flint import fmpz_poly


class Counts(NamedTuple):
    """The counts at neighbouring points of one row."""

    row: int
    start: int
    counts: list[Any]


class Lattice:
    """Each row is a polynomial, whose coefficients are its counts. At first there is one path, at the origin."""

    def __init__(self, rows: Sequence[fmpz_poly] = (fmpz_poly([1]),)) -> None:
        self._rows = rows

    def spread(self, along: int, down: int) -> "Lattice":
        """After so many more steps of each kind, any of which may stay in place."""
        rows = self._rows
        if down:
            rows = _transposed(_spread(_transposed(rows), down))
        return Lattice(_spread(rows, along))

    def _parts(self, row: int, cuts: Sequence[int]) -> Iterator[tuple[int, fmpz_poly]]:
        if row < len(self._rows):
            for start, stop in zip(cuts[::2], cuts[1::2], strict=True):
                yield start, self._rows[row].truncate(stop).right_shift(start)

    def kept(self, cuts: Sequence[Sequence[int]]) -> "Lattice":
        """Only the paths that are, in their row, from a cut of even index up to the next cut."""
        parts = (self._parts(row, own) for row, own in enumerate(cuts))
        return Lattice([sum((part.left_shift(start) for start, part in own), fmpz_poly()) for own in parts])

    def counts(self, cuts: Sequence[Sequence[int]]) -> list[Counts]:
        """The counts of those same paths, with no zeros at either end."""
        found = []
        for row, own in enumerate(cuts):
            for start, part in self._parts(row, own):
                if counts := part.coeffs():
                    skipped = next(i for i, count in enumerate(counts) if count)
                    found.append(Counts(row, start + skipped, counts[skipped:]))
        return found


def _spread(rows: Sequence[fmpz_poly], steps: int) -> list[fmpz_poly]:
    ways = fmpz_poly([1, 1]) ** steps
    return [row * ways for row in rows]


def _transposed(rows: Sequence[fmpz_poly]) -> list[fmpz_poly]:
    columns: Iterator[Any] = zip_longest(*(row.coeffs() for row in rows), fillvalue=0)
    return [fmpz_poly(list(column)) for column in columns]
