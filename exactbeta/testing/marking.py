"""Whether two answers are equal and, where they are not, what a marker would notice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import sympy

from exactbeta.derivation.check import OUT_OF_REACH, checker, judge_proportional
from exactbeta.errors import ExactBetaError, InvalidInput, NoClosedForm, TooLarge, Undecided
from exactbeta.exact import Exact, is_infinite, short_fraction, theta
from exactbeta.exact.unevaluated import ONE, is_theta, minus, parts, replaced, times, unified
from exactbeta.model import Distribution
from exactbeta.testing.answers import conditions, formula_of, read_answer
from exactbeta.testing.messages import grounds, value_at
from exactbeta.typeset import plain

Outcome = tuple[bool | None, str, str]
"""True, False, or None for undecided; the slip that was recognised; and the grounds."""
EQUAL: Outcome = True, "", ""


def equality_fault(actual: Any, expected: Any, up_to_constant: bool, where: Sequence[Any]) -> str | None:
    expected = read_answer(expected, "expected", actual, where)
    actual = read_answer(actual, "actual", expected, where)
    if up_to_constant and isinstance(expected, tuple):
        raise InvalidInput("up_to_constant is for a kernel or a density, and expected is a pair")
    if isinstance(actual, tuple) and isinstance(expected, tuple) and len(actual) == len(expected):
        faults = (equality_fault(*pair, up_to_constant, where) for pair in zip(actual, expected, strict=True))
        return next((f"in item {i} of {len(actual)}, {fault}" for i, fault in enumerate(faults, 1) if fault), None)
    try:
        equal, slip, detail = _compare(actual, expected, up_to_constant, [*where, *conditions(actual, expected)])
    except (Undecided, TooLarge, NoClosedForm) as error:
        equal, slip, detail = None, "", str(error)
    if equal:
        return None
    heading = "could not decide whether these are equal" if equal is None else "not equal"
    remark = f": the answer {slip}" if slip else ""
    return f"{heading}{remark}\n    actual: {_shown(actual)}\n  expected: {_shown(expected)}\n{detail}"


def _shown(answer: Any) -> str:
    if isinstance(answer, tuple):
        return f"({', '.join(map(_shown, answer))})"
    return plain(answer) if isinstance(answer, sympy.Expr) else str(answer)


def _compare(actual: Any, expected: Any, up_to_constant: bool, where: list[Any]) -> Outcome:
    sides = actual, expected
    if any(isinstance(side, tuple) for side in sides):
        return False, "", "they do not have the same number of items"
    distributions = [side for side in sides if isinstance(side, Distribution)]
    if len(distributions) == 2:
        return _compare_distributions(actual, expected, where)
    if any(distribution.measure.atoms.points for distribution in distributions):
        if distributions[0].measure.symbols and _narrows(where, actual, expected):
            return None, "", "the distribution has atoms, to which where= may or may not leave any mass"
        return False, "", "the distribution has atoms, which no density gives; for its continuous part pass .density"
    is_plain = not (distributions or up_to_constant)
    if is_plain and all(isinstance(side, Exact) and not side.is_symbolic for side in sides):
        return _compare_numbers(actual, expected)
    if is_plain and not all(map(_has_closed_form, sides)):
        return _refutation(actual, expected)
    return _compare_formulas(formula_of(actual), formula_of(expected), up_to_constant, where, not is_plain)


def _narrows(where: list[Any], *answers: Any) -> bool:
    """Whether the relations say more than the answers' own conditions do."""
    return not set(where) <= set(conditions(*answers))


def _has_closed_form(side: Any) -> bool:
    with suppress(NoClosedForm):
        return not (isinstance(side, Exact) and is_infinite(side)) and formula_of(side) is not None
    return False


