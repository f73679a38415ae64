"""A network as strategies see it: one flat vector of parameters, and flat gradients."""

import copy
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from scl_moa.data.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError
from scl_moa.learners.neural import growth
from scl_moa.learners.neural.generator import OwnGenerator
from scl_moa.learners.neural.optimizers import FlatSGD


class Network:
    """Any module, through autograd. Its trainable parameters become views of one vector."""

    preprocessor: Preprocessor | None = None
    """Applied at every call, so rows from a memory are scaled as the latest ones are."""

    def __init__(
        self,
        module: nn.Module,
        optimizer: FlatSGD | torch.optim.Optimizer,
        shape: Sequence[int],
        generator: OwnGenerator,
    ) -> None:
        self.module = module
        self.optimizer = optimizer
        self._shape = tuple(shape)
        self._generator = generator
        self._flatten()

    def _flatten(self) -> None:
        self._parts = [part for part in self.module.parameters() if part.requires_grad]
        size = sum(part.numel() for part in self._parts)
        self.parameters = self._parts[0].new_empty(size)
        for part, view in zip(self._parts, self._views(self.parameters), strict=True):
            part.data = view.copy_(part.detach())
        self._gradient = torch.zeros_like(self.parameters)
        self._gradient_parts = self._views(self._gradient)

    def _views(self, flat: Tensor) -> list[Tensor]:
        pieces = flat.split_with_sizes([part.numel() for part in self._parts])
        return [piece.view(part.shape) for piece, part in zip(pieces, self._parts, strict=True)]

    def _forward(self, x: Tensor, training: bool) -> Tensor:
        if self.preprocessor:
            x = torch.from_numpy(self.preprocessor.transform(x.cpu().numpy())).to(self.parameters)
        if self.module.training != training:
            self.module.train(training)
        if training and x.shape[0] == 1:
            return self._forward_one(x)
        return self._call(x)

    def _forward_one(self, x: Tensor) -> Tensor:
        """A lone row, such as a segment's last, has no statistics: it gets the running ones."""
        norms = [m for m in self.module.modules() if isinstance(m, nn.BatchNorm1d) and m.training]
        for norm in norms:
            norm.eval()
        try:
            return self._call(x)
        finally:
            for norm in norms:
                norm.train()

    def _call(self, x: Tensor) -> Tensor:
        logits: Tensor = self.module(x if len(self._shape) == 1 else x.reshape(-1, *self._shape))
        return logits

    def logits(self, x: Tensor) -> Tensor:
        # What a module draws while it predicts is not kept, so predicting changes nothing.
        with torch.no_grad(), copy.copy(self._generator):
            return self._forward(x, training=False)

    def gradient(self, x: Tensor, y: Tensor) -> Tensor:
        """The gradient of the mean cross-entropy. The next call writes over it."""
        with torch.enable_grad(), self._generator:
            loss = nn.functional.cross_entropy(self._forward(x, training=True), y)
            parts = torch.autograd.grad(loss, self._parts, materialize_grads=True)
        for part, target in zip(parts, self._gradient_parts, strict=True):
            target.copy_(part.to_dense() if part.is_sparse else part)
        return self._checked(loss.item(), x)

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
        if isinstance(self.optimizer, FlatSGD):
            self.optimizer.step(self.parameters, gradient)
            return
        self._gradient.copy_(gradient)
        for part, part_gradient in zip(self._parts, self._gradient_parts, strict=True):
            part.grad = part_gradient
        with self._generator:
            self.optimizer.step()

    def grow(self, layout: Layout, old_classes: int) -> None:
        """Make room for the layout's new classes and nominal values."""
        old_inputs = math.prod(self._shape)
        if self.preprocessor:
            self.preprocessor.grow(layout)
            if self.preprocessor.width > old_inputs:
                self._shape = (self.preprocessor.width,)
        old_shapes = [part.shape for part in self._parts]
        velocity = self.optimizer.velocity if isinstance(self.optimizer, FlatSGD) else None
        velocities = [] if velocity is None else self._views(velocity)
        inputs, classes = (old_inputs, math.prod(self._shape)), (old_classes, len(layout.classes))
        growth.grow_module(self.module, inputs, classes)
        self._flatten()
        if not isinstance(self.optimizer, FlatSGD):
            for part, old in zip(self._parts, old_shapes, strict=True):
                growth.grow_state(self.optimizer, part, old)
        elif velocities:
            self.optimizer.velocity = torch.zeros_like(self.parameters)
            for view, kept in zip(self._views(self.optimizer.velocity), velocities, strict=True):
                view.copy_(growth.padded(kept, view.shape))

    def __getstate__(self) -> dict[str, Any]:
        # Copied, since a pickle would hold the whole vector once for each view of it.
        kept = ("module", "optimizer", "_shape", "_generator", "preprocessor")
        return copy.deepcopy({name: getattr(self, name) for name in kept})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._flatten()
