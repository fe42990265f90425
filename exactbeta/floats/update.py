"""The derived update as functions over floats, each made once by `sympy.lambdify`."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import sympy

from exactbeta.exact import theta
from exactbeta.floats.logs import log_beta_ratio
from exactbeta.floats.scalars import Floats
from exactbeta.measure.conjugacy import a, as_beta_ratio, b, f, update, z


class FloatUpdate(NamedTuple):
    likelihood: Callable[..., Floats]  # (θ, z, f)
    log_likelihood: Callable[..., Floats]  # (log θ, log(1 - θ), z, f)
    shapes: Callable[..., tuple[Any, Any]]  # (a, b, z, f)
    log_evidence: Callable[..., Floats]  # (a, b, z, f, cross), with `cross` as in `log_beta_ratio`


@cache
def float_update() -> FloatUpdate:
    likelihood, shapes, evidence = update()
    log_x, log_y, cross = sympy.symbols("log_x log_y cross")
    logarithm = sympy.expand_log(sympy.log(likelihood), force=True)
    logarithm = logarithm.xreplace({sympy.log(theta): log_x, sympy.log(1 - theta): log_y})
    # The ratio is given the steps between its shapes, since a float a + z may have lost all of z.
    ratio: Any = as_beta_ratio(evidence)
    p, q, start_p, start_q = ratio.args
    log_evidence = sympy.Function("log_beta_ratio")(start_p, start_q, p - start_p, q - start_q, cross)

    def made(arguments: tuple[Any, ...], formula: Any) -> Any:
        return sympy.lambdify(arguments, formula, [{"log_beta_ratio": log_beta_ratio}], docstring_limit=0)

    return FloatUpdate(
        made((theta, z, f), likelihood),
        made((log_x, log_y, z, f), logarithm),
        made((a, b, z, f), shapes),
        made((a, b, z, f, cross), log_evidence),
    )


def log_likelihood(x: Any, heads: Any, tails: Any, y: Any = None) -> Floats:
    """log(x^heads (1-x)^tails), in which 0^0 is 1, and -∞ outside [0, 1]. y is 1 - x, where it has more digits."""
    log_x, log_y = np.log(x), np.log1p(-x)
    if y is not None:
        log_x, log_y = np.where(y < 0.5, np.log1p(-y), log_x), np.where(y < 0.5, np.log(y), log_y)
    log_x, log_y = np.where(heads == 0, 0 * x, log_x), np.where(tails == 0, 0 * x, log_y)
    return np.where((x < 0) | (x > 1), -np.inf, float_update().log_likelihood(log_x, log_y, heads, tails))
