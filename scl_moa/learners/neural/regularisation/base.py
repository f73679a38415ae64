"""Strategies that are fine-tuning with a penalty."""

from capymoa.stream import Schema
from torch import Tensor

from scl_moa.errors import InputError, listed
from scl_moa.learners.base import parameters
from scl_moa.learners.nested import Part, inner_learner
from scl_moa.learners.neural.core.strategy import Regulariser, Strategy


class Regularised(Strategy):
    needs_signals = "boundaries"
    regulariser: Regulariser
    _calls_loss = True

    def update(self, x: Tensor, y: Tensor) -> None:
        self.step(self._loss_gradient(x, y))


def regulariser_of(part: Part, schema: Schema, seed: int) -> Regulariser:
    """The penalty of a regularised learner, for another strategy's network."""
    learner = inner_learner("regulariser", part, schema, seed)
    if not isinstance(learner, Regularised) or learner.steps:
        raise InputError(f"regulariser must be an untrained EWC, OnlineEWC or LwF; got {learner}.")
    given, of_network = learner.get_params(), parameters(Strategy) or {}
    if stray := [k for k, p in of_network.items() if given.get(k, p.default) != p.default]:
        raise InputError(
            f"A regulariser has no network of its own. Give {listed(sorted(stray))} to the "
            f"strategy, not to {learner}."
        )
    return learner.regulariser
