"""The least size at which a rule has some power."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import ONE, Exact, OverBeta, OverPoint, ShapeWalk, is_short_rational, rough
from exactbeta.measure import HeadCount, Measure
from exactbeta.model import Distribution, arguments, brief, decimal, progress
from exactbeta.planning.arms import IDLE, Arms, read_arms
from exactbeta.planning.boundaries import Rule, Study, read_rule
from exactbeta.planning.chances import Stop, chance
from exactbeta.planning.designs import check_size, read_sizes
from exactbeta.planning.outcomes import read_truth
from exactbeta.planning.regions import Pair, Region

WIDTHS = 2.5, 4.5  # in standard deviations, of the boxes of likely outcomes that are tried before all of them
EARLY = 200, 25  # for one arm and two, the sizes that are tried before a look ahead


class OutOfReach(InvalidInput, TooLarge):
    """No size that was tried has the power. Either none has, or it is past the limit of a scan."""


class Power:
    """The power of a rule, at one size after another."""

    def __init__(self, arms: Arms, rule: Rule, truth: tuple[Distribution, Distribution], largest: Pair) -> None:
        self.study, self.rule, self.truth = Study(arms, largest, largest), rule, [each.measure for each in truth]
        self._moments = [(rough(measure.mean), max(rough(measure.var), 0)) for measure in self.truth]
        self._walk = None if arms.is_pair or not rule.direction else _order_statistic(self.truth[0])
        self._was_reached = False

    def _region(self, size: Pair, rows: range) -> Region:
        self.study.last = size
        return self.rule._region(self.study, size, rows)

    def at(self, size: Pair) -> Exact:
        return chance(Stop(size, self._region(size, range(size[1] + 1))), self.truth)

    def _likely(self, size: Pair, width: float) -> Iterator[range]:
        for n, (mean, var) in zip(size, self._moments, strict=True):
            reach = width * math.sqrt(max(n * mean * (1 - mean) + n * (n - 1) * var, 0)) + 1
            yield range(max(math.floor(n * mean - reach), 0), min(math.ceil(n * mean + reach), n) + 1)

    def _in_box(self, size: Pair, width: float) -> tuple[Stop, Stop]:
        """The likely outcomes at which the rule holds, and those at which it fails."""
        columns, rows = self._likely(size, width)
        region = self._region(size, rows)
        return Stop(size, region.within(columns)), Stop(size, region.complement(size[0]).within(columns))

    def _walked(self, size: Pair) -> tuple[int, ...] | None:
        """The counts at which the walk gives the chance of too few heads to pass the boundary, if there is one."""
        inner = [cut for cut in self._region(size, range(1)).cuts[0] if 0 < cut <= size[0]]
        return (
            (inner[0] - 1, size[0] - inner[0], 0, 0)[: 2 * len(self.truth[0].live[0][1].parameters)] if inner else None
        )

    def reaches(self, size: Pair, target: Exact) -> bool:
        rest = 1 - target
        if self._walk and (counts := self._walked(size)):
            if self.rule.direction > 0:
                return self._walk.compare(counts, rest) <= 0
            return self._walk.compare(counts, target) >= 0
        for width in WIDTHS if size[1] else ():
            holds, fails = self._in_box(size, width)
            for answer in (self._was_reached, not self._was_reached):
                if chance(holds, self.truth) >= target if answer else chance(fails, self.truth) > rest:
                    self._was_reached = answer
                    return answer
        return self.at(size) >= target

    def rough(self, size: Pair) -> float:
        """For a picture."""
        if self._walk and (counts := self._walked(size)):
            return 1 - self._walk.rough(counts) if self.rule.direction > 0 else self._walk.rough(counts)
        return rough(chance(self._in_box(size, WIDTHS[-1])[0], self.truth) if size[1] else self.at(size))


def _order_statistic(truth: Measure) -> ShapeWalk | None:
    """At most k heads in n flips is θ below beta(k + 1, n - k), the (k + 1)-th smallest of n uniform draws."""

    def at_most(k: int, others: int, *_: int) -> Exact:
        return HeadCount(truth, Exact(k + others + 1)).tail(Exact(k), upper=False)

    if truth.beta and all(map(is_short_rational, truth.beta.parameters)):
        return ShapeWalk((ONE, ONE, *truth.beta.parameters), OverBeta(), at_most)
    is_inner_point = truth.single and not truth.slabs and 0 < truth.mean < 1
    return ShapeWalk((ONE, ONE), OverPoint(truth.mean), at_most) if is_inner_point else None


@dataclass(frozen=True, eq=False, repr=False)
class SampleSize:
    """`n` is the first size tried that has the `target` power, and `power` is the power there.

    Power is saw-toothed, so `steady` is the least size from which every size tried has it, up to that size's double.
    It is None if there is no such size.
    """

    n: Any
    power: Exact
    steady: Any
    target: Exact
    _tried: dict[Pair, Any]
    _question: tuple[Any, ...]  # what `Power` takes

    def curve(self) -> dict[Any, float]:
        """The power at each size that was tried, to about five places."""
        power = Power(*self._question)
        return {name: power.rough(size) for size, name in progress(self._tried.items(), "sizes")}

    def __repr__(self) -> str:
        steady = "it is not steady at any size tried" if self.steady is None else f"it is steady from {self.steady}"
        return f"n = {self.n}, with power {brief(self.power)}; {steady}"


def _read_truth(truth: Any, name: str) -> Distribution:
    value = read_truth(truth, name)
    if not isinstance(value, Distribution) or value.measure.symbols:
        raise InvalidInput(f"{name} must be one number or one distribution here, with no symbols")
    return value


def _default_sizes(arms: Arms, rule: Rule) -> dict[Pair, Any]:
    most = limits.SCANNED_SIZES[arms.is_pair] if rule.direction else limits.SCANNED_BY_TRIAL[arms.is_pair]
    arms.check_allows((1, 1))
    return {(n, n * arms.is_pair): n for n in range(1, most + 1)}


def _is_worth_scanning(powers: Power, names: dict[Pair, Any], first: int, target: Exact) -> bool:
    """Whether the power is reached at any of a ladder of sizes, each twice the last, up to the largest."""
    sizes = list(names)
    ladder = [sizes[first << k] for k in range((len(sizes) // first).bit_length()) if first << k < len(sizes)]
    return any(powers.reaches(size, target) for size in [*ladder, sizes[-1]])


def sample_size(prior: Any, rule: Any, truth: Any, power: Any = 0.8, *, sizes: Any = None) -> SampleSize:
    """The first of the `sizes`, which are 1, 2, 3, ... by default, at which the rule holds with this probability.

    The truth is a number or a distribution. For two arms, the prior and the truth are pairs, and a size is an arm's.

    >>> from exactbeta import beta, rules
    >>> sample_size(beta(1, 1), rules.above(0.2, 0.8), truth=0.4, power=0.8).n
    10
    """
    arms, goal = read_arms(prior), read_rule(rule, "rule")
    truths, target = arms.each(truth, "truth", _read_truth, IDLE), arguments.numeric(power, "power")
    target = arguments.probability(target, "power")
    names = _default_sizes(arms, goal) if sizes is None else read_sizes(arms, sizes, "sizes", limits.SCANNED_SIZES[0])
    check_size([*names][-1], looks=1)
    question, early = (arms, goal, truths, [*names][-1]), EARLY[arms.is_pair]
    powers, tried, first, steady = Power(*question), dict[Pair, Any](), None, None
    for size, name in progress(names.items(), "sizes"):
        if steady and sum(size) > 2 * sum(steady):
            break
        looks_ahead = sizes is None and len(tried) == early and not steady
        if looks_ahead and not _is_worth_scanning(Power(*question), names, early, target):
            break
        tried[size] = name
        steady = (steady or size) if powers.reaches(size, target) else None
        first = first or steady
    if first is None:
        last, power = [*names.values()][-1], Power(*question).rough([*names][-1])
        scanned = "of the sizes" if len(tried) == len(names) else f"size up to {len(tried)}, or doubling of that,"
        raise OutOfReach(
            f"{'none' if len(tried) == len(names) else 'no'} {scanned} has power={decimal(target)} for {goal}, and at "
            f"{last} it is about {power:.3f}; change the truth or the power, or pass other sizes=range(...)"
        )
    return SampleSize(names[first], powers.at(first), steady and names[steady], target, tried, question)
