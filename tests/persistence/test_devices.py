"""Files as a GPU would write them: each tensor and device in the pickle names one."""

import copyreg
import pickle
import zipfile
from contextlib import contextmanager

import pandas as pd
import pytest
import torch
from support.runs import quietly
from support.tables import shop

import scl_moa as scl
from scl_moa.evaluation.saving import StateFile
from scl_moa.learners.neural.core.generator import LocalGenerator

ABSENT = "cuda:99"


@contextmanager
def as_on_a_gpu():
    def with_device(generator):
        on_gpu = {"_device": torch.device(ABSENT), "_device_state": torch.zeros(16).byte()}
        return copyreg.__newobj__, (LocalGenerator,), vars(generator) | on_gpu

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.serialization, "location_tag", lambda storage: ABSENT)
        patch.setitem(copyreg.dispatch_table, torch.device, lambda _: (torch.device, (ABSENT,)))
        patch.setitem(copyreg.dispatch_table, LocalGenerator, with_device)
        yield


@pytest.mark.parametrize(
    "spec",
    ["ER(hidden=[8, 8], augment=0.1, optimizer='rmsprop')", "PNN(hidden=8)", "CLSTM(hidden=4)"],
)
def test_a_model_saved_on_a_gpu_predicts_and_learns_on_the_cpu(spec, tmp_path):
    rows = shop(200)
    model = quietly(spec, scl.scenarios.from_data(rows, periods=2), signals="boundaries").model
    with as_on_a_gpu():
        model.save(tmp_path / "m")
    with pytest.raises(RuntimeError, match="CUDA"):
        pickle.loads(zipfile.ZipFile(tmp_path / "m").read("learner.pickle"))
    loaded = scl.load_model(tmp_path / "m")
    assert loaded.learner.device == torch.device("cpu")
    for _ in range(2):
        pd.testing.assert_frame_equal(loaded.predict_proba(rows), model.predict_proba(rows))
        loaded.learn(rows[:30]), model.learn(rows[:30])


def test_a_run_saved_on_a_gpu_goes_on_on_the_cpu(tmp_path, monkeypatch):
    scenario, spec = scl.scenarios.from_data(shop(200), periods=2), "ER(hidden=[8, 8])"
    monkeypatch.setattr(StateFile, "write", as_on_a_gpu()(StateFile.write))
    unbroken = quietly(spec, scenario, state=tmp_path / "s", save_every=100)
    assert ABSENT.encode() in zipfile.ZipFile(tmp_path / "s").read("state.pickle")
    assert quietly(spec, scenario, state=tmp_path / "s").matrix().equals(unbroken.matrix())
