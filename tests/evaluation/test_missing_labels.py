from dataclasses import replace

import numpy as np
import pytest
from capymoa.base import ClassifierSSL
from capymoa.core import Instance, LabeledInstance
from support.labels import Memoriser, memorised, numbered
from support.learner_names import small_spec
from support.runs import blobs, predicted, quietly

import scl_moa as scl


def given_rows(rows, **options):
    return memorised(numbered(rows), **options)[0].trained


def test_a_share_of_the_labels_is_given_and_all_are_scored():
    learner, result = memorised(numbered(5000), labelled=0.1)
    assert result.labels_given == len(learner.trained) == pytest.approx(500, abs=60)
    assert result.abstentions == 5000
    assert set(given_rows(5000, labelled=0.01)) < set(learner.trained)
    assert given_rows(5000, labelled=0.1, delay=40) == learner.trained


def relabelled(scenario, change):
    y = np.concatenate([segment.rows.y for segment in scenario.segments]).astype(float)
    change(y)
    parts = zip(scenario.segments, np.split(y, len(scenario.segments)), strict=True)
    segments = [replace(s, rows=replace(s.rows, y=own)) for s, own in parts]
    return replace(scenario, segments=segments)


@pytest.mark.parametrize("delay", [0, 33])
@pytest.mark.parametrize(
    "spec",
    [
        "ARF",
        "ER",
        "FastSlow",
        "Stacked",
        "ConceptPool(recognition='similarity', window=50)",
        "Detected(watch='inputs')",
        "CLSTM(hidden=4, batch_size=20, epochs=1)",
        "TemporallyAugmented",
        "SelfTraining(learner=ARF(ensemble_size=3), threshold=0.6, warm_up=20)",
        "Disagreement(threshold=0.5)",
        "capymoa.ssl:SLEADE",
        "moa:semisupervised.SelfTrainingIncrementalClassifier",
    ],
)
def test_scrambling_or_emptying_the_hidden_labels_changes_no_prediction(spec, delay):
    scenario, spec = blobs(rows=100), small_spec(spec)
    hidden = np.delete(np.arange(300), given_rows(300, labelled=0.3))
    scrambled = relabelled(scenario, lambda y: np.put(y, hidden, 1 - y[hidden]))
    emptied = relabelled(scenario, lambda y: np.put(y, hidden, np.nan))
    one, *others = (
        predicted(quietly(spec, each, labelled=share, delay=delay, keep_predictions=True))
        for each, share in ((scenario, 0.3), (scrambled, 0.3), (emptied, 1))
    )
    assert others == [one, one] and set(one) >= {0, 1}


def test_a_network_takes_a_step_whenever_it_has_a_batch_of_labels():
    scenario, given = blobs(), set(given_rows(615, labelled=0.2))
    learner, expected = scl.learners.ER(scenario.schema, learning_rate=0.05, random_seed=0), []
    rows = (row for s in scenario.segments for row in zip(s.rows.x, s.rows.y, strict=True))
    for position, (x, y) in enumerate(rows):
        expected.append(learner.predict(Instance.from_array(scenario.schema, x)))
        if position in given:
            learner.train(LabeledInstance.from_array(scenario.schema, x, y))
    result = quietly("ER(learning_rate=0.05)", scenario, labelled=0.2, keep_predictions=True)
    assert predicted(result) == expected


class Curious(Memoriser, ClassifierSSL):
    def train_on_unlabeled(self, instance):
        self.log.append(("unlabelled", int(instance.x[0])))


def test_a_semi_supervised_learner_gets_each_row_at_once_and_its_label_when_that_comes():
    learner, _ = memorised(numbered(3, late=[2, 0, np.nan]), Curious)
    assert learner.log == [
        *[("predict", 0), ("unlabelled", 0), ("predict", 1), ("train", 1)],
        *[("predict", 2), ("unlabelled", 2), ("train", 0)],
    ]


@pytest.mark.parametrize("spec", ["FastSlow", "Detected(learner=NaiveBayes)"])
def test_drift_is_detected_from_a_tenth_of_the_labels(spec):
    rules = [f"generators.STAGGERGenerator -f {rule}" for rule in (2, 3)]
    scenario = scl.scenarios.from_generators(rules, rows=4000, held_out=20)
    found = quietly(spec, scenario, labelled=0.1, delay=100).detection()
    assert (found["misses"], found["false_alarms"]) == (0, 0) and found["delay"] > 100


def test_inputs_are_watched_without_any_label():
    result = quietly(
        "Detected(learner=NaiveBayes, watch='inputs')", blobs("AB", 1500), labelled=0, batch_size=50
    )
    assert result.detection()["misses"] == 0
