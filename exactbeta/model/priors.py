"""The priors. Each returns a `Distribution`, so they nest freely."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import sympy

from exactbeta.errors import InvalidInput
from exactbeta.exact import (
    ONE,
    ZERO,
    Condition,
    Conditions,
    Exact,
    conditions_of,
    free_symbols,
    given,
    is_zero,
    ordered,
    read,
    theta,
)
from exactbeta.exact.kernels import polynomials
from exactbeta.measure import Atom, Measure, Part, Slab, numbers_in, with_mass
from exactbeta.model import arguments
from exactbeta.model.distribution import Distribution, checked


def beta(a: Any, b: Any) -> Distribution:
    """The beta distribution, with density θ^(a-1) (1-θ)^(b-1) / B(a, b).

    >>> beta(3, 3).density
    30*theta**2*(1 - theta)**2
    """
    shapes = read(a, "a"), read(b, "b")
    if all(map(is_zero, shapes)):
        raise InvalidInput(
            "a=0 is not positive: beta(0, 0), Haldane's prior, is improper and gives no evidence; "
            "its posterior is beta(heads, tails), so start from that"
        )
    a, b = arguments.positive(shapes[0], "a"), arguments.positive(shapes[1], "b")
    return Distribution(Measure([(ONE, Slab(a, b, ZERO, ONE, (1,)))], conditions=conditions_of(a, b)))


def point(x: Any) -> Distribution:
    """Certainty that θ = x.

    >>> point("1/2").pmf(0.5)
    1
    """
    x = arguments.probability(x, "x")
    return Distribution(Measure([(ONE, Atom(x))], conditions=conditions_of(x)))


def discrete(weights: Any) -> Distribution:
    """Mass on finitely many points, from {x: weight}. The weights are normalised.

    >>> discrete({0.25: 1, 0.5: 2, 0.75: 1}).pmf(0.5)
    1/2
    """
    table = arguments.pairs(weights, "weights", "{0.25: 1, 0.5: 2}")
    parts: list[Part] = [(arguments.weight(w, "weight"), Atom(arguments.probability(x, "x"))) for x, w in table]
    return _normalisable(parts, conditions_of(*numbers_in(parts)))


def piecewise(heights: Any) -> Distribution:
    """A density from {(lo, hi): height}, where each height is a number or a polynomial in `theta`. It is normalised.

    >>> piecewise({(0, "1/2"): theta, ("1/2", 1): 1 - theta}).var()
    1/24
    """
    table = arguments.pairs(heights, "heights", "{(0, 0.5): 2, (0.5, 1): 1 - theta}")
    parts = [_polynomial_part(ends, height) for ends, height in table]
    for before, after in pairwise(ordered((slab for _, slab in parts), lambda slab: slab.lo)):
        if after.lo < before.hi:
            raise InvalidInput(
                f"the intervals ({before.lo}, {before.hi}) and ({after.lo}, {after.hi}) overlap; "
                "give their ends exactly, or use mixture() to add densities"
            )
    prior = _normalisable(parts, conditions_of(*(mass for mass, _ in parts)))
    if lost := free_symbols(mass for mass, _ in parts) - free_symbols(prior.measure.weights()):
        raise InvalidInput(f"{min(map(str, lost))} cancels out of the heights; write them as polynomials in eb.theta")
    return prior


def _polynomial_part(ends: Any, height: Any) -> tuple[Exact, Slab]:
    if not (isinstance(ends, tuple | list) and len(ends) == 2):
        raise InvalidInput(f"the key {ends!r} is not an interval (lo, hi)")
    lo, hi = arguments.interval(arguments.probability(ends[0], "lo"), arguments.probability(ends[1], "hi"))
    if lo == hi:
        raise InvalidInput(f"the interval ({lo}, {hi}) has no width; use point() for an atom")
    value = arguments.formula(height, "height")
    if not (value.is_symbolic and value.expr.has(theta)):
        return arguments.weight(value, "height") * (hi - lo), Slab(ONE, ONE, lo, hi, (1,))
    factors = sympy.factor_terms(value.expr) if value.expr.free_symbols != {theta} else value.expr
    constant, shape = factors.as_independent(theta, as_Add=False)
    sign = -1 if constant.is_negative else 1
    scale, at_zero, at_one, q = polynomials.factored(sign * polynomials.from_formula(shape))
    if polynomials.is_negative_somewhere(q, lo, hi):
        raise InvalidInput(f"the height {value} is negative in part of ({lo}, {hi}); a density can't be")
    slab = Slab(Exact(at_zero + 1), Exact(at_one + 1), lo, hi, q)
    weight = arguments.weight(sign * constant, "height")
    return given(weight * scale * slab.area, conditions_of(weight, value)), slab


def mixture(components: Any) -> Distribution:
    """A weighted mixture, from [(weight, distribution), ...]. The weights are normalised.

    >>> mixture([(1, point("1/2")), (1, beta(1, 1))]).cdf("1/2")
    3/4
    """
    parts: list[Part] = []
    needs: set[Condition] = set()
    for weight, distribution in arguments.pairs(components, "components", "[(1, beta(2, 8)), (3, beta(8, 2))]"):
        measure = checked(distribution, "the second of each (weight, distribution)").measure
        arguments.check_components(len(parts) + len(measure.seeds))
        share = arguments.weight(weight, "weight")
        needs |= measure.conditions | conditions_of(share)
        parts += [(share * w, piece) for w, (_, piece) in zip(measure.weights(), measure.parts, strict=True)]
    return _normalisable(parts, frozenset(needs))


def _normalisable(parts: Iterable[Part], conditions: Conditions) -> Distribution:
    measure = Measure(parts, conditions=conditions)
    if all(is_zero(mass) for mass, _ in measure.seeds):
        raise InvalidInput("every weight or height is zero; at least one must be positive")
    return Distribution(with_mass(measure, "positive", "the sum of the weights"))
