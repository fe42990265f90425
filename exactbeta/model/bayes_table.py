"""The Bayes table: for each hypothesis its prior, its likelihood, their product and its posterior."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactbeta.exact import ONE, Exact, short_fraction
from exactbeta.measure import Likelihood, Measure, normalised
from exactbeta.model.data_names import data_name
from exactbeta.model.numerals import decimal_cell, evidence_note, formula_cell, notation_for
from exactbeta.model.prior_names import component_name, family_of
from exactbeta.model.progress_bar import progress
from exactbeta.typeset import Cell, Notation, Table, cell, maths, phrase

COLUMNS = "prior", "likelihood", "product", "posterior"
LONGEST_EXACT = 9  # characters


def _column(values: Sequence[Exact], notation: Notation, digits: int) -> list[Cell]:
    """Exact if every value is short, and otherwise all in decimals, so that they can be compared down the page."""
    if any(x.is_symbolic for x in values):
        return [formula_cell(x) for x in values]
    cells = []
    for x in values:
        if (fraction := short_fraction(x)) is None or len(text := notation.plain(fraction)) > LONGEST_EXACT:
            return [decimal_cell(x, digits) for x in progress(values, "rows")]
        cells.append(cell(maths(text), x))
    return cells


def table_rows(
    labels: Sequence[str], columns: Mapping[str, Sequence[Exact]], notation: Notation, digits: int = 4
) -> tuple[tuple[str, ...], ...]:
    return tuple(zip(labels, *(_column(values, notation, digits) for values in columns.values()), strict=True))


def bayes_table(prior: Measure, data: Likelihood, digits: int) -> Table:
    pieces, weights, posterior = [piece for _, piece in prior.parts], prior.weights(), prior.updated(data)
    likelihoods = [Measure([(ONE, piece)]).evidence(data) for piece in pieces]
    products = [weight * likelihood for weight, likelihood in zip(weights, likelihoods, strict=True)]
    shares = posterior.weights() if len(data.terms) < 2 else normalised(products)  # each term makes a part
    columns = dict(zip(COLUMNS, (weights, likelihoods, products, shares), strict=True))
    notation, keys = notation_for(prior), tuple[Any, ...]()
    if family_of(prior) in ("point", "discrete"):
        points = [piece.support[0] for piece in pieces]
        heading, labels = maths("θ"), _column(points, notation, max(digits, 6))
        keys = () if prior.symbols else tuple(map(float, points))
    else:
        heading, labels = phrase("component"), [cell(component_name(piece, notation)) for piece in pieces]
    note = evidence_note("The products add up to the evidence: ", lambda: posterior.total / prior.total, digits)
    rows = table_rows(labels, columns, notation, digits)
    return Table(phrase("Bayes table for ", data_name(data)), (heading, *COLUMNS), rows, (note,), keys)
