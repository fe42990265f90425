"""Reading a side as it prints: floats as the numbers that were typed, and names that print alike as one."""

import re
import reprlib
from collections.abc import Hashable
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.errors import InvalidInput
from exactbeta.exact import TYPED_DIGITS, Exact, canonical, theta
from exactbeta.exact.unevaluated import LongRational, built, check_binders, over, parts, rewritten

FEW_DIGITS = 8  # a rounded constant seldom agrees with a number this short by chance
_PRINTED_FUNCTIONS: dict[tuple[str, int], Any] = {
    ("B", 2): sympy.beta,
    ("C", 2): sympy.binomial,
    ("Gamma", 1): sympy.gamma,
    **{(name, 1): getattr(sympy, name) for name in ("log", "exp", "sin", "cos", "tan")},
}
_RESERVED = {name for name, _ in _PRINTED_FUNCTIONS} | {"I", "ln", "sqrt", "min", "max", "Min", "Max", "Abs"}
_NAME = re.compile(r"(?P<head>[^\W\d_]+'*(?:_[\w·,']+|\^\*|')*)(?:\((?P<inside>[^()]*)\)|\[[^\[\]]*\])?")
_OF_THETA = re.compile(r"([^()]+\((?:[^()|]+\|)?)theta((?:\|[^()]+)?\))")


class Rounded(sympy.Dummy):
    """A float with more digits than anyone types. It is an approximation, so it proves nothing and refutes nothing."""


def as_meant(expr: Any) -> Any:
    """The side with every float and name read, before anything is worked out from it."""
    check_binders(expr)
    return rewritten(expr, _as_meant)


def _as_meant(part: Any) -> Any:
    if isinstance(part, sympy.log) and len(part.args) == 2:  # sympy's exp and derivative ignore the base
        return over(*(sympy.log(arg, evaluate=False) for arg in part.args))
    if isinstance(part, LongRational):
        return part.args[0]
    if part.is_Float:
        return Exact(part).expr if is_typed(part) else Rounded(str(part))
    if (
        part.is_Symbol
        and not part.is_Dummy
        and "(" in part.name
        and (match := _OF_THETA.fullmatch(canonical(part.name)))
    ):
        return sympy.Function("·".join(match.groups()))(theta)
    if not isinstance(part, AppliedUndef):
        return part
    name = canonical(part.name).removesuffix("(·)")
    if (name, len(part.args)) in _PRINTED_FUNCTIONS:
        return built(_PRINTED_FUNCTIONS[name, len(part.args)], list(part.args))
    name = name if "·" in name else f"{name}(·)"
    return part if name == part.name else sympy.Function(name, **part.func._kwargs)(*part.args)


def is_typed(number: Any, fractions: bool = False) -> bool:
    """Whether a sympy float is a decimal as people type them or, if those count, a simple fraction."""
    value = Exact(number)
    if value == value.digits(FEW_DIGITS):
        return True
    if value == value.digits(TYPED_DIGITS):
        return float(value) == float(number)
    simple = value.fraction() if fractions else Fraction(10**FEW_DIGITS)
    return abs(simple.numerator) * simple.denominator < 10**FEW_DIGITS


def with_fractions(expr: Any) -> Any:
    """The expression, with each float that was typed as a decimal or a simple fraction read as that."""
    return rewritten(expr, lambda part: Exact(part).expr if part.is_Float and is_typed(part, True) else part)


def rounded_float(*exprs: Any) -> str | None:
    return next((part.name for part in parts(*exprs) if isinstance(part, Rounded)), None)


def name_of(part: Any) -> Hashable | None:
    """What a symbol, function or indexed symbol is called in print."""
    if isinstance(part, sympy.Indexed):
        return canonical(f"{part.base.name}_{','.join(map(str, part.indices))}")
    if part is sympy.pi or part is sympy.E:
        return "pi" if part is sympy.pi else "e"
    return canonical(part.name) if isinstance(part, sympy.Symbol | AppliedUndef) else None


def shadows_a_constant(*exprs: Any) -> bool:
    """Whether a symbol is named π or e beside that constant, so that it may or may not stand for it."""
    symbols = {"e" if name_of(part) == "E" else name_of(part) for part in parts(*exprs) if part.is_Symbol}
    constants = {"e" if isinstance(part, sympy.exp) else name_of(part) for part in parts(*exprs) if not part.is_Symbol}
    return bool(symbols & constants & {"pi", "e"})


def hides(part: Any, variable: Any) -> bool:
    """Whether the part prints as if it varied with the variable, as symbols named f(x) and y_i do, and does not."""
    name, own = name_of(part), name_of(variable)
    if isinstance(part, sympy.Indexed):
        return name == own
    mentions = re.search(r"[(_[^].*", name) if isinstance(name, str) and not part.is_Dummy else None
    return mentions is not None and own in re.findall(r"[^\W\d_]+(?:_\w+)?", mentions[0])


def can_be_defined(part: Any, known: set[Hashable]) -> bool:
    """Whether this prints as a name of its own, and not as a formula such as a + b, B(2, 3) or a known f(x)."""
    match = _NAME.fullmatch(canonical(part.name)) if isinstance(part, sympy.Symbol | AppliedUndef) else None
    if match is None or isinstance(part, Rounded):
        return False
    head, inside = match["head"], match["inside"]
    if inside is None:
        return True
    if head in _RESERVED and (inside == "·" or "," in inside or head != "I"):
        return False

    def is_value(name: Any) -> bool:
        """Whether the name reads as the function at a number or at a known variable."""
        other = _NAME.fullmatch(name) if isinstance(name, str) else None
        if other is None or other["head"] != head or other["inside"] in (None, "·"):
            return False
        return not re.search("[=<>≤≥|]", other["inside"]) and set(re.findall(r"[^\W\d_]\w*", other["inside"])) <= known

    if inside == "·":
        return not any(map(is_value, known))
    return not (f"{head}(·)" in known and is_value(match[0]))


def reads_as_a_formula(part: Any, known: set[Hashable]) -> bool:
    """Whether this is a symbol that prints as if it had a value of its own, such as 2a, B(a, b) or a known f(2)."""
    is_named = part.is_Symbol and not part.is_Dummy
    return is_named and re.search(r"^\d|[(+*/^!-]", part.name) is not None and not can_be_defined(part, known)


def read_relations(where: Any) -> tuple[Any, ...]:
    """One sympy relation or several. One that assumptions have already settled is left out."""
    relations = tuple(where) if isinstance(where, list | tuple | set) else (where,)
    relations = tuple(relation for relation in relations if relation is not True and relation is not sympy.true)
    for relation in relations:
        if not isinstance(relation, sympy.Basic) or not all(map(_is_relation, sympy.And.make_args(relation))):
            raise InvalidInput(
                f"where has {reprlib.repr(relation)}; give inequalities that can hold, such as [a > 1], "
                "or Contains(n, Integers)"
            )
    return tuple(with_fractions(part) for relation in relations for part in sympy.And.make_args(relation))


def _is_relation(part: Any) -> bool:
    return isinstance(part, sympy.Rel) or (isinstance(part, sympy.Contains) and part.args[1] is sympy.S.Integers)
