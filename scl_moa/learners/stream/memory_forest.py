"""A forest that does not forget."""

from capymoa.base import MOAClassifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import whole_number


class MemoryForest(Learner, MOAClassifier):
    """Random trees, regrown in turn from a sample of all rows so far. FastSlow's slow learner.

    Age plays no part in the sample, so it keeps what it has learned under virtual drift, and does
    not follow real drift. Splits are drawn as by Geurts, Ernst and Wehenkel (2006), but between
    two rows, and each tree is grown on a bootstrap sample.

    :param memory_size: The most rows that are kept. A row's weight raises its chance to be one.
    :param ensemble_size: The number of trees.

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> naive, forest = (scl.evaluate(spec, scenario) for spec in ("Naive", "MemoryForest"))
    >>> naive.bwt < -0.8, forest.bwt > -0.2
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        memory_size: int = 4000,
        ensemble_size: int = 20,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        options = (
            f"-m {whole_number('memory_size', memory_size, 1, 10_000_000)} "
            f"-s {whole_number('ensemble_size', ensemble_size, 1, 10_000)}"
        )
        forest = java_class("moa.classifiers.scl.MemoryForest")
        super().__init__(forest, schema, options, whole_number("random_seed", random_seed, 0))
