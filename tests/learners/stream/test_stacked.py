import numpy as np
import pandas as pd
import pytest
from capymoa.base import Classifier
from sklearn.metrics import log_loss
from support.runs import plain_loop, predicted, quietly

import scl_moa as scl
from scl_moa.errors import InputError


def sticky(rows=1500, seed=0, stay=0.97):
    """Labels come in runs, and a feature tells them rightly three times in four."""
    rng = np.random.default_rng(seed)
    label = np.cumsum(rng.random(rows) > stay) % 2
    hint = np.where(rng.random(rows) < 0.75, label, 1 - label)
    return pd.DataFrame({"hint": hint + rng.normal(0, 0.1, rows), "y": np.array(["a", "b"])[label]})


def stream(frame, **options):
    return scl.scenarios.from_data(frame, "y", **{"holdout": "none", "periods": 1} | options)


def kept(scenario, spec="Stacked", **options):
    return quietly(spec, scenario, keep_predictions=True, **options).predictions()


def accuracy(table, start=300):
    return (table.label == table.prediction)[start:].mean()


def test_it_repeats_a_fresh_label_and_reads_the_features_when_the_label_is_old():
    frame = sticky()
    fresh, old = (
        quietly("Stacked", stream(frame), delay=d, keep_predictions=True) for d in (0, 80)
    )
    assert accuracy(fresh.predictions()) > 0.95
    assert accuracy(old.predictions()) > 0.7
    assert fresh.model.learner.trust()["labels"] > old.model.learner.trust()["labels"]


def test_late_labels_leave_its_probabilities_near_the_true_ones():
    frame = sticky(2500, stay=0.9)
    result = quietly("Stacked", stream(frame), delay=80)
    truth = np.where(frame.hint > 0.5, 0.75, 0.25)
    assert result.prequential(pooled=True)["log_loss"] < log_loss(frame.y, truth) + 0.04


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_label_changes_no_prediction_before_it_arrives(task):
    frame = sticky(260).assign(y=lambda f: (f.y == "a") * 1)
    other = frame.copy()
    other.loc[200, "y"] = 1 - other.y[200]
    one, two = (kept(stream(f, task=task), delay=20).drop(columns="label") for f in (frame, other))
    assert one[:221].equals(two[:221])
    assert not one[221:].equals(two[221:])


def test_the_loop_and_plain_calls_give_the_same_predictions():
    scenario = stream(sticky(300))
    in_loop = predicted(quietly("Stacked", scenario, keep_predictions=True))
    by_hand = plain_loop(scl.learners.Stacked(scenario.schema, random_seed=0), scenario, 1, False)
    assert list(in_loop) == by_hand[0][0]


def test_checkpoints_and_waiting_rows_asked_again_change_no_prediction():
    scenario = scl.scenarios.from_data(sticky(400), "y", periods=2)
    plain = kept(scenario, delay=10)
    assert plain.equals(kept(scenario, delay=10, anytime_every=70, probe=5, reevaluate=3))


@pytest.fixture(scope="module")
def served():
    frame = sticky(1900)
    return quietly("Stacked", stream(frame[:1000])).model, frame[1000:]


def loaded(model, folder):
    model.save(folder / "model")
    return scl.load_model(folder / "model")


def test_a_model_starts_without_history_and_gains_it_with_a_label(served, tmp_path):
    model, row = loaded(served[0], tmp_path), {"hint": 1.0}
    assert 0.55 < model.predict_proba(row)["b"] < 0.95
    model.learn(pd.DataFrame({"hint": [0.0, 0.02, 0.01, 0.03], "y": "a"}))
    assert model.predict(row) == "a"
    assert loaded(model, tmp_path).predict(row) == "b"


def test_a_model_stops_trusting_a_label_as_it_answers_more_rows(served, tmp_path):
    model = loaded(served[0], tmp_path).learn(pd.DataFrame({"hint": [0.0, 0.01], "y": "a"}))
    rows = pd.DataFrame({"hint": np.linspace(0.9, 1.1, 40)})
    shares = model.predict_proba(rows)
    assert shares.a.iloc[0] > 0.5 > shares.a[10:].mean()
    assert model.predict_proba(rows).equals(shares)
    assert list(model.predict(rows)) == list(shares.idxmax(axis=1))


