"""Replay that sets obsolete experience aside."""

from collections import deque

import numpy as np

from scl_moa.learners.adapters.detectors import moa_detector
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.rl.contradiction import compare
from scl_moa.rl.q_learning import ReplayQ, Transitions, joined
from scl_moa.validation import whole_number

# Transitions wait so many steps before they are stored, and an alarm is judged on as many.
_TRIAL = 200
# A memory with fewer transitions is too sparse to compare with.
_FEWEST = 600
_MOST_CONCEPTS = 10
# A TD error of this share of the largest target counts in full.
_SURPRISE = 0.25
# A memory is judged if this share of the trial is familiar to it, and recalled if half is.
_OVERLAP = 0.1


class ArchivingQ(ReplayQ):
    """`ReplayQ` that notices drifts, and replays only the experience that still holds.

    MOA's ADWIN watches the size of its TD error. After an alarm, the next 200 transitions are
    compared with the nearest ones in each of its memories, of which it has one for each concept.
    A memory in which the same steps had other outcomes is set aside. One that agrees is taken up
    again, and one that is about other observations stays as it is. It keeps up to ten, each of
    `memory_size`, and needs no signals.

    The idea is that of Cossu et al. (2026, section 5), and the design is our own.
    """

    def _begin(self) -> None:
        whole_number("memory_size", self._memory.capacity, _FEWEST)
        self._memories = {0: self._memory}
        self._current, self._aside = 0, set[int]()
        self._waiting: deque[Transitions] = deque()
        self._in_trial, self._largest = False, 0.0
        self._detector = moa_detector("ADWIN")
        self._events: deque[tuple[str, int | None]] = deque([("start", 0)], 10_000)

    def take_events(self) -> list[tuple[str, int | None]]:
        return [self._events.popleft() for _ in range(len(self._events))]

    def _replayed(self) -> list[Transitions]:
        used = [m for key, m in self._memories.items() if len(m) and key not in self._aside]
        return [memory.sample(-(-self._replay_size // len(used))) for memory in used]

    def _remember(self, new: Transitions, target: float, error: float) -> None:
        self._waiting.append(new)
        self._largest = max(self._largest, abs(target))
        if self._in_trial:
            if len(self._waiting) == _TRIAL:
                self._judge(joined(self._waiting))
            return
        if len(self._waiting) > _TRIAL:
            self._memories[self._current].offer(*self._waiting.popleft())
        # ADWIN's bound is for values from 0 to 1.
        self._detector.input(min(1.0, abs(error) / (_SURPRISE * self._largest or np.inf)))
        if self._detector.getChange():
            self._events.append(("alarm", self._current))
            self._waiting.clear()  # they may be of either concept
            self._in_trial = True

    def _judge(self, trial: Transitions) -> None:
        agreeing = {}
        for key, memory in self._memories.items():
            familiar, contradicted = (
                compare(trial, memory) if len(memory) >= _FEWEST else (0, False)
            )
            if familiar >= _OVERLAP:
                self._aside = self._aside | {key} if contradicted else self._aside - {key}
            if familiar >= 0.5 and not contradicted:
                agreeing[key] = familiar
        if self._current in agreeing or len(self._memories[self._current]) < _FEWEST:
            kind = "dismiss"
        elif agreeing:
            kind, self._current = "recall", max(agreeing, key=agreeing.__getitem__)
        else:
            kind, self._current = "start", max(self._memories) + 1
            self._memories[self._current] = Memory(
                self._memory.capacity, self._random.getrandbits(31)
            )
        self._events.append((kind, self._current))
        if len(self._memories) > _MOST_CONCEPTS:
            oldest = min(self._aside or self._memories)
            del self._memories[oldest]
            self._aside.discard(oldest)
            self._events.append(("evict", oldest))
        self._memories[self._current].offer(*trial)
        self._waiting.clear()
        self._in_trial = False
        self._detector.resetLearning()
