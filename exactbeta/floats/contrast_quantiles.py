"""Quantiles of a contrast in floats, by Newton's method on the normal score of its tail, which is nearly straight."""

import numpy as np

from exactbeta.floats.contrasts import FloatContrast
from exactbeta.floats.conversion import Floats

STENCIL = np.array([[-1e-5], [0], [1e-5]])  # in standard deviations
STEPS = 24


def contrast_quantiles(contrast: FloatContrast, bulk: tuple[float, float], upper: bool, p: Floats) -> Floats:
    """`ppf`, or `isf` if upper; NaN at a jump, a kink or a plateau. `bulk` is the links' rough centre and spread."""
    shifts = np.full(len(p), np.nan)
    for side in (False, True):
        tails = p if side == upper else 1 - p
        chosen = ((p <= 0.5) == (side == upper)) & (tails > 1e-250)
        shifts[chosen] = _solve(contrast, *bulk, side, tails[chosen])
    return np.exp(shifts) if contrast.link.is_logarithmic else shifts


def _solve(contrast: FloatContrast, centre: float, spread: float, upper: bool, tails: Floats) -> Floats:
    from scipy.special import ndtri

    sign, roots, places = -1 if upper else 1, np.full(len(tails), np.nan), np.arange(len(tails))
    targets = sign * ndtri(tails)
    t, lo, hi = centre + spread * targets, np.full(len(tails), -np.inf), np.full(len(tails), np.inf)
    for turn in range(STEPS):
        if not len(places):
            break
        scores = sign * ndtri(contrast.at_shifts(upper, (t + spread * STENCIL).ravel()))
        before, error, after = scores.reshape(3, -1) - targets[places]
        slope = (after - before) / (2 * STENCIL[2])
        better = t - spread * error / slope
        is_straight = (np.abs(before - 2 * error + after) < 1e-3 * (after - before)) & (slope > 1e-2)
        is_close = np.abs(error) < 1e-8
        roots[places] = np.where(is_close & is_straight, better, np.nan)
        lo, hi = np.where(error < 0, t, lo), np.where(error < 0, hi, t)
        reach = spread * 2**turn
        halfway = (np.maximum(lo, t - 2 * reach) + np.minimum(hi, t + 2 * reach)) / 2
        t = np.where((lo < better) & (better < hi) & (np.abs(better - t) < 4 * reach), better, halfway)
        left = ~is_close & ~np.isnan(error)
        places, t, lo, hi = places[left], t[left], lo[left], hi[left]
    return roots
