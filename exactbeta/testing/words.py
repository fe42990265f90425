"""The names and functions in a typed formula, which depend on the symbols of the exercise."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from lark import Token

from exactbeta.exact import canonical
from exactbeta.exact.unevaluated import beta_of, gamma_of, power
from exactbeta.testing.ambiguity import Unreadable
from exactbeta.typeset import GREEK

FUNCTIONS: dict[str, tuple[int, Any]] = {
    **dict.fromkeys(["B", "Beta", "beta"], (2, beta_of)),
    **dict.fromkeys(["Gamma", "gamma"], (1, gamma_of)),
    **dict.fromkeys(["C", "binomial", "choose", "comb"], (2, sympy.binomial)),
    **dict.fromkeys(["log", "ln"], (1, sympy.log)),
    **dict.fromkeys(["abs", "Abs"], (1, sympy.Abs)),
    **{name: (1, getattr(sympy, name)) for name in ("exp", "sin", "cos", "factorial")},
    "sqrt": (1, lambda x: power(x, sympy.S.Half)),
}
_WITHOUT_BRACKETS = "log", "ln", "exp", "sin", "cos", "sqrt"
_CALLED = {*"EFGHILPVfgh", "Phi", "phi", "psi", "Psi", "delta", "zeta", "lg", "Pr", "sd", "tg"}  # functions, by custom
E_OR_TEN = "is this e the constant or a power of ten? Use * or 10^"
_CLOSING = dict(zip("([{", ")]}", strict=True))


def read_words(lexed: list[Token], symbols: Mapping[str, Any]) -> Iterator[Token]:
    """The tokens, with each run of letters read as names and functions."""
    tokens = list(_whole_names(lexed, symbols))
    counts, roles = _argument_counts(tokens), dict[str, str]()
    for i, token in enumerate(tokens):
        if token.type == "NUMBER" and "e" in token and "e" in tokens:
            raise Unreadable(token.start_pos, E_OR_TEN)
        if token.type in ("NUMBER", "_CLOSE"):
            _check_after_a_factor(tokens[i + 1 : i + 4], token.type == "NUMBER", symbols)
        for piece in _split(token, counts.get(i + 1, 0), symbols) if token.type == "WORD" else [token]:
            if FUNCTIONS.get(piece, [0])[0] == 1 and roles.setdefault(piece.value, piece.type) != piece.type:
                raise Unreadable(piece.start_pos, f"{piece} is used as a function and as a name; write the first as Γ")
            yield piece


def _check_after_a_factor(tokens: list[Token], is_number: bool, symbols: Mapping[str, Any]) -> None:
    """In 2x3 and 1.5 e-3, the letter may be no name at all."""
    text = " ".join(tokens)
    if re.match(r"[xX](\d| [\d(])", text) and canonical(tokens[0]) not in symbols:
        raise Unreadable(tokens[0].start_pos, "is this x a name or a times sign? Use *")
    if is_number and re.match(r"[eE](\d| [-+−] \d)", text) and canonical(tokens[0]) not in symbols:
        raise Unreadable(tokens[0].start_pos, E_OR_TEN)


def _whole_names(tokens: list[Token], symbols: Mapping[str, Any]) -> Iterator[Token]:
    """The lexer ends a word after its subscript, as in a_1b. Join what it has cut from a name such as p_hat."""
    i = 0
    while i < len(tokens):
        run = [tokens[i]]
        for after in tokens[i + 1 : i + 9]:
            if not (run[-1].type == after.type == "WORD" and run[-1].end_pos == after.start_pos):
                break
            run.append(after)
        length = next((n for n in range(len(run), 1, -1) if canonical("".join(run[:n])) in symbols), 1)
        if length == 1 < len(run) and re.search("_[A-Za-z]$", run[0]) and re.match("[A-Za-z]", run[1]):
            raise Unreadable(run[1].start_pos, "is this part of the subscript? Use braces or *")
        yield run[0] if length == 1 else run[0].update("NAME", canonical("".join(run[:length])))
        i += length


def _argument_counts(tokens: list[Token]) -> dict[int, int]:
    """How many things each opening bracket holds, by its place among the tokens. Brackets must match."""
    counts, opened = {}, []
    for i, token in enumerate(tokens):
        if token == "[" and i and tokens[i - 1] == r"\sqrt":
            raise Unreadable(tokens[i - 1].start_pos, "write this root as a power")
        if token.type == "_OPEN":
            opened.append(i)
            counts[i] = 1
        elif token.type == "_COMMA" and opened:
            counts[opened[-1]] += 1
        elif token.type == "_CLOSE" and opened:
            start = opened.pop()
            is_interval = start == 0 and counts[start] == 2
            if token == "]" and 0 < start == i - 2 and tokens[start - 1].type in ("_CLOSE", "WORD"):
                raise Unreadable(tokens[start].start_pos, "this reads as an index; for a product put * before it")
            if token != _CLOSING[tokens[start]] and not is_interval:
                raise Unreadable(token.start_pos, f"{token.value!r} does not close {tokens[start].value!r}")
    return counts


def _split(word: Token, arguments: int, symbols: Mapping[str, Any]) -> Iterator[Token]:
    """A run of letters as names and functions, longest first: abθ is a b θ."""
    letters, script = re.fullmatch(r"\\?([^\W\d_₀-₉]+)(.*)", word).groups()  # type: ignore[union-attr]
    known = {*symbols, *GREEK, *FUNCTIONS}
    pieces, rest = [], letters
    while rest:
        length = next((n for n in range(min(len(rest), 40), 1, -1) if canonical(rest[:n]) in known), 1)
        length = len(rest) if canonical(rest + script) in symbols else length
        pieces.append(rest[:length])
        rest = rest[length:]
    if (
        canonical(letters.lower()) in ("theta", "beta", *_WITHOUT_BRACKETS)
        and letters.isascii()
        and letters not in known
    ):
        pieces = [letters.lower()]
    if pieces[-1] in ("sqrt", "ln") and script.isdecimal():  # the digits are its argument
        yield from _split(word.update(value=letters), 0, symbols)
        yield Token.new_borrow_pos("NUMBER", script, word)
        return
    if (
        len(letters) > 1
        and letters not in symbols
        and word[0] != "\\"
        and letters in known
        and set(letters) <= symbols.keys()
    ):
        raise Unreadable(word.start_pos, f"is {letters} one name or a product? Use * or a backslash")
    strange = [piece for piece in pieces if canonical(piece) not in known]
    if (len(pieces) > 2 and strange) or (word[0] == "\\" and (len(pieces) > 1 or strange)):
        raise Unreadable(word.start_pos, f"{word.value!r} is not a known function or name")
    for i, piece in enumerate(pieces, 1):
        is_last = i == len(pieces)
        name = canonical(piece + script * is_last)
        is_called = is_last and name in FUNCTIONS and arguments > 0
        is_symbol = arguments == 1 and (name in symbols or (name == "beta" and is_called))
        is_letter = piece == "γ" or word.startswith(r"\gamma")
        if is_called and FUNCTIONS[name][0] == 1 and is_letter != (name in symbols):
            raise Unreadable(word.start_pos, f"is this {piece} a function or a factor? Write Γ, or use *")
        is_function = (is_called and not is_symbol) or (name in _WITHOUT_BRACKETS and name not in symbols)
        may_be_called = is_last and arguments > 0 and name not in symbols and (name in _CALLED or letters in _CALLED)
        if may_be_called and not is_function:
            raise Unreadable(word.start_pos, f"{letters} is not a known function; for a product, put * after it")
        is_stray = canonical(piece) in FUNCTIONS and canonical(piece) not in ("beta", "gamma") and name not in symbols
        if is_stray and not is_function:
            raise Unreadable(word.start_pos, f"{piece} needs its arguments in brackets")
        yield Token.new_borrow_pos("FUNCTION" if is_function else "NAME", name, word)
