"""The number of threads that a Python learner computes with."""

import torch


class TorchThreads:
    """Holds PyTorch to so many, and with it scikit-learn. Their number can change the rounding."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __enter__(self) -> None:
        self._before = torch.get_num_threads()
        if self._before != self._count:
            torch.set_num_threads(self._count)

    def __exit__(self, *_: object) -> None:
        if self._before != self._count:
            torch.set_num_threads(self._before)
