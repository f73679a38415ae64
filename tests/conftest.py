import os
import sys
from importlib import import_module
from importlib.util import find_spec
from unittest.mock import MagicMock

# Short runs spend more on the JVM's optimising compiler than they gain from it.
os.environ.setdefault("CAPYMOA_JVM_ARGS", "-Xmx4g -Xss10M -XX:TieredStopAtLevel=1")
# Tests run side by side, where idle threads that spin take the core of the other worker.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from hypothesis import HealthCheck, settings  # noqa: E402

import scl_moa.learners  # noqa: E402, F401  (starts the JVM before any test imports CapyMOA)

# capymoa.ocl imports torchvision for its data sets alone. Its strategies run as they are.
if not find_spec("torchvision"):
    absent = ["torchvision", "torchvision.transforms", "torchvision.transforms.functional"]
    sys.modules.update(dict.fromkeys(absent, MagicMock()))
    import_module("capymoa.ocl")
    for name in absent:
        del sys.modules[name]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
