"""Questions as functions, for NumPy arrays and for mpmath."""

from collections.abc import Callable, Mapping
from typing import Any

from exactbeta.errors import InvalidInput
from exactbeta.measure import Likelihood, Measure
from exactbeta.model.broadcasting import MpmathFunction, NumpyFunction
from exactbeta.model.routes import AboutEvidence, AboutHeads, AboutLikelihood, AboutTheta, CountSubject, Subject

Points = dict[str, tuple[str, ...]]
"""For each question, the names of the arguments that it takes by position."""

_BACKENDS: dict[str, Callable[..., Callable[..., Any]]] = {"numpy": NumpyFunction, "mpmath": MpmathFunction}
_QUANTILES: Points = {"ppf": ("p",), "isf": ("p",)}
_DISTRIBUTION: Points = {
    **dict.fromkeys(["pdf", "density", "logpdf", "pmf", "cdf", "sf"], ("x",)),
    **_QUANTILES,
    "prob": ("lo", "hi"),
    **dict.fromkeys(["mean", "var", "std"], ()),
}
_INFERENCE: Points = {"evidence": (), "log_evidence": (), "likelihood": ("theta",), "log_likelihood": ("theta",)}
_PREDICTIVE: Points = {**dict.fromkeys(["pmf", "cdf", "sf"], ("k",)), **_QUANTILES}


def _chosen(choices: Mapping[str, Any], choice: Any, name: str) -> Any:
    if not isinstance(choice, str) or choice not in choices:
        raise InvalidInput(f"{name}={choice!r} is not known; choose from {', '.join(map(repr, choices))}")
    return choices[choice]


def distribution_function(distribution: Subject, name: str, backend: str) -> Callable[..., Any]:
    """A question about θ as a function.

    >>> import sympy
    >>> from exactbeta import beta
    >>> cdf = distribution_function(beta(sympy.Symbol("a"), 1), "cdf", "numpy")
    >>> cdf, cdf(0.5, a=[1, 2, 3])
    (cdf(x, a=...), array([0.5  , 0.25 , 0.125]))
    """
    points = _chosen(_DISTRIBUTION, name, "name")
    return _chosen(_BACKENDS, backend, "backend")(
        AboutTheta("pdf" if name == "density" else name, distribution), points
    )


def inference_function(prior: Measure, data: Likelihood, name: str, backend: str) -> Callable[..., Any]:
    """The evidence or the likelihood, or the logarithm of either, as a function.

    >>> from exactbeta import beta, infer
    >>> infer(beta(3, 3), "HT").lambdify("likelihood", "mpmath")("1/4")
    mpf('0.1875')
    """
    points = _chosen(_INFERENCE, name, "name")
    question = AboutLikelihood(name, data) if points else AboutEvidence(name, prior, data)
    return _chosen(_BACKENDS, backend, "backend")(question, points)


def predictive_function(predictive: CountSubject, name: str) -> Callable[..., Any]:
    """A question about the number of heads as a function on arrays.

    >>> from exactbeta import beta
    >>> predictive_function(beta(1, 1).predictive(3), "cdf")([0, 1, 2, 3])
    array([0.25, 0.5 , 0.75, 1.  ])
    """
    points = _chosen(_PREDICTIVE, name, "name")
    return NumpyFunction(AboutHeads(name, predictive), points)
