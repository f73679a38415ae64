import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler
from support.learner_names import small_spec
from support.raw_data import (
    ALL,
    FIXED,
    GROWING,
    assert_learns_from_raw_columns,
    assert_predicts_a_late_class,
)
from support.runs import predicted, quietly
from support.tables import late_class, shop, whole

import scl_moa as scl
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.scenarios import from_data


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
    assert_learns_from_raw_columns(small_spec(learner), 800)


def test_moa_gets_nominal_attributes_as_such():
    assert whole(shop()).schema.get_nominal_attributes() == {"colour": ["blue", "green", "red"]}


def test_a_features_unit_changes_no_prediction():
    frame = shop(300)
    scaled = frame.assign(price=frame.price / 1024, age=frame.age * 2**30)
    one, other = (quietly("ER", whole(f), keep_predictions=True) for f in (frame, scaled))
    assert predicted(one) == predicted(other)


@pytest.mark.parametrize("learner", ["ER", "support.raw_data:finetune"])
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


@pytest.mark.parametrize(
    "learner", [*GROWING, "ER(hidden=[8, 8], optimizer='adam', learning_rate=0.02, batch_size=10)"]
)
def test_a_class_that_appears_late_gets_predicted(learner, monkeypatch):
    """In an endless stream. tests/system/test_full_size.py also has a table, read whole."""
    assert_predicts_a_late_class(
        small_spec(learner), endless=True, rows=1300, monkeypatch=monkeypatch
    )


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
