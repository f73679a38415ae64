"""The examples in docs/new-strategy.md. test_gui.py runs the first in MOA's GUI."""

import io
import re

import pandas as pd
import pytest
import torch
from support.encoders import messages, save_text_encoder
from support.paths import ROOT
from support.processes import command, python, write_new_strategy


def test_the_example_conforms_and_scores_alike_in_python_and_moa(tmp_path):
    task = write_new_strategy(tmp_path)
    alone = python("import runpy; runpy.run_path('distil.py', run_name='__main__')", tmp_path)
    assert alone.returncode == 0, alone.stderr
    printed = command("moa", task, cwd=tmp_path).stdout
    last = pd.read_csv(io.StringIO(printed), na_values="?").iloc[-1]
    assert last["BWT"] > -0.2
    assert f"{last['K_avg']:.3f}" in alone.stdout and f"{last['BWT']:.3f}" in alone.stdout


@pytest.mark.parametrize("whole", [False, True])
def test_a_backbone_is_tuned_on_the_tokenizers_ids(whole, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_text_encoder("sentence-transformers/all-MiniLM-L6-v2")  # a folder comes before the Hub
    messages(1600).rename(columns={"mood": "target"}).to_csv("messages.csv", index=False)
    code = (ROOT / "docs" / "new-strategy.md").read_text().split("```py\n")[1].partition("```")[0]
    with torch.random.fork_rng():
        torch.manual_seed(0)
        exec(re.sub(r".*requires_grad_.*", "", code) if whole else code, names := {})
    model, ids = names["result"].model, names["ids"][:50]
    before, after = names["backbone"].state_dict(), model.learner.module.backbone.state_dict()
    changed = {key.partition(".")[0] for key in before if not before[key].equal(after[key])}
    assert changed == ({"embeddings", "encoder"} if whole else {"encoder"})
    by_hand = model.learner.module.eval()(torch.tensor(ids)).softmax(1).detach()
    assert model.predict_proba(ids).to_numpy() == pytest.approx(by_hand.numpy(), abs=1e-5)
    assert (model.predict(ids) == names["messages"].target[:50]).mean() > 0.9
