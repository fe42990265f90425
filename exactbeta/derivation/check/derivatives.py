"""Derivatives, by sympy, of what has no jump or corner that it would pass over."""

import math
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.check.as_printed import hides
from exactbeta.derivation.check.dropped_parts import keeping
from exactbeta.errors import Unprovable
from exactbeta.exact.proof import degree
from exactbeta.exact.unevaluated import (
    ONE,
    Entry,
    Power,
    contains,
    parts,
    power,
    replaced,
    rewritten,
    unified,
)

DERIVATIVE_NODES = 3000

_UNEVEN = (
    *(sympy.Piecewise, Entry, sympy.floor, sympy.ceiling, sympy.Abs, sympy.sign, sympy.Heaviside, sympy.Min),
    *(sympy.Max, sympy.Mod, sympy.KroneckerDelta, sympy.Indexed),
)


def derivative(expr: Any, *variables: Any) -> Any:
    expr, *orders = unified(replaced(expr, {}), *variables)  # bound variables get new names, so they capture no limit
    symbols = {part for part in parts(*orders) if part.is_Symbol}
    if any(not symbols.isdisjoint(parts(part)) and not _is_smooth(part, symbols) for part in parts(expr)):
        raise Unprovable
    if any(hides(part, symbol) for part in parts(expr) for symbol in symbols):
        raise Unprovable
    # sympy would simplify by the symbols' assumptions, which other steps may not share.
    plain = {part: sympy.Dummy(part.name) for part in parts(expr, *orders) if isinstance(part, sympy.Symbol)}
    back = {new: old for old, new in plain.items()}
    slope = _differentiated(*(rewritten(each, lambda part: plain.get(part, part)) for each in (expr, *orders)))
    slope = rewritten(slope, lambda part: power(*part.args) if isinstance(part, Power) else back.get(part, part))
    return keeping(slope, expr)


def _held(part: Any) -> Any:
    """sympy writes the slope of x^n as n x^n / x, and cancels the corner of √(x²)."""
    is_safe = not (part.is_Pow and part.base.free_symbols) or (part.base.is_Symbol and part.exp.is_Integer)
    return part if is_safe else Power(*part.args)


def _told_apart(expr: Any) -> Any:
    """In the chain rule, sympy knows the argument of an unknown function by its text."""
    arguments = {arg for part in parts(expr) if isinstance(part, AppliedUndef) for arg in part.args}
    if len(set(map(str, arguments))) < len(arguments):
        raise Unprovable
    return expr


def _differentiated(expr: Any, *orders: Any) -> Any:
    """One order at a time, since each may multiply the length."""
    work = 0
    for order in orders:
        variable, count = (order, ONE) if order.is_Symbol else order
        if not count.is_Integer:
            raise Unprovable
        for _ in range(count):
            expr = sympy.diff(_told_apart(rewritten(expr, _held)), variable)
            work += sum(1 for _ in parts(expr))
            if work > DERIVATIVE_NODES:
                raise Unprovable
    return expr


def _is_smooth(part: Any, variables: set[Any]) -> bool:
    if isinstance(part, sympy.Integral):  # a variable may be a limit, or be in the integrand as a polynomial
        is_polynomial = all(degree(part.args[0], x) < math.inf for x in variables)
        return is_polynomial and not contains(part, *_UNEVEN) and len(part.args) == 2 and len(part.args[1]) == 3
    if isinstance(part, sympy.Sum | sympy.Product):
        return isinstance(part, sympy.Sum) and variables.isdisjoint(parts(*part.args[1:]))
    if isinstance(part, sympy.binomial | sympy.RisingFactorial | sympy.FallingFactorial):
        return False  # its derivative is written with poles that it does not have
    return not isinstance(part, _UNEVEN)
