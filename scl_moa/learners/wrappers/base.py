"""What learners that drive another one from Python have in common."""

import numpy as np
import torch
from capymoa.base import BatchClassifier, Classifier
from capymoa.core import Instance
from capymoa.stream import Schema
from torch import Tensor

from scl_moa.bridge import host
from scl_moa.bridge.hosted import Hosted
from scl_moa.bridge.traits import traits_of
from scl_moa.data.schemas import layout_of
from scl_moa.learners.base import Learner, check_schema
from scl_moa.learners.nested import Part, inner_learner
from scl_moa.validation import whole_number


class Wrapper(Learner, BatchClassifier):
    needs_preprocessing = False  # the learner inside gets what it needs
    takes_unlabelled = True
    x_dtype = torch.float64

    def __init__(self, schema: Schema, learner: Part, random_seed: int) -> None:
        check_schema(schema)
        super().__init__(schema, whole_number("random_seed", random_seed, 0))
        self._inner = Hosted(inner_learner("learner", learner, schema, self.random_seed))
        traits = traits_of(self.learner)
        self.batch_size: int | None = traits["batch_size"] or None
        self.predicts_purely = traits["predicts_purely"]

    @property
    def learner(self) -> Classifier:
        return self._inner.learner

    @property
    def _needs_epochs(self) -> bool:
        return bool(traits_of(self.learner)["needs_epochs"])

    @property
    def _preprocesses(self) -> bool:
        return bool(traits_of(self.learner)["preprocesses"])

    def predict_proba(self, instance: Instance) -> np.ndarray | None:
        vote = self.batch_predict_proba(torch.tensor(instance.x)[None])[0].numpy()
        return vote if vote.any() else None

    def train_on_unlabeled(self, instance: Instance) -> None:
        self.batch_train(torch.tensor(instance.x)[None], torch.tensor([-1]))

    def on_schema_grown(self) -> None:
        self._inner.grow(layout_of(self.schema))


class Relaying(Wrapper):
    """One whose learner gets the run's boundaries and ids."""

    _ids: np.ndarray | None = None

    def on_concept_ids(self, ids: np.ndarray) -> None:
        self._ids = np.array(ids)

    def _take_ids(self, rows: int) -> np.ndarray:
        ids, self._ids = self._ids, None
        return np.full(rows, -1) if ids is None else ids

    def on_segment_start(self) -> None:
        self._inner.take(host.START_SEGMENT)

    def on_segment_end(self) -> None:
        self._inner.take(host.END_SEGMENT)


def as_rows(x: Tensor) -> np.ndarray:
    return x.detach().flatten(1).cpu().to(torch.float64, copy=True).numpy()
