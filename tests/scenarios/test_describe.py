"""`describe()` and `plot()`."""

import io

import numpy as np
import pytest
from support.drifts import Endless, Lazy, stripes, wave

import scl_moa as scl
from scl_moa.scenarios import (
    schedule,
    split_classes,
    with_blips,
    with_gradual_drifts,
    with_label_noise,
)


def described(*concepts, rows=600):
    return schedule(concepts, rows=rows).describe()


def west():
    return wave().where(lambda x: x[:, 0] < 0.5)


def east():
    return wave().where(lambda x: x[:, 0] >= 0.5)


@pytest.mark.parametrize(
    ("pair", "kind", "shift", "novel", "contradicted"),
    [
        (lambda d: (d, d), "none", 0, 0, 0),
        (lambda d: (d, d.contradict(0.3)), "real", 0, 0, 0.3),
        (lambda d: (d, d.zoom(0.2)), "zoom-in", 0.8, 0, 0),
        (lambda d: (west(), east()), "pure expansionary", 1, 1, 0),
        (lambda d: (west(), d), "mixed expansionary", 0.5, 0.5, 0),
        (lambda d: (west(), west().contradict(0.6) | east()), "virtual and real", 0.5, 0.5, 0.3),
    ],
)
def test_each_kind_is_named_and_measured(pair, kind, shift, novel, contradicted):
    table = described(*pair(wave()))
    assert table["kind"].tolist() == ["start", kind]
    drift = table.loc[1]
    measured = drift[["shift", "novel", "contradicted"]].tolist()
    assert measured == pytest.approx([shift, novel, contradicted], abs=0.08)
    assert drift[["row", "speed", "blips", "noise"]].tolist() == [600, "abrupt", 0, 0]


def test_a_small_contradiction_beside_a_large_expansion_is_not_pure():
    data = wave()
    old, rest = data.where(lambda x: x[:, 0] < 0.15), data.where(lambda x: x[:, 0] >= 0.15)
    assert described(old, old.contradict(1) | rest).loc[1, "kind"] == "virtual and real"


def test_local_drift_names_its_features():
    data = wave(5)
    table = described(data, data.shift("x3", 0.4), data.shift(range(5), 3), rows=1500)
    assert table["reach"].tolist() == ["", "local", "global"]
    assert table.loc[1, "moved"] == ("x3",)


def test_gradual_and_recurring_drift_and_blips_are_told_apart():
    a, b = wave(), wave().contradict(1)
    plain = schedule([a, b, a], rows=600)
    gradual, blips = with_gradual_drifts(plain, 400).describe(), with_blips(plain, 5).describe()
    assert gradual["speed"].tolist() == ["", "gradual", "gradual"]
    assert blips["speed"].tolist() == ["", "abrupt", "abrupt"]
    assert (gradual["blips"].sum(), blips["blips"].sum()) == (0, 5)
    for table in (gradual, blips):
        assert table["recurring"].tolist() == [False, False, True]
        assert table["contradicted"][1:].min() > 0.85
        assert table["noise"].max() == 0


def test_incremental_drift_is_measured_from_its_start():
    start, end = wave(), wave().contradict(0.6)
    table = described(start, *start.towards(end, 2), end, start)[1:]
    assert table["speed"].tolist() == 3 * ["incremental"] + ["abrupt"]
    assert table["old"].tolist() == 3 * [start.name] + [end.name]
    assert table["contradicted"].tolist() == pytest.approx([0.2, 0.4, 0.6, 0.6], abs=0.1)


def test_label_noise_is_measured_and_is_no_drift():
    table = with_label_noise(schedule([wave(), wave()], rows=1000), 0.2).describe()
    assert table["noise"].tolist() == pytest.approx([0.2, 0.2], abs=0.06)
    assert table.loc[1, "kind"] == "none"


@pytest.mark.parametrize(("setting", "new_classes"), [("class", [2, 2, 2]), ("domain", [2, 0, 0])])
def test_continual_settings_are_pure_expansion(setting, new_classes):
    table = split_classes(stripes(), setting, concepts=3).describe()
    assert table["kind"].tolist() == ["start", "pure expansionary", "pure expansionary"]
    assert table["new_classes"].tolist() == new_classes


def test_too_few_rows_give_no_verdict():
    drift = described(wave(), wave().contradict(1), rows=40).loc[1]
    assert drift["kind"] == "unknown"
    assert drift[["shift", "contradicted", "noise"]].isna().all()


def test_a_scenario_that_is_read_as_it_runs_is_described_and_plotted():
    drift = Lazy.make().describe().loc[1]
    assert drift[["kind", "new_classes", "moved"]].tolist() == [
        "mixed expansionary",
        1,
        ("colour",),
    ]
    figure = Lazy.make().plot()
    figure.savefig(io.BytesIO())
    legend = figure.subfigs[1].legends[0].get_texts()
    assert [text.get_text() for text in legend] == ["$low$", "a, 'b'", "new"]
    assert not any(text.get_parse_math() for text in legend)


def test_the_figure_shows_each_concepts_share_and_its_own_rows():
    scenario = with_gradual_drifts(schedule([west(), east().named(r"$\bad$")]), 2000)
    figure = scenario.plot()
    figure.savefig(io.BytesIO())
    timeline, *views = figure.axes
    values, edges, baseline = timeline.patches[1].get_data()
    share = (baseline - values) / 0.8
    expected = np.clip((edges[1:] - len(west().train)) / 2000 + 0.5, 0, 1)
    assert np.abs(share - expected).mean() < 0.03
    assert [view.get_title() for view in views] == ["selection", r"$\bad$"]
    left, right = (view.collections[1].get_offsets()[:, 0] for view in views)
    assert left.max() < 0.5 <= right.min()


@pytest.mark.parametrize("action", ["describe", "plot"])
def test_an_endless_scenario_is_refused(action):
    with pytest.raises(scl.InputError, match=f"Cannot {action} 'lazy': it may be endless"):
        getattr(Endless.make(), action)()
