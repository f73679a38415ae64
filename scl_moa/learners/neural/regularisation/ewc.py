"""Elastic weight consolidation."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.learners.neural.core.network import Network, Regrown
from scl_moa.learners.neural.core.scheduling import SchedulerChoice
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.learners.neural.regularisation.base import Regularised
from scl_moa.learners.neural.regularisation.quadratic_penalty import QuadraticPenalty
from scl_moa.persistence.upgrades import Versioned
from scl_moa.validation import real_number, whole_number


class EWC(Regularised):
    """Ties each weight to its value at every earlier boundary, as firmly as it mattered there.

    After Kirkpatrick et al. (2017), with the empirical Fisher of a sample of the segment. It
    does not keep classes apart that never come together: on a class-incremental stream it
    forgets as Naive does, so use replay there. Unlike the paper, it caps λ·F at one over the
    learning rate, since beyond that a step overshoots θ*, and training diverges.

    :param strength: λ in the penalty (λ/2)·Σ F·(θ − θ*)².
    :param fisher_rows: The size of the sample.

    See `Strategy` for the other parameters.

    New digits get the same two labels, and the penalty keeps the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> old = digits.only(3, 8).relabel({3: 0, 8: 1})
    >>> new = digits.only(2, 5).relabel({2: 0, 5: 1})
    >>> scenario = scl.scenarios.schedule([old, new], rows=1000, signals="boundaries")
    >>> free = scl.evaluate("EWC(strength=0)", scenario)
    >>> held = scl.evaluate("EWC(strength=10_000)", scenario)
    >>> free.bwt < -0.4, held.bwt > -0.25
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        strength: float = 100.0,
        fisher_rows: int = 500,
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
        super().__init__(**inherited(Strategy, locals()))
        sample = Memory(whole_number("fisher_rows", fisher_rows, 1), self.random_seed)
        self.regulariser = _Consolidation(real_number("strength", strength, 0), sample)


class _Consolidation(Versioned):
    def __init__(self, strength: float, sample: Memory) -> None:
        self.strength, self._sample, self.penalty = strength, sample, QuadraticPenalty()

    def observe(self, x: Tensor, y: Tensor) -> None:
        self._sample.offer(x, y)

    def penalised(self, network: Network, gradient: Tensor) -> Tensor:
        return self.penalty.added_to(network, gradient)

    def consolidate(self, network: Network) -> None:
        if len(self._sample):
            self.penalty.add(self.strength * fisher(network, *self._sample.rows()), network)
            self._sample.clear()

    def grow(self, regrown: Regrown) -> None:
        self.penalty.grow(regrown)


def fisher(network: Network, x: Tensor, y: Tensor) -> Tensor:
    """The mean square of each row's own gradient, with the network as it predicts."""
    total = torch.zeros_like(network.parameters)
    with network.trial():
        for row in zip(x[:, None], y[:, None], strict=True):
            gradient = network.gradient(*row, training=False)
            total.addcmul_(gradient, gradient)
    return total / len(y)
