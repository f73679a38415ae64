"""Image files in folders by period and class."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scl_moa.data.cells import natural
from scl_moa.errors import InputError

_ENDINGS = (".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")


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
        if path.suffix.lower() in _ENDINGS and path.is_file()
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


def read_image_files(paths: Sequence[Path], size: int, grey: bool) -> np.ndarray:
    """Bytes by image, channel, row and column: each image's central square, resized."""
    from PIL import Image, ImageOps

    images = np.empty((len(paths), 1 if grey else 3, size, size), np.uint8)
    for index, path in enumerate(paths):
        try:
            with Image.open(path) as stored:
                if stored.mode.startswith(("I", "F")):  # converting would clip it to white
                    raise ValueError("it has more than 8 bits per channel")
                upright = ImageOps.exif_transpose(stored).convert("L" if grey else "RGB")
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise InputError(f"Cannot read {path}: {error}. Convert or remove it.") from None
        square = ImageOps.fit(upright, (size, size), Image.Resampling.BICUBIC)
        images[index] = np.atleast_3d(np.asarray(square)).transpose(2, 0, 1)
    return images
