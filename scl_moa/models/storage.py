"""What a model's file holds."""

import zlib
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from scl_moa import defaults
from scl_moa.data.derivation import Derivation
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError, JavaError
from scl_moa.files import PathLike, check_output, writing_to
from scl_moa.jvm.runtime import lack_of_memory
from scl_moa.persistence.archives import MODEL_FILE
from scl_moa.persistence.pickling import dumps
from scl_moa.persistence.upgrades import Versioned


@dataclass(frozen=True)
class Metadata(Versioned):
    """What describes a model. Its file has this as JSON."""

    name: str
    layout: Layout
    signals: str
    concepts: tuple[str, ...]
    in_segment: bool = False
    """Whether the learner has been told that a segment starts, since the end of its run."""
    threads: int = defaults.THREADS
    max_waiting: int = defaults.MAX_WAITING
    expiry: str = str(defaults.EXPIRY)
    """A `Span`, as text."""
    began_empty: bool = False
    """Then a row may lack keys."""
    unused: tuple[str, ...] | None = None
    """Once such a model's columns are settled, the keys that it knows of."""
    notes: tuple[str, ...] = ()
    lines: int = 0
    """Those that `scl-moa run` has taken, in all its runs."""


def pickled(parts: dict[str, Any], metadata: Metadata) -> bytes:
    """:param parts: The learner, and whatever else JSON cannot hold."""
    try:
        return dumps(parts | {"labels": metadata.layout.labels})
    except Exception as error:  # a learner's own code may raise anything
        if lack := lack_of_memory(error):
            raise JavaError(f"{metadata.name} cannot be saved: {lack}") from None
        raise InputError(
            f"{metadata.name} cannot be saved ({str(error)[:200]}). Choose another learner or, for "
            "a class of your own, give it __getstate__ and __setstate__."
        ) from None


def check_path(path: PathLike) -> None:
    check_output(path, "model", MODEL_FILE.wrote, "path")


def write(content: bytes, metadata: Metadata, path: PathLike) -> None:
    about = asdict(replace(metadata, layout=replace(metadata.layout, labels=())))
    with writing_to(path, "path"):
        MODEL_FILE.write(path, about, content)


def read(path: PathLike) -> tuple[dict[str, Any], Metadata, int]:
    """With the checksum of its pickle."""
    contents = MODEL_FILE.read(path)
    about, parts = contents.about, contents.objects()
    given = _with_tuples({f.name: about[f.name] for f in fields(Metadata) if f.name in about})
    given["layout"] = _layout(about["layout"], parts["labels"])
    return parts, Metadata(**given), zlib.crc32(contents.pickled)


def _layout(stored: dict[str, Any], labels: tuple[Any, ...]) -> Layout:
    given = _with_tuples(stored)
    nominal = {int(position): tuple(values) for position, values in stored["nominal"].items()}
    if "derivation" in stored:
        given["derivation"] = Derivation.from_json(stored["derivation"])
    return replace(Layout(**given), nominal=nominal, labels=labels)


def _with_tuples(stored: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
