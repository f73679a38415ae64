import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler
from support.learner_names import CLASSIFIERS
from support.runs import predicted, quietly, signals_for
from support.tables import late_class, shop, whole
from torch import nn

import scl_moa as scl
from scl_moa.data import loading, table
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.scenarios import from_data

BLIND = ("NoChange", "MajorityClass")
GROWING = [
    *(name for name in CLASSIFIERS if name not in (*BLIND, "OCL")),
    "moa:bayes.NaiveBayes",
    "moa:trees.HoeffdingAdaptiveTree",
]
FIXED = [
    "moa:functions.Perceptron",
    "moa:functions.SGDMultiClass -r 0.01",
    "capymoa.classifier:SGDClassifier",
    "OCL(strategy='NCM')",
]
ALL = [*GROWING, *FIXED, f"{__name__}:finetune"]


def concept_for(result):
    return result.concepts[-1] if result.signals == "ids" else None


def finetune(schema):
    from capymoa.classifier import Finetune

    layer = nn.Linear(schema.get_num_attributes(), schema.get_num_classes())
    return Finetune(schema, layer, optimizer=torch.optim.SGD(layer.parameters(), lr=0.1))


@given(st.integers(0, 1000), st.integers(10, 40))
def test_rows_are_standardised_imputed_and_encoded(seed, rows):
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.normal(1e9, 5, rows), rng.integers(3, size=rows), rng.random(rows)])
    x[rng.integers(rows, size=3), [0, 1, 2]] = np.nan
    preprocessor = Preprocessor(Layout((3,), ("a", "b"), nominal={1: ("u", "v", "w")}))
    for part in np.array_split(x, 3):
        preprocessor.learn(part)
    scaled = np.nan_to_num(StandardScaler().fit_transform(x[:, [0, 2]]))
    expected = np.column_stack([scaled, x[:, [1]] == [0, 1, 2]])
    np.testing.assert_allclose(preprocessor.transform(x), expected, atol=1e-5)


@pytest.mark.parametrize("learner", ALL)
def test_every_learner_learns_from_raw_columns_beside_one_that_is_always_missing(learner):
    frame = shop(2000).assign(nothing=np.nan)
    series = learner in ("CLSTM", "CPNN", "TemporallyAugmented")
    scenario = from_data(frame, "sold", periods=2, holdout="tail" if series else "random")
    result = scl.evaluate(learner, scenario, signals=signals_for(learner, scenario))
    assert result.scores("accuracy")["final"] > 0.85
    votes = result.model.predict_proba(frame[:50], concept=concept_for(result))
    np.testing.assert_allclose(votes.sum(axis=1, skipna=False), 1)
    if learner in ("AGEM", "ER", "Naive"):
        assert result.model.learner.network.parameters.isfinite().all()


def test_moa_gets_nominal_attributes_as_such():
    assert whole(shop()).schema.get_nominal_attributes() == {"colour": ["blue", "green", "red"]}


def test_a_features_unit_changes_no_prediction():
    frame = shop(300)
    scaled = frame.assign(price=frame.price / 1024, age=frame.age * 2**30)
    one, other = (quietly("ER", whole(f), keep_predictions=True) for f in (frame, scaled))
    assert predicted(one) == predicted(other)


@pytest.mark.parametrize("learner", ["ER", f"{__name__}:finetune"])
def test_neither_later_nor_held_out_rows_reach_the_statistics(learner):
    def predictions(frame):
        scenario = from_data(frame, periods=3, holdout="tail")
        return predicted(quietly(learner, scenario, keep_predictions=True))

    frame, other = shop(300), shop(300)
    other.loc[[*range(80, 100), *range(200, 300)], "price"] *= 100
    assert predictions(frame)[:160] == predictions(other)[:160]
    assert predictions(frame) != predictions(other)


def test_preprocessing_is_off_for_the_reference_study():
    assert scl.learners.ER(scl.scenarios.real_drift().schema).network.preprocessor is None


@pytest.mark.parametrize(
    ("learner", "options", "cause"),
    [
        ("Naive", {"preprocess": False}, "missing or infinite inputs"),
        ("Naive", {"preprocess": False, "ignore": "age"}, "inputs as large as"),
        ("Naive(learning_rate=1e6)", {}, "learning rate is probably too high"),
    ],
)
def test_a_loss_that_is_not_finite_names_its_cause(learner, options, cause):
    frame = shop()
    with pytest.raises(scl.InputError, match=cause):
        quietly(learner, whole(frame.assign(price=frame.price * 1e12), **options))


@pytest.mark.parametrize("learner", [*GROWING, "ER(hidden=[8, 8], optimizer='adam')"])
@pytest.mark.parametrize("endless", [False, True])
def test_a_class_that_appears_late_gets_predicted(learner, endless, monkeypatch):
    monkeypatch.setattr(loading, "_LOOK_AHEAD", 100)
    monkeypatch.setattr(table, "_CHUNK_CELLS", 500)
    frame = late_class()
    scenario = from_data(iter(frame.to_dict("records")) if endless else frame, period=300)
    assert scenario.layout.classes == (("a", "b") if endless else ("a", "b", "c"))
    signals = signals_for(learner, scenario)
    result = quietly(learner, scenario, signals=signals, keep_predictions=True)
    assert result.classes == result.model.labels == ("a", "b", "c")
    last = result.predictions().tail(300)
    assert (last.label == last.prediction).groupby(last.label, observed=True).mean().min() > 0.9
    assert (result.model.predict(frame, concept=concept_for(result)) == frame.label).mean() > 0.9


@pytest.mark.parametrize(
    "learner",
    [
        "moa:meta.AccuracyUpdatedEnsemble",
        *FIXED,
        "ConceptPool(learner=moa:functions.SGDMultiClass)",
        "Detected(learner=moa:functions.SGDMultiClass)",
    ],
)
def test_a_learner_that_cannot_grow_says_so_and_stays_as_it_was(learner):
    frame = late_class()
    model = quietly(learner, whole(frame[:500])).model
    before = model.predict_proba(frame[:20])
    with pytest.raises(scl.InputError, match=r"cannot take the new class 'c'.*classes="):
        model.learn(frame[500:600])
    assert model.predict_proba(frame[:20]).equals(before)


def test_a_learner_that_missing_values_have_silenced_draws_a_warning():
    with pytest.warns(scl.ScoreWarning) as caught:
        scl.evaluate("moa:meta.OzaBag -l functions.Perceptron", from_data(shop()))
    assert any("abstained on" in str(warning.message) for warning in caught)
