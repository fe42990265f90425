"""Exact Bayesian inference on a binomial probability.

>>> import exactbeta as eb
>>> result = eb.infer(eb.beta(3, 3), heads=10, tails=30)
>>> result.posterior, result.evidence
(beta(13, 33), 2/63272047839)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from exactbeta.compare import (
    Comparison,
    Contrast,
    bayes_factor,
    compare_models,
    difference,
    expected_loss,
    odds_ratio,
    prob_best,
    prob_greater,
    ratio,
    rope_decision,
)
from exactbeta.errors import ExactBetaError, ImpossibleData, InvalidInput, NoClosedForm, TooLarge, Undecided
from exactbeta.exact import Exact, theta
from exactbeta.model import (
    Distribution,
    Inference,
    Inferences,
    Predictive,
    Transform,
    beta,
    beta_from_mean,
    beta_from_mode,
    beta_from_quantiles,
    discrete,
    infer,
    infer_each,
    infer_running,
    mixture,
    piecewise,
    point,
)
from exactbeta.typeset import Table

if TYPE_CHECKING:
    from exactbeta.derivation import Derivation, Step, derive, latex_document
    from exactbeta.planning import Outcome, Plan, SampleSize, design, rules, sample_size
    from exactbeta.plots import plot

# Loaded on first use, so that a program pays only for what it calls.
_LAZY = {
    "Derivation": "derivation",
    "Step": "derivation",
    "derive": "derivation",
    "latex_document": "derivation",
    **dict.fromkeys(["Outcome", "Plan", "SampleSize", "design", "rules", "sample_size"], "planning"),
    "plot": "plots",
}

__all__ = [
    "Comparison", "Contrast", "Derivation", "Distribution", "Exact", "ExactBetaError", "ImpossibleData", "Inference",
    "Inferences", "InvalidInput", "NoClosedForm", "Outcome", "Plan", "Predictive", "SampleSize", "Step", "Table",
    "TooLarge", "Transform", "Undecided", "bayes_factor", "beta", "beta_from_mean", "beta_from_mode",
    "beta_from_quantiles", "compare_models", "derive", "design", "difference", "discrete", "expected_loss", "infer",
    "infer_each", "infer_running", "latex_document", "mixture", "odds_ratio", "piecewise", "plot", "point", "prob_best",
    "prob_greater", "ratio", "rope_decision", "rules", "sample_size", "theta",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("exactbeta.testing")
    if name not in _LAZY:
        raise AttributeError(f"module 'exactbeta' has no attribute {name!r}")
    return getattr(import_module(f"exactbeta.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
