"""Short names for distributions, written as the calls that would build them."""

from exactbeta.errors import ExactBetaError
from exactbeta.exact import Exact, theta
from exactbeta.exact.curves.polynomials import to_formula
from exactbeta.exact.tools import short_fraction
from exactbeta.model.measure import Measure
from exactbeta.model.pieces import Atom, Piece

LISTED = 6


def number_name(x: Exact) -> str:
    """A short fraction or a formula as it is, a terminating decimal as that, and anything else to 6 digits."""
    if x.is_symbolic:
        return str(x)
    fraction = short_fraction(x)
    if fraction is not None and fraction.q > 4 and 10**15 % fraction.q == 0:
        return f"{x:.15f}".rstrip("0")
    if fraction is not None and fraction.q < 10**6:
        return str(fraction)
    try:
        return f"{x:.6g}"
    except ExactBetaError:
        return str(x)


def brief(x: Exact, digits: int = 4) -> str:
    """For a table cell: a whole number, a short fraction with its decimal, or the decimal alone."""
    fraction = short_fraction(x)
    if x.is_symbolic or (fraction is not None and fraction.q == 1 and abs(fraction) < 10**12):
        return str(x)
    try:
        decimal = f"{x:#.{digits}g}".removesuffix(".")
        if x < 1 and decimal.strip("0") == "1.":
            decimal = f"1 - {1 - x:#.{digits}g}"
    except ExactBetaError:
        return str(x)
    return f"{fraction} ≈ {decimal}" if fraction is not None and len(str(fraction)) <= 15 else decimal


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
    if len(pieces) == 1:
        return piece_name(pieces[0])
    atoms = [piece for piece in pieces if isinstance(piece, Atom)]
    if len(pieces) > LISTED:
        return (
            f"discrete({len(pieces):,} points)" if len(atoms) == len(pieces) else f"mixture({len(pieces):,} components)"
        )
    weights = map(number_name, measure.weights())
    if len(atoms) == len(pieces):
        return (
            "discrete({"
            + ", ".join(f"{number_name(atom.x)}: {w}" for w, atom in zip(weights, atoms, strict=True))
            + "})"
        )
    return (
        "mixture([" + ", ".join(f"({w}, {piece_name(piece)})" for w, piece in zip(weights, pieces, strict=True)) + "])"
    )
