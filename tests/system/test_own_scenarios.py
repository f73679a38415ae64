"""A user's scenario under MOA, with this process as its Python."""

import json
from dataclasses import replace

import pytest
from support import own_scenarios
from support.moa_tasks import failure, rest, stream, streamed, table
from support.runs import quietly

import scl_moa as scl

OWN = "support.own_scenarios"


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("tasks", "Masked(learner=Naive(hidden=8))"),
        ("users", "ER(hidden=8)"),
        ("images", f"Naive(model={OWN}:cnn)"),
        ("sales", "moa:bayes.NaiveBayes"),
        ("late", "moa:bayes.NaiveBayes"),
        ("growing", "moa:bayes.NaiveBayes"),
    ],
)
def test_moas_task_records_all_that_python_does(name, spec, tmp_path):
    learner = spec[4:] if spec.startswith("moa:") else f"scl.Python -l ({spec})"
    path = tmp_path / "r.json"
    table(f"EvaluateSCL -l ({learner}) -s (scl.Scenario -n {OWN}:{name} -r 3) -r 3 -j {path}")
    quietly(spec, replace(getattr(own_scenarios, name)(3), seed=3)).save(tmp_path / "python.json")
    records = [json.loads(file.read_text()) for file in (path, tmp_path / "python.json")]
    for record in records:
        record |= dict.fromkeys(("seconds", "model_bytes", "versions", "checksum"))
        record["settings"] |= dict.fromkeys(("learner", "max_rows"))
    assert records[0] == records[1]


def test_a_study_and_moas_other_tasks_take_the_same_name():
    assert rest(stream(f"scl.Scenario -n {OWN}:users -r 1")) == streamed(own_scenarios.users(1))
    study = scl.compare("NaiveBayes", f"{OWN}:users", runs=1, seed=1, progress=False)
    assert study.results[0].users().equals(quietly("NaiveBayes", own_scenarios.users(1)).users())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (f"-s (scl.Scenario -n {OWN}:user)", "Did you mean users?"),
        ("-s (scl.Scenario -n mine.py:users)", "Leave out .py"),
        ("-s (scl.Scenario -n mine)", "module:function"),
        (f"-s (scl.Scenario -n {OWN}:users(3))", "without arguments"),
        (f"-s (scl.Scenario -n {OWN}:np)", "is no function"),
        (f"-s (scl.Scenario -n {OWN}:seedless)", "must take the seed"),
        (f"-s (scl.Scenario -n {OWN}:data_only)", "of type Dataset"),
        (f"-s (scl.Scenario -n {OWN}:sales) -D 5", "Give either"),
    ],
)
def test_mistakes_name_their_fix(options, message):
    assert message in failure(f"EvaluateSCL -l bayes.NaiveBayes {options}")
