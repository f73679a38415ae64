"""Streaming linear discriminant analysis."""

import numpy as np
import torch
from capymoa.stream import Schema
from scipy.special import softmax
from torch import Tensor

from scl_moa import defaults
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of
from scl_moa.learners.base import inherited
from scl_moa.learners.batched import Batched
from scl_moa.validation import real_number, whole_number

_SCALE_ROWS = 200
_LEAST_SHRINKAGE = 1e-4


def _oracle_shrinkage(covariance: np.ndarray, features: int, rows: float) -> float:
    """Their rule shrinks towards the mean variance. This is the same ridge, as a weight of 1s."""
    trace, squares = covariance.trace(), np.square(covariance).sum()
    spread = (rows + 1) * (squares - trace**2 / max(features, 1))
    if spread <= 0:
        return 1.0
    share = min(1, (squares + trace**2) / spread)
    ridge = share * trace / features
    return float(max(ridge / (ridge + 1 - share), _LEAST_SHRINKAGE))


class SLDA(Batched):
    """A mean for each class and one covariance for all, whatever the order of the rows.

    After Hayes and Kanan (2020), on the inputs themselves. The covariance is exact, and is shrunk
    towards its diagonal, so no feature's scale matters. With d features the classifier is solved
    anew every d²/1,000 rows, or sooner early on, for a new class and at a boundary.

    :param shrinkage: The weight of the diagonal. By default it follows the rows against the
        features, by the rule of Chen, Wiesel, Eldar and Hero (2010), down to the paper's 0.0001.
    :param random_features: Use this many random Fourier features, as in RanDumb (Prabhu et al.,
        2024), which makes it nonlinear. The first 200 rows fix their scale.
    :param gamma: Of their kernel, exp(−gamma · mean squared gap between standardised inputs).

    New classes make fine-tuning forget the old ones, which this keeps:

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> concepts = [digits.only(0, 1), digits.only(2, 3)]
    >>> scenario = scl.scenarios.schedule(concepts, rows=1000)
    >>> naive, slda = (scl.evaluate(spec, scenario) for spec in ("Naive", "SLDA"))
    >>> naive.bwt < -0.8, slda.bwt > -0.2
    (True, True)
    """

    needs_preprocessing = False  # standardising would move the means of classes that have gone
    x_dtype = torch.float64
    exceptions: dict[str, str] = {
        "wild_cell": "Its covariance is exact, and a far value may be what marks a rare class."
    }

    learns_once = True

    def __init__(
        self,
        schema: Schema,
        *,
        shrinkage: float | None = None,
        random_features: int = 0,
        gamma: float = 0.5,
        batch_size: int | None = None,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Batched, locals()))
        self.shrinkage = (
            None if shrinkage is None else real_number("shrinkage", shrinkage, 1e-12, 1)
        )
        self.random_features = whole_number("random_features", random_features, 0, 10_000)
        self.gamma = real_number("gamma", gamma, 0)
        if not random_features:
            self.exceptions = self.exceptions | {
                "other_seed": "It draws nothing without random features."
            }
        self._encoder = Preprocessor(layout_of(schema))
        whole_number("The number of inputs of SLDA, once encoded,", self._encoder.width, 1, 10_000)
        self._first: list[tuple[np.ndarray, np.ndarray]] = []
        self._waves: tuple[np.ndarray, np.ndarray] | None = None
        self._start(self._encoder.width)

    def _start(self, width: int) -> None:
        self.counts, self.means = np.zeros(self._classes), np.zeros((self._classes, width))
        self.scatter, self._weights = np.zeros((width, width)), np.zeros((width, self._classes))
        self._centre, self._biases = np.zeros(width), np.full(self._classes, -np.inf)
        self._solved_at = 0.0

    def _embedded(self, x: np.ndarray) -> np.ndarray:
        if self._waves is None:
            return x
        frequencies, phases = self._waves
        return np.asarray(np.cos(x[:, : len(frequencies)] @ frequencies + phases))

    def _step(self, x: Tensor, y: Tensor) -> None:
        self._encoder.learn(x.numpy())
        rows, labels = self._encoder.filled(x.numpy()), y.numpy().copy()
        if self.random_features and self._waves is None:
            self._first.append((rows, labels))
            if self.counts.sum() + len(labels) >= _SCALE_ROWS:
                rows, labels = self._draw_waves()
        new_class = not self.counts[labels].all()
        self._learn(self._embedded(rows), labels)
        patience = min(len(self.scatter) ** 2 // 1000, self._solved_at / 10)
        if new_class or self.counts.sum() - self._solved_at >= patience:
            self._solve()

    def _draw_waves(self) -> tuple[np.ndarray, np.ndarray]:
        """Starts afresh, and gives the rows so far."""
        width, rng = self._encoder.width, np.random.default_rng([self.random_seed, *b"waves"])
        rows = np.concatenate(
            [np.pad(x, ((0, 0), (0, width - x.shape[1]))) for x, _ in self._first]
        )
        labels = np.concatenate([y for _, y in self._first])
        scale = np.where(np.ptp(rows, axis=0) > 0, rows.std(0), 1) * np.sqrt(width / 2)
        frequencies = (
            rng.normal(size=(width, self.random_features)) * self.gamma**0.5 / scale[:, None]
        )
        self._waves, self._first = (
            (frequencies, rng.uniform(0, 2 * np.pi, self.random_features)),
            [],
        )
        self._start(self.random_features)
        return rows, labels

    def _learn(self, x: np.ndarray, y: np.ndarray) -> None:
        members = y[:, None] == np.arange(self._classes)
        first = members.any(0) & (self.counts == 0)
        self.means[first] = x[members.argmax(0)[first]]  # or a large offset would cancel badly
        gaps = x - self.means[y]
        self.counts += members.sum(0)
        self.means += members.T @ gaps / np.maximum(self.counts, 1)[:, None]
        self.scatter += gaps.T @ (x - self.means[y])

    def _solve(self) -> None:
        rows = self._solved_at = self.counts.sum()
        self._centre = self.counts @ self.means / rows
        means = (self.means - self._centre) * (self.counts > 0)[:, None]
        # The diagonal is that of all classes together, which is 0 only for a constant feature.
        overall = self.scatter.diagonal() + self.counts @ means**2
        varied = overall > rows * (1e-14 * self._centre) ** 2
        scale = np.where(varied, rows / np.where(varied, overall, 1), 0) ** 0.5
        covariance = self.scatter * np.outer(scale, scale) / rows
        freedom = rows - np.count_nonzero(self.counts)
        shrinkage = self.shrinkage or _oracle_shrinkage(covariance, varied.sum(), freedom)
        covariance *= 1 - shrinkage
        covariance.flat[:: len(scale) + 1] += shrinkage
        self._weights = scale[:, None] * np.linalg.solve(covariance, (means * scale).T)
        biases = -0.5 * (means * self._weights.T).sum(1)
        self._biases = np.where(self.counts > 0, biases, -np.inf)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        rows = self._embedded(self._encoder.filled(self._inputs(x).numpy()))
        if not self._solved_at:
            return torch.zeros(len(rows), self._classes, dtype=self.x_dtype)
        return torch.from_numpy(softmax((rows - self._centre) @ self._weights + self._biases, 1))

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if self.counts.sum() > self._solved_at:
            self._solve()

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        self._encoder.grow(layout)
        wider = (0, 0 if self._waves else self._encoder.width - len(self.scatter))
        more, self._classes = (0, len(layout.classes) - self._classes), len(layout.classes)
        self.counts, self.means = np.pad(self.counts, more), np.pad(self.means, (more, wider))
        self.scatter = np.pad(self.scatter, wider)
        if self._solved_at:
            self._solve()
        else:
            self._start(len(self.scatter))
