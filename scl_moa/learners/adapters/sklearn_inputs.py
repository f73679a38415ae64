"""Rows in the form that a model with scikit-learn's interface takes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.rows import Layout
from scl_moa.learners.adapters import sklearn_models
from scl_moa.persistence.upgrades import Versioned


def split(x: np.ndarray, layout: Layout) -> tuple[np.ndarray, Any]:
    """The ordinary columns; and the hashed words as a sparse array, or None."""
    if not layout.hashed:
        return x, None
    return x[:, : -layout.hashed].copy(), sparse.csr_array(np.nan_to_num(x[:, -layout.hashed :]))


class Inputs(Versioned):
    """A frame of the user's columns, for a model that reads those. For any other, a matrix of the
    numbers, then the nominal features one-hot, then the words. Nothing is scaled."""

    def __init__(self, model: Any, layout: Layout) -> None:
        self.layout = layout
        self._frame = sklearn_models.reads_columns(model)
        self._sparse = bool(layout.hashed) and sklearn_models.takes_sparse(model)
        # Those that take both gaps and sparse rows do not take them together.
        self._gaps = sklearn_models.takes_gaps(model) and not self._sparse
        columns = layout.features - layout.hashed
        self._numeric = np.delete(np.arange(columns), np.array(list(layout.nominal), int))
        self._met = np.zeros(len(self._numeric), bool)
        self._encoder = Preprocessor(replace(layout, shape=(columns,), names=(), hashed=0))

    def learn(self, columns: np.ndarray) -> None:
        """For the means, which fill the gaps."""
        self._encoder.learn(columns)
        self._met |= np.isfinite(columns[:, self._numeric]).any(0)

    def of(self, columns: np.ndarray, words: Any) -> Any:
        if self._frame:
            return self._as_frame(columns if words is None else np.c_[columns, words.toarray()])
        x = self._encoder.filled(columns)
        if self._gaps:  # but not in a column that has nothing else, which many refuse
            x[:, : len(self._met)][np.isnan(columns[:, self._numeric]) & self._met] = np.nan
        if self._sparse:
            return sparse.hstack([sparse.csr_array(x), words], format="csr")
        return x if words is None else np.hstack([x, words.toarray()])

    def _as_frame(self, x: np.ndarray) -> pd.DataFrame:
        frame = pd.DataFrame(x, columns=self.layout.feature_names)
        for j, values in self.layout.nominal.items():
            texts = np.array([*values, np.nan], object)
            known = x[:, j] < len(values)  # neither missing nor newer than the fit
            frame.isetitem(j, texts[np.where(known, x[:, j], -1).astype(int)])
        return frame
