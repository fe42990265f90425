"""Formulas as students type them, in plain text, Unicode or LaTeX. Nothing is evaluated, as Python or by sympy."""

import re
import reprlib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import lark
import sympy
from lark import Token

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import MAX_BITS, canonical, read, theta
from exactbeta.exact.proof import constants
from exactbeta.exact.unevaluated import ONE, beta_of, built, gamma_of, negative, over, plus, power, times
from exactbeta.typeset import GREEK

GRAMMAR = r"""
?start: sum | pair | bare_pair
pair: _OPEN sum _COMMA sum _CLOSE
bare_pair: sum _COMMA sum -> pair
?sum: product | product (SIGN product)+ -> terms
?product: signed | product _TIMES signed -> factors | product _OVER divisor -> quotient
divisor: signed
?signed: run | SIGN signed -> signed
?run: power | power power+ -> run
?power: postfix | postfix _POWER exponent | postfix SUPERSCRIPT -> raised | _ROOT power -> root
    | FUNCTION bare -> bare_call
?bare: name | number | bare _POWER exponent -> power
?exponent: power | SIGN exponent -> signed
?postfix: atom | atom _BANG -> factorial
?atom: number | name | group
    | FUNCTION _OPEN sum (_COMMA sum)* _CLOSE -> call
    | _FRAC group group -> fraction
    | _BINOM group group -> binomial
    | _OPEN sum _CHOOSE sum _CLOSE -> binomial
group: _OPEN sum _CLOSE
number: NUMBER
name: NAME

NUMBER.2: /([0-9]+(\{,\}[0-9]{3})*(\.[0-9]*)?|\.[0-9]+)([eE][-+−]?[0-9]+)?(\s*\\?%)?|[¼-¾⅐-⅞]/
WORD: /\\?[A-Za-zͰ-Ͽµ]+([0-9]*[₀-₉]*|_(\w|\{\w+\})[0-9]*)(?![_0-9₀-₉])/
SUPERSCRIPT: /[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᶠᵏᵐᶻᴺᵅᵝ]+/
SIGN: /[-+−–]/
_POWER.3: /\^|\*\*/
_TIMES.2: /[*×·⋅∗]|\\(cdot|times)(?![A-Za-z])/
_OVER.2: /[\/÷⁄∕]|\\div(?![A-Za-z])/
_OPEN: /[(\[{]/
_CLOSE: /[)\]}]/
_COMMA: /[,;]/
_BANG: "!"
_ROOT: "√"
_FRAC.2: /\\[dt]?frac(?![A-Za-z])/
_BINOM.2: /\\[dt]?binom(?![A-Za-z])/
_CHOOSE.2: /\\choose(?![A-Za-z])/
SPACE.2: /\s+|\ufeff|\$|\\[,;:! ]|\\(left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![A-Za-z])/
%ignore SPACE
%declare NAME FUNCTION
"""
_FUNCTIONS: dict[str, tuple[int, Any]] = {
    **dict.fromkeys(["B", "Beta", "beta"], (2, beta_of)),
    **dict.fromkeys(["Gamma", "gamma"], (1, gamma_of)),
    **dict.fromkeys(["C", "binomial", "choose", "comb"], (2, sympy.binomial)),
    **dict.fromkeys(["log", "ln"], (1, sympy.log)),
    **dict.fromkeys(["abs", "Abs"], (1, sympy.Abs)),
    **{name: (1, getattr(sympy, name)) for name in ("exp", "sin", "cos", "factorial")},
    "sqrt": (1, lambda x: power(x, sympy.S.Half)),
}
_WITHOUT_BRACKETS = "log", "ln", "exp", "sin", "cos", "sqrt"
_OPEN_ENDED = "number", "name"  # a number straight after one of these is more likely a slip than a factor
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E}
_UPRIGHT = re.compile(r"\\(?:mathrm|operatorname|text)\s*\{\s*(\\?\w+)\s*\}")
_LABEL = re.compile(
    r"[\s$\ufeff]*\\?(?![θϑ]\s*[(\[]|theta\s*[(\[])[^\W\d]\w*(?:\s*(?:\\left)?[(\[](?:\s|\\?[^\W\d]\w*|[|,])*[)\]]|\s*(?:\||\\mid)\s*\w+)?\s*(?:=|~|\\sim\b)"
)
_DELIMITERS = re.compile(r"^\s*\\[(\[]|\\[)\]]\s*$")
_CLOSING = dict(zip("([{", ")]}", strict=True))


