"""The checker's findings in words."""

from collections.abc import Mapping
from typing import Any

from exactbeta.derivation.check import Finding
from exactbeta.exact import Exact, symbolic, wrap
from exactbeta.typeset import joined, plain


def grounds(finding: Finding, first: str = "", second: str = "") -> str:
    """Why a claim was not proved. `first` and `second` name its sides."""
    if finding.rounded:
        return (
            f"{finding.rounded} is a float that has been rounded, so it proves nothing; write exact numbers, such as "
            'sympy.Rational(5, 2) or the text "B(2.5, 1.5)", or check a computed float with assert_digits'
        )
    if finding.needs:
        return (
            f"it needs {joined([*map(plain, finding.needs)])}; state that with where=, or in the symbols' assumptions"
        )
    if not finding.sides:
        return "found neither a proof nor a counterexample"
    left, right = (value_at(side, finding.point) for side in finding.sides)
    where = f"at {place(finding.point)}, " if finding.point else ""
    gap = f"; they differ by {left - right}" if "≈" in f"{left}{right}" else ""
    return f"{where}{first} is {left} and {second} is {right}{gap}"


def value_at(formula: Any, point: Any) -> Exact:
    return wrap(symbolic.evaluate(formula, point))


def place(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {wrap(value)}" for name, value in point.items())
