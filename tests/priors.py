"""One prior of every kind, and random nested ones."""

from fractions import Fraction

from hypothesis import strategies as st

import exactbeta as eb
from exactbeta import theta

# Each recipe builds its prior with exactbeta or, given `tests.oracle`, with mpmath.
PRIORS = {
    "beta": lambda m=eb: m.beta(3, 3),
    "jeffreys": lambda m=eb: m.beta("1/2", "1/2"),
    "decimal": lambda m=eb: m.beta(0.7, 1.3),
    "point": lambda m=eb: m.point("1/3"),
    "discrete": lambda m=eb: m.discrete({0: 1, 0.25: 2, 0.5: 4, 0.9: 1}),
    "steps": lambda m=eb: m.piecewise({(0, 0.25): 1, (0.25, 0.5): 3, (0.75, 1): 2}),
    "triangle": lambda m=eb: m.piecewise({(0, 0.5): theta, (0.5, 1): 1 - theta}),
    "polynomial": lambda m=eb: m.piecewise({(0.1, 0.9): 1 + theta - theta**3}),
    "truncated": lambda m=eb: m.beta(2, 5).truncate(0.2, 0.7),
    "truncated jeffreys": lambda m=eb: m.beta(0.5, 0.5).truncate(0, 0.6),
    "mixture": lambda m=eb: m.mixture([(3, m.beta(2, 12)), (2, m.beta(9.5, 3))]),
    "spike and slab": lambda m=eb: m.mixture([(1, m.point(0.5)), (1, m.beta(1, 1))]),
    "nested": lambda m=eb: m.mixture(
        [(1, PRIORS["spike and slab"](m)), (2, PRIORS["mixture"](m).truncate(0.1, 0.8)), (1, PRIORS["triangle"](m))]
    ),
}

shapes = st.integers(1, 12) | st.builds(Fraction, st.integers(3, 80), st.sampled_from([2, 7, 10]))
inner_points = st.builds(Fraction, st.integers(1, 19), st.just(20))
intervals = st.lists(st.builds(Fraction, st.integers(0, 10), st.just(10)), min_size=2, max_size=2, unique=True).map(
    sorted
)
heights = st.sampled_from([1, theta, 2 - theta, 1 + 3 * theta**2, (2 * theta - 1) ** 2])
leaves = st.one_of(
    st.builds(lambda a, b: lambda m: m.beta(a, b), shapes, shapes),
    st.builds(lambda x: lambda m: m.point(x), inner_points),
    st.builds(lambda a, b, ends: lambda m: m.beta(a, b).truncate(*ends), shapes, shapes, intervals),
    st.builds(lambda ends, height: lambda m: m.piecewise({tuple(ends): height}), intervals, heights),
)
recipes = st.recursive(
    leaves,
    lambda inner: st.lists(st.tuples(st.integers(1, 5), inner), min_size=2, max_size=3).map(
        lambda parts: lambda m: m.mixture([(weight, recipe(m)) for weight, recipe in parts])
    ),
    max_leaves=4,
)
nested_priors = recipes.map(lambda recipe: recipe(eb))
