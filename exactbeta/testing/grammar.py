"""Formulas as students type them, in plain text, Unicode or LaTeX. Nothing is evaluated, as Python or by sympy."""

import re
import reprlib
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import lark
import sympy
from lark import Token

from exactbeta import limits
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import MAX_BITS, read, theta
from exactbeta.exact.proof import constants
from exactbeta.exact.unevaluated import ONE, built, negative, over, plus, power, times
from exactbeta.testing.ambiguity import Unreadable, check_unambiguous
from exactbeta.testing.words import FUNCTIONS, read_words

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

NUMBER.2: /([0-9]+(\{,\}[0-9]+)*(\.[0-9]*)?|\.[0-9]+)([eE][-+−]?[0-9]+)?(\s*\\?%)?|[¼-¾⅐-⅞]/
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
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "E": sympy.E}
_UPRIGHT = re.compile(r"\\(?:mathrm|operatorname|text)\s*\{\s*(\\?\w+)\s*\}")
_LABEL = re.compile(
    r"[\s$\ufeff]*\\?(?![θϑ]\s*[(\[]|theta\s*[(\[])[A-Za-zͰ-Ͽ]\w*(?:\s*(?:\\left)?[(\[](?:\s|\\?[^\W\d]\w*|[|,])*[)\]]|\s*(?:\||\\mid)\s*\w+)?\s*"
    r"(?:=|(?P<follows>~|\\sim\b)(?=\s*\\?(?i:beta)\s*(?:\\left)?\())"
)
_DELIMITERS = re.compile(r"^\s*\\[(\[]|\\[)\]]\s*$")


class Shapes(NamedTuple):
    """An answer that is just Beta(a, b), which may name the distribution or the function."""

    a: Any
    b: Any
    is_distribution: bool  # it came after "θ ~"


def parse(text: str, name: str, symbols: Mapping[str, Any]) -> Any:
    """A sympy expression, a tuple of two, or `Shapes`. `symbols` are those of the exercise, by canonical name."""
    if len(text) > limits.FORMULA_LENGTH:
        raise TooLarge(
            f"{name} is a formula of more than {limits.FORMULA_LENGTH:,} characters, which is past the limit"
        )
    try:
        bare, follows = _blanked(text)
        tree = _tree(bare, symbols)
        check_unambiguous(tree, bare)
        while tree.data == "group":
            (tree,) = tree.children
        named = [
            call for call in tree.find_data("call") if call.children[0].lower() == "beta" and len(call.children) == 3
        ]
        if any(call is tree for call in named):
            a, b = map(_Formula(symbols).transform, tree.children[1:])
            return Shapes(a, b, follows)
        if follows or (named and theta.name in symbols and theta.name not in tree.scan_values(lambda token: True)):
            raise Unreadable(named[0].meta.start_pos, "a mixture can't be read by name; write out its density")
        return _Formula(symbols).transform(tree)
    except lark.exceptions.VisitError as error:
        if not isinstance(error.orig_exc, Unreadable):
            raise error.orig_exc from None
        position, why = error.orig_exc.args
    except lark.UnexpectedInput as error:
        is_over = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        position = len(text) if is_over or error.pos_in_stream is None else error.pos_in_stream
        why = "it ends too soon" if is_over else f"{text[position]!r} can't come here"
    except Unreadable as error:
        position, why = error.args
    raise unreadable(text, name, position, why)


def unreadable(text: str, name: str, position: int, why: str) -> InvalidInput:
    return InvalidInput(f"{name}={reprlib.repr(text)} can't be read at position {position} (counting from 0): {why}")


def _blanked(text: str) -> tuple[str, bool]:
    """The text with spaces in place of its dressing, such as "P(D) =", and whether that was "θ ~". Positions stay."""
    text = _UPRIGHT.sub(lambda match: match[1].center(len(match[0])), text)
    text = _DELIMITERS.sub(lambda match: " " * len(match[0]), text)
    label = _LABEL.match(text)
    return (" " * label.end() + text[label.end() :], bool(label["follows"])) if label else (text, False)


class _Words:
    """Lets words through the lexer, to be split once the symbols of the exercise are known."""

    always_accept = ("WORD",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr", lexer="basic", postlex=_Words(), propagate_positions=True)


def _tree(text: str, symbols: Mapping[str, Any]) -> Any:
    parser = _parser().parse_interactive()
    for token in read_words(list(_parser().lex(text)), symbols):
        parser.feed_token(token)
        if len(parser.parser_state.value_stack) > limits.FORMULA_DEPTH:
            raise TooLarge(f"the formula has more than {limits.FORMULA_DEPTH} parts open at once, which is the limit")
    return parser.feed_token(Token("$END", ""))


@lark.v_args(inline=True)
class _Formula(lark.visitors.Transformer_NonRecursive[Token, Any]):
    """Builds each node as it is written, and refuses one that would be too large to work out."""

    def __init__(self, symbols: Mapping[str, Any]) -> None:
        super().__init__()
        self.symbols = symbols

    def number(self, token: Token) -> Any:
        return read(re.sub(r"[{}\\]", "", token), "a number").expr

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
        if exponent == 0 or base == 1:  # the other part must still have a value
            return _sized(sympy.Pow(base, exponent, evaluate=False), exponent)
        return _sized(power(base, exponent), exponent)

    def raised(self, base: Any, script: Token) -> Any:
        exponent = unicodedata.normalize("NFKC", script)
        with suppress(InvalidInput):
            if not re.search(r"[^\W\d]\d", exponent):  # ⁿ² may be a square or a product
                return self.power(base, parse(exponent, "an exponent", self.symbols))
        raise Unreadable(script.start_pos, f"{script.value!r} is not an exponent")

    def root(self, value: Any) -> Any:
        return power(value, sympy.S.Half)

    def factorial(self, value: Any) -> Any:
        return _sized(built(sympy.factorial, [value]), value)

    def binomial(self, n: Any, k: Any) -> Any:
        return _sized(built(sympy.binomial, [n, k]), n, k)

    def call(self, name: Token, *args: Any) -> Any:
        count, function = FUNCTIONS[name]
        if len(args) != count:
            raise Unreadable(name.start_pos, f"{name} takes {count} argument{'s' * (count > 1)}")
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
