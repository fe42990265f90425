"""Masses as probabilities. One that is nearly 1 is held as 1 minus the rest, so that its distance from 1 is kept."""

from collections.abc import Callable, Sequence

from exactbeta.exact import Exact, dot, is_short_rational, negligible, ordered, total


def dominant(masses: list[Exact]) -> int | None:
    """The index of a mass that is all but a negligible share of the whole."""
    if len(masses) == 1 or all(map(is_short_rational, masses)) or any(mass.is_symbolic for mass in masses):
        return None
    top = ordered(range(len(masses)), masses.__getitem__, exactly=False)[-1]
    return top if negligible(total(masses[:top] + masses[top + 1 :]), masses[top]) else None


def normalised(masses: list[Exact]) -> list[Exact]:
    whole = total(masses)
    weights = [mass / whole for mass in masses]
    if (top := dominant(masses)) is not None:
        weights[top] = 1 - total(masses[:top] + masses[top + 1 :]) / whole
    return weights


def share(mass: Exact, whole: Exact, rest: Callable[[], Exact]) -> Exact:
    """mass / whole, where `rest` gives whole - mass with no subtraction."""
    return 1 - rest() / whole if negligible(whole - mass, whole) else mass / whole


def average(values: Sequence[tuple[Exact, Exact]], whole: Exact, top: int | None) -> Exact:
    """Of pairs of mass and value. It is measured from the value of a dominant mass, so that no digits cancel."""
    if top is None:
        return dot(values) / whole
    anchor = values[top][1]
    return anchor + dot((mass, value - anchor) for mass, value in values) / whole
