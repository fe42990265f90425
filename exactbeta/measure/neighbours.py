"""A long mixture of neighbouring betas, beta(a + k, b - k) for whole k, is one beta times a polynomial."""

from collections.abc import Hashable

from exactbeta import limits
from exactbeta.exact import ONE, ZERO, Exact, is_short_rational, total
from exactbeta.exact.kernels import forms
from exactbeta.measure.pieces import Slab

Slabs = list[tuple[Exact, Slab]]
FEWEST = 33  # fewer are quick as they are


def with_neighbours_joined(slabs: Slabs) -> Slabs:
    if len(slabs) < FEWEST:
        return slabs
    families: dict[Hashable, Slabs] = {}
    for mass, slab in slabs:
        is_candidate = slab.is_plain and not mass.is_symbolic and all(map(is_short_rational, slab.parameters))
        family = (slab.a.fraction() % 1, (slab.a + slab.b).fraction()) if is_candidate else None
        families.setdefault(family, []).append((mass, slab))
    joined = {family: _joined(members) for family, members in families.items() if family and len(members) >= FEWEST}
    if not any(joined.values()):
        return slabs
    return [part for family, members in families.items() for part in joined.get(family) or members]


def _joined(members: Slabs) -> Slabs | None:
    a, b = min(slab.a for _, slab in members), min(slab.b for _, slab in members)
    masses: dict[int, Exact] = {}
    for mass, slab in members:
        k = int(slab.a - a)
        masses[k] = masses.get(k, ZERO) + mass
    # Betas that are far apart have deep valleys between them, which their separate tails cross more cheaply.
    if not FEWEST <= len(masses) <= max(masses) + 1 <= min(limits.SUMMED_DEGREE + 1, 2 * len(masses)):
        return None
    q = forms.beta_sum(a, b, masses)
    return None if q is None else [(total(mass for mass, _ in members), Slab(a, b, ZERO, ONE, q))]
