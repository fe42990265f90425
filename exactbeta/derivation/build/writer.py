"""The steps that all derivations share: stating a prior, and averaging θ^m (1-θ)^n over it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

import sympy

from exactbeta.derivation.build.written_prior import FEW, Prior, WrittenSlab, density, short
from exactbeta.derivation.render import plain
from exactbeta.derivation.steps import Step
from exactbeta.errors import Unprovable
from exactbeta.exact import Exact, theta
from exactbeta.exact.proof import claims_of, domain
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    divided,
    gamma_of,
    integral,
    is_large,
    kernel,
    over,
    plus,
    product,
    times,
)

WRITTEN_FACTORS = 6  # a rising product of up to this many factors is written out


class Writer:
    """Collects steps, leaving out any that would repeat the line before."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._assumed: list[Any] = []
        self._stated = 0
        self._printed = cache(plain)

    def assume(self, relations: Iterable[Any]) -> None:
        """State these with the next definition, where they are not known already."""
        for relation in relations:
            with suppress(Unprovable):
                known = domain([], self._assumed)
                if not all(known.shows(*claim) for claim in claims_of(relation)):
                    self._assumed.append(relation)

    def define(self, name: Any, meaning: Any, reason: str) -> None:
        where, self._stated = tuple(self._assumed[self._stated :]), len(self._assumed)
        self.steps.append(Step(name, meaning, reason, given=True, where=where))

    def claim(self, lhs: Any, rhs: Any, reason: str) -> None:
        self.steps.append(Step(lhs, rhs, reason))

    def then(self, rhs: Any, reason: str) -> None:
        """The last left side in its next form, if there is one. One that only prints alike replaces the last."""
        last = self.steps[-1]
        if rhs is None or rhs == last.rhs:
            return
        if self._printed(rhs) == self._printed(last.rhs):
            self.steps[-1] = last if last.given else Step(last.lhs, rhs, last.reason)
        else:
            self.claim(last.lhs, rhs, reason)

    def spell(self, prior: Prior) -> None:
        """End on a form that has none of the prior's named constants."""
        self.then(prior.spelled(self.steps[-1].rhs), "Put in the named constants.")

    def state(self, prior: Prior, subject: str) -> None:
        """Define the density and the atoms. `subject` begins a sentence, as "The prior" does."""
        self.assume(prior.ranges)
        for name, constant in prior.constants.items():
            role = "makes the total probability 1" if name == prior.norm else "is the weight of one component"
            self.define(name, constant, f"This constant {role}.")
        if len(prior.atoms) > 1:
            self.define(prior.point, prior.points, f"{subject} has mass at {len(prior.atoms):,} separate points.")
            self.define(
                chance(prior),
                prior.probability(prior.masses, prior.point),
                "These are the probabilities of the points.",
            )
        elif prior.atoms:
            share = "part of its" if prior.terms else "all of its"
            reason = f"{subject} has {share} mass at one point."
            self.define(chance(prior), prior.probability(prior.masses, prior.point), reason)
        if prior.is_beta:
            (term,) = prior.terms
            shown = term.curve(_less_one(term.a), _less_one(term.b))
            self.define(prior.pdf, over(shown, term.divisor), f"{subject} is a beta distribution, with this density.")
            self.then(term.height(), "Work out the exponents.")
        elif prior.terms:
            reason = "The rest of the mass has this density" if prior.atoms else f"{subject} has this density"
            if any(term.divisor.has(sympy.betainc_regularized) for term in prior.terms[:FEW]):
                reason += ", in which I is the regularised incomplete beta function"
            self.define(prior.pdf, divided(prior.norm, density(prior.terms)), reason + ".")


def chance(prior: Prior, given_data: bool = False) -> Any:
    """The name of an atom's probability."""
    many = len(prior.atoms) > 1
    event = prior.letter if many else f"θ={plain(prior.point)}"
    name = prior.named(f"{event}|D" if given_data else event)
    return sympy.Function(name)(prior.index) if many else sympy.Symbol(name)


def _less_one(shape: Any) -> Any:
    return plus([shape, -ONE]) if shape.is_Rational else shape - 1


