"""Arithmetic on values: reals, formulas with free symbols, and ±∞. Also the way from sympy to a value."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from exactbeta import limits
from exactbeta.errors import DivisionByZero, InvalidInput, NoClosedForm, TooLarge, Undecided
from exactbeta.exact import algebra, decide, real_functions
from exactbeta.exact.algebra import ONE, ZERO
from exactbeta.exact.cases import Cases, ordinary_case
from exactbeta.exact.graph import Real, ball, formula, precision
from exactbeta.exact.parse_floats import read_sympy_float
from exactbeta.exact.rounding import is_integer
from exactbeta.exact.symbols import canonical, theta
from exactbeta.exact.unevaluated import Power, beta_formula

Value: TypeAlias = Real | sympy.Expr
Environment: TypeAlias = Mapping[Any, Value]
"""Values by canonical name. The index of a sum is keyed by its very symbol, so no name can capture it."""
Expr, INFINITIES = sympy.Expr, (sympy.oo, -sympy.oo)


def is_infinite(value: Value) -> bool:
    return value is INFINITIES[0] or value is INFINITIES[1]


def is_symbolic(value: Value) -> bool:
    return isinstance(value, Expr) and not is_infinite(value)


def to_formula(value: Value) -> sympy.Expr:
    return value if isinstance(value, Expr) else formula(value)


def to_real(value: Value) -> Real:
    if is_infinite(value):
        raise InvalidInput("the value is infinite, and a finite number is needed here")
    if isinstance(value, Expr):
        names = ", ".join(sorted(map(str, value.free_symbols)))
        raise NoClosedForm(
            f"this needs a number, and the value is a formula in {names}; put numbers in with .subs(...)"
        )
    return value


def _settled(expr: sympy.Expr) -> Value:
    """A formula that has lost its symbols is a number again."""
    if expr is sympy.nan or expr.has(sympy.zoo):
        raise (InvalidInput if expr is sympy.nan else DivisionByZero)("the result is undefined")
    return expr if expr.free_symbols else evaluate(expr)


def ordinary(value: Value) -> Value:
    """The value with its ordinary formula in place of each answer that has other cases."""
    return _settled(ordinary_case(value)) if isinstance(value, Expr) and value.has(Cases) else value


def _extended(numeric: Callable[..., Value], symbolic: Callable[..., Any]) -> Callable[..., Value]:
    def function(*args: Value) -> Value:
        for arg in args:
            if isinstance(arg, Expr):
                return _settled(symbolic(*map(to_formula, args)))
        return numeric(*args)

    return function


def _arithmetic(numeric: Callable[[Real, Real], Real], symbolic: Callable[..., Any]) -> Callable[[Value, Value], Value]:
    def function(x: Value, y: Value) -> Value:
        if not (isinstance(x, Expr) or isinstance(y, Expr)):
            return numeric(x, y)
        if (is_infinite(x) or is_infinite(y)) and not (is_symbolic(x) or is_symbolic(y)):
            # Beside ∞ only the sign of a finite number matters.
            x, y = (value if isinstance(value, Expr) else fmpq(decide.sign(value)) for value in (x, y))
        if symbolic is operator.truediv and y == ZERO:
            return numeric(ONE, ZERO)
        return _settled(symbolic(to_formula(x), to_formula(y)))

    return function


def _beta_ratio_formula(p: Any, q: Any, a: Any, b: Any) -> Any:
    i, j = sympy.expand(p - a), sympy.expand(q - b)
    if i.is_Integer and j.is_Integer and abs(i) + abs(j) <= 4:
        return sympy.rf(a, i) * sympy.rf(b, j) / sympy.rf(a + b, i + j)
    return beta_formula(p, q) / beta_formula(a, b)


def _lower_tail_formula(a: Any, b: Any, x: Any) -> Any:
    if x in (0, 1):
        return x
    if a.is_Integer and b.is_Integer and a + b <= 50:
        n = int(a + b) - 1
        return sympy.Add(*(sympy.binomial(n, k) * x**k * (1 - x) ** (n - k) for k in range(int(a), n + 1)))
    return real_functions.tail_formula(a, b, x)


def _power_formula(base: Any, exponent: Any) -> Any:
    # sympy would multiply out the numeric factor of the base, however long the result.
    number, rest = base.as_coeff_Mul()
    if exponent.is_Rational and number.is_Rational and number > 0:
        return formula(algebra.power(fmpq(number.p, number.q), fmpq(exponent.p, exponent.q))) * rest**exponent
    return base**exponent


add = _arithmetic(algebra.add, operator.add)
subtract = _arithmetic(algebra.subtract, operator.sub)
multiply = _arithmetic(algebra.multiply, operator.mul)
divide = _arithmetic(real_functions.divide, operator.truediv)
power = _extended(real_functions.power, _power_formula)
absolute = _extended(real_functions.absolute, sympy.Abs)
log = _extended(lambda x: real_functions.log(x) if decide.sign(x) else -sympy.oo, sympy.log)
beta = _extended(real_functions.beta, beta_formula)
beta_ratio = _extended(real_functions.beta_ratio, _beta_ratio_formula)
binomial = _extended(real_functions.binomial, sympy.binomial)
lower_tail = _extended(real_functions.lower_tail, _lower_tail_formula)


def total(values: Iterable[Value]) -> Value:
    values = list(values)
    reals = [value for value in values if not isinstance(value, Expr)]
    if len(reals) == len(values):
        return algebra.total(reals)
    return add(_settled(sympy.Add(*(value for value in values if isinstance(value, Expr)))), algebra.total(reals))


def sign(value: Value) -> int:
    """-1, 0 or 1. The sign of a formula is known only where its symbols' assumptions settle it."""
    if not isinstance(value, Expr):
        return decide.sign(value)
    if value.is_extended_positive or value.is_extended_negative:
        return 1 if value.is_extended_positive else -1
    raise Undecided(f"the sign of {value} depends on its symbols; put numbers in with .subs(...)")


