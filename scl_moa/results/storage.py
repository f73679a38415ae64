"""The stored form of a result: JSON with a format version."""

import json
from pathlib import Path
from typing import Any

from scl_moa.errors import InputError
from scl_moa.files import PathLike, replacing

FORMAT = "scl-moa-result"
VERSION = 1

_KEYS = {
    "settings", "batch_size", "features", "classes", "concepts", "rows", "abstentions", "seconds",
    "model_bytes", "notes", "versions", "segments", "checkpoints", "anytime_checkpoints", "curve",
    "predictions", "target", "held_out",
}  # fmt: skip


def write_record(record: dict[str, Any], path: PathLike) -> None:
    with replacing(path) as file:
        file.write(json.dumps(record, allow_nan=False, separators=(",", ":")).encode())


def read_record(path: PathLike) -> dict[str, Any]:
    try:
        record = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        raise damaged(path, error) from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path} is not a result of scl_moa. Give a file from Result.save.")
    if isinstance(record.get("version"), int) and record["version"] > VERSION:
        raise InputError(
            f"{path} has format version {record['version']}, and this scl_moa reads up to "
            f"{VERSION}. Upgrade scl_moa."
        )
    if missing := (_KEYS | {"version"}) - record.keys():
        raise damaged(path, f"it lacks {', '.join(sorted(missing))}")
    return record


def damaged(path: PathLike, cause: object) -> InputError:
    return InputError(f"{path} is damaged or no result ({cause}). Restore it, or run it again.")
