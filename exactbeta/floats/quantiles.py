"""Quantiles on arrays: find the jump or the interval between two breaks, then solve for the smaller tail there."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from exactbeta.exact import Exact, binary
from exactbeta.floats.arrays import first_reaching, in_blocks
from exactbeta.floats.cdf import FloatMeasure
from exactbeta.floats.conversion import Floats, Indices, each
from exactbeta.lazy import lazy

NEAR = 1e-11  # a float tail is well within this of the true one, relatively
FLAT = 1e-4  # where the log of a tail rises less than this for a unit of logit x, floats do not fix the quantile
GRID = 2000
SMALLEST = 5e-324


class Quantiles:
    """`ppf` of a measure, or `isf` if `upper`. The float nearest to the tail at a break stands for that tail."""

    def __init__(self, floats: FloatMeasure, upper: bool, exact: Callable[[Any], Exact]) -> None:
        self.floats, self.upper, self.exact = floats, upper, exact
        self.sign = -1 if upper else 1  # times this, the tail rises

    def __call__(self, p: Floats) -> Floats:
        return in_blocks(self._block, p, size=2**15)

    def _block(self, p: Floats) -> Floats:
        breaks = self.floats.breaks
        x = np.where(np.isnan(p), p, np.where(p == self.upper, breaks[0], breaks[-1]))
        inner = np.flatnonzero((p > 0) & (p < 1))
        i, at_break = self._locate(p[inner])
        x[inner] = breaks[i]
        for upper in (False, True):
            chosen = ~at_break & ((p[inner] > 0.5) == (upper != self.upper))
            if (places := inner[chosen]).size:
                tails = p[places] if upper == self.upper else 1 - p[places]
                x[places] = self._solve(tails, upper, breaks[i[chosen] - 1], breaks[i[chosen]])
        unsure = inner[np.isnan(x[inner])]
        x[unsure] = each(lambda level: self.exact(binary(level) if level < 1e-290 else level), p[unsure])
        return x

    @lazy
    def _levels(self) -> Floats:
        """The rising tail just before and at each break, in floats."""
        breaks = self.floats.breaks
        at = self.floats.tail(breaks, self.upper)
        points, sums = self.floats.atoms
        # The atom is left out by moving down its list, since taking it away could cancel.
        side = sums.onward if self.upper else sums.before
        slabs = sum(weight * slab.tail(breaks, self.upper) for weight, slab in self.floats.slabs)
        before = side[np.searchsorted(points, breaks, "left")] + slabs
        levels = self.sign * np.column_stack([before, at])
        shared = breaks[1:] == breaks[:-1]
        levels[:-1][shared] = levels[:-1, :1][shared]
        return np.maximum.accumulate(levels.ravel())

    @lazy
    def jumps(self) -> Floats:
        """The p at which the quantile can jump, in increasing order."""
        return np.unique(self.sign * self._levels)

    def _locate(self, p: Floats) -> tuple[Indices, Any]:
        """The first break at which the tail has reached p, and whether the quantile is that break itself."""
        targets, slack, last = self.sign * p, NEAR * p + 1e-320, len(self._levels) - 1

        def level(i: Indices) -> Floats:
            return self.sign * self.floats.levels[self.upper](i)

        lo, hi = (np.clip(np.searchsorted(self._levels, targets + step), 1, last) for step in (-slack, slack))
        i = first_reaching(level, targets, lo, hi)
        at_break = i % 2 == 1
        at_break[i < hi] |= level(i[i < hi]) == targets[i < hi]
        return i // 2, at_break

    @lazy
    def _grid(self) -> Floats:
        """Points between which the tails are smooth, as far as a few thousand points allow."""
        wide = [slab.panels.keys for _, slab in self.floats.slabs if slab.lo < slab.hi]
        edges = np.unique(np.concatenate([[], *wide]))
        if len(edges) < GRID / 2:
            edges = np.concatenate([edges, (edges[1:] + edges[:-1]) / 2])
        return np.unique(np.concatenate([edges[:: len(edges) // GRID + 1], self.floats.breaks, [SMALLEST, 1 - 2**-53]]))

    @lazy
    def _on_grid(self) -> dict[bool, tuple[Floats, Floats]]:
        """For each tail, its rising logarithm at the points of the grid, and the slope of that."""
        return {}

    def _solve(self, tails: Floats, upper: bool, first: Floats, last: Floats) -> Floats:
        """Where a tail takes these values, each between two breaks; NaN where floats cannot tell."""
        sign, grid = -1 if upper else 1, self._grid
        if upper not in self._on_grid:
            logs, slopes = self._residual(upper, grid, np.ones(len(grid)))
            self._on_grid[upper] = np.maximum.accumulate(logs), slopes / (grid * (1 - grid))
        (logs, slopes), targets = self._on_grid[upper], sign * np.log(tails)
        i = np.clip(np.searchsorted(logs, targets), 1, len(grid) - 1)
        lo, hi = np.clip(grid[i - 1], first, last), np.clip(grid[i], first, last)
        guess = _hermite(targets, lo, hi, (logs[i - 1], logs[i]), (slopes[i - 1], slopes[i]))
        x = _newton(partial(self._residual, upper), tails, guess, lo, hi)
        x[tails < 1e-300] = np.nan
        return np.where(x == SMALLEST, 0, x)

    def _residual(self, upper: bool, x: Floats, tails: Floats) -> tuple[Floats, Floats]:
        """The logarithm of the tail over its target, made to rise, and its slope against logit x."""
        values = self.floats.tail(x, upper)
        slopes = np.exp(self.floats.logpdf(x) + np.log(x * (1 - x)) - np.log(values))
        return np.log(values / tails) * (-1 if upper else 1), slopes


def _hermite(
    level: Floats, lo: Floats, hi: Floats, levels: tuple[Floats, Floats], slopes: tuple[Floats, Floats]
) -> Floats:
    """A guess at where a function takes a level, from its values and slopes at lo and hi."""
    rise, width = levels[1] - levels[0], hi - lo
    t = (level - levels[0]) / rise
    first, second = (np.clip(rise / slope / width, 0, 3) - 1 for slope in slopes)
    guess = lo + width * t * (1 + (1 - t) * ((1 - t) * first - t * second))
    # Next to the start of the support the logarithm is infinite, and the tail itself is nearly straight.
    straight = np.where(
        np.isinf(levels[0]), lo + width * np.exp(level - levels[1]), hi - width * np.exp(levels[0] - level)
    )
    return np.where(np.isinf(rise), straight, guess)


def _halfway(lo: Floats, hi: Floats) -> Floats:
    """The middle float between two, by count, so that 64 halvings reach any float."""
    return ((lo.view(np.int64) + hi.view(np.int64)) // 2).view(np.float64)


def _newton(
    residual: Callable[[Floats, Floats], tuple[Floats, Floats]], targets: Floats, x: Floats, lo: Floats, hi: Floats
) -> Floats:
    """Newton's method in logit x, kept inside a bracket. It gives NaN where the residual is too flat to trust."""
    roots = np.full(len(x), np.nan)
    places: Indices = np.arange(len(x))
    x = np.where((x > lo) & (x < hi), x, _halfway(lo, hi))
    for turn in range(200):
        x = np.clip(x, SMALLEST, 1 - 2**-53)
        errors, slopes = residual(x, targets)
        lo, hi = np.where(errors < 0, np.maximum(x, lo), lo), np.where(errors < 0, hi, np.minimum(x, hi))
        growth = np.expm1(-errors / slopes)
        better = x + x * (1 - x) * growth / (1 + x * growth)
        converged = (np.abs(errors) < 1e-8) & (np.abs(growth) < 1e-8) | (better == x) & (np.abs(errors) < 1e-3)
        done = converged | (hi <= np.nextafter(lo, 2))
        found = np.where(converged, np.clip(better, lo, hi), hi)
        found[(np.abs(errors) < NEAR) & ~(slopes > FLAT)] = np.nan
        done |= np.isnan(found)
        roots[places[done]] = found[done]
        if done.all():
            break
        if done.any():
            left = np.flatnonzero(~done)
            places, targets, better, lo, hi = places[left], targets[left], better[left], lo[left], hi[left]
        trusted = (better > lo) & (better < hi) & (turn < 8 or turn % 2 == 0)
        x = np.where(trusted, better, _halfway(lo, hi))
    return roots
