"""The derivation of a mode."""

from typing import Any

import sympy

from exactbeta.derivation.build.summaries import Subject
from exactbeta.derivation.build.writer import Writer
from exactbeta.derivation.build.written_prior import Prior, WrittenSlab, short, written
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import NoClosedForm
from exactbeta.exact import Exact, theta
from exactbeta.exact.kernels import to_formula
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Entry,
    divided,
    kernel,
    negative,
    over,
    plus,
    product,
    replaced,
    times,
)
from exactbeta.model import Distribution, Inference
from exactbeta.typeset import maths, phrase

MODE, TURN = sympy.Symbol("θ_mode"), sympy.Symbol("θ^*")


def mode(writer: Writer, of: Inference | Distribution) -> Derivation:
    subject = Subject(writer, of)
    prior, distribution = subject.prior, subject.distribution
    peak = distribution.mode()
    is_atom = bool(distribution.measure.atoms) and bool(distribution.pmf(peak))
    try:
        at = written(peak)
    except NoClosedForm:
        at = None
    if is_atom:
        _heaviest(writer, prior, at)
    elif len(prior.terms) == 1 and prior.terms[0].q == (1,):
        _one_kernel(writer, prior, peak, at)
    else:
        _highest(writer, prior, peak, at)
    conclusion = writer.result(MODE, at) if at is not None else writer.words("{}$ ≈ ${}", MODE, maths(f"{peak:.10g}"))
    if prior.atoms and prior.terms:
        inside = ": a point with mass in the 95% region outweighs any density"
        conclusion = phrase(conclusion, inside if is_atom else ": every point with mass lies outside the 95% region")
    return writer.finished(phrase("The mode of ", subject.name), conclusion)


def _heaviest(writer: Writer, prior: Prior, at: Any) -> None:
    writer.part = "Mode"
    if len(prior.atoms) == 1:
        writer.claim(writer.chance(prior), prior.probability(prior.masses, at), "no other point has any mass")
        writer.define(MODE, at, "that point")
        return
    i = [x for x, _ in prior.atoms].index(at)
    index = {prior.index: sympy.Integer(i + 1)}
    reason = "the largest in the 95% region" if prior.terms else "the largest probability"
    writer.claim(writer.chance_at(prior, i), prior.probability(prior.atoms[i][1], at), reason)
    writer.define(MODE, replaced(prior.point, index), "the point that has it")
    writer.then(at, "from the list" if isinstance(prior.points, Entry) else "put in its index")


def _slope(writer: Writer, prior: Prior, terms: list[WrittenSlab], letter: str, where: str) -> Any:
    """Differentiate the sum of the terms, on an interval where all of them apply. Returns the slope's name."""
    function, slope = prior.pdf, sympy.Function("P'" + prior.named("·")[1:])
    writer.part = "Slope"
    if not all(term.condition is sympy.true for term in prior.terms):
        function, slope = sympy.Function(f"{letter}(·)")(theta), sympy.Function(f"{letter}'(·)")
        writer.define(function, divided(prior.norm, plus(term.height() for term in terms)), f"the density {where}")
    writer.define(slope(theta), sympy.Derivative(function, theta), "where it rises and falls")
    parts = [(term, part) for term in terms if (part := _product_rule(term)) is not ZERO]
    slopes = plus(t.weight * x if x.is_Rational and t.divisor is ONE else t.scaled(x) for t, x in parts)
    writer.then(divided(prior.norm, slopes), "the product rule")
    return slope


def _product_rule(term: WrittenSlab) -> Any:
    p, q, polynomial = term.a - 1, term.b - 1, to_formula(term.q, theta)

    def part(factor: Any, powers: Any) -> Any:
        if factor.could_extract_minus_sign() and not factor.is_Add:
            return negative(product(-factor, powers))
        return ZERO if factor is ZERO else product(factor, powers)

    falling = ZERO if q is ZERO else product(q, polynomial, kernel(theta, p, q - 1))
    return plus(
        [
            part(sympy.diff(polynomial, theta), kernel(theta, p, q)),
            part(p, product(polynomial, kernel(theta, p - 1, q))),
            part(-q, product(polynomial, kernel(theta, p, q - 1))) if q.is_Rational else negative(falling),
        ]
    )


def _one_kernel(writer: Writer, prior: Prior, peak: Exact, at: Any) -> None:
    (term,) = prior.terms
    slope = _slope(writer, prior, prior.terms, "f", "on its interval")(theta)
    rise, gap = term.a - 1, term.a + term.b - 2
    positive = divided(prior.norm, term.scaled(kernel(theta, term.a - 2, term.b - 2)))
    bracket = plus([rise, ZERO if gap is ZERO else -gap * theta if gap.is_Rational else negative(times(gap, theta))])
    if ONE not in (term.a, term.b):
        writer.then(times(positive, bracket), "take out a positive factor")
    writer.part = "Mode"
    if not peak.is_symbolic and at in (term.lo, term.hi):
        writer.define(
            MODE, at, f"with no peak inside, it is highest at the {'lower' if at == term.lo else 'upper'} end"
        )
        return
    shapes = [plus([term.a, -ONE]), plus([term.a, term.b, -2 * ONE])] if gap.is_Rational else [rise, gap]
    writer.define(TURN, over(*shapes), "where the sign changes")
    reason = "it rises, then falls" + ", if both shapes exceed 1" * peak.is_symbolic
    writer.claim(slope, times(positive, product(gap, plus([TURN, -theta]))), reason)
    writer.define(MODE, TURN, "the peak")
    writer.then(at, "put in its value")


def _highest(writer: Writer, prior: Prior, peak: Exact, at: Any) -> None:
    """The slope at the mode, on each side of it where the formula changes there."""
    left = [term for term in prior.terms if Exact(term.lo) < peak <= Exact(term.hi)]
    right = [term for term in prior.terms if Exact(term.lo) <= peak < Exact(term.hi)]
    sides = [(left, "f", "around")] if left == right else [(left, "f", "just below"), (right, "g", "just above")]
    for terms, letter, where in sides:
        if not terms:
            continue
        slope = _slope(writer, prior, terms, letter, f"{where} its peak")
        if at is not None and 0 < peak < 1 and writer.last.has(theta):
            put_in = replaced(writer.last, {theta: at})
            value = short(Exact(prior.spelled(put_in)))
            writer.claim(slope(at), put_in if value is None else value, "at the peak")
    writer.part = "Mode"
    if at is None:
        writer.define(MODE, sympy.Function("argmax")(prior.pdf), f"a root of the slope, $θ ≈ {peak:.10g}$")
    else:
        writer.define(MODE, at, "the highest of the turning points and ends")
