"""From a sympy expression to its form."""

import math
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_poly

from exactbeta.exact.held import Power
from exactbeta.exact.proofs.forms import (
    UNIT,
    Base,
    Effort,
    Exponent,
    Form,
    Unprovable,
    constant,
    frozen,
    number_of,
    single,
)
from exactbeta.exact.proofs.special import ONE, Special
from exactbeta.exact.proofs.trees import contains, limited, parts, replaced
from exactbeta.exact.symbols import canonical

TERMS_A_STEP = 16
SUMMED_DEGREE = 30
INDEX = sympy.Dummy("index", integer=True)


class Cell(NamedTuple):
    """The open interval from lo to hi, or one point if they are equal. At a pinned point the symbol is replaced."""

    lo: Any
    hi: Any
    pinned: bool = False


def identity_of(symbol: Any) -> Hashable:
    """Symbols of one name are one variable, whatever their assumptions. α and alpha are one name."""
    return symbol if symbol.is_Dummy else canonical(symbol.name)


def is_theta(symbol: Any) -> bool:
    return identity_of(symbol) == "theta"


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

    def __init__(self, effort: Effort, cells: Mapping[Hashable, Cell]) -> None:
        super().__init__(effort)
        self.cells = cells
        self.cuts: dict[Any, set[Exponent]] = {}
        self._symbols: dict[int, Any] = {}
        self._read: dict[Any, Form] = {}

    def assume_domain(self, expr: Any) -> None:
        """Where the formula is defined the arguments of B and log Γ are positive, unless they lie in a case or sum."""
        if isinstance(expr, sympy.beta | sympy.loggamma):
            for arg in expr.args:
                if not arg.is_Rational:
                    self.assume_positive(self.read(arg))
        elif expr.is_Add or expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.log | sympy.exp):
            for arg in expr.args:
                self.effort.spend(1)
                self.assume_domain(arg)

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
        if expr.is_Symbol:
            return self._symbol(expr)
        if expr is sympy.pi or expr is sympy.E:
            return self.pi() if expr is sympy.pi else self.exp(ONE)
        if isinstance(expr, sympy.Piecewise):
            return self._piecewise(expr)
        if isinstance(expr, sympy.Sum) and len(expr.limits[-1]) == 3:
            return self._sum(expr)
        for head in type(expr).__mro__:
            if head in _HEADS:
                return _HEADS[head](self, *map(self.read, expr.args))
        if isinstance(expr, sympy.Function) and all(isinstance(arg, sympy.Expr) for arg in expr.args):
            return self.opaque(expr.func, *map(self.read, expr.args))
        if contains(expr, type(sympy.nan), type(sympy.zoo), sympy.Float):
            raise Unprovable
        return single(self.base(expr))

    def _symbol(self, symbol: Any) -> Form:
        cell = self.cells.get(identity_of(symbol))
        if cell and cell.pinned:
            return constant(cell.lo)
        facts = symbol.assumptions0
        index = self.base(("symbol", identity_of(symbol)), lambda: Base(real=facts.get("real", True)))
        base = self.bases[index]
        base.positive |= is_theta(symbol) or facts.get("nonnegative", False)
        base.whole |= facts.get("integer", False)
        if symbol != INDEX:  # one sum holds every case of its index at once
            self._symbols.setdefault(index, symbol)
        if is_theta(symbol):
            self.bases[self.held(self.subtract(ONE, single(index)))].positive = True
        return single(index)

    def side(self, form: Form) -> int | None:
        """The sign of a rational, or of a linear form throughout its symbol's cell."""
        form = self.expanded(form)
        if (number := number_of(form)) is not None:
            return (number > 0) - (number < 0)
        term, *others = (term for term in form if term)
        index = next(iter(term))[0][0]
        if others or index not in self._symbols or {term: fmpq(1)} != single(index):
            return None
        symbol, slope = self._symbols[index], 1 if form[term] > 0 else -1
        root = number_of(constant(-form.get(UNIT, fmpq(0)) / form[term])) or 0
        cell = self.cells.get(identity_of(symbol))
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
            if not undecided:
                raise Unprovable
            return single(self.base(expr))
        # An inner Piecewise might divide by the very unknown that guards it.
        if undecided and any(contains(pair.args[0], sympy.Piecewise) for pair in expr.args):
            return single(self.base(expr))
        otherwise, taken = self.read(branch), None
        terms = [otherwise]
        for branch, condition in undecided:
            taken = self.base(("taken", taken, condition))
            terms.append(self.times(single(taken), self.subtract(self.read(branch), otherwise)))
        return self.add(*terms)

    def _sum(self, expr: Any) -> Form:
        body, *inner, (index, lo, hi) = expr.args
        body = limited(sympy.Sum, body, *inner) if inner else body
        start, stop = self.read(lo), self.read(hi)
        count = number_of(self.expanded(self.subtract(stop, start)))
        finite = isinstance(count, int) and count >= -1 and self.is_whole(start)
        if (finite or count is None) and INDEX not in parts(expr) and degree(body, index) <= SUMMED_DEGREE:
            return self._sum_of_powers(self.read(replaced(body, {index: INDEX})), start, stop)
        if count is not None and finite and self.effort.reaches(Fraction(count, TERMS_A_STEP)):
            self.effort.spend(10 * int(count))
            return self.add(*(self.read(replaced(body, {index: lo + k})) for k in range(int(count) + 1)))
        if contains(body, sympy.Sum) or INDEX in parts(expr) or not self.is_whole(start):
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
            if self.is_positive(self.scale(held, sign)):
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
