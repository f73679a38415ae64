import numpy as np
import pytest
import torch
from capymoa.base import Classifier
from capymoa.core import Instance, LabeledInstance
from hypothesis import given
from hypothesis import strategies as st
from support.labels import Memoriser, memorised, numbered
from support.learner_names import small_spec
from support.moa_tasks import SEA, assert_same_scores, failure, sea, table
from support.runs import Spy, blobs, predicted, quietly

import scl_moa as scl
from scl_moa.jvm.runtime import java_class
from scl_moa.learners import CLSTM
from scl_moa.learners.building import build


def test_rows_with_delays_5_1_1_are_learned_as_1_2_0_and_scored_as_first_predicted():
    learner, result = memorised(numbered(3, late=[5, 1, 1]), keep_predictions=True)
    assert learner.log == [
        *[("predict", 0), ("predict", 1), ("predict", 2)],
        *[("train", 1), ("train", 2), ("train", 0)],
    ]
    assert predicted(result) == [-1] * 3
    assert (result.features, result.labels_given) == (1, 3)


@given(st.lists(st.one_of(st.integers(0, 12), st.just(np.nan)), min_size=4, max_size=30))
def test_each_label_is_learned_straight_after_the_row_at_which_it_arrives(delays):
    learner, _ = memorised(numbered(len(delays), late=delays))
    events = [(row, 0, row, "predict") for row in range(len(delays))]
    events += [(row + late, 1, row, "train") for row, late in enumerate(delays) if late == late]
    assert learner.log == [(step, row) for _, _, row, step in sorted(events)]


def delayed_loop(learner, scenario, delay):
    """Row by row. Gives the predictions, and the accuracy on each concept at each boundary."""

    def predict(x):
        label = learner.predict(Instance.from_array(scenario.schema, x))
        return -1 if label is None else label

    rows, predictions, matrix = [], [], []
    for segment in scenario.segments:
        for row in zip(segment.rows.x, segment.rows.y, strict=True):
            rows.append(row)
            predictions.append(predict(row[0]))
            if len(rows) > delay:
                learner.train(LabeledInstance.from_array(scenario.schema, *rows[-delay - 1]))
        getattr(learner, "on_segment_end", lambda: None)()
        held_out = [concept.held_out for concept in scenario.concepts]
        matrix.append([np.mean([predict(x) for x in own.x] == own.y) for own in held_out])
    return predictions, matrix


@pytest.mark.parametrize("delay", [0, 7, 30, 250])
@pytest.mark.parametrize(
    "spec",
    [
        small_spec("ARF"),
        "ER(hidden=8, learning_rate=0.05)",
        "EWC(fisher_rows=50)",
        small_spec("FastSlow"),
    ],
)
def test_a_fixed_delay_equals_a_plain_python_loop(spec, delay):
    scenario = blobs()
    predictions, matrix = delayed_loop(build(spec, scenario.schema, 0), scenario, delay)
    result = quietly(spec, scenario, signals="boundaries", delay=delay, keep_predictions=True)
    assert predicted(result) == predictions
    np.testing.assert_allclose(result.matrix("accuracy"), matrix)


def test_a_random_delay_is_even_in_its_range_and_follows_the_scenarios_seed():
    def delays(seed):
        now, found = 0, {}
        for step, row in memorised(numbered(2000, seed), delay=(3, 6))[0].log:
            now = row if step == "predict" else now
            found[row] = now - row
        return [found[row] for row in range(1990)]

    assert delays(0) == delays(0) != delays(1)
    assert np.bincount(delays(0)) / 1990 == pytest.approx([0] * 3 + [0.25] * 4, abs=0.04)


def test_the_baselines_wait_for_labels_too():
    y = np.arange(600) // 20 % 2
    rows = np.zeros((600, 1)), y
    result = quietly(
        "NaiveBayes", scl.scenarios.from_segments([("A", *rows)], {"A": rows}), delay=4
    )
    assert result.baselines()["accuracy"]["no_change"] == pytest.approx(
        (y[5:] == y[:-5]).sum() / 600
    )