def _refutation(actual: Any, expected: Any) -> Outcome:
    """For a value with no closed form. The engine's digits can show a difference, and prove no equality."""
    with suppress(InvalidInput, NoClosedForm):
        if (outcome := _compare_numbers(Exact(actual), Exact(expected)))[0] is False:
            return outcome
    return None, "", "one of them has no finite closed form; compare digits with assert_digits"


def _compare_numbers(actual: Exact, expected: Exact) -> Outcome:
    if actual == expected:
        return EQUAL
    slip = ""
    with suppress(ExactBetaError):
        slip = _slip(formula_of(actual), formula_of(expected), actual / expected, (), False)
    return False, slip, f"they differ by {actual - expected}"


def _compare_formulas(actual: Any, expected: Any, up_to_constant: bool, where: list[Any], almost: bool) -> Outcome:
    judge = judge_proportional if up_to_constant else checker.judge
    finding = judge(actual, expected, where, almost)
    if finding.verdict == "proved":
        return EQUAL
    slip = ""
    with suppress(*OUT_OF_REACH):
        for words, changed in _rewritings(actual, expected):
            slip = slip or words * (judge(changed, expected, where, almost).verdict == "proved")
        if finding.sides and not (slip or up_to_constant):
            left, right = (value_at(side, finding.point) for side in finding.sides)
            slip = _slip(actual, expected, left / right, where, almost)
    if finding.sides and up_to_constant:
        return False, slip, "their ratio is not a positive constant"
    return False if finding.sides else None, slip, grounds(finding, "actual", "expected")


def _rewritings(actual: Any, expected: Any) -> Iterator[tuple[str, Any]]:
    """The answer with a slip in its symbols undone."""
    actual, expected = unified(actual, expected)
    mine, theirs = actual.free_symbols - expected.free_symbols, expected.free_symbols - actual.free_symbols
    if len(mine) == len(theirs) == 1:
        (used,), (wanted,) = mine, theirs
        yield f"uses {plain(used)} where {plain(wanted)} was expected", replaced(actual, {used: wanted})
    for symbol in filter(is_theta, actual.free_symbols):
        yield "is right with θ and 1 − θ swapped", replaced(actual, {symbol: minus(ONE, symbol)})


def _slip(actual: Any, expected: Any, ratio: Exact, where: Sequence[Any], almost: bool) -> str:
    """A wrong value that is the right one in another role. `ratio` is theirs at one point."""
    claims = [("is 1 minus the expected value", minus(ONE, actual), expected)]
    claims.append(("is the reciprocal of the expected value", times(actual, expected), ONE))
    if (factor := short_fraction(ratio)) and min(abs(factor.p), factor.q) < 100:
        claims.append((f"is {factor} times the expected value", actual, times(factor, expected)))
    for words, lhs, rhs in claims:
        if checker.judge(lhs, rhs, where, almost).verdict == "proved":
            return words
    has_theta = any(part.is_Symbol and is_theta(part) for part in parts(expected))
    if has_theta and judge_proportional(actual, expected, where, True).verdict == "proved":
        return "is right apart from its constant"
    return ""


def _compare_distributions(actual: Distribution, expected: Distribution, where: list[Any]) -> Outcome:
    if actual == expected:
        return EQUAL
    slip = ""
    with suppress(ExactBetaError):
        slip = "is right with θ and 1 − θ swapped" * (Distribution(actual.measure.mirrored) == expected)
    for name, question in (("pdf", Distribution.pdf), ("pmf", Distribution.pmf)):
        with suppress(ExactBetaError):
            answers = [question(each, theta) for each in (actual, expected)]
            finding = checker.judge(formula_of(answers[0]), formula_of(answers[1]), [*where, *conditions(*answers)])
            if finding.verdict == "refuted":
                return False, slip, grounds(finding, f"the actual {name}", "the expected one")
    if _narrows(where, actual, expected):
        return None, slip, "they differ at some values, which where= may or may not leave out"
    return False, slip, f"their means are {actual.mean()} and {expected.mean()}"
