"""How a plan turns out, under some truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from exactbeta.errors import InvalidInput
from exactbeta.exact import ONE, Exact, conditions_of, read, read_digits, requiring, same, theta
from exactbeta.floats import Floats, parse_arrays
from exactbeta.measure import Atom, Measure
from exactbeta.model import Distribution, arguments, book_name, decimal_cell, point
from exactbeta.typeset import Cell, Table, Tabulated, cell, joined, maths, phrase

Truth = Distribution | Floats


def read_truth(truth: Any, name: str) -> Truth:
    """A distribution, which a number or a symbol is a point of; or an array of numbers."""
    if isinstance(truth, Distribution):
        return truth
    if hasattr(truth, "posterior"):
        raise InvalidInput(f"{name} is {type(truth).__name__}, not a Distribution; pass its .posterior")
    if arguments.is_array(truth):
        return parse_arrays.probabilities(truth, name).astype(float)
    if not same(value := read(truth, name), Exact(theta)):
        return point(arguments.probability(value, name))
    value = requiring(requiring(value, "nonnegative", "theta"), "nonnegative", "1 - theta", of=1 - value)
    return Distribution(Measure([(ONE, Atom(value))], conditions=conditions_of(value)))


def _truth_name(truth: Distribution) -> str:
    return book_name(truth.measure, atom="{}")


def look_name(look: Any) -> str:
    return " and ".join(f"{size:,}" for size in (look if isinstance(look, tuple) else [look]))


@dataclass(frozen=True, eq=False, repr=False)
class Outcome(Tabulated):
    """The chances of `success`, `futility` and ending `undecided`, and the `expected_trials` of all arms together.

    `by_look` maps each look to its pair (success, futility). Under an array of truths, each is an array of floats.
    """

    truth: tuple[Truth, ...]
    success: Any
    futility: Any
    undecided: Any
    expected_trials: Any
    by_look: dict[Any, tuple[Any, Any]]

    def table(self, digits: Any = 4) -> Table:
        """A `Table` with a row for each look or, under an array of truths, for each of those."""
        places = read_digits(digits)
        if not isinstance(self.success, Exact):
            return self._by_truth(places)
        chances = {**self.by_look, "all": (self.success, self.futility)}
        rows = (
            (key if key == "all" else look_name(key), *(decimal_cell(x, places) for x in pair))
            for key, pair in chances.items()
        )
        notes = (
            phrase("Undecided at the last look: ", decimal_cell(self.undecided, places)),
            phrase("Expected trials: ", decimal_cell(self.expected_trials, places)),
        )
        truth = joined([_truth_name(each) for each in self.truth if isinstance(each, Distribution)])
        return Table(
            phrase("Chances of stopping, if the truth is ", truth),
            ("look", "success", "futility"),
            tuple(rows),
            notes,
            tuple(chances),
        )

    def _by_truth(self, digits: int) -> Table:
        def number(x: float) -> Cell:
            return cell(maths(f"{x:#.{digits}g}"), x)

        arrays = [each.ravel().tolist() for each in self.truth if not isinstance(each, Distribution)]
        truths = list(zip(*arrays, strict=True))
        columns = map(np.ravel, (self.success, self.futility, self.undecided, self.expected_trials))
        rows = (
            (joined([*map(number, truth)]), *map(number, row)) for truth, *row in zip(truths, *columns, strict=True)
        )
        header = "truth", "success", "futility", "undecided", "expected trials"
        return Table("Chances of stopping", header, tuple(rows), (), tuple(truths if len(arrays) > 1 else arrays[0]))
