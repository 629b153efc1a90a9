import os

import pytest
from hypothesis import settings

# Several frameworks share the GPU here.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
pytest.register_assert_rewrite("kinds")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=400)
settings.load_profile("seeded")
