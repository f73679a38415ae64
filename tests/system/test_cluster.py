import json
import pickle
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support.processes import command, environment
from support.runs import blobs
from support.studies import compare_quietly, scores, small

import scl_moa as scl
from scl_moa.persistence.pickling import dumps
from scl_moa.studies.cluster import _Shipment
from scl_moa.studies.grid import Job, scenario_of

LOOPBACK = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

HEAD = """
import sys, ray, ray._private.node
# Even with usage reporting off, that server asks the cloud's metadata addresses where it runs.
ray._private.node.Node.start_api_server = lambda *_, **__: None
head = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
print(head.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""

MINE = """
import os, signal
from scl_moa.learners import Naive

class Mine(Naive):
    def update(self, x, y):
        if self.random_seed == 1 and os.path.exists({flag!r}):
            os.remove({flag!r})
            os.kill(os.getpid(), signal.SIGKILL)
        super().update(x, y)
"""


@pytest.fixture
def address(tmp_path_factory):
    with subprocess.Popen(
        [sys.executable, "-c", HEAD],
        cwd=tmp_path_factory.mktemp("head"),
        env=environment(**LOOPBACK, RAY_worker_niceness=0),  # or other tests starve them
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as head:
        found = head.stdout.readline().strip()
        assert found.startswith("127.0.0.1:")
        yield found


def test_a_cluster_gives_the_serial_scores_and_outlives_a_worker(address, tmp_path):
    (flag := tmp_path / "flag").touch()
    (tmp_path / "mine.py").write_text(MINE.format(flag=str(flag)))
    blobs().export(tmp_path / "own.csv")
    (tmp_path / "s.toml").write_text("""
        runs = 2
        learners = ["ARF", { spec = "mine:Mine", name = "Naive" }]
        scenarios = [{ file = "own.csv", concept = "concept" }, "support.studies:small"]""")
    arguments = ("study", "s.toml", "--cluster", address, "--json")
    done = command(*arguments, cwd=tmp_path, **LOOPBACK)
    assert done.returncode == 1 and "1 of 8 runs failed" in done.stderr, done.stderr
    assert "died" in json.loads(done.stdout)["failures"][0]["message"]
    again = command(*arguments, cwd=tmp_path, **LOOPBACK)
    assert again.returncode == 0, again.stderr
    own = scl.scenarios.open_data(tmp_path / "own.csv", concept="concept")
    serial = compare_quietly(["ARF", "Naive"], [own, small], runs=2)
    assert scores(scl.load(tmp_path / "s")) == scores(serial)


def test_each_data_set_is_sent_once_and_needs_no_file(tmp_path):
    blobs().export(path := tmp_path / "own.csv")
    opened, sent = scl.scenarios.open_data(path, concept="concept"), []
    shipment = _Shipment(SimpleNamespace(put=lambda data: sent.append(dumps(data))))
    sources = [opened, opened(1), lambda seed: opened(seed), "real"]
    expected = scores(compare_quietly("HAT", opened, runs=1, seed=1))
    for source in sources:
        for seed in (1, 1, 2, 2):
            shipment.of(Job("HAT", "HAT", None, source, "own", seed))
    path.unlink()
    assert len(sent) == 1 + 1 + 2
    for content in sent[:3]:
        scenario = scenario_of(pickle.loads(content), 1)
        assert scores(compare_quietly("HAT", scenario, runs=1, seed=1)) == expected
