"""Names for distributions: the call that would build one, and what a book calls it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from exactbeta.exact import rough, theta
from exactbeta.exact.kernels import polynomials
from exactbeta.measure import Atom, Measure, Piece, Slab
from exactbeta.model.numerals import notation_for, number_name, spelled
from exactbeta.typeset import Notation, maths, phrase

LISTED = 6
LONGEST_LABEL = 60
NEGLIGIBLE = 1e-3  # a label leaves out a component of less weight


def _piece_call(piece: Piece) -> str:
    if isinstance(piece, Atom):
        return f"point({number_name(piece.x)})"
    name = f"beta({number_name(piece.a)}, {number_name(piece.b)})"
    if not piece.is_full:
        name += f".truncate({number_name(piece.lo)}, {number_name(piece.hi)})"
    if piece.q != (1,):
        short = len(piece.q) <= LISTED and max(map(abs, piece.q)) < 10**12
        long = "a polynomial" if piece.factors else f"a polynomial of degree {len(piece.q) - 1}"
        name += f" × ({polynomials.to_formula(piece.q, theta) if short else long})"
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


def call_name(measure: Measure) -> str:
    """The call that would build it, where that is short."""
    pieces = _pieces(measure)
    if len(pieces) == 1:
        return _piece_call(pieces[0])
    is_discrete = all(isinstance(piece, Atom) for piece in pieces)
    if len(pieces) > LISTED:
        return f"discrete({len(pieces):,} points)" if is_discrete else f"mixture({len(pieces):,} components)"
    weighted = list(zip(map(number_name, measure.weights()), pieces, strict=True))
    if is_discrete:
        return "discrete({" + ", ".join(f"{number_name(atom.support[0])}: {w}" for w, atom in weighted) + "})"
    return "mixture([" + ", ".join(f"({w}, {_piece_call(piece)})" for w, piece in weighted) + "])"


def beta_name(slab: Slab, notation: Notation) -> str:
    return notation.words("$beta(${}$, ${}$)$", *(spelled(shape, notation) for shape in slab.parameters))


def component_name(piece: Piece, notation: Notation, atom: str = "$θ = ${}") -> str:
    """As a book writes it: beta(2, 3) on [0.1, 0.9]. `atom` is the template for a point."""
    lo, hi = (spelled(end, notation) for end in piece.support)
    if isinstance(piece, Atom):
        return notation.words(atom, lo)
    name = beta_name(piece, notation)
    if piece.q != (1,):
        name = "polynomial" if name == "beta(1, 1)" else phrase(name, " × polynomial")
    return name if piece.is_full else notation.words("{} on $[${}$, ${}$]$", name, lo, hi)


def _mixture_name(measure: Measure) -> str:
    """A weighted sum where that is short."""
    by_size = f"mixture of {len(measure.live):,} components"
    if len(measure.live) > LISTED or measure.symbols:
        return by_size
    parts = [(weight, piece) for weight, piece in measure.merged.values() if rough(weight) >= NEGLIGIBLE]
    texts = ["nearly "] * (len(parts) < len(measure.merged))
    for i, (weight, piece) in enumerate(parts):
        share = [maths(f"{' + ' * bool(i)}{weight:.3g}"), " "] if len(parts) > 1 else []
        texts += [*share, component_name(piece, Notation(decimals=True), "$δ(${}$)$")]
    return name if len(name := phrase(*texts)) <= LONGEST_LABEL else by_size


def book_name(measure: Measure, atom: str = "point mass at {}") -> str:
    """beta(3, 3), 0.3 beta(2, 8) + 0.7 δ(0.5), or 3 points."""
    if measure.single:
        return component_name(measure.single, notation_for(measure), atom)
    pieces = [piece for _, piece in measure.live]
    match _family(pieces):
        case "discrete":
            return f"{len(measure.merged):,} points"
        case "piecewise":
            return f"piecewise, in {len(pieces):,} pieces"
    return _mixture_name(measure)


def prior_label(measure: Measure) -> str:
    """For a picture, where room is short: beta(3,3)."""
    return re.sub(r"(beta\([^,]*,) ", r"\1", book_name(measure))


def family_of(measure: Measure) -> str:
    """The kind of prior that it started from."""
    return _family([piece for _, piece in measure.seeds])
