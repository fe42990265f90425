"""Comparing hypotheses, and comparing several proportions."""

from exactbeta.compare.arms import expected_loss, prob_best, prob_greater
from exactbeta.compare.contrast import Contrast
from exactbeta.compare.contrasts import difference, odds_ratio, ratio
from exactbeta.compare.hypotheses import Comparison, bayes_factor, compare_models, favoured, rope_decision

__all__ = [
    "Comparison", "Contrast", "bayes_factor", "compare_models", "difference", "expected_loss", "favoured", "odds_ratio",
    "prob_best", "prob_greater", "ratio", "rope_decision",
]  # fmt: skip
