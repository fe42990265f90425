"""Special functions in ball arithmetic."""

from exactbeta.exact.special import gamma_ratios
from exactbeta.exact.special.balls import guard_bits, log_beta, magnitude
from exactbeta.exact.special.exceedance_series import exceedance_sum, shorter
from exactbeta.exact.special.incomplete_beta import check_shapes, exact_series, is_upper, tails
from exactbeta.exact.special.logit_scale import (
    UnitPoint,
    cumulant_bound,
    cumulants,
    first_terms,
    logistic,
    logistic_reach,
    logit,
    over_panel,
    plan,
    split,
)
from exactbeta.exact.special.series import PartialSum, Terms

__all__ = [
    "PartialSum", "Terms", "UnitPoint", "check_shapes", "cumulant_bound", "cumulants", "exact_series", "exceedance_sum",
    "first_terms", "gamma_ratios", "guard_bits", "is_upper", "log_beta", "logistic", "logistic_reach", "logit",
    "magnitude", "over_panel", "plan", "shorter", "split", "tails",
]  # fmt: skip
