"""Whether linear inequalities can all hold, by Fourier-Motzkin elimination in exact arithmetic."""

import math
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import NamedTuple

Linear = dict[Hashable, Fraction]
"""A coefficient for each unknown, none of them zero, with the constant under `CONSTANT`."""
CONSTANT = ()
MOST_INEQUALITIES = 400


class Inequality(NamedTuple):
    """linear > 0 if strict, and else linear ≥ 0."""

    linear: Linear
    strict: bool

    @property
    def unknowns(self) -> set[Hashable]:
        return self.linear.keys() - {CONSTANT}

    def negated(self) -> "Inequality":
        return Inequality(combined([(Fraction(-1), self.linear)]), not self.strict)


def combined(terms: Iterable[tuple[Fraction, Linear]]) -> Linear:
    total: Linear = {}
    for factor, linear in terms:
        is_unit = factor == 1  # arithmetic on fractions is most of the cost
        for key, coefficient in linear.items():
            term = coefficient if is_unit else factor * coefficient
            total[key] = total[key] + term if key in total else term
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def tightened(inequality: Inequality, is_whole: Callable[[Hashable], bool]) -> Inequality:
    """Among whole numbers, n > 1/2 says that n ≥ 1."""
    unknowns = inequality.unknowns
    if not unknowns or not all(map(is_whole, unknowns)):
        return inequality
    scale = math.lcm(*(inequality.linear[key].denominator for key in unknowns))
    linear = combined([(Fraction(scale), inequality.linear)])
    constant = linear.get(CONSTANT, 0)
    linear[CONSTANT] = Fraction(math.ceil(constant) - 1 if inequality.strict else math.floor(constant))
    return Inequality(linear, False)


def contradictory(inequalities: list[Inequality]) -> bool:
    """True where no real numbers meet them all. False says nothing if there were too many to work through."""
    while len(inequalities) <= MOST_INEQUALITIES:
        for linear, strict in (each for each in inequalities if not each.unknowns):
            constant = linear.get(CONSTANT, 0)
            if constant < 0 or (strict and constant == 0):
                return True
        inequalities = [each for each in inequalities if each.unknowns]
        if not inequalities:
            return False
        inequalities = _without_one_unknown(inequalities)
    return False


def _without_one_unknown(inequalities: list[Inequality]) -> list[Inequality]:
    """Set each lower bound of an unknown against each upper bound, choosing the unknown with the fewest such pairs."""
    bounds: dict[Hashable, tuple[list[Inequality], list[Inequality]]] = {}
    for each in inequalities:
        for key, coefficient in each.linear.items():
            if key != CONSTANT and coefficient:
                bounds.setdefault(key, ([], []))[coefficient.numerator < 0].append(each)
    if free := {key for key, sides in bounds.items() if not all(sides)}:  # bounded on one side only, so all go at once
        return [each for each in inequalities if free.isdisjoint(each.linear)]
    key, (lower, upper) = min(bounds.items(), key=lambda item: len(item[1][0]) * len(item[1][1]))
    crossed = [
        Inequality(
            combined([(-high.linear[key], low.linear), (low.linear[key], high.linear)]), low.strict or high.strict
        )
        for low in lower
        for high in upper
    ]
    return [each for each in inequalities if key not in each.linear] + crossed
