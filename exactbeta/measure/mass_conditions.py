"""What a measure needs of its symbols, beyond the range of each argument."""

from exactbeta.exact import Conditions, Kind, free_symbols, is_zero, required, total
from exactbeta.measure.measure import Measure


def with_mass(measure: Measure, kind: Kind, name: str) -> Measure:
    """The measure, on the condition that some of its mass is left."""
    if not (measure.conditions and free_symbols(measure.numbers())):
        return measure
    masses = [mass * piece.surviving(*measure.tilt) for mass, piece in measure.seeds]
    if any(not (mass.is_symbolic or is_zero(mass)) for mass in masses):
        return measure
    return Measure(measure.seeds, measure.tilt, measure.conditions | required(total(masses), kind, name))


def support_conditions(measure: Measure) -> Conditions:
    """The conditions, and those under which the support is that of all the live parts."""
    if not measure.conditions or measure.single is not None:
        return measure.conditions
    return measure.conditions.union(*(required(mass, "positive", "a weight") for mass, _ in measure.live))
