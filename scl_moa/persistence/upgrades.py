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


def _nothing_aside(state: State) -> None:
    import numpy as np

    columns = state["_moments"].shape[:-1]
    state["_aside"], state["_first"] = np.zeros((*columns, 4)), np.zeros((*columns, 0))


def _moments_as_one(state: State) -> None:
    import numpy as np

    state["_moments"] = np.array([state["_count"], state["_mean"], state["_squares"]], float)
    _nothing_aside(state)


def _derives_nothing(state: State) -> None:
    del state["derivation"]  # which leaves the class's default


def _keeps_no_table(state: State) -> None:
    state["_kept"] = None  # an older one lacks the later scores


# By each class's present name. The class must inherit from `Versioned`.
PYTHON_STEPS: dict[str, list[Step]] = {
    "data.features.preprocessing:Preprocessor": [
        Step(2, added=dict.fromkeys(("_aside", "_first")), convert=_nothing_aside),
        Step(2, added={"_hashed": 0}),
    ],
    "data.rows:Layout": [
        Step(2, added={"hashed": 0, "derivation": None}, convert=_derives_nothing),
        Step(2, added={"clustering": False}),
    ],
    # Older objects have it too, from CapyMOA's constructor.
    "learners.adapters.capymoa:FromCapyMOA": [Step(2, added={"moa_learner": None})],
    "learners.neural.core.memory:Memory": [Step(2, added={"latest": []})],
    "learners.neural.core.network:Network": [
        Step(2, added={"_kept_in_eval": [], "_views": None, "_unused": [], "_calling": False}),
        Step(2, added={"takes_ids": False, "_in_loss": False, "_addresses": None}),
    ],
    "learners.neural.core.mlp:CompiledMLP": [Step(2, added={"_hooks": None})],
    "learners.neural.core.strategy:Strategy": [
        Step(2, added=dict.fromkeys(("_at_boundary", "_scheduling")))
    ],
    "learners.neural.replay.er:ER": [Step(2, added={"_frozen_memory": None})],
    "learners.neural.core.target_scaler:TargetScaler": [
        Step(
            2,
            added=dict.fromkeys(("_moments", "_aside", "_first")),
            removed=("_count", "_mean", "_squares"),
            convert=_moments_as_one,
        )
    ],
    "learners.neural.ocl:OCL": [Step(2, added={"_shape": (-1,)})],
    "learners.neural.replay.mir:MIR": [Step(2, added={"_of_this_task": None})],
    "learners.neural.regularisation.ewc:_Consolidation": [Step(2, renamed={"springs": "penalty"})],
    "learners.neural.regularisation.online_ewc:_RunningFisher": [
        Step(2, renamed={"springs": "penalty"})
    ],
    "learners.neural.regularisation.quadratic_penalty:QuadraticPenalty": [
        Step(2, renamed={"stiffness": "importance"})
    ],
    "models.storage:Metadata": [
        Step(2, added={"threads": 1, "max_waiting": 100_000, "expiry": "1000000"}),
        Step(2, added={"began_empty": False, "unused": None, "notes": (), "lines": 0}),
    ],
    "results.study:Study": [Step(2, added={"rank_by": None}, convert=_keeps_no_table)],
}

_STAMPED = Step(2, added={"stamp": None})

