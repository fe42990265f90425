"""Worked solutions: steps as data, their builders, a checker, and renderers."""

from exactbeta.derivation.build import derive
from exactbeta.derivation.steps import Derivation, Step, equation, latex_document

__all__ = ["Derivation", "Step", "derive", "equation", "latex_document"]
