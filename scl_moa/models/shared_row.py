"""Python's end of moa.scl.loop.SharedRow."""

from collections.abc import Callable
from typing import Any

from scl_moa.data.single_rows import PackedRow
from scl_moa.jvm.runtime import java_class


class SharedRow:
    """Its calls take the row that was last put here, and may leave an `answer`.

    :param like: Any row of the layout.
    """

    def __init__(self, deployment: Any, like: PackedRow) -> None:
        values, stamps = len(like[0]), len(like[1] or ())
        java = java_class("moa.scl.loop.SharedRow")(deployment, values, stamps)
        self.predict, self.remember, self.train = java.predict, java.remember, java.train
        shared = memoryview(java.bytes).cast("B").cast("d")
        self._values, self._stamps = shared[:values], shared[values : values + stamps]
        self.answer: Callable[[], list[Any]] = shared[values + stamps :].tolist

    def put(self, row: PackedRow) -> Any:
        """Gives the row's words, which are the call's first argument since they vary in length."""
        self._values[:], stamps, words = row
        if stamps:
            self._stamps[:] = stamps
        return words
