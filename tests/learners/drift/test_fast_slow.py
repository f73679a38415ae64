import copy
import pickle
import struct
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import cohen_kappa_score
from support.moa_tasks import table
from support.pools import BAYES, VISIT, accuracy, decisions, instances, islands
from support.runs import predicted, quietly
from support.tables import late_class

import scl_moa as scl
from scl_moa.cli import main
from scl_moa.learners import FastSlow
from scl_moa.persistence.pickling import dumps

SMALL = "FastSlow(fast=ARF(ensemble_size=3), slow=MemoryForest(ensemble_size=8), window=100{})"


def run(scenario, options="", **settings):
    return scl.evaluate(SMALL.format(options), scenario, **settings)


def test_new_territory_extends_the_concept_and_the_old_is_kept():
    result = run(islands("a0", "b1", "c2"))
    assert decisions(result) == ["start 0", "extend 0", "extend 0"]
    assert result.matrix().iloc[-1].min() > 0.9


def test_a_fast_learner_that_is_better_at_present_has_no_say_on_old_ground():
    def on_old_ground(territory):
        parts = "fast=moa:lazy.kNN -w 200, slow=MemoryForest(ensemble_size=1), window=100"
        result = scl.evaluate(
            f"FastSlow({parts}, territory={territory})", islands("a0", "b1", noise=0.1)
        )
        return decisions(result)[-1], result.matrix().iloc[-1, 0]

    (extended, kept), (started, lost) = on_old_ground(True), on_old_ground(False)
    assert (extended, started) == ("extend 0", "start 1")
    assert lost < 0.1 < 0.7 < kept


@pytest.mark.parametrize("fast", ["ARF(ensemble_size=3)", "moa:functions.MajorityClass"])
def test_old_ground_is_kept_while_a_trial_is_open(fast):
    """The trial's model leads on the last island, and has seen no other."""
    scenario = islands("a0", "b1", "c2", rows=400)
    learner = FastSlow(scenario.schema, fast=fast, slow="MemoryForest(ensemble_size=8)", window=100)
    rows = instances(scenario)
    for row in rows[:880]:
        learner.train(row)
    assert learner.events()["kind"].iloc[-1] == "alarm"
    assert accuracy(learner, scenario, 0) > 0.85
    assert accuracy(learner, scenario, 2) > 0.75
    say = [learner.moa_learner.presentSay(rows[i].java_instance.getData()) for i in (0, 880)]
    assert say == [0, 1]


def test_a_trial_on_the_same_ground_votes_before_it_ends():
    scenario = islands("a0", "a1", rows=400)
    learner = FastSlow(scenario.schema, fast="moa:functions.MajorityClass")
    for row in instances(scenario)[:500]:
        learner.train(row)
    assert learner.events()["kind"].iloc[-1] == "alarm"
    assert accuracy(learner, scenario, 1) > 0.85


def test_a_probe_brings_back_the_era_that_settles_an_overlap():
    """Class 1 of A and class 0 of B overlap; the others are far off."""
    rng = np.random.default_rng(0)

    def draw(centres, count):
        y = rng.integers(2, size=count)
        return np.array(centres)[y] + rng.normal(size=(count, 2)), y

    centres = {"C": [(0, 20), (0, -20)], "A": [(-20, 0), (0, 0)], "B": [(3.2, 0), (20, 0)]}
    scenario = scl.scenarios.from_segments(
        [(name, *draw(own, 1500)) for name, own in centres.items()],
        {name: draw(own, 400) for name, own in centres.items()},
    )
    result = run(scenario, probe=20)
    assert "start 1" not in decisions(result)
    assert result.matrix()["A"].iloc[-1] < 0.93 < 0.98 < result.matrix(recall=True)["A"].iloc[-1]
    on, off = (  # with a fast learner that cannot settle it instead
        scl.evaluate(f"FastSlow(fast=MajorityClass, eras={eras})", scenario, probe=20)
        .matrix(recall=True)["A"]
        .iloc[-1]
        for eras in (True, False)
    )
    assert off < 0.98 < on


def test_a_few_outliers_do_not_make_new_territory_a_contradiction():
    scenario = islands("a0", "b1")
    scenario.segments[0].rows.x[::40, 1:] += 10
    assert decisions(run(scenario)) == ["start 0", "extend 0"]


