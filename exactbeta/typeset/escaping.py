"""Users' text and the names of symbols, made safe for LaTeX and Markdown. Text is never taken as markup."""

import re
import unicodedata
from collections.abc import Iterator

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


def tex_text(text: str) -> str:
    """Text for pdflatex, with no further packages. A character that it can't set is shown by its code."""
    words = []
    for word in unicodedata.normalize("NFC", text).split():
        characters = list(map(_tex_character, word))
        long = sum(min(len(character), 10) for character in characters) > LONG_WORD + 6 or len(word) > LONG_WORD
        words.append((r"\allowbreak{}" if long else "").join(characters))
    return " ".join(words).replace("$$", "${}$")


def markdown_text(text: str) -> str:
    """Text that stays text in Markdown, in the HTML made from it, and under MathJax."""
    special = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": r"<span>\$</span>", "\\": r"<span>\\</span>"}
    return re.sub(r"[&<>$\\`*_\[\]~|#]", lambda m: special.get(m[0], "\\" + m[0]), " ".join(text.split()))


def plain_name(name: str) -> str:
    return re.sub(r"\\?([A-Za-z]+)", lambda word: GREEK.get(word[1], word[0]), " ".join(name.split()))


def _tex_word(word: str) -> tuple[str, float]:
    """A word or a sign in maths, and a bound on its width in ems."""
    if word in _MATH:
        return _MATH[word] + " ", 1.4 if word in "|<>≤≥≠≈−×±→∝∈~^*" else 0.85 if word != "θ" else 0.5
    if word.isascii() and word.isalnum():
        width = sum(1.1 if c in "MW" else 0.9 if c.isupper() or c in "mw" else 0.6 for c in word)
        return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}", width
    if word in "()[],./!?:;+-=@":
        return word + " " * (word == "]"), 1.4 if word in "+-=:" else 0.8 if word == "@" else 0.5
    return rf"\text{{{_code(word)}}}", 6.5


def _words(text: str) -> Iterator[str]:
    for word in _WORD.findall(text):
        if word[0] == "\\" and len(word) > 1:
            yield "\\"
            word = word[1:]
        yield from (word[i : i + 8] for i in range(0, len(word), 8))


def tex_name(name: str) -> list[tuple[str, float]]:
    """A name in maths, in parts with their widths: Greek letters as such, and _x, ^x, ' and final digits as scripts."""
    name = re.sub(r"^([^\W\d_]+)([0-9]+)$", r"\1_\2", plain_name(name))
    found: list[tuple[str, float]] = []
    scripts = "_^"  # those that the last part can't take
    for mark, braced, bare, other in re.findall(r"([_^])(?:\{([^{}]{1,8})\}|([^\W_]{1,8}|\*))|('|[^_^']+|.)", name):
        if mark or other == "'":
            texts, widths = zip(*map(_tex_word, _words(braced or bare)), strict=True) if mark else ([r"\prime"], [0.4])
            mark = mark or "^"
            if mark in scripts:
                found.append(("{}", 0))
                scripts = ""
            found[-1] = f"{found[-1][0]}{mark}{{{''.join(texts).strip()}}}", found[-1][1] + 0.8 * sum(widths)
            scripts += mark
        else:
            found += map(_tex_word, _words(other))
            scripts = "^" * ("^" in found[-1][0])
    return found or [("{}", 0)]
