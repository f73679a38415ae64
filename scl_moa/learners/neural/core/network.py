"""A network as strategies see it: one flat vector of parameters, and flat gradients."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

import torch
from torch import Tensor, nn

from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError
from scl_moa.learners.neural.core import copying, graph, growth, modes
from scl_moa.learners.neural.core.generator import HeldGenerator, LocalGenerator
from scl_moa.learners.neural.core.losses import row_losses
from scl_moa.learners.neural.core.optimizers import Flat, FlatSGD
from scl_moa.learners.neural.core.target_scaler import TargetScaler
from scl_moa.persistence.upgrades import Versioned, stamped

LossGradient = Callable[[Tensor], Tensor]
"""From the logits to a loss's derivative by each of them. It leaves the logits as they are."""

Regrown = Callable[[Tensor], Tensor]
"""From a flat vector for the network before it grew to one for it now, with zeros between."""


class DirectCallError(InputError):
    pass


class Network(Versioned):
    """Any module, through autograd. Its trainable parameters become views of one vector."""

    preprocessor: Preprocessor | None = None
    """Applied at every call, so rows from a memory are scaled as the latest ones are."""

    target: TargetScaler | None = None
    """For regression."""

    takes_ids: bool = False
    """Whether the module is given whole numbers, such as token ids."""

    _in_loss = False

    def __init__(
        self,
        module: nn.Module,
        optimizer: Flat | torch.optim.Optimizer,
        shape: Sequence[int],
        generator: LocalGenerator,
        kept_in_eval: Sequence[str] = (),
    ) -> None:
        self._kept_in_eval = list(kept_in_eval)
        self.module = module
        self.optimizer = optimizer
        self._shape = tuple(shape)
        self._generator: Any = generator
        self._flatten()

    def _flatten(self) -> None:
        self._parts = [part for part in self.module.parameters() if part.requires_grad]
        size = sum(part.numel() for part in self._parts)
        self.parameters = self._parts[0].new_empty(size)
        self._views = self.views(self.parameters)
        self._addresses = [view.data_ptr() for view in self._views]
        self._gather()
        self._unused: list[int] = []
        self._calling = False
        self._gradient = torch.zeros_like(self.parameters)
        self._gradient_parts = self.views(self._gradient)
        self._has_buffers = any(True for _ in self.module.buffers())

    def _gather(self, keep: bool = True) -> None:
        """A layer that assigns `weight.data`, as a constraint does, has left the vector."""
        if self._is_scattered():
            for part, view in zip(self._parts, self._views, strict=True):
                if part.data_ptr() != view.data_ptr():
                    part.data = view.copy_(part.detach()) if keep else view

    def _is_scattered(self) -> bool:
        return [*map(Tensor.data_ptr, self._parts)] != self._addresses

    def views(self, flat: Tensor) -> list[Tensor]:
        """A flat vector, in the shapes of the module's trainable parameters."""
        return self._cut(flat, [part.shape for part in self._parts])

    def _cut(self, flat: Tensor, shapes: Sequence[torch.Size]) -> list[Tensor]:
        pieces = flat.split_with_sizes([shape.numel() for shape in shapes])
        return [piece.view(shape) for piece, shape in zip(pieces, shapes, strict=True)]

    def _forward(self, x: Tensor, training: bool) -> Tensor:
        if self.preprocessor:
            x = torch.from_numpy(self.preprocessor.transform(x.cpu().numpy())).to(self.parameters)
        elif self.takes_ids:
            x = _as_ids(x)
        self._set_mode(training)
        self._gather()
        x = x if len(self._shape) == 1 else x.reshape(-1, *self._shape)
        self._calling = True
        try:
            if training and x.shape[0] == 1:
                with modes.single_row(self.module):
                    logits: Tensor = self.module(x)
            else:
                logits = self.module(x)
        finally:
            self._calling = False
        return logits

    def _set_mode(self, training: bool) -> None:
        if self.module.training != training:
            modes.set_mode(self.module, training, self._kept_in_eval)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Around a user's `update` or `loss`, which may call the module itself."""

        def before(module: nn.Module, _: object) -> None:
            if module is self.module and not self._calling:
                if self.preprocessor:
                    raise DirectCallError(
                        "The strategy calls the module itself, on rows that are not preprocessed. "
                        "Override loss(x, y) and call self.network(x) there; or use "
                        "self.network.gradient, or build the learner with preprocess=False."
                    )
                self._set_mode(torch.is_grad_enabled())

        # Not on the module, whose copies would keep it.
        with nn.modules.module.register_module_forward_pre_hook(before):
            yield

    def __call__(self, x: Tensor) -> Tensor:
        """The logits: with their graph within this network's loss, and else as in prediction."""
        if self._in_loss and torch.is_grad_enabled():
            return self._forward(x, training=True)
        return self.logits(x)

    def with_features(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and from the same pass the inputs of the last layer that has weights."""
        with graph.layer_inputs(self.module) as inputs:
            logits = self(x)
        if len(inputs[-1]) != len(x):
            raise InputError(
                f"The model's last layer gets a tensor of shape {tuple(inputs[-1].shape)} for "
                f"{len(x)} rows, so it has no features. End it with a layer on one vector per row."
            )
        return logits, inputs[-1].flatten(1)

    def gradient_of(self, loss: Callable[[Tensor, Tensor], Tensor], x: Tensor, y: Tensor) -> Tensor:
        """The gradient of `loss(x, y)`, which calls this network. The next call writes over it."""
        self._in_loss = True
        try:
            with torch.set_grad_enabled(True), self._generator:
                value = loss(x, y)
                graph.check_loss(value, self._parts)
                self._differentiate(value, None)
        finally:
            self._in_loss = False
        return self._checked(value.item() + self._gradient.sum().item(), x)

    def logits(self, x: Tensor) -> Tensor:
        # What a module draws while it predicts is not kept, so predicting changes nothing.
        with torch.set_grad_enabled(False), self._generator.copy():
            logits = self._forward(x, training=False)
        self._gather(keep=False)
        return logits

    def _softmax(self, logits: Tensor) -> Tensor:
        return logits.softmax(1)

    def gradient(self, x: Tensor, y: Tensor, *, training: bool = True) -> Tensor:
        """The gradient of the mean cross-entropy; for regression, of half the mean squared error.

        The next call writes over it.

        :param training: False takes the cross-entropy as in prediction, without dropout.
        """
        if self.target:
            wanted = self.target.outputs(y).to(self.parameters)
            return self.backward(x, lambda outputs: (outputs - wanted) / len(wanted))
        return self._cross_entropy_gradient(x, y, training)

    def _cross_entropy_gradient(self, x: Tensor, y: Tensor, training: bool) -> Tensor:
        with torch.set_grad_enabled(True), self._generator:
            loss = nn.functional.cross_entropy(self._forward(x, training), y)
            self._differentiate(loss, None)
        return self._checked(loss.item(), x)

    def backward(self, x: Tensor, slope: LossGradient) -> Tensor:
        """The gradient of any loss of the logits. The next call writes over it."""
        with torch.set_grad_enabled(True), self._generator:
            logits = self._forward(x, training=True)
            error = slope(logits.detach())
            self._differentiate(logits, error)
        return self._checked(error.sum().item() + logits.sum().item(), x)

    def _differentiate(self, output: Tensor, slope: Tensor | None) -> None:
        parts = graph.gradients(output, self._parts, slope)
        self._unused = [index for index, part in enumerate(parts) if part is None]
        dense = [
            target.zero_() if part is None else part.to_dense() if part.is_sparse else part
            for part, target in zip(parts, self._gradient_parts, strict=True)
        ]
        torch._foreach_copy_(self._gradient_parts, dense)
        self._gather()

    def losses(self, x: Tensor, y: Tensor) -> Tensor:
        """Each row's cross-entropy, as it would be predicted."""
        return row_losses(self.logits(x), y)

    def _checked(self, witness: float, x: Tensor) -> Tensor:
        if math.isfinite(witness):
            return self._gradient
        if self.preprocessor:
            raise InputError(
                "The loss is no longer finite, though the inputs are standardised. "
                "The learning rate is probably too high: lower it."
            )
        if not x.isfinite().all():
            raise InputError(
                "The network was given missing or infinite inputs, so its loss is not finite. "
                "Fill them in, or build the learner with preprocess=True."
            )
        raise InputError(
            f"The loss is no longer finite; the batch has inputs as large as {x.abs().max():.3g}. "
            "Standardise the inputs, as preprocess=True does, or lower the learning rate."
        )

    def step(self, gradient: Tensor) -> None:
        if isinstance(self.optimizer, Flat):
            self.optimizer.step(self.parameters, gradient)
            return
        self._gradient.copy_(gradient)
        for part, part_gradient in zip(self._parts, self._gradient_parts, strict=True):
            part.grad = part_gradient
        for index in self._unused:  # which an optimiser then leaves alone, weight decay and all
            if not self._gradient_parts[index].any():
                self._parts[index].grad = None
        with self._generator:
            self.optimizer.step()
        self._gather()

    @property
    def learning_rate(self) -> float:
        """Where an optimiser has several, the first. Setting it scales them all."""
        if isinstance(self.optimizer, Flat):
            return self.optimizer.learning_rate
        return float(self.optimizer.param_groups[0]["lr"])

    @learning_rate.setter
    def learning_rate(self, rate: float) -> None:
        if isinstance(self.optimizer, Flat):
            self.optimizer.learning_rate = rate
            return
        old = self.learning_rate
        for group in self.optimizer.param_groups:
            group["lr"] = rate * (group["lr"] / old if old else 1)

    def reset_optimizer(self) -> None:
        if isinstance(self.optimizer, Flat):
            self.optimizer.reset()
        else:
            self.optimizer.state.clear()

    def trial(self) -> AbstractContextManager[None]:
        """Afterwards the parameters, running statistics and generator are as they were."""
        return self._restoring(self.parameters)

    @contextmanager
    def _restoring(self, *others: Tensor) -> Iterator[None]:
        """The running statistics, the generator and these."""
        state = [*others, *(self.module.buffers() if self._has_buffers else ())]
        kept, generator = [part.clone() for part in state], self._generator.copy()
        try:
            yield
        finally:
            self._generator = generator
            for part, values in zip(state, kept, strict=True):
                part.copy_(values)

    @contextmanager
    def _generator_held(self) -> Iterator[None]:
        """Saves swapping it for each call. Only on the CPU, and if nothing else draws meanwhile."""
        with (own := self._generator):
            self._generator = HeldGenerator()
            try:
                yield
            finally:
                self._generator = own

    def frozen(self) -> Self:
        """A copy that nothing learned later changes, not even the scale of its inputs."""
        twin = copy.deepcopy(self)
        twin.reset_optimizer()
        return twin

    def split(self, layers: int) -> tuple["Network", nn.Module]:
        """Copies of an `nn.Sequential`'s first layers, as a network that gives their outputs as
        its `logits`, and of the rest."""
        self._set_mode(True)  # in which the rest shows what is kept in eval mode
        module, preprocessor = copying.copied(self.module, self.preprocessor)
        assert isinstance(module, nn.Sequential)
        lower = Network(
            module[:layers].requires_grad_(), FlatSGD(0, 0), self._shape, self._generator
        )
        lower.preprocessor, lower.takes_ids = preprocessor, self.takes_ids
        return lower, module[layers:]

    def grow(self, layout: Layout, old_classes: int) -> Regrown:
        """Make room for the layout's new classes and nominal values."""
        old_inputs = math.prod(self._shape)
        if self.preprocessor:
            self.preprocessor.grow(layout)
            if self.preprocessor.width > old_inputs:
                self._shape = (self.preprocessor.width,)
        old_shapes = [part.shape for part in self._parts]
        inputs, classes = (old_inputs, math.prod(self._shape)), (old_classes, layout.outputs)
        growth.grow_module(self.module, inputs, classes)
        self._flatten()

        def regrown(old: Tensor) -> Tensor:
            new = old.new_zeros(len(self.parameters))
            for view, kept in zip(self.views(new), self._cut(old, old_shapes), strict=True):
                view.copy_(growth.padded(kept, view.shape))
            return new

        if isinstance(self.optimizer, Flat):
            self.optimizer.grow(regrown)
        else:
            for part, old in zip(self._parts, old_shapes, strict=True):
                growth.grow_state(self.optimizer, part, old)
        return regrown

    def __getstate__(self) -> dict[str, Any]:
        # Copied, since a pickle would hold the whole vector once for each view of it.
        kept = [
            "module",
            "optimizer",
            "target",
            "takes_ids",
            "_shape",
            "_generator",
            "_kept_in_eval",
        ]
        state = copy.deepcopy({name: getattr(self, name) for name in kept})
        shared = {"preprocessor": self.preprocessor}  # with other networks, perhaps
        return stamped(state | shared | {"hooks": copying.gradient_hooks(self.module)})

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        copying.add_gradient_hooks(self.module, vars(self).pop("hooks", []))
        self._flatten()


def _as_ids(x: Tensor) -> Tensor:
    ids = x.long()
    if (wrong := x[ids != x]).numel():
        raise InputError(
            f"The model takes whole numbers, such as token ids, and a row has {wrong[0]:g}. Fill "
            "short rows with the id for padding, and add no noise to them."
        )
    return ids
