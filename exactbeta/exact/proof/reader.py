"""From a sympy expression to its form."""

import math
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_poly
from sympy.core.function import AppliedUndef

from exactbeta.errors import Unprovable
from exactbeta.exact.proof.domains import always_taken
from exactbeta.exact.proof.facts import Claim, Facts, gamma_arguments
from exactbeta.exact.proof.gamma_rules import ONE, Special
from exactbeta.exact.proof.normal_form import UNIT, Base, Effort, Exponent, Form, constant, frozen, number_of, single
from exactbeta.exact.unevaluated import Power, contains, head_in, limited, minus, parts, plus, replaced

TERMS_A_STEP = 16
SUMMED_DEGREE = 30
INDEX = sympy.Dummy("index", integer=True)
# Nothing is known about these but that they have a value, unless they divide by zero or take Γ at a pole.
_FINITE = (
    *(AppliedUndef, sympy.sin, sympy.cos, sympy.asin, sympy.acos, sympy.atan, sympy.sinh, sympy.cosh),
    *(sympy.tanh, sympy.erf, sympy.erfc, sympy.floor, sympy.ceiling, sympy.sign, sympy.Heaviside, sympy.polygamma),
    sympy.KroneckerDelta,
)


class SymbolRange(NamedTuple):
    """The open interval from lo to hi, or one point if they are equal. At a pinned point the symbol is replaced."""

    lo: Any
    hi: Any
    pinned: bool = False


class Convergent(sympy.Expr):
    """An integral or a product that has no closed form, and has been shown to be finite."""

    is_commutative = True


def is_unknown(expr: Any) -> bool:
    """Whether this is a finite value that the prover takes whole. An unknown function is taken to be smooth."""
    if isinstance(expr, sympy.Derivative | sympy.Subs):
        return isinstance(expr.args[0], AppliedUndef) or is_unknown(expr.args[0])
    return isinstance(expr, Convergent) or hasattr(expr, "with_values")


def is_readable(node: Any) -> bool:
    """Whether the node is of a kind that has a value wherever its arguments are in range."""
    if not isinstance(node, sympy.Expr) or node.is_Rational or node.is_Symbol or node is sympy.pi or node is sympy.E:
        return True
    kinds = *_FINITE, sympy.Piecewise, sympy.Indexed, sympy.IndexedBase
    return head_in(_HEADS, node) is not None or isinstance(node, kinds) or is_unknown(node)


def degree(expr: Any, index: Any) -> float:
    """The degree in the index, or infinity if the expression is not plainly a polynomial in it."""
    if expr.is_Add or expr.is_Mul:
        degrees = [degree(arg, index) for arg in expr.args]
        return max(degrees) if expr.is_Add else sum(degrees)
    if expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= SUMMED_DEGREE:
        return degree(expr.base, index) * int(expr.exp)
    return 1 if expr == index else math.inf if index in parts(expr) or contains(expr, sympy.Sum) else 0


