"""Averaging θ^m (1-θ)^n over a distribution, which is how evidences, moments and predictions are all worked out."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy

from exactbeta.derivation.build.writer import Writer
from exactbeta.derivation.build.written_prior import Prior, WrittenSlab, short
from exactbeta.exact import Exact, theta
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


def area_under(term: WrittenSlab, *exponents: Any) -> Any:
    return integral(term.curve(*exponents), term.lo, term.hi)


def integration_rule(terms: list[WrittenSlab]) -> str:
    if all(term.condition is sympy.true for term in terms):
        return "Euler's integral"
    if all(term.b is ONE and term.condition is not sympy.true for term in terms):
        return "integrate each power of $θ$"
    return "$I$ is the regularised incomplete beta function"


class Average:
    """factor · E[θ^m (1-θ)^n] under a prior, in each form from its definition to its value."""

    def __init__(self, prior: Prior, m: Any, n: Any, *, factor: Any = ONE) -> None:
        self.prior, self.m, self.n, self.factor = prior, m, n, factor
        self.atoms = prior.over_atoms(m, n)
        self.terms = [term.tilted(m, n) for term in prior.terms]

    def definition(self, writer: Writer, function: Callable[[Any], Any] | None = None) -> Any:
        """The average of a function that stands for the powers, or of the powers themselves."""
        prior, at = self.prior, function or (lambda x: kernel(x, self.m, self.n))
        atoms = [prior.summed(product(at(prior.point), writer.chance(prior)))] if prior.atoms else []
        return plus(atoms + ([integral(product(at(theta), prior.pdf))] if prior.terms else []))

    def _total(self, parts: Iterable[Any]) -> Any:
        return times(self.factor, divided(self.prior.norm, plus([*self.atoms, *parts])))

    def _integrals(self, area: Callable[[WrittenSlab], Any]) -> Any:
        return self._total(times(term.scaled(ONE), area(term)) for term in self.terms)

    def closed(self) -> Any:
        return self._total(term.scaled(term.area()) for term in self.terms)

    def write(self, writer: Writer, value: Exact | None) -> None:
        """Carry on from the definition, which is the writer's last step."""
        if self.terms:
            self._integrate(writer)
        else:
            writer.then(self.closed(), "put in each point" if len(self.prior.atoms) > 1 else "put in the point")
        fraction = None if value is None else short(value)
        if self.prior.is_beta:
            self._reduce(writer, fraction is not None)
        writer.then(fraction, "work it out")
        writer.spell(self.prior)

    def _integrate(self, writer: Writer) -> None:
        exponents: tuple[Any, ...] = ()
        first = self.prior.terms[0]
        if self.prior.is_beta and first.a.is_Rational and first.b.is_Rational:
            exponents = plus([self.m, first.a - 1]), plus([self.n, first.b - 1])
        is_flat = all(term.a is ONE and term.b is ONE for term in self.prior.terms)
        reason = "put them in" if is_flat else "put in, and add the exponents"
        writer.then(self._integrals(lambda term: area_under(term, *exponents)), reason)
        if any(term.q != (1,) for term in self.terms):
            writer.then(self._integrals(lambda term: term.by_powers(area_under)), "multiply out")
        writer.then(self.closed(), integration_rule(self.terms))

    def _reduce(self, writer: Writer, to_fraction: bool) -> None:
        """From a ratio of beta functions to factorials, or to gamma functions and what is left when they cancel."""
        (old,), (new,), flips = self.prior.terms, self.terms, self.m + self.n

        def in_terms_of(gamma: Callable[[Any], Any]) -> Any:
            above = over(times(gamma(new.a), gamma(new.b)), gamma(new.a + new.b))
            below = ONE if old.divisor is ONE else over(gamma(old.a + old.b), times(gamma(old.a), gamma(old.b)))
            return self._total([times(above, below)])

        has_counts = self.m.is_Integer and self.n.is_Integer
        if has_counts and is_large(flips):
            return
        if has_counts and flips > 2 and old.a.is_Integer and old.b.is_Integer and not is_large(old.a, old.b):
            writer.then(in_terms_of(_factorial_below), "$B$ in factorials")
            return
        is_short = has_counts and flips <= WRITTEN_FACTORS
        if is_short or not has_counts:
            writer.then(in_terms_of(gamma_of), "$B$ in gamma functions")
        if is_short or (has_counts and (to_fraction or old.a.free_symbols or old.b.free_symbols)):
            above = product(_rising(old.a, self.m, flips), _rising(old.b, self.n, flips))
            reason = "$Γ(x + 1) = x Γ(x)$" if is_short else "rising factorials"
            writer.then(self._total([over(above, _rising(old.a + old.b, flips, flips))]), reason)


def _factorial_below(n: Any) -> Any:
    return ONE if n <= 2 else sympy.factorial(n - 1, evaluate=False)


def _rising(x: Any, n: Any, flips: Any) -> Any:
    if flips <= WRITTEN_FACTORS or n in (ZERO, ONE):
        return times(*(x + k for k in range(n)))
    return sympy.RisingFactorial(x, n, evaluate=False)
