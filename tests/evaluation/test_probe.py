import json
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from capymoa.base import Classifier
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support.moa_tasks import SEA, failure, table
from support.runs import Spy, blobs, predicted, quietly

import scl_moa as scl
from scl_moa.cli import main

BAYES = "moa:bayes.NaiveBayes"
SRP = "meta.StreamingRandomPatches -s 2"


def numbered(order="ABA", held_out=12):
    """A row's one feature is its number. Concept i's held-out rows start at 100 (i + 1)."""
    names = list(dict.fromkeys(order))
    rows = [np.arange(6 * i, 6 * i + 6) for i in range(len(order))]
    held = {name: 100 * (i + 1) + np.arange(held_out) for i, name in enumerate(names)}
    segments = [(name, x[:, None], x % 2) for name, x in zip(order, rows, strict=True)]
    return scl.scenarios.from_segments(segments, {n: (x[:, None], x % 2) for n, x in held.items()})


def probe_rows(scenario, size):
    """For each concept, the places among its held-out rows of those that a probe teaches."""
    learner = Spy(scenario.schema, batch_size=size)
    first = [
        concept.held_out.x[:, 0].astype(np.float32).astype(int) for concept in scenario.concepts
    ]
    quietly(learner, scenario, probe=size)
    taught = [event[1] for event in learner.log if event[0] == "train"]
    return [
        next([x.tolist().index(v) for v in rows] for rows in taught if set(rows) <= set(x))
        for x in first
    ]


def test_a_copy_learns_the_probe_in_batches_without_signals_and_is_scored_on_the_rest():
    scenario = numbered()
    learner = Spy(scenario.schema, batch_size=4)
    quietly(learner, scenario, probe=6, signals="ids")
    # The last probe of all: the final checkpoint's, on the second concept.
    ask, first, ask_again, second, exam = learner.log[-5:]
    assert [kind for kind, _ in learner.log[-5:]] == ["exam", "train", "exam", "train", "exam"]
    assert (ask[1], ask_again[1], len(first[1]), len(second[1])) == (first[1], second[1], 4, 2)
    assert sorted(first[1] + second[1] + exam[1]) == list(range(200, 212))
    assert first[1] + second[1] != list(range(200, 206))
    # The untrained copy and the three checkpoints all get the same rows.
    assert learner.log.count(first) == 4


def test_the_probe_rows_follow_the_scenarios_seed():
    one, again, other = (probe_rows(replace(numbered(), seed=seed), 4) for seed in (1, 1, 2))
    assert one == again != other


@pytest.mark.parametrize("spec", ["ER", "ARF", "support.runs:Drifting"])
def test_the_probe_changes_nothing_else(spec):
    plain, probed = (
        scl.evaluate(spec, blobs(), probe=probe, keep_predictions=True) for probe in (None, 10)
    )
    assert predicted(plain) == predicted(probed)
    assert plain.matrix().equals(probed.matrix())
    assert np.isnan(plain.recall_k_avg)
    with pytest.raises(scl.InputError, match="probe=20"):
        plain.matrix(recall=True)


class Means(Classifier):
    """The class with the nearest mean."""

    def __init__(self, schema):
        super().__init__(schema)
        self.rows = {0: [], 1: []}

    def train(self, instance):
        self.rows[instance.y_index].append(instance.x.copy())

    def predict_proba(self, instance):
        gaps = [
            np.linalg.norm(np.mean(x, 0) - instance.x) if x else 1e9 for x in self.rows.values()
        ]
        return np.eye(2)[np.argmin(gaps)]


def tagged(order, scale=1.0):
    """Blobs whose first feature, which is tiny against its offset, also tells the rows apart."""
    scenario = blobs(order, rows=20)
    for index, concept in enumerate(scenario.concepts):
        concept.held_out.x[:, 0] = 100 * (index + 1) + np.arange(40)
        concept.held_out.x[:, 1:] *= scale
    return scenario


def test_recall_and_its_floors_equal_an_independent_computation():
    scenario, size = tagged("ABAC", scale=30), 8
    taught = probe_rows(scenario, size)

    def kappa(concept, predict):
        held, chosen = scenario.concepts[concept].held_out, np.array(taught[concept])
        rest = held[np.delete(np.arange(40), chosen)]
        return cohen_kappa_score(rest.y, predict(held[chosen], rest.x))

    def means_after(segments):
        def predict(probe, x):
            rows = [*(segment.rows for segment in scenario.segments[:segments]), probe]
            all_x, all_y = np.vstack([r.x for r in rows]), np.hstack([r.y for r in rows])
            return np.argmin(
                [np.linalg.norm(x - all_x[all_y == c].mean(0), axis=1) for c in (0, 1)], 0
            )

        return predict

    def nearest(probe, x):
        return KNeighborsClassifier(1).fit(probe.x, probe.y).predict(x)

    result = scl.evaluate(Means, scenario, probe=size)
    k = np.array([[kappa(j, means_after(i + 1)) for j in range(3)] for i in range(4)])
    np.testing.assert_allclose(result.matrix(recall=True), k, atol=1e-12)
    seen = [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (3, 1), (3, 2)]
    assert result.recall_k_avg == pytest.approx(np.mean([k[pair] for pair in seen]))
    changes = k[1, 0] - k[0, 0], k[2, 1] - k[1, 1], k[3, 0] - k[2, 0], k[3, 1] - k[1, 1]
    assert result.recall_bwt == pytest.approx(np.mean(changes))
    assert result.recall_floors == pytest.approx(
        {
            "nearest_neighbour": np.mean([kappa(j, nearest) for _, j in seen]),
            "untrained": np.mean([kappa(j, means_after(0)) for _, j in seen]),
        }
    )


