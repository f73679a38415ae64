"""The simplest stream classifiers, from CapyMOA."""

from capymoa import classifier
from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.arguments import arguments_of
from scl_moa.learners.adapters.capymoa import BY_RANGE, NO_DRAWS, FromCapyMOA


class NaiveBayes(FromCapyMOA, classifier.NaiveBayes):
    """Gaussian naive Bayes (John and Langley, 1995). Old rows weigh as much as new ones.

    The labels swap. The 600 old rows outweigh the 300 new ones to the end:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[600, 300], held_out=100)
    >>> final = scl.evaluate("NaiveBayes", scenario).matrix().iloc[-1].tolist()
    >>> final[0] > 0.8, final[1] < -0.8
    (True, True)
    """

    exceptions = NO_DRAWS

    def __init__(self, schema: Schema, *, random_seed: int = defaults.RANDOM_SEED) -> None:
        super().__init__(**arguments_of(NaiveBayes, locals()))


class KNN(FromCapyMOA, classifier.KNN):
    """The nearest neighbours (Cover and Hart, 1967) among the latest rows.

    The labels swap. A short window follows them sooner:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=[300, 150], held_out=100)
    >>> long, short = (scl.evaluate(spec, scenario) for spec in ("KNN", "KNN(window_size=50)"))
    >>> long.prequential_kappa < 0.3, short.prequential_kappa > 0.6
    (True, True)
    """

    exceptions = NO_DRAWS | BY_RANGE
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
