"""Collecting the steps of a solution, and the lines and sentences that all solutions share."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import sympy

from exactbeta.derivation.build.written_prior import FEW, Prior, density, in_name, ranges, written
from exactbeta.derivation.render import decimal_of
from exactbeta.derivation.steps import Derivation, Step
from exactbeta.errors import Unprovable
from exactbeta.exact import Exact, conditions_of, theta
from exactbeta.exact.proof import claims_of, domain
from exactbeta.exact.unevaluated import Entry, divided, kernel, replaced
from exactbeta.measure import Likelihood, Measure
from exactbeta.model import COLUMNS, beta_name, data_name, family_of
from exactbeta.typeset import Notation, maths, phrase

LIKELIHOOD = sympy.Function("P(D|·)")
IN_A_SENTENCE = 60  # characters of a formula


class Writer:
    """A reason is a template for `Notation.words`, followed by its values. A step that would repeat is left out."""

    def __init__(self, notation: Notation, symbols: set[Any]) -> None:
        self.notation, self.words = notation, notation.words
        self.symbols = symbols  # the user's, which no name of ours may be taken for
        self.steps: list[Step] = []
        self.part = ""
        self._assumed: list[Any] = []
        self._stated = 0
        self._printed = cache(notation.plain)

    def finished(self, title: str, conclusion: str) -> Derivation:
        return Derivation(self.steps, title, phrase("So ", conclusion, "."), self.notation)

    @property
    def last(self) -> Any:
        return self.steps[-1].rhs

    # Steps

    def assume(self, relations: Iterable[Any]) -> None:
        """State these with the next definition, where they are not known already."""
        for relation in relations:
            with suppress(Unprovable):
                known = domain([], self._assumed)
                if not all(known.shows(*claim) for claim in claims_of(relation)):
                    self._assumed.append(relation)

    def define(self, name: Any, meaning: Any, *reason: Any, proportional: bool = False) -> None:
        where, self._stated = tuple(self._assumed[self._stated :]), len(self._assumed)
        self.steps.append(
            Step(name, meaning, self.words(*reason), True, where, proportional=proportional, part=self.part)
        )

    def claim(self, lhs: Any, rhs: Any, *reason: Any, proportional: bool = False) -> None:
        self.steps.append(Step(lhs, rhs, self.words(*reason), proportional=proportional, part=self.part))

    def then(self, rhs: Any, *reason: Any) -> None:
        """The last left side in its next form, if there is one. One that only prints alike replaces the last."""
        last = self.steps[-1]
        if rhs is None or rhs == last.rhs:
            return
        if self._printed(rhs) == self._printed(last.rhs):
            self.steps[-1] = last if last.given else replace(last, rhs=rhs)
        else:
            self.claim(last.lhs, rhs, *reason, proportional=last.proportional)

    def spell(self, prior: Prior) -> None:
        """End on a form that has none of the prior's named constants."""
        self.then(prior.spelled(self.last), "put in the constants")

    def bayes_table(self, index: Any, labels: Sequence[str], columns: Sequence[tuple[Any, Sequence[Any]]]) -> None:
        """A step for each column, from its name and its entries. One whose name is new defines it."""
        defined = {step.lhs for step in self.steps if step.given}
        for heading, (name, entries) in zip(COLUMNS, columns, strict=True):
            is_new = heading == COLUMNS[0] and name not in defined
            self.steps.append(Step(name, Entry(index, entries), heading, is_new, part=self.part, labels=tuple(labels)))

    # Shared lines

    def state(self, prior: Prior) -> None:
        """Define the density and the atoms."""
        self.assume(prior.ranges)
        for name, constant in prior.constants.items():
            self.define(name, constant, "the normalising constant" if name == prior.norm else "a component's weight")
        if len(prior.atoms) > 1:
            self.define(prior.point, prior.points, f"the {len(prior.atoms):,} points")
        if prior.atoms:
            reason = "their probabilities" if len(prior.atoms) > 1 else "the mass at this point"
            self.define(self.chance(prior), prior.probability(prior.masses, prior.point), reason)
        if prior.terms:
            self.define(prior.pdf, divided(prior.norm, density(prior.terms)), *self._density_reason(prior))

    def _density_reason(self, prior: Prior) -> tuple[Any, ...]:
        if any(term.divisor.has(sympy.betainc_regularized) for term in prior.terms[:FEW]):
            return ("$I$ is the regularised incomplete beta function",)
        if prior.is_beta:
            return "the {} density", self.name_of(prior.measure)
        return ("the density of the rest" if prior.atoms else "the density",)

    def assume_counts(self, data: Likelihood) -> None:
        self.assume(ranges(conditions_of(*data.counts)))

    def likelihood(self, data: Likelihood) -> None:
        self.assume_counts(data)
        self.define(LIKELIHOOD(theta), kernel(theta, *map(written, data.exponents)), "the flips are independent")

    def chance(self, prior: Prior, naming: str | None = None) -> Any:
        """The name of an atom's probability."""
        named = naming.format if naming else prior.named
        if len(prior.atoms) > 1:
            return sympy.Function(named(prior.letter))(prior.index)
        return sympy.Symbol(named(f"θ={in_name(prior.point, self.notation.plain)}"))

    def chance_at(self, prior: Prior, place: int) -> Any:
        """The name of the probability of one atom, counting from 0."""
        return replaced(self.chance(prior), {prior.index: sympy.Integer(place + 1)})

    # Words

    def spoken(self, number: Exact) -> str:
        return self.notation.maths(written(number))

    def data_name(self, data: Likelihood) -> str:
        return data_name(data, self.spoken, self.notation)

    def name_of(self, measure: Measure) -> str:
        """To go before "prior" or "distribution"."""
        family = family_of(measure)
        if family != "beta" or measure.slab is None:
            return "one-point" if family == "point" else family
        name = beta_name(measure.slab, self.notation)
        return name if measure.beta else phrase("truncated ", name)

    def result(self, name: Any, value: Any) -> str:
        """The name and the value, exact if that fits in a sentence, and as a decimal: P(D) = 5/84 ≈ 0.05952."""
        exact, decimal = self.notation.maths(value), decimal_of(value, self.notation)
        fits = len(exact) <= (IN_A_SENTENCE / 2 if decimal else IN_A_SENTENCE)
        if not (fits or decimal):
            return self.words("{} is as found above", name)
        forms = [maths(" = "), exact] * fits + ([maths(" ≈ "), decimal] if decimal else [])
        return phrase(self.notation.maths(name), *forms)
