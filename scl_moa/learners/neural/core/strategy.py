"""What the neural strategies have in common."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Protocol

import torch
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa import defaults
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of, schema_for
from scl_moa.epochs import current_epoch
from scl_moa.errors import InputError, ScoreWarning
from scl_moa.learners.batched import Batched
from scl_moa.learners.neural.core import factory
from scl_moa.learners.neural.core.blocks import Blocks
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.network import Network, Regrown
from scl_moa.learners.neural.core.scheduling import SchedulerChoice, Scheduling
from scl_moa.learners.neural.core.target_scaler import TargetScaler
from scl_moa.validation import usable_device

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


class _Previous:
    """A property that gives way to a subclass's own attribute of the same name."""

    def __get__(self, strategy: "Strategy | None", _: type) -> Network | None:
        if strategy and strategy.network._in_loss and not strategy._keeps_previous():
            raise InputError(
                "self.previous is the network at the latest boundary. Set the class attribute "
                "needs_signals = 'boundaries', so that the strategy is told of them."
            )
        return strategy._at_boundary if strategy else None


class _Epoch:
    """Likewise."""

    def __get__(self, strategy: "Strategy | None", _: type) -> int:
        return current_epoch()


def _is_ours(code: object) -> bool:
    return code.__module__.startswith("scl_moa.")


class Strategy(Batched):
    """Trains a network on batches of `batch_size` rows. A subclass writes `loss`, or `update`.

    :param model: An `nn.Module` that gives one logit per class, or a function from the schema to
        one. The learner trains a copy, `learner.module`. By default, the built-in MLP. Layers that
        you have put in eval mode stay so; if the whole module is in it, only the frozen ones do.
        One that starts with an `nn.Embedding` gets the rows as whole numbers, such as token ids.
    :param hidden: The width of the built-in MLP's hidden layer, or a list of widths.
    :param optimizer: The name of one of `torch.optim`, a function from the parameters to an
        optimiser, or an optimiser made for `model`.
    :param learning_rate: For an optimiser given by name.
    :param momentum: For "sgd".
    :param scheduler: A function from an optimiser to one of `torch.optim.lr_scheduler`. It starts
        anew at each boundary that the learner is told of.
    :param scheduler_every: Whether that steps after each "epoch" of the run, or each "batch".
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

    previous = _Previous()
    """For `loss`: a frozen copy of the network at the latest boundary, or None before the first."""

    epoch = _Epoch()
    """For `loss` and `update`: the earlier passes over these rows, in a run with epochs."""

    _at_boundary: Network | None = None
    _scheduling: Scheduling | None = None
    _calls_loss: ClassVar[bool] = True  # said by each class whose own `update` does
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
        scheduler: SchedulerChoice = None,
        scheduler_every: str = defaults.SCHEDULER_EVERY,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(schema, batch_size=batch_size, random_seed=random_seed)
        layout = layout_of(schema)
        self.device = usable_device(device)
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
        if wanted and self.network.takes_ids:
            if preprocess:
                raise InputError("The model takes ids, which preprocess=True would standardise.")
            wanted, self._networks_made = False, 0
            self.network = self._new_network(None)
        if not self._makes_networks:
            del self._blueprint  # which may hold a second copy of a large module
        # Raw rows keep their precision: a timestamp's changes would be lost in a float32.
        raw = wanted or self.network.takes_ids
        self.x_dtype = factory.widest_float(self.device) if raw else self.network.parameters.dtype
        if layout.is_regression:
            self.network.target = TargetScaler(wanted)
            self.y_dtype = factory.widest_float(self.device)
        self.steps = 0
        if scheduler is not None:
            self._scheduling = Scheduling(scheduler, scheduler_every, self.network.learning_rate)
        elif scheduler_every != defaults.SCHEDULER_EVERY:
            raise InputError("scheduler_every says when a scheduler steps. Give scheduler too.")
        if self._has_own_loss() and self._ignores_loss():
            warnings.warn(
                f"{self} has a loss, but inherits an update that does not call it. Subclass "
                "Strategy, Replay, Naive or ER instead.",
                ScoreWarning,
                stacklevel=2,
            )

    @property
    def module(self) -> nn.Module:
        """The network that is being trained."""
        return self.network.module

    @property
    def _needs_epochs(self) -> bool:
        return self._scheduling is not None and self._scheduling.by_epoch

    @property
    def _preprocesses(self) -> bool:
        return self.network.preprocessor is not None

    def loss(self, x: Tensor, y: Tensor) -> Tensor:
        """What a step on this batch minimises, computed from `self.network(x)`.

        By default the mean cross-entropy, or for a numeric target half the mean squared error.
        """
        outputs = self.network(x)
        if self.network.target:
            return nn.functional.mse_loss(outputs, self.network.target.outputs(y).to(outputs)) / 2
        return nn.functional.cross_entropy(outputs, y)

    def update(self, x: Tensor, y: Tensor) -> None:
        """Learn from one batch: by default, one step on `loss`."""
        if not self._has_own_loss():
            raise InputError(f"{self} must override loss(x, y), or update(x, y).")
        self.step(self._loss_gradient(x, y))

    def _loss_gradient(self, x: Tensor, y: Tensor) -> Tensor:
        if self._has_own_loss():
            return self.network.gradient_of(self.loss, x, y)
        return self.network.gradient(x, y)  # the same, and compiled where it can be

    def _has_own_loss(self) -> bool:
        return type(self).loss is not Strategy.loss

    def _ignores_loss(self) -> bool:
        updating = next(kind for kind in type(self).__mro__ if "update" in vars(kind))
        return _is_ours(updating) and "_calls_loss" not in vars(updating)

    def _is_plain(self) -> bool:
        """Whether `update` does only what `tracing` can follow. Each class says it anew."""
        return False

    def _take_blocks(self) -> Blocks | None:
        """For the bridge, to give it many batches at once."""
        return Blocks(self) if _is_ours(type(self)) else None

    def _keeps_previous(self) -> bool:
        return self._has_own_loss() and self.needs_signals != "none"

    def step(self, gradient: Tensor) -> None:
        """One step of the optimiser, with the penalty of any regulariser."""
        if self.regulariser:
            gradient = self.regulariser.penalised(self.network, gradient)
        self.network.step(gradient)

    def logits(self, x: Tensor) -> Tensor:
        """What predictions are made from."""
        return self.network.logits(x)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        return self.network._softmax(self.logits(self._inputs(x)))

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if self.regulariser:
            self.regulariser.consolidate(self.network)
        if self._keeps_previous() and self.steps:
            self._at_boundary = self.network.frozen()
        if self._scheduling:
            self._scheduling.restart()

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        regrown = self.network.grow(layout, self._classes)
        for network in [*self._networks(), self._at_boundary]:
            if network and network is not self.network:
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
        epoch = current_epoch()
        if self.network.preprocessor and not epoch:
            self.network.preprocessor.learn(x.cpu().numpy())
        if self.network.target and not epoch:
            self.network.target.learn(y)
        if self._scheduling:
            self._scheduling.prepare(self.network, epoch)
        if self.regulariser:
            self.regulariser.observe(x, y)
        if _is_ours(type(self).update) and _is_ours(type(self).loss):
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
