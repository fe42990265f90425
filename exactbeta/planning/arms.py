"""One arm or two, and reading the arguments that come one for each."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from exactbeta.errors import InvalidInput
from exactbeta.exact import Exact, read_count
from exactbeta.measure import Likelihood
from exactbeta.model import Distribution, Inference, checked, point
from exactbeta.planning.regions import Pair

T = TypeVar("T")
IDLE = point(0)  # the second arm of a plan that has only one. It is never flipped


@dataclass(frozen=True)
class Arms:
    priors: tuple[Distribution, ...]

    @property
    def is_pair(self) -> bool:
        return len(self.priors) == 2

    def posteriors(self, heads: Pair, trials: Pair) -> list[Distribution]:
        data = (Likelihood(Exact(z), Exact(n - z)) for z, n in zip(heads, trials, strict=True))
        return [Inference(prior, each).posterior for prior, each in zip(self.priors, data, strict=False)]

    def each(self, value: Any, name: str, read: Callable[[Any, str], T], idle: T) -> tuple[T, T]:
        """An argument for both arms. With one arm, the second gets `idle`."""
        if not self.is_pair:
            return read(value, name), idle
        if not (isinstance(value, tuple | list) and len(value) == 2):
            raise InvalidInput(f"{name}={reprlib.repr(value)} is not a pair; with two arms, give one for each")
        return read(value[0], f"{name}[0]"), read(value[1], f"{name}[1]")

    def size(self, value: Any, name: str) -> Pair:
        """With two arms, one number stands for two equal sizes."""
        is_shared = self.is_pair and not isinstance(value, tuple | list)
        return self.each((value, value) if is_shared else value, name, read_count, 0)

    def shown(self, pair: Pair) -> Any:
        return pair if self.is_pair else pair[0]

    def key(self, value: Any, size: Pair) -> Any:
        """A size as a name: one number or a pair, as it was given."""
        return size if isinstance(value, tuple | list) else size[0]

    def check_allows(self, size: Pair) -> None:
        for prior, flips in zip(self.priors, size, strict=False):
            if flips and not prior.measure.allows(Likelihood(Exact(1), Exact(1))):
                raise InvalidInput(f"{prior} rules out some outcomes; use a prior with mass inside (0, 1)")


def read_arms(prior: Any) -> Arms:
    priors = tuple(prior) if isinstance(prior, tuple | list) else (prior,)
    if not 1 <= len(priors) <= 2:
        raise InvalidInput(f"prior has {len(priors)} arms; give one distribution, or a pair")
    for each in priors:
        if checked(each, "prior").measure.symbols:
            raise InvalidInput(f"prior={each} has symbols, and a stopping rule needs numbers")
    return Arms(priors)
