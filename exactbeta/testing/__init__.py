"""Assertions for pytest, or any other runner: mark an answer, or hold your own code to an exact value.

Each raises `AssertionError` at the caller's line. What can be neither proved nor refuted fails too, and says so.
"""

import reprlib
from typing import Any

from exactbeta.derivation import Derivation, equation
from exactbeta.derivation.check import checker, read_relations
from exactbeta.errors import InvalidInput
from exactbeta.exact.unevaluated import is_theta
from exactbeta.testing.answers import is_in_theta, read_answer
from exactbeta.testing.densities import density_fault
from exactbeta.testing.digits import digits_fault
from exactbeta.testing.marking import equality_fault
from exactbeta.testing.messages import grounds

__all__ = ["assert_density", "assert_derivation", "assert_digits", "assert_equal"]
__unittest = True  # unittest leaves this module's frames out of a traceback, as pytest does for __tracebackhide__


def assert_equal(actual: Any, expected: Any, *, up_to_constant: bool = False, where: Any = ()) -> None:
    """Prove two numbers, formulas, distributions or pairs equal, however they are written.

    Either may be text, Unicode or LaTeX. With `up_to_constant`, any positive multiple passes that does not depend
    on θ; where there is no θ, the only symbol takes its place. `where` lists
    sympy relations that may be assumed, such as `[a > 1]`.

    >>> import exactbeta as eb
    >>> import sympy
    >>> z, N = sympy.symbols("z N")
    >>> assert_equal("z! (N - z)!/(N + 1)!", eb.infer(eb.beta(1, 1), heads=z, trials=N).evidence)
    >>> assert_equal("θ³ (1 − θ)⁵", eb.beta(4, 6), up_to_constant=True)
    >>> assert_equal("3/5", eb.beta(2, 3).mean())
    Traceback (most recent call last):
    AssertionError: not equal: the answer is 1 minus the expected value
        actual: 3/5
      expected: 2/5
    they differ by 1/5
    """
    __tracebackhide__ = True
    if fault := equality_fault(actual, expected, up_to_constant, read_relations(where)):
        raise AssertionError(fault)


def assert_digits(actual: Any, exact: Any, digits: int) -> None:
    """Check that a float, `Decimal` or mpmath value has this many significant digits right.

    It must be within half a unit of the last of those digits of `exact`, as a correctly rounded value is. There is no
    absolute tolerance, so 0.0 has no digits of a tiny number.

    >>> assert_digits(0.0595238, "5/84", 6)
    >>> assert_digits(0.0595, "5/84", 6)
    Traceback (most recent call last):
    AssertionError: 3 digits are right, not 6
      actual: 0.0595
       exact: 0.05952380952
    the relative error is 4.0e-04
    """
    __tracebackhide__ = True
    if fault := digits_fault(actual, exact, digits):
        raise AssertionError(fault)


def assert_density(expr: Any, *, where: Any = ()) -> None:
    """Prove that a formula in θ is not negative on [0, 1], and has integral 1 there.

    A formula with no θ is taken as a function of its only symbol, or else of x, p or t.

    >>> from exactbeta import theta
    >>> assert_density(6 * theta * (1 - theta))
    >>> assert_density("θ (1 - θ)")
    Traceback (most recent call last):
    AssertionError: θ (1 - θ) is not a density: its integral over [0, 1] is 1/6, not 1
    """
    __tracebackhide__ = True
    if fault := density_fault(expr, read_relations(where)):
        raise AssertionError(fault)


def assert_derivation(derivation: Derivation, *, ends_on: Any = None, where: Any = ()) -> None:
    """Check that every step is given or proved and that some step is proved, and name the first that is not.

    With `ends_on`, the last step must be proved, and its right side must be equal to that result; or, if
    the step is a proportion, be proportional to it. The derivation's own names and relations don't apply to the result;
    `where` lists any that may be assumed for it.

    >>> import exactbeta as eb
    >>> import sympy
    >>> assert_derivation(eb.derive(eb.beta(2, 3), "var"), ends_on="1/25")
    >>> assert_derivation(eb.Derivation([eb.Step(sympy.beta(2, 3, evaluate=False), "1/6", "A guess.")]))
    Traceback (most recent call last):
    AssertionError: step 1 of 1 is refuted: A guess.
      B(2, 3) = 1/6
    the left side is 1/12 and the right side is 1/6
    """
    __tracebackhide__ = True
    if not isinstance(derivation, Derivation):
        raise InvalidInput(f"derivation={reprlib.repr(derivation)} is not a Derivation; pass Derivation([Step(...)])")
    verdicts = []
    for i, (step, finding) in enumerate(zip(derivation.steps, checker.findings(derivation.steps), strict=True), 1):
        verdicts.append(finding.verdict)
        if finding.verdict in ("refuted", "undecided"):
            detail = grounds(finding, "the left side", "the right side")
            detail = "their ratio is not a positive constant" if step.proportional and finding.sides else detail
            note = "\nit is marked as given, but does not define a new name" * bool(step.given)
            raise AssertionError(
                f"step {i} of {len(derivation)} is {finding.verdict}: {step.reason}\n"
                f"  {equation(step)}\n{'could not decide: ' * (not finding.sides)}{detail}{note}"
            )
    if "proved" not in verdicts:
        raise AssertionError("the derivation proves nothing: it needs a step that is not a definition")
    if ends_on is None:
        return
    last = derivation.steps[-1]
    if verdicts[-1] != "proved" or any(step.given and step.lhs == last.rhs for step in derivation):
        raise AssertionError("the derivation ends on a definition, so it does not reach a result")
    if last.proportional:
        is_throughout = is_theta(checker.variable_of(last.lhs)) and not any(map(is_in_theta, last.where))
        if not (is_throughout and is_in_theta(read_answer(ends_on, "ends_on"))):
            raise AssertionError("the derivation ends on a proportion, which settles a kernel in θ and not a value")
    result = checker.spelled_out(derivation.steps, last.rhs)
    if fault := equality_fault(result, ends_on, last.proportional, read_relations(where)):
        raise AssertionError(f"the derivation does not end on the result: {fault}")
