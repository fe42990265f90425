"""Breaking a formula's TeX into lines. Widths are in ems of Computer Modern, and err on the wide side."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_TOKEN = re.compile(
    r"\\(?:begin|end)\{\w+\}|\\(?:left|right)(?:\\[A-Za-z]+|\\?.)|\\\\(?:\[[^]]*\])?|\\(?:text|math..)\{[^{}]*\}"
    r"|\\[A-Za-z]+|\\.|\d{1,5}|\S"
)
_WIDTHS = {
    **dict.fromkeys("()", 0.39), **dict.fromkeys("[].!|", 0.28), **dict.fromkeys("+-", 0.78), "/": 0.5, ",": 0.45,
    **dict.fromkeys("=<>", 0.78), **dict.fromkeys("MW", 1.1), **dict.fromkeys("mw", 0.88), r"\,": 0.17, "~": 0.34,
    r"\theta": 0.5, r"\mid": 0.28, r"\quad": 1, r"\dots": 1.4, r"\cdots": 1.4, r"\int": 1.1, r"\sum": 1.8,
    r"\prod": 1.7, r"\infty": 1, r"\displaystyle": 0, r"\prime": 0.35, r"\frac": 0.25, r"\binom": 1.5, "{": 0,
}  # fmt: skip
_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\propto", r"\mid", r"\quad"}
_SIGNS = {"+", "-", r"\times"}
_ARGUMENTS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1}
SCRIPT = 0.8  # the size of a superscript, at most
INDENT = 1.0
AT_CLAUSE, AT_SUM, AT_PRODUCT, ANYWHERE = range(4)
_BREAKS = {
    **dict.fromkeys([*_RELATIONS, "+", "-"], AT_SUM),
    **dict.fromkeys([r"\,", r"\times", "/"], AT_PRODUCT),
    r"\quad": AT_CLAUSE,
}


class Atom(NamedTuple):
    """What can't be broken, though its groups can: a token, a fraction or a script. Its `frame` surrounds those."""

    frame: tuple[str, ...]
    groups: tuple[list["Atom"], ...]
    width: float

    @property
    def token(self) -> str:
        return self.frame[0]


def width(tex: str) -> float:
    return _width(_atoms(tex))


def lines(tex: str, room: float) -> list[str]:
    """The formula in lines of at most this width. Each after the first starts on a sign."""
    atoms = _atoms(tex)
    return [tex] if _width(atoms) <= room else _broken(atoms, room)


def _atoms(tex: str) -> list[Atom]:
    return _group(iter(_TOKEN.findall(tex)), 1.0)[0]


def _width(atoms: Sequence[Atom]) -> float:
    return sum(atom.width for atom in atoms)


def _token_width(token: str, scale: float) -> float:
    if token.isdigit():
        return len(token) / 2 * scale
    if token.startswith((r"\text{", r"\math")):
        return sum(_token_width(letter, scale) for letter in token.partition("{")[2][:-1].replace(" ", "~"))
    spacing = 0.56 if token in _RELATIONS else 0.45 if token in _SIGNS else 0
    bare = _WIDTHS.get(token, 0.6 if token.islower() and len(token) == 1 else 0.9)
    return bare * scale if scale < 1 else bare + spacing


def _group(tokens: Iterator[str], scale: float) -> tuple[list[Atom], str]:
    """The atoms up to the end of a group or a cell, and the token that ends it."""
    atoms: list[Atom] = []
    for token in tokens:
        if token in ("}", "&") or token.startswith((r"\right", r"\end", r"\\")):
            return atoms, token
        atom = _atom(token, tokens, scale)
        if token == "^" and atoms and atoms[-1].token == "_{":  # the two scripts stand one over the other
            atom = atom._replace(width=max(atom.width - atoms[-1].width, 0))
        atoms.append(atom)
    return atoms, ""


