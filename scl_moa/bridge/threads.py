"""The number of threads that a Python learner computes with."""

import sys
import threading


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


class LateThreads(TorchThreads):
    """Only from when `hold_threads` is called: a short call may never come to PyTorch."""

    def __enter__(self) -> None:
        self._outer, _late.threads, self._is_held = _late.threads, self, False

    def hold(self) -> None:
        if not self._is_held:
            super().__enter__()
            self._is_held = True

    def __exit__(self, *_: object) -> None:
        _late.threads = self._outer
        if self._is_held:
            super().__exit__()


class _Late(threading.local):
    threads: LateThreads | None = None


_late = _Late()


def hold_threads() -> None:
    """To be called before a learner computes in Python."""
    if _late.threads:
        _late.threads.hold()
