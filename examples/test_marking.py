"""Mark students' answers with pytest: `pytest test_marking.py`.

The exercise: a coin has a beta(a, b) prior and shows z heads in N flips. Find the evidence and the posterior.
A right answer passes however it is written. A wrong one fails with a counterexample, which `pytest -s` prints.
"""

import pytest
import sympy
from sympy import Integral, Rational, beta, binomial, factorial, gamma, rf

import exactbeta as eb
from exactbeta import Derivation, Step, theta
from exactbeta.testing import assert_density, assert_derivation, assert_equal

a, b, z, N = sympy.symbols("a b z N")
result = eb.infer(eb.beta(a, b), heads=z, trials=N)

RIGHT = {
    "beta functions": beta(a + z, b + N - z) / beta(a, b),
    "gamma functions": gamma(a + z) * gamma(b + N - z) * gamma(a + b) / (gamma(a + b + N) * gamma(a) * gamma(b)),
    "rising factorials": rf(a, z) * rf(b, N - z) / rf(a + b, N),
}
WRONG = {
    "counts every order of the flips": binomial(N, z) * beta(a + z, b + N - z) / beta(a, b),
    "swaps heads and tails": beta(a + N - z, b + z) / beta(a, b),
    "forgets the prior's constant": beta(a + z, b + N - z),
}


@pytest.mark.parametrize("student", RIGHT)
def test_a_right_evidence_passes(student):
    assert_equal(RIGHT[student], result.evidence)


@pytest.mark.parametrize("student", WRONG)
def test_a_wrong_evidence_fails(student):
    with pytest.raises(AssertionError, match="not equal") as failure:
        assert_equal(WRONG[student], result.evidence)
    print(failure.value)


def test_the_special_case_of_a_flat_prior():
    assert_equal(factorial(z) * factorial(N - z) / factorial(N + 1), result.evidence.subs(a=1, b=1))


def test_a_posterior_must_be_a_density():
    kernel = theta ** (a + z - 1) * (1 - theta) ** (b + N - z - 1)
    assert_density(kernel / beta(a + z, b + N - z))
    with pytest.raises(AssertionError, match="integral"):
        assert_density(kernel / beta(a, b))


def test_working_is_marked_line_by_line():
    evidence = sympy.Symbol("P(D)")
    integrand = theta * (1 - theta) ** 3 * 30 * theta**2 * (1 - theta) ** 2
    working = Derivation(
        [
            Step(evidence, Integral(integrand, (theta, 0, 1)), "Likelihood times prior.", given=True),
            Step(evidence, 30 * beta(3, 5), "Euler's integral, with the exponents taken for the shapes."),
            Step(evidence, Rational(5, 84), "The answer at the back of the book."),
        ]
    )
    assert working.check() == ("given", "refuted", "proved")
    with pytest.raises(AssertionError, match="step 2 of 3"):
        assert_derivation(working)
