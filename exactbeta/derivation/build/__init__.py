"""Writing the steps of a worked solution."""

from exactbeta.derivation.build.subjects import derive

__all__ = ["derive"]
