"""What stands between the stream and a learner from elsewhere."""

from dataclasses import dataclass, replace
from typing import Any

from capymoa.base import BatchClassifier, MOAClassifier, SKClassifier
from capymoa.stream import Schema
from torch import nn

from scl_moa.data.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError
from scl_moa.jvm.schemas import layout_of, schema_for

# MOA's learners that compute with raw values: a large one swamps them, and a missing one can
# silence them for good.
_ARITHMETIC = ("AdaGrad", "Perceptron", "SAMkNN", "SGD", "SGDMultiClass", "SPegasos")


@dataclass
class Intake:
    """Kept on the learner, so that it is copied and saved with it."""

    schema: Schema
    """That of the stream. The learner's own describes the preprocessed rows."""
    preprocessor: Preprocessor


def intake_of(learner: Any) -> Intake | None:
    return getattr(learner, "_intake", None)


def stream_schema(learner: Any) -> Schema:
    return (intake_of(learner) or learner).schema


def moa_name(learner: Any) -> str | None:
    """The name of its Java class, if it is one of MOA's learners."""
    if isinstance(learner, MOAClassifier):
        return str(learner.moa_learner.getClass().getSimpleName())
    return None


def wants_intake(learner: Any, schema: Schema, own_data: bool) -> bool:
    """Networks and scikit-learn's learners do, unless their class says otherwise.

    MOA's do on a user's data only, since elsewhere they must score as under MOA's own task.
    """
    if intake_of(learner):
        return False
    if isinstance(learner, MOAClassifier):
        return own_data and moa_name(learner) in _ARITHMETIC
    parts = (learner, *vars(learner).values())
    by_kind = any(isinstance(part, nn.Module | SKClassifier) for part in parts)
    return bool(getattr(learner, "needs_preprocessing", by_kind)) and layout_of(schema).preprocess


def encoded_schema(schema: Schema) -> Schema:
    layout = layout_of(schema)
    return schema_for(Preprocessor(layout).output(layout), schema.dataset_name)


def add_intake(learner: Any, schema: Schema) -> None:
    """One-hot only if the learner was built for `encoded_schema`."""
    learner.schema = getattr(learner, "schema", None) or schema
    one_hot = not learner.schema.get_num_nominal_attributes()
    learner._intake = Intake(schema, Preprocessor(layout_of(schema), one_hot=one_hot))


def grow(learner: Any, layout: Layout) -> None:
    """Tell a learner of new classes or nominal values."""
    old, intake = stream_schema(learner), intake_of(learner)
    schema = schema_for(replace(layout, shape=tuple(old.shape)), old.dataset_name)
    hook = getattr(learner, "on_schema_grown", None)
    new_classes = layout.classes[old.get_num_classes() :]
    fixed = intake or isinstance(learner, BatchClassifier | SKClassifier)
    if new_classes and fixed and not (hook or isinstance(learner, MOAClassifier)):
        raise InputError(
            f"{type(learner).__name__} cannot take the new class {new_classes[0]!r}. List all "
            "classes beforehand, with from_data(classes=...), or give it on_schema_grown()."
        )
    if intake:  # its inputs stay as they are: a new value counts as missing
        intake.schema = schema
        schema = schema_for(replace(layout_of(learner.schema), classes=layout.classes), "encoded")
    learner.schema = schema
    if hook:
        hook()
