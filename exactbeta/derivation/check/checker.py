"""Judging steps on their two sides.

A proof is exact algebra (`identity`) on integrals and sums that have been put in closed form, with every side condition
shown. It uses none of the engine, whose certified numerics serve only to find a point at which the sides differ.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Protocol

import sympy

from exactbeta.derivation.check.as_printed import (
    as_meant,
    hides,
    name_of,
    reads_as_a_formula,
    rounded_float,
    shadows_a_constant,
)
from exactbeta.derivation.check.closed_forms import Closer
from exactbeta.derivation.check.counterexamples import (
    evaluable,
    is_evaluable,
    may_refute,
    ranges_gained,
    ranges_in_cases,
    ranges_inside,
    usual_counts,
)
from exactbeta.derivation.check.definitions import OUT_OF_REACH, Definitions, parameter_of
from exactbeta.derivation.check.derivatives import derivative
from exactbeta.derivation.check.scope import Scope, relation
from exactbeta.errors import Unprovable
from exactbeta.exact import equality, theta
from exactbeta.exact.proof import Claim, Facts, Proof, claims_of, counts, domain, unless_described, within_ranges
from exactbeta.exact.unevaluated import (
    Entry,
    identity_of,
    is_plain,
    is_theta,
    minus,
    parts,
    replaced,
    rewritten,
    times,
    unified,
)

Verdict = Literal["given", "proved", "refuted", "undecided"]
LISTED = 24  # the most entries of a table that are judged one by one


class Statement(Protocol):
    """What the checker reads of a step."""

    @property
    def lhs(self) -> Any: ...
    @property
    def rhs(self) -> Any: ...
    @property
    def given(self) -> bool: ...
    @property
    def where(self) -> Sequence[Any]: ...
    @property
    def proportional(self) -> bool: ...


class Finding(NamedTuple):
    """A verdict, with its grounds.

    A refuted claim comes with its sides in closed form, and a point at which they differ. An undecided one may come
    with the relations that a proof `needs`, or with a `rounded` float that stands in its way.
    """

    verdict: Verdict
    sides: tuple[Any, ...] = ()
    point: equality.Point | None = None
    needs: tuple[Any, ...] = ()
    rounded: Any = None


def findings(steps: Iterable[Statement]) -> Iterator[Finding]:
    judge = _Judge()
    for step in steps:
        yield judge.step(step.lhs, step.rhs, step.given, step.where, step.proportional)


def variable_of(lhs: Any) -> Any:
    """The variable of a proportion: the x of a left side such as f(x), and otherwise θ."""
    return parameter_of(lhs) or theta


def spelled_out(steps: Iterable[Statement], expr: Any) -> Any:
    """The formula with the definitions of these steps put in."""
    definitions = Definitions()
    for step in steps:
        lhs, rhs, *where = map(as_meant, (step.lhs, step.rhs, *step.where))
        definitions.note(lhs, rhs, step.given, where, step.proportional)
    return definitions.put_in(as_meant(expr))


def judge(lhs: Any, rhs: Any, where: Sequence[Any] = (), almost: bool = False) -> Finding:
    """Prove or refute lhs = rhs where the relations hold; if `almost`, apart from single values of θ."""
    return _Judge(almost).step(lhs, rhs, False, where)


def judge_proportional(lhs: Any, rhs: Any, where: Sequence[Any] = (), almost: bool = True) -> Finding:
    """Prove or refute lhs ∝ rhs, as functions of θ or else of their only symbol."""
    with suppress(*OUT_OF_REACH):
        lhs, rhs, *where = unified(*map(as_meant, (lhs, rhs, *where)))
        if (rounded := rounded_float(lhs, rhs, *where)) is not None:
            return Finding("undecided", rounded=rounded)
        symbols = lhs.free_symbols | rhs.free_symbols
        variables = list(filter(is_theta, symbols)) or list(symbols)
        if len(variables) < 2 and all(is_theta(x) or x in rhs.free_symbols for x in variables):
            marker, x = _Judge(almost), variables[0] if variables else theta
            finding = marker.proportional(lhs, rhs, [*where, *counts([lhs, rhs], where)], x)
            return marker.trusted(finding, lhs, rhs, *where)
    return Finding("undecided")


class _Judge:
    def __init__(self, almost: bool = False) -> None:
        self.definitions, self.closer, self.almost = Definitions(), Closer(), almost
        self.facts = Facts()
        self.has_lost_a_definition = False  # one could not be read, and any later step may rest on it

    def step(self, lhs: Any, rhs: Any, given: bool, where: Sequence[Any], proportional: bool = False) -> Finding:
        if self.has_lost_a_definition:
            return Finding("undecided")
        try:
            lhs, rhs, *where = map(as_meant, (lhs, rhs, *where))
            if self.definitions.note(lhs, rhs, given, where, proportional):
                return Finding("given")
        except OUT_OF_REACH:
            self.has_lost_a_definition = given
            return Finding("undecided")
        with suppress(*OUT_OF_REACH):
            counted = [
                *unless_described(self.definitions.counts, where),
                *self.definitions.counts_in([lhs, rhs], where),
            ]
            x, where = variable_of(lhs), [*self.definitions.where, *where, *counted]
            self.definitions.check_constants([lhs, rhs], where, x if proportional else None)
            if proportional:
                sides = tuple(map(self.definitions.put_in, (lhs, rhs)))
                self._check_variable(x, lhs, given, sympy.Tuple(lhs, rhs, *sides))
            else:
                sides = _differentiated_if_indefinite(lhs, rhs, where, self.definitions)
            lhs, rhs, *where = unified(*sides, *map(self.definitions.put_in, where))
            if (rounded := rounded_float(lhs, rhs, *where)) is not None:
                return Finding("undecided", rounded=rounded)
            finding = self.proportional(lhs, rhs, where, x) if proportional else self._judged(lhs, rhs, where)
            return self.trusted(finding, lhs, rhs, *where)
        return Finding("undecided")

    def trusted(self, finding: Finding, *exprs: Any) -> Finding:
        """A counterexample gives every symbol a value, which one that prints as π or a formula is not free to take."""
        if finding.verdict != "refuted":
            return finding
        has_formula = any(reads_as_a_formula(part, self.definitions.mentioned) for part in parts(*exprs))
        return Finding("undecided") if has_formula or shadows_a_constant(*exprs) else finding

    def _check_variable(self, x: Any, lhs: Any, given: bool, forms: Any) -> None:
        """Refuse a proportion that may have been meant in another variable, as everything else is a constant."""
        names = {name_of(symbol) for symbol in forms.free_symbols}
        is_other_function = lhs.is_Symbol and (given or "(" in lhs.name)
        if is_other_function or name_of(x) in self.definitions.written or (names and name_of(x) not in names):
            raise Unprovable

    def proportional(self, lhs: Any, rhs: Any, where: Sequence[Any], variable: Any) -> Finding:
        """f ∝ g where f(x) g(t) = f(t) g(x), for some t at which both are positive; or where f = g."""
        twins = (
            part for part in parts(lhs, rhs, *where) if part.is_Symbol and identity_of(part) == identity_of(variable)
        )
        x = next(twins, variable)
        if any(hides(part, x) for part in parts(lhs, rhs)):
            raise Unprovable
        facts = within_ranges(domain([lhs, rhs], where), lhs, rhs)
        stated = [claim for relation in where for claim in claims_of(relation)]
        claims = [*facts.claims, *ranges_inside(lhs, rhs)]
        indices = [sympy.Integer(i) for i in range(1, LISTED + 1) if x.is_integer]
        for t in [*indices, *equality.inner_points(lhs, rhs, x, stated)]:
            f, g = (self._value_at(side, x, t, facts) for side in (lhs, rhs))
            # A point that is in range only for some values of the other symbols would leave the rest unclaimed.
            is_in_range = all(facts.shows(kind, replaced(formula, {x: t})) for kind, formula in claims)
            is_in_range &= all(facts.shows(*claim) for claim in ranges_in_cases(lhs, rhs, at={x: t}))
            is_in_range &= all(facts.shows(*claim) for claim in ranges_gained([lhs, rhs], [f, g]))
            if is_in_range and sympy.check_assumptions(t, x) and facts.is_positive(g):
                is_opposite = lhs == 0 or (facts.is_negative(f) and may_refute(lhs, rhs, facts, self.almost))
                if is_opposite and any(True for _ in equality.samples(x, 1, stated)):
                    return Finding("refuted", (f, g), {})
                if facts.is_nonpositive(f):
                    continue
                finding = self._judged(times(lhs, g), times(f, rhs), where)
                if finding.verdict != "proved" or facts.is_positive(f):
                    return finding
                return Finding("undecided", needs=(sympy.Gt(f, 0, evaluate=False),))
        are_equal = self._judged(lhs, rhs, where).verdict == "proved"
        return Finding("proved" if are_equal else "undecided")

    def _value_at(self, side: Any, x: Any, t: Any, facts: Facts) -> Any:
        """In closed form, where that needs nothing more, as the sign of an integral can't be read."""
        value, scope = replaced(side, {x: t}), Scope(facts, [])
        with suppress(Unprovable):
            closed = self.closer.closed(value, scope)
            return value if scope.needs else closed
        return value

    def _judged(self, lhs: Any, rhs: Any, where: Sequence[Any]) -> Finding:
        facts = domain([lhs, rhs], where, self.facts)
        scope = Scope(within_ranges(facts, lhs, rhs), [])
        sides = [self.closer.closed(side, scope) for side in (lhs, rhs)]
        proof = Proof(
            facts, [symbol for symbol in parts(*sides) if self.almost and symbol.is_Symbol and is_theta(symbol)]
        )

        def claims() -> list[Claim]:
            stated = [claim for each in where for claim in claims_of(each)]
            known = [claim for claim in scope.facts.claims if is_evaluable(claim) or claim in stated]
            counted = usual_counts([lhs, rhs, *where], [body for body, *_ in self.definitions.written.values()])
            inside = [(kind, self.closer.closed(x, scope)) for kind, x in ranges_inside(lhs, rhs)]
            return [*known, *inside, *counted, *scope.needs]

        finding = _judge_closed(sides[0], sides[1], proof, claims)
        if finding.verdict == "refuted" and not may_refute(lhs, rhs, scope.facts, self.almost):
            return Finding("undecided")
        if finding.verdict == "refuted" or (finding.verdict == "proved" and not scope.needs):
            return finding
        needs = scope.needs if finding.verdict == "proved" else proof.needs
        return Finding("undecided", needs=tuple(dict.fromkeys(relation(need, facts) for need in needs)))


