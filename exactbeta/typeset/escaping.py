"""Users' text and the names of symbols, made safe for LaTeX and Markdown. Text is never taken as markup."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

_LETTERS = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi
psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
GREEK = dict(zip(_LETTERS.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", strict=True))

_SIGNS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {
    "−": "-", "×": r"\times", "·": r"\cdot", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "±": r"\pm",
    "∞": r"\infty", "∝": r"\propto", "→": r"\to", "∫": r"\int", "√": r"\surd", "∈": r"\in", "µ": r"\mu",
    "²": "{}^2", "³": "{}^3", "°": r"{}^\circ", "<": "<", ">": ">", "|": "|",
}  # fmt: skip
_ESCAPED = {character: f"\\{character}" for character in "#$%&_{}"}
_TEXT = _ESCAPED | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": "{`}", '"': "''",
    "[": "{[}", "“": "``", "”": "''", "‘": "{`}", "’": "'", "–": "--", "—": "---", "…": r"\dots{}", "ß": r"\ss{}",
    "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "ł": r"\l{}", "Ł": r"\L{}",
}  # fmt: skip
_MATH = _SIGNS | _ESCAPED | {"\\": r"\backslash", "~": r"\sim", "^": r"\wedge", "|": r"\mid", "*": r"\ast", " ": "~"}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_WORD = re.compile(r"\\?[A-Za-z]+|[0-9]+|.", re.DOTALL)
_RUN_OF_SIGNS = re.compile("[{0}][{0}0-9]*".format("".join(sign for sign in _SIGNS if not sign.isascii())))
_MATHS_PART = re.compile(
    r"(?<=\d)e(?P<exponent>[-+]?\d+)|(?<=\d),(?=\d{3})|\.\.\.|, |beta\(|"
    r"[\d ()[\]/=+\-.,]|(?P<name>[^ ()[\]/=+\-.,]+)"
)
LONG_WORD = 16


def _code(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def _tex_character(character: str) -> str:
    if character in _TEXT or character in _SIGNS:
        return _TEXT.get(character) or f"${_SIGNS[character]}$"
    if character.isascii() and character.isprintable():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{{_code(character)}}}"


def _tex_prose_word(word: re.Match[str]) -> str:
    characters = list(map(_tex_character, word[0]))
    is_long = sum(min(len(character), 10) for character in characters) > LONG_WORD + 6 or len(word[0]) > LONG_WORD
    return (r"\allowbreak{}" if is_long else "").join(characters)


def tex_text(text: str) -> str:
    """Text for pdflatex, with no further packages. A character that it can't set is shown by its code."""
    return re.sub(r"\S+", _tex_prose_word, re.sub(r"\s+", " ", unicodedata.normalize("NFC", text)))


def markdown_text(text: str) -> str:
    """Text that stays text in Markdown, in the HTML made from it, and under MathJax.

    Greek letters and mathematical signs are set as maths, as pandoc with pdflatex stops at them in text.
    """
    special = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": r"<span>\$</span>", "\\": r"<span>\\</span>"}
    escaped = re.sub(r"[&<>$\\`*_\[\]~|#]", lambda m: special.get(m[0], "\\" + m[0]), re.sub(r"\s+", " ", text))
    return _RUN_OF_SIGNS.sub(lambda run: f"${' '.join(_SIGNS.get(x, x) for x in run[0])}$", escaped)


def portable(tex: str) -> str:
    """TeX that survives Markdown. GitHub reads \\, as an escaped comma, and a table ends its cell at a bar."""
    return tex.replace(r"\,", r"\thinspace ").replace(r"\\[1.5ex]", r"\\").replace("|", r"\vert ").strip()


def plain_name(name: str) -> str:
    return re.sub(r"\\?([A-Za-z]+)", lambda word: GREEK.get(word[1], word[0]), " ".join(name.split()))


def _tex_word(word: str) -> str:
    """A word or a sign in maths."""
    if word in _MATH:
        return _MATH[word] + " "
    if word.isascii() and word.isalnum():
        return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"
    if word in "()[],./!?:;+-=@":
        return word + " " * (word == "]")
    return rf"\text{{{_code(word)}}}"


def _words(text: str) -> Iterator[str]:
    for word in _WORD.findall(text):
        if word[0] == "\\" and len(word) > 1:
            yield "\\"
            word = word[1:]
        yield from (word[i : i + 8] for i in range(0, len(word), 8))


@lru_cache(maxsize=1024)
def tex_name(name: str) -> str:
    """A name in maths: Greek letters as such, and _x, ^x, ' and final digits as scripts."""
    name = re.sub(r"^([^\W\d_]+)([0-9]+)$", r"\1_\2", plain_name(name))
    found: list[str] = []
    scripts = "_^"  # those that the last part can't take
    for mark, braced, bare, other in re.findall(r"([_^])(?:\{([^{}]{1,8})\}|([^\W_]{1,8}|\*))|('|[^_^']+|.)", name):
        if mark or other == "'":
            script = "".join(map(_tex_word, _words(braced or bare))).strip() if mark else r"\prime"
            mark = mark or "^"
            if mark in scripts:
                found.append("{}")
                scripts = ""
            found[-1] = f"{found[-1].rstrip()}{mark}{{{script}}}"
            scripts += mark
        else:
            found += map(_tex_word, _words(other))
            scripts = "^" * ("^" in found[-1])
    return "".join(found).strip() or "{}"


def tex_maths(text: str) -> str:
    """Simple maths, set as a name is, with its powers of ten, its thousands and its dots."""

    def tex(part: re.Match[str]) -> str:
        exponent, name = part["exponent"], part["name"]
        if exponent:
            return rf" \times 10^{{{int(exponent)}}}"
        return {",": "{,}", "...": r"\dots ", "beta(": r"\mathrm{beta}("}.get(part[0]) or (
            tex_name(name) + " " if name else part[0]
        )

    return re.sub(r" +(?=[ (),\]]|$)", "", _MATHS_PART.sub(tex, text))
