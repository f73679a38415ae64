"""The simplest stream classifiers, from CapyMOA."""

from capymoa import classifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.arguments import arguments_of
from scl_moa.learners.adapters.capymoa import NO_DRAWS, FromCapyMOA


class NaiveBayes(FromCapyMOA, classifier.NaiveBayes):
    """Gaussian naive Bayes (John and Langley, 1995). Old rows weigh as much as new ones.

    >>> import scl_moa as scl
    >>> scl.evaluate("NaiveBayes", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = NO_DRAWS

    def __init__(self, schema: Schema, *, random_seed: int = defaults.RANDOM_SEED) -> None:
        super().__init__(**arguments_of(NaiveBayes, locals()))


class KNN(FromCapyMOA, classifier.KNN):
    """The nearest neighbours (Cover and Hart, 1967) among the latest rows.

    >>> import scl_moa as scl
    >>> scl.evaluate("KNN(k=5)", scl.scenarios.virtual_drift(seed=0), max_rows=50).k_avg > 0.8
    True
    """

    exceptions = NO_DRAWS
    regression_counterpart = "KNNReg"

    def __init__(
        self,
        schema: Schema,
        *,
        k: int = 3,
        window_size: int = 1000,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**arguments_of(KNN, locals()))


class NoChange(FromCapyMOA, classifier.NoChange):
    """Repeats the last label: the floor for a series (Žliobaitė et al., 2015).

    >>> import scl_moa as scl
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore"):  # that it ties with this very baseline
    ...     scl.evaluate("NoChange", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg
    0.0
    """

    exceptions = NO_DRAWS

    def __init__(self, schema: Schema, *, random_seed: int = defaults.RANDOM_SEED) -> None:
        super().__init__(**arguments_of(NoChange, locals()))


class MajorityClass(FromCapyMOA, classifier.MajorityClass):
    """Predicts the class that has been most frequent.

    >>> import scl_moa as scl
    >>> rows = [{"size": i % 7, "kind": "rare" if i % 3 == 0 else "usual"} for i in range(200)]
    >>> scl.evaluate("MajorityClass", scl.scenarios.from_data(rows)).model.predict({"size": 1})
    'usual'
    """

    exceptions = NO_DRAWS

    def __init__(self, schema: Schema, *, random_seed: int = defaults.RANDOM_SEED) -> None:
        super().__init__(**arguments_of(MajorityClass, locals()))
