"""A model watches its inputs as the loop does."""

import pandas as pd
import pytest
from persistence.inventory import STORED
from support.shifts import START, shifted, watched

import scl_moa as scl

pytestmark = pytest.mark.filterwarnings("ignore:The column 'kind' has values")

FRAME = shifted()[: START + 200]
EARLIER, LATER = FRAME[: START - 27], FRAME[START - 27 :]


@pytest.fixture(scope="module")
def expected():
    return watched(FRAME).drift().drop(columns="file_row")


def by_id(model):
    for number, row in enumerate(LATER.to_dict("records")):
        model.predict(row, id=number)
        model.label(number, row["label"])


def in_turns(model):
    for row in LATER.to_dict("records"):
        model.predict(row)
        model.learn(row)


def in_a_batch(model):
    model.predict(LATER)
    model.learn(LATER)


@pytest.mark.parametrize(
    ("serve", "knows_the_name"),
    [
        (by_id, True),
        (in_turns, True),
        (lambda model: model.learn(LATER), True),
        (in_a_batch, False),
        (lambda model: [*map(model.predict, LATER.to_dict("records"))], False),
    ],
)
def test_a_saved_model_goes_on_from_its_run_and_counts_each_row_once(
    serve, knows_the_name, expected, tmp_path
):
    watched(EARLIER).model.save(tmp_path / "model")
    serve(model := scl.load_model(tmp_path / "model"))
    if not knows_the_name:
        expected = expected.assign(category=expected["category"].replace("pink", None))
    pd.testing.assert_frame_equal(model.drift(), expected)


def test_a_model_that_began_empty_has_the_times_of_its_shifts(expected):
    model = scl.new_model("NaiveBayes", target="label", time="time", calendar=True)
    with pytest.warns(scl.ScoreWarning, match="Only 0 rows"):
        assert model.drift().empty
    frame = FRAME.assign(time=pd.date_range("2024-01-01", periods=len(FRAME), freq="min"))
    shifts = model.learn(frame).drift()
    pd.testing.assert_frame_equal(
        shifts, expected.assign(time=frame["time"][START]), check_dtype=False
    )


def test_a_model_of_the_first_release_starts_to_watch():
    model, rows = scl.load_model(STORED / "bayes-1.model"), pd.read_csv(STORED / "model-1.csv")
    model.predict(rows)
    with pytest.warns(scl.ScoreWarning, match=f"Only {len(rows)} rows"):
        assert model.drift().empty
