"""Refusing a typed formula that readers would take in different ways."""

import re
from itertools import pairwise
from typing import Any


class Unreadable(Exception):
    """The position, and what is wrong there."""


def check_unambiguous(tree: Any, text: str) -> None:
    """Refuse what readers would take in different ways."""
    for node in tree.iter_subtrees():
        if node.data in ("divisor", "bare_call"):
            last = node.children[-1]
            while last.data == "signed":
                last = last.children[-1]
            if last.data == "run":
                raise Unreadable(last.children[1].meta.start_pos, "is this above or below the line? Use brackets or *")
        if node.data in ("divisor", "power", "raised") and any(map(_is_percentage, node.children)):
            raise Unreadable(node.meta.start_pos, "how much of this is the percentage? Use brackets")
        if node.data == "quotient" and _ends_in_an_angle(node.children[0]):
            raise Unreadable(node.children[1].meta.start_pos, "is this inside the function? Use brackets")
        if node.data == "quotient" and _may_be_a_root(text, node.children[0].meta.end_pos):
            raise Unreadable(node.children[1].meta.start_pos, "is this part of the exponent? Use brackets")
        if node.data in ("power", "raised", "factorial") and _is_braced_argument(node, text):
            raise Unreadable(node.meta.start_pos, "LaTeX hides these braces, so this is ambiguous; use brackets")
        if node.data == "root" and node.children[0].data == "factorial":
            raise Unreadable(node.meta.start_pos, "is the factorial under the root? Use brackets")
        for before, after in pairwise(node.children if node.data == "run" else ()):
            first = after
            while first.data in ("power", "raised", "factorial"):
                first = first.children[0]
            if _may_run_on(before, after, first):
                raise Unreadable(after.meta.start_pos, "is this part of the exponent? Use brackets or a space")
            opening = text[after.meta.start_pos]
            unbraced = first.children[0] if opening == "{" else first
            is_mixed = before.data == "number" and unbraced.data == "fraction" and _is_of_numbers(unbraced)
            is_higher_root = before.data == "raised" and opening == "√"
            is_decimal = before.data == "number" and "." in before.children[0]
            is_recurring = is_decimal and first.data == "group" and first.children[0].data == "number"  # 0.1(6)
            if (
                before.data in ("bare_call", "root")
                or is_mixed
                or is_higher_root
                or opening == "."
                or is_recurring
                or (first.data == "number" and not _can_precede_a_number(before, after, text))
            ):
                raise Unreadable(after.meta.start_pos, "this is ambiguous; put brackets or * before it")


def _may_be_a_root(text: str, slash: int) -> bool:
    """As θ^1/2 may. Nobody writes a first power in order to halve it."""
    return bool(re.search(r"(\^|\*\*)\s*[-−]?1$", text[:slash]) and re.match(r"\s*/\s*\d(?![\d.!])", text[slash:]))


def _may_run_on(before: Any, after: Any, first: Any) -> bool:
    """In e^-2θ and e^2θ^2 the exponent may or may not take in what follows. In p^3q^5 it plainly does not."""
    if before.data != "power" or after.meta.start_pos > before.meta.end_pos or before.children[1].data == "group":
        return False
    base, exponent = before.children
    is_exponential = base.children[:1] in (["e"], ["E"])
    return is_exponential or (first.data == "name" and (after is first or exponent.data == "signed"))


def _can_precede_a_number(before: Any, after: Any, text: str) -> bool:
    """As in (1 - θ) 2 and 3! 5!. In θ^1 000 and θ 2, the number may belong to what is before it."""
    is_of_powers = before.data not in ("number", "name") and after.data != "number"
    return is_of_powers or text[before.meta.end_pos - 1] in ")]}"


def _is_braced_argument(node: Any, text: str) -> bool:
    r"""As in \ln{2}^2 and 2^{3}!."""
    first, last = node.children[0], node.children[-1]
    is_on_a_call = first.data == "call" and first.children[0] != "sqrt" and text[first.meta.end_pos - 1] == "}"
    return is_on_a_call or (
        getattr(last, "data", "") == "factorial" and last is not first and text[last.meta.start_pos] == "{"
    )


def _is_percentage(node: Any) -> bool:
    return getattr(node, "data", "") == "number" and "%" in node.children[0]


def _ends_in_an_angle(node: Any) -> bool:
    """As sin π does, in sin π/2."""
    while node.data in ("run", "factors", "signed", "divisor", "quotient"):
        node = node.children[-1]
    return node.data == "bare_call" and node.children[0] in ("sin", "cos", "exp")


def _is_of_numbers(fraction: Any) -> bool:
    return all(group.children[0].data == "number" for group in fraction.children)
