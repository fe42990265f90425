"""Whether a formula is a density on [0, 1]."""

from collections.abc import Sequence
from typing import Any

import sympy

from exactbeta.derivation.check import as_meant, checker, signs
from exactbeta.errors import InvalidInput, Unprovable
from exactbeta.exact import theta
from exactbeta.exact.proof import counts
from exactbeta.exact.unevaluated import identity_of, integral, replaced, unified
from exactbeta.model import Distribution
from exactbeta.testing.answers import conditions, formula_of, read_answer
from exactbeta.testing.messages import grounds, place, value_at
from exactbeta.typeset import plain


def density_fault(expr: Any, where: Sequence[Any]) -> str | None:
    answer = read_answer(expr, "expr", theta)
    if isinstance(answer, tuple):
        raise InvalidInput("expr is a pair; give one formula")
    try:
        return _fault(answer, where)
    except Unprovable:
        return f"could not decide whether {plain(formula_of(answer))} is a density: it is of a kind that can't be read"


def _fault(answer: Any, where: Sequence[Any]) -> str | None:
    stated = len(where)
    written, *where = unified(formula_of(answer), *where, *conditions(answer))
    variable = theta if isinstance(answer, Distribution) else _variable(written)
    written, *where = (replaced(each, {variable: theta}) for each in (written, *where))
    if any(theta in relation.free_symbols and len(relation.free_symbols) > 1 for relation in where[:stated]):
        raise InvalidInput("where ties θ to another symbol, but a density is about every θ; bound that symbol alone")
    where = [relation for relation in where if theta not in relation.free_symbols]
    formula = as_meant(written)
    where += [*signs.usual_ranges(formula, where), *counts([formula], where)]
    area = checker.judge(integral(written), sympy.S.One, where)
    if area.rounded:
        return f"could not decide whether {plain(written)} is a density: {grounds(area)}"
    doubts = signs.doubts(formula, where)
    if area.verdict == "proved" and not doubts:
        return None  # it keeps one sign, which is that of its integral
    if (point := signs.negative_at(formula, doubts, where)) is not None:
        return f"{plain(written)} is not a density: it is negative, {value_at(formula, point)}, at {place(point)}"
    if area.verdict == "refuted":
        at = f" at {place(area.point)}" if area.point else ""
        value = value_at(area.sides[0], area.point)
        return f"{plain(written)} is not a density: its integral over [0, 1] is {value}{at}, not 1"
    claim = "is nowhere negative" if area.verdict == "proved" else "has integral 1 (it may not converge)"
    return f"could not decide whether {plain(written)} {claim}: {grounds(area)}"


def _variable(formula: Any) -> Any:
    symbols = {identity_of(symbol): symbol for symbol in formula.free_symbols}
    names = list(symbols) if len(symbols) == 1 else [theta.name, "x", "p", "t"]
    return next((symbols[name] for name in names if name in symbols), theta)
