import io
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from support.moa_tasks import failure, table
from support.regression import Says, planes, regression_loop
from support.runs import quietly

import scl_moa as scl
from scl_moa.learners.building import build
from scl_moa.scenarios.builtin import friedman
from scl_moa.scores.transfer import Transfer

SKLEARN = {
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": metrics.r2_score,
}


def said(*segments):
    """A scenario for `Says`, from each segment's labels and predictions."""
    parts = [(i, np.array(votes, float)[:, None], y) for i, (y, votes) in enumerate(segments)]
    held_out = {i: ([[0.0], [1.0]], [0, 2]) for i in range(len(segments))}
    return scl.scenarios.from_segments(parts, held_out, task="regression")


@pytest.mark.parametrize("offset", [0, 1e9])
def test_prequential_scores_and_curves_equal_scikit_learns(offset):
    rng = np.random.default_rng(0)
    y = offset + rng.normal(size=(2, 150)) + [[0], [5]]
    votes = y + rng.normal(size=y.shape) * [[0.3], [2]]
    result = quietly(Says, said(*zip(y, votes, strict=True)), window=80, curve_every=50)
    y, votes = y - offset, votes - offset
    spans = {"rolling": slice(150, 200), "sliding": slice(120, 200), "cumulative": slice(200)}
    for name, score in SKLEARN.items():
        each = [score(*pair) for pair in zip(y, votes, strict=True)]
        assert result.segments()[name].tolist() == pytest.approx(each, rel=1e-5)
        assert result.prequential()[name] == pytest.approx(np.mean(each), rel=1e-5)
        pooled = score(y.ravel(), votes.ravel())
        assert result.prequential(pooled=True)[name] == pytest.approx(pooled, rel=1e-5)
        for kind, span in spans.items():
            expected = score(y.ravel()[span], votes.ravel()[span])
            assert result.curve(kind).set_index("rows")[name][200] == pytest.approx(expected, 1e-5)
        faded = score(y.ravel(), votes.ravel(), sample_weight=0.999 ** np.arange(299, -1, -1))
        assert result.curve("fading")[name].iloc[-1] == pytest.approx(faded, rel=1e-5)


def test_baselines_and_abstentions_use_only_the_labels_that_have_arrived():
    scenario = said(([2, 4, 9, 1], [2, np.nan, np.nan, 1]))
    result = quietly(Says, scenario, keep_predictions=True)
    assert (result.abstentions, result.prequential()["mae"]) == (2, (2 + 6) / 4)
    assert result.baselines()["mae"].to_dict() == {"mean": 14 / 4, "no_change": 17 / 4}
    np.testing.assert_array_equal(result.predictions()["prediction"], [2, np.nan, np.nan, 1])
    late = quietly(Says, scenario, delay=1)
    assert late.baselines()["mae"].to_dict() == {"mean": 15 / 4, "no_change": 16 / 4}


def test_a_rise_in_error_is_a_negative_bwt():
    errors = np.array([[1, 9, 9], [3, 2, 9], [4, 1, 1.0]])
    scores = Transfer(errors, [0, 1, 2], of_errors=True).scores()
    assert (scores["average"], scores["final"]) == (2, 2)
    assert scores["bwt"] == pytest.approx((-2 - 3 + 1) / 3)
    assert scores["forgetting"] == (3 - 1) / 2


@pytest.mark.parametrize(
    "spec",
    ["FIMTDD", "ARF(ensemble_size=3)", "KNN", "SOKNL(ensemble_size=3)", "ER", "ConceptPool"],
)
def test_the_loop_equals_a_plain_one(spec):
    scenario = planes()
    result = quietly(spec, scenario, keep_predictions=True, signals="boundaries")
    streamed, examined = regression_loop(
        build(spec, scenario.schema, 0), scenario, result.batch_size
    )
    # CapyMOA turns an untrained learner's abstention into 0.
    np.testing.assert_allclose(result.predictions()["prediction"][1:], streamed[1:], rtol=1e-5)
    for name, score in SKLEARN.items():
        truths = [concept.held_out.y for concept in scenario.concepts]
        matrix = np.array([list(map(score, truths, row)) for row in examined])
        np.testing.assert_allclose(result.matrix(name), matrix, rtol=1e-5)
        rise = np.mean([matrix[1, 0] - matrix[0, 0], matrix[2, 1] - matrix[1, 1]])
        assert result.scores(name)["bwt"] == pytest.approx(rise if name == "r2" else -rise, 1e-4)
    assert (result.rmse_avg, result.bwt) == tuple(result.scores("rmse")[["average", "bwt"]])
    assert np.isnan([result.k_avg, result.prequential_kappa]).all()


