"""The defining property of each kind of drift."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import Delaunay
from sklearn.svm import SVC
from support.drifts import Endless, Lazy, inputs, rule, stream, stripes, wave
from support.mnist import RULES, digits
from support.moa_tasks import rest, streamed
from support.moa_tasks import stream as moa_stream

import scl_moa as scl
from scl_moa.registry import SCENARIOS, scenario_function
from scl_moa.scenarios import (
    labelled,
    mixed_drift,
    recurring_drift,
    schedule,
    series,
    split_classes,
    with_blips,
    with_gradual_drifts,
    with_label_noise,
)


def all_rows(scenario):
    return [s.rows for s in scenario.segments] + [c.held_out for c in scenario.concepts]


def in_hull(points, of):
    return Delaunay(of).find_simplex(points) >= 0


def flips(rows):
    return rows.y != rule(rows.x)


@pytest.mark.parametrize(("severity", "zone"), [(0.1, None), (0.1, 0.4), (0.5, 1), (1, None)])
def test_real_drift_changes_its_share_of_labels_within_its_zone(severity, zone):
    old = wave()
    new = old.contradict(severity, zone=zone, seed=1)
    assert np.array_equal(new.train.x, old.train.x)
    assert flips(new.train).mean() == pytest.approx(severity, abs=0.002)
    assert flips(new.held_out).mean() == pytest.approx(severity, abs=0.03)
    covered = in_hull(new.train.x, of=new.train.x[flips(new.train)]).mean()
    assert 0.6 * (zone or severity) < covered <= (zone or severity) + 0.002


def test_real_drift_is_a_function_of_the_inputs():
    x = np.random.default_rng(0).integers(0, 20, (4000, 2))
    new = labelled((x, x[:, 0] % 3)).contradict(0.3, zone=0.6)
    x, y = np.r_[new.train.x, new.held_out.x], np.r_[new.train.y, new.held_out.y]
    assert len(np.unique(np.c_[x, y], axis=0)) == len(np.unique(x, axis=0))
    assert np.mean(y != x[:, 0] % 3) == pytest.approx(0.3, abs=0.03)


def test_under_virtual_drift_no_input_changes_its_label():
    data = wave()
    a, b, c = data.regions(3)
    left = data.where(lambda x: x[:, 0] < 0.3)
    scenario = schedule([a, b, a | c, data.zoom(), left, *a.towards(c, 2), data.only(1)])
    assert not any(flips(rows).any() for rows in all_rows(scenario))


def test_zoom_in_concentrates_on_a_known_stretch_of_the_boundary():
    data = wave()
    near = data.zoom(0.1).train
    assert len(near) == 800
    assert inputs(near) == inputs(data.train[in_hull(data.train.x, of=near.x)])
    assert 0.4 < near.y.mean() < 0.6


def test_expansion_is_pure_in_a_new_region_and_mixed_with_a_known_one():
    parts = wave().regions(4, seed=2)
    assert [len(part.train) for part in parts] == [2000] * 4
    for old, new in combinations(parts, 2):
        assert not in_hull(np.r_[new.train.x, new.held_out.x], of=old.train.x).any()
    assert inputs((parts[0] | parts[1]).train) == inputs(parts[0].train) | inputs(parts[1].train)


def test_virtual_and_real_drift_together_contradict_only_the_known_region():
    old, new = wave().regions(2)
    both = (old.contradict(0.5) | new).train
    known = np.isin(both.x[:, 0], old.train.x[:, 0])
    assert (known.mean(), flips(both)[known].mean(), flips(both)[~known].mean()) == (0.5, 0.5, 0)


def test_local_drift_moves_only_the_chosen_features():
    old = wave(4)
    new = old.shift(["x2", 3], by=2)
    step = np.r_[0, 0, 2 * old.train.x[:, 2:].std(0)]
    for before, after in ((old.train, new.train), (old.held_out, new.held_out)):
        np.testing.assert_allclose(after.x, before.x + step)
        assert np.array_equal(after.y, before.y)


def test_incremental_drift_takes_even_steps_and_never_goes_back():
    start, end = wave(), wave().contradict(0.8)
    changed = [flips(data.train) for data in (start, *start.towards(end, 3), end)]
    assert [c.mean() for c in changed] == pytest.approx([0, 0.2, 0.4, 0.6, 0.8], abs=0.002)
    assert not any((before & ~after).any() for before, after in pairwise(changed))

    moving = start.towards(start.transform(lambda x: x + 3), 2)
    for step, data in enumerate(moving, 1):
        np.testing.assert_allclose(data.held_out.x, start.held_out.x + step)


def test_gradual_drift_mixes_two_concepts_in_rising_shares_around_one_boundary():
    abrupt = schedule([wave(), wave().contradict(1)])
    scenario = with_gradual_drifts(abrupt, 4000)
    x, y, concepts = stream(scenario)
    assert np.array_equal(concepts, y != rule(x))
    expected = [0, 0, 0.125, 0.375, 0.625, 0.875, 1, 1]
    assert concepts.reshape(8, -1).mean(1) == pytest.approx(expected, abs=0.04)
    assert (concepts[:2000].max(), concepts[6000:].min()) == (0, 1)
    assert sorted(x.tolist()) == sorted(stream(abrupt)[0].tolist())
    assert [(s.concept, len(s.rows)) for s in scenario.segments] == [(0, 4000), (1, 4000)]


def test_a_recurring_concept_returns_with_its_rule_and_fresh_rows():
    a, b = wave(), wave().contradict(1)
    scenario = schedule([a, b, a, b, a], rows=[100, 200, 300, 400, 500], held_out=50)
    assert [(s.concept, len(s.rows)) for s in scenario.segments] == [
        (0, 100), (1, 200), (0, 300), (1, 400), (0, 500)
    ]  # fmt: skip
    assert [flips(rows).mean() for rows in all_rows(scenario)] == [0, 1, 0, 1, 0, 0, 1]
    assert len(np.unique(stream(scenario)[0], axis=0)) == 1500
    assert [len(concept.held_out) for concept in scenario.concepts] == [50, 50]


def test_no_streamed_row_is_held_out_by_any_concept():
    data = wave()
    scenario = schedule([data.zoom(), data, data.contradict(0.3), *data.regions(2)])
    x = stream(scenario)[0]
    assert len(np.unique(x, axis=0)) == len(x)
    assert set(map(tuple, x.tolist())) <= inputs(data.train)
    assert all(inputs(c.held_out) <= inputs(data.held_out) for c in scenario.concepts)
    assert not inputs(data.train) & inputs(data.held_out)


def test_a_segment_keeps_its_distribution_when_another_takes_from_part_of_it():
    data = wave()
    left = data.where(lambda x: x[:, 0] < 0.25)
    whole = schedule([left, data], rows=[1200, 2000]).segments[1].rows
    assert np.mean(whole.x[:, 0] < 0.25) == pytest.approx(len(left.train) / 8000, abs=0.002)


def test_held_out_labels_shape_no_drift():
    x = np.random.default_rng(0).random((1200, 2))
    streams = []
    for labels in (rule(x[1000:]), 1 - rule(x[1000:])):
        data = labelled((x[:1000], rule(x[:1000])), test=(x[1000:], labels))
        concepts = [*data.regions(2), data.zoom(), data.contradict(0.2, zone=0.5)]
        streams.append(np.column_stack(stream(schedule(concepts))))
    assert np.array_equal(*streams)


@pytest.mark.parametrize("outlier", [None, 1])
def test_blips_are_short_stays_in_another_concept_without_a_boundary(outlier):
    plain = schedule([wave(), wave().contradict(1)])
    scenario = with_blips(plain, 6, 7, outlier=outlier)
    assert [s.concept for s in scenario.segments] == ([0, 1] if outlier is None else [0])
    lengths = []
    for segment in scenario.segments:
        foreign = flips(segment.rows) != segment.concept
        lengths += np.diff(np.flatnonzero(np.diff(np.r_[0, foreign, 0])))[::2].tolist()
    assert lengths == [7] * 6
    x, y, concepts = stream(scenario)
    assert np.array_equal(concepts, y != rule(x))
    assert len(np.unique(x, axis=0)) == len(x) == (8000 if outlier is None else 4042)


def test_label_noise_hits_its_share_of_streamed_labels_and_no_held_out_one():
    clean = split_classes(stripes(), concepts=2)
    noisy = with_label_noise(clean, 0.2)
    for before, after in zip(clean.segments, noisy.segments, strict=True):
        assert np.array_equal(after.rows.x, before.rows.x)
        assert np.sum(after.rows.y != before.rows.y) == round(0.2 * len(before.rows))
        assert set(after.rows.y) == set(before.rows.y)
    for concept in noisy.concepts:
        assert np.array_equal(concept.held_out.y, (6 * concept.held_out.x[:, 0]).astype(int))


def test_a_scenario_that_is_read_as_it_runs_can_be_disturbed():
    noisy = with_label_noise(Lazy.make(), 0.5)
    before, after = stream(Lazy.make())[1], stream(noisy)[1]
    assert np.array_equal(np.isnan(before), np.isnan(after))
    assert np.mean((before != after)[~np.isnan(before)]) == 0.5
    assert (noisy.layout.classes[-1], noisy.notes, len(noisy.segments)) == ("new", ["kept"], 2)


@pytest.mark.parametrize("visits", [1, 3])
@pytest.mark.parametrize("setting", ["class", "domain", "task"])
def test_continual_settings(setting, visits):
    scenario = split_classes(stripes(), setting, concepts=3, visits=visits, seed=4)
    order = [segment.concept for segment in scenario.segments]
    assert Counter(order) == dict.fromkeys(range(3), visits)
    assert all(a != b for a, b in pairwise(order))
    assert scenario.signals == ("ids" if setting == "task" else "boundaries")
    found = [set(), set(), set()]  # each concept's pairs of true class and label
    for concept, rows in zip([*order, 0, 1, 2], all_rows(scenario), strict=True):
        found[concept] |= set(zip((6 * rows.x[:, 0]).astype(int), rows.y, strict=True))
    assert sorted(true for pairs in found for true, _ in pairs) == list(range(6))
    for pairs in found:
        wanted = {0, 1} if setting == "domain" else {true for true, _ in pairs}
        assert {label for _, label in pairs} == wanted
    assert 2400 - 3 * visits < scenario.rows <= 2400


def test_a_series_label_depends_on_recent_inputs():
    scenario = series(window=4, features=2, order=[1, 0], rows=300, held_out=100)
    x, y, concepts = stream(scenario)
    parts = [(x, y, concepts)]
    parts += [(c.held_out.x, c.held_out.y, [j] * 100) for j, c in enumerate(scenario.concepts)]
    for x, y, concepts in parts:
        assert y.tolist() == [
            x[max(0, t - 3) : t + 1, int(j)].sum() > 0 for t, j in enumerate(concepts)
        ]
        assert SVC().fit(x, y).score(x, y) < 0.85


def test_recurring_mnist_visits_each_rule_twice():
    scenario = recurring_drift(seed=3)
    names = [scenario.concepts[segment.concept].name for segment in scenario.segments]
    assert set(names[:5]) == set(names[5:]) == RULES.keys() - {"2 to 5"}
    for name, segment in zip(names, scenario.segments, strict=True):
        assert segment.rows.y.tolist() == list(map(RULES[name], digits(segment.rows, "train")))
    for concept in scenario.concepts:
        found = digits(concept.held_out, "test")
        assert concept.held_out.y.tolist() == list(map(RULES[concept.name], found))
    assert scenario.rows == 60_000


def test_mixed_mnist_brings_two_digits_and_contradicts_the_last_two():
    scenario, seen, latest = mixed_drift(seed=3), set(), set()
    for segment, concept in zip(scenario.segments, scenario.concepts, strict=True):
        new = set(digits(segment.rows, "train")) - seen
        assert sorted(digit % 2 for digit in new) == [0, 1]
        wanted = {(d, 1 - d % 2) for d in new} | {(d, d % 2) for d in latest}
        for rows, part in ((segment.rows, "train"), (concept.held_out, "test")):
            assert set(zip(digits(rows, part), rows.y, strict=True)) == wanted
        seen, latest = seen | new, new


def test_moa_offers_the_built_in_scenarios_and_streams_their_rows():

    assert [scenario_function(name)(0).name for name in SCENARIOS] == list(SCENARIOS)
    assert rest(moa_stream("scl.Scenario -n mixed -r 2"), 100) == streamed(mixed_drift(2))[:100]


def test_the_seed_decides_every_step():
    def build(seed):
        data = wave()
        concepts = [data.regions(2, seed=seed)[0], data.contradict(0.3, seed=seed)]
        scenario = with_gradual_drifts(schedule(concepts, rows=200, seed=seed), 50)
        return np.column_stack(stream(with_label_noise(with_blips(scenario, 2), 0.1)))

    assert np.array_equal(build(1), build(1))
    assert not np.array_equal(build(1), build(2))


def test_drifts_keep_text_labels_nominal_features_and_missing_values():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"size": rng.random(900), "colour": rng.choice(["red", "blue"], 900)})
    frame["grade"] = np.where(frame["size"] > 0.5, "high", "low")
    frame.loc[::30, "size"] = np.nan
    data = labelled(frame)
    renamed = data.relabel({"low": "basic"})
    scenario = schedule([data, *data.towards(renamed, 1), renamed, data.contradict(0.3)])
    assert scenario.layout.classes == ("basic", "high", "low")
    assert [set(s.rows.y) for s in scenario.segments] == [{1, 2}, {0, 1, 2}, {0, 1}, {1, 2}]
    assert scenario.layout.nominal == {1: ("blue", "red")}
    result = scl.evaluate("moa:bayes.NaiveBayes", scenario)
    assert result.matrix().iloc[0, 0] > 0.85


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda d: d.only(7), "no class 7"),
        (lambda d: d.only(), "no training rows"),
        (lambda d: d.shift("x9"), "no feature 'x9'"),
        (lambda d: d.shift([]), "List some"),
        (lambda d: d.contradict(0.5, zone=0.2), "zone must be from 0.5"),
        (lambda d: d.only(1).contradict(0.5), "one class"),
        (lambda d: d.where(lambda x: x[:, 0]), "one bool for each"),
        (lambda d: d.transform(lambda x: x[:, :1]), "shape that it gets"),
        (lambda d: d.relabel(lambda label: None), "text or a number"),
        (lambda d: d | d.contradict(0.1), "share rows"),
        (lambda d: d.periods(), "image_folders"),
        (lambda d: schedule([d, stripes()]), "loaded or embedded separately"),
        (lambda d: schedule([d, d], rows=5000), "enough for rows=4000"),
        (lambda d: schedule([d, d], rows=[5]), "Give one each"),
        (lambda d: schedule([d.only(1)]), "at least two"),
        (lambda d: schedule([np.zeros(3)]), "must be a Dataset"),
        (lambda d: split_classes(d), "too few for 5 concepts"),
        (lambda d: with_gradual_drifts(schedule([d, d], rows=50), 200), "room for a width of 100"),
        (lambda d: with_gradual_drifts(series(rows=50), 10), "cannot be moved"),
        (lambda d: with_blips(schedule([d]), 1), "another concept"),
        (lambda d: with_label_noise(Endless.make(), 0.1), "may be endless"),
    ],
)
def test_a_mistake_is_named(build, message):
    with pytest.raises(scl.InputError, match=message):
        build(wave())
