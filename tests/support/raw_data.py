"""What every classifier must manage on a user's table."""

import numpy as np
import torch
from torch import nn

import scl_moa as scl
from scl_moa.data import loading, table
from scl_moa.scenarios import from_data
from support.learner_names import CLASSIFIERS
from support.runs import quietly, signals_for
from support.tables import late_class, shop

BLIND = ("NoChange", "MajorityClass")


GROWING = [
    *(name for name in CLASSIFIERS if name not in (*BLIND, "OCL")),
    "moa:bayes.NaiveBayes",
    "moa:trees.HoeffdingAdaptiveTree",
]


FIXED = [
    "moa:functions.Perceptron",
    "moa:functions.SGDMultiClass -r 0.01",
    "capymoa.classifier:SGDClassifier(loss='log_loss')",
    "OCL(strategy='NCM')",
]


def concept_for(result):
    return result.concepts[-1] if result.signals == "ids" else None


def finetune(schema):
    from capymoa.classifier import Finetune

    layer = nn.Linear(schema.get_num_attributes(), schema.get_num_classes())
    return Finetune(schema, layer, optimizer=torch.optim.SGD(layer.parameters(), lr=0.1))


ALL = [*GROWING, *FIXED, f"{__name__}:finetune"]


def assert_learns_from_raw_columns(learner, rows):
    name = learner.partition("(")[0]
    frame = shop(rows).assign(nothing=np.nan)
    series = name in ("CLSTM", "CPNN", "TemporallyAugmented")
    scenario = from_data(frame, "sold", periods=2, holdout="tail" if series else "random")
    result = scl.evaluate(learner, scenario, signals=signals_for(learner, scenario))
    assert result.scores("accuracy")["final"] > 0.85
    votes = result.model.predict_proba(frame[:50], concept=concept_for(result))
    np.testing.assert_allclose(votes.sum(axis=1, skipna=False), 1)
    if name in ("AGEM", "ER", "Naive"):
        assert result.model.learner.network.parameters.isfinite().all()


def assert_predicts_a_late_class(learner, endless, rows, monkeypatch):
    monkeypatch.setattr(loading, "_LOOK_AHEAD", 100)
    monkeypatch.setattr(table, "_CHUNK_CELLS", 500)
    frame = late_class()[:rows]
    scenario = from_data(iter(frame.to_dict("records")) if endless else frame, period=300)
    assert scenario.layout.classes == (("a", "b") if endless else ("a", "b", "c"))
    signals = signals_for(learner, scenario)
    result = quietly(learner, scenario, signals=signals, keep_predictions=True)
    assert result.classes == result.model.labels == ("a", "b", "c")
    last = result.predictions().tail(300)
    assert (last.label == last.prediction).groupby(last.label, observed=True).mean().min() > 0.9
    assert (result.model.predict(frame, concept=concept_for(result)) == frame.label).mean() > 0.9
