"""A model that starts empty, and settles its columns from its first rows."""

import warnings

import numpy as np
import pandas as pd
import pytest
from support.live import CLASSES, NUMBERS, evaluated, orders, predictions_of, reloaded, replay

import scl_moa as scl
from scl_moa.models import first_rows

FRAME = orders(80)


@pytest.fixture
def few(monkeypatch):
    """The first rows end with the 20th label, or the 40th row."""
    monkeypatch.setattr(first_rows, "FIRST_LABELS", 20)
    monkeypatch.setattr(first_rows, "FIRST_ROWS", 40)


def taught(model, rows):
    for row in rows:
        model.learn(row)
    return model


def numbers(count):
    return [{"x": i % 7 + i / 100, "y": i % 7 > 3} for i in range(count)]


def test_an_empty_model_abstains(tmp_path):
    model = reloaded(scl.new_model("ARF", "y"), tmp_path)
    assert model.predict({"x": 1}) is None and model.predict_proba({"x": 1}).empty
    assert model.predict(FRAME).isna().all() and (model.features, model.labels) == ((), ())
    assert scl.new_model("ARF", "y", task="regression").predict({"x": 1}) is None


@pytest.mark.parametrize(
    ("learner", "options"),
    [("Stacked", CLASSES | {"lags": [1, 6], "by": "shop"}), ("ARF", NUMBERS | {"calendar": True})],
)
def test_once_its_columns_have_shown_it_predicts_as_evaluate_did(learner, options, few, tmp_path):
    model = scl.new_model(learner, **options)
    said = replay(model, FRAME, 3, range(10))
    model = reloaded(model, tmp_path)
    said += replay(model, FRAME, 3, range(10, 80))
    both = 4 + FRAME.late.ne(FRAME.late[0]).argmax()
    assert said[both:] == predictions_of(evaluated(learner, FRAME, options, delay=3))[both:]
    assert model.progress == (80, 77, 77, 3, 0)


def test_its_scores_are_of_the_answers_given_and_not_of_a_later_learner():
    frame = pd.DataFrame({"x": np.arange(30) / 2, "y": [*"cbcacb"] * 5})
    frame["key"] = frame.y.where(frame.index > 9)
    model = scl.new_model("NaiveBayes", "y")
    said = replay(model, frame, 0)
    assert model.scores().accuracy["learner"] == pytest.approx(np.mean(frame.y == said))


def test_keys_may_be_missing_or_come_later(few):
    rows = [row | {"side": "ab"[row["y"]]} if i > 8 else row for i, row in enumerate(numbers(30))]
    del rows[12]["x"], rows[25]["side"]
    model = taught(scl.new_model("NaiveBayes", "y"), rows)
    frame = pd.DataFrame(rows)
    expected = evaluated("NaiveBayes", frame, {"target": "y"}).model
    assert model.features == ("x", "side") and model.labels == (False, True)
    assert model.predict_proba(frame).equals(expected.predict_proba(frame))
    assert model.predict({"side": "b"}) is True


def test_a_key_after_the_first_rows_is_told_of_unless_it_was_announced(few):
    rows = [{"w": None} | row for row in numbers(20)]
    model = taught(scl.new_model("NaiveBayes", "y"), rows)
    with pytest.warns(scl.ScoreWarning, match="The keys 'z' came after"):
        model.learn({"x": 1, "w": 2, "z": 3, "y": True})
    assert model.features == ("w", "x")


@pytest.mark.parametrize("rows", [10, 80])
def test_a_frame_a_file_and_single_rows_teach_alike(rows, few, tmp_path):
    frame = FRAME[:rows]
    frame.to_csv(tmp_path / "rows.csv", sep=";", decimal=",", index=False)
    models = [scl.new_model("ARF", **CLASSES) for _ in range(4)]
    models[0].learn(tmp_path / "rows.csv")
    models[1].learn(frame.drop(columns="late"), frame.late)
    models[2].learn(frame[:3]).learn(frame[3:])
    taught(models[3], frame.to_dict("records"))
    expected = evaluated("ARF", FRAME[:rows], CLASSES | {"classes": models[0].labels}).model
    for model in models:
        assert model.predict_proba(FRAME).equals(expected.predict_proba(FRAME))