# Java leaves an added field null or 0, which its class must expect, and skips a removed one.
JAVA_STEPS: dict[str, list[Step]] = {
    "moa.classifiers.scl.ARF": [_STAMPED, Step(2, added={"members": None})],
    "moa.classifiers.scl.Disagreement": [_STAMPED],
    "moa.classifiers.scl.KNNReg": [_STAMPED],
    "moa.classifiers.scl.MemoryForest": [_STAMPED, Step(2, added={"thrifty": False})],
    "moa.classifiers.scl.SAMkNN": [_STAMPED],
    "moa.classifiers.scl.SOKNL": [_STAMPED, Step(2, added={"offset": None})],
    "moa.scl.Mistake": [Step(2, added=dict.fromkeys(("advice", "argument", "value")))],
    "moa.scl.bridge.PythonClassifier": [_STAMPED],
    "moa.scl.bridge.Traits": [
        Step(
            2,
            added=dict.fromkeys(("takesWeights", "needsEpochs", "preprocesses"), False)
            | {"blockRows": 0},
        )
    ],
    "moa.scl.learner.Event": [Step(2, added=dict.fromkeys(("fileRow", "time")))],
    "moa.scl.loop.Arrivals$Awaited": [
        Step(2, renamed={"opinions": "history"}, added={"skipped": 0, "place": 0})
    ],
    "moa.scl.loop.Curve": [Step(2, added={"experts": None})],
    "moa.scl.loop.Curve$Point": [Step(2, added={"number": 0, "time": 0, "trust": None})],
    "moa.scl.loop.LabelSchedule": [
        Step(2, added={"countsGaps": False, "skipped": 0, "passed": 0, "now": 0}),
        Step(2, added={"hidesLabels": False}),
        Step(
            2,
            added={"readsLabelTimes": False} | dict.fromkeys(("clockDelay", "history", "heldOut")),
        ),
    ],
    "moa.scl.loop.Paused": [Step(2, renamed={"ledger": "state"})],
    "moa.scl.loop.RunRecord": [
        Step(2, added={"unscored": 0} | dict.fromkeys(("blocks", "positive", "areas", "trust"))),
        Step(2, added=dict.fromkeys(("start", "probabilities", "places", "drift", "clusters"))),
    ],
    "moa.scl.loop.RunState": [
        Step(2, added={"unscored": 0, "located": 0}),
        Step(2, added=dict.fromkeys(("places", "keptPlaces", "keptShares", "monitor", "epochs"))),
    ],
    "moa.scl.loop.Settings": [
        Step(
            2, added=dict.fromkeys(("labelTime", "delayTime", "time", "by", "season", "positive"))
        ),
        Step(2, added={"dated": False, "periods": False, "step": 0, "delayMicroseconds": 0}),
        Step(
            2, added={"derived": 0, "epochs": 0} | dict.fromkeys(("lags", "seasonLength", "text"))
        ),
        Step(2, added=dict.fromkeys(("users", "preprocess"))),
    ],
    "moa.scl.score.Agreement": [Step(2, added={"hits": None})],
    "moa.scl.score.ClassificationScoring": [
        Step(2, added=dict.fromkeys(("seasonal", "seasonalWindow", "probabilities", "blocks"))),
        Step(2, added={"bySeries": False, "classes": 0, "named": 0, "labels": 0}),
    ],
    "moa.scl.score.RegressionScoring": [
        Step(
            2, added={"bySeries": False} | dict.fromkeys(("seasonal", "baselineWindows", "blocks"))
        )
    ],
    "moa.scl.source.Layout$Header": [
        Step(2, added={"hashed": 0, "shape": None, "clustering": False})
    ],
    "moa.scl.pool.Design": [Step(2, added={"thrifty": False})],
    "moa.scl.pool.PoolClassifier": [_STAMPED],
    "moa.scl.source.Row": [
        Step(2, added=dict.fromkeys(("gap", "number", "time", "previous", "seasonal"), 0)),
        Step(2, added={"labelTime": 0, "series": 0}),
    ],
    "moa.tasks.EvaluateSCL": [Step(2, added=dict.fromkeys(("positiveOption", "epochsOption")))],
}


def stored_name(kind: type) -> str:
    return f"{kind.__module__.removeprefix('scl_moa.')}:{kind.__qualname__}"


def stamped(state: State) -> State:
    return state | {"_version": OBJECTS_VERSION}


class Versioned:
    """Is pickled with the format version, and takes the steps since then when it is loaded."""

    def __getstate__(self) -> State:
        return stamped(vars(self))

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
