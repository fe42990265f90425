"""The callable that `lambdify` returns: it reads the arguments, broadcasts them and picks the route."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import mpmath
import numpy as np
from numpy.typing import NDArray

from exactbeta.errors import InvalidInput
from exactbeta.exact import canonical
from exactbeta.floats import Floats, each, from_mpf, in_blocks, parse_arrays, read_beside, read_narrow, sweeps, to_mpf
from exactbeta.lazy import lazy
from exactbeta.model import arguments
from exactbeta.model.routes import Question, symbol_names

Array = NDArray[Any]


class Function:
    """A question as a function. It takes the `points` by position, and the free `symbols` by name."""

    def __init__(self, question: Question, points: tuple[str, ...]) -> None:
        self.question, self.points, self.symbols = question, points, symbol_names(question)
        self.__name__ = question.name

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question, self.points)

    def __repr__(self) -> str:
        return f"{self.question.name}({', '.join([*self.points, *(f'{name}=...' for name in self.symbols)])})"

    def _checked(self, points: tuple[Any, ...], given: Mapping[str, Any]) -> dict[str, Any]:
        """The values under the symbols' own names, however a Greek letter was spelled."""
        spellings = {canonical(name): name for name in self.symbols}
        values = {
            name if name in self.symbols else spellings.get(canonical(name), name): x for name, x in given.items()
        }
        if unknown := [name for name in values if name not in self.symbols]:
            raise InvalidInput(f"{unknown[0]} is not a free symbol here; the call is {self}")
        if len(points) != len(self.points):
            raise InvalidInput(f"{len(points)} values were given by position; the call is {self}")
        if missing := [name for name in self.symbols if name not in values]:
            raise InvalidInput(
                f"there is no value for {', '.join(missing)}; give it by name to the lambdified function, as in {self}"
            )
        return values

    def _shape(self, arrays: list[Array]) -> tuple[int, ...]:
        return parse_arrays.common_shape(arrays, [*self.points, *self.symbols])


def _is_nan(value: Any) -> bool:
    return (isinstance(value, float | np.floating) or hasattr(value, "_mpf_")) and math.isnan(value)


class MpmathFunction(Function):
    """Every value is proved to mpmath's precision at the time of the call. Arrays give arrays of mpf."""

    def __call__(self, /, *points: Any, **values: Any) -> Any:
        values = self._checked(points, values)
        given = (*points, *(values[name] for name in self.symbols))
        arrays = [
            parse_arrays.items(value, name) for value, name in zip(given, (*self.points, *self.symbols), strict=True)
        ]
        answers = np.empty(self._shape(arrays), object)
        arrays = [np.broadcast_to(array, answers.shape) for array in arrays]
        for index in np.ndindex(answers.shape):
            answers[index] = self._one([array[index] for array in arrays])
        return answers[()]

    def _one(self, given: list[Any]) -> Any:
        if any(map(_is_nan, given)):
            return mpmath.nan
        names, count = [*self.points, *self.symbols], len(self.points)
        numbers = [from_mpf(value, name, mpmath.mp) for name, value in zip(names, given, strict=True)]
        values = dict(zip(self.symbols, numbers[count:], strict=True))
        question = self.question.bound(values) if values else self.question
        return to_mpf(question.exact(*numbers[:count]), mpmath.mp)


class NumpyFunction(Function):
    """The answers are float64, in the shape that the arguments broadcast to."""

    def __call__(self, /, *points: Any, **values: Any) -> Any:
        values = self._checked(points, values)
        arrays = [self._read(value, name) for value, name in zip(points, self.points, strict=True)]
        with np.errstate(all="ignore"):
            if values:
                return self._with_symbols(arrays, [values[name] for name in self.symbols])[()]
            shape = arrays[0].shape if len(arrays) == 1 else self._shape(arrays)
            return self._numeric(*(_flat(array, shape) for array in arrays)).reshape(shape)[()]

    def _read(self, value: Any, name: str) -> Array:
        array = (parse_arrays.probabilities if name == "p" else parse_arrays.floats)(value, name)
        # A count may be a whole number that no float holds.
        return parse_arrays.items(value, name) if name == "k" and _is_long(array) and self._exact_only else array

    @lazy
    def _exact_only(self) -> bool:
        return not self.symbols and self.question.on_floats() is None

    @lazy
    def _numeric(self) -> Callable[..., Floats]:
        return _route(self.question, self.points)

    def _with_symbols(self, points: list[Array], given: list[Any]) -> Floats:
        values = [
            read_narrow(parse_arrays.floats(value, name)) for name, value in zip(self.symbols, given, strict=True)
        ]
        shape = self._shape([*points, *values])
        flat = [_flat(array, shape) for array in (*points, *values)]
        answers = np.full(math.prod(shape), np.nan)
        if answers.size and any(array.size > 1 for array in values) and not any(map(_has_long_integers, given)):
            with suppress(sweeps.NoSweep):
                answers = in_blocks(self._swept, *flat)
        pending = np.isnan(answers)
        if pending.any():
            pending &= ~np.isnan(flat).any(axis=0)
            self._fill(answers, np.flatnonzero(pending), flat[: len(points)], given, shape)
        return answers.reshape(shape)

    def _swept(self, *flat: Floats) -> Floats:
        count = len(self.points)
        evaluate = partial(sweeps.evaluate, dict(zip(self.symbols, flat[count:], strict=True)))
        return np.array(np.broadcast_to(self.question.swept(evaluate, *map(read_narrow, flat[:count])), flat[0].shape))

    def _fill(self, answers: Floats, places: Array, points: list[Floats], given: list[Any], shape: Any) -> None:
        """Answer at these places by putting in each combination of values exactly."""
        values = np.broadcast_arrays(*map(parse_arrays.items, given, self.symbols))
        combination = _flat(np.arange(values[0].size).reshape(values[0].shape), shape)[places]
        order = np.argsort(combination, kind="stable")
        different, starts = np.unique(combination[order], return_index=True)
        for i, group in zip(different, np.split(places[order], starts[1:]), strict=False):
            numbers = {
                name: arguments.numeric(array.flat[i], name) for name, array in zip(self.symbols, values, strict=True)
            }
            answers[group] = _route(self.question.bound(numbers), self.points)(*(array[group] for array in points))


def _route(question: Question, names: tuple[str, ...]) -> Callable[..., Floats]:
    if not names:
        return lambda: np.array([float(question.exact())])
    function, is_count = question.on_floats(), names == ("k",)
    if function is None:
        return partial(each, question.exact)
    return lambda *points: function(*(read_beside(x, question.jumps(x), is_count) for x in points))


def _flat(array: Array, shape: tuple[int, ...]) -> Array:
    return (array if array.shape == shape else np.broadcast_to(array, shape)).ravel()


def _is_long(array: Array) -> bool:
    return bool((np.abs(array) >= 2**53).any())


def _has_long_integers(value: Any) -> bool:
    """Whether floats might lose digits that a difference such as N - z needs."""
    array = np.asarray(value)
    return array.dtype.kind != "f" and _is_long(parse_arrays.floats(value, "value"))
