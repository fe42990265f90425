"""What can be shown without a wait. A table or a picture leaves the rest for the user to ask for."""

import math
from collections import Counter

from exactbeta.exact import Exact, is_short_rational, rough
from exactbeta.measure import SUMMED_FLIPS, Measure, Slab, slabs_in
from exactbeta.model.prior_names import LISTED

SEARCHED_SLABS = 128
SEARCHED_OVERLAP = 32
SEARCHED_OVERLAP_WITH_FACTORS = 10  # whose slopes are differences, and so have loose bounds
SEARCHED_DEGREE = 100
REFINED_WORK = 10**10
SEARCHED_SUMS = 3  # slabs, where a factor is a long sum
SEARCHED_SHAPES = Exact("1e-30"), Exact("1e24")


def is_quick_to_search(measure: Measure) -> bool:
    """Whether the peaks of the density can be found without a wait."""
    slabs = [slab for _, slab in slabs_in(measure.live)]
    spans = Counter((slab.lo.fingerprint, slab.hi.fingerprint) for slab in slabs)
    least, most = SEARCHED_SHAPES
    overlap = SEARCHED_OVERLAP_WITH_FACTORS if any(slab.factors for slab in slabs) else SEARCHED_OVERLAP
    return (
        len(slabs) <= SEARCHED_SLABS
        and all(count <= overlap for count in spans.values())
        and all(len(slab.rest) <= SEARCHED_DEGREE + 1 for slab in slabs)
        and _are_few_sums(slabs)
        and all(shape.is_symbolic or least <= shape <= most for slab in slabs for shape in (slab.a, slab.b))
    )


def is_quick_to_refine(measure: Measure, digits: int) -> bool:
    """Whether a quantile has so many digits without a wait. Its series has about √(digits × shape) terms."""
    shapes = [min(rough(slab.a), rough(slab.b)) for _, slab in measure.slabs if digits > 300 and not measure.symbols]
    return sum(math.sqrt(digits * shape) + digits for shape in shapes) * digits**1.5 <= REFINED_WORK


def _are_few_sums(slabs: list[Slab]) -> bool:
    """A factor that is a long sum is searched quickly beside rational shapes and a few other slabs."""
    if all(factor.degree <= SEARCHED_DEGREE for slab in slabs for factor, _ in slab.factors):
        return True
    return len(slabs) <= SEARCHED_SUMS and all(is_short_rational(x) for slab in slabs for x in slab.parameters)


def is_quick_to_write(measure: Measure) -> bool:
    """The formulas of a long symbolic mixture are slow to build, and would not fit."""
    return len(measure.parts) <= LISTED or not measure.symbols


def _integrals(measure: Measure) -> float:
    """About what a tail costs, in integrals of a plain beta. A quantile takes some dozens of tails."""
    slabs = [slab for _, slab in measure.slabs]
    if any(not 0.05 <= rough(shape) <= 1e10 for slab in slabs for shape in (slab.a, slab.b)):
        return math.inf
    return (
        sum(1 if slab.is_plain else 2 + len(slab.q) // 200 * bool(slab.factors) for slab in slabs)
        + len(measure.atoms.points) / 25
    )


def is_quick_to_contrast(first: Measure, second: Measure) -> bool:
    """Whether the quantiles of a difference or a ratio are."""
    return _integrals(first) * _integrals(second) <= 16


def is_quick_to_predict(measure: Measure, flips: int) -> bool:
    """Whether the quantiles of the number of heads are."""
    most_flips = 10**12 if all(slab.is_plain for _, slab in measure.slabs) else 1000
    return flips <= most_flips and _integrals(measure) <= (50 if flips <= SUMMED_FLIPS else 4)
