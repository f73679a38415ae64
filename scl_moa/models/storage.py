"""The stored form of a model: a zip of a description in JSON and a pickle."""

import json
import pickle
import zipfile
import zlib
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from typing import Any

import jpype

from scl_moa import __version__
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError
from scl_moa.files import PathLike, replacing
from scl_moa.jvm.state import dumps

FORMAT = "scl-moa-model"
VERSION = 1

_ABOUT, _LEARNER = "model.json", "learner.pickle"


@dataclass(frozen=True)
class Facts:
    """All that a model has beside its learner."""

    name: str
    layout: Layout
    signals: str
    concepts: tuple[str, ...]
    in_segment: bool = False
    """Whether the learner has been told that a segment starts, since the end of its run."""


def pickled(learner: Any, facts: Facts) -> bytes:
    try:
        return dumps({"learner": learner, "labels": facts.layout.labels})
    except Exception as error:  # a learner's own code may raise anything
        raise InputError(
            f"{facts.name} cannot be saved ({str(error)[:200]}). Choose another learner or, for "
            "a class of your own, give it __getstate__ and __setstate__."
        ) from None


def write(learner: Any, facts: Facts, path: PathLike) -> None:
    content = pickled(learner, facts)
    libraries = {name: version(name) for name in ("capymoa", "torch", "numpy")}
    about = {
        "format": FORMAT,
        "version": VERSION,
        "versions": {"scl_moa": __version__, **libraries},
        **asdict(replace(facts, layout=replace(facts.layout, labels=()))),
    }
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_ABOUT, json.dumps(about))
        archive.writestr(_LEARNER, content)


def read(path: PathLike) -> tuple[Any, Facts]:
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read(_ABOUT))
            newer = (about["format"], about["version"]) > (FORMAT, VERSION)
            content = b"" if newer else archive.read(_LEARNER)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{path} is damaged, or no model of scl_moa. Give a file from --save or Model.save."
        ) from None
    if newer:
        raise InputError(
            f"{path} has format version {about['version']}, and this scl_moa reads up to "
            f"{VERSION}. Upgrade scl_moa."
        )
    try:
        parts = pickle.loads(content)
    except (ImportError, AttributeError, jpype.JException) as error:
        raise InputError(
            f"Cannot load the learner in {path}: {error}. Run where its class can be imported; "
            f"it was saved with {about['versions']}."
        ) from None
    layout = _layout(about["layout"], parts["labels"])
    concepts = tuple(about["concepts"])
    facts = Facts(about["name"], layout, about["signals"], concepts, about["in_segment"])
    return parts["learner"], facts


def _layout(stored: dict[str, Any], labels: tuple[Any, ...]) -> Layout:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()}
    nominal = {int(position): tuple(values) for position, values in stored["nominal"].items()}
    return replace(Layout(**fields), nominal=nominal, labels=labels)
