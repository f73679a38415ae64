"""Ridge regression on random features."""

import numpy as np
import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.data.features.preprocessing import Preprocessor
from scl_moa.data.schemas import layout_of
from scl_moa.learners.base import inherited
from scl_moa.learners.batched import Batched
from scl_moa.learners.stream.ridge import RunningRidge
from scl_moa.validation import real_number, whole_number

_SCALE_ROWS = 200
_BLOCK_ROWS = 200
_GROWTH = 1.25
_LEAST_VOTE = 1e-4


class RanPAC(Batched):
    """Random ReLU features, then ridge regression onto the classes from running sums.

    After McDonnell, Gong, Parvaneh, Abbasnejad and van den Hengel (2023), without their tuning of
    the encoder on the first task. They choose the penalty after each task, on a fifth of its rows.
    Here every fifth row of a class has sums of its own, so the choice needs no boundary and covers
    all classes so far. The inputs are standardised by the first 200 rows, and the random features
    have biases, so that it suits tables too.

    The classifier is solved anew for a new class, at a boundary, and when a class has grown by a
    quarter; with m random features, at least every m²/1,000 rows. It keeps no rows beyond the 200
    that may wait to be added to the sums.

    :param random_features: Their number. By default, five for each input, from 300 to 2,500; the
        paper has 10,000. The sums take 16 bytes times its square, and the time to solve grows with
        its cube.
    :param penalty: On the squared weights, where a random feature has a mean square of about 1.
        By default it is chosen anew whenever the rows have grown by a quarter.

    >>> import scl_moa as scl
    >>> digits = scl.scenarios.mnist_features()
    >>> scenario = scl.scenarios.schedule([digits.only(0, 1), digits.only(2, 3)], rows=200)
    >>> scl.evaluate("RanPAC", scenario).k_avg > 0.9
    True
    """

    needs_preprocessing = False  # the sums need one scale for good
    x_dtype = torch.float64
    learns_once = True
    exceptions: dict[str, str] = {
        "wild_cell": "Its sums are exact, and a far value may be what marks a rare class."
    }

    def __init__(
        self,
        schema: Schema,
        *,
        random_features: int | None = None,
        penalty: float | None = None,
        batch_size: int | None = None,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(**inherited(Batched, locals()))
        self._preprocessor = Preprocessor(layout_of(schema))
        inputs = self._preprocessor.width
        whole_number("The number of inputs of RanPAC, once encoded,", inputs, 1, 50_000)
        if random_features is None:
            random_features = min(max(5 * inputs, 300), 2500)
        self.random_features = whole_number("random_features", random_features, 1, 20_000)
        self.penalty = None if penalty is None else real_number("penalty", penalty, 1e-12)
        self._rng = np.random.default_rng([self.random_seed, *b"ranpac"])
        self._biases = self._rng.normal(size=self.random_features)
        self._projection = np.empty((0, self.random_features))
        self._centre, self._scale = np.empty(0), np.empty(0)
        self._widen()
        self._ridge = RunningRidge(self.random_features, self._classes)
        self._block: list[tuple[np.ndarray, np.ndarray]] = []
        self._counts, self._solved_counts = np.zeros(self._classes), np.zeros(self._classes)
        self._chosen_at = 0.0
        self._weights = np.zeros((self.random_features, self._classes))

    def _hidden(self, x: np.ndarray) -> np.ndarray:
        x, projection = (x - self._centre) / self._scale, self._projection
        if (used := x.any(0)).mean() < 0.2:  # as with hashed words
            x, projection = x[:, used], projection[used]
        return np.maximum(x @ projection + self._biases, 0)

    def _step(self, x: Tensor, y: Tensor) -> None:
        self._preprocessor.learn(x.numpy())
        self._block.append((self._preprocessor.filled(x.numpy()), y.numpy().copy()))
        self._counts += np.bincount(y.numpy(), minlength=self._classes)
        rows, solved = self._counts.sum(), self._solved_counts.sum()
        if (
            not self._solved_counts[y.numpy()].all()
            or solved < _SCALE_ROWS <= rows
            or rows - solved >= self.random_features**2 / 1000
            or (
                rows - solved >= min(solved, self.random_features / 100)
                and (self._counts > _GROWTH * self._solved_counts).any()
            )
        ):
            self._solve()
        elif rows - self._ridge.counts.sum() >= _BLOCK_ROWS:
            self._add_block()

    def _add_block(self) -> None:
        x, y = map(np.concatenate, zip(*self._block, strict=True))
        if self._solved_counts.sum() < _SCALE_ROWS:  # the block still has every row
            self._standardise_by(x)
            self._ridge = RunningRidge(self.random_features, self._classes)
        self._ridge.add(self._hidden(x), y)
        if self._counts.sum() >= _SCALE_ROWS:
            self._block = []

    def _standardise_by(self, x: np.ndarray) -> None:
        """So that a row's length is about 1. Words and categories are not centred."""
        layout = layout_of(self.schema)
        numbers = x[:, : layout.unhashed - len(layout.nominal)]
        axis = None if len(layout.shape) > 1 else 0  # an image's pixels share one scale
        self._centre, self._scale = np.zeros(x.shape[1]), np.ones(x.shape[1])
        if numbers.size:
            self._centre[: numbers.shape[1]] = numbers.mean(0)
            varies = np.ptp(numbers, axis) > 0
            self._scale[: numbers.shape[1]] = np.where(varies, numbers.std(axis), 1)
        self._scale *= np.linalg.norm((x - self._centre) / self._scale) / len(x) ** 0.5 or 1

    def _solve(self) -> None:
        if self._block:
            self._add_block()
        rows, self._solved_counts = self._counts.sum(), self._counts.copy()
        if self.penalty is None and rows >= max(_GROWTH * self._chosen_at, _SCALE_ROWS):
            self._ridge.choose_penalty()
            self._chosen_at = rows
        self._weights = self._ridge.weights(self.penalty or self._ridge.penalty)

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        scores = self._hidden(self._preprocessor.filled(self._inputs(x).numpy())) @ self._weights
        votes = np.maximum(scores, _LEAST_VOTE) * (self._solved_counts > 0)
        return torch.from_numpy(votes / np.maximum(votes.sum(1, keepdims=True), _LEAST_VOTE))

    def on_segment_end(self) -> None:
        super().on_segment_end()
        if self._counts.sum() > self._solved_counts.sum():
            self._solve()

    def on_schema_grown(self) -> None:
        layout = layout_of(self.schema)
        self._preprocessor.grow(layout)
        wider = self._widen()
        self._block = [(np.pad(x, ((0, 0), wider)), y) for x, y in self._block]
        more, self._classes = (0, len(layout.classes) - self._classes), len(layout.classes)
        self._ridge.grow(self._classes)
        self._counts = np.pad(self._counts, more)
        self._solved_counts = np.pad(self._solved_counts, more)
        self._weights = np.pad(self._weights, ((0, 0), more))

    def _widen(self) -> tuple[int, int]:
        """Makes room for new categories, and gives the padding that older rows need."""
        wider = (0, self._preprocessor.width - len(self._projection))
        drawn = self._rng.normal(size=(wider[1], self.random_features))
        self._projection = np.concatenate([self._projection, drawn])
        self._centre = np.pad(self._centre, wider)
        self._scale = np.pad(self._scale, wider, constant_values=1)
        return wider
