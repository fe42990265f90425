"""Reading data: counts, or a sequence of flips."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact
from exactbeta.model import arguments

_SEPARATORS = ",;\N{BYTE ORDER MARK}"
_FOREIGN = re.compile(rf"[^HhTt01\s{_SEPARATORS}]|(?:\A|[,;])[^\S\n]*(?=[,;])")
_WORDS = {"h": 1, "t": 0, "1": 1, "0": 0}
_BLOCK = 2**16


def read_data(flips: Any, heads: Any, tails: Any, trials: Any) -> tuple[Exact, Exact]:
    """The counts of heads and tails, from flips or from any two of the three counts."""
    given = {
        name: value for name, value in (("heads", heads), ("tails", tails), ("trials", trials)) if value is not None
    }
    if flips is not None:
        if given:
            raise InvalidInput(f"both flips and {' and '.join(given)} are given; give the flips or the counts")
        ones, length = count_flips(flips)
        return Exact(ones), Exact(length - ones)
    if len(given) < 2:
        raise InvalidInput("give the data as flips, or as heads with tails or trials")
    counts = {name: arguments.count(value, name) for name, value in given.items()}
    if "trials" in counts:
        name, other = ("heads", "tails") if "heads" in counts else ("tails", "heads")
        rest = counts["trials"] - counts[name]
        if rest.expr.is_negative if rest.is_symbolic else rest < 0:
            raise InvalidInput(f"{name}={counts[name]} is more than trials={counts['trials']}")
        if other in counts and counts[other] != rest:
            raise InvalidInput(
                f"heads={counts['heads']} and tails={counts['tails']} don't add up to trials={counts['trials']}"
            )
        counts[other] = rest
    return counts["heads"], counts["tails"]


def count_flips(flips: Any) -> tuple[int, int]:
    """The number of heads and the number of flips."""
    if isinstance(flips, str):
        return _count_text(flips)
    if hasattr(flips, "__array__") and np.ndim(flips):
        if np.ma.is_masked(flips):
            raise _refusal("a masked value", int(np.ma.getmaskarray(flips).argmax()))
        array = np.asarray(flips).ravel()
        blocks: Iterable[Any] = (array[i : i + _BLOCK] for i in range(0, array.size, _BLOCK))
    elif isinstance(flips, Iterable) and not isinstance(flips, Mapping | Set | bytes | np.ndarray):
        items = iter(flips)
        blocks = iter(lambda: list(islice(items, _BLOCK)), [])
    else:
        raise InvalidInput(
            f'flips={reprlib.repr(flips)} is not a sequence of flips such as "HTTH" or [1, 0, 0, 1]; '
            "give counts as heads= and tails="
        )
    heads = length = 0
    for block in blocks:
        heads += _count_block(block, length)
        length += len(block)
    return heads, length


def _count_block(block: Any, offset: int) -> int:
    if isinstance(block, np.ndarray) and block.dtype.kind in "biuf":
        heads = int(np.count_nonzero(block if block.dtype.kind == "b" else block == 1))
        if block.dtype.kind == "b" or heads + np.count_nonzero(block == 0) == len(block):
            return heads
    items = block.tolist() if isinstance(block, np.ndarray) else block
    if set(map(type, items)) <= {int, bool, float} and items.count(0) + (heads := items.count(1)) == len(items):
        return heads
    return sum(_read_flip(item, position) for position, item in enumerate(items, offset))


def _read_flip(item: Any, position: int) -> int:
    if isinstance(item, str):
        if (flip := _WORDS.get(item.strip().lower())) is not None:
            return flip
    elif isinstance(item, Number | np.bool_) and not (isinstance(item, Decimal) and item.is_nan()) and item in (0, 1):
        return int(item == 1)
    raise _refusal(reprlib.repr(item), position)


def _refusal(what: str, position: int) -> InvalidInput:
    return InvalidInput(f"flips has {what} at position {position} (counting from 0); each flip must be 1, 0, H or T")


def _count_text(text: str) -> tuple[int, int]:
    heads, tails = (sum(map(text.count, letters)) for letters in ("Hh1", "Tt0"))
    if heads + tails < len(text) and (foreign := _FOREIGN.search(text)):
        missing = foreign[0].strip() in ("", ",", ";")
        raise _refusal(
            "a missing value" if missing else repr(foreign[0]), foreign.end() if missing else foreign.start()
        )
    digits = text.count("0") + text.count("1")
    if 0 < digits < heads + tails:
        raise InvalidInput(
            f"flips={reprlib.repr(text)} mixes letters and digits, so it may be counts such as 10H; "
            "write all flips one way, or give heads= and tails="
        )
    return heads, heads + tails
