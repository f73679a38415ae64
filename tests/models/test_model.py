import json
import zipfile

import numpy as np
import pytest
from capymoa.base import Classifier
from support.runs import blobs, quietly
from support.tables import shop, whole

import scl_moa as scl

BAYES = "moa:bayes.NaiveBayes"
LEARNERS = [
    BAYES,
    "ARF",
    "ER(learning_rate=0.01)",
    "AGEM(hidden=[16, 16], optimizer='adam')",
]
NEW = shop(80, seed=1)


def trained(learner=BAYES, data=None, **options):
    return quietly(learner, whole(shop() if data is None else data, **options)).model


@pytest.fixture(scope="module")
def model():
    return trained()


def test_columns_are_matched_by_name(model, tmp_path):
    labels = model.predict(NEW)
    assert (labels == NEW.sold).mean() > 0.9
    NEW.to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",")
    for data in (
        NEW.iloc[:, ::-1],
        NEW.drop(columns="sold").assign(other=1),
        NEW.rename(columns=str.upper),
        NEW.to_dict("records"),
        tmp_path / "new.csv",
    ):
        assert model.predict(data).equals(labels)
    assert model.predict(NEW[::-1]).sort_index().equals(labels)
    with pytest.raises(scl.InputError, match="no column 'colour'"):
        model.predict(NEW.drop(columns="colour"))


def test_one_row_gives_one_label(model):
    for index, label in model.predict(NEW[:20]).items():
        row = NEW.loc[index]
        assert {model.predict(r) for r in (row, row.to_dict(), row.tolist()[:3])} == {label}
        assert model.predict_proba(row).idxmax() == label


@pytest.mark.parametrize("labels", [(7, 3), (True, False), ("007", "1e3"), (2.0, 5.0)])
def test_labels_come_back_as_they_were_given(labels, tmp_path):
    frame = shop().assign(sold=lambda f: [labels[sold == "no"] for sold in f.sold])
    trained(data=frame).save(tmp_path / "m")
    found = scl.load_model(tmp_path / "m").predict({"price": 1e4, "colour": "red", "age": None})
    assert (found, type(found)) == (labels[0], type(labels[0]))


def test_an_unknown_value_counts_as_missing_and_a_stray_word_is_refused(model):
    with pytest.warns(scl.ScoreWarning, match="'colour'.*'pink'"):
        found = model.predict_proba(NEW.assign(colour="pink"))
    assert found.equals(model.predict_proba(NEW.assign(colour=None)))
    with pytest.raises(scl.InputError, match="'price' holds numbers"):
        model.predict(NEW.assign(price="cheap"))


class Shy(Classifier):
    def train(self, instance):
        pass

    def predict_proba(self, instance):
        return None if instance.x[0] < 0 else np.array([0.25, 0.75])


def test_an_abstention_is_none():
    model = trained(Shy, (np.ones((4, 1)), [5, 6, 5, 6]))
    assert model.predict([[-1], [1]]).tolist() == [None, 6] and model.predict([-1]) is None
    np.testing.assert_array_equal(model.predict_proba([[-1], [1]]), [[np.nan] * 2, [0.25, 0.75]])


@pytest.mark.parametrize("learner", LEARNERS)
def test_learning_on_after_a_save_equals_one_unbroken_run(learner, tmp_path):
    frame = shop(400)
    trained(learner, frame[:303]).save(tmp_path / "m")
    loaded = scl.load_model(tmp_path / "m").learn(frame[303:350].iloc[:, ::-1])
    for _, row in frame[350:370].iterrows():
        loaded.learn(row.drop("sold").to_dict(), row.sold)
    loaded.learn(frame[370:].drop(columns="sold"), frame.sold[370:].tolist())
    assert loaded.predict_proba(NEW).equals(trained(learner, frame).predict_proba(NEW))


@pytest.mark.parametrize(
    "learner",
    [*LEARNERS[:3], "AGEM(hidden=[16, 16], optimizer='adam', learning_rate=0.01, batch_size=10)"],
)
def test_a_loaded_model_learns_a_label_that_sorts_first(learner, tmp_path):
    trained(learner).save(tmp_path / "m")
    more = shop(1500, seed=2)
    more.loc[::3, ["price", "colour", "sold"]] = 150_000, "gold", "auction"
    scl.load_model(tmp_path / "m").learn(more).save(tmp_path / "m")
    loaded = scl.load_model(tmp_path / "m")
    assert loaded.labels == ("no", "yes", "auction")
    assert (loaded.predict(more) == more.sold).groupby(more.sold).mean().min() > 0.8


def test_refused_rows_leave_the_model_as_it_was():
    model = trained()
    before = model.predict_proba(NEW)
    bad = NEW.astype(object).assign(sold="maybe")
    bad.loc[79, "price"] = "cheap"
    with pytest.raises(scl.InputError, match="row 80"):
        model.learn(bad)
    assert model.predict_proba(NEW).equals(before)


def test_a_model_predicts_what_its_last_checkpoint_scored():
    scenario = blobs(classes=3)
    result = scl.evaluate("ER", scenario)
    rows = scenario.concepts[1].held_out
    accuracy = (result.model.predict(rows.x) == rows.y).mean()
    assert accuracy == pytest.approx(result.matrix("accuracy").iloc[-1, 1])


def test_a_failed_save_keeps_the_old_file(model, tmp_path, monkeypatch):
    model.save(tmp_path / "m")
    before = (tmp_path / "m").read_bytes()
    monkeypatch.setattr(zipfile.ZipFile, "writestr", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        model.save(tmp_path / "m")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_files_that_are_no_model_of_this_version_are_refused(model, tmp_path):
    model.save(tmp_path / "m")
    (tmp_path / "cut").write_bytes((tmp_path / "m").read_bytes()[:300])
    with zipfile.ZipFile(tmp_path / "newer", "w") as archive:
        archive.writestr("model.json", json.dumps({"format": "scl-moa-model", "version": 99}))
    for name, message in {"cut": "damaged", "newer": "Upgrade", "none": "Check the path"}.items():
        with pytest.raises(scl.InputError, match=message):
            scl.load_model(tmp_path / name)
