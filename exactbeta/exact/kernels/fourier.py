"""The CDF of a contrast of two peaked betas as a Fourier series, with a proved error (Davies, 1973).

Let Z be the difference of the arms' links, φ its characteristic function, and s_k = (k + 1/2) 2π/L. The series
1/2 - Σ Im(φ(s_k) e^(-i s_k t)) / (π (k + 1/2)) is the mean of a square wave in Z - t. That wave is the indicator of
Z < t wherever |Z - t| < L, so the series is P(Z < t) to within P(|Z - t| ≥ L).
"""

from bisect import bisect_left

from flint import acb, acb_poly, arb

from exactbeta.exact.graph import Interned, precision
from exactbeta.exact.inspection import ball, rough
from exactbeta.exact.kernels.guided import GUIDE_BITS
from exactbeta.exact.number import Exact
from exactbeta.exact.special import UnitPoint, log_beta, logistic, tails
from exactbeta.lazy import lazy

ERROR = arb((1, -92))
FOURIER_SHAPES = 2, 10**15  # below these the series is too long, and above them the working precision too short
LENGTHS = [round(32 * 1.125**k) for k in range(31)]  # up to about 1,100 terms
MOST_MOMENTS, MOST_POWERS = 1200, 400
SKEWED_BITS = 192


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
        if self.a > self.b:
            mirrored = PlainSpectrum(self.b, self.a).values(frequencies)
            return [value.conjugate() * acb(0, s).exp() for s, value in zip(frequencies, mirrored, strict=True)]
        with precision(SKEWED_BITS):
            skewed = self._about_zero(frequencies)
        return skewed or self._about_mean(frequencies)

    def _about_zero(self, frequencies: list[arb]) -> list[acb] | None:
        """Watson's lemma, for a beta that is close to a gamma distribution; None where it is not close enough.

        With r = b - 1, the kernel is x^(a-1) e^(-rx) g(x), and each power of x in g gives a power of r - is.
        """
        a, r, log_b = self.a, self.b - 1, log_beta(self.a, self.b)
        errors = ((count, (self._log_remainder(count) - log_b).exp()) for count in LENGTHS if count < MOST_POWERS)
        count, error = next(((count, error) for count, error in errors if error < ERROR), (0, ERROR))
        if not count:
            return None
        terms = [(a.lgamma() - a * r.log() - log_b).exp(), arb(0)]
        for k in range(1, count - 1):  # (1 - x) g' = -r x g
            terms.append((k * terms[k] - (a + k - 1) * terms[k - 1]) * (a + k) / (r * (k + 1)))
        series, rest = acb_poly(terms), arb(0, error.abs_upper())
        return [series(w) * w**a + acb(rest, rest) for w in (r / acb(r, -s) for s in frequencies)]

    def _log_remainder(self, count: int) -> arb:
        """g is within [0, 1] for x > 0, and at most M on a complex circle of radius R < 1.

        So by Cauchy's estimate it is within 4 (n + 1) M (x/R)^n of its first n terms, on either side of (1 - 1/n) R.
        """
        a, r = self.a, self.b - 1
        radius = 2 / (1 + (1 + 4 * r / count).sqrt())  # the best one
        log_factor = arb(4 * count + 4).log() - r * ((-radius).log1p() + radius) - count * radius.log()
        return log_factor + (a + count).lgamma() - (a + count) * r.log()

    def _about_mean(self, frequencies: list[arb]) -> list[acb]:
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
        with precision(GUIDE_BITS):
            x, y = SPECTRA[kind](ball(a), ball(b)), SPECTRA[kind](ball(c), ball(d))
            ends, chances = zip(*(arm.end(upper) for arm in (x, y) for upper in (False, True)), strict=True)
            self.lo, self.hi = (ends[0] - ends[3]).lower(), (ends[1] - ends[2]).upper()
            self.step = 2 * arb.pi() / (self.hi - self.lo)
            count, rest = self._length(x, y)
            frequencies = [(k + 0.5) * self.step for k in range(count)]
            pairs = enumerate(zip(x.values(frequencies), y.values(frequencies), strict=True))
            terms = [first * second.conjugate() / (k + 0.5) for k, (first, second) in pairs]
            # Horner's rule on complex balls would widen the k-th term's radius by 2^(k/2), so the radii are added here.
            self.series = acb_poly([term.mid() for term in terms])
            self.error = arb(0, sum((*chances, *(term.rad() for term in terms)), rest).abs_upper())
            self.is_sharp = bool(self.error.rad() < 64 * ERROR and self.series(1).is_finite())

    def _length(self, x: Spectrum, y: Spectrum) -> tuple[int, arb]:
        """How many terms to take, and a bound on the rest, since (n + 1/2) Σ (k + 1/2)^-2 from n on is under π."""

        def rest(count: int) -> arb:
            s = (count + 0.5) * self.step
            return x.envelope(s) * y.envelope(s)

        place = bisect_left(LENGTHS, True, key=lambda count: rest(count) < ERROR)
        return (LENGTHS[place], rest(LENGTHS[place])) if place < len(LENGTHS) else (1, arb(1))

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
