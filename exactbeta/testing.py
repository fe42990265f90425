"""Assertions for pytest, or any other runner: mark an answer, or hold your own code to an exact value.

Each raises `AssertionError` at the caller's line. What can be neither proved nor refuted fails too, and says so.
"""

import math
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import sympy

from exactbeta.derivation import Derivation, checker, render, signs
from exactbeta.derivation.definitions import unified
from exactbeta.derivation.expressions import integral
from exactbeta.derivation.layout import plain
from exactbeta.errors import ExactBetaError, InvalidInput, NoClosedForm, TooLarge, Undecided
from exactbeta.exact import Exact, read, read_count, theta, values
from exactbeta.exact.number import wrap
from exactbeta.exact.proofs.trees import contains, replaced, rewritten
from exactbeta.exact.rounding import from_decimal
from exactbeta.exact.tools import binary, closed_form, is_infinite
from exactbeta.model.distribution import Distribution

__all__ = ["assert_density", "assert_derivation", "assert_digits", "assert_equal"]
__unittest = True  # unittest leaves this module's frames out of a traceback, as pytest does for __tracebackhide__

_UNDECIDED = "found neither a proof nor a counterexample"
_UNEVALUATED = sympy.Integral, sympy.Derivative, sympy.Sum, sympy.Product, sympy.Subs


def assert_equal(actual: Any, expected: Any) -> None:
    """Prove two numbers, formulas or distributions equal, however they are written.

    >>> import exactbeta as eb
    >>> z, N = sympy.symbols("z N")
    >>> evidence = eb.infer(eb.beta(1, 1), heads=z, trials=N).evidence
    >>> assert_equal(evidence, 1 / ((N + 1) * sympy.binomial(N, z)))
    >>> assert_equal(eb.beta(2, 3).mean(), "1/2")
    Traceback (most recent call last):
    AssertionError: not equal
        actual: 2/5
      expected: 1/2
    they differ by -1/10
    """
    __tracebackhide__ = True
    if isinstance(actual, Distribution) or isinstance(expected, Distribution):
        sides, (equal, detail) = (actual, expected), _compare_distributions(actual, expected)
    else:
        sides = _side(actual, "actual"), _side(expected, "expected")
        ours = [answer.expr for answer in (actual, expected) if isinstance(answer, Exact) and answer.is_symbolic]
        equal, detail = _compare(*_in_range(sides, ours))
    if not equal:
        heading = "could not decide whether these are equal" if equal is None else "not equal"
        raise AssertionError(f"{heading}\n    actual: {_shown(sides[0])}\n  expected: {_shown(sides[1])}\n{detail}")


def assert_digits(actual: Any, exact: Any, digits: int) -> None:
    """Check that a float, `Decimal` or mpmath value has this many significant digits right.

    That is |actual - exact| ≤ 5 × 10^-digits × |exact|, which a correctly rounded value meets. There is no absolute
    tolerance, so 0.0 has no digits of a tiny number.

    >>> assert_digits(0.0595238, "5/84", 6)
    >>> assert_digits(0.0595, "5/84", 6)
    Traceback (most recent call last):
    AssertionError: 4 digits are right, not 6
      actual: 0.0595
       exact: 0.05952380952
    the relative error is 4.0e-04
    """
    __tracebackhide__ = True
    digits, truth, value = read_count(digits, "digits", least=1), read(exact, "exact"), _as_held(actual)
    if truth.is_symbolic or (value is not None and value.is_symbolic):
        raise NoClosedForm(f"exact={truth} and actual={value} must be numbers; put them in with .subs(...)")
    right, remark = 0, "only the same value has any digits of 0 or of infinity" if value is not None else "it is NaN"
    if value is not None and not (is_infinite(value) or is_infinite(truth) or truth == 0):
        error, tolerance = value / truth - 1, 5 * Exact(10) ** -digits
        if -tolerance <= error <= tolerance:
            return
        error = abs(error)
        right = max(0, min(digits - 1, math.floor(float((5 / error).log()) / math.log(10) + 1e-12)))
        remark = f"the relative error is {error:.1e}"
    elif value is not None and value == truth:
        return
    shown = actual if isinstance(actual, float | Decimal | str) or value is None else _digits(value, digits)
    raise AssertionError(
        f"{right} {'digit is' if right == 1 else 'digits are'} right, not {digits}\n  actual: {shown}\n"
        f"   exact: {_digits(truth, digits)}\n{remark}"
    )


