"""Reading data: counts, or a sequence of flips."""

import reprlib
from collections.abc import Mapping
from typing import Any

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, requiring
from exactbeta.measure import Likelihood
from exactbeta.model import arguments
from exactbeta.model.collection import Collection, read_collected, read_likelihood, stated
from exactbeta.model.data_names import complement
from exactbeta.model.flip_labels import count_flips


def read_data(flips: Any, heads: Any, tails: Any, trials: Any, success: Any, how: Collection) -> Likelihood:
    """The likelihood of whatever data were given, to any function that takes them."""
    collection = stated(how)
    if "likelihood" in collection:
        others = {"flips": flips, "heads": heads, "tails": tails, "trials": trials, "success": success} | collection
        if extra := [name for name, value in others.items() if value is not None and name != "likelihood"]:
            raise InvalidInput(f"likelihood stands for all of the data, and {extra[0]} is given too; leave one out")
        return read_likelihood(collection["likelihood"])
    if flips is None and success is None and (isinstance(heads, range) or isinstance(tails, range)):
        return read_collected(*_read_range(heads, tails, trials), collection)
    data = _read_counts(flips, heads, tails, trials, success)
    return read_collected(data.heads, data.heads + data.tails, collection) if collection else data


def _read_range(heads: Any, tails: Any, trials: Any) -> tuple[range, Exact]:
    """The counts of heads that a censored count allows, rising, and the number of flips."""
    name, counts, other = ("heads", heads, tails) if isinstance(heads, range) else ("tails", tails, heads)
    if other is not None or trials is None or arguments.is_array(trials):
        raise InvalidInput(f"{name}={counts} is a censored count; give it with trials, and no other count")
    if not counts:
        raise InvalidInput(f"{name}={counts} is empty; give one such as range(3), for fewer than 3")
    rising, length = counts if counts.step > 0 else counts[::-1], arguments.count(trials, "trials")
    if rising[0] < 0:
        raise InvalidInput(f"{name}={counts} includes {rising[0]}, which is negative")
    if not length.is_symbolic and rising[-1] > length:
        raise InvalidInput(f"{name}={counts} includes {rising[-1]}, which is more than trials={length}")
    if name == "tails" and length.is_symbolic:
        raise InvalidInput(f"tails={counts} needs a number for trials; or swap the two sides, and censor the heads")
    return rising if name == "heads" else complement(rising, int(length)), length


def _read_counts(flips: Any, heads: Any, tails: Any, trials: Any, success: Any) -> Likelihood:
    """The counts of heads and tails, from flips or from any two of the three counts."""
    given = {
        name: value for name, value in (("heads", heads), ("tails", tails), ("trials", trials)) if value is not None
    }
    if flips is not None:
        if given:
            raise InvalidInput(f"both flips and {' and '.join(given)} are given; give the flips or the counts")
        ones, length = count_flips(flips, success)
        return Likelihood(Exact(ones), Exact(length - ones))
    if success is not None:
        raise InvalidInput("success names a label among the flips, and no flips are given; leave it out with counts")
    if len(given) < 2:
        raise InvalidInput("give the data as flips, or as heads with tails or trials")
    for name, value in given.items():
        if isinstance(value, Mapping) or arguments.is_array(value):
            raise InvalidInput(f"{name}={reprlib.repr(value)} is several counts; for an inference each, use infer_each")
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
        counts[other] = requiring(rest, "nonnegative", other) if rest.is_symbolic else rest
    return Likelihood(counts["heads"], counts["tails"])
