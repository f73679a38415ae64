"""Takes a block of a strategy's batches at once, with the result of taking them one by one.

The strategy's `update` is traced. The memory then makes its choices for the whole block, which it
can since they depend only on labels, and the arithmetic is left to one compiled program.
With another network the trace is repeated batch by batch. Any other strategy takes the batches in
turn, and is only checked once for all.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch

from scl_moa.bridge.threads import hold_threads
from scl_moa.learners.neural.core.compiling import Block, Call, CompiledUpdate, is_patched
from scl_moa.learners.neural.core.memory import ClassBalancedMemory, Memory
from scl_moa.learners.neural.core.mlp import CompiledMLP
from scl_moa.learners.neural.core.optimizers import FlatSGD
from scl_moa.learners.neural.core.retracing import RetracedUpdate
from scl_moa.learners.neural.core.tracing import Action, traced

# Rows times parameters: some 30 ms, after which Ctrl-C is heard.
_COMPILED_WORK, _UNCOMPILED_WORK = 2**28, 2**25
_MOST_ROWS, _UNCOMPILED_BATCHES = 2000, 50
_INPUTS = {torch.float32: np.float32, torch.float64: np.float64}


class Blocks:
    def __init__(self, strategy: Any) -> None:
        self._strategy = strategy
        self._settings: dict[str, Any] = {}
        self._update: CompiledUpdate | None = None
        self._actions: list[Action] | None = None
        self._is_direct = False
        self._compiles = True
        self._refresh()
        self._compiles = self._update is not None
        if self._update:
            # Numba compiles, or loads, on the first call. That is no part of a run's time.
            nothing = np.empty((0, 0)), np.empty(0), np.empty((0, 0))
            self._update.take((), [], nothing)

    def rows(self) -> int:
        """How many a block should have."""
        parameters, size = len(self._strategy.network.parameters), self._strategy.batch_size
        if self._update is None:
            return min(_UNCOMPILED_BATCHES * size, _UNCOMPILED_WORK // parameters)
        return min(_MOST_ROWS, _COMPILED_WORK * size // (parameters * self._update.most_rows))

    def take(self, calls: Sequence[Call], block: Block) -> int:
        """The number of calls that it has taken. The next must be made of the strategy itself."""
        self._refresh()
        strategy, (x, y, votes) = self._strategy, block
        if (
            not self._is_direct
            or x.shape[1] != strategy._features
            or votes.shape[1] != strategy._classes
        ):
            return 0
        predicts, learns, start, end = calls[0]
        taken, labels = len(calls), []
        update = self._update if self._update and self._update.is_valid() else None
        if learns or taken > 1:
            labels = [*map(int, y.tolist())]
            if learns and (end - start > strategy.batch_size or min(labels[start:end]) < 0):
                return 0
            if max(labels) >= strategy._classes or (update and not update.can_learn(x)):
                return 0
        if update and labels:
            update.take(calls, labels, block)
            self._settings["steps"] = strategy.steps
        elif update:
            update.predict(start, end, block)
        else:
            hold_threads()
            logits = np.zeros(votes.shape, np.float32)
            plain = self._actions if taken > 1 and _is_plain(strategy) else None
            with strategy.network._generator_held() if plain else nullcontext():
                taken = self._take_in_turn(calls, (x, y, logits), plain)
            if predicts or len(calls) > 1:
                votes[start:] = strategy.network._softmax(torch.from_numpy(logits[start:])).numpy()
            if labels:
                self._settings = vars(strategy).copy()
        return taken

    def _take_in_turn(
        self, calls: Sequence[Call], block: Block, actions: list[Action] | None
    ) -> int:
        """Each call gets copies of its rows, which it may keep or change."""
        strategy, tensor, (x, y, logits) = self._strategy, torch.from_numpy, block
        x, y = x.astype(_INPUTS[strategy.x_dtype]), y.astype(np.int64)
        retraced, classes, memory = None, strategy._classes, getattr(strategy, "memory", None)
        if actions and (memory is None or len(memory)):
            retraced = RetracedUpdate(strategy, actions, x, y)
        for taken, (predicts, learns, start, end) in enumerate(calls):
            if predicts:
                found = strategy.logits(tensor(x[start:end].copy()))
                if found.shape != (end - start, classes) or found.dtype is not torch.float32:
                    return taken
                logits[start:end] = found.numpy(force=True)
            if learns and retraced:
                retraced.step(start, end)
            elif learns:
                strategy._step(tensor(x[start:end].copy()), tensor(y[start:end].copy()))
        return len(calls)

    def _refresh(self) -> None:
        """The strategy is looked at anew once any of its attributes has changed."""
        strategy = self._strategy
        try:
            if strategy.__dict__ == self._settings:
                return
        except Exception:  # a replaced array, for one, has no single answer
            pass
        self._settings, self._is_direct = vars(strategy).copy(), _is_direct(strategy)
        plain = self._is_direct and _is_plain(strategy)
        self._actions = actions = traced(strategy) if plain else None
        compiles = self._compiles and _is_compiled(strategy.network)
        self._update = CompiledUpdate(strategy, actions) if actions and compiles else None


def _is_direct(strategy: Any) -> bool:
    """Whether a batch comes to no more than its `logits` and its `_step`."""
    return (
        strategy.device.type == "cpu"
        and strategy.network.parameters.dtype is torch.float32
        and strategy.x_dtype in _INPUTS
        and strategy._waiting is None
        and not (strategy.network.target or is_patched(strategy))
        and not (hasattr(strategy, "on_concept_ids") or getattr(strategy, "learns_once", False))
    )


def _is_plain(strategy: Any) -> bool:
    """Whether a step runs no code of the user's, but for the module's and the optimiser's."""
    network, memory = strategy.network, getattr(strategy, "memory", None)
    return (
        "_is_plain" in vars(type(strategy))  # not a subclass, which may override anything
        and strategy._is_plain()
        and not is_patched(network)
        and not (strategy.regulariser or strategy._scheduling)
        and (memory is None or (type(memory) in (Memory, ClassBalancedMemory) and memory.capacity))
        and not (memory is not None and is_patched(memory))
    )


def _is_compiled(network: Any) -> bool:
    return type(network) is CompiledMLP and type(network.optimizer) is FlatSGD
