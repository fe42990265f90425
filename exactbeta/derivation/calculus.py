"""Integrals in closed form, for the checker: by linearity, the power rule and Euler's integral."""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import sympy

from exactbeta.derivation.expressions import (
    ONE,
    ZERO,
    beta_of,
    is_large,
    negative,
    over,
    plus,
    power,
    tail_between,
    times,
)
from exactbeta.exact import Exact
from exactbeta.exact.held import Power
from exactbeta.exact.proofs.forms import Unprovable
from exactbeta.exact.proofs.reader import SUMMED_DEGREE, degree
from exactbeta.exact.proofs.trees import parts

PAIRS = 50_000  # the most products of terms in multiplying out two factors
MULTIPLIED_OUT = 100  # up to this power of 1 - x, a limit that is a symbol gives a polynomial, to integrate again


class Shape(NamedTuple):
    """x^p (1 - x)^q from lo to hi."""

    p: Any
    q: Any
    lo: Any
    hi: Any


Terms = dict[Shape, Any]  # each shape's coefficient


def euler(p: Any, q: Any) -> Any:
    """∫ x^p (1 - x)^q dx over [0, 1]."""
    return beta_of(p + 1, q + 1)


def integrated(integrand: Any, x: Any, lo: Any, hi: Any) -> Any:
    """The definite integral. Raises `Unprovable` where it diverges or the rules don't reach."""
    return _Integration(x, lo, hi).of(integrand)


def elementary(factors: list[Any], x: Any, lo: Any, hi: Any) -> Any:
    """The integral of a polynomial times exp, sin or cos of a line; of x^n log x; or of a power of a positive line."""
    polynomial, others = sympy.sift(factors, lambda factor: degree(factor, x) <= SUMMED_DEGREE, binary=True)
    order = degree(times(*polynomial), x)
    if len(others) != 1 or not others[0].args or degree(others[0].args[0], x) != 1 or order > SUMMED_DEGREE:
        raise Unprovable
    (function,), rest = others, sympy.Mul(*polynomial)
    line, *more = function.args
    slope = sympy.diff(line, x)
    if lo.is_infinite or hi.is_infinite or slope.is_zero or x in parts(*more):
        raise Unprovable
    if isinstance(function, sympy.exp | sympy.sin | sympy.cos):  # by parts, until the polynomial is used up
        turn = ZERO if isinstance(function, sympy.exp) else sympy.pi / 2
        steps = range(int(order) + 1)
        primitive = plus(
            (-1) ** j * sympy.diff(rest, x, j) * function.func(line - (j + 1) * turn) / slope ** (j + 1) for j in steps
        )
    elif function == sympy.log(x) and rest == x**order and lo.is_nonnegative and hi.is_positive:
        primitive = x * rest * (function - ONE / (order + 1)) / (order + 1)
        if lo is ZERO:
            return primitive.subs(x, hi)
    elif function.is_Pow and not is_large(*more) and rest == 1 and all(line.subs(x, e).is_positive for e in (lo, hi)):
        primitive = (sympy.log(line) if function.exp == -1 else function * line / (function.exp + 1)) / slope
    else:
        raise Unprovable
    return primitive.subs(x, hi) - primitive.subs(x, lo)


def _below(first: Any, second: Any) -> bool:
    return (
        first.p * second.q < second.p * first.q if first.is_Rational and second.is_Rational else Exact(first) < second
    )


def factors_of(expr: Any) -> list[Any]:
    return [factor for arg in expr.args for factor in factors_of(arg)] if expr.is_Mul else [expr]


def _gathered(terms: Iterable[tuple[Shape, Any]]) -> Terms:
    groups: dict[Shape, list[Any]] = {}
    for shape, coefficient in terms:
        groups.setdefault(shape, []).append(coefficient)
    return {shape: sympy.Add(*c) if all(n.is_Rational for n in c) else plus(c) for shape, c in groups.items()}


def terms_of(expr: Any, x: Any) -> Terms:
    """A function on [0, 1] as a sum of multiples of x^p (1 - x)^q, each on an interval."""
    return _Integration(x, ZERO, ONE).terms(expr)


