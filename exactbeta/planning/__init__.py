"""Planning a study: when to stop, how often that is wrong, and how many are needed."""

from exactbeta.planning import rules
from exactbeta.planning.designs import design
from exactbeta.planning.outcomes import Outcome
from exactbeta.planning.plan import Plan
from exactbeta.planning.sample_sizes import SampleSize, sample_size

__all__ = ["Outcome", "Plan", "SampleSize", "design", "rules", "sample_size"]
