"""A small table that prints as text and shows in Jupyter."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text under a header, with a title above and notes below. The first column holds the labels."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        rows = [[" ".join(cell.split()) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([self.title, "", *lines, *([""] if self.notes else []), *self.notes])

    def _repr_html_(self) -> str:
        def row(cells: tuple[str, ...], tag: str) -> str:
            return (
                "<tr>" + "".join(f'<{tag} style="text-align: left">{_inert(cell)}</{tag}>' for cell in cells) + "</tr>"
            )

        body = "".join(row(cells, "td") for cells in self.rows)
        notes = "".join(f"<p>{_inert(note)}</p>" for note in self.notes)
        table = f"<table><thead>{row(self.header, 'th')}</thead><tbody>{body}</tbody></table>"
        return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{_inert(self.title)}</b></p>{table}{notes}</div>'


def _inert(text: str) -> str:
    """Escape for HTML. A dollar or backslash gets an element of its own, so that MathJax can't pair it into maths."""
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
