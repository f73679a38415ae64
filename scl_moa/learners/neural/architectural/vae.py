"""A density model of raw rows."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from scl_moa.learners.neural.core import factory
from scl_moa.learners.neural.core.generator import LocalGenerator
from scl_moa.learners.neural.core.moments import Moments
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.optimizers import FlatAdam

_HIDDEN, _LATENT, _RATE = 32, 4, 0.003
# In standard deviations of the first rows. They keep a constant feature or an outlier in bounds.
_LEAST_NOISE, _FARTHEST = 0.1, 100.0


class VAE(nn.Module):
    """Gives each row's evidence bound (Kingma and Welling, 2014), in the row's own units.

    Missing values are left out. Outside training, the latent mean stands in for a draw.
    """

    def __init__(self, mean: np.ndarray, deviation: np.ndarray, dtype: torch.dtype) -> None:
        super().__init__()
        features = len(mean)
        self.mean, self.deviation = (
            nn.Buffer(torch.tensor(mean, dtype=dtype)),
            nn.Buffer(torch.tensor(deviation, dtype=dtype)),
        )
        self.offset = nn.Buffer(self.deviation.log().float() + math.log(2 * math.pi) / 2)
        self.encoder = nn.ModuleList(
            [nn.Linear(features, _HIDDEN), nn.Linear(_HIDDEN, 2 * _LATENT)]
        )
        self.decoder = nn.ModuleList([nn.Linear(_LATENT, _HIDDEN), nn.Linear(_HIDDEN, features)])
        self.log_noise = nn.Parameter(torch.zeros(features))

    def forward(self, x: Tensor) -> Tensor:
        known = x.isfinite()
        x = ((x - self.mean) / self.deviation).float().nan_to_num(0).clamp(-_FARTHEST, _FARTHEST)
        latent, log_spread = self.encoder[1](self.encoder[0](x).tanh()).chunk(2, 1)
        spread = log_spread.exp()
        divergence = (latent.square() + spread.square() - 1) / 2 - log_spread
        if self.training:
            latent = latent + spread * torch.randn_like(spread)
        noise = self.log_noise.exp() + _LEAST_NOISE
        gaps = (x - self.decoder[1](self.decoder[0](latent).tanh())) / noise
        surprise = (gaps.square() / 2 + (noise.log() + self.offset)) * known
        bound: Tensor = -surprise.sum(1) - divergence.sum(1)
        return bound


def density_network(x: Tensor, stream: Moments, seed: int) -> Network:
    """An untrained VAE on the scale of these rows. Its `logits` are the bounds."""
    own = Moments(x.shape[1])
    own.learn(x.cpu().numpy())
    generator = LocalGenerator(seed, x.device)
    with generator:
        deviation = np.sqrt(own.variance_within(stream))
        module = VAE(own.mean, deviation, factory.widest_float(x.device)).to(x.device)
    return Network(module, FlatAdam(_RATE), x.shape[1:], generator)
