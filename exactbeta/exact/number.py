"""`Exact`, the type of every scalar answer."""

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
from exactbeta.errors import ExactBetaError, InvalidInput, NoClosedForm, NotAnInteger, TooLarge, Undecided
from exactbeta.exact import containers, equality, formatting, graph, rounding, symbolic
from exactbeta.exact.algebra import EAGER_BITS
from exactbeta.exact.cases import ordinary_case, ordinary_range
from exactbeta.exact.conditions import NONE, Conditions, required, substituted
from exactbeta.exact.graph import Node
from exactbeta.exact.parse import read_object, read_value
from exactbeta.exact.symbolic import Value
from exactbeta.exact.symbols import canonical

Operator = Callable[["Exact", Any], "Exact"]
Relation = Callable[["Exact", Any], bool]
HASHED_BITS = 2**20  # pandas hashes a value unasked, so a longer fraction is not worked out for that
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


def _operators(
    function: Callable[..., Value], plain: Callable[[Any, Any], Any], quick: bool = False
) -> tuple[Operator, Operator]:
    """`plain` acts on containers and, if `quick`, on two short rationals, which most arithmetic is."""

    def forward(self: "Exact", other: Any) -> Any:
        if type(other) is Exact:
            value: Value | None = other._value
            needs = self._conditions | other._conditions if other._conditions else self._conditions
        else:
            value, needs = _operand(other), self._conditions
        if quick and type(value) is fmpq is type(self._value):
            number = _blank(Exact)
            number._value = result = plain(self._value, value)
            number._conditions = needs
            if result.height_bits() <= EAGER_BITS:
                return number
        if value is None:
            return containers.operate(plain, self, other)
        answer = function(self._value, value)
        # A later step may cancel the part that some values leave undefined, as in x / x.
        if plain is operator.truediv and symbolic.is_symbolic(value):
            needs |= required(value, "nonzero", "the divisor")
        if plain is operator.pow:
            needs |= required(answer, "defined", "the power")
        return wrap(answer, needs)

    def reflected(self: "Exact", other: Any) -> Any:
        value = _operand(other)
        if value is None:
            return containers.operate(lambda x, y: plain(y, x), self, other)
        return forward(wrap(value), self)

    return forward, reflected


