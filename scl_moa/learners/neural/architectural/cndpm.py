"""A continual neural Dirichlet process mixture."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.learners.base import inherited
from scl_moa.learners.neural.architectural.vae import density_network
from scl_moa.learners.neural.core.epochs import shuffled_batches
from scl_moa.learners.neural.core.factory import ModuleChoice, OptimizerChoice
from scl_moa.learners.neural.core.losses import cross_entropy_gradient
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.learners.neural.core.moments import Moments
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.validation import real_number, whole_number

_EPOCHS, _FIT_BATCH_SIZE = 40, 50
# An expert with less of a batch than this takes no step: Adam would make a full one of it.
_SOME_SHARE = 0.5


@dataclass
class Expert:
    classifier: Network
    density: Network
    count: float

    def scores(self, x: Tensor, temperature: float = 1) -> Tensor:
        """log N + log p(x) + log p(y | x), for each row and class."""
        prior = self.density.logits(x)[:, None] + math.log(self.count)
        return (self.classifier.logits(x) / temperature).log_softmax(1) + prior

    def train(self, x: Tensor, y: Tensor, shares: Tensor) -> None:
        weights = shares / len(y)
        gradient = self.classifier.backward(
            x, lambda z: cross_entropy_gradient(z, y).mul_(weights[:, None])
        )
        self.classifier.step(gradient)
        self.density.step(self.density.backward(x, lambda bound: -weights.to(bound)))


def _broad_density(x: np.ndarray, stream: Moments) -> np.ndarray:
    """Of Cauchy distributions, whose tails reach rows that are unlike any so far."""
    variance = stream.variance_within(stream)
    terms = np.log1p((x - stream.mean) ** 2 / variance) + np.log(np.pi * np.sqrt(variance))
    return np.asarray(-np.where(np.isfinite(x), terms, 0).sum(1))


class CNDPM(Strategy):
    """CN-DPM: a mixture of experts, with a new one for rows that none of them explains.

    After Lee, Ha, Zhang and Kim (2020). An expert is a classifier and a small VAE, and experts
    share no features. In place of their untrained expert stands a heavy-tailed density on the
    stream's scale, so that `log_alpha` does not depend on the features' scale. Until the first
    expert, one network is fine-tuned. Experts are chosen by the inputs, so real drift is forgotten.

    :param log_alpha: The log of the count of the unexplained. Higher makes more experts.
    :param memory_size: The unexplained rows from which a new expert is made.
    :param patience: So many rows of the stream are allowed for finding them; then they are dropped.
        This is ours: stray rows from all over would make an expert that claims everything.
    :param temperature: Sharpens the classifiers when a labelled row is assigned, so that a row
        which an expert gets wrong is not its own. With noisy labels 1 is better.
    :param budget: The most experts. Once there are as many, they take all rows.

    See `Strategy` for the other parameters.

    A second expert takes the new classes, so the first keeps the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=600)
    >>> one = scl.evaluate("CNDPM(hidden=64, budget=1)", scenario)
    >>> many = scl.evaluate("CNDPM(hidden=64)", scenario)
    >>> one.bwt < -0.5, many.bwt > -0.2
    (True, True)
    """

    _makes_networks = True

    def __init__(
        self,
        schema: Schema,
        *,
        log_alpha: float = 0.0,
        memory_size: int = 200,
        patience: int = 2000,
        temperature: float = 0.01,
        budget: int = 32,
        optimizer: OptimizerChoice = "adam",
        batch_size: int = 32,
        model: ModuleChoice = None,
        hidden: int | Sequence[int] = defaults.HIDDEN,
        learning_rate: float = defaults.LEARNING_RATE,
        momentum: float = defaults.MOMENTUM,
        preprocess: bool | None = None,
        device: str | torch.device = defaults.DEVICE,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Strategy, locals()))
        self.log_alpha = real_number("log_alpha", log_alpha, -1e9)
        self.memory = Memory(whole_number("memory_size", memory_size, 2), self.random_seed)
        self.patience = whole_number("patience", patience, memory_size)
        self.temperature = real_number("temperature", temperature, 1e-6)
        self._waited = 0
        self.budget = whole_number("budget", budget, 1)
        self.experts: list[Expert] = []
        self._stream = Moments(self._features)

    def update(self, x: Tensor, y: Tensor) -> None:
        self._stream.learn(x.cpu().numpy())
        self._waited += len(y)
        if self.experts:
            novel = self._train_experts(x, y)
            x, y = x[novel], y[novel]
        else:
            self.step(self.network.gradient(x, y))
        self.memory.offer(x, y)
        if full := len(self.memory) == self.memory.capacity:
            self._add_expert(*self.memory.rows())
        if full or self._waited >= self.patience:
            self.memory.clear()
            self._waited = 0

    def _train_experts(self, x: Tensor, y: Tensor) -> Tensor:
        """Says which rows none of them explains."""
        every = [expert.scores(x, self.temperature) for expert in self.experts]
        scores = torch.cat([own.gather(1, y[:, None]) for own in every], 1)
        density = _broad_density(x.cpu().numpy(), self._stream)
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
