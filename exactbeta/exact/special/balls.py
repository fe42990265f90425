"""Small functions of balls."""

from flint import arb


def log_beta(a: arb, b: arb) -> arb:
    return a.lgamma() + b.lgamma() - (a + b).lgamma()


def magnitude(x: arb) -> int:
    """A whole n with |x| < 2**n."""
    mantissa, exponent = x.abs_upper().man_exp()
    return mantissa.bit_length() + int(exponent)


def guard_bits(x: arb) -> int:
    """The bits that are lost in exponentiating something the size of x log x."""
    return max(magnitude(x), 0) + 12 if x.is_finite() else 0
