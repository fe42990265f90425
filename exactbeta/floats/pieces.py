"""The pieces that have closed forms, an atom and a beta, in floats. In a sweep, their parameters are arrays.

An answer is NaN where floats are not to be trusted. Any other slab goes to quadrature, as a `FloatSlab`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from exactbeta.exact import Exact, is_near
from exactbeta.floats.arrays import UNDERFLOW, exp, in_blocks
from exactbeta.floats.conversion import Floats
from exactbeta.floats.logs import log_binomial_term, log_front, log_powers, reach
from exactbeta.floats.update import float_update
from exactbeta.measure import Atom, Piece

Evaluate = Callable[[Exact], Any]
HELD_SHAPES = 1e-100, 1e100  # products of a few of these stay within the range of floats
FLOAT_SHAPES = 1e6  # past this, rounding a shape or its product with θ would cost more than three digits
SCIPY_SHAPES = 1e-3, 1e6  # the range in which the tails of scipy.special are within 1e-10


def within(values: Any, least: float, most: float) -> Any:
    return np.where((values >= least) & (values <= most), values, np.nan)


class FloatAtom(NamedTuple):
    x: Any
    y: Any  # 1 - x, with its own digits

    @property
    def shapes(self) -> tuple[Any, ...]:
        return ()

    def checked(self) -> "FloatAtom":
        """The piece with NaN for a parameter that is out of range."""
        return FloatAtom(within(self.x, 0, 1), within(self.y, 0, 1))

    def log_evidence(self, m: Any, n: Any, counted: bool = False) -> Any:
        if counted:
            return log_binomial_term(m, n, self.x, self.y, n * self.x - m * self.y)
        return log_powers(self.x, m, n, self.y)

    def tilted(self, m: Any, n: Any) -> "FloatAtom":
        return self

    def mean(self) -> Any:
        return self.x

    def var(self) -> Any:
        return 0.0

    def logpdf(self, x: Floats) -> Floats:
        return np.where(np.isnan(x), x, -np.inf)

    def tail(self, x: Floats, upper: bool) -> Any:
        is_unsure = np.isnan(x) | (is_near(x, self.x) & (x != self.x))
        return np.where(is_unsure, np.nan, (x < self.x) == upper)

    def quantile(self, p: Floats, upper: bool) -> Floats:
        return p * np.nan

    def count_pmf(self, k: Floats, n: int, mean: float, rest: float) -> Floats:
        """The chance of k heads in n flips, where mean + rest are expected."""
        values = np.zeros(len(k))
        near = np.abs(k - mean) < reach(n, self.x, self.y, -UNDERFLOW)
        log_count = float_update().log_count_at_point
        values[near] = in_blocks(lambda k: exp(log_count(k, n - k, self.x, self.y, (mean - k) + rest)), k[near])
        return values

    def draw(self, generator: Generator, n: int) -> Floats:
        return np.full(n, self.x)


class FloatBeta(NamedTuple):
    a: Any
    b: Any

    @property
    def shapes(self) -> tuple[Any, ...]:
        return self

    def checked(self) -> "FloatBeta":
        return FloatBeta(within(self.a, *HELD_SHAPES), within(self.b, *HELD_SHAPES))

    def log_evidence(self, m: Any, n: Any, counted: bool = False) -> Any:
        """If `counted`, times C(m + n, m): the large terms that all pieces share are then left out."""
        return float_update().log_evidence(self.a, self.b, m, n, self.a * n - self.b * m if counted else None)

    def tilted(self, m: Any, n: Any) -> "FloatBeta":
        return FloatBeta(*float_update().shapes(self.a, self.b, m, n))

    def mean(self) -> Any:
        return self.a / (self.a + self.b)

    def var(self) -> Any:
        return self.mean() * (self.b / (self.a + self.b)) / (self.a + self.b + 1)

    def _log_front(self, x: Floats) -> Floats:
        return log_front(self.a, self.b, x, 1 - x, self.b * x - self.a * (1 - x))

    def logpdf(self, x: Floats) -> Floats:
        a, b = self
        logs = np.where((x < 0) | (x > 1), -np.inf, self._log_front(x) - np.log(x) - np.log1p(-x))
        for end, own, other in ((0, a, b), (1, b, a)):
            logs = np.where(x == end, np.where(own == 1, np.log(other), (1 - own) * np.inf), logs)
        return np.where((np.minimum(a, b) <= FLOAT_SHAPES) & ~((x > 0) & (x < 1e-200)), logs, np.nan)

    def tail(self, x: Floats, upper: bool) -> Any:
        from scipy import special

        a, b = (within(shape, *SCIPY_SHAPES) for shape in self)
        x = np.clip(x, 0, 1)
        values = special.betaincc(a, b, x) if upper else special.betainc(a, b, x)
        # SciPy's powers underflow before its result does.
        if (tiny := values < 1e-200).any():
            values = np.where(tiny & (self._log_front(x) > UNDERFLOW), np.nan, values)
        # It takes Jeffreys' tails as an arcsine, which loses digits near 1.
        rounded = (a == 0.5) & (b == 0.5) & (values > 0.999)
        return np.where((x > 0) & (x < 1) & ((x < 1e-200) | rounded), np.nan, values)

    def quantile(self, p: Floats, upper: bool) -> Floats:
        """SciPy's quantile, where its own tail confirms it."""
        from scipy import special

        a, b = (within(shape, *SCIPY_SHAPES) for shape in self)
        small, above = np.minimum(p, 1 - p), (p > 0.5) != upper
        x = (special.betainccinv if upper else special.betaincinv)(a, b, np.where(small < 1e-30, np.nan, p))
        tails = special.betainc(np.where(above, b, a), np.where(above, a, b), np.where(above, 1 - x, x))
        # This needs only a few digits.
        level = a * np.log(x) + b * np.log1p(-x) - special.betaln(a, b)
        slope = np.exp(level) / (x * (1 - x))
        # The last term makes up for the rounding of 1 - x in the upper tail.
        shift = (tails - small) / slope + above * ((1 - (1 - x)) - x)
        confirmed = (np.abs(shift) + 1e-15 * small / slope < 1e-12 * x) & (np.abs(tails / small - 1) < 1e-3)
        x = np.where(confirmed & (x > 1e-200), x, np.nan)
        return np.where(small == 0, (p != upper) + 0 * (a + b), x)

    def count_pmf(self, k: Floats, n: int, mean: float, rest: float) -> Floats:
        a, b = self
        log_count = float_update().log_count_under_beta
        return in_blocks(lambda k: exp(log_count(a, b, k, n - k, (a + b) * ((mean - k) + rest))), k)

    def draw(self, generator: Generator, n: int) -> Floats:
        return generator.beta(self.a, self.b, n)


FloatPiece = FloatAtom | FloatBeta


def in_floats(piece: Piece, evaluate: Evaluate = float) -> FloatPiece | None:
    """The piece with its parameters evaluated; None for a slab that is not a beta."""
    if isinstance(piece, Atom):
        return FloatAtom(evaluate(piece.x), evaluate(1 - piece.x))
    return FloatBeta(evaluate(piece.a), evaluate(piece.b)) if piece.is_beta else None


def with_shapes(piece: Piece, least: float, most: float) -> FloatPiece | None:
    """A numeric piece in floats, where it has a closed form and no shape outside this range."""
    converted = in_floats(piece)
    return converted if converted and all(least <= shape <= most for shape in converted.shapes) else None
