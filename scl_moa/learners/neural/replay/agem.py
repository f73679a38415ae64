"""Averaged gradient episodic memory."""

from typing import Any

from capymoa.stream import Schema
from torch import Tensor

from scl_moa.learners.neural.core.regression import ClassifierOrRegressor
from scl_moa.learners.neural.replay.base import Replay


class AGEM(ClassifierOrRegressor, Replay):
    """A-GEM: a step is bent so that it does not raise the loss on remembered rows.

    After Chaudhry, Ranzato, Rohrbach and Elhoseiny (2019). They fill the memory task by task;
    here it is class-balanced and updated after every batch, as in the reference study.

    :param replay_size: Rows from which the reference gradient is taken.

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.virtual_drift(seed=0)
    >>> scl.evaluate(AGEM(scenario.schema), scenario).bwt > -0.5
    True
    """

    def __init__(
        self,
        schema: Schema,
        *,
        replay_size: int = 200,
        memory: str = "class-balanced",
        **options: Any,
    ) -> None:
        super().__init__(schema, replay_size=replay_size, memory=memory, **options)

    def update(self, x: Tensor, y: Tensor) -> None:
        gradient = self.network.gradient(x, y)
        if len(self.memory):
            gradient = gradient.clone()
            reference = self.network.gradient(*self.memory.sample(self.replay_size))
            gradient = project(gradient, reference)
        self.step(gradient)
        self.memory.offer(x, y)


def project(gradient: Tensor, reference: Tensor) -> Tensor:
    """The nearest vector to `gradient` that does not point against `reference`."""
    if gradient.dot(reference).item() >= 0:
        return gradient
    # Scaled first: the square of a well-fitted memory's gradient can round to zero.
    direction = reference / reference.abs().max()
    return gradient - direction * (gradient.dot(direction) / direction.dot(direction))
