"""What the neural strategies have in common."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from capymoa.base import BatchClassifier
from capymoa.core import Instance
from capymoa.stream import Schema
from torch import Tensor, nn

from scl_moa.data.preprocessing import Preprocessor
from scl_moa.errors import InputError, whole_number
from scl_moa.jvm.schemas import layout_of, schema_for
from scl_moa.learners.base import Learner, check_schema
from scl_moa.learners.neural import assembly

_BATCH_SIZE = 10


class Strategy(Learner, BatchClassifier):
    """Trains a network on batches of `batch_size` rows, however the rows are handed to it.

    :param model: An `nn.Module` that gives one logit per class, or a function from the schema to
        one. The learner trains a copy, `learner.module`. By default, the built-in MLP.
    :param hidden: The width of the built-in MLP's hidden layer, or a list of widths.
    :param optimizer: The name of one of `torch.optim`, a function from the parameters to an
        optimiser, or an optimiser made for `model`.
    :param learning_rate: For an optimiser given by name.
    :param momentum: For "sgd".
    :param batch_size: Rows per step. Rows wait until there are as many, or a segment ends. By
        default, the run's; or else 1 on a user's data, and 10 elsewhere.
    :param preprocess: Whether to encode, impute and standardise the features. By default, it is
        on, except for the built-in scenarios, image files, `series` and `from_segments`.
    :param device: Where the network and any memory are kept.
    """

    needs_preprocessing = False  # the network does its own

    def __init__(
        self,
        schema: Schema,
        *,
        model: assembly.Model = None,
        hidden: int | Sequence[int] = assembly.HIDDEN,
        optimizer: assembly.OptimizerChoice = "sgd",
        learning_rate: float = assembly.LEARNING_RATE,
        momentum: float = assembly.MOMENTUM,
        batch_size: int | None = None,
        preprocess: bool | None = None,
        device: str | torch.device = "cpu",
        random_seed: int = 1,
    ) -> None:
        check_schema(schema)
        super().__init__(schema, whole_number("random_seed", random_seed, 0))
        layout = layout_of(schema)
        size = (layout.batch_size or _BATCH_SIZE) if batch_size is None else batch_size
        self.batch_size = whole_number("batch_size", size, 1)
        self.device = assembly.usable_device(device)
        if preprocess not in (None, True, False):
            raise InputError(f"preprocess must be True, False or None; got {preprocess!r}.")
        wanted = layout.preprocess if preprocess is None else preprocess
        preprocessor = Preprocessor(layout) if wanted else None
        given = schema_for(preprocessor.output(layout), "encoded") if preprocessor else schema
        self.network = assembly.assemble(
            given, model, hidden, optimizer, learning_rate, momentum, self.device, self.random_seed
        )
        self.network.preprocessor = preprocessor
        # Raw rows keep their precision: a timestamp's changes would be lost in a float32.
        self.x_dtype = torch.float64 if preprocessor else self.network.parameters.dtype
        self.steps = 0
        self._features, self._classes = schema.get_num_attributes(), schema.get_num_classes()
        self._waiting: tuple[Tensor, Tensor] | None = None

    @property
    def module(self) -> nn.Module:
        """The network that is being trained."""
        return self.network.module

    @abstractmethod
    def update(self, x: Tensor, y: Tensor) -> None:
        """Learn from one batch."""

    def batch_train(self, x: Tensor, y: Tensor) -> None:
        x, y = self._inputs(x), y.to(self.device, torch.int64)
        labels = y.tolist()
        if y.shape != x.shape[:1] or max(labels, default=0) >= self._classes:
            raise InputError(
                f"y must hold one class index below {self._classes} for each of the {len(x)} rows; "
                f"got {y}."
            )
        if min(labels, default=0) < 0:  # CapyMOA's mark of a row without a label
            x, y = x[y >= 0], y[y >= 0]
        if self._waiting is not None:
            x, y = torch.cat((self._waiting[0], x)), torch.cat((self._waiting[1], y))
            self._waiting = None
        size, rows = self.batch_size, y.shape[0]
        while rows > size:
            self._step(x[:size], y[:size])
            x, y, rows = x[size:], y[size:], rows - size
        if rows == size:
            self._step(x, y)
        elif rows:
            self._waiting = x.clone(), y.clone()

    def on_batch_end(self) -> None:
        """Learn from the rows that are waiting, however few."""
        if self._waiting is not None:
            waiting, self._waiting = self._waiting, None
            self._step(*waiting)

    def on_segment_end(self) -> None:
        self.on_batch_end()

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        self.network.grow(layout, self._classes)
        self._classes = len(layout.classes)

    def _step(self, x: Tensor, y: Tensor) -> None:
        if self.network.preprocessor:
            self.network.preprocessor.learn(x.cpu().numpy())
        self.update(x, y)
        self.steps += 1

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        return self.network.logits(self._inputs(x)).softmax(1)

    def predict_proba(self, instance: Instance) -> np.ndarray | None:
        vote = self.batch_predict_proba(torch.from_numpy(instance.x).unsqueeze(0))[0]
        return vote.cpu().double().numpy() if vote.isfinite().all() else None

    def _inputs(self, x: Tensor) -> Tensor:
        if x.requires_grad or x.ndim != 2 or x.dtype != self.x_dtype or x.device != self.device:
            x = x.detach().flatten(1).to(self.device, self.x_dtype)
        if x.shape[1] != self._features:
            raise InputError(f"x must have {self._features} features; got {x.shape[1]}.")
        return x
