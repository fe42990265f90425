"""Bayes factors, model comparison and the ROPE rule."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from exactbeta.errors import ExactBetaError, ImpossibleData, InvalidInput
from exactbeta.exact import (
    INFINITY,
    ONE,
    ZERO,
    Exact,
    Kind,
    conditions_of,
    given,
    is_infinite,
    is_zero,
    read_digits,
    required,
    requiring,
    total,
)
from exactbeta.lazy import lazy
from exactbeta.measure import Likelihood, normalised
from exactbeta.model import (
    Collection,
    Distribution,
    Inference,
    Quantity,
    arguments,
    book_name,
    brief,
    checked,
    data_name,
    decimal,
    mixture,
    read_data,
)
from exactbeta.typeset import Table, Tabulated, cell, maths, phrase


def _evidence(prior: Distribution, data: Likelihood) -> Exact:
    """P(D | prior), which is 0 for a prior that rules out the data."""
    evidence = Inference(prior, data).evidence if prior.measure.allows(data) else ZERO
    return given(evidence, prior.measure.conditions | conditions_of(*data.numbers()))


def _factor(first: Exact, second: Exact) -> Exact:
    if is_zero(first) and is_zero(second):
        raise ImpossibleData("both hypotheses give the data probability 0, so they can't be compared")
    if is_zero(second):
        return given(INFINITY, conditions_of(requiring(first, "possible", "P(D)"), second))
    return first / second


def favoured(first: Any, second: Any, factor: Exact, digits: int = 4) -> str:
    """Which of two models wins, in words, from the Bayes factor of the first over the second."""
    with suppress(ExactBetaError):
        if not factor.is_symbolic and factor == 1:
            return "the data favour neither model"
        if not factor.is_symbolic:
            winner, loser = (first, second) if factor > 1 else (second, first)
            if is_zero(factor) or is_infinite(factor):
                return f"the data rule out “{loser}”"
            margin = maths(decimal(factor if factor > 1 else 1 / factor, digits))
            return phrase(f"the data favour “{winner}” over “{loser}”, by a factor of ", margin)
    return f"the data favour “{first}” over “{second}” where the factor is above 1"


def bayes_factor(
    prior_1: Distribution,
    prior_0: Distribution,
    flips: Any = None,
    *,
    heads: Any = None,
    tails: Any = None,
    trials: Any = None,
    success: Any = None,
    **how: Unpack[Collection],
) -> Exact:
    """P(D | prior_1) / P(D | prior_0): the first over the second, not on a log scale. Above 1 favours `prior_1`.

    The data, and `how` they were collected, are as for `infer`.

    >>> from exactbeta import beta, point
    >>> bayes_factor(beta(1, 1), point("1/2"), heads=9, tails=1)
    512/55
    """
    priors = checked(prior_1, "prior_1"), checked(prior_0, "prior_0")
    data = read_data(flips, heads, tails, trials, success, how)
    return _factor(*(_evidence(prior, data) for prior in priors))


@dataclass(frozen=True, repr=False)
class Comparison(Tabulated):
    """Several hypotheses weighed against the same data. `compare_models` builds it."""

    entries: tuple[tuple[Hashable, Exact, Distribution], ...]  # name, prior probability, prior
    data: Likelihood

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparison, (self.entries, self.data)

    def _by_name(self, values: Iterable[Any]) -> dict[Any, Any]:
        return {name: value for (name, _, _), value in zip(self.entries, values, strict=True)}

    @lazy
    def _evidences(self) -> list[Exact]:
        return [_evidence(prior, self.data) for _, _, prior in self.entries]

    @lazy
    def _probabilities(self) -> list[Exact]:
        joint = [weight * evidence for (_, weight, _), evidence in zip(self.entries, self._evidences, strict=True)]
        return _shares(joint, "possible", "P(D)")

    @property
    def models(self) -> dict[Any, Distribution]:
        """Each model's prior for θ, by name."""
        return self._by_name(prior for _, _, prior in self.entries)

    @property
    def weights(self) -> dict[Any, Exact]:
        """P(model), by name."""
        return self._by_name(weight for _, weight, _ in self.entries)

    @property
    def evidence(self) -> dict[Any, Exact]:
        """P(D | model), by name."""
        return self._by_name(self._evidences)

    @property
    def probabilities(self) -> dict[Any, Exact]:
        """P(model | D), by name."""
        return self._by_name(self._probabilities)

    @lazy
    def posterior(self) -> Distribution:
        """The posterior for θ, averaged over the models."""
        return Inference(mixture([entry[1:] for entry in self.entries]), self.data).posterior

    def table(self, digits: Any = 4) -> Table:
        """A `Table` of the models. Each Bayes factor is that of the first model over the row's, as `derive` has it."""
        places, first, evidences = read_digits(digits), self.entries[0][0], self._evidences
        factors = [None if is_zero(x) and is_zero(evidences[0]) else _factor(evidences[0], x) for x in evidences]
        numbers = zip(self.weights.values(), evidences, factors, self._probabilities, strict=True)
        rows = (
            (str(name), book_name(prior.measure), *(cell("-") if x is None else brief(x, places) for x in row))
            for (name, _, prior), row in zip(self.entries, numbers, strict=True)
        )
        weight, evidence, probability = map(maths, ("P(model)", "P(D|model)", "P(model|D)"))
        header = "model", phrase("prior for ", maths("θ")), weight, evidence, f"BF, {first} over it", probability
        note = f"BF is the Bayes factor of “{first}” over the row's model; above 1, the data favour “{first}”."
        notes = [note]
        if len(factors) == 2 and factors[1] is not None:
            notes.append(phrase("Here ", favoured(first, self.entries[1][0], factors[1], places), "."))
        title = phrase("Models compared on ", data_name(self.data))
        return Table(title, header, tuple(rows), tuple(notes), tuple(self.models))


