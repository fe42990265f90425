"""Data in words, and as the arguments that gave them."""

from collections.abc import Callable

from exactbeta.exact import ONE, Exact, same, theta
from exactbeta.measure import Likelihood, Rate, Record
from exactbeta.model.numerals import count_name, counted, formula_cell, number_name
from exactbeta.typeset import Notation, joined, maths, phrase

LONGEST_POLYNOMIAL = 40  # characters


def observed(data: Likelihood) -> tuple[Exact | range | None, Exact | range | None]:
    """The heads and the tails that were counted. One that has no such value is None."""
    if data.record is None:
        return data.counts
    heads, trials = data.record.heads, data.record.trials
    if heads is None or trials is None:
        return None, None
    if isinstance(heads, Exact):
        return heads, trials - heads
    return heads, None if trials.is_symbolic else complement(heads, int(trials))


def complement(counts: range, trials: int) -> range:
    return range(trials - counts[-1], trials - counts[0] + 1, counts.step)


def range_name(counts: range) -> str:
    """3, 0 to 2, or 0 to 8 in steps of 2."""
    if len(counts) == 1:
        return f"{counts[0]:,}"
    return f"{counts[0]:,} to {counts[-1]:,}" + f" in steps of {counts.step:,}" * (counts.step > 1)


def _rate_name(rate: Rate) -> str:
    numbers = ", ".join(map(number_name, rate))
    return numbers if len(rate) == 1 else f"beta({numbers})"


def _numbers(record: Record) -> dict[str, str]:
    """The accuracy and the weight, where they are not the default."""
    given = {"sensitivity": record.sensitivity, "specificity": record.specificity, "weight": (record.weight,)}
    return {name: _rate_name(value) for name, value in given.items() if not same(value, (ONE,))}


def _polynomial_name(formula: object, notation: Notation) -> str:
    text = notation.maths(formula)
    return text if len(text) <= LONGEST_POLYNOMIAL else "a polynomial"


def collection_name(data: Likelihood, notation: Notation | None = None) -> str:
    """How the counts were collected, such as: sensitivity 0.96, specificity 0.89. It is empty for plain flips."""
    if data.record is None:
        return ""
    if data.record.formula is not None:
        name = _polynomial_name(data.record.formula, notation or Notation())
        return phrase("the likelihood ", name) if name != "a polynomial" else "a polynomial likelihood"
    parts: list[str] = [phrase(f"{name} ", maths(value)) for name, value in _numbers(data.record).items()]
    if data.record.chance != theta:
        parts.insert(0, phrase("chance ", _polynomial_name(data.record.chance, notation or Notation())))
    return joined(parts, last=", ") if parts else ""


def data_name(
    data: Likelihood, formula: Callable[[Exact], str] = formula_cell, notation: Notation | None = None
) -> str:
    """10 heads and 30 tails; 0 to 2 heads in 10 flips; and after either, how they were collected."""
    (heads, tails), how = observed(data), collection_name(data, notation)
    if isinstance(heads, Exact) and isinstance(tails, Exact):
        name = phrase(counted(heads, "head", formula), " and ", counted(tails, "tail", formula))
    elif isinstance(heads, range) and data.record and data.record.trials is not None:
        noun = "head" if heads == range(1, 2) else "heads"
        name = phrase(f"{range_name(heads)} {noun} in ", counted(data.record.trials, "flip", formula))
    else:
        return how
    return phrase(name, " (", how, ")") if how else name


def data_label(data: Likelihood) -> str:
    """The counts for a picture, where room is short: 10H,30T. It is empty where there are none."""
    heads, tails = observed(data)
    if isinstance(heads, range) and data.record and data.record.trials is not None:
        return f"{range_name(heads)} H of {count_name(data.record.trials)}"
    return "" if heads is None else f"{heads}H,{tails}T"


def data_call(data: Likelihood) -> str:
    """The arguments that would give these data."""
    (heads, tails), record = observed(data), data.record or Record()
    if record.formula is not None:
        return f"likelihood={record.formula}"
    given = {"heads": heads} | ({"trials": record.trials} if isinstance(heads, range) else {"tails": tails})
    chance = {} if record.chance == theta else {"chance": record.chance}
    return ", ".join(f"{name}={value}" for name, value in (given | chance | _numbers(record)).items())


def evidence_words(data: Likelihood) -> str:
    """What P(D) is the probability of."""
    record = data.record or Record()
    if record.formula is not None:
        return "Evidence, the prior's average of the likelihood: "
    if isinstance(record.heads, range):
        return "Evidence, for a count in this range, in any order: "
    if not same(record.weight, ONE):
        return "Evidence, the prior's average of the weighted likelihood: "
    return "Evidence, for this one sequence of flips: "
