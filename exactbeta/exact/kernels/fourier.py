"""The CDF of a contrast of two peaked betas as a Fourier series, with a proved error (Davies, 1973).

Let Z be the difference of the arms' links, φ its characteristic function, and s_k = (k + 1/2) 2π/L. The series
1/2 - Σ Im(φ(s_k) e^(-i s_k t)) / (π (k + 1/2)) is the mean of a square wave in Z - t. That wave is the indicator of
Z < t wherever |Z - t| < L, so the series is P(Z < t) to within P(|Z - t| ≥ L).
"""

from collections.abc import Callable, Hashable
from typing import Any

from flint import acb, acb_poly, arb

from exactbeta.exact.graph import Interned, fingerprint, precision
from exactbeta.exact.inspection import ball, is_infinite, rough
from exactbeta.exact.kernels.roots import Inverse
from exactbeta.exact.number import Exact
from exactbeta.exact.special import UnitPoint, log_beta, logistic, tails
from exactbeta.lazy import lazy

WORKING_BITS, ERROR = 320, arb((1, -92))
FOURIER_SHAPES = 2, 10**15  # below these the series is too long, and above them the working precision too short
MOST_TERMS, MOST_MOMENTS = 400, 1000


class Spectrum:
    """link(X), for X ~ beta(a, b). A subclass gives the link."""

    def __init__(self, a: arb, b: arb) -> None:
        self.a, self.b = a, b

    def link(self, point: UnitPoint) -> arb:
        raise NotImplementedError

    def at(self, s: arb) -> acb:
        """φ(s)."""
        raise NotImplementedError

    def envelope(self, s: arb) -> arb:
        """A number c with |φ(r)| ≤ c s / r for every r ≥ s.

        A logarithm's |φ(r)| is 1/|a + ir| times a function that falls, by the product in DLMF 5.8.3, since b ≥ 1.
        """
        return abs(self.at(s)) * abs(acb(self.a, s)) / s

    def values(self, frequencies: list[arb]) -> list[acb]:
        return [self.at(s) for s in frequencies]

    def end(self, upper: bool) -> tuple[arb, arb]:
        """A link far out in one tail, and the chance of passing it."""
        centre, step = (self.a / self.b).log(), (1 / self.a + 1 / self.b).sqrt()
        for deviations in range(12, 64, 2):
            point = logistic((centre + (1 if upper else -1) * deviations * step).mid())
            with precision(96):
                chance = tails(self.a, self.b, point)[upper]
            if chance < ERROR:
                break
        return self.link(point), chance


class LogSpectrum(Spectrum):
    def link(self, point: UnitPoint) -> arb:
        return point.x.log()

    @lazy
    def _level(self) -> arb:
        return self.a.lgamma() - (self.a + self.b).lgamma()

    def at(self, s: arb) -> acb:
        return (acb(self.a, s).lgamma() - acb(self.a + self.b, s).lgamma() - self._level).exp()


class LogitSpectrum(Spectrum):
    def link(self, point: UnitPoint) -> arb:
        return (point.x / point.y).log()

    @lazy
    def _level(self) -> arb:
        return self.a.lgamma() + self.b.lgamma()

    def at(self, s: arb) -> acb:
        return (acb(self.a, s).lgamma() + acb(self.b, -s).lgamma() - self._level).exp()


class PlainSpectrum(Spectrum):
    def link(self, point: UnitPoint) -> arb:
        return point.x

    def envelope(self, s: arb) -> arb:
        """By parts m times, |φ(s)| ≤ ∫|f^(m)| / s^m. Rodrigues' formula and Cauchy-Schwarz bound that integral."""
        a, b, n = self.a, self.b, self.a + self.b
        best = 1 / float(n**3 / (s * s * a * b) + 1 / (a.min(b) - 1))  # any m below both shapes gives a bound
        m = max(1, int(best))
        log_square = arb(m + 1).lgamma() + (n - 1).lgamma() - (n - m - 1).lgamma()
        return ((log_square + log_beta(a - m, b - m) - log_beta(a, b)) / 2).exp() / s**m

    def values(self, frequencies: list[arb]) -> list[acb]:
        """Taylor's series about the mean. What is left out is at most the next term of even order."""
        n, top = self.a + self.b, frequencies[-1]
        mean, rest = self.a / n, self.b / n
        skew, spread = (rest - mean) * top, mean * rest * top * top
        terms = [arb(1), arb(0)]  # the central moments, times top^k / k!
        for k in range(1, MOST_MOMENTS):
            terms.append((k * skew * terms[k] + spread * terms[k - 1]) / ((n + k) * (k + 1)))
            if k % 2 and terms[-1] < ERROR:
                break
        if not terms[-1] < ERROR:
            return [acb(arb.nan())] * len(frequencies)
        error = arb(0, terms.pop().abs_upper())
        series = acb_poly(terms)
        return [(series(acb(0, s / top)) + acb(error, error)) * acb(0, s * mean).exp() for s in frequencies]


