"""`derive`, and the derivation of each quantity."""

import reprlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sympy

from exactbeta.compare import Comparison
from exactbeta.derivation.build.modes import write_mode
from exactbeta.derivation.build.writer import Average, Writer, chance
from exactbeta.derivation.build.written_prior import FEW, Prior, density, fresh, ranges, short, term_of, written
from exactbeta.derivation.render import plain
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, conditions_of, free_symbols, is_zero, theta
from exactbeta.exact.unevaluated import ONE, ZERO, Entry, divided, kernel, negative, over, plus, power, product, times
from exactbeta.measure import Likelihood, Measure, conjugacy
from exactbeta.model import Distribution, Inference, Predictive, counted, data_name, in_words

LIKELIHOOD = sympy.Function("P(D|·)")


def derive(subject: Any, quantity: str | None = None) -> Derivation:
    """A worked solution, whose steps can be checked and rendered.

    An `Inference` gives the evidence and the posterior; a `Distribution` its "mean", "var" or "mode"; a `Predictive`
    the probability of k heads; and a `Comparison` of two models the "bayes_factor", first over second.

    >>> import exactbeta as eb
    >>> worked = derive(eb.infer(eb.beta(3, 3), heads=1, tails=3))
    >>> set(worked.check()) == {"given", "proved"}
    True
    >>> worked.steps[-1].rhs
    504*theta**3*(1 - theta)**5
    """
    if isinstance(subject, Inference) and quantity in ("mean", "var", "mode"):
        subject = subject.posterior
    options = next((table for kind, table in _BUILDERS.items() if isinstance(subject, kind)), None)
    if options is None:
        raise InvalidInput(
            f"subject={reprlib.repr(subject)} has no derivation; pass the result of infer() or compare_models(), "
            "a Distribution, or its predictive(n)"
        )
    if quantity is None and len(options) == 1:
        (quantity,) = options
    if not isinstance(quantity, str) or quantity not in options:
        known = ", ".join(map(repr, [*options, *(_BUILDERS[Distribution] if isinstance(subject, Inference) else ())]))
        raise InvalidInput(f"quantity={reprlib.repr(quantity)} can't be derived for this subject; ask for {known}")
    writer = Writer()
    title = options[quantity](writer, subject)
    return Derivation(writer.steps, title)


def _prior(measure: Measure, *numbers: Exact) -> Prior:
    return Prior(measure, _symbols(measure, *numbers))


def _symbols(measure: Measure, *numbers: Exact) -> set[Any]:
    return Measure(measure.seeds).symbols | free_symbols([*measure.tilt, *numbers])


def _spoken(formula: Exact) -> str:
    return plain(written(formula)).replace(" - ", " − ")


def _kind(measure: Measure) -> str:
    return in_words(measure, lambda shape: plain(shape.expr))


def _likelihood(writer: Writer, data: Likelihood) -> None:
    reason = "The flips are independent, so the likelihood has a factor θ for each head and 1 − θ for each tail."
    writer.assume(ranges(conditions_of(*data.counts)))
    writer.define(LIKELIHOOD(theta), kernel(theta, *map(written, data.exponents)), reason)


def _evidence(writer: Writer, prior: Prior, data: Likelihood, value: Exact | None) -> tuple[Any, Any]:
    """The name of the evidence, and its closed form."""
    name, average = sympy.Symbol(prior.named("D")), Average(prior, *map(written, data.exponents))
    writer.define(name, average.definition(LIKELIHOOD), "The evidence is the likelihood, averaged over the prior.")
    average.write(writer, value, "the likelihood and the prior")
    return name, average.closed()


def _inference(writer: Writer, result: Inference) -> str:
    prior = _prior(result.prior.measure, *result.data.counts)
    writer.state(prior, "The prior")
    _likelihood(writer, result.data)
    name, evidence = _evidence(writer, prior, result.data, None if prior.is_symbolic else result.evidence)
    if writer.steps[-1].rhs.is_Rational and not prior.is_beta:
        evidence = writer.steps[-1].rhs
    if prior.atoms:
        _posterior_atoms(writer, prior, result, name, evidence)
    if prior.terms:
        _posterior_density(writer, prior, result, name, evidence)
    return f"The posterior from {_kind(result.prior.measure)} prior, after {data_name(result.data, _spoken)}"


