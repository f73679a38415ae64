import numpy as np
import pytest
import torch
from capymoa.base import Classifier
from capymoa.core import Instance
from support.networks import schema_of
from support.runs import predicted, quietly

import scl_moa as scl
from scl_moa.learners import CLSTM, TemporallyAugmented
from scl_moa.learners.neural.recurrent.lstm import WindowedLSTM

SMALL = "CLSTM(hidden=8, epochs=3, batch_size=50)"


def short_series(**options):
    return scl.scenarios.series(features=2, rows=400, held_out=300, **options)


def test_a_rows_logits_are_the_mean_over_its_windows_or_those_of_the_last():
    torch.manual_seed(0)
    module, x = WindowedLSTM(schema_of(), 5, 10), torch.randn(128, 4)
    votes = [[] for _ in x]
    for start in range(119):
        for place, logits in enumerate(module.head(module.lstm(x[start : start + 10])[0])):
            votes[start + place].append(logits)
    torch.testing.assert_close(module(x), torch.stack([sum(own) / len(own) for own in votes]))
    torch.testing.assert_close(module.eval()(x), torch.stack([own[0] for own in votes]))


@pytest.mark.parametrize("training", [False, True])
def test_no_output_depends_on_a_later_input(training):
    torch.manual_seed(0)
    module, x = WindowedLSTM(schema_of(), 5, 10).train(training), torch.randn(40, 4)
    before = module(x)
    x[20] += 1
    moved = (module(x) != before).any(1).nonzero().flatten().tolist()
    assert moved == list(range(20, 30))


def test_a_prediction_reads_the_latest_rows_across_batches():
    torch.manual_seed(0)
    learner, x = CLSTM(schema_of(), batch_size=16, window=6, epochs=1), torch.randn(40, 4)
    for row in range(40):
        window = x[max(0, row - 5) : row + 1]
        expected = learner.module.eval()(window)[-1:].softmax(1)
        torch.testing.assert_close(learner.batch_predict_proba(x[row : row + 1]), expected)
        learner.batch_train(x[row : row + 1], torch.tensor([row % 3]))


def test_each_concepts_held_out_rows_are_a_series_of_their_own():
    scenario = short_series()
    learner = CLSTM(scenario.schema, hidden=8, epochs=3, batch_size=50)
    result = quietly(learner, scenario)
    for score, concept in zip(result.matrix("accuracy").iloc[-1], scenario.concepts, strict=True):
        answers = learner.module.eval()(torch.tensor(concept.held_out.x).float()).argmax(1)
        assert score == pytest.approx(np.mean(answers.numpy() == concept.held_out.y))


@pytest.mark.parametrize("spec", [SMALL, SMALL.replace("CLSTM", "CPNN"), "TemporallyAugmented"])
def test_held_out_rows_leave_no_trace_in_the_stream(spec):
    scenario = short_series()
    segments = [(str(i), s.rows.x, s.rows.y) for i, s in enumerate(scenario.segments)]
    runs = [
        quietly(
            spec,
            scl.scenarios.from_segments(
                segments,
                {str(i): (c.held_out.x * k, c.held_out.y) for i, c in enumerate(scenario.concepts)},
            ),
            signals="boundaries",
            keep_predictions=True,
        )
        for k in (1, -3)
    ]
    assert predicted(runs[0]) == predicted(runs[1])


def sticky(rows, seed):
    """Labels that seldom change, and a feature that says nothing."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 1)), np.cumsum(rng.random(rows) < 0.05) % 2


def test_the_temporal_wrapper_gets_stream_labels_and_no_held_out_ones():
    scenario = scl.scenarios.from_segments([("A", *sticky(2000, 0))], {"A": sticky(1000, 1)})
    result = quietly("TemporallyAugmented(learner=NaiveBayes)", scenario)
    assert result.prequential_kappa > 0.8
    assert abs(result.k_avg) < 0.1


def test_the_temporal_wrapper_is_fed_its_own_predictions_at_a_checkpoint():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(401, 1)), (np.arange(401) + 1) % 2
    scenario = scl.scenarios.from_segments([("A", *rows)], {"A": rows})
    learner = TemporallyAugmented(scenario.schema, learner="NaiveBayes")
    assert quietly(learner, scenario).k_avg == 1
    assert learner.predict(Instance.from_array(scenario.schema, np.zeros(1))) == 0


def test_inside_detected_a_series_learner_scores_the_same_or_is_refused():
    bare, wrapped = (quietly(s, short_series()) for s in (SMALL, f"Detected(learner={SMALL})"))
    assert wrapped.matrix().equals(bare.matrix())
    with pytest.raises(scl.InputError, match="unwrapped"):
        scl.evaluate("Detected(learner=TemporallyAugmented)", short_series())


class Previous(Classifier):
    """Predicts the sign of the row before."""

    reads_series, last = True, 0

    def train(self, instance):
        self.last = instance.x[0]

    def on_rows_passed(self, x):
        self.last = x[-1, 0].item()

    def predict_proba(self, instance):
        return np.eye(2)[int(self.last > 0)]


def test_a_row_by_row_learner_has_each_held_out_row_pass_before_the_next():
    x = np.random.default_rng(0).normal(size=(201, 1))
    rows = x[1:], (x[:-1, 0] > 0).astype(int)
    scenario = scl.scenarios.from_segments([("A", *rows)], {"A": rows})
    assert quietly(Previous, scenario).scores("accuracy")["final"] >= 199 / 200


@pytest.mark.parametrize("spec", [SMALL, "TemporallyAugmented"])
def test_a_model_predicts_a_table_as_a_checkpoint_does(spec):
    scenario = short_series()
    result, rows = quietly(spec, scenario), scenario.concepts[-1].held_out
    answers = [result.model.predict(rows.x) for _ in range(2)]
    assert list(answers[0]) == list(answers[1])
    right = np.mean(np.array(answers[0]).astype(int) == rows.y)
    assert right == pytest.approx(result.matrix("accuracy").iloc[-1, -1])