def test_a_model_learns_what_late_labels_are_worth(served, tmp_path):
    model, right = loaded(served[0], tmp_path), []
    for _, batch in served[1].groupby(np.arange(len(served[1])) // 6):
        right += list(np.asarray(model.predict(batch)) == batch.y)
        model.learn(batch)
    assert np.mean(right[300:]) > 0.85


def test_a_saved_model_knows_old_ground_as_the_checkpoint_said(tmp_path):
    rng = np.random.default_rng(0)
    place = np.repeat([0, 1], [600, 5000])
    frame = pd.DataFrame({"u": rng.normal(size=5600) + 8 * place, "v": rng.normal(size=5600)})
    frame = frame.assign(y=((frame.v > 0) ^ place.astype(bool)) * 1, place=place)
    scenario = scl.scenarios.from_data(frame, "y", concept="place")
    result = quietly("Stacked", scenario)
    old = scenario.concepts[0].held_out
    model = loaded(result.model, tmp_path)
    right = np.mean(
        [int(model.predict({"u": u, "v": v})) == y for (u, v), y in zip(old.x, old.y, strict=True)]
    )
    assert right == pytest.approx(result.matrix("accuracy").iloc[-1, 0])
    assert right > 0.9


def test_it_recalls_a_concept_that_was_contradicted():
    digits = scl.scenarios.mnist_features().only(3, 8)
    scenario = scl.scenarios.schedule([digits, digits.contradict(1)], rows=800, held_out=100)
    result = quietly("Stacked", scenario, probe=20)
    assert result.bwt < -1 and result.recall_k_avg > 0.8


def test_a_number_is_kept_on_old_ground_and_followed_as_it_wanders():
    rng = np.random.default_rng(0)
    place = np.repeat([0, 1], [600, 11_000])
    x = rng.uniform(-1, 1, len(place))
    frame = pd.DataFrame({"u": x + 5 * place, "y": np.where(place, -x, 3 + x), "place": place})
    result = quietly(
        "Stacked", scl.scenarios.from_data(frame, "y", concept="place", task="regression")
    )
    assert result.matrix("rmse").iloc[-1, 0] < 0.1
    walk = pd.DataFrame({"x": x[:1000], "y": rng.normal(size=1000).cumsum() + 5 * x[:1000]})
    table = kept(stream(walk, task="regression"))[200:]
    assert np.sqrt(((table.label - table.prediction) ** 2).mean()) < 1.15


def test_a_count_is_not_predicted_below_zero():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    frame = pd.DataFrame({"x": x, "y": rng.poisson(np.maximum(0, 5 * x))})
    assert kept(stream(frame, task="regression")).prediction[50:].min() == 0


def test_it_reads_words_in_the_loop_and_in_a_model():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=500)
    words = [[f"w{w}" for w in (*rng.integers(30, 500, 6), 10 * c + rng.integers(10))] for c in y]
    frame = pd.DataFrame({"note": [" ".join(row) for row in words], "y": y})
    result = quietly("Stacked", stream(frame, text="note"), keep_predictions=True)
    assert accuracy(result.predictions()) > 0.95
    assert int(result.model.predict({"note": "w25 and w77"})) == 2
    assert result.model.learner.trust().idxmax() == "words"


def test_wide_rows_and_many_categories_are_learned():
    rng = np.random.default_rng(0)
    shop = rng.integers(300, size=900) % np.arange(1, 901).clip(max=300) // 10
    frame = pd.DataFrame(rng.normal(size=(900, 200)) + (shop % 2)[:, None] * 0.4).add_prefix("x")
    assert accuracy(kept(stream(frame.assign(shop=[f"s{s}" for s in shop], y=shop % 2)))) > 0.95


class Checksum(Classifier):
    """Knows a rule that no other expert could find."""

    def __str__(self):
        return "Checksum"

    def train(self, instance):
        pass

    def predict_proba(self, instance):
        return np.eye(2)[int(instance.x[0] * 1e6) % 2]


def test_it_comes_to_trust_a_users_expert_and_the_result_shows_that():
    x = np.random.default_rng(0).random(400)
    scenario = stream(pd.DataFrame({"x": x, "y": (x * 1e6).astype(int) % 2}))
    learner = scl.learners.Stacked(scenario.schema, experts=[Checksum(scenario.schema), "HAT"])
    result = quietly(learner, scenario, keep_predictions=True)
    assert accuracy(result.predictions(), 50) == 1
    trust = result.trust()
    assert trust["Checksum"].iloc[-1] > 0.7 and "HAT" in trust
    np.testing.assert_allclose(trust.sum(axis=1), 1, atol=1e-3)


def test_experts_can_be_left_out_by_name():
    scenario = stream(sticky(60))
    learner = quietly("Stacked(without=[slow, 'forest'])", scenario).model.learner
    assert list(learner.trust().index) == ["labels", "neighbours", "network", "linear"]
    with pytest.raises(InputError, match="neighbours"):
        quietly("Stacked(without=neighbors)", scenario)
    with pytest.raises(InputError, match="no expert left"):
        quietly("Stacked(without=[slow, labels, neighbours, forest, network, linear])", scenario)