def compare(x: Value, y: Value) -> int:
    if type(x) is fmpq and type(y) is fmpq:
        return (x > y) - (x < y)
    if x is y:
        return 0
    if not (isinstance(x, Expr) or isinstance(y, Expr)):
        with precision(decide.FIRST_BITS):
            left, right = ball(x), ball(y)
        if left < right or left > right:
            return -1 if left < right else 1
    return sign(subtract(x, y))


def _gamma(x: Value) -> Value:
    """Whole and half-whole arguments go through beta functions and stay exact."""
    if isinstance(x, Expr):
        return sympy.gamma(x)
    if isinstance(x, fmpq) and x.q <= 2 and 0 < x <= 10**4:
        return evaluate(sympy.gamma(formula(x)))
    return real_functions.call(sympy.gamma, x)


def _elementary(function: Any) -> Callable[..., Value]:
    return _extended(lambda *args: real_functions.call(function, *args), function)


def _extreme(side: int, function: Any) -> Callable[..., Value]:
    return _extended(lambda *args: reduce(lambda x, y: x if compare(x, y) == side else y, args), function)


def _between(a: Value, b: Value, lo: Value, hi: Value) -> Value:
    if any(not is_symbolic(end) and (sign(end) < 0 or compare(end, ONE) > 0) for end in (lo, hi)):
        raise InvalidInput("the limits of an incomplete beta function must lie between 0 and 1")
    return subtract(lower_tail(a, b, hi), lower_tail(a, b, lo))


def _rising(x: Value, n: Value) -> Value:
    if isinstance(x, Expr) or isinstance(n, Expr):
        return sympy.rf(to_formula(x), to_formula(n), evaluate=False)
    if isinstance(n, fmpq) and n.q == 1 and 0 <= n <= limits.SUMMED_TERMS:
        return real_functions.rising_factorial(x, n)
    return divide(_gamma(add(x, n)), _gamma(x))


_HEADS: dict[Any, Callable[..., Value]] = {
    **{function: _elementary(function) for function in real_functions.ELEMENTARY},
    sympy.Add: lambda *terms: total(terms),
    sympy.Mul: lambda *factors: reduce(multiply, factors),
    sympy.Pow: power,
    Power: power,
    sympy.Abs: absolute,
    sympy.log: lambda x, base=None: log(x) if base is None else divide(log(x), log(base)),
    sympy.Min: _extreme(-1, sympy.Min),
    sympy.Max: _extreme(1, sympy.Max),
    sympy.gamma: _gamma,
    sympy.factorial: lambda n: _gamma(add(n, ONE)),
    sympy.RisingFactorial: _rising,
    sympy.FallingFactorial: lambda x, n: _rising(add(subtract(x, n), ONE), n),
    sympy.catalan: lambda n: divide(ONE, reduce(multiply, (n, add(n, ONE), beta(n, add(n, ONE))))),
    sympy.binomial: binomial,
    sympy.beta: lambda a, b=None: beta(a, a if b is None else b),
    sympy.betainc_regularized: _between,
    sympy.betainc: lambda a, b, lo, hi: multiply(beta(a, b), _between(a, b, lo, hi)),
    sympy.UnevaluatedExpr: lambda x: x,
}


