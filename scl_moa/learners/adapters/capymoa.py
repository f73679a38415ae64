"""CapyMOA's learners, with our rules for seeds and copies."""

from typing import Any

import jpype
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema, parameters
from scl_moa.validation import whole_number

NO_DRAWS = {"other_seed": "It draws no random numbers."}
BY_RANGE = {"wild_cell": "MOA scales a feature by its range, until the cell has left the window."}


class FromCapyMOA(Learner):
    """A subclass lists the arguments of CapyMOA's class, less those for threads, which would hang
    Python at exit."""

    def __init__(
        self, schema: Schema, *, random_seed: int = defaults.RANDOM_SEED, **options: Any
    ) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        try:
            super().__init__(schema, **options)
        except (jpype.JException, AssertionError, TypeError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            known = parameters(type(self)) or {}
            given = {k: v for k, v in options.items() if k in known and v != known[k].default}
            raise InputError(f"{self} cannot take {given}: {reason}. Check the values.") from None
        self.moa_learner: Any = java_class("moa.scl.learner.Corrected").of(self.moa_learner)
        # CapyMOA resets without reseeding, and so differs from MOA on the same seed.
        restart = java_class("moa.scl.learner.Classifiers").restart
        self.random_seed = int(restart(self.moa_learner, schema.get_moa_header(), seed))
