import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support.regression import planes
from support.runs import blobs
from support.studies import compare, compare_quietly, small

import scl_moa as scl
from scl_moa.report import tables
from scl_moa.scores import statistics

ODD = ["<script>alert(1)</script>", r"=SUM(1) $x^{ \input{a}_%&#~", "[a](b) | *c*\nd"]


@pytest.fixture(scope="module")
def study():
    return compare(["NaiveBayes", "Naive", "ER"], runs=5)


def column(study, learner, score="k_avg"):
    return study.runs().query("learner == @learner")[score].to_numpy()


def test_intervals_are_students(study):
    for row in study.intervals().itertuples():
        values = column(study, row.learner, row.score)
        expected = stats.t.interval(0.95, 4, values.mean(), stats.sem(values))
        assert (row.low, row.high) == pytest.approx(expected)


@pytest.mark.parametrize(("test", "oracle"), [("t", stats.ttest_rel), ("wilcoxon", stats.wilcoxon)])
def test_tests_are_paired_by_seed(study, test, oracle):
    shuffled = scl.Study(study.results[:5] + study.results[:4:-1])
    found = shuffled.tests("k_avg", test)
    assert len(found) == 3
    for row in found.itertuples():
        one, other = column(study, row.learner), column(study, row.other)
        assert row.p == pytest.approx(oracle(one, other).pvalue)
        assert row.difference == pytest.approx((one - other).mean())
    assert found["p_holm"].min() == pytest.approx(min(1, 3 * found["p"].min()))


def test_holms_correction():
    adjusted = statistics.holm(pd.Series([0.04, np.nan, 0.01, 0.03, 0.6]))
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.6])


def test_repeats_are_no_evidence_and_a_seeds_folds_are_one_sample():
    assert compare(["NaiveBayes", "KNN"], blobs(), runs=3).tests()["p"].isna().all()
    for runs, samples in ((1, 3), (2, 2)):
        assert set(compare("NaiveBayes", runs=runs, folds=3).intervals()["samples"]) == {samples}


def test_ranks_know_which_way_a_score_points():
    runs = pd.DataFrame({"scenario": [*"aaabbbc"], "learner": [*"xyzxyzx"], "seed": 0})
    for score, expected in (("k_avg", [2, 1.75, 2.25]), ("rmse_avg", [2, 2.25, 1.75])):
        ranks = statistics.ranks(runs.assign(**{score: [3, 2, 1, 1, 5, 5, 9]}), score)
        assert ranks.mean(axis="columns").tolist() == expected


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.sources, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_report_is_whole_and_users_text_stays_text(tmp_path):
    def odd(seed):
        held_out = {ODD[0]: (np.eye(2).repeat(9, 0), np.repeat(ODD[:2], 9))}
        segments = [(name, *rows) for name, rows in held_out.items()]
        return scl.scenarios.from_segments(segments, held_out, name=ODD[1])

    def numeric(seed):
        return scl.scenarios.with_label_noise(planes(seed=seed), 0.1)

    learners = dict(zip(ODD, ["KNN", "Naive", "HoeffdingTree"], strict=True))
    study = compare_quietly(learners, [small, odd, numeric], runs=2, probe=5, out=tmp_path)
    page = Page((tmp_path / "report.html").read_text())
    assert len(page.sources) == 5 and all(s.startswith("data:image/png") for s in page.sources)
    first = study.intervals("k_avg").iloc[0]
    assert f"{first['mean']:.3f} [{first['low']:.3f}, {first['high']:.3f}]" in page.texts
    for shown in (page, Page(study._repr_html_())):
        assert "script" not in shown.tags and set(ODD) <= set(shown.texts)
    assert "script" not in Page(study.results[6]._repr_html_()).tags
    for name in ("rolling", "checkpoints", "tradeoff", "matrices", "cost"):
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")
    for path in tmp_path.glob("*.csv"):
        assert not re.search(r'(^|,)"?=', path.read_text(), re.MULTILINE), path


def test_markdown_and_latex_escape_what_they_would_act_on():
    table = tables.TextTable("50%", ["K_avg"], [[name] for name in ODD])
    assert tables.as_markdown([table], "").splitlines()[4:7] == [
        r"| \<script\>alert(1)\</script\> |",
        r"| =SUM(1) \$x^{ \\input{a}\_%\&\#\~ |",
        r"| \[a\](b) \| \*c\* d |",
    ]
    latex = tables.as_latex([table], "")
    assert r"\caption{50\%. }" in latex and r"K\_avg \\" in latex
    assert r"\$x\textasciicircum{}\{ \textbackslash{}input\{a\}\_\%\&\#\textasciitilde{}" in latex
    assert r"{[}a{]}(b) \textbar{} {*}c{*} d \\" in latex
