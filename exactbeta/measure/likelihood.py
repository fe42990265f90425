"""The data, as all that Bayes' rule needs of them."""

from dataclasses import dataclass

from exactbeta.exact import Exact
from exactbeta.measure.conjugacy import exact_update

Exponents = tuple[Exact, Exact]
"""The m and n of θ^m (1-θ)^n."""


@dataclass(frozen=True, slots=True)
class Likelihood:
    """P(D|θ) for one sequence of flips. The engine, the derivations and the pictures all read it from here."""

    heads: Exact
    tails: Exact

    @property
    def counts(self) -> tuple[Exact, Exact]:
        return self.heads, self.tails

    @property
    def exponents(self) -> Exponents:
        return exact_update().exponents(self.heads, self.tails)

    def at(self, x: Exact) -> Exact:
        return exact_update().powers(x, *self.exponents)
