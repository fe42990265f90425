"""What is known about the symbols of a statement, and the signs that follow from it.

A formula is read as a linear combination of unknowns: symbols, and any other parts, each with the bounds that its
form gives. A sign is shown when the opposite contradicts those bounds and the known inequalities.
"""

import copy
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.errors import Unprovable
from exactbeta.exact.proof import constants
from exactbeta.exact.proof.inequalities import CONSTANT, Inequality, Linear, combined, contradictory, tightened
from exactbeta.exact.unevaluated import Power, factors_of, is_theta, minus, parts, plus

ClaimKind = Literal["positive", "nonnegative", "nonzero", "whole"]
Claim = tuple[ClaimKind, Any]
ONE = sympy.S.One
_NAMED = sympy.Symbol, AppliedUndef, sympy.Indexed


def claims_of(relation: Any) -> Iterator[Claim]:
    """What a sympy relation says, as far as that can be used."""
    if isinstance(relation, sympy.And):
        for part in relation.args:
            yield from claims_of(part)
    elif relation is sympy.false:
        yield "positive", sympy.S.Zero
    elif isinstance(relation, sympy.Contains) and relation.args[1] is sympy.S.Integers:
        yield "whole", relation.args[0]
    elif isinstance(relation, sympy.Ne):
        yield "nonzero", minus(*relation.args)
    elif isinstance(relation, sympy.Eq):
        yield from (("nonnegative", minus(*sides)) for sides in (relation.args, relation.args[::-1]))
    elif isinstance(relation, sympy.Gt | sympy.Ge | sympy.Lt | sympy.Le):
        yield (
            "positive" if isinstance(relation, sympy.Gt | sympy.Lt) else "nonnegative",
            minus(relation.gts, relation.lts),
        )


