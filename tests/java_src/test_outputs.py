"""MOA's task replaces no input, and no file that it did not write."""

import pytest
from support.moa_tasks import SEA, failure, moa_object, table
from support.runs import blobs

from scl_moa.jvm.runtime import java_class

TASK = "EvaluateSCL -l bayes.NaiveBayes"


@pytest.mark.parametrize("flag", ["-j", "-d", "-O"])
def test_an_output_replaces_only_its_own_kind(flag, tmp_path):
    blobs().export(data := tmp_path / "data.arff")
    before = data.read_bytes()
    assert "is an input" in failure(f"{TASK} -s (scl.ArffConcepts -f {data}) {flag} {data}")
    assert f"Give {flag} another file" in failure(f"{TASK} -s ({SEA}) {flag} {data}")
    assert data.read_bytes() == before
    for _ in range(2):
        table(f"{TASK} -s ({SEA}) {flag} {tmp_path / 'ours'}")


def test_two_outputs_need_two_files(tmp_path):
    assert "too" in failure(f"{TASK} -j {tmp_path}/a -d {tmp_path}/./a")


def test_a_bad_place_is_named_without_the_draft():
    message = failure(f"{TASK} -j {__file__}/below.json")
    assert "below.json (Not a directory)" in message and ".part" not in message


def test_one_of_moas_own_tasks_may_not_write_over_its_input(tmp_path):
    blobs().export(data := tmp_path / "data.arff")
    reading = f"ConceptDriftStream -d (ArffFileStream -f {data})"
    task = moa_object(f"WriteStreamToARFFFile -s ({reading}) -f {data}", "moa.tasks.MainTask")
    with pytest.raises(java_class("moa.scl.Mistake"), match="is an input"):
        java_class("moa.scl.task.TaskFiles").check(task)
