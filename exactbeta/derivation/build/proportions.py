"""The short argument: the posterior is proportional to the likelihood times the prior."""

from dataclasses import replace
from typing import Any

from exactbeta.derivation.build.updates import POSTERIOR, Update, posterior_in_words, solved
from exactbeta.derivation.build.writer import LIKELIHOOD
from exactbeta.derivation.build.written_prior import FEW, Prior, WrittenSlab, density, powers, written
from exactbeta.derivation.steps import Derivation
from exactbeta.exact import ONE as UNIT
from exactbeta.exact import Exact, theta
from exactbeta.exact.unevaluated import ONE, Entry, integral, kernel, times
from exactbeta.measure import Measure, Piece


def in_brief(update: Update) -> Derivation:
    writer, prior = update.writer, update.prior
    writer.assume(prior.ranges)
    (_of_density if not prior.atoms else _of_components if prior.terms else _of_points)(update)
    return writer.finished(update.title, posterior_in_words(writer, update.posterior))


def _kernel(prior: Prior, terms: list[WrittenSlab]) -> Any:
    """The density with no constant that all of it shares."""
    return prior.spelled(density([replace(terms[0], weight=ONE, divisor=ONE)] if len(terms) == 1 else terms))


def _of_density(update: Update) -> None:
    writer, prior, (m, n) = update.writer, update.prior, update.exponents
    writer.define(
        prior.pdf, _kernel(prior, prior.terms), "the {} prior", writer.name_of(prior.measure), proportional=True
    )
    writer.likelihood(update.result.data)
    writer.define(POSTERIOR, times(LIKELIHOOD(theta), prior.pdf), "Bayes' rule", proportional=True)
    terms = [term.tilted(m, n) for term in prior.terms]
    writer.claim(POSTERIOR, _kernel(prior, terms), "add the exponents", proportional=True)


def _of_points(update: Update) -> None:
    writer, prior = update.writer, update.prior
    writer.state(prior)
    writer.assume_counts(update.result.data)
    new, joint = writer.chance(prior, "P({}|D)"), times(powers(prior.point, *update.exponents), writer.chance(prior))
    if len(prior.atoms) == 1:
        writer.define(new, times(joint, 1 / joint), "Bayes' rule")
        writer.then(ONE, "no other point has any mass")
        return
    writer.define(new, joint, "likelihood times prior", proportional=True)
    if len(prior.atoms) <= FEW:
        products = [times(powers(x, *update.exponents), prior.spelled(prior.probability(w, x))) for x, w in prior.atoms]
        writer.then(Entry(prior.index, [solved(Exact(x), x) for x in products]), "put in each point")
    else:
        writer.then(
            times(powers(prior.point, *update.exponents), prior.probability(prior.masses, prior.point)),
            "put in the prior",
        )


def _of_components(update: Update) -> None:
    """Atoms and a density share one constant, so the proportion is between the components' weights."""
    writer, index, components = update.writer, update.index, update.prior.measure.live
    old, likelihood, new = update.named("wvu"), update.named("LEm"), update.named("wvu", "'")

    def average(piece: Piece) -> Any:
        alone = Prior(Measure([(UNIT, piece)]), set())
        if alone.atoms:
            return powers(alone.point, *update.exponents)
        return integral(times(kernel(theta, *update.exponents), density(alone.terms)))

    weights = [written(mass / update.prior.measure.norm) for mass, _ in components]
    writer.assume_counts(update.result.data)
    writer.define(old, Entry(index, weights), "the components' prior weights")
    writer.define(likelihood, Entry(index, [average(piece) for _, piece in components]), "their likelihoods")
    writer.define(new, times(likelihood, old), "likelihood times prior", proportional=True)
    products = [
        times(weight, update.evidence_of(piece)) for weight, (_, piece) in zip(weights, components, strict=True)
    ]
    writer.then(Entry(index, [solved(Exact(x), x) for x in products]), "Euler's integral")
