"""`design`: read the looks and the rules, and find where each rule holds."""

import operator
import reprlib
from collections.abc import Iterable, Mapping
from itertools import islice, pairwise
from typing import Any

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.model import arguments, progress
from exactbeta.planning.arms import Arms, read_arms
from exactbeta.planning.boundaries import Rule, Study, read_rule
from exactbeta.planning.plan import Look, Plan
from exactbeta.planning.regions import Pair, Region, is_within


def read_sizes(arms: Arms, values: Any, name: str, most: int) -> dict[Pair, Any]:
    """Rising sizes, each with the name that it was given by."""
    if arms.is_pair and isinstance(values, tuple) and len(values) == 2 and not any(map(arguments.is_array, values)):
        raise InvalidInput(f"{name}={values} may be one size or two; write [{values}] or {list(values)}")
    listed = (
        list(islice(values, most + 1)) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
    if not listed:
        raise InvalidInput(f"{name} is empty; give at least one size")
    if len(listed) > most:
        raise TooLarge(f"more than {most:,} {name} is past the limit")
    sizes = [arms.size(value, f"{name}[{i}]") for i, value in enumerate(listed)]
    for value, (before, size) in zip(listed, pairwise([(0, 0), *sizes]), strict=True):
        if size == before or not is_within(before, size):
            raise InvalidInput(
                f"{name} must rise from 0, as sizes add up, and {value} does not follow {arms.shown(before)}"
            )
    arms.check_allows(sizes[-1])
    return {size: arms.key(value, size) for size, value in zip(sizes, listed, strict=True)}


def check_size(last: Pair, looks: int) -> None:
    most = (limits.ONE_LOOK if looks == 1 else limits.SEVERAL_LOOKS)[bool(last[1])]
    if max(last) > most:
        kind = f"{'one look' if looks == 1 else 'several looks'} at {'two arms' if last[1] else 'one arm'}"
        raise TooLarge(f"a size of {max(last):,} is past the limit of {most:,} for {kind}")


def _read_rules(rules: Any, name: str, arms: Arms, looks: Mapping[Pair, Any]) -> dict[Pair, Rule]:
    if not isinstance(rules, Mapping):
        return {} if rules is None else dict.fromkeys(looks, read_rule(rules, name))
    found = {}
    for look, rule in rules.items():
        if (size := arms.size(look, f"a look in {name}")) not in looks:
            raise InvalidInput(f"{name} has a rule at {look}, and the looks are {reprlib.repr([*looks.values()])}")
        if size in found:
            raise InvalidInput(f"{name} has two rules at {look}; join them with & or |")
        found[size] = read_rule(rule, f"{name}[{look}]")
    return found


def design(prior: Any, looks: Any, *, success: Any = None, futility: Any = None) -> Plan:
    """A plan that looks at the data at these cumulative sizes, and stops where a rule holds.

    A rule applies at every look, and a dict {look: rule} at those looks. For two arms the prior is a pair, and a look
    is a pair of sizes, or one size for both.

    >>> from exactbeta import beta, rules
    >>> plan = design(beta(1, 1), [2, 4], success=rules.above(0.5, 0.8))
    >>> plan.decision(2, 2), plan.under(0.5).success
    ('success', 3/8)
    """
    arms = read_arms(prior)
    sizes = read_sizes(arms, looks, "looks", limits.LOOKS)
    check_size(last := [*sizes][-1], len(sizes))
    rules = [_read_rules(each, name, arms, sizes) for name, each in (("success", success), ("futility", futility))]
    if not any(rules):
        raise InvalidInput("a plan needs a rule; give success=, futility= or both")
    study = Study(arms, last, last)

    def look(size: Pair) -> Look:
        rows = range(size[1] + 1)
        nowhere = Region(rows, ((),) * len(rows))
        wins, loses = (each[size]._region(study, size, rows) if size in each else nowhere for each in rules)
        for row, start, _ in wins.combined(loses, operator.and_).spans() if all(size in each for each in rules) else ():
            raise InvalidInput(
                f"heads={arms.shown((start, row))} of trials={sizes[size]} meets both success, {rules[0][size]}, and "
                f"futility, {rules[1][size]}; set the rules further apart"
            )
        return Look(sizes[size], size, wins, loses)

    return Plan(arms, tuple(map(look, progress(sizes, "looks"))))
