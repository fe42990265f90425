"""Many integrals over the whole line at once, by the trapezoidal rule in t, where u = sinh t (Takahasi and Mori)."""

import math
from collections.abc import Callable

import numpy as np

from exactbeta.floats.conversion import Floats, Indices

FIRST_STEP, HALVINGS = 0.25, 10
UNSEEN = 1e-270  # an error that is allowed in any integral


def integrals(integrand: Callable[[Indices, Floats], Floats], count: int, reach: float, tolerance: float) -> Floats:
    """∫ integrand(i, u) du for each i below the count, where the integrand is not negative.

    Steps are halved, except between two negligible terms, until two sums agree. An integral is NaN if they never do,
    or if its terms still matter at |u| = reach.
    """

    def terms_at(owners: Indices, t: Floats) -> Floats:
        return integrand(owners, np.sinh(t)) * np.cosh(t)

    step, last = FIRST_STEP, math.ceil(math.asinh(reach) / FIRST_STEP)
    owners, t = np.meshgrid(np.arange(count), step * np.arange(-last, last + 1), indexing="ij")
    terms = terms_at(owners.ravel(), t.ravel()).reshape(t.shape)
    sums, beyond = step * terms.sum(axis=1), terms[:, 0] + terms[:, -1]
    owners, t, left, right = (array.ravel() for array in (owners[:, 1:], t[:, :-1], terms[:, :-1], terms[:, 1:]))
    settled = ~np.isfinite(sums)
    for _ in range(HALVINGS):
        matters = (left + right > 1e-8 * tolerance * sums[owners]) & ~settled[owners]
        owners, t, left, right = (array[matters] for array in (owners, t, left, right))
        step /= 2
        middle = terms_at(owners, t + step)
        change = np.where(settled, 0, step * np.bincount(owners, middle, count) - sums / 2)
        sums += change
        settled |= np.abs(change) <= tolerance * sums + UNSEEN
        if settled.all():
            break
        owners, t = np.concatenate([owners, owners]), np.concatenate([t, t + step])
        left, right = np.concatenate([left, middle]), np.concatenate([middle, right])
    return np.where(settled & np.isfinite(sums) & (beyond <= tolerance * sums + UNSEEN), sums, np.nan)
