"""Supervised contrastive replay."""

import math
from collections.abc import Sequence
from functools import partial

import torch
from capymoa.stream import Schema
from torch import Tensor, nn
from torch.nn.functional import normalize

from scl_moa import defaults
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core import factory
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.mlp import perceptron
from scl_moa.learners.neural.core.scheduling import SchedulerChoice
from scl_moa.learners.neural.replay.augmentation import Augment, Augmentation
from scl_moa.learners.neural.replay.base import Replay
from scl_moa.validation import real_number

_PROJECTED = 128


class SCR(Replay):
    """Draws the features of a class together, and predicts the class with the nearest mean.

    After Mai, Li, Kim and Sanner (2021). The means are those of the rows in the memory, and the
    model's own last layer is not used. Noise is our stand-in for their crops and changes of colour.
    The probabilities are ours: a softmax of the cosines to the means, at the same temperature.

    :param temperature: Divides the cosines between rows.
    :param augment: Makes each row's second view: by noise of this many standard deviations, or by
        a function from a batch of inputs to another.

    See `Replay` and `Strategy` for the other parameters.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> scenario = scl.scenarios.schedule([digits.only(0, 1), digits.only(2, 3)], rows=300)
    >>> result = scl.evaluate("SCR(hidden=32)", scenario)
    >>> result.k_avg > 0.9, result.bwt > -0.1
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        temperature: float = 0.1,
        augment: Augment = 0.1,
        memory_size: int = defaults.MEMORY_SIZE,
        replay_size: int = 100,
        memory: str = defaults.MEMORY,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        optimizer: OptimizerChoice = defaults.OPTIMIZER,
        learning_rate: float = 0.01,
        momentum: float = defaults.MOMENTUM,
        scheduler: SchedulerChoice = None,
        scheduler_every: str = defaults.SCHEDULER_EVERY,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        if isinstance(optimizer, torch.optim.Optimizer):
            raise InputError(
                "SCR adds layers to the model, which that optimizer does not hold. Give a function "
                "of the parameters, such as torch.optim.Adam."
            )
        projected = partial(_Projected, model=model, hidden=hidden)
        super().__init__(**inherited(Replay, locals(), model=projected, hidden=defaults.HIDDEN))
        if not self.memory.capacity:
            raise InputError("SCR predicts from its memory. Give a memory_size above 0.")
        self.temperature = real_number("temperature", temperature, 0.001)
        self._augmentation = Augmentation(augment, schema, self.random_seed, self.device)
        self._means = 0, torch.empty(0), torch.empty(0)

    def loss(self, x: Tensor, y: Tensor) -> Tensor:
        self._augmentation.learn(x, self.network.preprocessor)
        x, y = self.joined(x, y)
        x, y = torch.cat((x, self._augmentation(x))), torch.cat((y, y))
        _, features = self.network.with_features(x)
        z = normalize(self.module.get_submodule("projection")(features))
        itself = torch.eye(len(y), dtype=torch.bool, device=y.device)
        log_shares = (z @ z.T / self.temperature).masked_fill(itself, -math.inf).log_softmax(1)
        positives = (y[:, None] == y) & ~itself
        return -(log_shares.where(positives, 0).sum(1) / positives.sum(1)).mean()

    def logits(self, x: Tensor) -> Tensor:
        features = self._unit_features(x)
        if not len(self.memory):
            return features.new_zeros(len(x), self._classes)
        classes, means = self._class_means()
        logits = features.new_full((len(x), self._classes), -math.inf)
        return logits.index_copy(1, classes, features @ means.T / self.temperature)

    def _unit_features(self, x: Tensor) -> Tensor:
        return normalize(self.network.with_features(x)[1])

    def _class_means(self) -> tuple[Tensor, Tensor]:
        if self._means[0] != self.steps:
            x, y = self.memory.rows()
            features, classes = self._unit_features(x), torch.unique(y)
            sums = (classes[:, None] == y).to(features) @ features
            self._means = self.steps, classes, normalize(sums)
        return self._means[1:]

    def on_schema_grown(self) -> None:
        self._classes = layout_of(self.schema).outputs  # the unused last layer need not grow
        super().on_schema_grown()


class _Projected(nn.Module):
    """The model, and beside it the two layers in whose outputs the rows are contrasted."""

    def __init__(self, schema: Schema, model: ModuleChoice, hidden: int | Sequence[int]) -> None:
        super().__init__()
        self.model = factory.new_module(schema, model, hidden)
        heads = [layer for layer in self.model.modules() if isinstance(layer, nn.Linear)]
        if not heads or not heads[-1].in_features:
            raise InputError("SCR takes its features from before an nn.Linear. End model with one.")
        width, like = heads[-1].in_features, heads[-1].weight
        self.projection = perceptron([width, min(width, _PROJECTED), _PROJECTED]).to(like)
        self.training = self.projection.train(self.model.training).training
        self._flat = model is None

    def forward(self, x: Tensor) -> Tensor:
        logits: Tensor = self.model(x.flatten(1) if self._flat else x)
        return logits
