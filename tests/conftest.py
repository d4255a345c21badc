import os

import pytest
from hypothesis import HealthCheck, settings

# Seeded, so that a run is repeatable. REGCLI_EXAMPLES=5000 searches further, from a fresh seed.
_examples = os.environ.get("REGCLI_EXAMPLES")
settings.register_profile(
    "regcli",
    derandomize=not _examples,
    max_examples=int(_examples or 120),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("regcli")
pytest.register_assert_rewrite("support")
