"""A continual neural Dirichlet process mixture."""

import copy
import math
from dataclasses import dataclass
from typing import Any

import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa.errors import real_number, whole_number
from scl_moa.learners.moments import Moments, log_density
from scl_moa.learners.neural.epochs import shuffled_batches
from scl_moa.learners.neural.memory import Memory
from scl_moa.learners.neural.network import Network
from scl_moa.learners.neural.slopes import errors
from scl_moa.learners.neural.strategy import Strategy
from scl_moa.learners.neural.vae import density_network

_EPOCHS, _FIT_BATCH_SIZE = 40, 50
# An expert with less of a batch than this takes no step: Adam would make a full one of it.
_SOME_SHARE = 0.5


@dataclass
class Expert:
    classifier: Network
    density: Network
    count: float

    def scores(self, x: Tensor) -> Tensor:
        """log N + log p(x) + log p(y | x), for each row and class."""
        prior = self.density.logits(x)[:, None] + math.log(self.count)
        return self.classifier.logits(x).log_softmax(1) + prior

    def train(self, x: Tensor, y: Tensor, shares: Tensor) -> None:
        weights = shares / len(y)
        gradient = self.classifier.backward(x, lambda z: errors(z, y).mul_(weights[:, None]))
        self.classifier.step(gradient)
        self.density.step(self.density.backward(x, lambda bound: -weights.to(bound)))


class CNDPM(Strategy):
    """CN-DPM: a mixture of experts, with a new one for rows that none of them explains.

    After Lee, Ha, Zhang and Kim (2020). An expert is a classifier and a small VAE, and experts
    share no features. In place of their untrained expert stands a Gaussian with the stream's means
    and variances, so that `log_alpha` does not depend on the features' scale. Until the first
    expert, one network is fine-tuned. Experts are chosen by the inputs, so real drift is forgotten.

    :param log_alpha: The log of the count of the unexplained. Higher makes more experts.
    :param memory_size: The unexplained rows from which a new expert is made.
    :param budget: The most experts. Once there are as many, they take all rows.

    >>> import scl_moa as scl
    >>> scl.evaluate("CNDPM", scl.scenarios.virtual_drift(seed=0), max_rows=13_000).bwt > -0.2
    True
    """

    _makes_networks = True

    def __init__(
        self,
        schema: Schema,
        *,
        log_alpha: float = 0.0,
        memory_size: int = 200,
        budget: int = 32,
        optimizer: Any = "adam",
        batch_size: int = 32,
        **options: Any,
    ) -> None:
        super().__init__(schema, optimizer=optimizer, batch_size=batch_size, **options)
        self.log_alpha = real_number("log_alpha", log_alpha, -1e9)
        self.memory = Memory(whole_number("memory_size", memory_size, 2), self.random_seed)
        self.budget = whole_number("budget", budget, 1)
        self.experts: list[Expert] = []
        self._stream = Moments(self._features)

    def update(self, x: Tensor, y: Tensor) -> None:
        self._stream.learn(x.cpu().numpy())
        if self.experts:
            novel = self._train_experts(x, y)
            x, y = x[novel], y[novel]
        else:
            self.step(self.network.gradient(x, y))
        self.memory.offer(x, y)
        if len(self.memory) == self.memory.capacity:
            self._add_expert(*self.memory.rows())
            self.memory.clear()

    def _train_experts(self, x: Tensor, y: Tensor) -> Tensor:
        """Says which rows none of them explains."""
        scores = torch.cat([expert.scores(x).gather(1, y[:, None]) for expert in self.experts], 1)
        stream = self._stream
        density = log_density(x.cpu().numpy(), stream.mean, stream.variance_within(stream))
        base = torch.from_numpy(density).to(scores) + self.log_alpha - math.log(self._classes)
        novel = (base > scores.amax(1)) & (len(self.experts) < self.budget)
        shares = scores.softmax(1) * ~novel[:, None]
        for expert, own, total in zip(self.experts, shares.T, shares.sum(0).tolist(), strict=True):
            expert.count += total
            if total >= _SOME_SHARE:
                expert.train(x, y, own)
        return novel

    def _add_expert(self, x: Tensor, y: Tensor) -> None:
        classifier = self._new_network(copy.deepcopy(self.network.preprocessor))
        seed = self.random_seed + len(self.experts)
        expert = Expert(classifier, density_network(x, self._stream, seed), len(y))
        for some_x, some_y in shuffled_batches(x, y, _EPOCHS, _FIT_BATCH_SIZE, seed):
            expert.train(some_x, some_y, torch.ones_like(some_y))
        self.experts.append(expert)

    def logits(self, x: Tensor) -> Tensor:
        if not self.experts:
            return self.network.logits(x)
        return torch.stack([expert.scores(x) for expert in self.experts]).logsumexp(0)

    def _networks(self) -> list[Network]:
        return [expert.classifier for expert in self.experts]
