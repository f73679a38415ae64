"""Image files: finding them in folders by period and class, and reading them."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from scl_moa.data.cells import natural
from scl_moa.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

Stored = Path | bytes | np.ndarray
"""An image: its file, the content of its file, or its bytes by row, column and any channel."""

ENDINGS = (".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")


@dataclass(frozen=True)
class ImageFile:
    path: Path
    period: str
    label: str


def find_images(root: Path) -> list[ImageFile]:
    """The files root/PERIOD/CLASS/IMAGE, in natural order. Hidden ones are left out."""
    found = [
        path.relative_to(root)
        for depth in ("*/*", "*/*/*", "*/*/*/*")
        for path in root.glob(depth)
        if path.suffix.lower() in ENDINGS and path.is_file()
    ]
    found = [p for p in found if not any(part.startswith((".", "__MACOSX")) for part in p.parts)]
    stray = next((path for path in found if len(path.parts) != 3), None)
    if stray or not found:
        raise InputError(
            f"{root} must hold images as PERIOD/CLASS/IMAGE, but it has {stray or 'none'}. "
            "Give the folder that the periods are in."
        )
    found.sort(key=lambda path: [natural(part) for part in path.parts])
    return [ImageFile(root / path, *path.parts[:2]) for path in found]


def image_bytes(image: Stored) -> bytes:
    """All that an image depends on."""
    if isinstance(image, np.ndarray):
        return repr(image.shape).encode() + image.tobytes()
    try:
        return image if isinstance(image, bytes) else image.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read the image {image!s}: {reason}. Check its path.") from None


def open_image(image: Stored, mode: str = "RGB") -> "Image":
    """Upright, as a viewer shows it."""
    from PIL import Image, ImageOps

    if isinstance(image, np.ndarray):
        return Image.fromarray(image).convert(mode)
    with _opened(image) as stored:
        return ImageOps.exif_transpose(stored).convert(mode)


def check_image(path: Path) -> None:
    """Reads only the file's header."""
    with _opened(path):
        pass


@contextmanager
def _opened(image: Path | bytes) -> Iterator["Image"]:
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(image if isinstance(image, Path) else io.BytesIO(image)) as stored:
            if stored.mode.startswith(("I", "F")):  # converting would clip it to white
                raise ValueError("it has more than 8 bits per channel")
            yield stored
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        title = image if isinstance(image, Path) else f"an image of {len(image):,} bytes"
        reason = "it is no image" if isinstance(error, UnidentifiedImageError) else error
        raise InputError(f"Cannot read {title}: {reason}. Convert or remove it.") from None


def read_image_files(paths: Sequence[Path], size: int, grey: bool) -> np.ndarray:
    """Bytes by image, channel, row and column: each image's central square, resized."""
    from PIL import Image, ImageOps

    images = np.empty((len(paths), 1 if grey else 3, size, size), np.uint8)
    for index, path in enumerate(paths):
        upright = open_image(path, "L" if grey else "RGB")
        square = ImageOps.fit(upright, (size, size), Image.Resampling.BICUBIC)
        images[index] = np.atleast_3d(np.asarray(square)).transpose(2, 0, 1)
    return images
