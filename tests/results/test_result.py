import json

import pandas as pd
import pytest
from support.paths import STORED
from support.runs import blobs

import scl_moa as scl
from scl_moa.report import bands


@pytest.fixture(scope="module")
def result():
    return scl.evaluate("ARF", blobs("ABA"), anytime_every=100, keep_predictions=True)


def test_a_saved_result_comes_back_whole(result, tmp_path):
    result.save(tmp_path / "run.json")
    loaded = scl.Result.load(tmp_path / "run.json")
    assert loaded.summary() == result.summary()
    for table in ("scores", "segments", "curve", "predictions", "checkpoints"):
        assert getattr(loaded, table)().equals(getattr(result, table)())
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[1]", "not a result"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "Upgrade"),
        (lambda text: json.dumps(json.loads(text) | {"segments": [1]}), "damaged"),
        (lambda text: text.replace('"curve"', '"kurve"'), "lacks curve"),
    ],
)
def test_a_bad_file_is_refused_clearly(tmp_path, change, message):
    (tmp_path / "run.json").write_text(change((STORED / "result-1.json").read_text()))
    with pytest.raises(scl.InputError, match=message):
        scl.Result.load(tmp_path / "run.json")


def test_changing_a_returned_matrix_changes_no_score(result):
    before, matrix = result.k_avg, result.matrix()
    matrix.iloc[:] = 0
    assert result.k_avg == before


def test_the_plot_shows_the_curve_the_boundaries_and_the_matrix(result):
    rolling, _, matrix = result.plot().axes[:3]
    curves = result.curve()[["kappa", "majority_kappa", "no_change_kappa"]].to_numpy().T.ravel()
    drawn = [y for line in rolling.lines[:-2] for y in line.get_ydata()]
    assert drawn == pytest.approx(curves, nan_ok=True)
    assert [line.get_xdata()[0] for line in rolling.lines[-2:]] == [205, 410]
    assert (matrix.images[0].get_array() == result.matrix().to_numpy()).all()


def test_bands_align_boundaries_that_differ_between_runs():
    results = [scl.evaluate("ARF", blobs("AB", rows=rows)) for rows in (200, 400)]
    edges = bands.mean_edges(results)
    assert edges.tolist() == [0, 300, 600]
    end = bands.rolling_band(results, edges).query("segment == 0").iloc[-1]
    last = pd.Series([result.segments()["kappa"][0] for result in results])
    assert (end["x"], end["mean"]) == pytest.approx((300, last.mean()))
    assert end["high"] - end["mean"] == pytest.approx(last.std())


def test_users_text_stays_text(tmp_path, draft_figures):
    names = ["=SUM(1)", r"_$\broken{$", "../up"]
    rows = [[0.0], [1.0]], [0, 1]
    scenario = scl.scenarios.from_segments([(names[1], *rows)], {names[1]: rows}, name=names[1])
    study = scl.compare(dict.fromkeys(names, "ARF"), scenario, runs=1, progress=False)
    study.save(tmp_path)
    assert pd.read_csv(tmp_path / "runs.csv")["learner"].tolist() == ["'=SUM(1)", *names[1:]]
    assert len(list((tmp_path / "runs").iterdir())) == 3
    assert [text.get_text() for text in study.plot().legends[0].get_texts()][:3] == names
    assert study.results[1].plot()._repr_png_().startswith(b"\x89PNG")
