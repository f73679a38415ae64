"""Product quantisation (Jégou, Douze and Schmid, 2011)."""

import numpy as np
import torch
from numba import njit
from scipy.cluster.vq import kmeans
from torch import Tensor


class ProductQuantiser:
    """Cuts a vector into pieces, and stores each as the byte that names its nearest centroid.

    Axis 1 holds the vectors, so a feature map has one at each position.
    """

    def __init__(self, features: Tensor, pieces: int, centroids: int, seed: int) -> None:
        self._shape = features.movedim(1, -1).shape[1:]
        self._pieces = min(pieces, self._shape[-1])
        rng = np.random.default_rng([seed, *b"quantiser"])
        books = []
        for piece in self._cut(features).swapaxes(0, 1):
            book = rng.permutation(np.unique(piece, axis=0))
            if len(book) > centroids:
                book = kmeans(piece, book[:centroids], thresh=1e-3 * float(piece.std()) + 1e-12)[0]
            books.append(book[np.arange(centroids) % len(book)])  # no repeat is ever the first
        self.centroids = np.array(books, np.float32)

    def _cut(self, features: Tensor) -> np.ndarray:
        vectors = features.movedim(1, -1).reshape(-1, self._shape[-1])
        padded = torch.nn.functional.pad(vectors, (0, -self._shape[-1] % self._pieces))
        return padded.reshape(len(vectors), self._pieces, -1).cpu().float().numpy()

    def encode(self, features: Tensor) -> Tensor:
        by_axis = np.ascontiguousarray(self.centroids.swapaxes(1, 2))
        codes = _nearest(np.ascontiguousarray(self._cut(features)), by_axis)
        return torch.from_numpy(codes.reshape(len(features), -1)).to(features.device)

    def decode(self, codes: Tensor) -> Tensor:
        indices = codes.cpu().numpy().reshape(-1, self._pieces)
        vectors = self.centroids[np.arange(self._pieces), indices].reshape(len(indices), -1)
        features = torch.from_numpy(vectors[:, : self._shape[-1]]).to(codes.device)
        return features.reshape(-1, *self._shape).movedim(-1, 1)


@njit(cache=True)
def _nearest(pieces: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """The centroids are by piece, axis and number."""
    codes = np.empty(pieces.shape[:2], np.uint8)
    distances = np.empty(centroids.shape[2], np.float32)
    for row in range(pieces.shape[0]):
        for piece in range(pieces.shape[1]):
            distances[:] = 0
            for axis in range(pieces.shape[2]):
                value, along = pieces[row, piece, axis], centroids[piece, axis]
                for number in range(len(along)):
                    distances[number] += (value - along[number]) ** 2
            codes[row, piece] = distances.argmin()
    return codes
