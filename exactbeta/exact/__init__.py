"""Exact and certified real numbers. This layer is the only one that uses FLINT, and knows nothing of Bayes."""

from exactbeta.exact.number import Exact, read, read_count
from exactbeta.exact.symbols import theta

__all__ = ["Exact", "read", "read_count", "theta"]
