"""One prior of every kind, and random nested ones."""

from fractions import Fraction

from hypothesis import strategies as st

import exactbeta as eb
from exactbeta import theta

PRIORS = {
    "beta": lambda: eb.beta(3, 3),
    "jeffreys": lambda: eb.beta("1/2", "1/2"),
    "decimal": lambda: eb.beta(0.7, 1.3),
    "point": lambda: eb.point("1/3"),
    "discrete": lambda: eb.discrete({0: 1, 0.25: 2, 0.5: 4, 0.9: 1}),
    "steps": lambda: eb.piecewise({(0, 0.25): 1, (0.25, 0.5): 3, (0.75, 1): 2}),
    "triangle": lambda: eb.piecewise({(0, 0.5): theta, (0.5, 1): 1 - theta}),
    "polynomial": lambda: eb.piecewise({(0.1, 0.9): 1 + theta - theta**3}),
    "truncated": lambda: eb.beta(2, 5).truncate(0.2, 0.7),
    "truncated jeffreys": lambda: eb.beta(0.5, 0.5).truncate(0, 0.6),
    "mixture": lambda: eb.mixture([(3, eb.beta(2, 12)), (2, eb.beta(9.5, 3))]),
    "spike and slab": lambda: eb.mixture([(1, eb.point(0.5)), (1, eb.beta(1, 1))]),
    "nested": lambda: eb.mixture(
        [(1, PRIORS["spike and slab"]()), (2, PRIORS["mixture"]().truncate(0.1, 0.8)), (1, PRIORS["triangle"]())]
    ),
}

shapes = st.integers(1, 12) | st.builds(Fraction, st.integers(3, 80), st.sampled_from([2, 7, 10]))
inner_points = st.builds(Fraction, st.integers(1, 19), st.just(20))
intervals = st.lists(st.builds(Fraction, st.integers(0, 10), st.just(10)), min_size=2, max_size=2, unique=True).map(
    sorted
)
betas = st.builds(eb.beta, shapes, shapes)
heights = st.sampled_from([1, theta, 2 - theta, 1 + 3 * theta**2, (2 * theta - 1) ** 2])
leaves = st.one_of(
    betas,
    st.builds(eb.point, inner_points),
    st.builds(lambda d, ends: d.truncate(*ends), betas, intervals),
    st.builds(lambda ends, height: eb.piecewise({tuple(ends): height}), intervals, heights),
)
nested_priors = st.recursive(
    leaves,
    lambda inner: st.lists(st.tuples(st.integers(1, 5), inner), min_size=2, max_size=3).map(eb.mixture),
    max_leaves=4,
)
