import io
import itertools

import numpy as np
import pandas as pd
import pytest
from support.regression import houses, planes
from support.runs import quietly

import scl_moa as scl
from scl_moa.scenarios import from_data


def labels(scenario):
    return np.concatenate([segment.rows.y for segment in scenario.segments])


def test_a_target_is_read_alike_however_it_is_saved(tmp_path):
    frame = houses(100)
    frame.loc[3, "price"] = np.nan
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_csv(tmp_path / "b.csv", index=False, sep=";", decimal=",", na_rep="NA")
    frame.to_parquet(tmp_path / "c.parquet")
    from_data(frame, task="regression", holdout_share=0).export(tmp_path / "d.arff")
    sources = [*tmp_path.iterdir(), frame.to_dict("records"), frame[["area", "price"]].to_numpy()]
    for source in sources:
        options = {"concept": "concept"} if str(source).endswith("arff") else {}
        scenario = from_data(source, task="regression", holdout_share=0, **options)
        np.testing.assert_array_equal(labels(scenario), frame["price"])
        assert "Rows without a label, which are not scored: 1." in scenario.notes


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ([0.5, 1.5, 2.5], {}, "task='regression'"),
        (range(100), {}, "task='regression'"),
        (range(20_000), {}, "task='regression'"),
        (["1.5", "n.a.", "2"], {"task": "regression"}, "row 2 .* 'n.a.'"),
        ([1, np.inf, 2], {"task": "regression"}, "inf in row 2"),
        ([1, 1, 1], {"task": "regression"}, "is always 1"),
        ([np.nan] * 3, {"task": "regression"}, "is empty"),
        ([1, 2, 3], {"task": "regression", "nominal": "y"}, "Drop one"),
        ([1, 2, 3], {"task": "regresion"}, "Did you mean regression"),
    ],
)
def test_a_target_that_does_not_suit_the_task_is_refused(target, options, message):
    with pytest.raises(scl.InputError, match=message):
        from_data(pd.DataFrame({"x": 1.0, "y": target}), periods=1, **options)


def test_many_whole_numbers_taken_for_classes_get_a_note():
    frame = pd.DataFrame({"x": 1.0, "count": np.arange(500) % 40})
    assert any("task='regression'" in note for note in from_data(frame).notes)


def test_segments_are_checked():
    x = [[0.0], [1.0]]
    for y, options in (([0.5, 1], {}), (["a", "b"], {"task": "regression"})):
        with pytest.raises(scl.InputError, match="regression"):
            scl.scenarios.from_segments([(0, x, y)], {0: (x, y)}, **options)


def test_an_endless_stream_may_bring_a_new_value(short_look_ahead):
    def rows():
        for i in itertools.count():
            town = "new" if i > 2000 and i % 2 else "ab"[i % 2]
            yield {"town": town, "y": {"a": 1.5, "b": 2.5, "new": 9.5}[town]}

    scenario = from_data(rows(), task="regression")
    assert scenario.layout.nominal == {0: ("a", "b")}
    result = quietly("Naive(hidden=8, batch_size=20)", scenario, max_rows=12_000)
    assert result.model.predict({"town": "new"}) > 8


def test_the_scenarios_drift_as_they_are_named():
    virtual = scl.scenarios.virtual_regression(100, order=[0, 1], rows=600)
    real = scl.scenarios.real_regression(100, order=[0, 1], rows=600)
    assert virtual.describe()["kind"][1] == "pure expansionary"
    assert real.describe()["kind"][1] == "real"
    for segment in real.segments:
        names = real.concepts[segment.concept].name.split()
        a, b, c, d, e = (segment.rows.x[:, int(name[1:])] for name in names)
        noise = segment.rows.y - 10 * np.sin(np.pi * a * b) - 20 * (c - 0.5) ** 2 - 10 * d - 5 * e
        assert (noise.mean(), noise.std()) == pytest.approx((0, 1), abs=0.15)
    real.plot().savefig(io.BytesIO())


def test_label_noise_takes_the_labels_of_other_rows():
    clean = planes("A")
    noisy = labels(scl.scenarios.with_label_noise(clean, 0.2))
    assert 38 <= (noisy != labels(clean)).sum() <= 41
    assert np.isin(noisy, labels(clean)).all()


@pytest.mark.parametrize("spec", ["FIMTDD", "ER"])
def test_a_model_is_saved_and_goes_on_learning(spec, tmp_path):
    frame, more = houses(), houses(50, seed=1).assign(town="Newtown")
    model = quietly(spec, from_data(frame, task="regression")).model
    model.save(tmp_path / "m")
    loaded, before = scl.load_model(tmp_path / "m"), model.predict(frame)
    pd.testing.assert_series_equal(
        loaded.learn(more).predict(frame), model.learn(more).predict(frame)
    )
    assert not before.equals(model.predict(frame))
    assert model.predict(frame.iloc[5]) == pytest.approx(model.predict(frame)[5])
    with pytest.raises(scl.InputError, match="no probabilities"):
        model.predict_proba(frame)
