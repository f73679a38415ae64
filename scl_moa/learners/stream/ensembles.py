"""Ensembles of Hoeffding trees, from CapyMOA. They have ten members, where it has a hundred."""

from typing import Any

from capymoa import classifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.arguments import arguments_of
from scl_moa.learners.adapters.capymoa import FromCapyMOA
from scl_moa.validation import whole_number


class _Bagging(FromCapyMOA):
    def __init__(
        self,
        schema: Schema,
        *,
        ensemble_size: int = defaults.ENSEMBLE_SIZE,
        base_learner: Any = None,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        ensemble_size = whole_number("ensemble_size", ensemble_size, 1)
        super().__init__(**arguments_of(_Bagging, locals()))


class OzaBag(_Bagging, classifier.OnlineBagging):
    """Online bagging of ten Hoeffding trees (Oza and Russell, 2001). It detects no drift.

    Its trees get the rows with different weights, and so differ:

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.from_generators(["generators.SEAGenerator"], rows=500)
    >>> result = scl.evaluate("OzaBag", scenario)
    >>> trees = result.model.learner.moa_learner.getSubClassifiers()
    >>> result.k_avg > 0.5, len({tree.trainingWeightSeenByModel() for tree in trees}) > 5
    (True, True)
    """


class LeveragingBag(_Bagging, classifier.LeveragingBagging):
    """Bagging of ten trees, with heavier weights and ADWIN to reset the worst (Bifet et al., 2010).

    The labels swap. It follows them sooner than plain bagging:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[600, 600], held_out=100)
    >>> plain = scl.evaluate("OzaBag(ensemble_size=3)", scenario)
    >>> leveraging = scl.evaluate("LeveragingBag(ensemble_size=3)", scenario)
    >>> plain.prequential_kappa < 0.3, leveraging.prequential_kappa > 0.4
    (True, True)
    """


class SRP(FromCapyMOA, classifier.StreamingRandomPatches):
    """Streaming random patches: ten trees, each on its own features (Gomes et al., 2019).

    The labels swap. It follows them, where a learner that weighs all rows alike cannot:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[600, 300], held_out=100)
    >>> bayes = scl.evaluate("NaiveBayes", scenario)
    >>> srp = scl.evaluate("SRP(ensemble_size=3)", scenario)
    >>> bayes.prequential_kappa < 0.1, srp.prequential_kappa > 0.6
    (True, True)
    """

    exceptions = {"copy_keeps_training": "MOA cannot serialise it once it has learned."}

    def __init__(
        self,
        schema: Schema,
        *,
        ensemble_size: int = defaults.ENSEMBLE_SIZE,
        base_learner: Any = "trees.HoeffdingTree -g 50 -c 0.01",
        max_features: int | float | str = 0.6,
        training_method: str = "RandomPatches",
        lambda_param: float = 6.0,
        drift_detection_method: str = "ADWINChangeDetector -a 1.0E-5",
        warning_detection_method: str = "ADWINChangeDetector -a 1.0E-4",
        disable_weighted_vote: bool = False,
        disable_drift_detection: bool = False,
        disable_background_learner: bool = False,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        ensemble_size = whole_number("ensemble_size", ensemble_size, 1)
        super().__init__(**arguments_of(SRP, locals()))
