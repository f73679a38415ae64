"""How a learner enters the loop."""

from typing import Any

from capymoa.base import Classifier, MOAClassifier
from capymoa.stream import Schema

from scl_moa.errors import InputError
from scl_moa.jvm.host import host_for
from scl_moa.jvm.intake import intake_of, stream_schema
from scl_moa.jvm.proxy import transport
from scl_moa.jvm.runtime import java_class
from scl_moa.jvm.traits import traits_of

_HOOKS = ("on_segment_start", "on_segment_end", "on_concept_ids")


def check_schema(learner: Classifier, name: str, schema: Schema) -> None:
    if getattr(learner, "schema", None) is None:  # CapyMOA's OSNN keeps none
        learner.schema = schema
    own = stream_schema(learner)
    if _outline(own) != _outline(schema):
        raise InputError(
            f"{name} was built for another stream ({'; '.join(own.describe_difference(schema))}). "
            "Build it with scenario.schema."
        )
    if was_trained(learner) and _meanings(own) != _meanings(schema):
        raise InputError(
            f"{name} was trained on a stream whose labels or nominal values differ, or are in "
            "another order. Build a new learner, or go on with result.model.learn."
        )


def _meanings(schema: Schema) -> list[Any]:
    return [schema.get_label_values(), *schema.get_nominal_attributes().values()]


def _outline(schema: Schema) -> tuple[int, int, int]:
    return (
        schema.get_num_attributes(),
        schema.get_num_classes(),
        schema.get_num_nominal_attributes(),
    )


def in_loop(learner: Classifier, schema: Schema, signals: Any, batch_size: int) -> Any:
    """A moa.scl.learner.LoopLearner. Java refuses signals or a batch size that do not suit it."""
    header, classifiers = schema.get_moa_header(), java_class("moa.scl.learner.Classifiers")
    traits = traits_of(learner)
    if isinstance(learner, MOAClassifier):
        classifiers.vet(learner.moa_learner)
        if traits["needs_signals"] == "none" and is_java_alone(learner):
            pure = traits["predicts_purely"]
            return classifiers.inLoop(learner.moa_learner, header, signals, batch_size, pure)
    bridged = java_class("moa.scl.bridge.PythonLearner")(transport(host_for(learner)), header)
    return bridged.runWith(signals, batch_size)


def is_java_alone(learner: MOAClassifier) -> bool:
    return not (intake_of(learner) or any(hasattr(learner, hook) for hook in _HOOKS)) and all(
        getattr(getattr(learner, method), "__func__", None) is getattr(MOAClassifier, method)
        for method in ("train", "predict", "predict_proba")
    )


def was_trained(learner: Classifier) -> bool:
    in_java = isinstance(learner, MOAClassifier) and learner.moa_learner.trainingHasStarted()
    return bool(in_java or getattr(learner, "_has_run", False))
