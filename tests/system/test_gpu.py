"""The neural learners and the encoders on a real GPU, against the CPU and against plain PyTorch."""

import inspect

import numpy as np
import pandas as pd
import pytest
import torch
from support.encoders import messages, save_image_encoder, save_text_encoder, write_photos
from support.learner_names import BUILT_IN, small_spec
from support.processes import command, python
from support.raw_data import assert_predicts_a_late_class
from support.regression import houses
from support.runs import blobs, predicted, quietly, signals_for
from support.tables import shop
from torch import nn

import scl_moa as scl
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import schema_for
from scl_moa.learners import Naive
from scl_moa.randomness import kept_generators
from scl_moa.scenarios import from_data, from_segments, labelled

GPU = "cuda"
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

NEURAL = [name for name, kind in BUILT_IN.items() if "device" in inspect.signature(kind).parameters]
SMALL = "hidden=32, batch_size=10, learning_rate=0.02"
OPTIONS = [
    f"ER({SMALL}, {options})"
    for options in (
        "memory='reservoir', memory_every='segment'",
        "memory='loss-aware', augment=0.1, bias_control=True, decay=0.9999",
        "memory='cluster-balanced', memory_size=50",
        "regulariser=EWC(strength=1)",
        "optimizer='rmsprop'",
    )
] + [f"Oracle(learner=ER({SMALL}))", f"Detected(learner=LwF({SMALL}))"]


def on(device, spec, scenario, **options):
    options.setdefault("signals", signals_for(spec, scenario))
    return quietly(spec, scenario, device=device, keep_predictions=True, **options)


def table():
    return from_data(shop(), "sold", periods=3, holdout="tail")


@pytest.mark.parametrize("spec", [*map(small_spec, NEURAL), *OPTIONS])
@pytest.mark.parametrize("make", [table, blobs])
def test_a_run_repeats_itself_and_scores_as_on_the_cpu(spec, make):
    torch.cuda.reset_peak_memory_stats()
    held, drawn = torch.cuda.memory_allocated(), torch.cuda.get_rng_state()
    first, second, cpu = (on(device, spec, make()) for device in (GPU, GPU, "cpu"))
    assert torch.cuda.max_memory_allocated() > held and torch.cuda.get_rng_state().equal(drawn)
    assert predicted(first) == predicted(second) and first.matrix().equals(second.matrix())
    assert first.k_avg == pytest.approx(cpu.k_avg, abs=0.05)


@pytest.mark.parametrize("name", NEURAL)
def test_a_class_that_comes_late_is_learned(name, monkeypatch):
    spec = small_spec(name).removesuffix(")") + f", device='{GPU}')"
    assert_predicts_a_late_class(spec, True, 3000, monkeypatch)


@pytest.mark.parametrize("name", [name for name in NEURAL if "regression" in BUILT_IN[name].tasks])
def test_numbers_are_predicted_as_on_the_cpu(name):
    scenario = from_data(houses(), "price", task="regression", periods=2)
    found = [on(device, small_spec(name), scenario).predictions() for device in (GPU, "cpu")]
    np.testing.assert_allclose(found[0].prediction, found[1].prediction, rtol=1e-3)


@pytest.mark.parametrize(
    "protocol", [{"delay": 25}, {"labelled": 0.5}, {"epochs": 2, "signals": "boundaries"}], ids=str
)
def test_other_protocols_score_as_on_the_cpu(protocol):
    gpu, cpu = (on(device, f"ER({SMALL})", blobs(), **protocol) for device in (GPU, "cpu"))
    assert predicted(gpu) == predicted(cpu)


