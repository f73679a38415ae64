"""Learners of any kind inside one that is written in Java."""

from typing import Any

from capymoa.stream import Schema

from scl_moa.bridge.kinds import MoaPredictor
from scl_moa.bridge.preprocessing import moa_name
from scl_moa.bridge.traits import traits_of
from scl_moa.errors import InputError
from scl_moa.learners.entry import is_java_alone
from scl_moa.learners.nested import Part, inner_learner
from scl_moa.learners.serving import as_moa


class HasJavaParts:
    _part_names: tuple[str | None, ...] = ()

    def _part(self, name: str, part: Part, schema: Schema, seed: int) -> Any:
        """A moa.classifiers.Classifier, of which Java makes as many as it needs."""
        learner = inner_learner(name, part, schema, seed)
        traits = traits_of(learner)
        if traits["reads_series"]:
            raise InputError(
                f"{name}, {learner}, reads a series, but gets rows out of order. Choose another."
            )
        if (needs := traits["needs_signals"]) != "none":
            fix = "Choose another." if needs == "ids" else f"Wrap it: {name}=Detected(learner=...)."
            raise InputError(f"{name}, {learner}, needs the signals {needs!r} but gets none. {fix}")
        self._part_names += (moa_name(learner),)
        if isinstance(learner, MoaPredictor) and is_java_alone(learner):
            return learner.moa_learner
        return as_moa(learner)
