"""Floats moved to another scale."""

from typing import Any

import numpy as np

from exactbeta.measure import IDENTITY, Linear, Scale


def _line(line: Linear, x: Any) -> Any:
    return float(line.slope) * x + float(line.shift) if line.slope else float(line.shift)


def rescaled(scale: Scale, x: Any) -> Any:
    """A value that rounding has put on a pole, or just past it, becomes infinite."""
    if scale is IDENTITY:
        return x
    with np.errstate(all="ignore"):
        w = np.divide(_line(scale.inner.top, x), np.maximum(_line(scale.inner.bottom, x), 0.0))
        if scale.inner.bottom.slope:
            w = np.where(np.isinf(x), float(scale.inner.asymptote), w)
        return w if scale.outer is None else _line(scale.outer, np.log(np.maximum(w, 0.0)))
