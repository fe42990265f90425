"""Formulas, sentences and tables as text, LaTeX and Markdown. It knows nothing of Bayes."""

from exactbeta.typeset import escaping
from exactbeta.typeset.escaping import GREEK

__all__ = ["GREEK", "escaping"]
