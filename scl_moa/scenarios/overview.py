"""What a scenario's figure shows."""

import numpy as np
from matplotlib.figure import Figure

from scl_moa.data.rows import Rows
from scl_moa.errors import InputError
from scl_moa.report.scenario_figure import View, scenario_figure
from scl_moa.scenarios.geometry import coordinates
from scl_moa.scenarios.scenario import Scenario
from scl_moa.scenarios.survey import Survey, finite_rows

_MOST_VIEWS = 12
_POINTS = 600
_BINS = 200


def plot(scenario: Scenario) -> Figure:
    rows = finite_rows(scenario, "plot")
    survey = Survey(scenario, _POINTS, max(1, min(_BINS, rows // 10)))
    starts = []
    samples: dict[int, Rows] = {}
    for stay in survey:
        starts.append(stay.start)
        if len(stay.sample) and len(samples) < _MOST_VIEWS:
            samples.setdefault(stay.concept, stay.sample)
    if not samples:
        raise InputError(f"{scenario.name!r} has no rows to plot. Give it some.")

    layout = survey.layout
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
        View(survey.names[concept], part, sample.y)
        for (concept, sample), part in zip(samples.items(), parts, strict=True)
    ]
    counts = {survey.names[concept]: survey.counts[concept] for concept in sorted(survey.counts)}
    return scenario_figure(scenario.name, counts, [*starts, rows], views, layout.classes, axes)
