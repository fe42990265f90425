"""Questions as functions over arrays."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from exactbeta.exact import Exact
from exactbeta.exact.tools import ONE, ZERO
from exactbeta.model import arguments
from exactbeta.model.pieces import Slab

if TYPE_CHECKING:
    from exactbeta.model.distribution import Distribution
    from exactbeta.model.inference import Inference
    from exactbeta.model.predictive import Predictive


def _log_kernel(scale: Exact, slab: Any, x: Any) -> Any:
    m = float((slab.lo + slab.hi) / 2 if slab.q != (1,) else slab.moment(ONE))
    m = min(max(m, 1e-300), 1 - 2**-53)
    centre = Exact(m.as_integer_ratio()[0]) / m.as_integer_ratio()[1]
    level = float((scale * centre ** (slab.a - 1) * (1 - centre) ** (slab.b - 1)).log())
    powers = special.xlogy(float(slab.a - 1), x / m) + special.xlogy(float(slab.b - 1), (1 - x) / (1 - m))
    return level + powers + np.log(np.maximum(np.polyval([float(c) for c in slab.q[::-1]], x), 0))


def _logpdf(measure: Any, points: Any) -> Any:
    x = arguments.floats(points, "x")
    total = np.where(np.isnan(x), np.nan, -np.inf)
    with np.errstate(all="ignore"):
        for scale, slab in measure.terms:
            below = x <= float(slab.hi) if measure.includes_end(slab) else x < float(slab.hi)
            total = np.logaddexp(total, np.where((x >= float(slab.lo)) & below, _log_kernel(scale, slab, x), -np.inf))
    return total


def _exp(function: Callable[[Any], Any], x: Any) -> Any:
    with np.errstate(all="ignore"):
        return np.exp(function(x))


def _each(question: Callable[[Any], Any], points: Any) -> Any:
    x = arguments.floats(points, "x")
    return np.array([float(question(v)) if v == v else v for v in x.ravel().tolist()]).reshape(x.shape)


def _log_likelihood(counts: tuple[Exact, Exact], points: Any) -> Any:
    x = arguments.floats(points, "theta")
    return special.xlogy(float(counts[0]), x) + special.xlog1py(float(counts[1]), -x)


def distribution_function(distribution: "Distribution", name: str, backend: str) -> Callable[..., Any]:
    if name == "logpdf":
        return partial(_logpdf, distribution.measure)
    if name in ("pdf", "density"):
        return partial(_exp, partial(_logpdf, distribution.measure))
    slab = distribution.measure.single
    if isinstance(slab, Slab) and slab.is_plain and name != "pmf":
        routes = {"cdf": special.betainc, "sf": special.betaincc, "ppf": special.betaincinv, "isf": special.betainccinv}
        return partial(routes[name], float(slab.a + ZERO), float(slab.b))
    return partial(_each, getattr(distribution, name))


def inference_function(inference: "Inference", name: str, backend: str) -> Callable[..., Any]:
    logarithm = partial(_log_likelihood, inference.counts)
    return logarithm if name == "log_likelihood" else partial(_exp, logarithm)


def predictive_function(predictive: "Predictive", name: str) -> Callable[..., Any]:
    return partial(_each, getattr(predictive, name))
