"""The built-in network, whose gradient is written out: small batches spend more on autograd's
bookkeeping than on arithmetic."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from scl_moa.learners.neural.network import Network

_relu_backward = torch.ops.aten.threshold_backward.default


def perceptron(widths: Sequence[int]) -> nn.Sequential:
    """Linear layers from each width to the next, with ReLUs between them."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class MLP(Network):
    """A network whose module came from `perceptron`."""

    def _flatten(self) -> None:
        super()._flatten()
        views = self._views(self.parameters)
        self._weights = views[::2]
        self._layers = [(w.T, b) for w, b in zip(views[::2], views[1::2], strict=True)]
        self._witness = self._gradient[-1]

    def _activations(self, x: Tensor) -> list[Tensor]:
        """The input of each layer, then the logits."""
        values = [x]
        for weight, bias in self._layers[:-1]:
            values.append(torch.addmm(bias, values[-1], weight).relu_())
        weight, bias = self._layers[-1]
        values.append(torch.addmm(bias, values[-1], weight))
        return values

    def logits(self, x: Tensor) -> Tensor:
        return self._activations(x)[-1]

    def gradient(self, x: Tensor, y: Tensor) -> Tensor:
        *inputs, logits = self._activations(x)
        error = logits.softmax(1).scatter_(1, y.unsqueeze(1), -1.0, reduce="add").div_(len(y))
        for layer in reversed(range(len(inputs))):
            torch.mm(error.T, inputs[layer], out=self._gradient_parts[2 * layer])
            torch.sum(error, 0, out=self._gradient_parts[2 * layer + 1])
            if layer:
                error = _relu_backward(error.mm(self._weights[layer]), inputs[layer], 0)
        return self._checked(self._witness.item(), x)
