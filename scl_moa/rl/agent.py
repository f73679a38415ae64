"""What the loop asks of an agent."""

from abc import ABC, abstractmethod

import numpy as np


class Agent(ABC):
    """The base class of agents. A constructor takes `features`, `actions` and `random_seed`.

    An observation is a flat array of `features` numbers, and actions are numbered from 0.
    """

    needs_signals: str = "none"
    """The least that it must be told: "none", "boundaries" or "ids"."""

    @abstractmethod
    def act(self, observation: np.ndarray, explore: bool) -> int:
        """The action to take. Without `explore`, the one that it holds to be best."""

    @abstractmethod
    def learn(
        self, observation: np.ndarray, action: int, reward: float, following: np.ndarray, last: bool
    ) -> float | None:
        """Learn from one step, and return its TD error from before that, if it has one.

        :param last: Whether no reward can follow. It is False where an episode was only cut short.
        """

    def on_segment_end(self) -> None:  # noqa: B027  (optional)
        """Called at each boundary, if the signals are "boundaries" or "ids"."""

    def on_concept(self, concept: int) -> None:  # noqa: B027
        """Called before a concept's episodes, held-out ones too, if the signals are "ids"."""

    def take_events(self) -> list[tuple[str, int | None]] | None:
        """What it has noticed since the last call, or None if it reports nothing.

        An event is a kind, such as "alarm", and the number of one of its own concepts, or None.
        """
        return None
