"""NCM and RanPAC, against scikit-learn on all rows at once."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestCentroid
from support.networks import accuracy, schema_of
from support.runs import quietly

from scl_moa.learners import NCM, RanPAC
from scl_moa.learners.stream.ridge import RunningRidge
from scl_moa.scenarios import from_data


def classes_in_turn(rows=(150, 200, 60)):
    rng = np.random.default_rng(0)
    y = np.repeat([2, 0, 1], rows)
    return rng.normal(size=(3, 4))[y] + rng.normal(size=(len(y), 4)), y


def trained(learner, x, y):
    learner.batch_train(torch.tensor(x), torch.tensor(y))
    learner.on_segment_end()
    return learner


@pytest.mark.parametrize("size", [1, 64])
def test_ncm_is_the_nearest_centroid(size):
    x, y = classes_in_turn()
    votes = trained(NCM(schema_of(), batch_size=size), x, y).batch_predict_proba(torch.tensor(x))
    offline = NearestCentroid().fit(x, y)
    assert votes.argmax(1).tolist() == offline.predict(x).tolist()
    squares = np.square(x[:, None] - offline.centroids_).sum(2)
    variance = np.square(x - offline.centroids_[y]).mean()
    np.testing.assert_allclose(votes, softmax(-squares / 2 / variance, 1))


def test_ncm_with_preprocessing_is_the_nearest_centroid_of_standardised_features():
    x, y = classes_in_turn()
    learner = trained(NCM(schema_of(), preprocess=True), scaled := x * [1, 1e6, 1e-6, 1], y)
    expected = NearestCentroid().fit(x / x.std(0), y).predict(x / x.std(0))
    assert learner.batch_predict(torch.tensor(scaled)).tolist() == expected.tolist()


@pytest.mark.parametrize("size", [1, 64])
def test_ranpac_is_offline_ridge_regression_on_its_random_features(size):
    x, y = classes_in_turn()
    learner = trained(RanPAC(schema_of(), random_features=60, penalty=3, batch_size=size), x, y)
    hidden = learner._hidden(x)
    scores = Ridge(3, fit_intercept=False).fit(hidden, np.eye(3)[y]).predict(hidden).clip(0)
    votes = learner.batch_predict_proba(torch.tensor(x))
    np.testing.assert_allclose(votes, scores / scores.sum(1, keepdims=True), atol=1e-3)
    assert not learner._block


@pytest.mark.parametrize("noise", [0.1, 1, 5])
def test_the_penalty_is_the_best_for_every_fifth_row_of_each_class(noise):
    rng = np.random.default_rng(0)
    y = np.repeat([1, 0], 50)
    x = rng.normal(size=(2, 60))[y] + noise * rng.normal(size=(100, 60))
    ridge, held, targets = RunningRidge(60, 2), np.arange(100) % 5 == 4, np.eye(2)[y]
    for rows in np.array_split(np.arange(100), 7):
        ridge.add(x[rows], y[rows])
    ridge.choose_penalty()

    def error(penalty):
        fitted = Ridge(penalty, fit_intercept=False).fit(x[~held], targets[~held])
        return np.square(fitted.predict(x[held]) - targets[held]).sum()

    grid = np.square(x).sum(1).mean() * 10 ** np.arange(-6, 4.1, 0.5)
    assert ridge.penalty == pytest.approx(min(grid, key=error))


def test_ranpac_skips_absent_words_without_changing_its_answers():
    rows = pd.DataFrame({"text": ["so very late", "so very good"] * 20, "mood": [0, 1] * 20})
    model = quietly("RanPAC(random_features=50)", from_data(rows, text="text", periods=2)).model
    assert (model.predict(rows) == rows.mood).all()
    learner, x = model.learner, np.eye(1, 4096, 77)
    dense = ((x - learner._centre) / learner._scale @ learner._projection + learner._biases).clip(0)
    np.testing.assert_allclose(learner._hidden(x), dense)


def test_ranpac_learns_a_ring_and_a_late_class_without_boundaries():
    x = torch.randn(1800, 4, generator=torch.Generator().manual_seed(0))
    y = (x.norm(dim=1) > 1.83).long()
    x[1200:] += 6
    y[1200:] = 2
    learner = RanPAC(schema_of(), random_features=200)
    learner.batch_train(x[300:1500], y[300:1500])
    assert accuracy(learner, x[:300], y[:300]) > 0.85
    assert accuracy(learner, x[1500:], y[1500:]) > 0.95
