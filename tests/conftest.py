import os

# Short runs spend more on the JVM's optimising compiler than they gain from it.
os.environ.setdefault("CAPYMOA_JVM_ARGS", "-Xmx4g -Xss10M -XX:TieredStopAtLevel=1")
# Tests run side by side, where idle threads that spin take the core of the other worker.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from hypothesis import HealthCheck, settings  # noqa: E402

import scl_moa.learners  # noqa: E402, F401  (starts the JVM before any test imports CapyMOA)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
