"""Experience replay."""

from typing import Any

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa.errors import whole_number
from scl_moa.learners.neural.memory import ClassBalancedMemory
from scl_moa.learners.neural.strategy import Strategy


class ER(Strategy):
    """Experience replay: each batch is joined by rows drawn from a memory of the past.

    After Chaudhry et al. (2019), with a class-balanced memory in place of their plain reservoir,
    as in the reference study. The memory is updated after every batch, so it needs no boundaries.

    :param memory_size: The most rows that are kept.
    :param replay_size: Rows added to each batch.

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.virtual_drift(seed=0)
    >>> scl.evaluate(ER(scenario.schema), scenario).bwt > -0.2
    True
    """

    def __init__(
        self, schema: Schema, *, memory_size: int = 500, replay_size: int = 10, **options: Any
    ) -> None:
        super().__init__(schema, **options)
        self.memory = ClassBalancedMemory(memory_size, self.random_seed)
        self.replay_size = whole_number("replay_size", replay_size, 1)

    def update(self, x: Tensor, y: Tensor) -> None:
        all_x, all_y = x, y
        if len(self.memory):
            old_x, old_y = self.memory.sample(self.replay_size)
            all_x, all_y = torch.cat((x, old_x)), torch.cat((y, old_y))
        self.network.step(self.network.gradient(all_x, all_y))
        self.memory.offer(x, y)
