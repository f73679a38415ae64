"""Repeated augmented rehearsal."""

from functools import partial
from typing import Any

from capymoa.stream import Schema
from torch import Tensor

from scl_moa.learners.neural.core.losses import summed_means_gradient
from scl_moa.learners.neural.replay.augmentation import Augment, Augmentation
from scl_moa.learners.neural.replay.base import Replay
from scl_moa.validation import whole_number


class RAR(Replay):
    """Several steps on each batch, each with other remembered rows and fresh augmentation.

    After Zhang, Pfahringer, Frank, Bifet, Lim and Jia (2022), who repeat ten times, augment
    images with RandAugment and can tune both online. Noise is our stand-in for tables.

    :param repeats: Steps on each batch.
    :param augment: Noise of so many standard deviations, or a function from a batch of inputs to
        another, such as a transform of torchvision.

    >>> import scl_moa as scl
    >>> scl.evaluate("RAR", scl.scenarios.virtual_drift(seed=0), max_rows=13_000).bwt > -0.2
    True
    """

    def __init__(
        self, schema: Schema, *, repeats: int = 4, augment: Augment = 0.1, **options: Any
    ) -> None:
        super().__init__(schema, **options)
        self.repeats = whole_number("repeats", repeats, 1)
        self._augmentation = Augmentation(augment, schema, self.random_seed, self.device)

    def update(self, x: Tensor, y: Tensor) -> None:
        self._augmentation.learn(x)
        for _ in range(self.repeats):
            all_x, all_y = self.joined(x, y)
            slope = partial(summed_means_gradient, y=all_y, first=len(y))
            self.step(self.network.backward(self._augmentation(all_x), slope))
        self.memory.offer(x, y)