class _Integration:
    def __init__(self, x: Any, lo: Any, hi: Any) -> None:
        if any(end.is_infinite for end in (lo, hi)):
            raise Unprovable
        self.x, self.lo, self.hi = x, lo, hi
        self.flat = Shape(ZERO, ZERO, lo, hi)
        self.numeric = not (lo.free_symbols or hi.free_symbols)
        # Outside [0, 1] only polynomials are integrated.
        self.within = not any(end.is_negative or (end - 1).is_positive for end in (lo, hi))

    def varies(self, expr: Any) -> bool:
        return self.x in parts(expr)

    def of(self, integrand: Any) -> Any:
        factors = factors_of(integrand)
        varying = [factor for factor in factors if self.varies(factor)]
        areas = (times(coefficient, self.area(*shape)) for shape, coefficient in self.product(varying).items())
        return times(*(factor for factor in factors if factor not in varying), plus(areas))

    def area(self, p: Any, q: Any, lo: Any, hi: Any) -> Any:
        a, b = p + 1, q + 1
        if q is ZERO and (not a.is_nonpositive or (lo.is_positive and hi.is_positive)):
            if a is ZERO:
                return plus([sympy.log(hi), negative(sympy.log(lo))])
            return over(plus([power(hi, a), negative(power(lo, a)) if lo is not ZERO else ZERO]), a)
        if p is ZERO and b.is_nonpositive:
            return self.area(q, p, 1 - hi, 1 - lo)
        if not self.numeric and p.is_nonnegative and q.is_Integer and 0 < q <= MULTIPLIED_OUT:
            terms = ((sympy.binomial(q, k) * (-1) ** k, self.area(p + k, ZERO, lo, hi)) for k in range(q + 1))
            return plus(times(*term) for term in terms)
        if a.is_nonpositive or b.is_nonpositive:
            raise Unprovable
        return times(euler(p, q), tail_between(a, b, lo, hi))

    def terms(self, expr: Any) -> Terms:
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
            return {self.flat._replace(q=ONE): start} if falls and self.within else terms
        if isinstance(expr, sympy.Pow | Power) and not self.varies(expr.args[1]):
            return self.raised(*expr.args)
        if isinstance(expr, sympy.Piecewise) and self.numeric and _below(self.lo, self.hi):
            return self.cases([pair.args for pair in expr.args])
        if isinstance(expr, sympy.Abs | sympy.Min | sympy.Max) and self.numeric and _below(self.lo, self.hi):
            first, second, *others = expr.args if len(expr.args) > 1 else (expr.args[0], negative(expr.args[0]))
            wins = sympy.Le if isinstance(expr, sympy.Min) else sympy.Ge
            if not others:
                return self.cases([(first, wins(first, second, evaluate=False)), (second, sympy.true)])
        raise Unprovable

    def product(self, factors: Iterable[Any]) -> Terms:
        return reduce(self.multiplied, map(self.terms, factors), {self.flat: ONE})

    def multiplied(self, first: Terms, second: Terms) -> Terms:
        if len(first) * len(second) > PAIRS and min(len(first), len(second)) > 1:
            raise Unprovable
        return _gathered(
            (Shape(s.p + t.p, s.q + t.q, *ends), m * n if m.is_Rational and n.is_Rational else times(m, n))
            for s, m in first.items()
            for t, n in second.items()
            if (ends := self.overlap(s, t))
        )

    def overlap(self, first: Shape, second: Shape) -> tuple[Any, Any] | None:
        if self.flat[2:] in (first[2:], second[2:]):
            return second[2:] if first[2:] == self.flat[2:] else first[2:]
        lo = second.lo if _below(first.lo, second.lo) else first.lo
        hi = first.hi if _below(first.hi, second.hi) else second.hi
        return (lo, hi) if _below(lo, hi) else None

    def raised(self, base: Any, exponent: Any) -> Terms:
        terms, n = self.terms(base), exponent + 1 - 1  # a sum such as 3 - 1 is worked out
        natural = n.is_Integer and n >= 0
        if len(terms) == 1:
            ((shape, coefficient),) = terms.items()
            # Splitting a fractional power needs x and 1 - x to be positive, unless one of them is the whole base.
            safe = self.within and (self.numeric or n.is_Integer or base in (self.x, 1 - self.x))
            if shape[2:] == self.flat[2:] and (natural or safe):
                return {shape._replace(p=shape.p * n, q=shape.q * n): power(coefficient, n)}
        quadratic = base.is_Add and {shape[:2] for shape in terms} == {(1, 0), (2, 0)}  # such as θ - θ²
        if quadratic and not natural and (factored := sympy.factor_terms(base)).is_Mul:
            return self.raised(factored, n)
        if not natural or n * n * len(terms) ** 2 > PAIRS:
            raise Unprovable
        return reduce(self.multiplied, [terms] * int(n), {self.flat: ONE})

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

    def cases(self, branches: list[Any]) -> Terms:
        """Cut the interval wherever a condition changes, and take the branch that holds in each part."""
        ends = {self.crossing(part)[0] for part in parts(*(test for _, test in branches)) if part.is_Relational}
        cuts = sorted((end for end in ends if _below(self.lo, end) and _below(end, self.hi)), key=Exact)
        found: list[tuple[Shape, Any]] = []
        for lo, hi in pairwise([self.lo, *cuts, self.hi]):
            branch = next((branch for branch, condition in branches if self.holds(condition, (lo + hi) / 2)), None)
            if branch is None:
                raise Unprovable
            found += self.multiplied(self.terms(branch), {Shape(ZERO, ZERO, lo, hi): ONE}).items()
        return _gathered(found)

    def holds(self, condition: Any, at: Any) -> bool:
        if condition is sympy.true or condition is sympy.false:
            return bool(condition)
        if condition.is_Relational:
            root, slope = self.crossing(condition)
            return bool(condition.func(slope if _below(root, at) else -slope, 0))
        if isinstance(condition, sympy.And | sympy.Or):
            return (all if isinstance(condition, sympy.And) else any)(self.holds(arg, at) for arg in condition.args)
        raise Unprovable
