"""Logarithms of the beta function's ratios, arranged so that no large terms cancel.

Stirling's formula gives B(a, b) = m^a (1-m)^b e^width(a, b) with m = a/(a + b). The powers of two such
formulas combine into terms of one sign, as in Loader's method for the binomial distribution.
"""

import math
from typing import Any

import numpy as np

from exactbeta.floats.conversion import Floats

SERIES_UP_TO = 0.3
_ATANH = [2 / k for k in range(21, 1, -2)]
_STIRLING = [1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12]  # DLMF 5.11.1
_LOG_ROOT_TAU = math.log(math.tau) / 2


def _horner(coefficients: list[float], x: Floats) -> Floats:
    value = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        value += coefficient
        value *= x
    value += coefficients[-1]
    return value


def _small_log1pmx(u: Floats, largest: float) -> Floats:
    """By the series for log(1 + u) = 2 atanh s, cut where its terms at the largest |u| fall below 10^-18."""
    terms = math.ceil(20 / -math.log(largest / 1.7 + 1e-9))
    s = u + 2
    np.divide(u, s, out=s)
    square = s * s
    value = _horner(_ATANH[-max(terms, 2) :], square)
    value *= square
    value -= u
    value *= s
    return value


def log_ratio(part: Any, whole: Any) -> Floats:
    """log(part / whole)."""
    if np.fmin.reduce(part, axis=None, initial=1) > 1e-290:
        return np.log(part / whole)
    lift = 128 * (part < 1e-290)  # so that a subnormal quotient loses no digits
    return np.log(np.ldexp(part, lift) / whole) - lift * math.log(2)


def log1pmx(u: Floats, part: Any, whole: Any) -> Floats:
    """log(1 + u) - u, with relative accuracy. 1 + u is part / whole, which holds the digits where u is near -1."""
    size = np.abs(u)
    if (largest := size.max(initial=0)) < SERIES_UP_TO:
        return _small_log1pmx(u, largest)
    logs = np.log1p(u)
    if (far := np.flatnonzero(u < -0.5)).size:
        logs.put(far, np.broadcast_to(log_ratio(part, whole), u.shape).take(far))
    logs -= u
    near = np.flatnonzero(size < SERIES_UP_TO)
    logs.put(near, _small_log1pmx(u.take(near), SERIES_UP_TO))
    return logs


def deviance(count: Any, excess: Any, expected: Any) -> Floats:
    """count · log(expected / count) - excess, where expected = count + excess. It is never positive."""
    u = np.atleast_1d(excess / count)
    return np.where(count > 0, count * log1pmx(u, expected, count), -excess)


def _gamma_rest(x: Any) -> Floats:
    """log Γ(x) - x log x + x."""
    x = np.atleast_1d(x)
    inverse, log = 1 / x, np.log(x)
    rest = _LOG_ROOT_TAU - log / 2 + inverse * _horner(_STIRLING, inverse * inverse)
    if (small := x < 10).any():
        from scipy.special import gammaln

        rest[small] = gammaln(x[small]) + x[small] * (1 - log[small])
    return rest


def width(a: Any, b: Any) -> Floats:
    return _gamma_rest(a) + _gamma_rest(b) - _gamma_rest(a + b)


def log_front(a: Any, b: Any, x: Any, y: Any, excess: Any) -> Floats:
    """log(x^a y^b / B(a, b)), for y = 1 - x and excess = (a + b) x - a."""
    return _powers(a, b, x, y, excess) - width(a, b)


def _powers(a: Any, b: Any, x: Any, y: Any, excess: Any) -> Floats:
    """The logarithm of x^a y^b over its greatest value."""
    return deviance(a, excess, (a + b) * x) + deviance(b, -excess, (a + b) * y)


def log_binomial_term(z: Any, f: Any, x: Any, y: Any, excess: Any) -> Floats:
    """log(C(z + f, z) x^z y^f), for y = 1 - x and excess = (z + f) x - z."""
    return _powers(z, f, x, y, excess) + _log_peak(z, f)


def reach(n: int, x: Floats | float, y: Floats | float, depth: Floats | float) -> Floats:
    """Further than this from its mean, a binomial probability is below e^-depth, by Bernstein's inequality."""
    return depth / 3 + np.sqrt(depth * (depth / 9 + 2 * n * x * y))


def _log_peak(z: Any, f: Any) -> Floats:
    """The logarithm of the greatest value of C(z + f, z) x^z (1-x)^f."""
    return np.where((z > 0) & (f > 0), -width(z, f) - np.log(z * f / (z + f)), 0)


def log_choices(z: Any, f: Any) -> Floats:
    """log C(z + f, z)."""
    return np.where(z + f > 0, _log_peak(z, f) - log_powers(z / (z + f), z, f, f / (z + f)), 0)


def log_powers(x: Any, m: Any, n: Any, y: Any = None) -> Floats:
    """log(x^m (1-x)^n), in which 0^0 is 1, and -∞ outside [0, 1]. y is 1 - x, where it has more digits."""
    log_x, log_y = np.log(x), np.log1p(-x)
    if y is not None:
        log_x, log_y = np.where(y < 0.5, np.log1p(-y), log_x), np.where(y < 0.5, np.log(y), log_y)
    log_x, log_y = np.where(m == 0, 0 * x, log_x), np.where(n == 0, 0 * x, log_y)
    return np.where((x < 0) | (x > 1), -np.inf, m * log_x + n * log_y)


def log_beta_ratio(a: Any, b: Any, z: Any, f: Any, cross: Any = None) -> Floats:
    """log(B(a + z, b + f) / B(a, b)). Given cross = a f - b z, the ratio is multiplied by C(z + f, z)."""
    p, q = a + z, b + f
    x, y = p / (p + q), q / (p + q)
    excess = (a * f - b * z if cross is None else cross) / (p + q)
    rest = _powers(a, b, x, y, -excess) + (width(p, q) - width(a, b))
    if cross is None:
        return rest - z * np.log1p(q / p) - f * np.log1p(p / q)
    return rest + log_binomial_term(z, f, x, y, excess)