def evaluate(expr: Any, bindings: Environment | None = None) -> Value:
    """Turn a sympy expression into a value, putting in the bindings by name. sympy does none of the arithmetic."""
    bindings = bindings or {}
    if expr.is_Rational:
        return algebra.rational(fmpq(expr.p, expr.q))
    if expr.is_Float:
        return read_sympy_float(expr)
    if expr.is_Symbol:
        return _bound(expr, bindings)
    if is_infinite(expr):
        return expr
    if expr is sympy.pi or expr is sympy.E:
        return real_functions.call(sympy.pi) if expr is sympy.pi else real_functions.call(sympy.exp, ONE)
    symbols = expr.free_symbols
    changed = any(_bound(symbol, bindings) is not symbol for symbol in symbols)
    if symbols and not changed and not expr.has(sympy.Float, sympy.nan, sympy.zoo, sympy.I):
        return expr
    if isinstance(expr, Cases):
        return expr.ask(bindings)
    if isinstance(expr, sympy.Piecewise):
        return _piecewise(expr, bindings)
    if isinstance(expr, sympy.Sum):
        return _summed(expr, bindings)
    args = [evaluate(arg, bindings) for arg in expr.args if isinstance(arg, Expr)]
    for head in type(expr).__mro__:
        if head in _HEADS:
            return _HEADS[head](*args)
    if len(args) == len(expr.args) and any(map(is_symbolic, args)) and not isinstance(expr, sympy.Limit):
        return _settled(expr.func(*map(to_formula, args)))
    raise InvalidInput(f"{expr} is not a real number that exactbeta can evaluate")


def _bound(symbol: Any, bindings: Environment) -> Value:
    if symbol in bindings:
        return bindings[symbol]
    name = canonical(symbol.name)
    is_other_theta = name == theta.name and symbol != theta
    return bindings.get(name, theta if is_other_theta else symbol)


def _condition(condition: Any, bindings: Environment) -> Any:
    if isinstance(condition, sympy.Contains) and condition.args[1] is sympy.S.Integers:
        value = evaluate(condition.args[0], bindings)
        if isinstance(value, Expr):
            return sympy.Contains(value, sympy.S.Integers)
        return sympy.true if is_integer(value) else sympy.false
    if not condition.is_Relational:
        return condition.func(*(_condition(part, bindings) for part in condition.args)) if condition.args else condition
    left, right = (evaluate(side, bindings) for side in condition.args)
    if is_symbolic(left) or is_symbolic(right):
        return condition.func(to_formula(left), to_formula(right))
    return condition.func(sympy.Integer(compare(left, right)), 0)


def _piecewise(expr: Any, bindings: Environment) -> Value:
    branches: list[tuple[Any, Any]] = []
    for branch, written in expr.args:
        condition = _condition(written, bindings)
        if condition is sympy.true and not branches:
            return evaluate(branch, bindings)
        if condition is not sympy.false:
            branches.append((to_formula(evaluate(branch, bindings)), condition))
        if condition is sympy.true:
            break
    return _settled(sympy.Piecewise(*branches) if branches else sympy.nan)


def _outermost(expr: Any, bindings: Environment) -> tuple[Any, Any, Value, Value]:
    """A sum's term, index, and first and last values of the index."""
    *inner, (index, first, last) = expr.limits
    term = sympy.Sum(expr.function, *inner) if inner else expr.function
    return term, index, evaluate(first, bindings), evaluate(last, bindings)


def _summed(expr: Any, bindings: Environment) -> Value:
    term, index, first, last = _outermost(expr, bindings)
    if not all(is_symbolic(end) or (isinstance(end, fmpq) and end.q == 1) for end in (first, last)):
        raise InvalidInput(f"the limits of a sum must be whole numbers, and those of {expr} are not")
    if not (isinstance(first, fmpq) and isinstance(last, fmpq)):
        incoming = {s for value in bindings.values() if isinstance(value, Expr) for s in value.free_symbols}
        kept = sympy.Dummy(index.name, **index.assumptions0) if index in incoming else index
        body = to_formula(evaluate(term, {**bindings, index: kept}))
        return sympy.Sum(body, (kept, to_formula(first), to_formula(last)))
    if _count(expr, bindings) > limits.SUMMED_TERMS:
        raise TooLarge(f"a sum in a formula is limited to {limits.SUMMED_TERMS:,} terms; ask with numbers instead")
    indices, direction = _indices(first, last)
    return multiply(direction, total([ZERO, *(evaluate(term, {**bindings, index: fmpq(k)}) for k in indices)]))


def _indices(first: fmpq, last: fmpq) -> tuple[range, fmpq]:
    """As in sympy, a sum with reversed limits is minus the sum of the terms strictly between them (Karr)."""
    start, stop = int(first.floor()), int(last.floor()) + 1
    return (range(start, stop), ONE) if start <= stop else (range(stop, start), -ONE)


def _count(expr: Any, bindings: Environment) -> int:
    """About how many terms a sum has, those of sums inside it included, judging by its two ends."""
    if not isinstance(expr, sympy.Sum):
        return sum(_count(arg, bindings) for arg in expr.args)
    term, index, first, last = _outermost(expr, bindings)
    if not (isinstance(first, fmpq) and isinstance(last, fmpq)):
        return 0
    indices, _ = _indices(first, last)
    inner = max(1, *(_count(term, {**bindings, index: k}) for k in (first, last)))
    return (indices.stop - indices.start) * inner
