"""The texts or images behind a data set's rows, and their features."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scl_moa.data.derivation import Encoder
from scl_moa.data.features.encoders import encode
from scl_moa.data.features.extraction import in_batches, progress_bar
from scl_moa.data.readers.images import open_image
from scl_moa.errors import InputError

IMAGE = "image"
"""The column from which a model reads images that came without one."""


@dataclass(frozen=True, eq=False)
class RawColumns:
    reads: str
    """Either "text" or "images"."""
    columns: Mapping[str, np.ndarray]
    as_pixels: bool = False
    """Whether the rows' inputs show these images. Otherwise they are a table's other columns."""

    def encoded(self, encoder: Encoder, rows: np.ndarray, progress: bool) -> np.ndarray:
        with progress_bar(len(rows) * len(self.columns), progress) as bar:
            return np.hstack([encode(encoder, cells[rows], bar) for cells in self.columns.values()])

    def mapped(
        self, function: Callable[[Any], Any], rows: np.ndarray, batch_size: int, progress: bool
    ) -> np.ndarray:
        """What a function gives for lists of texts or of Pillow's images. NaN for an empty cell."""

        def of_column(cells: np.ndarray) -> np.ndarray:
            given = np.flatnonzero([cell is not None for cell in cells])

            def apply(part: slice) -> Any:
                batch = cells[given[part]].tolist()
                return function(batch if self.reads == "text" else [*map(open_image, batch)])

            found = in_batches(apply, len(given), batch_size, progress)
            features = np.full((len(cells), found.shape[1]), np.nan, np.float32)
            features[given] = found
            return features

        return np.hstack([of_column(cells[rows]) for cells in self.columns.values()])


def images_in(x: np.ndarray) -> RawColumns:
    """Inputs that are images, with their channels first or last."""
    if x.ndim == 4 and x.shape[1] in (1, 3):
        x = x.transpose(0, 2, 3, 1)
    if not (x.ndim == 3 or (x.ndim == 4 and x.shape[3] in (1, 3))):
        raise InputError(
            f"An encoder reads texts or images, but the inputs have the shape {x.shape[1:]}. Name "
            "their column, as in labelled(data, text='title') or labelled(data, image='path')."
        )
    low, high = x.min(), x.max()
    if not (low >= 0 and (high <= 1 or (high <= 255 and all((i == i.round()).all() for i in x)))):
        raise InputError(
            f"The pixels run from {low:g} to {high:g}. Give them from 0 to 1, or as whole numbers "
            "up to 255: the encoder standardises them in its own way."
        )
    images = np.empty(len(x), object)
    for row, image in enumerate(x[..., 0] if x.shape[3:] == (1,) else x):
        images[row] = np.rint(image * (255 if high <= 1 else 1)).astype(np.uint8, order="C")
    return RawColumns("images", {IMAGE: images}, as_pixels=True)