class Facts:
    """Claims about formulas, on top of the symbols' own assumptions and 0 ≤ θ ≤ 1. A test says yes only with proof."""

    def __init__(self) -> None:
        self.claims: tuple[Claim, ...] = ()
        self._known: list[Inequality] = []
        self._whole: frozenset[Hashable] = frozenset()
        self._nonzero: frozenset[Hashable] = frozenset()
        self._parts: dict[Hashable, Any] = {}  # the formula behind each unknown
        self._bounds: dict[Hashable, list[Inequality]] = {}
        self._shown: dict[tuple[Any, int, bool], bool] = {}
        self._extensions: dict[frozenset[Claim], Facts] = {}
        self._consistent: bool | None = None

    def given(self, claims: Iterable[Claim]) -> "Facts":
        """These facts and some more. The same claims give the same object, with all that it has worked out."""
        claims = tuple(claim for claim in dict.fromkeys(claims) if not self._is_given(claim))
        if claims and frozenset(claims) not in self._extensions:
            self._extensions[frozenset(claims)] = self._extended(claims)
        return self._extensions[frozenset(claims)] if claims else self

    def _is_given(self, claim: Claim) -> bool:
        return self.shows(*claim) if claim[1].is_Rational else claim in self.claims

    def _extended(self, claims: tuple[Claim, ...]) -> "Facts":
        more = copy.copy(self)
        more.claims, more._known = self.claims + claims, [*self._known]
        more._bounds, more._shown, more._extensions, more._consistent = {}, {}, {}, None
        for kind, expr in claims:
            if kind == "whole":
                more._whole |= {_key(self.linear(expr)), expr}
            elif kind == "nonzero":
                more._nonzero |= {_direction(self.linear(factor)) for factor in _vanishing_factors(expr)}
            else:
                more._known.append(Inequality(self.linear(expr), kind == "positive"))
        return more

    def shows(self, kind: ClaimKind, expr: Any) -> bool:
        return getattr(self, f"is_{kind}")(expr)

    def is_consistent(self) -> bool:
        """False where the claims are shown to leave no values at all. Anything would follow from those."""
        if self._consistent is None:
            divides_by_zero = any(self.is_zero(expr) for kind, expr in self.claims if kind == "nonzero")
            self._consistent = not (divides_by_zero or (self._known and contradictory(self._related(self._known))))
        return self._consistent

    def is_positive(self, expr: Any) -> bool:
        return self._has_sign(expr, 1, True) or (self._has_sign(expr, 1, False) and self._is_divisor(expr))

    def is_nonnegative(self, expr: Any) -> bool:
        return self._has_sign(expr, 1, False)

    def is_negative(self, expr: Any) -> bool:
        return self._has_sign(expr, -1, True)

    def is_nonpositive(self, expr: Any) -> bool:
        return self._has_sign(expr, -1, False)

    def is_zero(self, expr: Any) -> bool:
        return not self.linear(expr)

    def is_nonzero(self, expr: Any) -> bool:
        return all(
            self._is_divisor(factor) or self._has_sign(factor, 1, True) or self._has_sign(factor, -1, True)
            for factor in _vanishing_factors(expr)
        )

    def is_whole(self, expr: Any) -> bool:
        linear = self.linear(expr)
        if expr in self._whole or _key(linear) in self._whole:
            return True
        return all(n.denominator == 1 and (key == CONSTANT or self._is_whole(key)) for key, n in linear.items())

    def is_real(self, expr: Any) -> bool:
        if expr.is_Rational or isinstance(expr, _NAMED):
            return expr.is_real is not False
        if isinstance(expr, sympy.Add | sympy.Mul | sympy.exp | sympy.sin | sympy.cos):
            return all(map(self.is_real, expr.args))
        if isinstance(expr, sympy.Pow | Power) and self.is_whole(expr.args[1]):
            return self.is_real(expr.args[0])
        if isinstance(expr, sympy.log):
            return all(map(self.is_nonnegative, expr.args))
        return self.is_nonnegative(expr) or self.is_nonpositive(expr)

    def is_below(self, first: Any, second: Any) -> bool:
        """Whether first < second, where either that or the opposite can be shown."""
        if first.is_Rational and second.is_Rational:
            return first.p * second.q < second.p * first.q
        if not ((below := self.is_positive(minus(second, first))) or self.is_nonnegative(minus(first, second))):
            raise Unprovable
        return below

    def compare(self, first: Any, second: Any) -> int:
        return self.is_below(second, first) - self.is_below(first, second)

    def ratio(self, first: Any, second: Any) -> Fraction | None:
        """The rational that the first formula is of the second, where their terms show one."""
        mine, theirs = self.linear(first), self.linear(second)
        ratios = {mine.get(key, Fraction(0)) / coefficient for key, coefficient in theirs.items()}
        return ratios.pop() if len(ratios) == 1 and mine.keys() <= theirs.keys() else None

    def number(self, expr: Any) -> Fraction | None:
        """The formula as a rational, where adding up its terms shows it to be one."""
        linear = self.linear(expr)
        return None if linear.keys() - {CONSTANT} else linear.get(CONSTANT, Fraction(0))

    def tidied(self, expr: Any) -> Any:
        """The formula with like terms collected."""
        return sympy.Add(*(sympy.Rational(n) * self._parts.get(key, ONE) for key, n in self.linear(expr).items()))

    def linear(self, expr: Any) -> Linear:
        if expr.is_Rational:
            return {CONSTANT: Fraction(expr.p, expr.q)} if expr.p else {}
        if expr.is_Add:
            return combined((Fraction(1), self.linear(term)) for term in expr.args)
        if expr.is_Pow and expr.exp == -1 and (divisor := self.number(expr.base)):
            return {CONSTANT: 1 / divisor}
        key: Hashable = expr
        scale = Fraction(1)
        if expr.is_Mul:
            others = []
            for factor in factors_of(expr):
                if (number := self.number(factor)) is None:
                    others.append(factor)
                else:
                    scale *= number
            if len(others) < 2:
                return combined([(scale, self.linear(others[0] if others else ONE))])
            key, expr = frozenset(Counter(others).items()), sympy.Mul._from_args(others, True)
        self._parts.setdefault(key, expr)
        return {key: scale} if scale else {}

    def _is_divisor(self, expr: Any) -> bool:
        return bool(self._nonzero) and _direction(self.linear(expr)) in self._nonzero

    def _is_whole(self, key: Hashable) -> bool:
        part = self._parts[key]
        if part in self._whole or isinstance(part, _NAMED):
            return part in self._whole or bool(part.is_integer)
        if part.is_Pow and part.exp.is_Integer and part.exp > 0:
            return self.is_whole(part.base)
        return isinstance(part, sympy.floor | sympy.ceiling) or (
            isinstance(part, sympy.Mul | sympy.Min | sympy.Max) and all(map(self.is_whole, part.args))
        )

    def _has_sign(self, expr: Any, sign: int, strict: bool) -> bool:
        if expr.is_Rational:
            return sign * expr.p > 0 or not (strict or expr.p)
        if expr.is_Symbol and sign > 0 and (expr.is_positive if strict else expr.is_nonnegative):
            return True
        if (expr, sign, strict) not in self._shown:
            goal = Inequality(combined([(Fraction(sign), self.linear(expr))]), strict)
            self._shown[expr, sign, strict] = contradictory(self._related([goal.negated()]))
        return self._shown[expr, sign, strict]

    def _related(self, inequalities: list[Inequality]) -> list[Inequality]:
        """The inequalities, with all that is known about their unknowns and about those that share one with them."""
        found, pending, seen = [], [*inequalities], set[Hashable]()
        unused = [known for known in self._known if not any(known is each for each in inequalities)]
        while pending:
            found.append(tightened(inequality := pending.pop(), self._is_whole))
            for key in [key for key in inequality.linear if key != CONSTANT and key not in seen]:
                seen.add(key)
                pending += self._bounds_of(key) + [known for known in unused if key in known.linear]
                unused = [known for known in unused if key not in known.linear]
        return found + self._ordered_tails(seen)

    def _bounds_of(self, key: Hashable) -> list[Inequality]:
        if key not in self._bounds:
            self._bounds[key] = []  # a part may be asked about again while its own bounds are worked out
            self._bounds[key] = [
                Inequality(combined([(Fraction(side), {key: Fraction(1)}), (Fraction(-side), end)]), strict)
                for side, end, strict in self._ends(self._parts[key])
            ]
        return self._bounds[key]

    def _ends(self, part: Any) -> Iterator[tuple[int, Linear, bool]]:
        """Each lower (1) or upper (-1) bound that the form of a part gives, and whether it is strict."""
        sign, strict = self._sign_by_form(part)
        if sign:
            yield sign, {}, strict
        if (sign and isinstance(part, sympy.betainc_regularized)) or (part.is_Symbol and is_theta(part)):
            yield -1, self.linear(ONE), False
        if isinstance(part, sympy.sin | sympy.cos) and self.is_real(part.args[0]):
            yield from ((side, self.linear(-side * ONE), False) for side in (1, -1))
        if isinstance(part, sympy.Min | sympy.Max):
            yield from ((1 if isinstance(part, sympy.Max) else -1, self.linear(arg), False) for arg in part.args)
        # sympy counts an unevaluated e^u as an exp, and its first argument is then e.
        if isinstance(part, sympy.exp) and (self.is_negative(part.exp) or self.is_positive(part.exp)):
            yield -1 if self.is_negative(part.exp) else 1, self.linear(ONE), True
        if not any(isinstance(each, _NAMED) for each in parts(part)):
            if sign := constants.sign(part):
                yield sign, {}, True
            for side, end in zip((1, -1), constants.bounds(part) or (), strict=False):
                yield side, {CONSTANT: end}, False

    def _sign_by_form(self, part: Any) -> tuple[int, bool]:
        """1 or -1 if the part has that sign or is zero, and whether it can't be zero; else 0."""
        if isinstance(part, _NAMED):
            is_nonnegative = part.is_nonnegative or (part.is_Symbol and is_theta(part))
            return 1 if is_nonnegative else -1 if part.is_nonpositive else 0, bool(part.is_nonzero)
        if part.is_Mul:
            signs = [self._sign(factor) for factor in part.args]
            return int(sympy.prod(sign for sign, _ in signs)), all(strict for _, strict in signs)
        if isinstance(part, sympy.Pow | Power):
            return self._sign_of_power(*part.args)
        if isinstance(part, sympy.log) and len(part.args) == 1 and self.is_nonnegative(part.args[0]):
            return self._sign(minus(part.args[0], ONE))
        if isinstance(part, sympy.Abs):
            return 1, self.is_nonzero(part.args[0])
        if isinstance(part, sympy.betainc_regularized):
            a, b, lo, hi = part.args
            in_range = all(map(self.is_positive, (a, b))) and all(map(self.is_nonnegative, (lo, minus(ONE, hi))))
            return (1, self.is_below(lo, hi)) if in_range and self.is_positive(minus(hi, lo)) else (0, False)
        if isinstance(part, sympy.Piecewise):
            return self._sign_of_cases(part)
        if isinstance(part, sympy.exp):
            return int(self.is_real(part.args[0])), True
        gammas = gamma_arguments(part)
        return int(bool(gammas) and all(map(self.is_positive, gammas))), True

    def _sign(self, expr: Any) -> tuple[int, bool]:
        if self.is_nonnegative(expr):
            return 1, self.is_positive(expr)
        return (-1, self.is_negative(expr)) if self.is_nonpositive(expr) else (0, False)

    def _sign_of_power(self, base: Any, exponent: Any) -> tuple[int, bool]:
        sign, strict = self._sign(base)
        n = self.number(exponent)
        strict = strict or self.is_nonzero(base) or self.is_negative(exponent)  # or else it divides by zero
        if n is not None and n.denominator == 1:
            return sign if n % 2 else int(self.is_real(base)), strict
        return int(sign > 0 and self.is_real(exponent)), strict

    def _sign_of_cases(self, part: Any) -> tuple[int, bool]:
        signs = []
        for branch, condition in (pair.args for pair in part.args):
            claims = list(claims_of(condition))
            if self.given(claims).is_consistent():
                signs.append(self._sign(branch))
                is_read_whole = all(isinstance(c, sympy.Rel) for c in sympy.And.make_args(condition))
                if condition is sympy.true or (is_read_whole and all(self.shows(*claim) for claim in claims)):
                    return signs[0][0] * (len({sign for sign, _ in signs}) == 1), all(strict for _, strict in signs)
        return 0, False

    def _ordered_tails(self, unknowns: set[Hashable]) -> list[Inequality]:
        """An incomplete beta function rises with its upper limit."""
        tails: list[Any] = [key for key in unknowns if isinstance(key, sympy.betainc_regularized)]
        return [
            Inequality({high: Fraction(1), low: Fraction(-1)}, True)
            for low in tails
            for high in tails
            if low.args[:3] == high.args[:3]
            and all(self._sign_by_form(each)[0] for each in (low, high))
            and self.is_positive(minus(high.args[3], low.args[3]))
        ]


