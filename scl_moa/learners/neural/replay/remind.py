"""Replay of compressed features."""

from collections.abc import Sequence

import torch
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.core.epochs import shuffled_batches
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.memory import LatestMemory, Memory
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.learners.neural.replay.quantiser import ProductQuantiser
from scl_moa.validation import whole_number

_EPOCHS, _FIT_BATCH_SIZE = 5, 32


class REMIND(Strategy):
    """Freezes the network's lower layers, and replays their outputs from a few bytes each.

    After Hayes, Kafle, Shrestha, Acharya and Kanan (2020). Their initial set is here the stream's
    first rows, which are learned as they come and then five times over. It takes one step per
    batch, not per row, at a constant rate, without crops or mixup. Its memory favours recent rows
    within a class, so it keeps old classes but not a class's old ground.

    :param model: An `nn.Sequential`, or a function from the schema to one.
    :param frozen_layers: How many of its first entries form the lower part.
    :param initial_rows: The rows after which that part and the quantiser are frozen.
    :param pieces: Bytes per stored vector.
    :param centroids: Choices for each piece, up to 256.
    :param memory_size: The most codes that are kept.
    :param replay_size: Codes added to each batch.

    See `Strategy` for the other parameters.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> naive = scl.evaluate("Naive", scenario)
    >>> remind = scl.evaluate("REMIND(initial_rows=500, centroids=16)", scenario)
    >>> naive.bwt < -0.8, remind.bwt > -0.2
    (True, True)
    """

    _makes_networks = True

    def __init__(
        self,
        schema: Schema,
        *,
        frozen_layers: int = 2,
        initial_rows: int = 1000,
        pieces: int = 32,
        centroids: int = 256,
        memory_size: int = 2000,
        replay_size: int = 50,
        hidden: int | Sequence[int] | None = None,
        optimizer: OptimizerChoice = "adam",
        model: ModuleChoice = None,
        learning_rate: float = defaults.LEARNING_RATE,
        momentum: float = defaults.MOMENTUM,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        if hidden is None:
            hidden = (64, 128) if model is None else defaults.HIDDEN
        super().__init__(**inherited(Strategy, locals()))
        self.frozen_layers = whole_number("frozen_layers", frozen_layers, 1)
        layers = self.module if isinstance(self.module, nn.Sequential) else nn.Sequential()
        lower, upper = layers[:frozen_layers].parameters(), layers[frozen_layers:].parameters()
        if not (list(lower) and any(part.requires_grad for part in upper)):
            raise InputError(
                f"REMIND needs an nn.Sequential with weights in its first {frozen_layers} layers, "
                "and others to train after them. Change model, hidden or frozen_layers."
            )
        if isinstance(optimizer, torch.optim.Optimizer):
            raise InputError("REMIND makes a second optimiser. Give a name, or a function for one.")
        self._initial = Memory(whole_number("initial_rows", initial_rows, 1), self.random_seed)
        self.pieces = whole_number("pieces", pieces, 1)
        self.centroids = whole_number("centroids", centroids, 2, 256)
        self.memory = LatestMemory(memory_size, self.random_seed)
        self.replay_size = whole_number("replay_size", replay_size, 1)
        self.quantiser: ProductQuantiser | None = None

    def update(self, x: Tensor, y: Tensor) -> None:
        if self.quantiser is None:
            self.step(self.network.gradient(x, y))
            self._initial.offer(x, y)
            if len(self._initial) == self._initial.capacity:
                self._freeze(*self._initial.rows())
            return
        codes = all_codes = self.quantiser.encode(self.lower.logits(x))
        all_y = y
        if len(self.memory):
            old_codes, old_y = self.memory.sample(self.replay_size)
            all_codes, all_y = torch.cat((codes, old_codes)), torch.cat((y, old_y))
        self.step(self.network.gradient(self._decoded(self.quantiser, all_codes), all_y))
        self.memory.offer(codes, y)

    def _freeze(self, x: Tensor, y: Tensor) -> None:
        """From here on, `network` is the upper part alone."""
        for batch in shuffled_batches(x, y, _EPOCHS, _FIT_BATCH_SIZE, self.random_seed):
            self.step(self.network.gradient(*batch))
        self.lower, upper = self.network.split(self.frozen_layers)
        features = self.lower.logits(x)
        self.network = self._new_network(
            None, model=upper, hidden=defaults.HIDDEN, shape=features.shape[1:]
        )
        self.quantiser = ProductQuantiser(features, self.pieces, self.centroids, self.random_seed)
        self.memory.offer(self.quantiser.encode(features), y)
        del self._initial, self._blueprint

    def _decoded(self, quantiser: ProductQuantiser, codes: Tensor) -> Tensor:
        return quantiser.decode(codes).flatten(1).to(self.network.parameters.dtype)

    def logits(self, x: Tensor) -> Tensor:
        if self.quantiser is not None:
            x = self._decoded(self.quantiser, self.quantiser.encode(self.lower.logits(x)))
        return self.network.logits(x)
