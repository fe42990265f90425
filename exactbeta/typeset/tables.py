"""A table that prints as text, shows in Jupyter, and converts to LaTeX, Markdown and pandas."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, SupportsFloat

from exactbeta.typeset import line_breaks
from exactbeta.typeset.phrases import LONG_NUMBER, Phrase, in_latex, in_markdown, parts_of

LINE = 34.0  # ems; a 10-point article has 34.5
GAP = 1.0  # between columns
PAGE_LINES = 36  # a longer table is set in several, since one can't run over a page
SIZES = {"": 1.0, r"\small": 0.93, r"\footnotesize": 0.85, r"\scriptsize": 0.8}


class Cell(Phrase):
    """Text that stands for `numbers`: one, the ends of some intervals, or none where there is no answer."""

    numbers: tuple[SupportsFloat, ...]


def cell(text: str, *numbers: SupportsFloat) -> Cell:
    made = Cell(text)
    made.parts, made.numbers = parts_of(text), numbers
    return made


@dataclass(frozen=True, repr=False)
class Table:
    """Rows under a header, with a title above and notes below. The first column holds the labels.

    >>> import exactbeta as eb
    >>> eb.infer(eb.discrete({"1/4": 1, "1/2": 1}), "H").table().to_pandas()["posterior"].tolist()
    [0.3333333333333333, 0.6666666666666666]
    """

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()
    keys: tuple[Any, ...] = ()  # what the labels stand for, where that is not their text

    def __repr__(self) -> str:
        rows = [[" ".join(text.split()) for text in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        grid = "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n\n".join(filter(None, [self.title, grid, "\n".join(self.notes)]))

    def _repr_html_(self) -> str:
        def row(cells: tuple[str, ...], tag: str) -> str:
            return "<tr>" + "".join(f'<{tag} style="text-align: left">{_inert(x)}</{tag}>' for x in cells) + "</tr>"

        body = "".join(row(cells, "td") for cells in self.rows)
        notes = "".join(f"<p>{_inert(note)}</p>" for note in self.notes)
        table = f"<table><thead>{row(self.header, 'th')}</thead><tbody>{body}</tbody></table>"
        return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{_inert(self.title)}</b></p>{table}{notes}</div>'

    def markdown(self) -> str:
        """A pipe table, with its numbers as maths, for GitHub, Jupyter and pandoc."""
        header, *rows = ("| " + " | ".join(map(in_markdown, row)) + " |" for row in (self.header, *self.rows))
        grid = "\n".join([header, "|---" * len(self.header) + "|", *rows])
        title = [f"**{in_markdown(self.title)}**"] if self.title else []
        return "\n\n".join([*title, grid, *map(in_markdown, self.notes)]) + "\n"

    def latex(self) -> str:
        """A fragment to paste into a LaTeX file. It needs amsmath, and fits the line of a 10-point article."""
        title = [rf"\textbf{{{in_latex(self.title)}}}\par\nopagebreak"] if self.title else []
        notes = (rf"{in_latex(note)}\par" for note in self.notes)
        blocks = [*title, *_tabulars(self.header, self.rows), *notes]
        return "\\begin{center}\n" + "\\smallskip\n".join(blocks) + "\n\\end{center}\n"

    def to_pandas(self) -> Any:
        """A frame of floats, indexed by the first column. An interval gives its two ends, and words are left out."""
        import pandas

        has_words = [not all(isinstance(text, Cell) for text in row[1:]) for row in self.rows]
        is_by_row = any(has_words) and not all(has_words)  # a row, and not a column, then holds one kind of thing
        if is_by_row:
            rows = [row for row, is_words in zip(self.rows, has_words, strict=True) if not is_words]
            return Table("", *_transposed(self.header, rows)).to_pandas().T
        records = [
            {
                f"{heading}{end}": x
                for heading, text in zip(self.header[1:], row[1:], strict=True)
                for end, x in _ends(text)
            }
            for row in self.rows
        ]
        keys = self.keys or [str(row[0]) for row in self.rows]
        index = pandas.Index(keys, name=str(self.header[0]) or None, tupleize_cols=False)
        return pandas.DataFrame(records, index=index, dtype=float)


class Tabulated:
    """Something that shows as its `table()`."""

    def table(self) -> Table:
        raise NotImplementedError

    def latex(self) -> str:
        """Its table, as a LaTeX fragment."""
        return self.table().latex()

    def markdown(self) -> str:
        """Its table, in Markdown."""
        return self.table().markdown()

    def to_pandas(self) -> Any:
        """Its table, as a frame of floats."""
        return self.table().to_pandas()

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def _transposed(header: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[Any, Any]:
    first, *others = zip(header, *rows, strict=True)
    return first, tuple(others)


def _ends(text: str) -> list[tuple[str, float]]:
    """Each number as a float, with what sets it apart from the others in its cell."""
    if not isinstance(text, Cell):
        return []
    numbers = text.numbers
    if len(numbers) < 2:
        return [("", float(numbers[0]) if numbers else math.nan)]
    pieces = ["", *(f" {n}" for n in range(2, len(numbers) // 2 + 1))]
    return list(
        zip((f" {end}{piece}" for piece in pieces for end in ("lower", "upper")), map(float, numbers), strict=True)
    )


def _tabulars(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The grid in the largest type that fits. Where none does, the widest columns are set as paragraphs."""
    columns = list(zip(header, *rows, strict=True))
    natural = [max(map(text_width, column)) for column in columns]
    room = LINE - GAP * (len(natural) - 1)
    size = next((size for size, scale in SIZES.items() if scale * sum(natural) <= room), r"\scriptsize")
    widths = _narrowed(natural, [max(map(_longest_number, column)) for column in columns], room / SIZES[size])
    pairs = list(zip(natural, widths, strict=True))
    kinds = "".join("l" if own == width else f"p{{{width * SIZES[size] * 10:.0f}pt}}" for own, width in pairs)

    def line(row: Sequence[str]) -> str:
        cells = (
            in_latex(x) if own == width else r"\raggedright " + in_latex(x, max(int(1.5 * width), 2))
            for x, (own, width) in zip(row, pairs, strict=True)
        )
        return " & ".join(cells) + " \\tabularnewline\n"

    lines_a_row = max(1 if own == width else math.ceil(1.3 * own / width) for own, width in pairs)
    rows_a_page = max(PAGE_LINES // lines_a_row, 1)
    spacing = rf"\renewcommand{{\arraystretch}}{{1.2}}\setlength{{\tabcolsep}}{{{GAP * 5:.0f}pt}}"
    opening = f"{{{size}{spacing}\\begin{{tabular}}{{@{{}}{kinds}@{{}}}}\n\\hline\n"
    for first in range(0, len(rows), rows_a_page):
        body = "".join(map(line, rows[first : first + rows_a_page]))
        yield f"{opening}{line(header)}\\hline\n{body}\\hline\n\\end{{tabular}}}}\\par"


def text_width(text: str) -> float:
    """In ems, erring on the wide side."""

    def of_words(words: str) -> float:
        return 0.52 * len(words) + 0.4 * len(re.findall("[A-Zmw%@&#]", words)) + 4 * len(re.findall("[^ -ω]", words))

    return sum(of_words(plain) if tex is None else line_breaks.width(tex) for plain, tex in parts_of(text))


def _longest_number(text: str) -> float:
    """The width of the longest number that is never broken, with the sign that follows it."""
    runs = (len(run) for run in re.findall(r"[\d.]+", text) if len(run) < LONG_NUMBER)
    return 0.5 * max(runs, default=0) + 1.4


def _narrowed(natural: Sequence[float], least: Sequence[float], room: float) -> list[float]:
    """The widths, with the widest cut down until all of them fit, or none can be cut any further."""
    widths, most = list(natural), min(max(natural), room)
    while sum(widths) > room and most > 2:
        widths, most = [min(own, max(most, floor)) for own, floor in zip(natural, least, strict=True)], most - 0.25
    return widths


def _inert(text: str) -> str:
    """Escape for HTML. A dollar or backslash gets an element of its own, so that MathJax can't pair it into maths."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
