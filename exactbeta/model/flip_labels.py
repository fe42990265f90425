"""Counting a sequence of flips: 1 and 0, heads and tails, or any two labels of which one is named as the success."""

import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np
import sympy

from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.floats import is_missing, is_narrow

_SEPARATORS = ",;\N{BYTE ORDER MARK}"
_FOREIGN = re.compile(rf"[^HhTt01\s{_SEPARATORS}]|(?:\A|[,;])[^\S\n]*(?=[,;])")
_FIELD_END = re.compile(r"[,;]\s*?\n\s*|\s*\n\s*|[,;\t]")
_SPELLINGS = {
    "heads": "h",
    "head": "h",
    "tails": "t",
    "tail": "t",
    "true": "1",
    "false": "0",
    "-0": "0",
} | dict.fromkeys(["", "nan", "snan", "na", "n/a", "<na>", "null"])
_HEADS, _TAILS = {"h", "1"}, {"t", "0"}
_BLOCK = 2**16
_LISTED = 5


def count_flips(flips: Any, success: Any) -> tuple[int, int]:
    """The number of heads and the number of flips."""
    if success is not None and _label(success) is None:
        raise InvalidInput(f"success={reprlib.repr(success)} is not a label; give the one that counts as heads")
    if isinstance(flips, str):
        _check_one_column(flips)
        if _is_in_letters(flips, success):
            return _count_letters(flips)
        flips = _split(flips, success)
    tally = _Tally(success)
    for block in _blocks(flips):
        tally.add(block)
    return tally.heads(), tally.length


def flip_outcomes(flips: Any, success: Any, most: int) -> list[bool]:
    """Whether each flip is a head, in order."""
    flips = list(islice(flips, most + 1)) if isinstance(flips, Iterator) else flips
    if count_flips(flips, success)[1] > most:
        raise TooLarge(f"more than {most:,} flips, one at a time, is past the limit; pass running counts to infer_each")
    if isinstance(flips, str):
        flips = re.findall("[HhTt01]", flips) if _is_in_letters(flips, success) else _split(flips, success)
    heads = _HEADS if success is None else {_label(success)}
    return [_label(item) in heads for block in _blocks(flips) for item in block]


def _label(item: Any) -> Hashable | None:
    """What an item is compared by, whatever its case, quotes or type; None for a missing value."""
    if isinstance(item, bytes):
        item = item.decode(errors="replace")
    if isinstance(item, str):
        word = " ".join(unicodedata.normalize("NFKC", item).strip("\N{BYTE ORDER MARK}").casefold().split()).strip(
            "\"'"
        )
        word = word.partition(".")[0] if re.fullmatch(r"-?\d+\.0*", word) else word
        return _SPELLINGS.get(word, word)
    if isinstance(item, Number | np.bool_ | sympy.logic.boolalg.BooleanAtom):
        return _label(str(item))
    return None if is_missing(item) or isinstance(item, Iterable) or not isinstance(item, Hashable) else item


def _blocks(flips: Any) -> Iterator[Sequence[Any]]:
    if hasattr(flips, "__array__") and np.ndim(flips := np.asanyarray(flips)):
        if (columns := int(np.prod(flips.shape[1:])) * len(flips.dtype.names or " ")) > 1:
            raise _table_refusal(f"{columns:,} columns")
        if np.ma.is_masked(flips):
            raise _refusal("a masked value", int(np.ma.getmaskarray(flips).argmax()))
        array: Any = np.asarray(flips).ravel()
        return (array[i : i + _BLOCK] for i in range(0, array.size, _BLOCK))
    if isinstance(flips, Iterable) and not isinstance(flips, Mapping | Set | bytes | np.ndarray):
        items = iter(flips)
        return iter(lambda: list(islice(items, _BLOCK)), [])
    raise InvalidInput(
        f'flips={reprlib.repr(flips)} is not a sequence of flips such as "HTTH" or [1, 0, 0, 1]; '
        "pass one column of a table, or give counts as heads= and tails="
    )


def _frequencies(block: Any) -> Iterable[tuple[Any, int]]:
    """The different items in order of appearance, unless they are just 0 and 1, each with how often it occurs."""
    if isinstance(block, np.ndarray) and block.dtype.kind in "biuf":
        ones = int(np.count_nonzero(block if block.dtype.kind == "b" else block == 1))
        if block.dtype.kind == "b" or ones + np.count_nonzero(block == 0) == len(block):
            return [pair for pair in ((1, ones), (0, len(block) - ones)) if pair[1]]
    items = block.tolist() if isinstance(block, np.ndarray) and not is_narrow(block) else block
    try:
        return Counter(items).items()
    except TypeError:  # an item that can't be hashed is no label, and is refused in its turn
        return [(item, 1) for item in items]


class _Tally:
    """How often each label has occurred so far."""

    def __init__(self, success: Any) -> None:
        self.success, self.length = success, 0
        self.counts: Counter[Hashable] = Counter()
        self.typed: dict[Hashable, Any] = {}

    def add(self, block: Sequence[Any]) -> None:
        frequencies = _frequencies(block)
        for item, count in frequencies:
            label = _label(item)
            if label is None and isinstance(item, list | tuple | np.ndarray) and not (self.length or self.counts):
                raise _table_refusal("rows")
            if label is None or not self._has_room(label):
                position = next(i for i, other in enumerate(block, self.length) if _label(other) == label)
                found = [*self.typed.values(), *(other for other, _ in frequencies)]
                raise _refusal(reprlib.repr(item), position, "" if label is None else _advice(found, self.success))
            self.counts[label] += count
            self.typed.setdefault(label, item)
        self.length += len(block)

    def _has_room(self, label: Hashable) -> bool:
        if self.success is None:
            return label in _HEADS | _TAILS
        return label in self.counts or len(self.counts) < 2

    def heads(self) -> int:
        if self.success is None:
            return sum(self.counts[label] for label in _HEADS)
        if len(self.counts) == 2 and _label(self.success) not in self.counts:
            raise InvalidInput(
                f"success={reprlib.repr(self.success)} is neither of the labels, {_listed(self.typed.values())}"
            )
        if len(self.counts) == 1 and _is_near_miss(_label(self.success), *self.counts):
            raise InvalidInput(
                f"every flip is {_listed(self.typed.values())}, which may or may not mean "
                f"success={reprlib.repr(self.success)}; spell them alike, or give heads= and tails="
            )
        return self.counts[_label(self.success)]


