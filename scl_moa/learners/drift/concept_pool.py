"""A model for each concept."""

import functools
import math
from typing import Any

from capymoa.base import MOAClassifier
from capymoa.core import Instance
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.adapters.detectors import Choice
from scl_moa.learners.adapters.moa import moa_object
from scl_moa.learners.base import check_schema
from scl_moa.learners.drift.pool import Pool
from scl_moa.learners.nested import Part
from scl_moa.validation import one_of, real_number, whole_number

_RECOGNITIONS = ("likelihood", "equivalence", "similarity")


class ConceptPool(Pool):
    """A model of any learner for each concept, used again when that concept returns.

    One more model follows the present, since the stored ones get each row late, once it is clear
    where it belongs. The manual describes the methods, and where they depart from Yang, Wu
    and Zhu (2006) and from Li, Wu and Hu (2012).

    :param learner: Any learner that needs no signals, as a spec or an object.
    :param recognition: "likelihood" of the recent labels; "equivalence" of a new model and a stored
        one; or "similarity" of the inputs' clusters, which needs no labels.
    :param detector: Watches the active concept's errors: any of MOA's, named as for `Detected`.
        Similarity needs none.
    :param budget: The most concepts that are stored. The one unused for longest makes room.
    :param window: The rows that count as the present. No decision is made on fewer.
    :param equivalence: The share of rows on which two models agree, less that on which they
        differ, above which they are of one concept.
    :param clusterer: For similarity: any of MOA's stream clusterers, with its options.

    >>> import scl_moa as scl
    >>> rules = [f"generators.STAGGERGenerator -f {rule}" for rule in (1, 2)]
    >>> scenario = scl.scenarios.from_generators(rules, order=[0, 1, 0], rows=1000)
    >>> pool = scl.evaluate("ConceptPool(learner=moa:bayes.NaiveBayes)", scenario).model.learner
    >>> len(pool.concepts()), pool.forecast().concept
    (2, 1)
    """

    tasks = ("classification", "regression")
    takes_unlabelled = True

    def __init__(
        self,
        schema: Schema,
        *,
        learner: Part = "ARF",
        recognition: str = "likelihood",
        detector: Choice = "ADWIN",
        budget: int = 16,
        window: int = 250,
        equivalence: float = 0.8,
        clusterer: str = "clustream.WithKmeans -m 15",
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        if not isinstance(clusterer, str):
            raise InputError(f"clusterer must be MOA's text for one; got {clusterer!r}.")
        pool = java_class("moa.classifiers.scl.ConceptPool")()
        pool.learnerOption.setCurrentObject(self._part("learner", learner, schema, seed))
        pool.recognitionOption.setChosenLabel(one_of("recognition", recognition, _RECOGNITIONS))
        pool.equivalenceOption.setValue(real_number("equivalence", equivalence, -1, 1))
        pool.clustererOption.setCurrentObject(
            moa_object("clusterer", clusterer.removeprefix("moa:"))
        )
        self._start(pool, schema, detector, budget, window, seed)

    @functools.wraps(MOAClassifier.predict)  # which tells the loop that Java does the same
    def predict(self, instance: Instance) -> Any:
        if self.schema.is_classification():
            return super().predict(instance)
        vote = self.moa_learner.getVotesForInstance(instance.java_instance)
        return float(vote[0]) if len(vote) and not math.isnan(vote[0]) else None

    def train_on_unlabeled(self, instance: Instance) -> None:
        """A row without a label, which counts for similarity alone."""
        self.train(Instance.from_array(self.schema, instance.x))
