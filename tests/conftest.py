from hypothesis import HealthCheck, settings

import scl_moa.learners  # noqa: F401  (starts the JVM before any test imports CapyMOA)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
