"""A rule may drop a part of its operand. The result then has a value only where that part does."""

from typing import Any

import sympy

from exactbeta.exact.proof import Facts, always_taken, is_readable, off_poles
from exactbeta.exact.unevaluated import (
    ZERO,
    parts,
    plus,
    times,
)


def keeping(result: Any, *operands: Any) -> Any:
    """The result, plus 0 times each part that has dropped out and may have no value, as log x has from its slope."""
    unread = [x for x in operands if not all(map(is_readable, parts(x)))]
    limited = [part for part in always_taken(*operands) if _has_a_range(part) and part not in parts(result)]
    return plus([result, *(times(ZERO, x) for x in unread + limited)]) if unread or limited else result


def keeping_fixed(result: Any, x: Any, *operands: Any) -> Any:
    """The result of a rule in x, with a value only where the operands' parts that are free of x have one."""
    fixed = [part for part in always_taken(*operands) if x not in parts(part)]
    kept = keeping(ZERO, *fixed)
    return result if kept == ZERO else plus([result, kept])


def _has_a_range(part: Any) -> bool:
    if part.is_Pow and part.exp.is_negative:
        return not Facts().is_nonzero(part.base)
    if isinstance(part, sympy.Piecewise):
        return part.args[-1].args[1] is not sympy.true or any(map(_has_a_range, parts(*part.args)))
    if any(off_poles(part, Facts())):
        return True
    if isinstance(part, sympy.betainc | sympy.betainc_regularized):
        return True
    is_ranged = isinstance(part, sympy.log | sympy.beta | sympy.gamma | sympy.loggamma | sympy.factorial)
    return is_ranged and not all(map(Facts().is_positive, part.args))
