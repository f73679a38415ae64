import dataclasses
import os
import statistics
import sys
import time
from types import SimpleNamespace

import pandas as pd
import pytest
from scipy import stats
from support.learner_names import CLASSIFIERS
from support.runs import Echo, blobs, quietly
from support.studies import compare, scores, small

import scl_moa as scl
from scl_moa.scores import reference
from scl_moa.studies.workers import run_on_processes


def test_workers_give_the_serial_results_after_a_moa_learner_was_used():
    learners = {"ARF": "ARF", "mine": lambda s, random_seed: scl.learners.ER(s, random_seed=2)}
    serial = compare(learners, runs=4)
    assert scores(compare(learners, runs=4, jobs=2)) == scores(serial)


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
    one, again, other = (quietly(spec, blobs(), seed=s, signals="ids") for s in (1, 1, 2))
    assert one.curve().equals(again.curve())
    excused = "other_seed" in getattr(one.model.learner, "exceptions", {})
    assert one.curve().equals(other.curve()) == excused


def test_a_workers_exception_arrives_with_its_type():
    class Faulty(Echo):
        def predict_proba(self, instance):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        compare(Faulty, runs=2, jobs=2)


def test_a_worker_that_dies_is_reported():
    class Dying(Echo):
        def predict_proba(self, instance):
            os._exit(9)

    with pytest.raises(scl.InputError, match="jobs=1"):
        compare(Dying, runs=2, jobs=2)


def test_a_worker_whose_memory_grows_is_kept():
    def grow():
        sys.ballast = [*getattr(sys, "ballast", []), b"x" * 350_000_000]
        time.sleep(1.1)
        return os.getpid()

    assert len({pid for _, pid in run_on_processes([grow] * 3, 1)}) == 1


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


def made_up(scenario, learner, bwt=(0, 0, 0), adaptation=(0.9, 0.8, 0.7)):
    return [
        SimpleNamespace(
            scenario=scenario,
            learner=learner,
            seed=seed,
            signals="boundaries",
            batch_size=10,
            holdout=None,
            probe=None,
            schedule=None,
            identity=None,
            task="classification",
            bwt=bwt[seed],
            segments=lambda seed=seed: pd.DataFrame({"kappa": [seed / 9, adaptation[seed]]}),
        )
        for seed in range(3)
    ]


@pytest.mark.parametrize(
    ("er", "agem", "verdict"),
    [
        ((0.89, 0.791, 0.689), (0.8, 0.71, 0.6), "supported"),
        ((0.89, 0.791, 0.689), (0.95, 0.85, 0.751), "partly supported"),
        ((0.95, 0.85, 0.751), (0.95, 0.85, 0.751), "contradicted"),
        ((0.7, 0.9, 0.7), (0.9, 0.7, 0.8), "inconclusive"),
    ],
)
def test_h1_is_a_paired_test_on_the_runs(er, agem, verdict):
    runs = made_up("virtual", "naive") + made_up("virtual", "ER", adaptation=er)
    h1, h2, *_ = reference.hypotheses(scl.Study(runs + made_up("virtual", "AGEM", adaptation=agem)))
    assert (h1.verdict, h2.verdict) == (verdict, "not tested")
    interval = stats.ttest_rel(er, (0.9, 0.8, 0.7)).confidence_interval()
    assert (h1.evidence[0].low, h1.evidence[0].high) == pytest.approx(interval)


def test_h2_and_h3_follow_bwt_and_ignore_changed_learners():
    lost, kept = (-0.8, -0.9, -0.85), (-0.01, 0, -0.02)
    runs = made_up("virtual", "ARF", kept) + made_up("real", "ARF", kept)
    runs += made_up("real", "ER", lost) + made_up("real", "AGEM", lost)
    runs += made_up("real", "ER(memory_size=9)", kept)
    _, h2, h3, _ = reference.hypotheses(scl.Study(runs))
    assert (h2.verdict, h3.verdict) == ("contradicted", "supported")
