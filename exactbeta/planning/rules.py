"""Stopping rules, for `design` and `sample_size`. A function of the posterior, or of both, is a rule too.

>>> from exactbeta import rules
>>> rules.above(0.2, 0.95) & rules.at_least(5)
(above(0.2, 0.95) & at_least(5))
"""

import reprlib
from typing import Any

from exactbeta import compare
from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, read_count
from exactbeta.model import arguments
from exactbeta.planning.boundaries import Count, Predicted, Rule, Tail, read_rule

__all__ = ["above", "at_least", "at_most", "below", "predicted"]


def _level(p: Any, name: str) -> Exact:
    return arguments.probability(arguments.numeric(p, name), name)


def _tail(x: Any, p: Any, of: Any, is_upper: bool) -> Rule:
    if of is not None and not any(
        of is contrast for contrast in (compare.difference, compare.ratio, compare.odds_ratio)
    ):
        raise InvalidInput(f"of={reprlib.repr(of)} is not one of difference, ratio and odds_ratio")
    return Tail(arguments.finite(arguments.numeric(x, "x"), "x"), _level(p, "p"), of, is_upper)


def above(x: Any, p: Any, of: Any = None) -> Rule:
    """P(Q > x | data) > p. Q is θ; or with two arms, `of(first, second)`, which is the difference by default."""
    return _tail(x, p, of, is_upper=True)


def below(x: Any, p: Any, of: Any = None) -> Rule:
    """P(Q < x | data) > p."""
    return _tail(x, p, of, is_upper=False)


def predicted(rule: Any, *, above: Any = None, below: Any = None) -> Rule:
    """The predictive probability that the rule holds at the last look is above, or below, this. Other looks aside."""
    if (above is None) == (below is None):
        raise InvalidInput("give exactly one of above and below, as in predicted(rule, below=0.1)")
    level = _level(below, "below") if above is None else _level(above, "above")
    return Predicted(read_rule(rule, "rule"), level, above is not None)


def at_least(k: Any) -> Rule:
    """At least k heads, in one arm."""
    return Count(read_count(k, "k"), is_upper=True)


def at_most(k: Any) -> Rule:
    """At most k heads, in one arm."""
    return Count(read_count(k, "k"), is_upper=False)
