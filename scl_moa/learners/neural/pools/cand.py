"""Continuously adaptive neural networks for data streams."""

from collections.abc import Sequence
from itertools import product

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.pools.base import NetworkPool, choices
from scl_moa.validation import real_number, whole_number

_WARM_UP_ROWS = 100


class CAND(NetworkPool):
    """A pool of MLPs with different settings, of which the lately best one predicts.

    After Gunasekara, Gomes, Pfahringer and Bifet (2022), on PyTorch. It adapts, and does nothing
    against forgetting. They take one row at a time, as `batch_size=1` does.

    :param widths: The pool has a network for each width, optimiser and learning rate.
    :param optimizers: Names from `torch.optim`. SGD has no momentum here.
    :param trained: After the first 100 rows, this many train on a batch: half of them the best,
        and the others in turn.
    :param skip_below: A network takes no step on a batch whose loss is at most this.
    :param delta: ADWIN's confidence. Lower makes it slower to signal.

    See `Strategy` for the other parameters.

    Given one learning rate that is too low and one that works, it answers with the better:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.schedule([scl.scenarios.mnist_features().only(3, 8)], rows=1000)
    >>> slow = scl.evaluate("CAND(widths=32, learning_rates=1e-6)", scenario)
    >>> both = scl.evaluate("CAND(widths=32, learning_rates=(1e-6, 0.005))", scenario)
    >>> slow.k_avg < 0.3, both.k_avg > 0.6
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        widths: Sequence[int] = (256, 512, 1024),
        optimizers: Sequence[str] = ("sgd", "adam"),
        learning_rates: Sequence[float] = (0.5, 0.05, 0.005, 0.0005, 0.00005),
        trained: int = 10,
        skip_below: float = 0.3,
        delta: float = defaults.DELTA,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(NetworkPool, locals()))
        self.trained = whole_number("trained", trained, 1)
        self.skip_below = real_number("skip_below", skip_below, 0)
        grid = product(
            choices("widths", widths),
            choices("optimizers", optimizers),
            choices("learning_rates", learning_rates),
        )
        settings = [
            {"hidden": width, "optimizer": name, "learning_rate": rate}
            | ({"momentum": 0} if str(name).lower() == "sgd" else {})
            for width, name, rate in grid
        ]
        self._add_members(settings)
        self._rows = self._turn = 0

    def update(self, x: Tensor, y: Tensor) -> None:
        self._watch(x, y)
        chosen = self.members
        if self._rows >= _WARM_UP_ROWS and self.trained < len(chosen):
            ranked = sorted(chosen, key=lambda member: member.estimate)
            best, turns = ranked[: self.trained - self.trained // 2], self.trained // 2
            others = [member for member in chosen if member not in best]
            chosen = best + [others[(self._turn + i) % len(others)] for i in range(turns)]
            self._turn += turns
        for member in chosen:
            if member.loss > self.skip_below:
                member.train(x, y)
        self._rows += len(y)
