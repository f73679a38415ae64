"""The stored form of a result: JSON with a format version, and Parquet for its rows."""

import io
from pathlib import Path
from typing import Any

import pandas as pd

from scl_moa.files import PathLike, replacing
from scl_moa.persistence.formats import RESULT, checksum, damaged
from scl_moa.results.consistency import contradictions

MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What reading a record of the wrong shape may raise."""

_KEYS = {
    "settings", "batch_size", "features", "classes", "concepts", "rows", "abstentions", "seconds",
    "model_bytes", "notes", "versions", "segments", "checkpoints", "anytime_checkpoints", "curve",
    "predictions", "target", "held_out",
}  # fmt: skip


def write_record(record: dict[str, Any], path: PathLike, *, rows_apart: bool = False) -> None:
    """:param rows_apart: Put any predictions in a Parquet file beside it, which comes first."""
    if rows_apart and record["predictions"] is not None:
        rows = predictions(record).to_parquet()
        with replacing(Path(path).with_suffix(".parquet")) as file:
            file.write(rows)
        record = record | {
            "predictions": None,
            "predictions_apart": True,
            "predictions_checksum": checksum(rows),
        }
    RESULT.write_json(path, record, allow_nan=False, separators=(",", ":"))


def predictions(record: dict[str, Any]) -> pd.DataFrame:
    values = pd.DataFrame(record["predictions"], columns=["label", "prediction"]).astype(float)
    if not record["classes"]:
        return values
    codes = values.fillna(-1).astype(int)
    return codes.apply(pd.Categorical.from_codes, categories=record["classes"])


def read_record(path: PathLike) -> dict[str, Any]:
    record, vouched = RESULT.read_json(path)
    if missing := _KEYS - record.keys():
        raise damaged(path, f"it lacks {', '.join(sorted(missing))}")
    expected = record.pop("predictions_checksum", None)
    if record.pop("predictions_apart", False):
        rows = Path(path).with_suffix(".parquet")
        record["predictions"] = _read_rows(rows, record["classes"], expected if vouched else None)
    try:
        fault = None if vouched else next(contradictions(record), None)
    except MALFORMED as error:
        fault = repr(error)
    if fault:
        raise damaged(path, fault)
    return record


def _read_rows(path: Path, classes: list[str], expected: str | None) -> list[Any]:
    try:
        stored = path.read_bytes()
        if expected and expected != checksum(stored):
            raise ValueError("it does not match its checksum")
        rows = pd.read_parquet(io.BytesIO(stored)).astype(object)
    except (OSError, ValueError) as error:
        raise damaged(path, error, "file of predictions") from None
    if classes:
        indices = {label: index for index, label in enumerate(classes)}
        rows = rows.map(indices.get).astype(object)
    return list(rows.where(rows.notna(), None).to_numpy().tolist())
