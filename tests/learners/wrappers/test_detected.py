import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from capymoa.base import BatchClassifier
from capymoa.core import LabeledInstance
from capymoa.drift import detectors
from support.moa_tasks import moa_object, table
from support.runs import Echo, Spy, blobs, predicted, quietly, scripted

import scl_moa as scl
from scl_moa import conformance
from scl_moa.choices import DETECTORS
from scl_moa.learners import Detected
from scl_moa.persistence.pickling import dumps
from scl_moa.scores.events import detection_scores

BAYES = "moa:bayes.NaiveBayes"
STEP = [0] * 1000 + [1] * 1000


def with_errors(errors):
    """`Echo` is wrong exactly where told. The boundary is at row 1,000."""
    labels = np.arange(len(errors)) % 2
    votes = labels ^ errors
    return scripted([("A", labels[:1000], votes[:1000]), ("B", labels[1000:], votes[1000:])], 2)


def first_signal(name, values):
    detector = moa_object(name, "moa.classifiers.core.driftdetection.ChangeDetector")
    detector.prepareForUse()
    for row, value in enumerate(values):
        detector.input(value)
        if detector.getChange():
            return row
    return None


def alarms(scenario, batch_size=None, **options):
    learner = Detected(scenario.schema, **{"learner": Echo, **options})
    rows = quietly(learner, scenario, batch_size=batch_size).events()["row"].tolist()
    assert rows == learner.events()["row"].tolist()
    return rows


@pytest.mark.parametrize("batch_size", [1, 7])
@pytest.mark.parametrize("name", DETECTORS)
def test_recorded_positions_are_the_rows_that_signalled(name, batch_size):
    signal = first_signal(DETECTORS[name], STEP)
    expected = [] if signal is None else [signal]
    assert alarms(with_errors(STEP), batch_size, detector=name) == expected


def test_eddm_signals_when_errors_come_closer():
    errors = [int(row % 10 == 9) for row in range(1000)] + [1] * 1000
    assert alarms(with_errors(errors), detector="EDDM") == [first_signal("EDDM", errors)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: detectors.DDM(min_n_instances=1500),
        detectors.HDDMAverage,
        lambda: detectors.OPTWIN(w_length_max=100),
    ],
)
def test_capymoas_detectors_signal_where_they_do_alone(make):
    errors = (np.random.default_rng(0).random(2000) < np.where(STEP, 0.9, 0.05)).astype(int)
    alone = make()
    expected = []
    for row, error in enumerate(errors):
        alone.add_element(float(error))
        if alone.detected_change():
            expected.append(row)
            break
    assert alarms(with_errors(errors), 50, detector=make())[:1] == expected


@pytest.mark.parametrize(("votes", "place"), [(1, 0), (None, 1), (3, 2)])
def test_a_vote_rings_with_the_detector_that_completes_it(votes, place):
    names = ["ADWIN", "DDM", "CUSUM"]
    signals = sorted(first_signal(DETECTORS[name], STEP) for name in names)
    assert alarms(with_errors(STEP), 50, detector=names, votes=votes) == [signals[place]]


def test_votes_lapse():
    assert alarms(with_errors(STEP), detector=["DDM", "CUSUM"], within=5) == []


def test_positions_count_rows_without_a_label_and_not_repeats_by_weight():
    scenario = with_errors(STEP)
    first = scenario.segments[0]
    y, weight = first.rows.y.astype(float), np.ones(1000)
    y[:100], weight[100:400] = np.nan, 2
    first = replace(first, rows=replace(first.rows, y=y, weight=weight))
    result = quietly(
        Detected(scenario.schema, learner=Echo, detector="DDM"),
        replace(scenario, segments=[first, scenario.segments[1]]),
    )
    assert result.events()["row"].tolist() == [1000]


def test_a_strategy_gets_the_alarms_as_boundaries_and_never_the_true_ones():
    class Needy(Spy):
        needs_signals = "boundaries"

    # It always predicts class 0, and so errs from row 203 on.
    x, y = np.arange(400.0)[:, None], (np.arange(400) >= 203).astype(int)
    held_out = dict.fromkeys("AB", (x[:2], [0, 1]))
    scenario = scl.scenarios.from_segments(
        [("A", x[:100], y[:100]), ("B", x[100:], y[100:])], held_out
    )
    learner = Detected(scenario.schema, learner=Needy, detector="DDM")
    result = quietly(learner, scenario, signals="ids")
    log = [event for event in learner.learner.log if event[0] not in ("predict", "exam")]
    assert (result.batch_size, result.events()["row"].tolist()) == (4, [203])
    assert [event for event in log if event[0] != "train"] == [("start",), ("end",), ("start",)]
    assert log[log.index(("end",)) - 1] == ("train", [200, 201, 202, 203])


@pytest.mark.parametrize("spec", ["ER", "ARF", "capymoa.classifier:SGDClassifier"])
def test_without_a_reset_a_learner_that_ignores_boundaries_is_unchanged(spec):
    plain, wrapped = (
        scl.evaluate(learner, blobs(rows=80), keep_predictions=True)
        for learner in (spec, f"Detected(learner={spec}, detector=EWMA)")
    )
    assert predicted(plain) == predicted(wrapped)
    assert plain.matrix().equals(wrapped.matrix())


