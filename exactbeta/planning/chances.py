"""The chance of stopping is Σ c θ^z (1-θ)^f over the stopping points, averaged over the truth. c counts the paths."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import add, mul
from typing import Any, NamedTuple

from exactbeta.exact import ONE, ZERO, Counts, Exact, binomial, short_fraction, total, worked_out
from exactbeta.exact.unevaluated import height
from exactbeta.lazy import lazy
from exactbeta.measure import HeadCount, Likelihood, Measure, Piece, conjugacy
from exactbeta.planning.regions import Pair, Region

Number = Callable[[Exact], Any]
Truth = Sequence[Measure]


class Stop(NamedTuple):
    """Where a study stops after so many more flips. `paths` is None at a first look, which every path reaches."""

    flips: Pair
    region: Region
    paths: list[Counts] | None = None

    def spans(self) -> list[tuple[int, int, int]]:
        if self.paths is None:
            return list(self.region.spans())
        return [(row, start, start + len(counts)) for row, start, counts in self.paths]

    def box(self) -> tuple[range, range] | None:
        """The counts of heads that it takes in, for each arm."""
        if not (spans := self.spans()):
            return None
        rows, starts, stops = zip(*spans, strict=True)
        return range(min(starts), max(stops)), range(min(rows), max(rows) + 1)


def _evidence(measure: Measure, heads: int, flips: int) -> Exact:
    return measure.evidence(Likelihood(Exact(heads), Exact(flips - heads)))


class _Sequences:
    """For each count of heads, the chance of one sequence with that count or, if `counted`, of all of them."""

    def __init__(self, measure: Measure, flips: int, heads: range, counted: bool) -> None:
        self.flips, self.heads, self.counted = flips, heads, counted
        self.runs = [(piece, self._known(piece, mass / measure.norm)) for mass, piece in measure.live]

    def _known(self, piece: Piece, weight: Exact) -> list[Exact]:
        """The first chance, where the others follow by a recurrence; and otherwise all of them."""
        lo, hi = piece.support
        alone, heads = Measure([(ONE, piece)]), self.heads[:1] if piece.is_beta or 0 < lo == hi < 1 else self.heads
        ways = (binomial(Exact(self.flips), Exact(k)) if self.counted else ONE for k in heads)
        return [weight * c * _evidence(alone, k, self.flips) for k, c in zip(heads, ways, strict=True)]

    def inputs(self) -> Iterator[Exact]:
        for piece, known in self.runs:
            yield from (*piece.parameters, *known)

    def _run(self, piece: Piece, known: list[Exact], number: Number) -> list[Any]:
        if len(known) == len(self.heads):
            return [number(x) for x in known]
        n, counts, parameters = self.flips, self.heads[:-1], [number(x) for x in piece.parameters]
        if piece.is_beta:
            step, (a, b) = conjugacy.evidence_step(), parameters
            ratios = [step(a, b, k, n - k - 1) for k in counts]
        else:
            ratios = [parameters[0] / (1 - parameters[0])] * len(counts)
        if self.counted:
            ratios = [ratio * (n - k) / (k + 1) for k, ratio in zip(counts, ratios, strict=True)]
        return list(accumulate(ratios, mul, initial=number(known[0])))

    def values(self, number: Number) -> list[Any]:
        chances, *others = (self._run(*run, number) for run in self.runs)
        for other in others:
            chances = list(map(add, chances, other))
        return chances

    def bits(self) -> float:
        """About the size of one chance."""
        fractions = (short_fraction(x) for piece, _ in self.runs for x in piece.parameters)
        return self.flips * (2 + sum(100 if x is None else height(x) for x in fractions))


@dataclass(frozen=True, eq=False)
class _Sum:
    """The sum over a stop, as one calculation."""

    stop: Stop
    first: _Sequences
    second: _Sequences

    @lazy
    def inputs(self) -> list[Exact]:
        return [*self.first.inputs(), *self.second.inputs()]

    def bits(self) -> float:
        terms = sum(len(counts) for *_, counts in self.stop.paths or ()) + len(self.first.heads)
        return (self.first.bits() + self.second.bits()) * max(terms / 20, 1)

    def __call__(self, number: Number) -> Any:
        along, down, zero = self.first.values(number), self.second.values(number), number(ZERO)
        left, top = self.first.heads.start, self.second.heads.start
        if self.stop.paths is not None:
            rows = ((row, sum(map(mul, along[start - left :], counts))) for row, start, counts in self.stop.paths)
            return sum((down[row - top] * chance for row, chance in rows), zero)
        # A run that reaches the top is summed from there, so that a small tail is no difference of large sums.
        below, above = list(accumulate(along, initial=zero)), list(accumulate(along[::-1], initial=zero))[::-1]
        chance = zero
        for row, start, stop in self.stop.region.spans():
            start, stop = start - left, stop - left
            chance += down[row - top] * (above[start] if stop == len(along) else below[stop] - below[start])
        return chance


def chance(stop: Stop, truth: Truth) -> Exact:
    if (box := stop.box()) is None:
        return ZERO
    if any(measure.symbols for measure in truth):
        return _formula(stop, truth)
    if stop.paths is None and not stop.flips[1]:
        heads = HeadCount(truth[0], Exact(stop.flips[0]))
        return total(_between(heads, start, stop) for _, start, stop in stop.spans())
    arms = zip(truth, stop.flips, box, strict=True)
    return worked_out(_Sum(stop, *(_Sequences(*arm, counted=stop.paths is None) for arm in arms)))


def _between(heads: HeadCount, start: int, stop: int) -> Exact:
    if not start:
        return heads.tail(Exact(stop - 1), upper=False)
    return heads.tail(Exact(start - 1), upper=True) - heads.tail(Exact(stop - 1), upper=True)


def _formula(stop: Stop, truth: Truth) -> Exact:
    (first, second), (n, m) = truth, stop.flips

    def ways(heads: int, row: int) -> Exact:
        return binomial(Exact(n), Exact(heads)) * binomial(Exact(m), Exact(row))

    if stop.paths is None:
        terms = [(ways(x, row), x, row) for row, start, end in stop.spans() for x in range(start, end)]
    else:
        terms = [(Exact(int(c)), x, row) for row, start, counts in stop.paths for x, c in enumerate(counts, start)]
    return total(count * _evidence(first, x, n) * _evidence(second, row, m) for count, x, row in terms)