def assert_density(expr: Any) -> None:
    """Prove that a formula in θ is not negative on [0, 1], and has integral 1 there.

    A formula with no θ is taken as a function of its only symbol, or else of x, p or t.

    >>> assert_density(6 * theta * (1 - theta))
    >>> assert_density(theta * (1 - theta))
    Traceback (most recent call last):
    AssertionError: θ (1 - θ) is not a density: its integral over [0, 1] is 1/6, not 1
    """
    __tracebackhide__ = True
    formula = _formula(_side(expr.density if isinstance(expr, Distribution) else expr, "expr"))
    symbols = formula.free_symbols
    name = next((name for name in (theta.name, "x", "p", "t") if name in map(str, symbols)), None)
    variables = [symbol for symbol in symbols if symbol.name == name or len(symbols) == 1]
    formula = replaced(formula, dict.fromkeys(variables, theta))
    doubts, area = signs.doubts(formula), checker.judge(integral(*_in_range((formula,), [formula])), sympy.S.One)
    if area.verdict == "proved" and not doubts:
        return  # it keeps one sign, which is that of its integral
    if (point := signs.negative_at(formula, doubts)) is not None:
        value = _value_at(formula, point)
        raise AssertionError(f"{plain(formula)} is not a density: it is negative, {value}, at {_point(point)}")
    if area.verdict == "refuted":
        where = f" at {_point(area.point)}" if area.point else ""
        value = _value_at(area.sides[0], area.point)
        raise AssertionError(f"{plain(formula)} is not a density: its integral over [0, 1] is {value}{where}, not 1")
    claim = "is nowhere negative" if area.verdict == "proved" else "has integral 1 (it may not converge)"
    raise AssertionError(f"could not decide whether {plain(formula)} {claim}: {_UNDECIDED}")


def assert_derivation(derivation: Derivation) -> None:
    """Check that every step is given or proved, and name the first that is not.

    >>> import exactbeta as eb
    >>> assert_derivation(eb.derive(eb.beta(2, 3), "var"))
    >>> assert_derivation(eb.Derivation([eb.Step(sympy.beta(2, 3, evaluate=False), "1/6", "A guess.")]))
    Traceback (most recent call last):
    AssertionError: step 1 of 1 is refuted: A guess.
      B(2, 3) = 1/6
    the left side is 1/12 and the right side is 1/6
    """
    __tracebackhide__ = True
    if not isinstance(derivation, Derivation):
        raise InvalidInput(f"derivation={reprlib.repr(derivation)} is not a Derivation; pass Derivation([Step(...)])")
    for i, (step, finding) in enumerate(zip(derivation.steps, checker.findings(derivation.steps), strict=True), 1):
        if finding.verdict in ("refuted", "undecided"):
            detail = _evidence(finding, "the left side", "the right side")
            note = "\nit is marked as given, but does not define a new name" * bool(step.given)
            raise AssertionError(
                f"step {i} of {len(derivation)} is {finding.verdict}: {step.reason}\n"
                f"  {render.equation(step)}\n{'could not decide: ' * (not finding.sides)}{detail}{note}"
            )


def _side(number: Any, name: str) -> Any:
    """An `Exact` for a number, and a sympy expression for anything that the checker must read."""
    if isinstance(number, sympy.Poly):
        number = number.as_expr()
    if isinstance(number, sympy.Expr) and (number.free_symbols or contains(number, *_UNEVALUATED)):
        return rewritten(unified(number)[0], lambda part: Exact(part).expr if part.is_Float else part)
    value = read(number, name)
    return value.expr if value.is_symbolic else value


