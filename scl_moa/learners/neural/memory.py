"""Stores of past rows, for replay."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor

from scl_moa.errors import whole_number


class ClassBalancedMemory:
    """Class-balancing reservoir sampling (Chrysakis and Moens, 2020).

    Classes get equal shares as far as they have rows for them, and each share is a uniform
    sample of its class.
    """

    def __init__(self, capacity: int, seed: int) -> None:
        self.capacity = whole_number("memory_size", capacity, 0)
        self._rng = np.random.default_rng([seed, *b"memory"])
        self._x = self._y = torch.empty(0)
        self._size = 0
        self._slots: dict[int, list[int]] = {}
        self._seen: Counter[int] = Counter()
        self._saturated: set[int] = set()

    def __len__(self) -> int:
        return self._size

    def sample(self, count: int) -> tuple[Tensor, Tensor]:
        """`count` different rows, or all if there are fewer. The memory must not be empty."""
        chosen = self._rng.choice(self._size, min(count, self._size), replace=False, shuffle=False)
        slots = torch.from_numpy(chosen).to(self._y.device)
        return self._x.index_select(0, slots), self._y.index_select(0, slots)

    def offer(self, x: Tensor, y: Tensor) -> None:
        if not self.capacity:
            return
        labels = y.tolist()
        self._make_room(x, y)
        for row, draw in enumerate(self._rng.random(len(labels)).tolist()):
            slot = self._slot_for(labels[row], draw)
            if slot is not None:
                self._x[slot] = x[row]
                self._y[slot] = labels[row]

    def _make_room(self, x: Tensor, y: Tensor) -> None:
        room = self._y.shape[0]
        if room < self.capacity and room < self._size + len(y):
            more = min(self.capacity - room, room + len(y))
            self._x = torch.cat((self._x.to(x), x.new_zeros(more, x.shape[1])))
            self._y = torch.cat((self._y.to(y), y.new_zeros(more)))

    def _slot_for(self, label: int, draw: float) -> int | None:
        self._seen[label] += 1
        own = self._slots.setdefault(label, [])
        if label in self._saturated:
            place = int(draw * self._seen[label])
            return own[place] if place < len(own) else None
        if self._size < self.capacity:
            own.append(self._size)
            self._size += 1
        else:
            largest = self._largest()
            donor = self._slots[largest[self._rng.integers(len(largest))]]
            own.append(donor.pop(int(draw * len(donor))))
        if self._size == self.capacity:
            self._saturated.update(self._largest())
        return own[-1]

    def _largest(self) -> list[int]:
        most = max(map(len, self._slots.values()))
        return [label for label, slots in self._slots.items() if len(slots) == most]
