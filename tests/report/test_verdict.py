"""Ranking by a score, and the sentences that a report begins with."""

import html
import json

import numpy as np
import pandas as pd
import pytest
from scipy import signal
from sklearn import metrics
from support.commands import invoke
from support.runs import Echo, blobs, quietly, scripted
from support.studies import compare_quietly, small
from support.tables import shop

import scl_moa as scl
from scl_moa.report.page import report
from scl_moa.scores import statistics

ROWS = 1000
LABELS = (np.random.default_rng(0).random(ROWS) < 0.3).astype(int)


def erring(name, share, seed=1, labels=LABELS):
    wrong = np.random.default_rng(seed).random(len(labels)) < share
    scenario = scripted([("A", labels, labels ^ wrong)], 2)
    return quietly(Echo, scenario, name=name, keep_predictions=True)


def verdict(*results, rank_by=None):
    return " ".join(scl.Study(results, rank_by=rank_by).verdict().split())


def test_one_run_tells_a_clear_lead_from_chance():
    good, alike, poor = erring("good", 0.1), erring("alike", 0.11, seed=2), erring("poor", 0.3)
    ours, theirs = good.prequential_kappa, poor.prequential_kappa
    assert verdict(poor, good).startswith(
        f"good is best by prequential kappa (a mean over segments): {ours:.3f}, against "
        f"{theirs:.3f} for poor. Its lead of {ours - theirs:.3f} is beyond chance (p < 0.001, over "
        "25 blocks of the stream). good beats the "
    )
    assert "could be chance (p = " in verdict(good, alike, poor)
    assert "good and twin tie" in verdict(good, erring("twin", 0.1))
    assert "a test needs more rows" in verdict(erring("few", 0.1, labels=LABELS[:50]))


def test_a_baseline_that_is_ahead_is_named():
    text = verdict(erring("slow", 0.2, labels=np.arange(ROWS) // 50 % 2), rank_by="accuracy")
    assert "slow does not beat the no-change baseline (0.980)." in text


def test_blocks_hold_the_scores_of_their_rows():
    result = erring("any", 0.2)
    kept = result.predictions().astype(float)
    for index, block in result._blocks.iterrows():
        own = kept[40 * index : 40 * (index + 1)]
        assert block["learner_f1"] == pytest.approx(metrics.f1_score(own.label, own.prediction))
        area = metrics.average_precision_score(own.label, own["p(1)"])
        assert block["learner_pr_auc"] == pytest.approx(area)
    assert index == 24


@pytest.mark.parametrize("memory", [0, 0.3])
def test_the_test_of_blocks_keeps_its_level_when_neighbours_are_alike(memory):
    noise = np.random.default_rng(0).normal(size=(2000, 60))
    leads = signal.lfilter([1], [1, -memory], noise)[:, -24:]
    chances = np.array([statistics.block_chance(row * np.sign(row.mean())) for row in leads])
    assert 0.035 < np.mean(chances < 0.05) < 0.075


@pytest.fixture(scope="module")
def study():
    return compare_quietly(["Naive", "KNN", "NaiveBayes"], runs=3, positive=1)


@pytest.mark.parametrize(
    ("score", "full", "least"),
    [("log_loss", "pooled_log_loss", True), ("pr_auc", "pooled_pr_auc", False),
     ("forgetting", "forgetting", True), ("final_accuracy", "final_accuracy", False)],
)  # fmt: skip
def test_any_score_orders_the_table_and_has_statistics(study, score, full, least):
    ranked = scl.Study(study.results, rank_by=score)
    means = study.runs().groupby("learner")[full].mean().sort_values(ascending=least)
    assert ranked.table().index.get_level_values("learner").tolist() == means.index.tolist()
    assert ranked.ranks()[full][means.index].tolist() == [1, 2, 3]
    assert ranked.intervals(score).set_index("learner")["mean"].to_dict() == pytest.approx(
        means.to_dict()
    )
    assert ranked.verdict().startswith(f"{means.index[0]} is best")
    tests = study.tests(score)
    (p,) = tests["p"][(tests[["learner", "other"]] != means.index[2]).all(axis="columns")]
    assert f"(p = {p:.3f}, over 3 runs)" in " ".join(ranked.verdict().split())


def test_the_scores_of_the_literature_are_of_accuracy(study):
    result = study.results[0]
    a, summary = result.matrix("accuracy").to_numpy(), result.summary()
    assert summary["final_accuracy"] == pytest.approx(a[2].mean())
    incremental = np.mean([a[i, : i + 1].mean() for i in range(3)])
    assert summary["average_incremental_accuracy"] == pytest.approx(incremental)
    assert summary["forgetting"] == pytest.approx((a[:2, :2].max(axis=0) - a[2, :2]).mean())


def test_the_page_begins_with_the_verdict_and_its_tables_have_baselines(study):
    page = html.unescape(report(study, "", {}))
    assert page.index(" ".join(study.verdict().split())) < page.index("<table>")
    assert page.count("(no change)") == 3 and page.count("(class shares)") == 1
    mean = np.mean([run.baselines(pooled=True).log_loss.class_shares for run in study.results[:3]])
    assert study.baselines().pooled_log_loss.dropna().item() == pytest.approx(mean)


def test_forgetting_is_told():
    def said(learner, scenario, **options):
        return verdict(quietly(learner, scenario, **options))

    assert "appears to forget: on held-out rows of earlier" in said("KNN(window_size=50)", blobs())
    assert "no earlier concept has a score" in said("KNN", blobs("A"))
    assert "After a probe of 5 rows, its BWT is" in said("NaiveBayes", blobs(), probe=5)


def test_tuning_takes_the_least_loss():
    grid = {"KNN": {"k": [1, 15]}}
    study = compare_quietly("KNN", small, grid=grid, tune="brier", runs=1, tuning_runs=1)
    tried = study.tuning()
    assert tried["chosen"].tolist() == [False, True] and tried["value"].is_monotonic_decreasing


def test_runs_with_different_positive_classes_have_no_common_mean():
    results = [erring("one", 0.1), erring("other", 0.1, labels=1 - LABELS)]
    assert scl.Study(results).table()["pooled_f1"].isna().all()
    with pytest.raises(scl.InputError, match="Name it with `positive`"):
        scl.Study(results).tests("f1")


def test_the_command_ranks_and_saves_by_the_score(tmp_path, without_figures):
    shop().to_csv(tmp_path / "shop.csv", index=False)

    def run(flags):
        learners = "--learner NaiveBayes --learner moa:functions.MajorityClass"
        return invoke(*f"evaluate shop.csv --holdout none {learners} {flags}".split(), cwd=tmp_path)

    done = run("--rank-by recall --positive yes --save m --out o")
    assert done.stdout.startswith("moa:functions.MajorityClass is best by pooled recall")
    assert "Saved moa:functions.MajorityClass" in done.stderr
    assert not {"K_avg", "BWT", "Held-out"} & set(done.stdout.split())
    assert scl.load(tmp_path / "o").rank_by == "pooled_recall"
    assert "K_avg" not in (tmp_path / "o" / "report.html").read_text()
    assert "pooled_brier" in pd.read_csv(tmp_path / "o" / "ranks.csv")
    found = json.loads(run("--rank-by recall --json").stdout)
    assert (found["runs"][0]["positive"], found["ranking"]["shop"][0]) == ("no", "NaiveBayes")
    for flags, message in (("rmse", "--rank-by must be"), ("k_avg", "a score of held-out rows")):
        done = run(f"--rank-by {flags}")
        assert done.exit_code == 2 and message in done.stderr
