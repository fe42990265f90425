"""Pieces of typeset maths that know their size, in two notations: TeX and plain text."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from exactbeta.typeset import escaping

SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(5)  # how tightly a piece holds together
NEW_LINE = "\r"  # parts the rows of a line while it is being packed
SCRIPT = 0.8  # the size of a superscript, at most


class Box(NamedTuple):
    """Typeset maths. The width is in ems, and errs on the wide side; the height is in lines."""

    text: str
    width: float = 0
    level: int = ATOM
    height: int = 1
    rows: tuple[str, ...] = ()  # the lines, if it is broken into several


# name: TeX, plain text, width
_SIGNS = {
    "+": (" + ", " + ", 1.25), "-": (" - ", " - ", 1.25), "minus": ("-", "-", 0.8), "by": (r" \times ", " × ", 1.25),
    "space": (r" \, ", " ", 0.2), "beside": (" ", " ", 0), ",": (", ", ", ", 0.5), "/": ("/", "/", 0.5),
    "!": ("!", "!", 0.3), "dots": (r"\cdots ", "…", 1.5), "and so on": (r"\dots ", "…", 1.5), "": ("", "", 0),
    "==": (" = ", " = ", 1.4), "!=": (r" \ne ", " ≠ ", 1.4), "<": (" < ", " < ", 1.4), "<=": (r" \le ", " ≤ ", 1.4),
    ">": (" > ", " > ", 1.4), ">=": (r" \ge ", " ≥ ", 1.4), "and": (r" \text{ and } ", " and ", 2.4),
    "or": (r" \text{ or } ", " or ", 1.7), "for": (r" \quad \text{for } ", "  for ", 2.7),
    "B": ("B", "B", 0.85), "Γ": (r"\Gamma", "Γ", 0.65), "I": ("I", "I", 0.55), "π": (r"\pi ", "π", 0.65),
    "∞": (r"\infty ", "∞", 1), "1": (r"\mathbf{1}", "1", 0.6), "d": ("d", "d", 0.55),
    "≈": (r" \approx ", " ≈ ", 1.4), "∫": (r"\int", "∫", 1.2), "Σ": (r"\sum", "Σ", 1.7), "Π": (r"\prod", "Π", 1.5),
}  # fmt: skip


class Notation:
    """Plain text, which is never broken into lines."""

    column = 1

    def sign(self, name: str) -> Box:
        entry: Any = _SIGNS[name]
        return Box(entry[self.column], entry[2])

    def row(self, *boxes: Box, level: int = ATOM) -> Box:
        text, width = "".join(box.text for box in boxes), sum(box.width for box in boxes)
        return Box(text, width, level, max(box.height for box in boxes))

    def packed(self, items: Sequence[tuple[str, Box]], room: float, level: int) -> Box:
        """Boxes, each after its sign, broken into lines where they don't fit the room."""
        return self.row(*(part for sign, box in items for part in (self.sign(sign), box)), level=level)

    def name(self, name: str, room: float) -> Box:
        return Box(escaping.plain_name(name))

    def decimal(self, text: str) -> Box:
        return Box(text, level=PRODUCT if "e" in text else ATOM)

    def group(self, box: Box, brackets: str = "()") -> Box:
        return Box(f"{brackets[0]}{box.text}{brackets[1]}")

    def tight(self, box: Box, level: int) -> Box:
        """The box, in brackets unless it holds together at least this tightly."""
        return box if box.level >= level else self.group(box)

    def fraction(self, above: Box, below: Box) -> Box:
        return Box(f"{self.tight(above, PRODUCT).text}/{self.tight(below, POWER).text}", level=QUOTIENT)

    def scripted(self, base: Box, sub: Box | None = None, sup: Box | None = None) -> Box:
        scripts = (mark + self.tight(box, ATOM).text for mark, box in (("_", sub), ("^", sup)) if box)
        return Box(base.text + "".join(scripts), level=POWER if sup else ATOM)

    def root(self, box: Box) -> Box:
        return Box("√" + self.tight(box, ATOM).text, level=POWER)

    def binomial(self, n: Box, k: Box) -> Box:
        return Box(f"C({n.text}, {k.text})")

    def cases(self, branches: Sequence[tuple[Box, Box | None]]) -> Box:
        lines = (f"{value.text} if {test.text}" if test else f"{value.text} otherwise" for value, test in branches)
        return Box("{" + "; ".join(lines) + "}")


