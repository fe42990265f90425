"""`Exact`, the type of every scalar answer."""

import math
import numbers
import operator
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from exactbeta import limits
from exactbeta.errors import ExactBetaError, InvalidInput, NoClosedForm, TooLarge, Undecided
from exactbeta.exact import display, equality, nodes, rounding, values
from exactbeta.exact.algebra import EAGER_BITS
from exactbeta.exact.nodes import Node
from exactbeta.exact.reading import read_object, read_value
from exactbeta.exact.values import Value

Operator = Callable[["Exact", Any], "Exact"]
Relation = Callable[["Exact", Any], bool]
_blank = object.__new__
_FLOATS = float, np.floating
_UFUNCS = {
    np.add: ("__add__", "__radd__"),
    np.subtract: ("__sub__", "__rsub__"),
    np.multiply: ("__mul__", "__rmul__"),
    np.divide: ("__truediv__", "__rtruediv__"),
    np.power: ("__pow__", "__rpow__"),
    np.equal: ("__eq__", "__eq__"),
    np.not_equal: ("__ne__", "__ne__"),
    np.less: ("__lt__", "__gt__"),
    np.less_equal: ("__le__", "__ge__"),
    np.greater: ("__gt__", "__lt__"),
    np.greater_equal: ("__ge__", "__le__"),
}


def _operand(other: Any) -> Value | None:
    return fmpq(other) if type(other) is int else read_object(other, "the operand")


def _with_array(operation: Callable[[Any, Any], Any], number: "Exact", array: Any) -> Any:
    """In floats, unless the number is outside their range, where the result may still be inside it."""
    near = float(number)
    if sys.float_info.min < abs(near) < math.inf or values.is_infinite(number._value) or not number:
        return operation(near, array)
    kind = np.result_type(operation(1.0, 1.0))
    return np.vectorize(lambda x: operation(number if np.isfinite(x) else near, x), [kind])(array)


def _operators(
    function: Callable[..., Value], plain: Callable[[Any, Any], Any], quick: bool = False
) -> tuple[Operator, Operator]:
    """`plain` acts on float arrays and, if `quick`, on two short rationals, which most arithmetic is."""

    def forward(self: "Exact", other: Any) -> Any:
        value = other._value if type(other) is Exact else _operand(other)
        if quick and type(value) is fmpq is type(self._value):
            number = _blank(Exact)
            number._value = result = plain(self._value, value)
            if result.height_bits() <= EAGER_BITS:
                return number
        if value is None:
            return _with_array(plain, self, other) if hasattr(other, "__array__") else NotImplemented
        return wrap(function(self._value, value))

    def reflected(self: "Exact", other: Any) -> Any:
        value = _operand(other)
        if value is None:
            return _with_array(lambda x, y: plain(y, x), self, other) if hasattr(other, "__array__") else NotImplemented
        return forward(wrap(value), self)

    return forward, reflected


def _relation(holds: Callable[[Any, Any], Any]) -> Relation:
    by_equality = holds in (operator.eq, operator.ne)

    def relation(self: "Exact", other: Any) -> Any:
        if type(other) is Exact:
            value: Value | None = other._value
        elif isinstance(other, _FLOATS) and np.isnan(other):
            return holds(0, other)
        else:
            value = _operand(other)
        if value is None:
            if hasattr(other, "tolerance"):  # pytest.approx would try exact equality first, which may be undecided
                return holds(float(self), other)
            return _with_array(holds, self, other) if hasattr(other, "__array__") else NotImplemented
        if type(value) is fmpq and type(self._value) is fmpq:
            return holds(self._value, value)
        if by_equality:
            return holds(equality.equal(self._value, value), True)
        try:
            return holds(values.compare(self._value, value), 0)
        except Undecided:
            if (self.is_symbolic or values.is_symbolic(value)) and equality.equal(self._value, value):
                return holds(0, 0)
            raise

    return relation


