"""Finds what a strategy's `update` does, by calling it once on stand-ins that note each call."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch

from scl_moa.learners.neural.core.projection import project


@dataclass(frozen=True, eq=False)
class Draw:
    """Slots are drawn from the memory."""

    count: int


@dataclass(frozen=True)
class Rows:
    """Stands for both the inputs and the labels of these draws in turn. None is the batch."""

    parts: tuple[Draw | None, ...]

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], _: object, given: Sequence[Any]
    ) -> Any:
        if function is not torch.cat:
            return NotImplemented
        (joined,) = given
        return cls(tuple(part for rows in joined for part in rows.parts))


@dataclass(eq=False)
class Vector:
    """Stands for a flat gradient: the one on some rows, or what `project` makes of two others."""

    actions: list["Action"]
    rows: Rows = Rows(())
    projected: Sequence["Vector"] = ()

    def __post_init__(self) -> None:
        self.index = sum(isinstance(action, Vector) for action in self.actions)
        self.actions.append(self)

    def clone(self) -> "Vector":
        return self  # nothing writes over it

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], _: object, given: Sequence["Vector"], named: object
    ) -> "Vector":
        assert function is project and not named
        return cls(given[0].actions, projected=given)


@dataclass(frozen=True)
class Step:
    """The optimiser steps along the vector."""

    vector: Vector


class Offer:
    """The batch is offered to the memory."""


Action = Draw | Vector | Step | Offer
_BATCH = Rows((None,))


@dataclass(slots=True)
class _Recorder:
    """Stands for the network, and for a memory that is not empty. Any other call on it fails."""

    actions: list[Action] = field(default_factory=list)
    target = None

    def __len__(self) -> int:
        return 1

    def draw(self, count: int) -> Draw:
        self.actions.append(draw := Draw(count))
        return draw

    def rows(self, slots: Draw) -> tuple[Rows, Rows]:
        return Rows((slots,)), Rows((slots,))

    def sample(self, count: int) -> tuple[Rows, Rows]:
        return self.rows(self.draw(count))

    def gradient(self, x: Rows, y: Rows) -> Vector:
        # A program reads the rows only now, so none may have been replaced.
        assert x == y and not any(isinstance(action, Offer) for action in self.actions)
        return Vector(self.actions, x)

    def step(self, gradient: Vector) -> None:
        self.actions.append(Step(gradient))

    def offer(self, x: Rows, y: Rows, notes: None = None) -> None:
        assert x == y == _BATCH and notes is None
        self.actions.append(Offer())


def traced(strategy: Any) -> list[Action]:
    """The actions of its `update`, which must not depend on what the rows hold."""
    twin, recorder = copy.copy(strategy), _Recorder()
    twin.network = twin.memory = recorder
    twin.update(_BATCH, _BATCH)
    return recorder.actions
