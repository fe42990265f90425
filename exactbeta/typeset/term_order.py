"""The order in which a textbook writes the terms of a sum and the factors of a product."""

from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.exact import theta
from exactbeta.exact.unevaluated import ONE, power, times

_TRAILING = sympy.Integral, sympy.Sum, sympy.Product


def _is_theta(expr: Any) -> bool:
    return expr.is_Symbol and expr.name == theta.name


def is_theta_base(base: Any) -> bool:
    """Whether this is θ or 1 - θ."""
    return _is_theta(base) or (base.is_Add and len(base.args) == 2 and base.args[0] is ONE and _is_theta(-base.args[1]))


def signed(term: Any) -> tuple[bool, Any]:
    """Whether the term is written with a minus sign, and what follows the sign."""
    first, *others = sympy.Mul.make_args(term)
    if first.is_Number and first.is_extended_negative:
        return True, times(-first, *others)
    return False, term


def _as_power(factor: Any) -> tuple[Any, Any]:
    return factor.args if factor.is_Pow else (factor, ONE)


def _monomial(term: Any) -> list[tuple[str, int]] | None:
    """The symbols of a term such as 3 a θ², each with its exponent; None for a term of any other kind."""
    found = []
    for factor in sympy.Mul.make_args(term):
        base, exponent = _as_power(factor)
        if base.is_Symbol and exponent.is_Integer and exponent.p > 0:
            found.append((base.name, int(exponent)))
        elif not factor.is_Number:
            return None
    return found


def ordered_terms(expr: Any) -> list[Any]:
    """A polynomial goes by the alphabet and rising powers of θ, from a positive term. Other sums stay as they are."""
    terms = list(expr.args)
    monomials = {term: _monomial(term) for term in terms}
    in_theta = any(name == theta.name for monomial in monomials.values() for name, _ in monomial or ())

    def key(term: Any) -> Any:
        powers = dict(monomials[term] or ())
        degree = powers.pop(theta.name, 0)
        letters = [(name.lower(), -n) for name, n in sorted(powers.items(), key=lambda item: item[0].lower())]
        return degree, not letters, not in_theta and signed(term)[0], letters

    if None not in monomials.values() and sum(term.is_Number for term in terms) < 2:
        terms.sort(key=key)
    elif terms[0].is_Number and terms[0].is_negative and not terms[1].is_Number:
        terms = [*terms[1:], terms[0]]
    if signed(terms[0])[0] and not terms[0].is_Number * terms[1].is_Number:
        first = next((i for i, term in enumerate(terms) if not signed(term)[0]), 0)
        terms.insert(0, terms.pop(first))
    return terms


class Factors(NamedTuple):
    above: list[Any]
    below: list[Any]
    after: list[Any]


def _rank(factor: Any) -> int:
    base = factor.args[0] if factor.is_Pow else factor
    if factor.is_Number:
        return 0
    if isinstance(factor, (sympy.Piecewise, *_TRAILING)):
        return 8
    if (
        isinstance(base, AppliedUndef)
        or (base.is_Symbol and "(" in base.name)
        or (base.is_Add and base.has(AppliedUndef))
    ):
        return 7
    if is_theta_base(base):
        return 5 if base.is_Symbol else 6
    return 1 if isinstance(base, sympy.binomial) else 4 if base.is_Add else 2 if base.is_Atom else 3


def ordered_factors(expr: Any) -> Factors:
    """Numbers, then other constants, then θ and 1 - θ. A product of products stays as it is."""
    above, below = [], []
    for factor in expr.args:
        base, exponent = _as_power(factor)
        if exponent.is_Rational and exponent.p < 0 and (not is_theta_base(base) or expr.args[0] is ONE):
            below.append(power(base, -exponent))
        elif factor is not ONE:
            above.append(factor)
    for factors in (above, below):
        if not any(factor.is_Mul or factor.is_number for factor in factors[1:]) and not (factors and factors[0].is_Mul):
            factors.sort(key=_rank)
    after = [above.pop()] if below and len(above) > 0 and isinstance(above[-1], _TRAILING) else []
    if below and len(above) > 1 and above[0].is_Rational and not any(x.is_Rational or x.is_Mul for x in above[1:]):
        number = above.pop(0)
        above[:0] = [sympy.Integer(number.p)] * (number.p != 1)
        below[:0] = [sympy.Integer(number.q)] * (number.q != 1)
    return Factors(above, below, after)
