"""Putting values in for the symbols of a measure, with the checks that they would have had as arguments."""

from collections.abc import Callable, Mapping
from typing import Any

from exactbeta.errors import ImpossibleData, InvalidInput
from exactbeta.exact import Exact
from exactbeta.exact.tools import is_zero
from exactbeta.model import arguments
from exactbeta.model.measure import Measure
from exactbeta.model.pieces import Atom, Piece, Slab

Bindings = Mapping[str, Exact]


def put(number: Exact, values: Bindings, check: Callable[[Any, str], Exact], name: str) -> Exact:
    if not number.is_symbolic:
        return number
    try:
        return check(number.subs(values), name)
    except InvalidInput as error:
        given = ", ".join(f"{symbol}={value}" for symbol, value in values.items())
        raise InvalidInput(f"with {given}: {error}") from None


def bound_counts(heads: Exact, tails: Exact, values: Bindings) -> tuple[Exact, Exact]:
    return put(heads, values, arguments.weight, "heads"), put(tails, values, arguments.weight, "tails")


def _bound_piece(piece: Piece, values: Bindings) -> Piece:
    if isinstance(piece, Atom):
        return Atom(put(piece.x, values, arguments.probability, "x"))
    a, b = put(piece.a, values, arguments.positive, "a"), put(piece.b, values, arguments.positive, "b")
    return Slab(a, b, piece.lo, piece.hi, piece.q)


def bound_measure(measure: Measure, values: Bindings) -> Measure:
    pieces = [_bound_piece(piece, values) for _, piece in measure.seeds]
    masses = [put(mass, values, arguments.weight, "weight") for mass, _ in measure.seeds]
    if all(map(is_zero, masses)):
        raise InvalidInput("with these values every weight is zero; at least one must be positive")
    bound = Measure(zip(masses, pieces, strict=True), *bound_counts(measure.heads, measure.tails, values))
    if not bound.live:
        raise ImpossibleData("with these values the data have probability 0; leave some mass inside (0, 1)")
    return bound
