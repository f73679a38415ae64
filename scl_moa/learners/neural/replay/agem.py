"""Averaged gradient episodic memory."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.nested import Part
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.projection import project
from scl_moa.learners.neural.core.regression import ClassifierOrRegressor
from scl_moa.learners.neural.core.scheduling import SchedulerChoice
from scl_moa.learners.neural.replay.base import Replay


class AGEM(ClassifierOrRegressor, Replay):
    """A-GEM: a step is bent so that it does not raise the loss on remembered rows.

    After Chaudhry, Ranzato, Rohrbach and Elhoseiny (2019). They fill the memory task by task;
    here it is class-balanced and updated after every batch, as in the reference study.

    :param replay_size: Rows from which the reference gradient is taken.

    See `Replay` and `Strategy` for the other parameters.

    New digits get the same two labels, and it forgets less of the old ones than fine-tuning:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> old = digits.only(3, 8).relabel({3: 0, 8: 1})
    >>> new = digits.only(2, 5).relabel({2: 0, 5: 1})
    >>> scenario = scl.scenarios.schedule([old, new], rows=1000)
    >>> naive, agem = (scl.evaluate(spec, scenario) for spec in ("Naive", "AGEM"))
    >>> agem.bwt > naive.bwt + 0.3
    True
    """

    def __init__(
        self,
        schema: Schema,
        *,
        replay_size: int = 200,
        memory: str = "class-balanced",
        memory_size: int = defaults.MEMORY_SIZE,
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

    def update(self, x: Tensor, y: Tensor) -> None:
        gradient = self.network.gradient(x, y)
        if len(self.memory):
            gradient = gradient.clone()
            reference = self.network.gradient(*self.memory.sample(self.replay_size))
            gradient = project(gradient, reference)
        self.step(gradient)
        self.memory.offer(x, y)

    def _is_plain(self) -> bool:
        return True