def _in_range(sides: tuple[Any, ...], ours: list[Any]) -> list[Any]:
    """A symbol with no assumptions in one of our formulas is a shape, count, weight or point, so is not negative."""
    formulas: list[Any] = [side for side in sides if isinstance(side, sympy.Expr)]
    stated = {symbol.name for side in formulas for symbol in side.free_symbols if len(symbol.assumptions0) > 1}
    names = {symbol.name for formula in ours for symbol in formula.free_symbols} - stated
    ranged = {sympy.Symbol(name): sympy.Symbol(name, nonnegative=True) for name in names}
    return [rewritten(side, lambda x: ranged.get(x, x)) if isinstance(side, sympy.Expr) else side for side in sides]


def _formula(side: Any) -> Any:
    return closed_form(side) if isinstance(side, Exact) else side


def _shown(side: Any) -> str:
    return plain(side) if isinstance(side, sympy.Expr) else str(side)


def _compare(actual: Any, expected: Any) -> tuple[bool | None, str]:
    """True, False, or None for undecided; and why."""
    try:
        if isinstance(actual, Exact) and isinstance(expected, Exact):
            if actual == expected:
                return True, ""
            return False, f"they differ by {actual - expected}"
        finding = checker.judge(_formula(actual), _formula(expected))
    except (Undecided, TooLarge, NoClosedForm) as error:
        return None, str(error)
    return {"proved": True, "refuted": False}.get(finding.verdict), _evidence(finding, "actual", "expected")


def _compare_distributions(actual: Any, expected: Any) -> tuple[bool | None, str]:
    if not (isinstance(actual, Distribution) and isinstance(expected, Distribution)):
        return False, "only one of them is a distribution; to compare it with a formula, pass its .density"
    try:
        if actual == expected:
            return True, ""
    except (Undecided, TooLarge, NoClosedForm) as error:
        return None, str(error)
    for name, question in (("pdf", Distribution.pdf), ("pmf", Distribution.pmf)):
        with suppress(ExactBetaError):
            finding = checker.judge(*(_formula(question(each, theta)) for each in (actual, expected)))
            if finding.verdict == "refuted":
                return False, _evidence(finding, f"the actual {name}", "the expected one")
    return False, f"their means are {actual.mean()} and {expected.mean()}"


def _evidence(finding: checker.Finding, first: str, second: str) -> str:
    if not finding.sides:
        return _UNDECIDED
    left, right = (_value_at(side, finding.point) for side in finding.sides)
    where = f"at {_point(finding.point)}, " if finding.point else ""
    gap = f"; they differ by {left - right}" if "≈" in f"{left}{right}" else ""
    return f"{where}{first} is {left} and {second} is {right}{gap}"


def _value_at(formula: Any, point: Any) -> Exact:
    return wrap(values.evaluate(formula, point))


def _point(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def _as_held(actual: Any) -> Exact | None:
    """The very value that the caller holds, not the short decimal that a float may stand for; None for NaN."""
    if isinstance(actual, np.ndarray) and actual.ndim == 0:
        actual = actual[()]
    if isinstance(actual, Decimal):
        return None if actual.is_nan() else wrap(from_decimal(actual)) if actual.is_finite() else Exact(actual)
    if isinstance(actual, float | np.floating):
        return None if np.isnan(actual) else Exact(actual) if np.isinf(actual) else binary(actual)
    if actual is sympy.nan or (hasattr(actual, "_mpf_") and actual != actual):
        return None
    if hasattr(actual, "_mpf_") and actual._mpf_[1]:
        return binary(actual)
    return read(actual, "actual")


def _digits(value: Exact, digits: int) -> str:
    return f"{value:.{min(digits, 100) + 4}g}"
