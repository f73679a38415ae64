"""Experience replay with an asymmetric cross-entropy."""

import math

from torch import Tensor

from scl_moa.learners.neural.core.losses import summed_means_gradient
from scl_moa.learners.neural.replay.base import Replay


class ERACE(Replay):
    """Replay in which new rows do not push down the earlier classes that their batch lacks.

    After Caccia et al. (2022). The classes seen are tracked, so they may come in any order. A
    batch with every class is not masked at all. A batch of one row, once all classes are known,
    teaches nothing until it is replayed.

    Even with nothing to replay, the mask keeps the old classes, if at the cost of the new:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> er = scl.evaluate("ER(memory_size=0)", scenario)
    >>> erace = scl.evaluate("ERACE(memory_size=0)", scenario)
    >>> er.bwt < -0.8, erace.bwt > -0.2
    (True, True)
    """

    _seen: frozenset[int] = frozenset()

    def update(self, x: Tensor, y: Tensor) -> None:
        present = set(y.tolist())
        absent = sorted(self._seen - present)
        self._seen |= present
        all_x, all_y = self.joined(x, y)

        def slope(logits: Tensor) -> Tensor:
            if absent:
                logits = logits.clone()
                logits[: len(y), absent] = -math.inf
            return summed_means_gradient(logits, all_y, len(y))

        self.step(self.network.backward(all_x, slope))
        self.memory.offer(x, y)
