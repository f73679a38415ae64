"""Why some of a run's scores are missing, or may not mean what they seem to."""

from collections.abc import Iterator
from typing import Any

from scl_moa.errors import listed
from scl_moa.results.metrics import Confusion

# Prequential kappas that are nearer than this tie.
_TIE = 0.005
# Most learners abstain until they have learned something, which takes fewer rows than this.
_FIRST_ROWS = 100


def undefined_scores(record: dict[str, Any]) -> Iterator[str]:
    concepts, last = record["concepts"], record["checkpoints"][-1:]
    faults: dict[str, list[str]] = {}
    for name, cells in zip(concepts, last[0]["counts"] if last else [], strict=False):
        if cells is not None and Confusion(cells).classes_present < 2:
            fault = "held-out rows of one class only" if cells else "no held-out rows"
            faults.setdefault(fault, []).append(name)
    for fault, names in faults.items():
        if len(names) == 1:
            yield f"Concept {names[0]!r} has {fault}: its kappa is NaN and left out of means."
        else:
            yield f"Concepts {listed(names)} have {fault}: kappa is NaN and left out of means."
    uniform = [
        concepts[segment["concept"]]
        for segment in record["segments"]
        if Confusion(segment["counts"]["learner"]).classes_present < 2
    ]
    if uniform:
        yield (
            "Prequential kappa leaves out the segments that have fewer than two classes, "
            f"in the concepts {listed(dict.fromkeys(uniform))}."
        )


def undefined_recall(record: dict[str, Any]) -> Iterator[str]:
    last = record["checkpoints"][-1] if record["checkpoints"] else {}
    names = [
        name
        for name, before, after in zip(
            record["concepts"], last.get("counts", []), last.get("recall") or [], strict=False
        )
        if Confusion(after).classes_present < 2 <= Confusion(before).classes_present
    ]
    if names:
        yield (
            f"The probe leaves too few held-out rows of {listed(names)} to score: recall is NaN "
            "there and left out of means. Use a smaller probe, or hold out more rows."
        )


def many_abstentions(abstentions: int, rows: int, labels: int | None) -> Iterator[str]:
    if abstentions > max(_FIRST_ROWS, rows / 2):
        cause = "It may not cope with this data's missing values, scale or number of classes."
        if labels is not None and labels < _FIRST_ROWS:
            cause = f"It was given {labels} labels."
        yield (
            f"The learner abstained on {abstentions:,} of {rows:,} rows, which count as wrong. "
            + cause
        )


def against_no_change(learner: float, no_change: float, score: str) -> Iterator[str]:
    if no_change >= learner - _TIE:
        verb = "beats" if no_change > learner + _TIE else "ties with"
        yield (
            f"The no-change baseline, which repeats the last label, {verb} the learner: its "
            f"prequential {score} is {no_change:z.3f} against {learner:z.3f}. That score does not "
            "show that the learner has learned from the features."
        )
