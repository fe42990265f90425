"""Sorting exact numbers with few exact comparisons."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from exactbeta.exact import decide, graph, symbolic
from exactbeta.exact.number import Exact, wrap

T = TypeVar("T")


def ordered(items: Iterable[T], key: Callable[[T], Exact], exactly: bool = True) -> list[T]:
    """Sort by midpoints, and then exactly, which takes about one exact comparison for each item."""
    keyed: list[tuple[Any, T]] = [(key(item)._value, item) for item in items]
    if not any(symbolic.is_symbolic(value) for value, _ in keyed):
        with graph.precision(decide.FIRST_BITS):
            keyed.sort(key=lambda pair: float(pair[0]) if symbolic.is_infinite(pair[0]) else graph.ball(pair[0]).mid())
    if exactly:
        keyed.sort(key=lambda pair: wrap(pair[0]))
    return [item for _, item in keyed]


def distinct(numbers: Iterable[Exact]) -> list[Exact]:
    """The numbers in increasing order, each once."""
    rising = ordered({number.fingerprint: number for number in numbers}.values(), lambda number: number)
    return [number for i, number in enumerate(rising) if not i or number != rising[i - 1]]
