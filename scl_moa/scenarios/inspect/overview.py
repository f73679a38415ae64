"""What a scenario's figure shows."""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure

from scl_moa.data.rows import Rows
from scl_moa.errors import InputError
from scl_moa.report.scenario_figure import View, scenario_figure
from scl_moa.scenarios.geometry import coordinates
from scl_moa.scenarios.inspect.sampling import Sampler
from scl_moa.scenarios.streamed import Streamed, finite_rows

_MOST_VIEWS = 12
_POINTS = 600
_BINS = 200


def plot(scenario: Streamed) -> Figure:
    rows = finite_rows(scenario, "plot")
    sampler = Sampler(scenario, _POINTS)
    bins = np.linspace(0, rows, 1 + max(1, min(_BINS, rows // 10))).round()
    counts: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(bins) - 1))
    samples: dict[int, Rows] = {}
    starts = []
    for stay in sampler:
        starts.append(stay.start)
        counts[stay.concept] += np.diff(bins.clip(stay.start, stay.end))
        places = np.searchsorted(bins, list(stay.strays), side="right") - 1
        for place, concept in zip(places, stay.strays.values(), strict=True):
            counts[stay.concept][place] -= 1
            counts[concept][place] += 1
        if len(stay.sample) and len(samples) < _MOST_VIEWS:
            samples.setdefault(stay.concept, stay.sample)
    if not samples:
        raise InputError(f"{scenario.name!r} has no rows to plot. Give it some.")

    layout, names = sampler.layout, [concept.name for concept in sampler.concepts]
    x = np.concatenate([sample.x for sample in samples.values()])
    axes: tuple[str, ...]
    if layout.features == 2 and not layout.nominal:
        points, axes = x, layout.feature_names
    else:
        points = coordinates(layout, x, np.ones(len(x), bool), axes=2)
        points = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
        axes = ("Component 1", "Component 2")
    parts = np.split(points, np.cumsum([len(sample) for sample in samples.values()])[:-1])
    views = [
        View(names[concept], part, sample.y)
        for (concept, sample), part in zip(samples.items(), parts, strict=True)
    ]
    lanes = {names[concept]: counts[concept] for concept in sorted(counts)}
    return scenario_figure(scenario.name, lanes, [*starts, rows], views, layout.classes, axes)
