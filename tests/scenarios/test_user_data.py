import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from support.runs import quietly
from support.tables import shop

import scl_moa as scl
from scl_moa.data.parts import Block, Concept
from scl_moa.scenarios import from_data

BAYES = "moa:bayes.NaiveBayes"


def numbered(rows, start=0, **columns):
    """A row is known by its first feature."""
    numbers = np.arange(start, start + rows)
    return pd.DataFrame({"n": numbers, "y": np.where(numbers % 3, "b", "a"), **columns})


def numbers(scenario):
    """Those of each segment, and those held out of each concept."""
    held = {c.name: c.held_out.x[:, 0].astype(int).tolist() for c in scenario.concepts}
    return [s.rows.x[:, 0].astype(int).tolist() for s in scenario.segments], held


@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.integers(20, 200)), min_size=1, max_size=6),
    st.sampled_from(["random", "blocks", "tail"]),
    st.integers(0, 60),
)
def test_each_row_is_either_streamed_in_order_or_held_out_of_its_concept(stays, holdout, cap):
    place = np.repeat(*zip(*stays, strict=True))
    frame = numbered(len(place), place=place)
    scenario = from_data(frame, concept="place", holdout=holdout, holdout_cap=cap)
    segments, held = numbers(scenario)
    stream = sum(segments, [])
    assert scenario.layout.feature_names == ("n",)
    assert stream == sorted(stream) and scenario.rows == len(stream)
    assert sorted(sum(held.values(), stream)) == list(range(len(place)))
    assert [set(place[rows]) for rows in segments] == [{c} for c, _ in itertools.groupby(place)]
    for name, rows in held.items():
        assert len(rows) == min(cap, (place == name).sum() // 5) and set(place[rows]) <= {name}


def test_the_kinds_of_holdout():
    def held(holdout, seed=0):
        return numbers(from_data(numbered(1000), periods=1, holdout=holdout, seed=seed))[1][
            "period 1"
        ]

    assert held("tail") == held("tail", 1) == list(range(800, 1000))
    assert (np.diff(held("blocks")) > 1).sum() <= 9 < 100 < (np.diff(held("random")) > 1).sum()
    for holdout in ("random", "blocks"):
        assert held(holdout) == held(holdout) != held(holdout, 1)


def test_a_result_states_its_holdout_and_class_counts():
    result = quietly(BAYES, from_data(numbered(300), periods=2, holdout="tail"))
    assert result.holdout == "tail" and "cut into 2 periods" in " ".join(result.notes)
    assert result.summary()["held_out_counts"] == {
        f"period {i}": {"a": 10, "b": 20} for i in (1, 2)
    }


def test_without_concepts_there_are_five_equal_periods():
    scenario = from_data(numbered(500), holdout_share=0)
    assert numbers(scenario)[0] == np.arange(500).reshape(5, 100).tolist()


@pytest.mark.parametrize(
    ("options", "lengths"),
    [
        ({"period": 40}, [40, 40, 11]),
        ({"time": "day", "period": "month"}, [31, 29, 31]),
        ({"time": "day", "period": "50D"}, [50, 41]),
        ({"time": "text", "time_format": "%d/%m/%Y", "period": "month"}, [31, 29, 31]),
        ({"time": "square", "periods": 4}, [45, 19, 14, 13]),
    ],
)
def test_periods_by_count_and_by_time(options, lengths):
    days = pd.date_range("2024-01-01", periods=91)
    frame = numbered(91, day=days, text=days.strftime("%d/%m/%Y"), square=np.arange(91) ** 2)
    scenario = from_data(frame, "y", holdout_share=0, **options)
    assert [len(segment.rows) for segment in scenario.segments] == lengths
    assert options.get("time") not in scenario.layout.feature_names


def test_files_are_concepts_in_natural_order_whatever_the_order_of_their_columns(tmp_path):
    numbered(30, 30)[["y", "n"]].to_csv(tmp_path / "day10.csv", index=False)
    numbered(30).to_csv(tmp_path / "day2.csv", index=False)
    for data in ([tmp_path / "day10.csv", tmp_path / "day2.csv"], tmp_path):
        segments, held = numbers(from_data(data, holdout_share=0))
        assert list(held) == ["day2", "day10"] and sum(segments, []) == list(range(60))


def test_given_test_rows_go_to_their_concepts_and_all_others_are_streamed():
    frame = numbered(60, place=np.repeat(["A", "B"], 30))
    test = numbered(4, 100, place=["B", "A", "B", "A"])
    segments, held = numbers(from_data(frame, concept="place", test=test))
    assert sum(segments, []) == list(range(60)) and held == {"A": [101, 103], "B": [100, 102]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"concept": "flip"}, "changes 99 times.*drop `concept`.*sort the rows"),
        ({"time": "flip"}, "goes back from 1 to 0 in row 3"),
        ({"concept": "y", "target": "y"}, "both the target"),
        ({"concept": "flip", "periods": 3}, "Keep one"),
        ({"periods": 1001}, "from 1 to 1,000"),
        ({"holdout": "block"}, "Did you mean blocks"),
        ({"seperator": ";"}, "Did you mean separator"),
        ({"test": numbered(9, flip=0), "holdout": "tail"}, "Drop `holdout`"),
    ],
)
def test_mistakes_name_the_way_out(options, message):
    with pytest.raises(scl.InputError, match=message):
        from_data(numbered(100, flip=np.arange(100) % 2), **{"target": "y", **options})


