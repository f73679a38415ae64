"""Dark experience replay."""

import math
from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.nested import Part
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.losses import cross_entropy_gradient
from scl_moa.learners.neural.core.network import Regrown
from scl_moa.learners.neural.core.scheduling import SchedulerChoice
from scl_moa.learners.neural.replay.base import Replay
from scl_moa.validation import real_number


class DERPP(Replay):
    """DER++: replays old rows twice over, with their labels and with the logits they had then.

    After Buzzega, Boschini, Porrello, Abati and Calderara (2020). A row says nothing about the
    logits of classes that the stream gained after it was stored.

    :param alpha: The weight of the mean squared error on the stored logits.
    :param beta: The weight of the cross-entropy on a second draw. With 0, this is DER.

    See `Replay` and `Strategy` for the other parameters.

    The stored logits alone keep the old classes:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> without = scl.evaluate("DERPP(alpha=0, beta=0)", scenario)
    >>> der = scl.evaluate("DERPP(beta=0)", scenario)
    >>> without.bwt < -0.8, der.bwt > -0.2
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        alpha: float = 0.1,
        beta: float = 1.0,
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
        self.alpha, self.beta = real_number("alpha", alpha, 0), real_number("beta", beta, 0)

    def update(self, x: Tensor, y: Tensor) -> None:
        memory, rows = self.memory, len(y)
        with_labels, with_logits = memory.draw(self.replay_size), memory.draw(self.replay_size)
        all_x, all_y = self.joined(x, y, torch.cat((with_labels, with_logits)))
        drawn, own_logits = len(with_labels), []

        def slope(logits: Tensor) -> Tensor:
            own_logits.append(logits[:rows])
            slope = cross_entropy_gradient(logits, all_y)
            slope[:rows] /= rows
            if memory.notes is not None:
                gaps = (logits[-drawn:] - memory.notes[with_logits]).nan_to_num_(0)
                slope[rows:-drawn] *= self.beta / drawn
                slope[-drawn:] = gaps.mul_(2 * self.alpha / gaps.numel())
            return slope

        self.step(self.network.backward(all_x, slope))
        memory.offer(x, y, own_logits[0])

    def _grow(self, regrown: Regrown) -> None:
        super()._grow(regrown)
        if (notes := self.memory.notes) is not None:
            new = self._classes - notes.shape[1]
            self.memory.notes = torch.nn.functional.pad(notes, (0, new), value=math.nan)
