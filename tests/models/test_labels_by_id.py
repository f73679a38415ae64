"""A model remembers rows under ids, and scores and learns them when their labels come."""

import types
import uuid

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, brier_score_loss, cohen_kappa_score
from support.live import CLASSES, NUMBERS, evaluated, orders, predictions_of, reloaded, replay

import scl_moa as scl

FRAME = orders()
LAGS = {"lags": [1, 6, "24h"], "by": "shop", "calendar": True}
ROW = {"time": "2024-04-01 00:00:00", "shop": "north", "price": 0.5}


def new(learner="NaiveBayes", options=CLASSES, **more):
    return scl.new_model(learner, columns_from=FRAME, **options, **more)


@pytest.mark.parametrize(
    ("learner", "options", "delay"),
    [
        ("ARF", CLASSES | LAGS, 5),
        ("Stacked", CLASSES, 0),
        ("Stacked", CLASSES | LAGS, 7),
        ("Stacked", NUMBERS | LAGS, 3),
        ("Naive", NUMBERS | LAGS, 4),
    ],
)
def test_a_replay_with_a_restart_gives_the_predictions_of_evaluate(
    learner, options, delay, tmp_path
):
    model = new(learner, options)
    said = replay(model, FRAME, delay, range(150))
    said += replay(reloaded(model, tmp_path), FRAME, delay, range(150, 240))
    assert said == predictions_of(evaluated(learner, FRAME, options, delay=delay))


@pytest.mark.parametrize("learner", ["HoeffdingTree", "Stacked"])
def test_labels_may_overtake_each_other_or_never_come(learner):
    delays = np.random.default_rng(0).integers(0, 12, len(FRAME)).astype(float)
    delays[5::9] = np.nan
    frame, options = FRAME.assign(wait=delays), CLASSES | LAGS | {"delay_column": "wait"}
    model = scl.new_model(learner, columns_from=frame, **options)
    shares = pd.DataFrame(replay(model, frame, delays, ask="predict_proba")).fillna(0.5)
    expected = evaluated(learner, frame, options).predictions()
    np.testing.assert_allclose(shares, expected[["p(no)", "p(yes)"]], atol=1e-6)


def test_the_model_of_an_evaluation_goes_on_as_its_run_would_have():
    model = evaluated("ARF", FRAME[:100], CLASSES | LAGS).model
    expected = predictions_of(evaluated("ARF", FRAME, CLASSES | LAGS))
    assert replay(model, FRAME, 0, range(100, 240)) == expected[100:]


def test_the_baselines_know_the_labels_of_the_evaluation():
    model = evaluated("KNN", FRAME[:100], NUMBERS).model
    replay(model, FRAME, 0, [100])
    known = [FRAME.amount[:100].mean(), FRAME.amount[99]]
    errors = model.scores().mae[["mean", "no_change"]]
    np.testing.assert_allclose(errors, abs(np.array(known) - FRAME.amount[100]))


def test_a_look_at_a_row_before_it_gets_its_id_changes_nothing():
    model, said = new("Stacked"), []
    for i, row in enumerate(FRAME[:80].to_dict("records")):
        shares = model.predict_proba(row)
        said += replay(model, FRAME[:80], 2, [i], "predict_proba")
        assert shares.equals(said[-1])
    expected = replay(new("Stacked"), FRAME[:80], 2, ask="predict_proba")
    assert pd.DataFrame(said).equals(pd.DataFrame(expected))


def test_scores_are_those_of_the_latest_answers_as_they_were_given():
    model = new(window=100)
    shares = pd.DataFrame(replay(model, FRAME, 10, ask="predict_proba"))[130:230]
    truth, said, scores = FRAME.late[130:230], shares.idxmax(axis=1), model.scores()
    assert set(scores.rows) == {100}
    assert scores.kappa["learner"] == pytest.approx(cohen_kappa_score(truth, said))
    assert scores.brier["learner"] == pytest.approx(brier_score_loss(truth == "yes", shares.yes))
    last_known = FRAME.late.shift(11)[130:230]
    assert scores.accuracy["no_change"] == pytest.approx(accuracy_score(truth, last_known))


