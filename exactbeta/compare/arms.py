"""Which of several independent proportions is the greatest, and what a wrong choice costs."""

import reprlib
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import Any

from exactbeta import limits
from exactbeta.compare.exceedance import above, need_numbers, tied
from exactbeta.errors import InvalidInput, TooLarge
from exactbeta.exact import ONE, ZERO, Exact, dot, is_zero, rough, same, total
from exactbeta.measure import Measure, against_cdfs, oriented
from exactbeta.model import Distribution, checked


def prob_greater(x: Distribution, y: Distribution) -> Exact:
    """P(X > Y): the chance that the first is strictly greater than the second.

    >>> from exactbeta import beta
    >>> prob_greater(beta(4, 3), beta(3, 5))
    679/858
    """
    first, second = checked(x, "x").measure, checked(y, "y").measure
    need_numbers(first, second)
    return above(first, second)


def prob_best(arms: Any) -> Any:
    """For each arm, the chance that its θ is the greatest. Arms that tie at an atom share that chance equally.

    A sequence of distributions gives a tuple, and a dict of them gives a dict.

    >>> from exactbeta import beta
    >>> prob_best([beta(1, 1), beta(2, 1), beta(3, 1)])
    (1/6, 1/3, 1/2)
    """
    measures = _read_arms(arms)
    leader = max(measures, key=lambda arm: rough(arm.mean))
    chances = {arm.fingerprint: _wins(measures, i) for i, arm in enumerate(measures) if not same(arm, leader)}
    # The likeliest winner is held as one minus the rest, so that the chances add up to exactly 1.
    rest = [chances[arm.fingerprint] for arm in measures if arm.fingerprint in chances]
    chances[leader.fingerprint] = (1 - total(rest)) / (len(measures) - len(rest))
    return _shaped(arms, [chances[arm.fingerprint] for arm in measures])


def expected_loss(arms: Any) -> Any:
    """For each arm, E[max θ] - E[its θ]: what choosing it gives up on average, in units of θ. Lower is better.

    A sequence of distributions gives a tuple, and a dict of them gives a dict.

    >>> from exactbeta import beta
    >>> expected_loss({"A": beta(1, 1), "B": beta(2, 1)})
    {'A': 1/4, 'B': 1/12}
    """
    measures = _read_arms(arms)
    if len(measures) == 2:  # 1 - B and 1 - A differ as A and B do, and so have the same losses
        measures = list(oriented(*measures))
    best = max(range(len(measures)), key=lambda i: rough(measures[i].mean))

    def mean_where_winning(winner: int, weighed: int) -> Exact:
        """E[θ_weighed; winner is greatest, and above the best]. Weighing an arm by θ is an update by one head."""
        arm = measures[weighed]
        if is_zero(arm.mean):
            return ZERO
        return arm.mean * _wins([*measures[:weighed], arm.tilted(ONE, ZERO), *measures[weighed + 1 :]], winner, best)

    # Summing over the other winners keeps the digits of a tiny loss, which E[max θ] - E[θ] would cancel.
    least = total(mean_where_winning(j, j) - mean_where_winning(j, best) for j in range(len(measures)) if j != best)
    return _shaped(arms, [least + (measures[best].mean - arm.mean) for arm in measures])


def _wins(measures: Sequence[Measure], index: int, strictly_over: int | None = None) -> Exact:
    """The chance that an arm is the greatest. Ties are shared, except that one with `strictly_over` is lost."""
    arm, others = measures[index], {i: other for i, other in enumerate(measures) if i != index}
    if len(others) == 1:
        (other,) = others.values()
        return above(arm, other) + (tied(arm, other) / 2 if strictly_over is None else ZERO)
    atoms = dot((mass, _share_at(t, others, strictly_over)) for t, mass in arm.atoms)
    return atoms / arm.norm + against_cdfs(arm, list(others.values()))


def _share_at(t: Exact, others: dict[int, Measure], strictly_over: int | None) -> Exact:
    """The chance of winning from an atom at t. `chances[n]` is that of n ties with nobody higher."""
    chances = [ONE]
    for i, other in others.items():
        lower, level = other.cdf(t, closed=False), ZERO if i == strictly_over else other.pmf(t)
        if is_zero(level):
            chances = [chance * lower for chance in chances]
        else:
            chances = [fewer * level + chance * lower for fewer, chance in pairwise([ZERO, *chances, ZERO])]
    return total(chance / (ties + 1) for ties, chance in enumerate(chances))


def _read_arms(arms: Any) -> list[Measure]:
    if not isinstance(arms, Iterable) or isinstance(arms, str | set | frozenset):
        raise InvalidInput(f"arms must be a list or a dict of distributions, not {reprlib.repr(arms)}")
    named = list(islice(arms.items() if hasattr(arms, "items") else enumerate(arms), limits.ARMS + 1))
    if len(named) < 2:
        raise InvalidInput(f"arms has {len(named)} distribution(s); give two or more")
    if len(named) > limits.ARMS:
        raise TooLarge(f"more than {limits.ARMS} arms is past the limit; drop those that are clearly behind")
    measures = [checked(arm, f"arms[{name!r}]").measure for name, arm in named]
    need_numbers(*measures)
    return measures


def _shaped(arms: Any, values: list[Exact]) -> Any:
    return dict(zip(arms.keys(), values, strict=True)) if hasattr(arms, "items") else tuple(values)
