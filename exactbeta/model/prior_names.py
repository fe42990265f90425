"""Names for distributions: the call that would build one, a label for a picture, and words for a sentence."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal

from exactbeta.exact import Exact, is_whole, rough, short_fraction, theta
from exactbeta.exact.kernels import to_formula
from exactbeta.measure import Atom, Measure, Piece, Slab
from exactbeta.model.numerals import number_name

LISTED = 6
LONGEST_LABEL = 60
NEGLIGIBLE = 1e-3  # a label leaves out a component of less weight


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


def call_name(measure: Measure) -> str:
    """The call that would build it, where that is short."""
    pieces = _pieces(measure)
    if len(pieces) == 1:
        return piece_name(pieces[0])
    is_discrete = all(isinstance(piece, Atom) for piece in pieces)
    if len(pieces) > LISTED:
        return f"discrete({len(pieces):,} points)" if is_discrete else f"mixture({len(pieces):,} components)"
    weighted = list(zip(map(number_name, measure.weights()), pieces, strict=True))
    if is_discrete:
        return "discrete({" + ", ".join(f"{number_name(atom.support[0])}: {w}" for w, atom in weighted) + "})"
    return "mixture([" + ", ".join(f"({w}, {piece_name(piece)})" for w, piece in weighted) + "])"


def _terminates(x: Exact) -> bool:
    return short_fraction(x) is not None and is_whole(x * 10**10)


def _as_decimal(x: Exact) -> str:
    """In full where that is short, and otherwise to four digits past the whole part."""
    if x.is_symbolic or not 1e-10 < rough(x) < 1e15 or is_whole(x):
        return number_name(x)
    if _terminates(x):
        return f"{x:.10f}".rstrip("0")
    return f"{x:.4f}" if x > 1 else f"{x:#.4g}"


def _spelling(piece: Piece) -> Callable[[Exact], str]:
    """Decimals, unless only fractions give all of the piece's numbers exactly."""
    numbers = [piece.x] if isinstance(piece, Atom) else [piece.a, piece.b, piece.lo, piece.hi]
    fractions = [short_fraction(x) for x in numbers]
    are_simple = all(fraction is not None and fraction.q <= 100 for fraction in fractions)
    return (lambda x: str(short_fraction(x))) if are_simple and not all(map(_terminates, numbers)) else _as_decimal


def _piece_label(piece: Piece, spell: Callable[[Exact], str]) -> str:
    if isinstance(piece, Atom):
        return f"δ({spell(piece.x)})"
    label = f"beta({spell(piece.a)},{spell(piece.b)})"
    if piece.q != (1,):
        label = f"{label} × polynomial".removeprefix("beta(1,1) × ")
    return label if piece.is_full else f"{label} on [{spell(piece.lo)}, {spell(piece.hi)}]"


def _mixture_label(measure: Measure) -> str:
    """A weighted sum where that is short."""
    by_size = f"mixture of {len(measure.live):,} components"
    if len(measure.live) > LISTED or measure.symbols:
        return by_size
    parts = [(weight, piece) for weight, piece in measure.merged.values() if rough(weight) >= NEGLIGIBLE]
    terms = [f"{weight:.3g} " * (len(parts) > 1) + _piece_label(piece, _as_decimal) for weight, piece in parts]
    label = "nearly " * (len(parts) < len(measure.merged)) + " + ".join(terms)
    return label if len(label) <= LONGEST_LABEL else by_size


def prior_label(measure: Measure) -> str:
    """For a picture, as a book writes it: beta(3,3), beta(2,3) on [0.1, 0.9], 0.3 beta(2,8) + 0.7 δ(0.5), 3 points."""
    if piece := measure.single:
        spell = _spelling(piece)
        return f"point mass at {spell(piece.x)}" if isinstance(piece, Atom) else _piece_label(piece, spell)
    pieces = [piece for _, piece in measure.live]
    match _family(pieces):
        case "discrete":
            return f"{len(measure.atoms.points):,} points"
        case "piecewise":
            return f"piecewise, in {len(pieces):,} pieces"
    return _mixture_label(measure)


def in_words(measure: Measure, formula: Callable[[Exact], str]) -> str:
    """To go before "prior" or "distribution". `formula` prints a shape that has symbols."""
    family = _family([piece for _, piece in measure.seeds])
    if family != "beta":
        return "a one-point" if family == "point" else f"a {family}"
    ((_, slab),) = measure.slabs
    a, b = (formula(shape) if shape.is_symbolic else number_name(shape) for shape in slab.parameters)
    return f"a {'' if slab.is_full else 'truncated '}beta({a}, {b})"
