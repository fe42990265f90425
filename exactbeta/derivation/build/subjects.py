"""`derive`: read what is asked for, and pick the solution."""

import reprlib
from collections.abc import Callable
from typing import Any

import sympy

from exactbeta.compare import Comparison
from exactbeta.derivation.build import exceedance, indirect, models, modes, summaries
from exactbeta.derivation.build.proportions import in_brief
from exactbeta.derivation.build.updates import Update
from exactbeta.derivation.build.writer import Writer
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, canonical, free_symbols, read
from exactbeta.exact.unevaluated import parts
from exactbeta.measure import Measure
from exactbeta.model import Distribution, Inference, Predictive, arguments, checked, notation_for

# Each takes a writer, the subject and `at`. The first is the default, except for a distribution.
Builders = dict[str, Callable[[Writer, Any, Any], Derivation]]
_OF_DISTRIBUTION: Builders = {
    "mean": lambda writer, subject, at: summaries.mean(writer, subject),
    "var": lambda writer, subject, at: summaries.variance(writer, subject),
    "mode": lambda writer, subject, at: modes.mode(writer, subject),
    "cdf": lambda writer, subject, at: summaries.tail(writer, subject, at, is_upper=False),
    "sf": lambda writer, subject, at: summaries.tail(writer, subject, at, is_upper=True),
}
_BUILDERS: dict[type, Builders] = {
    Inference: {"posterior": lambda writer, subject, at: _posterior(writer, subject), **_OF_DISTRIBUTION},
    Distribution: _OF_DISTRIBUTION,
    Predictive: {"pmf": summaries.prediction},
    Comparison: {
        "bayes_factor": lambda writer, subject, at: models.bayes_factor(writer, subject),
        "probabilities": lambda writer, subject, at: models.probabilities(writer, subject),
    },
    tuple: {"prob_greater": lambda writer, subject, at: exceedance.greater(writer, subject)},
}
_AT_A_POINT = "cdf", "sf", "pmf"
_OUR_LETTERS = "B", "D", "I", "K", "P", "X", "Y", "d", "Γ"


def derive(
    subject: Any, quantity: str | None = None, *, at: Any = None, brief: bool = False, symbol: Any = "θ"
) -> Derivation:
    """A worked solution, whose steps can be checked and rendered.

    - An `Inference` gives the evidence and the posterior, or with `brief` the short argument by proportion.
    - A `Distribution`, or an inference's posterior, gives its "mean", "var" or "mode", or "cdf" or "sf" `at` a point.
    - A `Predictive` gives the probability of k heads, or of the count `at`.
    - A `Comparison` gives the "bayes_factor" of its first model over its second, or the models' "probabilities".
    - A pair of distributions gives "prob_greater".

    `symbol` is printed in place of θ.

    >>> import exactbeta as eb
    >>> worked = derive(eb.infer(eb.beta(3, 3), heads=1, tails=3))
    >>> set(worked.check()) == {"given", "proved"}
    True
    >>> worked.steps[-1].rhs
    504*theta**3*(1 - theta)**5
    """
    if isinstance(subject, list | tuple) and len(subject) == 2:
        arms = (each.posterior if isinstance(each, Inference) else each for each in subject)
        subject = tuple(checked(each, f"subject[{i}]") for i, each in enumerate(arms))
    elif not isinstance(subject, Inference | Distribution | Predictive | Comparison):
        raise InvalidInput(
            f"subject={reprlib.repr(subject)} has no derivation; pass the result of infer() or compare_models(), "
            "a Distribution, its predictive(n), or a pair of them"
        )
    builders = next(table for kind, table in _BUILDERS.items() if isinstance(subject, kind))
    quantity = _read_quantity(quantity, builders)
    if at is not None and quantity not in _AT_A_POINT:
        raise InvalidInput(f"at={reprlib.repr(at)} is for a tail or a predictive, not for {quantity!r}; leave it out")
    if at is None and quantity in ("cdf", "sf"):
        raise InvalidInput(f"{quantity!r} needs a point; give one such as at=0.5")
    if brief and quantity != "posterior":
        raise InvalidInput(f"brief=True is for the posterior of an inference, not for {quantity!r}; leave it out")
    letter, numbers = arguments.symbol_name(symbol), [] if at is None else [read(at, "at")]
    measures, counts = _ingredients(subject)
    indirect.check_writable(subject, measures, is_posterior=quantity == "posterior")
    symbols = free_symbols([*counts, *numbers, *(x for measure in measures for x in measure.numbers())])
    if letter in _OUR_LETTERS or canonical(letter) in {canonical(each.name) for each in symbols}:
        raise _clash(letter)
    writer = Writer(
        notation_for(*measures, others=[*numbers, *indirect.rates(subject)], symbol=letter),
        symbols | {sympy.Symbol(letter)},
    )
    worked = _in_brief(writer, subject) if brief else builders[quantity](writer, subject, at)
    if letter == "π" and sympy.pi in parts(*(step.rhs for step in worked)):
        raise _clash(letter)
    return worked


def _posterior(writer: Writer, result: Inference) -> Derivation:
    return (indirect.IndirectUpdate if result.data.record else Update)(writer, result).in_full()


def _in_brief(writer: Writer, result: Inference) -> Derivation:
    if result.data.record:
        return indirect.IndirectUpdate(writer, result).in_brief()
    return in_brief(Update(writer, result))


def _clash(letter: str) -> InvalidInput:
    return InvalidInput(f"symbol={letter!r} already stands for something else in this solution; choose another letter")


def _read_quantity(quantity: Any, builders: Builders) -> Any:
    if quantity is None and builders is not _OF_DISTRIBUTION:
        return next(iter(builders))
    name = quantity.strip().casefold() if isinstance(quantity, str) else ""
    if name not in builders:
        known = ", ".join(map(repr, builders))
        raise InvalidInput(f"quantity={reprlib.repr(quantity)} can't be derived for this subject; ask for {known}")
    return name


def _ingredients(subject: Any) -> tuple[list[Measure], list[Exact]]:
    """The distributions and the other numbers that a subject is made of."""
    match subject:
        case Inference():
            return [subject.prior.measure], subject.data.numbers()
        case Comparison():
            return [x.measure for x in subject.models.values()], [*subject.data.numbers(), *subject.weights.values()]
        case Predictive():
            return [subject.measure], [subject.flips]
    return [each.measure for each in (subject if isinstance(subject, tuple) else [subject])], []
