"""Repeated augmented rehearsal."""

from collections.abc import Sequence
from functools import partial

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.nested import Part
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.losses import summed_means_gradient
from scl_moa.learners.neural.core.scheduling import SchedulerChoice
from scl_moa.learners.neural.replay.augmentation import Augment, Augmentation
from scl_moa.learners.neural.replay.base import Replay
from scl_moa.validation import whole_number


class RAR(Replay):
    """Several steps on each batch, each with other remembered rows and fresh augmentation.

    After Zhang, Pfahringer, Frank, Bifet, Lim and Jia (2022), who repeat ten times, augment
    images with RandAugment and can tune both online. Noise is our stand-in for tables.

    :param repeats: Steps on each batch.
    :param augment: Noise of this many standard deviations, or a function from a batch of inputs to
        another, such as a transform of torchvision.

    See `Replay` and `Strategy` for the other parameters.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> naive, rar = (scl.evaluate(spec, scenario) for spec in ("Naive", "RAR"))
    >>> naive.bwt < -0.8, rar.bwt > -0.2
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        repeats: int = 4,
        augment: Augment = 0.1,
        memory_size: int = defaults.MEMORY_SIZE,
        replay_size: int = defaults.REPLAY_SIZE,
        memory: str = defaults.MEMORY,
        regulariser: Part | None = None,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        optimizer: OptimizerChoice = defaults.OPTIMIZER,
        learning_rate: float = defaults.LEARNING_RATE,
        momentum: float = defaults.MOMENTUM,
        scheduler: SchedulerChoice = None,
        scheduler_every: str = defaults.SCHEDULER_EVERY,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Replay, locals()))
        self.repeats = whole_number("repeats", repeats, 1)
        self._augmentation = Augmentation(augment, schema, self.random_seed, self.device)

    def update(self, x: Tensor, y: Tensor) -> None:
        self._augmentation.learn(x, self.network.preprocessor)
        for _ in range(self.repeats):
            all_x, all_y = self.joined(x, y)
            slope = partial(summed_means_gradient, y=all_y, first=len(y))
            self.step(self.network.backward(self._augmentation(all_x), slope))
        self.memory.offer(x, y)
