"""What the neural strategies have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Protocol

import torch
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa import defaults
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of, schema_for
from scl_moa.errors import InputError
from scl_moa.learners.batched import Batched
from scl_moa.learners.neural.core import factory
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.network import Network, Regrown
from scl_moa.learners.neural.core.target_scaler import TargetScaler

_SEED_STRIDE = 1_000_003


class Regulariser(Protocol):
    """A penalty on moving away from what was learned before the latest boundary."""

    def observe(self, x: Tensor, y: Tensor) -> None:
        """Takes each batch before it is learned."""

    def penalised(self, network: Network, gradient: Tensor) -> Tensor:
        """The gradient, plus that of the penalty."""

    def consolidate(self, network: Network) -> None:
        """Called at a boundary."""

    def grow(self, regrown: Regrown) -> None: ...


class Strategy(Batched):
    """Trains a network on batches of `batch_size` rows. A subclass writes `update`.

    :param model: An `nn.Module` that gives one logit per class, or a function from the schema to
        one. The learner trains a copy, `learner.module`. By default, the built-in MLP. Layers that
        you have put in eval mode stay so; if the whole module is in it, only the frozen ones do.
    :param hidden: The width of the built-in MLP's hidden layer, or a list of widths.
    :param optimizer: The name of one of `torch.optim`, a function from the parameters to an
        optimiser, or an optimiser made for `model`.
    :param learning_rate: For an optimiser given by name.
    :param momentum: For "sgd".
    :param batch_size: Rows per step. Rows wait until there are as many, or a segment ends. By
        default, the run's; or else 1 on a user's data, and 10 elsewhere.
    :param preprocess: Whether to encode, impute and standardise the features, and any numeric
        target. By default, it is on, except for the MNIST scenarios, image files, `series` and
        `from_segments`.
    :param device: Where the network and any memory are kept. Apple's "mps" has no float64, so
        there raw rows and numeric labels have only seven digits.
    """

    needs_preprocessing = False  # the network does its own
    regulariser: Regulariser | None = None

    _makes_networks: ClassVar[bool] = False

    def __init__(
        self,
        schema: Schema,
        *,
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
        super().__init__(schema, batch_size=batch_size, random_seed=random_seed)
        layout = layout_of(schema)
        self.device = factory.usable_device(device)
        if preprocess not in (None, True, False):
            raise InputError(f"preprocess must be True, False or None; got {preprocess!r}.")
        wanted = layout.preprocess if preprocess is None else preprocess
        self._blueprint = partial(
            factory.build_network,
            model=model,
            hidden=hidden,
            optimizer=optimizer,
            learning_rate=learning_rate,
            momentum=momentum,
            device=self.device,
        )
        self._networks_made = 0
        self.network = self._new_network(Preprocessor(layout) if wanted else None)
        if not self._makes_networks:
            del self._blueprint  # which may hold a second copy of a large module
        # Raw rows keep their precision: a timestamp's changes would be lost in a float32.
        self.x_dtype = (
            factory.widest_float(self.device) if wanted else self.network.parameters.dtype
        )
        if layout.is_regression:
            self.network.target = TargetScaler(wanted)
            self.y_dtype = factory.widest_float(self.device)
        self.steps = 0

    @property
    def module(self) -> nn.Module:
        """The network that is being trained."""
        return self.network.module

    @abstractmethod
    def update(self, x: Tensor, y: Tensor) -> None:
        """Learn from one batch."""

    def step(self, gradient: Tensor) -> None:
        """One step of the optimiser, with the penalty of any regulariser."""
        if self.regulariser:
            gradient = self.regulariser.penalised(self.network, gradient)
        self.network.step(gradient)

    def logits(self, x: Tensor) -> Tensor:
        """What predictions are made from."""
        return self.network.logits(x)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        return self.logits(self._inputs(x)).softmax(1)

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if self.regulariser:
            self.regulariser.consolidate(self.network)

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        regrown = self.network.grow(layout, self._classes)
        for network in self._networks():
            if network is not self.network:
                network.grow(layout, self._classes)
        self._classes = layout.outputs
        self._grow(regrown)

    def _networks(self) -> list[Network]:
        """Any others that it predicts with."""
        return []

    def _grow(self, regrown: Regrown) -> None:
        """Brings what is kept for each parameter or class to the network's new shape."""
        if self.regulariser:
            self.regulariser.grow(regrown)

    def _step(self, x: Tensor, y: Tensor) -> None:
        if self.network.preprocessor:
            self.network.preprocessor.learn(x.cpu().numpy())
        if self.network.target:
            self.network.target.learn(y)
        if self.regulariser:
            self.regulariser.observe(x, y)
        if type(self).update.__module__.startswith("scl_moa."):
            self.update(x, y)
        else:
            with self.network.guarded():
                self.update(x, y)
        self.steps += 1

    def _new_network(self, preprocessor: Preprocessor | None, **changes: Any) -> Network:
        """An untrained one with a seed of its own, made as the first was but for the changes."""
        schema = self.schema
        if preprocessor:
            schema = schema_for(preprocessor.output(layout_of(schema)), "encoded")
        seed = self.random_seed + _SEED_STRIDE * self._networks_made
        network = self._blueprint(schema, seed=seed, **changes)
        network.preprocessor = preprocessor
        self._networks_made += 1
        return network
