"""A learner that logs what it is given, and streams whose rows carry their own numbers."""

import numpy as np
import pandas as pd
from capymoa.base import Classifier

import scl_moa as scl
from support.runs import quietly


class Memoriser(Classifier):
    """Knows the label of a row that it has been trained on, and abstains on any other."""

    def __init__(self, schema):
        super().__init__(schema)
        self.log, self.known = [], {}

    def train(self, instance):
        self.log.append(("train", int(instance.x[0])))
        self.known[instance.x[0]] = instance.y_index

    def predict_proba(self, instance):
        self.log.append(("predict", int(instance.x[0])))
        label = self.known.get(instance.x[0])
        return None if label is None else np.eye(self.schema.get_num_classes())[label]

    @property
    def trained(self):
        return [row for step, row in self.log if step == "train"]


def numbered(rows, seed=0, **columns):
    labels = np.random.default_rng(0).permutation(np.arange(rows) % 2)
    frame = pd.DataFrame({"row": np.arange(rows), **columns, "label": labels})
    column = "late" if "late" in columns else None
    return scl.scenarios.from_data(
        frame, "label", periods=1, holdout_share=0, delay_column=column, seed=seed
    )


def memorised(scenario, kind=Memoriser, **options):
    learner = kind(scenario.schema)
    return learner, quietly(learner, scenario, **options)
