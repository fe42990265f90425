"""An `Exact` beside an array, a Series or a matrix. It is rounded only where the container holds floats or ints."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

from exactbeta.exact.parse_floats import is_near

Operation = Callable[[Any, Any], Any]


def boxed(number: Any) -> Any:
    """An array of no dimensions that holds the number itself."""
    array = np.empty((), object)
    array[()] = number
    return array


def holds_objects(container: Any) -> bool:
    return isinstance(container, np.ndarray) and container.dtype == object


def operate(operation: Operation, number: Any, container: Any) -> Any:
    """operation(number, element) for each element."""
    if isinstance(container, sympy.MatrixBase | sympy.NDimArray):
        return operation(number.expr, container)
    if not hasattr(container, "__array__"):
        return NotImplemented
    if holds_objects(np.asarray(container)):
        # A frame comes back here with each of its columns.
        return operation(boxed(number), container) if isinstance(container, np.ndarray) else NotImplemented
    near = float(number)
    if sys.float_info.min < abs(near) < math.inf or number in (0, math.inf, -math.inf):
        return operation(near, container)
    # The number is outside the range of floats, and the result may still be inside it.
    kind = np.result_type(operation(1.0, 1.0))
    return np.vectorize(lambda x: operation(number if np.isfinite(x) else near, x), [kind])(container)


def compare(relation: Operation, number: Any, container: Any) -> Any:
    """As `operate`, with every element that floats can't tell from the number compared exactly."""
    result = operate(relation, number, container)
    if not hasattr(result, "__array__") or (elements := np.asarray(container)).dtype.kind not in "fiu":
        return result
    close = is_near(elements, float(number)) & ~np.ma.getmask(container)
    if not close.any():
        return result
    if hasattr(container, "__pandas_priority__"):
        return NotImplemented
    different, places = np.unique(elements[close], return_inverse=True)
    result = np.asanyarray(result).copy()
    result[close] = np.array([relation(number, x) for x in different])[places]
    return result
