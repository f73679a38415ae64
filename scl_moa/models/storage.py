"""What a model's file holds."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from scl_moa.data.derivation import Derivation
from scl_moa.data.rows import Layout
from scl_moa.errors import InputError, JavaError
from scl_moa.files import PathLike, check_output, writing_to
from scl_moa.jvm.runtime import lack_of_memory
from scl_moa.persistence.archives import MODEL_FILE
from scl_moa.persistence.pickling import dumps


@dataclass(frozen=True)
class Metadata:
    """All that a model has beside its learner."""

    name: str
    layout: Layout
    signals: str
    concepts: tuple[str, ...]
    in_segment: bool = False
    """Whether the learner has been told that a segment starts, since the end of its run."""


def pickled(learner: Any, metadata: Metadata, history: Any) -> bytes:
    try:
        return dumps({"learner": learner, "labels": metadata.layout.labels, "history": history})
    except Exception as error:  # a learner's own code may raise anything
        if lack := lack_of_memory(error):
            raise JavaError(f"{metadata.name} cannot be saved: {lack}") from None
        raise InputError(
            f"{metadata.name} cannot be saved ({str(error)[:200]}). Choose another learner or, for "
            "a class of your own, give it __getstate__ and __setstate__."
        ) from None


def write(learner: Any, metadata: Metadata, history: Any, path: PathLike) -> None:
    check_output(path, "model", MODEL_FILE.wrote, "path")
    about = asdict(replace(metadata, layout=replace(metadata.layout, labels=())))
    with writing_to(path, "path"):
        MODEL_FILE.write(path, about, pickled(learner, metadata, history))


def read(path: PathLike) -> tuple[Any, Metadata, Any]:
    contents = MODEL_FILE.read(path)
    about, parts = contents.about, contents.objects()
    layout = _layout(about["layout"], parts["labels"])
    concepts = tuple(about["concepts"])
    metadata = Metadata(about["name"], layout, about["signals"], concepts, about["in_segment"])
    return parts["learner"], metadata, parts.get("history")


def _layout(stored: dict[str, Any], labels: tuple[Any, ...]) -> Layout:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()}
    nominal = {int(position): tuple(values) for position, values in stored["nominal"].items()}
    if "derivation" in stored:
        fields["derivation"] = Derivation.from_json(stored["derivation"])
    return replace(Layout(**fields), nominal=nominal, labels=labels)
