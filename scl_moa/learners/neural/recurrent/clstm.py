"""The continuous LSTM."""

from functools import partial

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.factory import OptimizerChoice
from scl_moa.learners.neural.core.losses import cross_entropy_gradient
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.learners.neural.recurrent.lstm import WindowedLSTM
from scl_moa.validation import whole_number

_RATE = 0.01


class CLSTM(Strategy):
    """cLSTM: an LSTM trained on the sliding windows of each batch, for labels that lag.

    After Giannini, Ziffer and Della Valle (2023), who also predict a row by the mean over its
    windows. Here the window that ends with the row answers, and reaches back into earlier batches.
    It does nothing against forgetting.

    :param window: The consecutive rows that a prediction reads.
    :param hidden: The LSTM's units.
    :param epochs: Steps on each batch.

    See `Strategy` for the other parameters.

    The label depends on the last five rows, so a window of one is too short:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.series(features=1, rows=1000, held_out=200)
    >>> one = scl.evaluate("CLSTM(hidden=8, window=1)", scenario)
    >>> ten = scl.evaluate("CLSTM(hidden=8)", scenario)
    >>> ten.k_avg > one.k_avg + 0.2
    True
    """

    reads_series = True
    takes_unlabelled = True

    def __init__(
        self,
        schema: Schema,
        *,
        window: int = 10,
        hidden: int = 50,
        epochs: int = 10,
        batch_size: int = 128,
        optimizer: OptimizerChoice = "adam",
        learning_rate: float = _RATE,
        momentum: float = defaults.MOMENTUM,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        self.window = whole_number("window", window, 1, 10_000)
        self.epochs = whole_number("epochs", epochs, 1)
        whole_number("batch_size, which holds the windows,", batch_size, self.window)
        units = whole_number("hidden", hidden, 1, 10_000)
        if not isinstance(optimizer, str) and learning_rate == _RATE:
            learning_rate = defaults.LEARNING_RATE  # which counts as not given
        model = partial(WindowedLSTM, hidden=units, window=self.window)
        super().__init__(**inherited(Strategy, locals(), hidden=defaults.HIDDEN))
        self._history = torch.empty(0, self._features, dtype=self.x_dtype, device=self.device)

    def update(self, x: Tensor, y: Tensor) -> None:
        self._history = self._latest(self._history, x)
        if not (labelled := y >= 0).any():
            return
        weights, y = (labelled / labelled.sum())[:, None], y.clamp(min=0)
        for _ in range(self.epochs):
            self.step(
                self.network.backward(
                    x, lambda logits: cross_entropy_gradient(logits, y).mul_(weights)
                )
            )

    def on_series_start(self) -> None:
        self.on_batch_end()
        self._history = self._history[:0]

    def on_rows_passed(self, x: Tensor) -> None:
        self.on_batch_end()
        self._history = self._latest(self._history, self._inputs(x))

    def logits(self, x: Tensor) -> Tensor:
        return self._logits_of(self.network, x)

    def _logits_of(self, network: Network, x: Tensor) -> Tensor:
        before = self._latest(self._history, self._waiting[0]) if self._waiting else self._history
        return network.logits(torch.cat((before, x)))[len(before) :]

    def _latest(self, *parts: Tensor) -> Tensor:
        rows = torch.cat(parts)
        return rows[max(0, len(rows) - self.window + 1) :].clone()