def test_contradiction_starts_a_concept_and_a_return_recalls_it():
    result = run(islands("a0", "a1", "a0", "a1"), probe=20, keep_predictions=True)
    assert decisions(result) == ["start 0", "start 1", "recall 0", "recall 1"]
    assert result.detection()["misses"] == 0
    assert result.k_avg < 0.5 < 0.9 < result.recall_k_avg
    kept = result.predictions()
    wrong = (kept["label"] != kept["prediction"]).to_numpy().reshape(4, VISIT)
    assert wrong[2:, :50].sum(1).max() <= 8


def test_a_new_concept_inherits_what_is_not_contradicted():
    result = run(islands("a0", "b1", "b2"))
    assert decisions(result) == ["start 0", "extend 0", "start 1"]
    final = result.matrix().iloc[-1]
    assert final["b1"] < 0 < 0.85 < min(final["a0"], final["b2"])


def test_neither_a_steady_stream_nor_a_burst_of_noise_starts_a_concept():
    scenario = islands("a0", "a0", "a0", rows=1500, noise=0.1)
    scenario.segments[1].rows.y[:40] = np.random.default_rng(0).integers(3, size=40)
    assert decisions(run(scenario)) == ["start 0"]


def test_neither_signals_nor_a_features_scale_change_a_prediction():
    visits = "a0", "b1", "a2"
    plain = predicted(run(islands(*visits, rows=400), keep_predictions=True))
    scaled = islands(*visits, rows=400, scale=(2.0**-20, 1, 2.0**30))
    assert predicted(run(scaled, keep_predictions=True, signals="ids")) == plain


def test_the_head_start_restarts_a_fast_learner_that_trails():
    def fast_errors(head_start):
        result = scl.evaluate(
            f"FastSlow(fast={BAYES}, window=100, head_start={head_start})",
            islands("a0", "a0", "a1", rows=400),
        )
        return decisions(result, ["prime"]), fast_accuracy(result.model.learner)

    def fast_accuracy(learner):
        part = learner.moa_learner
        for name in ("duet", "fast", "classifier"):
            owner = part.getClass().getSuperclass() if name == "duet" else part.getClass()
            field = owner.getDeclaredField(name)
            field.setAccessible(True)
            part = field.get(part)
        rows = instances(islands("a1", rows=200, noise=0, seed=1))
        return np.mean([part.correctlyClassifies(row.java_instance.getData()) for row in rows])

    (primed, good), (unprimed, stale) = fast_errors(True), fast_errors(False)
    assert (primed, unprimed) == (["prime 1"], [])
    assert stale < 0.3 < 0.85 < good


def test_row_by_row_it_does_what_it_does_in_a_run_and_so_does_a_copy_from_a_trial():
    scenario = islands("a0", "a1", "a0", rows=400)
    learner = FastSlow(scenario.schema, fast="ARF(ensemble_size=2)", window=100)
    result = scl.evaluate(copy.deepcopy(learner), scenario, keep_predictions=True)
    alarm, rows = result.events().query("kind == 'alarm'")["row"].iloc[0], instances(scenario)
    for row in rows[: alarm + 5]:
        learner.train(row)
    for twin in (pickle.loads(dumps(learner)), learner):
        labels = []
        for row in rows[alarm + 5 :]:
            labels.append(twin.predict(row))
            twin.train(row)
        assert labels == predicted(result)[alarm + 5 :]
        assert twin.events().equals(result.events())


@pytest.mark.parametrize("concept", [0, 1])
def test_a_forgotten_concept_cannot_be_recalled_and_the_other_can(concept):
    scenario = islands("a0", "a1")
    learner = run(scenario).model.learner
    learner.forget(concept)
    assert learner.concepts().index.tolist() == [1 - concept]
    assert accuracy(learner, scenario, concept) < 0.1
    for index, least, most in ((concept, 0, 0.8), (1 - concept, 0.9, 1)):
        twin = copy.deepcopy(learner)
        for row in instances(scenario, slice(index, index + 1))[:5]:
            twin.train(row)
        assert least <= accuracy(twin, scenario, index) <= most
    for row in instances(scenario, slice(concept, concept + 1)):
        learner.train(row)
    assert decisions(learner)[2:] == [f"forget {concept}", "start 2"]
    with pytest.raises(scl.InputError, match=r"No concept 7 is stored. Give one of \[., 2\]"):
        learner.forget(7)


def test_forgetting_leaves_no_row_of_the_concept_in_the_saved_learner():
    scenario = islands("a0", "a1")
    learner = run(scenario).model.learner
    # The last rows before a change may be taken for the first after it.
    values = [struct.pack(">d", value) for value in scenario.segments[0].rows.x[:-20, 0]]
    assert any(value in dumps(learner) for value in values[:5])
    learner.forget(0)
    saved = dumps(learner)
    assert not any(value in saved for value in values)


