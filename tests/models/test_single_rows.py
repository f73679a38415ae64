"""One dict skips the tables, and reaches the learner just as it does through them."""

import pickle
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from capymoa.base import Classifier
from support.live import CLASSES, evaluated, orders

import scl_moa as scl

FRAME = orders(60).assign(note=["on time, thanks", "Where is it?", None] * 20, cost=[1, 2, 3] * 20)
OPTIONS = CLASSES | {"calendar": True, "lags": [1, "2h"], "by": "shop", "text": "note"}
OPTIONS |= {"weight": "cost", "missing": ["-999", "gone"]}
ROW = FRAME.to_dict("records")[-1] | {"time": "2024-02-28 07:00:00"}
NOON = datetime(2024, 2, 29, 12, 30, 15, 250_000)
CELLS = {
    "price": [
        *(3, True, np.float32(0.1), np.int64(4), 2**70, Decimal("1.5"), "1e3", " 2 ", "1,5"),
        *(None, np.nan, pd.NA, "", "NA", "gone", -999, "-999.0", np.inf, "inf", "dear", NOON),
    ],
    "shop": [" north", "North", np.str_("north"), "west", 7, 7.0, "NA", "gone", None],
    "time": [
        *("2024-02-29", "2024-02-29T12:30", "2024-02-29T12:30:15.25+05:30", "2024-12-31T23:59Z"),
        *(NOON, NOON.replace(tzinfo=UTC), NOON.replace(tzinfo=timezone(timedelta(hours=-8)))),
        *(date(2025, 1, 1), pd.Timestamp(NOON), np.datetime64(NOON), "1969-07-20 20:17:40"),
        *("2024-02-30", "soon", None, pd.NaT, 17),
    ],
    "note": ["", "ÜBER ﬁne 12", None, np.nan, 12, "gone"],
    "cost": [0, 2.5, "2", None, -1],
    "late": ["no", " yes", "lost", None, "NA", 1],
}


class Keeping(Classifier):
    """Keeps all that it is given."""

    def __init__(self, schema):
        super().__init__(schema)
        self.given = []

    def train(self, instance):
        self.given.append([*instance.x[:16], *np.flatnonzero(instance.x), instance.y_index])

    def predict_proba(self, instance):
        self.given.append([*instance.x[:16], *np.flatnonzero(instance.x)])
        return np.arange(1.0, 1 + self.schema.get_num_classes())


@pytest.fixture(scope="module")
def stored():
    model = evaluated(Keeping, FRAME, OPTIONS | {"preprocess": False}).model
    model.learner.given.clear()
    return pickle.dumps(model)


def outcome(model, data):
    """What the learner is given when the data is predicted and learned; or the refusal."""
    model.learner.given.clear()
    for method in (model.predict, model.learn):
        try:
            method(data)
        except scl.InputError as error:
            model.learner.given.append(str(error))
    return repr(model.learner.given)


@pytest.mark.filterwarnings("ignore::scl_moa.ScoreWarning")
@pytest.mark.parametrize("column", CELLS)
def test_a_dict_is_read_or_refused_as_in_a_table(column, stored):
    single, tabled = pickle.loads(stored), pickle.loads(stored)
    for cell in CELLS[column]:
        row = ROW | {column: cell}
        assert outcome(single, row) == outcome(tabled, [row]), cell


@pytest.mark.filterwarnings("ignore:.*lack a lag")
def test_usual_rows_make_no_table_and_get_the_answers_of_a_frame(monkeypatch):
    frame = orders(100)
    single, framed = (evaluated("ARF", frame[:70], CLASSES | {"lags": 1}).model for _ in range(2))
    expected = []
    for start in range(70, 100):
        expected.append(framed.predict_proba(frame[start : start + 1]).iloc[0].tolist())
        framed.learn(frame[start : start + 1])
    monkeypatch.delattr("scl_moa.models.inputs.open_tables")
    for row, shares in zip(frame[70:].to_dict("records"), expected, strict=True):
        shuffled = {key.upper(): row[key] for key in reversed(row)}
        assert single.predict_proba(shuffled).tolist() == shares
        assert single.predict(row) == single.labels[np.argmax(shares)]
        single.learn(row)


@pytest.mark.parametrize(
    ("times", "written"),
    [
        (lambda t: t.strftime("%d.%m.%Y %H:%M"), None),
        (lambda t: t.strftime("%m/%d/%Y %H:%M"), None),
        (lambda t: t.strftime("%Y%m%d %H"), "%Y%m%d %H"),
        (lambda t: t.as_unit("ms").astype(int), "unix-ms"),
    ],
)
def test_times_in_other_spellings_give_the_same_calendar(times, written):
    moments = pd.date_range("2024-12-30", periods=20, freq="5h")
    frame = pd.DataFrame({"time": times(moments), "y": [0, 1] * 10})
    options = {"time": "time", "time_format": written, "calendar": True, "preprocess": False}
    model = scl.new_model(Keeping, "y", columns_from=frame, **options)
    for data in (frame, *frame.to_dict("records")):
        model.predict(data)
    assert model.learner.given[:20] == model.learner.given[20:]
    assert [row[0] for row in model.learner.given[20:]] == moments.hour.tolist()


def test_each_row_gets_a_series_of_its_own():
    frame = pd.DataFrame({"x": np.arange(100.0) % 7, "y": ["a", "b"] * 50})
    model = scl.new_model("NaiveBayes", "y", columns_from=frame).learn(frame)
    expected, answers = model.predict_proba(frame), []
    for row in frame.to_dict("records"):
        answers.append(shares := model.predict_proba(row))
        pd.testing.assert_series_equal(shares, pd.Series(shares.tolist(), ["a", "b"]))
    answers[0]["a"], answers[0]["c"], answers[1].index.name = 7, 7, "renamed"
    assert answers[2].index.name is None and model.predict_proba({"x": 0}).index.name is None
    np.testing.assert_array_equal(answers[1:], expected[1:])


@pytest.mark.parametrize("learner", ["NaiveBayes", "ER"])
def test_a_single_row_has_a_share_for_a_class_that_came_late(learner):
    frame = pd.DataFrame({"x": np.arange(60.0) % 7, "y": ["a", "b"] * 30})
    model = scl.new_model(learner, "y", columns_from=frame).learn(frame)
    assert len(model.predict_proba({"x": 3})) == 2
    model.learn({"x": 3}, "c").learn({"x": 4}, "c")
    expected = model.predict_proba(pd.DataFrame({"x": [3]})).iloc[0]
    assert model.predict_proba({"x": 3}).to_dict() == expected.to_dict() and len(expected) == 3
