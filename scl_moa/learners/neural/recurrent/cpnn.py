"""Continuous progressive neural networks."""

from torch import Tensor

from scl_moa.learners.neural.architectural.progressive import Progressive
from scl_moa.learners.neural.core.network import Network
from scl_moa.learners.neural.recurrent.clstm import CLSTM


class CPNN(Progressive, CLSTM):
    """cPNN: a new cLSTM for each concept, which reads the hidden state of the frozen one before.

    After Giannini, Ziffer and Della Valle (2023). With ids, each concept is answered by its own
    column, and one that returns trains it further. With boundaries alone, each segment gets a
    column and the newest answers. Its parameters are CLSTM's.

    Told the concept, it forgets nothing, where one cLSTM does:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.series(features=2, rows=600, held_out=200)
    >>> one = scl.evaluate("CLSTM(hidden=8)", scenario, signals="ids")
    >>> cpnn = scl.evaluate("CPNN(hidden=8)", scenario, signals="ids")
    >>> one.bwt < -0.2, cpnn.bwt == 0
    (True, True)
    """

    def _logits_of(self, network: Network, x: Tensor) -> Tensor:
        return CLSTM._logits_of(self, network, x)
