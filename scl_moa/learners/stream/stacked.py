"""Cheap experts, mixed by weights that are learned online."""

import functools
from collections.abc import Sequence
from typing import Any

import pandas as pd
from capymoa.base import MOAClassifier
from capymoa.core import Instance
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.jvm.runtime import java_class, java_errors
from scl_moa.learners.base import Learner, check_schema
from scl_moa.learners.java_parts import HasJavaParts
from scl_moa.learners.nested import Part
from scl_moa.validation import one_of, whole_number


class Stacked(Learner, HasJavaParts, MOAClassifier):
    """Cheap experts, mixed by weights that are learned online. The first learner to try.

    It predicts a class or a number, and needs no signals. The experts are the recent labels, near
    neighbours, forests, small networks, a linear model, models of any text, and a slow forest that
    does not forget. The idea is Wolpert's (1992); this design is ours, and the manual's page on it
    has more.

    :param experts: Your own learners, as specs or objects, to mix with those.
    :param without: Built-in experts to leave out: "slow", "labels", "neighbours", "forest",
        "network", "linear" or "words".

    It follows new classes as well as a forest of the present, and keeps the old ones:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> scenario = scl.scenarios.schedule([digits.only(0, 1), digits.only(2, 3)], rows=600)
    >>> kept, lost = (scl.evaluate(spec, scenario) for spec in ("Stacked", "Stacked(without=slow)"))
    >>> kept.bwt > -0.1, kept.k_avg > lost.k_avg
    (True, True)
    """

    tasks = ("classification", "regression")
    named_parts = ("without",)
    reads_series = True
    # Only a run that has to call it through Python reads these.
    _cautions = (
        "Stacked was run through Python, where it takes each row to follow the last label. With "
        "late labels or a probe it then does worse. In MOA, choose scl.Stacked.",
    )

    def __init__(
        self,
        schema: Schema,
        *,
        experts: Sequence[Part] | Part = (),
        without: Sequence[str] | str = (),
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        stacked = java_class("moa.classifiers.scl.Stacked")()
        for expert in _several(experts):
            stacked.addExpert(str(expert), self._part("experts", expert, schema, seed))
        built_in = [str(name) for name in java_class("moa.scl.stack.Panel").NAMES]
        left_out = [one_of("without", name, built_in) for name in _several(without)]
        stacked.withoutOption.setValue(",".join(left_out))
        with java_errors(f"{self} cannot start"):
            MOAClassifier.__init__(self, stacked, schema, random_seed=seed)

    @functools.wraps(MOAClassifier.predict)  # which tells the loop that Java does the same
    def predict(self, instance: Instance) -> Any:
        if self.schema.is_classification():
            return super().predict(instance)
        vote = self.moa_learner.getVotesForInstance(instance.java_instance)
        return float(vote[0]) if len(vote) else None

    def on_series_start(self) -> None:
        """The next rows do not follow those so far, and are answered without their history."""
        if stack := self.moa_learner.stack():
            stack.forgetHistory()

    def on_rows_passed(self, x: Any) -> None:
        """Rows without a label add nothing to its history."""

    def trust(self) -> pd.Series:
        """Each expert's share in the latest answers. `Result.trust` has them over a whole run."""
        shares = {str(name): float(share) for name, share in self.moa_learner.trust().items()}
        return pd.Series(shares, dtype=float, name="trust").rename_axis("expert")


def _several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
