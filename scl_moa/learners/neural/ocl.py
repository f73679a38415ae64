"""The strategies of `capymoa.ocl`, in this loop."""

import inspect
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

import torch
from capymoa.base import BatchClassifier
from capymoa.classifier import Finetune
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.jvm.cloning import clone
from scl_moa.learners.base import inherited
from scl_moa.learners.batched import Batched
from scl_moa.learners.neural.core.mlp import perceptron
from scl_moa.randomness import kept_generators
from scl_moa.validation import check_names, one_of, real_number, whole_number


def _ocl(name: str) -> Any:
    try:
        return import_module(f"capymoa.ocl.{name}")
    except (ImportError, RuntimeError) as error:
        raise InputError(
            f"CapyMOA's strategies need torchvision ({error.__cause__ or error}). Install the "
            "release that matches your torch: pip install torch torchvision."
        ) from None


class OCL(Batched):
    """Runs a strategy of `capymoa.ocl`, such as SI, MAS, RWalk or NCM. It needs torchvision.

    Each segment is a task to the strategy, which is told when one begins and ends. It gets none
    of CapyMOA's test events, since those carry held-out labels.

    :param strategy: Its name, or one that is built already, of which a copy is trained.
    :param settings: Arguments for its constructor. Those that it must have and does not get are
        an MLP, SGD with momentum, `Finetune` on those, and a `lambda_` of 1.
    :param hidden: The width of that MLP's hidden layer.
    :param learning_rate: That of that SGD.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=300)
    >>> naive = scl.evaluate("Naive(learning_rate=0.005)", scenario)
    >>> ncm = scl.evaluate("OCL(strategy='NCM')", scenario)
    >>> naive.bwt < -0.5, ncm.bwt > -0.2
    (True, True)
    """

    needs_preprocessing = True

    def __init__(
        self,
        schema: Schema,
        *,
        strategy: str | BatchClassifier = "SI",
        settings: Mapping[str, Any] | None = None,
        hidden: int = defaults.HIDDEN,
        learning_rate: float = defaults.LEARNING_RATE,
        batch_size: int | None = None,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Batched, locals()))
        if not isinstance(strategy, BatchClassifier):
            width = whole_number("hidden", hidden, 1, 100_000)
            with kept_generators(self.random_seed):
                model = nn.Sequential(
                    nn.Flatten(), *perceptron([self._features, width, self._classes])
                )
                rate = real_number("learning_rate", learning_rate, 0)
                strategy = self._built(strategy, settings or {}, model, rate)
        elif settings:
            raise InputError("This strategy is built already. Give it its settings yourself.")
        self.strategy = clone(strategy)
        parts = (self.strategy, getattr(self.strategy, "learner", None))
        if any(type(p).__name__ == "GDumb" or getattr(p, "_mask_test", False) for p in parts):
            raise InputError(
                f"{self.strategy} acts on test events, which this loop keeps from learners. "
                "Use the built-in GDumb, or leave out mask_test."
            )
        if hasattr(parts[1] or parts[0], "attach_with"):  # a wrapper only hands events on
            self.needs_signals = "boundaries"
        self.device, self.x_dtype = self.strategy.device, self.strategy.x_dtype
        self._shape = self._input_shape()
        self._task = self._batches = 0
        self._in_task = False

    def _built(self, name: str, settings: Mapping[str, Any], model: nn.Module, rate: float) -> Any:
        if not isinstance(settings, Mapping):
            raise InputError(f"settings must be a dict of arguments; got {settings!r}.")
        known = {k: v for k, v in vars(_ocl("strategy")).items() if inspect.isclass(v)}
        kind = known[one_of("strategy", name, known)]
        declared = inspect.signature(kind).parameters
        check_names(f"A setting of {kind.__name__}", settings, declared)
        model = settings.get("model", model)
        optimiser = torch.optim.SGD(model.parameters(), rate, defaults.MOMENTUM)
        usual: dict[str, Callable[[], Any]] = {
            "schema": lambda: self.schema,
            "model": lambda: model,
            "optimiser": lambda: optimiser,
            "learner": lambda: Finetune(
                self.schema, model, optimiser, random_seed=self.random_seed
            ),
            "lambda_": lambda: 1.0,
        }
        given = {key: make() for key, make in usual.items() if key in declared} | dict(settings)
        try:
            return kind(**given)
        except (TypeError, ValueError) as error:
            reason = str(error).rstrip(".")
            raise InputError(f"Cannot build {kind.__name__}: {reason}. Mend settings.") from None

    def _input_shape(self) -> tuple[int, ...]:
        """Some of CapyMOA's strategies and users' models take images, and others only flat rows."""
        shape = tuple(self.schema.shape)
        return shape if len(shape) > 1 and not self._takes((self._features,)) else (-1,)

    def _takes(self, shape: tuple[int, ...]) -> bool:
        x = torch.zeros(2, *shape, dtype=self.x_dtype, device=self.device)
        try:
            with kept_generators():
                trial = clone(self.strategy)
                trial.batch_train(x, torch.arange(2, device=self.device))
                trial.batch_predict_proba(x)
        except (AssertionError, RuntimeError, ValueError):
            return False
        return True

    def _step(self, x: Tensor, y: Tensor) -> None:
        self.on_segment_start()
        self.strategy.batch_train(x.reshape(len(x), *self._shape).clone(), y.clone())
        self._batches += 1

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        x = self._inputs(x).reshape(len(x), *self._shape)
        votes: Tensor = self.strategy.batch_predict_proba(x).detach()
        return votes

    def on_segment_start(self) -> None:
        if not self._in_task:
            self._in_task = True
            self._send("TrainTaskBegin")

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if self._in_task:
            self._send("TrainTaskEnd")
            self._in_task, self._task = False, self._task + 1

    def _send(self, event: str) -> None:
        if hasattr(self.strategy, "attach_with"):
            dispatcher = _ocl("events").Dispatcher()
            self.strategy.attach_with(dispatcher)
            dispatcher.notify(getattr(_ocl("evaluation.events"), event)(self._task, self._batches))

    def __str__(self) -> str:
        return f"OCL({type(self.strategy).__name__})" if hasattr(self, "strategy") else "OCL"
