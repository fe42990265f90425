"""The kinds of rule, and the outcomes at which each holds."""

import inspect
import math
import operator
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import sympy

from exactbeta import limits
from exactbeta.compare import difference, ratio
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import (
    ONE,
    ZERO,
    Exact,
    Logistic,
    MixtureWalk,
    OverBeta,
    Overlap,
    OverPoint,
    OverShiftedBeta,
    ShapeWalk,
    Walk,
    exceeds_level,
    is_short_rational,
    total,
)
from exactbeta.lazy import lazy
from exactbeta.model import Distribution, beta, number_name
from exactbeta.planning.arms import IDLE, Arms
from exactbeta.planning.chances import Stop, chance
from exactbeta.planning.regions import Pair, Region, beyond, by_trial, less, staircase

WALKED_PAIRS = 64  # of betas, one from each arm
Test = Callable[[int, int], bool]


@dataclass
class Study:
    """What rules are applied to, and what they keep from one look to the next."""

    arms: Arms
    last: Pair
    largest: Pair  # that it will ever be applied to
    walks: dict["Rule", Walk | None] = field(default_factory=dict)
    edges: dict["Rule", float] = field(default_factory=dict)  # the share of heads at the last edge found
    finals: dict[tuple["Rule", Pair], Region] = field(default_factory=dict)


class Rule:
    """A condition on the data so far. `r & s` holds where both do, and `r | s` where either does."""

    @property
    def direction(self) -> int:
        """1 where it is a theorem that more heads in the first arm, and fewer in the second, can only make the rule
        hold; -1 where they can only make it fail; and otherwise 0."""
        return 0

    def _test(self, study: Study, size: Pair) -> Test:
        raise NotImplementedError

    def _region(self, study: Study, size: Pair, rows: range) -> Region:
        holds = self._test(study, size)
        if not self.direction:
            if (outcomes := (size[0] + 1) * len(rows)) > limits.TRIED_OUTCOMES:
                raise TooLarge(
                    f"{self} must be tried on {outcomes:,} outcomes, past the limit of {limits.TRIED_OUTCOMES:,}; "
                    "use rules.above or rules.below"
                )
            return by_trial(holds, size[0], rows)
        is_high = holds if self.direction > 0 else lambda x, y: not holds(x, y)
        guess = study.edges.get(self, rows.start / size[1] if size[1] else 0.5)
        edges = staircase(is_high, size[0], rows, round(guess * size[0]))
        study.edges[self] = edges[0] / max(size[0], 1)
        return beyond(rows, edges, size[0], self.direction > 0)

    def __and__(self, other: Any) -> "Rule":
        return Joint(self, "&", read_rule(other, "the other side of &"))

    def __or__(self, other: Any) -> "Rule":
        return Joint(self, "|", read_rule(other, "the other side of |"))

    __rand__, __ror__ = __and__, __or__

    def __bool__(self) -> bool:
        raise InvalidInput("a rule is neither true nor false until there are data; join rules with & and |")


def _side(is_upper: bool) -> int:
    return 1 if is_upper else -1


@dataclass(frozen=True, eq=False, repr=False)
class Tail(Rule):
    """P(Q > x | data) > p, or P(Q < x | data) > p.

    For any prior, a head in place of a tail moves the posterior up in likelihood ratio, and so moves each tail one way.
    """

    x: Exact
    p: Exact
    of: Any
    is_upper: bool

    def __repr__(self) -> str:
        of = f", of={self.of.__name__}" if self.of else ""
        return f"{'above' if self.is_upper else 'below'}({number_name(self.x)}, {number_name(self.p)}{of})"

    @property
    def direction(self) -> int:
        return _side(self.is_upper)

    def _quantity(self, arms: list[Distribution]) -> Any:
        return (self.of or difference)(*arms) if len(arms) == 2 else arms[0]

    def _chance(self, quantity: Any) -> Exact:
        return quantity.sf(self.x) if self.is_upper else quantity.cdf(self.x) - quantity.pmf(self.x)

    def _check(self, arms: Arms) -> None:
        if self.of and not arms.is_pair:
            raise InvalidInput(f"{self} compares two arms, and there is one prior; give a pair, or leave out of=")
        lowest = -1 if arms.is_pair and self.of in (None, difference) else 0
        if self.x < lowest or (self.x > 1 and (lowest or not arms.is_pair)):
            raise InvalidInput(f"x={self.x} in {self} is out of range; for a percentage, write one such as '20%'")

    def _overlap(self, study: Study, shapes: list[Exact]) -> Overlap | None:
        x = self.x
        if not study.arms.is_pair:
            return OverPoint(x) if 0 < x < 1 else None
        is_difference = self.of in (None, difference)
        if x == (0 if is_difference else 1):
            return OverBeta()
        if not (-1 < x < 1 if is_difference else x > 0):
            return None
        if is_difference:
            lo, hi = max(x, ZERO), min(1 + x, ONE)
            curves = Logistic(lo, hi, ZERO), Logistic(lo - x, hi - x, ZERO)
        elif self.of is ratio:
            curves = Logistic(ZERO, min(x, ONE), ZERO), Logistic(ZERO, min(1 / x, ONE), ZERO)
        else:
            curves = Logistic(ZERO, ONE, ZERO), Logistic(ZERO, ONE, x.log())
        overlap = OverShiftedBeta(*curves)
        return overlap if overlap.suits(min(shapes), total(shapes) + sum(study.largest)) else None

    def _upper_tail(self, arms: Arms, z: int, f: int, other_z: int = 0, other_f: int = 0) -> Exact:
        return self._quantity(arms.posteriors((z, other_z), (z + f, other_z + other_f))).sf(self.x)

    def _walk(self, study: Study) -> Walk | None:
        """Where the priors are betas, or mixtures of a few, the tail follows by a recurrence."""
        parts = [prior.measure.live for prior in study.arms.priors]
        pieces = [piece for arm in parts for _, piece in arm]
        are_betas = all(piece.is_beta and all(map(is_short_rational, piece.parameters)) for piece in pieces)
        if not are_betas or math.prod(map(len, parts)) > WALKED_PAIRS:
            return None
        walks = []
        for choice in product(*parts):
            shapes = [shape for _, piece in choice for shape in piece.parameters]
            if not (overlap := self._overlap(study, shapes)):
                return None
            alone = Arms(tuple(beta(*piece.parameters) for _, piece in choice))
            walks.append(ShapeWalk(shapes, overlap, partial(self._upper_tail, alone)))
        arms = [[(mass, *piece.parameters) for mass, piece in arm] for arm in parts]
        return walks[0] if len(walks) == 1 else MixtureWalk(arms, walks, partial(self._upper_tail, study.arms))

    def _test(self, study: Study, size: Pair) -> Test:
        if self not in study.walks:
            self._check(study.arms)
            study.walks[self] = self._walk(study)
        (n, m), walk, side, level = size, study.walks[self], self.direction, self.p if self.is_upper else self._rest
        if walk is None:
            asked: list[Exact] = []  # kept, since mirror images share their work

            def holds(x: int, y: int) -> bool:
                asked.append(self._chance(self._quantity(study.arms.posteriors((x, y), size))))
                return exceeds_level(asked[-1], self.p)

            return holds
        if study.arms.is_pair:
            return lambda x, y: walk.compare((x, n - x, y, m - y), level) == side
        return lambda x, y: walk.compare((x, n - x), level) == side

    @lazy
    def _rest(self) -> Exact:
        return 1 - self.p


