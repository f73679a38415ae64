"""How two samples of labelled rows differ, and what that kind of drift is called.

The kinds are those of Cossu et al. (2026), section 2. The estimates and thresholds are our own.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_curve

from scl_moa.data.rows import Layout, Rows
from scl_moa.scenarios.geometry import Encoding

FEWEST_ROWS = 50

_TREES = 50
_FOLDS, _FOLD_TREES = 3, 15
_SPARSE = 20  # a region is unknown to a concept that is this many times less dense there
_LEVEL = 0.001  # of the tests of significance
_ERRORS = float(stats.norm.isf(_LEVEL))  # standard errors, at that level
_LEAST_SHIFT = 0.1
_LEAST_NOVEL = 0.15
_LEAST_CONTRADICTED = 0.03
_DISJOINT = 0.75


@dataclass(frozen=True)
class Change:
    kind: str = "unknown"
    shift: float = math.nan
    novel: float = math.nan
    contradicted: float = math.nan
    reach: str = ""
    moved: tuple[str, ...] = ()


def measure(layout: Layout, old: Rows, new: Rows) -> Change:
    """The rows of each sample must be in random order."""
    count = min(len(old), len(new))
    if count < FEWEST_ROWS:
        return Change()
    inputs = np.concatenate([old.x[:count], new.x[:count]])
    x = Encoding(layout, inputs)(inputs).astype(np.float32)
    y = np.concatenate([old.y[:count], new.y[:count]])
    y = _as_classes(layout, y, y)
    is_new = np.arange(2 * count) >= count

    forest = ExtraTreesClassifier(
        _TREES, min_samples_leaf=3, bootstrap=True, oob_score=True, random_state=0
    )
    score = forest.fit(x, is_new).oob_decision_function_[:, 1]
    of_old, of_new, _ = roc_curve(is_new, score)
    shift = float(np.max(of_new - of_old))
    novel, left = _beyond(of_new, of_old), _beyond(1 - of_old, 1 - of_new)
    shifted = shift > max(_LEAST_SHIFT, math.sqrt(-math.log(_LEVEL) / count))

    # Weights that make either sample one of the inputs that both concepts have.
    chance = IsotonicRegression().fit_transform(score, is_new) if shifted else np.full(len(x), 0.5)
    own = np.where(is_new, chance, 1 - chance)
    shared = np.minimum(own, 1 - own) / own
    contradicted, error = _contradicted(Rows(x, y), is_new, shared)
    real = contradicted > max(_LEAST_CONTRADICTED, _ERRORS * error)

    if math.isnan(contradicted):
        kind = "unknown"
    elif not shifted:
        kind = "real" if real else "none"
    elif real:
        kind = "virtual and real"
    elif novel >= 0.5 and shift >= _DISJOINT:
        kind = "pure expansionary"
    elif novel >= _LEAST_NOVEL:
        kind = "mixed expansionary"
    else:
        kind = "zoom-in" if left >= _LEAST_NOVEL else "virtual"
    moved, varying = _moved(layout, inputs[:count], inputs[count:])
    reach = "" if not moved else "local" if len(moved) <= varying / 2 else "global"
    return Change(kind, shift, novel, contradicted, reach, moved)


def label_noise(layout: Layout, streamed: Rows, held_out: Rows) -> float:
    """How much more often streamed labels are missed than held-out ones; 0 if it may be chance."""
    parts = [rows[~np.isnan(rows.y)] for rows in (streamed, held_out)]
    if min(map(len, parts)) < FEWEST_ROWS:
        return math.nan
    encode = Encoding(layout, parts[0].x)
    own, other = _misses(
        *(Rows(encode(rows.x), _as_classes(layout, rows.y, parts[1].y)) for rows in parts)
    )
    excess, error = own.mean() - other.mean(), math.hypot(stats.sem(own), stats.sem(other))
    return float(excess) if excess > _ERRORS * error else 0.0


def _as_classes(layout: Layout, y: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """A numeric label counts as the quarter of the reference labels that it lies in."""
    if not layout.is_regression or np.isnan(reference).all():
        return y
    quartiles = np.nanquantile(reference, [0.25, 0.5, 0.75])
    return np.where(np.isnan(y), np.nan, np.searchsorted(quartiles, y))


def _beyond(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Our share where the other concept is sparse, from both shares at each cut of the score."""
    return float(ours[np.argmax(ours - _SPARSE * theirs)])


def _contradicted(rows: Rows, is_new: np.ndarray, shared: np.ndarray) -> tuple[float, float]:
    """The share of rows with common inputs and other labels, and its standard error.

    Forests learn each concept. Labels that are merely hard or noisy trip both alike, so what
    counts is how much more often a row is missed by the other concept's than by its own.
    """
    sides = [side & ~np.isnan(rows.y) for side in (~is_new, is_new)]
    if min(side.sum() for side in sides) < FEWEST_ROWS:
        return math.nan, math.nan
    excess = np.zeros(len(rows))
    for own, other in (sides, sides[::-1]):
        at_home, abroad = _misses(rows[own], rows[other])
        excess[own] -= at_home
        excess[other] += abroad
    terms = [(excess * shared)[side] for side in sides]
    share = sum(term.mean() for term in terms) / 2
    return max(0.0, float(share)), math.hypot(*map(stats.sem, terms)) / 2


def _misses(own: Rows, other: Rows) -> list[np.ndarray]:
    """For each row of both: whether a forest that learned from other rows of `own` misses it."""
    misses = [np.zeros(len(own)), np.zeros(len(other))]
    for fold in range(_FOLDS):
        taught = own[np.arange(len(own)) % _FOLDS != fold]
        forest = ExtraTreesClassifier(_FOLD_TREES, min_samples_leaf=2, random_state=fold)
        forest.fit(taught.x, taught.y)
        for missed, rows in zip(misses, (own, other), strict=True):
            missed[fold::_FOLDS] = forest.predict(rows.x[fold::_FOLDS]) != rows.y[fold::_FOLDS]
    return misses


def _moved(layout: Layout, old: np.ndarray, new: np.ndarray) -> tuple[tuple[str, ...], int]:
    """The features whose own distribution differs, and the number that vary at all."""
    chances = {}
    for column, name in enumerate(layout.feature_names):
        a, b = (np.nan_to_num(x[:, column], nan=np.inf) for x in (old, new))
        values, indices = np.unique([a, b], return_inverse=True)
        if len(values) < 2:
            continue
        table = np.array([np.bincount(i, minlength=len(values)) for i in indices.reshape(2, -1)])
        if column in layout.nominal:
            chances[name] = stats.chi2_contingency(table).pvalue
        else:  # Kolmogorov and Smirnov's test
            gap = np.abs((table[0] - table[1]).cumsum()).max()
            chances[name] = 2 * math.exp(-(gap**2) / len(a))
    moved = tuple(name for name, chance in chances.items() if chance < _LEVEL / len(chances))
    return moved, len(chances)
