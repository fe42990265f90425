"""The h of a `ShapeWalk` where X must beat Y by a margin: an integral, by the trapezoidal rule with a proved error.

As u runs over the line, X's value t and the Y that it just beats, s, each go along a logistic curve. The integrand is a
product of powers of t, 1 - t, s, 1 - s and one curve's slope, whose exponents add up to at most N in size. Moving u by
i v changes the size of each such factor by at most 1/cos(v/2). So with a step k, the rule's relative error is at most
2 cos(v/2)^-N / (e^(2πv/k) - 1) (Trefethen and Weideman 2014, theorem 5.1).

Past the last node at either end, each factor is a constant or a multiple of e^-|u|, to within e^-REACH over the closest
that a curve comes to 0 or 1. The integrand then falls at least as fast as e^(-|u| m / 2), for the least shape m.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import arb

from exactbeta.exact.arithmetic import total
from exactbeta.exact.graph import precision
from exactbeta.exact.inspection import ball
from exactbeta.exact.number import Exact
from exactbeta.exact.shape_walk import BITS
from exactbeta.exact.special import log_beta, logistic

REACH = 50  # the nodes run from -REACH to REACH
STEPS = 10**6  # from one start, which with the sum's own roundings keeps those within ROUNDING
ROUNDING = 2.0**-29
LEAST_SHAPE, MOST_SHAPES, CLOSEST = 0.05, 10**6, 1e-6  # the range in which those bounds hold
NEGLIGIBLE = 1e-200  # more than all the nodes that underflow


class Logistic(NamedTuple):
    """start + (stop - start) / (1 + e^(shift - u)), within [0, 1]."""

    start: Exact
    stop: Exact
    shift: Exact


def _rule_error(step: float, exponents: float) -> arb:
    v = min(arb(8 * math.pi / (step * exponents)), arb(1))
    return 2 * (v / 2).cos() ** -arb(exponents) / (2 * arb.pi() * v / step).expm1()


class OverShiftedBeta:
    """The product of the two densities at each node is a float and a power of 2, which only × and / ever change."""

    def __init__(self, first: Logistic, second: Logistic) -> None:
        self.curves = first, second

    def suits(self, least_shape: Exact, all_shapes: Exact) -> bool:
        ends = (x for start, stop, _ in self.curves for x in (start, stop, 1 - start, 1 - stop, stop - start))
        is_clear = all(x == 0 or x > CLOSEST for x in ends) and all(abs(curve.shift) < 14 for curve in self.curves)
        return is_clear and least_shape >= LEAST_SHAPE and all_shapes <= MOST_SHAPES

    def _nodes(self, step: float) -> list[list[arb]]:
        """At each node: t, 1 - t, s, 1 - s, and the slopes of t and s."""
        ends = [
            [*map(ball, (start, stop, 1 - start, 1 - stop, stop - start, shift))] for start, stop, shift in self.curves
        ]
        nodes = []
        for k in range(-math.ceil(REACH / step), math.ceil(REACH / step) + 1):
            values, slopes = [], []
            for start, stop, start_rest, stop_rest, width, shift in ends:
                x, y = logistic(arb(step) * k - shift)
                values += [start * y + stop * x, start_rest * y + stop_rest * x]
                slopes.append(width * x * y)
            nodes.append(values + slopes)
        return nodes

    def start(self, shapes: Sequence[Exact]) -> None:
        self._steps, self._most = 0, 1.5 * float(total(shapes)) + 40
        step = min(1.7 / math.sqrt(self._most), 0.25)
        with precision(BITS):
            nodes, sizes, log_two = self._nodes(step), [*map(ball, shapes)], arb(2).log()
            constant, powers = log_beta(*sizes[:2]) + log_beta(*sizes[2:]), [size - 1 for size in sizes]
            logs = [
                (sum(n * x.log() for n, x in zip(powers, node, strict=False)) - constant) / log_two for node in nodes
            ]
            exponents = [round(float(log)) for log in logs]
            mantissas = [((log - n) * log_two).exp() for log, n in zip(logs, exponents, strict=True)]
            is_accurate = all(x.rel_accuracy_bits() > 56 for row in (mantissas, *nodes) for x in row)
            self._error = 2 * float(_rule_error(step, self._most + 8)) + ROUNDING if is_accurate else math.inf
        self._mantissas, self._exponents = np.array(mantissas, float), np.array(exponents, np.int32)
        *self._factors, t_slope, s_slope = np.array(nodes, float).T.copy()
        t, t_rest, s, s_rest = self._factors
        self._weights = step * t * t_rest * s_slope, step * s * s_rest * t_slope
        self._beyond = 4 / (LEAST_SHAPE * step)

    def is_spent(self, shapes: Sequence[int], unit: int, moves: Sequence[int]) -> bool:
        return sum(shapes) / unit + sum(max(move, 0) for move in moves) > self._most or self._steps > STEPS

    def of(self, i: int) -> arb:
        terms = np.ldexp(self._mantissas, self._exponents) * self._weights[i // 2]
        whole = float(terms.sum())
        return arb(whole, whole * self._error + float(terms[0] + terms[-1]) * self._beyond + NEGLIGIBLE)

    def move(self, shapes: Sequence[int], i: int, is_up: bool) -> None:
        factors = self._factors[i] * ((shapes[i] + shapes[i ^ 1]) / shapes[i])
        self._mantissas, carried = np.frexp(self._mantissas * factors if is_up else self._mantissas / factors)
        self._exponents += carried
        self._steps += 1