def test_naive_bayes_reset_by_adwin_recovers_from_a_flip():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2500, 2))
    y = (x[:, 0] + 0.2 * rng.normal(size=2500) > 0) ^ (np.arange(2500) >= 1000)
    parts = [("A", x[:1000], y[:1000]), ("B", x[1000:], y[1000:])]
    scenario = scl.scenarios.from_segments(parts, {n: (x[:50], y[:50]) for n, x, y in parts})
    result = scl.evaluate(f"Detected(learner={BAYES}, reset=True)", scenario)
    accuracy = result.curve("sliding").set_index("rows")["accuracy"]
    assert accuracy[2500] > accuracy[1000] - 0.02 > 0.9
    detection = result.detection()
    assert detection[["alarms", "detected", "misses"]].tolist() == [1, 1, 0]
    assert detection["delay"] == result.events()["row"][0] - 1000 < 100
    assert "detected: 1, missed: 0" in result.plot().axes[1].get_title("left")


def moved(change, features=6, rows=1500):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2, rows, features)) * 1e-4 + 5
    x[1] = change((x[1] - 5) * 1e4) * 1e-4 + 5
    y = rng.integers(2, size=rows)
    return scl.scenarios.from_segments(
        [("A", x[0], y), ("B", x[1], y)], dict.fromkeys("AB", (x[0], y))
    )


class Silent(Echo):
    def predict_proba(self, instance):
        return None


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda x: x, 0),
        (lambda x: x + [2, 0, 0, 0, 0, 0], 1),
        (lambda x: x - [0, 0, 2, 0, 0, 0], 1),
        (lambda x: x / 3, 1),
        (lambda x: x * 3, 1),
    ],
)
def test_inputs_alone_show_a_shift_either_way_at_any_scale(change, expected):
    rows = alarms(moved(change), 50, learner=Silent, watch="inputs")
    assert len(rows) == expected
    assert all(1500 <= row < 1900 for row in rows)


def test_clustered_inputs_with_outliers_ring_at_their_boundary_alone():
    digits = scl.scenarios.virtual_drift(100)
    short = [replace(segment, rows=segment.rows[:2000]) for segment in digits.segments[:2]]
    concepts = [replace(concept, held_out=concept.held_out[:0]) for concept in digits.concepts]
    rows = alarms(
        replace(digits, segments=short, concepts=concepts), 100, learner=Silent, watch="inputs"
    )
    assert len(rows) == 1 and 2000 <= rows[0] < 2200


def test_a_detector_made_for_rows_gets_the_rows():
    from capymoa.drift.detectors.data_drift import KolmogorovSmirnov

    scenario = moved(lambda x: x + 5, features=2, rows=150)
    detector = KolmogorovSmirnov(window_size=40, alpha=1e-5)
    rows = alarms(scenario, learner=Silent, watch="inputs", detector=detector)
    assert len(rows) == 1 and 150 < rows[0] < 190
    with pytest.raises(scl.InputError, match="watch='inputs'"):
        Detected(scenario.schema, detector=detector)


def test_detection_scores_by_hand():
    alarms, boundaries = [50, 95, 130, 140, 390], [100, 200, 300]
    assert detection_scores(alarms, boundaries, 0, None) == {
        "alarms": 5, "detected": 2, "misses": 1, "false_alarms": 3, "delay": 60,
    }  # fmt: skip
    assert list(detection_scores(alarms, boundaries, 10, 50).values()) == [5, 1, 2, 4, -5]
    with pytest.raises(scl.InputError, match="raises no alarms"):
        scl.evaluate(BAYES, blobs()).detection()


def test_a_copy_keeps_its_detector_and_goes_on_alike():
    scenario = with_errors(STEP)
    learner = Detected(scenario.schema, learner=Echo, detector="CUSUM")
    rows = [
        LabeledInstance.from_array(scenario.schema, x, y)
        for segment in scenario.segments
        for x, y in zip(segment.rows.x, segment.rows.y, strict=True)
    ]
    for row in rows[:1020]:
        learner.train(row)
    for twin in (copy.deepcopy(learner), pickle.loads(dumps(learner))):
        for row in rows[1020:]:
            twin.train(row)
        assert twin.events()["row"].tolist() == [first_signal("CusumDM", STEP)]
    assert learner.events().empty


def test_it_conforms_with_a_vote_on_inputs_and_resets():
    options = "detector=['DDM', 'EWMA'], votes=1, watch='inputs', reset=True"
    assert conformance.check(f"Detected(learner=Naive(hidden=4), {options})") is None


def test_moa_records_the_same_alarms(tmp_path):
    generators = [f"generators.STAGGERGenerator -f {f}" for f in (1, 2)]
    stream = f"scl.Concepts -n 500 -t 50 -c ({','.join(generators)})"
    table(f"EvaluateSCL -l (scl.Detected -l {BAYES} -x) -s ({stream}) -j {tmp_path / 'r.json'}")
    scenario = scl.scenarios.from_generators(generators, rows=500, held_out=50)
    expected = scl.evaluate(f"Detected(learner={BAYES}, reset=True)", scenario).events()
    assert len(expected) and scl.Result.load(tmp_path / "r.json").events().equals(expected)


class NeedsIds(Spy, BatchClassifier):
    needs_signals = "ids"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("detector='ADWINN'", "Did you mean ADWIN?"),
        ("detector=moa:DDM -q 1", "MOA refuses the options"),
        ("detector=moa:bayes.NaiveBayes", "MOA has no detector"),
        ("detector=DDM(n=3)", "moa:DDM -n 50"),
        ("detector=[]", "at least one"),
        ("detector=3", "one of CapyMOA's"),
        ("votes=2", "votes must be from 1 to 1"),
        ("watch='labels'", "errors, inputs"),
        ("reset='yes'", "True or False"),
        (f"learner={__name__}:NeedsIds", "signals='ids'"),
    ],
)
def test_a_mistake_names_its_fix(arguments, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(f"Detected({arguments})", blobs())
