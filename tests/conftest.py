import os

import pytest
from hypothesis import HealthCheck, settings

from tests.priors import PRIORS

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "seeded", derandomize=True, max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(params=PRIORS)
def prior(request):
    """Each kind of prior in turn."""
    return PRIORS[request.param]()
