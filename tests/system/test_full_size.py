"""Every learner with its defaults. The fast tests have the same checks on small ones."""

import pytest
from support.learner_names import WITH_TASKS
from support.raw_data import (
    ALL,
    GROWING,
    assert_learns_from_raw_columns,
    assert_predicts_a_late_class,
)

from scl_moa import conformance


@pytest.mark.parametrize(("name", "task"), WITH_TASKS)
def test_every_learner_conforms(name, task):
    assert conformance.check(name, task) is None


@pytest.mark.parametrize("learner", ALL)
def test_every_learner_learns_from_raw_columns(learner):
    assert_learns_from_raw_columns(learner, 2000)


@pytest.mark.parametrize("learner", [*GROWING, "ER(hidden=[8, 8], optimizer='adam')"])
@pytest.mark.parametrize("endless", [False, True])
def test_every_learner_predicts_a_late_class(learner, endless, monkeypatch):
    assert_predicts_a_late_class(learner, endless, 3000, monkeypatch)
