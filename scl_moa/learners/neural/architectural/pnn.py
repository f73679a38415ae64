"""Progressive neural networks."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.architectural.progressive import Progressive, frozen_copy
from scl_moa.learners.neural.core.factory import OptimizerChoice
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.validation import several, whole_number


class PNN(Progressive):
    """A new column for each concept, which also reads the frozen layers of the earlier ones.

    After Rusu et al. (2016), with linear lateral connections. With ids, each concept is answered
    by its own column, so nothing is forgotten; one that returns trains its column further. With
    boundaries alone, each segment gets a column and the newest answers. Each column adds to the
    time per row.

    :param hidden: The width of a column's hidden layer, or a list of widths.

    See `Strategy` for the other parameters.

    The labels swap. Told the concept, it forgets nothing:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=1500)
    >>> naive, pnn = (scl.evaluate(spec, scenario, signals="ids") for spec in ("Naive", "PNN"))
    >>> naive.bwt < -0.8, pnn.bwt == 0
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        hidden: int | Sequence[int] = 100,
        optimizer: OptimizerChoice = defaults.OPTIMIZER,
        learning_rate: float = defaults.LEARNING_RATE,
        momentum: float = defaults.MOMENTUM,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        widths = [whole_number("hidden", width, 1, 100_000) for width in several(hidden)]
        if not widths:
            raise InputError("hidden is empty, and a column needs a hidden layer. Give a width.")
        model = partial(Column, widths=widths)
        super().__init__(**inherited(Strategy, locals(), hidden=defaults.HIDDEN))

    def update(self, x: Tensor, y: Tensor) -> None:
        self.step(self.network.gradient(x, y))


class Column(nn.Module):
    """Each layer but the first reads the layer below in every column so far, as one vector."""

    layers: nn.ModuleList

    def __init__(self, schema: Schema, widths: list[int], after: "Column | None" = None) -> None:
        super().__init__()
        # In a plain list, so that they are no parameters of this module.
        self.earlier: list[nn.ModuleList] = []
        if after is not None:
            self.earlier = [*after.earlier, frozen_copy(after.layers[:-1])]
        columns = len(self.earlier) + 1
        sizes = pairwise([*widths, schema.get_num_classes()])
        above = (nn.Linear(columns * inputs, outputs) for inputs, outputs in sizes)
        self.layers = nn.ModuleList([nn.Linear(schema.get_num_attributes(), widths[0]), *above])

    def forward(self, x: Tensor) -> Tensor:
        columns: list[Any] = [*self.earlier, self.layers]
        x = x.flatten(1)
        # Inputs that came after a column was frozen are at the end, and it does not read them.
        below = torch.cat([own[0](x[:, : own[0].in_features]) for own in columns], 1).relu()
        for depth in range(1, len(self.layers) - 1):
            layers = [own[depth] for own in columns]
            below = torch.cat([layer(below[:, : layer.in_features]) for layer in layers], 1).relu()
        logits: Tensor = self.layers[-1](below)
        return logits
