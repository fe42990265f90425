"""The beta-binomial update, derived by sympy. Every likelihood, posterior and evidence comes from these expressions."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import sympy

from exactbeta.exact import Exact, theta
from exactbeta.exact.inspection import beta_ratio

a, b = sympy.symbols("a b", positive=True)
z, f = sympy.symbols("z f", integer=True, nonnegative=True)
BetaRatio = sympy.Function("beta_ratio")


class Update(NamedTuple):
    """Formulas in θ, the shapes a and b, and the counts of heads z and tails f."""

    likelihood: sympy.Expr
    shapes: tuple[sympy.Expr, sympy.Expr]
    evidence: sympy.Expr


def euler_shapes(kernel: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """The p and q for which the kernel is θ^(p-1) (1-θ)^(q-1). By Euler's integral, its area over [0, 1] is B(p, q)."""
    powers = kernel.as_powers_dict()
    assert set(powers) == {theta, 1 - theta}
    return powers[theta] + 1, powers[1 - theta] + 1


@cache
def update() -> Update:
    """Multiply likelihood by prior, collect the powers and integrate."""
    likelihood = theta**z * (1 - theta) ** f
    prior = theta ** (a - 1) * (1 - theta) ** (b - 1) / sympy.beta(a, b)
    constant, kernel = (likelihood * prior).as_independent(theta, as_Add=False)
    shapes = euler_shapes(sympy.powsimp(kernel, combine="exp"))
    return Update(likelihood, shapes, constant * sympy.beta(*shapes))


def as_beta_ratio(evidence: sympy.Expr) -> sympy.Expr:
    """Write B(p, q)/B(a, b) as one call, so that a number type can take the ratio without forming either side."""
    numerator, denominator = evidence.as_numer_denom()
    return BetaRatio(*numerator.args, *denominator.args)


class ExactUpdate(NamedTuple):
    likelihood: Callable[[Any, Exact, Exact], Any]  # (θ, z, f), where θ may be a whole `Column`
    posterior: Callable[[Exact, Exact, Exact, Exact], tuple[Exact, Exact, Exact]]  # (a, b, z, f) to evidence and shapes


@cache
def exact_update() -> ExactUpdate:
    """The formulas as functions over `Exact`."""
    likelihood, shapes, evidence = update()
    names = [{"beta_ratio": beta_ratio}]
    return ExactUpdate(
        sympy.lambdify((theta, z, f), likelihood, names, docstring_limit=0),
        sympy.lambdify((a, b, z, f), (as_beta_ratio(evidence), *shapes), names, docstring_limit=0),
    )
