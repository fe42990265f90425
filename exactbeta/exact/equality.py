"""Equality of values: a proof, a counterexample, or `Undecided`."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy
from flint import fmpq

from exactbeta.errors import ExactBetaError, Undecided
from exactbeta.exact import identity, values
from exactbeta.exact.values import Value

TRIALS = 24


def samples(symbols: set[Any]) -> Iterator[dict[str, Value]]:
    """The same few points on every run, each within the symbols' assumptions, with θ inside (0, 1).

    Whole values come first, as they are valid for shapes and counts alike.
    """
    chance = random.Random(0)
    for trial in range(TRIALS):
        point: dict[str, Value] = {}
        for symbol in sorted(symbols, key=str):
            if symbol.name == values.theta.name or (trial % 3 == 2 and not symbol.is_integer and chance.random() < 0.7):
                candidate = sympy.Rational(chance.randint(1, 22), 23)
            else:
                candidate = sympy.Rational(
                    chance.randint(1, 4 + trial), 1 if symbol.is_integer or trial % 3 == 0 else 3
                )
            candidate *= -1 if symbol.is_nonpositive else 1
            if all(getattr(candidate, f"is_{fact}") == holds for fact, holds in symbol.assumptions0.items()):
                point[symbol.name] = fmpq(candidate.p, candidate.q)
        if len(point) == len({symbol.name for symbol in symbols}):
            yield point


def counterexample(x: Value, y: Value) -> dict[str, Value] | None:
    """Values for the symbols at which x and y are proved to differ, where some are found."""
    symbols = {symbol for side in (x, y) if isinstance(side, sympy.Expr) for symbol in side.free_symbols}
    for point in samples(symbols):
        with suppress(ExactBetaError):  # the point is outside the domain, or is itself a tie
            left, right = (values.evaluate(side, point) if isinstance(side, sympy.Expr) else side for side in (x, y))
            if values.compare(left, right):
                return point
    return None


def equal(x: Value, y: Value) -> bool:
    if not (values.is_symbolic(x) or values.is_symbolic(y)):
        return values.compare(x, y) == 0
    if values.is_infinite(x) or values.is_infinite(y):
        return False
    difference = values.subtract(x, y)
    if not values.is_symbolic(difference):
        return values.sign(difference) == 0
    if identity.is_zero(difference):
        return True
    if counterexample(x, y) is not None:
        return False
    raise Undecided(f"found neither a proof nor a counterexample that {values.to_formula(x)} = {values.to_formula(y)}")
