"""Expressions as a textbook sets them: θ^z (1 - θ)^(N - z) in that order, and broken to fit the line."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.render.notation import ATOM, POWER, PRODUCT, QUOTIENT, SCRIPT, SUM, UNLIMITED, Box, Notation
from exactbeta.derivation.render.term_order import is_theta_base, ordered_factors, ordered_terms, signed
from exactbeta.exact import Exact, theta
from exactbeta.exact.unevaluated import Entry, Power

MANY = 16  # the middle of a longer sum, product or list is shown as dots
TALL = 18  # and so is that of a sum of more lines than this
LONG_BITS = 1400  # and that of a longer number
BREAK = 1.7  # the room that a sign at the start of a line takes
GROUP = 2.0
_OPERATORS = {sympy.Integral: "∫", sympy.Sum: "Σ", sympy.Product: "Π"}


def plain(expr: Any) -> str:
    return Layout(Notation()).side(expr, UNLIMITED).text


class Layout:
    """Sets expressions in a notation. Each method takes the room, in ems, that its result may fill."""

    def __init__(self, notation: Notation, inline: bool = False) -> None:
        self.n, self.inline = notation, inline  # inline, a fraction of numbers is a short decimal or has a slash

    def side(self, expr: Any, room: float) -> Box:
        """A whole side of an equation."""
        if isinstance(expr, sympy.Piecewise):
            return self._cases(expr, room)
        if expr.is_Add:
            return self._sum(expr, room, 3 * TALL)  # its lines can run on to the next page
        return self._table(expr, room) if isinstance(expr, Entry) else self.set(expr, room)

    def set(self, expr: Any, room: float) -> Box:
        for head in type(expr).__mro__:
            if head in _METHODS:
                return _METHODS[head](self, expr, room)
        name = self.n.name(type(expr).__name__, room / 2)
        return self._call(name, expr.args, room) if expr.args else self.n.name(str(expr), room)

    def _small(self, expr: Any, room: float) -> Box:
        return Layout(self.n, inline=True).set(expr, room)

    def _script(self, expr: Any, room: float) -> Box:
        return self._small(expr, room / SCRIPT)

    def _list(self, items: Sequence[Any], room: float, each: Callable[[Any, float], Box]) -> Box:
        shown = items if len(items) <= MANY else [*items[:3], None, items[-1]]
        boxes = [self.n.sign("and so on") if item is None else each(item, room - 1) for item in shown]
        return self.n.packed([("," if i else "", box) for i, box in enumerate(boxes)], room, SUM)

    def _call(self, head: Box, args: Sequence[Any], room: float) -> Box:
        inside = self._list(args, room - head.width - GROUP, self._small) if args else Box("")
        return self.n.row(head, self.n.group(inside))

    def _whole(self, number: int, room: float) -> Box:
        if number.bit_length() > LONG_BITS:
            dropped = int(number.bit_length() * math.log10(2)) - 12
            first = str(number // 10**dropped)
            digits = Box(first[:10], 5), self.n.sign("and so on"), Box(f"{number % 10**10:010}", 5)
            count = self.n.group(self.n.name(f"{dropped + len(first)} digits", UNLIMITED))
            return self.n.packed([("", box) for box in (*digits, self.n.sign("space"), count)], room, PRODUCT)
        text = str(number)
        if len(text) / 2 <= room:
            return Box(text, len(text) / 2)
        runs = (text[i : i + 5] for i in range(0, len(text), 5))
        return self.n.packed([("", Box(run, 2.5)) for run in runs], room - 0.4, PRODUCT)._replace(rows=())

    def _rational(self, expr: Any, room: float) -> Box:
        if expr.p < 0:
            return self.n.row(self.n.sign("minus"), self._rational(-expr, room - 1), level=SUM)
        if expr.q == 1:
            return self._whole(expr.p, room)
        if self.inline and 10**6 % expr.q == 0 and (expr.q > 4 or expr.p > 10) and expr.p < 10**20:
            whole, places = divmod(expr.p * 10**6 // expr.q, 10**6)
            return self.n.decimal(f"{whole}.{places:06}".rstrip("0"))
        above, below = (self._whole(number, room - 0.3) for number in (expr.p, expr.q))
        if self.inline and above.width + below.width < min(room - 0.5, 8):
            return self.n.row(above, self.n.sign("/"), below, level=QUOTIENT)
        return self.n.fraction(above, below)

    def _float(self, expr: Any, room: float) -> Box:
        box = self.n.decimal(f"{Exact(abs(expr)):.17g}")
        return self.n.row(self.n.sign("minus"), box, level=SUM) if expr < 0 else box

    def _symbol(self, expr: Any, room: float) -> Box:
        return self.n.name(expr.name, room)

    def _indexed(self, expr: Any, room: float) -> Box:
        name = self.n.name(expr.base.name, room / 2)
        name = self.n.group(name) if "_" in name.text else name
        first, *others = expr.indices
        below = self._list(expr.indices, room / 2, self._script) if others else self._script(first, room / 2)
        return self.n.scripted(name, below)._replace(level=POWER)

    def _at(self, expr: Any, room: float) -> Box:
        pairs = [sympy.Eq(*pair, evaluate=False) for pair in zip(expr.variables, expr.point, strict=True)]
        where = self._list(pairs, room / 2, self._script)
        body = self.n.group(self.set(expr.expr, room - GROUP - SCRIPT * where.width), "[]")
        return self.n.scripted(body, where)._replace(level=POWER)

    def _applied(self, expr: Any, room: float) -> Box:
        """A function's arguments go in brackets, or in place of the dot in a name such as P(D|·)."""
        before, dot, after = expr.name.partition("·")
        if not dot or len(expr.args) != 1 or len(expr.name) > 24:
            return self._call(self.n.name(expr.name, room / 2), expr.args, room)
        (arg,) = expr.args
        end = self.n.name(after, room) if after else Box("")
        if before.endswith("_"):
            return self.n.row(self.n.scripted(self.n.name(before[:-1], room), self._script(arg, room / 3)), end)
        is_point = before.endswith("|") and arg != theta and not isinstance(arg, AppliedUndef)
        start = self.n.name(before + "θ=" * is_point, room)
        return self.n.row(start, self._small(arg, room - start.width - end.width), end)

    def _sum(self, expr: Any, room: float, tallest: int = TALL) -> Box:
        def item(term: Any) -> tuple[str, Box]:
            if term is None:
                return "+", self.n.sign("dots")
            is_negative, size = signed(term)
            box = self.set(size, room - BREAK - GROUP * size.is_Add)
            return "-" if is_negative else "+", self.n.group(box) if size.is_Add or box.level == SUM else box

        def pack(terms: Sequence[Any]) -> Box:
            (sign, first), *others = map(item, terms)
            return self.n.packed([("minus" if sign == "-" else "", first), *others], room, SUM)

        terms = ordered_terms(expr)
        if len(terms) <= MANY and ((box := pack(terms)).height <= tallest or len(terms) <= 3):
            return box
        box = pack([*terms[:2], None, terms[-1]])
        return box if box.height <= tallest else pack([terms[0], None, terms[-1]])

    def _product(self, expr: Any, room: float) -> Box:
        is_negative, size = signed(expr)
        if is_negative:
            box = self.n.tight(self.set(size, room - 1 - GROUP * size.is_Add), QUOTIENT)
            return self.n.row(self.n.sign("minus"), box, level=SUM)
        above, below, after = ordered_factors(expr)
        if not below:
            return self._factors(above, room)
        inner = room - 0.3 - GROUP
        crowded = any(
            x.is_Rational and not x.is_Integer for side in (*above, *below) for x in sympy.Mul.make_args(side)
        )
        within = Layout(self.n, inline=self.inline or crowded)
        sides = (within._factors(side, inner) for side in (above, below))
        fraction = self.n.fraction(*(self.n.group(side) if side.rows else side for side in sides))
        if not after:
            return fraction
        rest = self.n.tight(self._factors(after, room - BREAK), QUOTIENT)
        return self.n.packed([("", fraction), ("space", rest)], room, min(fraction.level, rest.level))

    def _factors(self, factors: Sequence[Any], room: float) -> Box:
        if len(factors) < 2:
            return self.set(factors[0], room) if factors else Box("1", 0.5)
        if len(factors) > MANY:
            factors = [*factors[:3], None, factors[-1]]
        items: list[tuple[str, Box]] = []
        for i, factor in enumerate(factors):
            if factor is None:
                items.append(("by", self.n.sign("dots")))
                continue
            # An integral or a sum reaches to the right, so it needs brackets unless it comes last.
            is_open = isinstance(factor, sympy.Sum | sympy.Product) and i < len(factors) - 1
            box = self.set(factor, room - BREAK - GROUP * (factor.is_Add or is_open or signed(factor)[0]))
            box = self.n.group(box) if is_open or box.level == SUM else box
            items.append((self._between(factors[i - 1], factor, items[-1][1], box) if i else "", box))
        return self.n.packed(items, room, min(PRODUCT, *(box.level for _, box in items)))

    def _between(self, first: Any, second: Any, left: Box, right: Box) -> str:
        """The sign between two factors: a cross where they could be misread side by side."""
        if left.level == QUOTIENT:
            return "by"
        if isinstance(second, tuple(_OPERATORS)) and first is not None:
            return "space"
        if first is None or first.is_Mul or second.is_Mul or isinstance(second, sympy.Piecewise):
            return "by"
        if second.is_Rational or right.text.startswith(r"\frac") or right.text[:1].isdigit():
            return "space" if isinstance(first, sympy.factorial) and isinstance(second, sympy.factorial) else "by"
        if all(is_theta_base(x.args[0] if x.is_Pow else x) for x in (first, second)) and left.text[0] == right.text[0]:
            return "by"
        return "space"

    def _power(self, expr: Any, room: float) -> Box:
        base, exponent = expr.args
        if exponent.is_Rational and not is_theta_base(base):
            if exponent == sympy.S.Half:
                return self.n.root(self.set(base, room - 1.2))
            if exponent < 0 and expr.is_Pow:
                return self._product(sympy.Mul._from_args([sympy.S.One, expr], True), room)
        return self._raised(base, exponent, room)

    def _raised(self, base: Any, exponent: Any, room: float) -> Box:
        script = self._script(exponent, room * 0.55)
        box = self.n.tight(self.set(base, room - GROUP - SCRIPT * script.width), ATOM)
        return self.n.scripted(box, sup=script)

    def _operator(self, expr: Any, room: float) -> Box:
        body, *limits = expr.args
        sign = self.n.sign(next(sign for kind, sign in _OPERATORS.items() if isinstance(expr, kind)))
        heads: list[Box] = []
        tails: list[Box] = []
        for variable, *ends in limits:
            letter = self.set(variable, room / 4)
            lo, hi = [None] * (2 - len(ends)) + [self._script(end, room / 3) for end in ends]
            if isinstance(expr, sympy.Integral):
                tails += [self.n.sign("space"), self.n.sign("d"), letter]
            elif lo:
                lo = self.n.row(letter, Box("=", 0.8), lo, level=SUM)
            heads = [self.n.scripted(sign, lo, hi), self.n.sign("beside"), *heads]
        room -= sum(box.width for box in heads + tails) + GROUP * body.is_Add
        box = self.n.row(*heads, self.n.tight(self.set(body, room), QUOTIENT), *tails, level=PRODUCT)
        return box._replace(height=max(box.height, 2))

    def _derivative(self, expr: Any, room: float) -> Box:
        d = self.n.sign("d")
        heads = []
        for variable, count in expr.variable_count:
            order = None if count == 1 else self._script(count, room / 4)
            below = self.n.row(d, self.n.scripted(self.set(variable, room / 4), sup=order))
            heads += [self.n.fraction(self.n.scripted(d, sup=order), below), self.n.sign("space")]
        body = self.n.tight(self.set(expr.expr, room - GROUP - sum(box.width for box in heads)), POWER)
        return self.n.row(*heads, body, level=QUOTIENT)

    def _incomplete(self, expr: Any, room: float) -> Box:
        a, b, lo, hi = expr.args
        if lo != 0:
            upper, lower = (expr.func(a, b, 0, end) for end in (hi, lo))
            return self.n.group(self.set(sympy.Add._from_args([upper, -lower], True), room - GROUP))
        letter = self.n.sign("B" if isinstance(expr, sympy.betainc) else "I")
        return self._call(self.n.scripted(letter, self._script(hi, room / 3)), (a, b), room)

    def _factorial(self, expr: Any, room: float) -> Box:
        return self.n.row(self.n.tight(self.set(expr.args[0], room - GROUP), ATOM), self.n.sign("!"), level=POWER)

    def _rising(self, expr: Any, room: float) -> Box:
        count = self._script(expr.args[1], room / 3)
        box = self.n.scripted(self.n.group(self._small(expr.args[0], room - GROUP - count.width)), count)
        return box._replace(level=POWER)

    def _condition(self, expr: Any, room: float) -> Box:
        if expr.is_Relational:
            left, right = (self._small(side, room - BREAK) for side in expr.args)
            return self.n.packed([("", left), (expr.rel_op, right)], room, SUM)
        bounds = [part for part in expr.args if part.is_Relational and part.rel_op[0] in "<>"]
        if isinstance(expr, sympy.And) and len(bounds) == len(expr.args) == 2:
            for low, high in (bounds, bounds[::-1]):
                if low.gts == high.lts and low.gts.is_Symbol:
                    first, middle, last = (self._small(x, room - BREAK) for x in (low.lts, low.gts, high.gts))
                    signs = [bound.rel_op.replace(">", "<") for bound in (low, high)]
                    return self.n.packed([("", first), (signs[0], middle), (signs[1], last)], room, SUM)
        word = "and" if isinstance(expr, sympy.And) else "or"
        boxes = (self.set(part, room - 3 - GROUP) for part in expr.args)
        parts = [box if part.is_Relational else self.n.group(box) for part, box in zip(expr.args, boxes, strict=True)]
        return self.n.packed([(word if i else "", box) for i, box in enumerate(parts)], room, SUM)

    def _cases(self, expr: Any, room: float) -> Box:
        pairs = [pair.args for pair in expr.args]
        pairs = pairs if len(pairs) <= MANY else [*pairs[:3], None, *pairs[-2:]]
        dots = self.n.sign("dots")
        tests = [
            dots if not pair else None if pair[1] is sympy.true else self.set(pair[1], room / 2.5) for pair in pairs
        ]
        room -= max(4.3, *(test.width for test in tests if test), 0) + 2.4
        values = [self.set(pair[0], room) if pair else dots for pair in pairs]
        return self.n.cases(list(zip(values, tests, strict=True)))

    def _piecewise(self, expr: Any, room: float) -> Box:
        """Inside a larger formula, a value on one interval is that value times the interval's indicator."""
        if len(expr.args) != 2 or expr.args[1].args != (0, sympy.true):
            return self._cases(expr, room)
        value, condition = expr.args[0].args
        indicator = self.n.row(self.n.sign("1"), self.n.group(self.set(condition, room - BREAK - 3), "[]"))
        if value == 1:
            return indicator
        box = self.n.tight(self.set(value, room - GROUP * value.is_Add), QUOTIENT)
        return self.n.packed([("", box), ("by" if value.is_Rational else "space", indicator)], room, QUOTIENT)

    def _table(self, expr: Any, room: float) -> Box:
        index, values = expr.args
        count = len(values)
        places = [*map(sympy.Integer, range(1, count + 1))] if count <= 3 else [sympy.S.One, None, sympy.Integer(count)]
        where = self.n.row(self.set(index, room), self.n.sign("=="), self._list(places, room, self.set))
        return self.n.packed([("", self._list(values.args, room, self.set)), ("for", where)], room, SUM)


