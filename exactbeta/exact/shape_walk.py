"""g = P(X > Y) for a beta X, and a Y that is a beta or a point, followed in balls as the shapes change by whole steps.

For shapes (a, b) and (c, d), let h be B(a + c, b + d) / (B(a, b) B(c, d)); for a point t, t^a (1-t)^b / B(a, b).
Adding 1 to a, b, c or d adds h/a, -h/b, -h/c or h/d to g (Cook 2005; DLMF 8.17.20 and 8.17.21).
"""

import math
from collections.abc import Callable, Sequence

from flint import arb

from exactbeta.exact.arithmetic import beta_function
from exactbeta.exact.decide import FIRST_BITS, enclose
from exactbeta.exact.graph import precision
from exactbeta.exact.inspection import real
from exactbeta.exact.number import Exact

SIGNS = 1, -1, -1, 1
BITS = 120
FARTHEST = 3000  # steps; past this, it is quicker to start afresh


class ShapeWalk:
    """`shapes` are short rationals. `exceedance` gives g where they have grown by some counts, for a fresh start."""

    def __init__(self, shapes: Sequence[Exact], point: Exact | None, exceedance: Callable[..., Exact]) -> None:
        self._shapes, self._point, self._exceedance = shapes, point, exceedance
        fractions = [shape.fraction() for shape in shapes]
        self._unit = math.lcm(*(fraction.denominator for fraction in fractions))
        self._first = [int(fraction * self._unit) for fraction in fractions]  # in units of 1/unit, so that all are ints
        self._counts: Sequence[int] | None = None
        self._levels: dict[int, tuple[Exact, arb]] = {}

    def compare(self, counts: Sequence[int], level: Exact) -> int:
        """The sign of g - level, proved."""
        if id(level) not in self._levels:
            self._levels[id(level)] = level, enclose(real(level), BITS)
        value, bound = self._at(counts), self._levels[id(level)][1]
        if sign := (value > bound) - (value < bound):
            return sign
        exact = self._exceedance(*counts)
        return (exact > level) - (exact < level)

    def rough(self, counts: Sequence[int]) -> float:
        return float(self._at(counts))

    def _at(self, counts: Sequence[int]) -> arb:
        before, self._counts = self._counts, None  # so that a walk that is interrupted starts afresh
        moves = [new - old for new, old in zip(counts, before or (), strict=False)]
        if before is None or sum(map(abs, moves)) > FARTHEST:
            self._start(counts)
        else:
            with precision(BITS):
                for i, move in enumerate(moves):
                    for _ in range(abs(move)):
                        self._step(i, move > 0)
        self._counts = counts
        return self._g

    def _start(self, counts: Sequence[int]) -> None:
        a, b, *others = (shape + count for shape, count in zip(self._shapes, counts, strict=True))
        if self._point is None:
            c, d = others
            overlap = beta_function(a + c, b + d) / beta_function(c, d)
        else:
            overlap = self._point**a * (1 - self._point) ** b
            self._sides = [enclose(real(side), BITS) for side in (self._point, 1 - self._point)]
        self._g = enclose(real(self._exceedance(*counts)), FIRST_BITS)
        self._h = enclose(real(overlap / beta_function(a, b) * self._unit), BITS)  # over a shape in units
        self._now = [first + count * self._unit for first, count in zip(self._first, counts, strict=True)]

    def _step(self, i: int, is_up: bool) -> None:
        """A step down undoes the step up from the shape below."""
        shapes = self._now
        if not is_up:
            shapes[i] -= self._unit
        own, size = shapes[i], shapes[i] + shapes[i ^ 1]
        above: int | arb
        if self._point is None:
            above, below = size * (own + shapes[i ^ 2]), own * sum(shapes)
        else:
            above, below = self._sides[i] * size, own
        if is_up:
            self._g += self._h / (SIGNS[i] * own)
            self._h = self._h * above / below
            shapes[i] += self._unit
        else:
            self._h = self._h * below / above
            self._g -= self._h / (SIGNS[i] * own)