def _has_symbols(*sides: Value) -> bool:
    return any(map(symbolic.is_symbolic, sides))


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
            return containers.compare(holds, self, other)
        if type(value) is fmpq and type(self._value) is fmpq:
            return holds(self._value, value)
        if by_equality:
            where = (*self.conditions, *getattr(other, "conditions", ())) if _has_symbols(self._value, value) else ()
            return holds(equality.equal(self._value, value, where), True)
        try:
            return holds(symbolic.compare(self._value, value), 0)
        except Undecided:
            if _has_symbols(self._value, value) and self == other:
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

    __slots__ = ("_conditions", "_value")
    _value: Value
    _conditions: Conditions
    _op_priority = 100.0  # sympy leaves its operators to us

    def __new__(cls, number: Any) -> "Exact":
        return read(number, "number")

    @property
    def is_symbolic(self) -> bool:
        """Whether the value is a formula with free symbols."""
        return symbolic.is_symbolic(self._value)

    @property
    def conditions(self) -> tuple[Any, ...]:
        """Where `expr` holds, as sympy relations on its symbols. Elsewhere `subs` gives another case, or refuses."""
        relations = {condition.relation() for condition in self._conditions}
        if isinstance(self._value, sympy.Expr):
            relations |= ordinary_range(self._value)
        return tuple(sorted(relations - {sympy.true}, key=str))

    @property
    def expr(self) -> sympy.Expr:
        """A plain sympy expression: a `Rational` where `fraction()` works. Raises `NoClosedForm` if there is none."""
        if isinstance(self._value, sympy.Expr):
            return ordinary_case(self._value)
        exact = graph.ratio(self._value)
        return graph.rational_formula(exact) if exact else graph.formula(self._value)

    def fraction(self) -> Fraction:
        """The value in lowest terms. Raises `NoClosedForm` where it is not known to be rational."""
        exact = None if symbolic.is_infinite(self._value) else graph.full_ratio(symbolic.to_real(self._value))
        if exact is None:
            raise NoClosedForm(f"{self} is not known to be rational; ask for .digits(n) or .expr")
        return exact.fraction()

    def digits(self, n: int) -> Decimal:
        """The value correctly rounded to n significant digits, with ties to even."""
        n = read_digits(n)
        if symbolic.is_infinite(self._value):
            return Decimal(float(self))
        return rounding.to_decimal(symbolic.to_real(self._value), n)

    def log(self) -> "Exact":
        """The natural logarithm; that of 0 is -∞."""
        return self._through(symbolic.log(self._value))

    def _through(self, result: Value) -> "Exact":
        """A function of this value. It must stay defined, whatever cancels later."""
        return wrap(result, self._conditions | required(result, "defined", "the result"))

    def subs(self, *args: Any, **named: Any) -> "Exact":
        """Put in values for symbols, matched by name: `subs(a, 3)`, `subs({a: 3, b: 2})` or `subs(a=3)`.

        The result is what asking with those values gives. Values that the question would refuse are refused.
        """
        pairs: Iterable[Any] = [args] if len(args) == 2 else args[0] if args else []
        given = {**dict(pairs.items() if isinstance(pairs, Mapping) else pairs), **named}
        if not all(isinstance(key, str | sympy.Symbol) for key in given) or len(args) > 2:
            raise InvalidInput("subs takes symbols or their names, each with a value, as in subs({a: 3})")
        numbers = {canonical(getattr(key, "name", key)): read(number, str(key)) for key, number in given.items()}
        value, needs = substituted(self._value, self._conditions, {name: x._value for name, x in numbers.items()})
        return wrap(value, needs.union(*(number._conditions for number in numbers.values())))

    __add__, __radd__ = _operators(symbolic.add, operator.add, quick=True)
    __sub__, __rsub__ = _operators(symbolic.subtract, operator.sub, quick=True)
    __mul__, __rmul__ = _operators(symbolic.multiply, operator.mul, quick=True)
    __truediv__, __rtruediv__ = _operators(symbolic.divide, operator.truediv)
    __pow__, __rpow__ = _operators(symbolic.power, operator.pow)
    __eq__ = _relation(operator.eq)
    __ne__ = _relation(operator.ne)
    __lt__, __le__ = _relation(operator.lt), _relation(operator.le)
    __gt__, __ge__ = _relation(operator.gt), _relation(operator.ge)

    def __neg__(self) -> "Exact":
        return self * -1

    def __pos__(self) -> "Exact":
        return self

    def __abs__(self) -> "Exact":
        return self._through(symbolic.absolute(self._value))

    def __bool__(self) -> bool:
        return bool(self._value) if type(self._value) is fmpq else self != 0

    def __hash__(self) -> int:
        if self.is_symbolic:  # equal formulas can be written in any number of ways
            return 0 if (number := equality.constant(self._value)) is None else hash(wrap(number))
        with suppress(ExactBetaError):
            exact = graph.ratio(symbolic.to_real(self._value), 4 * HASHED_BITS)
            if exact and exact.bits() <= HASHED_BITS:
                return hash(exact.fraction())
        return hash(float(self))

    def __float__(self) -> float:
        if symbolic.is_infinite(self._value):
            return float(self._value)  # type: ignore[arg-type]
        return rounding.to_float(symbolic.to_real(self._value))

    def __floor__(self) -> int:
        return rounding.floor(symbolic.to_real(self._value))

    def __ceil__(self) -> int:
        return -(-self).__floor__()

    def __int__(self) -> int:
        return self.__ceil__() if self < 0 else self.__floor__()

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> Any:
        if places is None:
            return rounding.nearest_integer(symbolic.to_real(self._value))
        if not hasattr(places, "__index__"):
            raise NotAnInteger(f"places={places!r} is not an int; round to a whole number of places")
        unit = Exact(10) ** -operator.index(places)
        return _Rounded(round(self / unit) * unit, operator.index(places))

    def __index__(self) -> int:
        if self.is_symbolic or symbolic.is_infinite(self._value) or self != int(self):
            raise TypeError(f"{self} is not a whole number")
        return int(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return containers.boxed(self) if dtype == np.dtype(object) else np.array(float(self), dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """Beside a NumPy scalar or an array of objects it stays exact. Otherwise NumPy gets the nearest float."""
        if ufunc in _UFUNCS and method == "__call__" and not options:
            first, second = inputs
            name, reflected = _UFUNCS[ufunc]
            result = getattr(self, name)(second) if first is self else getattr(self, reflected)(first)
            if result is not NotImplemented:
                return result
        stand_in = containers.boxed if any(map(containers.holds_objects, inputs)) else float
        return getattr(ufunc, method)(*(stand_in(x) if type(x) is Exact else x for x in inputs), **options)

    def __array_function__(self, function: Any, types: Any, args: tuple[Any, ...], options: Any) -> Any:
        """As for a ufunc, so that `np.where` and its like put no rounded value into an array of objects."""
        if any(map(containers.holds_objects, args)):
            args = tuple(containers.boxed(x) if type(x) is Exact else x for x in args)
        return np.empty(0).__array_function__(function, (np.ndarray,), args, options)

    @property
    def real(self) -> "Exact":
        return self

    @property
    def imag(self) -> int:
        return 0

    def __format__(self, spec: str) -> str:
        return formatting.formatted(self._value, spec)

    def __repr__(self) -> str:
        return formatting.shown(self._value)

    def _latex(self, printer: object = None) -> str:
        return formatting.shown(self._value, latex=True)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex()}$"

    def _sympy_(self) -> sympy.Expr:
        return self.expr

    @property
    def fingerprint(self) -> Hashable:
        return graph.fingerprint(self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        # Children go first, so that pickle does not recurse down a long chain.
        value = self._value
        parts = graph.walk(value, graph.children, lambda _: False) if isinstance(value, Node) else [value]
        return _unpickled, (parts, self._conditions)


numbers.Real.register(Exact)


class _Rounded(Exact):
    """What `round` gives. It shows as the decimal that was asked for."""

    __slots__ = ("_places",)
    _places: int

    def __new__(cls, value: Exact, places: int) -> Any:
        if not (0 < places <= limits.DIGITS and abs(value) < limits.COUNT):
            return value
        number = _blank(cls)
        number._value, number._conditions, number._places = value._value, value._conditions, places
        return number

    def __init__(self, value: Exact, places: int) -> None:
        pass

    def __repr__(self) -> str:
        return f"{self:.{self._places}f}"

    def _latex(self, printer: object = None) -> str:
        return repr(self)


def _unpickled(parts: list[Value], conditions: Conditions) -> Exact:
    return wrap(parts[-1], conditions)


def wrap(value: Value, conditions: Conditions = NONE) -> Exact:
    number = _blank(Exact)
    number._value, number._conditions = value, conditions
    return number


def read(number: Any, name: str, whole: bool = False) -> Exact:
    """Read the argument called `name` as an `Exact`."""
    return number if type(number) is Exact else wrap(read_value(number, name, whole))


def read_count(number: Any, name: str, least: int = 0) -> int:
    """Read a whole number from `least` up to the limit on counts."""
    if type(number) is not int:
        value = read(number, name, whole=True)
        if (
            value.is_symbolic
            or symbolic.is_infinite(value._value)
            or (abs(value) <= sys.maxsize and value != int(value))
        ):
            raise InvalidInput(f"{name}={number if isinstance(number, float) else value} is not a whole number")
        number = int(value) if abs(value) <= sys.maxsize else value
    if number < least:
        raise InvalidInput(f"{name}={Exact(number)} is less than {least}")
    if number > limits.COUNT:
        raise TooLarge(f"{name}={Exact(number)} is past the limit of 10^18; use a symbol and put the number in later")
    return number


def read_digits(number: Any) -> int:
    n = read_count(number, "digits", least=1)
    if n > limits.DIGITS:
        raise TooLarge(f"digits={n:,} is past the limit of {limits.DIGITS:,}; ask for fewer, or for .fraction()")
    return n
