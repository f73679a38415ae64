"""CapyMOA's stream learners, under short names and with our rules for seeds and copies."""

from typing import Any, ClassVar

import jpype
from capymoa import classifier
from capymoa.stream import Schema

from scl_moa.errors import InputError
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.base import Learner, check_schema
from scl_moa.validation import whole_number

NO_DRAWS = {"other_seed": "It draws no random numbers."}


class FromCapyMOA(Learner):
    """Its arguments are those of CapyMOA's class."""

    # Threads would hang Python at exit.
    fixed_options: ClassVar[tuple[str, ...]] = ("CLI", "minibatch_size", "number_of_jobs")

    def __init__(self, schema: Schema, *, random_seed: int = 1, **options: Any) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        try:
            super().__init__(schema, **options)
        except (jpype.JException, AssertionError, TypeError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"{self} cannot take {options}: {reason}. Check the values.") from None
        # CapyMOA resets without reseeding, and so differs from MOA on the same seed.
        restart = java_class("moa.scl.learner.Classifiers").restart
        self.random_seed = int(restart(self.moa_learner, schema.get_moa_header(), seed))


class _Ensemble(FromCapyMOA):
    """Of ten members, as ARF is, where CapyMOA has a hundred."""

    def __init__(self, schema: Schema, *, ensemble_size: int = 10, **options: Any) -> None:
        size = whole_number("ensemble_size", ensemble_size, 1)
        super().__init__(schema, ensemble_size=size, **options)


class NaiveBayes(FromCapyMOA, classifier.NaiveBayes):
    """Gaussian naive Bayes (John and Langley, 1995). Old rows weigh as much as new ones.

    >>> import scl_moa as scl
    >>> scl.evaluate("NaiveBayes", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = NO_DRAWS


class HoeffdingTree(FromCapyMOA, classifier.HoeffdingTree):
    """A tree that splits a leaf once enough rows agree on how (Domingos and Hulten, 2000).

    >>> import scl_moa as scl
    >>> scl.evaluate("HoeffdingTree", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = NO_DRAWS


class HAT(FromCapyMOA, classifier.HoeffdingAdaptiveTree):
    """A Hoeffding tree that replaces branches whose errors drift (Bifet and Gavaldà, 2009).

    >>> import scl_moa as scl
    >>> scl.evaluate("HAT", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = {"other_seed": "MOA seeds its nodes with a constant."}


class KNN(FromCapyMOA, classifier.KNN):
    """The nearest neighbours (Cover and Hart, 1967) among the latest rows.

    >>> import scl_moa as scl
    >>> scl.evaluate("KNN(k=5)", scl.scenarios.virtual_drift(seed=0), max_rows=50).k_avg > 0.8
    True
    """

    exceptions = NO_DRAWS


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


class NoChange(FromCapyMOA, classifier.NoChange):
    """Repeats the last label: the floor for a series (Žliobaitė et al., 2015).

    >>> import scl_moa as scl
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore"):  # that it ties with this very baseline
    ...     scl.evaluate("NoChange", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg
    0.0
    """

    exceptions = NO_DRAWS


class MajorityClass(FromCapyMOA, classifier.MajorityClass):
    """Predicts the class that has been most frequent.

    >>> import scl_moa as scl
    >>> rows = [{"size": i % 7, "kind": "rare" if i % 3 == 0 else "usual"} for i in range(200)]
    >>> scl.evaluate("MajorityClass", scl.scenarios.from_data(rows)).model.predict({"size": 1})
    'usual'
    """

    exceptions = NO_DRAWS
