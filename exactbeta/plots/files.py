"""The three panels as the contents of a file, drawn without pyplot."""

from dataclasses import replace
from io import BytesIO
from pathlib import PurePath
from typing import Any, cast

from matplotlib import rc_context
from matplotlib.figure import Figure

from exactbeta.errors import InvalidInput
from exactbeta.model import Inference
from exactbeta.plots.figures import stacked
from exactbeta.plots.options import read_options
from exactbeta.plots.theta import three_panels

# Each format, with the metadata that leaves out the date, so that every run writes the same bytes.
_FORMATS: dict[str, Any] = {
    "png": None,
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "jpg": None,
    "jpeg": None,
}


def render(inference: Inference, name: str, mass: Any, symbol: Any = "θ", interval: Any = "hdi") -> bytes:
    """The picture in the format that the file's name ends in. As in the summary, a slow HDI is left out."""
    kind = PurePath(name).suffix[1:].lower()
    if kind not in _FORMATS:
        raise InvalidInput(f"the picture {name!r} has an unknown format; end its name in .png, .pdf, .svg or .jpg")
    content = BytesIO()
    axes = stacked(Figure, 3)
    three_panels(inference, axes, replace(read_options(mass, symbol, interval), insist=False))
    with rc_context({"svg.hashsalt": "exactbeta"}):
        cast(Figure, axes[0].figure).savefig(content, format=kind, dpi=150, metadata=_FORMATS[kind])
    return content.getvalue()