class Shapes(NamedTuple):
    """An answer that is just Beta(a, b), which may name the distribution or the function."""

    a: Any
    b: Any


def parse(text: str, name: str, symbols: Mapping[str, Any]) -> Any:
    """A sympy expression, a tuple of two, or `Shapes`. `symbols` are those of the exercise, by canonical name."""
    if len(text) > limits.FORMULA_LENGTH:
        raise TooLarge(
            f"{name} is a formula of more than {limits.FORMULA_LENGTH:,} characters, which is past the limit"
        )
    try:
        tree = _tree(_blanked(text), symbols)
        _check_unambiguous(tree)
        while tree.data == "group":
            (tree,) = tree.children
        named = [
            call for call in tree.find_data("call") if call.children[0].lower() == "beta" and len(call.children) == 3
        ]
        if any(call is tree for call in named):
            return Shapes(*map(_Formula(symbols).transform, tree.children[1:]))
        if named and theta.name in symbols and theta.name not in tree.scan_values(lambda token: True):
            raise _Unreadable(named[0].meta.start_pos, "a mixture can't be read by name; write out its density")
        return _Formula(symbols).transform(tree)
    except lark.exceptions.VisitError as error:
        if not isinstance(error.orig_exc, _Unreadable):
            raise error.orig_exc from None
        position, why = error.orig_exc.args
    except lark.UnexpectedInput as error:
        is_over = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        position = len(text) if is_over or error.pos_in_stream is None else error.pos_in_stream
        why = "it ends too soon" if is_over else f"{text[position]!r} can't come here"
    except _Unreadable as error:
        position, why = error.args
    raise InvalidInput(f"{name}={reprlib.repr(text)} can't be read at position {position} (counting from 0): {why}")


class _Unreadable(Exception):
    """The position, and what is wrong there."""


def _blanked(text: str) -> str:
    """The text with spaces in place of its dressing, such as "P(D) =", so that every position stays as it is."""
    text = _UPRIGHT.sub(lambda match: match[1].center(len(match[0])), text)
    text = _DELIMITERS.sub(lambda match: " " * len(match[0]), text)
    label = _LABEL.match(text)
    return " " * label.end() + text[label.end() :] if label else text


