"""Names for distributions: the call that would build one, a label for a picture, and words for a sentence."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from exactbeta.exact import rough, theta
from exactbeta.exact.kernels import to_formula
from exactbeta.measure import Atom, Measure, Piece, Slab
from exactbeta.model.numerals import number_name

LISTED = 6
LONGEST_LABEL = 60


def piece_name(piece: Piece) -> str:
    if isinstance(piece, Atom):
        return f"point({number_name(piece.x)})"
    name = f"beta({number_name(piece.a)}, {number_name(piece.b)})"
    if not piece.is_full:
        name += f".truncate({number_name(piece.lo)}, {number_name(piece.hi)})"
    if piece.q != (1,):
        short = len(piece.q) <= LISTED and max(map(abs, piece.q)) < 10**12
        name += f" × ({to_formula(piece.q, theta) if short else f'a polynomial of degree {len(piece.q) - 1}'})"
    return name


def _family(pieces: Sequence[Piece]) -> Literal["point", "discrete", "beta", "piecewise", "mixture"]:
    slabs = [piece for piece in pieces if isinstance(piece, Slab)]
    if not slabs:
        return "discrete" if len(pieces) > 1 else "point"
    if len(pieces) == 1 and slabs[0].q == (1,):
        return "beta"
    spans = sorted((rough(slab.lo), rough(slab.hi)) for slab in slabs)
    are_apart = all(left[1] <= right[0] for left, right in pairwise(spans))
    return "piecewise" if len(slabs) == len(pieces) and are_apart else "mixture"


def _pieces(measure: Measure) -> list[Piece]:
    return [piece for _, piece in measure.parts]


def _by_size(family: str, size: int) -> str:
    noun = {"discrete": "points", "piecewise": "pieces", "mixture": "components"}[family]
    return f"{family}({size:,} {noun})"


def call_name(measure: Measure) -> str:
    """The call that would build it, where that is short."""
    pieces = _pieces(measure)
    if len(pieces) == 1:
        return piece_name(pieces[0])
    is_discrete = all(isinstance(piece, Atom) for piece in pieces)
    if len(pieces) > LISTED:
        return _by_size("discrete" if is_discrete else "mixture", len(pieces))
    weighted = list(zip(map(number_name, measure.weights()), pieces, strict=True))
    if is_discrete:
        return "discrete({" + ", ".join(f"{number_name(atom.support[0])}: {w}" for w, atom in weighted) + "})"
    return "mixture([" + ", ".join(f"({w}, {piece_name(piece)})" for w, piece in weighted) + "])"


def prior_label(measure: Measure) -> str:
    """For a picture: beta(3,3), as the textbook writes it."""
    pieces, name = _pieces(measure), call_name(measure)
    if len(pieces) == 1:
        return name.replace(", ", ",")
    family = _family(pieces)
    is_short = len(pieces) <= LISTED and len(name) <= LONGEST_LABEL
    return name if is_short and family != "piecewise" else _by_size(family, len(pieces))


def family_of(measure: Measure) -> str:
    """The kind of prior that it started from."""
    return _family([piece for _, piece in measure.seeds])
