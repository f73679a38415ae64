"""The number of threads that a Python learner computes with."""

import sys


def has_threads(count: int) -> bool:
    """Whether `TorchThreads` would change nothing."""
    torch = sys.modules.get("torch")
    return torch is None or torch.get_num_threads() == count


class TorchThreads:
    """Holds PyTorch to so many, and with it scikit-learn. Their number can change the rounding.

    It does not import PyTorch for a learner that has not.
    """

    def __init__(self, count: int) -> None:
        self._count = count

    def __enter__(self) -> None:
        torch = sys.modules.get("torch")
        self._before = torch.get_num_threads() if torch else self._count
        if self._before != self._count:
            sys.modules["torch"].set_num_threads(self._count)

    def __exit__(self, *_: object) -> None:
        if self._before != self._count:
            sys.modules["torch"].set_num_threads(self._before)
