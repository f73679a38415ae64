from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from support.mnist import RULES, digits, origins

import scl_moa as scl
from scl_moa.data.features.embedding import load_embedding
from scl_moa.scenarios import from_segments, real_drift, virtual_drift


def parts(scenario):
    for segment, concept in zip(scenario.segments, scenario.concepts, strict=True):
        yield concept.name, segment.rows, digits(segment.rows, "train")
        yield concept.name, concept.held_out, digits(concept.held_out, "test")


def test_the_bundled_features_are_all_of_mnist_and_tell_its_digits_apart():
    data = load_embedding()
    assert (data.train_x.shape, data.test_x.shape) == ((60_000, 30), (10_000, 30))
    assert data.train_y[:5].tolist() == [5, 0, 4, 1, 9]
    neighbours = KNeighborsClassifier().fit(data.train_x[:3000], data.train_y[:3000])
    assert neighbours.score(data.test_x, data.test_y) > 0.93


def test_virtual_drift_brings_new_digits_under_one_rule():
    scenario = virtual_drift(seed=3)
    pairs = set()
    for name, rows, found in parts(scenario):
        even, odd = sorted(set(found), key=lambda digit: digit % 2)
        assert (name, even % 2, odd % 2) == (f"digits {even} and {odd}", 0, 1)
        assert rows.y.tolist() == [digit % 2 == 0 for digit in found]
        pairs.add((even, odd))
    assert sorted(sum(pairs, ())) == list(range(10))
    assert all(len(segment.rows) % 10 == 0 for segment in scenario.segments)
    assert 59_955 <= scenario.rows <= 60_000


@pytest.mark.parametrize(("rules", "absent"), [("code", "2 to 5"), ("text", "2 to 6")])
def test_real_drift_relabels_a_fifth_of_every_digit(rules, absent):
    scenario = real_drift(seed=3, rules=rules)
    assert {concept.name for concept in scenario.concepts} == RULES.keys() - {absent}
    totals = Counter(origins().values())
    for index, (name, rows, found) in enumerate(parts(scenario)):
        assert rows.y.tolist() == list(map(RULES[name], found))
        for digit, count in Counter(found).items():
            assert abs(count - totals["test" if index % 2 else "train", digit] / 5) < 1.5
    streamed = np.concatenate([segment.rows.x for segment in scenario.segments])
    assert len(streamed) == 60_000
    assert len(np.unique(streamed, axis=0)) == len(np.unique(load_embedding().train_x, axis=0))
    assert len(set(digits(scenario.segments[0].rows[:200], "train"))) == 10


@pytest.mark.parametrize("make", [virtual_drift, real_drift])
def test_the_seed_decides_order_and_rows(make):
    one, again, other = make(1), make(1), make(2)
    assert np.array_equal(one.segments[4].rows.x, again.segments[4].rows.x)
    assert [c.name for c in one.concepts] != [c.name for c in other.concepts]
    assert one.signals == "boundaries"


X = [[0.0], [1.0]]


@pytest.mark.parametrize(
    ("labels", "classes", "indices"),
    [(["up", "down"], ("down", "up"), [1, 0]), ([10, 2], ("2", "10"), [1, 0])],
)
def test_labels_keep_their_names(labels, classes, indices):
    scenario = from_segments([("A", X, labels)], {"A": (X, np.array(labels))})
    assert scenario.layout.classes == classes
    assert (
        scenario.segments[0].rows.y.tolist() == scenario.concepts[0].held_out.y.tolist() == indices
    )


@pytest.mark.parametrize(
    ("segment", "message"),
    [
        (("B", X, [0, 1]), "'B' has no held-out rows"),
        (("A", X, [0]), "one label per row"),
        (("A", [0.0, 1.0], [0, 1]), "rows by features"),
        (("A", [[0, 1], [1, 0]], [0, 1]), "inputs of shape"),
        (("A", [["a"], ["b"]], [0, 1]), "array of numbers"),
        (("A", pd.DataFrame({"when": pd.date_range("2020", periods=2)}), [0, 1]), "'when'"),
        (("A", X, np.ma.masked_equal([0, 9], 9)), "without a label"),
        (("A", [[np.inf], [0]], [0, 1]), "infinite"),
        (("A", X, [0, None]), "without a label"),
        (("A", X, [0.5, 1]), "looks like no class"),
        (("A", X, ["0", "1"]), "mixes text and numbers"),
        (("A", np.zeros((20_000, 1)), np.arange(20_000)), "10,000 distinct classes"),
        ((X, [0, 1]), r"\(concept, x, y\)"),
    ],
)
def test_bad_arrays_are_named(segment, message):
    with pytest.raises(scl.InputError, match=message):
        from_segments([segment], {"A": (X, [0, 1])})


def test_frames_must_agree_on_their_columns():
    frame = pd.DataFrame({"a": [0, 1], "b": [1, 2]})
    with pytest.raises(scl.InputError, match="columns"):
        from_segments([("A", frame, [0, 1])], {"A": (frame[["b", "a"]], [0, 1])})


@pytest.mark.parametrize(
    "x",
    [
        np.ma.masked_equal([[1], [-9999]], -9999),
        pd.DataFrame({"a": pd.array([1, None], "Int64")}),
        [[1], [None]],
    ],
)
def test_every_mark_of_a_missing_input_becomes_nan(x):
    scenario = from_segments([("A", x, [0, 1])], {"A": (X, [0, 1])})
    np.testing.assert_array_equal(scenario.segments[0].rows.x, [[1], [np.nan]])
