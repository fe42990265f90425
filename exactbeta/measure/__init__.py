"""Bayes' rule on mixtures of atoms and slabs."""

from exactbeta.measure import conjugacy, quantiles, regions
from exactbeta.measure.dominant import normalised
from exactbeta.measure.equivalence import equivalent, equivalent_hash
from exactbeta.measure.head_count import SUMMED_FLIPS, HeadCount
from exactbeta.measure.likelihood import Likelihood, Rate, Record
from exactbeta.measure.mass_conditions import support_conditions, with_mass
from exactbeta.measure.measure import Measure
from exactbeta.measure.observation import likelihood_of
from exactbeta.measure.overlap import SAME, Line, against_cdfs, against_density, area, exceeds, is_ahead, oriented
from exactbeta.measure.pieces import Atom, Part, Piece, Slab, numbers_in, slabs_in
from exactbeta.measure.quantiles import normal_score, quantile
from exactbeta.measure.regions import Interval, Run, joined
from exactbeta.measure.symmetry import is_symmetric

__all__ = [
    "SAME", "SUMMED_FLIPS", "Atom", "HeadCount", "Interval", "Likelihood", "Line", "Measure", "Part", "Piece", "Rate",
    "Record", "Run", "Slab", "against_cdfs", "against_density", "area", "conjugacy", "equivalent", "equivalent_hash",
    "exceeds", "is_ahead", "is_symmetric", "joined", "likelihood_of", "normal_score", "normalised", "numbers_in",
    "oriented", "quantile", "quantiles", "regions", "slabs_in", "support_conditions", "with_mass",
]  # fmt: skip
