"""A study's folder: which files are replaced or removed, and which are not ours."""

import json
import os

import pytest
from matplotlib.figure import Figure
from support.runs import blobs
from support.studies import compare_quietly
from support.tables import shop

import scl_moa as scl
from scl_moa.report import folder as reports
from scl_moa.report.drawing import rendered
from scl_moa.results.ownership import recognised, report_names
from scl_moa.studies.runner import Runner

TINY = blobs("AB", rows=30)


@pytest.fixture
def report(monkeypatch):
    """Stands for the report's files, which take long to draw."""
    files = {"table.csv": b"scenario,learner,1", "tuning.csv": b"scenario,learner,2"}
    monkeypatch.setattr(reports, "report_files", lambda *_: files)
    return files


@pytest.fixture(scope="module")
def study():
    grid = {"KNN": {"k": [1, 3]}}
    options = {"runs": 1, "tuning_runs": 1, "delay": 3, "reevaluate": 2}
    return compare_quietly("KNN", TINY, grid=grid, tune="k_avg", **options)


def test_every_file_of_a_report_is_foreseen_and_known_without_its_checksum(
    study, tmp_path, monkeypatch
):
    monkeypatch.setattr(reports, "rendered", lambda _, form, dpi=1: rendered(Figure(), form, 1))
    study.save(tmp_path)
    written = {path.name for path in tmp_path.iterdir()} - {"runs", "study.json", ".lock"}
    assert written == set(report_names(found=False)) == set(recognised(tmp_path))
    optional = written - set(report_names(tuning=False, reevaluation=False))
    assert {name.partition(".")[0] for name in optional} == {"tuning", "reevaluation"}


def test_a_file_that_has_changed_since_is_refused_before_any_run(report, tmp_path, monkeypatch):
    compare_quietly("KNN", TINY, runs=1, out=tmp_path)
    (tmp_path / "table.csv").write_bytes(mine := report["table.csv"] + b",mine")
    monkeypatch.setattr(Runner, "_outcomes", None)
    with pytest.raises(scl.InputError, match="'table.csv'.* Choose another out"):
        compare_quietly("KNN", TINY, runs=2, out=tmp_path)
    with pytest.raises(scl.InputError, match="Choose another folder"):
        scl.load(tmp_path).save(tmp_path)
    assert (tmp_path / "table.csv").read_bytes() == mine


def test_only_our_own_optional_files_are_removed(study, report, tmp_path):
    study.save(tmp_path)
    (tmp_path / "reevaluation.csv").write_text("mine")
    del report["tuning.csv"]
    compare_quietly("KNN", TINY, runs=1, out=tmp_path)
    assert {path.name for path in tmp_path.glob("*.csv")} == {"table.csv", "reevaluation.csv"}


def test_a_scenarios_file_is_spared_though_we_wrote_it(study, report, tmp_path):
    report["table.csv"] = shop(100).to_csv(index=False).encode()
    study.save(tmp_path)
    with pytest.raises(scl.InputError, match="table.csv is an input"):
        compare_quietly("KNN", scl.scenarios.from_data(tmp_path / "table.csv"), out=tmp_path)


def test_a_folder_of_the_first_release_is_taken_over(study, report, tmp_path):
    study.save(tmp_path)
    listed = json.loads((path := tmp_path / "study.json").read_text())
    path.write_text(json.dumps({k: v for k, v in listed.items() if k not in ("files", "checksum")}))
    (tmp_path / "events.csv").write_text("time,event\n")
    with pytest.raises(scl.InputError, match="has 'events.csv',"):
        compare_quietly("KNN", TINY, runs=1, out=tmp_path)
    (tmp_path / "events.csv").unlink()
    report["table.csv"] = b"new"
    compare_quietly("KNN", TINY, runs=1, out=tmp_path)
    assert (tmp_path / "table.csv").read_bytes() == b"new"


def test_a_report_that_is_stopped_halfway_stays_ours(study, report, tmp_path, monkeypatch):
    study.save(tmp_path)
    report.update({"table.csv": b"new", "tuning.csv": b"new"})

    def stop(descriptor):
        if (tmp_path / "table.csv").read_bytes() == b"new":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", stop)
        study.save(tmp_path)
    study.save(tmp_path)
    assert (tmp_path / "tuning.csv").read_bytes() == b"new"
