"""MOA's temporally augmented wrapper."""

from capymoa.base import MOAClassifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.learners.entry import is_java_alone
from scl_moa.learners.nested import Part, inner_learner
from scl_moa.validation import whole_number


class TemporallyAugmented(Learner, MOAClassifier):
    """Adds the latest labels to each row's features: the baseline for learners of series.

    MOA's implementation of Žliobaitė et al. (2015). On held-out rows, and in a model's
    predictions, its own predictions take the labels' place.

    :param learner: Any of MOA's that takes its rows raw, as a spec or an object.
    :param lags: How many labels are added.

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.series(features=1, rows=600, held_out=200)
    >>> plain, lagged = (scl.evaluate(spec, scenario) for spec in ("ARF", "TemporallyAugmented"))
    >>> lagged.prequential_kappa > plain.prequential_kappa + 0.1
    True
    """

    def __init__(
        self,
        schema: Schema,
        *,
        learner: Part = "ARF",
        lags: int = 1,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        inner = inner_learner("learner", learner, schema, seed)
        if not (isinstance(inner, MOAClassifier) and is_java_alone(inner)):
            raise InputError(
                f"learner, {inner}, needs Python or preprocessed rows, and MOA's wrapper gives it "
                "neither. Choose one such as ARF or HoeffdingTree."
            )
        wrapper = java_class("moa.classifiers.meta.TemporallyAugmentedClassifier")()
        wrapper.baseLearnerOption.setCurrentObject(inner.moa_learner)
        wrapper.numOldLabelsOption.setValue(whole_number("lags", lags, 1, 10_000))
        super().__init__(wrapper, schema, random_seed=seed)
