"""The columns of MOA's table."""

import json

import pandas as pd
import pytest
from support.moa_tasks import SEA, assert_same_scores, failure, outcome, sea, start, table
from support.runs import quietly

import scl_moa as scl
from scl_moa.jvm.runtime import java_class


@pytest.mark.parametrize("window", [7, 100])
def test_kappa_m_is_that_of_moas_own_task(window):
    options = "-l bayes.NaiveBayes -s (generators.RandomTreeGenerator -c 4) -i 1000 -f 50"
    ours = table(f"EvaluateSCL {options} -w {window}")
    evaluator = f"WindowClassificationPerformanceEvaluator -w {window}"
    moas = table(f"EvaluatePrequential {options} -e ({evaluator})")
    # The first window holds abstentions, which MOA scores as class 0.
    column = "Kappa M Statistic (percent)"
    assert ours[column][2:].tolist() == pytest.approx(moas[column][2:].tolist())


def test_the_experimenters_summary_has_the_share_of_abstentions(tmp_path):
    thread = start(f"EvaluateSCL -l functions.MajorityClass -s ({SEA}) -D 59")
    outcome(thread)
    record, summary = thread.getTask().record(), java_class("moa.scl.task.Table")(None)
    summary.add(record, java_class("java.util.HashMap")(), None)
    summary.writeForSummary(record, java_class("java.io.File")(str(tmp_path / "summary.csv")))
    shown = pd.read_csv(tmp_path / "summary.csv")["final abstained (percent)"].item()
    assert shown == pytest.approx(100 * 60 / 600)


def test_the_positive_class_can_be_named():
    task = f"EvaluateSCL -l bayes.NaiveBayes -s ({SEA}) -P"
    for index, label in enumerate(sea().layout.classes):
        rows = table(f"{task} {label}")
        assert_same_scores(rows, quietly("moa:bayes.NaiveBayes", sea(), positive=label))
        assert (rows["positive class index"] == index).all()
    assert "-P must be a class" in failure(f"{task} none")


def test_the_pooled_errors_of_a_regressor_are_pythons():
    stream = "scl.Scenario -n real-regression"
    thread = start(f"EvaluateSCL -l rules.functions.TargetMean -s ({stream}) -i 7000 -f 7000")
    found = table(thread).iloc[-1].filter(like="pooled")
    result = scl.Result(json.loads(str(thread.getTask().record().toJson())))
    assert found.tolist() == pytest.approx(result.prequential(pooled=True).tolist())
