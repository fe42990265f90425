"""The mean, the variance and the tails of a distribution, and its predictions."""

from dataclasses import replace
from typing import Any

import sympy

from exactbeta.derivation.build.averages import Average, area_under, integration_rule
from exactbeta.derivation.build.writer import Writer
from exactbeta.derivation.build.written_prior import (
    FEW,
    Prior,
    WrittenSlab,
    fresh,
    in_name,
    powers,
    ranges,
    short,
    written,
)
from exactbeta.derivation.check import tail_between
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import InvalidInput, NoClosedForm
from exactbeta.exact import Exact, conditions_of, is_zero, theta
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    divided,
    integral,
    kernel,
    limited,
    minus,
    over,
    plus,
    power,
    product,
    times,
)
from exactbeta.measure import conjugacy
from exactbeta.model import Distribution, Inference, Predictive, arguments, counted
from exactbeta.typeset import phrase

TWO = sympy.Integer(2)
BINOMIAL_TERMS = 200  # a tail is written as a binomial sum for up to this many flips


class Subject:
    """A distribution of θ, stated as the first part of a solution. The names of a posterior's quantities end in |D."""

    def __init__(self, writer: Writer, subject: Inference | Distribution | Predictive) -> None:
        self.distribution = subject.posterior if isinstance(subject, Inference) else Distribution(subject.measure)
        self.writer, measure = writer, self.distribution.measure
        self.is_posterior = isinstance(subject, Inference) or not all(map(is_zero, measure.tilt))
        self.given = "|D" * self.is_posterior
        self.prior = Prior(measure, writer.symbols, f"P({{}}{self.given})")
        self.name = phrase("a ", writer.name_of(measure), " posterior" if self.is_posterior else " distribution")
        writer.part = "Posterior" if self.is_posterior else "Distribution"
        writer.state(self.prior)

    def moment(self, order: int) -> Any:
        """Work out E[θ^order], and return its name."""
        writer, of = self.writer, "θ" if order == 1 else f"θ^{order}"
        name, average = sympy.Symbol(f"E[{of}{self.given}]"), Average(self.prior, sympy.Integer(order), ZERO)
        writer.part = "Mean" if order == 1 else "Second moment"
        writer.define(name, average.definition(writer), f"the average of ${of}$")
        average.write(writer, None if self.distribution.measure.symbols else self.distribution.moment(order))
        return name

    def finished(self, quantity: str, *remarks: str) -> Derivation:
        last = self.writer.steps[-1]
        conclusion = phrase(self.writer.result(last.lhs, last.rhs), *remarks)
        return self.writer.finished(phrase(quantity, self.name), conclusion)


def mean(writer: Writer, of: Inference | Distribution) -> Derivation:
    subject = Subject(writer, of)
    subject.moment(1)
    if not (isinstance(of, Inference) and of.prior.measure.beta and not all(map(is_zero, of.data.counts))):
        return subject.finished("The mean of ")
    name, value = writer.steps[-1].lhs, writer.last
    (a, b), (z, f) = map(written, of.prior.measure.beta.parameters), map(written, of.data.exponents)
    size, flips = a + b, z + f
    weights, means = (over(size, size + flips), over(flips, size + flips)), (over(a, size), over(z, flips))
    writer.part = "As a weighted average"
    writer.claim(name, over(plus([a, z]), plus([size, flips])), "the shapes are the prior's plus the counts")
    writer.then(plus(map(times, weights, means)), "split the fraction")
    writer.then(value if value.is_Rational else None, "as before")
    words = ": the prior mean {} with weight {}, and the share of heads {} with weight {}"
    remark = writer.words(words, means[0], weights[0], means[1], weights[1])
    return writer.finished(phrase("The mean of ", subject.name), phrase(writer.result(name, value), remark))


def variance(writer: Writer, of: Inference | Distribution) -> Derivation:
    subject = Subject(writer, of)
    prior = subject.prior
    (first_name, first), (second_name, second) = ((subject.moment(order), writer.last) for order in (1, 2))
    writer.part = "Variance"
    writer.define(sympy.Symbol(f"Var[θ{subject.given}]"), minus(second_name, power(first_name, TWO)), "by definition")
    if len(prior.atoms) == 1 and not prior.terms:
        writer.then(ZERO, "all of the mass is at one point")
        return subject.finished("The variance of ")
    if not (prior.norm.free_symbols and len(prior.atoms) > 2 * FEW):  # two long sums in symbols are best left named
        writer.then(minus(second, power(first, TWO)), "put in the moments")
    value = None if subject.distribution.measure.symbols else short(subject.distribution.var())
    if value is None and prior.is_beta:
        a, b = prior.terms[0].a, prior.terms[0].b
        value = over(times(a, b), product(power(a + b, TWO), a + b + 1))
    writer.then(value, "over a common denominator")
    return subject.finished("The variance of ")


