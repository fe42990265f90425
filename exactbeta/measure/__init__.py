"""Bayes' rule on mixtures of atoms and slabs."""

from exactbeta.measure import conjugacy, quantiles, regions
from exactbeta.measure.atoms import Atoms
from exactbeta.measure.dominant import normalised
from exactbeta.measure.equivalence import equivalent, equivalent_hash
from exactbeta.measure.head_count import SUMMED_FLIPS, HeadCount
from exactbeta.measure.likelihood import Likelihood, Rate, Record
from exactbeta.measure.likely_counts import LikelyCounts
from exactbeta.measure.mass_conditions import support_conditions, with_mass
from exactbeta.measure.measure import Measure
from exactbeta.measure.mixture import once_each
from exactbeta.measure.moments import Diverges, difference_moment, mean_on, var_on
from exactbeta.measure.observation import likelihood_of
from exactbeta.measure.overlap import (
    SAME,
    Line,
    LogitShift,
    Map,
    against_cdfs,
    against_density,
    area,
    exceeds,
    is_ahead,
    oriented,
)
from exactbeta.measure.pieces import Atom, Part, Piece, Slab, numbers_in, slabs_in
from exactbeta.measure.profile import Interval, Profile, Run, highest, joined
from exactbeta.measure.quantiles import normal_score, quantile
from exactbeta.measure.scales import IDENTITY, MIRROR, ODDS, PLAIN, UNIT, VARIABLE, Linear, Mobius, Scale
from exactbeta.measure.symmetry import is_symmetric, leans_high

__all__ = [
    "IDENTITY", "MIRROR", "ODDS", "PLAIN", "SAME", "SUMMED_FLIPS", "UNIT", "VARIABLE", "Atom", "Atoms", "Diverges",
    "HeadCount", "Interval", "Likelihood", "LikelyCounts", "Line", "Linear", "LogitShift", "Map", "Measure", "Mobius",
    "Part", "Piece", "Profile", "Rate", "Record", "Run", "Scale", "Slab", "against_cdfs", "against_density", "area",
    "conjugacy", "difference_moment", "equivalent", "equivalent_hash", "exceeds", "highest", "is_ahead", "is_symmetric",
    "joined", "leans_high", "likelihood_of", "mean_on", "normal_score", "normalised", "numbers_in", "once_each",
    "oriented", "quantile", "quantiles", "regions", "slabs_in", "support_conditions", "var_on", "with_mass",
]  # fmt: skip
