"""A stored result that has changed is refused: by its checksum, or else by its counts."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support.moa_tasks import SEA, table
from support.paths import STORED
from support.regression import planes
from support.runs import blobs, everything, quietly

import scl_moa as scl
from scl_moa.results.consistency import contradictions
from scl_moa.results.storage import write_record


@pytest.mark.parametrize("writer", ["Python", "Java"])
def test_no_changed_digit_gets_past_the_checksum(writer, tmp_path):
    path = tmp_path / "r.json"
    if writer == "Java":
        table(f"EvaluateSCL -l bayes.NaiveBayes -s ({SEA}) -j {path}")
    else:
        quietly("NaiveBayes", blobs("AB", rows=30)).save(path)
    whole, stored = everything(scl.load(path)), path.read_bytes()
    digits = [i for i, byte in enumerate(stored) if byte in b"12345678"]
    for place in digits[:: len(digits) // 200]:
        path.write_bytes(stored[:place] + bytes([stored[place] ^ 1]) + stored[place + 1 :])
        with pytest.raises(scl.InputError):
            scl.load(path)
    path.write_text(json.dumps(json.loads(stored), indent=2))
    assert everything(scl.load(path)) == whole


def test_changed_predictions_are_refused(tmp_path):
    for name, learner in {"a": "NaiveBayes", "b": "KNN"}.items():
        result = quietly(learner, blobs("AB", rows=30), keep_predictions=True)
        write_record(result._record, tmp_path / f"{name}.json", rows_apart=True)
    (tmp_path / "b.parquet").replace(tmp_path / "a.parquet")
    with pytest.raises(scl.InputError, match="a.parquet is damaged"):
        scl.load(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("name", "keys", "change"),
    [
        ("result-1", ["rows"], 1),
        ("result-1", ["abstentions"], 1),
        ("result-1", ["segments", 0, "rows"], 1),
        ("result-1", ["segments", 0, "concept"], -1),
        ("result-1", ["segments", 1, "counts", "learner", 0, 0], 1),
        ("result-1", ["segments", 1, "counts", "learner", 0, 1], 1),
        ("result-1", ["segments", 1, "counts", "learner", 0, 2], 1),
        ("result-1", ["segments", 1, "counts", "no_change", 0, 2], 1),
        ("result-1", ["checkpoints", 0, "rows"], 1),
        ("result-1", ["checkpoints", 1, "counts", 0, 0, 2], 5),
        ("result-1", ["checkpoints", 1, "counts", 0, 0, 1], 7),
        ("result-1-probe", ["checkpoints", 1, "recall", 0, 0, 2], 1),
        ("result-1-regression", ["segments", 0, "counts", "learner", 0, 2], 1),
        ("result-1-regression", ["checkpoints", 0, "counts", 0, 0, 0], 1),
        ("result-1-regression", ["checkpoints", 0, "counts", 0, 0, 4], 1e6),
    ],
)
def test_counts_of_the_first_release_must_add_up(name, keys, change, tmp_path):
    record = part = json.loads((STORED / f"{name}.json").read_text())
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] += change
    (tmp_path / "r.json").write_text(json.dumps(record))
    with pytest.raises(scl.InputError, match="damaged"):
        scl.load(tmp_path / "r.json")


def weighted(scenario):
    def weigh(rows):
        return replace(rows, weight=np.resize([0.1, 0, 2.9, 1], len(rows)))

    return replace(
        scenario,
        segments=[replace(each, rows=weigh(each.rows)) for each in scenario.segments],
        concepts=[replace(each, held_out=weigh(each.held_out)) for each in scenario.concepts],
    )


@pytest.mark.parametrize("scenario", [blobs("ABA", 40, 3), planes(rows=40)])
@pytest.mark.parametrize(
    "options",
    [
        {"probe": 5, "anytime_every": 25, "keep_predictions": True},
        {"delay": (3, 30), "labelled": 0.5, "reevaluate": 3, "max_rows": 90},
        {"folds": 3, "fold": 1, "validation": "bootstrap", "batch_size": 16},
    ],
)
def test_true_counts_add_up(scenario, options):
    for each in (scenario, weighted(scenario)):
        assert not list(contradictions(quietly("KNN", each, **options)._record))
