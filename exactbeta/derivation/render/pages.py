"""A worked solution as text, LaTeX and Markdown."""

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from exactbeta.derivation.render.chains import Chain, Line, Solution, blocks
from exactbeta.typeset import (
    LINE,
    Notation,
    Table,
    escaping,
    in_latex,
    in_markdown,
    line_breaks,
    parts_of,
    text_width,
)

WIDE_LEFT_SIDE = 11.0  # ems
BRIEF = 30.0  # ems; a longer reason goes above its line
REASON_COLUMN = 64  # characters
TITLE = 160  # characters
PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage{amssymb}
\addtolength{\textwidth}{70pt}\addtolength{\oddsidemargin}{-35pt}
\addtolength{\textheight}{120pt}\addtolength{\topmargin}{-70pt}
\setlength{\parindent}{0pt}\setlength{\parskip}{4pt}
\begin{document}
"""
_SIGNS = {"=": "=", "∝": r"\propto"}
_HARMLESS = re.compile(r"[A-Za-z0-9 ,.;:'()/+=?!-]*")  # inside \text, wherever Markdown's maths is set


def _is_brief(reason: str) -> bool:
    return len(reason) <= BRIEF / 2 or text_width(reason) <= BRIEF


def _text_chain(chain: Chain, notation: Notation) -> Iterator[str]:
    lefts = ["" if line.lhs is None else notation.plain(line.lhs) for line in chain]
    margin = max(map(len, lefts))
    equations = []
    for left, line in zip(lefts, chain, strict=True):
        decimal = f" ≈ {line.decimal}" if line.decimal else ""
        where = f",  {', '.join(map(notation.plain, line.where))}" if line.where else ""
        equations.append(f"  {left:>{margin}} {line.sign} {notation.plain(line.rhs)}{decimal}{where}")
    column = max((len(text) for text in equations if len(text) <= REASON_COLUMN), default=0)
    for text, line in zip(equations, chain, strict=True):
        reason = " ".join(line.reason.split())
        if not _is_brief(reason):
            yield from (f"  {reason}", text)
        else:
            yield f"{text:{column}}   [{reason}]" if reason else text


def text(solution: Solution) -> str:
    paragraphs = []
    for heading, block in blocks(solution):
        body = [indent(repr(block), "  ")] if isinstance(block, Table) else _text_chain(block, solution.notation)
        paragraphs.append("\n".join(filter(None, [" ".join(heading.split()), *body])))
    return "\n\n".join(filter(None, [*paragraphs, solution.conclusion]))


def _rows(chain: Chain, notation: Notation) -> Iterator[list[str]]:
    """The rows of TeX of each line, with an & to align on."""
    lefts = ["" if line.lhs is None else notation.tex(line.lhs) for line in chain]
    widths = [line_breaks.width(left) for left in lefts]
    room = LINE - 3.5 - max((width for width in widths if width <= WIDE_LEFT_SIDE), default=0)
    for left, width, line in zip(lefts, widths, chain, strict=True):
        right = notation.tex(line.rhs)
        right += rf" \approx {parts_of(line.decimal)[0][1]}" if line.decimal else ""
        right += rf", \quad {', '.join(map(notation.tex, line.where))}" if line.where else ""
        first, *others = line_breaks.lines(right, room)
        above = [f"&{row}" for row in line_breaks.lines(left, room)] if width > WIDE_LEFT_SIDE else []
        yield [*above, f"{'' if above else left} &{_SIGNS[line.sign]} {first}", *(rf"&\quad {{}}{x}" for x in others)]


def _latex_chain(chain: Chain, notation: Notation) -> str:
    """amsmath puts a tag at the margin beside its line, or below it where the two don't fit."""
    lines = []
    for line, rows in zip(chain, _rows(chain, notation), strict=True):
        reason, is_brief = in_latex(line.reason), _is_brief(line.reason)
        tag = rf" \tag*{{\small {reason}}}" if is_brief and reason else ""
        lines.append(("" if is_brief else reason, " && \\\\\n".join(rf"\quad {row}" for row in rows) + " &&" + tag))
    body = " \\\\\n".join(
        (f"\\intertext{{{above}}}\n" if above and i else "") + x for i, (above, x) in enumerate(lines)
    )
    return f"{lines[0][0]}\n\\begin{{flalign*}}\n{body}\n\\end{{flalign*}}\n".lstrip()


def latex(solution: Solution) -> str:
    pieces = []
    for heading, block in blocks(solution):
        pieces.append(f"\\textbf{{{in_latex(heading)}}}\\nopagebreak\n" if heading.strip() else "")
        pieces.append(block.latex() if isinstance(block, Table) else _latex_chain(block, solution.notation))
    body = "".join(pieces) + in_latex(solution.conclusion)
    spacing = r"\allowdisplaybreaks\setlength{\abovedisplayskip}{4pt}\setlength{\belowdisplayskip}{7pt}"
    return f"\\begin{{flushleft}}\n{spacing}\n{body}\n\\end{{flushleft}}\n" if body else ""


def section(solution: Solution) -> str:
    title = solution.title if len(solution.title) <= TITLE else solution.title[:TITLE] + "…"
    heading = f"\\section*{{\\large\\raggedright {in_latex(title)}}}\n" if title.strip() else ""
    return heading + latex(solution)


def paragraphs(words: str) -> str:
    return "".join(f"{{\\raggedright {in_latex(each)}\\par}}\n" for each in re.split(r"\n\s*\n", words))


def document(fragments: Sequence[str]) -> str:
    return PREAMBLE + "\n".join(fragments) + "\\leavevmode\n\\end{document}\n"


def _beside(line: Line) -> str | None:
    """The reason as maths, where it is brief and can't be taken for markup."""
    parts = parts_of(line.reason)
    if _is_brief(line.reason) and all(tex is not None or _HARMLESS.fullmatch(words) for words, tex in parts):
        return " ".join(rf"\text{{{words}}}" if tex is None else tex for words, tex in parts)
    return None


def _markdown_chain(chain: Chain, notation: Notation) -> Iterator[str]:
    displays: list[tuple[str, list[str]]] = []  # a reason that can't go beside its line starts a new one
    for line, rows in zip(chain, _rows(chain, notation), strict=True):
        beside = _beside(line)
        if beside is None or not displays:
            displays.append((in_markdown(line.reason) if beside is None else "", []))
        displays[-1][1].extend([*rows[:-1], rows[-1] + (f" && {beside}" if beside else "")])
    for above, rows in displays:
        body = " \\\\\n".join(map(escaping.portable, rows))
        yield from (above, f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$")


def markdown(solution: Solution) -> str:
    pieces = []
    for heading, block in blocks(solution):
        pieces.append(f"**{in_markdown(heading)}**" if heading.strip() else "")
        pieces += [block.markdown().strip()] if isinstance(block, Table) else _markdown_chain(block, solution.notation)
    return "\n\n".join(filter(None, [*pieces, in_markdown(solution.conclusion)])) + "\n"
