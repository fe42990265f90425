"""The options of `plot`, read and checked before anything is drawn."""

import math
import reprlib
from dataclasses import dataclass
from typing import Any

from matplotlib.colors import is_color_like

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact
from exactbeta.measure import Interval
from exactbeta.model import arguments

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_")


@dataclass(frozen=True)
class Options:
    mass: Exact | None
    insist: bool  # the mass was asked for, so its region is found however long that takes
    shade: Interval | None
    rope: Interval | None
    xlim: tuple[float, float] | None
    color: Any
    label: str | None
    symbol: str  # written in place of θ
    is_equal_tailed: bool
    wants_hdi: bool  # by name; where neither is named, θ gets the HDI and other quantities the equal-tailed interval

    def check_on_theta(self) -> None:
        """Refuse a shade or a ROPE that lies wholly outside [0, 1]."""
        for name, ends in (("shade", self.shade), ("rope", self.rope)):
            if ends:
                try:
                    arguments.overlapping(*ends)
                except InvalidInput as error:
                    raise InvalidInput(f"in {name}, {error}") from None


def _pair(ends: Any, name: str) -> Interval | None:
    """Read (lo, hi), where None leaves an end open."""
    if ends is None:
        return None
    if not (arguments.is_array(ends) and len(ends) == 2):
        raise InvalidInput(f"{name}={reprlib.repr(ends)} is not a pair; give (lo, hi), such as (0.45, 0.55)")
    lo, hi = (
        arguments.numeric(sign * math.inf if end is None else end, name)
        for end, sign in zip(ends, (-1, 1), strict=True)
    )
    if lo > hi:
        raise InvalidInput(f"{name}=({lo}, {hi}) runs backwards; give the lower end first")
    return lo, hi


def _symbol(symbol: Any) -> str:
    name = arguments.symbol_name(symbol)
    return name.translate(_LOWERED) if name.partition("_")[2].isdigit() else name


def one_line(name: object) -> str:
    return " ".join(str(name).split())


def read_options(
    mass: Any,
    symbol: Any,
    interval: Any,
    shade: Any = None,
    rope: Any = None,
    xlim: Any = None,
    color: Any = None,
    label: Any = None,
) -> Options:
    automatic = isinstance(mass, str) and mass == "auto"
    share = None if mass is None else arguments.mass("0.95" if automatic else mass)
    ends = _pair(xlim, "xlim")
    view = None if ends is None else (float(ends[0]), float(ends[1]))
    if view and not 1e-14 * abs(view[0]) + 1e-200 < view[1] - view[0] < math.inf:
        raise InvalidInput(f"xlim={view} has no finite width; give two different numbers, such as (0, 1)")
    if color is not None and not is_color_like(color):
        raise InvalidInput(f'color={reprlib.repr(color)} is not a colour; give one such as "tomato" or "#87ceeb"')
    is_named = not (isinstance(interval, str) and interval == "auto")
    is_equal_tailed = is_named and arguments.is_equal_tailed(interval)
    return Options(
        mass=share,
        insist=not automatic,
        shade=_pair(shade, "shade"),
        rope=_pair(rope, "rope"),
        xlim=view,
        color=color,
        label=None if label is None else one_line(label) or None,
        symbol=_symbol(symbol),
        is_equal_tailed=is_equal_tailed,
        wants_hdi=is_named and not is_equal_tailed,
    )
