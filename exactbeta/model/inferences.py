"""Several inferences at once: for each row of counts, each column of flips, each prior, or after each flip."""

import reprlib
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import accumulate
from typing import Any, Unpack, cast

from exactbeta import limits
from exactbeta.errors import ExactBetaError, InvalidInput, TooLarge
from exactbeta.model import arguments
from exactbeta.model.collection import Collection, stated
from exactbeta.model.distribution import Distribution, checked
from exactbeta.model.flip_labels import flip_outcomes
from exactbeta.model.flips import read_data
from exactbeta.model.inference import Inference, inference_from
from exactbeta.model.progress_bar import progress
from exactbeta.model.summary import read_options, summarise_each
from exactbeta.typeset import Table

SHOWN_UNASKED = 1000  # rows, in Jupyter


class Inferences(Mapping[Any, Inference]):
    """A read-only mapping from a name to an `Inference`. `infer_each` and `infer_running` build it."""

    def __init__(self, inferences: Mapping[Any, Inference], heading: str = "") -> None:
        self._inferences, self._heading = dict(inferences), heading

    @property
    def heading(self) -> str:
        """What the names are, such as "prior" or "flips"; it may be empty."""
        return self._heading

    def __getitem__(self, name: Any) -> Inference:
        return self._inferences[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._inferences)

    def __len__(self) -> int:
        return len(self._inferences)

    def summary(self, mass: Any = 0.95, digits: Any = 4, *, interval: str = "hdi") -> Table:
        """A `Table` with a row for each: the counts, the posterior, its mean and interval, and the evidence."""
        return summarise_each(self, self.heading, read_options(mass, digits, interval))

    def __repr__(self) -> str:
        return f"Inferences({len(self):,}, named {reprlib.repr(list(self))})"

    def __str__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str | None:
        return self.summary()._repr_html_() if len(self) <= SHOWN_UNASKED else None


def infer_each(
    prior: Any,
    flips: Any = None,
    *,
    heads: Any = None,
    tails: Any = None,
    trials: Any = None,
    success: Any = None,
    **how: Unpack[Collection],
) -> Inferences:
    """One inference for each row of some counts, each column of a table of flips, or each of {name: prior}.

    The names are a Series' index, a dict's keys or a table's columns, and otherwise positions. Several named
    arguments are matched by name, and an argument with one value goes with every row. The data are as for `infer`,
    so a `range` of heads or tails is one censored count, and not a column.

    >>> from exactbeta import beta
    >>> infer_each(beta(1, 1), heads={"old": 12, "new": 19}, trials=100)["new"].posterior
    beta(20, 82)
    >>> [each.evidence for each in infer_each({"flat": beta(1, 1), "firm": beta(3, 3)}, "HTTT").values()]
    [1/20, 5/84]
    """
    given = {"prior": prior, "flips": flips, "heads": heads, "tails": tails, "trials": trials} | stated(how)
    several = {name: value for name, value in given.items() if _is_several(name, value)}
    if not several:
        raise InvalidInput(
            "infer_each needs several of something: a column of counts, a frame or dict of flips, or {name: prior}; "
            "for one inference, use infer. A range is one censored count, and list(range(...)) is a column"
        )
    rows = _rows(several)
    shared = read_data(flips, heads, tails, trials, success, how) if several.keys() == {"prior"} else None
    inferences = {}
    for key, row in progress(rows.items(), "inferences"):
        own = given | row
        own_how = cast(Collection, {name: own[name] for name in stated(how)})
        try:
            data = shared or read_data(own["flips"], own["heads"], own["tails"], own["trials"], success, own_how)
            inferences[key] = inference_from(checked(own["prior"], "prior"), data)
        except ExactBetaError as error:
            raise type(error)(f"for {reprlib.repr(key)}: {error}") from None
    return Inferences(inferences, "prior" if shared else "")


def infer_running(prior: Distribution, flips: Any, *, success: Any = None, **how: Unpack[Collection]) -> Inferences:
    """The inference after each flip, from all the flips so far. The names are 1, 2, 3, ...

    The flips, and `how` they were collected, are as for `infer`.

    >>> from exactbeta import beta
    >>> [each.posterior for each in infer_running(beta(1, 1), "HHT").values()]
    [beta(2, 1), beta(3, 1), beta(3, 2)]
    """
    checked(prior, "prior")
    outcomes = flip_outcomes(flips, success, limits.INFERENCES)
    if not outcomes:
        raise InvalidInput("flips is empty; give at least one flip")
    counts = list(enumerate(accumulate(map(int, outcomes)), 1))
    # The longest come first, so that a limit is met at once.
    data = {n: read_data(None, z, n - z, None, None, how) for n, z in progress(counts[::-1], "inferences")}
    return Inferences({n: inference_from(prior, data[n]) for n, _ in counts}, "flips")


def _is_several(name: str, value: Any) -> bool:
    """A list of flips is one coin's, where a list of counts or of priors is several."""
    if isinstance(value, range) and name in ("heads", "tails"):
        return False
    is_table = hasattr(type(value), "columns")
    if is_table and name != "flips":
        raise InvalidInput(f"{name} is a whole table; pass one of its columns")
    return isinstance(value, Mapping) or is_table or (name != "flips" and arguments.is_array(value))


def _names(column: Any) -> list[Hashable] | None:
    if hasattr(type(column), "columns"):
        return list(column.columns)
    return list(column.keys()) if hasattr(column, "keys") else None


def _rows(columns: dict[str, Any]) -> dict[Hashable, dict[str, Any]]:
    """The arguments of each inference, by its name."""
    if any(len(column) > limits.INFERENCES for name, column in columns.items() if name != "flips"):
        raise TooLarge(f"more than {limits.INFERENCES:,} inferences is past the limit; for arrays, use lambdify")
    named = {name: own for name, column in columns.items() if (own := _names(column)) is not None}
    first = next(iter(named or columns))
    keys: list[Any] = named[first] if named else list(range(len(columns[first])))
    if not keys:
        raise InvalidInput(f"{first} is empty; give at least one")
    rows: dict[Hashable, dict[str, Any]] = {key: {} for key in keys}
    for name, column in columns.items():
        own = named.get(name, keys)
        if repeated := [key for key, count in Counter(own).items() if count > 1]:
            raise InvalidInput(f"{name} has the name {reprlib.repr(repeated[0])} twice; give each row its own")
        if odd := [key for key in own if key not in rows] or [*rows.keys() - set(own)]:
            raise InvalidInput(f"only one of {first} and {name} has {reprlib.repr(odd[0])}; give both the same names")
        values = [column[key] for key in own] if name == "flips" or isinstance(column, Mapping) else list(column)
        if len(values) != len(keys):
            raise InvalidInput(f"{name} has {len(values):,} entries and {first} has {len(keys):,}; give as many")
        for key, value in zip(own, values, strict=True):
            rows[key][name] = value
    return rows
