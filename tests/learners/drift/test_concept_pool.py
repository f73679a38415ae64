from dataclasses import replace

import numpy as np
import pytest
from capymoa.core import Instance
from support.pools import BAYES, accuracy, decisions, instances, islands

import scl_moa as scl
from scl_moa.jvm.runtime import java_class
from scl_moa.learners import ConceptPool

RETURNS = ["start 0", "start 1", "recall 0", "start 2", "recall 1"]


def run(scenario, options="", learner=BAYES, **settings):
    return scl.evaluate(
        f"ConceptPool(learner={learner}, window=100{options})", scenario, **settings
    )


@pytest.mark.parametrize(
    "learner", [BAYES, "Naive(hidden=16, optimizer='adam', learning_rate=0.03, batch_size=2)"]
)
@pytest.mark.parametrize("recognition", ["'likelihood'", "'equivalence', equivalence=0.5"])
def test_a_concept_that_returns_gets_its_model_back(learner, recognition):
    result = run(
        islands("a0", "a1", "a0", "a2", "a1", rows=500), f", recognition={recognition}", learner
    )
    assert decisions(result) == RETURNS
    assert result.segments()["accuracy"].min() > 0.6
    assert np.diag(result.matrix().to_numpy()[:, [0, 1, 0, 2, 1]]).min() > 0.75


def test_it_works_around_a_learner_that_cannot_be_copied():
    scenario = islands("a0", "a1", "a0", rows=500)
    learner = ConceptPool(
        scenario.schema, learner="moa:meta.StreamingRandomPatches -s 3", window=100
    )
    for row in instances(scenario):
        learner.train(row)
    assert decisions(learner) == RETURNS[:3]


def test_equivalence_is_agreement_however_wrong():
    """Both models say "class 0" of everything, which is right at first and then half the time."""
    scenario = islands("a0", "a0", noise=0)
    scenario.segments[0].rows.y[:] = 0
    scenario.segments[1].rows.y[:] = np.arange(800) % 5 // 3 * (1 + np.arange(800) % 2)
    with pytest.warns(scl.ScoreWarning):
        result = run(scenario, ", recognition='equivalence'", "moa:functions.MajorityClass")
    assert decisions(result, ["start", "dismiss"])[:2] == ["start 0", "dismiss 0"]


@pytest.mark.parametrize("clusterer", ["clustream.WithKmeans -m 15", "clustree.ClusTree -H 2"])
def test_similarity_needs_no_labels(clusterer):
    scenario = islands("a0", "b1", "a0", "c2", "b1", rows=450)
    options = {"learner": BAYES, "recognition": "similarity", "window": 100, "clusterer": clusterer}
    labelled, blind = (ConceptPool(scenario.schema, **options) for _ in range(2))
    for row in instances(scenario):
        labelled.train(row)
        blind.train_on_unlabeled(row)
    assert decisions(blind) == RETURNS

    def alike(learner):
        return learner.events().query("kind != 'prime'").to_numpy(na_value=-1).tolist()

    assert alike(blind) == alike(labelled)
    assert blind.predict(Instance.from_array(scenario.schema, np.zeros(3))) is None


def test_similarity_brings_a_model_back_on_unlabelled_rows_and_misses_real_drift():
    scenario = islands("a0", "b1", "a0")
    *first, last = scenario.segments
    blind = replace(last, rows=replace(last.rows, y=np.full(800, np.nan)))
    scenario = replace(scenario, segments=[*first, blind])
    with pytest.warns(scl.ScoreWarning):
        learner = run(scenario, ", recognition='similarity'").model.learner
    assert decisions(learner) == RETURNS[:3]
    assert accuracy(learner, scenario, 0) > 0.9
    assert decisions(run(islands("a0", "a1"), ", recognition='similarity'")) == ["start 0"]


def test_the_concept_unused_for_longest_is_evicted():
    result = run(islands("a0", "a1", "a0", "a2", "a0", "a1", rows=400), ", budget=2")
    assert decisions(result) == [
        "start 0", "start 1", "recall 0", "start 2", "evict 1", "recall 0", "start 3", "evict 2",
    ]  # fmt: skip
    assert result.model.learner.concepts()["active"].to_dict() == {0: False, 3: True}


def test_a_concept_that_another_covers_is_merged_into_it():
    result = run(islands("a0", "a0b1", "a2b2"), learner="MemoryForest(ensemble_size=8)")
    merges = result.events().query("kind == 'merge'")
    assert merges[["concept", "other"]].to_numpy().tolist() == [[1, 0]]
    assert result.model.learner.concepts().index.tolist() == [1, 2]


def forecast(*concepts, lengths=None):
    made = java_class("moa.scl.pool.Forecast")()
    for concept, row in zip(concepts, np.cumsum([0, *(lengths or [100] * 9)]), strict=False):
        made.enter(concept, int(row))
    return made


def test_the_forecast_counts_transitions_and_stays():
    assert dict(forecast(0, 1, 0, 1, 0, 2, 0).next()) == pytest.approx({1: 2 / 3, 2: 1 / 3})
    assert dict(forecast(0, 1, 0, 1, 0, 2).next()) == {}
    assert list(forecast(0, 1).end()) == []
    # A concept's own stays, once it has had two; until then, those of all.
    lengths = [95, 300, 105, 400]
    assert list(forecast(0, 1, 0, 1, 0, lengths=lengths).end()) == pytest.approx([1000, 50**0.5])
    all_stays = [900 + np.mean(lengths), np.std(lengths, ddof=1)]
    assert list(forecast(0, 1, 0, 1, 2, lengths=lengths).end()) == pytest.approx(all_stays)
    merged = forecast(0, 1, 0, 2, 0, 3, 0)
    merged.merge(2, 1)
    assert dict(merged.next()) == pytest.approx({1: 2 / 3, 3: 1 / 3})


def test_it_foresees_the_next_concept_and_when_it_comes():
    learner = run(islands(*["a0", "a1", "a2"] * 2, "a0", rows=400)).model.learner
    coming = learner.forecast()
    assert (coming.concept, coming.probabilities) == (1, {1: 1})
    assert coming.row == pytest.approx(2800, abs=5)
    assert coming.interval[0] < coming.row < coming.interval[1]
    assert ConceptPool(learner.schema).forecast() == type(coming)({}, None, None)


@pytest.mark.parametrize("name", ["FastSlow", "ConceptPool", "MemoryForest"])
def test_moas_defaults_are_pythons(name):
    learner = getattr(scl.learners, name)(islands("a0").schema).moa_learner
    stock = java_class(f"moa.classifiers.scl.{name}")()
    for own, other in zip(
        *(x.getOptions().getOptionArray() for x in (learner, stock)), strict=True
    ):
        assert own.getValueAsCLIString() == other.getValueAsCLIString()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("recognition='labels'", "likelihood, equivalence, similarity"),
        ("clusterer='KMeanz'", "MOA has no clusterer"),
        (
            "recognition='similarity', window=20, clusterer=moa:clustream.WithKmeans",
            "longer window",
        ),
        ("equivalence=2", "from -1 to 1"),
    ],
)
def test_a_mistake_names_its_fix(arguments, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(f"ConceptPool({arguments})", islands("a0", rows=30))