class Reader(Special):
    """Reads formulas with each symbol in `cells` kept to its cell, and notes where else a condition changes."""

    def __init__(self, effort: Effort, cells: Mapping[Hashable, SymbolRange], facts: Facts) -> None:
        super().__init__(effort)
        self.cells, self.facts = cells, facts
        self.cuts: dict[Any, set[Exponent]] = {}
        self.needs: list[Claim] = []  # what kept a part from being opened
        self._symbols: dict[int, Any] = {}
        self._read: dict[Any, Form] = {}
        self._in_counts: set[Any] = set()
        self._off_poles: list[Any] = []

    def start(self, expr: Any) -> Form:
        """Read the whole formula."""
        for part in parts(expr):
            if isinstance(part, sympy.binomial | sympy.RisingFactorial | sympy.FallingFactorial | sympy.catalan):
                self._in_counts.update(parts(part.args[-1]))
            elif isinstance(part, sympy.Sum):
                self._in_counts.update(parts(*(limit[1] for limit in part.limits)))
        gammas = (part for part in always_taken(expr) if isinstance(part, sympy.gamma | sympy.factorial))
        self._off_poles = [x for part in gammas for x in gamma_arguments(part)]
        for kind, formula in self.facts.claims:
            if kind == "positive" and not contains(formula, sympy.Function, sympy.Sum, sympy.Integral):
                self.assume_positive(self.read(formula))
        return self.read(expr)

    def _linear(self, form: Form) -> Any:
        """The form as a sympy expression, where it is linear in the symbols."""
        terms = []
        for term, number in form.items():
            symbols = [self._symbols.get(base) if not power and n == 1 else None for (base, power), n in term]
            if len(symbols) > 1 or None in symbols:
                return None
            terms.append(sympy.Mul._from_args([sympy.Rational(int(number.p), int(number.q)), *symbols], True))
        return plus(terms)

    def known_sign(self, form: Form) -> int:
        linear = self._linear(form)
        if linear is None or linear.is_Rational:
            return 0
        return 1 if self.facts.is_nonnegative(linear) else -1 if self.facts.is_nonpositive(linear) else 0

    def avoids_poles(self, top: Form, start: Form) -> bool:
        """Either Γ(top) is not at a pole, or some symbol can move it off one while every count stays as it is."""
        top = self.expanded(top)
        if top.get(UNIT, 0) > 0 and self.is_positive(top):
            return True
        if (linear := self._linear(top)) is None:
            return False
        if (number := number_of(top)) is not None:
            return number.denominator > 1
        is_movable = any(part.is_Symbol and part not in self._in_counts for part in parts(linear))
        if (
            is_movable
            or self.facts.is_positive(linear)
            or any(self.facts.is_zero(minus(linear, x)) for x in self._off_poles)
        ):
            return True
        self.needs.append(("positive", linear))
        return False

    def read(self, expr: Any) -> Form:
        if expr.is_Rational:
            return {UNIT: fmpq(expr.p, expr.q)} if expr.p else {}
        if expr not in self._read:
            self.effort.spend(2)
            self._read[expr] = self._form(expr)
        return self._read[expr]

    def _form(self, expr: Any) -> Form:
        if not isinstance(expr, sympy.Expr) or expr.is_Number or expr is sympy.zoo or not expr.is_commutative:
            raise Unprovable
        if isinstance(expr, sympy.Symbol):
            return self._symbol(expr)
        if expr is sympy.pi or expr is sympy.E:
            return self.pi() if expr is sympy.pi else self.exp(ONE)
        if isinstance(expr, sympy.Piecewise):
            return self._piecewise(expr)
        if isinstance(expr, sympy.Sum) and len(expr.limits[-1]) == 3:
            return self._sum(expr)
        if rule := head_in(_HEADS, expr):
            return rule(self, *map(self.read, expr.args))
        if isinstance(expr, _FINITE):
            return self.opaque(expr.func, *map(self.read, expr.args))
        if isinstance(expr, sympy.Indexed):
            return self.opaque(expr.base, *map(self.read, expr.indices))
        if not is_unknown(expr):
            raise Unprovable
        return single(self.base(expr))

    def _symbol(self, symbol: Any) -> Form:
        cell = self.cells.get(symbol)
        if cell and cell.pinned:
            return constant(cell.lo)
        stated = symbol.assumptions0
        if not stated.get("real", not stated.keys() & {"complex", "extended_real", "finite", "infinite"}):
            raise Unprovable
        index = self.base(
            symbol, lambda: Base(None, self.facts.is_nonnegative(symbol), True, self.facts.is_whole(symbol))
        )
        if symbol != INDEX:  # one sum holds every case of its index at once
            self._symbols.setdefault(index, symbol)
        return single(index)

    def side(self, form: Form) -> int | None:
        """The sign of a rational, or of a linear form throughout its symbol's cell."""
        form = self.expanded(form)
        if (number := number_of(form)) is not None:
            return (number > 0) - (number < 0)
        if (linear := self._linear(form)) is not None and (
            self.facts.is_positive(linear) or self.facts.is_negative(linear)
        ):
            return self.known_sign(form)
        term, *others = (term for term in form if term)
        index = next(iter(term))[0][0]
        if others or index not in self._symbols or {term: fmpq(1)} != single(index):
            return None
        symbol, slope = self._symbols[index], 1 if form[term] > 0 else -1
        root = number_of(constant(-form.get(UNIT, fmpq(0)) / form[term])) or 0
        cell = self.cells.get(symbol)
        if cell is None or cell.lo < root < cell.hi:
            self.cuts.setdefault(symbol, set()).add(root)
            return None
        return 0 if cell.lo == root == cell.hi else slope if root <= cell.lo else -slope

    def truth(self, condition: Any) -> bool | None:
        if condition is sympy.true or condition is sympy.false:
            return bool(condition)
        if condition.is_Relational:
            side = self.side(self.subtract(*map(self.read, condition.args)))
            return None if side is None else bool(condition.func(side, 0))
        if isinstance(condition, sympy.And | sympy.Or):
            found, decisive = set(map(self.truth, condition.args)), isinstance(condition, sympy.Or)
            return decisive if decisive in found else None if None in found else not decisive
        return None

    def _piecewise(self, expr: Any) -> Form:
        """Each branch times an unknown that is 1 where it is taken and 0 elsewhere."""
        undecided = []
        for branch, condition in expr.args:
            truth = self.truth(condition)
            if truth is None:
                undecided.append((branch, condition))
            elif truth:
                break
        else:
            raise Unprovable  # it may have no value; the cases that were noted will tell
        # An inner Piecewise might divide by the very unknown that guards it.
        if undecided and any(contains(pair.args[0], sympy.Piecewise) for pair in expr.args):
            return self._unopened(expr)
        otherwise, taken = self.read(branch), None
        terms = [otherwise]
        for branch, condition in undecided:
            taken = self.base(("taken", taken, condition))
            terms.append(self.times(single(taken), self.subtract(self.read(branch), otherwise)))
        return self.add(*terms)

    def _unopened(self, cases: Any) -> Form:
        for pair in cases.args:
            self.read(pair.args[0])  # each branch must be of a kind that has a value
        return single(self.base(cases))

    def _sum(self, expr: Any) -> Form:
        body, *inner, (index, lo, hi) = expr.args
        body = limited(sympy.Sum, body, *inner) if inner else body
        start, stop = self.read(lo), self.read(hi)
        count = number_of(self.expanded(self.subtract(stop, start)))
        for end, form in ((lo, start), (hi, stop)):
            if not (self.is_whole(self.expanded(form)) or self.facts.is_whole(end)):
                self.needs.append(("whole", end))
                raise Unprovable
        finite = isinstance(count, int) and count >= -1
        if (finite or count is None) and INDEX not in parts(expr) and degree(body, index) <= SUMMED_DEGREE:
            return self._sum_of_powers(self.read(replaced(body, {index: INDEX})), start, stop)
        if count is not None and finite and self.effort.reaches(Fraction(count, TERMS_A_STEP)):
            self.effort.spend(10 * int(count))
            return self.add(*(self.read(replaced(body, {index: lo + k})) for k in range(int(count) + 1)))
        for end in (lo, hi):  # a term that has no value at an end leaves the sum with none
            self.read(replaced(body, {index: end}))
        if contains(body, sympy.Sum) or INDEX in parts(expr):
            return single(self.base(expr))
        term = self.expanded(self.read(replaced(body, {index: INDEX})))
        if not term:
            return {}
        scale = term[min(term, key=hash)]
        key = "sum", frozen(self.times(term, {UNIT: 1 / scale}))
        return self.times({UNIT: scale}, self.opaque(key, start, stop))

    def _sum_of_powers(self, polynomial: Form, start: Form, stop: Form) -> Form:
        """Σ k^n = (B_(n+1)(stop + 1) - B_(n+1)(start)) / (n + 1), in Bernoulli's polynomials (DLMF 24.4.7)."""
        key, totals = (self.as_base(self.read(INDEX)), UNIT), []
        for term, number in self.expanded(polynomial, lambda base, _: self._holds(base, key[0])).items():
            n = int(dict(term).get(key, 0))
            coefficients = list(enumerate(fmpq_poly.bernoulli_poly(n + 1).coeffs()))
            upper, lower = (
                self.add(*(self.scale(self.power(end, constant(j)), c) for j, c in coefficients))
                for end in (self.shifted(stop, 1), start)
            )
            totals.append(self.times({term - {(key, n)}: number / (n + 1)}, self.subtract(upper, lower)))
        return self.add(*totals)

    def _holds(self, base: Base, wanted: int) -> bool:
        return any(b == wanted or self._holds(self.bases[b], wanted) for term in base.value or () for (b, _), _ in term)

    def between(self, a: Form, b: Form, lo: Form, hi: Form) -> Form:
        return self.subtract(self.lower_tail(a, b, hi), self.lower_tail(a, b, lo))

    def absolute(self, x: Form) -> Form:
        held = self.hold(x)
        for sign in (1, -1):
            if self.is_positive(self.scale(held, sign)) or self.known_sign(self.scale(x, sign)) > 0:
                return self.scale(x, sign)
        side = self.side(x)
        return self.opaque("abs", x, positive=True) if side is None else self.scale(x, side)

    def extreme(self, sign: int, *args: Form) -> Form:
        best = args[0]
        for arg in args[1:]:
            side = self.side(self.subtract(arg, best))
            if side is None:
                return single(self.base(("extreme", sign, frozenset(frozen(self.expanded(x)) for x in args))))
            best = arg if side == sign else best
        return best


