"""What is said about ids, gap markers and other spellings."""

import numpy as np
import pandas as pd
import pytest
from support.runs import quietly
from support.tables import shop, whole

import scl_moa as scl
from scl_moa.scenarios import from_data, from_segments, labelled, schedule


def with_keys(keys):
    return pd.DataFrame({"key": keys, "x": 1.5, "y": np.arange(len(keys)) % 2})


def about(scenario, word):
    return [note for note in scenario.notes if word in note]


@pytest.mark.parametrize(
    "keys",
    [
        [f"k{i % 390}" for i in range(400)],
        [f"k{i // 2}" for i in range(400)],
        pd.Categorical([f"k{i % 390}" for i in range(400)]),
        ["no comment" if i % 4 else f"order {i} was late" for i in range(1000)],
        [f"k{i}" for i in range(10_001)],
        [f"k{i // 3}" for i in range(30_003)],
    ],
)
def test_ids_and_free_text_are_left_out_with_a_note(keys):
    scenario = whole(with_keys(keys))
    assert scenario.layout.names == ("x",) and "Left out" in about(scenario, "'key'")[0]


def test_categories_stay_and_many_of_them_are_pointed_out():
    few, many = (whole(with_keys([f"k{i % n}" for i in range(1500)])) for n in (150, 300))
    assert few.layout.names == many.layout.names == ("key", "x")
    assert not about(few, "'key'") and "300 categories" in about(many, "'key'")[0]
    assert whole(with_keys([f"k{i}" for i in range(40)]), nominal="key").layout.features == 2


def test_free_text_may_have_line_breaks_but_swallow_no_rows(tmp_path):
    texts = [f"text {i}" for i in range(60)]
    path = tmp_path / "data.csv"
    with_keys([*texts, "Dear all,\nthanks", "a, b, c\nand d"]).to_csv(path, index=False)
    assert (whole(path).rows, whole(path).layout.names) == (62, ("x",))
    texts[7], texts[9] = '"open', 'shut"'
    path.write_text("key,x,y\n" + "".join(f"{t},1.5,{i % 2}\n" for i, t in enumerate(texts)))
    with pytest.raises(scl.InputError, match="several lines in row 8"):
        whole(path)


def test_labelled_passes_its_notes_on_and_reads_a_small_test_part_like_the_rest():
    data = with_keys([f"k{i % 30}" for i in range(300)]).assign(id=[f"i{i}" for i in range(300)])
    for rows in (10, 40):
        scenario = schedule([labelled(data[rows:], "y", test=data[:rows])])
        assert scenario.layout.names == ("key", "x") and about(scenario, "'id'")


def sensor(low, high, marker=None, cells=30):
    rng = np.random.default_rng(0)
    readings = rng.uniform(low, high, 600).round(2)
    readings[500 : 500 + cells * (marker is not None)] = marker
    return pd.DataFrame({"s": readings, "y": np.arange(600) % 2})


@pytest.mark.parametrize(
    ("low", "high", "marker", "cells"),
    [
        (0, 12, -200, 30),
        (600, 20_000, -200, 30),
        (-40, 300, -200, 30),
        (0, 1, -999, 1),
        (950, 1050, 9999.9, 30),
        (0, 1, -1, 30),
        (0, 10, 500, 30),
    ],
)
def test_a_gap_marker_gets_a_note_until_it_is_given(low, high, marker, cells, monkeypatch):
    monkeypatch.setattr("scl_moa.data.readers.frames.chunk_rows", lambda _: 64)
    frame = sensor(low, high, marker, cells)
    for data, options in (
        (frame, {}),
        (frame.astype(str), {}),
        ((frame[["s"]].to_numpy(), frame.y), {}),
        (frame, {"target": "s", "task": "regression"}),
    ):
        assert about(whole(data, **options), f"give missing='{marker}'")
        assert not about(whole(data, missing=marker, **options), "gap")


def test_honest_columns_get_no_note():
    rng, n = np.random.default_rng(0), 2000
    columns = {
        "heavy tails": rng.standard_cauchy(n),
        "rain": rng.exponential(5, n).round(1) * (rng.random(n) < 0.1),
        "off or running": rng.normal(230, 1, n) * (rng.random(n) < 0.5),
        "clipped": rng.normal(0, 60, n).round().clip(-100, 99),
        "levels": rng.choice([-100, -50, 0, 50, 100], n),
        "signs": rng.integers(-1, 4, n),
        "counts": rng.geometric(0.01, n),
        "empty": np.nan,
        "y": np.arange(n) % 2,
    }
    assert not about(whole(pd.DataFrame(columns)), "gap")


@pytest.mark.parametrize(
    ("column", "respelled", "shown"),
    [
        ("sold", lambda text: text + ".", "'no.', 'yes.' where the stream has 'no', 'yes'"),
        ("sold", {"yes": "YES", "no": "no"}.get, "'YES' where the stream has 'yes'"),
        ("sold", {"yes": "y", "no": "n"}.get, "'y'.* where the stream has .*'yes'"),
        ("colour", str.title, "'Red'.* where the stream has .*'red'"),
    ],
)
@pytest.mark.parametrize("read", [from_data, labelled])
def test_a_test_set_with_other_spellings_is_warned_of_at_once(read, column, respelled, shown):
    test = shop(100, seed=1)
    with pytest.warns(scl.ScoreWarning, match=shown):
        read(shop(), test=test.assign(**{column: test[column].map(respelled)}))


def test_so_are_its_concepts_but_not_a_value_that_is_just_new():
    stream, test = shop().assign(site="north"), shop(100, seed=1)
    with pytest.warns(scl.ScoreWarning, match="'North' where the stream has 'north'"):
        from_data(stream, "sold", concept="site", test=test.assign(site="North"))
    from_data(shop(), test=test.replace({"red": "pink"}))


def warnings_for(streamed, held):
    x = np.zeros((len(streamed), 1))
    return quietly("NaiveBayes", from_segments([("a", x, streamed)], {"a": (x, held)})).warnings


def test_a_result_names_labels_that_look_alike():
    labels = ["yes", "Yes", "ｙｅｓ", "on time", "on_time", "sí", "si", "no"]
    (warning,) = warnings_for(labels, labels)
    assert all(repr(label) in warning for label in labels[:-1]) and "'no'" not in warning
    (warning,) = warnings_for(["on", "off"], ["on.", "off."])
    assert "'on.'" in warning and "'on'" in warning


def test_signs_tell_labels_apart():
    labels = ["+ve", "-ve", "C", "C++", "<=50K", ">50K", "1.5", "15", "1-5", "-15", "は", "ば"]
    assert warnings_for(labels, labels) == []
