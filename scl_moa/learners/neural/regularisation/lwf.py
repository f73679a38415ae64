"""Learning without forgetting."""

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
from scl_moa.validation import real_number


class LwF(Regularised):
    """Keeps its answers on new rows near those of the network as it was at the last boundary.

    After Li and Hoiem (2017), with one head: the penalty is KL(teacher ‖ network) over the classes
    seen before the boundary. It keeps no rows, so it guards only the ground that new rows cover.

    :param strength: The weight of the penalty.
    :param temperature: Divides the logits of both.

    See `Strategy` for the other parameters.

    New digits get the same two labels, and the penalty keeps the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> old = digits.only(3, 8).relabel({3: 0, 8: 1})
    >>> new = digits.only(2, 5).relabel({2: 0, 5: 1})
    >>> scenario = scl.scenarios.schedule([old, new], rows=1000, signals="boundaries")
    >>> free = scl.evaluate("LwF(strength=0)", scenario)
    >>> held = scl.evaluate("LwF(strength=10)", scenario)
    >>> free.bwt < -0.4, held.bwt > -0.25
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        strength: float = 1.0,
        temperature: float = 2.0,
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
        self.regulariser = _Distillation(
            real_number("strength", strength, 0), real_number("temperature", temperature, 0.01)
        )


class _Distillation:
    def __init__(self, strength: float, temperature: float) -> None:
        self.strength, self.temperature = strength, temperature
        self.teacher: Network | None = None
        self._seen: set[int] = set()
        self._old = self._x = torch.empty(0)

    def observe(self, x: Tensor, y: Tensor) -> None:
        self._seen.update(y.tolist())
        self._x = x.clone()

    def penalised(self, network: Network, gradient: Tensor) -> Tensor:
        if self.teacher is None:
            return gradient
        target = self._softened(self.teacher.logits(self._x))
        weight = self.strength / self.temperature / len(target)

        def slope(logits: Tensor) -> Tensor:
            gaps = self._softened(logits).sub_(target)
            return torch.zeros_like(logits).index_add_(1, self._old, gaps, alpha=weight)

        return gradient.clone().add_(network.backward(self._x, slope))

    def _softened(self, logits: Tensor) -> Tensor:
        return logits.index_select(1, self._old).div_(self.temperature).softmax(1)

    def consolidate(self, network: Network) -> None:
        if self._seen:
            self.teacher = network.frozen()
            self._old = torch.tensor(sorted(self._seen), device=network.parameters.device)

    def grow(self, regrown: Regrown) -> None:
        """The teacher knows only what was there before."""
