"""PyTorch's learning-rate schedulers, for any optimiser of a network."""

import warnings
from collections.abc import Callable

import torch
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, ReduceLROnPlateau

from scl_moa.errors import InputError
from scl_moa.learners.neural.core.network import Network
from scl_moa.persistence.upgrades import Versioned
from scl_moa.validation import one_of

SchedulerChoice = Callable[[Optimizer], LRScheduler] | None

# At 0, an optimiser with several rates would lose their ratios.
_LEAST_RATE = 1e-30


class Scheduling(Versioned):
    """The scheduler drives an optimiser that trains nothing, whose rate the network then takes."""

    def __init__(self, make: Callable[[Optimizer], LRScheduler], every: str, rate: float) -> None:
        self.by_epoch = one_of("scheduler_every", every, ("epoch", "batch")) == "epoch"
        self._make, self._rate = make, rate
        self.restart()

    def restart(self) -> None:
        optimizer = torch.optim.SGD([torch.zeros(1)], self._rate)
        try:
            self._scheduler = self._make(optimizer)
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(
                f"Cannot make the scheduler: {str(error).rstrip('.')}. Give a function from an "
                "optimiser to one, such as functools.partial(StepLR, step_size=2), or in a spec "
                "torch.optim.lr_scheduler:StepLR(step_size=2)."
            ) from None
        made = self._scheduler
        if not isinstance(made, LRScheduler) or made.optimizer is not optimizer:
            raise InputError("scheduler must give an LRScheduler for the optimiser that it gets.")
        if isinstance(made, ReduceLROnPlateau):
            raise InputError(
                "ReduceLROnPlateau needs a validation score, which a learner does not get. Choose "
                "a scheduler that counts steps."
            )
        if optimizer.param_groups[0]["momentum"]:
            raise InputError("A scheduler sets only the rate. Give it cycle_momentum=False.")
        self._batches = self._steps = 0

    def prepare(self, network: Network, epoch: int) -> None:
        """Sets the rate for the next batch."""
        while self._steps < (epoch if self.by_epoch else self._batches):
            self._step()
        self._batches += 1
        network.learning_rate = max(float(self._scheduler.get_last_lr()[0]), _LEAST_RATE)

    def _step(self) -> None:
        try:
            with warnings.catch_warnings():  # that its optimiser has taken no step
                warnings.filterwarnings("ignore", r".*optimizer\.step\(\)")
                self._scheduler.step()
        except ValueError as error:
            raise InputError(
                f"The scheduler has run out: {str(error).rstrip('.')}. Give it as many steps as "
                f"the longest segment has {'epochs' if self.by_epoch else 'batches in all epochs'}."
            ) from None
        self._steps += 1
