import itertools
import json
import random
import zipfile

import numpy as np
import pytest
import torch
from support.learner_names import small_spec
from support.runs import Echo, blobs, everything, quietly
from support.studies import compare, compare_quietly, scores

import scl_moa as scl
from scl_moa.evaluation.saving import StateFile
from scl_moa.report import folder as reports


@pytest.mark.parametrize(
    "options",
    [
        {"delay": (3, 90), "labelled": 0.6, "reevaluate": 7},
        {"probe": 10, "anytime_every": 90, "folds": 3, "fold": 1, "validation": "bootstrap"},
    ],
)
@pytest.mark.parametrize(
    "spec",
    [
        small_spec("FastSlow"),
        "Stacked",
        "SelfTraining(learner=ER(hidden=32))",
        "Detected(learner=EWC(hidden=32, fisher_rows=50))",
    ],
)
def test_schedules_probes_and_events_are_resumed(spec, options, tmp_path):
    options = options | {"keep_predictions": True}
    unbroken = everything(quietly(spec, blobs(), **options))
    for _ in range(2):
        result = quietly(spec, blobs(), state=tmp_path / "s", save_every=333, **options)
        assert everything(result) == unbroken


class Gambler(Echo):
    trained = 0

    def train(self, instance):
        Gambler.trained += 1

    def predict_proba(self, instance):
        return np.array([random.random() + np.random.random(), 2 * torch.rand(1).item()])


def test_global_generators_are_resumed_and_no_row_is_learned_twice(tmp_path):
    first = quietly(Gambler, blobs(), state=tmp_path / "s", save_every=400)
    Gambler.trained = 0
    assert everything(quietly(Gambler, blobs(), state=tmp_path / "s")) == everything(first)
    assert Gambler.trained == 615 - 400 + 10  # a copy rehearses on ten made-up rows


@pytest.mark.parametrize("spec", ["NaiveBayes", "Naive(hidden=8, batch_size=50)"])
def test_an_endless_stream_with_a_new_class_is_resumed(spec, tmp_path, short_look_ahead):
    def scenario():
        kinds = (i % (2 + (i > 7000)) for i in itertools.count())
        return scl.scenarios.from_data({"x": k, "y": "abc"[k]} for k in kinds)

    options = {"state": tmp_path / "s", "save_every": 6801, "max_rows": 7200}
    assert scenario().layout.classes == ("a", "b")
    first = quietly(spec, scenario(), **options)
    assert first.classes == ("a", "b", "c")
    assert everything(quietly(spec, scenario(), **options)) == everything(first)


def test_a_state_of_another_run_or_a_damaged_one_is_refused_and_kept(tmp_path):
    path = tmp_path / "s"
    quietly("ER", blobs(), state=path, save_every=300)
    content = path.read_bytes()
    for spec, scenario, options, message in [
        ("Naive", blobs(), {}, "differs in 'name', 'spec'"),
        ("ER", blobs(), {"delay": 3}, "differs in 'delay'"),
        ("ER", blobs(seed=1), {}, "rows differ"),
        ("ER", blobs("A"), {}, "rows differ"),
        (scl.learners.ER(blobs().schema), blobs(), {}, "not an object"),
    ]:
        with pytest.raises(scl.InputError, match=message):
            quietly(spec, scenario, state=path, **options)
    assert path.read_bytes() == content
    middle = len(content) // 2
    for broken in (b"", content[:middle], content[:middle] + b"xx" + content[middle + 2 :]):
        path.write_bytes(broken)
        with pytest.raises(scl.InputError, match="damaged"):
            quietly("ER", blobs(), state=path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("state.json", json.dumps({"format": "scl-moa-state", "version": 99}))
    with pytest.raises(scl.InputError, match="Upgrade"):
        quietly("ER", blobs(), state=path)


class Opener(Echo):
    def train(self, instance):
        self.rows = (row for row in ())


@pytest.mark.parametrize("learner", ["SRP", Opener])
def test_a_learner_that_cannot_be_saved_says_so_before_the_run(learner, tmp_path):
    with pytest.raises(scl.InputError, match="cannot be saved once"):
        quietly(learner, blobs(), state=tmp_path / "s")
    with pytest.raises(scl.InputError, match="cannot be saved once"):
        compare(["ER", learner], out=tmp_path, save_every=100)
    assert not any(tmp_path.iterdir())


def test_a_study_goes_on_from_an_unfinished_run(tmp_path, monkeypatch):
    monkeypatch.setattr(reports, "report_files", lambda *_: {})
    expected, write = scores(compare_quietly(Gambler, runs=1)), StateFile.write

    def interrupted(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(StateFile, "write", interrupted)
        compare_quietly(Gambler, runs=1, out=tmp_path, save_every=400)
    Gambler.trained = 0
    assert scores(compare_quietly(Gambler, runs=1, out=tmp_path, save_every=400)) == expected
    assert Gambler.trained < 300
    assert not any((tmp_path / "unfinished").iterdir())
