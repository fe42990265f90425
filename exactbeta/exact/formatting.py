"""Values as text, LaTeX and formatted numbers. Showing a value never raises and never expands a huge fraction."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import sympy
from flint import fmpq
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from exactbeta import limits
from exactbeta.errors import ExactBetaError, InvalidInput, TooLarge, Undecided
from exactbeta.exact import algebra, decide, real_functions, rounding
from exactbeta.exact.cases import ordinary_case, ordinary_range
from exactbeta.exact.graph import Node, Real, children, formula, ratio, rational_formula, walk
from exactbeta.exact.symbolic import Value, is_symbolic

SHOWN_DIGITS = 10
SHORT_BITS = 100
LONGEST_FRACTION = 20  # characters that are shown with no decimal
LONGEST_FORM = 40  # characters of a closed form that is shown before its decimal
LONGEST_BALL = 100
_SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?z?)(?P<alternate>#?)(?P<zero>0?)(?P<width>\d*)(?P<group>[,_]?)"
    r"(?:\.(?P<places>\d+))?(?P<kind>[eEfFgG%]?)",
    re.DOTALL,
)


def _is_long(number: Any) -> bool:
    return max(abs(number.p), number.q).bit_length() > 2 * SHORT_BITS


class Text(StrPrinter):
    def _print_beta(self, expr: Any) -> str:
        return f"B({self._print(expr.args[0])}, {self._print(expr.args[1])})"


class Latex(LatexPrinter):
    """sympy's printer, mended where it drops the backslashes of a beta function's arguments."""

    def _print_beta(self, expr: Any, exp: str | None = None) -> str:
        text = rf"\mathrm{{B}}\left({self._print(expr.args[0])}, {self._print(expr.args[1])}\right)"
        return text if exp is None else f"{text}^{{{exp}}}"

    def _print_betainc_regularized(self, expr: Any, exp: str | None = None) -> str:
        a, b, lo, hi = map(self._print, expr.args)
        text = rf"I_{{{hi if lo == '0' else f'({lo}, {hi})'}}}\left({a}, {b}\right)"
        return text if exp is None else f"{text}^{{{exp}}}"


def short_fraction(value: Value) -> sympy.Rational | None:
    """The value as a fraction, where that is short enough to read."""
    if not isinstance(value, sympy.Expr):
        with suppress(ExactBetaError):
            exact = ratio(value, 2**14)
            return rational_formula(exact) if exact and exact.bits() <= SHORT_BITS else None
    return None


def simple_form(value: Real) -> sympy.Expr | None:
    """The closed form, where it can be taken in at a glance."""
    if isinstance(value, Node) and len(walk(value, children, lambda _: False)) <= 16:
        with suppress(ExactBetaError):
            expr = formula(value, SHORT_BITS)
            is_hard = expr.has(sympy.betainc_regularized, sympy.Sum) or any(map(_is_long, expr.atoms(sympy.Rational)))
            if not (is_hard or expr.is_Rational) and len(Text().doprint(expr)) <= LONGEST_FORM:
                return expr
    return None


def _decimal(value: Real) -> str:
    try:
        return formatted(value, f"#.{SHOWN_DIGITS}g").removesuffix(".")
    except ExactBetaError:
        with suppress(ExactBetaError):  # an unproved zero or tie, or an exponent past those of a Decimal
            text = decide.enclose(value, 256).str(SHOWN_DIGITS + 2)
            return (
                text
                if len(text) < LONGEST_BALL
                else f"exp({formatted(real_functions.log(value), f'.{SHOWN_DIGITS}g')})"
            )
    return "a number past the limits"


def _formula_shown(value: sympy.Expr, printer: Any, about: str) -> str:
    plain = ordinary_case(value)
    long = {number: sympy.Float(number, SHOWN_DIGITS) for number in plain.atoms(sympy.Rational) if _is_long(number)}
    text = printer.doprint(plain.xreplace(long))
    if not plain.free_symbols and (relations := ordinary_range(value)):  # it would pass for a number
        joint = r"\text{ where }" if isinstance(printer, Latex) else " where "
        text += joint + ", ".join(sorted(map(printer.doprint, relations)))
    return f"{about} {text}" if long else text


def shown(value: Value, latex: bool = False) -> str:
    """A short fraction as it is; anything else as a decimal, after its closed form if that is simple."""
    printer, about = (Latex(), r"\approx") if latex else (Text(), "≈")
    if isinstance(value, sympy.Expr):
        return _formula_shown(value, printer, about)
    fraction = short_fraction(value)
    if fraction is not None and (fraction.q == 1 or len(f"{fraction.p}/{fraction.q}") <= LONGEST_FRACTION):
        return printer.doprint(fraction)
    form, decimal = simple_form(value), _decimal(value)
    if not decimal.strip("0."):
        return "0"
    if latex:
        decimal = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", decimal).replace("+/-", r"\pm")
    return f"{about} {decimal}" if form is None else f"{printer.doprint(form)} {about} {decimal}"


def formatted(value: Value, spec: str) -> str:
    """`format` as for a float, correctly rounded, at any exponent."""
    match = _SPEC.fullmatch(spec)
    if match is None:
        raise InvalidInput(f"{spec!r} is not a format for a number; try '.3e', '.4f', '.6g' or '.1%'")
    kind = match["kind"].lower()
    if is_symbolic(value) or not (kind or match["places"]):
        return format(shown(value), re.sub(r"(\.\d+)?[eEfFgG%]?$", "", spec))
    if isinstance(value, sympy.Expr):
        return format(float(value), spec)
    places = int(match["places"] or 6)
    if places > limits.DIGITS:
        raise TooLarge(f"{places:,} digits is past the limit of {limits.DIGITS:,}; ask for fewer")
    if kind in ("f", "%"):
        shift = places + 2 * (kind == "%")
        whole = rounding.nearest_integer(algebra.multiply(value, algebra.scaled(1, 10, shift)))
        number = Decimal(f"{'-0' if not whole and _is_negative(value) else fmpq(whole)}e-{shift}")
    else:
        number = rounding.to_decimal(value, places + 1 if kind == "e" else max(places, 1))
    if len(number.as_tuple().digits) < 15 and abs(number.adjusted()) < 300:
        return format(float(number), spec)  # a float holds these digits, and lays them out as people expect
    return _laid_out(number, places, match)


def _is_negative(value: Real) -> bool:
    with suppress(Undecided):
        return decide.sign(value) < 0
    return False


def _laid_out(number: Decimal, places: int, spec: re.Match[str]) -> str:
    """`Decimal` formats like a float, except in its choice of notation, its short exponents and its underscores."""
    kind, trim = spec["kind"].lower(), False
    if kind in ("g", ""):
        fixed, trim = -4 <= number.adjusted() < places, not spec["alternate"]
        kind, places = ("f", places - 1 - number.adjusted()) if fixed else ("e", max(places - 1, 0))
    text = format(number, f"{spec['sign']}{',' if spec['group'] else ''}.{places}{kind}").replace(",", spec["group"])
    body, _, exponent = text.partition("e")
    text = (body.rstrip("0").rstrip(".") if trim and "." in body else body) + (
        f"e{exponent.zfill(3)}" if exponent else ""
    )
    text, width = text.upper() if spec["kind"].isupper() else text, int(spec["width"] or 0)
    fill, align = spec["fill"] or spec["zero"] or " ", spec["align"] or ("=" if spec["zero"] else ">")
    if align == "=":
        digits = text.lstrip("+- ")
        return text.removesuffix(digits) + digits.rjust(width - len(text) + len(digits), fill)
    return format(text, f"{fill}{align}{width or ''}")
