"""The arithmetic of a network with one hidden layer, compiled by Numba and cached on disk.

`first` is features by hidden units and `second` classes by hidden units, so that every inner loop
runs along the hidden units.
"""

import numpy as np
from numba import njit

from scl_moa.learners.neural.core.products import LANES, add_to_rows, gate, multiply, rectify

# Sums may be reordered, but NaN must still spread.
compiled = njit(cache=True, fastmath={"reassoc", "contract"})

# Smaller errors would end as denormal numbers, on which processors crawl.
_VANISHED = 1e-20
# A multiple of four, so that the sums are those of taking all rows at once.
_ROWS_IN_CACHE = 48
# Transposing a weight's gradient takes as long as adding so many rows' terms to it.
_TRANSPOSING = 25


@compiled
def _matrix(rows: int, width: int, spare: int) -> np.ndarray:
    """An empty one that starts with a cache line, so that no tile straddles two.

    Without spare columns, the rows of a tile may all compete for one set of the cache.
    """
    width += spare
    room = np.empty(rows * width + 16, np.float32)
    start = -(np.intp(room.ctypes.data) // 4) % 16
    return room[start : start + rows * width].reshape(rows, width)


@compiled
def forward(x: np.ndarray, parts: tuple[np.ndarray, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The hidden units and the logits."""
    first, first_bias, second, second_bias = parts
    rows, width, classes = len(x), len(first_bias), len(second_bias)
    hidden = _matrix(rows, width, LANES)
    logits = np.empty((rows, classes), np.float32)
    rectify(hidden, x, first, first_bias)
    for i in range(rows):
        for c in range(classes):
            total = second_bias[c]
            for j in range(width):
                total += hidden[i, j] * second[c, j]
            logits[i, c] = total
    return hidden, logits


@compiled
def predict(x: np.ndarray, parts: tuple[np.ndarray, ...]) -> np.ndarray:
    """The logits."""
    logits = np.empty((len(x), len(parts[3])), np.float32)
    for start in range(0, len(x), _ROWS_IN_CACHE):
        some = forward(x[start : start + _ROWS_IN_CACHE], parts)[1]
        for i, c in np.ndindex(some.shape):
            logits[start + i, c] = some[i, c]
    return logits


@njit(cache=True)
def softmax(logits: np.ndarray, out: np.ndarray) -> None:
    """Each share is rounded to a float32, whatever `out` holds."""
    for i in range(len(logits)):
        top, total = np.float64(logits[i, 0]), 0.0
        for logit in logits[i]:
            top = max(top, logit)
        for logit in logits[i]:
            total += np.exp(logit - top)
        for c in range(logits.shape[1]):
            out[i, c] = np.float32(np.exp(logits[i, c] - top) / total)


@compiled
def gradient(
    x: np.ndarray, y: np.ndarray, parts: tuple[np.ndarray, ...], out: tuple[np.ndarray, ...]
) -> float:
    """Writes the gradient of the mean cross-entropy to `out`. Returns NaN if it is not finite.

    Many units are often idle on all rows. Where it pays, the first layer's gradient is summed with
    a row for each unit, which passes over those and gives the same sums.
    """
    features, width = parts[0].shape
    lanes, by_unit = features + -features % LANES, parts[0][:0]
    for start in range(0, max(1, len(x)), _ROWS_IN_CACHE):
        some = x[start : start + _ROWS_IN_CACHE]
        hidden, error = forward(some, parts)
        _to_slopes(error, y[start:], len(x))
        marks = _back_to_hidden(hidden, error, parts, out, start > 0)
        if len(by_unit) or (start == 0 and len(x) > _ROWS_IN_CACHE):
            busy = np.flatnonzero(marks)
            saved = (width * features - len(busy) * lanes) * len(x)
            if start == 0 and saved > _TRANSPOSING * width * features:
                by_unit = _matrix(width, lanes, 0)
                by_unit.fill(0)
            if len(by_unit):
                add_to_rows(by_unit, hidden.T, _widened(some, lanes), busy)
                continue
        multiply(out[0], some.T, hidden, start > 0)
    for left in range(0, len(by_unit), LANES):
        for k in range(features):
            for j in range(left, min(width, left + LANES)):
                out[0][k, np.uintp(j)] = by_unit[np.uintp(j), k]
    return out[3].sum()


@compiled
def _to_slopes(logits: np.ndarray, y: np.ndarray, count: int) -> None:
    """Replaces them by the slopes of a mean cross-entropy over `count` rows."""
    rows, classes = logits.shape
    for i in range(rows):
        top, total = logits[i, 0], np.float32(0)
        for c in range(1, classes):
            top = max(top, logits[i, c])
        for c in range(classes):
            logits[i, c] = np.exp(logits[i, c] - top)
            total += logits[i, c]
        for c in range(classes):
            logits[i, c] = (logits[i, c] / total - (c == y[i])) / count


@compiled
def _widened(matrix: np.ndarray, width: int) -> np.ndarray:
    """A copy that ends in columns of zeros."""
    wide = _matrix(len(matrix), width, 0)
    wide.fill(0)
    for i in range(len(matrix)):
        for j in range(matrix.shape[1]):
            wide[i, j] = matrix[i, j]
    return wide


@compiled
def backward(
    x: np.ndarray,
    hidden: np.ndarray,
    error: np.ndarray,
    parts: tuple[np.ndarray, ...],
    out: tuple[np.ndarray, ...],
) -> float:
    """Writes to `out` the gradient of a loss whose slope at the logits is `error`.

    It writes over `hidden`.
    """
    _back_to_hidden(hidden, error, parts, out, np.bool_(False))
    multiply(out[0], x.T, hidden, np.bool_(False))
    return out[3].sum()


@compiled
def _back_to_hidden(
    hidden: np.ndarray,
    error: np.ndarray,
    parts: tuple[np.ndarray, ...],
    out: tuple[np.ndarray, ...],
    add: bool,
) -> np.ndarray:
    """Writes or adds all but the first weights' gradient, and leaves the slopes in `hidden`.

    It gives a mark for each unit, which is 0 if that is idle on all rows.
    """
    _, first_bias, second, second_bias = out
    if not add:
        first_bias.fill(0)
        second_bias.fill(0)
    for i in range(len(error)):
        for c in range(len(second_bias)):
            error[i, c] = 0 if abs(error[i, c]) < _VANISHED else error[i, c]
            second_bias[c] += error[i, c]
    multiply(second, error.T, hidden, add)
    return gate(hidden, error, parts[2], first_bias)


@compiled
def losses(x: np.ndarray, y: np.ndarray, parts: tuple[np.ndarray, ...]) -> np.ndarray:
    """Each row's cross-entropy."""
    logits = predict(x, parts)
    found = np.empty(len(x), np.float32)
    for i in range(len(x)):
        top, total = logits[i].max(), 0.0
        for logit in logits[i]:
            total += np.exp(np.float64(logit - top))
        found[i] = np.log(total) + (top - logits[i, y[i]])
    return found
