"""A series whose label depends on recent inputs."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scl_moa.data.parts import Concept, Segment
from scl_moa.data.rows import Layout, Rows
from scl_moa.scenarios.orders import checked_order
from scl_moa.scenarios.scenario import Scenario, Series
from scl_moa.scenarios.seeds import generator
from scl_moa.validation import whole_number


def series(
    seed: int = 0,
    *,
    window: int = 5,
    features: int = 4,
    order: Sequence[int] | None = None,
    rows: int = 10_000,
    held_out: int = 2000,
) -> Scenario:
    """Random inputs, labelled 1 if the latest `window` values of one feature sum to more than 0.

    Concept j sums feature j. Each concept's held-out rows are a series of their own, in order.
    At the start of a series the sum has fewer terms, so no label depends on a row outside it.

    :param window: The values in the sum, that of the row itself included.
    :param features: Independent standard normal features, and as many concepts.
    :param order: Each segment's concept, counted from 0. By default, each comes once.
    :param rows: Rows in each segment.
    :param held_out: Held-out rows of each concept.
    """
    window = whole_number("window", window, 1, 10_000)
    features = whole_number("features", features, 1, 1000)
    rows, held_out = whole_number("rows", rows, 1), whole_number("held_out", held_out, 1)
    indices = checked_order(order, features)
    rng = generator(seed, "series")

    def draw(concepts: np.ndarray) -> Rows:
        x = rng.normal(size=(len(concepts), features))
        sums = sliding_window_view(np.pad(x, ((window - 1, 0), (0, 0))), window, axis=0).sum(-1)
        return Rows(x, (sums[np.arange(len(x)), concepts] > 0).astype(np.int64))

    concepts = [Concept(f"sum of x{j}", draw(np.full(held_out, j))) for j in range(features)]
    stream = draw(np.repeat(indices, rows))
    segments = [Segment(c, stream[i * rows : (i + 1) * rows]) for i, c in enumerate(indices)]
    layout = Layout((features,), ("0", "1"))
    return Series("series", layout, concepts, segments, int(seed), signals="boundaries")
