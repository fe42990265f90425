"""The ends of a highest-density region of a curve that is known only by its values.

Secants find them, and values alone prove them. Step from the ends a little way out. If the region then holds too much,
its least height is at or under the true level, so points that are lower still lie outside the true region. Stepping
inwards gives points that lie inside it. That needs one peak, or a `Survey` to show that there are no other crossings.
"""

from typing import NamedTuple

from flint import arb, ctx

from exactbeta import limits
from exactbeta.errors import Undecided
from exactbeta.exact.decide import FIRST_BITS
from exactbeta.exact.graph import Interned, Node, precision
from exactbeta.exact.inspection import ball, midpoint
from exactbeta.exact.kernels.curve import Axis, Curve, height, measured
from exactbeta.exact.kernels.integrals import Integral
from exactbeta.exact.kernels.survey import Box, Survey
from exactbeta.exact.number import Exact, wrap
from exactbeta.exact.special import magnitude

SHORTFALL = 22  # the ends are found to this many bits less than the working precision
SURVEYS = 3


class _Proof(NamedTuple):
    boxes: list[Box]
    levels: arb


class _Secants:
    """The ends in u, lower and upper by turns, with the slope of the log height at each."""

    def __init__(self, curve: Curve, outside: Exact, ends: list[arb]) -> None:
        self.curve, self.axis, self.outside, self.ends = curve, Axis(curve), outside, ends
        self.inward = [(-1) ** i for i in range(len(ends))]
        self.guard = 8 + 2 * max(magnitude(1 / ball(1 - outside)), 0)  # a small region sits on a flat top
        self.slopes = [arb(0)] * len(ends)
        self.last: list[tuple[arb, arb]] = []
        self.closeness = 0  # the last step was about 2^-closeness

    def _left_out(self, points: list[arb], bits: int) -> arb:
        first, *inner, last = map(midpoint, points)
        tail = self.curve.tail
        gaps = (tail(hi, False) - tail(lo, False) for lo, hi in zip(inner[::2], inner[1::2], strict=True))
        return measured(sum(gaps, tail(first, False) + tail(last, True)), bits)

    def _logs(self, ends: list[arb], bits: int) -> list[arb]:
        return [height(self.curve, self.axis.point(u), bits).log() for u in ends]

    def _gaps(self) -> list[arb]:
        """The width of the interval that each end belongs to."""
        return [abs(u - self.ends[i ^ 1]) for i, u in enumerate(self.ends)]

    def _learn_slopes(self, logs: list[arb], bits: int) -> None:
        if self.closeness < 3:  # a chord from so far away says little
            nearby = [u - side * gap / 256 for u, side, gap in zip(self.ends, self.inward, self._gaps(), strict=True)]
            self.last = list(zip(nearby, self._logs(nearby, bits), strict=True))
        for i, (u, log) in enumerate(self.last):
            if (slope := (logs[i] - log) / (self.ends[i] - u)).rel_accuracy_bits() > 3:
                self.slopes[i] = slope.mid()
        self.last = list(zip(self.ends, logs, strict=True))

    def _newton(self, logs: list[arb], bits: int) -> list[arb]:
        """Moves to a common level, at which the mass left out is right."""
        points = [self.axis.point(u) for u in self.ends]
        left_out = self._left_out(points, bits)
        rates = [
            log.exp() / ball(self.curve.weight(midpoint(z))) * self.axis.speed(z) / abs(slope)
            for log, z, slope in zip(logs, points, self.slopes, strict=True)
        ]
        missing = left_out * (ball(self.outside) / left_out).log()
        level = (missing + sum(rate * log for rate, log in zip(rates, logs, strict=True))) / sum(rates)
        return [((level - log) / slope).mid() for log, slope in zip(logs, self.slopes, strict=True)]

    def step(self, most_bits: int) -> bool:
        bits, gaps = min(3 * self.closeness + 12, most_bits) + self.guard, self._gaps()
        logs = self._logs(self.ends, bits)
        self._learn_slopes(logs, bits)
        astray = [not side * slope > 0 for side, slope in zip(self.inward, self.slopes, strict=True)]
        if any(astray):  # an end is on the wrong side of its peak
            moves = [-side * gap * is_astray for side, gap, is_astray in zip(self.inward, gaps, astray, strict=True)]
        else:
            moves = self._newton(logs, bits)
        if not all(move.is_finite() for move in moves):
            return False
        shares = [(side * move / gap).mid() for side, move, gap in zip(self.inward, moves, gaps, strict=True)]
        self.closeness = min(max(-magnitude(max(map(abs, shares)) + arb(2) ** -most_bits), 0), most_bits)
        held = (min(max(share, arb(-1)), arb(0.4)) * gap for share, gap in zip(shares, gaps, strict=True))
        self.ends = [(u + side * move).mid() for u, side, move in zip(self.ends, self.inward, held, strict=True)]
        return self.ends == sorted(self.ends) and all(abs(u) < limits.LOG_RANGE for u in self.ends)

    def _proof(self, bits: int) -> _Proof | None:
        def ring(rise: int) -> list[arb]:
            moves = (rise * arb(2) ** -bits / slope for slope in self.slopes)
            return [self.axis.point(u + move) for u, move in zip(self.ends, moves, strict=True)]

        rings, fine = [ring(rise) for rise in (-2, -1, 1, 2)], bits + self.guard
        tracks = [list(track[::side]) for track, side in zip(zip(*rings, strict=True), self.inward, strict=True)]
        points = [z for track in tracks for z in track]
        if points != sorted(points):
            return None
        if not self._left_out(rings[1], fine) < ball(self.outside) < self._left_out(rings[2], fine):
            return None
        lowest, low, high, highest = ([height(self.curve, z, fine) for z in each] for each in rings)
        if not all(x < y for under, over in ((lowest, low), (high, highest)) for x in under for y in over):
            return None
        levels = min(x.lower() for x in lowest).union(max(x.upper() for x in highest))
        return _Proof([(track[0], track[-1]) for track in tracks], levels)

    def run(self, bits: int) -> _Proof | None:
        failures = 0
        for _ in range(limits.SECANT_STEPS):
            earlier = self.closeness
            with precision(2 * bits + self.guard + 64):
                if not self.step(bits + 4):
                    break
                if self.closeness + min(earlier, self.closeness) < bits + 4:  # the error is about the steps' product
                    continue
                if proof := self._proof(bits):
                    return proof
            failures, self.guard = failures + 1, self.guard + 8
            if failures > 3:
                break
        return None