_HEADS: dict[Any, Any] = {
    sympy.Add: Reader.add,
    sympy.Mul: Reader.product,
    sympy.Pow: Reader.power,
    Power: Reader.power,
    sympy.exp: Reader.exp,
    sympy.log: lambda r, x, base=None: r.log(x) if base is None else r.divide(r.log(x), r.log(base)),
    sympy.Abs: Reader.absolute,
    sympy.Min: lambda r, *args: r.extreme(-1, *args),
    sympy.Max: lambda r, *args: r.extreme(1, *args),
    sympy.gamma: Reader.gamma,
    sympy.loggamma: lambda r, x: r.log(r.gamma(x)) if r.is_known_positive(x) else r.opaque("loggamma", x),
    sympy.factorial: lambda r, n: r.gamma(r.shifted(n, 1)),
    sympy.RisingFactorial: Reader.gamma_ratio,
    sympy.FallingFactorial: lambda r, x, n: r.gamma_ratio(r.shifted(r.subtract(x, n), 1), n),
    sympy.binomial: Reader.binomial,
    sympy.catalan: lambda r, n: r.divide(r.binomial(r.scale(n, 2), n), r.shifted(n, 1)),
    sympy.beta: lambda r, a, b=None: r.beta(a, a if b is None else b),
    sympy.betainc_regularized: Reader.between,
    sympy.betainc: lambda r, a, b, lo, hi: r.product(r.beta(a, b), r.between(a, b, lo, hi)),
    sympy.UnevaluatedExpr: lambda r, x: x,
}
