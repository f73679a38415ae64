from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from support.runs import Echo, quietly, scripted

import scl_moa as scl

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def approx(value):
    return pytest.approx(value, nan_ok=True, abs=1e-9)


def kappa(labels, predictions, weights=None):
    if len(set(labels)) < 2:
        return np.nan
    return metrics.cohen_kappa_score(labels, predictions, sample_weight=weights)


@st.composite
def streams(draw):
    classes = draw(st.integers(2, 4))
    row = st.tuples(st.integers(0, classes - 1), st.integers(-1, classes - 1))
    segments = draw(st.lists(st.lists(row, min_size=1, max_size=25), min_size=1, max_size=3))
    return classes, [
        (i, *map(np.array, zip(*rows, strict=True))) for i, rows in enumerate(segments)
    ]


def expected_scores(y, p, majority, no_change, positive):
    def gain(baseline):
        if len(set(y)) < 2 or (baseline == y).all():
            return np.nan
        return 1 - np.mean(p != y) / np.mean(baseline != y)

    def share(hits):
        return hits.mean() if len(hits) else np.nan

    present = sorted(set(y)) if positive is None else [positive]
    return {
        "kappa": kappa(y, p),
        "accuracy": metrics.accuracy_score(y, p),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, p),
        "sensitivity": np.mean([share(p[y == c] == c) for c in present]),
        "specificity": np.mean([share((p[y != c] != c) & (p[y != c] >= 0)) for c in present]),
        "kappa_m": gain(majority),
        "kappa_temporal": gain(no_change),
    }


@given(streams())
def test_segment_and_pooled_scores_equal_scikit_learns(stream):
    classes, segments = stream
    result = quietly(Echo, scripted(segments, classes))
    y, p = (np.concatenate([segment[i] for segment in segments]) for i in (1, 2))
    counts = [Counter(y[:row]) for row in range(len(y))]
    majority = np.array([max(sorted(c), key=c.get) if c else -1 for c in counts])
    columns = np.array([y, p, majority, [-1, *y[:-1]]])

    parts = np.split(columns, result.boundaries, axis=1)
    positive = int(y.mean() <= 0.5) if classes == 2 else None
    expected = [expected_scores(*part, positive) for part in parts]
    for index, scores in enumerate(expected):
        assert result.segments().loc[index, list(scores)].to_dict() == approx(scores)
    defined = [scores["kappa"] for scores in expected if not np.isnan(scores["kappa"])]
    assert result.prequential_kappa == approx(np.mean(defined) if defined else np.nan)
    pooled = expected_scores(*columns, positive)
    assert result.prequential(pooled=True)[list(pooled)].to_dict() == approx(pooled)
    assert result.abstentions == (p < 0).sum()


@given(streams(), st.integers(1, 12), st.integers(3, 9))
def test_curves_equal_scikit_learns(stream, window, every):
    classes, segments = stream
    scenario = scripted(segments, classes)
    result = quietly(Echo, scenario, window=window, curve_every=every, fading_factor=0.9)
    y, p = (np.concatenate([segment[i] for segment in segments]) for i in (1, 2))
    starts = np.cumsum([0] + [len(segment[1]) for segment in segments])
    points = sorted({*range(every, len(y), every), *starts[1:]})
    for kind in ("rolling", "sliding", "cumulative", "fading"):
        curve = result.curve(kind)
        assert curve["rows"].tolist() == points
        for point in curve.itertuples():
            start = {
                "rolling": max(point.rows - window, starts[starts < point.rows].max()),
                "sliding": max(point.rows - window, 0),
            }.get(kind, 0)
            rows = y[start : point.rows], p[start : point.rows]
            weights = 0.9 ** np.arange(point.rows)[::-1] if kind == "fading" else None
            assert point.kappa == approx(kappa(*rows, weights))
            assert point.accuracy == approx(metrics.accuracy_score(*rows, sample_weight=weights))


def test_fading_survives_a_long_stream():
    y, p = np.random.default_rng(0).integers(2, size=(2, 3000))
    result = scl.evaluate(Echo, scripted([("A", y, p)], 2), fading_factor=0.7)
    expected = kappa(y, p, 0.7 ** np.arange(3000)[::-1])
    assert result.curve("fading")["kappa"].iloc[-1] == approx(expected)


def test_a_class_that_is_only_predicted_is_not_averaged_over():
    scores = scl.evaluate(Echo, scripted([("A", [0, 0, 1, 1], [0, 2, 1, 1])], 3)).prequential()
    assert scores["balanced_accuracy"] == approx(0.75)
    assert scores["kappa"] == approx(0.6)


def test_an_abstention_is_not_class_zero():
    result = quietly(Echo, scripted([("A", [0] * 4, [-1] * 4)], 2))
    assert result.prequential()["accuracy"] == 0
    assert result.abstentions == 4


def test_the_curve_ends_at_the_last_row():
    labels = np.arange(2500) % 2
    result = scl.evaluate(Echo, scripted([("A", labels, labels)], 2), curve_every=1000)
    assert result.curve()["rows"].tolist() == [1000, 2000, 2500]


def test_a_long_curve_is_thinned_evenly_and_keeps_its_boundaries():
    labels = np.arange(4501) % 2
    scenario = scripted([("A", labels, labels), ("B", labels, labels)], 2)
    rows = scl.evaluate("moa:functions.NoChange", scenario, curve_every=1).curve()["rows"]
    assert rows.tolist() == sorted([*range(8, 9002, 8), 4501, 9002])


@pytest.mark.parametrize(("wrong_for", "recovery"), [(0, 0), (300, 300), (304, 300), (306, 310)])
def test_recovery_is_the_first_stretch_as_good_as_the_end(wrong_for, recovery):
    labels = np.arange(2000) % 2
    late = np.where(np.arange(2000) < wrong_for, 1 - labels, labels)
    result = scl.evaluate(Echo, scripted([("A", labels, labels), ("B", labels, late)], 2))
    assert result.segments()["recovery"].tolist() == approx([np.nan, recovery])


@given(st.integers(0, 1000))
def test_recovery_equals_a_plain_search(seed):
    labels = np.arange(800) % 2
    wrong = np.random.default_rng(seed).random(800) < np.linspace(0.8, 0, 800) ** 2
    scenario = scripted([("A", [0, 1], [0, 1]), ("B", labels, labels ^ wrong)], 2)
    limit = wrong[600:].mean() + 0.05 + 1e-9
    expected = next(row for row in range(0, 701, 10) if wrong[row : row + 100].mean() <= limit)
    assert scl.evaluate(Echo, scenario).prequential()["recovery"] == expected
