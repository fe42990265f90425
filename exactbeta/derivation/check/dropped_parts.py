"""A rule may drop a part of its operand. The result then has a value only where that part does."""

from typing import Any

import sympy

from exactbeta.exact.proof import Facts, always_taken, is_readable, off_poles, range_of
from exactbeta.exact.unevaluated import (
    ZERO,
    parts,
    plus,
    rewritten,
    times,
)


def keeping(result: Any, *operands: Any) -> Any:
    """The result, plus 0 times each part that has dropped out and may have no value, as log x has from its slope."""
    unread = [x for x in operands if not all(map(is_readable, parts(x)))]
    limited = [part for part in always_taken(*operands) if part not in parts(result) and _has_a_range(part)]
    return plus([result, *(times(ZERO, x) for x in unread + limited)]) if unread or limited else result


def keeping_fixed(result: Any, x: Any, *operands: Any) -> Any:
    """The result of a rule in x, with a value only where the operands' parts that are free of x have one."""
    fixed = [part for part in always_taken(*operands) if x not in parts(part)]
    kept = keeping(ZERO, *fixed)
    return result if kept == ZERO else plus([result, kept])


def _has_a_range(part: Any) -> bool:
    """Assumptions don't count, as a parameter or a bound variable may yet take any value."""
    if isinstance(part, sympy.Piecewise):
        return bool(range_of(part)) or any(map(_has_a_range, parts(*part.args)))
    if not isinstance(part, sympy.Pow | sympy.Function | sympy.Min | sympy.Max):
        return False
    plain = {symbol: sympy.Dummy(symbol.name) for symbol in parts(part) if isinstance(symbol, sympy.Symbol)}
    facts, part = Facts(), rewritten(part, lambda node: plain.get(node, node))
    return any(off_poles(part, facts)) or not all(facts.shows(*claim) for claim in range_of(part))
