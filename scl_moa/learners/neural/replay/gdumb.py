"""A greedy sampler and a dumb learner."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.memory import GreedyMemory
from scl_moa.learners.neural.replay.refitted import Refitted
from scl_moa.validation import whole_number


class GDumb(Refitted):
    """Keeps the first rows of each class, and trains a network from scratch on those alone.

    After Prabhu, Torr and Dokania (2020), without their CutMix and cosine schedule. Once every
    class has its share the memory stops changing, so it learns new classes and no other drift.

    :param memory_size: The most rows that are kept.
    :param epochs: Passes over the memory in a fit.
    :param fit_batch_size: Rows per step of a fit.
    :param refit_every: The fewest rows between fits, or fewer while the stream is shorter. It
        also refits at a boundary; and only ever if the memory has changed. None leaves just those.

    See `Strategy` for the other parameters.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> naive, gdumb = (scl.evaluate(spec, scenario) for spec in ("Naive", "GDumb(epochs=10)"))
    >>> naive.bwt < -0.8, gdumb.bwt > -0.2
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        memory_size: int = 500,
        epochs: int = 30,
        fit_batch_size: int = 32,
        refit_every: int | None = 200,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        optimizer: OptimizerChoice = "adam",
        learning_rate: float = defaults.LEARNING_RATE,
        momentum: float = defaults.MOMENTUM,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Refitted, locals()))
        self.memory = GreedyMemory(whole_number("memory_size", memory_size, 1), self.random_seed)
        self.refit_every = (
            None if refit_every is None else whole_number("refit_every", refit_every, 1)
        )
        if refit_every is None:
            self.needs_signals = "boundaries"

    def _is_due(self, since: int, before: int) -> bool:
        return self.refit_every is not None and since >= min(self.refit_every, before)
