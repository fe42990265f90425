"""The continuous part of a measure."""

from collections.abc import Callable, Sequence
from typing import Any

import sympy

from exactbeta.exact import Exact, closed_form, dot
from exactbeta.exact.kernels import Kernel, Term, to_formula
from exactbeta.lazy import lazy
from exactbeta.measure.pieces import Slab


class Density:
    """Slabs with their masses, out of a whole mass of `norm`."""

    def __init__(self, slabs: Sequence[tuple[Exact, Slab]], norm: Exact) -> None:
        self._slabs, self._norm = slabs, norm
        self._starts = {slab.lo.fingerprint for _, slab in slabs}

    @lazy
    def terms(self) -> tuple[Term, ...]:
        """The density, as a scale for each slab."""
        return tuple((mass / self._norm / slab.area, slab) for mass, slab in self._slabs)

    def includes_end(self, slab: Kernel) -> bool:
        """Where one slab ends and another starts, the density is that of the second."""
        return slab.hi.fingerprint not in self._starts

    def _covers(self, slab: Kernel, x: Exact) -> bool:
        return slab.lo <= x and (x < slab.hi or (x == slab.hi and self.includes_end(slab)))

    def at(self, x: Exact) -> Exact:
        if x.is_symbolic:
            return Exact(self.formula(x.expr, closed_form))
        return dot((scale, slab.at(x)) for scale, slab in self.terms if self._covers(slab, x))

    def formula(self, x: Any, written: Callable[[Exact], Any]) -> sympy.Expr:
        """The density as a formula in x, with each constant as `written` gives it."""
        formulas = []
        for scale, slab in self.terms:
            height = sympy.Mul(
                written(scale), to_formula(slab.q, x), x ** written(slab.a - 1), (1 - x) ** written(slab.b - 1)
            )
            if not slab.is_full:
                below = x <= written(slab.hi) if self.includes_end(slab) else x < written(slab.hi)
                height = sympy.Piecewise((height, (x >= written(slab.lo)) & below), (0, True))
            formulas.append(height)
        return sympy.Add(*formulas)
