"""The data, as all that Bayes' rule needs of them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from exactbeta.exact import ONE, Exact, theta, total
from exactbeta.exact.kernels import Shape, value_of
from exactbeta.measure.conjugacy import exact_update

Exponents = tuple[Exact, Exact]
"""The m and n of θ^m (1-θ)^n."""
Rate = tuple[Exact, ...]
"""A test's sensitivity or specificity: one number, or the two shapes of a beta."""


class Record(NamedTuple):
    """What was observed, and how. `heads` is a range if it is censored, and None where a `formula` was given."""

    heads: Exact | range | None = None
    trials: Exact | None = None
    chance: Any = theta
    sensitivity: Rate = (ONE,)
    specificity: Rate = (ONE,)
    weight: Exact = ONE
    formula: Any = None

    def numbers(self) -> list[Exact]:
        given = self.heads, self.trials, *self.sensitivity, *self.specificity, self.weight
        return [number for number in given if isinstance(number, Exact)]


@dataclass(frozen=True, slots=True)
class Likelihood:
    """P(D|θ): that of so many plain flips, times the sum of the `terms` if there are any.

    The engine, the derivations and the pictures all read it from here. Data other than plain flips have a `record`,
    and only that says what was counted.
    """

    heads: Exact
    tails: Exact
    terms: tuple[Shape, ...] = ()
    record: Record | None = None

    @property
    def counts(self) -> tuple[Exact, Exact]:
        return self.heads, self.tails

    @property
    def exponents(self) -> Exponents:
        return exact_update().exponents(self.heads, self.tails)

    def numbers(self) -> list[Exact]:
        """Every number that went into it and may be a formula."""
        return [*self.counts, *(term.scale for term in self.terms), *(self.record.numbers() if self.record else ())]

    def at(self, x: Exact) -> Exact:
        flips = exact_update().powers(x, *self.exponents)
        return flips * sum_at(self.terms, x) if self.terms else flips


def sum_at(terms: tuple[Shape, ...], x: Exact) -> Exact:
    powers = exact_update().powers
    return total(t.scale * powers(x, Exact(t.at_zero), Exact(t.at_one)) * value_of(t.q, x) for t in terms)
