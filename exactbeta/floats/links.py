"""The scales on which a contrast is a difference: θ, log θ and logit θ.

A point is held as its logit, so that both x and 1 - x keep their digits.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from exactbeta.exact import Exact, is_zero


def logit_of(x: Exact) -> float:
    if is_zero(x) or is_zero(1 - x):
        return -np.inf if is_zero(x) else np.inf
    return float((x / (1 - x)).log())


def logit(x: Any, y: Any) -> Any:
    """From x and y = 1 - x. It is infinite at and past an end."""
    return np.log(np.maximum(x, 0) / np.maximum(y, 0))


def logistic(u: Any) -> tuple[Any, Any]:
    """x and 1 - x."""
    return 1 / (1 + np.exp(-u)), 1 / (1 + np.exp(u))


class Link(NamedTuple):
    at: Callable[[Any], Any]  # the link, from a logit
    moved: Callable[[Any, Any], Any]  # a logit, after a shift is added to its link
    speed: Callable[[Any, Any], Any]  # dx / d link, from x and 1 - x
    lead: Callable[[Any, Any, Any], Any]  # what a shift adds to the logit of the way across, between two logits
    is_logarithmic: bool


def _added(u: Any, shift: Any) -> Any:
    x, y = logistic(u)
    return np.where(u < 0, logit(x + shift, (1 - shift) - x), logit((1 + shift) - y, y - shift))


def _log(u: Any) -> Any:
    return -np.logaddexp(0, -u)


def _multiplied(u: Any, shift: Any) -> Any:
    log_x = _log(u) + shift
    return logit(np.exp(log_x), -np.expm1(log_x))


def _no_lead(lo: Any, hi: Any, shift: Any) -> Any:
    return np.zeros_like(shift)


def _odds_lead(lo: Any, hi: Any, shift: Any) -> Any:
    first, last = (y + np.exp(shift) * x for x, y in map(logistic, (lo, hi)))
    return np.log(last / first)


LINKS = {
    "difference": Link(lambda u: logistic(u)[0], _added, lambda x, y: np.ones_like(x), _no_lead, is_logarithmic=False),
    "ratio": Link(_log, _multiplied, lambda x, y: x, _no_lead, is_logarithmic=True),
    "odds_ratio": Link(np.asarray, np.add, np.multiply, _odds_lead, is_logarithmic=True),
}
