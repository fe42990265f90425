"""Names for distributions: the call that would build one, a label for a picture, and words for a sentence."""

from exactbeta.exact import theta
from exactbeta.exact.kernels.polynomials import to_formula
from exactbeta.measure.measure import Measure
from exactbeta.measure.pieces import Atom, Piece
from exactbeta.model.numerals import number_name

LISTED = 6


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


def describe(measure: Measure) -> str:
    pieces = [piece for _, piece in measure.parts]
    atoms = [piece for piece in pieces if isinstance(piece, Atom)]
    is_grid = len(atoms) == len(pieces)
    if len(pieces) == 1:
        return piece_name(pieces[0])
    if len(pieces) > LISTED:
        return f"discrete({len(pieces):,} points)" if is_grid else f"mixture({len(pieces):,} components)"
    weights = map(number_name, measure.weights())
    if is_grid:
        return f"discrete({{{', '.join(map('{}: {}'.format, (number_name(atom.x) for atom in atoms), weights))}}})"
    return f"mixture([{', '.join(map('({}, {})'.format, weights, map(piece_name, pieces)))}])"