def test_on_a_users_data_the_nearest_neighbour_floor_is_standardised():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"n": np.arange(1000.0, 1200), "x": rng.normal(size=200) / 1000})
    scenario = scl.scenarios.from_data(frame.assign(y=frame.x > 0), periods=1)
    held, chosen = scenario.concepts[0].held_out, np.array(probe_rows(scenario, 10)[0])
    rest = held[np.delete(np.arange(len(held)), chosen)]
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(1)).fit(
        held.x[chosen], held.y[chosen]
    )
    floor = quietly(BAYES, scenario, probe=10).recall_floors["nearest_neighbour"]
    assert floor == pytest.approx(cohen_kappa_score(rest.y, peer.predict(rest.x)))


class Locked(Means):
    """Cannot be copied once it has learned so many rows."""

    def __init__(self, schema, after=1):
        super().__init__(schema)
        self.left, self.predicts_purely = after, True

    def train(self, instance):
        super().train(instance)
        self.left -= 1
        self.lock = threading.Lock() if self.left <= 0 else None


def test_a_learner_that_cannot_be_copied_is_refused_before_the_run():
    for learner in (f"moa:{SRP}", Locked):
        with pytest.raises(scl.InputError, match="cannot be copied .* without a probe"):
            scl.compare(learner, lambda seed: blobs(), probe=5, progress=False)
    learner = Locked(blobs().schema)
    with pytest.raises(scl.InputError, match="cannot be copied"):
        scl.evaluate(learner, blobs(), probe=5)
    assert learner.rows == {0: [], 1: []}
    assert "without a probe" in failure(f"EvaluateSCL -l ({SRP}) -s ({SEA}) -p 5")


def test_recall_is_dropped_whole_if_copies_fail_later():
    with pytest.warns(scl.ScoreWarning, match="Recall is unavailable"):
        result = scl.evaluate(lambda schema: Locked(schema, 300), blobs(), probe=5)
    assert result.matrix(recall=True).isna().all(axis=None)
    assert not np.isnan(result.k_avg)


def test_a_probe_that_leaves_nothing_to_score_is_undefined():
    with pytest.warns(scl.ScoreWarning, match="too few held-out rows of 'A', 'B', 'C'"):
        result = scl.evaluate(BAYES, blobs(), probe=40)
    assert result.summary()["recall_k_avg"] is None


def test_a_learner_that_came_trained_has_no_untrained_floor():
    learner = scl.evaluate(BAYES, blobs()).model.learner
    floors = quietly(learner, blobs(), probe=5).recall_floors
    assert np.isnan(floors["untrained"]) and floors["nearest_neighbour"] > 0


def test_concepts_and_classes_that_come_later_are_probed(monkeypatch):
    monkeypatch.setattr("scl_moa.data.loading._LOOK_AHEAD", 100)
    monkeypatch.setattr("scl_moa.data.table._CHUNK_CELLS", 200)
    rows = (
        {"x": (k := i % (2 if i < 3000 else 3)) + i % 7 / 70, "y": "abc"[k]} for i in range(6000)
    )
    scenario = scl.scenarios.from_data(rows, period=2000)
    result = quietly("ER(hidden=16, learning_rate=0.05, batch_size=10)", scenario, probe=30)
    assert result.matrix(recall=True).isna().equals(result.matrix().isna())
    assert result.matrix(recall=True).isna().any(axis=None)
    assert result.matrix(recall=True).iloc[-1].min() > 0.9


@pytest.mark.parametrize(("in_moa", "spec"), [("scl.ARF", "ARF"), ("scl.ER", "ER")])
def test_moa_python_and_a_stored_result_agree(in_moa, spec, tmp_path):
    rows = table(f"EvaluateSCL -l {in_moa} -s ({SEA} -r 3) -r 3 -p 20 -j {tmp_path / 'r.json'}")
    generators = [f"generators.SEAGenerator -f {f}" for f in (1, 3)]
    scenario = scl.scenarios.from_generators(
        generators, order=[0, 1, 0], rows=200, held_out=100, seed=3
    )
    result = scl.evaluate(spec, scenario, probe=20)
    expected = [result.recall_k_avg, result.recall_bwt, *result.recall_floors.values()]
    columns = ["recall K_avg", "recall BWT", "1-NN floor", "untrained floor"]
    assert rows.iloc[-1][columns].tolist() == pytest.approx(expected)
    assert (
        scl.Result.load(tmp_path / "r.json").matrix(recall=True).equals(result.matrix(recall=True))
    )


def test_the_command_shows_recall_beside_k_avg_with_both_floors(tmp_path, without_figures):
    blobs().export(tmp_path / "s.csv", tmp_path / "t.csv")
    arguments = f"evaluate {tmp_path}/s.csv --test {tmp_path}/t.csv --concept concept --probe 10"
    arguments = [*arguments.split(), "--learner", BAYES, "--learner", f"Detected(learner={BAYES})"]
    run = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)["runs"][0]
    shown = CliRunner().invoke(main, [*arguments, "--out", str(tmp_path)]).stdout
    names = "k_avg", "recall_k_avg", "recall_bwt", "nearest_neighbour_floor", "untrained_floor"
    assert all(f"{run[name]:.3f}" in shown for name in names)
    assert "Alarms against the boundaries" in shown
    cells = pd.read_csv(tmp_path / "checkpoints.csv").query("seen and learner == @BAYES")
    assert cells["recall_kappa"].mean() == pytest.approx(run["recall_k_avg"])
