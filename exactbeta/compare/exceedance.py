"""The chance that one independent quantity is above another, after a change of scale."""

from exactbeta.errors import NoClosedForm
from exactbeta.exact import ZERO, Exact, dot, is_whole, rough, same
from exactbeta.measure import SAME, Map, Measure, Slab, against_cdfs, exceeds, is_ahead, is_symmetric, oriented

SUMMED_PAIRS = 64


def need_numbers(*measures: Measure) -> None:
    if any(measure.symbols for measure in measures):
        raise NoClosedForm("comparing proportions needs numbers in place of the symbols")


def tied(x: Measure, y: Measure, line: Map = SAME) -> Exact:
    """P(Y = line(X))."""
    return dot((mass, y.pmf(line.at(t))) for t, mass in x.atoms) / x.norm if y.atoms else ZERO


def above(x: Measure, y: Measure, line: Map = SAME) -> Exact:
    """P(Y < line(X)). The likelier order is held as one minus the other, so that both keep their digits."""
    if same(line, SAME) and (same(x, y) or (is_symmetric(x) and is_symmetric(y))):
        return (1 - tied(x, y)) / 2
    if line.is_shift:
        x, y = oriented(x, y)
    if is_ahead(x, y, line) and rough(ties := tied(x, y, line)) < 0.5:
        return 1 - _above(y, x, line.inverse()) - ties
    return _above(x, y, line)


def _above(x: Measure, y: Measure, line: Map) -> Exact:
    back = line.inverse()
    chance = dot((mass, x.sf(back.at(t))) for t, mass in y.atoms)
    if y.slabs:
        rest = Measure(y.slabs)
        over_atoms = dot((mass, rest.cdf(line.at(t))) for t, mass in x.atoms) / x.norm
        chance += rest.total * (over_atoms + _between_slabs(x, rest, line))
    return chance / y.norm


def _between_slabs(x: Measure, y: Measure, line: Map) -> Exact:
    def is_finite_sum(first: Slab, second: Slab) -> bool:
        return first.is_plain and second.is_plain and any(is_whole(s.a) and is_whole(s.b) for s in (first, second))

    if same(line, SAME) and len(x.slabs) * len(y.slabs) <= SUMMED_PAIRS:
        pairs = [(m * n, first, second) for m, first in x.slabs for n, second in y.slabs]
        if all(is_finite_sum(first, second) for _, first, second in pairs):
            return dot((mass, exceeds(first, second)) for mass, first, second in pairs) / (x.norm * y.norm)
    return against_cdfs(x, [y], line)
