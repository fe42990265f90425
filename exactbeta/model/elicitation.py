"""Beta priors from what someone believes about the mean, the mode, a range or two quantiles."""

import reprlib
from typing import Any

from exactbeta.errors import InvalidInput
from exactbeta.exact import HALF, ONE, ZERO, Exact, requiring
from exactbeta.model import arguments
from exactbeta.model.distribution import Distribution
from exactbeta.model.priors import beta
from exactbeta.model.quantile_fit import QuantileFit
from exactbeta.model.range_fit import Centre, RangeFit


def _inner(number: Any, name: str) -> Exact:
    value = arguments.probability(number, name)
    if value is ZERO or value is ONE:
        raise InvalidInput(f"{name}={value} is not possible for a beta; it must be strictly between 0 and 1")
    return requiring(requiring(value, "positive", name), "positive", f"1 - {name}", of=1 - value)


def _check_one_spread(example: str, mass: Any, **spreads: Any) -> None:
    """Exactly one argument must say how wide the beta is, and `mass` belongs to `between`."""
    if (spreads["between"] is None) != (mass is None):
        raise InvalidInput(f"between and mass go together; give both, as in {example}")
    given = [name for name, value in spreads.items() if value is not None]
    if len(given) != 1:
        found = " and ".join(given) or "none"
        raise InvalidInput(f"give exactly one of {', '.join(spreads)} (got {found}), as in {example}")


def _range(between: Any) -> tuple[Exact, Exact]:
    if not arguments.is_array(between) or len(between) != 2:
        raise InvalidInput(f"between must be a pair like (0.75, 1), not {reprlib.repr(between)}")
    lo, hi = (end if given is None else given for given, end in zip(between, (0, 1), strict=True))
    lo = arguments.probability(arguments.numeric(lo, "lo"), "lo")
    hi = arguments.probability(arguments.numeric(hi, "hi"), "hi")
    if lo >= hi:
        raise InvalidInput(f"between=({lo}, {hi}) holds no mass; lo must be below hi")
    return lo, hi


def _from_range(kind: Centre, centre: Exact, between: Any, mass: Any) -> Distribution:
    fit = RangeFit(kind, arguments.numeric(centre, kind), *_range(between))
    return beta(*fit.shapes(_inner(arguments.numeric(mass, "mass"), "mass")))


def beta_from_mean(
    mean: Any, *, concentration: Any = None, std: Any = None, between: Any = None, mass: Any = None
) -> Distribution:
    """The beta with this mean m, and the concentration κ = a + b, the standard deviation σ or the mass in a range.

    a = m κ and b = (1 - m) κ, where κ = m (1 - m)/σ² - 1. `between` and `mass` work as in `beta_from_mode`.

    >>> beta_from_mean(0.25, concentration=12), beta_from_mean(0.5, std=0.1)
    (beta(3, 9), beta(12, 12))
    >>> beta_from_mean(0.5, between=(0.25, 0.75), mass="11/16")
    beta(2, 2)
    """
    m = _inner(mean, "mean")
    example = "beta_from_mean(0.3, between=(0.1, 0.5), mass=0.9)"
    _check_one_spread(example, mass, concentration=concentration, std=std, between=between)
    if between is not None:
        return _from_range("mean", m, between, mass)
    if std is None:
        kappa = arguments.positive(concentration, "concentration")
    else:
        sigma = arguments.positive(std, "std")
        kappa = m * (1 - m) / sigma**2 - 1
        if arguments.is_not_positive(kappa) or arguments.is_not_positive(HALF - sigma):
            widest = "1/2" if m.is_symbolic else f"{(m * (1 - m)) ** HALF:.6g}"
            raise InvalidInput(
                f"std={sigma} is too large for mean={m}; it must be above 0 and below sqrt(mean (1 - mean)), {widest}"
            )
    return beta(m * kappa, (1 - m) * kappa)


def beta_from_mode(mode: Any, *, concentration: Any = None, between: Any = None, mass: Any = None) -> Distribution:
    """The beta with this mode ω, and either the concentration κ = a + b or the mass in a range.

    a = ω (κ - 2) + 1 and b = (1 - ω)(κ - 2) + 1. With `between=(lo, hi)`, κ solves P(lo ≤ θ ≤ hi) = mass, and the
    shapes are correctly rounded to 15 digits. If several κ fit, a search picks the largest.

    >>> beta_from_mode(0.8, concentration=12)
    beta(9, 3)
    >>> prior = beta_from_mode(0.9, between=(0.75, 1), mass=0.8)
    >>> print(prior.a.digits(15), prior.b.digits(15))
    9.87533466293183 1.98614829588131
    """
    omega = arguments.probability(mode, "mode")
    example = "beta_from_mode(0.9, between=(0.75, 1), mass=0.8)"
    _check_one_spread(example, mass, concentration=concentration, between=between)
    if between is not None:
        return _from_range("mode", omega, between, mass)
    kappa = arguments.finite(concentration, "concentration")
    if arguments.is_not_positive(kappa - 2):
        raise InvalidInput(f"concentration={kappa} gives no single mode; it must be above 2")
    kappa = requiring(kappa, "positive", "concentration - 2", of=kappa - 2)
    return beta(omega * (kappa - 2) + 1, (1 - omega) * (kappa - 2) + 1)


def beta_from_quantiles(quantiles: Any) -> Distribution:
    """The one beta with P(θ ≤ x) = p for both pairs of {p: x}. Its shapes are correctly rounded to 15 digits.

    >>> prior = beta_from_quantiles({0.5: 0.2, 0.75: 0.28})
    >>> print(prior.a.digits(15), prior.b.digits(15))
    2.94867853142621 10.8252223033616
    """
    example = "{0.05: 0.2, 0.95: 0.6}"
    table = arguments.pairs(quantiles, "quantiles", example)
    if len(table) != 2:
        raise InvalidInput(f"quantiles has {len(table)} pairs p: x, and a beta is fixed by exactly 2, as in {example}")
    (p1, x1), (p2, x2) = sorted(
        (_inner(arguments.numeric(p, "p"), "p"), _inner(arguments.numeric(x, "x"), "x")) for p, x in table
    )
    if p1 == p2:
        raise InvalidInput(f"p={p1} is given twice; give two different probabilities, as in {example}")
    if x2 <= x1:
        raise InvalidInput(
            f"x={x2} at p={p2} is not possible: it must be between x={x1}, the quantile at p={p1}, and 1"
        )
    return beta(*QuantileFit((p1, p2), (x1, x2)).shapes())
