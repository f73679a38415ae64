"""The nearest class mean."""

import numpy as np
import torch
from capymoa.stream import Schema
from scipy.spatial.distance import cdist
from scipy.special import softmax
from torch import Tensor

from scl_moa import defaults
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of
from scl_moa.learners.base import inherited
from scl_moa.learners.batched import Batched
from scl_moa.validation import switch


class NCM(Batched):
    """Predicts the class whose mean is nearest, whatever the order of the rows.

    After Mensink, Verbeek, Perronnin and Csurka (2013), with the Euclidean distance in place of a
    learned one. The probabilities are those of equally likely, round Gaussians with the variance
    within the classes.

    :param preprocess: Measure each numeric feature in its standard deviations so far, since a
        table's columns differ in their units. By default, only on your own data. False is the
        plain distance that papers use on an encoder's features.

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> scenario = scl.scenarios.schedule([digits.only(0, 1), digits.only(2, 3)], rows=200)
    >>> scl.evaluate("NCM", scenario).k_avg > 0.9
    True
    """

    needs_preprocessing = False  # standardising would move the means of classes that have gone
    x_dtype = torch.float64
    learns_once = True
    exceptions: dict[str, str] = {
        "other_seed": "It draws nothing.",
        "wild_cell": "Its means are exact, and a far value may be what marks a rare class.",
    }

    def __init__(
        self,
        schema: Schema,
        *,
        preprocess: bool | None = None,
        batch_size: int | None = None,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Batched, locals()))
        layout = layout_of(schema)
        self.preprocess = (
            layout.preprocess if preprocess is None else switch("preprocess", preprocess)
        )
        self._preprocessor = Preprocessor(layout)
        self._numeric = np.delete(np.arange(layout.unhashed), list(layout.nominal))
        self.counts = np.zeros(self._classes)
        self.means = np.zeros((self._classes, self._preprocessor.width))
        self._squares = np.zeros(self._preprocessor.width)

    @property
    def _preprocesses(self) -> bool:
        return self.preprocess

    def _step(self, x: Tensor, y: Tensor) -> None:
        self._preprocessor.learn(x.numpy())
        for row, label in zip(self._preprocessor.filled(x.numpy()), y.tolist(), strict=True):
            gap = row - self.means[label]
            self.counts[label] += 1
            self.means[label] += gap / self.counts[label]
            self._squares += gap * (row - self.means[label])

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        rows, seen = self._preprocessor.filled(self._inputs(x).numpy()), self.counts > 0
        votes = np.zeros((len(rows), self._classes))
        if seen.any():
            units = self._units()
            distances = cdist(rows / units, self.means[seen] / units, "sqeuclidean")
            distances -= distances.min(1, keepdims=True)
            variance = np.mean(self._squares / units**2) / self.counts.sum()
            # Until a class has had two different rows, the variance is unknown.
            votes[:, seen] = softmax(-distances / (2 * variance or 1), 1)
        return torch.from_numpy(votes)

    def _units(self) -> np.ndarray:
        units = np.ones(self._preprocessor.width)
        if self.preprocess:
            deviations = self._preprocessor.deviations()[self._numeric]
            units[: len(deviations)] = np.where(deviations > 0, deviations, 1)
        return units

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        self._preprocessor.grow(layout)
        more, self._classes = (0, len(layout.classes) - self._classes), len(layout.classes)
        wider = (0, self._preprocessor.width - len(self._squares))
        self.counts, self.means = np.pad(self.counts, more), np.pad(self.means, (more, wider))
        self._squares = np.pad(self._squares, wider)
