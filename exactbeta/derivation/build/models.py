"""Weighing models against each other: the Bayes factor, and each model's posterior probability."""

from typing import Any

import sympy

from exactbeta.compare import Comparison, favoured
from exactbeta.derivation.build.averages import Average
from exactbeta.derivation.build.updates import EVIDENCE, write_table
from exactbeta.derivation.build.writer import LIKELIHOOD, Writer
from exactbeta.derivation.build.written_prior import FEW, Prior, fresh, short, written
from exactbeta.derivation.check import checker
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import is_zero, theta
from exactbeta.exact.unevaluated import Entry, beta_of, divided, integral, kernel, limited, over, plus, times
from exactbeta.model import decimal
from exactbeta.typeset import joined, phrase, scientific


def _is_of_betas_and_points(prior: Prior) -> bool:
    return prior.is_plainly_weighted and len(prior.components) <= FEW and all(term.is_plain for term in prior.terms)


def _under_any_beta(writer: Writer, exponents: list[Any]) -> Any:
    """Derive the evidence once for every beta prior, and return it as a function of the shapes."""
    a, b = (fresh(letters, writer.symbols, positive=True) for letters in ("acu", "bdv"))
    evidence = sympy.Function(fresh("mEh", writer.symbols).name)
    writer.part = writer.words("Evidence under a $beta(${}$, ${}$)$ prior", a, b)
    density = over(kernel(theta, a - 1, b - 1), beta_of(a, b))
    writer.define(evidence(a, b), integral(times(LIKELIHOOD(theta), density)), "average the likelihood")
    writer.then(over(beta_of(a + exponents[0], b + exponents[1]), beta_of(a, b)), "Euler's integral")
    return evidence


def _evidences(writer: Writer, comparison: Comparison) -> dict[Any, Any]:
    """Work out each model's evidence, and return its last form by its name."""
    writer.part = "Likelihood"
    writer.likelihood(comparison.data)
    exponents, models = [written(x) for x in comparison.data.exponents], comparison.models
    priors = [Prior(x.measure, writer.symbols, f"P({{}}|M_{i + 1})", "'" * i) for i, x in enumerate(models.values())]
    uses_formula = any(prior.terms and _is_of_betas_and_points(prior) for prior in priors)
    under_beta = _under_any_beta(writer, exponents) if uses_formula else None
    found = {}
    for i, (prior, (label, value)) in enumerate(zip(priors, comparison.evidence.items(), strict=True), 1):
        writer.part = writer.words(f"Model $M_{i}$, “{{}}”", str(label))
        name, average = sympy.Symbol(prior.named("D")), Average(prior, *exponents)
        if _is_of_betas_and_points(prior):
            atoms = [times(mass, LIKELIHOOD(x)) for x, mass in prior.atoms]
            betas = [times(term.weight, under_beta(term.a, term.b)) for term in prior.terms]  # type: ignore[misc]
            writer.assume(prior.ranges)
            writer.define(name, plus(atoms + betas), "a {} prior", writer.name_of(prior.measure))
            writer.then(average.closed(), "put in the numbers")
            writer.then(short(value), "work it out")
        else:
            writer.state(prior)
            writer.define(name, average.definition(writer, LIKELIHOOD), "average the likelihood over the prior")
            average.write(writer, value)
        found[name] = writer.last if writer.last.is_Rational else prior.spelled(average.closed())
    return found


def bayes_factor(writer: Writer, comparison: Comparison) -> Derivation:
    models, values = comparison.models, comparison.evidence
    if len(models) != 2:
        raise InvalidInput(f"a Bayes factor is between two models, and this comparison has {len(models)}; compare two")
    first, second = models
    if is_zero(values[second]):
        raise InvalidInput(f"the model {second!r} rules out the data, so the Bayes factor is infinite; put it first")
    evidences, factor, name = _evidences(writer, comparison), values[first] / values[second], sympy.Symbol("BF_12")
    above, below = evidences.values()
    writer.part = f"Bayes factor of “{first}” over “{second}”"
    writer.define(name, over(*evidences), "the ratio of the evidences")
    writer.then(times(above, divided(below)), "put them in")
    writer.then(short(factor), "work it out")
    title = phrase(f"The Bayes factor of “{first}” over “{second}”, after ", writer.data_name(comparison.data))
    return writer.finished(title, phrase(writer.result(name, writer.last), ", and ", favoured(first, second, factor)))


def probabilities(writer: Writer, comparison: Comparison) -> Derivation:
    names, shares = [str(name) for name in comparison.models], list(comparison.probabilities.values())
    if not 1 < len(names) <= checker.LISTED:
        refusal = TooLarge if len(names) > 1 else InvalidInput
        raise refusal(f"a worked solution takes 2 to {checker.LISTED} models, not {len(names):,}; see its table()")
    evidences, weights = _evidences(writer, comparison), [written(x) for x in comparison.weights.values()]
    j = fresh("jlr", writer.symbols, integer=True, positive=True)
    old, likelihood, new = (sympy.Function(name)(j) for name in ("P(M_·)", "L_·", "P(M_·|D)"))
    writer.part = "Probabilities of the models"
    writer.define(old, Entry(j, weights), "before the data")
    writer.define(likelihood, Entry(j, list(evidences)), "their evidences")
    writer.define(EVIDENCE, limited(sympy.Sum, times(old, likelihood), (j, 1, len(names))), "total probability")
    total = plus(map(times, weights, evidences.values()))
    writer.then(total, "put them in")
    values = (weight * x for weight, x in zip(comparison.weights.values(), comparison.evidence.values(), strict=True))
    writer.then(short(sum(values)), "work it out")  # type: ignore[arg-type]
    total = writer.last
    writer.define(new, over(times(old, likelihood), EVIDENCE), "Bayes' rule")
    title = phrase("The probabilities of the models, after ", writer.data_name(comparison.data))
    if total.free_symbols:
        writer.then(
            Entry(j, [divided(total, times(*x)) for x in zip(weights, evidences.values(), strict=True)]), "put them in"
        )
        return writer.finished(title, "the models have the probabilities above")
    write_table(writer, j, ["model", *names], (old, likelihood, new), weights, list(evidences.values()), total)
    ranked = sorted(zip(names, shares, strict=True), key=lambda pair: -float(pair[1]))[:FEW]
    listed = joined([phrase(scientific(decimal(share)), f" for “{name}”") for name, share in ranked])
    return writer.finished(
        title, phrase(f"the {'highest ' * (len(names) > FEW)}posterior probabilities are about ", listed)
    )
