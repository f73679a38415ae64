"""Hoeffding trees, from CapyMOA."""

from capymoa import classifier
from capymoa.core.moa.splitcriteria import SplitCriterion
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.arguments import arguments_of
from scl_moa.learners.adapters.capymoa import NO_DRAWS, FromCapyMOA


class _Tree(FromCapyMOA):
    def __init__(
        self,
        schema: Schema,
        *,
        grace_period: int = 200,
        split_criterion: str | SplitCriterion = "InfoGainSplitCriterion",
        confidence: float = 0.001,
        tie_threshold: float = 0.05,
        leaf_prediction: str = "NaiveBayesAdaptive",
        nb_threshold: int = 0,
        numeric_attribute_observer: str = "GaussianNumericAttributeClassObserver",
        binary_split: bool = False,
        max_byte_size: int = 33554433,
        memory_estimate_period: int = 1000000,
        stop_mem_management: bool = True,
        remove_poor_attrs: bool = False,
        disable_prepruning: bool = True,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**arguments_of(_Tree, locals()))


class HoeffdingTree(_Tree, classifier.HoeffdingTree):
    """A tree that splits a leaf once enough rows agree on how (Domingos and Hulten, 2000).

    Its splits take it beyond naive Bayes, which is what one leaf answers:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.from_generators(["generators.RandomTreeGenerator"], rows=6000)
    >>> bayes, tree = (scl.evaluate(spec, scenario) for spec in ("NaiveBayes", "HoeffdingTree"))
    >>> tree.k_avg > bayes.k_avg + 0.05
    True
    """

    exceptions = NO_DRAWS
    regression_counterpart = "HoeffdingTreeReg"


class HAT(_Tree, classifier.HoeffdingAdaptiveTree):
    """A Hoeffding tree that replaces branches whose errors drift (Bifet and Gavaldà, 2009).

    The rule changes, and it follows sooner than a plain tree:

    >>> import scl_moa as scl
    >>> rules = [f"generators.STAGGERGenerator -f {rule}" for rule in (3, 1)]
    >>> scenario = scl.scenarios.from_generators(rules, rows=2000)
    >>> plain, hat = (scl.evaluate(spec, scenario) for spec in ("HoeffdingTree", "HAT"))
    >>> hat.prequential_kappa > plain.prequential_kappa + 0.1
    True
    """

    exceptions = {"other_seed": "MOA seeds its nodes with a constant."}
