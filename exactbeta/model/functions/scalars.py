"""Between `Exact` numbers and binary floats, one at a time."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbeta.exact import Exact, read
from exactbeta.exact.algebra import scaled
from exactbeta.exact.decide import accurate
from exactbeta.exact.number import wrap
from exactbeta.exact.tools import INFINITY, is_infinite, real, rough, short_fraction

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def binary(number: Any) -> Exact:
    """The very value that a finite float or mpf holds, where the reader would see a decimal."""
    if isinstance(number, float):
        numerator, denominator = number.as_integer_ratio()
        return Exact(numerator) / denominator
    negative, mantissa, exponent, _ = number._mpf_
    return wrap(scaled(-int(mantissa) if negative else int(mantissa), 2, int(exponent)))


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


def each(question: Callable[[Any], Exact], *arrays: NDArray[Any]) -> Floats:
    """Ask the scalar question at every point of some flat arrays, and once only for points that repeat."""
    points = list(zip(*(array.tolist() for array in arrays), strict=True))
    answers = {point: float(question(*point)) for point in set(points) if all(x == x for x in point)}
    return np.array([answers.get(point, math.nan) for point in points], np.float64)


def at_binary_values(question: Callable[..., Exact], breaks: Iterable[Exact]) -> Callable[..., Floats]:
    """`each`, where a float stands for its binary value, or for the break that it is the nearest float to."""
    special = {math.inf: INFINITY, -math.inf: -INFINITY} | {float(x): x for x in breaks}
    return partial(each, lambda *points: question(*(special[x] if x in special else binary(x) for x in points)))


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
