"""The derived update as functions over floats, each made once by `sympy.lambdify`."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import sympy

from exactbeta.exact import theta
from exactbeta.floats.conversion import Floats
from exactbeta.floats.logs import log_beta_ratio, log_binomial_term, log_choices
from exactbeta.measure import conjugacy

_ROUTINES = {routine.__name__: routine for routine in (log_beta_ratio, log_binomial_term, log_choices)}


class FloatUpdate(NamedTuple):
    """`cross` and `excess` are the differences that `log_beta_ratio` and `log_binomial_term` are given."""

    exponents: Callable[..., tuple[Any, Any]]  # (z, f) to (m, n)
    log_likelihood: Callable[..., Floats]  # (log θ, log(1 - θ), z, f)
    shapes: Callable[..., tuple[Any, Any]]  # (a, b, m, n)
    log_evidence: Callable[..., Floats]  # (a, b, m, n, cross)
    log_count_at_point: Callable[..., Floats]  # (z, f, θ, 1 - θ, excess) to log P(z heads in z + f flips)
    log_count_under_beta: Callable[..., Floats]  # (a, b, z, f, cross) to the same


def _function(arguments: tuple[Any, ...], formula: Any) -> Any:
    return sympy.lambdify(arguments, formula, [_ROUTINES], docstring_limit=0)


@cache
def float_update() -> FloatUpdate:
    derived = conjugacy.update()
    a, b, z, f, m, n = conjugacy.a, conjugacy.b, conjugacy.z, conjugacy.f, conjugacy.m, conjugacy.n
    y, log_x, log_y, cross, excess = sympy.symbols("y log_x log_y cross excess")
    beta_ratio, binomial_term, choices = map(sympy.Function, _ROUTINES)
    logarithm = sympy.expand_log(sympy.log(derived.powers), force=True)
    logarithm = logarithm.xreplace({sympy.log(theta): log_x, sympy.log(1 - theta): log_y})
    # The ratio is given the steps between its shapes, since a float a + m may have lost all of m.
    ratio: Any = conjugacy.as_beta_ratio(derived.evidence)
    p, q, start_p, start_q = ratio.args
    log_evidence = beta_ratio(start_p, start_q, p - start_p, q - start_q, cross)
    # The routines work with the exponents and their callers with the counts; sympy cancels what the two share.
    ways = choices(z, f) - choices(m, n)
    at_point = binomial_term(m, n, theta, y, excess + (m + n - z - f) * theta - (m - z)) + ways
    under_beta = log_evidence.xreplace({cross: cross + a * (n - f) - b * (m - z)}) + ways
    return FloatUpdate(
        _function((z, f), derived.exponents),
        _function((log_x, log_y, z, f), derived.in_counts(logarithm)),
        _function((a, b, m, n), derived.shapes),
        _function((a, b, m, n, cross), log_evidence),
        _function((z, f, theta, y, excess), derived.in_counts(at_point)),
        _function((a, b, z, f, cross), derived.in_counts(under_beta)),
    )
