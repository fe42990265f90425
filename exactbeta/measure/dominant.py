"""Masses as probabilities. One that is nearly 1 is held as 1 minus the rest, so that its distance from 1 is kept."""

from collections.abc import Callable, Sequence

from exactbeta.exact import ONE, ZERO, Exact, dot, is_short_rational, negligible, ordered, total
from exactbeta.measure.mixture import Mixture, once_each


def _dominant(masses: list[Exact]) -> int | None:
    """The index of a mass that is all but a negligible share of the whole."""
    if len(masses) == 1 or all(map(is_short_rational, masses)) or any(mass.is_symbolic for mass in masses):
        return None
    top = ordered(range(len(masses)), masses.__getitem__, exactly=False)[-1]
    return top if negligible(total(masses[:top] + masses[top + 1 :]), masses[top]) else None


def normalised(masses: list[Exact]) -> list[Exact]:
    whole = total(masses)
    weights = [mass / whole for mass in masses]
    if (top := _dominant(masses)) is not None:
        weights[top] = 1 - total(masses[:top] + masses[top + 1 :]) / whole
    return weights


def share(mixture: Mixture, mass: Exact, rest: Callable[[], Exact]) -> Exact:
    """The probability of an event of this mass, where `rest` gives the other mass with no subtraction."""
    whole = mixture.norm
    if mixture.beta:  # its own tails keep their distance from 1 already
        return mass / whole
    return 1 - rest() / whole if negligible(whole - mass, whole) else mass / whole


@once_each
def _dominant_part(mixture: Mixture) -> int | None:
    return _dominant([mass for mass, _ in mixture.live])


def average(mixture: Mixture, values: Sequence[Exact]) -> Exact:
    """Of a value for each live part. It is measured from that of a dominant part, so that no digits cancel."""
    if len(values) == 1:
        return values[0]
    terms = [(mass, value) for (mass, _), value in zip(mixture.live, values, strict=True)]
    if (top := _dominant_part(mixture)) is None:
        return dot(terms) / mixture.norm
    return values[top] + dot((mass, value - values[top]) for mass, value in terms) / mixture.norm


def centre(mixture: Mixture) -> Exact:
    """A point about which a second moment does not cancel: the mean of a dominant part, or else 0."""
    top = _dominant_part(mixture)
    return ZERO if top is None else mixture.live[top][1].moment(ONE)
