"""The prover of identities. It uses exact arithmetic only, and none of the engine."""

from exactbeta.exact.proof import constants, identity
from exactbeta.exact.proof.domains import (
    always_taken,
    counts,
    domain,
    in_limits,
    off_poles,
    range_of,
    unless_described,
    within_ranges,
)
from exactbeta.exact.proof.facts import Claim, ClaimKind, Facts, claims_of, gamma_arguments
from exactbeta.exact.proof.identity import Proof
from exactbeta.exact.proof.reader import SUMMED_DEGREE, Convergent, degree, is_readable

__all__ = [
    "SUMMED_DEGREE", "Claim", "ClaimKind", "Convergent", "Facts", "Proof", "always_taken", "claims_of", "constants",
    "counts", "degree", "domain", "gamma_arguments", "identity", "in_limits", "is_readable", "off_poles", "range_of",
    "unless_described", "within_ranges",
]  # fmt: skip
