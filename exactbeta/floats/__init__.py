"""Answers on arrays, in floats."""

from exactbeta.floats import parse_arrays, sweeps
from exactbeta.floats.arrays import in_blocks
from exactbeta.floats.cdf import FloatMeasure
from exactbeta.floats.contrast_quantiles import contrast_quantiles
from exactbeta.floats.contrasts import FloatContrast
from exactbeta.floats.conversion import (
    Floats,
    at_binary_values,
    each,
    from_mpf,
    nearest,
    read_beside,
    read_narrow,
    to_mpf,
)
from exactbeta.floats.density import Curve, fits
from exactbeta.floats.draws import draw, read_generator
from exactbeta.floats.head_counts import FloatCounts
from exactbeta.floats.logs import log_choices, log_powers
from exactbeta.floats.parse_arrays import is_missing, is_narrow
from exactbeta.floats.pieces import Evaluate
from exactbeta.floats.quantiles import Quantiles
from exactbeta.floats.scales import rescaled

__all__ = [
    "Curve", "Evaluate", "FloatContrast", "FloatCounts", "FloatMeasure", "Floats", "Quantiles", "at_binary_values",
    "contrast_quantiles", "draw", "each", "fits", "from_mpf", "in_blocks", "is_missing", "is_narrow", "log_choices",
    "log_powers", "nearest", "parse_arrays", "read_beside", "read_generator", "read_narrow", "rescaled", "sweeps",
    "to_mpf",
]  # fmt: skip