def _atom(token: str, tokens: Iterator[str], scale: float) -> Atom:
    if token in _ARGUMENTS or token in "^_":
        groups = []
        for _ in range(_ARGUMENTS.get(token, 1)):
            opening, size = next(tokens, ""), SCRIPT if token in "^_" else scale
            groups.append(_group(tokens, size)[0] if opening == "{" else [_atom(opening, tokens, size)])
        frame = (token + "{", *["}{"] * (len(groups) - 1), "}")
        return Atom(frame, tuple(groups), max(map(_width, groups)) + _WIDTHS.get(token, 0.05 if token in "^_" else 1))
    if token == "{" or token.startswith(r"\left"):
        inside, closing = _group(tokens, scale)
        return Atom((token, closing), (inside,), _width(inside) + _WIDTHS.get(token, 1.8))
    if not token.startswith(r"\begin"):
        return Atom((token,), (), _token_width(token, scale))
    ends, cells = [token], []
    while ends[-1] and not ends[-1].startswith(r"\end"):
        cell, closing = _group(tokens, scale)
        cells.append(cell)
        ends.append(closing)
    columns = (max(map(_width, cells[first::2]), default=0) for first in (0, 1))
    return Atom(tuple(ends), tuple(cells), sum(columns) + 2.2)


def _text(atoms: Sequence[Atom]) -> str:
    text = " ".join(_framed(atom, [_text(group) for group in atom.groups]) for atom in atoms)
    return re.sub(r"(?<=[\d.]) (?=[\d.])| (?=[\^_),!])|(?<=\() ", "", text)


def _framed(atom: Atom, groups: Sequence[str]) -> str:
    gap = "" if atom.token.endswith("{") else " "
    return gap.join(part for pair in zip(atom.frame, [*groups, ""], strict=True) for part in pair).strip()


def _breaks(atoms: Sequence[Atom]) -> list[int]:
    """The best places to break before: outside brackets, and at the loosest kind of sign."""
    costs, depth = {}, 0
    for i, (before, atom) in enumerate(pairwise(atoms), 1):
        depth += (before.token in "([") - (before.token in ")]")
        if atom.token[0] not in "^_)],!" and before.token not in ("(", "[", r"\,", r"\displaystyle", *_SIGNS):
            kind = _BREAKS.get(atom.token, AT_SUM if before.token == "," else ANYWHERE)
            costs[i] = kind == ANYWHERE, depth, kind
    least = min(costs.values(), default=None)
    return [i for i, cost in costs.items() if cost == least]


def _broken(atoms: Sequence[Atom], room: float) -> list[str]:
    if _width(atoms) <= room:
        return [_text(atoms)]
    if not (breaks := _breaks(atoms)):
        return [_narrowed(atoms, room)]
    runs: list[list[Atom]] = []
    for start, stop in pairwise([0, *breaks, len(atoms)]):
        piece = list(atoms[start:stop])
        if runs and _width(runs[-1]) + _width(piece) <= room:
            runs[-1] += piece
        else:  # a product that is broken shows its sign
            runs.append([*_atoms(r"\times"), *piece[1:]] if piece[0].token == r"\," else piece)
    rows = []
    for run in runs:
        first, *others = _broken(run, room if _width(run) <= room else max(room - INDENT, 3))
        rows += [first, *(rf"\quad {{}}{row}" for row in others)]
    return rows


def _narrowed(atoms: Sequence[Atom], room: float) -> str:
    """Atoms with no break between them. Their groups share the room, and are broken inside."""
    wide = [atom for atom in atoms if atom.groups and atom.width > room / 4]
    share = (room - _width([atom for atom in atoms if atom not in wide])) / max(len(wide), 1)

    def stacked(group: list[Atom], atom: Atom) -> str:
        is_in_columns = atom.token.startswith(r"\begin")
        rows = _broken(group, max((share - 2.4) / (1 + is_in_columns), 3)) if atom in wide else [_text(group)]
        return rows[0] if len(rows) == 1 else r"\begin{aligned} &" + r" \\ &{}".join(rows) + r" \end{aligned}"

    return " ".join(_framed(atom, [stacked(group, atom) for group in atom.groups]) for atom in atoms)
