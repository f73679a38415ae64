from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from support.drifts import inputs, stream, stripes, wave
from support.runs import blobs, predicted, quietly

import scl_moa as scl
from scl_moa.scenarios import (
    from_data,
    from_segments,
    labelled,
    personalisation,
    schedule,
    split_classes,
    with_blurred_boundaries,
)

ORDER = [4, 0, 5, 2, 1, 3]


def stripe(x):
    return (6 * x[:, -2]).astype(int)


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ({"concepts": 3}, [{4, 0}, {5, 2}, {1, 3}]),
        ({"concepts": 3, "first": 4}, [{4, 0, 5, 2}, {1}, {3}]),
        ({"concepts": 6}, [{label} for label in ORDER]),
    ],
)
def test_classes_come_in_the_given_order_whatever_the_seed(options, groups):
    for seed in (0, 1):
        scenario = split_classes(stripes(), order=ORDER, seed=seed, **options)
        assert [set(stripe(segment.rows.x)) for segment in scenario.segments] == groups
        assert [set(concept.held_out.y) for concept in scenario.concepts] == groups


def test_a_domains_labels_follow_the_given_order():
    x, y, _ = stream(split_classes(stripes(), "domain", concepts=2, order=ORDER))
    assert y.tolist() == [ORDER.index(label) % 3 for label in stripe(x)]


def test_with_one_class_per_task_accuracy_stands_in_for_kappa():
    scenario = split_classes(stripes(), concepts=6, order=ORDER)
    study = scl.Study([result := quietly("NaiveBayes", scenario)])
    test = stripes().held_out
    right = pd.Series(np.asarray(result.model.predict(test.x)) == test.y)
    final = right.groupby(test.y).mean().mean()
    assert f"final_accuracy={final:.3f}" in repr(result)
    assert f"{final:.3f}" in study._repr_html_()
    assert any("Read the accuracy" in warning for warning in result.warnings)
    drawn = [axes.images[0].get_array() for axes in result.plot().axes if axes.images]
    assert drawn[0].tolist() == result.matrix("accuracy").to_numpy().tolist()


