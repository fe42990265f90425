"""P(X > Y) as a finite sum. A beta with a whole shape has a tail of that many terms, and each can be averaged."""

from typing import Any

import sympy

from exactbeta.compare import prob_greater
from exactbeta.derivation.build.averages import Average
from exactbeta.derivation.build.writer import Writer
from exactbeta.derivation.build.written_prior import FEW, Prior, WrittenSlab, fresh, short
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import NoClosedForm, TooLarge
from exactbeta.exact import Exact, theta
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    beta_of,
    divided,
    integral,
    kernel,
    limited,
    minus,
    plus,
    times,
)
from exactbeta.model import Distribution
from exactbeta.typeset import phrase

TERMS = 500  # the most that are written and checked
GREATER = sympy.Symbol("P(X>Y)")


def _length(term: WrittenSlab) -> Any:
    """The number of terms in its tail."""
    return min((x for x in (term.a, term.b) if x.is_Integer and term.is_plain), default=sympy.oo)


def _total_length(prior: Prior, other: Prior) -> Any:
    """The number of terms in its tail, once that is averaged over the other."""
    is_of_betas = prior.is_plainly_weighted and not prior.atoms and len(prior.terms) <= FEW
    return sum(map(_length, prior.terms)) * len(other.components) if is_of_betas else sympy.oo


def _tails(prior: Prior, i: Any, is_upper: bool, average: Any) -> Any:
    """The tail at θ, with average(m, n) in place of each θ^m (1 - θ)^n."""

    def tail(term: WrittenSlab) -> Any:
        by_heads = _length(term) == term.a  # the sum is then the upper tail
        other, exponents = (term.b, (i, term.b)) if by_heads else (term.a, (term.a, i))
        each = divided(times(other + i, beta_of(i + 1, other)), average(*exponents))
        total = limited(sympy.Sum, each, (i, ZERO, _length(term) - 1))
        return total if by_heads == is_upper else minus(ONE, total)

    return plus(times(term.weight, tail(term)) for term in prior.terms)


def _by_one_tail(writer: Writer, inner: Prior, outer: Prior, is_upper: bool) -> None:
    i, t = fresh("khr", writer.symbols, integer=True, nonnegative=True), fresh("tus", writer.symbols)
    tail = sympy.Function("P(X>·)" if is_upper else "P(Y<·)")
    area = limited(sympy.Integral, inner.pdf.func(t), (t, theta, ONE) if is_upper else (t, ZERO, theta))
    writer.part = writer.words("The tail of $X$" if is_upper else "The tail of $Y$")
    writer.define(tail(theta), area, "the area beyond $θ$" if is_upper else "the area up to $θ$")
    writer.then(_tails(inner, i, is_upper, lambda m, n: kernel(theta, m, n)), "by parts, as a shape is whole")
    writer.part = "The comparison"
    reason = f"average the tail over ${'Y' if is_upper else 'X'}$"
    atoms = [times(tail(x), writer.chance_at(outer, place)) for place, (x, _) in enumerate(outer.atoms)]
    writer.define(GREATER, plus(atoms + [integral(times(tail(theta), outer.pdf))] * bool(outer.terms)), reason)
    writer.then(_tails(inner, i, is_upper, lambda m, n: Average(outer, m, n).closed()), "term by term")
    writer.spell(outer)


def _by_pairs(writer: Writer, x: Prior, y: Prior) -> None:
    pairs = [(i, j) for i, (u, _) in enumerate(x.atoms) for j, (v, _) in enumerate(y.atoms) if Exact(u) > v]

    def value(prior: Prior, place: int) -> Any:
        return prior.spelled(prior.probability(*prior.atoms[place][::-1]))

    writer.part = "The comparison"
    writer.define(
        GREATER, plus(times(writer.chance_at(x, i), writer.chance_at(y, j)) for i, j in pairs), "the pairs with $X > Y$"
    )
    writer.claim(GREATER, plus(times(value(x, i), value(y, j)) for i, j in pairs), "put them in")


def greater(writer: Writer, pair: tuple[Distribution, Distribution]) -> Derivation:
    x, y = (
        Prior(d.measure, writer.symbols, f"P_{name}({{}})", "'" * i)
        for i, (name, d) in enumerate(zip("XY", pair, strict=True))
    )
    is_discrete = not (x.terms or y.terms or writer.symbols & (pair[0].measure.symbols | pair[1].measure.symbols))
    length = len(x.atoms) * len(y.atoms) if is_discrete else min(_total_length(x, y), _total_length(y, x))
    if length is sympy.oo:
        raise NoClosedForm(
            "P(X > Y) is a finite sum only where a beta has a whole shape; prob_greater gives its digits"
        )
    if length > TERMS:
        raise TooLarge(f"P(X > Y) has {int(length):,} terms, past the {TERMS} of a worked solution; use prob_greater")
    writer.part = writer.words("The distributions of $X$ and $Y$")
    writer.state(x)
    writer.state(y)
    if is_discrete:
        _by_pairs(writer, x, y)
    elif _total_length(x, y) == length:
        _by_one_tail(writer, x, y, is_upper=True)
    else:
        _by_one_tail(writer, y, x, is_upper=False)
    if not any(d.measure.symbols for d in pair):
        writer.then(short(prob_greater(*pair)), "work it out")
    names = (writer.name_of(d.measure) for d in pair)
    title = phrase(writer.words("{}, for a {} $X$ and a {} $Y$", GREATER, *names))
    return writer.finished(title, writer.result(GREATER, writer.last))
