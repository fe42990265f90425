"""Reading how the data were collected: the arguments that make a likelihood more than that of plain flips."""

from typing import Any, TypedDict

import sympy

from exactbeta.errors import InvalidInput
from exactbeta.exact import ZERO, Exact, conditions_of, given, is_zero, theta
from exactbeta.exact.kernels import forms, polynomials, powers, value_of
from exactbeta.measure import Likelihood, Rate, Record, likelihood_of
from exactbeta.model import arguments
from exactbeta.model.distribution import Distribution


class Collection(TypedDict, total=False):
    """The keywords that every function takes with its data. `infer` describes them."""

    chance: Any
    sensitivity: Any
    specificity: Any
    likelihood: Any
    weight: Any


def stated(collection: Collection) -> dict[str, Any]:
    """Those that have a value."""
    found = {}
    for name, value in collection.items():
        if name not in Collection.__optional_keys__:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        if value is not None:
            found[name] = value
    return found


def read_collected(heads: Exact | range, trials: Exact, collection: dict[str, Any]) -> Likelihood:
    if "weight" in collection and (len(collection) > 1 or isinstance(heads, range)):
        other = next((name for name in collection if name != "weight"), "a range")
        raise InvalidInput(f"weight goes with plain counts or flips, and not with {other}; leave one of them out")
    readers = {"chance": _chance, "sensitivity": _rate, "specificity": _rate, "weight": arguments.weight}
    values: dict[str, Any] = {name: readers[name](value, name) for name, value in collection.items()}
    return likelihood_of(Record(heads, trials, **values))


def read_likelihood(value: Any) -> Likelihood:
    formula = _polynomial(value, "likelihood")
    shape = forms.shape_of(formula, "likelihood")
    if is_zero(shape.scale):
        raise InvalidInput("likelihood is 0 for every theta; give one that is positive somewhere")
    rest, _ = powers.split_up(shape.q)
    if (x := polynomials.negative_place(forms.signed(rest, shape.scale))) is not None:
        height = shape.scale * x**shape.at_zero * (1 - x) ** shape.at_one * value_of(shape.q, x)
        raise InvalidInput(f"likelihood is negative at theta={x}, where it is {height}; a probability can't be")
    return Likelihood(ZERO, ZERO, (shape,), Record(formula=formula))


def _polynomial(value: Any, name: str) -> sympy.Expr:
    formula = arguments.formula(value, name).expr
    if others := formula.free_symbols - {theta}:
        raise InvalidInput(f"{name} has the symbol {min(map(str, others))}; give a polynomial in eb.theta alone")
    return formula


def _chance(value: Any, name: str) -> sympy.Expr:
    formula = _polynomial(value, name)
    poly = polynomials.from_formula(formula, name)
    for side in (poly, 1 - poly):
        if (x := polynomials.negative_place(side)) is not None:
            height = Exact(formula.xreplace({theta: x.expr}))
            raise InvalidInput(f"{name} is {height} at theta={x}; it must stay between 0 and 1")
    return formula


def _rate(value: Any, name: str) -> Rate:
    if not isinstance(value, Distribution):
        return (arguments.probability(value, name),)
    piece = value.measure.single
    if piece is None or not (piece.is_beta or len(piece.parameters) == 1):
        raise InvalidInput(f"{name}={value} is neither a number nor one beta; give one such as 0.95 or beta(95, 5)")
    return tuple(given(x, value.measure.conditions | conditions_of(x)) for x in piece.parameters)