def test_with_ids_a_late_label_comes_with_its_own_concept():
    spy = Spy(blobs().schema)
    quietly(spy, blobs("AB", rows=8), signals="ids", delay=4)
    told = [spy.log[i - 1][1] for i, event in enumerate(spy.log) if event[0] == "train"]
    assert told == [[0] * 4, [0] * 4, [1] * 4, [1] * 4]


@pytest.mark.parametrize("spec", ["FastSlow", "Detected(learner=NaiveBayes)"])
def test_an_alarm_is_placed_where_it_was_raised_and_so_is_late_by_the_delay(spec):
    rules = [f"generators.STAGGERGenerator -f {rule}" for rule in (2, 3)]
    scenario = scl.scenarios.from_generators(rules, rows=700, held_out=20)
    prompt, late = (quietly(spec, scenario, delay=rows).detection() for rows in (0, 300))
    assert (prompt["misses"], late["delay"]) == (0, prompt["delay"] + 300)


@pytest.mark.parametrize("options", [{"delay": 70}, {"delay": (0, 90), "labelled": 0.5}])
def test_a_series_learner_reads_the_latest_inputs_whatever_becomes_of_their_labels(options):
    scenario = scl.scenarios.series(features=1, rows=400, held_out=20)
    learner = CLSTM(scenario.schema, hidden=8, batch_size=16, epochs=1, learning_rate=0)
    x = torch.tensor(scenario.segments[0].rows.x).float()
    learner.module.head.bias.data -= learner.network.logits(x).mean(0)
    expected = learner.network.logits(x).argmax(1).tolist()
    result = quietly(learner, scenario, keep_predictions=True, **options)
    assert predicted(result) == expected and set(expected) == {0, 1}


def test_memory_follows_the_labels_awaited():
    def held_bytes(rows, delay):
        settings = java_class("moa.scl.loop.Settings")()
        settings.delay, settings.reevaluate, settings.curveEvery = delay, 50, 10**9
        stream = java_class("moa.streams.generators.SEAGenerator")()
        stream.prepareForUse()
        source = java_class("moa.scl.source.PlainSource")(stream)
        learner = java_class("moa.classifiers.functions.MajorityClass")()
        learner.prepareForUse()
        classifiers = java_class("moa.scl.learner.Classifiers")
        scoring = java_class("moa.scl.score.Scoring").of(source.header(), 10, 0.999)
        loop = java_class("moa.scl.loop.Loop")(
            source,
            classifiers.inLoop(learner, source.header(), settings.signals, 0, False),
            scoring,
            settings,
            lambda _: None,
        )
        loop.advance(rows)
        field = loop.getClass().getDeclaredField("schedule")
        field.setAccessible(True)
        stored = java_class("moa.scl.persistence.Serial").toBytes
        return len(stored(field.get(loop))) - len(stored(scoring))  # re-evaluation refers to it

    assert held_bytes(30_000, 200) < 1.1 * held_bytes(3000, 200) < held_bytes(3000, 800) / 2


def test_reevaluation_gives_a_memoriser_nothing_and_changes_no_score():
    _, result = memorised(numbered(300), delay=(0, 80), reevaluate=3)
    assert result.reevaluation()["accuracy"].tolist() == [0] * 52
    plain, again = (quietly("ER", blobs(), delay=60, reevaluate=every) for every in (None, 5))
    assert plain.curve().equals(again.curve()) and plain.matrix().equals(again.matrix())
    assert again.reevaluation()["kappa"][0] == pytest.approx(
        plain.prequential(pooled=True)["kappa"]
    )


class Latest(Classifier):
    """Answers with the last label that it was given."""

    last = 0

    def train(self, instance):
        self.last = instance.y_index

    def predict_proba(self, instance):
        return np.eye(2)[self.last]


