"""The same priors worked with mpmath at 60 digits, sharing no code with exactbeta. Good for modest shapes only."""

from dataclasses import dataclass
from fractions import Fraction

import mpmath
import sympy

mp = mpmath.mp.clone()
mp.dps = 60


def number(x):
    """Numbers in the tests' own inputs are meant as they are typed; an answer is taken to 50 digits."""
    if hasattr(x, "_mpf_"):
        return mp.mpf(x)
    if hasattr(x, "digits"):
        return mp.mpf(str(x.digits(50)))
    p, q = Fraction(str(x)).as_integer_ratio()
    return mp.mpf(p) / q


def close(answer, expected, digits=30):
    """Relative agreement. The absolute part only allows for the oracle's own rounding of a zero."""
    return abs(number(answer) - expected) <= abs(expected) * mp.mpf(10) ** -digits + mp.mpf(10) ** -55


@dataclass
class Reference:
    atoms: list  # (mass, x)
    terms: list  # (c, a, b, lo, hi), for c x^(a-1) (1-x)^(b-1) on [lo, hi]

    def mass(self, lo=0, hi=1):
        cut = [(c, a, b, max(start, lo), min(stop, hi)) for c, a, b, start, stop in self.terms]
        spread = sum(c * mp.betainc(a, b, start, stop) for c, a, b, start, stop in cut if start < stop)
        return spread + sum(mass for mass, x in self.atoms if lo <= x <= hi)

    def scaled(self, k):
        return Reference([(k * mass, x) for mass, x in self.atoms], [(k * c, *rest) for c, *rest in self.terms])

    def normal(self):
        return self.scaled(1 / self.mass())

    def times(self, z, f):
        atoms = [(mass * x**z * (1 - x) ** f, x) for mass, x in self.atoms]
        return Reference(atoms, [(c, a + z, b + f, lo, hi) for c, a, b, lo, hi in self.terms])

    def evidence(self, z, f):
        return self.times(z, f).mass()

    def posterior(self, z, f):
        return self.times(z, f).normal()

    def truncate(self, lo, hi):
        lo, hi = number(lo), number(hi)
        terms = [(c, a, b, max(start, lo), min(stop, hi)) for c, a, b, start, stop in self.terms]
        return Reference([atom for atom in self.atoms if lo <= atom[1] <= hi], terms).normal()

    def cdf(self, x):
        return self.mass(0, number(x))

    def pmf(self, x):
        return sum(mass for mass, at in self.atoms if abs(at - number(x)) < 1e-45)

    def pdf(self, x):
        x = number(x)
        return sum(c * x ** (a - 1) * (1 - x) ** (b - 1) for c, a, b, lo, hi in self.terms if lo < x < hi)

    def breaks(self):
        return sorted({mp.zero, mp.one, *(x for _, x in self.atoms), *(end for t in self.terms for end in t[3:])})


def beta(a, b):
    return Reference([], [(1, number(a), number(b), mp.zero, mp.one)]).normal()


def point(x):
    return discrete({x: 1})


def discrete(weights):
    return Reference([(number(weight), number(x)) for x, weight in weights.items()], []).normal()


def piecewise(heights):
    terms = []
    for (lo, hi), height in heights.items():
        height = sympy.sympify(height)
        coefficients = sympy.Poly(height).all_coeffs()[::-1] if height.free_symbols else [height]
        terms += [(number(c), k + 1, 1, number(lo), number(hi)) for k, c in enumerate(coefficients)]
    return Reference([], terms).normal()


def mixture(components):
    parts = [reference.scaled(number(weight)) for weight, reference in components]
    return Reference([a for part in parts for a in part.atoms], [t for part in parts for t in part.terms]).normal()
