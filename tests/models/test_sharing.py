"""A model that threads share, or whose learner the caller holds."""

import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import torch
from capymoa.base import Classifier
from support.runs import quietly
from support.tables import shop, whole

import scl_moa as scl
from scl_moa.learners.building import build

ROWS = shop(120, seed=1)


def trained(learner):
    return quietly(learner, whole(shop(200))).model


def test_one_rows_probabilities_are_the_callers_own():
    model, (one, other) = trained("NaiveBayes"), ROWS[:2].to_dict("records")
    first = model.predict_proba(one)
    kept = first.to_dict()
    second = model.predict_proba(other)
    assert first.to_dict() == kept != second.to_dict()
    second[:], second.index.name = -1, "changed"
    again = model.predict_proba(one)
    assert again.to_dict() == kept and again.index.name is None


@pytest.fixture
def threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(10) as pool:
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


@pytest.mark.parametrize("by_id", [False, True])
def test_eight_threads_beside_a_learner_and_a_saver_get_serial_answers(by_id, threads, tmp_path):
    rows, asked = ROWS[:40].to_dict("records"), ROWS[40:48].to_dict("records")

    def lessons(model):
        for id, row in enumerate(rows):
            model.label(id, row["sold"]) if by_id else model.learn(row)
            yield

    def answers(model):
        return [tuple(model.predict_proba(row)) for row in asked]

    serial, model = trained("NaiveBayes"), trained("NaiveBayes")
    for id, row in enumerate(rows):
        assert serial.predict(row, id=id) == model.predict(row, id=id)
    after = [answers(serial), *(answers(serial) for _ in lessons(serial))]
    shown = [threading.Event() for _ in after]

    def learn():
        for stage, _ in enumerate(lessons(model), 1):
            assert shown[stage].wait(60)  # so that answers fall between all the lessons

    def predict(reader):
        stages = []
        while len(stages) < 5 or not learning.done():
            id = f"{reader}.{len(stages)}" if by_id else None
            answer = tuple(model.predict_proba(asked[reader], id=id))
            stages.append([stage[reader] for stage in after].index(answer))
            shown[stages[-1]].set()
        return stages

    def save():
        while True:
            model.save(tmp_path / "m")
            saved = scl.load_model(tmp_path / "m")
            assert answers(saved) == after[saved.progress.learned]
            if learning.done():
                return

    learning = threads.submit(learn)
    saving, seen = threads.submit(save), list(threads.map(predict, range(8)))
    assert learning.result() is saving.result() is None
    assert all(stages == sorted(stages) for stages in seen) and len(set().union(*seen)) >= 40
    assert model.progress.answered == 40 + sum(map(len, seen)) and answers(model) == after[-1]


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


class ThreadCounting(Counting):
    def predict_proba(self, instance):
        return np.array([1.0, torch.get_num_threads()])


def test_a_model_computes_with_the_threads_of_its_run():
    before = torch.get_num_threads()
    model = quietly(ThreadCounting, whole(shop(20)), threads=3).model
    assert model.predict_proba(ROWS[:1]).yes[0] == 0.75 == model.predict_proba({**ROWS.loc[1]}).yes
    assert torch.get_num_threads() == before


@pytest.mark.parametrize("spec", ["AGEM", "ER"])
def test_a_compiled_learner_has_those_threads_only_where_it_comes_to_pytorch(spec, monkeypatch):
    before, seen = torch.get_num_threads(), []
    model = quietly(f"{spec}(hidden=8)", whole(shop(20)), threads=3).model
    model.learn({**ROWS.loc[1]})  # which sets the compiled path up
    with monkeypatch.context() as patches:
        patches.setattr(torch, "set_num_threads", seen.append)
        model.learn({**ROWS.loc[1]})
    assert seen == []
    model.learner.module.register_forward_hook(lambda *_: seen.append(torch.get_num_threads()))
    model.learn({**ROWS.loc[1]})
    assert set(seen) == {3} and torch.get_num_threads() == before


def test_a_class_that_the_learner_cannot_take_changes_nothing():
    model = trained(TwoClasses)
    learner, schema = model.learner, model.learner.schema
    with pytest.raises(scl.InputError, match="cannot take the new class 'auction'"):
        model.learn(ROWS.assign(sold=[*ROWS.sold[:-1], "auction"]))
    assert (model.learner, learner.rows, learner.schema) == (learner, 200, schema)
    assert model.labels == ("no", "yes") and model.learn(ROWS).learner.rows == 320
