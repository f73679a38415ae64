import dataclasses
import statistics

import pytest
from support.learner_names import CLASSIFIERS, small_spec
from support.runs import Echo, blobs, quietly
from support.studies import compare, small

import scl_moa as scl


def test_run_r_gives_scenario_and_learner_the_seed_plus_r():
    study = compare("ER", runs=3, seed=5, signals="boundaries")
    alone = [
        scl.evaluate(scl.learners.ER(s.schema, random_seed=seed), s, signals="boundaries").k_avg
        for seed in (5, 6, 7)
        for s in [small(seed)]
    ]
    assert study.runs()[["seed", "k_avg"]].to_numpy().T.tolist() == [[5, 6, 7], alone]
    row = study.table().loc["custom", "ER"]
    assert row["k_avg"] == pytest.approx(statistics.mean(alone))
    assert row["k_avg_sd"] == pytest.approx(statistics.stdev(alone))


def test_a_ready_scenario_keeps_its_own_seed():
    scenario = dataclasses.replace(blobs(), seed=9)
    runs = compare("ARF", scenario, runs=2).runs()
    assert runs[["seed", "learner_seed"]].to_numpy().tolist() == [[9, 0], [9, 1]]


def test_runs_with_different_signals_are_not_averaged():
    results = [scl.evaluate("ARF", blobs(), signals=signals) for signals in ("none", "ids")]
    with pytest.raises(scl.InputError, match="differ in signals"):
        scl.Study(results)


@pytest.mark.parametrize("spec", [*CLASSIFIERS, "moa:meta.OzaBag"])
def test_seeds_1_1_2(spec):
    spec, scenario = small_spec(spec), blobs(rows=125)
    one, again, other = (quietly(spec, scenario, seed=s, signals="ids") for s in (1, 1, 2))
    assert one.curve().equals(again.curve())
    excused = "other_seed" in getattr(one.model.learner, "exceptions", {})
    assert one.curve().equals(other.curve()) == excused


def test_mistakes_show_before_any_run():
    class Unreached(Echo):
        def predict_proba(self, instance):
            pytest.fail("a run started")

    built = scl.learners.ARF(blobs().schema)
    for learners, options, message in [
        ([Unreached, "ER(memory=1)"], {}, "memory_size"),
        ([Unreached, "ER", "ER"], {}, "2 learners are called 'ER'"),
        ([Unreached, built], {}, "new learner"),
        ([], {}, "at least one learner"),
        (Unreached, {"scenarios": [small, small]}, "2 scenarios"),
        (Unreached, {"scenarios": "rael"}, "Did you mean real"),
        (Unreached, {"signal": "ids"}, "Did you mean signals"),
        (Unreached, {"runs": 0}, "runs"),
        (Unreached, {"jobs": 0}, "jobs"),
    ]:
        with pytest.raises(scl.InputError, match=message):
            compare(learners, **options)