def compare_models(
    models: Mapping[Any, Distribution],
    flips: Any = None,
    *,
    heads: Any = None,
    tails: Any = None,
    trials: Any = None,
    weights: Any = None,
    success: Any = None,
    **how: Unpack[Collection],
) -> Comparison:
    """Weigh {name: prior} against the data: P(model | D) ∝ P(model) P(D | model).

    `weights` are the prior probabilities of the models, by name or in order; they are equal by default.
    The data, and `how` they were collected, are as for `infer`.

    >>> from exactbeta import beta, point
    >>> compare_models({"fair": point("1/2"), "unknown": beta(1, 1)}, heads=9, tails=1).probabilities
    {'fair': 55/567, 'unknown': 512/567}
    """
    if not isinstance(models, Mapping) or not models:
        raise InvalidInput(
            f'models must be like {{"fair": point(0.5), "unknown": beta(1, 1)}}, not {reprlib.repr(models)}'
        )
    priors = [checked(prior, f"models[{name!r}]") for name, prior in models.items()]
    shares, data = _read_weights(weights, list(models)), read_data(flips, heads, tails, trials, success, how)
    if not any(not is_zero(share) and prior.measure.allows(data) for share, prior in zip(shares, priors, strict=True)):
        raise ImpossibleData("every model with a positive weight gives the data probability 0")
    return Comparison(tuple(zip(models, shares, priors, strict=True)), data)


def _read_weights(weights: Any, names: list[Any]) -> list[Exact]:
    if weights is None:
        return normalised([ONE] * len(names))
    if hasattr(weights, "keys"):
        if set(weights.keys()) != set(names):
            raise InvalidInput(f"weights has the names {list(weights.keys())}, and the models are {names}")
        weights = [weights[name] for name in names]
    listed = list(weights) if isinstance(weights, Iterable) and not isinstance(weights, str | Set) else []
    if len(listed) != len(names):
        raise InvalidInput(f"weights={reprlib.repr(weights)} must give one weight for each of the {len(names)} models")
    shares = [arguments.weight(weight, f"weights[{name!r}]") for name, weight in zip(names, listed, strict=True)]
    if all(map(is_zero, shares)):
        raise InvalidInput("every weight is zero; at least one must be positive")
    return _shares(shares, "positive", "the sum of the weights")


def _shares(masses: list[Exact], kind: Kind, name: str) -> list[Exact]:
    """The masses as probabilities, each on the conditions of all."""
    needs = conditions_of(*masses)
    if needs:
        needs |= required(total(masses), kind, name)
    return [given(share, needs) for share in normalised(masses)]


def rope_decision(
    distribution: Quantity, lo: Any, hi: Any, mass: Any = 0.95
) -> Literal["accept", "reject", "undecided"]:
    """Kruschke's rule for a null value whose region of practical equivalence is lo ≤ θ ≤ hi.

    The null is accepted if the highest-density region lies wholly inside that region, and rejected if wholly outside.
    In place of θ it takes any quantity: a difference, a ratio, an odds ratio, a predictive or a transform.

    >>> from exactbeta import beta
    >>> rope_decision(beta(326, 176), 0.45, 0.55), rope_decision(beta(491, 511), 0.45, 0.55)
    ('reject', 'accept')
    """
    quantity = distribution if isinstance(distribution, Quantity) else checked(distribution, "distribution")
    start, stop = (arguments.overlapping if isinstance(quantity, Distribution) else arguments.interval)(lo, hi)
    region = quantity.hdr(mass)
    if start <= region[0][0] and region[-1][1] <= stop:
        return "accept"
    return "reject" if all(right < start or stop < left for left, right in region) else "undecided"
