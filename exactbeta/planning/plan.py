"""`Plan`: its decisions, its stopping table, and how it turns out."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import NONE, Lattice, given, read_count, total
from exactbeta.floats import parse_arrays
from exactbeta.lazy import lazy
from exactbeta.model import Distribution, progress
from exactbeta.planning.arms import IDLE, Arms
from exactbeta.planning.chances import Stop, chance
from exactbeta.planning.curves import FloatStop
from exactbeta.planning.outcomes import Outcome, Truth, look_name, read_truth
from exactbeta.planning.regions import Cuts, Pair, Region, is_within, less
from exactbeta.typeset import Cell, Table, Tabulated, cell


class Look(NamedTuple):
    name: Any  # its size, as it was given
    size: Pair
    success: Region
    futility: Region


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Tabulated):
    """When a study stops, and with what decision. `design` builds it, and it prints as its stopping table."""

    arms: Arms
    looks: tuple[Look, ...]
    heads: Pair = (0, 0)  # so far
    trials: Pair = (0, 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.arms, self.looks, self.heads, self.trials)

    def _read_data(self, heads: Any, trials: Any) -> tuple[Pair, Pair]:
        z, n, last = self.arms.each(heads, "heads", read_count, 0), self.arms.size(trials, "trials"), self.looks[-1]
        if not is_within(z, n):
            raise InvalidInput(f"heads={heads} is more than trials={trials}")
        if not is_within(n, last.size):
            raise InvalidInput(f"trials={trials} is past the last look, at {last.name}")
        if not (is_within(self.heads, z) and is_within(less(self.trials, self.heads), less(n, z))):
            raise InvalidInput(f"heads={heads} of trials={trials} can't follow {self._so_far()}; count from the start")
        return z, n

    def _so_far(self) -> str:
        return f"{self.arms.shown(self.heads)} of {self.arms.shown(self.trials)}"

    def decision(self, heads: Any, trials: Any) -> Literal["success", "futility", "continue", "undecided"]:
        """What the plan says of these data: "success", "futility" or "continue", which at the end is "undecided"."""
        z, n = self._read_data(heads, trials)
        look = self._by_size.get(n)
        if look and (look.success.holds(z) or look.futility.holds(z)):
            return "success" if look.success.holds(z) else "futility"
        return "undecided" if look is self.looks[-1] else "continue"

    @lazy
    def _by_size(self) -> dict[Pair, Look]:
        return {look.size: look for look in self.looks}

    def given(self, heads: Any, trials: Any) -> "Plan":
        """The same plan from an interim result on. Only later looks count."""
        z, n = self._read_data(heads, trials)
        later = tuple(look for look in self.looks if look.size != n and is_within(n, look.size))
        if not later:
            raise InvalidInput(f"trials={trials} is the last look, so nothing is left to plan; ask for its decision()")
        return replace(self, looks=later, heads=z, trials=n)

    @lazy
    def _stops(self) -> list[Stop]:
        """Success and futility at each look in turn, and then what is undecided."""
        stops, alive, before = [], Lattice(), self.trials
        for look in progress(self.looks, "paths"):
            flips, is_first = less(look.size, self.trials), look is self.looks[0]
            success, futility = (region.ahead(self.heads, flips) for region in (look.success, look.futility))
            going_on = success.combined(futility, operator.or_).complement(flips[0])
            if len(self.looks) > 1:
                alive, before = alive.spread(*less(look.size, before)), look.size
            regions = [success, futility, *[going_on] * (look is self.looks[-1])]
            stops += [Stop(flips, region, None if is_first else alive.counts(region.cuts)) for region in regions]
            if look is not self.looks[-1]:
                alive = alive.kept(going_on.cuts)
        return stops

    @lazy
    def _float_stops(self) -> list[FloatStop]:
        return [FloatStop(stop) for stop in self._stops]

    def under(self, truth: Any = None) -> Outcome:
        """The `Outcome` if θ is this number, or is drawn from this distribution. The default is the posterior so far.

        `theta` gives polynomials, and an array gives curves of floats. With two arms, the truth is a pair.
        """
        truths: Any = (*self.arms.posteriors(self.heads, self.trials), IDLE)[:2]
        if truth is not None:
            truths = self.arms.each(truth, "truth", read_truth, IDLE)
        has_arrays = not all(isinstance(each, Distribution) for each in truths)
        if any(isinstance(each, Distribution) and each.measure.symbols for each in truths):
            self._check_formula(has_arrays)
        if has_arrays:
            return self._curves(truths)
        needs = NONE.union(*(each.measure.conditions for each in truths))
        chances = [given(chance(stop, [each.measure for each in truths]), needs) for stop in self._stops]
        return self._outcome(truths, chances, lambda numbers: given(total(numbers), needs))

    def _check_formula(self, has_arrays: bool) -> None:
        if has_arrays:
            raise InvalidInput("truth has both a symbol and an array; give numbers in place of the symbol")
        if (terms := sum(end - start for stop in self._stops for _, start, end in stop.spans())) > limits.SUMMED_TERMS:
            raise TooLarge(
                f"the formulas have {terms:,} terms, past the limit of {limits.SUMMED_TERMS:,}; pass an array"
            )

    def _curves(self, truths: tuple[Truth, Truth]) -> Outcome:
        arrays = [each for each in truths if not isinstance(each, Distribution)]
        shape = parse_arrays.common_shape(arrays, ["truth[0]", "truth[1]"][: len(arrays)])
        spread = [x if isinstance(x, Distribution) else np.broadcast_to(x, shape) for x in truths]
        flat = [x if isinstance(x, Distribution) else x.ravel() for x in spread]
        chances = [stop.chances(flat, int(np.prod(shape))).reshape(shape) for stop in self._float_stops]
        return self._outcome(spread, chances, sum)

    def _outcome(self, truths: Any, chances: list[Any], added: Any) -> Outcome:
        *stopping, undecided = chances
        successes, futilities, sizes = stopping[::2], stopping[1::2], [sum(look.size) for look in self.looks]
        trials = [*map(operator.mul, successes, sizes), *map(operator.mul, futilities, sizes), undecided * sizes[-1]]
        by_look = {look.name: pair for look, *pair in zip(self.looks, successes, futilities, strict=True)}
        truth = tuple(truths[: len(self.arms.priors)])
        return Outcome(
            truth,
            added(successes),
            added(futilities),
            undecided,
            added(trials),
            {k: tuple(v) for k, v in by_look.items()},
        )

    def table(self) -> Table:
        """The stopping table: at each look, the counts of heads that end the study."""
        header = "look", *["second arm"] * self._has_second, "stop for futility at", "stop for success at"
        notes = ["The counts are the first arm's heads, for each count in the second."] * self._has_second
        notes += [f"It starts from {self._so_far()}."] * any(self.trials)
        rows = [(look.name, row) for look in self.looks for row in self._rows(look)]
        return Table(
            "Stopping table", header, tuple(row for _, row in rows), tuple(notes), tuple(key for key, _ in rows)
        )

    @property
    def _has_second(self) -> bool:
        return bool(self.looks[-1].size[1])

    def _rows(self, look: Look) -> Iterator[tuple[str, ...]]:
        """Counts in the second arm that have the same boundaries share a row."""
        n, m = look.size
        for cuts, run in groupby(range(m + 1), lambda row: (look.futility.cuts[row], look.success.cuts[row])):
            rows = list(run)
            second = [_counts((rows[0], rows[-1] + 1), m)] * self._has_second
            yield look_name(look.name), *second, *(_counts(each, n) for each in cuts)


def _counts(cuts: Cuts, size: int) -> Cell:
    """As a protocol has it: 2 or fewer of 20."""

    def words(first: int, last: int) -> str:
        if first == last or (first, last) == (0, size):
            return f"{first:,}" if first == last else "any"
        return f"{last:,} or fewer" if not first else f"{first:,} or more" if last == size else f"{first:,} to {last:,}"

    runs = [(start, stop - 1) for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
    if not runs:
        return cell("-", np.nan, np.nan)
    text = f"{', or '.join(words(*run) for run in runs)} of {size:,}" if size else "that count"
    return cell(text, *(end for run in runs for end in run))
