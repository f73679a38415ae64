"""Plain fine-tuning."""

from torch import Tensor

from scl_moa.learners.neural.core.regression import ClassifierOrRegressor


class Naive(ClassifierOrRegressor):
    """Fine-tuning: one step on each batch, and nothing against forgetting.

    The most plastic of the strategies, and the baseline of Cossu et al. (2026).

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.virtual_drift(seed=0)
    >>> scl.evaluate(Naive(scenario.schema), scenario).bwt < -0.5
    True
    """

    def update(self, x: Tensor, y: Tensor) -> None:
        self.step(self.network.gradient(x, y))
