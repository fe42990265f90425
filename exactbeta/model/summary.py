"""The tables that show inferences: one prior beside its posterior, or a row for each of several."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from exactbeta.errors import ExactBetaError
from exactbeta.exact import Exact, read_digits
from exactbeta.measure import Likelihood, Run, regions
from exactbeta.model import arguments
from exactbeta.model.cost import is_quick_to_refine, is_quick_to_search, is_quick_to_write
from exactbeta.model.data_names import collection_name, data_name, evidence_words, observed, range_name
from exactbeta.model.distribution import Distribution
from exactbeta.model.numerals import (
    brief,
    count_name,
    decimal,
    decimal_cell,
    evidence_note,
    formula_cell,
    interval_ends,
    is_readable,
    number_name,
    percent,
)
from exactbeta.model.prior_names import book_name
from exactbeta.model.progress_bar import progress
from exactbeta.typeset import Cell, Table, cell, joined, maths, phrase

NO_NUMBER, NO_REGION = cell("-"), cell("-", math.nan, math.nan)
RUNS_SHOWN = 4
SLOW_REGION = "The interval would be slow to find and is left out; ask the distribution for .hdr() or .interval()."


class Update(Protocol):
    """What a summary reads of an inference."""

    @property
    def prior(self) -> Distribution: ...
    @property
    def data(self) -> Likelihood: ...
    @property
    def posterior(self) -> Distribution: ...
    @property
    def evidence(self) -> Exact: ...


def densest_runs(distribution: Distribution, mass: Exact) -> list[Run]:
    """The highest-density region, with each unbroken run of atoms as one entry."""
    return regions.runs(distribution.measure, distribution.hdr(mass))


def region_name(mass: Exact, runs: list[Run]) -> str:
    """An HDI is one piece, and an HDR is several."""
    return f"{percent(mass)} {'HDR' if len(runs) > 1 else 'HDI'}"


def _run_text(run: Run, digits: int) -> str:
    if not run.atoms:
        return "[{}, {}]".format(*interval_ends(run.lo, run.hi, digits))
    if run.atoms > 2:
        return "{{{}, ..., {}}}".format(*interval_ends(run.lo, run.hi, digits)) + f" ({run.atoms:,} points)"
    names = (number_name(x) if len(str(x)) < 10 else decimal(x, digits) for x in (run.lo, run.hi)[: run.atoms])
    return "{" + ", ".join(names) + "}"


def _region_cell(runs: list[Run], digits: int) -> Cell:
    texts: list[str] = [
        maths(_run_text(run, digits)) for run in (runs if len(runs) <= RUNS_SHOWN else (runs[0], runs[-1]))
    ]
    if len(runs) > RUNS_SHOWN:
        texts = [phrase(texts[0], " and ... and ", texts[1], f" ({len(runs):,} pieces)")]
    return cell(joined(texts), *(end for run in runs for end in (run.lo, run.hi)))


class Options(NamedTuple):
    """The mass and the kind of a summary's intervals, and the digits of its decimals."""

    mass: Exact
    digits: int
    is_equal_tailed: bool

    def number(self, question: Callable[[], Exact], shown: Callable[[Exact, int], Cell] = brief) -> Cell:
        """A dash where there is no answer, or it is a formula too long to read."""
        with suppress(ExactBetaError):
            if is_readable(text := shown(question(), self.digits), self.digits):
                return text
        return NO_NUMBER

    def is_slow(self, distribution: Distribution) -> bool:
        is_quick = self.is_equal_tailed or is_quick_to_search(distribution.measure)
        return not (is_quick and is_quick_to_refine(distribution.measure, self.digits))

    def region(self, distribution: Distribution) -> Cell:
        with suppress(ExactBetaError):
            if self.is_slow(distribution):
                return NO_REGION
            if self.is_equal_tailed:
                return _region_cell([Run(*distribution.interval(self.mass), 0)], self.digits)
            return _region_cell(densest_runs(distribution, self.mass), self.digits)
        return NO_REGION

    def region_heading(self, cells: list[Cell]) -> str:
        is_in_pieces = any(len(each.numbers) > 2 for each in cells)
        return f"{percent(self.mass)} {'equal-tailed' if self.is_equal_tailed else 'HDR' if is_in_pieces else 'HDI'}"


