"""sympy expressions that sympy must not try to work out."""

from typing import Any, cast

import sympy
from flint import fmpz
from sympy.printing.precedence import PRECEDENCE


def beta_formula(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
    # sympy turns beta(x, x + 1) into a Catalan number whenever it rebuilds it, which can take for ever.
    return sympy.beta(b, a, evaluate=False) if b == a + 1 else sympy.beta(a, b, evaluate=False)


class Power(sympy.Function):
    """A power that sympy must neither work out, as the result may have too many digits, nor cancel."""

    is_commutative = True
    precedence = PRECEDENCE["Pow"]

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_positive or None

    def fdiff(self, argindex: int = 1) -> Any:
        base, exponent = cast(tuple[Any, Any], self.args)
        return exponent * Power(base, exponent - 1) if argindex == 1 else self * sympy.log(base)

    def _eval_evalf(self, prec: int) -> Any:
        return self._held()._eval_evalf(prec)

    def _held(self) -> sympy.Expr:
        return sympy.Pow(*self.args, evaluate=False)

    def _sympystr(self, printer: Any) -> str:
        return printer._print(self._held())

    _pythoncode = _mpmathcode = _numpycode = _sympystr

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = printer._print(self._held())
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


class LongRational(sympy.UnevaluatedExpr):
    """A fraction with more digits than Python will print. sympy must not take it apart, or it would try to."""

    is_commutative = True

    def _digits(self) -> tuple[str, str]:
        number = cast(Any, self.args[0])
        return str(fmpz(number.p)), str(fmpz(number.q))

    def _sympystr(self, printer: Any) -> str:
        return "({}/{})".format(*self._digits())

    def _latex(self, printer: Any) -> str:
        return r"\frac{{{}}}{{{}}}".format(*self._digits())

    def _eval_evalf(self, prec: int) -> Any:
        return cast(Any, self.args[0])._eval_evalf(prec)


class _Held:
    """A function that never evaluates. Its subclasses keep sympy's names, by which printers and `evalf` know them."""

    @classmethod
    def eval(cls, *args: Any) -> None:
        return None

    def doit(self, **hints: Any) -> Any:
        return self


class gamma(_Held, sympy.gamma):
    """Γ of a large number."""


class beta(_Held, sympy.beta):
    """B of large numbers."""