def _is_near_miss(success: Any, only: Any) -> bool:
    """Whether the only label may be another spelling of the success, as "win" is of "W", or 1 of "H"."""
    if success == only or not (isinstance(success, str) and isinstance(only, str)):
        return False
    is_standard = {success, only} in ({"h", "1"}, {"t", "1"}, {"t", "0"}, {"f", "0"})
    return is_standard or (success[0].isalpha() and (success.startswith(only) or only.startswith(success)))


def _listed(items: Iterable[Any]) -> str:
    first: dict[Hashable, Any] = {}
    for item in items:
        first.setdefault(_label(item), item)
    first.pop(None, None)
    return ", ".join([*map(reprlib.repr, islice(first.values(), _LISTED)), *["..."] * (len(first) > _LISTED)])


def _advice(found: Iterable[Any], success: Any) -> str:
    if success is not None:
        return f"there can be two labels, and these are {_listed(found)}"
    return f"the labels are {_listed(found)}; use 1 and 0, or H and T, or name one of any two as success="


def _refusal(what: str, position: int, advice: str = "") -> InvalidInput:
    return InvalidInput(
        f"flips has {what} at position {position} (counting from 0); {advice or 'drop what is missing, or fill it in'}"
    )


def _table_refusal(what: str, pooling: str = "np.ravel(flips)") -> InvalidInput:
    return InvalidInput(
        f"flips is a table with {what}, and one coin's flips are one column; pass a frame to infer_each, "
        f"or {pooling} if they really are all one coin's"
    )


def _check_one_column(text: str) -> None:
    """Refuse text that is laid out as a CSV file is, with the same number of fields on each of several lines."""
    if not any(map(text.__contains__, ",;\t")):
        return
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    runs_on = all(line[-1] in ",;" for line in lines[:-1])
    widths = {len(_FIELD_END.split(line)) for line in set(lines)} if not runs_on else set()
    if len(widths) == 1 and (columns := widths.pop()) > 1:
        raise _table_refusal(f"{columns:,} columns", "put them on one line")


def _is_in_letters(text: str, success: Any) -> bool:
    return success is None and not _is_in_words(text)


def _is_in_words(text: str) -> bool:
    """Whether text without a named success is made of words, as "heads tails" is, and not of single flips."""
    words = re.findall(r"[^\W\d]{2,}", text[:1000])
    is_label = [_label(word) in _HEADS | _TAILS for word in words]
    return any(is_label) or (len(words) > 1 and not any(set(word) <= set("HhTt") for word in words))


def _split(text: str, success: Any) -> list[str]:
    """The labels in text: between commas, semicolons, tabs or line ends; else words; else single characters."""
    text = text.replace("\N{BYTE ORDER MARK}", "").strip().rstrip(",;")
    if not text:
        return []
    if success is None:
        words = re.split(r"\s*[,;]\s*|\s+", text)
        _check_unmixed(text, "0" in words or "1" in words, not set(words) <= {"0", "1"})
        return words
    named, fields = str(_label(success)), _FIELD_END.split(text)
    is_of_letters = len(named) == 1 and len(set(text.casefold()) - set(",; \t\r\n")) <= 2
    if is_of_letters or (len(fields) == 1 and " " not in named):
        fields = [word for field in fields for word in field.split() or [""]]
    labels: dict[Any, str] = {_label(field) or "": field.strip() for field in dict.fromkeys(fields)}
    letters = set("".join(labels.values()).casefold())
    is_run = len(letters) <= 2 and all(map(str.isalnum, letters)) and any(len(label) > 1 for label in labels)
    if len(named) == 1 and named not in labels and (is_run or (len(fields) == 1 and named in letters)):
        return [letter for field in fields for letter in field or [""]]
    for label, field in labels.items():
        may_be_letters = is_run and (named in letters or (len(fields) == 1 and len(label) > 2))
        if label != named and (f" {named} " in f" {label} " or (may_be_letters and len(label) > 1)):
            raise InvalidInput(
                f"flips is ambiguous as text: {reprlib.repr(field)} may be one label or several; pass a list"
            )
    return fields


def _count_letters(text: str) -> tuple[int, int]:
    heads, tails = (sum(map(text.count, letters)) for letters in ("Hh1", "Tt0"))
    if heads + tails < len(text) and (foreign := _FOREIGN.search(text)):
        if foreign[0].strip() in ("", ",", ";"):
            raise _refusal("a missing value", foreign.end())
        labels = (letter for letter in dict.fromkeys(text) if letter not in _SEPARATORS)
        raise _refusal(repr(foreign[0]), foreign.start(), _advice(labels, None))
    digits = text.count("0") + text.count("1")
    _check_unmixed(text, digits > 0, digits < heads + tails)
    return heads, heads + tails


def _check_unmixed(text: str, has_digits: bool, has_letters: bool) -> None:
    if has_digits and has_letters:
        raise InvalidInput(
            f"flips={reprlib.repr(text)} mixes letters and digits, so it may be counts such as 10H; "
            "write all flips one way, or give heads= and tails="
        )