@pytest.mark.parametrize("delay", [0, 45])
def test_a_second_class_or_any_label_may_come_after_the_first_rows(delay, few):
    frame = pd.DataFrame(numbers(120))
    frame.loc[:49, ["x", "y"]] = [1.5, False]
    model = scl.new_model("HoeffdingTree", "y")
    replay(model, frame, delay)
    assert model.progress.learned == 120 - delay
    assert [model.predict({"x": x}) for x in (1.5, 6.5)] == [False, True]


def test_a_later_date_shows_which_number_is_the_day():
    model = scl.new_model("KNN(k=1)", "y", time="day", calendar=True, task="regression")
    taught(model, [{"day": "01/01/2024", "y": 0}] * 5)
    with pytest.raises(scl.InputError, match="time_format"):
        model.learn({"day": "02/01/2024", "y": 1})
    taught(model, [{"day": "13/01/2024", "y": 2}, {"day": "02/03/2024", "y": 3}])
    assert model.predict(pd.DataFrame({"day": ["2024-01-13", "2024-03-02"]})).tolist() == [2, 3]


def test_a_refused_first_row_changes_nothing():
    model = taught(scl.new_model("NaiveBayes", "y"), numbers(9))
    for row, message in [
        ({"x": "dear", "y": True}, "'x' holds numbers"),
        ({"x": np.inf, "y": True}, "'x' is infinite"),
        ({"x": 1, "y": 0.25}, "looks like a measurement"),
        ({"x": 1}, "No row has a label"),
    ]:
        with pytest.raises(scl.InputError, match=message):
            model.learn(row | {"extra": 1})
    expected = taught(scl.new_model("NaiveBayes", "y"), numbers(18))
    assert taught(model, numbers(18)[9:]).features == ("x",)
    assert model.predict_proba({"x": 3.5}).equals(expected.predict_proba({"x": 3.5}))


def test_ids_are_left_out_and_a_misspelt_column_is_told_of(monkeypatch):
    monkeypatch.setattr(first_rows, "FIRST_LABELS", 25)
    rows = [row | {"order": f"A{i}"} for i, row in enumerate(numbers(25))]
    with pytest.warns(scl.ScoreWarning, match="told of the keys 'secert'"):
        model = taught(scl.new_model("NaiveBayes", "y", ignore="secert"), rows)
    assert model.features == ("x",) and "'order'" in model.notes[0]


def test_a_warning_that_is_raised_loses_no_row(few):
    model = taught(scl.new_model("NaiveBayes", "y", ignore="absent"), numbers(19))
    with warnings.catch_warnings(), pytest.raises(scl.ScoreWarning, match="'absent'"):
        warnings.simplefilter("error")
        model.learn({"x": 1, "new": 2, "y": False})
    assert model.learn(numbers(1)[0]).progress.learned == 21 and model.features == ("x", "new")


def test_rows_that_it_has_accepted_do_not_block_later_ones(few, monkeypatch):
    monkeypatch.setattr(first_rows, "_SPARE_ROWS", 0)
    rows = numbers(20)
    rows[11]["w"], rows[12]["w"], rows[13]["w"] = 1.5, 2.5, "broken"
    with pytest.warns(scl.ScoreWarning, match="keeps the columns.*'broken'"):
        model = taught(scl.new_model("NaiveBayes", "y"), rows)
    assert model.progress.learned == 20 and model.features == ("x",)


def test_arrays_need_no_names():
    x, y = np.eye(2)[[0, 1, 0, 1]], ["a", "b", "a", "b"]
    model = scl.new_model("KNN(k=1)", "y").learn(x, y).learn([5, 5], "c")
    assert model.predict(x).tolist() == y and model.predict([4, 4], id=1) == "c"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"learner": "Stackd"}, "Stacked"),
        ({"learner": "ARF(trees=3)"}, "trees"),
        ({"learner": "EWC"}, "Detected"),
        ({"target": None}, "key of the labels"),
        ({"expiry": "soon"}, "expiry takes"),
        ({"max_waiting": 0}, "max_waiting"),
        ({"task": "regression", "classes": [1, 2]}, "no classes"),
    ],
)
def test_a_mistake_is_told_before_any_row(arguments, message):
    with pytest.raises(scl.InputError, match=message):
        scl.new_model(**{"learner": "ARF", "target": "y"} | arguments)
