"""Proofs that a formula is identically zero."""

import sympy


def is_zero(expr: sympy.Expr) -> bool:
    """True where the formula is proved to be zero for all values of its symbols; False says nothing."""
    if expr.count_ops() > 200 or any(
        abs(number) > 200 for f in expr.atoms(sympy.Function) for number in f.atoms(sympy.Rational)
    ):
        return False
    return sympy.gammasimp(sympy.together(expr.rewrite(sympy.gamma))).expand() == 0