class _Words:
    """Lets words through the lexer, to be split once the symbols of the exercise are known."""

    always_accept = ("WORD",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr", lexer="basic", postlex=_Words(), propagate_positions=True)


def _tree(text: str, symbols: Mapping[str, Any]) -> Any:
    tokens, parser = list(_parser().lex(text)), _parser().parse_interactive()
    counts = _argument_counts(tokens)
    for i, token in enumerate(tokens):
        if token.type == "NUMBER" and "e" in token and ("e" in tokens or "e" in symbols):
            raise _Unreadable(token.start_pos, "is this e the constant or a power of ten? Use * or 10^")
        for piece in _split(token, counts.get(i + 1, 0), symbols) if token.type == "WORD" else [token]:
            parser.feed_token(piece)
        if len(parser.parser_state.value_stack) > limits.FORMULA_DEPTH:
            raise TooLarge(f"the formula has more than {limits.FORMULA_DEPTH} parts open at once, which is the limit")
    return parser.feed_token(Token("$END", ""))


def _argument_counts(tokens: list[Token]) -> dict[int, int]:
    """How many things each opening bracket holds, by its place among the tokens. Brackets must match."""
    counts, opened = {}, []
    for i, token in enumerate(tokens):
        if token == "[" and i and tokens[i - 1] == r"\sqrt":
            raise _Unreadable(tokens[i - 1].start_pos, "write this root as a power")
        if token.type == "_OPEN":
            opened.append(i)
            counts[i] = 1
        elif token.type == "_COMMA" and opened:
            counts[opened[-1]] += 1
        elif token.type == "_CLOSE" and opened:
            start = opened.pop()
            is_interval = start == 0 and counts[start] == 2
            if token == "]" and 0 < start == i - 2 and tokens[start - 1].type in ("_CLOSE", "WORD"):
                raise _Unreadable(tokens[start].start_pos, "this reads as an index; for a product put * before it")
            if token != _CLOSING[tokens[start]] and not is_interval:
                raise _Unreadable(token.start_pos, f"{token.value!r} does not close {tokens[start].value!r}")
    return counts


def _split(word: Token, arguments: int, symbols: Mapping[str, Any]) -> Iterator[Token]:
    """A run of letters as names and functions, longest first: abθ is a b θ."""
    letters, script = re.fullmatch(r"\\?([^\W\d_₀-₉]+)(.*)", word).groups()  # type: ignore[union-attr]
    known = {*symbols, *GREEK, *_FUNCTIONS, "vartheta"}
    pieces, rest = [], letters
    while rest:
        length = next((n for n in range(min(len(rest), 40), 1, -1) if canonical(rest[:n]) in known), 1)
        length = len(rest) if canonical(rest + script) in symbols else length
        pieces.append(rest[:length])
        rest = rest[length:]
    if letters.lower() in ("theta", "vartheta", "beta", *_WITHOUT_BRACKETS) and letters not in known:
        pieces = [letters.lower()]
    if pieces[-1] in ("sqrt", "ln") and script.isdecimal():  # the digits are its argument
        yield from _split(word.update(value=letters), 0, symbols)
        yield Token.new_borrow_pos("NUMBER", script, word)
        return
    strange = [piece for piece in pieces if canonical(piece) not in known]
    if (len(pieces) > 2 and strange) or (word[0] == "\\" and (len(pieces) > 1 or strange)):
        raise _Unreadable(word.start_pos, f"{word.value!r} is not a known function or name")
    for i, piece in enumerate(pieces, 1):
        is_last = i == len(pieces)
        name = canonical(piece + script * is_last).replace("vartheta", theta.name)
        is_called = is_last and name in _FUNCTIONS and arguments > 0
        is_symbol = arguments == 1 and (name in symbols or (name == "beta" and is_called))
        is_function = (is_called and not is_symbol) or (name in _WITHOUT_BRACKETS and name not in symbols)
        is_stray = canonical(piece) in _FUNCTIONS and canonical(piece) not in ("beta", "gamma") and name not in symbols
        if is_stray and not is_function:
            raise _Unreadable(word.start_pos, f"{piece} needs its arguments in brackets")
        yield Token.new_borrow_pos("FUNCTION" if is_function else "NAME", name, word)


def _check_unambiguous(tree: Any) -> None:
    """Refuse what readers would take in different ways."""
    for node in tree.iter_subtrees():
        if node.data in ("divisor", "bare_call"):
            last = node.children[-1]
            while last.data == "signed":
                last = last.children[-1]
            if last.data == "run":
                raise _Unreadable(last.children[1].meta.start_pos, "is this above or below the line? Use brackets or *")
        for before, after in pairwise(node.children if node.data == "run" else ()):
            first = after
            while first.data in ("power", "raised", "factorial"):
                first = first.children[0]
            if _may_run_on(before, after, first):
                raise _Unreadable(after.meta.start_pos, "is this part of the exponent? Use brackets or a space")
            is_mixed = before.data == "number" and first.data == "fraction" and _is_of_numbers(first)
            is_decimal = before.data == "number" and "." in before.children[0]
            is_recurring = is_decimal and first.data == "group" and first.children[0].data == "number"  # 0.1(6)
            if (
                before.data in ("bare_call", "root")
                or is_mixed
                or is_recurring
                or (first.data == "number" and before.data in _OPEN_ENDED)
            ):
                raise _Unreadable(after.meta.start_pos, "this is ambiguous; put brackets or * before it")


def _may_run_on(before: Any, after: Any, first: Any) -> bool:
    """In e^-2θ and e^2θ^2 the exponent may or may not take in what follows. In p^3q^5 it plainly does not."""
    if before.data != "power" or first.data != "name" or after.meta.start_pos > before.meta.end_pos:
        return False
    base, exponent = before.children
    is_exponential = base.children[:1] == ["e"]
    return exponent.data != "group" and (after is first or exponent.data == "signed" or is_exponential)


def _is_of_numbers(fraction: Any) -> bool:
    return all(group.children[0].data == "number" for group in fraction.children)


@lark.v_args(inline=True)
class _Formula(lark.visitors.Transformer_NonRecursive[Token, Any]):
    """Builds each node as it is written, and refuses one that would be too large to work out."""

    def __init__(self, symbols: Mapping[str, Any]) -> None:
        super().__init__()
        self.symbols = symbols

    def number(self, token: Token) -> Any:
        return read(re.sub(r"\{,\}|\\", "", token), "a number").expr

    def name(self, token: Token) -> Any:
        return self.symbols.get(token) or _CONSTANTS.get(token) or sympy.Symbol(str(token))

    def pair(self, first: Any, second: Any) -> Any:
        return first, second

    def group(self, inside: Any) -> Any:
        return inside

    divisor = group

    def signed(self, sign: Token, value: Any) -> Any:
        return value if sign == "+" else negative(value)

    def terms(self, first: Any, *others: Any) -> Any:
        return plus([first, *map(self.signed, others[::2], others[1::2])])

    def factors(self, *factors: Any) -> Any:
        return times(*(part for factor in factors for part in sympy.Mul.make_args(factor)))

    run = factors

    def quotient(self, above: Any, below: Any) -> Any:
        if below == 0:
            raise InvalidInput("the formula divides by zero")
        return above / below if above.is_Rational and below.is_Rational else self.factors(above, over(ONE, below))

    fraction = quotient

    def power(self, base: Any, exponent: Any) -> Any:
        return _sized(power(base, exponent), exponent)

    def raised(self, base: Any, script: Token) -> Any:
        try:
            return self.power(base, parse(unicodedata.normalize("NFKC", script), "an exponent", self.symbols))
        except InvalidInput:
            raise _Unreadable(script.start_pos, f"{script.value!r} is not an exponent") from None

    def root(self, value: Any) -> Any:
        return power(value, sympy.S.Half)

    def factorial(self, value: Any) -> Any:
        return _sized(built(sympy.factorial, [value]), value)

    def binomial(self, n: Any, k: Any) -> Any:
        return _sized(built(sympy.binomial, [n, k]), n, k)

    def call(self, name: Token, *args: Any) -> Any:
        count, function = _FUNCTIONS[name]
        if len(args) != count:
            raise _Unreadable(name.start_pos, f"{name} takes {count} argument{'s' * (count > 1)}")
        node = built(function, list(args)) if isinstance(function, type) else function(*args)
        return node if isinstance(node, sympy.log | sympy.Abs | sympy.Pow) else _sized(node, *args)

    bare_call = call


def _sized(node: Any, *counts: Any) -> Any:
    """The node, unless it is too long, or an exponent or argument of it is far past the limit on counts."""
    if any(constants.log_size(count) > limits.COUNT.bit_length() + 2 for count in counts):
        raise TooLarge("the formula has an exponent or an argument past the limit of about 10^18")
    if abs(constants.log_size(node)) > MAX_BITS:
        raise TooLarge(
            f"the formula has a part of more than {limits.FRACTION_DIGITS:,} digits, which is past the limit"
        )
    return node
