"""Drift-triggered rehearsal."""

import math
from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.nested import Part
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.replay.base import Replay
from scl_moa.validation import real_number, whole_number

_SMOOTHING = 0.2


class TriggeredRehearsal(Replay):
    """Lets batches wait, and trains on them in a burst when its errors rise.

    After Davalas, Michail, Diou, Varlamis and Tserpes (2022), with their ECDD chart. They start
    from a trained network and a full memory; this starts from nothing, and a burst's rate falls
    as one over the square root of the pass. The loss is one mean over new and replayed rows, as
    in `ER`.

    :param passes: K. At a smoothed error rate Z, a burst makes ⌈2K·log₂(1 + Z)⌉ passes.
    :param threshold: The Z above which it trains without an alarm.
    :param patience: The most batches that wait.
    :param learning_rate: A burst starts at min(100, 5·exp(3Z)) times this.
    :param momentum: 0 as theirs, since the bursts' rates are high.

    See `Replay` and `Strategy` for the other parameters.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> naive = scl.evaluate("Naive", scenario)
    >>> triggered = scl.evaluate("TriggeredRehearsal", scenario)
    >>> naive.bwt < -0.8, triggered.bwt > -0.2
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        passes: int = 50,
        threshold: float = 0.2,
        patience: int = 20,
        replay_size: int = 16,
        memory: str = "class-balanced",
        batch_size: int = 32,
        momentum: float = 0.0,
        memory_size: int = defaults.MEMORY_SIZE,
        regulariser: Part | None = None,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        optimizer: OptimizerChoice = defaults.OPTIMIZER,
        learning_rate: float = defaults.LEARNING_RATE,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        if str(optimizer).lower() != "sgd" and not momentum:
            momentum = defaults.MOMENTUM  # which counts as not given
        super().__init__(**inherited(Replay, locals()))
        self.passes = whole_number("passes", passes, 1)
        self.threshold = real_number("threshold", threshold, 0, 1)
        self.patience = whole_number("patience", patience, 0)
        self._base_rate = self.network.learning_rate
        self._held: list[tuple[Tensor, Tensor]] = []
        self._rows = self._mistakes = 0
        self.error = 0.0

    def update(self, x: Tensor, y: Tensor) -> None:
        mistakes = int((self.logits(x).argmax(1) != y).sum())
        self._rows, self._mistakes = self._rows + len(y), self._mistakes + mistakes
        self.error += _SMOOTHING * (mistakes / len(y) - self.error)
        self._held.append((x.clone(), y.clone()))
        limit = min(self.threshold, _control_limit(self._mistakes / self._rows, self._rows))
        if self.error > limit or len(self._held) > self.patience:
            self._burst(*(torch.cat(parts) for parts in zip(*self._held, strict=True)))
            self._held = []

    def _burst(self, x: Tensor, y: Tensor) -> None:
        rate = self._base_rate * min(100, 5 * math.exp(3 * self.error))
        size = self.replay_size
        halves = list(zip(torch.split(x, size), torch.split(y, size), strict=True))
        for done in range(math.ceil(2 * self.passes * math.log2(1 + self.error))):
            self.network.learning_rate = rate / math.sqrt(1 + done)
            for half in halves:
                self.step(self.network.gradient(*self.joined(*half)))
        self.memory.offer(x, y)


def _control_limit(p: float, rows: int) -> float:
    """ECDD's, for a mean run of 100 between false alarms (Ross et al., 2012)."""
    width = 2.76 - 6.23 * p + 18.12 * p**3 - 312.45 * p**5 + 1002.18 * p**7
    settled = _SMOOTHING / (2 - _SMOOTHING) * (1 - (1 - _SMOOTHING) ** (2 * rows))
    return p + width * p * (1 - p) * math.sqrt(settled)
