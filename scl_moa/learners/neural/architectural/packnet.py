"""Packing concepts into one network by pruning."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of
from scl_moa.learners.base import inherited
from scl_moa.learners.by_concept import ByConcept
from scl_moa.learners.neural.core.epochs import shuffled_batches
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.learners.neural.core.network import Regrown
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.validation import real_number, whole_number

_FREE = 0
_EPOCHS, _FIT_BATCH_SIZE = 10, 32


@dataclass
class _Packed:
    """What a concept is answered with, besides the weights of owners up to its number."""

    number: int
    classes: int
    buffers: list[Tensor]
    preprocessor: Preprocessor | None


class PackNet(ByConcept, Strategy):
    """Gives each concept the largest of the weights that were free, and never changes them again.

    After Mallya and Lazebnik (2018), with one head. A stream has no second pass, so it retrains
    on a sample of the segment; and each concept keeps its own running statistics. With ids
    nothing is forgotten, and a concept that returns learns no more. With boundaries alone, the
    latest segment's weights answer. After k concepts, `prune`ᵏ of the weights are left to learn.

    :param prune: The share of a concept's weights that is freed when it ends. At their 0.5,
        one pass is too short for the free weights to outvote the frozen ones.
    :param memory_size: Rows in the sample.

    See `Strategy` for the other parameters.

    The labels swap. Told the concept, it forgets nothing:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=1500)
    >>> naive = scl.evaluate("Naive", scenario, signals="ids")
    >>> packnet = scl.evaluate("PackNet", scenario, signals="ids")
    >>> naive.bwt < -0.8, packnet.bwt == 0
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        prune: float = 0.9,
        memory_size: int = 500,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        optimizer: OptimizerChoice = defaults.OPTIMIZER,
        learning_rate: float = defaults.LEARNING_RATE,
        momentum: float = defaults.MOMENTUM,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Strategy, locals()))
        self.prune = real_number("prune", prune, 0, 1)
        self.memory = Memory(whole_number("memory_size", memory_size, 1), self.random_seed)
        self.owners = torch.full_like(self.network.parameters, _FREE, dtype=torch.int32)
        self._packed: dict[int | None, _Packed] = {}
        self._live: int | None = None
        self._has_packed = False

    def _enter(self, concept: int) -> None:
        if concept not in self._packed and concept != self._live:
            self._pack()
            self._live = concept

    def update(self, x: Tensor, y: Tensor) -> None:
        if self.concept == self._live:
            self._train(x, y, self.owners == _FREE)
            self.memory.offer(x, y)

    def _train(self, x: Tensor, y: Tensor, movable: Tensor) -> None:
        """The update is masked, not the gradient, since momentum and decay move weights too."""
        parameters = self.network.parameters
        before = parameters.clone()
        self.step(self.network.gradient(x, y))
        torch.where(movable, parameters, before, out=parameters)

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if not self._has_packed:  # or else a gradual drift has begun the next concept already
            self._pack()
        self._has_packed = False

    def _pack(self) -> None:
        if not len(self.memory):
            return
        network, kept = self.network, self.owners == _FREE
        for weights, own in zip(*map(network.views, (network.parameters, kept)), strict=True):
            if weights.ndim > 1:  # biases go to the first concept
                places = own.nonzero()[weights[own].abs().argsort(stable=True)]
                freed = tuple(places[: round(self.prune * len(places))].T)
                weights[freed], own[freed] = 0, False
        network.reset_optimizer()
        x, y = self.memory.rows()
        for batch in shuffled_batches(x, y, _EPOCHS, _FIT_BATCH_SIZE, self.random_seed):
            self._train(*batch, kept)
        network.reset_optimizer()
        self.owners[kept] = number = len(self._packed) + 1
        state = copy.deepcopy((list(self.module.buffers()), network.preprocessor))
        self._packed[self._live] = _Packed(number, self._classes, *state)
        self._live, self._has_packed = None, True
        self.memory.clear()

    def _votes_for(self, concept: int | None, x: Tensor) -> Tensor:
        network, packed = self.network, self._packed.get(concept)
        if packed is None:
            return network.logits(x).softmax(1)
        latest, network.preprocessor = network.preprocessor, packed.preprocessor
        try:
            with network.trial():
                network.parameters *= (self.owners != _FREE) & (self.owners <= packed.number)
                for buffer, values in zip(self.module.buffers(), packed.buffers, strict=True):
                    buffer.copy_(values)
                logits = network.logits(x)
                logits[:, packed.classes :] = -torch.inf
                return logits.softmax(1)
        finally:
            network.preprocessor = latest

    def _grow(self, regrown: Regrown) -> None:
        self.owners = regrown(self.owners)
        for packed in self._packed.values():
            if packed.preprocessor:
                packed.preprocessor.grow(layout_of(self.schema))
