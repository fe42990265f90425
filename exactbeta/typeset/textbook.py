"""What a textbook writes differently from sympy, in any notation: the order, the brackets, and what is left out."""

import math
import re
from collections.abc import Sequence
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.printer import Printer

from exactbeta.exact import Exact, theta
from exactbeta.exact.unevaluated import ONE, Entry, minus
from exactbeta.lazy import lazy
from exactbeta.typeset.escaping import plain_name
from exactbeta.typeset.term_order import is_theta_base, ordered_factors, ordered_terms, signed

SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)  # how tightly a printed part holds together
MANY = 16  # the middle of a longer sum, product or list is shown as dots
LONG_SUM = 1500  # and so is that of a sum of more characters than this
LONG_BITS = 1400  # and that of a longer number
PLACES = 20  # of a fraction that can be spelled as a decimal
_OPERATORS = {sympy.Integral: "∫", sympy.Sum: "Σ", sympy.Product: "Π"}
_INNERMOST = re.compile(r"[({\[][^(){}\[\]]*[)}\]]")


def _as_decimal(number: Any) -> str:
    whole, places = divmod(abs(number.p) * 10**PLACES // number.q, 10**PLACES)
    return f"{whole}.{places:0{PLACES}}".rstrip("0")


def is_decimal(number: Any) -> bool:
    """Whether a rational has a spelling as a decimal that is short, or no longer than the fraction."""
    terminates = 10**PLACES % number.q == 0 and abs(number.p) < 10**40
    return terminates and (10**6 % number.q == 0 or len(_as_decimal(number)) <= len(f"{number.p}/{number.q}"))


class Textbook(Printer):
    """Goes in front of one of sympy's printers, which sets whatever is not here. Nothing is ever worked out.

    `inline` fractions have a slash. With `decimals`, a fraction is spelled as a decimal wherever it has one.
    """

    printmethod = ""  # so that no object can print its own markup
    signs: dict[str, str]  # those that the notation spells differently from plain text
    levels: tuple[re.Pattern[str], ...]  # what, outside all brackets, shows each level below ATOM

    def __init__(self, symbol: str = "θ", decimals: bool = False, inline: bool = False) -> None:
        super().__init__({"order": "none"})  # type: ignore[no-untyped-call]
        self.symbol, self.decimals, self.inline = symbol, decimals, inline

    # What each notation gives

    def name(self, name: str) -> str:
        raise NotImplementedError

    def bracketed(self, text: str) -> str:
        raise NotImplementedError

    def script(self, mark: str, text: str) -> str:
        raise NotImplementedError

    def root(self, text: str) -> str:
        raise NotImplementedError

    def cases(self, branches: Sequence[tuple[str, str | None]]) -> str:
        raise NotImplementedError

    def fraction(self, above: str, below: str) -> str:
        return f"{self.tight(above, PRODUCT)}/{self.tight(below, POWER)}"

    def decimal(self, text: str) -> str:
        return text

    # Putting parts together

    def side(self, expr: Any) -> str:
        """A whole side of an equation."""
        if isinstance(expr, sympy.Piecewise):
            return self._by_cases(expr)
        return self._entries(expr) if isinstance(expr, Entry) else self._print(expr)

    def sign(self, plain: str) -> str:
        return self.signs.get(plain, plain)

    def level(self, text: str) -> int:
        """Read off the text itself, so that brackets follow what is really printed."""
        count = 1
        while count:
            text, count = _INNERMOST.subn("@", text)
        return next((level for level, pattern in enumerate(self.levels) if pattern.search(text)), ATOM)

    def tight(self, text: str, level: int) -> str:
        """The text, in brackets unless it holds together at least this tightly."""
        return text if text.isalnum() or self.level(text) >= level else self.bracketed(text)

    @lazy
    def _in_line(self) -> "Textbook":
        return self if self.inline else type(self)(self.symbol, self.decimals, inline=True)

    def _small(self, expr: Any) -> str:
        return self._in_line._print(expr)

    def _named(self, name: str) -> str:
        return self.name(plain_name(name).replace("θ", self.symbol))

    def _listed(self, items: Sequence[Any]) -> str:
        return ", ".join(self.sign("…") if item is None else self._small(item) for item in _abridged(items))

    def _call(self, head: str, args: Sequence[Any]) -> str:
        return head + self.bracketed(self._listed(args))

    # Numbers and names

    def _digits(self, number: int) -> str:
        if number.bit_length() <= LONG_BITS:
            return str(number)
        dropped = int(number.bit_length() * math.log10(2)) - 12
        first = str(number // 10**dropped)
        return f"{first[:10]}{self.sign('…')}{number % 10**10:010} ({self.name(f'{dropped + len(first)} digits')})"

    def _print_Rational(self, expr: Any) -> str:
        if expr.p < 0:
            return "-" + self._print_Rational(-expr)
        if expr.q == 1:
            return self._digits(expr.p)
        if self.decimals and is_decimal(expr):
            return _as_decimal(expr)
        return self.fraction(self._digits(expr.p), self._digits(expr.q))

    _print_Integer = _print_Zero = _print_Rational

    def _print_Float(self, expr: Any) -> str:
        return self.decimal(f"{Exact(expr):.17g}")

    def _print_Symbol(self, expr: Any, **style: Any) -> str:
        return self._named(expr.name)

    _print_Dummy = _print_RandomSymbol = _print_Str = _print_Symbol

    def _subscripted(self, name: str, indices: Sequence[Any]) -> str:
        """TeX needs an empty name between two subscripts."""
        return name + self.name("") * ("_" in name) + self.script("_", self._listed(indices))

    def _print_Indexed(self, expr: Any) -> str:
        return self._subscripted(self._named(expr.base.name), expr.indices)

    def _print_AppliedUndef(self, expr: Any, **power: Any) -> str:
        """A function's arguments go in brackets, or in place of the dot in a name such as P(D|·)."""
        before, dot, after = expr.name.partition("·")
        if not dot or len(expr.args) != 1:
            return self._call(self._named(expr.name), expr.args)
        (arg,), end = expr.args, self._named(after) if after else ""
        if before.endswith("_"):
            return self._subscripted(self._named(before[:-1]), [arg]) + end
        is_point = before.endswith("|") and arg != theta and not isinstance(arg, AppliedUndef)
        return f"{self._named(before + 'θ=' * is_point)}{self.sign('')}{self._small(arg)}{end}"

    # Arithmetic

    def _print_Add(self, expr: Any, order: Any = None) -> str:
        def term(value: Any) -> str:
            if value is None:
                return f" + {self.sign('⋯')}"
            is_negative, size = signed(value)
            return f" {'-' if is_negative else '+'} {self.tight(self._print(size), QUOTIENT)}"

        terms = [term(value) for value in _abridged(ordered_terms(expr), kept=2)]
        if len(terms) > 3 and sum(map(len, terms)) > LONG_SUM:
            terms = [terms[0], term(None), terms[-1]]
        text = "".join(terms)
        return "-" * (text[1] == "-") + text[3:]

    def _print_Mul(self, expr: Any) -> str:
        is_negative, size = signed(expr)
        if is_negative:
            return "-" + self.tight(self._print(size), QUOTIENT)
        above, below, after = ordered_factors(expr)
        if not below:
            return self._factors(above)
        numbers = (x for side in (*above, *below) for x in sympy.Mul.make_args(side) if x.is_Rational)
        within = self._in_line if any(not x.is_Integer for x in numbers) else self
        fraction = self.fraction(within._factors(above), within._factors(below))
        return fraction + "".join(self.sign(" ") + self._print(last) for last in after)

    def _factors(self, factors: Sequence[Any]) -> str:
        if len(factors) < 2:
            return self._print(factors[0]) if factors else "1"
        factors, texts = _abridged(factors), list[str]()
        for i, factor in enumerate(factors):
            text = self.sign("⋯") if factor is None else self.tight(self._print(factor), QUOTIENT)
            reaches_right = isinstance(factor, sympy.Sum | sympy.Product) and i < len(factors) - 1
            text = self.bracketed(text) if reaches_right else text
            if i:
                texts.append(self.sign(" × " if self._needs_cross(factors[i - 1], factor, texts[-1], text) else " "))
            texts.append(text)
        return "".join(texts)

    def _needs_cross(self, first: Any, second: Any, left: str, right: str) -> bool:
        """Whether two factors could be misread side by side."""
        if first is None or second is None or self.level(left) == QUOTIENT:
            return True
        if isinstance(second, tuple(_OPERATORS)) or all(isinstance(x, sympy.factorial) for x in (first, second)):
            return False
        if first.is_Mul or second.is_Mul or isinstance(second, sympy.Piecewise):
            return True
        are_alike = all(is_theta_base(x.args[0] if x.is_Pow else x) for x in (first, second)) and left[0] == right[0]
        is_number = second.is_Rational or (first.is_Rational and second.is_Pow and second.base.is_Rational)
        return are_alike or is_number or right.startswith(r"\frac") or right[:1].isdigit()

    def _print_Pow(self, expr: Any, **options: Any) -> str:
        base, exponent = expr.args
        if exponent.is_Rational and not is_theta_base(base):
            if exponent == sympy.S.Half:
                return self.root(self._print(base))
            if exponent < 0 and expr.is_Pow:
                return self._print_Mul(sympy.Mul._from_args([ONE, expr], True))
        return self.tight(self._print(base), ATOM) + self.script("^", self._small(exponent))

    _print_Power = _print_Pow

    # Calculus and special functions

    def _print_Integral(self, expr: Any) -> str:
        body, *limits = expr.args
        text = self.tight(self._print(body), QUOTIENT)
        for variable, *ends in limits:
            lo, hi = [""] * (2 - len(ends)) + [self._small(end) for end in ends]
            if isinstance(expr, sympy.Integral):
                text += f"{self.sign(' ')}d{self.sign('')}{self._print(variable)}"
            else:
                lo = f"{self._print(variable)}={lo}"
            sign = next(sign for kind, sign in _OPERATORS.items() if isinstance(expr, kind))
            text = f"{self.sign(sign)}{lo and self.script('_', lo)}{hi and self.script('^', hi)} {text}"
        return text

    _print_Sum = _print_Product = _print_Integral

    def _print_Derivative(self, expr: Any) -> str:
        text = self.tight(self._print(expr.expr), POWER)
        for variable, count in expr.variable_count:
            order = "" if count == 1 else self.script("^", self._small(count))
            below = f"d{self.sign('')}{self._print(variable)}{order}"
            text = self.fraction(f"d{order}", below) + self.sign(" ") + text
        return text

    def _print_beta(self, expr: Any, **power: Any) -> str:
        return self._call("B", expr.args)

    def _print_gamma(self, expr: Any, **power: Any) -> str:
        return self._call(self.sign("Γ"), expr.args)

    def _print_betainc(self, expr: Any, **power: Any) -> str:
        a, b, lo, hi = expr.args
        if lo != 0:
            return self.bracketed(self._print(minus(expr.func(a, b, 0, hi), expr.func(a, b, 0, lo))))
        letter = "B" if isinstance(expr, sympy.betainc) else "I"
        return self._call(letter + self.script("_", self._small(hi)), (a, b))

    _print_betainc_regularized = _print_betainc

    def _print_factorial(self, expr: Any, **power: Any) -> str:
        return self.tight(self._print(expr.args[0]), ATOM) + "!"

    def _print_RisingFactorial(self, expr: Any, **power: Any) -> str:
        start, count = map(self._small, expr.args)
        return self.bracketed(start) + self.script("_", count)

    def _print_Min(self, expr: Any, **power: Any) -> str:
        return self._call(self.name(type(expr).__name__.lower()), expr.args)

    _print_Max = _print_Min

    def _print_Pi(self, expr: Any) -> str:
        return self.name("π")

    def _print_Infinity(self, expr: Any) -> str:
        return self.name("∞")

    def _print_NegativeInfinity(self, expr: Any) -> str:
        return "-" + self.name("∞")

    def _print_Exp1(self, expr: Any) -> str:
        return "e"

    # Conditions and cases

    def _print_Relational(self, expr: Any) -> str:
        return f"{self._small(expr.lhs)}{self.sign(f' {expr.rel_op} ')}{self._small(expr.rhs)}"

    def _print_Contains(self, expr: Any) -> str:
        element, kind = expr.args
        return self._small(element) + (self.sign(" whole") if kind is sympy.S.Integers else self._call("", [kind]))

    def _print_And(self, expr: Any) -> str:
        bounds = [part for part in expr.args if part.is_Relational and part.rel_op[0] in "<>"]
        for low, high in (bounds, bounds[::-1]) if len(bounds) == len(expr.args) == 2 else ():
            if low.gts == high.lts and low.gts.is_Symbol:
                first, second = (self.sign(f" {bound.rel_op.replace('>', '<')} ") for bound in (low, high))
                return f"{self._small(low.lts)}{first}{self._small(low.gts)}{second}{self._small(high.gts)}"
        return self._joined(" and ", expr.args)

    def _print_Or(self, expr: Any) -> str:
        return self._joined(" or ", expr.args)

    def _joined(self, word: str, parts: Sequence[Any]) -> str:
        texts = (self._print(part) if part.is_Relational else self.bracketed(self._print(part)) for part in parts)
        return self.sign(word).join(texts)

    def _by_cases(self, expr: Any) -> str:
        def branch(pair: Any) -> tuple[str, str | None]:
            if pair is None:
                return self.sign("⋯"), self.sign("⋯")
            value, condition = pair.args
            return self._print(value), None if condition is sympy.true else self._print(condition)

        return self.cases([branch(pair) for pair in _abridged(expr.args)])

    def _print_Piecewise(self, expr: Any) -> str:
        """Inside a larger formula, a value on one interval is that value times the interval's indicator."""
        if len(expr.args) != 2 or expr.args[1].args != (0, sympy.true):
            return self._by_cases(expr)
        value, condition = expr.args[0].args
        indicator = f"{self.sign('1')}[{self._print(condition)}]"
        if value == 1:
            return indicator
        return self.tight(self._print(value), QUOTIENT) + self.sign(" × " if value.is_Rational else " ") + indicator

    def _entries(self, expr: Any) -> str:
        index, values = expr.args
        places = [*map(sympy.Integer, range(1, expr.size + 1))]
        places = places if expr.size <= 3 else [ONE, None, places[-1]]
        shown = (self.sign("…") if value is None else self._print(value) for value in _abridged(values.args))
        return f"{self.sign(', ').join(shown)}{self.sign('  for ')}{self._print(index)} = {self._listed(places)}"

    def _print_Entry(self, expr: Any) -> str:
        return self.bracketed(self._entries(expr))


def _abridged(items: Sequence[Any], kept: int = 3) -> Sequence[Any]:
    """The items, with None in place of the middle of a long run."""
    return items if len(items) <= MANY else [*items[:kept], None, items[-1]]
