"""Stores of past rows, for replay."""

import random
from collections import defaultdict

import numpy as np
import torch
from torch import Tensor

from scl_moa.errors import whole_number

# Python's generator draws fewer rows than this faster than NumPy's.
_FEW = 32


class ClassBalancedMemory:
    """Class-balancing reservoir sampling (Chrysakis and Moens, 2020).

    Classes get equal shares as far as they have rows for them, and each share is a uniform
    sample of its class.
    """

    def __init__(self, capacity: int, seed: int) -> None:
        self.capacity = whole_number("memory_size", capacity, 0)
        self._rng = np.random.default_rng([seed, *b"memory"])
        self._random = random.Random(int(self._rng.integers(2**63)))
        self._x = self._y = torch.empty(0)
        self._size = 0
        self._slots: dict[int, list[int]] = defaultdict(list)
        self._seen: dict[int, int] = defaultdict(int)
        self._saturated: set[int] = set()

    def __len__(self) -> int:
        return self._size

    def sample(self, count: int) -> tuple[Tensor, Tensor]:
        """`count` different rows, or all if there are fewer. The memory must not be empty."""
        count = min(count, self._size)
        if count < _FEW:
            chosen = np.array(self._random.sample(range(self._size), count))
        else:
            chosen = self._rng.choice(self._size, count, replace=False, shuffle=False)
        slots = torch.from_numpy(chosen).to(self._y.device)
        return self._x.index_select(0, slots), self._y.index_select(0, slots)

    def offer(self, x: Tensor, y: Tensor) -> None:
        if not self.capacity:
            return
        labels = y.tolist()
        self._make_room(x, y)
        for row, label in enumerate(labels):
            slot = self._slot_for(label, self._random.random())
            if slot is not None:
                self._x[slot] = x[row]
                self._y[slot] = label

    def _make_room(self, x: Tensor, y: Tensor) -> None:
        room = self._y.shape[0]
        if room < self.capacity and room < self._size + len(y):
            more = min(self.capacity - room, room + len(y))
            self._x = torch.cat((self._x.to(x), x.new_zeros(more, x.shape[1])))
            self._y = torch.cat((self._y.to(y), y.new_zeros(more)))

    def _slot_for(self, label: int, draw: float) -> int | None:
        self._seen[label] += 1
        own = self._slots[label]
        if label in self._saturated:
            place = int(draw * self._seen[label])
            return own[place] if place < len(own) else None
        if self._size < self.capacity:
            own.append(self._size)
            self._size += 1
        else:
            donor = self._slots[self._random.choice(self._largest())]
            own.append(donor.pop(int(draw * len(donor))))
        if self._size == self.capacity:
            self._saturated.update(self._largest())
        return own[-1]

    def _largest(self) -> list[int]:
        most = max(map(len, self._slots.values()))
        return [label for label, slots in self._slots.items() if len(slots) == most]
