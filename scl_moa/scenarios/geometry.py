"""Where rows lie, whatever their features, and parts of that space that hold a chosen share.

Every part is a function of the inputs alone. It is fitted to the training rows, which the mask
`train` marks, and then applies to held-out rows as well.
"""

import numpy as np

from scl_moa.data.rows import Layout
from scl_moa.errors import InputError

_MOST_VALUES = 20  # of a nominal feature; rarer ones look alike
_MOST_AXES = 32
_FITTED_ROWS = 2000
_CANDIDATES = 32
_PATCHES = 8
_TOLERANCE = 0.02


class Encoding:
    """Numbers for distances: centred, scaled unless they are pixels, and one-hot if nominal."""

    def __init__(self, layout: Layout, x: np.ndarray) -> None:
        self._numeric = np.setdiff1d(np.arange(layout.features), list(layout.nominal))
        numbers = np.ma.masked_invalid(x[:, self._numeric].astype(np.float64))
        self._mean = numbers.mean(0).filled(0)
        spread = numbers.std(0).filled(0)
        varies = spread > 1e-12 * np.abs(self._mean)
        self._scale = np.where(varies & (len(layout.shape) == 1), spread, 1)
        self._values = {}
        for column in layout.nominal:
            values, counts = np.unique(x[:, column], return_counts=True)
            self._values[column] = values[np.argsort(-counts, kind="stable")[:_MOST_VALUES]]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        numbers = np.nan_to_num((x[:, self._numeric] - self._mean) / self._scale)
        flags = [x[:, [column]] == values for column, values in self._values.items()]
        return np.hstack([numbers, *flags])


def coordinates(
    layout: Layout, x: np.ndarray, train: np.ndarray, axes: int = _MOST_AXES
) -> np.ndarray:
    """The encoded rows; if those are wider than `axes`, their principal components."""
    from sklearn.decomposition import PCA

    fitted = x[np.random.default_rng(0).permutation(np.flatnonzero(train))[:_FITTED_ROWS]]
    encode = Encoding(layout, fitted)
    encoded = encode(fitted)
    if encoded.shape[1] <= axes:
        return encode(x)
    with np.errstate(invalid="ignore", divide="ignore"):  # rows that are all alike
        pca = PCA(min(axes, len(encoded)), svd_solver="randomized", random_state=0).fit(encoded)
    starts = range(0, len(x), _FITTED_ROWS)
    return np.vstack([pca.transform(encode(x[at : at + _FITTED_ROWS])) for at in starts])


def projection(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Positions along a random direction."""
    return points @ rng.normal(size=points.shape[1])


def slabs(
    points: np.ndarray, y: np.ndarray, train: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Each row's slab, of `count` equal ones, along a direction that leaves the classes mixed."""

    def poorest_mix(position: np.ndarray) -> float:
        order = np.argsort(position[train], kind="stable")
        return min(map(_impurity, np.array_split(y[train][order], count)))

    position = max((projection(points, rng) for _ in range(_CANDIDATES)), key=poorest_mix)
    return np.sum([~_lowest(position, train, cut / count) for cut in range(1, count)], axis=0)


def mixed_ball(
    points: np.ndarray, y: np.ndarray, train: np.ndarray, share: float, rng: np.random.Generator
) -> np.ndarray:
    """A ball in which classes meet, so that it holds some of the decision boundary."""

    def mix(distance: np.ndarray) -> float:
        return _impurity(y[train & (distance <= np.quantile(distance[train], share))])

    centres = rng.choice(points[train], _CANDIDATES)
    return _lowest(max((_distance(points, c) for c in centres), key=mix), train, share)


def patches(
    points: np.ndarray, train: np.ndarray, share: float, zone: float, rng: np.random.Generator
) -> np.ndarray:
    """`share` of the rows, in patches that are spread over a ball with `zone` of the rows."""
    from sklearn.cluster import kmeans_plusplus

    inside = _lowest(_distance(points, rng.choice(points[train])), train, zone)
    if share == zone:
        return inside
    seen = points[inside & train]
    centres, _ = kmeans_plusplus(seen, min(_PATCHES, len(seen)), random_state=rng.integers(2**31))
    distances = np.array([_distance(points, centre) for centre in centres])
    nearest = distances.argmin(0)
    depth = np.full(len(points), 2.0)  # from 0 at a patch's centre to 1 at its cell's edge
    for index, distance in enumerate(distances):
        cell = inside & (nearest == index)
        if len(known := np.sort(distance[cell & train])):
            depth[cell] = np.searchsorted(known, distance[cell]) / len(known) + index * 1e-8
    return inside & _lowest(depth, train, share)


def _distance(points: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points - centre, axis=1).round(9)


def _impurity(y: np.ndarray) -> float:
    counts = np.bincount(y[~np.isnan(y)].astype(np.int64))
    return 1 - float(np.square(counts / counts.sum()).sum()) if counts.size else 0.0


def _lowest(score: np.ndarray, train: np.ndarray, share: float) -> np.ndarray:
    """The rows of lowest score, `share` of the training ones. Equal inputs stay together."""
    values, counts = np.unique(score[train].round(9), return_counts=True)
    shares = counts.cumsum() / counts.sum()
    last = np.abs(shares - share).argmin()
    if abs(shares[last] - share) > _TOLERANCE + 1 / counts.sum():
        raise InputError(
            f"No region holds {share:.0%} of the rows, since so many of them have equal inputs; "
            f"the nearest holds {shares[last]:.0%}. Ask for that share, or pick rows with where()."
        )
    return score <= (values[last] + np.append(values, np.inf)[last + 1]) / 2