class Average:
    """factor · E[θ^m (1-θ)^n] under a prior, in each form from its definition to its value."""

    def __init__(self, prior: Prior, m: Any, n: Any, *, factor: Any = ONE) -> None:
        self.prior, self.m, self.n, self.factor = prior, m, n, factor
        self.atoms = prior.over_atoms(m, n)
        self.terms = [term.tilted(m, n) for term in prior.terms]

    def definition(self, function: Callable[[Any], Any] | None = None) -> Any:
        """The average of a function that stands for the powers, or of the powers themselves."""
        prior, at = self.prior, function or (lambda x: kernel(x, self.m, self.n))
        atoms = [prior.summed(product(at(prior.point), chance(prior)))] if prior.atoms else []
        return times(self.factor, plus(atoms + ([integral(product(at(theta), prior.pdf))] if prior.terms else [])))

    def _total(self, parts: Any) -> Any:
        return times(self.factor, divided(self.prior.norm, plus([*self.atoms, *parts])))

    def _integrals(self, area: Callable[[WrittenSlab], Any]) -> Any:
        return self._total(times(term.scaled(ONE), area(term)) for term in self.terms)

    def closed(self) -> Any:
        return self._total(term.scaled(term.area()) for term in self.terms)

    def _ratios(self, ratio: Callable[[WrittenSlab], Any]) -> Any:
        return self._total(times(term.weight, ratio(term)) for term in self.prior.terms)

    def write(self, writer: Writer, value: Exact | None, what: str) -> None:
        """Carry on from the definition, which is the writer's last step. `what` names the things that are put in."""
        prior, powers = self.prior, kernel(theta, self.m, self.n)
        put_in = self._total(integral(times(powers, term.height()), term.lo, term.hi) for term in prior.terms)
        writer.then(put_in, f"Put in {what}" + (", and integrate term by term." if len(self.terms) > 1 else "."))
        if self.terms:
            self._integrate(writer)
        fraction = None if value is None else short(value)
        if all(term.is_plain for term in self.terms) and 0 < len(self.terms) <= FEW:
            self._reduce(writer, fraction is not None)
        has_tails = writer.steps[-1].rhs.has(sympy.betainc_regularized) if fraction is not None else False
        hint = " With whole shapes, B is a ratio of factorials and I is a finite binomial sum." * (
            has_tails and all(term.a.is_Integer and term.b.is_Integer for term in self.terms)
        )
        writer.then(fraction, "Work out the fraction, in lowest terms." + hint)
        writer.spell(prior)

    def _integrate(self, writer: Writer) -> None:
        def area(term: WrittenSlab, *exponents: Any) -> Any:
            return integral(term.curve(*exponents), term.lo, term.hi)

        collect = "Take out the constants, and add the exponents of θ and of 1 − θ."
        if self.prior.is_beta and all(x.is_Rational for x in (self.terms[0].a, self.terms[0].b)):
            (old,) = self.prior.terms
            sums = _sum_of(self.m, old.a - 1), _sum_of(self.n, old.b - 1)
            writer.then(self._integrals(lambda term: area(term, *sums)), collect)
            matched = self._integrals(lambda term: area(term, _less_one(term.a), _less_one(term.b)))
            writer.then(matched, "Write each exponent as one less than a shape.")
        else:
            writer.then(self._integrals(area), collect)
        if any(term.q != (1,) for term in self.terms):
            writer.then(self._integrals(lambda term: term.by_powers(area)), "Multiply out the polynomial.")
        if all(term.condition is sympy.true for term in self.terms):
            reason = "Euler's integral gives the beta function."
        elif all(term.b is ONE and term.condition is not sympy.true for term in self.terms):
            reason = "Integrate each power of θ, and put in the limits."
        else:
            reason = (
                "Euler's integral gives the beta function B. "
                "The regularised incomplete beta function I is the share of it that lies below a limit."
            )
        writer.then(self.closed(), reason)

    def _reduce(self, writer: Writer, to_fraction: bool) -> None:
        """From ratios of beta functions to gammas, and on to factorials or rising products where those help."""
        m, n, flips = self.m, self.n, self.m + self.n

        def gammas(term: WrittenSlab, function: Callable[[Any], Any] = gamma_of) -> Any:
            new = term.tilted(m, n)
            return times(
                over(times(function(new.a), function(new.b)), function(new.a + new.b)),
                over(function(term.a + term.b), times(function(term.a), function(term.b))),
            )

        def rising(term: WrittenSlab) -> Any:
            above = product(_rising(term.a, m, flips), _rising(term.b, n, flips))
            return over(above, _rising(term.a + term.b, flips, flips))

        writer.then(self._ratios(gammas), "Write each beta function as a ratio of gamma functions.")
        if not (m.is_Integer and n.is_Integer) or is_large(flips):
            return
        shapes = [shape for term in self.prior.terms for shape in (term.a, term.b)]
        if all(shape.is_Integer for shape in shapes) and not is_large(*shapes) and flips > 2:
            factorials = self._ratios(lambda term: gammas(term, lambda n: sympy.factorial(n - 1, evaluate=False)))
            writer.then(factorials, "The gamma function of a whole number is the factorial of one less.")
        elif flips <= WRITTEN_FACTORS:
            writer.then(self._ratios(rising), "Cancel the gamma functions, using Γ(x + 1) = x Γ(x).")
        elif to_fraction or any(shape.free_symbols for shape in shapes):
            reason = "Cancel the gamma functions, using Γ(x + 1) = x Γ(x). What is left are rising factorials: "
            writer.then(self._ratios(rising), reason + "the subscript counts factors that go up in steps of 1.")


def _sum_of(count: Any, exponent: Any) -> Any:
    return plus([count, exponent]) if count is not ZERO else exponent


def _rising(x: Any, n: Any, flips: Any) -> Any:
    if flips <= WRITTEN_FACTORS or n <= 1:
        return times(*(x + k for k in range(n)))
    return sympy.RisingFactorial(x, n, evaluate=False)