def read_options(mass: Any, digits: Any, interval: Any) -> Options:
    return Options(arguments.mass(mass), read_digits(digits), arguments.is_equal_tailed(interval))


def _column(distribution: Distribution, options: Options) -> list[Cell]:
    """The mean, mode, standard deviation and interval."""
    if not is_quick_to_write(distribution.measure):
        return [NO_NUMBER, NO_NUMBER, NO_NUMBER, NO_REGION]
    has_quick_mode = distribution.measure.beta or is_quick_to_search(distribution.measure)
    mode = options.number(distribution.mode) if has_quick_mode else NO_NUMBER
    return [options.number(distribution.mean), mode, options.number(distribution.std), options.region(distribution)]


def summarise(inference: Update, options: Options) -> Table:
    """The prior beside the posterior.

    >>> import exactbeta as eb
    >>> eb.infer(eb.beta(3, 3), "HTTT").summary()
    Inference from 1 head and 3 tails
    <BLANKLINE>
                         prior              posterior
    distribution         beta(3, 3)         beta(4, 6)
    mean                 1/2 = 0.5          2/5 = 0.4
    mode                 1/2 = 0.5          3/8 = 0.375
    standard deviation   0.1890             0.1477
    95% HDI              [0.1466, 0.8534]   [0.1245, 0.6854]
    P(heads next)        1/2 = 0.5          2/5 = 0.4
    <BLANKLINE>
    Evidence, for this one sequence of flips: P(D) = 5/84 ≈ 0.05952
    """
    sides = inference.prior, inference.posterior
    before, after = (_column(side, options) for side in sides)
    labels = "mean", "mode", "standard deviation", options.region_heading([before[-1], after[-1]])
    rows = ("distribution", *(book_name(side.measure) for side in sides)), *zip(labels, before, after, strict=True)
    words = evidence_words(inference.data)
    evidence = f"{words}see .evidence"
    if all(is_quick_to_write(side.measure) for side in sides):
        evidence = evidence_note(words, lambda: inference.evidence, options.digits, bool(inference.prior.measure.beta))
    return Table(
        phrase("Inference from ", data_name(inference.data)),
        ("", "prior", "posterior"),
        (*rows, ("P(true head next)" if _is_indirect(inference.data) else "P(heads next)", before[0], after[0])),
        (evidence, *[SLOW_REGION] * any(map(options.is_slow, sides))),
    )


def _is_indirect(data: Likelihood) -> bool:
    """Whether what is recorded as a head may have a chance other than θ."""
    return bool(data.terms and collection_name(data))


def _count_cell(count: Exact | range | None) -> Cell:
    if not isinstance(count, Exact):
        return NO_NUMBER if count is None else cell(range_name(count))
    return formula_cell(count) if count.is_symbolic else cell(count_name(count), count)


def _row(inference: Update, options: Options) -> tuple[Any, ...]:
    posterior, numbers = inference.posterior, [NO_NUMBER, NO_NUMBER]
    if is_quick_to_write(posterior.measure):
        numbers = [options.number(x, decimal_cell) for x in (posterior.mean, lambda: inference.evidence)]
    counts, (mean, evidence) = map(_count_cell, observed(inference.data)), numbers
    return *counts, book_name(posterior.measure), mean, options.region(posterior), evidence


def summarise_each(inferences: Mapping[Any, Update], heading: str, options: Options) -> Table:
    """A row for each posterior."""
    rows: tuple[Any, ...] = tuple(
        (str(name), *_row(each, options)) for name, each in progress(inferences.items(), "inferences")
    )
    region = options.region_heading([row[-2] for row in rows])
    collections = [collection_name(each.data) for each in inferences.values()]
    header: tuple[str, ...] = heading, "heads", "tails", "posterior", "mean", region, maths("P(D)")
    notes = [SLOW_REGION] * any(options.is_slow(each.posterior) for each in inferences.values())
    if len(set(collections)) > 1:
        header, rows = (*header, "with"), tuple((*row, how or "-") for row, how in zip(rows, collections, strict=True))
    elif collections[0]:
        notes.append(phrase("Each is with ", collections[0], "."))
    return Table(
        f"{len(rows):,} inference{'s' * (len(rows) != 1)}",
        header,
        rows,
        tuple(notes),
        tuple(inferences),
    )
