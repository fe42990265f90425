"""Calculus on sums of kernels q(x) x^(a-1) (1-x)^(b-1): areas, roots, turning points, level sets and integrals."""

from exactbeta.exact.kernels import forms, polynomials, powers
from exactbeta.exact.kernels.crossings import LevelSet
from exactbeta.exact.kernels.forms import Shape
from exactbeta.exact.kernels.fourier import FOURIER_SHAPES, ContrastSeries
from exactbeta.exact.kernels.guided import Guide, GuidedInverse, Tangent
from exactbeta.exact.kernels.integrals import Integral, Integrand
from exactbeta.exact.kernels.kernel import Kernel, Term, cells, covering, edges
from exactbeta.exact.kernels.level_sets import Cut, Segment, cut_of, segments, symmetrised
from exactbeta.exact.kernels.log_moments import LogMoment
from exactbeta.exact.kernels.logit_series import Restriction
from exactbeta.exact.kernels.moment_series import ScaledDifference, SeriesMoment
from exactbeta.exact.kernels.one_peak import Peak, peak_of
from exactbeta.exact.kernels.polynomials import Polynomial, complex_roots
from exactbeta.exact.kernels.powers import Factor, to_formula, value_of
from exactbeta.exact.kernels.roots import AreaInverse, Inverse, is_root, solved_by
from exactbeta.exact.kernels.summit import Summit

__all__ = [
    "FOURIER_SHAPES", "AreaInverse", "ContrastSeries", "Cut", "Factor", "Guide", "GuidedInverse", "Integral",
    "Integrand", "Inverse", "Kernel", "LevelSet", "LogMoment", "Peak", "Polynomial", "Restriction", "ScaledDifference",
    "Segment", "SeriesMoment", "Shape", "Summit", "Tangent", "Term", "cells", "complex_roots", "covering", "cut_of",
    "edges", "forms", "is_root", "peak_of", "polynomials", "powers", "segments", "solved_by", "symmetrised",
    "to_formula", "value_of",
]  # fmt: skip