def _posterior_atoms(writer: Writer, prior: Prior, result: Inference, name: Any, evidence: Any) -> None:
    bayes = over(times(LIKELIHOOD(prior.point), chance(prior)), name)
    reason = f"Bayes' rule gives the posterior probability of {'each' if len(prior.atoms) > 1 else 'the'} point."
    writer.define(chance(prior, given_data=True), bayes, reason)
    mass = chance(prior) if isinstance(prior.masses, Entry) else prior.probability(prior.masses, prior.point)
    joint = kernel(prior.point, *map(written, result.data.exponents)), mass
    if len(prior.atoms) > FEW and not evidence.is_Rational:
        writer.then(divided(name, *joint), "Put in the likelihood. The evidence is the sum found above.")
    else:
        writer.then(divided(evidence, *joint), "Put in the likelihood, and divide by the evidence.")
    if len(prior.atoms) <= 2 * FEW and not prior.is_symbolic:
        values = [short(result.posterior.pmf(x)) for x, _ in prior.atoms]
        if None not in values:
            many = len(values) > 1
            writer.then(Entry(prior.index, values) if many else values[0], f"Work out the fraction{'s' * many}.")
    if not prior.terms:
        writer.spell(prior)


def _posterior_density(writer: Writer, prior: Prior, result: Inference, name: Any, evidence: Any) -> None:
    exponents = [written(exponent) for exponent in result.data.exponents]
    bayes = over(times(LIKELIHOOD(theta), prior.pdf), name)
    reason = f"Bayes' rule gives the posterior density{' of the rest' * bool(prior.atoms)}."
    writer.define(sympy.Function("P(·|D)")(theta), bayes, reason)
    joint = kernel(theta, *exponents), divided(prior.norm, density(prior.terms))
    terms = [term.tilted(*exponents) for term in prior.terms]
    alone = len(terms) == 1 and not prior.atoms
    if alone or evidence.is_Rational:
        writer.then(divided(evidence, *joint), "Put in the likelihood and the prior, and divide by the evidence.")
        collect = "Add the exponents of θ and of 1 − θ."
    else:
        writer.then(divided(name, *joint), "Put in the likelihood and the prior.")
        collect = "Add the exponents of θ and of 1 − θ, and put in the evidence."
    if alone:
        again = " This is a beta density again, with the heads and tails added to the shapes." * prior.is_beta
        cancelled = replace(terms[0], weight=ONE, divisor=terms[0].area())
        writer.then(density([cancelled]), "Add the exponents, and cancel the prior's constant." + again)
    else:
        writer.then(divided(evidence, divided(prior.norm, density(terms))), collect)
    if len(terms) <= 2 * FEW and not prior.is_symbolic:
        _posterior_constants(writer, result.posterior.measure)
    writer.spell(prior)


def _posterior_constants(writer: Writer, posterior: Measure) -> None:
    shares = [(slab, mass / posterior.norm) for mass, slab in posterior.slabs]
    if len(posterior.live) > 1 and all(slab.is_plain and short(share) is not None for slab, share in shares):
        reason = "Write each term as its posterior weight times a beta density."
        writer.then(density([term_of(posterior, *share) for share in shares]), reason)
    if all(short(share / slab.area) is not None for slab, share in shares):
        merged = [term_of(posterior, *share, merge=True) for share in shares]
        writer.then(density(merged), f"Work out the constant{'s' * (len(merged) > 1)}.")


def _moment(writer: Writer, prior: Prior, distribution: Distribution, order: int) -> tuple[Any, Any]:
    """The name of E[θ^order], and its last form."""
    name, average = sympy.Symbol("E[θ]" if order == 1 else "E[θ^2]"), Average(prior, sympy.Integer(order), ZERO)
    reason = "The mean is the average of θ." if order == 1 else "The second moment is the average of the square of θ."
    writer.define(name, average.definition(), reason)
    average.write(writer, None if prior.is_symbolic else distribution.moment(order), "the distribution")
    return name, writer.steps[-1].rhs


def _stated(writer: Writer, distribution: Distribution) -> Prior:
    prior = _prior(distribution.measure)
    writer.state(prior, "The distribution of θ")
    return prior


def _mean(writer: Writer, distribution: Distribution) -> str:
    _moment(writer, _stated(writer, distribution), distribution, 1)
    return f"The mean of {_kind(distribution.measure)} distribution"


