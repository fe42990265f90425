"""Steps as text, LaTeX and Markdown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Protocol

import sympy
from sympy.core.function import AppliedUndef

from exactbeta.derivation.check import OUT_OF_REACH, Statement
from exactbeta.derivation.render.layout import Layout, plain
from exactbeta.derivation.render.notation import Tex
from exactbeta.exact import Exact, theta
from exactbeta.exact.unevaluated import contains
from exactbeta.model import significant
from exactbeta.typeset import escaping

LINE = 34.0  # ems; a 10-point article has 34.5
WIDE_LEFT_SIDE = 11.0
TITLE = 160  # characters
PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath}\n\\usepackage{amssymb}\n\\begin{document}\n"


class Explained(Statement, Protocol):
    """What a page reads of a step."""

    @property
    def reason(self) -> str: ...


def equation(step: Explained) -> str:
    return f"{plain(step.lhs)} = {plain(step.rhs)}"


def conditions(relations: Sequence[Any]) -> str:
    """Relations in words: a > 0, z ≥ 0 and z whole."""
    *others, last = (f"{plain(r.args[0])} whole" if isinstance(r, sympy.Contains) else plain(r) for r in relations)
    return f"{', '.join(others)} and {last}" if others else last


def _reason(step: Explained) -> str:
    return f"{step.reason} Here {conditions(step.where)}." if step.where else step.reason


def _decimal(value: Any) -> str | None:
    """A number to four digits, unless it is as short as that already."""
    if value.is_Rational and (10**4 % value.q == 0 and abs(value) < 10**9):
        return None
    with suppress(*OUT_OF_REACH):
        if not (contains(value, AppliedUndef, sympy.Integral, sympy.Float) or value.free_symbols):
            return significant(Exact(value))
    return None


def _lines(steps: Sequence[Explained]) -> Iterator[tuple[int, Explained, str | None]]:
    """Each step with its number and, where it ends the working of a value, that value as a decimal."""
    for i, step in enumerate(steps, 1):
        ends = not (step.given or theta in step.lhs.args) and (i == len(steps) or steps[i].lhs != step.lhs)
        yield i, step, _decimal(step.rhs) if ends else None


def _rows(step: Explained, decimal: str | None) -> list[str]:
    """The lines of the equation, each with an & to align on."""
    tex = Tex()
    layout, equals = Layout(tex), tex.sign("==")
    left = layout.side(step.lhs, LINE - 1)
    alone = left.width > WIDE_LEFT_SIDE
    room = LINE - equals.width - (1 if alone else left.width)
    right = layout.side(step.rhs, room - 1)
    first, *others = right.rows or [right.text]
    rows = [f"&{left.text}", rf"&\quad = {first}"] if alone else [f"{left.text} &= {first}"]
    rows += [rf"&\quad {{}}{row}" for row in others]
    if decimal:
        about = tex.row(tex.sign("≈"), tex.decimal(decimal))
        if others or right.width + about.width > room:
            rows.append(f"&{about.text}")
        else:
            rows[-1] += about.text
    return [re.sub(r" +(?=[ \n]|$)", "", row) for row in rows]


def _maths(step: Explained, decimal: str | None, aligned: str, single: str = "") -> str:
    """The equation, in the first environment if it has several lines, and else in the second if there is one."""
    rows = _rows(step, decimal)
    name, body = (aligned, " \\\\\n".join(rows)) if len(rows) > 1 else (single, rows[0].replace(" &= ", " = ", 1))
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}" if name else body


def text(steps: Sequence[Explained]) -> str:
    indent = " " * (len(str(len(steps))) + 4)
    return "\n".join(
        f"{i:>{len(indent) - 4}}. {' '.join(_reason(step).split())}\n{indent}{equation(step)}"
        + (f" ≈ {decimal}" if decimal else "")
        for i, step, decimal in _lines(steps)
    )


def latex(steps: Sequence[Explained]) -> str:
    paragraphs = (
        f"\\textbf{{{i}.}} {escaping.tex_text(_reason(step))}\n{_maths(step, decimal, 'align*', 'equation*')}\n"
        for i, step, decimal in _lines(steps)
    )
    return "\\begin{flushleft}\n\\allowdisplaybreaks\n" + "".join(paragraphs) + "\\end{flushleft}\n" if steps else ""


def document(sections: Sequence[tuple[str, Sequence[Explained]]]) -> str:
    def heading(title: str) -> str:
        title = title if len(title) <= TITLE else title[:TITLE] + "…"
        return f"\\section*{{\\raggedright {escaping.tex_text(title)}}}\n" if title.strip() else ""

    body = "\n".join(heading(title) + latex(steps) for title, steps in sections)
    return PREAMBLE + (body or "\\mbox{}\n") + "\\end{document}\n"


def markdown(steps: Sequence[Explained]) -> str:
    def maths(step: Explained, decimal: str | None) -> str:
        # GitHub reads \, as an escaped comma before the maths is set.
        return _maths(step, decimal, "aligned").replace(r" \, ", r" \thinspace ").replace(r"\\[1.5ex]", r"\\")

    return "\n".join(
        f"**{i}.** {escaping.markdown_text(_reason(step))}\n\n$$\n{maths(step, decimal)}\n$$\n"
        for i, step, decimal in _lines(steps)
    )