class Exact:
    """A real number, ±∞ or a formula, held unevaluated until digits or a fraction are asked for.

    It reads an int, `Fraction`, `Decimal`, float, NumPy or mpmath scalar, sympy expression, or text.

    >>> x = Exact("1/3") + 0.25
    >>> x, x.fraction(), x.digits(5), f"{x:.1%}"
    (7/12, Fraction(7, 12), Decimal('0.58333'), '58.3%')
    >>> x.log()
    log(7/12) ≈ -0.5389965007
    """

    __slots__ = ("_subs", "_value")
    _value: Value
    _subs: Callable[[dict[str, "Exact"]], "Exact"]  # set only by `with_subs`
    _op_priority = 100.0  # sympy leaves its operators to us

    def __new__(cls, number: Any) -> "Exact":
        return read(number, "number")

    @property
    def is_symbolic(self) -> bool:
        """Whether the value is a formula with free symbols."""
        return values.is_symbolic(self._value)

    @property
    def expr(self) -> sympy.Expr:
        """A plain sympy expression: a `Rational` where `fraction()` works. Raises `NoClosedForm` if there is none."""
        if isinstance(self._value, sympy.Expr):
            return self._value
        exact = nodes.ratio(self._value)
        return nodes.rational_formula(exact) if exact else nodes.formula(self._value)

    def fraction(self) -> Fraction:
        """The value in lowest terms. Raises `NoClosedForm` where it is not known to be rational."""
        exact = None if values.is_infinite(self._value) else nodes.full_ratio(values.to_real(self._value))
        if exact is None:
            raise NoClosedForm(f"{self} is not known to be rational; ask for .digits(n) or .expr")
        return exact.fraction()

    def digits(self, n: int) -> Decimal:
        """The value correctly rounded to n significant digits, with ties to even."""
        n = read_count(n, "digits", least=1)
        if n > limits.DIGITS:
            raise TooLarge(f"digits={n:,} is past the limit of {limits.DIGITS:,}; ask for fewer, or for .fraction()")
        if values.is_infinite(self._value):
            return Decimal(float(self))
        return rounding.to_decimal(values.to_real(self._value), n)

    def log(self) -> "Exact":
        """The natural logarithm; that of 0 is -∞."""
        return wrap(values.log(self._value))

    def subs(self, *args: Any, **named: Any) -> "Exact":
        """Put in values for symbols, matched by name: `subs(a, 3)`, `subs({a: 3, b: 2})` or `subs(a=3)`."""
        pairs: Iterable[Any] = [args] if len(args) == 2 else args[0] if args else []
        given = {**dict(pairs.items() if isinstance(pairs, Mapping) else pairs), **named}
        if not all(isinstance(key, str | sympy.Symbol) for key in given) or len(args) > 2:
            raise InvalidInput("subs takes symbols or their names, each with a value, as in subs({a: 3})")
        named = {getattr(key, "name", key): read(number, str(key)) for key, number in given.items()}
        if hasattr(self, "_subs"):
            return self._subs(named)
        bindings = {name: number._value for name, number in named.items()}
        return wrap(values.evaluate(self._value, bindings)) if self.is_symbolic else self

    __add__, __radd__ = _operators(values.add, operator.add, quick=True)
    __sub__, __rsub__ = _operators(values.subtract, operator.sub, quick=True)
    __mul__, __rmul__ = _operators(values.multiply, operator.mul, quick=True)
    __truediv__, __rtruediv__ = _operators(values.divide, operator.truediv)
    __pow__, __rpow__ = _operators(values.power, operator.pow)
    __eq__ = _relation(operator.eq)
    __ne__ = _relation(operator.ne)
    __lt__, __le__ = _relation(operator.lt), _relation(operator.le)
    __gt__, __ge__ = _relation(operator.gt), _relation(operator.ge)

    def __neg__(self) -> "Exact":
        return self * -1

    def __pos__(self) -> "Exact":
        return self

    def __abs__(self) -> "Exact":
        return wrap(values.absolute(self._value))

    def __bool__(self) -> bool:
        return bool(self._value) if type(self._value) is fmpq else self != 0

    def __hash__(self) -> int:
        if self.is_symbolic:
            return 0  # equal formulas can be written in any number of ways
        with suppress(ExactBetaError):
            return hash(self.fraction())
        return hash(float(self))

    def __float__(self) -> float:
        if values.is_infinite(self._value):
            return float(self._value)  # type: ignore[arg-type]
        return rounding.to_float(values.to_real(self._value))

    def __floor__(self) -> int:
        return rounding.floor(values.to_real(self._value))

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    def __int__(self) -> int:
        return self.__ceil__() if self < 0 else self.__floor__()

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> Any:
        if places is None:
            return rounding.nearest_integer(values.to_real(self._value))
        unit = Exact(10) ** -places
        return round(self / unit) * unit

    def __index__(self) -> int:
        if self.is_symbolic or values.is_infinite(self._value) or self != int(self):
            raise TypeError(f"{self} is not a whole number")
        return int(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if dtype == np.dtype(object):
            array = np.empty((), object)
            array[()] = self
            return array
        return np.array(float(self), dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """Arithmetic with a NumPy scalar stays exact. Other NumPy and SciPy functions get the nearest float."""
        if ufunc in _UFUNCS and method == "__call__" and not options:
            first, second = inputs
            name, reflected = _UFUNCS[ufunc]
            result = getattr(self, name)(second) if first is self else getattr(self, reflected)(first)
            if result is not NotImplemented:
                return result
        return getattr(ufunc, method)(*(float(x) if type(x) is Exact else x for x in inputs), **options)

    @property
    def real(self) -> "Exact":
        return self

    @property
    def imag(self) -> int:
        return 0

    def __format__(self, spec: str) -> str:
        return display.formatted(self._value, spec)

    def __repr__(self) -> str:
        return display.shown(self._value)

    def _latex(self, printer: object = None) -> str:
        return display.shown(self._value, latex=True)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex()}$"

    def _sympy_(self) -> sympy.Expr:
        return self.expr

    @property
    def _fingerprint(self) -> Hashable:
        return nodes.fingerprint(self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        # Children go first, so that pickle does not recurse down a long chain.
        value = self._value
        if hasattr(self, "_subs"):
            return with_subs, (wrap(value), self._subs)
        return _unpickled, (nodes.walk(value, nodes.children, lambda _: False) if isinstance(value, Node) else [value],)


numbers.Real.register(Exact)


def _unpickled(parts: list[Value]) -> Exact:
    return wrap(parts[-1])


def wrap(value: Value) -> Exact:
    number = _blank(Exact)
    number._value = value
    return number


def with_subs(formula: Exact, subs: Callable[[dict[str, Exact]], Exact]) -> Exact:
    """The formula, with its own way of putting in values."""
    number = wrap(formula._value)
    number._subs = subs
    return number


def read(number: Any, name: str, whole: bool = False) -> Exact:
    """Read the argument called `name` as an `Exact`."""
    return number if type(number) is Exact else wrap(read_value(number, name, whole))


def read_count(number: Any, name: str, least: int = 0) -> int:
    """Read a whole number from `least` up to the limit on counts."""
    if type(number) is not int:
        value = read(number, name, whole=True)
        if value.is_symbolic or values.is_infinite(value._value) or (abs(value) <= sys.maxsize and value != int(value)):
            raise InvalidInput(f"{name}={number if isinstance(number, float) else value} is not a whole number")
        number = int(value) if abs(value) <= sys.maxsize else value
    if number < least:
        raise InvalidInput(f"{name}={Exact(number)} is less than {least}")
    if number > limits.COUNT:
        raise TooLarge(f"{name}={Exact(number)} is past the limit of 10^18; use a symbol and put the number in later")
    return number
