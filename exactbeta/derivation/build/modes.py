"""The derivation of a mode."""

from dataclasses import replace
from typing import Any

import sympy

from exactbeta.derivation.build.writer import Writer, chance
from exactbeta.derivation.build.written_prior import Prior, WrittenSlab, short, written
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

MODE, TURN = sympy.Symbol("θ_mode"), sympy.Symbol("θ^*")


def write_mode(writer: Writer, prior: Prior, mode: Exact, is_atom: bool) -> None:
    try:
        at = written(mode)
    except NoClosedForm:
        at = None
    if is_atom:
        _heaviest(writer, prior, at)
    elif len(prior.terms) == 1 and prior.terms[0].q == (1,):
        _one_kernel(writer, prior, mode, at)
    else:
        _highest(writer, prior, mode, at)
    if prior.atoms and not is_atom:
        light = " Every point with mass of its own lies outside the 95% region, so none is the mode."
        writer.steps[-1] = replace(writer.steps[-1], reason=writer.steps[-1].reason + light)


def _heaviest(writer: Writer, prior: Prior, at: Any) -> None:
    beats = " A point with mass in the 95% region outweighs any density." * bool(prior.terms)
    if len(prior.atoms) == 1:
        writer.claim(chance(prior), prior.probability(prior.masses, at), "No other point has any mass of its own.")
        writer.define(MODE, at, "The mode is that point." + beats)
        return
    i = [x for x, _ in prior.atoms].index(at)
    among = " in the 95% region" * bool(prior.terms)
    index = {prior.index: sympy.Integer(i + 1)}
    largest = prior.probability(prior.atoms[i][1], at)
    writer.claim(
        replaced(chance(prior), index),
        largest,
        f"This is the largest of the probabilities{among}." + beats,
    )
    writer.define(MODE, replaced(prior.point, index), "The mode is the point that has it.")
    writer.then(at, "Read it from the table." if isinstance(prior.points, Entry) else "Put in its index.")


def _slope(writer: Writer, prior: Prior, terms: list[WrittenSlab], letter: str, where: str) -> Any:
    """Differentiate the sum of the terms, on an interval where all of them apply. Returns the slope's name."""
    function, slope = prior.pdf, sympy.Function("P'(·)")
    if not all(term.condition is sympy.true for term in prior.terms):
        function, slope = sympy.Function(f"{letter}(·)")(theta), sympy.Function(f"{letter}'(·)")
        height = divided(prior.norm, plus(term.height() for term in terms))
        writer.define(function, height, f"{where}, the density is this.")
    writer.define(slope(theta), sympy.Derivative(function, theta), "The slope shows where the density rises and falls.")
    parts = [(term, part) for term in terms if (part := _product_rule(term)) is not ZERO]
    slopes = plus(t.weight * x if x.is_Rational and t.divisor is ONE else t.scaled(x) for t, x in parts)
    writer.then(divided(prior.norm, slopes), "Differentiate, by the product rule.")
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


def _one_kernel(writer: Writer, prior: Prior, mode: Exact, at: Any) -> None:
    (term,) = prior.terms
    slope = _slope(writer, prior, prior.terms, "f", "On its interval")(theta)
    rise, gap = term.a - 1, term.a + term.b - 2
    shared = kernel(theta, term.a - 2, term.b - 2)
    bracket = plus([rise, ZERO if gap is ZERO else -gap * theta if gap.is_Rational else negative(times(gap, theta))])
    reason = "Take out the common factor. It is positive, so the slope has the sign of the rest."
    writer.then(times(term.scaled(shared), bracket), reason)
    if not mode.is_symbolic and at in (term.lo, term.hi):
        end = "lower" if at == term.lo else "upper"
        writer.define(MODE, at, f"The density has no peak inside the interval, and is highest at its {end} end.")
        return
    shapes = [plus([term.a, -ONE]), plus([term.a, term.b, -2 * ONE])] if gap.is_Rational else [rise, gap]
    writer.define(TURN, over(*shapes), "Name the point at which that sign changes.")
    both = ", where both shapes exceed 1" * mode.is_symbolic
    reason = f"The density rises before that point and falls after it{both}."
    writer.claim(slope, times(term.scaled(shared), product(gap, plus([TURN, -theta]))), reason)
    writer.define(MODE, TURN, "So that point is the mode.")
    writer.then(at, "Put in its value.")


def _highest(writer: Writer, prior: Prior, mode: Exact, at: Any) -> None:
    """The slope at the mode, on each side of it where the formula changes there."""
    left = [term for term in prior.terms if Exact(term.lo) < mode <= Exact(term.hi)]
    right = [term for term in prior.terms if Exact(term.lo) <= mode < Exact(term.hi)]
    sides = [(left, "f", "Around")] if left == right else [(left, "f", "Just below"), (right, "g", "Just above")]
    for terms, letter, where in sides:
        if not terms:
            continue
        slope = _slope(writer, prior, terms, letter, f"{where} its highest point")
        if at is not None and 0 < mode < 1 and writer.steps[-1].rhs.has(theta):
            put_in = replaced(writer.steps[-1].rhs, {theta: at})
            value = short(Exact(prior.spelled(put_in)))
            reason = "The slope vanishes here." if value == 0 else "This is the slope at that point."
            writer.claim(slope(at), put_in if value is None else value, reason)
    reason = "Of all the points where the slope vanishes or an interval ends, the density is highest at "
    if at is None:
        highest = sympy.Function("argmax")(prior.pdf)
        writer.define(MODE, highest, reason + f"a root of this slope with no closed form, θ ≈ {mode:.10g}.")
    else:
        writer.define(MODE, at, reason + "this one.")
