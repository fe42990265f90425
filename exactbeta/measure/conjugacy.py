"""The beta-binomial update, derived by sympy. Every likelihood, posterior and evidence comes from these expressions.

The likelihood is a product of powers θ^m (1-θ)^n. To multiply by those is to *tilt*, and a tilted beta is a beta.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import sympy

from exactbeta.exact import Exact, beta_ratio, theta

a, b = sympy.symbols("a b", positive=True)
z, f, m, n = sympy.symbols("z f m n", integer=True, nonnegative=True)
BetaRatio = sympy.Function("beta_ratio")


def likelihood() -> sympy.Expr:
    """P(D|θ), for z heads and f tails in independent flips."""
    return theta**z * (1 - theta) ** f


class Update(NamedTuple):
    """The exponents m and n as formulas in the counts; and a beta with shapes a and b, tilted by those powers."""

    exponents: tuple[sympy.Expr, sympy.Expr]
    powers: sympy.Expr
    shapes: tuple[sympy.Expr, sympy.Expr]
    evidence: sympy.Expr

    def in_counts(self, formula: Any) -> Any:
        return formula.xreplace(dict(zip((m, n), self.exponents, strict=True)))


def exponents_of(kernel: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    powers = kernel.as_powers_dict()
    assert set(powers) == {theta, 1 - theta}
    return powers[theta], powers[1 - theta]


def euler_shapes(kernel: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """The p and q for which the kernel is θ^(p-1) (1-θ)^(q-1). By Euler's integral, its area over [0, 1] is B(p, q)."""
    of_theta, of_complement = exponents_of(kernel)
    return of_theta + 1, of_complement + 1


@cache
def update() -> Update:
    """Multiply the likelihood's powers by the prior, collect them and integrate."""
    powers = theta**m * (1 - theta) ** n
    prior = theta ** (a - 1) * (1 - theta) ** (b - 1) / sympy.beta(a, b)
    constant, kernel = (powers * prior).as_independent(theta, as_Add=False)
    shapes = euler_shapes(sympy.powsimp(kernel, combine="exp"))
    return Update(exponents_of(likelihood()), powers, shapes, constant * sympy.beta(*shapes))


def as_beta_ratio(evidence: sympy.Expr) -> sympy.Expr:
    """Write B(p, q)/B(a, b) as one call, so that a number type can take the ratio without forming either side."""
    numerator, denominator = evidence.as_numer_denom()
    return BetaRatio(*numerator.args, *denominator.args)


class ExactUpdate(NamedTuple):
    exponents: Callable[[Any, Any], tuple[Any, Any]]  # (z, f) to (m, n)
    powers: Callable[[Any, Exact, Exact], Any]  # (θ, m, n), where θ may be a whole `Column`
    tilted: Callable[[Exact, Exact, Exact, Exact], tuple[Exact, Exact, Exact]]  # (a, b, m, n) to evidence and shapes


def _function(arguments: tuple[Any, ...], formula: Any) -> Any:
    return sympy.lambdify(arguments, formula, [{"beta_ratio": beta_ratio}], docstring_limit=0)


@cache
def exact_update() -> ExactUpdate:
    """The formulas as functions over `Exact`."""
    exponents, powers, shapes, evidence = update()
    return ExactUpdate(
        _function((z, f), exponents),
        _function((theta, m, n), powers),
        _function((a, b, m, n), (as_beta_ratio(evidence), *shapes)),
    )


@cache
def evidence_step() -> Callable[[Any, Any, Any, Any], Any]:
    """Of (a, b, z, f): the evidence of z + 1 heads and f tails, over that of z heads and f + 1 tails."""
    p, q = map(update().in_counts, update().shapes)
    evidence = sympy.gamma(p) * sympy.gamma(q) / sympy.gamma(p + q)  # apart from the prior's constant
    ratio = evidence.xreplace({z: z + 1}) / evidence.xreplace({f: f + 1})
    return _function((a, b, z, f), sympy.expand_func(ratio))
