"""The warnings that a model gives."""

from scl_moa.arguments import option
from scl_moa.data.spans import Span
from scl_moa.errors import listed, warn
from scl_moa.models.storage import Metadata


def lacks_lags(lacking: int, rows: int) -> None:
    warn(
        f"{lacking:,} of {rows:,} rows lack a lag, and are predicted less well. Lags come only "
        "from the latest labels that the model has learned. Give the known ones to "
        f"{option('learn')}, and predict no further ahead than the shortest lag."
    )


def labels_later_than_lags() -> None:
    warn(
        "Most rows lack a lag that the rows of the model's run had, and are predicted less well. "
        f"Give labels sooner, or evaluate again with the {option('delay')} that they have."
    )


def unknown_values(unknown: dict[str, str]) -> None:
    for column, value in unknown.items():
        warn(
            f"The column {column!r} has values that the model has not met, such as {value!r}. "
            "They count as missing."
        )


def rows_expire(metadata: Metadata) -> None:
    span = Span.of(metadata.expiry, "expiry")
    age = f"{span.rows:,} rows" if span.rows else span
    warn(
        f"Rows have expired without their labels: at most {metadata.max_waiting:,} wait, for {age} "
        "at most. If those labels will still come, raise the model's max_waiting or expiry."
    )


def late_keys(keys: list[str]) -> None:
    warn(
        f"The keys {listed(keys)} came after the model had settled its columns, and are left out. "
        "To use them, make a new model whose first rows have them, even if only as None."
    )


def gave_no_probabilities(name: str) -> None:
    warn(
        f"{name} gave no probabilities other than 0 and 1. If it has none, as with a hinge loss, "
        "these only mark its predicted labels."
    )
