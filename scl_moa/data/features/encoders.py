"""Features of texts and images from a pretrained encoder. Each input is encoded only once."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from scl_moa import defaults
from scl_moa.arguments import name_of
from scl_moa.data.derivation import Encoder
from scl_moa.data.features import pretrained
from scl_moa.data.features.extraction import digest_of, finite_features
from scl_moa.data.features.store import feature_store
from scl_moa.data.readers.images import image_bytes, open_image
from scl_moa.errors import InputError
from scl_moa.files import PathLike
from scl_moa.validation import usable_device

_FORMAT_VERSION = 1
# Texts are sorted by length within so many batches, which saves most of the padding.
_SORTED_BATCHES = 64


def open_encoder(
    given: PathLike, reads: str, device: Any, batch_size: int, cache: PathLike | None
) -> Encoder:
    """:param reads: "text" or "images"."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"{name_of('encoder')} must be a model's name or folder; got {given!r:.60}. A module "
            "or a function goes to labelled(...).features()."
        )
    device = str(usable_device(device or defaults.DEVICE))
    name, revision = pretrained.locate(os.fspath(given))
    width = pretrained.load_network(name, revision, reads, device).width
    folder = None if cache is None else str(Path(cache).expanduser().resolve())
    return Encoder(name, revision, reads, width, device, batch_size, folder)


def encode(encoder: Encoder, inputs: np.ndarray, bar: tqdm | None = None) -> np.ndarray:
    """A row for each text or image, and NaN for None. Only a batch of images is in memory."""
    texts = encoder.reads == "text"
    step = encoder.batch_size * (_SORTED_BATCHES if texts else 1)
    features = np.full((len(inputs), encoder.width), np.nan, np.float32)
    with feature_store(_cache_file(encoder)) as store:
        for start in range(0, len(inputs), step):
            block = dict(enumerate(inputs[start : start + step], start))
            keys = {row: _key(given, texts) for row, given in block.items() if given is not None}
            known = store.find(keys.values())
            if new := {key: block[row] for row, key in keys.items() if key not in known}:
                store.add(dict(zip(new, _computed(encoder, [*new.values()]), strict=True)))
                known |= store.find(new)
            for row, key in keys.items():
                features[row] = known[key]
            if bar is not None:
                bar.update(len(block))
    return features


def _computed(encoder: Encoder, inputs: list[Any]) -> np.ndarray:
    from scl_moa.persistence import devices

    device = str(devices.device(encoder.device))  # a saved model may have come from a GPU
    network = pretrained.load_network(encoder.name, encoder.revision, encoder.reads, device)
    opened = inputs if encoder.reads == "text" else [open_image(image) for image in inputs]
    return finite_features(network.apply(opened, encoder.batch_size), repr(encoder.name))


def _key(given: Any, is_text: bool) -> bytes:
    return hashlib.sha256(given.encode() if is_text else image_bytes(given)).digest()


@cache
def _cache_file(encoder: Encoder) -> Path | None:
    if encoder.cache is None:
        return None
    made_by = [encoder.revision, encoder.reads, encoder.device, pretrained.libraries(encoder.reads)]
    return Path(encoder.cache) / f"{digest_of([_FORMAT_VERSION, *made_by])}.sqlite"