class Tex(Notation):
    """TeX that pdflatex with amsmath, MathJax and KaTeX all read."""

    column = 0

    def packed(self, items: Sequence[tuple[str, Box]], room: float, level: int) -> Box:
        whole = super().packed(items, room, level)
        if (whole.width <= room and not any(box.rows for _, box in items)) or len(items) == 1:
            return whole
        lines: list[Box] = []
        for sign, box in items:
            opening = self.sign("by" if lines and sign in ("space", "beside") else sign)
            if box.rows and sign != ",":  # a part that is itself broken carries on below, indented
                text = (NEW_LINE + r"\quad {}").join(box.rows)
                lines.append(
                    Box(opening.text + text, box.width + max(opening.width, 1), height=box.height, rows=box.rows)
                )
            elif lines and not lines[-1].rows and (longer := self.row(lines[-1], self.sign(sign), box)).width <= room:
                lines[-1] = longer
            elif lines and sign == ",":
                lines[-1:] = self.row(lines[-1], opening), box._replace(rows=())
            else:
                lines.append(self.row(opening, box))
        rows = tuple(row.strip() for line in lines for row in line.text.split(NEW_LINE))
        text = "\\begin{aligned}\n" + " \\\\\n".join(f"&{row}" for row in rows) + "\n\\end{aligned}"
        return Box(text, max(line.width for line in lines) + 0.4, level, sum(line.height for line in lines), rows)

    def name(self, name: str, room: float) -> Box:
        parts = [("", Box(text, width)) for text, width in escaping.tex_name(name)]
        box = self.packed(parts, room, POWER if "^" in parts[-1][1].text else ATOM)
        return box._replace(text=box.text.replace(" _", "_").replace(" ^", "^"), rows=())

    def decimal(self, text: str) -> Box:
        digits, _, exponent = text.partition("e")
        if not exponent:
            return Box(text, len(text) / 2)
        return Box(rf"{digits} \times 10^{{{int(exponent)}}}", len(text) / 2 + 2, PRODUCT)

    def group(self, box: Box, brackets: str = "()") -> Box:
        if box.height == 1:
            return Box(f"{brackets[0]}{box.text}{brackets[1]}", box.width + 0.8)
        left, right = list("[]" if box.height > 2 and brackets == "()" else brackets)
        return Box(rf"\left{left}{box.text}\right{right}", box.width + 1.9, ATOM, box.height)

    def fraction(self, above: Box, below: Box) -> Box:
        text = rf"\frac{{{above.text}}}{{{below.text}}}"
        return Box(text, max(above.width, below.width) + 0.3, PRODUCT, above.height + below.height)

    def scripted(self, base: Box, sub: Box | None = None, sup: Box | None = None) -> Box:
        scripts = [(mark, box) for mark, box in (("_", sub), ("^", sup)) if box]
        limit = base.text == r"\int"
        text = "".join(
            mark + (box.text if limit and len(box.text) == 1 else f"{{{box.text}}}") for mark, box in scripts
        )
        width = base.width + max((SCRIPT * box.width + 0.1 for _, box in scripts), default=0)
        height = base.height + sum(box.height - 1 for _, box in scripts)
        return Box(base.text.rstrip(" ") + text, width, POWER if sup else ATOM, height)

    def root(self, box: Box) -> Box:
        return Box(rf"\sqrt{{{box.text}}}", box.width + 1.2, POWER, box.height)

    def binomial(self, n: Box, k: Box) -> Box:
        return Box(rf"\binom{{{n.text}}}{{{k.text}}}", max(n.width, k.width) + 1.6, ATOM, n.height + k.height)

    def cases(self, branches: Sequence[tuple[Box, Box | None]]) -> Box:
        tests = [test or Box(r"\text{otherwise}", 4.3) for _, test in branches]
        lines = (rf"\displaystyle {value.text} & {test.text}" for (value, _), test in zip(branches, tests, strict=True))
        width = max(value.width for value, _ in branches) + max(test.width for test in tests) + 2.4
        text = "\\begin{cases}\n" + " \\\\[1.5ex]\n".join(lines) + "\n\\end{cases}"
        return Box(text, width, PRODUCT, sum(value.height for value, _ in branches) + 1)


UNLIMITED = math.inf
