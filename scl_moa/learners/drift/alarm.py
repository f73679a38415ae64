"""One alarm from a vote of detectors."""

import numpy as np

from scl_moa.data.rows import Layout
from scl_moa.errors import InputError, one_of, whole_number
from scl_moa.learners.drift.detectors import Choice, Detector
from scl_moa.learners.drift.input_shift import InputShift


class Alarm:
    def __init__(
        self, choices: list[Choice], watch: str, votes: int | None, within: int, layout: Layout
    ) -> None:
        if not choices:
            raise InputError("detector is empty. Give at least one, such as 'ADWIN'.")
        on_inputs = one_of("watch", watch, ("errors", "inputs")) == "inputs"
        self._shift = InputShift(layout) if on_inputs else None
        self._detectors = [Detector(choice, on_inputs) for choice in choices]
        majority = len(choices) // 2 + 1
        self._votes = majority if votes is None else whole_number("votes", votes, 1, len(choices))
        self._within = whole_number("within", within, 1)
        self._rows = 0
        self._signalled: dict[int, int] = {}

    @property
    def needs_labels(self) -> bool:
        return self._shift is None

    def rings(self, x: np.ndarray, prediction: int, label: int) -> bool:
        """Takes one row. After an alarm all start afresh, or one change would ring twice."""
        signal = prediction != label
        if self._shift:
            signal, x = self._shift.follow(x)
        self._rows += 1
        ready = not self._shift or self._shift.is_ready
        for index, detector in enumerate(self._detectors):
            if (ready or detector.reads_rows) and detector.signals(signal, x, prediction):
                self._signalled[index] = self._rows
        if sum(self._rows - row < self._within for row in self._signalled.values()) < self._votes:
            return False
        self._signalled.clear()
        for part in (*self._detectors, self._shift):
            if part:
                part.restart()
        return True
