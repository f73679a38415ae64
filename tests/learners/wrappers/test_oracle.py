import pytest
from support.runs import blobs, predicted, quietly

import scl_moa as scl


@pytest.mark.parametrize("inner", ["NaiveBayes", "Naive(learning_rate=0.01)"])
def test_the_oracle_predicts_as_a_learner_that_sees_one_concept_alone(inner):
    scenario = blobs("ABAB", rows=200)
    result = quietly(f"Oracle(learner={inner})", scenario, signals="ids", keep_predictions=True)
    of_b = [("B", s.rows.x, s.rows.y) for s in scenario.segments[1::2]]
    held_out = scenario.concepts[1].held_out
    alone = scl.scenarios.from_segments(of_b, {"B": (held_out.x, held_out.y)})
    answers = predicted(result)
    expected = predicted(quietly(inner, alone, keep_predictions=True))
    assert answers[200] == -1
    assert answers[210:400] + answers[600:] == expected[10:]


def test_the_oracle_is_refused_without_ids():
    with pytest.raises(scl.InputError, match="ids"):
        scl.evaluate("Oracle", blobs())
