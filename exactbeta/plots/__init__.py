"""Pictures. This is the only part of the package that imports matplotlib."""

from exactbeta.plots.files import render
from exactbeta.plots.subjects import plot

__all__ = ["plot", "render"]