def _judge_closed(lhs: Any, rhs: Any, proof: Proof, claims: Callable[[], list[Claim]]) -> Finding:
    """The closed forms stand for the sides wherever the claims hold, so a counterexample must meet those."""
    if proof.shows_zero(minus(lhs, rhs)):
        return Finding("proved")
    entries = [part for part in parts(lhs, rhs) if isinstance(part, Entry)]
    if not entries:
        sides = rewritten(lhs, evaluable), rewritten(rhs, evaluable)
        point = equality.counterexample(*sides, claims(), at_cuts=not proof.almost)
        return Finding("undecided") if point is None else Finding("refuted", sides, point)
    index, count = entries[0].args[0], entries[0].size
    if not index.is_Symbol or any(entry.args[0] != index or entry.size != count for entry in entries):
        raise Unprovable
    proved = count <= LISTED
    for i in range(1, min(count, LISTED) + 1):
        left, right = (replaced(side, {index: sympy.Integer(i)}) for side in (lhs, rhs))
        finding = _judge_closed(left, right, proof, claims)
        if finding.verdict == "refuted":
            return finding
        proved &= finding.verdict == "proved"
    return Finding("proved" if proved else "undecided")


def _differentiated_if_indefinite(
    lhs: Any, rhs: Any, where: Sequence[Any], definitions: Definitions
) -> tuple[Any, ...]:
    """The sides with the definitions put in. ∫ f dx = F says that f is the derivative of F, whatever F's value."""
    for one, other in ((lhs, rhs), (rhs, lhs)):
        if isinstance(one, sympy.Integral) and len(one.args) == 2 and len(one.args[1]) == 1:
            integral, primitive = unified(*map(definitions.put_in, (one, other)))
            integrand, (x,) = integral.args
            varying = [term for term in sympy.Add.make_args(primitive) if x in parts(term)]
            constants = [term for term in sympy.Add.make_args(primitive) if term not in varying]
            taken = set(map(name_of, parts(*varying, integrand, *map(definitions.put_in, where))))
            is_arbitrary = all(is_plain(term) and name_of(term) not in taken for term in constants)
            is_count = any(name_of(x) == name_of(each.args[0]) for each in definitions.counts)
            if is_count or not is_arbitrary or judge(integrand, sympy.S.Zero).verdict == "proved" or not varying:
                raise Unprovable
            return integrand, derivative(primitive, x)
    return definitions.put_in(lhs), definitions.put_in(rhs)
