"""What ODIP and ODIN have in common: a frozen network for each task, and a vote."""

from typing import Any

import numpy as np
import torch
from capymoa.stream import Schema
from scipy.special import softmax
from torch import Tensor

from scl_moa.jvm.runtime import java_class
from scl_moa.learners.events import ReportsEvents
from scl_moa.learners.neural.core.moments import Moments, log_density
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.pools.base import NetworkPool
from scl_moa.validation import whole_number

_SOME_WEIGHT = 0.001


class DomainIncremental(ReportsEvents, NetworkPool):
    """A task ends when a loss has risen, which is an `alarm` among the events.

    The task predictor is Gaussian naive Bayes on the inputs, with no pretrained extractor.
    """

    def __init__(self, schema: Schema, *, budget: int, **options: Any) -> None:
        super().__init__(schema, **options)
        self.budget = whole_number("budget", budget, 1)
        self.frozen: list[Network] = []
        self._stream, self._tasks = Moments(self._features), [Moments(self._features)]
        self._event_log = java_class("moa.scl.learner.EventLog")()

    def _follow(self, x: Tensor, y: Tensor) -> list[int]:
        """Watches the batch's losses, and ends the task if one has risen."""
        best, found = self.network, self._watch(x, y)
        self._event_log.addRows(len(y))
        if 1 in found:
            self._event_log.add("alarm", None, None)
            self.frozen = [*self.frozen, best.frozen()][-self.budget :]
            self._tasks = [*self._tasks, Moments(self._features)][-self.budget - 1 :]
            for member in self.members:
                member.restart()
        for moments in (self._stream, self._tasks[-1]):
            moments.learn(x.cpu().numpy())
        return found

    def task_probabilities(self, x: Tensor) -> Tensor:
        """For each row: of each frozen network's task, and last of the present one."""
        means = np.array([task.mean for task in self._tasks])
        variances = np.array([task.variance_within(self._stream) for task in self._tasks])
        priors = np.log([task.count.max() + 1 for task in self._tasks])
        scores = log_density(x.cpu().numpy()[:, None], means, variances) + priors
        return torch.from_numpy(softmax(scores, 1)).to(self.network.parameters)

    def logits(self, x: Tensor) -> Tensor:
        live = self.network.logits(x)
        if not self.frozen:
            return live
        probabilities = self.task_probabilities(x)
        weights = probabilities + _SOME_WEIGHT
        weights[:, -1] *= probabilities.argmax(1) == len(self.frozen)
        logits = torch.stack([*(network.logits(x) for network in self.frozen), live], 1)
        return (logits * weights[:, :, None]).sum(1)

    def _networks(self) -> list[Network]:
        return [*super()._networks(), *self.frozen]
