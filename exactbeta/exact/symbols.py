"""θ, and which symbols are the same variable."""

import re
import unicodedata
from functools import lru_cache

import sympy

theta = sympy.Symbol("theta")
"""θ, the probability of heads. Any symbol named theta or θ that is passed in is taken to be this one."""
_LOWERED = re.compile("(?<=.)[ₐ-ₜᵢ-ᵪⱼ]+")
_VARIANT = re.compile(r"(?<![A-Za-z])var(?=(theta|phi|epsilon|rho|kappa|sigma|pi)(?![A-Za-z]))")


def _spelled(letter: str) -> str:
    """A Greek letter as sympy names it; anything else as it is."""
    match unicodedata.name(letter, "").split():
        case ["GREEK", "SMALL", "LETTER", name]:
            return name.lower()
        case ["GREEK", "CAPITAL", "LETTER", name]:
            return name.capitalize()
    return letter


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """One spelling for names that print alike.

    >>> canonical("θ"), canonical("α1"), canonical("Λ")
    ('theta', 'alpha_1', 'Lambda')
    """
    bare = re.sub(r"[\s\\{}]", "", unicodedata.normalize("NFKC", _LOWERED.sub(r"_\g<0>", name)))
    spelled = _VARIANT.sub("", "".join(map(_spelled, bare)).replace("amda", "ambda"))
    return re.sub(r"^([^\W\d_]+)([0-9]+)$", r"\1_\2", spelled)