SPECTRA = {"difference": PlainSpectrum, "ratio": LogSpectrum, "odds_ratio": LogitSpectrum}


class FourierSeries(Interned):
    """For arms beta(a, b) and beta(c, d), with every shape within `FOURIER_SHAPES`."""

    def __init__(self, kind: str, a: Exact, b: Exact, c: Exact, d: Exact) -> None:
        with precision(WORKING_BITS):
            x, y = SPECTRA[kind](ball(a), ball(b)), SPECTRA[kind](ball(c), ball(d))
            ends, chances = zip(*(arm.end(upper) for arm in (x, y) for upper in (False, True)), strict=True)
            self.lo, self.hi = (ends[0] - ends[3]).lower(), (ends[1] - ends[2]).upper()
            self.step = 2 * arb.pi() / (self.hi - self.lo)
            count, rest = self._length(x, y)
            frequencies = [(k + 0.5) * self.step for k in range(count)]
            pairs = enumerate(zip(x.values(frequencies), y.values(frequencies), strict=True))
            self.series = acb_poly([first * second.conjugate() / (k + 0.5) for k, (first, second) in pairs])
            self.error = arb(0, sum(chances, rest).abs_upper())
            self.is_sharp = bool(self.error.rad() < 8 * ERROR and self.series(1).is_finite())

    def _length(self, x: Spectrum, y: Spectrum) -> tuple[int, arb]:
        """How many terms to take, and a bound on the rest, since (n + 1/2) Σ (k + 1/2)^-2 from n on is under π."""
        count = 32
        while True:
            s = (count + 0.5) * self.step
            rest = x.envelope(s) * y.envelope(s)
            if rest < ERROR:
                return count, rest
            if count > MOST_TERMS:
                return 1, arb(1)
            count += count // 8

    def cdf(self, t: arb) -> arb:
        """Call this at the working precision. Outside the bulk it says nothing."""
        if not self.lo < t < self.hi:
            return arb(0.5, 0.5)
        turn = acb(0, -t * self.step / 2).exp()
        return 0.5 - (self.series(turn * turn) * turn).imag / arb.pi() + self.error


class ContrastSeries(Interned):
    """A contrast's CDF. Swapping the arms only changes the sign of Z, so both orders share one series."""

    def __init__(self, kind: str, a: Exact, b: Exact, c: Exact, d: Exact) -> None:
        self.is_logarithmic = kind != "difference"
        self.is_swapped = (rough(a), rough(b)) > (rough(c), rough(d))
        self.shared = FourierSeries(kind, c, d, a, b) if self.is_swapped else FourierSeries(kind, a, b, c, d)
        self.is_sharp = self.shared.is_sharp

    def cdf(self, z: arb) -> arb:
        t = z.log() if self.is_logarithmic else z
        return 1 - self.shared.cdf(-t) if self.is_swapped else self.shared.cdf(t)


class FourierInverse(Inverse):
    """An inverse of a contrast's tail. Its series settles most signs, far more quickly than an integral does."""

    def __init__(
        self, f: Callable[[Exact], Exact], direction: int, target: Exact, lo: Exact, hi: Exact, series: ContrastSeries
    ) -> None:
        super().__init__(f, direction, target, lo, hi)
        self.series = series

    @staticmethod
    def key(data: Any) -> Hashable:
        return fingerprint(data[:5])  # the series follows from these

    def rising(self, u: arb) -> arb:
        with precision(WORKING_BITS):
            way = logistic(u).x
            z = ball(self.lo) + (u.exp() if is_infinite(self.hi) else ball(self.hi - self.lo) * way)
            below = self.series.cdf(z)
            tail = below if self.direction > 0 else 1 - below
            value = self.direction * (tail / ball(self.target)).log()
        return value if value > 0 or value < 0 else super().rising(u)
