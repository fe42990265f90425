"""Means and variances on another scale. Those of θ come from E[Π factor(θ)^power], for linear factors."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from exactbeta.errors import InvalidInput, Undecided
from exactbeta.exact import HALF, ONE, ZERO, Exact, fingerprint, is_infinite, wrap
from exactbeta.exact.kernels import Integral, Integrand, Kernel, LogMoment, Restriction, ScaledDifference, SeriesMoment
from exactbeta.measure.measure import Measure
from exactbeta.measure.overlap import area
from exactbeta.measure.pieces import Atom, Piece, Slab
from exactbeta.measure.scales import UNIT, VARIABLE, Linear, Mobius, Scale

Power = tuple[Linear, Exact]


class Diverges(InvalidInput):
    """A moment is infinite. The message says why."""


def mean_on(measure: Measure, scale: Scale) -> Exact:
    if scale.is_affine:
        return scale.mean(measure.mean)
    inner = scale.inner
    if scale.outer is None:
        mean = _reciprocal_moment(measure, inner.bottom, ONE)
        return mean if inner.top is UNIT else inner.asymptote + inner.residue * mean
    return scale.outer.at(measure.expect(lambda piece: _mean_log(piece, inner)))


def var_on(measure: Measure, scale: Scale) -> Exact:
    if scale.is_affine:
        return scale.var(measure.var)
    inner = scale.inner
    if isinstance(measure.single, Atom):
        return ZERO
    if scale.outer is None:
        second, first = (_reciprocal_moment(measure, inner.bottom, Exact(order)) for order in (2, 1))
        return inner.residue**2 * (second - first**2)
    first = measure.expect(lambda piece: _mean_log(piece, inner))
    return scale.outer.slope**2 * (measure.expect(lambda piece: _mean_square_log(piece, inner)) - first**2)


def _reciprocal_moment(measure: Measure, factor: Linear, order: Exact) -> Exact:
    def of(piece: Piece) -> Exact:
        if isinstance(piece, Slab):
            if factor is VARIABLE and piece.a > order:  # the commonest case, by far
                return piece.tilted(-order, ZERO)[0]
            _check_pole(piece, factor.root, order)
            return _mean_of_powers(piece, [(factor, -order)])
        if not factor.at(piece.x):
            raise Diverges(f"the value {piece.x}, which is a pole, has a positive probability")
        return factor.at(piece.x) ** -order

    return measure.expect(of)


def _check_pole(slab: Slab, pole: Exact, order: Exact) -> None:
    if pole not in slab.support:
        return
    if pole in (ZERO, ONE):
        name, shape = ("b", slab.b) if pole else ("a", slab.a)
        if shape <= order:
            raise Diverges(f"it divides by zero at θ = {pole}, where the shape {name} = {shape} is not above {order}")
    elif slab.at(pole):
        raise Diverges(f"it divides by zero at θ = {pole}, where the density is positive")
    else:
        raise Undecided(f"no moment is settled where the density vanishes at the pole θ = {pole}; ask for median()")


def _mean_of_powers(slab: Slab, powers: Sequence[Power]) -> Exact:
    """Powers of θ and 1 - θ tilt the slab. Any other factor is a kernel of its own, to integrate against."""
    constant, m, n, others = ONE, ZERO, ZERO, []
    for factor, power in powers:
        if not factor.slope:
            constant *= factor.shift**power
        elif factor.root == 0:
            constant, m = constant * factor.slope**power, m + power
        elif factor.root == 1:
            constant, n = constant * factor.shift**power, n + power
        else:
            greatest = max(map(factor.at, slab.support))
            constant *= greatest**power
            others.append(_restriction(slab, factor.times(1 / greatest), power))
    kernel = Kernel(slab.a + m, slab.b + n, slab.lo, slab.hi, slab.q)
    if others:
        own = Restriction(((1 / slab.area, kernel),), slab.lo, slab.hi, ZERO)
        return constant * wrap(Integral((Integrand(own, tuple(others), density=True),)))
    if kernel.a > 0 and kernel.b > 0:
        return constant * slab.tilted(m, n)[0]
    return constant * area(kernel) / slab.area


def _restriction(slab: Slab, factor: Linear, power: Exact) -> Restriction:
    """factor^power across the slab, for a factor within [0, 1]: a power of x if it rises, and else of 1 - x."""
    first, last = map(factor.at, slab.support)
    if factor.slope > 0:
        return Restriction(((ONE, Kernel(power + 1, ONE, ZERO, ONE, (1,))),), first, last, ZERO)
    return Restriction(((ONE, Kernel(ONE, power + 1, ZERO, ONE, (1,))),), 1 - first, 1 - last, ZERO)


@dataclass(frozen=True)
class _Generating:
    """s ↦ E[Π factor^(power s)]."""

    slab: Slab
    powers: tuple[Power, ...]

    @property
    def fingerprint(self) -> Hashable:
        return fingerprint((self.slab, self.powers))

    def __call__(self, s: Exact) -> Exact:
        return _mean_of_powers(self.slab, [(factor, power * s) for factor, power in self.powers])

    def moment(self, order: int) -> Exact:
        reach = HALF
        while reach > min(self.slab.a, self.slab.b) / 2:  # so that the tilted shapes stay positive
            reach /= 16
        return wrap(LogMoment(self, order, reach))


def _mean_log(piece: Piece, inner: Mobius) -> Exact:
    if isinstance(piece, Atom):
        return _log_at(piece.x, inner)
    return _mean_log_factor(piece, inner.top) - _mean_log_factor(piece, inner.bottom)


def _mean_log_factor(slab: Slab, factor: Linear) -> Exact:
    """A falling factor is a rising one of the mirror image, so that symmetric logs cancel by their form."""
    if not factor.slope:
        return factor.shift.log()
    if factor.slope < 0:
        return _mean_log_factor(slab.mirrored(), Linear(-factor.slope, factor.at(ONE)))
    return factor.slope.log() + _Generating(slab, ((factor.times(1 / factor.slope), ONE),)).moment(1)


def _mean_square_log(piece: Piece, inner: Mobius) -> Exact:
    if isinstance(piece, Atom):
        return _log_at(piece.x, inner) ** 2
    return _Generating(piece, ((inner.top, ONE), (inner.bottom, -ONE))).moment(2)


def _log_at(x: Exact, inner: Mobius) -> Exact:
    if is_infinite(value := Scale(inner, VARIABLE).at(x)):
        raise Diverges(f"the value {x}, whose logarithm is infinite, has a positive probability")
    return value


@dataclass(frozen=True)
class _Moments:
    """n ↦ E[θ^n]."""

    measure: Measure

    @property
    def fingerprint(self) -> Hashable:
        return self.measure.fingerprint

    def __call__(self, n: Exact) -> Exact:
        return self.measure.expect(lambda piece: piece.moment(n))


def difference_moment(x: Measure, y: Measure, scale: Scale, order: int) -> Exact | None:
    """The mean (order 1) or the variance (2) of X - Y on a scale that is not affine; None if a pole is at an end."""
    lo, hi = x.breaks[0] - y.breaks[-1], x.breaks[-1] - y.breaks[0]
    centre, radius, (top, bottom) = (lo + hi) / 2, (hi - lo) / 2, scale.inner
    factors = (bottom,) if scale.outer is None else (top, bottom)
    if not all(factor.at(end) for factor in factors for end in (lo, hi)):
        return None
    rates = tuple(factor.slope * radius / factor.at(centre) for factor in factors)
    w = ScaledDifference(_Moments(x), _Moments(y), centre, radius)
    first, second = (wrap(SeriesMoment(w, rates, k)) for k in (1, 2))
    slope = scale.inner.residue / bottom.at(centre) if scale.outer is None else scale.outer.slope
    return scale.at(centre) + slope * first if order == 1 else slope**2 * (second - first**2)
