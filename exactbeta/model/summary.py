"""The table that shows an `Inference`: the prior beside the posterior, and the evidence."""

from collections.abc import Callable
from typing import Any

from exactbeta import limits
from exactbeta.errors import ExactBetaError, TooLarge
from exactbeta.exact import Exact, read_count
from exactbeta.measure import Likelihood, Run, regions
from exactbeta.model import arguments
from exactbeta.model.cost import is_quick_to_search, is_quick_to_write
from exactbeta.model.distribution import Distribution
from exactbeta.model.numerals import brief, data_name, decimal, equation, interval_ends, number_name, percent
from exactbeta.model.tables import Table

DASH = "-"
RUNS_SHOWN = 4
LONGEST_FORMULA = 160  # characters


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


def _region_text(runs: list[Run], digits: int) -> str:
    if len(runs) <= RUNS_SHOWN:
        return " and ".join(_run_text(run, digits) for run in runs)
    return f"{_run_text(runs[0], digits)} and ... and {_run_text(runs[-1], digits)} ({len(runs):,} pieces)"


def _shown(text: Callable[[], str], digits: int) -> str:
    """The text, or a dash where there is no answer or it is a formula too long to read."""
    try:
        written = text()
    except ExactBetaError:
        return DASH
    return written if len(written) <= LONGEST_FORMULA + 2 * RUNS_SHOWN * (digits - 1) else DASH


def _column(distribution: Distribution, mass: Exact, digits: int) -> tuple[list[str], list[Run]]:
    """The cells for the mean, mode, standard deviation and densest region; and that region."""
    runs: list[Run] = []

    def region() -> str:
        runs.extend(densest_runs(distribution, mass))
        return _region_text(runs, digits)

    def cell(question: Callable[[], Exact]) -> str:
        return _shown(lambda: brief(question(), digits), digits)

    if not is_quick_to_write(distribution.measure):
        return [DASH] * 4, runs
    quick = is_quick_to_search(distribution.measure)
    mode = cell(distribution.mode) if quick or hasattr(distribution, "a") else DASH
    densest = _shown(region, digits) if quick else DASH
    return [cell(distribution.mean), mode, cell(distribution.std), densest], runs


def summarise(
    prior: Distribution,
    data: Likelihood,
    posterior: Distribution,
    get_evidence: Callable[[], Exact],
    mass: Any,
    digits: Any,
) -> Table:
    """The prior beside the posterior, with regions of this mass and decimals of so many digits.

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
    share, places = arguments.mass(arguments.numeric(mass, "mass")), read_count(digits, "digits", least=1)
    if places > limits.DIGITS:
        raise TooLarge(f"digits={places:,} is past the limit of {limits.DIGITS:,}; ask for fewer")
    sides = prior, posterior
    (before, first), (after, second) = (_column(side, share, places) for side in sides)
    region = max(region_name(share, first), region_name(share, second))  # HDR, if either is one
    rows = zip(("mean", "mode", "standard deviation", region), before, after, strict=True)
    evidence = DASH
    if all(is_quick_to_write(side.measure) for side in sides):
        is_beta = hasattr(prior, "a")
        evidence = _shown(lambda: equation("P(D)", get_evidence(), places, closed_form=is_beta), places)
    notes = [f"Evidence, for this one sequence of flips: {'see .evidence' if evidence == DASH else evidence}"]
    if not all(is_quick_to_search(side.measure) for side in sides):
        notes.append("The densest region would be slow to find and is left out; ask the distribution for .hdr().")
    return Table(
        f"Inference from {data_name(data)}",
        ("", "prior", "posterior"),
        (("distribution", *map(str, sides)), *rows, ("P(heads next)", before[0], after[0])),
        tuple(notes),
    )