class LevelSet(Interned):
    """The region that leaves out a share of the mass. Its ends must lie inside the support, on continuous slopes."""

    def __init__(self, curve: Curve, outside: Exact, has_one_peak: bool) -> None:
        self.curve, self.outside, self._bits = curve, outside, FIRST_BITS - SHORTFALL
        with precision(2 * FIRST_BITS):
            found = self._around_peak() if has_one_peak else self._surveyed()
        if not found:
            raise Undecided("an end of the region may lie on a jump, a flat stretch or the very edge of the support")
        self._secants, self._boxes = found

    def _around_peak(self) -> tuple[_Secants, list[Box]] | None:
        centre, spread = Axis(self.curve).bulk()
        score = arb(2).sqrt() * ball(self.outside).erfcinv()
        reach = spread * score.max(arb(0.5))  # a small region closes in from wider ends, which hold the peak
        secants = _Secants(self.curve, self.outside, [(centre - reach).mid(), (centre + reach).mid()])
        proof = secants.run(self._bits)
        return proof and (secants, proof.boxes)

    def _surveyed(self) -> tuple[_Secants, list[Box]] | None:
        survey, axis = Survey(self.curve), Axis(self.curve)
        for _ in range(SURVEYS):
            guesses = [axis.coordinate(z) for z in survey.guess_crossings(ball(self.outside))]
            secants = _Secants(self.curve, self.outside, guesses)
            proof = secants.run(self._bits) if guesses and all(u.is_finite() for u in guesses) else None
            if proof and survey.confirms(*proof):
                return secants, proof.boxes
            survey.refine_bulk()
        return None

    def ends(self) -> list[Exact]:
        return [wrap(_End(self, i)) for i in range(len(self._boxes))]

    def boxes(self) -> list[Box]:
        """Narrower boxes lie within the first, where the curve has been shown to be monotone."""
        if self._bits < ctx.prec - SHORTFALL:
            bits = max(ctx.prec - SHORTFALL, self._bits + 16)
            if proof := self._secants.run(bits):
                pairs = zip(self._boxes, proof.boxes, strict=True)
                if all(old[0] <= new[0] and new[1] <= old[1] for old, new in pairs):
                    self._boxes = proof.boxes
            self._bits = bits
        return self._boxes


class _End(Node):
    ceiling = Integral.ceiling

    def __init__(self, level_set: LevelSet, index: int) -> None:
        self.level_set, self.index = level_set, index

    def ball(self) -> arb:
        return arb.union(*self.level_set.boxes()[self.index])
