"""Every learner predicts in service as it did in its evaluation, and "Going live" is true."""

import re
from pathlib import Path

import pytest
from support.learner_names import BUILT_IN, REGRESSORS, small_spec
from support.live import CLASSES, NUMBERS, evaluated, orders, predictions_of, reloaded, replay

import scl_moa as scl

PAGE = Path(__file__).parents[2] / "docs" / "live.md"
# OCL needs what its strategy needs, and so is among the others.
UNTOLD = [
    name
    for name, kind in BUILT_IN.items()
    if getattr(kind, "needs_signals", "none") == "none" and name != "OCL"
]
FRAME = orders(160)
OTHERS = [
    "Detected(learner=EWC)",
    "Detected(learner=OCL(hidden=16, batch_size=10))",
    "moa:meta.TemporallyAugmentedClassifier",
    "river.tree:HoeffdingTreeClassifier",
    "sklearn.linear_model:SGDClassifier",
    "Refit(learner=sklearn.naive_bayes:GaussianNB, every=25)",
]


@pytest.mark.parametrize("name", [*UNTOLD, *OTHERS])
def test_a_new_model_gives_the_predictions_of_evaluate(name, tmp_path):
    spec = small_spec(name)
    options = (NUMBERS if name in REGRESSORS else CLASSES) | {"lags": [3, "6h"], "by": "shop"}
    expected = predictions_of(evaluated(spec, FRAME, options, delay=4))
    model = scl.new_model(spec, columns_from=FRAME, **options)
    said = replay(model, FRAME, 4, range(90))
    model = model if name == "SRP" else reloaded(model, tmp_path)  # MOA cannot serialise it
    assert said + replay(model, FRAME, 4, range(90, 160)) == expected
    settling = scl.new_model(spec, **options)
    assert replay(settling, FRAME[:60], 4)[40:] == expected[40:60]


def test_the_page_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    steps = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", PAGE.read_text("utf-8"))
    names = {}
    for code, shown in steps:
        exec(code, names)
        assert capsys.readouterr().out.split() == shown.split()
    assert len(steps) >= 5