def _var(writer: Writer, distribution: Distribution) -> str:
    prior, two = _stated(writer, distribution), sympy.Integer(2)
    (mean, first), (square, second) = (_moment(writer, prior, distribution, order) for order in (1, 2))
    reason = "The variance is the second moment less the square of the mean."
    writer.define(sympy.Symbol("Var[θ]"), plus([square, negative(power(mean, two))]), reason)
    title = f"The variance of {_kind(distribution.measure)} distribution"
    if len(prior.atoms) == 1 and not prior.terms:
        writer.then(ZERO, "With all of the mass at one point, the two are equal.")
        return title
    writer.then(plus([second, negative(power(first, two))]), "Put in the two moments.")
    value = None if prior.is_symbolic else short(distribution.var())
    if value is None and prior.is_beta:
        a, b = prior.terms[0].a, prior.terms[0].b
        value = over(times(a, b), product(power(a + b, two), a + b + 1))
    writer.then(value, "Bring them over a common denominator, and simplify.")
    return title


def _mode(writer: Writer, distribution: Distribution) -> str:
    mode = distribution.mode()
    is_atom = bool(distribution.measure.atoms) and bool(distribution.pmf(mode))
    write_mode(writer, _stated(writer, distribution), mode, is_atom)
    return f"The mode of {_kind(distribution.measure)} distribution"


def _predictive(writer: Writer, predictive: Predictive) -> str:
    n, symbols = written(predictive.flips), _symbols(predictive.measure, predictive.flips)
    k = fresh("kxyh", symbols, integer=True, nonnegative=True)
    prior = Prior(predictive.measure, symbols | {k})
    writer.state(prior, "The distribution of θ")
    flips = counted(predictive.flips, "flip", _spoken)
    given_theta, ways = sympy.Function(f"P(K={k}|·)"), sympy.binomial(n, k, evaluate=False)
    reason = f"For a known θ, the number of heads K in {flips} is binomial."
    writer.assume([sympy.Le(k, n, evaluate=False)])
    exponents = conjugacy.exact_update().exponents(k, n - k)
    writer.define(given_theta(theta), product(ways, kernel(theta, *exponents)), reason)
    definition = Average(prior, *exponents).definition(given_theta)
    writer.define(sympy.Symbol(f"P(K={k})"), definition, "Average that probability over θ.")
    Average(prior, *exponents, factor=ways).write(writer, None, "the binomial probability and the distribution")
    return f"The number of heads in {flips}, under {_kind(predictive.measure)} distribution"


def _bayes_factor(writer: Writer, comparison: Comparison) -> str:
    models, values = comparison.models, comparison.evidence
    if len(models) != 2:
        raise InvalidInput(f"a Bayes factor is between two models, and this comparison has {len(models)}; compare two")
    first, second = models
    if is_zero(values[second]):
        raise InvalidInput(f"the model {second!r} rules out the data, so the Bayes factor is infinite; put it first")
    _likelihood(writer, comparison.data)
    symbols = {symbol for model in models.values() for symbol in _symbols(model.measure, *comparison.data.counts)}
    evidences = []
    for number, (label, model) in enumerate(models.items(), 1):
        prior = Prior(model.measure, symbols, number)
        writer.state(prior, f"Model {number} is “{label}”. Its prior")
        name, form = _evidence(writer, prior, comparison.data, values[label])
        evidences.append((name, writer.steps[-1].rhs if writer.steps[-1].rhs.is_Rational else prior.spelled(form)))
    names, forms = zip(*evidences, strict=True)
    reason = f"The Bayes factor is the evidence of “{first}” over that of “{second}”. Above 1, it favours “{first}”."
    writer.define(sympy.Symbol("BF_12"), over(*names), reason)
    writer.then(divided(forms[1], forms[0]), "Put in the two evidences, with the second turned upside down.")
    writer.then(short(values[first] / values[second]), "Work out the fraction, in lowest terms.")
    return f"The Bayes factor of {first} over {second} after {data_name(comparison.data, _spoken)}"


# Each builder writes its steps and returns a title.
_BUILDERS: dict[type, dict[str, Callable[[Writer, Any], str]]] = {
    Inference: {"posterior": _inference},
    Distribution: {"mean": _mean, "var": _var, "mode": _mode},
    Predictive: {"pmf": _predictive},
    Comparison: {"bayes_factor": _bayes_factor},
}
