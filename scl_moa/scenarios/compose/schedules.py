"""A scenario from a sequence of concepts."""

from collections.abc import Sequence

import numpy as np

from scl_moa.choices import SIGNALS
from scl_moa.data.limits import MOST_CONCEPTS
from scl_moa.data.parts import Concept, Segment
from scl_moa.data.rows import Layout, Rows
from scl_moa.errors import InputError
from scl_moa.scenarios import classes
from scl_moa.scenarios.compose.dataset import Dataset, common_layout
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import one_of, whole_number


def schedule(
    concepts: Sequence[Dataset],
    *,
    rows: int | Sequence[int] | None = None,
    held_out: int | None = None,
    signals: str = "none",
    name: str = "custom",
    seed: int = 0,
) -> Scenario:
    """A segment for each concept, in the order given. A concept that is listed again returns.

    No row is streamed twice, and each segment is a shuffled, stratified sample of its concept.

    :param concepts: Data sets that were derived from the same one.
    :param rows: Rows in each segment, or a number for each. By default, a segment takes 1/n of
        its concept's rows, where n is the most segments that any of those rows could go to.
    :param held_out: The most held-out rows of a concept. By default, it has all of its own.
    :param signals: What learners are told unless the evaluation says otherwise.
    :param seed: Deals and shuffles the rows.

    >>> from scl_moa.scenarios import mnist_features
    >>> digits = mnist_features().only(3, 8)
    >>> scenario = schedule([digits, digits.contradict(0.3), digits], rows=1000)
    >>> [scenario.concepts[segment.concept].name for segment in scenario.segments]
    ['classes 3 8', 'classes 3 8, severity 0.3', 'classes 3 8']
    """
    if not isinstance(concepts, list | tuple) or not 1 <= len(concepts) <= MOST_CONCEPTS:
        raise InputError(f"concepts must be a list of 1 to {MOST_CONCEPTS:,} Datasets.")
    signals = one_of("signals", signals, SIGNALS)
    most = None if held_out is None else whole_number("held_out", held_out, 1)
    layout = _in_use(common_layout(concepts), concepts)
    distinct = list(dict.fromkeys(concepts))
    rng = generator(seed, "schedule")

    def take(data: Dataset, chosen: np.ndarray) -> Rows:
        return classes.recoded(data._rows[chosen], data.layout, layout)

    dealt = zip(concepts, _deal(concepts, rows, rng), strict=True)
    segments = [Segment(distinct.index(data), take(data, chosen)) for data, chosen in dealt]
    scored = []
    for data, title in zip(distinct, _titles(distinct), strict=True):
        if not data._held.any():
            raise InputError(f"{title!r} has no held-out rows. Hold out more, or make it larger.")
        chosen = np.sort(rng.permutation(np.flatnonzero(data._held))[:most])
        scored.append(Concept(title, take(data, chosen), data._intermediate))
    return Scenario(
        str(name), layout, scored, segments, int(seed), signals, notes=concepts[0]._notes
    )


def _in_use(layout: Layout, concepts: Sequence[Dataset]) -> Layout:
    used = set()
    for data in concepts:
        own = list(classes.labels_of(data.layout))
        used |= {own[index] for index in classes.present(data._rows.y)}
    labels = {label: text for label, text in classes.labels_of(layout).items() if label in used}
    if len(labels) < 2:
        raise InputError(f"The concepts have no class but {list(labels)}. Give at least two.")
    return classes.with_labels(layout, labels)


def _titles(concepts: Sequence[Dataset]) -> list[str]:
    titles: list[str] = []
    for data in concepts:
        title, number = data.name, 1
        while title in titles:
            number += 1
            title = f"{data.name} ({number})"
        titles.append(title)
    return titles


def _deal(
    concepts: Sequence[Dataset], rows: int | Sequence[int] | None, rng: np.random.Generator
) -> list[np.ndarray]:
    """Each segment's rows, as positions in its concept."""
    pools = [data._ids[~data._held] for data in concepts]
    total = 1 + max(pool[-1] for pool in pools)
    sizes = _sizes(pools, rows, total)

    # A stratum's rows are in the same concepts, with the same labels. Drawing from each in
    # proportion keeps a concept's distribution, whatever other segments have taken from it.
    stratum = np.zeros(total, np.int64)
    for data in dict.fromkeys(concepts):
        mark = np.zeros(total, np.int64)
        mark[data._ids[~data._held]] = np.nan_to_num(data._rows.y[~data._held], nan=-1) + 2
        stratum = np.unique(stratum * (mark.max() + 1) + mark, return_inverse=True)[1]

    free = np.ones(total, bool)
    dealt = {}
    for index in sorted(range(len(pools)), key=lambda index: len(pools[index])):
        pool = pools[index]
        left = rng.permutation(np.flatnonzero(free[pool]))
        left = left[np.argsort(stratum[pool[left]], kind="stable")]
        strata, whole = stratum[pool[left]], np.bincount(stratum[pool])
        place = np.arange(len(left)) - np.searchsorted(strata, strata)
        turn = (place + rng.random(len(whole))[strata]) / whole[strata]
        chosen = left[np.argsort(turn, kind="stable")[: sizes[index]]]
        if len(chosen) < (1 if rows is None else sizes[index]):
            raise InputError(
                f"Only {len(chosen):,} rows of {concepts[index].name!r} are left for segment "
                f"{index}. Ask for fewer rows or segments."
            )
        free[pool[chosen]] = False
        dealt[index] = np.flatnonzero(~concepts[index]._held)[rng.permutation(chosen)]
    return [dealt[index] for index in range(len(pools))]


def _sizes(pools: list[np.ndarray], rows: int | Sequence[int] | None, total: int) -> list[int]:
    if rows is None:
        claims = np.zeros(total, np.int64)
        for pool in pools:
            claims[pool] += 1
        return [len(pool) // claims[pool].max() for pool in pools]
    given = rows if isinstance(rows, list | tuple | np.ndarray) else [rows] * len(pools)
    if len(given) != len(pools):
        raise InputError(f"rows has {len(given)} numbers for {len(pools)} segments. Give one each.")
    sizes = [whole_number("rows", size, 1) for size in given]
    demand = np.zeros(total)
    for pool, size in zip(pools, sizes, strict=True):
        demand[pool] += size / len(pool)
    if demand.max() > 1 + 1e-9:
        enough = [int(size / demand.max()) for size in sizes]
        raise InputError(
            "There are too few rows, since none is streamed twice. There are enough for "
            f"rows={enough if given is rows else enough[0]}."
        )
    return sizes
