"""Worked solutions: steps as data, their builders, a checker, and renderers."""

from exactbeta.derivation.build import derive
from exactbeta.derivation.steps import Derivation, Step, latex_document

__all__ = ["Derivation", "Step", "derive", "latex_document"]
