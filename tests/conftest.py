import gc
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from unittest.mock import MagicMock

import pytest
from hypothesis import HealthCheck, settings

# Short runs spend more on the JVM's optimising compiler and its parallel collector than they gain.
os.environ.setdefault("CAPYMOA_JVM_ARGS", "-Xmx4g -Xss10M -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
# Tests run side by side, where idle threads that spin take the core of the other worker.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


# Each of Python's full collections has JPype start one in Java.
gc.set_threshold(20_000, 20, 20)

pytest.register_assert_rewrite("support")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    if config.getoption("numprocesses", None) and not hasattr(config, "workerinput"):
        return  # this process only hands out the tests
    import_module("scl_moa.learners")  # starts the JVM before any test imports CapyMOA
    # capymoa.ocl imports torchvision for its data sets alone. Its strategies run as they are.
    if not find_spec("torchvision"):
        absent = ["torchvision", "torchvision.transforms", "torchvision.transforms.functional"]
        sys.modules.update(dict.fromkeys(absent, MagicMock()))
        import_module("capymoa.ocl")
        for name in absent:
            del sys.modules[name]


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks all that PyTorch and pandas have imported


@pytest.fixture
def without_figures(monkeypatch):
    """Drawing takes most of a report's time."""
    monkeypatch.setattr("scl_moa.report.folder._figures", lambda study: {})


@pytest.fixture
def draft_figures(monkeypatch):
    """Each figure is drawn once, coarsely, and its PDF is left empty."""
    from scl_moa.report.drawing import rendered

    def draft(figure, kind, dpi=None):
        return rendered(figure, kind, 30) if kind == "png" else b""

    monkeypatch.setattr("scl_moa.report.folder.rendered", draft)


@pytest.fixture
def short_look_ahead(monkeypatch):
    """So that a few thousand rows reach beyond what is read before an endless stream starts."""
    monkeypatch.setattr("scl_moa.data.loading._LOOK_AHEAD", 100)
    monkeypatch.setattr("scl_moa.data.table._CHUNK_CELLS", 1000)
