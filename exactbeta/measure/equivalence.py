"""Whether two measures are the same distribution."""

from exactbeta.exact import Exact, as_number, same, theta
from exactbeta.exact.kernels import cells, powers
from exactbeta.measure.measure import Measure


def equivalent(first: Measure, second: Measure) -> bool:
    """The same atoms, and the same density between every two breaks, however they are split into pieces."""
    if same(first, second):
        return True
    if first.single and second.single and not (first.slab or second.slab):
        return first.single.parameters == second.single.parameters
    if first.slab and second.slab:
        return first.slab.data[:4] == second.slab.data[:4] and powers.are_equal(first.slab.q, second.slab.q)
    mine, theirs = first.merged, second.merged
    if mine.keys() == theirs.keys() and all(mine[key][0] == theirs[key][0] for key in mine):
        return True
    if first.mean != second.mean or any(
        first.pmf(x) != second.pmf(x) for x in first.atoms.points + second.atoms.points
    ):
        return False
    signed = [*first.density.terms, *((-scale, slab) for scale, slab in second.density.terms)]
    return all(cell.at(Exact(theta)) == 0 for cell in cells(signed))


def equivalent_hash(measure: Measure) -> int:
    """Equal measures have equal means, and a formula for a mean may be a number in disguise."""
    mean = as_number(measure.mean)
    return 0 if mean is None else hash(float(mean))