def tail(writer: Writer, of: Inference | Distribution, at: Any, is_upper: bool) -> Derivation:
    point = arguments.probability(at, "at")
    writer.assume(ranges(conditions_of(point)))
    subject = Subject(writer, of)
    prior, x = subject.prior, written(point)
    if (point.is_symbolic and not prior.is_beta) or any(atom.free_symbols for atom, _ in prior.atoms):
        raise NoClosedForm("a tail with a symbol for its limit, or for an atom, is derived only for a single beta")
    event = f"θ{'>' if is_upper else '≤'}{in_name(x, writer.notation.plain)}"
    inside = [i for i, (atom, _) in enumerate(prior.atoms) if (Exact(atom) > point) == is_upper]
    ends = (x, ONE) if is_upper else (ZERO, x)
    has_area = bool(prior.terms) and ends[0] != ends[1]
    definition = plus([*_chances(writer, prior, inside), *[integral(prior.pdf, *ends)] * has_area])
    writer.part = "Tail"
    name = sympy.Symbol(prior.named(event))
    writer.define(name, definition, f"the mass {'above' if is_upper else 'up to'} {{}}", x)
    atoms = [times(prior.atoms[i][1], kernel(prior.atoms[i][0], *prior.tilt)) for i in inside]
    terms = [term for whole in prior.terms if (term := _clipped(whole, *ends))]
    integrals = (times(term.scaled(ONE), area_under(term)) for term in terms)
    writer.claim(name, divided(prior.norm, plus([*atoms, *integrals])), "put in the distribution")
    if terms:
        areas = (_share(whole, term) for whole in prior.terms if (term := _clipped(whole, *ends)))
        writer.then(divided(prior.norm, plus([*atoms, *areas])), integration_rule(terms))
    if prior.is_beta and terms:
        _as_binomial(writer, prior.terms[0], x, is_upper)
    distribution = subject.distribution
    if not (distribution.measure.symbols or point.is_symbolic):
        writer.then(short(distribution.sf(point) if is_upper else distribution.cdf(point)), "work it out")
    writer.spell(prior)
    return subject.finished(writer.words("The probability {} under ", name))


def _chances(writer: Writer, prior: Prior, places: list[int]) -> list[Any]:
    """The probabilities of some atoms, in Σ form where they are a long run."""
    if len(places) > 3 and places[-1] - places[0] == len(places) - 1:
        return [limited(sympy.Sum, writer.chance(prior), (prior.index, places[0] + 1, places[-1] + 1))]
    return [writer.chance_at(prior, place) for place in places]


def _clipped(term: WrittenSlab, lo: Any, hi: Any) -> WrittenSlab | None:
    if not (lo.free_symbols or hi.free_symbols):
        lo, hi = max(lo, term.lo, key=Exact), min(hi, term.hi, key=Exact)
        if Exact(lo) >= hi:
            return None
    return term if (lo, hi) == (term.lo, term.hi) else replace(term, lo=lo, hi=hi, condition=None)


def _share(whole: WrittenSlab, part: WrittenSlab) -> Any:
    """The mass of a part of a term. In a beta's, B cancels."""
    if whole.is_plain and whole.b is not ONE:
        return times(whole.weight, tail_between(part.a, part.b, part.lo, part.hi))
    return part.scaled(part.area())


def _as_binomial(writer: Writer, term: WrittenSlab, x: Any, is_upper: bool) -> None:
    """θ ≤ x is as likely as at least a heads in a + b - 1 flips of a coin with chance x."""
    flips = term.a + term.b - 1
    if term.a.is_Integer and term.b.is_Integer and term.b is not ONE and flips <= BINOMIAL_TERMS and x not in (0, 1):
        k = fresh("kjh", writer.symbols, integer=True, nonnegative=True)
        chance = times(sympy.binomial(flips, k, evaluate=False), powers(x, k, flips - k))
        counts = (ZERO, term.a - 1) if is_upper else (term.a, flips)
        writer.then(limited(sympy.Sum, chance, (k, *counts)), "a binomial tail, for whole shapes")


def prediction(writer: Writer, predictive: Predictive, at: Any) -> Derivation:
    n, heads = written(predictive.flips), None if at is None else arguments.count(at, "at")
    if heads is not None and not (heads.is_symbolic or predictive.flips.is_symbolic) and heads > predictive.flips:
        raise InvalidInput(f"at={heads} is more heads than the {predictive.flips} flips")
    k = fresh("kxyh", writer.symbols, integer=True, nonnegative=True) if heads is None else written(heads)
    writer.symbols |= k.free_symbols
    subject = Subject(writer, predictive)
    event, flips = f"K={in_name(k, writer.notation.plain)}", counted(predictive.flips, "flip", writer.spoken)
    given_theta, ways = sympy.Function(f"P({event}|·)"), sympy.binomial(n, k, evaluate=False)
    exponents = conjugacy.exact_update().exponents(k, n - k)
    writer.part = phrase(writer.words("$K$ heads in "), flips)
    writer.assume([*ranges(conditions_of(heads or predictive.flips)), sympy.Le(k, n, evaluate=False)])
    writer.define(given_theta(theta), product(ways, kernel(theta, *exponents)), "binomial, for a known $θ$")
    average = Average(subject.prior, *exponents, factor=ways)
    writer.define(sympy.Symbol(subject.prior.named(event)), average.definition(writer, given_theta), "average over $θ$")
    is_numeric = not (k.free_symbols or n.free_symbols or predictive.measure.symbols)
    average.write(writer, predictive.pmf(heads) if is_numeric else None)
    return subject.finished(phrase("The number of heads in ", flips, ", under "))
