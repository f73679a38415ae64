"""One alarm from a vote of detectors."""

import numpy as np
from capymoa.stream import Schema

from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.adapters.detectors import Choice, Detector
from scl_moa.validation import one_of, whole_number


class Alarm:
    def __init__(
        self,
        choices: list[Choice],
        watch: str,
        votes: int | None,
        within: int,
        schema: Schema,
        seed: int,
    ) -> None:
        if not choices:
            raise InputError("detector is empty. Give at least one, such as 'ADWIN'.")
        self.on_inputs = one_of("watch", watch, ("errors", "inputs")) == "inputs"
        self._detectors = [Detector(choice, self.on_inputs) for choice in choices]
        majority = len(choices) // 2 + 1
        self._votes = majority if votes is None else whole_number("votes", votes, 1, len(choices))
        self._within = whole_number("within", within, 1)
        self._schema, self._seed = schema, seed
        self._rows = 0
        self._filled = np.zeros(schema.get_num_attributes())
        self._restart()

    def _restart(self) -> None:
        self._signalled: dict[int, int] = {}
        if self.on_inputs:
            shift = java_class("moa.scl.space.InputShift")
            self._shift = shift(self._schema.get_moa_header(), self._seed)

    def update(self, x: np.ndarray, prediction: int, label: int) -> bool:
        """Whether this row raises an alarm. All then restart, or one change would raise two."""
        bit = int(prediction != label)
        if self.on_inputs:
            bit = self._shift.follow(x)
            self._filled = np.where(np.isnan(x), self._filled, x)
        self._rows += 1
        for index, detector in enumerate(self._detectors):
            ready = bit >= 0 or detector.reads_rows
            if ready and detector.signals(bit, self._filled, prediction):
                self._signalled[index] = self._rows
        if sum(self._rows - row < self._within for row in self._signalled.values()) < self._votes:
            return False
        self._restart()
        for detector in self._detectors:
            detector.restart()
        return True
