"""Reading the formula of a transform."""

import reprlib
from typing import Any

import sympy

from exactbeta.errors import InvalidInput
from exactbeta.exact import ONE, Exact, canonical, is_infinite, theta
from exactbeta.measure import Linear, Mobius, Scale
from exactbeta.model.quantity import Quantity

FORMS = (
    "give (α*theta + β)/(γ*theta + δ) or one logarithm of it, as in theta/(1 - theta) or sympy.log(theta); "
    "for any other function, apply it to the draws from rvs()"
)


def read_formula(expr: Any) -> sympy.Expr:
    """A formula in `theta` alone, with its floats read as any others are."""
    formula = expr.expr if isinstance(expr, Exact) else expr
    if not isinstance(formula, sympy.Expr):
        raise InvalidInput(f"expr={reprlib.repr(expr)} is not a formula in exactbeta.theta; {FORMS}")
    if {canonical(str(symbol)) for symbol in formula.free_symbols} != {canonical(theta.name)}:
        raise InvalidInput(f"expr={formula} must have theta, which stands for the quantity, as its only symbol")
    floats = {number: Exact(number).expr for number in formula.atoms(sympy.Float)}
    return formula.xreplace(floats | dict.fromkeys(formula.free_symbols, theta))


def read_scale(formula: sympy.Expr, quantity: Quantity) -> Scale:
    logs = [log for log in formula.atoms(sympy.log) if log.has(theta)]
    if not logs:
        return Scale(_signed(_mobius(formula, formula), formula, quantity))
    outside = formula.xreplace({logs[0]: (stand_in := sympy.Dummy())})
    if outside.has(theta):
        raise _unsupported(formula)
    outer = Scale(_mobius(outside.xreplace({stand_in: theta}), formula))
    if not outer.is_affine:
        raise _unsupported(formula)
    inner = _signed(_mobius(logs[0].args[0], formula), formula, quantity)
    if _sign(inner.top, formula, quantity) < 0:
        raise InvalidInput(f"expr={formula} is the logarithm of a negative number across the support of {quantity}")
    return Scale(inner, outer.inner.top.times(1 / outer.inner.bottom.shift))


def _unsupported(formula: sympy.Expr) -> InvalidInput:
    return InvalidInput(f"expr={formula} is not a transform that has exact answers; {FORMS}")


def _mobius(part: Any, formula: sympy.Expr) -> Mobius:
    if any(power.has(theta) and power.exp != -1 for power in part.atoms(sympy.Pow)):
        raise _unsupported(formula)
    sides = [side.as_poly(theta) for side in part.as_numer_denom() if side.is_polynomial(theta)]
    if len(sides) < 2 or any(side.degree() > 1 for side in sides):
        raise _unsupported(formula)
    mobius = Mobius(*(Linear(Exact(side.nth(1)), Exact(side.nth(0))) for side in sides))
    if any(is_infinite(number) for line in mobius for number in line) or not mobius.determinant:
        raise InvalidInput(f"expr={formula} is constant or infinite; {FORMS}")
    return mobius


def _signed(mobius: Mobius, formula: sympy.Expr, quantity: Quantity) -> Mobius:
    """The same map, with a bottom that is positive inside the support."""
    sign = _sign(mobius.bottom, formula, quantity)
    return Mobius(mobius.top.times(sign), mobius.bottom.times(sign))


def _sign(factor: Linear, formula: sympy.Expr, quantity: Quantity) -> Exact:
    """That of a factor across the support. It may vanish only at an end that has no mass."""
    lo, hi = quantity.support()
    if factor.slope and lo < factor.root < hi:
        raise InvalidInput(
            f"expr={formula} is undefined at {factor.root}, inside the support of {quantity}, which is {lo} to {hi}; "
            "truncate the distributions to one side of it, or ask the quantity itself for prob() or interval()"
        )
    if factor.slope and factor.root in (lo, hi) and quantity.pmf(factor.root):
        raise InvalidInput(
            f"expr={formula} is undefined at {factor.root}, where {quantity} has an atom; truncate that value away"
        )
    return ONE if factor.at(lo) > 0 or factor.at(hi) > 0 else -ONE
