"""Integrals in closed form, for the checker: by linearity, the power rule and Euler's integral."""

from collections.abc import Iterable
from functools import cmp_to_key, reduce
from itertools import pairwise
from math import comb
from typing import Any, NamedTuple

import sympy

from exactbeta.derivation.check.scope import Scope
from exactbeta.errors import Unprovable
from exactbeta.exact import real_functions
from exactbeta.exact.proof import Facts
from exactbeta.exact.unevaluated import (
    ONE,
    ZERO,
    Power,
    beta_of,
    factors_of,
    minus,
    negative,
    over,
    parts,
    plus,
    power,
    times,
)

PAIRS = 50_000  # the most products of terms in multiplying out two factors
MULTIPLIED_OUT = 1000  # up to this power of 1 - x, a limit that is a symbol gives a polynomial, to integrate again


class PowerTerm(NamedTuple):
    """x^p (1 - x)^q from lo to hi."""

    p: Any
    q: Any
    lo: Any
    hi: Any


PowerSum = dict[PowerTerm, Any]  # each shape's coefficient


def euler(p: Any, q: Any) -> Any:
    """∫ x^p (1 - x)^q dx over [0, 1]."""
    return beta_of(p + 1, q + 1)


def integrated(integrand: Any, x: Any, lo: Any, hi: Any, scope: Scope) -> Any:
    """The definite integral, where the needs that are left in the scope are met."""
    return _Integration(x, lo, hi, scope).of(integrand)


def _gathered(terms: Iterable[tuple[PowerTerm, Any]]) -> PowerSum:
    groups: dict[PowerTerm, list[Any]] = {}
    for shape, coefficient in terms:
        groups.setdefault(shape, []).append(coefficient)
    return {shape: sympy.Add(*c) if all(n.is_Rational for n in c) else plus(c) for shape, c in groups.items()}


def terms_of(expr: Any, x: Any, scope: Scope) -> PowerSum:
    """A function on [0, 1] as a sum of multiples of x^p (1 - x)^q, each on an interval."""
    return _Integration(x, ZERO, ONE, scope).terms(expr)


def jumps(expr: Any, x: Any, scope: Scope) -> set[Any]:
    """The points at which a case ends. `terms_of` says nothing of the values at those."""
    steps = [sympy.Ge(part.args[0], ZERO, evaluate=False) for part in parts(expr) if isinstance(part, sympy.Heaviside)]
    relations = [part for part in (*parts(expr), *steps) if part.is_Relational and x in parts(part)]
    return {_Integration(x, ZERO, ONE, scope).crossing(relation)[0] for relation in relations}


def _area(shape: PowerTerm, scope: Scope) -> Any:
    p, q, lo, hi = shape
    if q is ZERO:
        return _power_rule(p + 1, lo, hi, scope)
    if not _is_euler(shape, scope.facts) or lo.free_symbols or hi.free_symbols:
        if p is ZERO:
            return _power_rule(q + 1, _other(hi), _other(lo), scope)
        routes = (q, p, lo, hi), (p, q, _other(hi), _other(lo))
        for few, other, start, stop in routes[:: -1 if p.is_Integer and q.is_Integer and 0 < p < q else 1]:
            if few.is_Integer and 0 < few <= MULTIPLIED_OUT:
                areas = (_power_rule(other + k + 1, start, stop, scope) for k in range(few + 1))
                return plus(times(sympy.binomial(few, k) * (-1) ** k, area) for k, area in enumerate(areas))
    scope.need("positive", p + 1, q + 1)
    scope.need("nonnegative", lo, hi, _other(lo), _other(hi))
    return times(euler(p, q), tail_between(p + 1, q + 1, lo, hi))


def _other(x: Any) -> Any:
    return 1 - x if x.is_Atom else minus(ONE, x)


def _is_within(facts: Facts, *ends: Any) -> bool:
    return all(facts.is_nonnegative(x) for end in ends for x in (end, _other(end)))


def _is_euler(shape: PowerTerm, facts: Facts) -> bool:
    return facts.is_positive(shape.p + 1) and facts.is_positive(shape.q + 1) and _is_within(facts, shape.lo, shape.hi)


