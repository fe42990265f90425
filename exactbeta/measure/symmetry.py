"""A measure and its mirror image take their answers from one of the two, so that those are proved equal."""

from contextlib import suppress

from exactbeta.errors import Undecided
from exactbeta.exact import HALF, fingerprint, rough, same
from exactbeta.measure.mixture import M, Mixture, once_each


@once_each
def is_symmetric(measure: Mixture) -> bool:
    """Whether the form shows that θ and 1 - θ have the same distribution."""
    if measure.single is not None:
        return same(measure.single, measure.single.mirrored())
    if measure.grid and measure.mean != HALF:
        return False
    with suppress(Undecided):
        for weight, piece in measure.merged.values():
            image = measure.merged.get(fingerprint(piece.mirrored()))
            if image is None or not (same(weight, image[0]) or weight == image[0]):
                return False
        return True
    return False


@once_each
def leans_high(measure: Mixture) -> bool:
    """Whether answers are taken from the mirror image."""
    if measure.beta:
        return rough(measure.beta.a - measure.beta.b) > 0
    return not is_symmetric(measure) and rough(measure.mean - HALF) > 0


def upright(measure: M) -> M:
    """The measure or its mirror image, for answers that are the same for both. Fractions need no such choice."""
    is_rational = not measure.slabs or measure.beta
    if is_rational or measure.symbols or not leans_high(measure) or leans_high(measure.mirrored):
        return measure
    return measure.mirrored
