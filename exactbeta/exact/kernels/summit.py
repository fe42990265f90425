"""The highest point of a curve that is known only by its values."""

from flint import arb, ctx

from exactbeta import limits
from exactbeta.errors import Undecided
from exactbeta.exact.graph import Node, precision
from exactbeta.exact.kernels.curve import Axis, Curve, height
from exactbeta.exact.kernels.integrals import Integral
from exactbeta.exact.kernels.survey import Survey
from exactbeta.exact.special import magnitude

SHORTFALL = 24  # the place is found to this many bits less than the working precision


class Summit(Node):
    """With one peak, it lies between two points that are both lower than a point between them. Else it is surveyed.

    The top is flat to first order, so the heights need twice the digits of the place.
    """

    ceiling = Integral.ceiling // 2

    def __init__(self, curve: Curve, has_one_peak: bool) -> None:
        self.curve, self.axis = curve, Axis(curve)
        with precision(128):
            self._survey = None if has_one_peak else Survey(curve)
            self._guess, self._spread = self.axis.bulk()
        self._closeness = 2  # the three points are 2^-closeness spreads apart

    def ball(self) -> arb:
        bits = ctx.prec - SHORTFALL
        with precision(3 * bits + 128):
            return self._survey.summit(bits) if self._survey else self._climb(bits)

    def _climb(self, bits: int) -> arb:
        """Newton's steps on the log height, with its slope and curvature from three points."""
        if self.curve.is_logarithmic:  # a narrow spread then gives some of the bits; a difference may be as small as it
            bits = max(bits + min(magnitude(self._spread), 0), 8)
        stride = self._spread
        for _ in range(limits.SECANT_STEPS):
            gap = self._spread * arb(2) ** -self._closeness
            points = [self.axis.point(self._guess + side * gap) for side in (-1, 0, 1)]
            accuracy = min(3 * self._closeness, self._closeness + bits) + 16
            left, middle, right = (height(self.curve, z, accuracy).log() for z in points)
            is_bracketed = left < middle and right < middle and points[0] < points[1] < points[2]
            if is_bracketed and self._closeness >= bits:
                return points[0].union(points[2])
            curvature = left - 2 * middle + right
            move = gap * (left - right) / (2 * curvature)
            if not (curvature < 0 and abs(move) < stride):
                if not (left < right or right < left):
                    break
                move, stride = stride if right > left else -stride, (1.5 * stride).mid()
            self._guess = (self._guess + move).mid()
            if not abs(self._guess) < limits.LOG_RANGE:
                break
            error = (abs(move) + gap) / self._spread  # what is left is about the square of this
            self._closeness = min(max(-2 * magnitude(error), 2 + is_bracketed + self._closeness // 2), bits)
        raise Undecided("the top of the density is flat or has a corner")
