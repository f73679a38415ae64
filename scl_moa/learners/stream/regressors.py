"""MOA's regressors."""

from capymoa import regressor
from capymoa.base import MOARegressor
from capymoa.core.moa.splitcriteria import SplitCriterion
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.arguments import arguments_of
from scl_moa.jvm.runtime import java_class, java_errors
from scl_moa.learners.adapters.capymoa import BY_RANGE, NO_DRAWS, FromCapyMOA
from scl_moa.learners.base import Learner, check_schema
from scl_moa.learners.stream.arf import forest_options
from scl_moa.validation import switch, whole_number


class FIMTDD(FromCapyMOA, regressor.FIMTDD):
    """A regression tree with linear leaves, which replaces branches that drift.

    FIMT-DD, of Ikonomovska, Gama and Džeroski (2011).

    Even before its first split, its linear leaf beats the mean:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.real_regression(order=[0], rows=3000)
    >>> mean = scl.evaluate("HoeffdingTreeReg(grace_period=5000)", scenario)
    >>> linear = scl.evaluate("FIMTDD(grace_period=5000)", scenario)
    >>> linear.rmse_avg < mean.rmse_avg - 1
    True
    """

    tasks = ("regression",)
    exceptions = {"wild_cell": "Its linear leaves standardise by plain sums over all rows."}

    def __init__(
        self,
        schema: Schema,
        *,
        split_criterion: str | SplitCriterion = "VarianceReductionSplitCriterion",
        grace_period: int = 200,
        split_confidence: float = 1e-7,
        tie_threshold: float = 0.05,
        page_hinckley_alpha: float = 0.005,
        page_hinckley_threshold: int = 50,
        alternate_tree_fading_factor: float = 0.995,
        alternate_tree_t_min: int = 150,
        alternate_tree_time: int = 1500,
        regression_tree: bool = False,
        learning_ratio: float = 0.02,
        learning_ratio_decay_factor: float = 0.001,
        learning_ratio_const: bool = False,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**arguments_of(FIMTDD, locals()))


class HoeffdingTreeReg(FIMTDD):
    """FIMT-DD as a plain Hoeffding regression tree: mean leaves, and no drift detection.

    Its splits take it beyond the mean:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.real_regression(order=[0], rows=3000)
    >>> scl.evaluate("HoeffdingTreeReg", scenario).scores("r2").to_dict()["final"] > 0.2
    True
    """

    exceptions = NO_DRAWS

    def __init__(
        self,
        schema: Schema,
        *,
        split_criterion: str | SplitCriterion = "VarianceReductionSplitCriterion",
        grace_period: int = 200,
        split_confidence: float = 1e-7,
        tie_threshold: float = 0.05,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        # MOA has no switch for the detection, so its threshold is put out of reach.
        plain = {"regression_tree": True, "page_hinckley_threshold": 2**31 - 1}
        super().__init__(**arguments_of(FIMTDD, locals() | plain))


class _InJava(Learner, MOARegressor):
    tasks = ("regression",)

    def _start(self, java_name: str, options: str, schema: Schema, random_seed: int) -> None:
        check_schema(schema)
        seed, learner = whole_number("random_seed", random_seed, 0), java_class(java_name)()
        with java_errors(f"{self} cannot start"):
            learner.getOptions().setViaCLIString(options)
            learner.prepareForUse()
            MOARegressor.__init__(self, schema, None, seed, learner)
            restart = java_class("moa.scl.learner.Classifiers").restart
            restart(learner, schema.get_moa_header(), seed)


class _Forest(_InJava):
    _java_name: str

    def __init__(
        self,
        schema: Schema,
        *,
        ensemble_size: int = defaults.ENSEMBLE_SIZE,
        max_features: int | float | str = 0.6,
        lambda_param: float = 6.0,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        options = forest_options(ensemble_size, max_features, lambda_param)
        self._start(self._java_name, options, schema, random_seed)


class ARFReg(_Forest):
    """Adaptive Random Forest for regression (Gomes, Barddal, Ferreira and Bifet, 2018).

    Its arguments are ARF's. It has ten trees, where MOA has a hundred.

    Ten trees beat one:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.real_regression(order=[0], rows=1000)
    >>> one = scl.evaluate("ARFReg(ensemble_size=1)", scenario)
    >>> ten = scl.evaluate("ARFReg", scenario)
    >>> ten.rmse_avg < one.rmse_avg - 0.3
    True
    """

    _java_name = "moa.classifiers.scl.ARFReg"


class SOKNL(_Forest):
    """A forest of which the leaves nearest to a row answer (Sun, Pfahringer, Gomes, Bifet, 2022).

    Its arguments are ARF's. MOA's own reads the label of the row that it predicts, to choose its
    number of leaves; this one chooses when it trains. It has ten trees, where MOA has a hundred.

    The nearest leaves beat the mean of all:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.real_regression(order=[0], rows=600)
    >>> forest, nearest = (scl.evaluate(spec, scenario) for spec in ("ARFReg", "SOKNL"))
    >>> nearest.rmse_avg < forest.rmse_avg - 0.1
    True
    """

    _java_name = "moa.classifiers.scl.SOKNL"


class KNNReg(_InJava):
    """The mean label of the nearest neighbours among the latest rows.

    :param median: Their median in place of the mean.

    >>> import scl_moa as scl
    >>> scl.evaluate("KNNReg(k=5)", scl.scenarios.real_regression(), max_rows=200).rmse_avg < 4
    True
    """

    exceptions = NO_DRAWS | BY_RANGE

    def __init__(
        self,
        schema: Schema,
        *,
        k: int = 10,
        window_size: int = 1000,
        median: bool = False,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        options = f"-k {whole_number('k', k, 1)} -w {whole_number('window_size', window_size, 1)}"
        options += " -m" * switch("median", median)
        self._start("moa.classifiers.scl.KNNReg", options, schema, random_seed)
