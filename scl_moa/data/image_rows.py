"""Rows whose pixels stay in their files until they are asked for."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scl_moa.data.readers.idx import pixels
from scl_moa.data.readers.images import read_image_files
from scl_moa.data.rows import Rows


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageRows(Rows):
    """A part of them reads only its own files."""

    x: np.ndarray = field(init=False, repr=False)
    files: np.ndarray
    size: int
    grey: bool

    def __getattr__(self, name: str) -> np.ndarray:
        if name != "x":
            raise AttributeError(name)
        images = read_image_files(self.files.tolist(), self.size, self.grey)
        vars(self)["x"] = pixels(images) if len(self) else np.empty((0, self.width), np.float32)
        return self.x

    @property
    def width(self) -> int:
        return self.size**2 * (1 if self.grey else 3)

    def __getitem__(self, rows: slice | np.ndarray) -> Rows:
        if "x" in vars(self):
            return super().__getitem__(rows)
        parts: dict[str, Any] = {
            k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)
        }
        return replace(self, **parts)
