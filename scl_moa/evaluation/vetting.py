"""What is settled about a learner before its run starts."""

from typing import Any

from capymoa.base import BatchClassifier, Classifier, MOAClassifier
from capymoa.stream import Schema

from scl_moa.errors import InputError, one_of, whole_number
from scl_moa.evaluation.options import SIGNALS
from scl_moa.jvm.runtime import java_class

_HOOKS = ("on_segment_start", "on_segment_end", "on_concept_ids")


def vet(learner: Classifier, name: str, schema: Schema, signals: str) -> None:
    """Refuse a learner that cannot give true scores on this stream with these signals."""
    needs = one_of(f"needs_signals of {name}", getattr(learner, "needs_signals", "none"), SIGNALS)
    if SIGNALS.index(needs) > SIGNALS.index(signals):
        raise InputError(
            f"{name} needs the signals {needs!r}, but this run gives {signals!r}. "
            f"Run it with signals={needs!r} (--signals {needs})."
        )
    own = getattr(learner, "schema", None)
    if not isinstance(own, Schema):
        raise InputError(f"{name} has no schema. Have it call super().__init__(schema).")
    if _outline(own) != _outline(schema):
        raise InputError(
            f"{name} was built for another stream ({'; '.join(own.describe_difference(schema))}). "
            "Build it with scenario.schema."
        )
    if isinstance(learner, MOAClassifier):
        objection = java_class("moa.scl.learner.MoaLearner").objectionTo(learner.moa_learner)
        if objection:
            raise InputError(str(objection))


def _outline(schema: Schema) -> tuple[int, int, int]:
    return (
        schema.get_num_attributes(),
        schema.get_num_classes(),
        schema.get_num_nominal_attributes(),
    )


def batch_size_of(learner: Classifier, name: str, asked: int | None) -> int:
    # Only a batch learner's attribute is sure to mean the rows per step.
    own = getattr(learner, "batch_size", None) if isinstance(learner, BatchClassifier) else None
    if own is None:
        return asked or 1
    if asked not in (None, own):
        raise InputError(
            f"{name} has its own batch_size of {own}, but the run asks for {asked}. "
            f"Build the learner with batch_size={asked}."
        )
    return whole_number(f"batch_size of {name}", own, 1)


def stays_in_java(learner: Classifier) -> bool:
    """Whether the learner is MOA's alone, with no Python code in its way."""
    return (
        isinstance(learner, MOAClassifier)
        and all(
            getattr(getattr(learner, method), "__func__", None) is getattr(MOAClassifier, method)
            for method in ("train", "predict", "predict_proba")
        )
        and not any(hasattr(learner, hook) for hook in _HOOKS)
    )


def cautions(learner: Any) -> list[str]:
    """What a reader of this learner's scores should know."""
    notes = []
    moa = isinstance(learner, MOAClassifier)
    if learner.moa_learner.trainingHasStarted() if moa else getattr(learner, "_has_run", False):
        notes.append(
            "The learner had been trained before this run, and its scores include that. "
            "Build a new one for a run from scratch."
        )
    if hasattr(learner, "attach_with"):
        notes.append(
            "The learner may listen for the events of capymoa.ocl, which this loop does not send. "
            "Whatever it does at task boundaries was not done."
        )
    return notes
