"""Sentences with maths in them. Only what is marked here is maths: any other text stays text."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactbeta.lazy import lazy
from exactbeta.typeset import escaping
from exactbeta.typeset.printers import Plain, Tex

LONG_NUMBER = 17  # characters; a shorter one is never broken
_RAISED = str.maketrans("-−0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Phrase(str):
    """Its own plain text. Each of its `parts` is some of that, with its TeX if it is maths."""

    parts: tuple[tuple[str, str | None], ...]


def parts_of(text: str) -> tuple[tuple[str, str | None], ...]:
    return text.parts if isinstance(text, Phrase) else ((text, None),)


def _phrase(*parts: tuple[str, str | None]) -> Phrase:
    made = Phrase("".join(plain for plain, _ in parts))
    made.parts = parts
    return made


def phrase(*texts: str) -> Phrase:
    """The texts, one after another."""
    parts: list[tuple[str, str | None]] = []
    for plain, tex in (part for text in texts for part in parts_of(text) if part[0]):
        if parts and tex is not None and parts[-1][1] is not None:  # maths runs on into maths
            before, its_tex = parts.pop()
            plain, tex = before + plain, f"{its_tex} {tex}"
        parts.append((plain, tex))
    return _phrase(*parts)


def maths(plain: str, tex: str | None = None) -> Phrase:
    """Simple maths, such as beta(2, 3) or P(D) ≈ 3.161e-11, which is set sign by sign unless its TeX is given."""
    return _phrase((plain, escaping.tex_maths(plain) if tex is None else tex))


def power_of_ten(exponent: int | str) -> str:
    return "10" + str(exponent).translate(_RAISED)


def scientific(text: str) -> Phrase:
    """A decimal with its power of ten as a book writes it: 3.161 × 10⁻¹¹."""
    plain = re.sub(r"e([-+]?\d+)", lambda power: " × " + power_of_ten(int(power[1])), text)
    return maths(plain, escaping.tex_maths(text))


def joined(texts: Sequence[str], last: str = " and ") -> Phrase:
    """a, b and c"""
    gaps = ["", *[", "] * (len(texts) - 2), last]
    return phrase(*(part for pair in zip(gaps, texts, strict=False) for part in pair))


def in_latex(text: str, unbroken: int = 30) -> str:
    """A line may break after a comma or a long fraction's slash, and a long number after so many `unbroken` digits."""

    def in_runs(number: re.Match[str]) -> str:
        return r"\allowbreak ".join(textwrap.wrap(number[0], unbroken))

    def breakable(tex: str) -> str:
        tex = re.sub(rf"[\d.]{{{LONG_NUMBER},}}", in_runs, tex)
        return re.sub(r"/(?=\d{4})|, ", r"\g<0>\\allowbreak ", tex)

    pieces = (escaping.tex_text(plain) if tex is None else f"${breakable(tex)}$" for plain, tex in parts_of(text))
    return re.sub(r"(?<!\\)\$\$", "${}$", "".join(pieces)).strip()


def in_markdown(text: str) -> str:
    pieces = (escaping.markdown_text(x) if tex is None else f"${escaping.portable(tex)}$" for x, tex in parts_of(text))
    return "".join(pieces).strip()


@dataclass(frozen=True)
class Notation:
    """The choices that hold throughout a document: the letter for θ, and decimals or fractions."""

    symbol: str = "θ"
    decimals: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Notation, (self.symbol, self.decimals)

    @lazy
    def _printers(self) -> tuple[Plain, Tex, Tex]:
        choices = self.symbol, self.decimals
        return Plain(*choices), Tex(*choices), Tex(*choices, inline=True)

    def plain(self, expr: Any) -> str:
        return self._printers[0].side(expr)

    def tex(self, expr: Any) -> str:
        return self._printers[1].side(expr)

    def inline_tex(self, expr: Any) -> str:
        return self._printers[2].side(expr)

    def maths(self, expr: Any) -> Phrase:
        """A formula for a line of text."""
        return maths(self.plain(expr), self.inline_tex(expr))

    def words(self, template: str, *values: Any) -> Phrase:
        """Our own sentence, with simple maths between $ signs. Each {} takes some text, or a formula."""
        rest, texts = iter(values), list[str]()
        for part in re.split(r"(\{\}|\$[^$]*\$)", template.replace("θ", self.symbol)):
            if part == "{}":
                value = next(rest)
                texts.append(value if isinstance(value, str) else self.maths(value))
            else:
                texts.append(maths(part[1:-1]) if part.startswith("$") else part)
        return phrase(*texts)


def plain(expr: Any) -> str:
    return Plain().side(expr)
