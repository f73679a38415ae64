"""How the fields of stored classes have changed from one format version to the next."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from scl_moa.persistence.formats import LEARNER, OBJECTS_VERSION

State = dict[str, Any]


@dataclass(frozen=True)
class Step:
    """Brings a class's fields from the version before to `version`."""

    version: int
    renamed: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, Any] = field(default_factory=dict)
    """With the value that an older object gets."""
    removed: Sequence[str] = ()
    convert: Callable[[State], None] = lambda state: None
    """Changes values in place. It comes after the renaming and adding, and before the removing."""

    def applied(self, state: State) -> State:
        state = deepcopy(dict(self.added)) | {self.renamed.get(k, k): v for k, v in state.items()}
        self.convert(state)
        return {name: value for name, value in state.items() if name not in self.removed}


# By each class's present name. The class must inherit from `Versioned`.
PYTHON_STEPS: dict[str, list[Step]] = {
    "learners.neural.regularisation.ewc:_Consolidation": [Step(2, renamed={"springs": "penalty"})],
    "learners.neural.regularisation.online_ewc:_RunningFisher": [
        Step(2, renamed={"springs": "penalty"})
    ],
    "learners.neural.regularisation.quadratic_penalty:QuadraticPenalty": [
        Step(2, renamed={"stiffness": "importance"})
    ],
}

_STAMPED = Step(2, added={"stamp": None})

# Java leaves an added field null or 0, which its class must expect, and skips a removed one.
JAVA_STEPS: dict[str, list[Step]] = {
    "moa.classifiers.scl.ARF": [_STAMPED],
    "moa.classifiers.scl.Disagreement": [_STAMPED],
    "moa.classifiers.scl.KNNReg": [_STAMPED],
    "moa.classifiers.scl.MemoryForest": [_STAMPED],
    "moa.classifiers.scl.SAMkNN": [_STAMPED],
    "moa.classifiers.scl.SOKNL": [_STAMPED],
    "moa.scl.Mistake": [Step(2, added=dict.fromkeys(("advice", "argument", "value")))],
    "moa.scl.bridge.PythonClassifier": [_STAMPED],
    "moa.scl.loop.Arrivals$Awaited": [
        Step(2, renamed={"opinions": "history"}, added={"skipped": 0})
    ],
    "moa.scl.loop.LabelSchedule": [Step(2, added={"countsGaps": False, "skipped": 0})],
    "moa.scl.loop.Paused": [Step(2, renamed={"ledger": "state"})],
    "moa.scl.loop.RunRecord": [Step(2, added={"unscored": 0})],
    "moa.scl.loop.RunState": [Step(2, added={"unscored": 0})],
    "moa.scl.pool.PoolClassifier": [_STAMPED],
    "moa.scl.source.Row": [Step(2, added={"gap": 0})],
}


def stored_name(kind: type) -> str:
    return f"{kind.__module__.removeprefix('scl_moa.')}:{kind.__qualname__}"


class Versioned:
    """Is pickled with the format version, and takes the steps since then when it is loaded."""

    def __getstate__(self) -> State:
        return vars(self) | {"_version": OBJECTS_VERSION}

    def __setstate__(self, state: State) -> None:
        state = dict(state)
        version = state.pop("_version", 1)
        LEARNER.check_version(f"This {type(self).__name__}", version)
        kinds = reversed(type(self).__mro__)
        steps = [step for kind in kinds for step in PYTHON_STEPS.get(stored_name(kind), ())]
        for step in sorted(steps, key=lambda step: step.version):
            if step.version > version:
                state = step.applied(state)
        vars(self).update(state)
