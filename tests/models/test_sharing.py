"""A model that threads share, or whose learner the caller holds."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from capymoa.base import Classifier
from support.runs import quietly
from support.tables import shop, whole

import scl_moa as scl
from scl_moa.learners.building import build

ROWS = shop(120, seed=1)


def trained(learner):
    return quietly(learner, whole(shop(200))).model


@pytest.fixture
def threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield pool
    sys.setswitchinterval(before)


@pytest.mark.parametrize("learner", ["ER", "SLDA"])
def test_threads_get_the_answers_of_a_serial_run(learner, threads):
    model, parts = trained(learner), [ROWS[start::5] for start in range(5)] * 6
    serial = list(map(model.predict_proba, parts[:5])) * 6
    assert all(map(pd.DataFrame.equals, threads.map(model.predict_proba, parts), serial))


class Counting(Classifier):
    """Its votes give the number of rows that it has learned."""

    rows = 0

    def train(self, instance):
        self.rows += 1

    def predict_proba(self, instance):
        return np.array([1.0, self.rows])


def test_other_threads_see_a_batch_learned_wholly_or_not_at_all(threads, tmp_path):
    model, seen = trained(Counting), set()
    learning = [threads.submit(model.learn, ROWS) for _ in range(6)]
    while not all(future.done() for future in learning):
        model.save(tmp_path / "m")
        seen.add(scl.load_model(tmp_path / "m").learner.rows)
        seen.add(pickle.loads(pickle.dumps(model)).learner.rows)
        seen.update(round(yes / no) for no, yes in model.predict_proba(ROWS[:9]).to_numpy())
    assert [future.result() for future in learning] == [model] * 6
    assert model.learner.rows == 920 and seen <= set(range(200, 921, 120))


@pytest.mark.parametrize("spec", ["NaiveBayes", "ER"])
@pytest.mark.parametrize("new", [{"colour": "gold"}, {"sold": "auction"}])
def test_the_callers_learner_learns_a_new_category(spec, new):
    scenario = whole(shop(200))
    learner = build(spec, scenario.schema, 0)
    model = quietly(learner, scenario).model
    twin, parts = pickle.loads(pickle.dumps(model)), dict(vars(learner))
    model.learn(more := ROWS.assign(**new))
    assert model.learner is learner
    assert all(vars(learner)[k] is parts[k] for k in parts.keys() & {"moa_learner", "network"})
    assert model.predict_proba(more).equals(twin.learn(more).predict_proba(more))


class TwoClasses(Counting):
    def train(self, instance):
        self.rows += [1, 1][instance.y_index]


def test_a_class_that_the_learner_cannot_take_changes_nothing():
    model = trained(TwoClasses)
    learner, schema = model.learner, model.learner.schema
    with pytest.raises(scl.InputError, match="cannot take the new class 'auction'"):
        model.learn(ROWS.assign(sold=[*ROWS.sold[:-1], "auction"]))
    assert (model.learner, learner.rows, learner.schema) == (learner, 200, schema)
    assert model.labels == ("no", "yes") and model.learn(ROWS).learner.rows == 320
