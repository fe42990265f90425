"""Updating a prior with data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from exactbeta.errors import ImpossibleData
from exactbeta.exact import Exact, given, read_digits, theta
from exactbeta.lazy import lazy
from exactbeta.measure import Likelihood, with_mass
from exactbeta.model.bayes_table import bayes_table
from exactbeta.model.collection import Collection
from exactbeta.model.data_names import data_call, observed
from exactbeta.model.distribution import Distribution, checked
from exactbeta.model.flips import read_data
from exactbeta.model.lambdify import inference_function
from exactbeta.model.summary import read_options, summarise
from exactbeta.typeset import Table


@dataclass(frozen=True, repr=False)
class Inference:
    """A `prior`, some data, and what Bayes' rule makes of them. `infer` builds it."""

    prior: Distribution
    data: Likelihood

    def __reduce__(self) -> tuple[Any, ...]:
        return Inference, (self.prior, self.data)

    @property
    def heads(self) -> Any:
        """The number of heads: an int, a sympy expression or a censored count's range; None with `likelihood`."""
        return _plain(observed(self.data)[0])

    @property
    def tails(self) -> Any:
        """The number of tails, in the same way."""
        return _plain(observed(self.data)[1])

    @lazy
    def posterior(self) -> Distribution:
        """P(θ|D). It can be the prior of the next update."""
        return Distribution(with_mass(self.prior.measure.updated(self.data), "possible", "P(D)"))

    @lazy
    def evidence(self) -> Exact:
        """P(D), the probability of this one sequence of flips, with no binomial coefficient; or of a range."""
        posterior = self.posterior.measure
        return given(posterior.total / self.prior.measure.total, posterior.conditions)

    @property
    def likelihood(self) -> sympy.Expr:
        """P(D|θ) as a sympy expression: θ^heads (1-θ)^tails for plain flips."""
        return self.data.at(Exact(theta)).expr

    def lambdify(self, name: str = "evidence", backend: str = "numpy") -> Callable[..., Any]:
        """The "evidence", "log_evidence", "likelihood" or "log_likelihood" as a function for "numpy" or "mpmath".

        A likelihood takes θ first. Free symbols are keyword arguments.
        """
        return inference_function(self.prior.measure, self.data, name, backend)

    def summary(self, mass: Any = 0.95, digits: Any = 4, *, interval: str = "hdi") -> Table:
        """A `Table` of the prior beside the posterior. With interval="equal", its intervals are equal-tailed."""
        return summarise(self, read_options(mass, digits, interval))

    def table(self, digits: Any = 4) -> Table:
        """The Bayes table of a grid or a mixture: each component's prior, likelihood, their product, and posterior.

        >>> import exactbeta as eb
        >>> eb.infer(eb.discrete({"1/4": 1, "1/2": 2}), "HT").table()
        Bayes table for 1 head and 1 tail
        <BLANKLINE>
        θ     prior   likelihood   product   posterior
        1/4   1/3     3/16         1/16      3/11
        1/2   2/3     1/4          1/6       8/11
        <BLANKLINE>
        The products add up to the evidence: P(D) = 11/48 ≈ 0.2292
        """
        return bayes_table(self.prior.measure, self.data, read_digits(digits))

    def __repr__(self) -> str:
        return f"infer({self.prior}, {data_call(self.data)})"

    def __str__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _plain(count: Exact | range | None) -> Any:
    if not isinstance(count, Exact):
        return count
    return count.expr if count.is_symbolic else int(count)


def infer(
    prior: Distribution,
    flips: Any = None,
    *,
    heads: Any = None,
    tails: Any = None,
    trials: Any = None,
    success: Any = None,
    chance: Any = None,
    sensitivity: Any = None,
    specificity: Any = None,
    likelihood: Any = None,
    weight: Any = None,
) -> Inference:
    """Apply Bayes' rule: P(θ|D) = P(D|θ) P(θ) / P(D).

    The data are flips (text of H/T or 1/0, or any sequence of 0/1), or heads with tails or trials. Flips may
    have any two labels, if `success` names the one that counts as heads.

    - `heads` or `tails` may be a `range`, with `trials`: the count is only known to be one of those.
    - `chance` is the probability of a head, as a polynomial in `theta`: 1 - (1 - theta)**50 for pools of 50.
    - `sensitivity` and `specificity` are those of the test that reports each head. Each is a number or a beta.
    - `likelihood` is any polynomial in `theta` that is not negative on [0, 1], in place of all other data.
    - `weight` raises the likelihood of plain counts or flips to a power.

    >>> from exactbeta import beta
    >>> result = infer(beta(3, 3), heads=10, tails=30)
    >>> result.posterior, result.evidence
    (beta(13, 33), 2/63272047839)
    >>> infer(beta(3, 3), "HTTT").evidence
    5/84
    >>> infer(beta(3, 3), ["PASS", "FAIL", "pass"], success="PASS").posterior
    beta(5, 4)
    >>> infer(beta(4, 4), heads=range(3), trials=10).posterior.mean()
    39/128
    >>> infer(beta(1, 1), heads=23, trials=150, sensitivity=0.96, specificity=0.89).posterior.mode()
    13/255
    """
    how: Collection = {
        "chance": chance,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "likelihood": likelihood,
        "weight": weight,
    }
    return inference_from(checked(prior, "prior"), read_data(flips, heads, tails, trials, success, how))


def inference_from(prior: Distribution, data: Likelihood) -> Inference:
    if not prior.measure.allows(data):
        advice = "use a prior with mass inside (0, 1)" if not data.terms else "check the data, or use another prior"
        raise ImpossibleData(f"{prior} gives {data_call(data)} probability 0; {advice}")
    return Inference(prior, data)
