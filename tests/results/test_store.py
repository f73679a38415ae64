import dataclasses
import errno
import itertools
import json
import os
import shutil
import tempfile

import pandas as pd
import pytest
from support.processes import python
from support.regression import planes
from support.runs import blobs, quietly
from support.studies import assert_a_failure_is_made_up, compare, scores, small, stamps

import scl_moa as scl
from scl_moa.report import folder as reports
from scl_moa.results.store import Store


@pytest.fixture(autouse=True)
def without_reports(monkeypatch):
    """They take most of the time, and test_report.py has them."""
    monkeypatch.setattr(reports, "report_files", lambda *_: {})


def test_only_what_is_missing_or_damaged_is_done_again(tmp_path):
    first = compare(["NaiveBayes", "ER"], runs=2, out=tmp_path)
    assert scores(first) == scores(compare(["NaiveBayes", "ER"], runs=2))
    before = stamps(tmp_path)
    cut = tmp_path / "runs" / min(before)
    cut.write_bytes(cut.read_bytes()[:100])
    more = compare(["NaiveBayes", "ER"], runs=3, out=tmp_path)
    after = stamps(tmp_path)
    assert len(after) == 6
    assert [name for name in before if before[name] != after[name]] == [cut.name]
    assert (
        scores(scl.load(tmp_path)) == scores(more) == scores(compare(["NaiveBayes", "ER"], runs=3))
    )


def with_one_change(seed, part):
    scenario = small(seed)
    rows = scenario.concepts[1].held_out if part == "held out" else scenario.segments[2].rows
    rows.x[-1, 0] += 1e-9
    return scenario


@pytest.mark.parametrize(
    "change",
    [
        {"learners": {"ER": "ER(memory_size=9)"}},
        {"signals": "boundaries"},
        {"window": 50},
        {"delay": 1},
        {"max_rows": 600},
        {"scenarios": lambda seed: with_one_change(seed, "held out")},
        {"scenarios": lambda seed: with_one_change(seed, "stream")},
        {"scenarios": lambda seed: dataclasses.replace(small(seed), signals="ids")},
    ],
)
def test_a_change_never_reuses_a_result(change, tmp_path):
    given = {"learners": "ER", "runs": 1, "out": tmp_path}
    compare(**given)
    latest = compare(**given | change)
    assert len(stamps(tmp_path)) == 2
    assert scl.load(tmp_path).results[0].identity == latest.results[0].identity
    with pytest.raises(scl.InputError, match="no common mean"):
        scl.load(tmp_path / "runs")


def test_a_change_to_a_learners_code_never_reuses_a_result(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    code = "from scl_moa.learners import Naive\nclass Mine(Naive): pass\n"
    for text, runs in ((code, 1), (code, 1), (code + "RATE = 2\n", 2)):
        (tmp_path / "edited.py").write_text(text)
        compare("Detected(learner=edited:Mine)", runs=1, out=tmp_path)
        assert len(stamps(tmp_path)) == runs
    for width in (8, 8, 9):
        compare({"f": lambda s, w=width: scl.learners.Naive(s, hidden=w)}, runs=1, out=tmp_path)
    assert len(stamps(tmp_path)) == 4


def test_rows_that_do_not_follow_from_the_seed_are_not_stored(tmp_path):
    seeds = itertools.count()
    with pytest.raises(scl.InputError, match="seed alone"):
        compare("NaiveBayes", lambda _: blobs(seed=next(seeds)), runs=1, out=tmp_path)
    assert not stamps(tmp_path)


def test_runs_on_a_ready_scenario_are_kept_apart(tmp_path):
    study = compare("ER", blobs(), runs=3, out=tmp_path)
    assert len(stamps(tmp_path)) == 3
    assert len(reports._frames(study)["segments"]) == 9
    assert study.intervals("k_avg")["samples"].tolist() == [3]


@pytest.mark.parametrize("scenario", [blobs(), planes()], ids=["classes", "numbers"])
def test_predictions_go_to_parquet_and_load_needs_no_java(scenario, tmp_path):
    (result,) = compare("KNN", scenario, runs=1, keep_predictions=True, out=tmp_path).results
    (path,) = tmp_path.glob("runs/*.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(path), result.predictions())
    scl.load(tmp_path).results[0].save(tmp_path / "whole.json")
    pd.testing.assert_frame_equal(
        scl.load(tmp_path / "whole.json").predictions(), result.predictions()
    )
    done = python(f"""
        import sys, scl_moa as scl
        print(scl.load({str(tmp_path)!r}).results[0].bwt, "jpype" in sys.modules)""")
    assert done.stdout.split() == [str(result.bwt), "False"], done.stderr


def test_a_failure_is_recorded_the_others_go_on_and_it_is_made_up(tmp_path):
    assert_a_failure_is_made_up(1, tmp_path)


@pytest.mark.parametrize("room_returns", [True, False])
def test_a_full_disk_loses_no_finished_run(room_returns, tmp_path, monkeypatch):
    out, sync = tmp_path / "out", os.fsync
    expected = scores(compare("NaiveBayes", runs=5))
    compare("NaiveBayes", runs=2, out=out)
    refusals = itertools.count(1)

    def full(descriptor):
        if any(out.rglob("*.part")) and not (room_returns and next(refusals) > 3):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        patch.setattr(tempfile, "tempdir", str(tmp_path))
        if room_returns:
            study = compare("NaiveBayes", runs=5, out=out)
        else:
            with pytest.warns(scl.ScoreWarning, match="No space left"):
                study = compare("NaiveBayes", runs=5, out=out)
    assert scores(study) == expected
    for rescued in tmp_path.glob("scl-moa-*/runs/*"):
        shutil.move(rescued, out / "runs")
    assert scores(scl.load(out / "runs")) == expected
    assert not any(out.rglob("*.part"))


def test_a_study_is_saved_afterwards_and_loaded(tmp_path):
    study = scl.Study([quietly("NaiveBayes", blobs(seed=seed)) for seed in (0, 1)])
    study.save(tmp_path)
    assert scores(scl.load(tmp_path)) == scores(study)


def test_folders_that_cannot_be_read_are_refused(tmp_path):
    with pytest.raises(scl.InputError, match="holds no results"):
        scl.load(tmp_path)
    Store(tmp_path).list_runs(["unfinished"])
    contents = json.loads((path := tmp_path / "study.json").read_text())
    for text, message in [
        (json.dumps(contents), "has ended yet"),
        (json.dumps(contents | {"version": 2}), "Upgrade"),
        (json.dumps(contents | {"runs": 3}), "damaged"),
        ("{", "damaged"),
    ]:
        path.write_text(text)
        with pytest.raises(scl.InputError, match=message):
            scl.load(tmp_path)
