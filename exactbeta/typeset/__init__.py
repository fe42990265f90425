"""Formulas, sentences and tables as text, LaTeX and Markdown. It knows nothing of Bayes."""

from exactbeta.typeset import escaping, line_breaks
from exactbeta.typeset.escaping import GREEK
from exactbeta.typeset.phrases import (
    Notation,
    in_latex,
    in_markdown,
    joined,
    maths,
    parts_of,
    phrase,
    plain,
    power_of_ten,
    scientific,
)
from exactbeta.typeset.tables import LINE, Cell, Table, Tabulated, cell, text_width
from exactbeta.typeset.textbook import is_decimal

__all__ = [
    "GREEK", "LINE", "Cell", "Notation", "Table", "Tabulated", "cell", "escaping", "in_latex", "in_markdown",
    "is_decimal", "joined", "line_breaks", "maths", "parts_of", "phrase", "plain", "power_of_ten", "scientific",
    "text_width",
]  # fmt: skip
