"""The likelihood of counts that are censored, or are seen through pools or an imperfect test."""

from itertools import product
from math import comb

from exactbeta import limits
from exactbeta.errors import NoClosedForm, TooLarge
from exactbeta.exact import ONE, ZERO, Exact, binomial, is_short_rational, requiring, same, theta
from exactbeta.exact.kernels import Shape, forms
from exactbeta.measure.likelihood import Likelihood, Rate, Record
from exactbeta.measure.pieces import Atom, Piece, Slab


def likelihood_of(record: Record) -> Likelihood:
    """A head is recorded with probability s c + (1 - t)(1 - c), for sensitivity s, specificity t and chance c."""
    heads, trials, rates = record.heads, record.trials, (*record.sensitivity, *record.specificity)
    assert heads is not None and trials is not None
    is_direct = record.chance == theta and same(rates, (ONE, ONE))
    if is_direct and isinstance(heads, Exact):
        weighted = heads * record.weight, (trials - heads) * record.weight
        return Likelihood(*weighted, record=None if same(record.weight, ONE) else record)
    if is_direct and isinstance(heads, range) and trials.is_symbolic:
        return _of_any_length(heads, trials, record)
    if trials.is_symbolic or (isinstance(heads, Exact) and heads.is_symbolic):
        raise NoClosedForm("chance, sensitivity and specificity need numbers for the counts; put numbers in for them")
    n, counts = int(trials), heads if isinstance(heads, range) else range(int(heads), int(heads) + 1)
    if not all(map(is_short_rational, rates)):
        terms = _written_out(n, counts, record)
    else:
        terms = [_with_numbers(n, counts, record) if len(rates) == 2 else _with_betas(n, counts, record)]
    if isinstance(heads, Exact):  # one sequence, and not the event
        terms = [term.times(Shape(1 / binomial(trials, heads))) for term in terms]
    return Likelihood(ZERO, ZERO, tuple(terms), record)


def _of_any_length(counts: range, trials: Exact, record: Record) -> Likelihood:
    last = counts[-1]
    _check_formula(len(counts) - 1, "counts")
    terms = tuple(Shape(binomial(trials, Exact(k)), k, last - k) for k in counts)
    return Likelihood(ZERO, requiring(trials - last, "nonnegative", "tails"), terms, record)


def _with_numbers(n: int, counts: range, record: Record) -> Shape:
    """Σ C(n, k) p^k (1-p)^(n-k), with the powers that all terms share left as powers."""
    if len(counts) == n + 1:
        return Shape()
    first, last = counts[0], counts[-1]
    seen, missed = forms.blends(record.chance, *record.sensitivity, *record.specificity)
    _check_sum((last - first) * seen.degree, n.bit_length() + forms.height(seen, missed), "use a narrower range")
    inner = forms.composed(forms.binomials(n, counts), seen, missed).shape()
    shared = seen.shape().raised(first).times(missed.shape().raised(n - last))
    return inner.times(shared).times(Shape(binomial(Exact(n), Exact(first))))


def _with_betas(n: int, counts: range, record: Record) -> Shape:
    true, false = forms.blends(record.chance, ONE, ONE)
    rates = record.sensitivity, record.specificity
    bits = sum(_bits_a_step(rate, n) for rate in rates) + forms.height(true, false)
    advice = "give sensitivity and specificity as numbers"
    if any(len(rate) == 2 and _bits_a_step(rate, n) > 8 for rate in rates):
        advice += ", or round their betas' shapes to two decimals or fewer"
    _check_sum(n * max(true.degree, 1), bits * len(counts), advice)
    return forms.composed(forms.averaged(n, counts, *rates), true, false).shape()


def _bits_a_step(rate: Rate, n: int) -> int:
    """About how much longer each trial makes the moments of this rate."""
    lengths = [x.fraction().denominator.bit_length() for x in rate]
    return lengths[0] + n.bit_length() // 2 if len(rate) == 1 else 2 * sum(lengths)


def _piece(rate: Rate) -> Piece:
    return Atom(rate[0]) if len(rate) == 1 else Slab(rate[0], rate[1], ZERO, ONE, (1,))


def _written_out(n: int, counts: range, record: Record) -> list[Shape]:
    """For rates that are formulas: a term for each number of true heads, i among the positives and j among the rest."""
    _check_formula(n, "trials")
    s, t = map(_piece, (record.sensitivity, record.specificity))
    weights = [ZERO] * (n + 1)
    for z in counts:
        for i, j in product(range(z + 1), range(n - z + 1)):
            moments = s.tilted(Exact(i), Exact(j))[0] * t.tilted(Exact(n - z - j), Exact(z - i))[0]
            weights[i + j] += comb(n, z) * comb(z, i) * comb(n - z, j) * moments
    true, false = (form.shape() for form in forms.blends(record.chance, ONE, ONE))
    return [Shape(weight).times(true.raised(k)).times(false.raised(n - k)) for k, weight in enumerate(weights)]


def _check_formula(degree: int, what: str) -> None:
    if degree > limits.FORMULA_DEGREE:
        raise TooLarge(
            f"more than {limits.FORMULA_DEGREE} {what} is past the limit where the data have symbols or irrational "
            "numbers; put fractions or decimals in their place"
        )


def _check_sum(degree: int, bits_a_step: int, advice: str) -> None:
    if degree > limits.SUMMED_DEGREE:
        raise TooLarge(
            f"this likelihood is a sum of degree {degree:,}, past the limit of {limits.SUMMED_DEGREE:,}; {advice}"
        )
    if degree * degree * bits_a_step > limits.SUMMED_BITS:
        raise TooLarge(f"the {degree + 1:,} terms of this likelihood are too long to work out; {advice}")
