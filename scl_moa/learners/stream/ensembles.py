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

    >>> import scl_moa as scl
    >>> scl.evaluate("OzaBag", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """


class LeveragingBag(_Bagging, classifier.LeveragingBagging):
    """Bagging of ten trees, with heavier weights and ADWIN to reset the worst (Bifet et al., 2010).

    >>> import scl_moa as scl
    >>> scl.evaluate("LeveragingBag", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """


class SRP(FromCapyMOA, classifier.StreamingRandomPatches):
    """Streaming random patches: ten trees, each on its own features (Gomes et al., 2019).

    >>> import scl_moa as scl
    >>> scl.evaluate("SRP", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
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
