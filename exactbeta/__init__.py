"""Exact Bayesian inference on a binomial probability.

>>> import exactbeta as eb
>>> result = eb.infer(eb.beta(3, 3), heads=10, tails=30)
>>> result.posterior, result.evidence
(beta(13, 33), 2/63272047839)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from exactbeta.compare.arms import expected_loss, prob_best, prob_greater
from exactbeta.compare.contrasts import Contrast, difference, ratio
from exactbeta.compare.hypotheses import Comparison, bayes_factor, compare_models, rope_decision
from exactbeta.errors import ExactBetaError, ImpossibleData, InvalidInput, NoClosedForm, TooLarge, Undecided
from exactbeta.exact import Exact, theta
from exactbeta.model.distribution import Distribution
from exactbeta.model.inference import Inference, infer
from exactbeta.model.predictive import Predictive
from exactbeta.model.priors import beta, discrete, mixture, piecewise, point

if TYPE_CHECKING:
    from exactbeta.derivation import Derivation, Step, derive
    from exactbeta.model.elicitation import beta_from_mean, beta_from_mode, beta_from_quantiles
    from exactbeta.plots import plot

# Loaded on first use, so that a program pays only for what it calls.
_LAZY = {
    "Derivation": "derivation",
    "Step": "derivation",
    "derive": "derivation",
    "beta_from_mean": "model.elicitation",
    "beta_from_mode": "model.elicitation",
    "beta_from_quantiles": "model.elicitation",
    "plot": "plots",
}

__all__ = [
    "Comparison", "Contrast", "Derivation", "Distribution", "Exact", "ExactBetaError", "ImpossibleData", "Inference",
    "InvalidInput", "NoClosedForm", "Predictive", "Step", "TooLarge", "Undecided", "bayes_factor", "beta",
    "beta_from_mean", "beta_from_mode", "beta_from_quantiles", "compare_models", "derive", "difference", "discrete",
    "expected_loss", "infer", "mixture", "piecewise", "plot", "point", "prob_best", "prob_greater", "ratio",
    "rope_decision", "theta",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("exactbeta.testing")
    if name not in _LAZY:
        raise AttributeError(f"module 'exactbeta' has no attribute {name!r}")
    return getattr(import_module(f"exactbeta.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