def _named(sign: str) -> Callable[[Layout, Any, float], Box]:
    return lambda self, expr, room: self._call(self.n.sign(sign), expr.args, room)


def _lowercase(self: Layout, expr: Any, room: float) -> Box:
    return self._call(self.n.name(type(expr).__name__.lower(), room), expr.args, room)


_METHODS: dict[Any, Callable[[Layout, Any, float], Box]] = {
    sympy.Rational: Layout._rational,
    sympy.Float: Layout._float,
    sympy.Symbol: Layout._symbol,
    sympy.Indexed: Layout._indexed,
    sympy.Subs: Layout._at,
    AppliedUndef: Layout._applied,
    sympy.Add: Layout._sum,
    sympy.Mul: Layout._product,
    sympy.Pow: Layout._power,
    Power: Layout._power,
    sympy.Derivative: Layout._derivative,
    sympy.betainc: Layout._incomplete,
    sympy.betainc_regularized: Layout._incomplete,
    sympy.factorial: Layout._factorial,
    sympy.RisingFactorial: Layout._rising,
    sympy.Piecewise: Layout._piecewise,
    sympy.beta: _named("B"),
    sympy.gamma: _named("Γ"),
    sympy.Min: _lowercase,
    sympy.Max: _lowercase,
    **dict.fromkeys(_OPERATORS, Layout._operator),
    **dict.fromkeys((sympy.Rel, sympy.And, sympy.Or), Layout._condition),
    Entry: lambda self, expr, room: self.n.group(self._table(expr, room - GROUP)),
    sympy.Tuple: lambda self, expr, room: self._call(Box(""), expr.args, room),
    sympy.Abs: lambda self, expr, room: self.n.group(self.set(expr.args[0], room - GROUP), "||"),
    sympy.binomial: lambda self, expr, room: self.n.binomial(*(self._small(arg, room - GROUP) for arg in expr.args)),
    sympy.UnevaluatedExpr: lambda self, expr, room: self.set(expr.args[0], room),
    type(sympy.pi): lambda self, expr, room: self.n.sign("π"),
    type(sympy.oo): lambda self, expr, room: self.n.sign("∞"),
    type(sympy.E): lambda self, expr, room: Box("e", 0.5),
}
