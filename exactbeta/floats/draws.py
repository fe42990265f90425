"""Random draws from a distribution."""

import math
import reprlib
from collections.abc import Callable
from functools import partial
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np
from numpy.random import Generator

from exactbeta.errors import InvalidInput, NoClosedForm, TooLarge
from exactbeta.exact import ONE, binary, read_count
from exactbeta.floats.arrays import BLOCK, exp
from exactbeta.floats.conversion import Floats, each
from exactbeta.floats.density import fits
from exactbeta.floats.pieces import with_shapes
from exactbeta.floats.quadrature import FloatSlab, subdivided, widths
from exactbeta.measure import Measure, Piece, Slab, quantile

Sampler = Callable[[Generator, int], Floats]
NUMPY_SHAPES = 1e-100, 1e10  # past these, rounding bends the acceptance tests inside Generator.beta
_mixtures: "WeakKeyDictionary[Measure, _Mixture]" = WeakKeyDictionary()


def draw(measure: Measure, size: Any, rng: Any) -> Any:
    """Independent draws: a float if `size` is None, and otherwise an array of that shape.

    >>> from exactbeta import beta
    >>> draws = draw(beta(1000, 1000).truncate(0.9, 1).measure, (2, 3), 7)
    >>> draws.shape, bool(draws.min() >= 0.9)
    ((2, 3), True)
    """
    shape, generator = _shape(size), read_generator(rng)
    mixture = _mixtures.get(measure) or _mixtures.setdefault(measure, _Mixture(measure))
    try:
        with np.errstate(all="ignore"):
            draws = mixture(generator, math.prod(shape))
    except MemoryError:
        raise TooLarge(f"size={size} needs more memory than there is; draw in batches") from None
    return float(draws[0]) if size is None else draws.reshape(shape)


def _shape(size: Any) -> tuple[int, ...]:
    lengths = () if size is None else size if isinstance(size, tuple | list) or np.ndim(size) == 1 else (size,)
    shape = tuple(read_count(length, "size") for length in lengths)
    if math.prod(filter(None, shape)) > 10**18 or len(shape) > 64:
        raise TooLarge(f"size={reprlib.repr(size)} is more than an array can hold; draw in batches")
    return shape


def read_generator(rng: Any) -> Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InvalidInput(
            f"rng={reprlib.repr(rng)} is not a seed; give a whole number from 0 up, or a numpy.random.Generator"
        ) from None


def _counts(generator: Generator, n: int, masses: Floats) -> Any:
    """How many of n draws fall to each mass. NumPy gives the last one what rounding leaves, so that is the largest."""
    shift = len(masses) - 1 - int(masses.argmax())
    return np.roll(generator.multinomial(n, np.roll(masses, shift) / masses.sum()), -shift)


class _Mixture:
    """Share the draws out among the pieces, draw from each, and shuffle."""

    def __init__(self, measure: Measure) -> None:
        if measure.symbols:
            names = ", ".join(sorted(map(str, measure.symbols)))
            raise NoClosedForm(
                f"rvs needs numbers, and the distribution is a formula in {names}; build it with numbers"
            )
        self.pieces = [piece for _, piece in measure.live]
        self.weights = np.array([float(mass / measure.norm) for mass, _ in measure.live])
        self.samplers: dict[int, Sampler] = {}

    def __call__(self, generator: Generator, n: int) -> Floats:
        if len(self.pieces) == 1:
            return self._sampler(0)(generator, n)
        draws, counts, start = np.empty(n), _counts(generator, n, self.weights), 0
        for i in np.flatnonzero(counts).tolist():
            draws[start : start + counts[i]] = self._sampler(i)(generator, counts[i])
            start += counts[i]
        generator.shuffle(draws)
        return draws

    def _sampler(self, i: int) -> Sampler:
        return self.samplers.get(i) or self.samplers.setdefault(i, _sampler(self.pieces[i]))


def _sampler(piece: Piece) -> Sampler:
    if closed := with_shapes(piece, *NUMPY_SHAPES):
        return closed.draw
    slab = FloatSlab(cast(Slab, piece))
    if slab.lo == slab.hi:
        return lambda generator, n: np.full(n, slab.lo)
    if slab.a == slab.b == 1 and slab.exact.q == (1,):
        return lambda generator, n: np.minimum(generator.uniform(slab.lo, slab.hi, n), slab.hi)
    return _Rejection(slab) if fits(slab.exact) else partial(_by_quantiles, Measure([(ONE, piece)]))


def _by_quantiles(measure: Measure, generator: Generator, n: int) -> Floats:
    return each(lambda p: quantile(measure, binary(p)), generator.random(n))


class _Rejection:
    """Propose from steps that lie just above the density. Where it is a pure power, at 0 and 1, invert instead."""

    def __init__(self, slab: FloatSlab) -> None:
        self.slab, panels = slab, slab.panels
        plain = ~np.logical_or(*slab.pure_powers(panels.x[:-1], panels.rest[:-1]))
        x, rest = subdivided(panels.x, panels.rest, np.where(plain & (panels.sums.values > 1e-4), 32, 1))
        self.x, self.rest, self.width, self.ceiling = x[:-1], rest[:-1], widths(x, rest), slab.ceilings(x, rest)
        self.low, high = slab.pure_powers(self.x, self.rest)
        self.pure = self.low | high
        self.masses = exp(self.ceiling + np.log(self.width))
        self.masses[self.pure] = slab.integral(self.x[self.pure], self.rest[self.pure], self.width[self.pure])

    def __call__(self, generator: Generator, n: int) -> Floats:
        draws, filled = np.empty(n), 0
        while filled < n:
            accepted = self._batch(generator, min(BLOCK, int((n - filled) * self.masses.sum()) + 8))[: n - filled]
            draws[filled : filled + len(accepted)] = accepted
            filled += len(accepted)
        return np.clip(draws, self.slab.lo, self.slab.hi, out=draws)

    def _batch(self, generator: Generator, n: int) -> Floats:
        step = np.repeat(np.arange(len(self.masses)), _counts(generator, n, self.masses))
        x, along = self.x[step], generator.random(n)
        rest = self.rest[step] + along * self.width[step]
        kept = self.pure[step] | (np.log(generator.random(n)) < self.slab.curve.log(x, rest) - self.ceiling[step])
        draws = x + rest
        if (low := self.low[step]).any():
            start, width, a = x[low], self.width[step[low]], self.slab.a
            share = np.expm1(-a * np.log1p(width / start))
            draws[low] = (start + width) * np.exp(np.log1p(along[low] * share) / a)
        draws = draws[kept]
        generator.shuffle(draws)
        return draws
