"""Elastic weight consolidation with a running Fisher."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.network import Network, Regrown
from scl_moa.learners.neural.core.scheduling import SchedulerChoice
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.learners.neural.regularisation.base import Regularised
from scl_moa.learners.neural.regularisation.quadratic_penalty import QuadraticPenalty
from scl_moa.persistence.upgrades import Versioned
from scl_moa.validation import real_number, whole_number

# Squares that are smaller would be denormal numbers, on which processors crawl.
_VANISHED = 1e-25


class OnlineEWC(Regularised):
    """EWC++: one anchor, at the latest boundary, with a Fisher that is averaged as it trains.

    After Chaudhry, Dokania, Ajanthan and Torr (2018). As in the code of Mai et al. (2022), the
    Fisher is rescaled to run from 0 to 1; unlike there, it leaves out the penalty's own gradient.
    It is not the online EWC of Schwarz et al. (2018). The penalty is capped as `EWC`'s is.

    :param strength: λ in the penalty λ·Σ F·(θ − θ*)².
    :param alpha: The weight of each new estimate in the running Fisher.
    :param fisher_steps: The steps whose squared gradients make one estimate.

    See `Strategy` for the other parameters.

    New digits get the same two labels, and the penalty keeps the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> old = digits.only(3, 8).relabel({3: 0, 8: 1})
    >>> new = digits.only(2, 5).relabel({2: 0, 5: 1})
    >>> scenario = scl.scenarios.schedule([old, new], rows=1000, signals="boundaries")
    >>> free = scl.evaluate("OnlineEWC(strength=0)", scenario)
    >>> held = scl.evaluate("OnlineEWC(strength=10_000)", scenario)
    >>> free.bwt < -0.4, held.bwt > -0.25
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        strength: float = 100.0,
        alpha: float = 0.9,
        fisher_steps: int = 50,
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
        self.regulariser = _RunningFisher(
            real_number("strength", strength, 0),
            real_number("alpha", alpha, 0, 1),
            whole_number("fisher_steps", fisher_steps, 1),
        )


class _RunningFisher(Versioned):
    def __init__(self, strength: float, alpha: float, period: int) -> None:
        self.strength, self.alpha, self.period = strength, alpha, period
        self.penalty, self._steps = QuadraticPenalty(), 0
        self.fisher = self._squares = torch.empty(0)

    def observe(self, x: Tensor, y: Tensor) -> None:
        """It needs no rows."""

    def penalised(self, network: Network, gradient: Tensor) -> Tensor:
        if not self._steps:
            self.fisher, self._squares = torch.zeros_like(gradient), torch.zeros_like(gradient)
        self._squares += gradient.square().clamp_(min=_VANISHED)
        self._steps += 1
        if self._steps % self.period == 0:
            self.fisher.lerp_(self._squares / self.period, self.alpha)
            self._squares.zero_()
        return self.penalty.added_to(network, gradient)

    def consolidate(self, network: Network) -> None:
        if self._steps and (spread := self.fisher.max() - self.fisher.min()) > 0:
            self.penalty = QuadraticPenalty()
            self.penalty.add(
                (self.fisher - self.fisher.min()) / spread * 2 * self.strength, network
            )

    def grow(self, regrown: Regrown) -> None:
        self.penalty.grow(regrown)
        if self._steps:
            self.fisher, self._squares = regrown(self.fisher), regrown(self._squares)
