"""Signs and accurate balls: raise the precision, go to the exact value where a ball cannot settle it."""

import math
from contextlib import suppress

import sympy
from flint import arb

from exactbeta.errors import TooLarge, Undecided
from exactbeta.exact.graph import Node, Real, ball, children, formula, precision, ratio, walk
from exactbeta.exact.proof import identity

FIRST_BITS = 84  # enough for a float, so that a sign test and a later conversion share one evaluation
CHEAP_FRACTION_BITS = 2**21
PROVABLE_NODES = 2000


def enclose(value: Real, bits: int) -> arb:
    with precision(bits):
        return ball(value)


def sign(value: Real) -> int:
    """-1, 0 or 1, proved; `Undecided` where it can't be."""
    if not isinstance(value, Node):
        return (value > 0) - (value < 0)
    if value.positive:
        return 1
    if found := _ball_sign(value, FIRST_BITS):
        return found
    if exact := ratio(value, CHEAP_FRACTION_BITS):
        return (exact.p > 0) - (exact.p < 0)
    if _vanishes(value):
        return 0
    with suppress(TooLarge):
        for bits in (256, 1200, 2**14):
            if bits <= max(256, value.ceiling // 16) and (found := _ball_sign(value, bits)):
                return found
    if exact := ratio(value):
        return (exact.p > 0) - (exact.p < 0)
    raise Undecided(
        "two values agree to every digit that was tried, but could not be proved equal; compare their .digits(n)"
    )


def _ball_sign(value: Node, bits: int) -> int:
    enclosure = enclose(value, bits)
    return (enclosure > 0) - (enclosure < 0)


def _vanishes(value: Node) -> bool:
    written: dict[Node, int] = {}  # a formula repeats the parts that the graph shares
    for node in walk(value, children, lambda _: False):
        written[node] = 1 + sum(written[child] for child in node.children)
    if len(written) > PROVABLE_NODES or written[value] > 10 * PROVABLE_NODES:
        return False
    return identity.is_zero(formula(value, opaque=lambda _: sympy.Dummy(real=True)))


def accurate(value: Real, bits: int) -> arb:
    """A ball with at least this many bits of relative accuracy, or an exact zero."""
    if not isinstance(value, Node):
        return enclose(value, bits + 4)
    if bits > 2000:
        ratio(value, 100 * bits)  # gamma functions to many digits cost more than a short fraction
    working, nonzero, retried = max(bits + 20, FIRST_BITS), value.positive, False
    while working <= value.ceiling:
        enclosure = enclose(value, working)
        reached = enclosure.rel_accuracy_bits() if enclosure.is_finite() else 0
        if reached >= bits:
            return enclosure
        if reached > 0:
            working = max(working + bits - reached + 20, min(working + working // 8, value.ceiling))
        elif not nonzero and enclosure.is_finite():
            if not sign(value):
                return arb(0)
            nonzero = True
        elif not value.exact and ratio(value, CHEAP_FRACTION_BITS):
            continue
        else:
            working = 2 * working if retried or not value.positive else working + 8  # asking twice may be enough
            retried = True
    if ratio(value):
        return enclose(value, bits + 4)
    raise TooLarge(
        f"this value can be worked to about {value.ceiling * math.log10(2):,.0f} digits, which is not enough to prove "
        f"{bits * math.log10(2):,.0f}; ask for fewer"
    )