def test_blurring_deals_its_share_evenly_and_keeps_every_row_with_its_label_and_concept():
    sharp = schedule([stripes().only(c, c + 1) for c in (0, 2, 4)], rows=600)
    blurred = with_blurred_boundaries(sharp, 0.2)
    x, y, concepts = stream(blurred)
    assert sorted(map(tuple, x)) == sorted(map(tuple, stream(sharp)[0]))
    assert (y == stripe(x)).all() and (concepts == y // 2).all()
    for before, after in zip(sharp.segments, blurred.segments, strict=True):
        own = after.rows.concept == after.concept
        assert Counter(after.rows.concept) == {0: 60, 1: 60, 2: 60} | {after.concept: 480}
        assert abs(own[:300].mean() - own[300:].mean()) < 0.1
        stayed = np.isin(before.rows.x[:, 0], after.rows.x[:, 0])
        assert np.array_equal(after.rows.x[own], before.rows.x[stayed])
    assert blurred.concepts is sharp.concepts


def users(**options):
    return personalisation(data=stripes(), users=6, visits=4, rows=60, held_out=80, **options)


def liked(rows):
    likes, dislikes = (set(stripe(rows.x)[rows.y == label]) for label in (1, 0))
    assert not likes & dislikes
    return likes


@pytest.mark.parametrize("drift", [0, 1])
def test_users_come_and_go_and_exchange_one_liked_class_at_a_time(drift):
    scenario, visits = users(drift=drift), {}
    assert scenario.layout.classes == ("dislike", "like")
    for index, segment in enumerate(scenario.segments):
        held_out = scenario.concepts[segment.concept].held_out
        (user,) = {*segment.rows.x[:, 0], *held_out.x[:, 0]}
        assert scenario.users[segment.concept] == scenario.layout.nominal[0][int(user)]
        assert liked(segment.rows) == liked(held_out) and len(liked(held_out)) == 3
        assert inputs(replace(segment.rows, x=segment.rows.x[:, 1:])) <= inputs(stripes().train)
        visits.setdefault(user, {})[index] = liked(held_out)
    for own in visits.values():
        tastes = list(own.values())
        assert [len(tastes[i] ^ tastes[i + 1]) for i in range(3)] == [2 * drift] * 3
    assert all(max(visits[user]) < min(visits[user + 3]) for user in range(3))
    assert any(max(own) - min(own) > 3 for own in visits.values())


def test_each_user_is_scored_on_their_own_rows_and_latest_taste(tmp_path):
    scenario = users()
    result = quietly("NaiveBayes", scenario, keep_predictions=True)
    result.save(tmp_path / "r.json")
    table, (x, y, concepts) = scl.load(tmp_path / "r.json").users(), stream(scenario)
    assert len(table) == 6 < table["concepts"].sum() == len(scenario.concepts)

    def kappa(run, rows):
        given = pd.DataFrame(rows.x[:, 1:], columns=["x0", "x1"]).assign(user=name)
        return cohen_kappa_score(rows.y, np.asarray(run.model.predict(given)) == "like")

    for user, name in enumerate(scenario.layout.nominal[0]):
        own, line = np.flatnonzero(x[:, 0] == user), table.loc[name]
        held_out = scenario.concepts[int(concepts[own[-1]])].held_out
        assert (line["visits"], line["rows"]) == (4, 240)
        votes = np.array(predicted(result))[own]
        assert line["prequential"] == pytest.approx(cohen_kappa_score(y[own], votes))
        assert line["final"] == pytest.approx(kappa(result, held_out))
        if user == 2:
            earlier = quietly("NaiveBayes", scenario, max_rows=int(own[-1]) + 1)
            assert line["on_leaving"] == pytest.approx(kappa(earlier, held_out))
            assert line["on_leaving"] != line["final"]


def test_without_users_each_concept_is_one():
    result = quietly("NaiveBayes", blobs("ABA", rows=40))
    table = result.users("accuracy")
    assert table["visits"].to_dict() == {"A": 2, "B": 1}
    assert table["final"].tolist() == result.matrix("accuracy").iloc[-1].tolist()


def same_rows():
    rng = np.random.default_rng(0)
    y = np.arange(160) % 2
    x = 50 + rng.normal(size=(160, 3)) + y[:, None]
    train, test = (x[:120], y[:120]), (x[120:], y[120:])
    return from_segments([("all", *train)], {"all": test}), from_data(train, test=test, periods=1)


@pytest.mark.parametrize(
    "spec",
    ["ER(hidden=8{})", "Detected(learner=ER(hidden=8{}))", "FastSlow(slow=Naive(hidden=8{}))"],
)
def test_a_result_names_the_defaults_in_which_the_same_rows_differ(spec):
    arrays, table = same_rows()
    raw, scaled = (quietly(spec.format(""), s, keep_predictions=True) for s in (arrays, table))
    assert "preprocess=False" in repr(raw) and "batch_size=1, preprocess=True" in repr(scaled)
    assert "Preprocess" in scaled._repr_html_() and "Preprocess" not in raw._repr_html_()
    told = quietly(spec.format(", preprocess=True, batch_size=1"), arrays, keep_predictions=True)
    assert told.predictions().iloc[:, 2:4].equals(scaled.predictions()[["p(0)", "p(1)"]])
    assert told.preprocess is not spec.startswith("FastSlow")  # which names its parts' default


@pytest.mark.parametrize(
    ("spec", "scaled"), [("HoeffdingTree", False), ("moa:functions.Perceptron", True)]
)
def test_moas_learners_score_alike_on_the_same_rows_unless_the_result_says_why(spec, scaled):
    first, second = (quietly(spec, scenario, keep_predictions=True) for scenario in same_rows())
    assert (first.preprocess, second.preprocess) == (False, scaled)
    assert (predicted(first) != predicted(second)) == scaled


def pictures():
    return labelled((np.zeros((20, 2, 2)), np.arange(20) % 2))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: split_classes(d, order=[0, 1, 2, 3, 4]), "differs in '5'"),
        (lambda d: split_classes(d, order=[*ORDER, 2]), "differs in '2'"),
        (lambda d: split_classes(d, order=[7]), "no class 7"),
        (lambda d: split_classes(d, concepts=3, first=5), "first must be from 1 to 4"),
        (lambda d: split_classes(d, "domain", concepts=3, first=4), "Leave out first"),
        (lambda d: split_classes(d, "domain", concepts=6), "one label"),
        (lambda d: with_blurred_boundaries(schedule([d, d]), 0.1), "another concept"),
        (lambda d: with_blurred_boundaries(split_classes(d), 10), "share must be"),
        (lambda d: personalisation(data=d), "enough for rows=60"),
        (lambda d: personalisation(data=wave().only(1)), "a taste needs two"),
        (lambda d: personalisation(data=pictures()), "First make features"),
        (lambda d: personalisation(d), "seed must be"),
    ],
)
def test_mistakes_name_their_fix(make, message):
    with pytest.raises(scl.InputError, match=message):
        make(stripes())
