"""The posterior after a censored count or an imperfect test. Each likelihood is a sum of powers of θ and 1 - θ."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sympy

from exactbeta.compare import Comparison
from exactbeta.derivation.build.updates import EVIDENCE, POSTERIOR, Update
from exactbeta.derivation.build.writer import LIKELIHOOD, Writer
from exactbeta.derivation.build.written_prior import density, fresh, short, written
from exactbeta.derivation.steps import Derivation
from exactbeta.errors import NoClosedForm, TooLarge
from exactbeta.exact import ONE as UNIT
from exactbeta.exact import Exact, is_short_rational, same, theta
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    beta_of,
    divided,
    integral,
    kernel,
    limited,
    plus,
    power,
    product,
    times,
)
from exactbeta.measure import Measure, Record, slabs_in
from exactbeta.model import Inference
from exactbeta.typeset import phrase

MOST_TERMS, MOST_TESTED = 4000, 600  # in a sum, which the checker may have to add up; and results of a test
WRITABLE = (
    "derive writes the posterior of a beta prior after a range of consecutive counts, or after counts from a test "
    "whose sensitivity and specificity are numbers"
)


def _record(subject: Any) -> Record | None:
    return subject.data.record if isinstance(subject, Inference | Comparison) else None


def rates(subject: Any) -> list[Exact]:
    """The accuracy of a subject's test, which has a say in how its numbers are spelled."""
    record = _record(subject)
    return [*record.sensitivity, *record.specificity] if record else []


def check_writable(subject: Any, measures: list[Measure], is_posterior: bool) -> None:
    """Refuse every subject whose likelihood the builders would have to leave out."""
    if any(slab.factors for measure in measures for _, slab in slabs_in(measure.live)):
        raise NoClosedForm(f"this distribution has a polynomial likelihood in it, and no worked solution; {WRITABLE}")
    if (record := _record(subject)) is None:
        return
    accuracy = rates(subject)
    is_censored = isinstance(record.heads, range) and record.heads.step == 1 and same(tuple(accuracy), (UNIT, UNIT))
    is_tested = isinstance(record.heads, Exact) and len(accuracy) == 2 and all(map(is_short_rational, accuracy))
    is_numeric = not any(x.is_symbolic for x in record.numbers())
    is_of_counts = is_numeric and record.chance == theta and same(record.weight, UNIT)
    if not (is_posterior and measures[0].beta and is_of_counts and (is_censored or is_tested)):
        raise NoClosedForm(f"there is no worked solution for this; {WRITABLE}")


def _choose(n: Any, k: Any) -> Any:
    return sympy.binomial(n, k, evaluate=False)


class IndirectUpdate(Update):
    """The steps of one inference that `check_writable` has passed."""

    def __init__(self, writer: Writer, result: Inference) -> None:
        super().__init__(writer, result)
        assert result.data.record and result.data.record.trials is not None
        self.record, self.n = result.data.record, written(result.data.record.trials)
        self.i = fresh("kilm" if isinstance(result.heads, range) else "iklm", writer.symbols, integer=True)
        self.j = fresh("jlmr", writer.symbols | {self.i}, integer=True)
        self.s, self.t = map(written, rates(result))

    def _sum(self, part: Callable[[Any, Any], Any]) -> Any:
        """The likelihood's sum, with `part` of the true heads and tails in place of their powers."""
        heads, n, i, j = self.result.heads, self.n, self.i, self.j
        if isinstance(heads, range):
            return limited(sympy.Sum, times(_choose(n, i), part(i, n - i)), (i, heads[0], heads[-1]))
        z, f = sympy.Integer(heads), n - heads
        positives, true_positives, of_i = _split(z, i, self.s, 1 - self.t)
        negatives, false_negatives, of_j = _split(f, j, 1 - self.s, self.t)
        true_heads = true_positives + false_negatives
        term = times(*positives, *negatives, part(true_heads, n - true_heads))
        return limited(sympy.Sum, term, *of_j, *of_i) if of_i or of_j else term

    def _product(self) -> Any:
        """The likelihood, as shortly as it can be written."""
        if isinstance(self.result.heads, range):
            return self._sum(lambda m, n: kernel(theta, m, n))
        sides = (self.s, 1 - self.t, self.result.heads), (1 - self.s, self.t, self.result.tails)
        return times(*(power(_blend(up, down), sympy.Integer(count)) for up, down, count in sides))

    def _likelihood(self) -> None:
        is_censored = isinstance(self.result.heads, range)
        reason = "add the chances of the counts" if is_censored else "each result is a true one or a false one"
        self.writer.define(LIKELIHOOD(theta), self._product(), reason)

    def in_full(self) -> Derivation:
        heads, tails = self.result.heads, self.result.tails
        terms = len(heads) if isinstance(heads, range) else (heads + 1) * (tails + 1)
        if terms <= MOST_TERMS and (isinstance(heads, range) or self.n <= MOST_TESTED):
            worked = self._every_step()
            if "undecided" not in worked.check():
                return worked
        raise TooLarge(f"this solution's sum of {terms:,} terms is too long to check; ask for brief=True (--brief)")

    def _every_step(self) -> Derivation:
        writer, prior, (term,) = self.writer, self.prior, self.prior.terms
        writer.part = "Prior"
        writer.state(prior)
        writer.part = "Likelihood"
        self._likelihood()
        writer.then(self._sum(lambda m, n: kernel(theta, m, n)), "the binomial theorem")
        writer.part = "Evidence"
        writer.define(
            EVIDENCE, integral(product(LIKELIHOOD(theta), prior.pdf)), "average the likelihood over the prior"
        )
        closed = term.scaled(self._sum(lambda m, n: beta_of(term.a + m, term.b + n)))
        writer.then(closed, "Euler's integral, term by term")
        writer.then(short(self.result.evidence) if self.is_numeric else None, "work it out")
        found = writer.result(EVIDENCE, writer.last)
        evidence = writer.last if writer.last.is_Rational else EVIDENCE
        writer.part = "Posterior"
        self._bayes_rule()
        writer.then(divided(evidence, density(prior.terms), self._product()), "put them in")
        return writer.finished(self.title, phrase("the posterior has the density above, and ", found))

    def in_brief(self) -> Derivation:
        writer, prior = self.writer, self.prior
        curve = density([replace(prior.terms[0], weight=ONE, divisor=ONE)])
        writer.assume(prior.ranges)
        writer.define(prior.pdf, curve, "the {} prior", writer.name_of(prior.measure), proportional=True)
        self._likelihood()
        writer.define(POSTERIOR, times(LIKELIHOOD(theta), prior.pdf), "Bayes' rule", proportional=True)
        writer.claim(POSTERIOR, times(curve, self._product()), "put them in", proportional=True)
        return writer.finished(self.title, "the posterior is in proportion to the last line")


def _blend(up: Any, down: Any) -> Any:
    """up · θ + down · (1 - θ)"""
    return plus(times(weight, x) for weight, x in ((up, theta), (down, 1 - theta)) if weight is not ZERO)


def _split(count: Any, k: Any, up: Any, down: Any) -> tuple[list[Any], Any, list[tuple[Any, Any, Any]]]:
    """The binomial theorem for `_blend` to the power `count`: its coefficient, its power of θ, and the limits of k."""
    if ZERO in (count, up, down):
        return [power(up or down, count)], count if down is ZERO else ZERO, []
    return [_choose(count, k), power(up, k), power(down, count - k)], k, [(k, ZERO, count)]
