"""Learning by disagreement."""

from capymoa.base import MOAClassifierSSL
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import real_number, whole_number


class Disagreement(Learner, MOAClassifierSSL):
    """A forest in which, on a row without a label, the trees that agree teach one that does not.

    The rule is SLEADE's (Gomes, Read, Grzenda, Pfahringer and Bifet, 2025), with all votes taken
    before any tree is taught, and without their detection of drift in the inputs. The trees are
    ARF's. Each is replaced when its errors rise, which are counted on real labels alone.

    :param threshold: The share of the other trees that must be exceeded by those that agree.

    Without a label, a row still trains some trees, unless no majority is large enough:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.from_generators(["generators.SEAGenerator"], rows=1000)
    >>> def taught(threshold):
    ...     run = scl.evaluate(f"Disagreement(threshold={threshold})", scenario, labelled=0.1)
    ...     trees = run.model.learner.moa_learner.getSubClassifiers()
    ...     return sum(tree.trainingWeightSeenByModel() for tree in trees)
    >>> taught(0.8) > taught(1)
    True
    """

    def __init__(
        self,
        schema: Schema,
        *,
        ensemble_size: int = defaults.ENSEMBLE_SIZE,
        threshold: float = 0.9,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        options = (
            f"-s {whole_number('ensemble_size', ensemble_size, 2, 10_000)} "
            f"-t {real_number('threshold', threshold, 0, 1)}"
        )
        forest = java_class("moa.classifiers.scl.Disagreement")
        super().__init__(forest, schema, options, whole_number("random_seed", random_seed, 0))
