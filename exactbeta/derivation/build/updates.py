"""From a prior and some flips to the evidence and the posterior."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy

from exactbeta.derivation.build.averages import Average
from exactbeta.derivation.build.writer import LIKELIHOOD, Writer
from exactbeta.derivation.build.written_prior import (
    FEW,
    Prior,
    WrittenSlab,
    are_apart,
    density,
    fresh,
    powers,
    short,
    term_of,
    written,
)
from exactbeta.derivation.check import checker
from exactbeta.derivation.steps import Derivation
from exactbeta.exact import ONE as UNIT
from exactbeta.exact import Exact, is_whole, theta
from exactbeta.exact.unevaluated import ONE, Entry, divided, kernel, over, replaced, times
from exactbeta.measure import Measure, Piece, Slab
from exactbeta.model import Inference, component_name, decimal
from exactbeta.typeset import joined, maths, phrase, scientific

EVIDENCE, POSTERIOR = sympy.Symbol("P(D)"), sympy.Function("P(·|D)")(theta)
SMALL_CONSTANT = 10**5  # a density's constant is worked out up to here; past it, B(a, b) says more
NAMED = 3  # the most components that a sentence lists


def solved(value: Exact, form: Any) -> Any:
    """The value as a fraction where it is a short one, and otherwise the form."""
    return form if (fraction := short(value)) is None else fraction


def posterior_in_words(writer: Writer, posterior: Measure) -> str:
    parts = posterior.live
    if len(parts) == 1 and (posterior.slab is None or posterior.slab.q == (1,)):
        name = component_name(parts[0][1], writer.notation)
        return phrase("the posterior is ", "all at " * (posterior.slab is None), name)
    is_nameable = all(slab.is_plain for _, slab in posterior.slabs) and not posterior.symbols
    if len(parts) > NAMED or not is_nameable:
        return f"the posterior has the {'density' if not posterior.atoms else 'probabilities'} above"
    weights, names = zip(*((m / posterior.norm, component_name(x, writer.notation)) for m, x in parts), strict=True)
    are_exact = all(is_whole(weight * 10**4) for weight in weights)
    shown = (maths(f"{weight:.4g}") if are_exact else scientific(decimal(weight)) for weight in weights)
    shares = [phrase(share, " on ", name) for share, name in zip(shown, names, strict=True)]
    return phrase("the posterior puts a weight of ", "" if are_exact else "about ", joined(shares))


class Update:
    """The steps of one inference."""

    def __init__(self, writer: Writer, result: Inference) -> None:
        self.writer, self.result, self.prior = writer, result, Prior(result.prior.measure, writer.symbols)
        self.posterior = result.posterior.measure
        self.exponents = [written(exponent) for exponent in result.data.exponents]
        self.is_numeric = not (result.prior.measure.symbols or any(x.is_symbolic for x in result.data.counts))
        self.index = fresh("jlmr", writer.symbols | {self.prior.index}, integer=True, positive=True)

    @property
    def title(self) -> str:
        prior, data = self.writer.name_of(self.prior.measure), self.writer.data_name(self.result.data)
        return phrase("The posterior from a ", prior, " prior, after ", data)

    @property
    def is_mixture(self) -> bool:
        """Whether it has a few components, whose new weights are the point of the exercise."""
        prior = self.prior
        is_piecewise = not prior.atoms and are_apart(prior.terms)
        return bool(prior.terms) and not is_piecewise and prior.is_plainly_weighted and len(prior.components) <= 2 * FEW

    def named(self, letters: str, prime: str = "") -> Any:
        """A quantity of the j-th component, by a letter that starts none of the user's names."""
        initials = {sympy.Symbol(symbol.name[:1]) for symbol in self.writer.symbols}
        return sympy.Function(f"{fresh(letters, initials)}{prime}_·")(self.index)

    def in_full(self) -> Derivation:
        writer, prior = self.writer, self.prior
        writer.part = "Prior"
        writer.state(prior)
        writer.part = "Likelihood"
        writer.likelihood(self.result.data)
        writer.part = "Evidence"
        average = Average(prior, *self.exponents)
        writer.define(EVIDENCE, average.definition(writer, LIKELIHOOD), "average the likelihood over the prior")
        average.write(writer, self.result.evidence if self.is_numeric else None)
        closed, is_fraction = average.closed(), writer.last.is_Rational
        found = writer.result(EVIDENCE, writer.last if is_fraction else prior.spelled(closed))
        evidence = writer.last if is_fraction and not prior.is_beta else closed
        if self.is_mixture:
            self._mixture(evidence)
        else:
            writer.part = "Posterior"
            if prior.atoms:
                self._atoms(evidence)
            if prior.terms:
                self._density(evidence)
        return writer.finished(self.title, phrase(posterior_in_words(writer, self.posterior), ", and ", found))

    def _atoms(self, evidence: Any) -> None:
        writer, prior = self.writer, self.prior
        chance, likelihood = writer.chance(prior), LIKELIHOOD(prior.point)
        writer.define(new := writer.chance(prior, "P({}|D)"), over(times(likelihood, chance), EVIDENCE), "Bayes' rule")
        if self.is_numeric and 1 < len(prior.atoms) <= checker.LISTED and not prior.terms:
            labels = [writer.words("$θ$"), *(writer.notation.maths(x) for x, _ in prior.atoms)]
            weights = [prior.spelled(prior.probability(mass, x)) for x, mass in prior.atoms]
            likelihoods = [powers(x, *self.exponents) for x, _ in prior.atoms]
            write_table(
                writer, prior.index, labels, (chance, likelihood, new), weights, likelihoods, prior.spelled(evidence)
            )
            return
        mass = prior.probability(prior.masses, prior.point) if len(prior.atoms) == 1 else chance
        divisor = evidence if evidence.is_Rational or len(prior.atoms) <= FEW else EVIDENCE
        writer.then(divided(divisor, powers(prior.point, *self.exponents), mass), "put them in")
        if self.is_numeric and len(prior.atoms) == 1:
            writer.then(short(self.posterior.pmf(Exact(prior.point))), "work it out")
        if not prior.terms:
            writer.spell(prior)

    def _bayes_rule(self) -> None:
        bayes = over(times(LIKELIHOOD(theta), self.prior.pdf), EVIDENCE)
        self.writer.define(POSTERIOR, bayes, "Bayes' rule, for the density" if self.prior.atoms else "Bayes' rule")

    def _density(self, evidence: Any) -> None:
        writer, prior = self.writer, self.prior
        self._bayes_rule()
        terms = [term.tilted(*self.exponents) for term in prior.terms]
        if len(terms) == 1 and not prior.atoms:
            if prior.is_beta and terms[0].divisor is not ONE:
                writer.then(divided(evidence, kernel(theta, *self.exponents), density(prior.terms)), "put them in")
            reason = "put them in" if prior.is_beta and terms[0].divisor is ONE else "add the exponents, and cancel"
            writer.then(density([replace(terms[0], weight=ONE, divisor=terms[0].area())]), reason)
        else:
            writer.then(divided(evidence, divided(prior.norm, density(terms))), "put in, and add the exponents")
        if self.is_numeric and len(terms) <= 2 * FEW:
            merged = [term_of(self.posterior, x, m / self.posterior.norm, merge=True) for m, x in self.posterior.slabs]
            if all(_has_a_small_constant(term) for term in merged):
                writer.then(density(merged), f"work out the constant{'s' * (len(merged) > 1)}")
        writer.spell(prior)

    def evidence_of(self, piece: Piece) -> Any:
        """The likelihood, averaged over one component."""
        return Average(Prior(Measure([(UNIT, piece)]), set()), *self.exponents).closed()

    def _mixture(self, evidence: Any) -> None:
        writer, index = self.writer, self.index
        old, likelihood, new = self.named("wvu"), self.named("LEm"), self.named("wvu", "'")
        weights = [written(mass) for mass, _ in self.prior.components]
        likelihoods = [self.evidence_of(piece) for _, piece in self.prior.components]
        writer.part = "New weights"
        if not self.is_numeric:
            writer.define(old, Entry(index, weights), "the prior weights")
        writer.define(likelihood, Entry(index, likelihoods), "each component's evidence")
        writer.define(new, over(times(old, likelihood), EVIDENCE), "Bayes' rule, with prior weights {}", old)
        if self.is_numeric:
            labels = ["component", *(component_name(piece, writer.notation) for _, piece in self.prior.components)]
            write_table(writer, index, labels, (old, likelihood, new), weights, likelihoods, evidence)
        writer.part = "Posterior"
        self._bayes_rule()
        updated = [
            (j, piece.tilted(*self.result.data.exponents)[1]) for j, (_, piece) in enumerate(self.prior.components, 1)
        ]
        terms = {j: term_of(self.posterior, piece, UNIT) for j, piece in updated if isinstance(piece, Slab)}

        def weighted(weight: Any) -> Any:
            return density([replace(term, weight=times(weight(j), term.weight)) for j, term in terms.items()])

        writer.then(weighted(lambda j: replaced(new, {index: sympy.Integer(j)})), "update each component")
        shares = [
            short(Exact(times(w, x)) / Exact(evidence)) if self.is_numeric else None
            for w, x in zip(weights, likelihoods, strict=True)
        ]
        if None not in shares:
            writer.then(weighted(lambda j: shares[j - 1]), "put in the weights")
        else:
            writer.then(
                divided(evidence, density([term.tilted(*self.exponents) for term in self.prior.terms])), "in full"
            )


def _has_a_small_constant(term: WrittenSlab) -> bool:
    return term.divisor is ONE and term.weight.is_Rational and max(term.weight.p, term.weight.q) < SMALL_CONSTANT


def write_table(
    writer: Writer,
    index: Any,
    labels: Sequence[str],
    names: Any,
    weights: list[Any],
    likelihoods: list[Any],
    evidence: Any,
) -> None:
    """The Bayes table. `names` are those of the prior, the likelihood and the posterior of one row."""
    old, likelihood, new = names
    likelihoods = [solved(Exact(x), x) for x in likelihoods]
    products = [solved(Exact(x := times(*pair)), x) for pair in zip(weights, likelihoods, strict=True)]
    total = Exact(evidence)
    shares = [solved(Exact(x) / total, divided(evidence, x)) for x in products]
    columns = (old, weights), (likelihood, likelihoods), (times(old, likelihood), products), (new, shares)
    writer.bayes_table(index, labels, columns)
