"""Replay that sets obsolete experience aside."""

from collections import deque

import numpy as np
from scipy.spatial.distance import cdist

from scl_moa.learners.adapters.detectors import moa_detector
from scl_moa.learners.neural.core.memory import Memory
from scl_moa.rl.q_learning import ReplayQ, Transitions, joined

# Transitions wait so many steps before they are stored, and an alarm is judged on as many.
_TRIAL = 200
_MOST_CONCEPTS = 10
# A TD error of this share of the largest reward counts in full.
_SURPRISE = 0.25
# Gaps between targets are a contradiction from so many times the usual gap, plus this share of the
# largest reward.
_USUAL_GAPS, _LEAST_GAP = 3, 0.02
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

    def _remember(self, new: Transitions, error: float) -> None:
        self._waiting.append(new)
        self._largest = max(self._largest, abs(float(new[0].numpy()[0, -2])))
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
            familiar, contradicted = self._compare(trial, memory)
            if familiar >= _OVERLAP:
                self._aside = self._aside | {key} if contradicted else self._aside - {key}
            if familiar >= 0.5 and not contradicted:
                agreeing[key] = familiar
        if self._current in agreeing or len(self._memories[self._current]) < _TRIAL:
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

    def _compare(self, trial: Transitions, memory: Memory) -> tuple[float, bool]:
        """The share of the trial that is familiar to the memory, and whether that contradicts it.

        Both are measured against how a part of the memory compares with the rest of it.
        """
        if len(memory) < _TRIAL:
            return 0.0, False
        slots = memory.draw(len(memory))
        own, rest = memory.rows(slots[: _TRIAL // 2]), memory.rows(slots[_TRIAL // 2 :])
        usual_distances, usual_gaps = self._against_nearest(own, rest)
        distances, gaps = self._against_nearest(trial, rest)
        reach = np.quantile(usual_distances, 0.75, method="lower")
        if not (familiar := distances <= reach).any():
            return 0.0, False
        usual = usual_gaps[usual_distances <= reach].mean()
        limit = _USUAL_GAPS * usual + _LEAST_GAP * self._largest
        return float(familiar.mean()), bool(gaps[familiar].mean() > limit)

    def _against_nearest(self, some: Transitions, others: Transitions) -> tuple[np.ndarray, ...]:
        """How far each one's observation is from the nearest with its action, and its target."""
        new, old = (x[:, : self._features].numpy() for x, _ in (some, others))
        spread = np.where(old.std(0) > 0, old.std(0), 1)
        distances = cdist(new / spread, old / spread)
        distances[some[1].numpy()[:, None] != others[1].numpy()] = np.inf
        nearest = distances.argmin(1)
        return distances.min(1), abs(self._targets(some[0]) - self._targets(others[0])[nearest])
