"""The columns of MOA's table."""

import pandas as pd
import pytest
from support.moa_tasks import SEA, outcome, start, table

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
