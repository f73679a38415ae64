"""A fast learner and a slow one."""

from capymoa.stream import Schema

from scl_moa import defaults
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.adapters.detectors import Choice
from scl_moa.learners.base import check_schema
from scl_moa.learners.drift.pool import Pool
from scl_moa.learners.nested import Part
from scl_moa.validation import real_number, switch, whole_number


class FastSlow(Pool):
    """A fast learner for the present, and a slow one for each concept. It needs no signals.

    Cossu et al. (2026) propose such a pair; this design is ours, and the manual's page on it has
    more. After a change it tells new territory, which extends a concept, from contradiction, which
    recalls or starts one. `events()` lists its decisions.

    :param fast: Any learner, as a spec or an object. It gets every row at once.
    :param slow: Likewise; each concept gets a copy. It should not forget under virtual drift.
    :param detector: Watches the active concept's errors: any of MOA's, named as for `Detected`.
    :param budget: The most concepts that are stored. The one unused for longest makes room.
    :param window: The rows that count as the present. No decision is made on fewer.
    :param emphasis: The weight with which the slow learner gets a row that it had wrong and the
        fast one right.
    :param territory: False treats every change as a contradiction, and lets the fast learner vote
        far from the latest rows.
    :param eras: Correct the slow vote when the rows go back to where earlier ones lay. It needs
        `territory`.
    :param head_start: Restart the fast learner from a concept's rows when it trails that concept.

    The labels swap. It starts a second concept, and 20 rows bring back the first:

    >>> import scl_moa as scl
    >>> old = scl.scenarios.mnist_features().only(3, 8)
    >>> scenario = scl.scenarios.schedule([old, old.contradict(1)], rows=800, held_out=100)
    >>> result = scl.evaluate("FastSlow(fast=NaiveBayes)", scenario, probe=20)
    >>> result.bwt < -1, result.recall_k_avg > 0.8
    (True, True)
    """

    def __init__(
        self,
        schema: Schema,
        *,
        fast: Part = "ARF",
        slow: Part = "MemoryForest",
        detector: Choice = "ADWIN",
        budget: int = 16,
        window: int = 250,
        emphasis: float = 4.0,
        territory: bool = True,
        eras: bool = True,
        head_start: bool = True,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        check_schema(schema)
        seed = whole_number("random_seed", random_seed, 0)
        pair = java_class("moa.classifiers.scl.FastSlow")()
        pair.fastOption.setCurrentObject(self._part("fast", fast, schema, seed))
        pair.slowOption.setCurrentObject(self._part("slow", slow, schema, seed))
        pair.emphasisOption.setValue(real_number("emphasis", emphasis, 1, 100))
        pair.noTerritoryOption.setValue(not switch("territory", territory))
        pair.noErasOption.setValue(not switch("eras", eras))
        pair.noHeadStartOption.setValue(not switch("head_start", head_start))
        self._start(pair, schema, detector, budget, window, seed)
