"""Exact and certified real numbers. This layer is the only one that uses FLINT, and knows nothing of Bayes."""

from exactbeta.exact import equality, real_functions, symbolic
from exactbeta.exact.arithmetic import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    beta_ratio,
    binary,
    binomial,
    dot,
    exp,
    lower_tail,
    total,
)
from exactbeta.exact.columns import Column, column
from exactbeta.exact.conditional import (
    Bindings,
    as_number,
    conditions_of,
    given,
    has_cases,
    put_in,
    required,
    requiring,
    unwrapped,
    with_cases,
)
from exactbeta.exact.conditions import NONE, Condition, Conditions, Kind, naming, remaining
from exactbeta.exact.decide import accurate
from exactbeta.exact.graph import fingerprint, ratio, rational_formula
from exactbeta.exact.inspection import (
    closed_form,
    exceeds_level,
    free_symbols,
    is_infinite,
    is_plainly_positive,
    is_short_rational,
    is_whole,
    is_zero,
    negligible,
    real,
    rough,
    same,
    short_fraction,
    simple_form,
)
from exactbeta.exact.lattice import Counts, Lattice
from exactbeta.exact.number import Exact, read, read_count, read_digits, wrap
from exactbeta.exact.ordering import distinct, ordered
from exactbeta.exact.parse_floats import TYPED_DIGITS, is_near
from exactbeta.exact.ratios import MAX_BITS
from exactbeta.exact.recurrences import beta_exceedance, hypergeometric_sum, step, two_routes, worked_out
from exactbeta.exact.rounding import from_decimal
from exactbeta.exact.shape_walk import MixtureWalk, OverBeta, Overlap, OverPoint, ShapeWalk, Walk
from exactbeta.exact.shifted_overlap import Logistic, OverShiftedBeta
from exactbeta.exact.symbols import canonical, theta

__all__ = [
    "HALF", "INFINITY", "MAX_BITS", "NONE", "ONE", "TYPED_DIGITS", "ZERO", "Bindings", "Column", "Condition",
    "Conditions", "Counts", "Exact", "Kind", "Lattice", "Logistic", "MixtureWalk", "OverBeta", "OverPoint",
    "OverShiftedBeta", "Overlap", "ShapeWalk", "Walk", "accurate", "as_number", "beta_exceedance", "beta_ratio",
    "binary", "binomial", "canonical", "closed_form", "column", "conditions_of", "distinct", "dot", "equality",
    "exceeds_level", "exp", "fingerprint", "free_symbols", "from_decimal", "given", "has_cases", "hypergeometric_sum",
    "is_infinite", "is_near", "is_plainly_positive", "is_short_rational", "is_whole", "is_zero", "lower_tail", "naming",
    "negligible", "ordered", "put_in", "ratio", "rational_formula", "read", "read_count", "read_digits", "real",
    "real_functions", "remaining", "required", "requiring", "rough", "same", "short_fraction", "simple_form", "step",
    "symbolic", "theta", "total", "two_routes", "unwrapped", "with_cases", "worked_out", "wrap",
]  # fmt: skip
