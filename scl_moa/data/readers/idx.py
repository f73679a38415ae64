"""The IDX files in which MNIST and its relatives are published."""

import gzip
import math
import struct
import zlib
from pathlib import Path

import numpy as np

from scl_moa.errors import InputError

_UNSIGNED_BYTES = b"\0\0\x08"


def read_idx(path: Path) -> np.ndarray:
    """An IDX file of unsigned bytes, gzipped if its name ends in .gz."""
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}. Download it again.") from None
    if len(content) < 4 or content[:3] != _UNSIGNED_BYTES or len(content) < 4 + 4 * content[3]:
        raise InputError(f"{path} is not an IDX file of unsigned bytes. Download it again.")
    shape = struct.unpack_from(f">{content[3]}I", content, 4)
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape))
    if values.size != math.prod(shape):
        raise InputError(
            f"{path} holds {values.size:,} values, but its header says {math.prod(shape):,}. "
            "Download it again."
        )
    return values.reshape(shape)


def read_images(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    """The images and labels of one part ("train" or "t10k") of a folder laid out as MNIST is."""
    images = read_idx(_find(folder, f"{part}-images", "idx3-ubyte"))
    labels = read_idx(_find(folder, f"{part}-labels", "idx1-ubyte"))
    if images.ndim != 3 or labels.shape != images.shape[:1]:
        raise InputError(
            f"The {part} files in {folder} do not belong together: images have the shape "
            f"{images.shape} and labels {labels.shape}. Take both from the same data set."
        )
    return images, labels


def read_parts(folder: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    """The images and labels of the training part, and those of the test part."""
    train, test = read_images(folder, "train"), read_images(folder, "t10k")
    if train[0].shape[1:] != test[0].shape[1:]:
        raise InputError(
            f"Training images in {folder} are {train[0].shape[1:]} and test images "
            f"{test[0].shape[1:]}. Take both parts from the same data set."
        )
    return [train, test]


def pixels(images: np.ndarray) -> np.ndarray:
    """Images of bytes as flat rows, from 0 to 1."""
    return np.divide(images.reshape(len(images), -1), 255, dtype=np.float32)


def _find(folder: Path, stem: str, ending: str) -> Path:
    # Some unpackers turn the last hyphen into a dot.
    for path in sorted(folder.glob(f"{stem}[-.]{ending}*")):
        if path.is_file() and path.name.endswith((ending, f"{ending}.gz")):
            return path
    raise InputError(
        f"{folder} has no file {stem}-{ending} or {stem}-{ending}.gz. "
        "Give the folder that holds the data set's four IDX files."
    )