def gamma_arguments(part: Any) -> list[Any]:
    """The arguments of the Γ functions that a part is a ratio of; none for any other part."""
    if isinstance(part, sympy.gamma | sympy.beta):
        return list(part.args)
    if isinstance(part, sympy.factorial):
        return [plus([part.args[0], ONE])]
    if isinstance(part, sympy.binomial):
        return [plus([x, ONE]) for x in (*part.args, minus(*part.args))]
    return [part.args[0], plus(part.args)] if isinstance(part, sympy.RisingFactorial) else []


def _vanishing_factors(expr: Any) -> Iterator[Any]:
    """A product is zero only where one of these is. A written 1/x is never zero, and x^n is zero only with x."""
    for factor in factors_of(expr):
        is_power = isinstance(factor, sympy.Pow | Power) and factor.args[1].is_Rational
        if not is_power:
            yield factor
        elif factor.args[1] > 0:
            yield from _vanishing_factors(factor.args[0])


def _key(linear: Linear) -> Hashable:
    return frozenset(linear.items())


def _direction(linear: Linear) -> Hashable:
    """A key that multiples of one formula share."""
    scale = sum(map(abs, linear.values()))
    return (
        frozenset(_key(combined([(sign / scale, linear)])) for sign in (Fraction(1), Fraction(-1))) if scale else None
    )
