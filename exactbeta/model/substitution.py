"""Putting values in for the symbols of a measure, with the checks that they would have had as arguments."""

from collections.abc import Callable
from typing import Any

from exactbeta.errors import ImpossibleData, InvalidInput
from exactbeta.exact import Bindings, Exact, conditions_of, is_zero, naming, put_in, remaining, unwrapped
from exactbeta.measure import Likelihood, Measure, Record
from exactbeta.model import arguments

PARAMETER_CHECKS = {"x": arguments.probability, "a": arguments.positive, "b": arguments.positive}


def put(number: Exact, values: Bindings, check: Callable[[Any, str], Exact], name: str) -> Exact:
    if not number.is_symbolic:
        return number
    with naming(unwrapped(values)):
        return check(put_in(number, values), name)


def bound_counts(heads: Exact, tails: Exact, values: Bindings) -> tuple[Exact, Exact]:
    return put(heads, values, arguments.weight, "heads"), put(tails, values, arguments.weight, "tails")


def bound_data(data: Likelihood, values: Bindings) -> Likelihood:
    """The same P(D|θ), to be evaluated. Its record is left empty."""
    if data.record is None:
        return Likelihood(*bound_counts(*data.counts, values))
    with naming(bindings := unwrapped(values)):
        remaining([each for each in conditions_of(*data.numbers()) if each.kind != "whole"], bindings)
    terms = tuple(term._replace(scale=put(term.scale, values, arguments.weight, "P(D)")) for term in data.terms)
    return Likelihood(*bound_counts(*data.counts, values), terms, Record())


def bound_measure(measure: Measure, values: Bindings) -> Measure:
    def parameter(number: Exact, name: str) -> Exact:
        return put(number, values, PARAMETER_CHECKS[name], name)

    pieces = [piece.substituted(parameter) for _, piece in measure.seeds]
    masses = [put(mass, values, arguments.weight, "weight") for mass, _ in measure.seeds]
    if all(map(is_zero, masses)):
        raise InvalidInput("with these values every weight is zero; at least one must be positive")
    tilt = bound_counts(*measure.tilt, values)
    with naming(bindings := unwrapped(values)):  # a lambdified count need not be whole
        needs = remaining([condition for condition in measure.conditions if condition.kind != "whole"], bindings)
    bound = Measure(zip(masses, pieces, strict=True), tilt, needs)
    if not bound.live:
        raise ImpossibleData("with these values the data have probability 0; leave some mass inside (0, 1)")
    return bound
