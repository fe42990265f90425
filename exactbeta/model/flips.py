"""Reading data: counts, or a sequence of flips."""

import reprlib
from collections.abc import Mapping
from typing import Any

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, requiring
from exactbeta.measure import Likelihood
from exactbeta.model import arguments
from exactbeta.model.flip_labels import count_flips


def read_data(flips: Any, heads: Any, tails: Any, trials: Any, success: Any) -> Likelihood:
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
