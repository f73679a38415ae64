"""The stored form of a result: JSON with a format version, and Parquet for its rows."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from scl_moa.files import PathLike, replacing
from scl_moa.persistence.formats import RESULT, damaged

_KEYS = {
    "settings", "batch_size", "features", "classes", "concepts", "rows", "abstentions", "seconds",
    "model_bytes", "notes", "versions", "segments", "checkpoints", "anytime_checkpoints", "curve",
    "predictions", "target", "held_out",
}  # fmt: skip


def write_record(record: dict[str, Any], path: PathLike, *, rows_apart: bool = False) -> None:
    """:param rows_apart: Put any predictions in a Parquet file beside it, which comes first."""
    if rows_apart and record["predictions"] is not None:
        with replacing(Path(path).with_suffix(".parquet")) as file:
            predictions(record).to_parquet(file)
        record = record | {"predictions": None, "predictions_apart": True}
    with replacing(path) as file:
        file.write(json.dumps(record, allow_nan=False, separators=(",", ":")).encode())


def predictions(record: dict[str, Any]) -> pd.DataFrame:
    values = pd.DataFrame(record["predictions"], columns=["label", "prediction"]).astype(float)
    if not record["classes"]:
        return values
    codes = values.fillna(-1).astype(int)
    return codes.apply(pd.Categorical.from_codes, categories=record["classes"])


def read_record(path: PathLike) -> dict[str, Any]:
    record = RESULT.read_json(path)
    if missing := _KEYS - record.keys():
        raise damaged(path, f"it lacks {', '.join(sorted(missing))}")
    if record.pop("predictions_apart", False):
        record["predictions"] = _read_rows(Path(path).with_suffix(".parquet"), record["classes"])
    return record


def _read_rows(path: Path, classes: list[str]) -> list[Any]:
    try:
        rows = pd.read_parquet(path).astype(object)
    except (OSError, ValueError) as error:
        raise damaged(path, error, "file of predictions") from None
    if classes:
        indices = {label: index for index, label in enumerate(classes)}
        rows = rows.map(indices.get).astype(object)
    return list(rows.where(rows.notna(), None).to_numpy().tolist())