def _power_rule(a: Any, lo: Any, hi: Any, scope: Scope) -> Any:
    """∫ x^(a-1) dx. Either a is positive, or the interval keeps away from 0."""
    facts = scope.facts
    if not facts.is_positive(a):
        if facts.is_nonpositive(a) or (facts.is_positive(lo) and facts.is_positive(hi)):
            scope.need("positive", lo, hi)
            if facts.is_zero(a):
                return minus(sympy.log(hi, evaluate=False), sympy.log(lo, evaluate=False))
            scope.need("nonzero", a)
        else:
            scope.need("positive", a)
    upper, lower = (ZERO if facts.is_zero(end) else power(end, a) for end in (hi, lo))
    return over(minus(upper, lower), a)


class _Integration:
    def __init__(self, x: Any, lo: Any, hi: Any, scope: Scope) -> None:
        self.x, self.lo, self.hi, self.scope, self.below = x, lo, hi, scope, scope.facts.is_below
        self.flat = PowerTerm(ZERO, ZERO, lo, hi)
        self.numeric = not (lo.free_symbols or hi.free_symbols)

    def varies(self, expr: Any) -> bool:
        return self.x in parts(expr)

    def of(self, integrand: Any) -> Any:
        varying, constants = sympy.sift(factors_of(integrand), self.varies, binary=True)
        areas = []
        for shape, coefficient in self.product(varying).items():
            is_numeric = all(x.is_Rational for x in shape)
            areas.append(times(coefficient, _area(shape, self.scope if is_numeric else self.scope.taking(coefficient))))
        return times(*constants, plus(areas))

    def terms(self, expr: Any) -> PowerSum:
        if not self.varies(expr):
            return {} if expr is ZERO else {self.flat: expr}
        if expr == self.x:
            return {self.flat._replace(p=ONE): ONE}
        if expr.is_Mul:
            return self.product(expr.args)
        if isinstance(expr, sympy.Heaviside):
            return self.terms(expr.rewrite(sympy.Piecewise))
        if expr.is_Add:
            terms = _gathered(item for arg in expr.args for item in self.terms(arg).items())
            start, slope = terms.get(self.flat), terms.get(self.flat._replace(p=ONE))
            falls = len(terms) == 2 and start is not None and start.is_Rational and slope == -start
            return {self.flat._replace(q=ONE): start} if falls else terms
        if isinstance(expr, sympy.Pow | Power) and not self.varies(expr.args[1]):
            return self.raised(*expr.args)
        if isinstance(expr, sympy.Piecewise) and self.numeric and self.below(self.lo, self.hi):
            return self.cases([pair.args for pair in expr.args])
        if isinstance(expr, sympy.Abs | sympy.Min | sympy.Max) and self.numeric and self.below(self.lo, self.hi):
            first, second, *others = expr.args if len(expr.args) > 1 else (expr.args[0], negative(expr.args[0]))
            wins = sympy.Le if isinstance(expr, sympy.Min) else sympy.Ge
            if not others:
                return self.cases([(first, wins(first, second, evaluate=False)), (second, sympy.true)])
        raise Unprovable

    def product(self, factors: Iterable[Any]) -> PowerSum:
        """A fraction comes last, so that whole coefficients are multiplied out as whole numbers."""
        ordered = sorted(factors, key=lambda factor: bool(factor.is_Rational))
        return reduce(self.multiplied, map(self.terms, ordered), {self.flat: ONE})

    def multiplied(self, first: PowerSum, second: PowerSum) -> PowerSum:
        if len(first) * len(second) > PAIRS and min(len(first), len(second)) > 1:
            raise Unprovable
        return _gathered(
            (PowerTerm(s.p + t.p, s.q + t.q, *ends), m * n if m.is_Rational and n.is_Rational else times(m, n))
            for s, m in first.items()
            for t, n in second.items()
            if (ends := self.overlap(s, t))
        )

    def overlap(self, first: PowerTerm, second: PowerTerm) -> tuple[Any, Any] | None:
        if self.flat[2:] in (first[2:], second[2:]):
            return second[2:] if first[2:] == self.flat[2:] else first[2:]
        lo = second.lo if self.below(first.lo, second.lo) else first.lo
        hi = first.hi if self.below(first.hi, second.hi) else second.hi
        return (lo, hi) if self.below(lo, hi) else None

    def raised(self, base: Any, exponent: Any) -> PowerSum:
        terms, n = self.terms(base), exponent + 1 - 1  # a sum such as 3 - 1 is worked out
        natural = n.is_Integer and n >= 0
        if len(terms) == 1:
            ((shape, coefficient),) = terms.items()
            if shape[2:] == self.flat[2:]:
                is_bare = coefficient is ONE and shape[:2] in ((ONE, ZERO), (ZERO, ONE))
                if not (is_bare or self.scope.facts.is_whole(n)):  # only powers of positive numbers can be split
                    self.scope.need("nonnegative", self.lo, self.hi, _other(self.lo), _other(self.hi))
                    if not all(map(self.scope.facts.is_real, shape[:2])):
                        raise Unprovable
                return {shape._replace(p=shape.p * n, q=shape.q * n): power(coefficient, n)}
        quadratic = base.is_Add and {shape[:2] for shape in terms} == {(1, 0), (2, 0)}  # such as θ - θ²
        if quadratic and not natural and (factored := sympy.factor_terms(base)).is_Mul:
            return self.raised(factored, n)
        if natural and 2 < n <= MULTIPLIED_OUT and self.is_binomial(terms):
            return self.binomial_power(terms, int(n))
        if not natural or n * n * len(terms) ** 2 > PAIRS:
            raise Unprovable
        return reduce(self.multiplied, [terms] * int(n), {self.flat: ONE})

    def is_binomial(self, terms: PowerSum) -> bool:
        return len(terms) == 2 and all(shape[2:] == self.flat[2:] and c.is_Rational for shape, c in terms.items())

    def binomial_power(self, terms: PowerSum, n: int) -> PowerSum:
        """The binomial theorem."""
        (s, c), (t, d) = terms.items()
        shapes = (s._replace(p=s.p * k + t.p * (n - k), q=s.q * k + t.q * (n - k)) for k in range(n + 1))
        return _gathered((shape, comb(n, k) * c**k * d ** (n - k)) for k, shape in enumerate(shapes))

    def crossing(self, relation: Any) -> tuple[Any, int]:
        """The root and the slope's sign of the relation's left side minus its right, which must be linear."""
        left, right = relation.args
        if self.x in (left, right) and self.varies(left) != self.varies(right):
            root, slope = (right, 1) if left == self.x else (left, -1)
        else:
            slope = sympy.diff(left - right, self.x)
            if not (slope.is_Rational and slope and (left - right).is_polynomial(self.x)):
                raise Unprovable
            root = (right - left).subs(self.x, 0) / slope
        if root.free_symbols:
            raise Unprovable
        return root, 1 if slope > 0 else -1

    def cases(self, branches: list[Any]) -> PowerSum:
        """Cut the interval wherever a condition changes, and take the branch that holds in each part."""
        ends = {self.crossing(part)[0] for part in parts(*(test for _, test in branches)) if part.is_Relational}
        cuts = sorted(
            (end for end in ends if self.below(self.lo, end) and self.below(end, self.hi)),
            key=cmp_to_key(self.scope.facts.compare),
        )
        found: list[tuple[PowerTerm, Any]] = []
        for lo, hi in pairwise([self.lo, *cuts, self.hi]):
            branch = next((branch for branch, condition in branches if self.holds(condition, (lo + hi) / 2)), None)
            if branch is None:
                raise Unprovable
            found += self.multiplied(self.terms(branch), {PowerTerm(ZERO, ZERO, lo, hi): ONE}).items()
        return _gathered(found)

    def holds(self, condition: Any, at: Any) -> bool:
        if condition is sympy.true or condition is sympy.false:
            return bool(condition)
        if condition.is_Relational:
            root, slope = self.crossing(condition)
            return bool(condition.func(slope if self.below(root, at) else -slope, 0))
        if isinstance(condition, sympy.And | sympy.Or):
            return (all if isinstance(condition, sympy.And) else any)(self.holds(arg, at) for arg in condition.args)
        raise Unprovable


def tail_between(a: Any, b: Any, lo: Any, hi: Any) -> Any:
    """I_hi(a, b) - I_lo(a, b)"""
    upper, lower = (x if x in (ZERO, ONE) else real_functions.tail_formula(a, b, x) for x in (hi, lo))
    return plus([upper, negative(lower)])
