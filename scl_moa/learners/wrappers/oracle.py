"""One model for each concept."""

import numpy as np
import torch
from capymoa.base import Classifier
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.bridge import host
from scl_moa.bridge.hosted import Hosted
from scl_moa.bridge.traits import traits_of
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError
from scl_moa.jvm.cloning import clone
from scl_moa.learners.base import check_schema
from scl_moa.learners.by_concept import ByConcept
from scl_moa.learners.nested import Part, inner_learner


class Oracle(ByConcept):
    """A separate model for each concept, told which: what remembering perfectly would give.

    The usual reference for recurring concepts. Nothing carries over between concepts, and it
    abstains on one that it has not met.

    :param learner: Any learner that needs no signals and reads no series, as a spec or an object.

    The labels swap. Told the concept, it forgets nothing:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=1500)
    >>> naive = scl.evaluate("Naive", scenario, signals="ids")
    >>> oracle = scl.evaluate("Oracle", scenario, signals="ids")
    >>> naive.bwt < -0.8, oracle.bwt == 0
    (True, True)
    """

    needs_signals = "ids"
    needs_preprocessing = False  # the learner inside gets what it needs
    x_dtype = torch.float64

    def __init__(
        self, schema: Schema, *, learner: Part = "Naive", random_seed: int = defaults.RANDOM_SEED
    ) -> None:
        check_schema(schema)
        self._untrained = Hosted(inner_learner("learner", learner, schema, random_seed))
        traits = traits_of(self._untrained.learner)
        if traits["needs_signals"] != "none" or traits["reads_series"] or traits["needs_epochs"]:
            raise InputError(
                f"{self._untrained.learner} needs signals or epochs, or reads a series, so Oracle "
                "cannot deal its rows out. Choose another; PNN and CPNN take ids themselves."
            )
        size = traits["batch_size"] or layout_of(schema).batch_size or 1
        super().__init__(schema, batch_size=size, random_seed=random_seed)
        self.predicts_purely = traits["predicts_purely"]
        self._models: dict[int | None, Hosted] = {}

    @property
    def learners(self) -> dict[int | None, Classifier]:
        """By concept id."""
        return {concept: model.learner for concept, model in self._models.items()}

    @property
    def _preprocesses(self) -> bool:
        return bool(traits_of(self._untrained.learner)["preprocesses"])

    def _enter(self, concept: int) -> None:
        if concept not in self._models:
            self._models[concept] = clone(self._untrained)
            self._models[concept].take(host.START_SEGMENT)

    def _step(self, x: Tensor, y: Tensor) -> None:
        self._models[self.concept].train(x.numpy(), y.numpy())

    def _votes_for(self, concept: int | None, x: Tensor) -> Tensor:
        model = self._models.get(concept)
        votes = model.votes(x.numpy()) if model else np.zeros((len(x), self._classes))
        return torch.from_numpy(votes)

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        for model in (self._untrained, *self._models.values()):
            model.grow(layout)
        self._classes = len(layout.classes)
