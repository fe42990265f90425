"""sympy expressions that stay as they are written: Γ(10^9) must never be worked out."""

from exactbeta.exact.unevaluated.building import (
    ONE,
    ZERO,
    Entry,
    beta_of,
    divided,
    gamma_of,
    integral,
    is_large,
    kernel,
    over,
    power,
    product,
    times,
)
from exactbeta.exact.unevaluated.held_functions import LongRational, Power, beta_formula
from exactbeta.exact.unevaluated.walking import (
    binds,
    bound_variables,
    built,
    check_binders,
    contains,
    factors_of,
    head_in,
    height,
    identity_of,
    is_plain,
    is_theta,
    limited,
    minus,
    negative,
    parts,
    plus,
    rebuilt,
    replaced,
    rewritten,
    unified,
)

__all__ = [
    "ONE", "ZERO", "Entry", "LongRational", "Power", "beta_formula", "beta_of", "binds", "bound_variables", "built",
    "check_binders", "contains", "divided", "factors_of", "gamma_of", "head_in", "height", "identity_of", "integral",
    "is_large", "is_plain", "is_theta", "kernel", "limited", "minus", "negative", "over", "parts", "plus", "power",
    "product", "rebuilt", "replaced", "rewritten", "times", "unified",
]  # fmt: skip
