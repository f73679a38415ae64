import numpy as np
import pytest
from capymoa.classifier import NaiveBayes
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from support.runs import Echo, blobs, plain_loop, predicted, quietly

import scl_moa as scl
from scl_moa.scores.transfer import Transfer

NAN = np.nan
METRICS = {
    "kappa": metrics.cohen_kappa_score,
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
}


def by_definition(k, order):
    def mean(values):
        values = [value for value in values if not np.isnan(value)]
        return sum(values) / len(values) if values else NAN

    def last(j, i):
        return max(c for c in range(i + 1) if order[c] == j)

    end = len(order) - 1
    pairs = [(i, j) for i in range(len(order)) for j in range(k.shape[1])]
    seen = [(i, j) for i, j in pairs if j in order[: i + 1]]
    bwt = mean(k[i, j] - k[last(j, i), j] for i, j in seen if j != order[i])
    best = {j: max((v for v in k[:end, j] if not np.isnan(v)), default=NAN) for j in order}
    return {
        "average": mean(k[pair] for pair in seen),
        "final": mean(k[end, j] for j in set(order)),
        "incremental": mean(mean(k[i, j] for j in set(order[: i + 1])) for i in range(end + 1)),
        "bwt": bwt,
        "positive_bwt": 0 if bwt < 0 else bwt,
        "forgetting": mean(best[j] - k[end, j] for j in set(order) - {order[end]}),
        "fwt": mean(k[pair] for pair in pairs if pair not in seen),
        "next_concept": mean(k[i, order[i + 1]] for i in range(end)),
    }


def test_a_matrix_worked_by_hand():
    matrix = np.array([[0.6, NAN, NAN], [0.9, 0.8, NAN], [0.5, 0.7, 0.9]])
    scores = Transfer(matrix, [0, 1, 2]).scores()
    got = [scores[name] for name in ("final", "average", "bwt", "forgetting")]
    assert got == pytest.approx([0.70, 0.7333, 0.0333, 0.25], abs=5e-5)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8), st.integers(0, 1000))
def test_scores_follow_their_definitions_with_returns_and_gaps(order, seed):
    rng = np.random.default_rng(seed)
    matrix = rng.uniform(-1, 1, (len(order), 4))
    matrix[rng.random(matrix.shape) < 0.2] = NAN
    expected = pytest.approx(by_definition(matrix, order), nan_ok=True)
    assert Transfer(matrix, order).scores() == expected


@pytest.mark.parametrize(
    ("make", "batch_size"),
    [
        (NaiveBayes, 1),
        (NaiveBayes, 7),
        (scl.learners.ARF, 1),
        (scl.learners.Naive, 10),
        (scl.learners.ER, 10),
        (scl.learners.AGEM, 10),
    ],
)
@pytest.mark.filterwarnings("ignore:y_pred contains classes")  # the abstentions
def test_a_run_equals_a_plain_loop_scored_by_scikit_learn(make, batch_size):
    scenario = blobs("ABCAB", classes=3)
    streamed, examined = plain_loop(make(scenario.schema), scenario, batch_size)
    options = {"signals": "boundaries", "batch_size": batch_size, "keep_predictions": True}
    result = scl.evaluate(make(scenario.schema), scenario, **options)

    assert predicted(result) == sum(streamed, [])
    labels = [concept.held_out.y for concept in scenario.concepts]
    for name, metric in METRICS.items():
        matrix = np.array([list(map(metric, labels, row)) for row in examined])
        assert result.matrix(name).to_numpy() == pytest.approx(matrix)
        expected = by_definition(matrix, [0, 1, 2, 0, 1])
        assert result.scores(name).drop("anytime").to_dict() == pytest.approx(expected)
        averages = [matrix[i, : i + 1].mean() for i in range(5)]
        assert result.checkpoints(name)["average"].tolist() == pytest.approx(averages)
    assert (result.k_avg, result.bwt) == tuple(result.scores()[["average", "bwt"]])


def test_anytime_accuracy_averages_the_concepts_begun():
    # Echo is always right on A and half right on B.
    rows = np.zeros((10, 1)), np.arange(10) % 2
    held_out = {"A": ([[0], [1]], [0, 1]), "B": ([[0], [0]], [0, 1])}
    scenario = scl.scenarios.from_segments([("A", *rows), ("B", *rows)], held_out)
    assert scl.evaluate(Echo, scenario, anytime_every=10).scores("accuracy")["anytime"] == 0.875
    uneven = scl.evaluate(Echo, scenario, anytime_every=6).scores("accuracy")["anytime"]
    assert uneven == pytest.approx((1 + 0.75 + 0.75) / 3)
    assert np.isnan(scl.evaluate(Echo, scenario).scores("accuracy")["anytime"])


def test_kappa_of_one_class_is_undefined_and_named():
    rows = [[0], [1]], [0, 1]
    held_out = {"mixed": rows, "all zero": ([[0], [1]], [0, 0])}
    scenario = scl.scenarios.from_segments([("mixed", *rows), ("all zero", *rows)], held_out)
    with pytest.warns(scl.ScoreWarning, match="'all zero'"):
        result = scl.evaluate(Echo, scenario)
    assert result.matrix()["all zero"].isna().all()
    assert result.k_avg == 1
    assert result.summary()["kappa_matrix"] == [[1, None], [1, None]]


def test_one_concept_has_no_bwt():
    result = quietly("ARF", blobs("AA"))
    assert np.isnan(result.bwt)
    assert result.summary()["bwt"] is None
