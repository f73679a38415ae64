"""The stored form of a result: JSON with a format version, and Parquet for its rows."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from scl_moa.errors import InputError
from scl_moa.files import PathLike, replacing

FORMAT = "scl-moa-result"
VERSION = 1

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
    record = read_versioned(path, FORMAT, VERSION, "result")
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


def read_versioned(path: PathLike, form: str, version: int, what: str) -> dict[str, Any]:
    try:
        content = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise damaged(path, error, what) from None
    if not isinstance(content, dict) or content.get("format") != form:
        raise InputError(f"{path} is not a {what} of scl_moa. Give a file that it has saved.")
    if not isinstance(content.get("version"), int):
        raise damaged(path, "it lacks version", what)
    if content["version"] > version:
        raise InputError(
            f"{path} has format version {content['version']}, and this scl_moa reads up to "
            f"{version}. Upgrade scl_moa."
        )
    return content


def damaged(path: PathLike, cause: object, what: str = "result") -> InputError:
    return InputError(f"{path} is damaged or no {what} ({cause}). Restore it, or run it again.")