@dataclass(frozen=True, eq=False, repr=False)
class Count(Rule):
    """At least, or at most, k heads."""

    k: int
    is_upper: bool

    def __repr__(self) -> str:
        return f"{'at_least' if self.is_upper else 'at_most'}({self.k})"

    @property
    def direction(self) -> int:
        return _side(self.is_upper)

    def _region(self, study: Study, size: Pair, rows: range) -> Region:
        if study.arms.is_pair:
            raise InvalidInput(f"{self} counts one arm's heads, and there are two; use rules.above, or a function")
        return beyond(rows, [min(self.k + (not self.is_upper), size[0] + 1)], size[0], self.is_upper)


@dataclass(frozen=True, eq=False, repr=False)
class Predicted(Rule):
    """The predictive probability that a rule holds at the last look is above, or below, p.

    It moves as the rule does: one more head now raises the final count, and the chance of heads to come.
    """

    rule: Rule
    p: Exact
    is_upper: bool

    def __repr__(self) -> str:
        return f"predicted({self.rule}, {'above' if self.is_upper else 'below'}={number_name(self.p)})"

    @property
    def direction(self) -> int:
        return self.rule.direction * _side(self.is_upper)

    def _test(self, study: Study, size: Pair) -> Test:
        key, flips = (self.rule, study.last), less(study.last, size)
        if key not in study.finals:
            study.finals[key] = self.rule._region(study, study.last, range(study.last[1] + 1))

        def holds(x: int, y: int) -> bool:
            truth = [each.measure for each in (*study.arms.posteriors((x, y), size), IDLE)[:2]]
            predicted = chance(Stop(flips, study.finals[key].ahead((x, y), flips)), truth)
            return predicted > self.p if self.is_upper else predicted < self.p

        return holds


@dataclass(frozen=True, eq=False, repr=False)
class Joint(Rule):
    first: Rule
    sign: str
    second: Rule

    def __repr__(self) -> str:
        return f"({self.first} {self.sign} {self.second})"

    @property
    def direction(self) -> int:
        return self.first.direction if self.first.direction == self.second.direction else 0

    def _region(self, study: Study, size: Pair, rows: range) -> Region:
        first, second = (rule._region(study, size, rows) for rule in (self.first, self.second))
        return first.combined(second, operator.and_ if self.sign == "&" else operator.or_)


@dataclass(frozen=True, eq=False, repr=False)
class Function(Rule):
    """A user's function of the posterior, or of both."""

    function: Callable[..., Any]

    def __repr__(self) -> str:
        return getattr(self.function, "__name__", "a function")

    def _test(self, study: Study, size: Pair) -> Test:
        try:
            inspect.signature(self.function).bind(*study.arms.priors)
        except TypeError:
            wanted = "both posteriors" if study.arms.is_pair else "the posterior"
            raise InvalidInput(f"the rule {self} must take {wanted}, and nothing else") from None

        def holds(x: int, y: int) -> bool:
            answer = self.function(*study.arms.posteriors((x, y), size))
            if not isinstance(answer, bool | np.bool_ | sympy.logic.boolalg.BooleanAtom):
                raise InvalidInput(f"the rule {self} returned {reprlib.repr(answer)}; it must return True or False")
            return bool(answer)

        return holds


def read_rule(rule: Any, name: str) -> Rule:
    if not (isinstance(rule, Rule) or callable(rule)):
        raise InvalidInput(f"{name} is {reprlib.repr(rule)}, not a rule; give one such as rules.above(0.2, 0.95)")
    return rule if isinstance(rule, Rule) else Function(rule)
