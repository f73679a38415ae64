"""A learner inside another."""

from typing import TypeAlias

from capymoa.stream import Schema

from scl_moa.bridge.kinds import MoaPredictor, Predictor
from scl_moa.bridge.preprocessing import add_preprocessing, wants_preprocessing
from scl_moa.bridge.traits import traits_of
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError
from scl_moa.jvm.cloning import clone
from scl_moa.learners.building import Recipe, build
from scl_moa.learners.entry import check_fit, was_trained

Part: TypeAlias = Recipe | Predictor


def inner_learner(name: str, part: Part, schema: Schema, seed: int) -> Predictor:
    """A learner that shares nothing with the caller's, and gets its rows as it would in a run."""
    learner = _made(name, part, schema, seed)
    if hasattr(learner, "attach_with"):
        raise InputError(
            f"{name}, {learner}, waits for the events of capymoa.ocl. Wrap it: OCL(strategy=...)."
        )
    if isinstance(learner, MoaPredictor) and traits_of(learner)["reads_series"]:
        raise InputError(f"{name}, {learner}, must be the outermost learner. Run it unwrapped.")
    return learner


def _made(name: str, part: Part, schema: Schema, seed: int) -> Predictor:
    user_data = layout_of(schema).is_user_data
    if not isinstance(part, Predictor):
        return build(part, schema, seed, user_data=user_data)
    try:
        learner = clone(part)
    except Exception as error:  # a learner's own code may raise anything
        raise InputError(
            f"{name}, {part}, cannot be copied ({str(error)[:200]}). Give it as a spec."
        ) from None
    check_fit(learner, name, schema)
    if wants_preprocessing(learner, schema, user_data) and not was_trained(learner):
        add_preprocessing(learner, schema)
    return learner
