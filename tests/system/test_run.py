"""`scl-moa run` as a process: its pipes, signals and sudden ends."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pandas as pd
import pytest
from support.processes import command
from support.shifts import calm

import scl_moa as scl

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It sends POSIX signals")

ROWS = calm(5000)
LOG = [
    line
    for id, row in enumerate(ROWS.drop(columns="label").to_dict("records"))
    for line in [{"id": id} | row]
    + [{"id": id - 9, "label": ROWS["label"].get(id - 9)}] * (id >= 9)
]


def new():
    return scl.new_model("HAT", target="label", columns_from=ROWS)


@pytest.fixture
def path(tmp_path):
    new().save(tmp_path / "m")
    return tmp_path / "m"


@contextmanager
def running(path, *options):
    """The process, and the lines that it says its model has had."""
    words = [sys.executable, "-m", "scl_moa", "run", path, *options]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(words, bufsize=0, **pipes) as child:
        try:
            said = child.stderr.readline().decode()
            assert (found := re.match(r"Loaded .*, which has had (\d+) lines", said)), said
            yield child, int(found[1])
        finally:
            child.kill()


def send(child, lines):
    child.stdin.write("".join(json.dumps(line) + "\n" for line in lines).encode())


def ask(child, line):
    send(child, [line])
    return json.loads(child.stdout.readline())


def served(model, lines):
    replies = []
    for line in lines:
        if "label" in line:
            model.label(line["id"], line["label"])
            replies.append({"id": line["id"], "learned": True})
        else:
            row = {key: value for key, value in line.items() if key != "id"}
            replies.append({"id": line["id"], "prediction": model.predict(row, id=line["id"])})
    return replies


def test_after_each_of_twenty_kills_it_has_the_very_model_of_the_lines_that_it_counts(tmp_path):
    """Two models take ten each. A save follows every other line, so many kills land in one."""
    expected = served(new(), LOG)

    def kill_ten_times(seed):
        rng, counts, answered = random.Random(seed), [], 0
        for _ in range(10):
            with running(tmp_path / f"{seed}" / "m", "--save-every", "2") as (child, count):
                assert count >= answered - 2
                counts.append(count)
                send(child, LOG[count : count + 300])
                replies = [json.loads(child.stdout.readline()) for _ in range(rng.randint(3, 40))]
                time.sleep(rng.random() / 20)
            assert replies == expected[count : count + len(replies)]
            answered = count + len(replies)
        return counts

    for seed in (0, 1):
        new().save(tmp_path / f"{seed}" / "m")
    with ThreadPoolExecutor(2) as pool:
        for seed, counts in enumerate(pool.map(kill_ten_times, (0, 1))):
            assert counts == sorted(set(counts))
            left, unbroken = scl.load_model(path := tmp_path / f"{seed}" / "m"), new()
            served(unbroken, LOG[: left.progress.answered + left.progress.learned])
            assert left.progress == unbroken.progress
            pd.testing.assert_frame_equal(left.predict_proba(ROWS), unbroken.predict_proba(ROWS))
            left.save(path)
            assert os.listdir(path.parent) == ["m"]


def test_it_answers_at_once_saves_when_idle_keeps_writers_out_and_saves_on_sigterm(path):
    with running(path, "--save-every", "1s") as (child, _):
        assert [ask(child, line) for line in LOG[:20]] == served(new(), LOG[:20])
        refused = command("learn", path, "-")
        assert refused.returncode == 2 and "Another writer is using" in refused.stderr
        assert scl.load_model(path).progress.answered == 15
        ask(child, LOG[20])
        child.terminate()
        assert child.wait(60) == 0 and b"which has had 21 lines" in child.stderr.read()
    assert scl.load_model(path).progress[:2] == (15, 6) and os.listdir(path.parent) == ["m"]


@pytest.mark.parametrize(("end", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130), (None, 1)])
def test_it_saves_when_no_one_reads_its_answers(end, status, path):
    """Each answer is larger than a pipe, so the first blocks."""
    with running(path, "--id", "x" * 100_000) as (child, _):
        send(child, [LOG[0] | {"x" * 100_000: 1}])
        child.stdout.read(1)
        child.send_signal(end) if end else child.stdout.close()
        assert child.wait(60) == status and b"Traceback" not in child.stderr.read()
    assert scl.load_model(path).progress.waiting == 1
