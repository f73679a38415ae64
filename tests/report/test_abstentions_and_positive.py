"""Tables show abstentions, and a result says which class is positive."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score
from support.runs import Echo, blobs, quietly
from support.tables import whole

import scl_moa as scl
from scl_moa.report.evaluation_text import evaluation_table
from scl_moa.report.page import report
from scl_moa.report.text import reference_table


def abstaining(rows):
    """On so many of 200 rows with a label. As many again have none."""
    y = np.arange(400) % 2
    votes = np.where(np.arange(400) < rows, -1, y)
    return quietly(
        Echo, whole(pd.DataFrame({"vote": votes, "y": pd.Series(y[:200]).reindex(range(400))}))
    )


def every_table(result):
    study = scl.Study([result])
    shown = [evaluation_table(study), reference_table(study), report(study, "", {}), repr(study)]
    return [*shown, result._repr_html_()]


def test_every_table_shows_a_share_of_the_scored_rows_over_one_percent():
    result = abstaining(3)
    assert all("Abstained" in text and "1.5%" in text for text in every_table(result))
    assert scl.Study([result]).table()["abstained"].item() == result.summary()["abstained"] == 0.015
    assert "abstained=0.015" in repr(result)
    assert not any("Abstained" in text for text in every_table(abstaining(2)))


@pytest.mark.parametrize("names", [("late", "ok"), ("yes", "no")])
def test_the_sensitivity_is_the_recall_of_the_class_that_is_stated(names):
    rng = np.random.default_rng(0)
    y = rng.random(200) < 0.8
    frame = pd.DataFrame({"x": y + rng.normal(size=200), "y": np.array(names)[y.astype(int)]})
    result = quietly("NaiveBayes", whole(frame), keep_predictions=True)
    label, prediction = (result.predictions()[c].astype(str) for c in ("label", "prediction"))
    positive = result.summary()["positive"]
    recall = recall_score(label == positive, prediction == positive)
    assert result.prequential()["sensitivity"] == pytest.approx(recall)
    assert result.segments()["positive"].tolist() == [positive] == [result.positive]
    assert (
        positive in result.prequential().name and positive in result.prequential(pooled=True).name
    )
    assert f"positive class: {positive}" in report(scl.Study([result]), "", {})


def test_of_three_classes_none_is_positive():
    result = quietly("NaiveBayes", blobs("A", rows=30, classes=3))
    assert result.positive is None and "positive" not in result.segments()
