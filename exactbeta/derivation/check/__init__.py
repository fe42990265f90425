"""Proving or refuting steps."""

from exactbeta.derivation.check import checker, signs
from exactbeta.derivation.check.as_printed import as_meant, name_of, read_relations, with_fractions
from exactbeta.derivation.check.checker import Finding, Statement, judge_proportional
from exactbeta.derivation.check.definitions import OUT_OF_REACH
from exactbeta.derivation.check.euler import tail_between

__all__ = [
    "OUT_OF_REACH", "Finding", "Statement", "as_meant", "checker", "judge_proportional", "name_of", "read_relations",
    "signs", "tail_between", "with_fractions",
]  # fmt: skip
