"""Reading array arguments."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbeta.errors import InvalidInput
from exactbeta.exact import read

_NESTED = list, tuple, np.ma.MaskedArray


def _filled(values: Any) -> Any:
    """The same with NaN for what is masked. NumPy drops the mask of an array that it finds in a list."""
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values if values.dtype.kind == "f" else values.astype(object), np.nan)
    if isinstance(values, list | tuple) and any(issubclass(kind, _NESTED) for kind in set(map(type, values))):
        return [_filled(item) for item in values]
    return values


def as_array(values: Any, name: str) -> NDArray[Any]:
    """The elements as they were given, each float in its own type, and NaN for one that is masked."""
    values = _filled(values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise InvalidInput(f"{name} is ragged; give an array, or lists of equal length") from None
    is_mixed = array.dtype == float and isinstance(values, list | tuple) and np.float32 in set(map(type, values))
    return array if array.dtype.kind in "fiub" and not is_mixed else np.asarray(values, dtype=object)


def items(values: Any, name: str) -> NDArray[np.object_]:
    """The elements as scalars for the reader of numbers. A narrow float keeps its type, which says what it means."""
    array = as_array(values, name)
    if is_narrow(array):
        return np.fromiter(array.flat, object, array.size).reshape(array.shape)
    return np.asarray(_filled(values), dtype=object)


def is_narrow(array: NDArray[Any]) -> bool:
    return array.dtype.kind == "f" and array.itemsize < 8


def floats(values: Any, name: str) -> NDArray[Any]:
    """An array of float64, or of the narrower floats given. Text and exact numbers go through the reader of numbers."""
    array = as_array(values, name)
    if array.dtype.kind in "fiub":
        return array if is_narrow(array) else array.astype(np.float64, copy=False)
    numbers = (math.nan if is_missing(x) else x if isinstance(x, float) else float(read(x, name)) for x in array.flat)
    return np.fromiter(numbers, np.float64, array.size).reshape(array.shape)


def is_missing(item: Any) -> bool:
    return item is None or type(item).__name__ in ("NAType", "NaTType")


def common_shape(arrays: Sequence[NDArray[Any]], names: Sequence[str]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in zip(names, arrays, strict=True))
        raise InvalidInput(f"{shapes}, and these do not broadcast; add an axis with [:, None]") from None


def probabilities(values: Any, name: str) -> NDArray[Any]:
    array = floats(values, name)
    if (outside := (array < 0) | (array > 1)).any():
        raise InvalidInput(f"{name}={array[outside].flat[0]} is not between 0 and 1")
    return array
