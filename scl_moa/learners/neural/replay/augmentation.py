"""Fresh variations of rows."""

from collections.abc import Callable

import numpy as np
import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError
from scl_moa.learners.neural.core.generator import LocalGenerator
from scl_moa.learners.neural.core.moments import Moments
from scl_moa.validation import real_number

Augment = float | Callable[[Tensor], Tensor]


class Augmentation:
    """Gaussian noise on the numeric features, in their standard deviations; or a function."""

    def __init__(self, augment: Augment, schema: Schema, seed: int, device: torch.device) -> None:
        layout = layout_of(schema)
        self._function = augment if callable(augment) else None
        self._noise = np.full(
            layout.features, 0 if callable(augment) else real_number("augment", augment, 0)
        )
        self._noise[list(layout.nominal)] = 0
        self._shape = layout.shape
        self._moments = Moments(layout.features)
        self._scale = torch.zeros(layout.features, device=device)
        self._generator = LocalGenerator(seed + 1, device)

    def learn(self, x: Tensor, preprocessor: Preprocessor | None) -> None:
        if preprocessor and len(self._shape) == 1:  # whose scale no wild value has spoiled
            self._scale = torch.from_numpy(self._noise * preprocessor.deviations()).to(x)
        elif not self._function:
            self._moments.learn(x.cpu().numpy())
            self._scale = torch.from_numpy(self._noise * np.sqrt(self._moments.variance)).to(x)

    def __call__(self, x: Tensor) -> Tensor:
        with self._generator:
            if not self._function:
                return torch.addcmul(x, torch.randn_like(x), self._scale)
            given = x.reshape(-1, *self._shape).clone()
            varied = self._function(given)
        if not isinstance(varied, Tensor) or varied.shape != given.shape:
            raise InputError(
                f"augment must give a tensor of the shape that it gets, {tuple(given.shape)}; got "
                f"{getattr(varied, 'shape', type(varied).__name__)}."
            )
        return varied.flatten(1).to(x)
