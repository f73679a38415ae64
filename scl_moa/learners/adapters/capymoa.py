"""CapyMOA's learners, with our rules for seeds and copies."""

from typing import Any, ClassVar

import jpype
from capymoa.stream import Schema

from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import whole_number

NO_DRAWS = {"other_seed": "It draws no random numbers."}


class FromCapyMOA(Learner):
    """Its arguments are those of CapyMOA's class."""

    # Threads would hang Python at exit.
    fixed_options: ClassVar[tuple[str, ...]] = ("CLI", "minibatch_size", "number_of_jobs")

    def __init__(self, schema: Schema, *, random_seed: int = 1, **options: Any) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        try:
            super().__init__(schema, **options)
        except (jpype.JException, AssertionError, TypeError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"{self} cannot take {options}: {reason}. Check the values.") from None
        # CapyMOA resets without reseeding, and so differs from MOA on the same seed.
        restart = java_class("moa.scl.learner.Classifiers").restart
        self.random_seed = int(restart(self.moa_learner, schema.get_moa_header(), seed))
