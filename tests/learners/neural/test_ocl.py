import pytest
import torch
from capymoa.ocl.events import Event
from support.runs import Spy, blobs, predicted, quietly

import scl_moa as scl
from scl_moa.learners import OCL


class Listener(Spy):
    def attach_with(self, dispatcher):
        dispatcher.subscribe(None, self.hear)

    def hear(self, event):
        assert isinstance(event, Event)
        self.note(type(event).__name__, event.train_task)


def test_a_strategy_hears_of_boundaries_and_trains_on_the_stream_alone():
    scenario = blobs("AB", rows=20)
    listener = Listener(scenario.schema)
    quietly(OCL(scenario.schema, strategy=listener), scenario, signals="boundaries")
    heard = [event if "Task" in event[0] else event[0] for event in listener.log]
    assert [event for event in heard if event not in ("predict", "exam")] == [
        event
        for task in (0, 1)
        for event in (("TrainTaskBegin", task), "train", "train", ("TrainTaskEnd", task))
    ]


@pytest.mark.parametrize(("name", "high"), [("SI", 1000), ("MAS", 20), ("RWalk", 20)])
def test_a_penalty_acts_from_the_first_boundary_on(name, high):
    def answers(strength):
        spec = f"OCL(strategy='{name}', hidden=16, settings={{'lambda_': {strength}}})"
        scenario = blobs("AB", rows=400)
        return predicted(quietly(spec, scenario, signals="boundaries", keep_predictions=True))

    weak, strong = answers(1e-9), answers(high)
    assert weak[:400] == strong[:400] and weak[400:] != strong[400:]


def test_ncm_needs_no_signals_and_answers_with_the_nearest_mean():
    scenario = blobs("A", rows=200, classes=3)
    result = quietly("OCL(strategy='NCM')", scenario, signals="none")
    rows, held_out = scenario.segments[0].rows, scenario.concepts[0].held_out
    means = torch.stack([torch.tensor(rows.x[rows.y == c]).mean(0) for c in range(3)])
    nearest = torch.cdist(torch.tensor(held_out.x), means).argmin(1).numpy()
    assert result.scores("accuracy")["final"] == pytest.approx((nearest == held_out.y).mean())


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("OCL(strategy='Rwlk')", "RWalk"),
        ("OCL(settings={'lamda_': 1})", "lambda_"),
        ("OCL(strategy='EWC', settings={'mask_test': True})", "Cannot build EWC"),
    ],
)
def test_mistakes_are_named(spec, message):
    with pytest.raises(scl.InputError, match=message):
        scl.evaluate(spec, blobs())