def test_a_moa_fast_learner_with_a_pytorch_slow_one(tmp_path):
    scenario = islands("a0", "a1", "a0")
    slow = "ER(hidden=32, optimizer='adam', learning_rate=0.03, preprocess=True)"
    result = scl.evaluate(f"FastSlow(fast={BAYES}, slow={slow})", scenario, probe=20)
    assert decisions(result) == ["start 0", "start 1", "recall 0"]
    assert result.recall_k_avg > 0.75
    result.model.save(tmp_path / "model")
    x = scenario.concepts[0].held_out.x
    assert scl.load_model(tmp_path / "model").predict_proba(x).equals(result.model.predict_proba(x))


def test_a_python_part_takes_a_class_that_comes_later():
    frame = late_class()
    spec = f"FastSlow(fast={BAYES}, slow=ER(hidden=8, learning_rate=0.05, batch_size=10))"
    model = quietly(spec, scl.scenarios.from_data(frame[:500], periods=1)).model
    model.learn(frame[500:1200])
    assert (model.predict(frame[-200:]) == frame.label[-200:]).mean() > 0.95


@pytest.mark.parametrize("in_moa", ["scl.FastSlow -w 100", "scl.Python -l (FastSlow(window=100))"])
def test_moa_gives_the_same_scores_and_events(in_moa, tmp_path):
    generators = [f"generators.STAGGERGenerator -f {f}" for f in (1, 2)]
    stream = f"scl.Concepts -n 400 -t 50 -o 1,2,1 -c ({','.join(generators)})"
    table(f"EvaluateSCL -l ({in_moa}) -s ({stream}) -j {tmp_path / 'r.json'}")
    scenario = scl.scenarios.from_generators(generators, order=[0, 1, 0], rows=400, held_out=50)
    expected, loaded = (
        scl.evaluate("FastSlow(window=100)", scenario),
        scl.Result.load(tmp_path / "r.json"),
    )
    assert decisions(expected) == ["start 0", "start 1", "recall 0"]
    assert loaded.events().equals(expected.events())
    np.testing.assert_allclose(loaded.curve(), expected.curve(), atol=1e-12)


def test_the_figure_has_a_mark_for_each_event():
    result = run(islands("a0", "b1", "b2", rows=400), probe=10)
    drawn = {
        line.get_label(): line.get_xdata().tolist() for line in result.plot().axes[1].lines[:-2]
    }
    assert drawn == result.events().groupby("kind")["row"].agg(list).to_dict()


def test_reproduce_puts_it_below_the_papers_four_and_gives_it_no_signals(monkeypatch):
    short = replace(islands("a0", "a1", rows=100), name="real")
    monkeypatch.setattr(scl.scenarios, "real_drift", lambda seed: short)
    shown = (
        CliRunner()
        .invoke(main, ["reproduce", "--scenario", "real", "--runs", "1", "--jobs", "1"])
        .stdout
    )
    assert [line.split("  ")[0] for line in shown.splitlines()[2:7]] == [
        "AGEM", "ARF", "ER", "Naive", "FastSlow (ours; run without signals)",
    ]  # fmt: skip


def test_the_memory_forest_is_as_good_as_a_batch_forest_and_stays_bounded():
    scenario = scl.scenarios.from_generators(["generators.AgrawalGenerator -f 3"], rows=4000)
    rows, held_out = scenario.segments[0].rows, scenario.concepts[0].held_out
    peer = ExtraTreesClassifier(20, random_state=0).fit(rows.x[:1000], rows.y[:1000])
    short, long = (
        scl.evaluate("MemoryForest(memory_size=1000)", scenario, max_rows=n) for n in (2000, 4000)
    )
    assert long.k_avg > cohen_kappa_score(held_out.y, peer.predict(held_out.x)) - 0.03
    assert long.model_bytes < 1.15 * short.model_bytes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fast=3", "must be a spec"),
        ("slow='Forest'", "Did you mean MemoryForest?"),
        ("slow=moa:deeplearning.MLP", "downloads libtorch"),
        ("slow=support.moa_tasks:NeedsIds", "needs the signals 'ids'"),
        ("detector=capymoa.drift.detectors:ABCD", "one of MOA's detectors"),
        ("budget=0", "budget must be from 1"),
        ("window=5", "window must be from 20"),
        ("territory='no'", "True or False"),
    ],
)
def test_a_mistake_names_its_fix(arguments, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(f"FastSlow({arguments})", islands("a0", rows=10))
