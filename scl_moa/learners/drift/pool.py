"""What FastSlow and ConceptPool have in common: moa.scl.pool.PoolClassifier."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from capymoa.base import MOAClassifier
from capymoa.stream import Schema

from scl_moa.jvm.callbacks import reraising
from scl_moa.jvm.runtime import java_errors
from scl_moa.learners.adapters.detectors import Choice, moa_detector
from scl_moa.learners.events import ReportsEvents
from scl_moa.learners.java_parts import HasJavaParts
from scl_moa.validation import whole_number

_Z_95 = 1.96


@dataclass(frozen=True)
class Forecast:
    """Rows are counted as in `events`. What is not known yet is None."""

    probabilities: dict[int, float]
    """Of each concept that has followed the active one."""
    row: float | None
    """Where the active concept should end."""
    interval: tuple[float, float] | None
    """The rows between which it should end, with a probability of 95%."""

    @property
    def concept(self) -> int | None:
        """The likeliest to come next."""
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)


class Pool(ReportsEvents, HasJavaParts, MOAClassifier):
    named_parts = ("detector", "clusterer")

    def _start(
        self, pool: Any, schema: Schema, detector: Choice, budget: int, window: int, seed: int
    ) -> None:
        pool.detectorOption.setCurrentObject(moa_detector(detector))
        pool.budgetOption.setValue(whole_number("budget", budget, 1, 10_000))
        pool.windowOption.setValue(whole_number("window", window, 20, 100_000))
        with java_errors(f"{self} cannot start"):
            MOAClassifier.__init__(self, pool, schema, random_seed=seed)

    def concepts(self) -> pd.DataFrame:
        """Each stored concept: whether it is active, its rows, and its recent error rate."""
        table = np.array([list(row) for row in self.moa_learner.concepts()]).reshape(-1, 4)
        types = {"concept": int, "active": bool, "rows": int, "error": float}
        return pd.DataFrame(table, columns=list(types)).astype(types).set_index("concept")

    def forecast(self) -> Forecast:
        """Which concept comes next, from those that have followed this one, and when."""
        forecast = self.moa_learner.forecast()
        probabilities = {int(concept): float(p) for concept, p in forecast.next().items()}
        if not len(end := forecast.end()):
            return Forecast(probabilities, None, None)
        row, reach = float(end[0]), _Z_95 * float(end[1])
        return Forecast(probabilities, row, (row - reach, row + reach))

    def forget(self, concept: int) -> None:
        """Drop a concept's model and rows. The model of the present starts again without them.

        :param concept: Its number, as in `concepts` and `events`.
        """
        with reraising(), java_errors(f"{self} failed"):
            self.moa_learner.forget(whole_number("concept", concept, 0))
