"""Ensembles of Hoeffding trees, from CapyMOA."""

from typing import Any

from capymoa import classifier
from capymoa.stream import Schema

from scl_moa.learners.adapters.capymoa import FromCapyMOA
from scl_moa.validation import whole_number


class _Ensemble(FromCapyMOA):
    """Of ten members, as ARF is, where CapyMOA has a hundred."""

    def __init__(self, schema: Schema, *, ensemble_size: int = 10, **options: Any) -> None:
        size = whole_number("ensemble_size", ensemble_size, 1)
        super().__init__(schema, ensemble_size=size, **options)


class OzaBag(_Ensemble, classifier.OnlineBagging):
    """Online bagging of ten Hoeffding trees (Oza and Russell, 2001). It detects no drift.

    >>> import scl_moa as scl
    >>> scl.evaluate("OzaBag", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """


class LeveragingBag(_Ensemble, classifier.LeveragingBagging):
    """Bagging of ten trees, with heavier weights and ADWIN to reset the worst (Bifet et al., 2010).

    >>> import scl_moa as scl
    >>> scl.evaluate("LeveragingBag", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """


class SRP(_Ensemble, classifier.StreamingRandomPatches):
    """Streaming random patches: ten trees, each on its own features (Gomes et al., 2019).

    >>> import scl_moa as scl
    >>> scl.evaluate("SRP", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = {"copy_keeps_training": "MOA cannot serialise it once it has learned."}
