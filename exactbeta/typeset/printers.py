"""The two notations of a textbook's formulas: plain text, and TeX that pdflatex, MathJax and KaTeX all read."""

import re
from collections.abc import Sequence
from typing import Any

from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from exactbeta.typeset import escaping
from exactbeta.typeset.textbook import ATOM, Textbook

_TALL = re.compile(r"\\(frac|binom|int|sum|prod|begin)")


class Plain(Textbook, StrPrinter):  # type: ignore[misc]
    signs = {"⋯": "…", " == ": " = ", " != ": " ≠ ", " <= ": " ≤ ", " >= ": " ≥ "}  # noqa: RUF012
    levels = tuple(map(re.compile, (r"^-| [-+=<>≤≥≠] |,", "/", r" |\de", r"[\^!√]|@_")))

    def name(self, name: str) -> str:
        return name

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def script(self, mark: str, text: str) -> str:
        return mark + (self.bracketed(text) if "=" in text or "_" in text else self.tight(text, ATOM))

    def root(self, text: str) -> str:
        return "√" + self.tight(text, ATOM)

    def cases(self, branches: Sequence[tuple[str, str | None]]) -> str:
        return "{" + "; ".join(f"{value} if {test}" if test else f"{value} otherwise" for value, test in branches) + "}"

    def _print_binomial(self, expr: Any) -> str:
        return self._call("C", expr.args)

    def _print_Abs(self, expr: Any) -> str:
        return f"|{self._print(expr.args[0])}|"


class Tex(Textbook, LatexPrinter):  # type: ignore[misc]
    signs = {  # noqa: RUF012
        "": " ", " ": r" \, ", " × ": r" \times ", ", ": r", \quad ", "…": r"\dots ", "⋯": r"\cdots ", " == ": " = ",
        " != ": r" \ne ", " <= ": r" \le ", " >= ": r" \ge ", " and ": r" \text{ and } ", " or ": r" \text{ or } ",
        "  for ": r" \quad \text{for } ", " whole": r" \text{ whole}", "Γ": r"\Gamma", "1": r"\mathbf{1}",
        "∫": r"\int", "Σ": r"\sum", "Π": r"\prod",
    }  # fmt: skip
    levels = tuple(
        map(re.compile, (r"^-| [-+=<>] |\\[lgn]e |(?<!\\),", "/", r"\\(,|times|frac|int|sum|prod|lim)", r"[\^!]|sqrt"))
    )

    def name(self, name: str) -> str:
        return escaping.tex_name(name)

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"

    def script(self, mark: str, text: str) -> str:
        return f"{mark}{{{text}}}"

    def root(self, text: str) -> str:
        return rf"\sqrt{{{text}}}"

    def fraction(self, above: str, below: str) -> str:
        return super().fraction(above, below) if self.inline else rf"\frac{{{above}}}{{{below}}}"

    def decimal(self, text: str) -> str:
        return escaping.tex_maths(text)

    def cases(self, branches: Sequence[tuple[str, str | None]]) -> str:
        otherwise = r"\text{otherwise}"
        lines = (rf"\displaystyle {value} & {test or otherwise}" for value, test in branches)
        return r"\begin{cases} " + r" \\[1.5ex] ".join(lines) + r" \end{cases}"

    def _print_Basic(self, expr: Any) -> str:
        return self._call(self.name(type(expr).__name__), expr.args) if expr.args else self.name(str(expr))

    def _deal_with_super_sub(self, string: str, style: str = "plain") -> str:
        return self.name(string)
