"""Nearest neighbours with a self-adjusting memory."""

from capymoa.base import MOAClassifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import real_number, switch, whole_number


class SAMKNN(Learner, MOAClassifier):
    """Nearest neighbours in a short-term memory, and in a long-term one that agrees with it.

    MOA's implementation of Losing, Hammer and Wersing (2016), with CapyMOA's arguments. MOA's
    reads the label of the row that it predicts, to record which memory was right. Here that record
    is made on training, and the draws are seeded.

    :param limit: The most rows in both memories. It takes 8 × `limit`² bytes, so the default is a
        fifth of theirs.
    :param relative_ltm_size: The long-term memory's share of the limit.

    The labels swap. It drops the rows that contradict the latest, which a plain window keeps:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[300, 150], held_out=100)
    >>> knn, sam = (scl.evaluate(spec, scenario) for spec in ("KNN", "SAMKNN(limit=200)"))
    >>> knn.prequential_kappa < 0.2, sam.prequential_kappa > 0.35
    (True, True)
    """

    exceptions = {"other_seed": "It draws only to compress its long memory, which seldom answers."}

    def __init__(
        self,
        schema: Schema,
        *,
        k: int = 5,
        limit: int = 1000,
        min_stm_size: int = 50,
        relative_ltm_size: float = 0.4,
        recalculate_stm_error: bool = False,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        options = (
            f"-k {whole_number('k', k, 1)} -w {whole_number('limit', limit, 1, 20_000)} "
            f"-m {whole_number('min_stm_size', min_stm_size, 1)} "
            f"-p {real_number('relative_ltm_size', relative_ltm_size, 0, 1)}"
            f"{' -r' * switch('recalculate_stm_error', recalculate_stm_error)}"
        )
        learner = java_class("moa.classifiers.scl.SAMkNN")
        super().__init__(learner, schema, options, whole_number("random_seed", random_seed, 0))
