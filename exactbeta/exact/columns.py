"""Many short rationals over one denominator, on which arithmetic needs no gcd."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq

from exactbeta.exact.algebra import rational
from exactbeta.exact.number import Exact, wrap

DENOMINATOR_BITS = 128


class Column:
    """It has the operators that a formula such as x**z * (1 - x)**f needs, element by element."""

    def __init__(self, numerators: Any, denominator: int) -> None:
        self.numerators, self.denominator = numerators, denominator

    def __mul__(self, other: "Column") -> "Column":
        return Column(self.numerators * other.numerators, self.denominator * other.denominator)

    def __rsub__(self, whole: int) -> "Column":
        return Column(whole * self.denominator - self.numerators, self.denominator)

    def __pow__(self, exponent: Exact) -> "Column":
        return Column(self.numerators ** int(exponent), self.denominator ** int(exponent))

    def total(self) -> Exact:
        return wrap(rational(fmpq(self.numerators.sum(), self.denominator)))

    def items(self) -> list[Exact]:
        return [wrap(rational(fmpq(numerator, self.denominator))) for numerator in self.numerators]


def column(numbers: Sequence[Exact]) -> Column | None:
    """The numbers as a column, where they are rationals with a short common denominator."""
    values = [value for number in numbers if type(value := number._value) is fmpq]
    denominators, common = [int(value.q) for value in values], 1
    for denominator in set(denominators):
        if (common := math.lcm(common, denominator)).bit_length() > DENOMINATOR_BITS:
            return None
    if len(values) < len(numbers):
        return None
    return Column(
        np.array([int(x.p) * (common // q) for x, q in zip(values, denominators, strict=True)], object), common
    )