@pytest.mark.parametrize("options", [CLASSES | LAGS, NUMBERS | LAGS])
def test_pooled_scores_are_those_of_evaluate(options):
    model = new("ARF", options)
    replay(model, FRAME, 4)
    for i in range(236, 240):
        model.label(i, FRAME[model.target][i])
    found = model.scores(pooled=True).drop(columns="rows")
    result = evaluated("ARF", FRAME, options, delay=4)
    np.testing.assert_allclose(found.loc["learner"], result.prequential()[found.columns])
    np.testing.assert_allclose(found[1:], result.baselines()[found.columns])


def test_there_are_no_scores_before_a_label():
    for model in (new(), scl.new_model("ARF", "late")):
        assert not model.scores().rows.any() and model.scores().kappa.isna().all()


def test_a_refused_id_or_label_changes_nothing():
    model = new(options=NUMBERS, learner="KNN")
    model.predict(ROW, id=17)
    for mistake, message in [
        (lambda: model.predict(ROW, id="17"), "'17' is repeated"),
        (lambda: model.label(18, 1.0), "'18' is unknown"),
        (lambda: model.label(17, "many"), "'many'"),
        (lambda: model.label(17, [1, 2]), "label is one value"),
        (lambda: model.predict(ROW | {"price": "dear"}, id=19), "'price' holds numbers"),
        (lambda: model.predict(FRAME, id=19), "An id goes with one row"),
        (lambda: model.predict(ROW, id=1.5), "An id must be"),
    ]:
        with pytest.raises(scl.InputError, match=message):
            mistake()
        assert model.progress == (1, 0, 0, 1, 0)
    assert model.label(np.int64(17), 2.5).predict(ROW) == 2.5
    with pytest.raises(scl.InputError, match="has had its label already"):
        model.label(17.0, 2.5)


def test_none_ends_the_wait_and_teaches_nothing():
    model = new()
    model.predict(ROW, id=(name := uuid.UUID(int=7)))
    assert model.label(str(name), None).progress == (1, 0, 0, 0, 0)


def test_a_row_is_learned_as_it_was_when_it_was_predicted():
    model, row = new("KNN(k=1)", NUMBERS), dict(ROW)
    for id, price in enumerate([-3.0, 3.0]):
        row["price"] = price
        model.predict(row, id=id)
    model.label(1, 30).label(0, -30)
    assert [model.predict(ROW | {"price": price}) for price in (-2, 2)] == [-30, 30]


def test_a_label_or_a_category_may_be_new():
    model = new()
    replay(model, FRAME[:20], 0)
    for id in range(20, 60):
        model.predict(ROW | {"shop": "west"}, id=id)
        model.label(id, "lost")
    assert model.labels == ("no", "yes", "lost") and model.progress.scored == 60
    assert model.predict_proba(ROW | {"shop": "west", "price": None}).idxmax() == "lost"


@pytest.mark.parametrize(
    ("limit", "message"),
    [({"max_waiting": 4}, "no more than 4 rows may wait"), ({"expiry": 3}, "came too late")],
)
def test_the_oldest_rows_expire_also_after_a_restart(limit, message, tmp_path):
    model = new(**limit)
    replay(model, FRAME, np.inf, range(4))
    model = reloaded(model, tmp_path)
    with pytest.warns(scl.ScoreWarning, match="Rows have expired"):
        replay(model, FRAME, np.inf, range(4, 10))
    with pytest.raises(scl.InputError, match=message):
        model.label(5, "no")
    assert model.label(6, "no").progress == (10, 1, 1, 3, 6)


def test_rows_expire_by_the_clock(monkeypatch):
    model, clock = new(), types.SimpleNamespace(time=lambda: 0.0)
    monkeypatch.setattr("scl_moa.models.model.time", clock)
    model.expiry = "2 hours"
    replay(model, FRAME, np.inf, range(2))
    clock.time = lambda: 7200.0
    model.label(0, "no")
    clock.time = lambda: 7201.0
    with pytest.raises(scl.InputError, match="came too late"):
        model.label(1, "no")
    assert (model.expiry, model.progress.expired) == ("2h", 1)
