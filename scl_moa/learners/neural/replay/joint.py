"""Offline training on all rows so far."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.learners.neural.replay.refitted import Refitted


class Joint(Refitted):
    """Keeps every row, and trains from scratch on all of them: what not forgetting would give.

    The usual upper bound under virtual drift (van de Ven, Tuytelaars and Tolias, 2022), and none
    under real drift, where the rows contradict each other. It is fitted at each boundary, so that
    checkpoints find it up to date, and whenever the rows have doubled. Between fits it learns
    nothing, so its prequential scores are no bound. Its memory follows the length of the stream.

    :param epochs: Passes over the rows in a fit.
    :param fit_batch_size: Rows per step of a fit.

    See `Strategy` for the other parameters.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000, signals="boundaries")
    >>> naive, joint = (scl.evaluate(spec, scenario) for spec in ("Naive", "Joint"))
    >>> naive.bwt < -0.8, joint.bwt > -0.2
    (True, True)
    """

    needs_signals = "boundaries"

    def __init__(
        self,
        schema: Schema,
        *,
        epochs: int = 5,
        fit_batch_size: int = 64,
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
        self.memory = Memory(2**31 - 1, self.random_seed)

    def _is_due(self, since: int, before: int) -> bool:
        return since >= before
