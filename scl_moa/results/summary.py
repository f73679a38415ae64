"""A run as plain values, for JSON."""

import dataclasses
import math
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from scl_moa.results.result import Result

_FACTS = (
    "learner",
    "scenario",
    "seed",
    "learner_seed",
    "signals",
    "batch_size",
    "rows",
    "features",
)


def summary(result: "Result") -> dict[str, Any]:
    return {
        **{name: getattr(result, name) for name in _FACTS},
        "schedule": dataclasses.asdict(result.schedule),
        "fold": result.fold,
        "labels_given": result.labels_given,
        "classes": len(result.classes),
        "concepts": len(result.concepts),
        "abstentions": result.abstentions,
        "prequential_kappa": _or_none(result.prequential_kappa),
        "k_avg": _or_none(result.k_avg),
        "bwt": _or_none(result.bwt),
        "prequential_accuracy": _or_none(result.prequential()["accuracy"]),
        "next_concept_kappa": _or_none(result.next_concept_kappa),
        "baselines": {name: _named(scores) for name, scores in result.baselines().iterrows()},
        "kappa_matrix": _nested(result.matrix()),
        "probe": result.probe,
        "recall_k_avg": _or_none(result.recall_k_avg),
        "recall_bwt": _or_none(result.recall_bwt),
        **{f"{name}_floor": _or_none(floor) for name, floor in result.recall_floors.items()},
        "recall_kappa_matrix": _nested(result.matrix(recall=True)) if result.probe else None,
        "detection": _named(result.detection()) if result.reports_events else None,
        "reevaluation_kappa": (
            list(map(_or_none, result.reevaluation()["kappa"]))
            if result.schedule.reevaluate
            else None
        ),
        "seconds": result.seconds,
        "model_bytes": result.model_bytes,
        "holdout": result.holdout,
        "held_out_counts": {
            concept: {label: int(count) for label, count in counts.items() if count}
            for concept, counts in result.held_out_counts().iterrows()
        },
        "notes": list(result.notes),
        "warnings": result.warnings,
    }


def _named(scores: pd.Series) -> dict[str, float | None]:
    return {name: _or_none(score) for name, score in scores.items()}


def _nested(matrix: pd.DataFrame) -> list[list[float | None]]:
    return [list(map(_or_none, row)) for row in matrix.to_numpy()]


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