@pytest.mark.parametrize(("delay", "every"), [(20, 3), (300, 1), (173, 2)])
def test_each_bin_has_the_prediction_that_was_longest_in_force(delay, every):
    scenario = numbered(400)
    y, right = scenario.segments[0].rows.y, np.zeros(52)

    def after(time):  # the answer once the labels of that time are in
        return y[time - delay] if time >= delay else 0

    for row in range(400):
        # One label arrives at each time from `delay` on, and one at the row's own time counts.
        first = max(row, delay) + every - 1
        made = [(50 * (t - row) / delay, after(t)) for t in range(first, row + delay, every)]
        bins = [latest := after(row - 1)]
        for start in range(50):
            inside = [(time, answer) for time, answer in made if start <= time < start + 1]
            spans = {}
            ends = [*(time for time, _ in inside[1:]), start + 1]
            for (time, latest), end in zip(inside, ends, strict=False):
                spans[latest] = spans.get(latest, 0) + (end - time)
            bins.append(max(spans, key=spans.get) if spans else latest)
        right += np.array([*bins, after(row + delay - 1)]) == y[row]
    result = quietly(Latest, scenario, delay=delay, reevaluate=every)
    np.testing.assert_allclose(result.reevaluation()["accuracy"], right / 400)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-D 25 -e 5", {"delay": 25, "reevaluate": 5}),
        ("-D 5 -M 40 -L 0.3", {"delay": (5, 40), "labelled": 0.3}),
        ("-k 3 -v bootstrap -n 2", {"folds": 3, "validation": "bootstrap", "fold": 2}),
    ],
)
@pytest.mark.parametrize("name", ["ARF", "ER"])
def test_moa_and_python_follow_the_same_schedule(name, flags, options, tmp_path):
    path = tmp_path / "result.json"
    rows = table(f"EvaluateSCL -l scl.{name} -s ({SEA} -r 3) -r 5 {flags} -j {path}")
    expected, loaded = quietly(name, sea(3), seed=5, **options), scl.Result.load(path)
    assert_same_scores(rows, expected)
    for key in ("schedule", "fold", "labels_given", "reevaluation_kappa"):
        assert loaded.summary()[key] == expected.summary()[key]


@pytest.mark.parametrize("flags", ["-e 5", "-D 9 -M 3", "-k 1", "-n 1"])
def test_moa_refuses_a_schedule_by_the_flags_that_were_given(flags):
    message = failure(f"EvaluateSCL -l bayes.NaiveBayes -s ({SEA}) {flags}")
    assert all(flag in message for flag in flags.split()[::2])


def test_moa_takes_delays_from_an_arff_attribute(tmp_path):
    header = "@relation r\n@attribute x numeric\n@attribute concept {a}\n@attribute y {n,p}\n"
    rows = "1,a,p,5\n1,a,n,0\n1,a,n,?\n1,a,n,1\n"
    (path := tmp_path / "late.arff").write_text(f"{header}@attribute late numeric\n@data\n{rows}")
    task = f"EvaluateSCL -l functions.NoChange -s (scl.ArffConcepts -f {path} -p 0 -d late)"
    last = table(task).iloc[-1]
    assert (last["classifications correct (percent)"], last["model training instances"]) == (75, 3)
    assert "either" in failure(f"{task} -D 3")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delay": -1}, "delay"),
        ({"delay": (5, 2)}, "longest delay"),
        ({"delay": "late"}, "delay_column"),
        ({"labelled": 10}, "share"),
        ({"reevaluate": 10}, "Give `delay`"),
        ({"folds": 5}, "scl.compare"),
        ({"validation": "split"}, "folds"),
        ({"folds": 5, "fold": 5}, "fold"),
    ],
)
def test_a_schedule_that_cannot_be_meant_is_refused(options, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(Memoriser, blobs(), **options)


@pytest.mark.parametrize("cell", [-1, 1.5, np.inf, "soon"])
def test_a_bad_delay_is_named_before_the_run(cell):
    with pytest.raises(scl.InputError, match=f"'{cell}.*whole number"):
        numbered(4, late=[str(delay) for delay in (0, 1, cell, 2)])


def test_runs_with_different_schedules_are_not_averaged():
    results = [quietly("NaiveBayes", blobs(), delay=rows) for rows in (0, 5)]
    with pytest.raises(scl.InputError, match="schedule"):
        scl.Study(results)


def test_a_column_of_delays_survives_a_change_to_the_scenario():
    scenario = numbered(40, late=np.arange(40) % 7)
    changed = scl.scenarios.with_label_noise(scenario, 0.1)
    assert memorised(changed)[0].log == memorised(scenario)[0].log
