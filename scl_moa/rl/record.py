"""The counts of a run of episodes, in the form of every other result."""

from typing import Any

import numpy as np

from scl_moa import defaults
from scl_moa.persistence.formats import library_versions
from scl_moa.rl.scenario import Environments
from scl_moa.scores.returns import stream_scores
from scl_moa.scores.tasks import REINFORCEMENT

WINDOW = 100
"""The episodes in a rolling score."""

_MOST_POINTS, _MOST_EVENTS = 2000, 100_000


def tallies(played: list[list[float]], references: np.ndarray) -> np.ndarray:
    """A row for each episode, with the columns that `scores.returns` describes."""
    own = np.array(played)
    return np.column_stack((np.ones(len(own)), own[:, 0], references, own[:, 1:]))


def record_of(
    scenario: Environments,
    settings: dict[str, Any],
    segments: list[np.ndarray],
    checkpoints: list[list[np.ndarray]],
    events: list[dict[str, Any]] | None,
    cost: dict[str, Any],
) -> dict[str, Any]:
    """Segments and the checkpoints' cells are `tallies`."""
    note = (
        "A row is an episode, and a return is scaled from 0 for a random policy to 1 for the best."
    )
    about = {
        "scenario": scenario.name,
        "seed": scenario.seed,
        "holdout": None,
        "data_notes": [note],
    }
    return cost | {
        "task": REINFORCEMENT.name,
        "settings": settings | about,
        "target": "return",
        "batch_size": 1,
        "features": scenario.features,
        "classes": [],
        "concepts": [concept.name for concept in scenario.concepts],
        "rows": scenario.rows,
        "abstentions": 0,
        "notes": [],
        "versions": library_versions(),
        "segments": [
            {"concept": concept, "rows": len(own), "counts": {"learner": _summed(own)}}
            for concept, own in zip(scenario.order, segments, strict=True)
        ],
        "checkpoints": [
            {"rows": (n + 1) * scenario.episodes, "segment": n, "counts": list(map(_summed, cells))}
            for n, cells in enumerate(checkpoints)
        ],
        "anytime_checkpoints": [],
        "held_out": [[[0, scenario.held_out]] for _ in scenario.concepts],
        "curve": _curve(segments),
        "predictions": None,
        "events": events and events[:_MOST_EVENTS],
        "events_dropped": max(0, len(events or ()) - _MOST_EVENTS),
    }


def _summed(episodes: np.ndarray) -> list[list[float]]:
    return [episodes.sum(0).tolist()]


def _curve(segments: list[np.ndarray]) -> dict[str, list[Any]]:
    from scipy.signal import lfilter  # slow to import, and every study imports this module

    length, episodes = len(segments[0]), np.concatenate(segments)
    every = max(10, len(episodes) // _MOST_POINTS)
    within = np.union1d(np.arange(every, length, every), [length])
    starts = np.repeat(np.arange(0, len(episodes), length), len(within))
    ends = starts + np.tile(within, len(segments))
    totals = np.vstack((np.zeros_like(episodes[0]), episodes.cumsum(0)))
    sums = {
        "rolling": totals[ends] - totals[np.maximum(ends - WINDOW, starts)],
        "sliding": totals[ends] - totals[np.maximum(ends - WINDOW, 0)],
        "cumulative": totals[ends],
        "fading": lfilter([1], [1, -defaults.FADING_FACTOR], episodes, axis=0)[ends - 1],
    }
    curve: dict[str, list[Any]] = {"rows": ends.tolist()}
    for kind, points in sums.items():
        scores = [stream_scores([point]) for point in points]
        for metric in REINFORCEMENT.stream:
            curve[f"{kind}_{metric}"] = [None if np.isnan(s[metric]) else s[metric] for s in scores]
    return curve
