"""Between `Exact` numbers and binary floats, one at a time."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbeta.exact import INFINITY, Exact, accurate, binary, is_infinite, is_near, read, real, rough, short_fraction
from exactbeta.floats import parse_arrays
from exactbeta.floats.parse_arrays import is_narrow

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
JUMP_ERROR = 1e-10  # the level of a jump is worked out in floats, to well within this


def split(x: Exact) -> tuple[float, float]:
    """The nearest float, and the float that corrects it."""
    nearest = float(x)
    return nearest, rough(x - binary(nearest), 160)


def to_mpf(x: Exact, context: Any) -> Any:
    """x at the precision of an mpmath context."""
    if is_infinite(x):
        return context.mpf(float(x))
    mantissa, exponent = accurate(real(x), context.prec + 16).mid().man_exp()
    return context.mpf((int(mantissa), int(exponent)))


def from_mpf(number: Any, name: str, context: Any) -> Exact:
    """Read an argument. An mpf is its binary value, unless that is a short fraction, rounded."""
    value = read(number, name)
    if not hasattr(number, "_mpf_") or is_infinite(value):
        return value
    fraction = short_fraction(value)
    return (
        value if fraction is not None and fraction.q <= 10**12 and to_mpf(value, context) == number else binary(number)
    )


def at_binary_values(question: Callable[..., Exact], breaks: Iterable[Exact]) -> Callable[..., Floats]:
    """`each`, where a float stands for its binary value, or for the break that it is the nearest float to."""
    special = {math.inf: INFINITY, -math.inf: -INFINITY} | {float(x): x for x in breaks}
    return partial(each, lambda *points: question(*(special[x] if x in special else binary(x) for x in points)))


def read_beside(x: NDArray[Any], jumps: Floats | None, whole: bool) -> Floats:
    """The array as float64. Beside a jump, where noise would change the answer, an element is read as a scalar is."""
    values = x.astype(np.float64, copy=False)
    if jumps is None:
        return values
    close = is_near(x, jumps, JUMP_ERROR)
    if close.any():
        values = values.copy()
        values[close] = each(partial(read, name="x", whole=whole), x[close])
    return values


def read_narrow(x: NDArray[Any]) -> Floats:
    """The array as float64, with each element of a narrower type read as a scalar is."""
    return each(Exact, x.ravel()).reshape(x.shape) if is_narrow(x) else x


def nearest(jumps: Floats, x: NDArray[Any], exact: bool = True) -> Floats | None:
    """For each x the nearest of the rising jumps. If those are `exact`, one that x already equals needs no reading."""
    least, most = np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf)
    jumps = jumps[(jumps > 0.9 * least) & (0.9 * jumps < most)]
    if not len(jumps):
        return None
    found = jumps[np.searchsorted((jumps[1:] + jumps[:-1]) / 2, x)]
    return np.where(found == x, np.nan, found) if exact else found


class Remembered:
    """An exact function of a whole number, correctly rounded, and worked out only where it is asked for."""

    def __init__(self, function: Callable[[int], Exact]) -> None:
        self.function = function
        self.known: dict[int, float] = {}

    def __call__(self, indices: Indices) -> Floats:
        different, places = np.unique(indices, return_inverse=True)
        for index in set(different.tolist()).difference(self.known):
            self.known[index] = float(self.function(index))
        return np.array([self.known[index] for index in different.tolist()], np.float64)[places]


def each(question: Callable[..., Exact], *arrays: NDArray[Any]) -> NDArray[np.float64]:
    """Ask the scalar question at every point of some flat arrays, and once only for points that repeat."""
    points = list(zip(*(parse_arrays.items(array, "x").tolist() for array in arrays), strict=True))
    answers = {point: float(question(*point)) for point in set(points) if all(x == x for x in point)}
    return np.array([answers.get(point, math.nan) for point in points], np.float64)