def test_constant_labels_leave_r2_undefined_and_say_so():
    result = quietly(Says, said(([0.1] * 3, [1, 2, 3]), ([0.1] * 7, range(7))))
    assert np.isnan([result.prequential()["r2"], result.prequential(pooled=True)["r2"]]).all()
    assert any("fewer than two values" in message for message in result.warnings)


def test_a_cold_start_that_outweighs_the_rest_is_pointed_out():
    y = 1e6 + np.random.default_rng(0).normal(size=100)
    with pytest.warns(scl.ScoreWarning, match="before ten labels"):
        scl.evaluate(Says, said((y, [0, *y[:-1]])))
    assert not quietly(Says, said((y, np.roll(y, 1)))).warnings


def test_recall_has_floors_in_rmse():
    scenario = planes("AB")
    result = quietly("KNN(k=1, window_size=10)", scenario, probe=10)
    # With a window of the probe's size, the learner is the floor but for the features' scales.
    assert result.recall_rmse_avg == pytest.approx(result.recall_floors["untrained"])
    assert result.recall_rmse_avg == pytest.approx(result.recall_floors["nearest_neighbour"], 0.2)


def test_a_result_is_stored_tabled_and_drawn(tmp_path, draft_figures):
    options = {"runs": 2, "probe": 10, "delay": 5, "reevaluate": 2, "progress": False}
    study = scl.compare(["FIMTDD", "Naive"], lambda seed: planes(seed=seed, scale=1e-6), **options)
    study.save(tmp_path)
    loaded = scl.Study(map(scl.Result.load, sorted((tmp_path / "runs").iterdir())))
    pd.testing.assert_frame_equal(loaded.runs(), study.runs())
    stored = pd.read_csv(tmp_path / "table.csv")
    assert stored["rmse_avg"][0] == pytest.approx(np.mean([r.rmse_avg for r in study.results[:2]]))
    assert "k_avg" not in stored
    assert "e-06" in repr(study.results[0]) or "e-07" in repr(study.results[0])
    figure = study.results[0].plot()
    figure.savefig(io.BytesIO())
    assert figure.axes[0].get_ylabel() == "Rolling RMSE"
    with pytest.raises(scl.InputError, match="rmse, mae, r2"):
        study.results[0].matrix("kappa")


@pytest.mark.parametrize(
    ("in_moa", "spec"),
    [
        ("scl.FIMTDD", "FIMTDD"),
        ("trees.FIMTDD", "moa:trees.FIMTDD"),
        ("scl.ER", "ER"),
        ("(scl.SOKNL -s 3)", "SOKNL(ensemble_size=3)"),
        ("(scl.ConceptPool -l scl.FIMTDD)", "ConceptPool(learner=FIMTDD)"),
    ],
)
def test_moa_and_python_give_the_same_scores(in_moa, spec, monkeypatch):
    monkeypatch.setattr(friedman, "_HELD_OUT", 60)
    monkeypatch.setattr(
        scl.scenarios, "real_regression", partial(friedman.real_regression, rows=600)
    )
    stream = "scl.Scenario -n real-regression -r 2"
    last = table(f"EvaluateSCL -l {in_moa} -s ({stream}) -r 2 -i 900 -p 20").iloc[-1]
    result = quietly(spec, scl.scenarios.real_regression(2), max_rows=900, probe=20)
    columns = {
        "RMSE_avg": "rmse_avg",
        "BWT": "bwt",
        "MAE BWT": "mae_bwt",
        "R2 BWT": "r2_bwt",
        "prequential R2": "prequential_r2",
        "recall RMSE_avg": "recall_rmse_avg",
        "1-NN floor": "nearest_neighbour_floor",
    }
    summary = result.summary()
    assert last[list(columns)].tolist() == pytest.approx([summary[k] for k in columns.values()])


def test_moa_reads_an_exported_scenario_and_names_the_option(tmp_path):
    scenario = planes()
    scenario.export(path := tmp_path / "planes.arff")
    stream = f"scl.ArffConcepts -f {path} -p 0"
    last = table(f"EvaluateSCL -l scl.KNNReg -s ({stream} -R)").iloc[-1]
    assert last["prequential RMSE"] == pytest.approx(quietly("KNN", scenario).prequential_rmse)
    assert "-R" in failure(f"EvaluateSCL -l scl.KNNReg -s ({stream})")
    for learner in ("scl.ARF", "scl.FastSlow", "(scl.ConceptPool -l scl.ARF)"):
        assert "no regressor" in failure(f"EvaluateSCL -l {learner} -s ({stream} -R)")
