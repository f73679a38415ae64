"""Adaptive Random Forest."""

from capymoa.base import MOAClassifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import real_number, whole_number


class ARF(Learner, MOAClassifier):
    """Adaptive Random Forest: Hoeffding trees that are replaced when their errors drift.

    MOA's implementation of Gomes et al. (2017), with the size of the reference study's forest.

    :param ensemble_size: The number of trees.
    :param max_features: Features tried at each split: a count, a fraction, or "sqrt" for MOA's
        round(sqrt(d)) + 1.
    :param lambda_param: The mean of the Poisson weight with which each tree gets a row.

    The labels swap. It follows them, where a learner that weighs all rows alike cannot:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[600, 300], held_out=100)
    >>> bayes, arf = (scl.evaluate(spec, scenario) for spec in ("NaiveBayes", "ARF"))
    >>> bayes.prequential_kappa < 0.1, arf.prequential_kappa > 0.6
    (True, True)
    """

    regression_counterpart = "ARFReg"

    def __init__(
        self,
        schema: Schema,
        *,
        ensemble_size: int = defaults.ENSEMBLE_SIZE,
        max_features: int | float | str = "sqrt",
        lambda_param: float = 6.0,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        options = forest_options(ensemble_size, max_features, lambda_param)
        forest = java_class("moa.classifiers.scl.ARF")
        super().__init__(forest, schema, options, whole_number("random_seed", random_seed, 0))


def forest_options(ensemble_size: int, max_features: int | float | str, lambda_param: float) -> str:
    return (
        f"-s {whole_number('ensemble_size', ensemble_size, 1)} "
        f"-a {real_number('lambda_param', lambda_param, 1, 1000)} "
        f"{_feature_options(max_features)}"
    )


def _feature_options(max_features: int | float | str) -> str:
    if max_features == "sqrt":
        return "-o (sqrt(M)+1)"
    if isinstance(max_features, str):
        raise InputError(f"max_features must be a number or 'sqrt'; got {max_features!r}.")
    if isinstance(max_features, float):
        percent = round(100 * real_number("max_features as a fraction", max_features, 0.01, 1))
        return f"-o (Percentage (M * (m / 100))) -m {percent}"
    return f"-o (Specified m (integer value)) -m {whole_number('max_features', max_features, 1)}"
