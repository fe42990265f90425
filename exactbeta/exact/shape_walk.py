"""g = P(X > Y) for a beta X, followed in balls as the shapes change by whole steps. Y is a point, or a beta.

Let X have shapes (a, b), and Y shapes (c, d). Adding 1 to a, b, c or d adds h/a, -h/b, -h/c or h/d to g, where h is the
average of t^a (1-t)^b / B(a, b) over Y, or the same with the two swapped (DLMF 8.17.20 and 8.17.21; Cook 2005).
"""

import math
from collections.abc import Callable, Sequence
from itertools import product
from operator import mul
from typing import Any, Protocol

from flint import arb

from exactbeta.exact.arithmetic import beta_function
from exactbeta.exact.decide import FIRST_BITS, enclose
from exactbeta.exact.graph import precision
from exactbeta.exact.inspection import real
from exactbeta.exact.number import Exact
from exactbeta.exact.special import log_beta

SIGNS = 1, -1, -1, 1
BITS = 120
FARTHEST = 3000  # steps; past this, it is quicker to start afresh


class Overlap(Protocol):
    """The h of each shape. Shapes come as ints, in a unit that makes them whole."""

    def start(self, shapes: Sequence[Exact]) -> None: ...

    def is_spent(self, shapes: Sequence[int], unit: int, moves: Sequence[int]) -> bool:
        """Whether it must start afresh, and not make these moves."""

    def of(self, i: int) -> arb: ...

    def move(self, shapes: Sequence[int], i: int, is_up: bool) -> None:
        """From these shapes to those with 1 more in the i-th, or back to these."""


class OverBeta:
    """h is B(a + c, b + d) / (B(a, b) B(c, d)), for all four shapes."""

    def start(self, shapes: Sequence[Exact]) -> None:
        a, b, c, d = shapes
        self.h = enclose(real(beta_function(a + c, b + d) / beta_function(a, b) / beta_function(c, d)), BITS)

    def is_spent(self, shapes: Sequence[int], unit: int, moves: Sequence[int]) -> bool:
        return False

    def of(self, i: int) -> arb:
        return self.h

    def move(self, shapes: Sequence[int], i: int, is_up: bool) -> None:
        own = shapes[i]
        above, below = (own + shapes[i ^ 1]) * (own + shapes[i ^ 2]), own * sum(shapes)
        self.h = self.h * above / below if is_up else self.h * below / above


class OverPoint(OverBeta):
    """h is t^a (1-t)^b / B(a, b), for the point t."""

    def __init__(self, point: Exact) -> None:
        self.point, self.sides = point, [enclose(real(side), BITS) for side in (point, 1 - point)]

    def start(self, shapes: Sequence[Exact]) -> None:
        a, b = shapes
        self.h = enclose(real(self.point**a * (1 - self.point) ** b / beta_function(a, b)), BITS)

    def move(self, shapes: Sequence[int], i: int, is_up: bool) -> None:
        factor = self.sides[i] * sum(shapes) / shapes[i]
        self.h = self.h * factor if is_up else self.h / factor


class Walk:
    """`exceedance` gives g exactly, where the shapes have grown by some counts."""

    def __init__(self, exceedance: Callable[..., Exact]) -> None:
        self._exceedance = exceedance
        self._level: tuple[Exact | None, arb] = None, arb(0)

    def _at(self, counts: Sequence[int]) -> arb:
        raise NotImplementedError

    def compare(self, counts: Sequence[int], level: Exact) -> int:
        """The sign of g - level, proved."""
        if self._level[0] is not level:
            self._level = level, enclose(real(level), BITS)
        value, bound = self._at(counts), self._level[1]
        if sign := (value > bound) - (value < bound):
            return sign
        exact = self._exceedance(*counts)
        return (exact > level) - (exact < level)

    def rough(self, counts: Sequence[int]) -> float:
        return float(self._at(counts))


class ShapeWalk(Walk):
    """`shapes` are short rationals."""

    def __init__(self, shapes: Sequence[Exact], overlap: Overlap, exceedance: Callable[..., Exact]) -> None:
        super().__init__(exceedance)
        self._shapes, self._overlap = shapes, overlap
        fractions = [shape.fraction() for shape in shapes]
        self._unit = math.lcm(*(fraction.denominator for fraction in fractions))
        self._first = [int(fraction * self._unit) for fraction in fractions]
        self._now: list[int] = []
        self._counts: Sequence[int] = ()

    def _at(self, counts: Sequence[int]) -> arb:
        before, self._counts = self._counts, ()  # so that a walk that is interrupted starts afresh
        moves = [new - old for new, old in zip(counts, before, strict=False)]
        if not before or sum(map(abs, moves)) > FARTHEST or self._overlap.is_spent(self._now, self._unit, moves):
            self._start(counts)
        else:
            with precision(BITS):
                for i, move in enumerate(moves):
                    for _ in range(abs(move)):
                        self._step(i, move > 0)
        self._counts = counts
        return self._g

    def _start(self, counts: Sequence[int]) -> None:
        self._overlap.start([shape + count for shape, count in zip(self._shapes, counts, strict=True)])
        self._g = enclose(real(self._exceedance(*counts)), FIRST_BITS)
        self._now = [first + count * self._unit for first, count in zip(self._first, counts, strict=True)]

    def _step(self, i: int, is_up: bool) -> None:
        """A step down undoes the step up from the shape below."""
        shapes, overlap, unit = self._now, self._overlap, self._unit
        if is_up:
            self._g += overlap.of(i) * (SIGNS[i] * unit) / shapes[i]
            overlap.move(shapes, i, True)
            shapes[i] += unit
        else:
            shapes[i] -= unit
            overlap.move(shapes, i, False)
            self._g -= overlap.of(i) * (SIGNS[i] * unit) / shapes[i]


class MixtureWalk(Walk):
    """For each arm, the mass and the shapes of every beta in it; and a walk for each choice of one beta an arm."""

    def __init__(
        self, arms: Sequence[Sequence[Sequence[Exact]]], walks: Sequence[Walk], exceedance: Callable[..., Exact]
    ) -> None:
        super().__init__(exceedance)
        self._walks = walks
        self._arms = [
            [[enclose(real(x), BITS) for x in (mass / beta_function(a, b), a, b)] for mass, a, b in arm] for arm in arms
        ]

    def _at(self, counts: Sequence[int]) -> arb:
        with precision(BITS):
            masses = [
                [scale * log_beta(a + z, b + f).exp() for scale, a, b in arm] if len(arm) > 1 else [arb(1)]
                for arm, z, f in zip(self._arms, counts[::2], counts[1::2], strict=True)
            ]
            weights: list[Any] = [*map(math.prod, product(*masses))]
            return sum(map(mul, weights, (walk._at(counts) for walk in self._walks)), arb(0)) / sum(weights)