@pytest.mark.parametrize("name", NEURAL)
def test_a_saved_model_goes_on_as_before_and_opens_without_a_gpu(name, tmp_path):
    model, rows = on(GPU, small_spec(name), table()).model, shop(100, seed=1)
    model.save(tmp_path / "m")
    loaded, expected = scl.load_model(tmp_path / "m"), model.predict_proba(rows)
    assert loaded.learner.device.type == GPU
    for each in (model, loaded):
        each.learn(rows)
    pd.testing.assert_frame_equal(loaded.predict_proba(rows), model.predict_proba(rows))
    code = """
        import numpy as np, scl_moa as scl
        from support.tables import shop
        model, rows = scl.load_model("m"), shop(100, seed=1)
        np.save("votes.npy", model.predict_proba(rows))
        model.learn(rows)
    """
    done = python(code, tmp_path, CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 0, done.stderr
    np.testing.assert_allclose(np.load(tmp_path / "votes.npy"), expected, atol=2e-3)


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm, self.head = nn.LSTM(4, 8, 2, batch_first=True), nn.Linear(8, 3)

    def forward(self, x):
        return self.head(self.lstm(x.reshape(-1, 4, 4))[0][:, -1])


MODULES = {
    "dropout": lambda: nn.Sequential(nn.Flatten(), nn.Dropout(0.3), nn.Linear(16, 3)),
    "convolution": lambda: nn.Sequential(
        nn.Conv2d(1, 4, 3, bias=False), nn.BatchNorm2d(4), nn.Flatten(), nn.Linear(16, 3)
    ),
    "recurrent": Recurrent,
}


def made(name):
    with kept_generators(0):
        return MODULES[name]()


def images(rows):
    y = np.arange(rows) % 3
    x = np.random.default_rng(0).normal(size=(rows, 1, 4, 4)) + y[:, None, None, None] - 1
    return x.astype(np.float32), y


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", MODULES)
def test_naive_trains_a_module_as_a_plain_loop_does(name):
    schema, module = schema_for(Layout((1, 4, 4), ("a", "b", "c")), "s"), made(name)
    learner = Naive(schema, model=module, learning_rate=0.05, device=GPU, random_seed=1)
    optimizer = torch.optim.SGD(module.to(GPU).parameters(), 0.05, 0.9)
    with kept_generators(1):
        for x, y in zip(
            *(torch.tensor(part).to(GPU).split(10) for part in images(80)), strict=True
        ):
            learner.batch_predict_proba(x)
            learner.batch_train(x, y)
            optimizer.zero_grad()
            nn.functional.cross_entropy(module(x), y).backward()
            optimizer.step()
    torch.testing.assert_close(learner.module.state_dict(), module.state_dict(), atol=1e-3, rtol=0)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("strategy", ["AGEM", "EWC", "OnlineEWC", "LwF", "MIR", "RAR", "PackNet"])
@pytest.mark.parametrize("name", MODULES)
def test_strategies_learn_with_a_module(name, strategy):
    scenario = from_segments(
        [(concept, *images(300)) for concept in "AB"], {"A": images(60), "B": images(60)}
    )
    options = {"model": made(name), "optimizer": "adam", "learning_rate": 0.02}
    learners = (BUILT_IN[strategy](scenario.schema, device=d, **options) for d in (GPU, "cpu"))
    gpu, cpu = (quietly(each, scenario, signals="boundaries").k_avg for each in learners)
    assert gpu == pytest.approx(cpu, abs=0.15 if name == "dropout" else 0.05) and gpu > 0.3


def test_encoders_give_the_features_that_they_give_on_the_cpu(tmp_path):
    save_image_encoder(tmp_path / "vit"), save_text_encoder(tmp_path / "bert")
    photos = labelled(write_photos(tmp_path / "photos"), image="path")
    texts = labelled(messages().drop(columns="user"), text="text")
    for data, encoder in (
        (photos, tmp_path / "vit"),
        (labelled(images(60)), made("convolution")),
        (texts, tmp_path / "bert"),
    ):
        gpu, cpu = (data.features(encoder, device=d, cache=None)._rows.x for d in (GPU, "cpu"))
        np.testing.assert_allclose(gpu, cpu, atol=5e-3)


def test_workers_share_the_gpu(tmp_path):
    shop().to_csv(tmp_path / "shop.csv", index=False)
    specs = [f"--learner={small_spec(name)}" for name in ("ER", "RAR", "NaiveBayes")]
    for jobs in "12":
        flags = "--device", GPU, "--jobs", jobs, "--out", jobs
        done = command("evaluate", "shop.csv", *specs, *flags, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    alone, shared = ([run.k_avg for run in scl.load(tmp_path / jobs).results] for jobs in "12")
    assert alone == shared and len(alone) >= 3
