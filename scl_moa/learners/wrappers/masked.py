"""Answers from among the classes of a row's own concept."""

import numpy as np
import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.bridge.traits import traits_of
from scl_moa.errors import InputError
from scl_moa.learners.nested import Part
from scl_moa.learners.neural.core.regression import ClassifierOrRegressor
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.learners.wrappers.base import Relaying, as_rows


class Masked(Relaying):
    """Told a row's concept, it answers only with the classes that this concept has had so far.

    The task-incremental setting of van de Ven, Tuytelaars and Tolias (2022), with one head that is
    masked when it predicts. The learner trains as it would alone. A row without an id, or of a
    concept that has had no label yet, is answered from all classes.

    :param learner: Any learner that reads no series and raises no alarms, as a spec or an object.

    Fine-tuning stops answering with the old classes, but can still tell them apart:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000, signals="ids")
    >>> naive, masked = (scl.evaluate(spec, scenario) for spec in ("Naive", "Masked"))
    >>> naive.bwt < -0.8, masked.bwt > -0.2
    (True, True)
    """

    needs_signals = "ids"

    def __init__(
        self, schema: Schema, *, learner: Part = "Naive", random_seed: int = defaults.RANDOM_SEED
    ) -> None:
        super().__init__(schema, learner, random_seed)
        traits = traits_of(self.learner)
        if traits["reads_series"] or traits["reports_events"]:
            raise InputError(
                f"{self.learner} reads a series or raises alarms, which Masked does not pass on. "
                "Run it unwrapped."
            )
        self.takes_unlabelled = traits["takes_unlabelled"]
        self.takes_rows_early = traits["takes_rows_early"]
        self._classes_of: dict[int, set[int]] = {}

    def batch_train(self, x: Tensor, y: Tensor) -> None:
        labels, ids = np.array(y.tolist()), self._take_ids(len(x))
        for concept, label in zip(ids.tolist(), labels.tolist(), strict=True):
            if concept >= 0 and label >= 0:
                self._classes_of.setdefault(concept, set()).add(label)
        self._inner.train(as_rows(x), labels, ids)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        ids = self._take_ids(len(x))
        scores = self._log_votes(x, ids)
        for concept in self._classes_of.keys() & ids.tolist():
            foreign = np.delete(np.arange(scores.shape[1]), list(self._classes_of[concept]))
            scores[np.ix_(ids == concept, foreign)] = -np.inf
        return torch.from_numpy(scores).softmax(1).nan_to_num(0)

    def _log_votes(self, x: Tensor, ids: np.ndarray) -> np.ndarray:
        """A network's probabilities for a forgotten concept's classes can all round to 0."""
        learner = self.learner
        rule = getattr(type(learner), "batch_predict_proba", None)
        if rule in (Strategy.batch_predict_proba, ClassifierOrRegressor.batch_predict_proba):
            return as_rows(learner.logits(learner._inputs(x)))
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self._inner.votes(as_rows(x), ids)))