def test_baselines_are_those_of_the_labels_and_no_change_draws_a_warning():
    labels = np.repeat(np.random.default_rng(0).integers(2, size=60), 10)
    frame = pd.DataFrame({"noise": np.random.default_rng(1).random(600), "y": labels})
    scenario = from_data(frame, periods=1)
    with pytest.warns(scl.ScoreWarning, match="no-change baseline.* beats the learner"):
        result = scl.evaluate(BAYES, scenario)
    y = scenario.segments[0].rows.y.astype(int)
    last, most = [-1, *y[:-1]], [-1, *(np.bincount(y[:i]).argmax() for i in range(1, len(y)))]
    assert result.baselines().kappa["no_change"] == pytest.approx(cohen_kappa_score(y, last))
    assert result.baselines().accuracy["majority"] == pytest.approx(np.mean(y == most), abs=0.01)


def test_all_learners_get_their_labels_equally_soon():
    scenario = from_data(shop(200), periods=1)
    for size in (None, 5):
        study = scl.compare([BAYES, "ER(learning_rate=0.01)"], scenario, runs=1, batch_size=size)
        assert {result.batch_size for result in study.results} == {size or 1}


def endless():
    return ({"n": n, "y": "b" if n % 3 else "a"} for n in itertools.count())


def test_an_endless_iterator_is_cut_and_held_out_as_it_goes():
    scenario = from_data(endless(), period=25_000)
    assert scenario.rows is None
    held, stream = [], []
    for part in scenario.parts():
        if isinstance(part, Block) and part.segment == 3:
            break
        (held if isinstance(part, Concept) else stream).append(part)
    for index, concept in enumerate(held[:3]):
        own = [block.rows.x[:, 0] for block in stream if block.concept == index]
        rows = np.sort(np.concatenate([concept.held_out.x[:, 0], *own]))
        assert len(concept.held_out) == 2000
        np.testing.assert_array_equal(rows, 25_000 * index + np.arange(25_000))


def test_an_endless_iterator_runs_once():
    scenario = from_data(endless())
    result = quietly(BAYES, scenario, max_rows=20_000)
    assert (result.rows, result.boundaries) == (20_000, [8000, 16_000])
    with pytest.raises(scl.InputError, match="cannot start again"):
        quietly(BAYES, scenario)
